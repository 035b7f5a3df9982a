#include "formats/perf/hl-perf-records.h"

#include <glib/gi18n.h>
#include <sys/mman.h>
#include <zstd.h>

#include "base/hl-sort.h"
#include "formats/perf/hl-perf-sample.h"

/* Records are at most 64 KiB. */
#define INFLATED_SIZE ((gsize)256 << 10)
/* Of records that wait for their turn. Beyond it, the older half goes ahead. */
#define MOST_BYTES_HELD ((gsize)256 << 20)
#define PREFETCH_DISTANCE 4096
#define MOST_PREFETCHED 512
#define BYTES_BETWEEN_PAUSES ((gsize)16 << 20)

/* One file. */
typedef struct
{
  GBytes *bytes;
  char *name; /* within a directory; otherwise NULL */
  HlPerfCursor rest;
  guint64 time; /* of its last record */
  ZSTD_DStream *zstd;
  guint8 *inflated;
  gsize n_inflated;
  gboolean is_damaged;
} Stream;

typedef struct
{
  HlPerfRecord record;
  guint8 *copy; /* of an inflated one */
} Held;

typedef struct
{
  HlInput *input;
  HlPerfFileHeader *header;
  HlBuilder *builder;
  GCancellable *cancellable;
  HlPerfRecordFunc func;
  gpointer data;

  GArray *streams;
  GArray *held;
  HlSortRoom room;
  gsize n_bytes_held;
  guint64 newest;
  guint64 newest_of_last_round;
  gsize n_bytes_since_pause;
  gboolean is_cancelled;
} Reader;

static void
stream_clear (gpointer data)
{
  Stream *stream = data;

  g_bytes_unref (stream->bytes);
  g_free (stream->name);
  g_free (stream->inflated);
  ZSTD_freeDStream (stream->zstd);
}

/* Now and then, reports progress and lets go of the pages that were read. */
static void
count_bytes (Reader *self, gsize n_bytes)
{
  guint64 size = 0, left = 0;

  self->n_bytes_since_pause += n_bytes;
  if (self->n_bytes_since_pause < BYTES_BETWEEN_PAUSES)
    return;
  self->n_bytes_since_pause = 0;
  for (guint i = 0; i < self->streams->len; i++)
    {
      const Stream *stream = &g_array_index (self->streams, Stream, i);
      gsize length;
      gconstpointer start = g_bytes_get_data (stream->bytes, &length);

      madvise ((gpointer)start, length, MADV_DONTNEED);
      size += length;
      left += stream->rest.left;
    }
  hl_input_report_progress (self->input, hl_share (size - left, size));
  self->is_cancelled = g_cancellable_is_cancelled (self->cancellable);
}

static HlSortKey
get_time (gconstpointer held, gpointer data)
{
  return (HlSortKey){ .low = ((const Held *)held)->record.time };
}

static gsize
get_held_size (const Held *held)
{
  return sizeof *held + (held->copy != NULL ? held->record.body.left : 0);
}

/* Passes on the records up to the time LIMIT, but no more than MOST. */
static void
release (Reader *self, guint64 limit, guint most)
{
  guint n = 0;

  hl_sort_by_key (self->held->data, self->held->len, sizeof (Held), get_time, NULL, NULL,
                  &self->room);
  for (; n < MIN (most, self->held->len); n++)
    {
      Held *held = &g_array_index (self->held, Held, n);

      if (held->record.time > limit)
        break;
      if (!self->is_cancelled)
        self->func (&held->record, self->data);
      count_bytes (self, held->record.body.left);
      self->n_bytes_held -= get_held_size (held);
      g_free (held->copy);
    }
  g_array_remove_range (self->held, 0, n);
}

