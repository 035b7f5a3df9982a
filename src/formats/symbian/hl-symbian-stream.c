#include "formats/symbian/hl-symbian-stream.h"

#include <glib/gi18n.h>

#include "base/hl-index-table.h"
#include "formats/symbian/hl-symbian-relay.h"

#define NANOSECONDS_PER_MS 1000000
#define FLAG_SEGMENTS_UNAVAILABLE 2

struct _HlSymbianStream
{
  HlSymbianHeader header;
  HlSymbianRecorder *recorder;
  HlSymbianThreads *all_threads;
  HlInput *input;
  HlBuilder *builder;
  guint32 part;

  HlIndexTable thread_ids;
  GArray *threads; /* a run of each, as a pattern */
  HlIndexTable process_ids;
  GPtrArray *processes; /* their names */

  GByteArray *pending; /* bytes that are not decoded yet */
  guint64 offset;      /* of the first of them in the stream */
  gboolean is_damaged;
  gboolean is_too_long;

  HlSymbianGroup current; /* its track is HL_NONE before the first sample */
  HlSymbianRelay *relay;
  HlSymbianBatch *batch;
};

static void
describe_part (HlSymbianStream *self)
{
  HlPart *part = hl_builder_get_part (self->builder, self->part);
  g_autofree char *creator = g_strdup_printf (
      self->header.is_gpp ? "PIProfiler (GPP %s)" : "profiler (version %s)", self->header.version);
  g_autofree char *period = g_strdup_printf (_ ("Sampling period: %u ms"), self->header.period_ms);
  g_autofree char *cpu = g_strdup_printf (_ ("CPU: %d"), self->header.cpu);

  part->creator = hl_builder_keep (self->builder, creator, -1);
  g_ptr_array_add (part->descriptions, (char *)hl_builder_keep (self->builder, period, -1));
  if (self->header.cpu >= 0)
    g_ptr_array_add (part->descriptions, (char *)hl_builder_keep (self->builder, cpu, -1));
}

HlSymbianStream *
hl_symbian_stream_new (const HlSymbianHeader *header,
                       HlSymbianRecorder *recorder,
                       HlSymbianThreads *threads,
                       HlInput *input,
                       HlBuilder *builder)
{
  HlSymbianStream *self = g_new0 (HlSymbianStream, 1);

  self->header = *header;
  self->recorder = recorder;
  self->all_threads = threads;
  self->input = input;
  self->builder = builder;
  self->part = hl_builder_begin_part (builder, hl_input_get_base_name (input));
  self->threads = g_array_new (FALSE, FALSE, sizeof (HlSymbianGroup));
  self->processes = g_ptr_array_new_with_free_func (g_free);
  self->pending = g_byte_array_new ();
  self->current.track = HL_NONE;
  self->relay = hl_symbian_relay_new (recorder);
  self->batch = hl_symbian_relay_take (self->relay);
  describe_part (self);
  return self;
}

void
hl_symbian_stream_free (HlSymbianStream *self)
{
  hl_symbian_relay_free (self->relay);
  hl_index_table_clear (&self->thread_ids);
  hl_index_table_clear (&self->process_ids);
  g_array_unref (self->threads);
  g_ptr_array_unref (self->processes);
  g_byte_array_unref (self->pending);
  g_free (self);
}

/* Comes before any other use of the recorder or the builder. */
static void
flush (HlSymbianStream *self)
{
  self->is_too_long = !hl_symbian_relay_flush (self->relay, self->batch);
}

static guint32
add_track (HlSymbianStream *self, guint32 thread)
{
  return hl_builder_add_track (self->builder, self->part, thread, HL_NONE,
                               (guint64)self->header.period_ms * NANOSECONDS_PER_MS);
}

static inline void
add_samples (HlSymbianStream *self, guint32 address, guint64 count)
{
  HlSymbianGroup *group;

  if (G_UNLIKELY (self->current.track == HL_NONE))
    self->current.track = add_track (self, hl_symbian_threads_get_unknown (self->all_threads));
  if (G_UNLIKELY (self->batch->n_groups == HL_SYMBIAN_BATCH_LENGTH))
    {
      hl_symbian_relay_send (self->relay, self->batch);
      self->batch = hl_symbian_relay_take (self->relay);
    }

  group = &self->batch->groups[self->batch->n_groups++];
  *group = self->current;
  group->address = address;
  group->count = count;
}

/* GPP ends a thread's name with the address of its kernel object: "Main[c8012a40]". */
static void
cut_kernel_address (char *name)
{
  char *bracket = strrchr (name, '[');
  gsize digits = bracket != NULL ? strspn (bracket + 1, "0123456789abcdefABCDEF") : 0;

  if (digits > 0 && g_str_equal (bracket + 1 + digits, "]"))
    *bracket = '\0';
}

/* Reads what follows the first mention of thread ID. Nothing is kept of an unfinished record. */
static guint32
read_new_thread (HlSymbianStream *self, HlSymbianCursor *cursor, guint32 id)
{
  guint32 process_id = hl_symbian_read_uint (cursor);
  guint32 process = hl_index_table_find (&self->process_ids, process_id, 0);
  g_autofree char *process_name
      = process == HL_NONE ? hl_symbian_text_to_utf8 (hl_symbian_read_text (cursor)) : NULL;
  g_autofree char *name = hl_symbian_text_to_utf8 (hl_symbian_read_text (cursor));
  HlSymbianGroup pattern = { 0 };
  guint32 thread;

  if (cursor->state != HL_SYMBIAN_SOUND)
    return HL_NONE;

  if (process == HL_NONE)
    {
      process = hl_index_table_append (&self->process_ids, process_id, 0);
      g_ptr_array_add (self->processes, g_steal_pointer (&process_name));
    }
  if (self->header.is_gpp)
    cut_kernel_address (name);

  flush (self);
  thread = hl_symbian_threads_get (self->all_threads, id,
                                   g_ptr_array_index (self->processes, process), name);
  pattern.track = add_track (self, thread);
  pattern.is_idle = hl_builder_get_thread (self->builder, thread)->is_idle;
  pattern.is_native = self->header.is_gpp && g_str_equal (name, "*Native*");
  g_array_append_val (self->threads, pattern);
  return hl_index_table_append (&self->thread_ids, id, 0);
}

