/* Ranges of one file; see HlRangeKind. A range starts at an `fn=` line whose first position is
 * absolute, and stops at a header line. The object, the file and the ids that it inherits are
 * placeholders in its builder until it is joined. */

#include "formats/callgrind/hl-callgrind-parser.h"

#include "formats/callgrind/hl-callgrind-scan.h"
#include "formats/input/hl-file-ranges.h"

#define PREFETCH_DISTANCE 16

/* What has to hold where a range starts. */
typedef struct
{
  guint n_positions;
  int address_column;
  int line_column;
  guint32 n_columns;
  gboolean has_function_file;
  gboolean warned_of_negative_cost;
  gboolean logs_calls;
  gboolean is_for_totals;
} Plan;

typedef struct
{
  Plan plan;
  HlCallgrindSession session;
  HlCallgrindParser parser;
  guint32 object; /* the placeholders of those in effect at the start */
  guint32 file;
  HlCallgrindLog log;
} Range;

static HlCallgrindIds *
get_table (HlCallgrindParser *parser, const HlCallgrindLoggedId *id)
{
  return G_STRUCT_MEMBER_P (parser, id->table);
}

/* Whether the first record from P on is a cost line with no relative position. */
static gboolean
starts_afresh (const char *p, const char *end)
{
  const char *line_end;

  while (p < end && (strncmp (p, "fi=", 3) == 0 || strncmp (p, "fe=", 3) == 0))
    p = (const char *)rawmemchr (p, '\n') + 1;
  if (p == end || !hl_is_digit (*p))
    return FALSE;
  line_end = rawmemchr (p, '\n');
  for (; p < line_end; p++)
    if (*p == '+' || *p == '-' || *p == '*')
      return FALSE;
  return TRUE;
}

static const char *
find_start (const char *p, const char *end)
{
  for (const char *next; p < end; p = next)
    {
      next = (const char *)rawmemchr (p, '\n') + 1;
      if (strncmp (p, "fn=", 3) == 0 && starts_afresh (next, end))
        return p;
    }
  return NULL;
}

static gboolean
read_in_turn (gpointer data, HlInput *input)
{
  HlCallgrindParser *parser = data;
  const char *start, *end;

  while (parser->error == NULL && hl_input_next_span (input, &start, &end))
    hl_callgrind_parse_span (parser, start, end);
  return parser->error == NULL;
}

static Plan
get_plan (const HlCallgrindParser *parser)
{
  return (
      Plan){ parser->n_positions, parser->address_column,         parser->line_column,
             parser->n_columns,   parser->body.has_function_file, parser->warned_of_negative_cost,
             parser->logs_calls,  parser->calls.is_for_totals };
}

static gpointer
make_plan (gpointer data)
{
  const HlCallgrindParser *parser = data;
  Plan plan = get_plan (parser);

  return parser->n_columns > 0 && !parser->is_difference ? g_memdup2 (&plan, sizeof plan) : NULL;
}

static void
free_range (gpointer data)
{
  Range *self = data;

  hl_builder_free (self->session.builder);
  g_array_unref (self->session.uses);
  g_array_unref (self->log.borrowed);
  g_array_unref (self->log.defined);
  g_array_unref (self->log.uses);
  hl_xdebug_log_clear (&self->parser.calls);
  g_free (self);
}

