#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-memory.h"
#include "formats/common/hl-json-files.h"
#include "formats/common/hl-stack-table.h"

G_DECLARE_FINAL_TYPE (HlSpeedscopeReader, hl_speedscope_reader, HL, SPEEDSCOPE_READER, HlReader)

/* Reads speedscope's own JSON. */
struct _HlSpeedscopeReader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlSpeedscopeReader, hl_speedscope_reader, HL_TYPE_READER)

typedef struct
{
  guint32 name; /* HL_NONE for one that stands for its caller's own time */
  guint32 file;
  guint32 line;
  guint32 column;
  guint32 function; /* plus 1, once it is used */
} Frame;

/* One thread. Units and frames may come last, so it is kept as it was written. */
typedef struct
{
  char *name;
  char *unit;
  double start;
  double end;
  double scale;       /* of its values, to whole costs */
  double nanoseconds; /* in its unit; 0 if that is not of time */
  gboolean is_evented;
  GArray *stacks; /* of each sample, or from each event on; HL_NONE for an empty one */
  GArray *values; /* double: the weights, or the events' times */
} Profile;

typedef struct
{
  HlBuilder *builder;
  HlJsonIn *json;
  GArray *frames;
  GArray *profiles;
  HlStackTable stacks;
  char *exporter;
  guint64 n_timeless; /* events */
  gboolean has_stray_close;
} File;

static gboolean
hl_speedscope_reader_recognize (const char *head, gsize length)
{
  return (hl_json_head_has_key (head, length, 1, "shared")
          && hl_json_head_has_key (head, length, 2, "frames"))
         || (hl_json_head_has_key (head, length, 1, "profiles")
             && (strstr (head, "speedscope") != NULL
                 || hl_json_head_has_key (head, length, 3, "unit")
                 || hl_json_head_has_key (head, length, 3, "samples")
                 || hl_json_head_has_key (head, length, 3, "events")));
}

static void
read_frame (File *self)
{
  static const char *const own_time[] = { "[self]", "CPU_TIME", "UNMANAGED_CODE_TIME", NULL };
  guint32 name = hl_builder_intern (self->builder, "[unknown]", -1), file = HL_NONE;
  gint64 line = 0, column = 0;
  Frame frame;

  hl_json_in_foreach_key (self->json, key)
    {
      guint32 *string = hl_json_key_is (key, "name")   ? &name
                        : hl_json_key_is (key, "file") ? &file
                                                       : NULL;
      gint64 *number = hl_json_key_is (key, "line")  ? &line
                       : hl_json_key_is (key, "col") ? &column
                                                     : NULL;
      const char *text = hl_json_in_text (self->json);

      if (number != NULL)
        *number = hl_json_scale (text, 0);
      else if (string != NULL && *text != '\0')
        *string = hl_builder_intern (self->builder, text, -1);
    }
  frame = (Frame){ g_strv_contains (own_time, hl_builder_get_string (self->builder, name)) ? HL_NONE
                                                                                           : name,
                   file, file != HL_NONE ? CLAMP (line, 0, G_MAXINT32) : 0,
                   CLAMP (column, 0, G_MAXINT32) };
  if (!hl_json_in_is_cut (self->json))
    g_array_append_val (self->frames, frame);
}

static void
read_shared (File *self)
{
  hl_json_in_foreach_key (self->json, key)
    if (!hl_json_key_is (key, "frames"))
      hl_json_in_skip (self->json);
    else
      {
        hl_json_in_foreach_item (self->json)
          read_frame (self);
      }
}

/* The stacks from FIRST on are still ends among ITEMS. Gives the next first. */
static guint
intern_samples (File *self, Profile *profile, GArray *items, guint first)
{
  if (first < profile->stacks->len)
    hl_stack_table_intern_all (&self->stacks, (guint32 *)(gpointer)items->data,
                               &g_array_index (profile->stacks, guint32, first),
                               profile->stacks->len - first);
  items->len = 0;
  return profile->stacks->len;
}

static void
read_samples (File *self, Profile *profile)
{
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint first = profile->stacks->len;

  hl_json_in_foreach_item (self->json)
    {
      hl_json_in_append_indexes (self->json, items);
      if (!hl_json_in_is_cut (self->json))
        *hl_array_push (profile->stacks, guint32) = items->len;
      if (profile->stacks->len - first == HL_STACKS_PER_BATCH)
        first = intern_samples (self, profile, items, first);
    }
  intern_samples (self, profile, items, first);
}

