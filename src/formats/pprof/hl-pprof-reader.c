#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "binary/hl-mapped-file.h"
#include "formats/common/hl-binaries.h"
#include "formats/pprof/hl-pprof-private.h"

/* Go's mutex profile calls its events as its block profile does. */
#define MUTEX_PREFIX "mutex_"

G_DECLARE_FINAL_TYPE (HlPprofReader, hl_pprof_reader, HL, PPROF_READER, HlReader)

/* Reads profile.proto. */
struct _HlPprofReader
{
  HlReader parent_instance;

  HlBuilder *mutex_builders[2]; /* those with events of a mutex profile */
  gboolean has_block_profile;
  HlIndexTable heap_profiles; /* (program, whether it is Go's "allocs") */
  guint main_rank;
};

G_DEFINE_FINAL_TYPE (HlPprofReader, hl_pprof_reader, HL_TYPE_READER)

/* There is no magic number, so all of the head has to be a profile's fields. */
static gboolean
hl_pprof_reader_recognize (const char *head, gsize length)
{
  HlProtoMessage message
      = hl_proto_open (&(HlProtoField){ .bytes = (const guint8 *)head, .length = length });
  gboolean is_binary = FALSE;
  guint n_messages = 0;
  HlProtoField field, inner;

  while (n_messages < 100 && hl_proto_next (&message, &field))
    {
      HlProtoMessage content = hl_proto_open (&field);
      gboolean is_message = field.tag < STRING || field.tag == PERIOD_TYPE;

      if (field.tag > LAST_TAG
          || (field.tag != COMMENT && field.has_bytes != (is_message || field.tag == STRING)))
        return FALSE;
      while (is_message && hl_proto_next (&content, &inner))
        is_binary |= inner.tag == 1 && !inner.has_bytes;
      if (is_message && content.bytes_left > 0)
        return FALSE;
      is_binary |= field.tag == STRING && field.length == 0;
      n_messages += field.has_bytes;
    }
  return is_binary && n_messages >= 2;
}

/* Of files that are opened together, that of the CPU gives the main event. */
static void
offer_main_event (File *self, Run *run, const HlEvent *event)
{
  guint rank = event->meaning == HL_MEANING_WORK      ? 4
               : event->meaning == HL_MEANING_ELAPSED ? 3
               : event->unit == HL_UNIT_BYTES         ? 2
                                                      : !self->is_mutex_profile;

  if (rank < self->reader->main_rank)
    return;
  self->reader->main_rank = rank;
  hl_builder_set_main_event (hl_stack_log_get_builder (run->log), event->name);
}

static void
add_events (File *self, Run *run)
{
  static const char *const times[] = { "nanoseconds", "microseconds", "milliseconds", "seconds" };
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  HlBuilder *builder = hl_stack_log_get_builder (run->log);

  if (self->is_mutex_profile)
    self->reader->mutex_builders[run - self->runs] = builder;
  for (guint i = 0; i < self->types->len; i++)
    {
      guint64 type[N_TAGS];
      const char *name, *unit_name;
      HlEvent *event;
      g_autofree char *numbered = NULL;
      HlUnit unit;

      hl_proto_get_numbers (&g_array_index (self->types, HlProtoField, i), type, N_TAGS);
      name = hl_pprof_get_string (self, type[TYPE_NAME]);
      unit_name = hl_pprof_get_string (self, type[TYPE_UNIT]);
      unit = g_str_equal (unit_name, "bytes") ? HL_UNIT_BYTES : HL_UNIT_COUNT;
      self->scales[i] = 1;
      for (guint64 t = 0, scale = 1; t < G_N_ELEMENTS (times); t++, scale *= 1000)
        if (g_str_equal (unit_name, times[t]))
          {
            unit = HL_UNIT_TIME;
            self->scales[i] = scale;
          }
      if (*name == '\0' || !g_hash_table_add (seen, (gpointer)name))
        numbered = g_strdup_printf ("%s%u", *name != '\0' ? name : "value", i + 1);
      else if (self->is_mutex_profile)
        numbered = g_strconcat (MUTEX_PREFIX, name, NULL);
      name = numbered ?: name;
      run->events[i] = hl_stack_log_add_event (run->log, name, unit);
      if (run->events[i] == HL_NONE)
        continue;
      event = hl_builder_get_event (builder, run->events[i]);
      if (unit == HL_UNIT_BYTES && event->meaning == HL_MEANING_WORK)
        event->meaning
            = strstr (name, "live") != NULL || strstr (name, "inuse") != NULL ? HL_MEANING_LIVE
              : strstr (name, "alloc") != NULL || g_str_equal (name, "space") ? HL_MEANING_ALLOCATED
                                                                              : HL_MEANING_OTHER;
      if (self->numbers[DEFAULT_TYPE] != 0 ? self->numbers[DEFAULT_TYPE] == type[TYPE_NAME]
                                           : i + 1 == self->types->len)
        offer_main_event (self, run, event);
    }
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  const char *first = *(char *const *)a, *second = *(char *const *)b;
  gsize first_length = strcspn (first, "="), second_length = strcspn (second, "=");

  return strncmp (first, second, MIN (first_length, second_length))
             ?: HL_COMPARE (first_length, second_length);
}

