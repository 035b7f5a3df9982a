#include "formats/trace/hl-trace-samples.h"

typedef struct
{
  const char *id;
  gint64 time;
  guint32 thread;
} Sample;

typedef struct
{
  HlV8Profile *profile;
  HlV8Period period;
  guint32 thread; /* the log's; HL_NONE if its samples have their own */
} Whole;

struct _HlTraceSamples
{
  HlBuilder *builder;
  HlInput *input;
  HlV8Code *code;
  GPtrArray *profiles; /* owns those of the chunks, and the frames */
  GArray *chunks;
  GArray *samples;
  HlV8Profile *frames; /* of those samples */
  GArray *wholes;
};

HlTraceSamples *
hl_trace_samples_new (HlReader *reader, HlInput *input)
{
  HlTraceSamples *self = g_new0 (HlTraceSamples, 1);

  self->builder = hl_reader_get_builder (reader);
  self->input = input;
  self->code = hl_v8_code_new (reader);
  hl_v8_code_add_input (self->code, input);
  self->profiles = g_ptr_array_new_with_free_func ((GDestroyNotify)hl_v8_profile_free);
  self->chunks = g_array_new (FALSE, FALSE, sizeof (HlTraceChunk));
  self->samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  self->frames = hl_trace_samples_new_profile (self);
  g_ptr_array_add (self->profiles, self->frames);
  self->wholes = g_array_new (FALSE, FALSE, sizeof (Whole));
  return self;
}

void
hl_trace_samples_free (HlTraceSamples *self)
{
  g_ptr_array_unref (self->profiles);
  g_array_unref (self->chunks);
  g_array_unref (self->samples);
  g_array_unref (self->wholes);
  hl_v8_code_free (self->code);
  g_free (self);
}

HlV8Profile *
hl_trace_samples_new_profile (HlTraceSamples *self)
{
  return hl_v8_profile_new (self->builder, self->code);
}

void
hl_trace_samples_add_chunk (HlTraceSamples *self, HlTraceChunk chunk)
{
  g_ptr_array_add (self->profiles, chunk.profile);
  g_array_append_val (self->chunks, chunk);
}

void
hl_trace_samples_add (HlTraceSamples *self, const char *id, gint64 time, guint32 thread)
{
  g_array_append_vals (self->samples, &(Sample){ id, time, thread }, 1);
}

/* Takes the number that ends TEXT after a colon off it. */
static gboolean
cut_number (char *text, guint64 *number)
{
  char *colon = strrchr (text, ':');

  if (colon == NULL || !g_ascii_string_to_unsigned (colon + 1, 10, 0, G_MAXINT32, number, NULL))
    return FALSE;
  *colon = '\0';
  return TRUE;
}

/* Hermes names a frame "function(url:line:column)", by where it was and not by where it starts. */
static void
take_name (HlTraceSamples *self, char *name, HlV8CallFrame *frame, guint64 *line, guint64 *column)
{
  char *open = g_str_has_suffix (name, ")") ? strchr (name, '(') : NULL;
  g_autofree char *place = open != NULL ? g_strndup (open + 1, strlen (open) - 2) : NULL;

  if (place != NULL && cut_number (place, column) && cut_number (place, line))
    {
      *open = '\0';
      frame->file = hl_v8_code_add_url (self->code, place);
    }
  frame->name = hl_builder_intern (self->builder, name, -1);
}

void
hl_trace_samples_read_frames (HlTraceSamples *self, HlJsonIn *json)
{
  hl_json_in_foreach_key (json, key)
    {
      HlV8CallFrame frame = HL_V8_NO_CALL_FRAME;
      g_autofree char *name = NULL;
      g_autofree char *id = g_strdup (key);
      g_autofree char *parent = NULL;
      guint64 line = 0, column = 0;

      hl_json_in_foreach_key (json, inner)
        if (g_str_equal (inner, "name") && name == NULL)
          name = g_strdup (hl_json_in_text (json));
        else if (g_str_equal (inner, "parent") && parent == NULL)
          parent = g_strdup (hl_json_in_text (json));
        else if (g_str_equal (inner, "funcLine"))
          frame.line = hl_json_in_scaled (json, 0) - 1;
        else if (g_str_equal (inner, "funcColumn"))
          frame.column = hl_json_in_scaled (json, 0) - 1;
        else
          hl_json_in_skip (json);
      if (name != NULL)
        take_name (self, name, &frame, &line, &column);
      if (!hl_json_in_is_cut (json))
        hl_v8_profile_add_node (self->frames, id, parent, &frame, line, column);
    }
}

