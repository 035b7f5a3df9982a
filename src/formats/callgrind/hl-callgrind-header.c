/* "key: value" lines, and where parts begin and end. */

#include "formats/callgrind/hl-callgrind-parser.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "formats/callgrind/hl-callgrind-scan.h"
#include "formats/common/hl-descriptions.h"

#define MAX_DESCRIPTIONS 256
#define MAX_KEY_LENGTH 64
#define MAX_COMMAND_LENGTH (2 << 20)

static HlPart *
get_part (HlCallgrindParser *self)
{
  return hl_builder_get_part (self->builder, self->part.index);
}

static gboolean
is_past_header (HlCallgrindParser *self)
{
  return self->part.has_body || self->part.is_closed;
}

/* Where a header line that cannot start a part goes. */
static HlPart *
get_header (HlCallgrindParser *self)
{
  return is_past_header (self) ? &self->late : get_part (self);
}

static void
fail (HlCallgrindParser *self, HlError code, const char *message)
{
  hl_input_set_line_number (self->input, self->line_number);
  if (self->error == NULL)
    hl_input_fail (self->input, &self->error, code, "%s", message);
}

static gboolean
is_made_by (const HlPart *part, const char *producer)
{
  return part->creator != NULL && g_str_has_prefix (part->creator, producer);
}

/* Its first versions do not name themselves. */
static gboolean
is_from_xdebug (HlCallgrindParser *self)
{
  const HlPart *part = get_part (self);

  return part->creator != NULL ? is_made_by (part, "xdebug") : self->session->is_xdebug_2;
}

static void
move_late_lines (HlCallgrindParser *self, gboolean replace)
{
  HlPart *part = get_part (self);
  HlPart *late = &self->late;

  if (late->command != NULL && (replace || part->command == NULL))
    part->command = late->command;
  if (late->creator != NULL && (replace || part->creator == NULL))
    part->creator = late->creator;
  if (late->has_span)
    {
      part->has_span = TRUE;
      part->span_start = late->span_start;
      part->span_end = late->span_end;
    }
  if (late->descriptions != NULL)
    g_ptr_array_extend_and_steal (part->descriptions, late->descriptions);
  *late = (HlPart){ 0 };
}

static void
reset_body (HlCallgrindParser *self)
{
  self->body = (HlCallgrindBody){
    .object = HL_NONE, .file = HL_NONE, .function = HL_NONE, .jump_name = HL_NONE
  };
}

/* FALSE if a call or a jump was still waiting for its position. */
static gboolean
end_body (HlCallgrindParser *self)
{
  hl_callgrind_flush_repeats (self);
  return self->body.next == HL_NEXT_SELF;
}

void
hl_callgrind_begin_part (HlCallgrindParser *self)
{
  self->part = (HlCallgrindPart){
    .index = hl_builder_begin_part (self->builder, hl_input_get_base_name (self->input)),
    .thread = 1,
  };
  reset_body (self);
}

static void
check_totals (HlCallgrindParser *self)
{
  GArray *stated = self->part.stated_totals;

  for (guint32 column = 0; column < MIN (stated->len, self->n_columns); column++)
    {
      HlCost sum = hl_builder_get_part_total (self->builder, column);
      g_autofree char *said
          = g_strdup_printf ("%" G_GUINT64_FORMAT, g_array_index (stated, HlCost, column));
      g_autofree char *found = g_strdup_printf ("%" G_GUINT64_FORMAT, sum);

      if (sum == g_array_index (stated, HlCost, column))
        continue;
      hl_input_set_line_number (self->input, self->part.totals_line);
      /* Some converters state a total that includes what they leave out. */
      if (is_made_by (get_part (self), "callgrind-"))
        hl_builder_add_caveats (self->builder, HL_CAVEAT_MISSING_COSTS);
      hl_input_remark (self->input, self->builder,
                       _ ("the file gives %s as the total of %s, but its costs add up to %s, which "
                          "is what is shown"),
                       said, hl_builder_get_event (self->builder, self->columns[column])->name,
                       found);
      return;
    }
}

/* Callgrind ends every part with `totals:`, and Cachegrind and Xdebug end with `summary:`. Xdebug
 * lists callees first, so a file that does not was rewritten, and may lack it. */
