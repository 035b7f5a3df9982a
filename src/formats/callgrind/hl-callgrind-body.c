/* Name, cost, call and jump lines: the hot path. Each parse_ function takes the start of its part
 * of a line, and gives the line's LF, or NULL if the line is damaged. */

#include "formats/callgrind/hl-callgrind-parser.h"

#include <glib/gi18n.h>

#include "formats/callgrind/hl-callgrind-scan.h"

#define UNKNOWN_NAME "???"
#define QUOTED_LENGTH 40

#define STARTS_WITH(p, key) (memcmp (p, key, sizeof (key) - 1) == 0)

/* Names */

static guint32
intern_name (HlCallgrindParser *self, const char *start, const char *end, gboolean is_function)
{
  while (end > start && hl_is_blank (end[-1]))
    end--;
  if (end == start || (end - start == 3 && STARTS_WITH (start, UNKNOWN_NAME)))
    return is_function ? hl_builder_intern (self->builder, UNKNOWN_NAME, -1) : HL_NONE;
  /* Later ranges would know such a function only by its id, so the rest is read in turn. */
  if (G_UNLIKELY (STARTS_WITH (start, "php::Fiber")))
    {
      self->has_fibers = TRUE;
      self->has_trouble |= self->log != NULL;
    }
  return hl_builder_intern (self->builder, start, end - start);
}

static void
log_id (HlCallgrindParser *self, GArray *log, const HlCallgrindIds *ids, guint64 id, guint32 text)
{
  g_array_append_vals (
      log, &(HlCallgrindLoggedId){ id, text, (guint32)((const char *)ids - (const char *)self) },
      1);
}

/* Anything but a bare, known id. A name without an id is put in SCRATCH. */
static HlCallgrindName *
parse_spelled_name (HlCallgrindParser *self,
                    const char **cursor,
                    HlCallgrindIds *ids,
                    HlCallgrindName *scratch)
{
  gboolean is_function = ids == &self->functions;
  const char *start = hl_skip_blanks (*cursor);
  const char *end = *cursor = rawmemchr (start, '\n');
  const char *close = start + 1;
  guint64 id;

  *scratch = (HlCallgrindName){ .text = HL_NONE, .is_defined = TRUE };
  while (*start == '(' && hl_is_digit (*close))
    close++;

  if (close > start + 1 && *close == ')' && hl_scan_number (start + 1, &id) != NULL)
    {
      const char *text = hl_skip_blanks (close + 1);
      HlCallgrindName *known;
      guint32 name;

      hl_callgrind_ids_prefetch (ids, id);
      name = text < end ? intern_name (self, text, end, is_function) : HL_NONE;
      known = hl_callgrind_ids_find (ids, id);
      if (text < end)
        {
          if (known != NULL && known->text != name)
            hl_callgrind_flush_repeats (self);
          self->body.callee_entry = NULL;
          if (self->log != NULL)
            log_id (self, self->log->defined, ids, id, name);
          return hl_callgrind_ids_define (ids, id, name);
        }
      if (known != NULL)
        return known;
      if (self->log != NULL)
        {
          self->body.callee_entry = NULL;
          name = hl_builder_add_placeholder (self->builder);
          log_id (self, self->log->borrowed, ids, id, name);
          return hl_callgrind_ids_define (ids, id, name);
        }

      hl_callgrind_remark (self, _ ("the name %.*s was never defined"), (int)(close + 1 - start),
                           start);
      if (!is_function)
        return scratch;
    }

  scratch->text = intern_name (self, start, end, is_function);
  return scratch;
}

/* Moves CURSOR to the LF. */
G_ALWAYS_INLINE static inline HlCallgrindName *
parse_name (HlCallgrindParser *self,
            const char **cursor,
            HlCallgrindIds *ids,
            HlCallgrindName *scratch)
{
  const char *p = *cursor;
  guint64 id;

  if (p[0] == '(' && (p = hl_scan_number (p + 1, &id)) != NULL && STARTS_WITH (p, ")\n"))
    {
      HlCallgrindName *name = hl_callgrind_ids_find (ids, id);

      if (G_LIKELY (name != NULL))
        {
          *cursor = p + 1;
          return name;
        }
    }
  return parse_spelled_name (self, cursor, ids, scratch);
}

