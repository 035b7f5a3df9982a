/* The source files of a projection, each read once. */

#pragma once

#include "analysis/hl-projection.h"
#include "analysis/hl-files.h"

/* Whether a file was changed after PROFILE was written. MODIFIED is in seconds. */
gboolean hl_profile_predates (const HlProfile *profile, gint64 modified);

/* The source files that a projection and its base name, each read once. */
typedef struct _HlSources HlSources;

/* FILES may be NULL, for none. */
HlSources *hl_sources_new (const HlProjection *projection, HlFiles *files);
void hl_sources_free (HlSources *self);

/* A line from 1; NULL if the file is not here or has no such line. FILE may be NULL. A file of the
 * base must have passed hl_sources_have_versions (). */
const char *hl_sources_get_line (HlSources *self, const char *file, guint32 line);
/* Whether FILE is here, and has not changed since the run. */
gboolean hl_sources_is_as_run (HlSources *self, const char *file);
/* Whether a file of the base and one of the newer run are two files here, each as it was run. */
gboolean hl_sources_have_versions (HlSources *self, const char *before, const char *now);
/* Whether they are one file here, which has not changed since before either run. */
gboolean hl_sources_are_unchanged (HlSources *self, const char *before, const char *now);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlSources, hl_sources_free)
