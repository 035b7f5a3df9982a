/* Reads the JSON of Valgrind's DHAT and of Rust's dhat crate. */

#include <glib/gi18n.h>

#include "formats/common/hl-heap-log.h"
#include "formats/common/hl-valgrind-frames.h"
#include "formats/input/hl-json-in.h"

G_DECLARE_FINAL_TYPE (HlDhatReader, hl_dhat_reader, HL, DHAT_READER, HlReader)

struct _HlDhatReader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlDhatReader, hl_dhat_reader, HL_TYPE_READER)

typedef enum
{
  HAS_LIFETIMES = 1 << 0,
  HAS_ACCESSES = 1 << 1,
  IS_OF_COPIES = 1 << 2,
  IS_AD_HOC = 1 << 3,
  HAS_LEAKS = 1 << 4,
} Traits;

static const char *const keys[] = { "gb", "tb", "tbk", "eb", "rb", "wb" };

static const struct
{
  Traits needs;
  HlUnit unit;
  const char *key;
  const char *name;
  const char *long_name; /* NULL for an event that is known by its name */
  HlMeaning meaning;
} events[] = {
  { HAS_LIFETIMES, HL_UNIT_BYTES, "gb", "peak" },
  { HAS_LIFETIMES, HL_UNIT_BYTES, "tb", "allocated" },
  { HAS_LIFETIMES, HL_UNIT_COUNT, "tbk", "allocations" },
  { HAS_LEAKS, HL_UNIT_BYTES, "eb", "leaked" },
  { HAS_ACCESSES, HL_UNIT_BYTES, "rb", "read", N_ ("Bytes read"), HL_MEANING_HEAP_OTHER },
  { HAS_ACCESSES, HL_UNIT_BYTES, "wb", "written", N_ ("Bytes written"), HL_MEANING_HEAP_OTHER },
  { IS_OF_COPIES, HL_UNIT_BYTES, "tb", "copied", N_ ("Bytes copied"), HL_MEANING_WORK },
  { IS_OF_COPIES, HL_UNIT_COUNT, "tbk", "copies", N_ ("Copies"), HL_MEANING_OTHER },
  { IS_AD_HOC, HL_UNIT_COUNT, "tb", "units", N_ ("Units"), HL_MEANING_WORK },
  { IS_AD_HOC, HL_UNIT_COUNT, "tbk", "events", N_ ("Events"), HL_MEANING_OTHER },
};

/* The costs of one stack. The names of its frames come last. */
typedef struct
{
  HlCost costs[G_N_ELEMENTS (keys)];
  guint end; /* of its frames among those of all */
} Point;

typedef struct
{
  HlBuilder *builder;
  HlJsonIn *json;
  HlValgrindFrames *frames;
  Traits traits;
  GArray *points;
  GArray *indexes; /* gint64 */
  GArray *table;   /* guint32: the entry of each index */
  guint64 n_unread;
} File;

static gboolean
hl_dhat_reader_recognize (const char *head, gsize length)
{
  return hl_json_head_has_key (head, length, 1, "dhatFileVersion");
}

/* HL_NONE for another. */
static guint32
find_key (const char *key)
{
  for (guint32 i = 0; i < G_N_ELEMENTS (keys); i++)
    if (g_str_equal (key, keys[i]))
      return i;
  return HL_NONE;
}

static void
read_point (File *self)
{
  Point point = { 0 };
  gboolean is_sound = TRUE;

  hl_json_in_foreach_key (self->json, key)
    {
      guint32 cost = find_key (key);

      if (cost != HL_NONE)
        {
          const char *text = hl_json_in_text (self->json);

          is_sound &= g_ascii_isdigit (*text);
          point.costs[cost] = g_ascii_isdigit (*text) ? (HlCost)hl_json_scale (text, 0) : 0;
        }
      else if (!g_str_equal (key, "fs"))
        hl_json_in_skip (self->json);
      else
        {
          hl_json_in_foreach_item (self->json)
            g_array_append_vals (self->indexes, &(gint64){ hl_json_in_scaled (self->json, 0) }, 1);
        }
    }
  point.end = self->indexes->len;
  if (hl_json_in_is_cut (self->json))
    return;
  self->n_unread += !is_sound;
  g_array_append_val (self->points, point);
}

static void
read_frame (File *self)
{
  const char *text = hl_json_in_text (self->json);
  guint32 entry = *text != '\0' ? hl_valgrind_frames_add (self->frames, text) : HL_NONE;

  g_array_append_val (self->table, entry);
}