G_ALWAYS_INLINE static inline const char *
parse_text (HlCallgrindParser *self, const char *p, HlCallgrindIds *ids, guint32 *text)
{
  HlCallgrindName scratch;

  *text = parse_name (self, &p, ids, &scratch)->text;
  return p;
}

G_ALWAYS_INLINE static inline guint32
get_function (HlCallgrindParser *self, HlCallgrindName *name, guint32 file, guint32 object)
{
  guint32 known_name, known_file, known_object;

  if (name->function != 0)
    {
      hl_builder_get_function (self->builder, name->function - 1, &known_name, &known_file,
                               &known_object);
      if (known_file == file && known_object == object)
        return name->function - 1;
    }
  name->function = hl_callgrind_add_function (self->session, name->text, file, object) + 1;
  return name->function - 1;
}

static void
drop_waiting_record (HlCallgrindParser *self)
{
  if (self->body.next != HL_NEXT_DAMAGED_CALL)
    hl_callgrind_warn (self,
                       _ ("the call or jump before this line has no position, and was skipped"));
  self->body.next = HL_NEXT_SELF;
}

G_ALWAYS_INLINE static inline const char *
parse_function (HlCallgrindParser *self, const char *p)
{
  HlCallgrindBody *body = &self->body;
  HlCallgrindName scratch;
  HlCallgrindName *name = parse_name (self, &p, &self->functions, &scratch);

  if (G_UNLIKELY (body->next != HL_NEXT_SELF))
    drop_waiting_record (self);
  body->function_has_records = FALSE;
  if (body->has_function_file)
    body->file = body->function_file;
  body->function = get_function (self, name, body->file, body->object);
  hl_builder_begin_block (self->builder);
  return p;
}

G_ALWAYS_INLINE static inline const char *
parse_callee (HlCallgrindParser *self, const char *p)
{
  HlCallgrindBody *body = &self->body;
  HlCallgrindName *name = parse_name (self, &p, &self->functions, &body->callee);

  body->callee.text = name->text;
  body->callee.is_defined = TRUE;
  body->callee.function = 0;
  body->callee_entry = name;
  return p;
}

/* Positions and costs */

/* A range such as "+15", "-0x20" or ":31" after a position. Costs go to its start. */
static const char *
skip_range (const char *p)
{
  guint64 ignored;

  if (*p == '+' || *p == '-' || *p == ':')
    p = hl_scan_number (p + 1, &ignored);
  return p != NULL && (hl_is_blank (*p) || *p == '\n') ? hl_skip_blanks (p) : NULL;
}

/* Gives the start of the field after the positions. */
G_ALWAYS_INLINE static inline const char *
scan_positions (HlCallgrindParser *self, const char *p, guint n_positions, guint64 *position)
{
  n_positions = MIN (n_positions, HL_MAX_POSITIONS);
#pragma GCC unroll 3
  for (guint column = 0; column < n_positions; column++)
    {
      guint64 base = self->body.position[column];
      char sign = *p;
      guint64 number = 0;

      /* Most are a step of one digit. A branch lets the next field start before this one is read.
       */
      if (sign == '+' && hl_is_digit (p[1]) && p[2] == ' ')
        {
          number = (guint64)(p[1] - '0');
          p += 2;
        }
      else if (sign == '*' || (sign == '0' && p[1] == ' '))
        p++;
      else if ((p = hl_scan_number (p + (sign == '+' || sign == '-'), &number)) == NULL)
        return NULL;
      position[column] = (sign < '0' ? base : 0) + (sign == '-' ? -number : number);

      if (G_LIKELY (p[0] == ' ' && (p[1] > ' ' || p[1] == '\n')))
        p++;
      else if ((p = skip_range (p)) == NULL)
        return NULL;
    }
  return p;
}

G_ALWAYS_INLINE static inline HlPosition
make_position (HlCallgrindParser *self, const guint64 *columns, guint32 file)
{
  guint64 line = self->line_column < 0 ? 0 : columns[self->line_column];

  return (HlPosition){
    .address = self->address_column < 0 ? HL_NO_ADDRESS : columns[self->address_column],
    .file = file,
    .line = line <= HL_MAX_SOURCE_LINE ? (guint32)line : 0,
  };
}