static void
hold (Reader *self, Stream *stream, HlPerfRecord record, gboolean is_inflated)
{
  HlPerfSample sample;
  Held held = { record };

  hl_perf_sample_identify (self->header, &record, &sample);
  held.record.time = sample.time;
  if (sample.event == HL_NONE || !hl_perf_file_header_get_event (self->header, 0)->has_trailers)
    {
      self->func (&held.record, self->data);
      return;
    }

  if (is_inflated && record.body.left > 0)
    held.record.body.at = held.copy = g_memdup2 (record.body.at, record.body.left);
  g_array_append_val (self->held, held);
  stream->time = sample.time;
  self->newest = MAX (self->newest, sample.time);
  self->n_bytes_held += get_held_size (&held);
  if (self->n_bytes_held > MOST_BYTES_HELD)
    release (self, G_MAXUINT64, (self->held->len + 1) / 2);
}

static void
handle (Reader *self, Stream *stream, const HlPerfRecord *record, gboolean is_inflated)
{
  if (record->type < HL_PERF_ATTRIBUTE)
    hold (self, stream, *record, is_inflated);
  else if (record->type == HL_PERF_STAT)
    hl_input_count_unread (self->input, "PERF_RECORD_STAT", 1);
  else if (record->type != HL_PERF_FINISHED_ROUND)
    hl_perf_file_header_update (self->header, record);
  else if (self->streams->len == 1)
    {
      /* Each CPU's buffer is emptied in turn, so one round may overlap the next. */
      release (self, self->newest_of_last_round, G_MAXUINT);
      self->newest_of_last_round = self->newest;
    }
  count_bytes (self, record->body.left + 8);
}

/* All compressed records of a file are pieces of one stream. */
static gboolean
inflate (Reader *self, Stream *stream, HlPerfCursor packed)
{
  ZSTD_inBuffer in = { packed.at, packed.left };
  ZSTD_outBuffer out;

  if (stream->zstd == NULL)
    {
      stream->zstd = ZSTD_createDStream ();
      stream->inflated = g_malloc (INFLATED_SIZE);
    }
  do
    {
      HlPerfCursor rest = { stream->inflated, 0, packed.is_swapped };
      HlPerfRecord record;

      out = (ZSTD_outBuffer){ stream->inflated, INFLATED_SIZE, stream->n_inflated };
      if (ZSTD_isError (ZSTD_decompressStream (stream->zstd, &out, &in)))
        return FALSE;
      for (rest.left = out.pos; hl_perf_record_take (&rest, &record);)
        handle (self, stream, &record, TRUE);
      if (rest.left > G_MAXUINT16)
        return FALSE;
      memmove (stream->inflated, rest.at, rest.left);
      stream->n_inflated = rest.left;
    }
  while ((in.pos < in.size || out.pos == out.size) && !self->is_cancelled);
  return TRUE;
}

static void
read_record (Reader *self, Stream *stream)
{
  HlPerfCursor start = stream->rest, body;
  HlPerfRecord record;

  if (!hl_perf_record_take (&stream->rest, &record))
    {
      stream->is_damaged = TRUE;
      return;
    }
  body = record.body;
  /* The processor fetches nothing ahead from the next page. */
  for (gsize at = 0;
       at < MIN (body.left + 8, MOST_PREFETCHED) && PREFETCH_DISTANCE + at < start.left; at += 64)
    __builtin_prefetch (start.at + PREFETCH_DISTANCE + at);
  if (record.type == HL_PERF_COMPRESSED2)
    body = hl_perf_take (&body, hl_perf_u64 (&body), 1);

  /* Two kinds are followed by a payload that their size leaves out. */
  if (record.type == HL_PERF_AUXTRACE)
    {
      hl_perf_take (&stream->rest, hl_perf_u64 (&body), 1);
      hl_input_count_unread (self->input, "PERF_RECORD_AUXTRACE", 1);
    }
  else if (record.type == HL_PERF_TRACING_DATA)
    hl_perf_take (&stream->rest, ((guint64)hl_perf_u32 (&body) + 7) / 8, 8);
  else if (record.type != HL_PERF_COMPRESSED && record.type != HL_PERF_COMPRESSED2)
    handle (self, stream, &record, FALSE);
  else if (!inflate (self, stream, body))
    {
      stream->is_damaged = TRUE;
      stream->rest = start;
    }
}