static void
read_events (File *self, Profile *profile)
{
  guint32 stack = HL_NONE;

  profile->is_evented = TRUE;
  hl_json_in_foreach_item (self->json)
    {
      gboolean opens = FALSE;
      guint32 frame = HL_NONE;
      double time = NAN;

      hl_json_in_foreach_key (self->json, key)
        if (hl_json_key_is (key, "type"))
          opens = *hl_json_in_text (self->json) == 'O';
        else if (hl_json_key_is (key, "frame"))
          frame = hl_json_in_index (self->json);
        else if (hl_json_key_is (key, "at"))
          time = hl_json_in_double (self->json, NAN);
        else
          hl_json_in_skip (self->json);
      if (hl_json_in_is_cut (self->json))
        break;
      self->n_timeless += isnan (time) != 0;
      if (opens)
        stack = hl_stack_table_intern (&self->stacks, stack, frame);
      else if (stack < self->stacks.size && self->stacks.nodes[stack].item == frame)
        stack = self->stacks.nodes[stack].parent;
      else
        self->has_stray_close = TRUE;
      *hl_array_push (profile->stacks, guint32) = stack;
      *hl_array_push (profile->values, double) = time;
    }
}

static void
profile_clear (gpointer data)
{
  Profile *profile = data;

  g_free (profile->name);
  g_free (profile->unit);
  g_array_unref (profile->stacks);
  g_array_unref (profile->values);
}

static double
count_nanoseconds (const char *unit)
{
  static const char *const units[] = { "nanoseconds", "microseconds", "milliseconds", "seconds" };

  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_strcmp0 (unit, units[i]) == 0)
      return pow (1000, i);
  return 0;
}

/* An event without a time is taken to come with the next. */
static void
fill_times (Profile *profile)
{
  double next = profile->end;

  for (guint i = profile->values->len; i-- > 0;)
    {
      double *time = &g_array_index (profile->values, double, i);

      next = *time = isnan (*time) ? next : *time;
    }
}

static void
read_profile (File *self)
{
  Profile profile = { .stacks = g_array_new (FALSE, FALSE, sizeof (guint32)),
                      .values = g_array_new (FALSE, FALSE, sizeof (double)) };

  hl_json_in_foreach_key (self->json, key)
    if (hl_json_key_is (key, "name") && profile.name == NULL)
      profile.name = g_strdup (hl_json_in_text (self->json));
    else if (hl_json_key_is (key, "unit") && profile.unit == NULL)
      profile.unit = g_strdup (hl_json_in_text (self->json));
    else if (hl_json_key_is (key, "startValue"))
      profile.start = hl_json_in_double (self->json, 0);
    else if (hl_json_key_is (key, "endValue"))
      profile.end = hl_json_in_double (self->json, 0);
    else if (hl_json_key_is (key, "samples"))
      read_samples (self, &profile);
    else if (hl_json_key_is (key, "events"))
      read_events (self, &profile);
    else if (hl_json_key_is (key, "weights"))
      {
        hl_json_in_foreach_item (self->json)
          *hl_array_push (profile.values, double) = hl_json_in_double (self->json, -1);
      }
    else
      hl_json_in_skip (self->json);
  if (self->n_timeless > 0)
    fill_times (&profile);
  /* Frames that are still open last until the profile ends. */
  if (profile.is_evented && !self->has_stray_close && !hl_json_in_is_cut (self->json))
    {
      *hl_array_push (profile.stacks, guint32) = HL_NONE;
      *hl_array_push (profile.values, double) = profile.end;
    }
  profile.nanoseconds = count_nanoseconds (profile.unit);
  profile.scale = MAX (profile.nanoseconds, 1);
  g_array_append_val (self->profiles, profile);
}

static gboolean
is_count (const Profile *profile)
{
  return profile->nanoseconds == 0 && g_strcmp0 (profile->unit, "bytes") != 0;
}

/* Costs are whole numbers, so fractions need a smaller unit. */
static void
scale_counts (File *self)
{
  Profile *first = (Profile *)(gpointer)self->profiles->data;
  gboolean has_fractions = FALSE;

  for (guint i = 0; i < self->profiles->len; i++)
    for (guint j = 0; is_count (&first[i]) && j < first[i].values->len; j++)
      has_fractions |= g_array_index (first[i].values, double, j)
                       != floor (g_array_index (first[i].values, double, j));
  for (guint i = 0; i < self->profiles->len && has_fractions; i++)
    if (is_count (&first[i]))
      first[i].scale = 1e6;
}

