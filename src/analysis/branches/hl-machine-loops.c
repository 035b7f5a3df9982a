/* The loops of machine code and bytecode: their costs, their lines, and the kind of their code. */

#include "analysis/branches/hl-program-loop.h"
#include "analysis/code/hl-bytecode-flow.h"
#include "analysis/code/hl-loop-nest.h"
#include "base/hl-index-table.h"
#include "base/hl-strv.h"
#include "base/hl-text.h"

/* A scalar loop may copy a structure, or set up one vector. In a vector loop, one in so many
 * instructions works on vectors; or, if it only copies or fills, one in so many moves them. */
#define MOST_PER_VECTOR_WORK 8
#define MOST_PER_VECTOR_MOVE 5
/* Of a simple loop, which may be unrolled. */
#define MOST_STEPS 64
#define MOST_BLOCKS 4
#define MOST_DEPTH 16
#define DEPTH_SCORE 8
#define KEYWORD_SCORE ((MOST_DEPTH + 1) * DEPTH_SCORE)
#define LONGEST_BODY 3000

/* What is learnt of a loop from the blocks that lie in none of its inner loops. */
typedef struct
{
  guint n_blocks;
  guint n_exits;
  guint n_steps;
  gboolean has_inner;
  gboolean has_call;

  guint n_decoded;
  guint n_by_work[HL_WORK_VECTOR + 1];
  guint bits_by_work[HL_WORK_VECTOR + 1];
  gboolean has_unknown;

  gboolean has_several_lines; /* as the loop of a macro has not */
  int score;                  /* of its place so far */
  const HlSourceFunction *source;
} Body;

typedef struct
{
  const HlLoopSearch *search;
  const HlFunctionCode *code;
  HlBlocks *blocks;
  HlLoopNest *nest;
  HlProgramLoop *loops; /* these two are indexed as the nest's are */
  Body *bodies;
} Finder;

static gboolean
calls_itself (const HlFunctionCode *code)
{
  for (guint i = 0; i < code->calls->len; i++)
    if (g_array_index (code->calls, HlCallSite, i).callee == code->function)
      return TRUE;
  return FALSE;
}

static HlBlocks *
cut_blocks (const HlLoopSearch *search, const HlFunctionCode *code)
{
  const HlProfile *profile = search->projection->profile;
  g_autoptr (GArray) instructions = NULL;
  g_autoptr (HlBlocks) blocks = NULL;

  if (search->bytecode != NULL)
    instructions = hl_bytecode_list_instructions (profile, search->bytecode[code->function]);
  else if (!hl_profile_counts_jumps (profile))
    instructions = hl_binaries_decode_flow (search->binaries, code, FALSE, NULL);
  else if (calls_itself (code)) /* which may be a jump */
    instructions = hl_binaries_disassemble (search->binaries, code, FALSE, NULL);
  blocks = hl_blocks_new_for_code (profile, code, instructions);
  if (blocks == NULL || instructions != NULL || !blocks->lacks_entry)
    return g_steal_pointer (&blocks);
  /* A return just before the entry looks like falling into it. */
  instructions = hl_binaries_disassemble (search->binaries, code, FALSE, NULL);
  return hl_blocks_new_for_code (profile, code, instructions);
}

static void
add_block (Finder *self, guint32 index, HlProgramLoop *loop, Body *body)
{
  const HlBlock *block = hl_blocks_get (self->blocks, index);

  loop->now.self = hl_cost_add (loop->now.self, block->self);
  loop->now.inclusive = hl_cost_add (loop->now.inclusive, hl_cost_add (block->self, block->calls));
  body->n_blocks++;
  body->n_exits += (self->nest->roles[index] & HL_LOOP_ROLE_EXIT) != 0;
  body->n_steps += block->n_steps;
  for (guint32 i = block->first_step; i < block->first_step + block->n_steps; i++)
    {
      const HlStep *step = hl_blocks_get_step (self->blocks, i);

      body->has_call |= step->is_call
                        || (step->instruction != NULL && step->instruction->flow == HL_FLOW_CALL);
    }
}

