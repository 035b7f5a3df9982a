/* The window's options, and how they reach the running instance. */

#pragma once

#include "model/hl-document.h"

/* What a launch asks for. It reaches the running instance as a dictionary of options. */
typedef struct
{
  HlRecipe *recipe;
  char **base; /* may be NULL */
  char *view;  /* likewise */
} HlLaunch;

void hl_command_line_add_options (GApplication *application);
/* In the launching process: makes the paths in OPTIONS absolute, and answers --version and wrong
 * usage. Gives an exit status, or -1 to go on. */
int hl_command_line_check (GVariantDict *options);

HlLaunch *hl_launch_new (GVariantDict *options);
void hl_launch_free (HlLaunch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlLaunch, hl_launch_free)