static gboolean
lacks_its_end (HlCallgrindParser *self)
{
  const HlPart *part = get_part (self);

  return (is_made_by (part, "callgrind-") && self->part.stated_totals == NULL)
         || (self->is_like_cachegrind && !self->part.has_summary && !self->body.callee.is_defined
             && (self->body.has_function_file || !self->part.has_body))
         || (is_made_by (part, "xdebug") && !self->part.has_summary && !self->body.calls_ahead);
}

/* The converters of Python's profiles mark no end. But they begin with the largest total of a
 * function, which the self costs reach but for rounding, and they list every callee. */
static gboolean
is_cut_conversion (HlCallgrindParser *self)
{
  guint32 n_functions = self->session->uses->len;
  const char *event;
  HlCost missing;

  if (self->part.foretold == 0 || self->n_columns != 1 || get_part (self)->creator != NULL)
    return FALSE;
  event = hl_builder_get_event (self->builder, self->columns[0])->name;
  if (!g_hash_table_contains (self->session->long_names, event)
          ? !g_str_equal (event, "Ticks")
          : !g_strv_contains ((const char *const[]){ "ns", "us", "ms", "s", NULL }, event))
    return FALSE;

  missing = self->part.foretold
            - MIN (self->part.foretold, hl_builder_get_part_total (self->builder, 0));
  if (missing > self->part.foretold / 100 + n_functions)
    return TRUE;
  for (guint32 i = 0; i < n_functions && !g_str_equal (event, "Ticks"); i++)
    if ((*hl_callgrind_get_use (self->session, i) & (HL_USE_CALLED | HL_USE_LISTED))
        == HL_USE_CALLED)
      return TRUE;
  return FALSE;
}

guint32
hl_callgrind_add_thread (HlCallgrindSession *session, guint64 number)
{
  guint32 n_threads = session->threads.size;
  guint32 thread = hl_index_table_intern (&session->threads, number, 0);

  if (thread == n_threads)
    {
      g_autofree char *name = g_strdup_printf ("thread %" G_GUINT64_FORMAT, number);

      hl_builder_add_thread (session->builder, name);
    }
  return thread;
}

/* A profile has stacks only if all its parts do. */
static void
find_stacks (HlCallgrindParser *self, gboolean is_last)
{
  HlCallgrindSession *session = self->session;
  HlCallPaths *paths = NULL;

  self->calls.is_summed |= hl_builder_is_half_full (self->builder);
  hl_callgrind_end_block (self);
  if (!self->part.has_body)
    self->calls.n_costs = self->n_columns;
  if (self->calls.is_for_totals)
    {
      if (!is_last || lacks_its_end (self) || hl_builder_get_part_total (self->builder, 0) == 0
          || !hl_xdebug_log_state_totals (&self->calls, self->input, self->builder))
        hl_builder_add_features (self->builder, HL_HAS_UNREAD_STACKS);
      hl_xdebug_log_clear (&self->calls);
    }
  else if (session->paths != NULL && (self->logs_calls || !self->part.has_body))
    paths = hl_xdebug_log_find_paths (&self->calls, self->input, self->builder, self->columns,
                                      lacks_its_end (self));
  self->logs_calls = FALSE;
  if (paths != NULL)
    g_ptr_array_add (session->paths, paths);
  else
    g_clear_pointer (&session->paths, g_ptr_array_unref);
}

static void
end_part (HlCallgrindParser *self, gboolean is_last)
{
  get_part (self)->thread = hl_callgrind_add_thread (self->session, self->part.thread);
  self->session->has_other_creator |= !is_made_by (get_part (self), "callgrind-");
  if (!self->part.has_body)
    hl_builder_set_columns (self->builder, self->columns, self->n_columns);

  if (!end_body (self) || lacks_its_end (self) || is_cut_conversion (self))
    hl_callgrind_warn (self, _ ("the profile ends early, so costs are missing"));
  if (self->part.stated_totals != NULL)
    check_totals (self);
  g_clear_pointer (&self->part.stated_totals, g_array_unref);
  find_stacks (self, is_last);
}

/* Later parts of a file leave out what has not changed. */
static void
begin_next_part (HlCallgrindParser *self)
{
  HlPart previous = *get_part (self);
  HlPart *part;

  end_part (self, FALSE);
  hl_callgrind_begin_part (self);
  part = get_part (self);
  part->command = previous.command;
  part->creator = previous.creator;
  part->pid = previous.pid;
  move_late_lines (self, TRUE);
}

