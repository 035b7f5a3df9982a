/* Coverage counts do not say where a branch leads. So the source tells the loops, and the counts of
 * their lines and tests tell how often they ran. What does not follow from those stays unknown. */

#include "analysis/branches/hl-program-loop.h"
#include "analysis/branches/hl-statements.h"

#define UNKNOWN HL_UNKNOWN_COUNT
#define MAX_DEPTH 32

/* The tokens of a loop. */
typedef struct
{
  guint32 start;
  guint32 body;
  guint32 end;
  guint32 test; /* its "for" or "while" */
} Span;

typedef struct
{
  const HlFunctionCode *code;
  const char *file;
  const HlToken *tokens;
  guint64 called;
  GHashTable *counts;   /* HlSpot, by line */
  GHashTable *branches; /* HlBranch, by line */
  GArray *spans;
  GArray *loops;
  guint32 first; /* the function's first loop, which has the first span */
} Finder;

static const Span *
get_span (const Finder *self, guint32 loop)
{
  return &g_array_index (self->spans, Span, loop - self->first);
}

static guint64
count_line (const Finder *self, guint32 line)
{
  const HlSpot *spot = g_hash_table_lookup (self->counts, GUINT_TO_POINTER (line));

  return spot != NULL ? spot->self : UNKNOWN;
}

/* How often the statement at AT ran, if it has a line to itself and does not repeat on it. */
static guint64
count_statement (const Finder *self, guint32 at)
{
  const HlToken *tokens = self->tokens;
  char kind = tokens[at].kind;
  guint32 line = tokens[at].line, before = at - 1, end = at;

  before -= tokens[before].kind == '{';
  if (tokens[before].line == line || kind == HL_TOKEN_END || kind == '}' || kind == '{'
      || kind == HL_TOKEN_ELSE)
    return UNKNOWN;
  for (; tokens[end].line == line; end++)
    if (tokens[end].kind == HL_TOKEN_LOOP || tokens[end].kind == HL_TOKEN_DO
        || (tokens[end].kind == ':' && end <= at + 2))
      return UNKNOWN;
  /* A line is counted again whenever its statement comes back to it. */
  if (kind == HL_TOKEN_IF || kind == HL_TOKEN_SWITCH ? tokens[at + 1].end > end
                                                     : hl_tokens_skip_statement (tokens, at) > end)
    return UNKNOWN;
  return count_line (self, line);
}

static gboolean
is_plain (const Finder *self, guint32 from, guint32 to)
{
  for (guint32 i = from; i < to; i++)
    if (strchr ("x();", self->tokens[i].kind) == NULL || self->tokens[i].kind == HL_TOKEN_END)
      return FALSE;
  return TRUE;
}

/* Of the statements in a loop that leave it. */
static guint64
count_early_exits (const Finder *self, const Span *span)
{
  guint32 breakable_end = 0;
  guint64 sum = 0;

  for (guint32 i = span->body; i < span->end; i++)
    {
      char kind = self->tokens[i].kind;

      if (i >= breakable_end
          && (kind == HL_TOKEN_LOOP || kind == HL_TOKEN_DO || kind == HL_TOKEN_SWITCH))
        breakable_end = hl_tokens_skip_statement (self->tokens, i);
      if (kind == HL_TOKEN_LEAVE || (kind == HL_TOKEN_BREAK && i >= breakable_end))
        sum = hl_cost_add (sum, count_statement (self, i));
      /* A goto may stay inside. */
      if (kind == ':' && strchr (";{}", self->tokens[i - 2].kind) != NULL && i >= breakable_end)
        return UNKNOWN;
    }
  return sum;
}

/* How often what stands before a loop leads to it. */
static guint64
count_arrivals (const Finder *self, guint32 loop)
{
  const HlToken *tokens = self->tokens;
  guint32 parent = hl_program_loop_at (self->loops, loop)->parent;
  guint32 at = get_span (self, loop)->start, start;

  for (;; at = start)
    {
      guint32 opening = at - (tokens[at - 1].kind == '{');

      if (parent != HL_NONE && opening == get_span (self, parent)->body)
        return hl_program_loop_at (self->loops, parent)->now.iterations;
      if (tokens[at - 1].kind != ';')
        break;
      for (start = at - 1; is_plain (self, start - 1, start) && tokens[start - 1].kind != ';';)
        start--;
      if (strchr (";{}", tokens[start - 1].kind) == NULL || tokens[start].kind == ')'
          || hl_tokens_skip_statement (tokens, start) != at)
        return UNKNOWN;
      /* A declaration has no count. */
      if (count_line (self, tokens[start].line) != UNKNOWN)
        return count_statement (self, start);
    }
  return tokens[at - 1].kind == '{' && is_plain (self, 1, at - 1) ? self->called : UNKNOWN;
}

