#include "analysis/code/hl-sources.h"

/* Files that were copied or checked out together differ by a moment. */
#define SECONDS_OF_GRACE 5

struct _HlSources
{
  const HlProjection *projection;
  HlFiles *files;
  GHashTable *texts; /* by a profile's own string for the file; empty if it cannot be read */
};

gboolean
hl_profile_predates (const HlProfile *profile, gint64 modified)
{
  return profile->modified != 0 && modified > profile->modified + SECONDS_OF_GRACE;
}

HlSources *
hl_sources_new (const HlProjection *projection, HlFiles *files)
{
  HlSources *self = g_new (HlSources, 1);

  *self = (HlSources){
    projection, files, g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)hl_source_text_free)
  };
  return self;
}

void
hl_sources_free (HlSources *self)
{
  g_hash_table_unref (self->texts);
  g_free (self);
}

static const HlSourceText *
get_text (HlSources *self, const HlProjection *run, const char *file)
{
  HlSourceText *text = g_hash_table_lookup (self->texts, file);

  if (text != NULL)
    return text;
  if (self->files != NULL && file != NULL)
    text = self->files->read_source (self->files, run->profile, file, NULL);
  if (text == NULL)
    text = hl_source_text_new ();
  g_hash_table_insert (self->texts, (gpointer)file, text);
  return text;
}

const char *
hl_sources_get_line (HlSources *self, const char *file, guint32 line)
{
  const HlSourceText *text = get_text (self, self->projection, file);

  return line > 0 && line <= hl_source_text_count_lines (text)
             ? hl_source_text_get_line (text, line - 1)
             : NULL;
}

gboolean
hl_sources_is_as_run (HlSources *self, const char *file)
{
  const HlSourceText *text = get_text (self, self->projection, file);

  return text->path != NULL && !hl_profile_predates (self->projection->profile, text->modified);
}

gboolean
hl_sources_have_versions (HlSources *self, const char *before, const char *now)
{
  const HlSourceText *older = get_text (self, self->projection->base, before),
                     *newer = get_text (self, self->projection, now);

  /* A kept copy goes by the path of the file, whether or not that has changed since. */
  return older->path != NULL && newer->path != NULL
         && (older->is_copy || newer->is_copy || !g_str_equal (older->path, newer->path))
         && !hl_profile_predates (self->projection->base->profile, older->modified)
         && !hl_profile_predates (self->projection->profile, newer->modified);
}

gboolean
hl_sources_are_unchanged (HlSources *self, const char *before, const char *now)
{
  const HlSourceText *text = get_text (self, self->projection, now);

  return text->path != NULL && g_strcmp0 (before, now) == 0
         && hl_profile_is_sampled (self->projection->profile)
         && text->modified < MIN (self->projection->profile->modified,
                                  self->projection->base->profile->modified);
}