/* The older run of a comparison has a part for each of the newer one's. */
static void
begin_base_part (HlCallgrindParser *self)
{
  HlBuilder *base = hl_builder_get_base (self->builder);
  guint32 columns[HL_MAX_EVENTS];

  hl_builder_add_caveats (self->builder, HL_CAVEAT_ONLY_CHANGES);
  for (guint32 i = 0; i < self->n_columns; i++)
    columns[i]
        = hl_builder_add_event (base, hl_builder_get_event (self->builder, self->columns[i])->name);
  hl_builder_begin_part (base, hl_input_get_base_name (self->input));
  hl_builder_set_columns (base, columns, self->n_columns);
}

void
hl_callgrind_enter_body (HlCallgrindParser *self)
{
  if (self->n_columns == 0)
    {
      fail (self, HL_ERROR_DAMAGED, _ ("costs come before the “events:” line that names them"));
      return;
    }
  if (!self->part.has_body)
    hl_builder_set_columns (self->builder, self->columns, self->n_columns);
  if (!self->part.has_body && is_from_xdebug (self))
    {
      self->session->is_xdebug = TRUE;
      /* Stated totals are of the first event, which is then the main one. */
      if (self->session->paths != NULL)
        hl_callgrind_begin_log (
            self, self->session->wants_only_totals && self->part.index == 0
                      && g_str_has_prefix (hl_builder_get_event (self->builder, 0)->name, "Time"));
    }
  if (!self->part.has_body && self->is_difference)
    begin_base_part (self);
  move_late_lines (self, FALSE);
  self->part.has_body = self->in_body = TRUE;
  self->part.is_closed = FALSE;
}

void
hl_callgrind_end_file (HlCallgrindParser *self)
{
  if (self->n_columns == 0)
    fail (self, HL_ERROR_DAMAGED, _ ("there is no “events:” line that names the costs"));
  move_late_lines (self, FALSE);
  end_part (self, TRUE);
}

static guint64
to_number (const char *value)
{
  guint64 number = 0;

  hl_callgrind_scan_long_number (value, &number);
  return number;
}

/* Cuts the next word off *TEXT; NULL if there is none. */
static char *
next_word (char **text)
{
  return strtok_r (*text, " \t", text);
}

static void
parse_events (HlCallgrindParser *self, char *value)
{
  guint8 is_listed[HL_MAX_EVENTS] = { 0 };
  const char *name;

  if (self->part.has_events)
    begin_next_part (self);
  self->part.has_events = TRUE;

  for (self->n_columns = 0; (name = next_word (&value)) != NULL;)
    {
      guint32 event = hl_builder_add_event (self->builder, name);

      /* Two columns of one name are still two events. */
      for (guint copy = 2; event != HL_NONE && is_listed[event]; copy++)
        {
          g_autofree char *numbered = g_strdup_printf ("%s#%u", name, copy);

          event = hl_builder_add_event (self->builder, numbered);
        }
      if (event == HL_NONE)
        {
          fail (self, HL_ERROR_LIMIT, _ ("there are more events than the limit of 256"));
          return;
        }
      is_listed[event] = TRUE;
      self->columns[self->n_columns++] = event;
    }
}

static void
parse_positions (HlCallgrindParser *self, char *value)
{
  const char *name;

  self->n_positions = 0;
  self->address_column = self->line_column = -1;
  while ((name = next_word (&value)) != NULL)
    {
      if (self->n_positions == HL_MAX_POSITIONS)
        {
          fail (self, HL_ERROR_DAMAGED, _ ("there are more positions than “instr bb line”"));
          return;
        }
      if (g_str_equal (name, "instr"))
        self->address_column = (int)self->n_positions;
      else if (g_str_equal (name, "line"))
        self->line_column = (int)self->n_positions;
      self->n_positions++;
    }
  if (self->n_positions == 0)
    {
      self->n_positions = 1;
      self->line_column = 0;
    }
}

/* "NAME = FORMULA : long name", of which either of the last two may be missing. */
static void
parse_event (HlCallgrindParser *self, char *value)
{
  char *separator = strpbrk (value, "=:");
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) halves = NULL;
  g_autofree char *definition = NULL;
  HlFormula *formula;

  if (separator == NULL)
    return;
  if (*separator == ':')
    {
      *separator = '\0';
      if (g_hash_table_size (self->session->long_names) < 4 * HL_MAX_EVENTS)
        g_hash_table_insert (self->session->long_names, g_strdup (g_strstrip (value)),
                             hl_text_make_valid (g_strstrip (separator + 1), -1));
      return;
    }

  /* Here the first colon starts the long name, with or without blanks. */
  halves = g_strsplit (value, ":", 2);
  definition = g_strjoinv (": ", halves);
  formula = hl_formula_parse (definition, &error);
  if (formula != NULL)
    hl_builder_add_formula (self->builder, formula, HL_NEEDS_NO_TERM);
  else
    hl_callgrind_remark (self, _ ("the derived event was skipped: %s"), error->message);
}

