/* A track is a list of changes, each a time with the new state in its low bits. */

#include "profile/hl-thread-states.h"

#include "profile/hl-builder-private.h"

#define STATE_BITS 2
#define LATEST_TIME (G_MAXUINT64 >> STATE_BITS)

static guint64
get_time (const GArray *changes, guint index)
{
  return g_array_index (changes, guint64, index) >> STATE_BITS;
}

/* The last change at or before TIME, or else the first. */
static guint
find_change (const GArray *changes, guint64 time)
{
  guint low = 0, high = changes->len;

  while (high - low > 1)
    {
      guint middle = low + (high - low) / 2;

      if (get_time (changes, middle) <= time)
        low = middle;
      else
        high = middle;
    }
  return low;
}

void
hl_state_track_foreach (
    const HlStateTrack *self, guint64 from, guint64 to, HlStateFunc func, gpointer data)
{
  const GArray *changes = self->changes;

  for (guint i = find_change (changes, from); i + 1 < changes->len && get_time (changes, i) < to;
       i++)
    {
      HlThreadState state = g_array_index (changes, guint64, i) & ((1 << STATE_BITS) - 1);
      guint64 start = MAX (get_time (changes, i), from);
      guint64 end = MIN (get_time (changes, i + 1), to);

      if (state != HL_STATE_UNKNOWN && start < end)
        func (state, start, end, data);
    }
}

static void
add_span (HlThreadState state, guint64 start, guint64 end, gpointer data)
{
  guint64 *times = data;

  times[state] = hl_cost_add (times[state], end - start);
}

void
hl_state_track_sum (const HlStateTrack *self, guint64 from, guint64 to, guint64 times[HL_N_STATES])
{
  hl_state_track_foreach (self, from, to, add_span, times);
}

guint32
hl_builder_add_state_track (HlBuilder *self, guint32 part, guint32 thread)
{
  HlStateTrack track = { part, thread, g_array_new (FALSE, FALSE, sizeof (guint64)) };

  self->profile->features |= HL_HAS_THREAD_STATES | HL_HAS_TIME;
  return g_array_append_val (self->state_tracks, track)->len - 1;
}

void
hl_builder_add_state (
    HlBuilder *self, guint32 track, HlThreadState state, guint64 start, guint64 end)
{
  GArray *changes = g_array_index (self->state_tracks, HlStateTrack, track).changes;
  guint64 previous_end = changes->len > 0 ? get_time (changes, changes->len - 1) : 0;
  guint64 span[2];

  start = MAX (start, previous_end);
  end = MIN (end, LATEST_TIME);
  if (start >= end)
    return;

  if (changes->len > 0 && start == previous_end)
    g_array_set_size (changes, changes->len - 1);
  span[0] = start << STATE_BITS | state;
  span[1] = end << STATE_BITS | HL_STATE_UNKNOWN;
  g_array_append_vals (changes, span, 2);
  self->profile->duration = MAX (self->profile->duration, end);
}

gboolean
hl_profile_has_idle_thread (const HlProfile *profile)
{
  for (guint32 i = 0; i < profile->n_threads; i++)
    if (profile->threads[i].is_idle)
      return TRUE;
  return FALSE;
}
