/* Demangles the names that a profile holds. */

#pragma once

#include <glib.h>

/* NAME demangled, with the callers in a Valgrind context too; NULL if it needs no change. */
char *hl_symbol_name_demangle (const char *name);
