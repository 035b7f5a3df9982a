#include "formats/perf/hl-perf-script.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/hl-error.h"
#include "base/hl-index-table.h"

/* perf's own complaints can precede the samples. */
#define LINES_TO_RECOGNIZE 30
/* --off-cpu gives its sums times near the end of 64 bits. */
#define FIRST_MADE_UP_TIME G_GUINT64_CONSTANT (0xfffffffe00000000)

struct _HlPerfScript
{
  HlBuilder *builder;
  HlPerfStacks *stacks;
  HlStringTable *words;   /* commands and events */
  HlIndexTable threads;   /* (command, tid); the index is the builder's */
  HlIndexTable track_ids; /* (part and thread, event) */
  GArray *tracks;
  GArray *pids; /* gint64, by thread */
  guint64 n_samples;
  gboolean has_chains;

  /* Of the current file */
  HlInput *input;
  guint32 part;
  gboolean has_origin;
  guint64 origin;
  gboolean is_cut;
  gboolean has_headers;       /* with a time or an event */
  gboolean has_short_headers; /* with neither */

  /* Of the current sample */
  guint32 track; /* HL_NONE between samples */
  HlRun run;
  gboolean has_chain;
  gboolean is_skipping; /* the frames of a sample whose header was unreadable */
};

static gboolean
is_comment (HlPerfText line)
{
  return line.length > 0 && line.start[0] == '#' && (line.length == 1 || line.start[1] == ' ');
}

/* "401200 crunch (/opt/batch)" */
static gboolean
is_whole_frame (HlPerfText line)
{
  HlPerfSymbol symbol;
  guint64 address;

  if (!hl_perf_parse_frame (line, &address, &line))
    return FALSE;
  hl_perf_parse_symbol (line, &symbol);
  return symbol.is_closed && symbol.name.length > 0
         && (symbol.object.length == 0 || strchr ("/[", symbol.object.start[0]) != NULL);
}

/* A frame with only its address and name is told by perf's tab and column. */
static gboolean
is_aligned_frame (const char *start, HlPerfText line)
{
  HlPerfText symbol;
  guint64 address;

  return *start == '\t' && hl_perf_parse_frame (line, &address, &symbol) && symbol.length > 0
         && symbol.start - start == sizeof "\t0123456789abcdef";
}

gboolean
hl_perf_script_recognize (const char *head, gsize length)
{
  gboolean follows_header = FALSE;
  guint n_lines = 0;

  for (const char *at = head; *at != '\0' && n_lines < LINES_TO_RECOGNIZE; at += *at == '\n')
    {
      const char *start = at;
      HlPerfText line = hl_perf_text_trim (start, at += strcspn (at, "\n"));
      HlPerfHeader header;
      HlPerfText symbol;
      guint64 address;

      /* Lines that end in a lone CR would pass for one sample. */
      if (memchr (line.start, '\r', line.length) != NULL)
        return FALSE;
      if (hl_perf_text_has_prefix (line, "# captured on"))
        return TRUE;
      if (line.length == 0 || is_comment (line))
        continue;
      if ((follows_header && line.start > start && hl_perf_parse_frame (line, &address, &symbol))
          || ((follows_header || *start == '\t') && is_whole_frame (line))
          || is_aligned_frame (start, line))
        return TRUE;

      follows_header = hl_perf_parse_header (line, &header);
      if (!follows_header && hl_perf_is_complaint (line))
        continue;
      if (!follows_header && hl_perf_parse_short_header (line, start, &header)
          && is_whole_frame (header.rest))
        return TRUE;
      if (follows_header && header.has_tid && header.has_time && header.event.length > 0)
        return TRUE;
      if (follows_header && hl_perf_find_frame (header.rest, &address, &symbol)
          && (header.has_tid || header.event.length > 0) && symbol.length > 0
          && (header.has_time || symbol.start[symbol.length - 1] == ')'))
        return TRUE;
      n_lines++;
    }
  return FALSE;
}

HlPerfScript *
hl_perf_script_new (HlBuilder *builder)
{
  HlPerfScript *self = g_new0 (HlPerfScript, 1);

  self->builder = builder;
  self->stacks = hl_perf_stacks_new (builder);
  self->words = hl_string_table_new ();
  self->tracks = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->pids = g_array_new (FALSE, FALSE, sizeof (gint64));
  return self;
}

void
hl_perf_script_free (HlPerfScript *self)
{
  hl_perf_stacks_free (self->stacks);
  hl_string_table_free (self->words);
  hl_index_table_clear (&self->threads);
  hl_index_table_clear (&self->track_ids);
  g_array_unref (self->tracks);
  g_array_unref (self->pids);
  g_free (self);
}