/* TEXT holds "… FIRST - LAST". */
static void
parse_span (HlPart *part, const char *text)
{
  const char *first = strpbrk (text, "0123456789");
  const char *dash = first != NULL ? strchr (first, '-') : NULL;

  if (dash == NULL)
    return;
  part->span_start = to_number (first);
  part->span_end = to_number (hl_skip_blanks (dash + 1));
  part->has_span = part->span_start <= part->span_end;
}

/* `convert` writes "Main event: NAME", "Unit: 1000 ns NAME" or the same with "bytes", and what the
 * counts of calls are. */
static gboolean
parse_event_description (HlCallgrindParser *self, const char *value)
{
  g_auto (GStrv) words = g_strsplit (value, " ", 4);

  if (g_str_has_prefix (value, HL_DESCRIPTION_MAIN_EVENT " "))
    hl_builder_set_main_event (self->builder, value + strlen (HL_DESCRIPTION_MAIN_EVENT " "));
  else if (g_str_equal (value, HL_DESCRIPTION_SAMPLED_CALLS))
    hl_builder_add_caveats (self->builder, HL_CAVEAT_SAMPLED_CALLS);
  else if (g_strv_length (words) == 4 && g_str_equal (words[0], HL_DESCRIPTION_UNIT)
           && to_number (words[1]) > 0 && g_strv_contains (HL_STRV ("ns", "bytes"), words[2])
           && g_hash_table_size (self->session->units) < HL_MAX_EVENTS)
    g_hash_table_insert (self->session->units, g_strdup (words[3]),
                         g_strconcat (words[1], words[2], NULL));
  else
    return FALSE;
  return TRUE;
}

static void
parse_description (HlCallgrindParser *self, const char *value)
{
  HlPart *part = get_header (self);

  if (parse_event_description (self, value))
    return;
  self->is_difference |= g_str_has_prefix (value, "Files compared:") && !self->part.has_body;
  if (g_str_has_prefix (value, "Timerange:"))
    parse_span (part, value);
  if (part->descriptions == NULL)
    part->descriptions = g_ptr_array_new ();
  if (part->descriptions->len < MAX_DESCRIPTIONS)
    g_ptr_array_add (part->descriptions, (gpointer)hl_builder_keep (self->builder, value, -1));
}

static void
parse_totals (HlCallgrindParser *self, char *value)
{
  const char *word;

  if (self->part.stated_totals == NULL)
    self->part.stated_totals = g_array_new (FALSE, FALSE, sizeof (HlCost));
  g_array_set_size (self->part.stated_totals, 0);
  while ((word = next_word (&value)) != NULL && self->part.stated_totals->len < HL_MAX_EVENTS)
    {
      HlCost total = to_number (word);

      g_array_append_val (self->part.stated_totals, total);
    }
  self->part.totals_line = self->line_number;
  /* Before the events it is one more header line. */
  self->part.is_closed = self->n_columns > 0;
}

const char *
hl_callgrind_find_colon (const char *line)
{
  const char *p = line;

  if (!g_ascii_isalpha (*p))
    return NULL;
  while (p - line < MAX_KEY_LENGTH
         && (g_ascii_isalnum (*p) || (*p != '\0' && strchr ("_- ()", *p) != NULL)))
    p++;
  return *p == ':' ? p : NULL;
}

gboolean
hl_callgrind_line_ends_command (const char *line)
{
  static const char *const starts[]
      = { "events:",  "event:",   "part:",    "pid:",    "thread:", "desc:", "positions:", "cmd:",
          "creator:", "version:", "summary:", "totals:", "arch:",   "fl=",   "fn=",        "ob=" };

  line = hl_skip_blanks (line);
  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
    if (strncmp (line, starts[i], strlen (starts[i])) == 0)
      return TRUE;
  return FALSE;
}

