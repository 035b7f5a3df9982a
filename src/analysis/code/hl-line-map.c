#include "analysis/code/hl-line-map.h"

#include "analysis/code/hl-line-alignment.h"

struct _HlLineMap
{
  const HlProjection *projection;
  HlSources *sources;
  HlCodeReader *before;
  HlCodeReader *now;
  GHashTable *alignments; /* by function */
};

static gboolean
is_in_both (const HlProjection *projection, guint32 function)
{
  return (projection->flags[function] & projection->base->flags[function] & HL_FUNCTION_PRESENT)
         != 0;
}

HlLineMap *
hl_line_map_new (const HlProjection *projection, GCancellable *cancellable)
{
  g_autofree guint32 *functions = g_new0 (guint32, (gsize)projection->n_functions + 1);
  HlLineMap *self = g_new (HlLineMap, 1);
  guint n = 0;

  for (guint32 f = 0; f < projection->n_functions; f++)
    if (is_in_both (projection, f))
      functions[n++] = f;
  *self = (HlLineMap){
    projection,
    hl_sources_new (projection, projection->view_options.files),
    hl_code_reader_new (projection->base, NULL, functions, n, cancellable),
    hl_code_reader_new (projection, NULL, functions, n, cancellable),
    g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)hl_line_alignment_free),
  };
  return self;
}

void
hl_line_map_free (HlLineMap *self)
{
  g_hash_table_unref (self->alignments);
  hl_code_reader_free (self->before);
  hl_code_reader_free (self->now);
  hl_sources_free (self->sources);
  g_free (self);
}

HlPlace
hl_line_map_get (HlLineMap *self, guint32 function, const HlPlace *before)
{
  HlLineAlignment *alignment = g_hash_table_lookup (self->alignments, GUINT_TO_POINTER (function));
  HlPlace now;

  if (before->line == 0 || !is_in_both (self->projection, function))
    return *before;
  if (alignment == NULL)
    {
      g_autoptr (HlFunctionCode) old_code = hl_code_reader_take (self->before, function);
      g_autoptr (HlFunctionCode) code = hl_code_reader_take (self->now, function);

      /* Only samples go back and forth between functions, which may be a million. */
      if (!hl_profile_has (self->projection->profile, HL_HAS_SAMPLES)
          && !hl_profile_has (self->projection->base->profile, HL_HAS_SAMPLES))
        g_hash_table_remove_all (self->alignments);
      alignment = hl_line_alignment_new (old_code, code, self->sources);
      g_hash_table_insert (self->alignments, GUINT_TO_POINTER (function), alignment);
    }
  hl_line_alignment_map (alignment, before, &now);
  now.address = before->address;
  return now.line > 0 ? now : *before;
}
