#pragma once

#include "analysis/hl-projection.h"
#include "analysis/source/hl-source-text.h"

/* Where a file that the profile names is on this machine, or NULL. Runs on any thread. */
typedef char *(*HlFindFileFunc) (gpointer finder, const char *path);

/* Whether a file was changed after PROFILE was written. MODIFIED is in seconds. */
gboolean hl_profile_predates (const HlProfile *profile, gint64 modified);

/* The source files that a projection and its base name, each read once. */
typedef struct _HlSources HlSources;

/* FIND may be NULL, and then finds nothing. */
HlSources *hl_sources_new (const HlProjection *projection, HlFindFileFunc find, gpointer finder);
void hl_sources_free (HlSources *self);

/* A line from 1; NULL if the file is not here or has no such line. FILE may be NULL. */
const char *hl_sources_get_line (HlSources *self, const char *file, guint32 line);
/* Whether a file of the base and one of the newer run are two files here, each as it was run. */
gboolean hl_sources_have_versions (HlSources *self, const char *before, const char *now);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlSources, hl_sources_free)