static guint32
intern_in_base (HlCallgrindParser *self, guint32 string)
{
  const char *text = hl_builder_get_string (self->builder, string);

  return text != NULL ? hl_builder_intern (hl_builder_get_base (self->builder), text, -1) : HL_NONE;
}

/* A negative cost in cg_diff's output is one that the older run had more. */
static void
add_decrease (HlCallgrindParser *self, guint32 column, HlCost cost)
{
  HlBuilder *base = hl_builder_get_base (self->builder);
  HlPosition position = { HL_NO_ADDRESS, intern_in_base (self, self->body.file), 0 };
  HlCost costs[HL_MAX_EVENTS] = { 0 };
  guint32 name, file, object;

  hl_builder_get_function (self->builder, self->body.function, &name, &file, &object);
  costs[column] = cost;
  hl_builder_add_cost (base,
                       hl_builder_add_function (base, intern_in_base (self, name),
                                                intern_in_base (self, file),
                                                intern_in_base (self, object), 0),
                       &position, costs);
}

/* The costs from COLUMN on, in any spelling. */
static const char *
parse_remaining_costs (HlCallgrindParser *self, const char *p, guint32 column)
{
  guint64 cost;

  for (; *(p = hl_skip_blanks (p)) != '\n'; column++)
    {
      gboolean is_negative = *p == '-';

      cost = 0;
      p = *p == '.' ? p + 1 : hl_scan_number (p + is_negative, &cost);
      if (p == NULL || !(hl_is_blank (*p) || *p == '\n'))
        return NULL;

      if (is_negative && self->is_difference && self->body.function != HL_NONE
          && self->body.next == HL_NEXT_SELF && column < self->n_columns)
        add_decrease (self, column, cost);
      else if (is_negative && cost > 0 && !self->warned_of_negative_cost)
        {
          hl_callgrind_remark (self, _ ("a cost is negative; such costs count as 0"));
          self->warned_of_negative_cost = TRUE;
        }
      if (column < self->n_columns)
        self->costs[column] = is_negative ? 0 : cost;
      else if (column == self->n_columns)
        hl_callgrind_warn (self,
                           _ ("there are more costs than events; the extra ones were dropped"));
    }
  for (; column < self->n_columns; column++)
    self->costs[column] = 0;
  return p;
}

G_ALWAYS_INLINE static inline const char *
parse_costs (HlCallgrindParser *self, const char *p)
{
  guint32 column = 0;

  while (column < self->n_columns && hl_is_digit (*p))
    {
      const char *end = hl_scan_number (p, &self->costs[column]);

      if (G_UNLIKELY (end == NULL))
        return NULL;
      if (*end == '\n' && column + 1 == self->n_columns)
        return end;
      if (*end != ' ')
        break;
      p = end + 1;
      column++;
    }
  return parse_remaining_costs (self, p, column);
}

static void
start_unnamed_function (HlCallgrindParser *self)
{
  HlCallgrindBody *body = &self->body;

  body->function = hl_callgrind_add_function (
      self->session, hl_builder_intern (self->builder, UNKNOWN_NAME, -1), body->file, body->object);
}

static gboolean
has_any_cost (HlCallgrindParser *self)
{
  for (guint32 column = 0; column < self->n_columns; column++)
    if (self->costs[column] != 0)
      return TRUE;
  return FALSE;
}

/* FALSE, with the block emptied, for a record that has to go to the log itself. */
static gboolean
add_to_block (HlCallgrindParser *self, HlCallgrindNext next, guint32 line)
{
  const HlCallgrindBody *body = &self->body;
  HlXdebugBlock *block = self->block;
  guint32 n_records = block->fill.n_records, name, file, object;
  gboolean is_call = next == HL_NEXT_CALL;
  HlCost memory = self->calls.n_costs > 1 ? self->costs[1] : 0;
  gboolean fits = !self->has_fibers && (self->costs[0] | memory) <= G_MAXUINT32
                  && (is_call ? body->call_count == 1 && n_records > 0
                                    && block->records[n_records - 1].function == body->function
                              : next == HL_NEXT_SELF);

  hl_builder_get_function (self->builder, body->function, &name, &file, &object);
  if (!fits
      || !hl_xdebug_block_add (
          block, &block->fill, -(guint64)is_call, body->function,
          (HlXdebugCall){ is_call ? body->callee.text : name, line, (guint32)self->costs[0] },
          (guint32)memory))
    hl_callgrind_flush_block (self);
  return fits;
}

