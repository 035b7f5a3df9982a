#include "analysis/code/hl-blocks.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-index-table.h"
#include "analysis/code/hl-bytecode-flow.h"

/* In bytes. Valgrind counts the instructions of a request to it as one. */
#define LONGEST_STEP 20
#define MOST_THROWING_CALLS 64

static gboolean
counts_branches (const HlBlocks *self)
{
  return self->has_counts || hl_profile_has (self->profile, HL_HAS_BYTECODE);
}

/* The step that holds ADDRESS, or HL_NONE. */
static guint32
find_step (const HlBlocks *self, guint64 address)
{
  guint index = hl_places_find (self->steps, address);
  const HlStep *before = index > 0 ? hl_blocks_get_step (self, index - 1) : NULL;

  if (index < self->steps->len && hl_blocks_get_step (self, index)->place.address == address)
    return index;
  return before != NULL && before->instruction != NULL
                 && address - before->place.address < before->instruction->length
             ? index - 1
             : HL_NONE;
}

/* With counted jumps, what ran is all there is to draw. */
static void
list_steps (HlBlocks *self)
{
  const GArray *spots = self->code->spots;
  guint n_instructions = self->instructions != NULL ? self->instructions->len : 0;

  for (guint i = 0; i < n_instructions; i++)
    {
      const HlInstruction *instruction = &g_array_index (self->instructions, HlInstruction, i);
      const HlSpot *spot = hl_places_lookup (spots, instruction->address);
      HlPlace place = { instruction->file, instruction->line, instruction->address };

      if (spot != NULL || !self->has_counts)
        g_array_append_vals (
            self->steps,
            &(HlStep){ spot != NULL && place.line == 0 ? spot->place : place, instruction }, 1);
    }
  for (guint i = 0, n_spots = hl_places_find (spots, HL_NO_ADDRESS); i < n_spots; i++)
    {
      const HlSpot *spot = &g_array_index (spots, HlSpot, i);
      gboolean is_new
          = n_instructions == 0 && (i == 0 || spot->place.address != spot[-1].place.address);
      guint32 step = is_new ? HL_NONE : find_step (self, spot->place.address);

      if (is_new)
        step = g_array_append_vals (self->steps, &(HlStep){ spot->place }, 1)->len - 1;
      if (step == HL_NONE)
        continue;
      hl_blocks_get_step (self, step)->self
          = hl_cost_add (hl_blocks_get_step (self, step)->self, spot->self);
      if (self->has_runs)
        hl_blocks_get_step (self, step)->runs
            = hl_cost_add (hl_blocks_get_step (self, step)->runs, spot->runs);
    }
}

/* Callgrind takes a jump to a function's first instruction for a call. */
static gboolean
jumps_to_entry (const HlBlocks *self, const HlCallSite *call, guint32 step)
{
  const HlInstruction *instruction = hl_blocks_get_step (self, step)->instruction;

  return self->has_counts && call->callee == self->code->function && instruction != NULL
         && instruction->flow != HL_FLOW_CALL && instruction->target != HL_NO_ADDRESS;
}

/* Callgrind adds the instructions of a linker's stub to the call that goes through it, so a call's
 * own count tells better how often it ran. */
static void
add_calls (HlBlocks *self)
{
  g_autofree guint64 *counts = g_new0 (guint64, self->steps->len + 1);

  for (guint i = 0; i < self->code->calls->len; i++)
    {
      const HlCallSite *call = &g_array_index (self->code->calls, HlCallSite, i);
      guint32 step = find_step (self, call->place.address);

      if (step == HL_NONE)
        continue;
      counts[step] = hl_cost_add (counts[step], call->count);
      if (jumps_to_entry (self, call, step))
        continue;
      hl_blocks_get_step (self, step)->is_call = TRUE;
      self->has_nested_calls |= call->is_nested;
      if (!call->is_nested)
        hl_blocks_get_step (self, step)->calls
            = hl_cost_add (hl_blocks_get_step (self, step)->calls, call->cost);
    }
  for (guint i = 0; i < self->steps->len && self->has_runs; i++)
    {
      HlStep *step = hl_blocks_get_step (self, i);

      if (counts[i] > 0
          && (step->instruction == NULL || step->instruction->flow != HL_FLOW_CONDITIONAL))
        step->runs = MIN (step->runs, counts[i]);
    }
}

/* Whether the step before it can run on into STEP, as far as the binary tells. */
static gboolean
may_follow (const HlBlocks *self, guint32 step)
{
  const HlInstruction *last = hl_blocks_get_step (self, step - 1)->instruction;

  if (last == NULL)
    return hl_blocks_get_step (self, step)->place.address
               - hl_blocks_get_step (self, step - 1)->place.address
           <= LONGEST_STEP;
  return last->flow != HL_FLOW_JUMP && !last->is_return
         && (last->length == 0
             || last->address + last->length >= hl_blocks_get_step (self, step)->place.address);
}

