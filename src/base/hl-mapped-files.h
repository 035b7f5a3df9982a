/* Survives a mapped file that another program shortens, as a rebuild or a copy over it does. */

#pragma once

#include <glib.h>

/* From now on, the lost part of any mapped file reads as zeros instead of ending the process. That
 * covers the files that libelf and libdw map by themselves. */
void hl_mapped_files_guard (void);
/* Grows whenever such a part is read. What was read while it grew is incomplete. */
guint hl_mapped_files_count_losses (void);
/* Gives back the memory of a file's mapped bytes from START to END. They can still be read. */
void hl_mapped_files_release (const guint8 *start, const guint8 *end);
