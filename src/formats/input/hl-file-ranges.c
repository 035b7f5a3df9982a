#include "formats/input/hl-file-ranges.h"

#include <pthread.h>

/* Enough that a slow range leaves no core idle for long. Each costs time when it is joined. */
#define RANGES_PER_THREAD 24
#define MOST_RANGES 96
/* How far a place to start is looked for, and how much is read in turn at either end. */
#define MARGIN ((guint64)32 << 10)

typedef struct
{
  guint64 start;
  guint64 length; /* of RESULT */
  gpointer result;
  gboolean is_done;
} Range;

typedef struct
{
  HlInput *input;
  const HlRangeKind *kind;
  gpointer data;
  gpointer plan;
  GArray *ranges; /* and one more, which only marks the end */
  guint most_ahead;

  /* ThreadSanitizer cannot see GLib's locks. */
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  gboolean has_ended;
  guint n_claimed;
  guint n_joined;
  guint64 n_read; /* bytes */
} Run;

/* A range being read apart. */
typedef struct
{
  Run *run;
  guint64 offset;
  gboolean reports;
} Progress;

static Range *
get_range (const Run *self, guint index)
{
  return &g_array_index (self->ranges, Range, index);
}

static void
add_start_after (Run *self, guint64 offset)
{
  g_autoptr (HlInput) window = hl_input_new_range (self->input, offset, offset + MARGIN, NULL);
  const char *start, *end, *found;

  /* The first line may have begun before the window. */
  if (hl_input_next_span (window, &start, &end)
      && (found = self->kind->find_start ((const char *)rawmemchr (start, '\n') + 1, end)) != NULL
      && (self->ranges->len == 0
          || offset + (guint64)(found - start) > get_range (self, self->ranges->len - 1)->start))
    g_array_append_vals (self->ranges, &(Range){ offset + (guint64)(found - start) }, 1);
}

static void
split (Run *self, HlSharing sharing)
{
  guint64 size = hl_input_get_size (self->input);
  guint64 margin = MIN (MARGIN, sharing.least_bytes);
  guint64 n_ranges = size / sharing.least_bytes, step;
  guint64 most
      = MIN (sharing.n_threads * (self->kind->ranges_per_thread ?: RANGES_PER_THREAD), MOST_RANGES);

  if (self->kind->most_bytes > 0)
    most = MAX (most, size / self->kind->most_bytes);
  n_ranges = MIN (n_ranges, most);
  if (n_ranges < 2)
    return;
  step = (size - 2 * margin) / n_ranges;
  /* They get shorter towards the end, so that all threads finish together. */
  for (guint64 left = size - 2 * margin; left > 0;
       left -= MIN (left, CLAMP (left / 2 / sharing.n_threads, step / 8 + 1, step + 1)))
    add_start_after (self, size - margin - left);
  add_start_after (self, size - margin);
}

static void
report (Run *self)
{
  guint64 n_read;

  pthread_mutex_lock (&self->mutex);
  n_read = self->n_read;
  pthread_mutex_unlock (&self->mutex);
  hl_input_report_progress (self->input, hl_share (n_read, hl_input_get_size (self->input)));
}

static void
count_bytes (guint64 offset, gpointer data)
{
  Progress *progress = data;
  Run *self = progress->run;

  pthread_mutex_lock (&self->mutex);
  self->n_read += offset - progress->offset;
  pthread_mutex_unlock (&self->mutex);
  progress->offset = offset;
  if (progress->reports)
    report (self);
}

/* With the mutex held, which it gives up meanwhile. FALSE if no range is due. */
static gboolean
read_next_apart (Run *self, gboolean is_caller)
{
  Range *range = get_range (self, self->n_claimed);
  Progress progress = { self, range->start, is_caller };
  HlInput *input;

  if (self->n_claimed + 1 == self->ranges->len
      || self->n_claimed >= self->n_joined + self->most_ahead)
    return FALSE;
  self->n_claimed++;
  pthread_mutex_unlock (&self->mutex);

  input = hl_input_new_range (self->input, range->start, range[1].start,
                              hl_input_get_cancellable (self->input));
  hl_input_set_progress (input, count_bytes, &progress);
  range->length = range[1].start - range->start;
  range->result = self->kind->read_apart (self->plan, input, &range->length);
  if (!hl_input_is_sound (input))
    g_clear_pointer (&range->result, self->kind->free_range);
  hl_input_free (input);
  count_bytes (range[1].start, &progress);

  pthread_mutex_lock (&self->mutex);
  range->is_done = TRUE;
  pthread_cond_broadcast (&self->changed);
  return TRUE;
}

