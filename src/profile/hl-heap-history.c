#include "profile/hl-heap-history.h"

#include "profile/hl-builder-private.h"

HlHeapHistory *
hl_heap_history_new (HlHeapClock clock)
{
  HlHeapHistory *self = g_new0 (HlHeapHistory, 1);

  self->clock = clock;
  self->steps = g_array_new (FALSE, FALSE, sizeof (HlHeapStep));
  return self;
}

void
hl_heap_history_free (HlHeapHistory *self)
{
  g_array_unref (self->steps);
  g_free (self->changes.data);
  g_free (self);
}

void
hl_heap_history_add_change (HlHeapHistory *self, guint32 frame, HlCost change)
{
  guint8 *out;

  if (change == 0)
    return;
  out = hl_pack_reserve (&self->changes, 2 * HL_MAX_VARINT_LENGTH);
  hl_pack_commit (&self->changes, hl_pack_number (hl_pack_number (out, frame), hl_zigzag (change)));
  self->n_frames = MAX (self->n_frames, frame + 1);
}

void
hl_heap_history_mark_peak (HlHeapHistory *self)
{
  self->peak_bound = self->changes.length;
}

static const HlHeapStep *
get_step (const HlHeapHistory *self, guint index)
{
  return &g_array_index (self->steps, HlHeapStep, index);
}

void
hl_heap_history_end_step (HlHeapHistory *self, HlHeapStep step)
{
  step.end = MAX (step.end, step.start + 1);
  step.bounds[0] = self->steps->len > 0 ? get_step (self, self->steps->len - 1)->bounds[2] : 0;
  step.bounds[1] = self->peak_bound;
  step.bounds[2] = self->changes.length;
  g_array_append_val (self->steps, step);
  self->length = MAX (self->length, step.end);
}

void
hl_builder_take_history (HlBuilder *self, guint32 event, HlHeapHistory *history)
{
  for (guint i = self->tracks->len; i-- > 0;)
    {
      HlTrack *track = &g_array_index (self->tracks, HlTrack, i);

      if (track->event != event || track->part != self->parts->len - 1)
        continue;
      track->history = history;
      if (!track->is_timeless)
        {
          self->profile->features |= HL_HAS_TIME;
          self->profile->duration = MAX (self->profile->duration, history->length);
        }
      return;
    }
  hl_heap_history_free (history);
}

void
hl_heap_history_foreach_change (const HlHeapHistory *self,
                                const HlHeapStep *step,
                                HlStepHalf half,
                                HlHeapChangeFunc func,
                                gpointer data)
{
  for (gsize at = step->bounds[half]; at < step->bounds[half + 1];)
    {
      const guint8 *in = self->changes.data + at;
      guint32 frame = (guint32)hl_unpack_number (&in);

      func (frame, hl_unzigzag (hl_unpack_number (&in)), data);
      at = (gsize)(in - self->changes.data);
    }
}

/* How many halves of steps lead to the peak of a range. */
static gsize
count_halves (const HlHeapHistory *self, guint64 from, guint64 to)
{
  gsize n_halves = 0;
  HlCost peak = 0;

  for (guint i = 0; i < self->steps->len && get_step (self, i)->start < to; i++)
    {
      const HlHeapStep *step = get_step (self, i);

      if (step->end <= from || step->peak > peak)
        {
          n_halves = 2 * (gsize)i + (step->end <= from ? 2 : 1);
          peak = step->end <= from ? step->last : step->peak;
        }
    }
  return n_halves;
}

static void
add_to_level (guint32 frame, HlCost change, gpointer levels)
{
  ((HlCost *)levels)[frame] += change;
}

void
hl_heap_history_foreach_at_peak (const HlHeapHistory *self,
                                 const HlTrack *track,
                                 guint64 from,
                                 guint64 to,
                                 HlSampleGroupsFunc func,
                                 gpointer data)
{
  gsize n_halves = from < MIN (to, self->length) ? count_halves (self, from, to) : 0;
  g_autofree HlCost *levels = g_new0 (HlCost, (gsize)self->n_frames + 1);
  guint64 time;

  if (n_halves == 0)
    return;
  time = MAX (from, get_step (self, (guint)((n_halves - 1) / 2))->start);
  for (gsize i = 0; i < n_halves; i++)
    hl_heap_history_foreach_change (self, get_step (self, (guint)(i / 2)), i % 2, add_to_level,
                                    levels);
  for (guint32 i = 0; i < self->n_frames; i++)
    if (levels[i] > 0)
      func (track, &(HlSampleGroup){ time, 1, levels[i], HL_NO_ADDRESS, i }, 1, data);
}
