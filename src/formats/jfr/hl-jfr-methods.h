/* The methods of a JFR recording. Each chunk lists its own again, by keys of its own, so the thread
 * that indexes a chunk also finds out which were seen before. */

#pragma once

#include "formats/jfr/hl-jfr-chunk.h"
#include "profile/hl-builder.h"

/* The function of a method that stacks leave out. */
#define HL_JFR_HIDDEN_FUNCTION (HL_NONE - 1)

typedef struct _HlJfrMethods HlJfrMethods;

HlJfrMethods *hl_jfr_methods_new (HlBuilder *builder);
void hl_jfr_methods_free (HlJfrMethods *self);

/* Sets the `methods` of an indexed CHUNK. One other thread may do that. */
void hl_jfr_methods_list (HlJfrMethods *self, HlJfrChunk *chunk);

/* These are about the method of a FRAME in such a chunk. */

/* HL_NONE if it has no name. */
guint32
hl_jfr_methods_add_function (HlJfrMethods *self, const HlJfrChunk *chunk, const HlJfrObject *frame);
/* Whether it waits rather than works, if it is native. */
gboolean hl_jfr_methods_is_blocking (const HlJfrChunk *chunk, const HlJfrObject *frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlJfrMethods, hl_jfr_methods_free)
