/* An interrupt is no call: the code that it stopped did not cause its cost, unlike that of a page
 * fault. So a stack begins where one enters the kernel. */

#pragma once

#include <glib.h>

/* SYMBOL may be NULL. */
gboolean hl_perf_is_interrupt_entry (const char *symbol);
