#include "profile/hl-builder-private.h"

#include <glib/gi18n.h>

#include "profile/hl-heap-history.h"
#include "profile/hl-elapsed.h"
#include "profile/hl-short-names.h"

static void
clear_part (HlPart *part)
{
  g_ptr_array_unref (part->descriptions);
  g_free (part->column_events);
  g_free (part->totals);
  g_free (part->self_functions);
  g_free (part->self_costs);
  g_free (part->calls);
  g_free (part->call_costs);
}

static void
clear_block (HlDetailBlock *block)
{
  g_free (block->bytes);
  g_free (block->strings);
  g_free (block->functions);
}

static void
clear_profile (gpointer data)
{
  HlProfile *self = data;

  g_datalist_clear (&self->derived);
  g_clear_pointer (&self->short_names, hl_short_names_free);
  g_clear_pointer (&self->inliners, g_hash_table_unref);
  g_clear_pointer (&self->elapsed, hl_elapsed_free);
  for (guint32 i = 0; i < self->n_events; i++)
    hl_event_clear (&self->events[i]);
  for (guint32 i = 0; i < self->n_parts; i++)
    clear_part (&self->parts[i]);
  for (guint32 i = 0; i < self->n_tracks; i++)
    {
      hl_sample_blocks_free (self->tracks[i].blocks);
      g_clear_pointer (&self->tracks[i].history, hl_heap_history_free);
    }
  for (guint32 i = 0; i < self->n_state_tracks; i++)
    g_array_unref (self->state_tracks[i].changes);

  g_clear_pointer (&self->base, hl_profile_unref);
  g_clear_pointer (&self->packed, self->unref_packed);
  g_free (self->own_package);
  g_strfreev (self->commands);
  g_strfreev (self->paths);
  g_strfreev (self->warnings);
  g_free (self->events);
  g_free (self->totals);
  g_free (self->functions);
  g_free (self->threads);
  g_free (self->parts);
  g_free (self->frames);
  g_free (self->anchors);
  g_free (self->tracks);
  g_free (self->state_tracks);
  g_free (self->object_files);
  g_free (self->programs);
  g_clear_pointer (&self->programs_by_file, g_hash_table_unref);
  g_free (self->stated);
  g_free (self->bytecode);
  hl_string_table_free (self->strings);
  g_hash_table_unref (self->advice);
  g_hash_table_unref (self->source_texts);

  for (guint i = 0; i < self->details->blocks->len; i++)
    clear_block (&g_array_index (self->details->blocks, HlDetailBlock, i));
  g_array_unref (self->details->blocks);
  g_free (self->details->segments);
  g_free (self->details->first_segment);

  g_free (self->details);
}

HlProfile *
hl_profile_ref (HlProfile *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
hl_profile_unref (HlProfile *self)
{
  g_atomic_rc_box_release_full (self, clear_profile);
}

const char *
hl_profile_get_source_text (const HlProfile *self, const char *file)
{
  return g_hash_table_lookup (self->source_texts, file);
}

gboolean
hl_profile_has_advice (const HlProfile *self, HlFeatures feature)
{
  return g_hash_table_contains (self->advice, GUINT_TO_POINTER (feature));
}

const char *
hl_profile_get_advice (const HlProfile *self, HlFeatures feature)
{
  const char *advice = g_hash_table_lookup (self->advice, GUINT_TO_POINTER (feature));

  if (advice != NULL)
    return advice;
  switch (feature)
    {
    case HL_HAS_TIME:
      return _ ("This profile has sums, and no times. A sampler that keeps times has them, such as "
                "perf, Java Flight Recorder or py-spy.");
    case HL_HAS_LINES:
      return _ ("This profile names functions, but no source lines.");
    case HL_HAS_ADDRESSES:
      return _ ("This profiler records no addresses of machine code.");
    case HL_HAS_BRANCHES:
      return _ ("This profiler records no branches. Coverage tools count them, and their lcov "
                "files open here.");
    default:
      return _ ("This kind of profile does not record that.");
    }
}

gboolean
hl_profile_is_timeless (const HlProfile *self, const HlEvent *event)
{
  gboolean has_track = FALSE;

  for (const HlTrack *track = self->tracks; track < self->tracks + self->n_tracks; track++)
    if (track->event != HL_NONE && event->kind != HL_EVENT_RATIO
        && event->weights[track->event] > 0)
      {
        if (!track->is_timeless)
          return FALSE;
        has_track = TRUE;
      }
  return has_track;
}

guint32
hl_profile_find_event (const HlProfile *self, const char *name)
{
  for (guint32 event = 0; event < self->n_events; event++)
    if (g_str_equal (self->events[event].name, name))
      return event;
  return HL_NONE;
}

guint32
hl_profile_find_meaning (const HlProfile *self, HlMeaning meaning)
{
  for (guint32 event = 0; event < self->n_events; event++)
    if (self->events[event].meaning == meaning && self->events[event].kind != HL_EVENT_RATIO)
      return event;
  return HL_NONE;
}

guint32
hl_profile_find_thread (const HlProfile *self, const char *name)
{
  for (guint32 thread = 0; thread < self->n_threads; thread++)
    if (g_str_equal (self->threads[thread].name, name))
      return thread;
  return HL_NONE;
}

const HlObjectFile *
hl_profile_find_object_file (const HlProfile *self, const char *object)
{
  for (guint32 i = 0; i < self->n_object_files; i++)
    if (g_strcmp0 (self->object_files[i].object, object) == 0)
      return &self->object_files[i];
  return NULL;
}

const char *
hl_profile_get_string (const HlProfile *self, guint32 string)
{
  return string == HL_NONE ? NULL : hl_string_table_get (self->strings, string, NULL);
}

HlCost
hl_part_get_cost (const HlPart *part, const HlCost *costs, const HlEvent *event)
{
  HlCost cost = 0;

  for (guint32 column = 0; column < part->n_columns; column++)
    cost = hl_cost_add (
        cost, hl_cost_multiply (event->weights[part->column_events[column]], costs[column]));
  return cost;
}

gboolean
hl_profile_has_true_times (const HlProfile *self)
{
  gboolean has_clock = !hl_profile_is_sampled (self);

  for (guint32 i = 0; i < self->n_tracks; i++)
    has_clock |= self->tracks[i].period != 1;
  for (guint32 i = 0; i < self->n_recorded; i++)
    has_clock |= self->events[i].meaning == HL_MEANING_ELAPSED;
  return hl_profile_has (self, HL_HAS_TIME) && has_clock;
}