static void
log_record (HlCallgrindParser *self, HlCallgrindNext next, const HlPosition *position)
{
  const HlCallgrindBody *body = &self->body;

  if (self->block != NULL && add_to_block (self, next, position->line))
    ;
  else if (next == HL_NEXT_SELF)
    hl_xdebug_log_add_function (&self->calls, body->function, position->line, self->costs,
                                hl_callgrind_is_switch (self, body->function));
  else if (next == HL_NEXT_CALL)
    hl_xdebug_log_add_call (&self->calls, body->function, position->line, body->callee.text,
                            body->call_count, self->costs[0]);
  self->calls.is_summed |= next == HL_NEXT_BRANCH || position->address != HL_NO_ADDRESS
                           || position->file != body->function_file;
}

G_ALWAYS_INLINE static inline const char *
parse_cost_line (HlCallgrindParser *self, const char *p, const char *end)
{
  HlCallgrindBody *body = &self->body;
  HlCallgrindNext next = body->next;
  guint64 columns[HL_MAX_POSITIONS] = { 0 };
  const char *costs = scan_positions (self, p, self->n_positions, columns);
  HlPosition position;

  if (costs == NULL || (p = parse_costs (self, costs)) == NULL)
    return NULL;

  for (guint column = 0; column < HL_MAX_POSITIONS; column++)
    body->position[column] = columns[column];
  position = make_position (self, columns, body->file);
  if (G_UNLIKELY (body->function == HL_NONE))
    start_unnamed_function (self);
  if (G_UNLIKELY (!body->function_has_records))
    hl_callgrind_note_use (self, body->function, HL_USE_LISTED);
  body->function_has_records = TRUE;
  body->next = HL_NEXT_SELF;

  if (G_UNLIKELY (self->logs_calls))
    log_record (self, next, &position);
  if (G_UNLIKELY (self->has_fibers)
      && hl_callgrind_is_switch (self, next == HL_NEXT_CALL ? body->call_target : body->function))
    memset (self->costs, 0, self->n_columns * sizeof *self->costs);
  if (next == HL_NEXT_CALL)
    hl_builder_add_call (self->builder, body->function, &position, body->call_target,
                         body->call_count, self->costs);
  else if (next == HL_NEXT_BRANCH)
    hl_builder_add_branch (self->builder, body->function, &position, &body->branch);

  if (next != HL_NEXT_SELF && (next != HL_NEXT_BRANCH || !has_any_cost (self)))
    return p;
  /* Which cost is one too many must not depend on what is still being summed. */
  if (G_UNLIKELY (self->repeats.slots != NULL && (self->costs[0] | self->costs[1]) > G_MAXUINT32))
    hl_callgrind_flush_repeats (self);
  if (!hl_builder_add_cost (self->builder, body->function, &position, self->costs))
    hl_callgrind_warn (
        self, _ ("this cost would take a total past the limit of 64 bits, and was skipped"));
  else if (p[1] == '+' && self->address_column == 0 && self->line_column == 1
           && self->n_positions == 2)
    return hl_callgrind_follow_steps (self, costs, p, end);
  return p;
}

/* Calls and jumps */

G_ALWAYS_INLINE static inline const char *
parse_call (HlCallgrindParser *self, const char *p)
{
  HlCallgrindBody *body = &self->body;
  HlCallgrindUse spelled = body->callee_spelled;

  if (G_UNLIKELY (body->next != HL_NEXT_SELF))
    drop_waiting_record (self);
  body->callee_spelled = 0;

  /* The target is not read: several producers get it wrong. */
  p = hl_scan_number (hl_skip_blanks (p), &body->call_count);
  if (p == NULL || !(hl_is_blank (*p) || *p == '\n') || !body->callee.is_defined)
    {
      body->next = HL_NEXT_DAMAGED_CALL;
      return NULL;
    }

  body->call_target
      = get_function (self, body->callee_entry != NULL ? body->callee_entry : &body->callee,
                      spelled & HL_USE_FILE_SPELLED ? body->callee_file : body->file,
                      spelled & HL_USE_OBJECT_SPELLED ? body->callee_object : body->object);
  hl_callgrind_note_use (self, body->call_target, HL_USE_CALLED | spelled);
  body->next = HL_NEXT_CALL;
  return hl_find_line_end (p);
}

