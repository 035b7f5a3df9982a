/* Running processes, as /proc tells of them. */

#pragma once

#include <glib.h>

/* What the kernel adds to the path of a file that is in use, but gone or replaced. */
#define HL_DELETED_SUFFIX " (deleted)"

typedef struct
{
  GPid pid;
  GPid parent;
  guint64 start; /* in ticks since the machine started */
  char *name;    /* valid UTF-8 */
} HlProcess;

/* NULL if it has ended. */
HlProcess *hl_process_read (GPid pid);
void hl_process_free (HlProcess *self);
/* Its command. Never empty. */
char **hl_process_list_words (const HlProcess *self);
/* Where its link NAME, such as "exe", leads; NULL if that may not be known. */
char *hl_process_read_link (GPid pid, const char *name);
/* The files that it has mapped as code, and that have not been deleted since. */
char **hl_process_list_binaries (GPid pid);

/* The user's processes but this one, newest first. */
GPtrArray *hl_processes_list_own (void);
/* ROOT, which may be 0, those that were started with SETTING ("NAME=value") in their environment,
 * and all their descendants. */
GPtrArray *hl_processes_list_family (GPid root, const char *setting);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlProcess, hl_process_free)