static void
add_costs (Finder *self)
{
  const GArray *calls = self->code->calls;
  gboolean has_calls = hl_profile_has (self->blocks->profile, HL_HAS_CALLS);

  for (guint32 b = 0, c = 0; b < self->blocks->blocks->len; b++)
    {
      const HlBlock *block = hl_blocks_get (self->blocks, b);
      guint32 index = self->nest->loop_of[b];

      if (index == HL_NONE)
        continue;
      add_block (self, b, &self->loops[index], &self->bodies[index]);
      self->loops[index].is_lower_bound |= self->bodies[index].has_call && !has_calls;
      for (; c < calls->len && g_array_index (calls, HlCallSite, c).place.address < block->end; c++)
        self->loops[index].is_lower_bound
            |= g_array_index (calls, HlCallSite, c).is_nested && self->bodies[index].has_call
               && g_array_index (calls, HlCallSite, c).place.address >= block->address;
    }
}

/* Whether a block is in a loop, and as far as that is known runs in most of its iterations. */
static gboolean
is_usual (const Finder *self, guint32 block)
{
  guint32 loop = self->nest->loop_of[block];

  return loop != HL_NONE
         && hl_blocks_get (self->blocks, block)->executed
                >= (hl_loop_nest_get (self->nest, loop)->iterations + 1) / 2;
}

/* Where jumps are counted, only these need the binary. */
static GArray *
decode_usual_blocks (const Finder *self)
{
  g_autoptr (GArray) spots = g_array_new (FALSE, FALSE, sizeof (HlSpot));
  HlFunctionCode part = *self->code;

  part.spots = spots;
  for (guint32 b = 0; b < self->blocks->blocks->len; b++)
    {
      const HlBlock *block = hl_blocks_get (self->blocks, b);

      for (guint32 i = 0; i < block->n_steps && is_usual (self, b); i++)
        g_array_append_vals (
            spots, &(HlSpot){ hl_blocks_get_step (self->blocks, block->first_step + i)->place }, 1);
    }
  return hl_binaries_disassemble (self->search->binaries, &part, FALSE, NULL);
}

static void
add_instructions (Finder *self)
{
  g_autoptr (GArray) instructions = self->blocks->instructions != NULL
                                        ? g_array_ref (self->blocks->instructions)
                                        : decode_usual_blocks (self);

  for (guint32 i = 0, b = 0; instructions != NULL && i < instructions->len; i++)
    {
      const HlInstruction *instruction = &g_array_index (instructions, HlInstruction, i);
      Body *body;

      while (b + 1 < self->blocks->blocks->len
             && hl_blocks_get (self->blocks, b + 1)->address <= instruction->address)
        b++;
      if (!is_usual (self, b) || instruction->work == HL_WORK_PADDING)
        continue;
      body = &self->bodies[self->nest->loop_of[b]];
      body->n_decoded++;
      body->has_unknown |= instruction->length == 0;
      body->n_by_work[instruction->work]++;
      body->bits_by_work[instruction->work]
          = MAX (body->bits_by_work[instruction->work], instruction->vector_bits);
    }
}

static guint32
get_vector_bits (const Body *body)
{
  guint n_works = body->n_by_work[HL_WORK_VECTOR], n_moves = body->n_by_work[HL_WORK_VECTOR_MOVE];

  if (n_works > 0 && (n_works + n_moves) * MOST_PER_VECTOR_WORK >= body->n_decoded)
    return body->bits_by_work[HL_WORK_VECTOR];
  if (n_moves > 0 && n_moves * MOST_PER_VECTOR_MOVE >= body->n_decoded && !body->has_call
      && !body->has_inner && body->n_blocks <= body->n_exits)
    return body->bits_by_work[HL_WORK_VECTOR_MOVE];
  return body->n_decoded == 0 || body->has_unknown ? HL_NONE : 0;
}