HlPerfStacks *
hl_perf_script_get_stacks (HlPerfScript *self)
{
  return self->stacks;
}

static char *
name_task (const char *comm, gint64 id)
{
  return g_strdup_printf ("%s%s(%" G_GINT64_FORMAT ")", comm, *comm != '\0' ? " " : "", id);
}

static guint32
find_thread (HlPerfScript *self, const HlPerfHeader *header)
{
  guint32 word;
  guint32 thread;

  if (!header->has_tid && header->comm.length == 0)
    return HL_NONE;

  word = hl_string_table_intern (self->words, header->comm.start, header->comm.length);
  thread = hl_index_table_intern (&self->threads, word, header->tid);
  if (thread == self->pids->len)
    {
      const char *comm = hl_string_table_get (self->words, word, NULL);
      g_autofree char *name = header->has_tid ? name_task (comm, header->tid) : g_strdup (comm);

      hl_builder_get_thread (self->builder, hl_builder_add_thread (self->builder, name))->is_idle
          = g_str_equal (comm, "swapper") || g_str_has_prefix (comm, "swapper/");
      g_array_append_val (self->pids, header->pid);
    }
  return thread;
}

static gboolean
fail_too_many_events (GError **error)
{
  g_set_error (error, HL_ERROR, HL_ERROR_LIMIT, _ ("a profile may have at most %d events"),
               HL_MAX_EVENTS);
  return FALSE;
}

static gboolean
add_event (HlPerfScript *self, const HlPerfHeader *header, guint32 *index, GError **error)
{
  g_autofree char *name = header->event.length > 0
                              ? g_strndup (header->event.start, header->event.length)
                              : g_strdup (header->has_period ? "period" : "samples");
  HlEvent *event;

  *index = HL_NONE;
  if (g_str_equal (name, "samples"))
    return TRUE;

  *index = hl_builder_add_event (self->builder, name);
  if (*index == HL_NONE)
    return fail_too_many_events (error);

  /* A clock's period is in nanoseconds; without periods it only counts. */
  event = hl_builder_get_event (self->builder, *index);
  if (g_str_has_prefix (name, "cpu-clock") || g_str_has_prefix (name, "task-clock"))
    {
      event->unit = header->has_period ? HL_UNIT_TIME : HL_UNIT_COUNT;
      event->unit_scale = 1;
    }
  return TRUE;
}

static gboolean
find_track (HlPerfScript *self, const HlPerfHeader *header, GError **error)
{
  guint32 thread = find_thread (self, header);
  guint32 word = hl_string_table_intern (self->words, header->event.start, header->event.length);
  gboolean is_timeless = header->time >= FIRST_MADE_UP_TIME;
  guint32 id = hl_index_table_intern (&self->track_ids, hl_pair (self->part, thread),
                                      hl_pair (word, is_timeless));

  if (id == self->tracks->len)
    {
      guint32 event;
      guint32 track;

      if (!add_event (self, header, &event, error))
        return FALSE;
      track = hl_builder_add_track (self->builder, self->part, thread, event, 0);
      if (is_timeless)
        hl_builder_set_track_timeless (self->builder, track);
      g_array_append_val (self->tracks, track);
    }
  self->track = g_array_index (self->tracks, guint32, id);
  return TRUE;
}

static void
drop_sample (HlPerfScript *self)
{
  hl_perf_stacks_reset (self->stacks);
  self->track = HL_NONE;
}

static gboolean
end_sample (HlPerfScript *self, GError **error)
{
  guint32 track = self->track;

  if (track == HL_NONE)
    return TRUE;

  self->track = HL_NONE;
  self->n_samples++;
  self->has_chains |= self->has_chain;
  hl_perf_stacks_take (self->stacks, &self->run);
  return (self->run.weight < HL_COST_MAX && hl_builder_add_run (self->builder, track, &self->run))
         || hl_input_fail (self->input, error, HL_ERROR_LIMIT,
                           _ ("the periods add up to more than 64 bits can hold"));
}

