#include "analysis/heat/hl-heat-columns.h"

#include <string.h>

#include "analysis/hl-thread-match.h"
#include "base/hl-index-table.h"
#include "base/hl-text.h"

typedef struct
{
  HlHeatPer per;
  GPtrArray *drafts;
  GHashTable *by_key;
  const HlThreadMatch *match; /* while the older run is added */
} Plan;

void
hl_heat_column_clear (HlHeatColumn *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->threads, g_array_unref);
  g_clear_pointer (&self->parts, g_array_unref);
}

static void
free_draft (gpointer data)
{
  HlHeatDraft *draft = data;

  hl_heat_column_clear (&draft->column);
  g_array_unref (draft->sources[0]);
  g_array_unref (draft->sources[1]);
  g_clear_pointer (&draft->cells, g_byte_array_unref);
  g_free (draft);
}

static GArray *
new_indexes (void)
{
  return g_array_new (FALSE, FALSE, sizeof (guint32));
}

/* "crew (26034)", or as much of that as is known. */
static char *
name_process (const HlPart *part)
{
  g_autofree char *program
      = part->command != NULL ? g_strndup (part->command, strcspn (part->command, " ")) : NULL;
  const char *name = program != NULL ? hl_path_get_base (program) : part->source;

  if (part->pid == 0)
    return g_strdup (name);
  return g_strdup_printf ("%s (%" G_GUINT64_FORMAT ")", name, part->pid);
}

static HlHeatDraft *
find_draft (Plan *plan, const HlProfile *profile, guint32 part, guint32 thread, HlIndexTable *pids)
{
  const HlThread *named = thread != HL_NONE ? &profile->threads[thread] : NULL;
  HlHeatColumn column = { .part = HL_NONE };
  g_autofree char *key = NULL;
  HlHeatDraft *draft;

  if (plan->per == HL_HEAT_PER_PART)
    {
      column.part = part;
      key = g_strdup_printf ("%u", part);
    }
  else if (plan->per == HL_HEAT_PER_THREAD)
    {
      column.name = named != NULL ? g_strdup (named->name) : NULL;
      column.process = named != NULL ? named->process : NULL;
      key = g_strdup (named != NULL ? hl_thread_match_get_thread (plan->match, named->name) : "");
    }
  else if (named != NULL && named->process != NULL)
    {
      column.name = g_strdup (named->process);
      key = g_strconcat ("=", hl_thread_match_get_process (plan->match, named->process), NULL);
    }
  else
    {
      /* Process ids differ from run to run, so processes are matched by their order. */
      guint64 pid = profile->parts[part].pid;
      const char *command = profile->parts[part].command;

      column.name = name_process (&profile->parts[part]);
      key = pid != 0 || command == NULL
                ? g_strdup_printf ("%u", hl_index_table_intern (pids, pid, 0))
                : g_strconcat ("=", column.name, NULL);
    }

  draft = g_hash_table_lookup (plan->by_key, key);
  if (draft != NULL)
    {
      hl_heat_column_clear (&column);
      return draft;
    }

  draft = g_new0 (HlHeatDraft, 1);
  draft->column = column;
  draft->column.threads = new_indexes ();
  draft->column.parts = new_indexes ();
  draft->sources[0] = new_indexes ();
  draft->sources[1] = new_indexes ();
  draft->cells = g_byte_array_new ();
  g_ptr_array_add (plan->drafts, draft);
  g_hash_table_insert (plan->by_key, g_steal_pointer (&key), draft);
  return draft;
}

static void
add_sources (Plan *plan, const HlProjection *projection, guint side)
{
  const HlProfile *profile = projection->profile;
  gboolean sampled = hl_profile_has (profile, HL_HAS_SAMPLES);
  g_auto (HlIndexTable) pids = { 0 };

  for (guint32 i = 0; i < (sampled ? profile->n_tracks : profile->n_parts); i++)
    {
      guint32 part = sampled ? profile->tracks[i].part : i;
      guint32 thread = sampled ? profile->tracks[i].thread : profile->parts[i].thread;
      HlHeatDraft *draft = find_draft (plan, profile, part, thread, &pids);

      if (!(sampled ? projection->kept_tracks[i] : projection->kept_parts[i]))
        continue;
      g_array_append_val (draft->sources[side], i);
      if (side > 0)
        continue;
      g_array_append_val (draft->column.parts, part);
      if (thread != HL_NONE)
        g_array_append_val (draft->column.threads, thread);
    }
}

GPtrArray *
hl_heat_plan_columns (const HlProjection *projection, HlHeatPer per)
{
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Plan plan = { per, g_ptr_array_new_with_free_func (free_draft), by_key };

  add_sources (&plan, projection, 0);
  if (projection->base != NULL)
    {
      g_autoptr (HlThreadMatch) match
          = hl_thread_match_new (projection->base->profile, projection->profile);

      plan.match = match;
      add_sources (&plan, projection->base, 1);
    }
  return plan.drafts;
}

static int
compare_drafts (gconstpointer a, gconstpointer b, gpointer per)
{
  const HlHeatColumn *left = &(*(HlHeatDraft *const *)a)->column;
  const HlHeatColumn *right = &(*(HlHeatDraft *const *)b)->column;

  if (*(HlHeatPer *)per == HL_HEAT_PER_PART)
    return HL_COMPARE (left->part, right->part);
  if (left->total.cost != right->total.cost)
    return HL_COMPARE (right->total.cost, left->total.cost);
  return g_strcmp0 (left->name, right->name);
}

void
hl_heat_order_columns (GPtrArray *drafts, HlHeatPer per)
{
  for (guint i = drafts->len; i-- > 0;)
    if (((HlHeatDraft *)drafts->pdata[i])->cells->len == 0)
      g_ptr_array_remove_index_fast (drafts, i);
  g_ptr_array_sort_with_data (drafts, compare_drafts, &per);
}