static Range *
range_new (const Plan *plan)
{
  Range *self = g_new0 (Range, 1);
  HlCallgrindParser *parser = &self->parser;
  HlBuilder *builder = hl_builder_new ();

  self->plan = *plan;
  self->session = (HlCallgrindSession){ builder, g_array_new (FALSE, TRUE, sizeof (guint8)),
                                        .is_range = TRUE };
  self->object = hl_builder_add_placeholder (builder);
  self->file = hl_builder_add_placeholder (builder);
  self->log.borrowed = g_array_new (FALSE, FALSE, sizeof (HlCallgrindLoggedId));
  self->log.defined = g_array_new (FALSE, FALSE, sizeof (HlCallgrindLoggedId));
  self->log.uses = g_array_new (FALSE, FALSE, sizeof (HlCallgrindLoggedUse));

  parser->session = &self->session;
  parser->builder = builder;
  parser->log = &self->log;
  parser->in_body = TRUE;
  parser->functions.is_scattered = TRUE;
  parser->n_positions = plan->n_positions;
  parser->address_column = plan->address_column;
  parser->line_column = plan->line_column;
  parser->n_columns = plan->n_columns;
  parser->warned_of_negative_cost = plan->warned_of_negative_cost;
  if (plan->logs_calls)
    hl_callgrind_begin_log (parser, plan->is_for_totals);
  parser->body = (HlCallgrindBody){ .object = self->object,
                                    .file = self->file,
                                    .function_file = self->file,
                                    .has_function_file = plan->has_function_file,
                                    .function = HL_NONE,
                                    .jump_name = HL_NONE };
  for (guint32 column = 0; column < plan->n_columns; column++)
    parser->columns[column] = column;
  hl_builder_begin_part (builder, "");
  hl_builder_set_columns (builder, parser->columns, plan->n_columns);
  return self;
}

/* Whether no line waits for a later one. */
static gboolean
is_between_records (const HlCallgrindBody *body)
{
  return body->next == HL_NEXT_SELF && body->callee_spelled == 0 && body->jump_name == HL_NONE
         && !body->has_jump_file;
}

static gpointer
read_apart (gconstpointer plan, HlInput *input, guint64 *length)
{
  Range *self = range_new (plan);
  HlCallgrindParser *parser = &self->parser;
  const char *start, *end = NULL, *stop = NULL;

  *length = 0;
  while (stop == end && !parser->has_trouble && hl_input_next_span (input, &start, &end))
    {
      stop = hl_callgrind_parse_span (parser, start, end);
      *length += (guint64)(stop - start);
    }
  hl_callgrind_end_block (parser);
  hl_callgrind_flush_repeats (parser);
  hl_builder_end_part (parser->builder);
  hl_callgrind_ids_clear (&parser->objects);
  hl_callgrind_ids_clear (&parser->files);
  hl_callgrind_ids_clear (&parser->functions);
  /* The calls of its last record may go on after a header line. */
  parser->has_trouble |= parser->logs_calls && (stop != end || parser->calls.is_summed);
  if (!parser->has_trouble && *length > 0 && is_between_records (&parser->body))
    return self;
  free_range (self);
  return NULL;
}

/* For hl_builder_extend_part (); NULL if an id was never defined. */
static guint32 *
resolve_placeholders (HlCallgrindParser *parser, const Range *range)
{
  g_autofree guint32 *strings = g_new (guint32, hl_builder_get_n_strings (range->session.builder));
  const HlCallgrindLoggedId *ids = (const HlCallgrindLoggedId *)(gpointer)range->log.borrowed->data;

  strings[range->object] = parser->body.object;
  strings[range->file]
      = parser->body.has_function_file ? parser->body.function_file : parser->body.file;
  for (guint i = 0; i < range->log.borrowed->len; i++)
    {
      const HlCallgrindName *name = hl_callgrind_ids_find (get_table (parser, &ids[i]), ids[i].id);

      if (i + PREFETCH_DISTANCE < range->log.borrowed->len)
        hl_callgrind_ids_prefetch (&parser->functions, ids[i + PREFETCH_DISTANCE].id);
      if (name == NULL)
        return NULL;
      strings[ids[i].text] = name->text;
    }
  return g_steal_pointer (&strings);
}