typedef struct
{
  guint32 from; /* steps */
  guint32 to;   /* HL_NONE if it leaves the function */
  guint64 count;
} Jump;

static GArray *
list_jumps (const HlBlocks *self)
{
  GArray *jumps = g_array_new (FALSE, FALSE, sizeof (Jump));

  for (guint32 i = 0; i < self->steps->len && !self->has_counts; i++)
    {
      const HlInstruction *instruction = hl_blocks_get_step (self, i)->instruction;

      if (instruction->flow == HL_FLOW_JUMP || instruction->flow == HL_FLOW_CONDITIONAL)
        g_array_append_vals (jumps, &(Jump){ i, find_step (self, instruction->target) }, 1);
      for (guint j = 0; instruction->arms != NULL && j < instruction->arms->len; j++)
        g_array_append_vals (
            jumps, &(Jump){ i, find_step (self, g_array_index (instruction->arms, guint64, j)) },
            1);
    }
  for (guint i = 0; i < self->code->branches->len && counts_branches (self); i++)
    {
      const HlBranch *branch = &g_array_index (self->code->branches, HlBranch, i);
      guint32 from = find_step (self, branch->place.address);

      for (guint j = 0; j < branch->n_arms && from != HL_NONE; j++)
        {
          const HlBranchArm *arm = hl_branch_get_arm (branch, j);

          if (arm->count > 0 || !self->has_counts)
            g_array_append_vals (
                jumps, &(Jump){ from, find_step (self, arm->target.address), arm->count }, 1);
        }
    }
  for (guint i = 0; i < self->code->calls->len; i++)
    {
      const HlCallSite *call = &g_array_index (self->code->calls, HlCallSite, i);
      guint32 from = find_step (self, call->place.address);

      if (from != HL_NONE && jumps_to_entry (self, call, from))
        g_array_append_vals (
            jumps,
            &(Jump){ from, find_step (self, hl_blocks_get_step (self, from)->instruction->target),
                     call->count },
            1);
    }
  return jumps;
}

/* The dynamic linker's work adds a call to those made from an instruction, but a call cannot run
 * more often than it is reached. */
static void
limit_runs_of_calls (HlBlocks *self, const GArray *jumps)
{
  g_autofree guint64 *entering = g_new0 (guint64, self->steps->len);
  g_autofree guint64 *leaving = g_new0 (guint64, self->steps->len);

  for (guint i = 0; i < jumps->len; i++)
    {
      const Jump *jump = &g_array_index (jumps, Jump, i);

      leaving[jump->from] = hl_cost_add (leaving[jump->from], jump->count);
      if (jump->to != HL_NONE)
        entering[jump->to] = hl_cost_add (entering[jump->to], jump->count);
    }
  for (guint32 i = 1; i < self->steps->len; i++)
    {
      HlStep *step = hl_blocks_get_step (self, i);
      guint64 reached = entering[i];

      if (may_follow (self, i))
        reached = hl_cost_add (reached, step[-1].runs - MIN (step[-1].runs, leaving[i - 1]));
      if (step->is_call && reached > 0)
        step->runs = MIN (step->runs, reached);
    }
}

/* Gives the block of each step. */
static guint32 *
cut_blocks (HlBlocks *self, const GArray *jumps)
{
  guint32 *block_of = g_new0 (guint32, self->steps->len + 1);
  g_autofree guint8 *leads = g_new0 (guint8, self->steps->len + 1);

  for (guint i = 0; i < jumps->len; i++)
    {
      const Jump *jump = &g_array_index (jumps, Jump, i);

      leads[jump->from + 1] = TRUE;
      if (jump->to != HL_NONE)
        leads[jump->to] = TRUE;
    }
  for (guint32 i = 0; i < self->steps->len; i++)
    {
      const HlStep *step = hl_blocks_get_step (self, i);
      HlBlock *block;

      if (i == 0 || leads[i] || !may_follow (self, i) || step->runs != step[-1].runs)
        g_array_append_vals (
            self->blocks,
            &(HlBlock){ step->place.address, .executed = step->runs, .first_step = i }, 1);
      block = hl_blocks_get (self, block_of[i] = self->blocks->len - 1);
      block->n_steps++;
      block->end = step->place.address
                   + (step->instruction != NULL ? MAX (step->instruction->length, 1) : 1);
      block->self = hl_cost_add (block->self, step->self);
      block->calls = hl_cost_add (block->calls, step->calls);
    }
  for (guint32 i = 0; i < self->blocks->len && counts_branches (self); i++)
    hl_blocks_get (self, i)->branch
        = hl_places_lookup (self->code->branches, hl_blocks_get_last_step (self, i)->place.address);
  return block_of;
}