static void
read_thread_switch (HlSymbianStream *self, HlSymbianCursor *cursor)
{
  guint32 id = hl_symbian_read_uint (cursor);
  guint32 thread = hl_index_table_find (&self->thread_ids, id, 0);

  if (thread == HL_NONE)
    thread = read_new_thread (self, cursor, id);
  if (cursor->state == HL_SYMBIAN_SOUND)
    {
      guint32 address = self->current.address;

      self->current = g_array_index (self->threads, HlSymbianGroup, thread);
      self->current.address = address;
    }
}

static void
read_error_report (HlSymbianStream *self, HlSymbianCursor *cursor)
{
  guint32 lost_samples = hl_symbian_read_uint (cursor);
  guint32 lost_segments = hl_symbian_read_uint (cursor);
  guint32 flags = hl_symbian_read_uint (cursor);

  if (cursor->state != HL_SYMBIAN_SOUND)
    return;

  if (lost_samples > 0)
    hl_input_warn (self->input, self->builder,
                   ngettext ("the phone lost %u sample because its buffer was full",
                             "the phone lost %u samples because its buffer was full", lost_samples),
                   lost_samples);
  if (lost_segments > 0)
    hl_input_remark (
        self->input, self->builder,
        ngettext ("the phone lost %u record of loaded code, so names outside the ROM may be wrong",
                  "the phone lost %u records of loaded code, so names outside the ROM may be wrong",
                  lost_segments),
        lost_segments);
  if (flags & FLAG_SEGMENTS_UNAVAILABLE)
    hl_input_remark (
        self->input, self->builder,
        _ ("the phone’s kernel could not report loaded code, so code outside the ROM has "
           "no names"));
}

static void
read_control_record (HlSymbianStream *self, HlSymbianCursor *cursor)
{
  guint32 address = hl_symbian_read_uint (cursor);

  /* The samples so far must be named by the segments so far. */
  flush (self);
  if (address == 0)
    read_error_report (self, cursor);
  else if (address & 1)
    hl_symbian_recorder_unload (self->recorder, address - 1);
  else
    {
      guint32 size = hl_symbian_read_uint (cursor);
      g_autofree char *path = hl_symbian_text_to_utf8 (hl_symbian_read_text (cursor));

      if (cursor->state == HL_SYMBIAN_SOUND)
        hl_symbian_recorder_load (self->recorder, address, size, path);
    }
}

static void
read_repeat (HlSymbianStream *self, HlSymbianCursor *cursor)
{
  guint32 count = hl_symbian_read_uint (cursor);

  if (count > 0 && self->batch->n_groups > 0)
    self->batch->groups[self->batch->n_groups - 1].count += count;
  else if (count > 0)
    add_samples (self, self->current.address, count);
  else if (self->header.has_control_records)
    read_control_record (self, cursor);
}

/* Gives the end of the last whole record. */
static const guint8 *
read_records (HlSymbianStream *self, HlSymbianCursor cursor)
{
  const guint8 *done = cursor.at;

  while (cursor.at < cursor.end)
    {
      guint32 step = hl_symbian_read_int (&cursor);

      /* A copy goes to the rarer records, so that the cursor itself can stay in registers. */
      if (step == 0 || step & 1)
        {
          HlSymbianCursor rest = cursor;

          if (step == 0)
            read_repeat (self, &rest);
          else
            read_thread_switch (self, &rest);
          cursor = rest;
        }
      if (cursor.state != HL_SYMBIAN_SOUND)
        break;

      if (step != 0)
        {
          self->current.address += step & ~1U;
          add_samples (self, self->current.address, 1);
        }
      done = cursor.at;
    }

  self->is_damaged = cursor.state == HL_SYMBIAN_DAMAGED;
  return done;
}

gboolean
hl_symbian_stream_feed (HlSymbianStream *self, const guint8 *bytes, gsize length)
{
  GByteArray *pending = self->pending;
  gsize skip = self->offset == 0 ? self->header.length : 0;
  gsize used;

  g_byte_array_append (pending, bytes, length);
  if (pending->len <= skip)
    return TRUE;

  used = read_records (self, hl_symbian_cursor (pending->data + skip, pending->len - skip))
         - pending->data;
  g_byte_array_remove_range (pending, 0, used);
  self->offset += used;
  flush (self);
  return !self->is_damaged && !self->is_too_long;
}

void
hl_symbian_stream_finish (HlSymbianStream *self)
{
  g_autofree char *offset = g_strdup_printf ("%" G_GUINT64_FORMAT, self->offset);

  if (self->is_too_long)
    hl_input_warn (
        self->input, self->builder,
        _ ("the trace claims to last longer than 2⁶⁴ nanoseconds; the rest was skipped"));
  else if (self->is_damaged)
    hl_input_warn (self->input, self->builder,
                   _ ("the sample stream is damaged at its byte %s; the rest was skipped"), offset);
  else if (self->offset > 0 && self->pending->len > 0)
    hl_input_warn (self->input, self->builder,
                   _ ("the sample stream ends early, inside the record at its byte %s"), offset);
}