gboolean
hl_callgrind_continue_command (HlCallgrindParser *self, const char *start, const char *end)
{
  if (hl_callgrind_line_ends_command (start) || self->command->len > MAX_COMMAND_LENGTH)
    {
      get_header (self)->command = hl_builder_keep (self->builder, self->command->str, -1);
      g_string_free (g_steal_pointer (&self->command), TRUE);
      return FALSE;
    }
  if (end > start && *start != '#')
    g_string_append_len (g_string_append_c (self->command, '\n'), start,
                         end - start - (end[-1] == '\r'));
  return TRUE;
}

static void
parse_command (HlCallgrindParser *self, const char *value)
{
  get_header (self)->command = hl_builder_keep (self->builder, value, -1);
  if (self->n_columns == 0 || is_made_by (get_part (self), "callgrind-"))
    self->command = g_string_new (value);
}

/* Xdebug's is the elapsed time and the peak of memory. */
static void
parse_summary (HlCallgrindParser *self, char *value)
{
  HlPart *part = get_part (self);
  const char *first = next_word (&value);
  const char *memory = first != NULL ? next_word (&value) : NULL;

  if (first != NULL && !self->part.has_body)
    self->part.foretold = to_number (first);
  if (memory != NULL && is_made_by (part, "xdebug") && !self->part.has_summary)
    {
      g_autofree char *size = g_format_size (to_number (memory));
      g_autofree char *text = g_strdup_printf (_ ("Peak memory: %s"), size);

      g_ptr_array_add (part->descriptions, (gpointer)hl_builder_keep (self->builder, text, -1));
    }
  self->part.has_summary = TRUE;
}

static void
look_for_cachegrind (HlCallgrindParser *self, const char *key, const char *value)
{
  if (g_str_equal (key, "cmd"))
    self->is_like_cachegrind = !self->has_other_lines && self->n_columns == 0;
  else if (!g_str_equal (key, "desc") && !g_str_equal (key, "summary")
           && !(g_str_equal (key, "events") && g_str_has_prefix (value, "Ir")))
    {
      self->has_other_lines = TRUE;
      self->is_like_cachegrind = FALSE;
    }
}

gboolean
hl_callgrind_parse_header (HlCallgrindParser *self, const char *start, const char *end)
{
  static const char *const part_keys[] = { "pid", "part", "thread", "positions", "events", NULL };
  const char *colon = hl_callgrind_find_colon (start);
  g_autofree char *key = NULL;
  g_autofree char *value = NULL;

  if (colon == NULL)
    return FALSE;
  key = g_strchomp (g_strndup (start, (gsize)(colon - start)));
  value = g_strstrip (g_strndup (colon + 1, (gsize)(end - colon - 1)));

  self->in_body = FALSE;
  look_for_cachegrind (self, key, value);
  if (is_past_header (self) && g_strv_contains (part_keys, key))
    begin_next_part (self);

  if (g_str_equal (key, "events"))
    parse_events (self, value);
  else if (g_str_equal (key, "positions"))
    parse_positions (self, value);
  else if (g_str_equal (key, "event"))
    parse_event (self, value);
  else if (g_str_equal (key, "totals"))
    parse_totals (self, value);
  else if (g_str_equal (key, "desc"))
    parse_description (self, value);
  else if (g_str_equal (key, "timeframe (BB)"))
    parse_span (get_header (self), value);
  else if (g_str_equal (key, "summary"))
    parse_summary (self, value);
  else if (g_str_equal (key, "pid"))
    get_part (self)->pid = to_number (value);
  else if (g_str_equal (key, "part"))
    get_part (self)->dump = to_number (value);
  else if (g_str_equal (key, "cmd") && *value != '\0')
    parse_command (self, value);
  else if (g_str_equal (key, "creator"))
    get_header (self)->creator = hl_builder_keep (self->builder, value, -1);
  else if (g_str_equal (key, "arch") && g_str_equal (value, "arm"))
    hl_builder_add_features (self->builder, HL_HAS_THUMB_ADDRESSES);
  else if (g_str_equal (key, "thread"))
    {
      self->part.thread = to_number (value);
      hl_builder_add_caveats (self->builder, HL_CAVEAT_REUSED_THREADS);
    }

  if ((g_str_equal (key, "creator") && g_str_has_prefix (value, "xdebug 2."))
      || (g_str_equal (key, "version") && g_str_equal (value, "0.9.6")))
    self->session->is_xdebug_2 = TRUE;
  return TRUE;
}