static int
compare_chunks (gconstpointer first, gconstpointer second)
{
  const HlTraceChunk *a = first, *b = second;

  return HL_COMPARE (a->key, b->key) ?: HL_COMPARE (b->is_first, a->is_first) ?: HL_COMPARE (a->time, b->time);
}

static int
compare_wholes (gconstpointer first, gconstpointer second)
{
  const Whole *a = first, *b = second;

  return HL_COMPARE (a->thread, b->thread) ?: HL_COMPARE (a->period.first, b->period.first);
}

static void
add_whole (HlTraceSamples *self, HlV8Profile *profile, guint32 thread)
{
  Whole whole = { profile, hl_v8_profile_place_samples (profile, self->input), thread };

  if (whole.period.n_samples > 0)
    g_array_append_val (self->wholes, whole);
}

/* Profilers that watch one thread at one time see the same work. The one that saw most is kept. */
static void
drop_second_profilers (GArray *wholes)
{
  guint n_kept = 0;

  g_array_sort (wholes, compare_wholes);
  for (guint i = 0; i < wholes->len; i++)
    {
      Whole whole = g_array_index (wholes, Whole, i);
      Whole *kept = &g_array_index (wholes, Whole, n_kept - (n_kept > 0));

      if (n_kept == 0 || kept->thread != whole.thread || kept->period.last < whole.period.first)
        g_array_index (wholes, Whole, n_kept++) = whole;
      else if (whole.period.last - whole.period.first > kept->period.last - kept->period.first)
        *kept = whole;
    }
  g_array_set_size (wholes, n_kept);
}

gint64
hl_trace_samples_place (HlTraceSamples *self, HlTraceThreadFunc find_thread, gconstpointer data)
{
  gint64 earliest = G_MAXINT64;

  g_array_sort (self->chunks, compare_chunks);
  for (guint i = 0; i < self->chunks->len;)
    {
      const HlTraceChunk *first = &g_array_index (self->chunks, HlTraceChunk, i), *next = first + 1;

      for (; ++i < self->chunks->len && next->key == first->key && next->key != G_MAXUINT64; next++)
        hl_v8_profile_extend (first->profile, next->profile);
      if (first->key != G_MAXUINT64)
        hl_v8_profile_start_near (first->profile, first->time);
      add_whole (self, first->profile, find_thread (data, first->thread));
    }
  drop_second_profilers (self->wholes);

  for (guint i = 0; i < self->samples->len; i++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, i);

      hl_v8_profile_add_sample (self->frames, sample->id, sample->time,
                                find_thread (data, sample->thread));
    }
  add_whole (self, self->frames, HL_NONE);
  for (guint i = 0; i < self->wholes->len; i++)
    earliest = MIN (earliest, g_array_index (self->wholes, Whole, i).period.first);
  return earliest;
}

void
hl_trace_samples_log (HlTraceSamples *self, HlStackLog *log, gint64 origin)
{
  gboolean has_lines = FALSE;

  hl_v8_code_resolve (self->code);
  for (guint i = 0; i < self->wholes->len; i++)
    has_lines |= hl_v8_profile_note_lines (g_array_index (self->wholes, Whole, i).profile);
  for (guint i = 0; i < self->wholes->len; i++)
    {
      const Whole *whole = &g_array_index (self->wholes, Whole, i);

      hl_v8_profile_log (whole->profile, log, "sampled_time", whole->thread, origin, has_lines);
    }
}