static gboolean
begin_sample (HlPerfScript *self, const HlPerfHeader *header, GError **error)
{
  HlPerfText rest
      = hl_perf_text_trim (header->rest.start, header->rest.start + header->rest.length);
  g_autoptr (GError) fault = NULL;
  HlPerfText symbol;
  guint64 address;

  if (!end_sample (self, error))
    return FALSE;

  /* Options such as --show-task-events put other records among the samples. */
  self->is_skipping = hl_perf_text_has_prefix (rest, "PERF_RECORD_")
                      || hl_perf_text_has_prefix (header->event, "PERF_RECORD_");
  if (self->is_skipping)
    {
      if (hl_perf_text_has_prefix (rest, "PERF_RECORD_LOST"))
        hl_input_warn (self->input, self->builder, _ ("perf lost some samples here"));
      return TRUE;
    }

  /* Half a header must not make up a thread or an event. */
  if (hl_input_ended_mid_line (self->input) && self->n_samples > 0
      && (rest.length == 0 || rest.start[rest.length - 1] != ')'))
    {
      self->is_cut = TRUE;
      return TRUE;
    }

  if (!find_track (self, header, &fault))
    return hl_input_fail (self->input, error, fault->code, "%s", fault->message);

  if (!self->has_origin && header->has_time && header->time < FIRST_MADE_UP_TIME)
    {
      self->origin = header->time;
      self->has_origin = TRUE;
    }
  self->run = (HlRun){
    .time = header->time > self->origin && header->time < FIRST_MADE_UP_TIME
                ? header->time - self->origin
                : 0,
    .count = 1,
    .weight = header->has_period ? header->period : 1,
  };
  self->has_chain = FALSE;
  if (hl_perf_find_frame (header->rest, &address, &symbol))
    hl_perf_stacks_push (self->stacks, address, symbol);
  return TRUE;
}

static gboolean
read_frame (HlPerfScript *self, HlPerfText line)
{
  HlPerfText symbol;
  guint64 address;

  if (self->track == HL_NONE || !hl_perf_parse_frame (line, &address, &symbol))
    return FALSE;

  /* What looked like a frame in the header was the address of the data. */
  if (!self->has_chain)
    hl_perf_stacks_reset (self->stacks);
  self->has_chain = TRUE;
  hl_perf_stacks_push (self->stacks, address, symbol);
  return TRUE;
}

/* LINE is "# key : value", from --header. */
static void
read_comment (HlPerfScript *self, const char *line)
{
  static const char *const shown[][2] = {
    { "captured on", N_ ("Date") },
    { "hostname", N_ ("Host") },
    { "os release", N_ ("Kernel") },
    { "cpudesc", N_ ("Processor") },
  };
  HlPart *part = hl_builder_get_part (self->builder, self->part);
  g_auto (GStrv) fields = g_strsplit (line + 1, ":", 2);

  if (g_strv_length (fields) < 2)
    return;
  g_strstrip (fields[0]);
  g_strstrip (fields[1]);

  if (g_str_equal (fields[0], "cmdline"))
    part->command = hl_builder_keep (self->builder, fields[1], -1);
  else if (g_str_equal (fields[0], "event") && strstr (fields[1], "STACK_USER") != NULL)
    hl_perf_stacks_set_unwound (self->stacks);
  else if (g_str_equal (fields[0], "perf version"))
    {
      g_autofree char *creator = g_strconcat ("perf ", fields[1], NULL);

      part->creator = hl_builder_keep (self->builder, creator, -1);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (shown); i++)
    if (g_str_equal (fields[0], shown[i][0]))
      {
        g_autofree char *text = g_strdup_printf ("%s: %s", _ (shown[i][1]), fields[1]);

        g_ptr_array_add (part->descriptions, (char *)hl_builder_keep (self->builder, text, -1));
      }
}

static gboolean
skip_line (HlPerfScript *self, gboolean is_indented, GError **error)
{
  if (hl_input_ended_mid_line (self->input))
    {
      self->is_cut = TRUE;
      if (is_indented && self->has_chain)
        drop_sample (self);
      return TRUE;
    }

  hl_input_warn (self->input, self->builder,
                 _ ("the line was skipped: it is neither a sample nor a frame"));
  self->is_skipping = !is_indented;
  return is_indented || end_sample (self, error);
}

/* With few fields, a header has no time or event, or is an empty line. */
static gboolean
read_short_line (HlPerfScript *self, const char *start, HlPerfText line, GError **error)
{
  HlPerfHeader header;

  if (line.length == 0)
    return self->has_short_headers || end_sample (self, error);
  if (*start == '\t' || (self->track != HL_NONE && *start != ' ' && is_whole_frame (line)))
    {
      hl_perf_parse_short_header ((HlPerfText){ start, 0 }, start, &header);
      if (self->track == HL_NONE && !begin_sample (self, &header, error))
        return FALSE;
      return read_frame (self, line) || skip_line (self, TRUE, error);
    }
  if (start[0] == ' ' && start[1] == ' ' && start[2] != ' '
      && hl_perf_stacks_add_source (self->stacks, line))
    return TRUE;
  if (!hl_perf_parse_short_header (line, start, &header))
    return skip_line (self, FALSE, error);
  self->has_short_headers = TRUE;
  return begin_sample (self, &header, error);
}

/* Frames are indented by a tab and source lines by two spaces, but a header may be indented too.
 * With -F +srccode, quoted source starts with a bar. */