/* NULL if none of its labels names a thread. */
static char *
name_thread (File *self, guint32 label_set)
{
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  gsize length;
  const char *bytes = hl_string_table_get (self->label_sets, label_set, &length);
  guint64 label[2];

  for (gsize at = 0; at < length; at += sizeof label)
    {
      memcpy (label, bytes + at, sizeof label);
      if (g_str_equal (hl_pprof_get_string (self, label[0]), "pprof::base"))
        self->has_base_label = TRUE;
      else
        g_ptr_array_add (labels, g_strjoin ("=", hl_pprof_get_string (self, label[0]),
                                            hl_pprof_get_string (self, label[1]), NULL));
    }
  g_ptr_array_sort (labels, compare_texts);
  return labels->len > 0 ? g_strjoinv (", ", (char **)labels->pdata) : NULL;
}

static GPtrArray *
name_threads (File *self)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  gboolean has_any = FALSE;

  for (guint32 i = 0; i < hl_string_table_get_size (self->label_sets); i++)
    {
      g_ptr_array_add (names, name_thread (self, i));
      has_any |= names->pdata[i] != NULL;
    }
  if (!has_any)
    g_ptr_array_set_size (names, 0);
  return names;
}

static guint32
add_thread (File *self, Run *run, guint32 label_set)
{
  guint32 *thread;

  if (self->threads->len == 0)
    return HL_NONE;
  if (run->threads->len == 0)
    g_array_set_size (run->threads, self->threads->len);
  thread = &g_array_index (run->threads, guint32, label_set);
  if (*thread == 0)
    *thread
        = 1
          + hl_stack_log_add_thread (run->log, self->threads->pdata[label_set] ?: "unlabelled", "");
  return *thread - 1;
}

static void
add_sample (File *self, const Sample *sample, guint32 stack, guint first_value)
{
  const Run *last = NULL;
  guint32 frame = HL_NONE, thread = HL_NONE;

  hl_input_count_unread (self->input, "Sample", sample->n_values > self->types->len);
  for (guint i = 0; i < MIN (sample->n_values, self->types->len); i++)
    {
      guint64 value = g_array_index (self->values, guint64, first_value + i);
      gboolean is_older = (gint64)value < 0;
      Run *run = &self->runs[is_older];
      HlCost cost = hl_cost_multiply (is_older ? -value : value, self->scales[i]);

      if (cost == 0)
        continue;
      if (run->log == NULL)
        {
          run->log = hl_stack_log_get_base (self->log);
          add_events (self, run);
        }
      if (run != last)
        {
          frame = hl_pprof_add_stack (self, run, stack);
          thread = add_thread (self, run, sample->label_set);
          last = run;
        }
      hl_stack_log_weigh (run->log, run->events[i], thread, frame, 0, cost);
    }
}

static gboolean
has_type (File *self, guint index, const char *name)
{
  guint64 type[N_TAGS];

  hl_proto_get_numbers (&g_array_index (self->types, HlProtoField, index), type, N_TAGS);
  return g_str_equal (hl_pprof_get_string (self, type[TYPE_NAME]), name);
}

