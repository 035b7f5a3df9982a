/* Reads the data of an ELF file as it is in memory, were the file loaded where it was linked for.
 */

#pragma once

#include <gelf.h>
#include <glib.h>

typedef struct _HlLoadedData HlLoadedData;

/* ELF and FD, which it reads from, must outlive it. */
HlLoadedData *hl_loaded_data_new (Elf *elf, int fd);
void hl_loaded_data_free (HlLoadedData *self);

/* Copies as many of LENGTH bytes from ADDRESS on as one segment has, and gives their number. */
gsize hl_loaded_data_read (HlLoadedData *self, guint64 address, guint8 *bytes, gsize length);
