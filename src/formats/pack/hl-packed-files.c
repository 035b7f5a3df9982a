#include "formats/pack/hl-packed-files.h"

static void
free_source (gpointer source)
{
  g_free (((HlPackedSource *)source)->checksum);
  g_array_unref (((HlPackedSource *)source)->remarks);
  g_free (source);
}

HlPackedFiles *
hl_packed_files_new (void)
{
  HlPackedFiles *self = g_atomic_rc_box_new (HlPackedFiles);

  self->sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_source);
  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->excerpts
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)hl_excerpt_free);
  return self;
}

HlPackedFiles *
hl_packed_files_ref (HlPackedFiles *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  HlPackedFiles *self = data;

  g_hash_table_unref (self->sources);
  g_hash_table_unref (self->texts);
  g_hash_table_unref (self->excerpts);
}

void
hl_packed_files_unref (HlPackedFiles *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static void
clear_remark (gpointer remark)
{
  g_free ((char *)((HlRemark *)remark)->text);
}

HlPackedSource *
hl_packed_files_add_source (HlPackedFiles *self,
                            const char *file,
                            const char *checksum,
                            gint64 modified)
{
  HlPackedSource *source;

  if (g_hash_table_contains (self->sources, file))
    return NULL;
  source = g_new (HlPackedSource, 1);
  *source = (HlPackedSource){ g_strdup (checksum), modified,
                              g_array_new (FALSE, FALSE, sizeof (HlRemark)) };
  g_array_set_clear_func (source->remarks, clear_remark);
  g_hash_table_insert (self->sources, g_strdup (file), source);
  return source;
}

void
hl_packed_source_add_remark (HlPackedSource *self, const HlRemark *remark)
{
  g_array_append_vals (self->remarks,
                       &(HlRemark){ remark->line, remark->kind, g_strdup (remark->text) }, 1);
}

void
hl_packed_files_take_text (HlPackedFiles *self, char *text)
{
  g_hash_table_insert (self->texts, hl_packed_files_sum_text (text), text);
}

char *
hl_packed_files_sum_text (const char *text)
{
  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);
}