/* How often the first statement of a loop's body ran. */
static guint64
count_body (const Finder *self, guint32 loop)
{
  const Span *span = get_span (self, loop);
  guint32 at = span->body + (self->tokens[span->body].kind == '{'), next;

  for (; at < span->end && count_line (self, self->tokens[at].line) == UNKNOWN; at = next)
    if ((next = hl_tokens_skip_statement (self->tokens, at)) == at || !is_plain (self, at, next))
      break;
  if (loop + 1 < self->loops->len && get_span (self, loop + 1)->start == at)
    return hl_program_loop_at (self->loops, loop + 1)->now.entered;
  return at < span->end ? count_statement (self, at) : UNKNOWN;
}

/* The branch of a loop's condition, if that is alone in repeating on one line; else NULL. */
static const HlBranch *
find_test (const Finder *self, const Span *span)
{
  const HlToken *tokens = self->tokens;
  guint32 line = tokens[span->test].line;
  const HlBranch *branch = g_hash_table_lookup (self->branches, GUINT_TO_POINTER (line));

  for (int step = -1; step <= 1; step += 2)
    for (guint32 i = span->test + step; tokens[i].line == line; i += step)
      if (tokens[i].kind == HL_TOKEN_LOOP || (step < 0 && tokens[i].kind == HL_TOKEN_IF))
        return NULL;
  if (branch == NULL || tokens[tokens[span->test + 1].end - 1].line != line)
    return NULL;
  /* Other producers count a loop's line once for each time that it is entered. */
  return count_line (self, line)
                 == (branch->n_arms < 2
                         ? branch->executed
                         : hl_cost_add (branch->arms[0].count, branch->arms[1].count))
             ? branch
             : NULL;
}

static void
count_loop (const Finder *self, guint32 loop)
{
  HlLoopCosts *now = &hl_program_loop_at (self->loops, loop)->now;
  const Span *span = get_span (self, loop);
  const HlBranch *test = find_test (self, span);
  guint64 arrivals = count_arrivals (self, loop), exits = count_early_exits (self, span);
  guint64 tests = test != NULL ? count_line (self, test->place.line) : UNKNOWN;

  now->iterations = count_body (self, loop);
  now->entered = arrivals;
  if (test == NULL || span->test != span->start)
    return;

  /* It is entered as often as its test fails or it is left in another way. */
  if (now->iterations == UNKNOWN && arrivals != UNKNOWN && exits <= arrivals
      && arrivals - exits <= tests)
    now->iterations = tests - (arrivals - exits);
  if (now->iterations > tests
      || (test->n_arms < 2 && now->iterations != test->taken.count
          && now->iterations != tests - test->taken.count))
    now->iterations = UNKNOWN;
  if (arrivals == UNKNOWN && now->iterations != UNKNOWN)
    now->entered = hl_cost_add (tests - now->iterations, exits);
}

static gboolean
has_code_on (const Finder *self, const Span *span)
{
  guint32 body = span->body + (self->tokens[span->body].kind == '{');

  /* "do … while (0)" is no loop, and tests nothing. */
  if (span->test != span->start)
    return count_line (self, self->tokens[span->test].line) != UNKNOWN
           && (g_hash_table_size (self->branches) == 0
               || g_hash_table_contains (self->branches,
                                         GUINT_TO_POINTER (self->tokens[span->test].line)));
  return count_line (self, self->tokens[span->test].line) != UNKNOWN
         || count_line (self, self->tokens[body].line) != UNKNOWN;
}

