/* Takes a PIProfiler file apart into its streams. */

#pragma once

#include "formats/input/hl-input.h"

#define HL_SYMBIAN_MAX_CPUS 4

/* The streams of a PIProfiler file that Heatline uses, each joined from its chunks. One that the
 * file lacks is empty. */
typedef struct
{
  GByteArray *gpp[HL_SYMBIAN_MAX_CPUS];
  GByteArray *gfc;
  GByteArray *itt;
} HlSymbianContainer;

gboolean hl_symbian_container_recognize (const guint8 *head, gsize length);

/* SELF must be cleared even if this fails. */
gboolean hl_symbian_container_read (HlSymbianContainer *self,
                                    HlInput *input,
                                    HlBuilder *builder,
                                    GError **error);
void hl_symbian_container_clear (HlSymbianContainer *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlSymbianContainer, hl_symbian_container_clear)