/* Go's "heap" and "allocs" are one profile, but for the type that they open on. */
static gboolean
repeats_heap_profile (File *self)
{
  gboolean is_allocs
      = g_str_equal (hl_pprof_get_string (self, self->numbers[DEFAULT_TYPE]), "alloc_space");
  guint64 mapping[N_TAGS] = { 0 };
  guint32 program;

  if (self->types->len != 4 || !has_type (self, 1, "alloc_space")
      || !has_type (self, 3, "inuse_space"))
    return FALSE;
  /* The first mapping is the program's, and need not be there. */
  if (hl_index_table_find (&self->index, MAPPING, 1) != HL_NONE)
    hl_pprof_find_field (self, MAPPING, 1, mapping);
  program = hl_builder_intern (hl_stack_log_get_builder (self->log),
                               hl_pprof_get_string (self, mapping[MAPPING_FILE]), -1);
  if (hl_index_table_find (&self->reader->heap_profiles, program, !is_allocs) != HL_NONE)
    return TRUE;
  hl_index_table_intern (&self->reader->heap_profiles, program, is_allocs);
  return FALSE;
}

/* A mutex profile has the stacks that let go of a lock, and a block profile those that waited. */
static gboolean
ends_in_unlock (File *self, guint32 stack)
{
  guint64 location[N_TAGS], line[N_TAGS], function[N_TAGS];
  HlProtoMessage message;
  HlProtoField field;
  const char *name;

  if (stack == HL_NONE)
    return FALSE;
  message = hl_proto_open (
      hl_pprof_find_field (
          self, LOCATION, hl_pprof_get_location_id (self, self->stacks.nodes[stack].item), location)
          ?: &(HlProtoField){ 0 });
  do
    if (!hl_proto_next (&message, &field))
      return FALSE;
  while (field.tag != LOCATION_LINE);
  hl_proto_get_numbers (&field, line, N_TAGS);
  hl_pprof_find_field (self, FUNCTION, line[LINE_FUNCTION], function);
  name = hl_pprof_get_string (self, function[FUNCTION_NAME]);
  return (strstr (name, "sync.") != NULL || g_str_has_prefix (name, "runtime."))
         && (strstr (name, "nlock") != NULL || strstr (name, "LostContended") != NULL);
}

static GRegex *
compile (File *self, guint32 tag)
{
  const char *pattern = hl_pprof_get_string (self, self->numbers[tag]);
  g_autofree char *whole = g_strconcat ("^(?:", pattern, ")$", NULL);
  GRegex *regex = *pattern != '\0' ? g_regex_new (whole, G_REGEX_RAW, 0, NULL) : NULL;

  if (*pattern != '\0' && regex == NULL)
    hl_input_remark (self->input, hl_stack_log_get_builder (self->log),
                     _ ("%s is no regular expression, and was ignored"),
                     tag == DROP_FRAMES ? "drop_frames" : "keep_frames");
  return regex;
}

/* In microseconds since 1970; 0 if unknown. */
static gint64
get_end (const File *self)
{
  return self->numbers[TIME] != 0 ? (gint64)((self->numbers[TIME] + self->numbers[DURATION]) / 1000)
                                  : hl_file_get_modified (hl_input_get_path (self->input));
}

static void
add_samples (File *self, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) threads = self->threads = name_threads (self);
  g_autoptr (HlPprofBinaries) binaries = self->binaries
      = hl_pprof_binaries_new (HL_READER (self->reader), get_end (self));
  g_autoptr (GRegex) drop = self->drop = compile (self, DROP_FRAMES);
  g_autoptr (GRegex) keep = self->keep = compile (self, KEEP_FRAMES);
  const Sample *samples = (const Sample *)(gpointer)self->samples->data;
  const guint32 *leaves = (const guint32 *)(gpointer)self->leaves->data;
  gboolean is_of_waits
      = self->types->len == 2 && has_type (self, 0, "contentions") && has_type (self, 1, "delay");

  for (guint i = 0; is_of_waits && !self->is_mutex_profile && i < self->samples->len; i++)
    self->is_mutex_profile = ends_in_unlock (self, leaves[i]);
  self->reader->has_block_profile |= is_of_waits && !self->is_mutex_profile;
  hl_pprof_run_init (&self->runs[0], self->log);
  hl_pprof_run_init (&self->runs[1], NULL);
  add_events (self, &self->runs[0]);
  for (guint i = 0, value = 0; i < self->samples->len && !g_cancellable_is_cancelled (cancellable);
       value += samples[i++].n_values)
    add_sample (self, &samples[i], leaves[i], value);
  hl_pprof_binaries_remark (binaries, self->input, hl_stack_log_get_builder (self->log));
  hl_pprof_run_clear (&self->runs[0]);
  hl_pprof_run_clear (&self->runs[1]);
}