static gint64
scale_value (const Profile *profile, double value)
{
  value *= profile->scale;
  return llround (CLAMP (value, -0x1p61, 0x1p61));
}

static gint64
get_start (const Profile *profile)
{
  return scale_value (profile, profile->is_evented && profile->values->len > 0
                                   ? g_array_index (profile->values, double, 0)
                                   : profile->start);
}

/* py-spy's names hold ids, by which no two runs would match, if it follows child processes. */
static guint32
add_thread (HlStackLog *log, const char *name, guint position)
{
  g_autofree char *id = g_strdup_printf ("%u", position);
  g_auto (GStrv) words = NULL;
  guint32 thread;

  if (name == NULL || *name == '\0')
    return hl_stack_log_add_thread (log, id, id);
  if (g_str_has_prefix (name, "Process "))
    words = g_regex_split_simple ("^(Process \\d+) Thread (\\w+) \"(.*)\"$", name, G_REGEX_RAW, 0);
  if (words == NULL || g_strv_length (words) < 4)
    return hl_stack_log_add_thread (log, name, id);
  thread = hl_stack_log_add_thread (log, *words[3] != '\0' ? words[3] : "Thread", words[2]);
  hl_stack_log_describe_thread (log, thread, words[1], FALSE);
  return thread;
}

/* FALSE if it has no cost. */
static gboolean
log_profile (HlInput *input,
             HlStackLog *log,
             const Profile *profile,
             guint position,
             const guint32 *frames,
             gint64 origin)
{
  guint32 thread = add_thread (log, profile->name, position);
  gboolean is_time = profile->nanoseconds > 0, is_bytes = g_strcmp0 (profile->unit, "bytes") == 0;
  guint32 event = hl_stack_log_add_event (log,
                                          is_time              ? "time"
                                          : is_bytes           ? "bytes"
                                          : profile->scale > 1 ? "microsamples"
                                                               : "samples",
                                          is_time    ? HL_UNIT_TIME
                                          : is_bytes ? HL_UNIT_BYTES
                                                     : HL_UNIT_COUNT);
  const double *values = (const double *)(gpointer)profile->values->data;
  guint n_values = MIN (profile->stacks->len, profile->values->len);
  gint64 now = get_start (profile);
  gboolean has_cost = FALSE;

  hl_builder_get_event (hl_stack_log_get_builder (log), event)->meaning
      = is_bytes                         ? HL_MEANING_ALLOCATED
        : is_time && profile->is_evented ? HL_MEANING_ELAPSED
                                         : HL_MEANING_WORK;
  hl_input_count_unread (input, "samples", profile->stacks->len - n_values);
  hl_input_count_unread (input, "weights", profile->values->len - n_values);
  for (guint i = 0; i + profile->is_evented < n_values; i++)
    {
      guint32 stack = g_array_index (profile->stacks, guint32, i);
      guint32 frame = stack != HL_NONE ? frames[stack] : HL_NONE;
      gint64 start = now;
      gint64 cost = profile->is_evented ? scale_value (profile, values[i + 1]) - now
                                        : scale_value (profile, values[i]);

      if (cost <= 0 && values[i] != 0 && !profile->is_evented)
        hl_input_count_unread (input, "weights", 1);
      if (cost <= 0)
        continue;
      now = MIN (now + cost, HL_JSON_LARGEST);
      if (stack == HL_NONE && profile->is_evented)
        continue;
      has_cost = TRUE;
      if (is_time)
        hl_stack_log_time (log, event, thread, frame, start - origin, cost);
      else if (is_bytes || profile->scale > 1)
        hl_stack_log_weigh (log, event, thread, frame, 0, cost);
      else
        hl_stack_log_count (log, thread, frame, 0, cost);
    }
  return has_cost;
}

/* Samplers such as py-spy write a frame for each line that ran. Others write one for each function,
 * with the line on which it starts, which then tells namesakes apart. */
static gboolean
has_first_lines (const File *self)
{
  gboolean has_columns = FALSE, is_evented = TRUE;

  for (guint i = 0; i < self->frames->len; i++)
    has_columns |= g_array_index (self->frames, Frame, i).column > 0;
  for (guint i = 0; i < self->profiles->len; i++)
    is_evented &= g_array_index (self->profiles, Profile, i).is_evented;
  /* speedscope itself exports all that it can open as events. */
  if (self->exporter != NULL && g_str_has_prefix (self->exporter, "speedscope"))
    return has_columns;
  return is_evented || has_columns;
}

