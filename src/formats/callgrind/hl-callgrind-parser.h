/* What the files of the Callgrind reader share. */

#pragma once

#include "formats/callgrind/hl-callgrind-ids.h"
#include "formats/callgrind/hl-callgrind-repeats.h"
#include "formats/callgrind/hl-xdebug-block.h"
#include "formats/input/hl-input.h"

#define HL_MAX_POSITIONS 3

/* What the files say of a function, by the builder's index. */
typedef enum
{
  HL_USE_LISTED = 1 << 0,
  HL_USE_CALLED = 1 << 1,
  HL_USE_FILE_SPELLED = 1 << 2, /* by a call to it */
  HL_USE_OBJECT_SPELLED = 1 << 3,
  HL_USE_PLACE_UNKNOWN = 1 << 4, /* in a range: its name may hold a place */
} HlCallgrindUse;

/* What lasts over all the files of a profile. */
typedef struct
{
  HlBuilder *builder;
  GArray *uses;           /* an HlCallgrindUse in each byte */
  HlIndexTable threads;   /* by number; the indexes are the builder's */
  GHashTable *long_names; /* of events */
  GHashTable *units;      /* likewise: "1000ns" or "1bytes" */
  gboolean is_xdebug;
  gboolean is_xdebug_2;
  gboolean has_other_creator; /* than Callgrind */
  gboolean is_range;
  gboolean wants_only_totals; /* see HlReadOptions */
  GPtrArray *paths; /* the HlCallPaths of each part so far; NULL if unwanted, or one had none */
} HlCallgrindSession;

/* What the next cost line stands for. */
typedef enum
{
  HL_NEXT_SELF,
  HL_NEXT_CALL,
  HL_NEXT_BRANCH,
  HL_NEXT_DAMAGED_CALL,
} HlCallgrindNext;

/* The state that body lines change. It starts afresh in each part. */
typedef struct
{
  guint64 position[HL_MAX_POSITIONS];
  guint32 object;
  guint32 function_file;
  gboolean has_function_file;
  guint32 file;
  guint32 function;
  gboolean function_has_records;

  HlCallgrindName callee;        /* is_defined once there was a cfn= */
  HlCallgrindName *callee_entry; /* its entry among the ids, while that is good */
  guint32 callee_file;
  guint32 callee_object;
  HlCallgrindUse callee_spelled;

  guint32 jump_name;
  guint32 jump_file;
  gboolean has_jump_file;

  HlCallgrindNext next;
  gboolean calls_ahead; /* some callee had not been listed when it was called */
  guint32 call_target;
  guint64 call_count;
  HlBranchCounts branch;
} HlCallgrindBody;

/* The header lines of the current part. */
typedef struct
{
  guint32 index;
  guint64 thread;
  gboolean has_events; /* of its own */
  gboolean has_body;
  gboolean has_summary;
  HlCost foretold;    /* the first number of a `summary:` before the body */
  gboolean is_closed; /* by `totals:` */
  GArray *stated_totals;
  guint64 totals_line;
} HlCallgrindPart;

typedef struct
{
  guint64 id;
  guint32 text;
  guint32 table; /* the offset of its HlCallgrindIds in a parser */
} HlCallgrindLoggedId;

typedef struct
{
  guint32 function;
  HlCallgrindUse use;
} HlCallgrindLoggedUse;

/* What a range has to tell, in order, when it is joined. */
typedef struct
{
  GArray *borrowed; /* ids that were defined before it, if at all */
  GArray *defined;
  GArray *uses;
} HlCallgrindLog;

/* One file, or one range of it. */
typedef struct
{
  HlCallgrindSession *session;
  HlBuilder *builder;
  HlInput *input;
  HlCallgrindLog *log;  /* NULL unless this is a range */
  gboolean has_trouble; /* a range, which then has to be read in turn */
  guint64 line_number;
  GError *error;

  gboolean in_body; /* no header line came since the last body line */
  HlCallgrindBody body;
  HlCallgrindIds objects;
  HlCallgrindIds files;
  HlCallgrindIds functions;
  HlCallgrindRepeats repeats;
  HlXdebugLog calls;
  HlXdebugBlock *block; /* on their way there; may be NULL */
  gboolean has_fibers;  /* the name of a switch was spelled */
  gboolean logs_calls;  /* of this part */
  gboolean warned_of_negative_cost;
  gboolean is_like_cachegrind; /* it has only the lines that Cachegrind writes */
  gboolean has_other_lines;
  gboolean is_difference; /* from cg_diff */
  GString *command;       /* while lines may still continue it */

  guint n_positions;
  int address_column; /* -1 if there is none */
  int line_column;
  guint32 n_columns;
  guint32 columns[HL_MAX_EVENTS];
  HlCost costs[HL_MAX_EVENTS];

  HlCallgrindPart part;
  HlPart late; /* header lines that follow a body: they belong to the next part, if one comes */
} HlCallgrindParser;