static void
list_loops (Finder *self)
{
  const HlToken *tokens = self->tokens;
  g_autoptr (GHashTable) closing = g_hash_table_new (NULL, NULL);
  guint32 parent = HL_NONE;

  for (guint32 i = 1; tokens[i].kind != HL_TOKEN_END; i++)
    {
      gboolean is_do = tokens[i].kind == HL_TOKEN_DO;
      Span span = { i, is_do ? i + 1 : tokens[i + 1].end, .test = i };
      guint32 depth;

      if (!is_do
          && (tokens[i].kind != HL_TOKEN_LOOP || tokens[i + 1].kind != '('
              || g_hash_table_contains (closing, GUINT_TO_POINTER (i))))
        continue;
      span.end = hl_tokens_skip_statement (tokens, i);
      if (is_do)
        {
          span.test = hl_tokens_skip_statement (tokens, span.body);
          g_hash_table_add (closing, GUINT_TO_POINTER (span.test));
        }
      while (parent != HL_NONE && get_span (self, parent)->end <= i)
        parent = hl_program_loop_at (self->loops, parent)->parent;
      depth = parent != HL_NONE ? hl_program_loop_at (self->loops, parent)->depth + 1 : 1;
      if (tokens[span.test].kind != HL_TOKEN_LOOP || !has_code_on (self, &span)
          || depth > MAX_DEPTH)
        continue;
      g_array_append_val (self->spans, span);
      g_array_append_vals (self->loops,
                           &(HlProgramLoop){ self->code->function,
                                             { self->file, tokens[i].line, HL_NO_ADDRESS },
                                             parent,
                                             depth,
                                             { 0, 0, UNKNOWN, UNKNOWN },
                                             .vector_bits = HL_NONE },
                           1);
      parent = self->loops->len - 1;
    }
}

/* An inner loop comes later, and so takes its lines from the outer. */
static void
add_costs (const Finder *self, const HlLoopSearch *search, guint32 first_line, guint32 last_line)
{
  g_autofree guint32 *owners = g_new0 (guint32, last_line - first_line + 1);

  for (guint32 i = self->first; i < self->loops->len; i++)
    for (guint32 line = self->tokens[get_span (self, i)->start].line;
         line <= MIN (last_line, self->tokens[get_span (self, i)->end - 1].line); line++)
      owners[line - first_line] = i + 1;
  for (int has_costs = FALSE; has_costs <= TRUE; has_costs++)
    for (guint32 line = first_line; line <= last_line; line++)
      {
        guint32 owner = owners[line - first_line];
        HlProgramLoop *loop = owner > 0 ? hl_program_loop_at (self->loops, owner - 1) : NULL;

        if (loop != NULL && !has_costs && count_line (self, line) != UNKNOWN)
          loop->now.inclusive = loop->now.self
              = hl_cost_add (loop->now.self, count_line (self, line));
        else if (loop != NULL && has_costs && hl_loop_search_remarks_on (search, loop))
          hl_remark_choice_offer_line (&loop->remarks, search->projection,
                                       &(HlPlace){ self->file, line });
      }
}

/* Each kind of element starts with its place. */
static GHashTable *
index_by_line (const GArray *array, const char *file, guint32 *first, guint32 *last)
{
  GHashTable *table = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < array->len; i++)
    {
      HlPlace *place
          = (HlPlace *)(gpointer)(array->data
                                  + (gsize)i * g_array_get_element_size ((GArray *)array));

      if (place->file != file || place->line == 0)
        continue;
      g_hash_table_insert (table, GUINT_TO_POINTER (place->line), place);
      *first = MIN (*first, place->line);
      *last = MAX (*last, place->line);
    }
  return table;
}

gboolean
hl_source_loops_find (const HlLoopSearch *search, const HlFunctionCode *code, GArray *loops)
{
  const char *file = search->projection->functions[code->function].file;
  guint32 first_line = G_MAXUINT32, last_line = 0;
  g_autoptr (GHashTable) counts = index_by_line (code->spots, file, &first_line, &last_line);
  g_autoptr (GHashTable) branches = index_by_line (code->branches, file, &first_line, &last_line);
  g_autoptr (GArray) tokens = hl_sources_is_as_run (search->sources, file)
                                  ? hl_tokens_read (search->sources, file, first_line, last_line)
                                  : NULL;
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (Span));
  Finder finder
      = { code,      file,     NULL,  search->projection->called[code->function] ?: UNKNOWN,
          counts,    branches, spans, loops,
          loops->len };

  if (tokens == NULL)
    return FALSE;
  finder.tokens = (const HlToken *)(gpointer)tokens->data;
  list_loops (&finder);
  add_costs (&finder, search, first_line, last_line);

  /* What is known passes inwards, outwards, and inwards again. */
  for (guint pass = 0; pass < 3; pass++)
    for (guint32 i = 0; i < spans->len; i++)
      count_loop (&finder, pass == 1 ? loops->len - 1 - i : finder.first + i);
  return TRUE;
}