static void
add_edge (HlBlocks *self, HlIndexTable *index, guint32 from, guint32 to, guint64 count)
{
  guint32 at = hl_index_table_intern (index, from, to);
  HlBlockEdge *edge;

  if (at == self->edges->len)
    g_array_append_vals (self->edges, &(HlBlockEdge){ from, to }, 1);
  edge = &g_array_index (self->edges, HlBlockEdge, at);
  edge->count = hl_cost_add (edge->count, count);
}

static int
compare_edges (gconstpointer first, gconstpointer second)
{
  const HlBlockEdge *a = first, *b = second;

  return HL_COMPARE (hl_pair (a->from, a->to), hl_pair (b->from, b->to));
}

/* No record tells how an exception comes to its handler. Where that leads back to a call that did
 * not always return, it is a later block that nothing else leads to. The function's entry is such a
 * block too, but an earlier one. LEFT and UNEXPLAINED are the runs of each block that no edge has.
 */
static void
connect_handlers (HlBlocks *self, HlIndexTable *index, guint64 *left, guint64 *unexplained)
{
  guint32 n_blocks = self->blocks->len, n_calls = 0;
  g_autofree guint64 *caught = g_new0 (guint64, n_blocks);

  for (guint32 call = 0; call < n_blocks && n_calls < MOST_THROWING_CALLS; call++)
    {
      g_autofree guint8 *leads_back = NULL;
      gboolean has_entry = FALSE;

      if (left[call] == 0 || left[call] == hl_blocks_get (self, call)->executed
          || !hl_blocks_get_last_step (self, call)->is_call)
        continue;
      n_calls++;
      leads_back = hl_block_edges_flag_connected (self->edges, n_blocks, call, TRUE);
      for (guint32 i = 0; i <= call; i++)
        has_entry |= leads_back[i] && unexplained[i] > 0;
      for (guint32 i = call + 1; i < n_blocks && has_entry; i++)
        {
          guint64 count = MIN (left[call], unexplained[i] - caught[i]);

          if (count == 0 || !leads_back[i] || unexplained[i] < hl_blocks_get (self, i)->executed)
            continue;
          add_edge (self, index, call, i, count);
          caught[i] += count;
          left[call] -= count;
        }
    }
  for (guint32 i = 0; i < n_blocks; i++)
    unexplained[i] -= caught[i];
}

/* No record tells of a return or of falling through. What falls through is what one block has left
 * after its jumps, as far as the next has runs that no jump explains. Where those differ, a handler
 * may follow a return, so ONLY_SURE leaves that for later. */
static void
connect_neighbours (
    HlBlocks *self, HlIndexTable *index, guint64 *left, guint64 *unexplained, gboolean only_sure)
{
  for (guint32 i = 1; i < self->blocks->len; i++)
    {
      guint64 count = self->has_counts ? MIN (left[i - 1], unexplained[i]) : 0;

      if (!may_follow (self, hl_blocks_get (self, i)->first_step)
          || (count == 0 && self->has_counts)
          || (only_sure && left[i - 1] != unexplained[i]
              && !hl_blocks_get_last_step (self, i - 1)->is_call))
        continue;
      add_edge (self, index, i - 1, i, count);
      left[i - 1] -= count;
      unexplained[i] -= count;
    }
}

static void
connect_blocks (HlBlocks *self, const GArray *jumps, const guint32 *block_of)
{
  g_autofree guint64 *left = g_new0 (guint64, self->blocks->len);
  g_autofree guint64 *unexplained = g_new0 (guint64, self->blocks->len);
  g_auto (HlIndexTable) index = { 0 };

  for (guint32 i = 0; i < self->blocks->len; i++)
    left[i] = unexplained[i] = hl_blocks_get (self, i)->executed;
  for (guint i = 0; i < jumps->len; i++)
    {
      const Jump *jump = &g_array_index (jumps, Jump, i);
      guint32 from = block_of[jump->from];

      left[from] -= MIN (left[from], jump->count);
      if (jump->to == HL_NONE)
        continue;
      unexplained[block_of[jump->to]] -= MIN (unexplained[block_of[jump->to]], jump->count);
      add_edge (self, &index, from, block_of[jump->to], jump->count);
    }
  connect_neighbours (self, &index, left, unexplained, self->has_counts);
  if (self->has_counts)
    {
      connect_handlers (self, &index, left, unexplained);
      connect_neighbours (self, &index, left, unexplained, FALSE);
    }
  for (guint32 i = self->blocks->len; self->has_counts && i-- > 0;)
    if (unexplained[i] > 0)
      self->entry = i;
  self->lacks_entry = self->has_counts && unexplained[self->entry] == 0;
  g_array_sort (self->edges, compare_edges);
}