static void
take_ids (HlCallgrindParser *parser, const Range *range, const guint32 *strings)
{
  const HlCallgrindLoggedId *ids = (const HlCallgrindLoggedId *)(gpointer)range->log.defined->data;

  for (guint i = 0; i < range->log.defined->len; i++)
    {
      if (i + PREFETCH_DISTANCE < range->log.defined->len)
        hl_callgrind_ids_prefetch (&parser->functions, ids[i + PREFETCH_DISTANCE].id);
      hl_callgrind_ids_define (get_table (parser, &ids[i]), ids[i].id,
                               hl_builder_translate (strings, ids[i].text));
    }
}

static void
take_uses (HlCallgrindParser *parser, Range *range, const guint32 *functions)
{
  guint32 n_known = parser->session->uses->len;

  g_array_set_size (parser->session->uses, hl_builder_get_n_functions (parser->builder));
  for (guint32 i = 0; i < range->session.uses->len; i++)
    if (functions[i] >= n_known
        && (*hl_callgrind_get_use (&range->session, i) & HL_USE_PLACE_UNKNOWN))
      hl_callgrind_find_base (parser->session, functions[i]);
  for (guint i = 0; i < range->log.uses->len; i++)
    hl_callgrind_note_use (
        parser, functions[g_array_index (range->log.uses, HlCallgrindLoggedUse, i).function],
        g_array_index (range->log.uses, HlCallgrindLoggedUse, i).use);
}

static void
take_body (HlCallgrindBody *body,
           const HlCallgrindBody *later,
           const guint32 *strings,
           const guint32 *functions)
{
  memcpy (body->position, later->position, sizeof body->position);
  body->object = hl_builder_translate (strings, later->object);
  body->file = hl_builder_translate (strings, later->file);
  body->function_file = hl_builder_translate (strings, later->function_file);
  body->has_function_file = later->has_function_file;
  body->function = hl_builder_translate (functions, later->function);
  body->function_has_records = later->function_has_records;
  body->callee_entry = NULL;
  if (later->callee.is_defined)
    body->callee = (HlCallgrindName){ hl_builder_translate (strings, later->callee.text), TRUE };
}

static gboolean
join (gpointer data, gpointer result)
{
  HlCallgrindParser *parser = data;
  Range *range = result;
  Plan found = get_plan (parser);
  const guint32 *functions;
  guint32 n_functions = hl_builder_get_n_functions (range->session.builder);
  guint32 n_strings = hl_builder_get_n_strings (range->session.builder);
  guint32 *strings;

  /* A range that met a negative cost unwarned has given up. */
  found.warned_of_negative_cost = range->plan.warned_of_negative_cost;
  if (!parser->in_body || parser->is_difference || parser->has_fibers
      || !is_between_records (&parser->body) || memcmp (&found, &range->plan, sizeof found) != 0
      || !hl_builder_can_extend_part (parser->builder, range->session.builder)
      || (strings = resolve_placeholders (parser, range)) == NULL)
    return FALSE;

  hl_callgrind_flush_block (parser);
  hl_callgrind_flush_repeats (parser);
  functions = hl_builder_extend_part (parser->builder, range->session.builder, strings);
  take_ids (parser, range, strings);
  take_uses (parser, range, functions);
  take_body (&parser->body, &range->parser.body, strings, functions);
  if (parser->logs_calls)
    hl_xdebug_log_append (&parser->calls, &range->parser.calls,
                          g_memdup2 (functions, n_functions * sizeof *functions),
                          g_memdup2 (strings, n_strings * sizeof *strings));
  parser->line_number += range->parser.line_number;
  return TRUE;
}

void
hl_callgrind_ranges_read (HlCallgrindParser *self)
{
  HlRangeKind kind = { find_start, read_in_turn, make_plan, read_apart, join, free_range };
  gsize length;
  const char *head = hl_input_peek_text (self->input, &length);

  /* Each range of such a file has to learn the same records again. */
  if (g_strstr_len (head, (gssize)MIN (length, 256), "creator: xdebug") != NULL)
    kind.ranges_per_thread = 4;
  hl_file_ranges_read (self->input, &kind, self);
}
