/* Finds the way among DWARF's entries, reading each as seldom as it can: libdw takes a lock and
 * looks up a table for every one that it passes. */

#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

/* Of entries within entries. */
#define HL_MAX_ENTRY_NESTING 500

/* Remembers the children of the entries of one Dwarf. */
typedef struct _HlDebugEntries HlDebugEntries;

HlDebugEntries *hl_debug_entries_new (void);
void hl_debug_entries_free (HlDebugEntries *self);

/* The children (Dwarf_Die) of PARENT, in order. */
GArray *hl_debug_entries_list (HlDebugEntries *self, Dwarf_Die *parent);
/* The name of the function that DIE defines, demangled or with its scopes; NULL if it has none. */
char *hl_debug_entries_name_function (HlDebugEntries *self, Dwarf_Die *die);

/* Replaces DIE by what its ATTRIBUTE refers to, for as long as it has one. */
void hl_debug_entry_follow (Dwarf_Die *die, unsigned int attribute);
/* NULL if it lacks ATTRIBUTE, as does what it is an instance or the definition of. */
const char *hl_debug_entry_get_text (Dwarf_Die *die, unsigned int attribute);
gboolean hl_debug_entry_is_namespace (Dwarf_Die *die);
