#include "analysis/source/hl-sources.h"

#include <glib/gstdio.h>

/* Files that were copied or checked out together differ by a moment. */
#define SECONDS_OF_GRACE 5

typedef struct
{
  char *path;         /* NULL if it was not found */
  HlSourceText *text; /* NULL until it is asked for; empty if it cannot be read */
} Source;

struct _HlSources
{
  const HlProjection *projection;
  HlFindFileFunc find;
  gpointer finder;
  GHashTable *sources; /* by a profile's own string for the file */
};

gboolean
hl_profile_predates (const HlProfile *profile, gint64 modified)
{
  GStatBuf status;

  return profile->paths != NULL && profile->paths[0] != NULL
         && g_stat (profile->paths[0], &status) == 0 && S_ISREG (status.st_mode)
         && modified > status.st_mtime + SECONDS_OF_GRACE;
}

static void
source_free (gpointer data)
{
  Source *source = data;

  g_free (source->path);
  g_clear_pointer (&source->text, hl_source_text_free);
  g_free (source);
}

HlSources *
hl_sources_new (const HlProjection *projection, HlFindFileFunc find, gpointer finder)
{
  HlSources *self = g_new (HlSources, 1);

  *self = (HlSources){ projection, find, finder,
                       g_hash_table_new_full (NULL, NULL, NULL, source_free) };
  return self;
}

void
hl_sources_free (HlSources *self)
{
  g_hash_table_unref (self->sources);
  g_free (self);
}

static Source *
get_source (HlSources *self, const char *file)
{
  Source *source = g_hash_table_lookup (self->sources, file);

  if (source == NULL)
    {
      source = g_new0 (Source, 1);
      if (self->find != NULL && file != NULL)
        source->path = self->find (self->finder, file);
      g_hash_table_insert (self->sources, (gpointer)file, source);
    }
  return source;
}

static const HlSourceText *
get_text (Source *source)
{
  if (source->text == NULL && source->path != NULL)
    source->text = hl_source_text_read (source->path, NULL);
  if (source->text == NULL)
    source->text = hl_source_text_new ();
  return source->text;
}

const char *
hl_sources_get_line (HlSources *self, const char *file, guint32 line)
{
  const HlSourceText *text = get_text (get_source (self, file));

  return line > 0 && line <= hl_source_text_count_lines (text)
             ? hl_source_text_get_line (text, line - 1)
             : NULL;
}

static gboolean
is_as_run (Source *source, const HlProfile *profile)
{
  const HlSourceText *text = get_text (source);

  return hl_source_text_count_lines (text) > 0 && !hl_profile_predates (profile, text->modified);
}

gboolean
hl_sources_have_versions (HlSources *self, const char *before, const char *now)
{
  Source *older, *newer;
  GStatBuf a, b;

  if (g_strcmp0 (before, now) == 0)
    return FALSE;
  older = get_source (self, before);
  newer = get_source (self, now);
  return older->path != NULL && newer->path != NULL && g_stat (older->path, &a) == 0
         && g_stat (newer->path, &b) == 0 && (a.st_dev != b.st_dev || a.st_ino != b.st_ino)
         && is_as_run (older, self->projection->base->profile)
         && is_as_run (newer, self->projection->profile);
}
