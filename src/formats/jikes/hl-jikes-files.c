#include "formats/jikes/hl-jikes-files.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/hl-error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef enum
{
  LINE_USED,
  LINE_SKIPPED, /* and accounted for */
  LINE_MALFORMED,
  LINE_OVERFLOWED,
} LineResult;

typedef struct
{
  HlJikesCounts *counts;
  HlInput *input;
  HlBuilder *builder;

  /* The open block of edge counts. */
  guint32 method; /* HL_NONE after a bad header */
  guint64 header_line;
  guint64 n_announced;
  guint64 n_found;
  GArray *counters;
  gboolean has_warned;
} Parser;

static guint32
add_reference (Parser *self, const HlJikesReference *reference)
{
  guint32 index = hl_jikes_counts_add_method (self->counts, &reference->method);
  HlJikesMethod *method = hl_jikes_counts_get_method (self->counts, index);

  if (!method->is_counted && reference->loader.length > 0)
    method->loader = hl_builder_intern (self->builder, reference->loader.start,
                                        (gssize)reference->loader.length);
  method->is_counted = TRUE;
  return index;
}

static void
end_block (Parser *self)
{
  if (self->method != HL_NONE && self->n_found != self->n_announced)
    {
      guint64 line = hl_input_get_line_number (self->input);
      g_autofree char *name = hl_java_method_name_format (
          &hl_jikes_counts_get_method (self->counts, self->method)->name);

      hl_input_set_line_number (self->input, self->header_line);
      hl_input_warn (self->input, self->builder,
                     self->n_found < self->n_announced
                         ? _ ("some counters of “%s” are missing")
                         : _ ("“%s” has more counters than its header says"),
                     name);
      hl_input_set_line_number (self->input, line);
    }
  self->method = HL_NONE;
}

static LineResult
read_header (Parser *self, const char *line)
{
  HlJikesReference reference;

  end_block (self);
  if (!hl_jikes_parse_header (line, &reference, &self->n_announced))
    {
      hl_input_warn (self->input, self->builder,
                     _ ("skipped a method and its branches, because its header is damaged"));
      return LINE_SKIPPED;
    }

  self->method = add_reference (self, &reference);
  self->header_line = hl_input_get_line_number (self->input);
  self->n_found = 0;
  return LINE_USED;
}

static LineResult
read_edge_counts (Parser *self, const char *line)
{
  HlJikesSiteKind kind;
  guint32 bci, site;

  if (hl_jikes_is_header (line))
    return read_header (self, line);

  if (!hl_jikes_parse_branch (line, &bci, &kind, self->counters))
    {
      /* After a whole block this may be what is left of the next header. */
      if (self->n_found >= self->n_announced && strstr (line, ";, ") != NULL)
        end_block (self);
      return LINE_MALFORMED;
    }
  if (self->method == HL_NONE)
    return self->has_warned ? LINE_SKIPPED : LINE_MALFORMED;

  self->n_found += self->counters->len;
  site = hl_jikes_counts_add_site (self->counts, self->method, bci, kind, self->counters->len);
  if (site == HL_NONE)
    {
      hl_input_warn (self->input, self->builder,
                     _ ("skipped a branch that differs from the one read earlier at the same "
                        "place; the counts may be of different versions of a class"));
      return LINE_SKIPPED;
    }
  return hl_jikes_counts_add (self->counts, site, HL_NONE, (const guint64 *)self->counters->data)
             ? LINE_USED
             : LINE_OVERFLOWED;
}

static LineResult
read_call (Parser *self, const char *line)
{
  guint32 caller, callee, site;
  HlJikesCallLine call;

  if (!hl_jikes_parse_call (line, &call))
    return LINE_MALFORMED;

  caller = add_reference (self, &call.caller);
  callee = add_reference (self, &call.callee);
  site = hl_jikes_counts_add_site (self->counts, caller, call.bci, HL_JIKES_CALL, 1);
  return hl_jikes_counts_add (self->counts, site, callee, &call.weight) ? LINE_USED
                                                                        : LINE_OVERFLOWED;
}

static LineResult
read_advice (Parser *self, const char *line)
{
  HlJavaMethodName name;
  const char *compiler;
  guint32 method;

  if (!hl_jikes_parse_advice (line, &name, &compiler))
    return LINE_MALFORMED;

  method = hl_jikes_counts_add_method (self->counts, &name);
  hl_jikes_counts_get_method (self->counts, method)->compiler = compiler;
  return LINE_USED;
}

HlJikesFileKind
hl_jikes_peek (HlInput *input)
{
  gsize length;
  const char *bytes = (const char *)hl_input_peek (input, &length);
  g_autofree char *head = g_strndup (length > 0 ? bytes : "", length);

  return hl_jikes_detect (g_str_has_prefix (head, BYTE_ORDER_MARK) ? head + strlen (BYTE_ORDER_MARK)
                                                                   : head);
}

gboolean
hl_jikes_read_file (HlJikesCounts *counts, HlInput *input, HlBuilder *builder, GError **error)
{
  g_autoptr (GArray) counters = g_array_new (FALSE, FALSE, sizeof (guint64));
  Parser parser = { counts, input, builder, .method = HL_NONE, .counters = counters };
  HlJikesFileKind kind = hl_jikes_peek (input);
  gboolean has_used_line = FALSE;
  char *line;
  gsize length;

  if (kind != HL_JIKES_ADVICE)
    hl_jikes_counts_begin_part (counts, hl_input_get_base_name (input), kind);

  while (hl_input_next_line (input, &line, &length))
    {
      LineResult result;

      if (strspn (line, " \t\r") == length)
        continue;

      result = kind == HL_JIKES_EDGE_COUNTS  ? read_edge_counts (&parser, line)
               : kind == HL_JIKES_CALL_GRAPH ? read_call (&parser, line)
                                             : read_advice (&parser, line);
      if (result == LINE_OVERFLOWED)
        return hl_input_fail (input, error, HL_ERROR_LIMIT,
                              _ ("the counts add up to more than 64 bits can hold"));
      if (result == LINE_MALFORMED && hl_input_ended_mid_line (input))
        hl_input_warn (input, builder, _ ("the file ends in the middle of a line"));
      else if (result == LINE_MALFORMED && kind == HL_JIKES_ADVICE)
        hl_input_warn (input, builder, _ ("skipped a line that Jikes RVM would not write"));
      else if (result == LINE_MALFORMED)
        hl_input_count_unread (input, kind == HL_JIKES_EDGE_COUNTS ? "branch" : "CallSite", 1);
      parser.has_warned |= result != LINE_USED;
      has_used_line |= result == LINE_USED;
    }
  end_block (&parser);

  return has_used_line
         || hl_input_fail (input, error, HL_ERROR_DAMAGED, _ ("no line of the file can be read"));
}