static HlCodePlace
get_place (const Finder *self, const HlStep *step)
{
  const char *home = self->search->projection->functions[self->code->function].home;
  HlCodePlace found = { 0 };

  if (!self->blocks->has_runs)
    found = hl_binaries_find_place (self->search->lines, self->code->function, step->place.address,
                                    G_MAXUINT);
  /* A line of another file was inlined. */
  return found.place.line != 0
             ? found
             : (HlCodePlace){
                 step->place, NULL,
                 g_strcmp0 (hl_path_get_base (step->place.file), hl_path_get_base (home)) != 0
               };
}

static gboolean
opens_loop (const char *text)
{
  static const char *const keywords[] = { "for", "while", "do", "loop", "DO", "repeat" };

  while (text != NULL && *text != '\0' && !g_str_has_prefix (text, "//")
         && !g_str_has_prefix (text, "/*"))
    {
      gsize length = 0;

      while (g_ascii_isalnum (text[length]) || text[length] == '_')
        length++;
      for (guint i = 0; i < G_N_ELEMENTS (keywords) && length > 0; i++)
        if (strlen (keywords[i]) == length && strncmp (text, keywords[i], length) == 0)
          return TRUE;
      text += MAX (length, 1);
    }
  return FALSE;
}

/* All jumps of "while (is_space (*p))" may be those of the function that it tests with. */
static gboolean
move_to_calling_loop (const Finder *self, HlCodePlace *found)
{
  for (guint depth = self->blocks->has_runs ? 0 : found->depth; depth-- > 0;)
    {
      HlCodePlace caller = hl_binaries_find_place (self->search->lines, self->code->function,
                                                   found->place.address, depth);

      if (opens_loop (
              hl_sources_get_line (self->search->sources, caller.place.file, caller.place.line)))
        {
          *found = caller;
          return TRUE;
        }
    }
  return FALSE;
}

/* A loop's line is that of a jump that ends or repeats it. Of several, the source tells which; and
 * without that, the first one of the outermost inlined function is most likely. */
static void
offer_place (Finder *self, guint32 block)
{
  HlProgramLoop *loop = &self->loops[self->nest->loop_of[block]];
  Body *body = &self->bodies[self->nest->loop_of[block]];
  HlLoopRoles roles = self->nest->roles[block];
  HlCodePlace found = get_place (self, hl_blocks_get_last_step (self->blocks, block));
  HlPlace place = found.place;
  int score = 1 + ((roles & HL_LOOP_ROLE_EXIT) != 0) * 2 + ((roles & HL_LOOP_ROLE_LATCH) != 0)
              + (MOST_DEPTH - (int)MIN (found.depth, MOST_DEPTH)) * DEPTH_SCORE;

  if (place.line == 0)
    return;
  body->has_several_lines |= body->score > 0 && place.line != loop->place.line;
  if (opens_loop (hl_sources_get_line (self->search->sources, place.file, place.line)))
    score = KEYWORD_SCORE + 1 + ((roles & HL_LOOP_ROLE_EXIT) != 0);
  else if (move_to_calling_loop (self, &found))
    {
      place = found.place;
      score = KEYWORD_SCORE;
    }
  if (score < body->score
      || (score == body->score
          && (place.file != loop->place.file || place.line >= loop->place.line)))
    return;
  body->score = score;
  body->source = found.source;
  loop->place.file = place.file;
  loop->place.line = place.line;
}

/* A compiler may give the jumps no line. */
static void
fall_back_on_any_place (Finder *self, guint32 index)
{
  const HlBlock *block = hl_blocks_get (self->blocks, index);
  HlProgramLoop *loop = &self->loops[self->nest->loop_of[index]];

  for (guint32 i = block->n_steps; i-- > 0 && loop->place.line == 0;)
    {
      HlPlace place = hl_blocks_get_step (self->blocks, block->first_step + i)->place;

      loop->place.file = place.line != 0 ? place.file : loop->place.file;
      loop->place.line = place.line;
    }
}