static gboolean
read_line (HlPerfScript *self, const char *start, gsize length, GError **error)
{
  HlPerfText line = hl_perf_text_trim (start, start + length);
  gsize indent = line.start - start;
  HlPerfHeader header;

  if ((line.length == 0 && self->has_headers) || *start == '|'
      || (*start == '\t' && read_frame (self, line)))
    return TRUE;

  if (indent == 0 && is_comment (line))
    {
      read_comment (self, line.start);
      return TRUE;
    }
  if (hl_perf_parse_header (line, &header))
    return begin_sample (self, &header, error);
  if (indent == 0 && hl_perf_is_complaint (line))
    {
      if (strstr (line.start, " lost ") != NULL)
        hl_input_warn (self->input, self->builder, _ ("perf lost some samples here"));
      return TRUE;
    }
  if (!self->has_headers)
    return read_short_line (self, start, line, error);
  if ((indent > 0 && self->is_skipping)
      || ((indent > 2 || is_whole_frame (line)) && read_frame (self, line))
      || (indent > 0 && hl_perf_stacks_add_source (self->stacks, line)))
    return TRUE;
  return skip_line (self, indent > 0, error);
}

static gboolean
has_whole_headers (HlInput *input)
{
  gsize length;
  guint n_lines = 0;

  for (const char *at = hl_input_peek_text (input, &length);
       *at != '\0' && n_lines < LINES_TO_RECOGNIZE; at += *at == '\n')
    {
      const char *start = at;
      HlPerfText line = hl_perf_text_trim (start, at += strcspn (at, "\n"));
      HlPerfHeader header;

      if (line.length == 0 || is_comment (line) || *start == '\t')
        continue;
      if (hl_perf_parse_header (line, &header))
        return TRUE;
      n_lines += !hl_perf_is_complaint (line);
    }
  return FALSE;
}

gboolean
hl_perf_script_read (HlPerfScript *self, HlInput *input, const char *source, GError **error)
{
  char *line;
  gsize length;

  self->input = input;
  self->part = hl_builder_begin_part (self->builder, source);
  self->has_origin = FALSE;
  self->origin = 0;
  self->is_skipping = FALSE;
  self->is_cut = FALSE;
  self->has_headers = has_whole_headers (input);
  self->has_short_headers = FALSE;
  drop_sample (self);

  while (hl_input_next_line (input, &line, &length))
    if (!read_line (self, line, length, error))
      return FALSE;

  if (hl_input_ended_mid_line (input) && self->track != HL_NONE
      && hl_perf_stacks_last_is_partial (self->stacks))
    {
      drop_sample (self);
      self->is_cut = TRUE;
    }
  if (self->is_cut)
    hl_input_warn (input, self->builder,
                   _ ("the file ends early, in the middle of a sample, which was left out"));
  if (!end_sample (self, error))
    return FALSE;
  hl_perf_stacks_end_file (self->stacks);
  return TRUE;
}

guint64
hl_perf_script_get_n_samples (const HlPerfScript *self)
{
  return self->n_samples;
}

/* A process is called as its main thread last was. */
static void
name_processes (HlPerfScript *self)
{
  g_autoptr (GHashTable) commands = g_hash_table_new (NULL, NULL); /* by pid */

  for (guint32 i = 0; i < self->pids->len; i++)
    {
      const HlIndexKey *key = &self->threads.keys[i];
      gint64 pid = g_array_index (self->pids, gint64, i);

      if ((gint64)key->second == pid || !g_hash_table_contains (commands, GUINT_TO_POINTER (pid)))
        g_hash_table_insert (commands, GUINT_TO_POINTER (pid),
                             (gpointer)hl_string_table_get (self->words, key->first, NULL));
    }

  for (guint32 i = 0; i < self->pids->len; i++)
    {
      gint64 pid = g_array_index (self->pids, gint64, i);
      g_autofree char *name
          = name_task (g_hash_table_lookup (commands, GUINT_TO_POINTER (pid)), pid);

      if (pid >= 0)
        hl_builder_get_thread (self->builder, i)->process
            = hl_builder_keep (self->builder, name, -1);
    }
}

gboolean
hl_perf_script_finish (HlPerfScript *self, GError **error)
{
  guint32 samples = hl_builder_add_event (self->builder, "samples");

  if (samples == HL_NONE)
    return fail_too_many_events (error);

  hl_builder_set_count_event (self->builder, samples);
  if (self->has_chains)
    hl_builder_add_features (self->builder, HL_HAS_FULL_STACKS | HL_HAS_SAMPLED_CALLS);
  name_processes (self);
  hl_perf_stacks_finish (self->stacks);
  return TRUE;
}
