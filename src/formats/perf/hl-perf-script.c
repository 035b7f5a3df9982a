#include "formats/perf/hl-perf-script.h"

#include <glib/gi18n.h>
#include <string.h>

#include "formats/input/hl-file-ranges.h"
#include "formats/input/hl-line-batch.h"
#include "formats/perf/hl-perf-stacks.h"

/* perf's own complaints can precede the samples. */
#define LINES_TO_RECOGNIZE 30

typedef struct
{
  guint64 address;
  guint32 symbol;
  gboolean is_parsed;
} Frame;

struct _HlPerfScript
{
  HlStackLog *log;
  HlBuilder *builder;
  HlPerfStacks *stacks;
  HlPerfLabels *labels;
  HlStringTable *event_names;
  GArray *events; /* the builder's, by name */
  guint64 n_samples;
  gboolean has_chains;

  /* Of the current file */
  HlInput *input;
  GError *error;
  guint32 part;
  gboolean has_origin;
  guint64 origin;
  gboolean is_cut;
  gboolean has_headers;       /* with a time or an event */
  gboolean has_short_headers; /* with neither */

  /* Of the current sample */
  gboolean is_in_sample;
  HlLogKind kind;
  guint32 event;
  guint32 thread;
  HlSampleGroup group;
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
hl_perf_script_new (HlStackLog *log, HlPerfLabels *labels)
{
  HlPerfScript *self = g_new0 (HlPerfScript, 1);

  self->log = log;
  self->builder = hl_stack_log_get_builder (log);
  self->stacks = hl_perf_stacks_new (self->builder);
  self->labels = labels;
  self->event_names = hl_string_table_new ();
  self->events = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

void
hl_perf_script_free (HlPerfScript *self)
{
  hl_perf_stacks_free (self->stacks);
  hl_string_table_free (self->event_names);
  g_array_unref (self->events);
  g_free (self);
}

static void
label_sample (HlPerfScript *self, const HlPerfHeader *header)
{
  guint32 word
      = hl_string_table_intern (self->event_names, header->event.start, header->event.length);

  if (word == self->events->len)
    {
      const char *name = hl_string_table_get (self->event_names, word, NULL);
      guint32 event;

      if (*name == '\0')
        name = header->has_period ? "period" : "samples";
      event = hl_perf_labels_add_event (self->labels, name, header->has_period);
      g_array_append_val (self->events, event);
    }
  self->event = g_array_index (self->events, guint32, word);
  self->kind = hl_perf_get_log_kind (header->time);
  self->thread = HL_NONE;
  if (header->has_tid || header->comm.length > 0)
    self->thread
        = hl_perf_labels_find_thread (self->labels, header->comm.start, header->comm.length,
                                      header->has_tid, header->tid, header->pid);
}

static void
drop_sample (HlPerfScript *self)
{
  hl_perf_stacks_reset (self->stacks);
  self->is_in_sample = FALSE;
}

static gboolean
end_sample (HlPerfScript *self, GError **error)
{
  if (!self->is_in_sample)
    return TRUE;

  self->is_in_sample = FALSE;
  self->n_samples++;
  self->has_chains |= self->has_chain;
  hl_perf_stacks_take (self->stacks, &self->group);
  return hl_stack_log_add_group (self->log, self->kind, self->event, self->thread, self->group)
         || hl_stack_log_end (self->log, error);
}

static gboolean
begin_sample (HlPerfScript *self, const HlPerfHeader *header, GError **error)
{
  HlPerfText rest
      = hl_perf_text_trim (header->rest.start, header->rest.start + header->rest.length);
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

  label_sample (self, header);
  self->is_in_sample = TRUE;
  if (!self->has_origin && header->has_time && header->time < HL_PERF_FIRST_MADE_UP_TIME)
    {
      self->origin = header->time;
      self->has_origin = TRUE;
    }
  self->group = (HlSampleGroup){
    .time = header->time > self->origin && header->time < HL_PERF_FIRST_MADE_UP_TIME
                ? header->time - self->origin
                : 0,
    .count = 1,
    .weight = header->has_period ? header->period : 1,
  };
  self->has_chain = FALSE;
  if (hl_perf_find_frame (header->rest, &address, &symbol))
    hl_perf_stacks_push (self->stacks, address, hl_perf_stacks_add_symbol (self->stacks, symbol));
  return TRUE;
}

static gboolean
parse_frame (HlPerfScript *self, HlPerfText line, Frame *frame)
{
  HlPerfText symbol;

  frame->is_parsed = hl_perf_parse_frame (line, &frame->address, &symbol);
  if (frame->is_parsed)
    frame->symbol = hl_perf_stacks_add_symbol (self->stacks, symbol);
  return frame->is_parsed;
}

static void
push_frame (HlPerfScript *self, const Frame *frame)
{
  /* What looked like a frame in the header was the address of the data. */
  if (!self->has_chain)
    hl_perf_stacks_reset (self->stacks);
  self->has_chain = TRUE;
  hl_perf_stacks_push (self->stacks, frame->address, frame->symbol);
}

static gboolean
read_frame (HlPerfScript *self, HlPerfText line)
{
  Frame frame;

  if (!self->is_in_sample || !parse_frame (self, line, &frame))
    return FALSE;
  push_frame (self, &frame);
  return TRUE;
}

/* LINE is "# key : value", from --header. */
static void
read_comment (HlPerfScript *self, const char *line)
{
  g_auto (GStrv) fields = g_strsplit (line + 1, ":", 2);

  if (g_strv_length (fields) < 2)
    return;
  hl_perf_labels_describe (self->labels, self->part, g_strstrip (fields[0]),
                           g_strstrip (fields[1]));
  if (g_str_equal (fields[0], "event") && strstr (fields[1], "STACK_USER") != NULL)
    hl_perf_stacks_set_unwound (self->stacks);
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
  if (*start == '\t' || (self->is_in_sample && *start != ' ' && is_whole_frame (line)))
    {
      hl_perf_parse_short_header ((HlPerfText){ start, 0 }, start, &header);
      if (!self->is_in_sample && !begin_sample (self, &header, error))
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
read_in_turn (gpointer data, HlInput *input)
{
  HlPerfScript *self = data;
  char *line;
  gsize length;

  while (self->error == NULL && hl_input_next_line (input, &line, &length))
    read_line (self, line, length, &self->error);
  return self->error == NULL;
}

/* Does what read_line () does, but parses a frame only the first time. */
static gboolean
read_batch (gpointer data, gpointer range)
{
  HlPerfScript *self = data;
  const HlLineBatch *batch = range;
  g_autofree Frame *frames = g_new0 (Frame, (gsize)hl_string_table_get_size (batch->texts) + 1);
  guint64 number = hl_input_get_line_number (self->input);

  for (guint i = 0; i < batch->lines->len && self->error == NULL; i++)
    {
      guint32 text = g_array_index (batch->lines, guint32, i);
      gboolean is_frame = self->is_in_sample && frames[text].is_parsed;
      gsize length = 0;
      const char *line = is_frame ? NULL : hl_string_table_get (batch->texts, text, &length);

      hl_input_set_line_number (self->input, ++number);
      if (is_frame
          || (self->is_in_sample && *line == '\t'
              && parse_frame (self, hl_perf_text_trim (line, line + length), &frames[text])))
        push_frame (self, &frames[text]);
      else
        read_line (self, line, length, &self->error);
    }
  return self->error == NULL;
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
hl_perf_script_read (HlPerfScript *self, HlInput *input, GError **error)
{
  static const HlRangeKind kind
      = { hl_line_batch_find_start, read_in_turn,       NULL, hl_line_batch_read, read_batch,
          hl_line_batch_free,       HL_LINE_BATCH_BYTES };

  self->input = input;
  self->part = hl_stack_log_begin_part (self->log, input);
  self->has_origin = FALSE;
  self->origin = 0;
  self->is_skipping = FALSE;
  self->is_cut = FALSE;
  self->has_headers = has_whole_headers (input);
  self->has_short_headers = FALSE;
  drop_sample (self);

  hl_file_ranges_read (input, &kind, self);
  if (self->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&self->error));
      return FALSE;
    }

  if (hl_input_ended_mid_line (input) && self->is_in_sample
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

void
hl_perf_script_finish (HlPerfScript *self)
{
  if (self->has_chains)
    {
      hl_builder_add_features (self->builder, HL_HAS_FULL_STACKS);
      hl_builder_add_caveats (self->builder, HL_CAVEAT_SAMPLED_CALLS);
    }
  hl_perf_stacks_finish (self->stacks);
}