static gboolean
opens_endless_loop (const char *text)
{
  g_autoptr (GString) dense = g_string_new (NULL);

  for (; *text != '\0' && dense->len < 16; text++)
    if (!g_ascii_isspace (*text))
      g_string_append_c (dense, *text);
  return hl_strv_has_prefix_of (
      HL_STRV ("for(;;)", "while(1)", "while(true)", "while(TRUE)", "loop{", "for{"), dense->str);
}

/* Such a loop has no code of its own, so only the indentation of its jumps leads to it. */
static void
move_to_endless_loop (const Finder *self, HlProgramLoop *loop, const HlProgramLoop *outer)
{
  gsize indent = G_MAXSIZE;

  for (guint32 line = loop->place.line; line > 0 && loop->place.line - line < LONGEST_BODY; line--)
    {
      const char *text = hl_sources_get_line (self->search->sources, loop->place.file, line);
      gsize own = text != NULL ? strspn (text, " \t") : 0;

      if (text == NULL || (own == 0 && (*text == '{' || *text == '}')))
        return;
      if (own >= indent || own == 0 || !g_ascii_isalpha (text[own]))
        continue;
      indent = own;
      if (opens_endless_loop (text) && (outer == NULL || outer->place.line != line))
        loop->place.line = line;
      if (opens_loop (text))
        return;
    }
}

/* Finds the function whose source has the loop, and the profile's own string for the file. */
static void
name_loop (const Finder *self, HlProgramLoop *loop, const HlSourceFunction *source)
{
  const HlFunction *functions = self->search->projection->functions;
  const GSList *namesakes = source != NULL && source->name != NULL && self->search->by_name != NULL
                                ? g_hash_table_lookup (self->search->by_name, source->name)
                                : NULL;

  for (; namesakes != NULL; namesakes = namesakes->next)
    {
      guint32 function = GPOINTER_TO_UINT (namesakes->data);

      if (g_strcmp0 (hl_path_get_base (functions[function].home), hl_path_get_base (source->file))
          == 0)
        loop->function = function;
    }
  for (guint i = 0; source != NULL && hl_function_code_get_place (self->code, i) != NULL; i++)
    if (g_strcmp0 (hl_function_code_get_place (self->code, i)->file, loop->place.file) == 0)
      {
        loop->place.file = hl_function_code_get_place (self->code, i)->file;
        break;
      }
}

/* A loop also has the set-up of its inner loops, so their lines are struck off first. */
static void
add_remarks (Finder *self, guint32 index)
{
  HlProgramLoop *loop = &self->loops[index];
  g_auto (HlIndexTable) lines = { 0 };
  HlPlace entry = get_place (self, hl_blocks_get_step (self->blocks, 0)).place;

  /* Reloading an argument has the line of the function's head. */
  hl_index_table_intern (&lines, (guintptr)entry.file, entry.line);
  hl_remark_choice_offer_line (&loop->remarks, self->search->projection, &loop->place);
  for (int is_own = FALSE; is_own <= TRUE; is_own++)
    for (guint32 b = 0; b < self->blocks->blocks->len; b++)
      {
        const HlBlock *block = hl_blocks_get (self->blocks, b);

        if ((self->nest->loop_of[b] == index) != is_own
            || !hl_loop_nest_holds (self->nest, index, b))
          continue;
        for (guint32 i = block->first_step; i < block->first_step + block->n_steps; i++)
          {
            HlPlace place = get_place (self, hl_blocks_get_step (self->blocks, i)).place;
            guint32 n_known = lines.size;

            if (hl_index_table_intern (&lines, (guintptr)place.file, place.line) == n_known
                && is_own)
              hl_remark_choice_offer_line (&loop->remarks, self->search->projection, &place);
          }
      }

  /* Each copy of a loop has remarks of its own, and so has the scalar rest of a vector loop. */
  if (loop->vector_bits != 0 && loop->vector_bits != HL_NONE)
    {
      hl_remark_choice_drop (&loop->remarks, HL_REMARK_SCALAR_REASON);
      hl_remark_choice_drop (&loop->remarks, HL_REMARK_SCALAR);
    }
}