HlBlocks *
hl_blocks_new_for_code (const HlProfile *profile, const HlFunctionCode *code, GArray *instructions)
{
  gboolean is_bytecode = hl_profile_has (profile, HL_HAS_BYTECODE);
  g_autoptr (HlBlocks) self = g_new0 (HlBlocks, 1);
  g_autoptr (GArray) jumps = NULL;
  g_autofree guint32 *block_of = NULL;

  self->profile = profile;
  self->code = code;
  self->instructions = instructions != NULL ? g_array_ref (instructions) : NULL;
  self->steps = g_array_sized_new (FALSE, FALSE, sizeof (HlStep), code->spots->len);
  self->blocks = g_array_new (FALSE, FALSE, sizeof (HlBlock));
  self->edges = g_array_new (FALSE, FALSE, sizeof (HlBlockEdge));
  self->has_runs = hl_profile_find_execution_event (profile) != HL_NONE;
  self->has_counts = hl_profile_counts_jumps (profile);
  if (self->has_counts || (instructions != NULL && instructions->len > 0))
    list_steps (self);
  if (self->steps->len == 0)
    return NULL;

  add_calls (self);
  jumps = list_jumps (self);
  if (self->has_counts)
    limit_runs_of_calls (self, jumps);
  block_of = cut_blocks (self, jumps);
  connect_blocks (self, jumps, block_of);
  if (is_bytecode)
    {
      hl_bytecode_complete_counts (hl_blocks_get (self, 0), self->blocks->len, self->edges);
      self->has_runs = self->has_counts = TRUE;
    }
  return g_steal_pointer (&self);
}

/* It may leave INSTRUCTIONS NULL if the profile tells the flow. */
static gboolean
find_instructions (const HlProjection *projection,
                   const HlFunctionCode *code,
                   GArray **instructions,
                   GError **error)
{
  const HlProfile *profile = projection->profile;
  g_autoptr (HlBinaries) binaries = hl_binaries_new (projection, projection->view_options.files);
  g_autoptr (GError) cause = NULL;

  if (hl_profile_has (profile, HL_HAS_BYTECODE))
    {
      g_autofree guint32 *starts = hl_bytecode_find_starts (projection);

      *instructions = hl_bytecode_list_instructions (profile, starts[code->function]);
      if ((*instructions)->len > 0 && code->branches->len > 0)
        return TRUE;
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           hl_profile_get_advice (profile, HL_HAS_BYTECODE));
      return FALSE;
    }

  *instructions = hl_binaries_decode_flow (binaries, code, TRUE, &cause);
  if (*instructions != NULL || hl_profile_counts_jumps (profile))
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_NO_DATA,
               _ ("The profile has no jumps, so the flow must come from the binary: %s"),
               cause->message);
  return FALSE;
}

HlBlocks *
hl_blocks_new (HlProjection *projection,
               guint32 function,
               GCancellable *cancellable,
               GError **error)
{
  const HlProfile *profile = projection->profile;
  g_autoptr (HlProjection) for_code = NULL;
  g_autoptr (HlFunctionCode) code = NULL;
  g_autoptr (GArray) instructions = NULL;
  HlBlocks *self;

  if (!hl_profile_has (profile, HL_HAS_ADDRESSES))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           hl_profile_get_advice (profile, HL_HAS_ADDRESSES));
      return NULL;
    }
  /* Its one function has every address of the program, and no binary. */
  if (hl_profile_has_caveat (profile, HL_CAVEAT_UNNAMED_CODE) && profile->side_advice != NULL)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, profile->side_advice);
      return NULL;
    }
  for_code = hl_profile_has (profile, HL_HAS_INLINED_FRAMES)
                 ? hl_projection_derive_for_code (projection, function, cancellable)
                 : hl_projection_ref (projection);
  code = hl_function_code_new (for_code, function, cancellable);
  if (!find_instructions (for_code, code, &instructions, error))
    return NULL;
  self = hl_blocks_new_for_code (profile, code, instructions);
  if (self == NULL)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           _ ("None of the function’s instructions is known."));
      return NULL;
    }
  self->projection = g_steal_pointer (&for_code);
  self->code = g_steal_pointer (&code);
  return self;
}

void
hl_blocks_free (HlBlocks *self)
{
  g_clear_pointer (&self->instructions, g_array_unref);
  g_array_unref (self->steps);
  g_array_unref (self->blocks);
  g_array_unref (self->edges);
  if (self->projection != NULL)
    {
      hl_function_code_free ((HlFunctionCode *)self->code);
      hl_projection_unref (self->projection);
    }
  g_free (self);
}
