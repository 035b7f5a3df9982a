#include "formats/perf/hl-perf-header.h"

#include <glib/gi18n.h>

#include "binary/hl-elf.h"

#define MAGIC G_GUINT64_CONSTANT (0x32454c4946524550)
#define PIPE_HEADER_SIZE 16
#define SMALLEST_ATTRIBUTE 64
#define SECTION_SIZE 16
#define MAX_ATTRIBUTES 4096
#define BUILD_ID_SIZE 20
#define MISC_HAS_ID_SIZE (1 << 15)
#define UPDATE_NAME 2

enum
{
  TYPE_HARDWARE,
  TYPE_SOFTWARE,
};

enum
{
  FEATURE_BUILD_ID = 2,
  FEATURE_HOST,
  FEATURE_RELEASE,
  FEATURE_VERSION,
  FEATURE_ARCHITECTURE,
  FEATURE_PROCESSOR = 8,
  FEATURE_ARGUMENTS = 11,
  FEATURE_EVENTS,
  FEATURE_DIRECTORY = 24,
};

gboolean
hl_perf_data_recognize (const char *head, gsize length)
{
  return g_str_has_prefix (head, "PERFILE2") || g_str_has_prefix (head, "2ELIFREP");
}

gboolean
hl_perf_record_take (HlPerfCursor *stream, HlPerfRecord *record)
{
  HlPerfCursor rest = *stream;
  guint16 size;

  record->type = hl_perf_u32 (&rest);
  record->misc = hl_perf_u16 (&rest);
  record->time = 0;
  size = hl_perf_u16 (&rest);
  if (size < 8 || size > stream->left)
    return FALSE;
  record->body = hl_perf_take (&rest, size - 8, 1);
  record->body.is_overrun = FALSE;
  *stream = rest;
  return TRUE;
}

static char *
name_event (guint32 type, guint64 config)
{
  static const char *const names[][11] = {
    [TYPE_HARDWARE]
    = { "cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
        "bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles" },
    [TYPE_SOFTWARE] = { "cpu-clock", "task-clock", "page-faults", "context-switches",
                        "cpu-migrations", "minor-faults", "major-faults", "alignment-faults",
                        "emulation-faults", "dummy", "bpf-output" },
  };
  /* On a hybrid CPU, the upper half says which kind of core. */
  guint32 number = (guint32)config;

  if (type < G_N_ELEMENTS (names) && number < G_N_ELEMENTS (*names) && names[type][number] != NULL)
    return g_strdup (names[type][number]);
  return g_strdup_printf ("event-%u-0x%" G_GINT64_MODIFIER "x", type, config);
}

static void
add_event (HlPerfFileHeader *self, HlPerfCursor attribute, HlPerfCursor ids)
{
  guint32 type = hl_perf_u32 (&attribute), index = self->events->len;
  HlPerfEvent event = { 0 };
  guint64 config, flags;

  if (index == MAX_ATTRIBUTES)
    return;
  hl_perf_u32 (&attribute);
  config = hl_perf_u64 (&attribute);
  event.period = hl_perf_u64 (&attribute);
  event.fields = hl_perf_u64 (&attribute);
  event.read_format = hl_perf_u64 (&attribute);
  flags = hl_perf_u64 (&attribute);
  hl_perf_take (&attribute, 3, 8);
  event.branch_type = hl_perf_u64 (&attribute);
  event.registers = hl_perf_u64 (&attribute);
  hl_perf_take (&attribute, 5, 4);
  event.max_stack = hl_perf_u16 (&attribute);

  event.name = name_event (type, config);
  event.is_clock = type == TYPE_SOFTWARE && config <= 1;
  event.is_cycles = type == TYPE_HARDWARE && (guint32)config == 0;
  event.lacks_kernel = hl_perf_get_flag (&attribute, flags, 5);
  event.has_frequency = hl_perf_get_flag (&attribute, flags, 10);
  event.is_dummy = type == TYPE_SOFTWARE && config == 9;
  event.is_switch = type == TYPE_SOFTWARE && config == 3;
  event.is_inherited = hl_perf_get_flag (&attribute, flags, 1);
  event.has_trailers = hl_perf_get_flag (&attribute, flags, 18);
  g_array_append_val (self->events, event);
  while (ids.left >= 8)
    if (hl_index_table_intern (&self->ids, hl_perf_u64 (&ids), 0) == self->id_events->len)
      g_array_append_val (self->id_events, index);
    else if (index > 0)
      break; /* or damaged lists that overlap would take quadratic time */
}