static guint32
add_frame (HlBuilder *builder, Frame *frame, guint32 caller, gboolean is_on_first_line)
{
  if (frame->function == 0)
    frame->function
        = 1
          + hl_builder_add_function_at (builder, frame->name, frame->file, HL_NONE,
                                        is_on_first_line ? frame->line : 0, frame->column);
  if (is_on_first_line && frame->line > 0)
    hl_builder_add_caveats (builder, HL_CAVEAT_FIRST_LINES);
  return hl_builder_add_frame (builder, caller, frame->function - 1, HL_NONE, frame->line, FALSE);
}

/* py-spy starts each stack with a frame for its process and each of that one's ancestors. */
static gboolean
is_process (const File *self, const Frame *frame)
{
  return frame->file == HL_NONE && g_str_has_prefix (self->exporter ?: "", "py-spy")
         && g_str_has_prefix (hl_builder_get_string (self->builder, frame->name), "process ");
}

/* FALSE if there is no cost. */
static gboolean
log_all (File *self, HlInput *input, HlStackLog *log)
{
  guint32 n_stacks = self->stacks.size;
  g_autofree guint32 *frames = hl_new_zeros (guint32, (gsize)n_stacks + 1);
  gboolean has_stray_index = FALSE, has_cost = FALSE, is_on_first_lines = has_first_lines (self);
  gint64 origin = G_MAXINT64;

  for (guint32 i = 0; i < n_stacks; i++)
    {
      HlStackNode node = self->stacks.nodes[i];
      guint32 caller = hl_builder_translate (frames, node.parent);
      Frame *frame
          = node.item < self->frames->len ? &g_array_index (self->frames, Frame, node.item) : NULL;

      has_stray_index |= frame == NULL;
      frames[i] = frame == NULL ? hl_stack_log_add_unknown (log, caller, HL_NONE)
                  : frame->name == HL_NONE || (caller == HL_NONE && is_process (self, frame))
                      ? caller
                      : add_frame (self->builder, frame, caller, is_on_first_lines);
    }
  hl_stack_table_clear (&self->stacks);
  scale_counts (self);
  for (guint i = 0; i < self->profiles->len; i++)
    {
      const Profile *profile = &g_array_index (self->profiles, Profile, i);

      if (profile->nanoseconds > 0)
        origin = MIN (origin, get_start (profile));
    }
  for (guint i = 0; i < self->profiles->len; i++)
    has_cost |= log_profile (input, log, &g_array_index (self->profiles, Profile, i), i + 1, frames,
                             origin);

  hl_input_count_unread (input, "events", self->n_timeless);
  if (has_stray_index)
    hl_input_warn (input, self->builder,
                   _ ("some stacks refer to frames that the file does not define"));
  if (self->has_stray_close)
    hl_input_warn (input, self->builder,
                   _ ("events that close another frame than the innermost were left out"));
  return has_cost;
}

static gboolean
hl_speedscope_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlStackLog *log = hl_stack_log_begin (reader, input);
  g_autoptr (HlJsonIn) json = hl_json_in_new (input);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_autoptr (GArray) profiles = g_array_new (FALSE, FALSE, sizeof (Profile));
  File self = { hl_reader_get_builder (reader), json, frames, profiles };

  g_array_set_clear_func (profiles, profile_clear);
  hl_json_in_foreach_key (json, key)
    if (hl_json_key_is (key, "profiles"))
      {
        hl_json_in_foreach_item (json)
          read_profile (&self);
      }
    else if (hl_json_key_is (key, "shared"))
      read_shared (&self);
    else if (hl_json_key_is (key, "exporter") && self.exporter == NULL)
      self.exporter = g_strdup (hl_json_in_text (json));
    else
      hl_json_in_skip (json);

  hl_json_files_end (reader, input, json, 0,
                     log_all (&self, input, log) ? NULL : _ ("the profile has no samples"));
  hl_builder_set_main_event (self.builder, "time");
  g_free (self.exporter);
  return hl_stack_log_end (log, error);
}

static void
hl_speedscope_reader_class_init (HlSpeedscopeReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  reader_class->format = "speedscope";
  reader_class->title = N_ ("speedscope profile");
  reader_class->example
      = (HlRecordExample){ "Python, Ruby, .NET",
                           "py-spy record --format speedscope -o app.json -- python3 app.py" };
  reader_class->recognize = hl_speedscope_reader_recognize;
  reader_class->read = hl_speedscope_reader_read;
  reader_class->finish = hl_json_files_finish;
}

static void
hl_speedscope_reader_init (HlSpeedscopeReader *self)
{
}