/* Valgrind writes "TAKEN/EXECUTED", and its manual says "EXECUTED TAKEN". */
static const char *
scan_conditional_counts (const char *p, HlBranchCounts *branch)
{
  if (*p == '/')
    return hl_scan_number (p + 1, &branch->executed);
  branch->executed = branch->taken;
  return hl_scan_number (hl_skip_blanks (p), &branch->taken);
}

static const char *
parse_jump (HlCallgrindParser *self, const char *p, HlDetailKind kind)
{
  HlCallgrindBody *body = &self->body;
  HlBranchCounts *branch = &body->branch;
  guint32 file = body->has_jump_file ? body->jump_file : body->file;
  guint32 name = body->jump_name;
  guint64 columns[HL_MAX_POSITIONS] = { 0 };

  if (G_UNLIKELY (body->next != HL_NEXT_SELF))
    drop_waiting_record (self);
  body->has_jump_file = FALSE;
  body->jump_name = HL_NONE;

  *branch = (HlBranchCounts){ .kind = kind, .target_function = HL_NONE };
  p = hl_scan_number (hl_skip_blanks (p), &branch->taken);
  if (p != NULL && kind == HL_DETAIL_CONDITIONAL)
    p = scan_conditional_counts (p, branch);
  if (p == NULL
      || (p = scan_positions (self, hl_skip_blanks (p), self->n_positions, columns)) == NULL)
    return NULL;

  if (name != HL_NONE)
    branch->target_function = hl_callgrind_add_function (self->session, name, file, body->object);
  branch->target = make_position (self, columns, file);
  body->next = HL_NEXT_BRANCH;
  return hl_find_line_end (p);
}

/* Lines */

/* The keys that are rare enough to be tried in turn. P is left alone if it has none of them. */
static gboolean
parse_rare_line (HlCallgrindParser *self, const char **p)
{
  HlCallgrindBody *body = &self->body;

  if (STARTS_WITH (*p, "ob="))
    {
      hl_callgrind_flush_repeats (self);
      *p = parse_text (self, *p + 3, &self->objects, &body->object);
    }
  else if (STARTS_WITH (*p, "jfn="))
    *p = parse_text (self, *p + 4, &self->functions, &body->jump_name);
  else if (STARTS_WITH (*p, "jfi="))
    {
      *p = parse_text (self, *p + 4, &self->files, &body->jump_file);
      body->has_jump_file = TRUE;
    }
  else if (STARTS_WITH (*p, "cob="))
    {
      *p = parse_text (self, *p + 4, &self->objects, &body->callee_object);
      body->callee_spelled |= HL_USE_OBJECT_SPELLED;
    }
  else if (STARTS_WITH (*p, "rcalls="))
    *p = parse_call (self, *p + 7);
  else
    return FALSE;
  return TRUE;
}

static void
skip_damaged_line (HlCallgrindParser *self, const char *start, const char *end)
{
  static const char *const known_keys[]
      = { "ob=",  "fl=",    "fi=",     "fe=",   "fn=",   "cob=", "cfl=", "cfi=",
          "cfn=", "calls=", "rcalls=", "jump=", "jcnd=", "jfi=", "jfn=", NULL };
  int length = (int)MIN (end - start - (end[-1] == '\r'), QUOTED_LENGTH);
  g_autofree char *key = g_strndup (start, MIN (strspn (start, G_CSET_a_2_z) + 1, QUOTED_LENGTH));

  if (self->log == NULL && key[0] != '=' && g_str_has_suffix (key, "=")
      && !g_strv_contains (known_keys, key))
    {
      hl_input_set_line_number (self->input, self->line_number);
      hl_input_count_unread (self->input, key, 1);
    }
  else
    hl_callgrind_warn (self, _ ("“%.*s” cannot be read, and was skipped"), length, start);

  /* It stood where a call's cost was due, so the next cost line is not that. */
  if (self->body.next != HL_NEXT_DAMAGED_CALL
      || !(STARTS_WITH (start, "calls=") || STARTS_WITH (start, "rcalls=")))
    self->body.next = HL_NEXT_SELF;
}

static inline gboolean
starts_cost_line (char c)
{
  const guint64 starters
      = (guint64)0x3ff << '0' | (guint64)1 << '+' | (guint64)1 << '-' | (guint64)1 << '*';

  return (guchar)c < 64 && (starters >> c & 1);
}

