/* After an edit the compiler may inline a function, so that its lines live on in another. Where
 * both versions of the source are here, their older costs are still put on those lines. */

#include "analysis/source/hl-listing-private.h"

#include "analysis/hl-own-code.h"
#include "base/hl-text.h"

static gboolean
is_present (const HlProjection *projection, guint32 function)
{
  return (projection->flags[function] & HL_FUNCTION_PRESENT) != 0;
}

/* Whether BEFORE, of the older run, is NOW, and the text tells which line is which. */
static gboolean
is_same_file (const HlProjection *projection,
              HlSources *sources,
              const char *before,
              const char *now)
{
  return before != NULL && now != NULL
         && g_str_equal (hl_path_get_base (before), hl_path_get_base (now))
         && !hl_projection_is_system_file (projection, now)
         && (hl_sources_have_versions (sources, before, now)
             || hl_sources_are_unchanged (sources, before, now));
}

const char *
hl_listing_find_surviving_file (const HlProjection *projection,
                                guint32 function,
                                HlSources *sources)
{
  const char *before = projection->base->functions[function].home;
  const char *found = NULL;

  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      const char *now = projection->functions[f].home;

      if (now == found || !is_present (projection, f)
          || !is_same_file (projection, sources, before, now))
        continue;
      if (g_str_equal (before, now))
        return now;
      found = now;
    }
  return found;
}

/* Those of the older run's functions whose file is now the listing's. */
static GArray *
list_old_functions (HlListingDraft *self)
{
  const HlListing *listing = self->listing;
  const HlProjection *base = listing->projection->base;
  GArray *functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  const char *home = NULL;

  for (guint32 f = 0; f < base->n_functions; f++)
    if (is_present (base, f)
        && (home == NULL || g_strcmp0 (base->functions[f].home, listing->file) == 0)
        && is_same_file (listing->projection, self->sources, base->functions[f].home, listing->file)
        && hl_listing_find_surviving_file (listing->projection, f, self->sources) == listing->file)
      {
        home = base->functions[f].home;
        if (g_str_equal (home, listing->file))
          break;
      }
  for (guint32 f = 0; home != NULL && f < base->n_functions; f++)
    if (is_present (base, f) && base->functions[f].home == home)
      g_array_append_val (functions, f);
  return functions;
}

void
hl_listing_draft_add_vanished (HlListingDraft *self,
                               const GArray *functions,
                               GCancellable *cancellable)
{
  const HlProjection *projection = self->listing->projection;
  g_autoptr (GArray) old_functions = list_old_functions (self);
  g_autoptr (GArray) vanished = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (HlFunctionCode) before = NULL;
  g_autoptr (HlFunctionCode) now = NULL;
  g_autoptr (HlLineAlignment) alignment = NULL;
  g_autoptr (HlCodeReader) reader = NULL;

  for (guint i = 0; i < old_functions->len; i++)
    if (!is_present (projection, g_array_index (old_functions, guint32, i)))
      g_array_append_val (vanished, g_array_index (old_functions, guint32, i));
  if (vanished->len == 0)
    return;

  before = hl_function_code_new_joined (projection->base, old_functions, cancellable);
  now = hl_function_code_new_joined (projection, functions, cancellable);
  alignment = hl_line_alignment_new (before, now, self->sources);
  hl_with_calls_free (self->base_totals);
  self->base_totals = hl_with_calls_new (projection->base, old_functions, cancellable);
  reader = hl_code_reader_new (projection->base, NULL, (const guint32 *)vanished->data,
                               vanished->len, cancellable);
  for (guint i = 0; i < vanished->len; i++)
    {
      g_autoptr (HlFunctionCode) code
          = hl_code_reader_take (reader, g_array_index (vanished, guint32, i));

      hl_listing_draft_add_old_costs (self, code, alignment,
                                      projection->base->functions[code->function].is_deeper);
    }
}
