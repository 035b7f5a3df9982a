#include "analysis/overview/hl-unoptimized-code.h"

#include "analysis/code/hl-sources.h"
#include "analysis/hl-inlining.h"
#include "profile/hl-system-code.h"

/* Of the total: for a function to be looked at, so that a huge program takes no longer. */
#define LEAST_FUNCTION_SHARE 0.0001

gboolean
hl_projection_measures_work (const HlProjection *self)
{
  HlMeaning meaning = self->event->meaning;

  return meaning == HL_MEANING_WORK || meaning == HL_MEANING_INSTRUCTIONS
         || meaning == HL_MEANING_ELAPSED;
}

static void
note_address (const HlDetail *detail, gpointer address)
{
  *(guint64 *)address = MIN (*(guint64 *)address, detail->place.address);
}

/* An address of the object's file, or HL_NO_ADDRESS. */
static guint64
find_address (const HlProjection *self, guint32 function)
{
  const HlFunction *known = &self->functions[function];
  guint64 address = HL_NO_ADDRESS;

  if (hl_profile_find_object_file (self->profile, known->object) != NULL)
    return known->start;
  if (hl_profile_has (self->profile, HL_HAS_ADDRESSES)
      && !hl_profile_has (self->profile, HL_HAS_SAMPLES))
    hl_projection_foreach_detail (self, function, HL_DETAIL_SELF, note_address, &address, NULL);
  return address;
}

static HlUnoptimizedCode
examine (const HlProjection *self, const char *object, GCancellable *cancellable)
{
  g_autoptr (HlBinary) binary
      = hl_files_open_object (self->view_options.files, self->profile, object, NULL);
  g_autoptr (GHashTable) optimized_files = g_hash_table_new (NULL, NULL);
  HlUnoptimizedCode code = { object, 0, HL_NONE };

  /* Without a build id, a newer binary may be another build. */
  if (binary == NULL
      || (hl_profile_find_object_file (self->profile, object) == NULL
          && hl_profile_predates (self->profile, hl_binary_get_modified (binary))))
    return code;
  for (guint32 f = 0; f < self->n_functions && !g_cancellable_is_cancelled (cancellable); f++)
    {
      const char *home = self->functions[f].home;
      HlBuild build;

      /* Finding an address is slow. Code without a file has no debug information to ask. */
      if (self->functions[f].object != object || home == NULL
          || hl_share (self->self[f], self->total) < LEAST_FUNCTION_SHARE
          || g_hash_table_contains (optimized_files, home))
        continue;
      build = hl_binary_get_build (binary, find_address (self, f), home);
      if (!build.is_unoptimized)
        {
          g_hash_table_add (optimized_files, (gpointer)home);
          continue;
        }
      code.cost = hl_cost_add (code.cost, self->self[f]);
      if (code.hottest == HL_NONE || self->self[f] > self->self[code.hottest])
        {
          code.hottest = f;
          code.compiler = build.compiler;
        }
    }
  return code;
}

gboolean
hl_projection_find_unoptimized (const HlProjection *self,
                                double least_share,
                                HlUnoptimizedCode *code,
                                GCancellable *cancellable)
{
  g_autoptr (GHashTable) costs = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  gpointer object, cost;
  GHashTableIter iter;

  *code = (HlUnoptimizedCode){ 0 };
  for (guint32 f = 0; f < self->n_functions; f++)
    {
      if (self->self[f] == 0 || (object = (gpointer)self->functions[f].object) == NULL)
        continue;
      if ((cost = g_hash_table_lookup (costs, object)) == NULL)
        g_hash_table_insert (costs, object, cost = g_new0 (HlCost, 1));
      hl_costs_add (cost, &self->self[f], 1);
    }
  for (g_hash_table_iter_init (&iter, costs); g_hash_table_iter_next (&iter, &object, &cost);)
    if (hl_share (*(HlCost *)cost, self->total) >= least_share && !hl_object_is_system (object))
      {
        HlUnoptimizedCode found = examine (self, object, cancellable);

        *code = found.cost > code->cost ? found : *code;
      }
  return hl_share (code->cost, self->total) >= least_share;
}
