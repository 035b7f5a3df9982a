/* Reads the lines, functions and inlined calls of DWARF's units. libdw forgets nothing that it has
 * read and serves one thread, so each reader has its own: freeing it gives the memory back. */

#pragma once

#include "binary/hl-elf.h"
#include "binary/hl-optimization.h"
#include "binary/hl-ranges.h"
#include "binary/hl-source-frame.h"

/* The functions and paths that the readers of one file have met. It outlives them. */
typedef struct _HlSourceNames HlSourceNames;

HlSourceNames *hl_source_names_new (void);
void hl_source_names_free (HlSourceNames *self);
/* Whether a unit's file of -gsplit-dwarf was not found. */
gboolean hl_source_names_lack_split_unit (HlSourceNames *self);

typedef struct _HlUnitReader HlUnitReader;

/* ELF is only looked at, so several threads may pass the same. */
HlUnitReader *hl_unit_reader_new (const HlElf *elf, HlSourceNames *names, gboolean with_calls);
void hl_unit_reader_free (HlUnitReader *self);

/* The offsets (Dwarf_Off) of the units that have code, which is added to RANGES by their index. */
GArray *hl_unit_reader_list_units (HlUnitReader *self, HlRanges *ranges);
/* See hl_debug_info_find (). OFFSET is that of the unit, here and below. */
guint hl_unit_reader_find (HlUnitReader *self, Dwarf_Off offset, guint64 address, GArray *frames);
HlBuild hl_unit_reader_get_build (HlUnitReader *self, Dwarf_Off offset);
/* Of the unit's source file; NULL if unknown. */
const char *hl_unit_reader_get_path (HlUnitReader *self, Dwarf_Off offset);
/* The rows of the line tables that it holds: a measure of its memory. */
gsize hl_unit_reader_count_rows (const HlUnitReader *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlUnitReader, hl_unit_reader_free)
