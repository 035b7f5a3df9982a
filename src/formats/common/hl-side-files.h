/* Files that add names or lines to a profile, such as symbols and binaries. */

#pragma once

#include <glib.h>

/* An action of the window that asks for side files. */
typedef struct
{
  const char *action; /* without "win." */
  const char *label;  /* of its menu item and button, with a mnemonic */
  const char *title;  /* of its dialog */
  gboolean picks_folder;
} HlSideChooser;

/* A kind of side file: one that adds names or lines to a profile. A reader declares its own, and
 * the options, actions, menu items and banner all follow. Text for people is marked with N_ (). */
typedef struct
{
  const char *option;   /* without "--" */
  const char *argument; /* such as "FILE" */
  const char *help;
  gboolean is_list;          /* an argument may hold several paths, separated by ':' */
  const char *not_a_profile; /* said of one that is opened as a profile */
  HlSideChooser choosers[3]; /* ends with an empty one; the banner offers the first */

  /* HEAD is the start of the file, followed by a NUL, or is NULL for a folder. */
  gboolean (*recognize) (const char *path, const char *head, gsize length);
} HlSideKind;

/* A list of side files is a vector of "OPTION=PATH" strings, or NULL. */

/* Adds those of PATHS, which may be NULL, that LIST lacks. */
void hl_side_files_add (char ***list, const char *option, const char *const *paths);
/* The paths that were given for OPTION, or all of them if that is NULL. */
char **hl_side_files_get_paths (char *const *list, const char *option);
