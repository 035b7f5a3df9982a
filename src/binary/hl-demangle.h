/* Turns the symbols of C++ and Rust back into names. */

#pragma once

#include <glib.h>

/* SYMBOL as its author wrote it, if it is a mangled C++ or Rust name; otherwise NULL. C++ keeps its
 * parameters and Rust loses its hashes, also where another tool demangled it and left them in. What
 * follows an '@', as in "@plt", stays. Any thread may call this. */
char *hl_demangle (const char *symbol);