#define hl_callgrind_tell(self, how, ...)                                                          \
  ((self)->log != NULL ? (void)((self)->has_trouble = TRUE)                                        \
                       : (hl_input_set_line_number ((self)->input, (self)->line_number),           \
                          how ((self)->input, (self)->builder, __VA_ARGS__)))
#define hl_callgrind_warn(self, ...) hl_callgrind_tell (self, hl_input_warn, __VA_ARGS__)
#define hl_callgrind_remark(self, ...) hl_callgrind_tell (self, hl_input_remark, __VA_ARGS__)

static inline guint8 *
hl_callgrind_get_use (HlCallgrindSession *session, guint32 function)
{
  return &g_array_index (session->uses, guint8, function);
}

/* Reads the parser's input. */
void hl_callgrind_ranges_read (HlCallgrindParser *self);

static inline void
hl_callgrind_note_use (HlCallgrindParser *self, guint32 function, HlCallgrindUse use)
{
  guint8 *uses = hl_callgrind_get_use (self->session, function);

  self->body.calls_ahead |= (use & HL_USE_CALLED) && !(*uses & HL_USE_LISTED);
  if (self->log != NULL && (use & ~*uses))
    g_array_append_vals (self->log->uses, &(HlCallgrindLoggedUse){ function, use }, 1);
  *uses |= use;
}

static inline gboolean
hl_callgrind_is_switch (HlCallgrindParser *self, guint32 function)
{
  guint32 name, file, object;

  if (G_LIKELY (!self->has_fibers))
    return FALSE;
  hl_builder_get_function (self->builder, function, &name, &file, &object);
  return hl_xdebug_is_switch (hl_builder_get_string (self->builder, name));
}

static inline void
hl_callgrind_flush_block (HlCallgrindParser *self)
{
  if (self->block != NULL)
    hl_xdebug_block_flush (self->block, &self->calls, self->builder);
}

static inline void
hl_callgrind_begin_log (HlCallgrindParser *self, gboolean is_for_totals)
{
  self->logs_calls = TRUE;
  self->calls.is_for_totals = is_for_totals;
  self->calls.n_costs = is_for_totals ? 1 : self->n_columns;
  if (self->calls.n_costs <= HL_XDEBUG_BLOCK_COSTS)
    self->block = hl_xdebug_block_new ();
}

static inline void
hl_callgrind_end_block (HlCallgrindParser *self)
{
  hl_callgrind_flush_block (self);
  g_clear_pointer (&self->block, hl_xdebug_block_free);
}

/* Gives where it stopped: before END if it set the parser's error, or a range met a header line. */
const char *hl_callgrind_parse_span (HlCallgrindParser *self, const char *start, const char *end);

/* Sums the whole records from P on that it can, and gives the line after them. */
const char *hl_callgrind_sum_repeats (HlCallgrindParser *self, const char *p, const char *end);
/* Hands those sums to the builder. Due when the part ends, or the same text changes its meaning. */
void hl_callgrind_flush_repeats (HlCallgrindParser *self);

/* After a self cost at an address and a line, whose text runs from COSTS to the LF at LINE_END:
 * takes the lines before END that differ only in their address, and gives the last one's LF. */
const char *hl_callgrind_follow_steps (HlCallgrindParser *self,
                                       const char *costs,
                                       const char *line_end,
                                       const char *end);

/* Parts and their header lines. FALSE if the line from START to the LF at END is not one. */
gboolean hl_callgrind_parse_header (HlCallgrindParser *self, const char *start, const char *end);
/* Whether that line goes on with `cmd:`, as after an argument with a newline. Takes it if so. */
gboolean
hl_callgrind_continue_command (HlCallgrindParser *self, const char *start, const char *end);
gboolean hl_callgrind_line_ends_command (const char *line);
/* The colon of a "key: value" line, or NULL. */
const char *hl_callgrind_find_colon (const char *line);
void hl_callgrind_begin_part (HlCallgrindParser *self);
void hl_callgrind_enter_body (HlCallgrindParser *self);
void hl_callgrind_end_file (HlCallgrindParser *self);

guint32
hl_callgrind_add_function (HlCallgrindSession *session, guint32 name, guint32 file, guint32 object);
/* Finds the part of a new function's name that is not its place in the source. */
void hl_callgrind_find_base (HlCallgrindSession *session, guint32 function);
/* The builder's thread with this number, added if it is new. */
guint32 hl_callgrind_add_thread (HlCallgrindSession *session, guint64 number);
/* Sends calls that left out the callee's file or object to the one function that fits. */
void hl_callgrind_resolve_callees (HlCallgrindSession *session);

/* See HlReaderClass.find_siblings. */
void hl_callgrind_find_siblings (const char *path, GPtrArray *paths);
