/* What DWARF says of an address: its line, its function and those inlined there. Without DWARF, a
 * Go program's own table tells the first two. */

#pragma once

#include <gio/gio.h>

#include "binary/hl-elf.h"
#include "binary/hl-optimization.h"
#include "binary/hl-source-frame.h"

/* The lines and inlined functions of a binary. Each part is indexed on first use. One thread may
 * use it at a time, and what it gives lives as long as it does. */
typedef struct _HlDebugInfo HlDebugInfo;

/* NULL if ELF, which must outlive it, has none that can be read. */
HlDebugInfo *hl_debug_info_new (HlElf *elf);
void hl_debug_info_free (HlDebugInfo *self);

/* Whether an address so far needed a file of -gsplit-dwarf or dwz that is not there. Such code has
 * lines, but no inlined functions. */
gboolean hl_debug_info_lacks_files (const HlDebugInfo *self);

/* Appends to FRAMES (HlSourceFrame) the function that holds ADDRESS, then those inlined there. Each
 * has the line where it calls the next, and the last that of ADDRESS. Gives their number. */
guint hl_debug_info_find (HlDebugInfo *self, guint64 address, GArray *frames);

typedef struct
{
  guint64 address;
  guint first_frame; /* the answer */
  guint n_frames;
} HlFrameQuery;

/* The same for all QUERIES, on several threads. It takes one unit after another, and keeps none. */
void hl_debug_info_find_all (HlDebugInfo *self,
                             HlFrameQuery *queries,
                             guint n_queries,
                             GArray *frames,
                             GCancellable *cancellable);

/* How the unit was compiled that holds ADDRESS, or for HL_NO_ADDRESS that of the source FILE. If
 * that is NULL or no unit's, the answer is what holds for all units alike. */
HlBuild hl_debug_info_get_build (HlDebugInfo *self, guint64 address, const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlDebugInfo, hl_debug_info_free)