/* The one that is furthest behind, or NULL at the end. */
static Stream *
choose_stream (Reader *self)
{
  Stream *best = NULL;

  for (guint i = 0; i < self->streams->len; i++)
    {
      Stream *stream = &g_array_index (self->streams, Stream, i);

      if (stream->rest.left > 0 && !stream->is_damaged
          && (best == NULL || stream->time < best->time))
        best = stream;
    }
  return best;
}

static void
add_directory (Reader *self)
{
  const char *path = hl_input_get_path (self->input);

  for (guint number = 0; path != NULL; number++)
    {
      g_autofree char *sibling = g_strdup_printf ("%s.%u", path, number);
      g_autoptr (GMappedFile) file = NULL;
      g_autoptr (GError) error = NULL;
      Stream stream = { .rest.is_swapped = self->header->data.is_swapped };

      if (!g_file_test (sibling, G_FILE_TEST_IS_REGULAR))
        break;
      file = g_mapped_file_new (sibling, FALSE, &error);
      if (file == NULL)
        {
          hl_input_warn (self->input, self->builder, "%s", error->message);
          continue;
        }
      hl_builder_add_path (self->builder, sibling);
      stream.bytes = g_mapped_file_get_bytes (file);
      stream.name = g_filename_display_basename (sibling);
      stream.rest.at = g_bytes_get_data (stream.bytes, &stream.rest.left);
      g_array_append_val (self->streams, stream);
    }
  if (self->streams->len == 1 && !self->header->is_unfinished)
    hl_input_warn (self->input, self->builder,
                   _ ("its samples are in the files data.0, data.1 and so on, which are not beside "
                      "it. Open the whole folder, unpacked"));
}

static void
warn_of_damage (Reader *self, const Stream *stream)
{
  const HlPerfFileHeader *header = self->header;
  gboolean is_main = stream->name == NULL;
  g_autofree char *name = g_strconcat (stream->name ?: "", is_main ? "" : ": ", NULL);
  g_autofree char *offset = g_strdup_printf (
      "%td", stream->rest.at - (const guint8 *)g_bytes_get_data (stream->bytes, NULL));

  if (is_main && header->is_unfinished)
    hl_input_warn (self->input, self->builder,
                   _ ("perf was stopped before it finished this file, which ends at byte %s"),
                   offset);
  else if ((is_main && header->is_cut) || (!stream->is_damaged && stream->n_inflated > 0))
    hl_input_warn (self->input, self->builder,
                   /* Translators: nothing or "data.0: ", then a number */
                   _ ("%sthe file ends early; its records were read up to byte %s"), name, offset);
  else if (stream->is_damaged)
    hl_input_warn (self->input, self->builder,
                   /* Translators: nothing or "data.0: ", then a number */
                   _ ("%sthe record at byte %s is cut or damaged; those before it were read"), name,
                   offset);
}

void
hl_perf_records_foreach (HlInput *input,
                         GBytes *bytes,
                         HlPerfFileHeader *header,
                         HlBuilder *builder,
                         GCancellable *cancellable,
                         HlPerfRecordFunc func,
                         gpointer data)
{
  g_autoptr (GArray) streams = g_array_new (FALSE, FALSE, sizeof (Stream));
  g_autoptr (GArray) held = g_array_new (FALSE, FALSE, sizeof (Held));
  Reader self = { input, header, builder, cancellable, func, data, streams, held };
  Stream first = { g_bytes_ref (bytes), NULL, header->data };

  g_array_set_clear_func (streams, stream_clear);
  g_array_append_val (streams, first);
  if (header->is_directory)
    add_directory (&self);

  for (Stream *stream; !self.is_cancelled && (stream = choose_stream (&self)) != NULL;)
    read_record (&self, stream);
  release (&self, G_MAXUINT64, G_MAXUINT);
  g_free (self.room.bytes);
  for (guint i = 0; i < streams->len; i++)
    warn_of_damage (&self, &g_array_index (streams, Stream, i));
}