guint32
hl_perf_file_header_find_event (const HlPerfFileHeader *self, guint64 id)
{
  guint32 index;

  if (self->events->len <= 1 || id == 0)
    return self->events->len > 0 ? 0 : HL_NONE;
  index = hl_index_table_find (&self->ids, id, 0);
  return index != HL_NONE ? g_array_index (self->id_events, guint32, index) : HL_NONE;
}

/* Takes NAME. */
static void
rename_event (HlPerfFileHeader *self, guint32 index, char *name)
{
  if (index >= self->events->len || *name == '\0')
    g_free (name);
  else
    {
      HlPerfEvent *event = hl_perf_file_header_get_event (self, index);

      g_free (event->name);
      event->name = name;
      event->is_switch |= g_str_has_prefix (name, "sched:sched_switch");
    }
}

static void
read_event_names (HlPerfFileHeader *self, HlPerfCursor body)
{
  guint32 n_events = hl_perf_u32 (&body);
  guint32 attribute_size = hl_perf_u32 (&body);

  for (guint32 i = 0; i < n_events && !body.is_overrun; i++)
    {
      guint32 n_ids;

      hl_perf_take (&body, attribute_size, 1);
      n_ids = hl_perf_u32 (&body);
      rename_event (self, i, hl_perf_string (&body));
      hl_perf_take (&body, n_ids, 8);
    }
}

static void
read_build_id (HlPerfFileHeader *self, HlPerfRecord record)
{
  guint8 id[BUILD_ID_SIZE + 4] = { 0 };
  gboolean is_guest = (record.misc & 7) >= 4;
  gsize size;

  hl_perf_u32 (&record.body);
  hl_perf_copy (&record.body, id, sizeof id);
  size = record.misc & MISC_HAS_ID_SIZE ? MIN (id[BUILD_ID_SIZE], BUILD_ID_SIZE) : BUILD_ID_SIZE;
  if (size > 1 && !is_guest)
    g_hash_table_insert (self->build_ids, hl_perf_get_text (record.body),
                         hl_build_id_format (id, size));
}

static void
read_feature (HlPerfFileHeader *self, guint64 feature, HlPerfCursor body)
{
  char **texts[] = {
    [FEATURE_HOST] = &self->host,           [FEATURE_RELEASE] = &self->release,
    [FEATURE_VERSION] = &self->version,     [FEATURE_ARCHITECTURE] = &self->architecture,
    [FEATURE_PROCESSOR] = &self->processor,
  };
  HlPerfRecord record;

  if (feature < G_N_ELEMENTS (texts) && texts[feature] != NULL && *texts[feature] == NULL)
    *texts[feature] = hl_perf_string (&body);
  else if (feature == FEATURE_EVENTS)
    read_event_names (self, body);
  else if (feature == FEATURE_ARGUMENTS)
    for (guint32 n = hl_perf_u32 (&body); n > 0 && body.left > 0; n--)
      g_ptr_array_add (self->arguments, hl_perf_string (&body));
  else if (feature == FEATURE_DIRECTORY)
    self->is_directory = hl_perf_u64 (&body) != 0; /* --kcore alone writes version 0 */
  else if (feature == FEATURE_BUILD_ID)
    while (hl_perf_record_take (&body, &record))
      read_build_id (self, record);
}

