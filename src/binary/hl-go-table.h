/* The functions and lines that Go's runtime keeps for its tracebacks, which outlast stripping. */

#pragma once

#include "binary/hl-source-frame.h"
#include "binary/hl-symbol-table.h"

/* One thread may use it at a time. Names live as long as the file. */
typedef struct _HlGoTable HlGoTable;

/* NULL unless ELF, which must outlive it, is of Go 1.18 or later. */
HlGoTable *hl_go_table_new (HlElf *elf);
void hl_go_table_free (HlGoTable *self);

/* FALSE after the last function. */
gboolean hl_go_table_get_symbol (const HlGoTable *self, guint32 index, HlCodeSymbol *symbol);
/* Appends the function that holds ADDRESS to FRAMES (HlSourceFrame), with the line of the code,
 * which may have been inlined there. Gives 1, or 0 if there is none. */
guint hl_go_table_find (HlGoTable *self, guint64 address, GArray *frames);
/* How far the stack pointer lies below its value at the function's start. FALSE if it is unknown.
 */
gboolean hl_go_table_find_frame (const HlGoTable *self,
                                 guint64 address,
                                 guint32 *size,
                                 gboolean *is_outermost);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlGoTable, hl_go_table_free)
