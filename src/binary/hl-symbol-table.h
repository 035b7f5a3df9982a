/* Names addresses from ELF symbols, kallsyms or the map of a compiler. */

#pragma once

#include "binary/hl-elf.h"

typedef struct
{
  const char *name; /* NULL for a function that is known only by its extent */
  guint64 start;
  guint64 size;
} HlCodeSymbol;

/* The functions of one object, by address. One thread may use it at a time. */
typedef struct _HlSymbolTable HlSymbolTable;

/* Both files must outlive it. DEBUG_FILE may be NULL. */
HlSymbolTable *hl_symbol_table_new_for_elf (HlElf *binary, HlElf *debug_file);
/* TEXT is a just-in-time compiler's map, with lines of "START SIZE NAME". Later ones win. */
HlSymbolTable *hl_symbol_table_new_for_jit (const char *text);
HlSymbolTable *hl_symbol_table_new_for_function (const char *name, guint64 start, guint64 end);
/* TEXT is as in /proc/kallsyms. The symbols of MODULE, or for NULL of the kernel, are moved so that
 * the one called ANCHOR is at ADDRESS; a module's must start there already. NULL if they cannot be
 * placed. */
HlSymbolTable *hl_symbol_table_new_for_kernel (const char *text,
                                               const char *module,
                                               const char *anchor,
                                               guint64 address);
void hl_symbol_table_free (HlSymbolTable *self);

gboolean hl_symbol_table_find (HlSymbolTable *self, guint64 address, HlCodeSymbol *symbol);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlSymbolTable, hl_symbol_table_free)