void
hl_perf_file_header_update (HlPerfFileHeader *self, const HlPerfRecord *record)
{
  HlPerfCursor body = record->body;
  guint64 first = hl_perf_u64 (&body);

  if (record->type == HL_PERF_ATTRIBUTE)
    {
      HlPerfCursor ids = record->body, start = record->body, attribute;

      hl_perf_u32 (&start);
      attribute = hl_perf_take (&ids, hl_perf_u32 (&start) ?: SMALLEST_ATTRIBUTE, 1);
      add_event (self, attribute, ids);
    }
  else if (record->type == HL_PERF_FEATURE)
    read_feature (self, first, body);
  else if (record->type == HL_PERF_BUILD_ID)
    read_build_id (self, *record);
  else if (record->type == HL_PERF_EVENT_UPDATE && first == UPDATE_NAME)
    {
      guint32 event = hl_perf_file_header_find_event (self, hl_perf_u64 (&body));

      rename_event (self, event, hl_perf_get_text (body));
    }
}

/* Reads an offset and a size from FIELDS. */
static HlPerfCursor
take_section (HlPerfCursor file, HlPerfCursor *fields)
{
  hl_perf_take (&file, hl_perf_u64 (fields), 1);
  return hl_perf_take (&file, hl_perf_u64 (fields), 1);
}

/* The features' sections are listed after the data. */
static void
read_features (HlPerfFileHeader *self, HlPerfCursor file, guint64 features)
{
  HlPerfCursor list = file;

  hl_perf_take (&list, self->data.at + self->data.left - file.at, 1);
  for (guint feature = 0; feature < 64; feature++)
    if (features >> feature & 1)
      {
        HlPerfCursor body = take_section (file, &list);

        if (body.is_overrun || list.is_overrun)
          self->is_cut = TRUE;
        else
          read_feature (self, feature, body);
      }
}

static void
event_clear (gpointer event)
{
  g_free (((HlPerfEvent *)event)->name);
}

HlPerfFileHeader *
hl_perf_file_header_read (GBytes *bytes, const char **problem)
{
  g_autoptr (HlPerfFileHeader) self = g_new0 (HlPerfFileHeader, 1);
  HlPerfCursor file = { g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };
  HlPerfCursor fields = file, attributes;
  guint64 attribute_size, features;

  self->events = g_array_new (FALSE, FALSE, sizeof (HlPerfEvent));
  g_array_set_clear_func (self->events, event_clear);
  self->id_events = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->arguments = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  file.is_swapped = hl_perf_u64 (&fields) != MAGIC;
  fields.is_swapped = file.is_swapped;
  if (hl_perf_u64 (&fields) == PIPE_HEADER_SIZE)
    {
      self->data = fields;
      return g_steal_pointer (&self);
    }

  attribute_size = hl_perf_u64 (&fields);
  attributes = take_section (file, &fields);
  self->data = take_section (file, &fields);
  hl_perf_take (&fields, 1, SECTION_SIZE);
  features = hl_perf_u64 (&fields);
  *problem = fields.is_overrun || attributes.is_overrun
                 ? _ ("the file ends early, inside its header")
                 : _ ("the header is damaged: it describes no event");
  if (fields.is_overrun || attributes.is_overrun || attributes.left < attribute_size
      || attribute_size < SMALLEST_ATTRIBUTE + SECTION_SIZE)
    return NULL;
  while (attributes.left >= attribute_size)
    {
      HlPerfCursor attribute = hl_perf_take (&attributes, attribute_size - SECTION_SIZE, 1);

      add_event (self, attribute, take_section (file, &attributes));
    }

  self->is_directory = (features >> FEATURE_DIRECTORY & 1) != 0;
  self->is_cut = self->data.is_overrun;
  self->is_unfinished = self->data.left == 0 && !self->is_cut;
  if (self->is_unfinished)
    self->data.left = file.at + file.left - self->data.at;
  else
    read_features (self, file, features);
  return g_steal_pointer (&self);
}

void
hl_perf_file_header_free (HlPerfFileHeader *self)
{
  g_array_unref (self->events);
  g_array_unref (self->id_events);
  g_hash_table_unref (self->build_ids);
  g_ptr_array_unref (self->arguments);
  hl_index_table_clear (&self->ids);
  g_free (self->host);
  g_free (self->release);
  g_free (self->version);
  g_free (self->architecture);
  g_free (self->processor);
  g_free (self);
}
