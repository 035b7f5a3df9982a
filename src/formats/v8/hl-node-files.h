/* The names that `node --cpu-prof` gives its files, one for each thread:
 * CPU.DATE.TIME.PID.THREAD.NUMBER.cpuprofile */

#pragma once

#include <glib.h>

/* FALSE for another NAME. The main THREAD is 0. */
gboolean hl_node_file_parse_name (const char *name, guint *pid, guint *thread);
/* Adds the files of the process that wrote PATH. */
void hl_node_file_find_siblings (const char *path, GPtrArray *paths);