/* Whether the line at P is a cost line or "key=…". */
static gboolean
is_body_line (const char *p)
{
  const char *key_end = p;

  while (g_ascii_islower (*key_end))
    key_end++;
  return starts_cost_line (*p) || (key_end > p && *key_end == '=');
}

/* What `convert` keeps of a function's stated calls and total, in a comment for other readers. */
static const char *
parse_stated_costs (HlCallgrindParser *self, const char *p, const char *end)
{
  char *rest;
  guint64 called = g_ascii_strtoull (p, &rest, 10);

  if (self->log != NULL)
    self->has_trouble = TRUE;
  else if (self->body.function != HL_NONE && *rest == ' ' && g_ascii_isdigit (rest[1]))
    hl_builder_state_costs (self->builder, self->body.function, called,
                            g_ascii_strtoull (rest, NULL, 10));
  return end;
}

static const char *
parse_other_line (HlCallgrindParser *self, const char *p)
{
  const char *end = rawmemchr (p, '\n');

  if (strncmp (p, "# stated: ", 10) == 0 && g_ascii_isdigit (p[10]))
    return parse_stated_costs (self, p + 10, end);
  if (p == end || *p == '#' || STARTS_WITH (p, "===="))
    return end;
  return self->log == NULL && hl_callgrind_parse_header (self, p, end) ? end : NULL;
}

G_ALWAYS_INLINE static inline const char *
parse_body_line (HlCallgrindParser *self, const char *p, const char *end)
{
  HlCallgrindBody *body = &self->body;

  if (starts_cost_line (*p))
    return parse_cost_line (self, p, end);
  if (STARTS_WITH (p, "fl="))
    {
      p = parse_text (self, p + 3, &self->files, &body->file);
      body->function_file = body->file;
      body->has_function_file = TRUE;
      return p;
    }
  if (STARTS_WITH (p, "fn="))
    return parse_function (self, p + 3);
  if (STARTS_WITH (p, "cfl=") || STARTS_WITH (p, "cfi="))
    {
      body->callee_spelled |= HL_USE_FILE_SPELLED;
      return parse_text (self, p + 4, &self->files, &body->callee_file);
    }
  if (STARTS_WITH (p, "cfn="))
    return parse_callee (self, p + 4);
  if (STARTS_WITH (p, "calls="))
    return parse_call (self, p + 6);
  if (*p == '\n')
    return p;
  if (STARTS_WITH (p, "jcnd="))
    return parse_jump (self, p + 5, HL_DETAIL_CONDITIONAL);
  if (STARTS_WITH (p, "jump="))
    return parse_jump (self, p + 5, HL_DETAIL_JUMP);
  if (STARTS_WITH (p, "fi=") || STARTS_WITH (p, "fe="))
    return parse_text (self, p + 3, &self->files, &body->file);
  return parse_rare_line (self, &p) ? p : parse_other_line (self, p);
}

const char *
hl_callgrind_parse_span (HlCallgrindParser *self, const char *p, const char *end)
{
  while (p < end)
    {
      const char *line_end;

      if ((STARTS_WITH (p, "\nfl=") || STARTS_WITH (p, "cfl=")) && self->in_body
          && (p = hl_callgrind_sum_repeats (self, p, end)) == end)
        break;

      self->line_number++;
      if (G_UNLIKELY (hl_is_blank (*p)))
        p = hl_skip_blanks (p);

      if (G_UNLIKELY (!self->in_body))
        {
          line_end = self->command != NULL ? rawmemchr (p, '\n') : NULL;
          if (line_end != NULL && hl_callgrind_continue_command (self, p, line_end))
            {
              p = line_end + 1;
              continue;
            }
          if (self->error == NULL && is_body_line (p))
            hl_callgrind_enter_body (self);
          if (self->error != NULL)
            break;
        }

      line_end = parse_body_line (self, p, end);
      if (G_UNLIKELY (line_end == NULL))
        {
          if (self->log != NULL && !is_body_line (p))
            {
              self->line_number--;
              break;
            }
          line_end = rawmemchr (p, '\n');
          skip_damaged_line (self, p, line_end);
        }
      p = line_end + 1;
    }
  return p;
}