static void
read_member (File *self, const char *key)
{
  HlPart *part = hl_builder_get_part (self->builder, hl_builder_get_n_parts (self->builder) - 1);
  HlJsonIn *json = self->json;

  if (g_str_equal (key, "pps"))
    {
      hl_json_in_foreach_item (json)
        read_point (self);
    }
  else if (g_str_equal (key, "ftbl"))
    {
      hl_json_in_foreach_item (json)
        read_frame (self);
    }
  else if (g_str_equal (key, "bklt"))
    self->traits |= g_str_equal (hl_json_in_text (json), "true") ? HAS_LIFETIMES : 0;
  else if (g_str_equal (key, "bkacc"))
    self->traits |= g_str_equal (hl_json_in_text (json), "true") ? HAS_ACCESSES : 0;
  else if (g_str_equal (key, "mode"))
    self->traits |= g_str_equal (hl_json_in_text (json), "copy") ? IS_OF_COPIES : 0;
  else if (g_str_equal (key, "cmd"))
    part->command = hl_builder_keep (self->builder, hl_json_in_text (json), -1);
  else if (g_str_equal (key, "pid"))
    g_ascii_string_to_unsigned (hl_json_in_text (json), 10, 0, G_MAXUINT64, &part->pid, NULL);
  else
    hl_json_in_skip (json);
}

/* FALSE if a frame is not in the table. */
static gboolean
list_entries (const File *self, guint point, GArray *entries)
{
  guint first = point > 0 ? g_array_index (self->points, Point, point - 1).end : 0;
  gboolean is_sound = TRUE;

  g_array_set_size (entries, 0);
  for (guint at = first; at < g_array_index (self->points, Point, point).end; at++)
    {
      guint64 index = (guint64)g_array_index (self->indexes, gint64, at);
      guint32 entry
          = index < self->table->len ? g_array_index (self->table, guint32, index) : HL_NONE;

      is_sound &= index < self->table->len;
      /* The first is "[root]". */
      if (index > 0)
        g_array_append_val (entries, entry);
    }
  return is_sound;
}

static gboolean
add_stacks (const File *self, guint32 *stacks)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (guint32));
  gboolean is_sound = TRUE;

  hl_valgrind_frames_resolve (self->frames);
  for (guint i = 0; i < self->points->len; i++)
    {
      is_sound &= list_entries (self, i, entries);
      hl_valgrind_frames_note_stack (self->frames, entries);
    }
  for (guint i = 0; i < self->points->len; i++)
    {
      list_entries (self, i, entries);
      stacks[i] = hl_valgrind_frames_add_stack (self->frames, entries);
    }
  return is_sound;
}

static void
log_event (const File *self, HlStackLog *log, guint kind, const guint32 *stacks)
{
  guint32 index = hl_stack_log_add_event (log, events[kind].name, events[kind].unit);
  guint32 key = find_key (events[kind].key);
  HlEvent *event = hl_builder_get_event (self->builder, index);

  if (events[kind].long_name != NULL)
    {
      g_free (event->long_name);
      event->long_name = g_strdup (_ (events[kind].long_name));
      event->meaning = events[kind].meaning;
    }
  for (guint i = 0; i < self->points->len && key != HL_NONE; i++)
    hl_stack_log_weigh (log, index, HL_NONE, stacks[i], 0,
                        g_array_index (self->points, Point, i).costs[key]);
}

static gboolean
hl_dhat_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlStackLog *log = hl_heap_log_begin (
      reader, input,
      _ ("DHAT records the peak of the whole run, and no times. heaptrack records them."));
  g_autoptr (HlJsonIn) json = hl_json_in_new (input);
  g_autoptr (HlValgrindFrames) frames = hl_valgrind_frames_new (log);
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (Point));
  g_autoptr (GArray) indexes = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) table = g_array_new (FALSE, FALSE, sizeof (guint32));
  File self = { hl_reader_get_builder (reader), json, frames, 0, points, indexes, table };
  g_autofree guint32 *stacks = NULL;
  gboolean is_cut;

  hl_json_in_foreach_key (json, key)
    read_member (&self, key);
  is_cut = hl_json_in_is_cut (json);
  hl_json_in_finish (json, self.builder, 0);
  if (self.n_unread > 0)
    hl_input_count_unread (input, "pps", self.n_unread);
  if (!(self.traits & (HAS_LIFETIMES | IS_OF_COPIES)))
    self.traits |= IS_AD_HOC;
  if ((self.traits & HAS_LIFETIMES) && hl_heap_log_check_exit (reader, input, FALSE))
    self.traits |= HAS_LEAKS;

  stacks = g_new0 (guint32, (gsize)points->len + 1);
  if (!add_stacks (&self, stacks) && !is_cut)
    hl_input_warn (input, self.builder,
                   _ ("some stacks refer to frames that the file does not define"));
  for (guint i = 0; i < G_N_ELEMENTS (events); i++)
    if (self.traits & events[i].needs)
      log_event (&self, log, i, stacks);
  return hl_stack_log_end (log, error);
}

static void
hl_dhat_reader_class_init (HlDhatReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  reader_class->format = "dhat";
  reader_class->title = N_ ("DHAT profile");
  reader_class->recognize = hl_dhat_reader_recognize;
  reader_class->read = hl_dhat_reader_read;
  reader_class->finish = hl_heap_log_finish_reader;
}

static void
hl_dhat_reader_init (HlDhatReader *self)
{
}
