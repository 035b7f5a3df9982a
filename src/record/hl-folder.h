/* Listing, copying and removing the folders that recording makes. Links are never followed. */

#pragma once

#include <gio/gio.h>
#include <glib/gstdio.h>

typedef void (*HlFolderFunc) (const char *path, const GStatBuf *status, gpointer data);

/* Gives each regular file below FOLDER, which need not exist. */
void hl_folder_walk (const char *folder, HlFolderFunc func, gpointer data);
/* The paths in FOLDER whose names match the glob PATTERN, in the order of their numbers. */
GPtrArray *hl_folder_list (const char *folder, const char *pattern);
/* Adds the files below FROM to TO, with their times and permissions. FROM need not exist. */
gboolean hl_folder_copy (const char *from, const char *to, GError **error);
void hl_folder_remove (const char *folder);