static gpointer
work (gpointer data)
{
  Run *self = data;

  pthread_mutex_lock (&self->mutex);
  while (self->n_claimed + 1 < self->ranges->len && !self->has_ended)
    if (!read_next_apart (self, FALSE))
      pthread_cond_wait (&self->changed, &self->mutex);
  pthread_mutex_unlock (&self->mutex);
  return NULL;
}

static gboolean
read_in_turn (Run *self, guint64 start, guint64 end)
{
  if (start == end)
    return TRUE;
  hl_input_seek (self->input, start, end);
  return self->kind->read_in_turn (self->data, self->input) && hl_input_is_sound (self->input);
}

/* Reads later ranges while it waits for the one that is due. */
static gboolean
take_next (Run *self)
{
  Range *range = get_range (self, self->n_joined);
  GCancellable *cancellable = hl_input_get_cancellable (self->input);
  gboolean is_own, is_joined;

  pthread_mutex_lock (&self->mutex);
  is_own = self->n_claimed == self->n_joined;
  self->n_claimed += is_own;
  self->n_read += is_own ? range[1].start - range->start : 0;
  while (!is_own && !range->is_done && !g_cancellable_is_cancelled (cancellable))
    if (!read_next_apart (self, TRUE))
      pthread_cond_wait (&self->changed, &self->mutex);
  self->n_joined++;
  pthread_cond_broadcast (&self->changed);
  pthread_mutex_unlock (&self->mutex);
  if (g_cancellable_is_cancelled (cancellable))
    return FALSE;

  is_joined = range->result != NULL && self->kind->join (self->data, range->result);
  g_clear_pointer (&range->result, self->kind->free_range);
  return read_in_turn (self, range->start + (is_joined ? range->length : 0), range[1].start);
}

/* The first range is the caller's, which need not be joined. */
static gboolean
read_ranges (Run *self, guint n_threads)
{
  g_autoptr (GPtrArray) threads
      = g_ptr_array_new_with_free_func ((GDestroyNotify)(void (*) (void))g_thread_join);
  gboolean goes_on;

  self->n_claimed = self->n_joined = 1;
  self->n_read = get_range (self, 1)->start;
  self->most_ahead = 2 * n_threads;
  for (guint i = 1; i < MIN (n_threads, self->ranges->len - 1); i++)
    g_ptr_array_add (threads, g_thread_new ("range", work, self));

  goes_on = read_in_turn (self, get_range (self, 0)->start, get_range (self, 1)->start);
  while (goes_on && self->n_joined + 1 < self->ranges->len)
    goes_on = take_next (self);

  pthread_mutex_lock (&self->mutex);
  self->has_ended = TRUE;
  pthread_cond_broadcast (&self->changed);
  pthread_mutex_unlock (&self->mutex);
  return goes_on;
}

void
hl_file_ranges_read (HlInput *input, const HlRangeKind *kind, gpointer data)
{
  g_autoptr (GArray) ranges = g_array_new (FALSE, FALSE, sizeof (Range));
  HlSharing sharing = hl_input_get_sharing (input);
  Run run = { input,
              kind,
              data,
              .ranges = ranges,
              .mutex = PTHREAD_MUTEX_INITIALIZER,
              .changed = PTHREAD_COND_INITIALIZER };
  gboolean is_shared;

  if (sharing.n_threads > 1)
    split (&run, sharing);
  if (ranges->len < 3)
    {
      kind->read_in_turn (data, input);
      return;
    }
  if (!read_in_turn (&run, 0, get_range (&run, 0)->start))
    return;

  run.plan = kind->make_plan != NULL ? kind->make_plan (data) : NULL;
  is_shared = run.plan != NULL || kind->make_plan == NULL;
  if (!is_shared || read_ranges (&run, sharing.n_threads))
    read_in_turn (&run, get_range (&run, is_shared ? ranges->len - 1 : 0)->start, G_MAXINT64);
  for (guint i = 0; i < ranges->len; i++)
    g_clear_pointer (&get_range (&run, i)->result, kind->free_range);
  g_free (run.plan);
  pthread_cond_destroy (&run.changed);
  pthread_mutex_destroy (&run.mutex);
}
