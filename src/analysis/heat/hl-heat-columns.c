#include "analysis/heat/hl-heat-columns.h"

#include <string.h>

#include "analysis/heat/hl-dumps.h"
#include "analysis/hl-thread-match.h"
#include "base/hl-index-table.h"
#include "base/hl-text.h"

#define MOST_SLICES 10
#define MOST_EVENTS 32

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
add_draft (GPtrArray *drafts, HlHeatColumn column)
{
  HlHeatDraft *draft = g_new0 (HlHeatDraft, 1);

  draft->column = column;
  draft->column.threads = new_indexes ();
  draft->column.parts = new_indexes ();
  draft->sources[0] = new_indexes ();
  draft->sources[1] = new_indexes ();
  draft->cells = g_byte_array_new ();
  g_ptr_array_add (drafts, draft);
  return draft;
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

  draft = add_draft (plan->drafts, column);
  g_hash_table_insert (plan->by_key, g_steal_pointer (&key), draft);
  return draft;
}

static gboolean
is_kept (const HlProjection *projection, guint32 source)
{
  return hl_profile_has (projection->profile, HL_HAS_SAMPLES) ? projection->kept_tracks[source]
                                                              : projection->kept_parts[source];
}

static guint32
count_sources (const HlProfile *profile)
{
  return hl_profile_has (profile, HL_HAS_SAMPLES) ? profile->n_tracks : profile->n_parts;
}

static void
add_sources (Plan *plan, const HlProjection *projection, guint side)
{
  const HlProfile *profile = projection->profile;
  gboolean sampled = hl_profile_has (profile, HL_HAS_SAMPLES);
  g_auto (HlIndexTable) pids = { 0 };

  for (guint32 i = 0; i < count_sources (profile); i++)
    {
      guint32 part = sampled ? profile->tracks[i].part : i;
      guint32 thread = sampled ? profile->tracks[i].thread : profile->parts[i].thread;
      HlHeatDraft *draft = find_draft (plan, profile, part, thread, &pids);

      if (!is_kept (projection, i))
        continue;
      g_array_append_val (draft->sources[side], i);
      if (side > 0)
        continue;
      g_array_append_val (draft->column.parts, part);
      if (thread != HL_NONE)
        g_array_append_val (draft->column.threads, thread);
    }
}

/* A column of all threads. */
static void
add_whole_draft (GPtrArray *drafts, const HlProjection *projection, HlHeatColumn column)
{
  HlHeatDraft *draft = add_draft (drafts, column);

  for (guint32 i = 0; i < count_sources (projection->profile); i++)
    if (is_kept (projection, i))
      g_array_append_val (draft->sources[0], i);
}

/* Slices end at round times. */
static void
plan_slices (GPtrArray *drafts, const HlProjection *projection)
{
  guint64 from = projection->view_options.filter.from;
  guint64 to = MIN (projection->view_options.filter.to, projection->profile->duration);
  guint64 step = 1;

  for (guint i = 0; from < to && (to - from - 1) / step >= MOST_SLICES; i++)
    step = i % 3 == 1 ? step / 2 * 5 : step * 2;
  for (guint64 end; from < to; from = end)
    {
      end = MIN (hl_cost_add (from - from % step, step), to);
      add_whole_draft (drafts, projection,
                       (HlHeatColumn){ .part = HL_NONE, .from = from, .to = end });
    }
}

/* The chosen event, and the recorded ones that do not only count its samples. */
static gboolean
has_column (const HlProjection *projection, guint32 event)
{
  const HlProfile *profile = projection->profile;

  return event == projection->view_options.event
         || (event < MIN (profile->n_recorded, MOST_EVENTS - 1) && event != profile->count_event
             && profile->totals[event] > 0);
}

static void
plan_events (GPtrArray *drafts, const HlProjection *projection)
{
  for (guint32 i = 0; i < projection->profile->n_events; i++)
    if (has_column (projection, i))
      add_whole_draft (drafts, projection,
                       (HlHeatColumn){ .part = HL_NONE, .event = &projection->profile->events[i] });
}

static gboolean
has_cost (const HlProjection *projection, const HlTrack *track)
{
  HlSamplePrice price = hl_profile_get_sample_price (projection->profile, track, projection->event);

  return price.per_sample > 0 || price.per_weight > 0;
}

static gboolean
has_timeless_costs (const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (profile->tracks[i].is_timeless && projection->kept_tracks[i]
        && has_cost (projection, &profile->tracks[i]))
      return TRUE;
  return FALSE;
}

/* A runtime's helper threads often have samples of other events only. */
static gboolean
has_several_threads (const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  guint32 first = HL_NONE;

  if (!hl_profile_has (profile, HL_HAS_SAMPLES))
    return profile->n_threads > 1;
  for (const HlTrack *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    if (track->thread != HL_NONE && !profile->threads[track->thread].is_idle
        && has_cost (projection, track))
      {
        if (first != HL_NONE && track->thread != first)
          return TRUE;
        first = track->thread;
      }
  return FALSE;
}

gboolean
hl_heat_can_split (const HlProjection *projection, HlHeatPer per)
{
  /* The peaks of slices of time add up to nothing. */
  if (per == HL_HEAT_PER_TIME
      && (!hl_profile_has (projection->profile, HL_HAS_TIME)
          || projection->event->meaning == HL_MEANING_PEAK || has_timeless_costs (projection)))
    return FALSE;
  return per < HL_HEAT_PER_TIME || projection->base == NULL;
}

HlHeatPer
hl_heat_choose_columns (const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  g_auto (HlDumps) dumps = { 0 };
  guint n_events = 0;

  if (has_several_threads (projection) || projection->base != NULL)
    return HL_HEAT_PER_THREAD;
  hl_dumps_init (&dumps, profile);
  if (dumps.n_dumps > 1)
    return HL_HEAT_PER_PART;
  if (hl_heat_can_split (projection, HL_HEAT_PER_TIME))
    return HL_HEAT_PER_TIME;
  for (guint32 i = 0; i < profile->n_events; i++)
    n_events += has_column (projection, i);
  return n_events > 1 ? HL_HEAT_PER_EVENT : HL_HEAT_PER_THREAD;
}

GPtrArray *
hl_heat_plan_columns (const HlProjection *projection, HlHeatPer per)
{
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Plan plan = { per, g_ptr_array_new_with_free_func (free_draft), by_key };

  if (!hl_heat_can_split (projection, per))
    plan.per = HL_HEAT_PER_THREAD;
  if (plan.per == HL_HEAT_PER_TIME)
    plan_slices (plan.drafts, projection);
  else if (plan.per == HL_HEAT_PER_EVENT)
    plan_events (plan.drafts, projection);
  else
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
  const HlHeatDraft *first = drafts->len > 0 ? drafts->pdata[0] : NULL;

  /* Slices and events are in order, and an empty one tells something. */
  if (first != NULL && (first->column.to > 0 || first->column.event != NULL))
    return;
  for (guint i = drafts->len; i-- > 0;)
    if (((HlHeatDraft *)drafts->pdata[i])->cells->len == 0)
      g_ptr_array_remove_index_fast (drafts, i);
  g_ptr_array_sort_with_data (drafts, compare_drafts, &per);
}
