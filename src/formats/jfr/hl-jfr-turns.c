#include "formats/jfr/hl-jfr-turns.h"

/* On a busy machine the sampler wakes late. */
#define SLACK 1.5

typedef struct
{
  guint64 number; /* from 1 */
  guint64 time;
} Sample;

guint64
hl_jfr_turns_add (
    HlJfrTurns *self, guint32 thread, guint64 time, guint64 period, guint most_per_period)
{
  guint32 index = hl_index_table_intern (&self->threads, thread, 0);
  Sample *latest, sample = { ++self->n_samples, time };

  self->latest = self->latest ?: g_array_new (FALSE, TRUE, sizeof (Sample));
  if (index == self->latest->len)
    g_array_set_size (self->latest, index + 1);
  latest = &g_array_index (self->latest, Sample, index);

  /* After a period without a sample, no thread was waiting for its turn. */
  if ((double)(time - self->time) > SLACK * (double)period)
    self->round = 0;
  /* If another thread came twice since, this one was elsewhere at its turn. */
  if (latest->number > self->round_start)
    {
      guint64 round = sample.number - latest->number;
      guint64 n_periods = (round + most_per_period - 1) / most_per_period;

      if ((double)(time - latest->time) < SLACK * (double)n_periods * (double)period)
        self->round = round;
      self->round_start = latest->number;
    }
  *latest = sample;
  self->time = time;
  return MAX (period, hl_cost_multiply (period, self->round) / most_per_period);
}

void
hl_jfr_turns_clear (HlJfrTurns *self)
{
  hl_index_table_clear (&self->threads);
  g_clear_pointer (&self->latest, g_array_unref);
}
