/* The build logs of one profile, and which of their remarks belong to which of its files. */

#pragma once

#include "profile/hl-profile.h"
#include "profile/hl-remark.h"

/* Any thread may use it. The logs are read on first use. */
typedef struct _HlBuildLogs HlBuildLogs;

/* PATHS, which may be NULL, are those that the user gave. A recording's own log joins them. */
HlBuildLogs *hl_build_logs_new (char **paths);
void hl_build_logs_free (HlBuildLogs *self);

/* Sentences on the user's logs that cannot be read whole, or have no remarks; NULL if all is well.
 * Gives FALSE, with only the ERROR, if one cannot be opened. */
gboolean
hl_build_logs_check (HlBuildLogs *self, const HlProfile *profile, char **warning, GError **error);

/* Finds a FILE of the profile on this machine, or gives NULL. */
typedef char *(*HlFindFunc) (gpointer data, const HlProfile *profile, const char *file);

/* See HlFiles. */
const GArray *hl_build_logs_get_remarks (HlBuildLogs *self,
                                         const HlProfile *profile,
                                         const char *file,
                                         HlFindFunc find,
                                         gpointer data,
                                         gboolean *is_edited);