static void
start_loops (Finder *self, guint32 first)
{
  gboolean has_counts = self->blocks->has_counts;

  for (guint32 i = 0; i < self->nest->loops->len; i++)
    {
      const HlNestedLoop *loop = hl_loop_nest_get (self->nest, i);

      self->loops[i] = (HlProgramLoop){
        .function = self->code->function,
        .place = { self->search->projection->functions[self->code->function].home, 0,
                   hl_blocks_get (self->blocks, loop->header)->address },
        .parent = loop->parent != HL_NONE ? first + loop->parent : HL_NONE,
        .depth = loop->depth,
        .now.entered = has_counts ? loop->entered : HL_UNKNOWN_COUNT,
        .now.iterations = has_counts ? loop->iterations : HL_UNKNOWN_COUNT,
      };
      if (loop->parent != HL_NONE)
        self->bodies[loop->parent].has_inner = TRUE;
    }
}

static void
place_loops (Finder *self)
{
  g_autofree guint8 *is_seen = g_new0 (guint8, self->nest->loops->len);

  /* Most loops around a sample have none themselves, and looking up lines takes time. */
  for (guint32 i = self->nest->loops->len; i-- > 0;)
    {
      is_seen[i] |= self->loops[i].now.inclusive > 0 || self->blocks->has_runs;
      if (hl_loop_nest_get (self->nest, i)->parent != HL_NONE)
        is_seen[hl_loop_nest_get (self->nest, i)->parent] |= is_seen[i];
    }
  for (guint32 b = 0; b < self->blocks->blocks->len; b++)
    if (self->nest->roles[b] != 0 && is_seen[self->nest->loop_of[b]])
      offer_place (self, b);
  for (guint32 b = 0; b < self->blocks->blocks->len; b++)
    if (self->nest->loop_of[b] != HL_NONE)
      fall_back_on_any_place (self, b);
}

gboolean
hl_machine_loops_find (const HlLoopSearch *search, const HlFunctionCode *code, GArray *loops)
{
  g_autoptr (HlBlocks) blocks = cut_blocks (search, code);
  g_autoptr (HlLoopNest) nest = blocks != NULL ? hl_loop_nest_new (blocks) : NULL;
  g_autofree Body *bodies = NULL;
  guint32 first = loops->len;
  Finder finder;

  if (nest == NULL || nest->loops->len == 0)
    return nest != NULL;
  g_array_set_size (loops, first + nest->loops->len);
  bodies = g_new0 (Body, nest->loops->len);
  finder = (Finder){ search, code, blocks, nest, hl_program_loop_at (loops, first), bodies };
  start_loops (&finder, first);
  add_costs (&finder);
  place_loops (&finder);
  if (search->bytecode == NULL)
    add_instructions (&finder);

  for (guint32 i = 0; i < nest->loops->len; i++)
    {
      HlProgramLoop *loop = &finder.loops[i];
      const Body *body = &bodies[i];

      loop->vector_bits = get_vector_bits (body);
      loop->is_simple = !body->has_inner && !body->has_call && body->n_steps <= MOST_STEPS
                        && body->n_blocks - body->n_exits < MOST_BLOCKS
                        && body->n_by_work[HL_WORK_FOLLOW] == 0;
      if (body->score < KEYWORD_SCORE && body->has_several_lines)
        move_to_endless_loop (&finder, loop,
                              loop->parent != HL_NONE ? hl_program_loop_at (loops, loop->parent)
                                                      : NULL);
      name_loop (&finder, loop, body->source);
      if (hl_loop_search_remarks_on (search, loop))
        add_remarks (&finder, i);
    }
  return TRUE;
}