static gboolean
hl_pprof_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  File self = { HL_PPROF_READER (reader), input, hl_stack_log_begin (reader, input) };
  g_autofree char *offset = NULL;
  gboolean is_whole;
  guint64 n_read;
  guint n_types;

  if (hl_builder_get_n_parts (builder) == 1)
    hl_builder_set_side_files (builder, hl_binaries_side_kind.option, NULL);
  hl_pprof_file_init (&self);
  is_whole = hl_pprof_read_fields (&self, &n_read);
  n_types = self.types->len;
  if (repeats_heap_profile (&self))
    hl_input_remark (
        input, builder,
        _ ("left out, because Go’s profiles “heap” and “allocs” hold the same allocations"));
  else if (n_types > 0 && n_types <= HL_MAX_EVENTS)
    add_samples (&self, hl_reader_get_cancellable (reader));
  hl_pprof_file_clear (&self);
  if (g_cancellable_set_error_if_cancelled (hl_reader_get_cancellable (reader), error))
    return FALSE;
  if (n_types == 0 || n_types > HL_MAX_EVENTS)
    return hl_input_fail (input, error, HL_ERROR_DAMAGED,
                          _ ("a profile needs between 1 and 256 sample types, and this one has %u"),
                          n_types);

  offset = g_strdup_printf ("%" G_GUINT64_FORMAT, n_read);
  if (!is_whole)
    hl_input_warn (input, builder,
                   _ ("the file is cut or damaged at byte %s; what came before was read"), offset);
  else if (self.has_stray_id)
    hl_input_warn (
        input, builder,
        _ ("some samples refer to locations, functions or names that the file does not define"));
  hl_builder_add_caveats (
      builder,
      HL_CAVEAT_UNCOUNTED_SAMPLES
          | (self.runs[1].log != NULL && !self.has_base_label ? HL_CAVEAT_ONLY_CHANGES : 0));
  hl_builder_set_advice (builder, HL_HAS_THREADS,
                         _ ("These samples have no labels. In Go, pprof.Do adds them, and each set "
                            "of labels is shown as a thread."));
  return hl_stack_log_end (self.log, error);
}

/* Without a block profile beside it, a mutex profile keeps the names that it gives its events. */
static gboolean
hl_pprof_reader_finish (HlReader *reader, GError **error)
{
  HlPprofReader *self = HL_PPROF_READER (reader);

  for (guint i = 0; i < G_N_ELEMENTS (self->mutex_builders) && !self->has_block_profile; i++)
    for (guint32 j = 0;
         self->mutex_builders[i] != NULL && j < hl_builder_get_n_events (self->mutex_builders[i]);
         j++)
      {
        char *name = hl_builder_get_event (self->mutex_builders[i], j)->name;

        if (!g_str_equal (name, MUTEX_PREFIX "delay")
            && !g_str_equal (name, MUTEX_PREFIX "contentions"))
          continue;
        memmove (name, name + strlen (MUTEX_PREFIX), strlen (name + strlen (MUTEX_PREFIX)) + 1);
        if (self->main_rank == 0)
          hl_builder_set_main_event (self->mutex_builders[i], "delay");
      }
  return hl_stack_log_finish_reader (reader, error);
}

static void
hl_pprof_reader_finalize (GObject *object)
{
  hl_index_table_clear (&HL_PPROF_READER (object)->heap_profiles);
  G_OBJECT_CLASS (hl_pprof_reader_parent_class)->finalize (object);
}

static void
hl_pprof_reader_class_init (HlPprofReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_pprof_reader_finalize;
  reader_class->format = "pprof";
  reader_class->title = N_ ("pprof profile");
  reader_class->example = (HlRecordExample){ "Go", "go test -bench . -cpuprofile cpu.pprof" };
  reader_class->recognize = hl_pprof_reader_recognize;
  reader_class->read = hl_pprof_reader_read;
  reader_class->finish = hl_pprof_reader_finish;
  reader_class->side_kind = &hl_binaries_side_kind;
}

static void
hl_pprof_reader_init (HlPprofReader *self)
{
}
