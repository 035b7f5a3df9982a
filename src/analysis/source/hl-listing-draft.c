/* Sums the costs, calls and branches of functions into the rows of a listing. */

#include "analysis/source/hl-listing-private.h"
#include "profile/hl-function-names.h"

/* A line of a template can have thousands of branches, of which nobody reads more than these. */
#define MAX_NOTES_TO_SEARCH 256

static void
note_free (gpointer data)
{
  HlNote *note = data;

  if (note->kind == HL_NOTE_BRANCH)
    {
      hl_branch_clear (&note->branch.site);
      g_clear_pointer (&note->branch.arms, g_array_unref);
    }
  else if (note->kind == HL_NOTE_INLINED)
    g_array_unref (note->inlined);
  g_free (note);
}

HlNote *
hl_row_add_note (HlRow *self, HlNoteKind kind)
{
  HlNote *note = g_new0 (HlNote, 1);

  if (self->notes == NULL)
    self->notes = g_ptr_array_new_with_free_func (note_free);
  note->kind = kind;
  g_ptr_array_add (self->notes, note);
  return note;
}

void
hl_row_free (gpointer row)
{
  g_clear_pointer (&((HlRow *)row)->notes, g_ptr_array_unref);
  g_free (row);
}

static guint32
find_position (HlListingDraft *self, const HlPlace *place)
{
  HlListing *listing = self->listing;
  guint32 position;

  if (!listing->by_address && place->file != listing->file)
    return HL_NONE;
  position
      = hl_index_table_intern (&self->keys, listing->by_address ? place->address : place->line, 0);
  if (position == listing->rows->len)
    {
      HlPlaceTotal total = hl_with_calls_get (self->totals, place);
      HlRow *row = g_new0 (HlRow, 1);

      row->now.inclusive = total.inclusive;
      row->flags = total.is_lower_bound ? HL_ROW_LOWER_BOUND : 0;
      row->function = HL_NONE;
      row->place = *place;
      if (!listing->by_address)
        row->place.address = HL_NO_ADDRESS;
      g_ptr_array_add (listing->rows, row);
      g_array_set_size (self->best, listing->rows->len);
    }
  return position;
}

HlRow *
hl_listing_draft_get_row (HlListingDraft *self, const HlPlace *place)
{
  guint32 position = find_position (self, place);

  return position != HL_NONE ? self->listing->rows->pdata[position] : NULL;
}

/* The row for PLACE, where FUNCTION spent COST. */
static HlRow *
claim_row (HlListingDraft *self, const HlPlace *place, guint32 function, HlCost cost)
{
  guint32 position = find_position (self, place);
  HlRow *row;

  if (position == HL_NONE)
    return NULL;
  row = self->listing->rows->pdata[position];
  if (row->function == HL_NONE || cost > g_array_index (self->best, HlCost, position))
    {
      row->function = function;
      g_array_index (self->best, HlCost, position) = cost;
    }
  if (function == self->listing->options.function)
    row->flags |= HL_ROW_SELECTED;
  return row;
}

/* Whether two functions are one, called in different contexts. */
static gboolean
is_same_code (const HlProjection *projection, guint32 first, guint32 second)
{
  const HlFunction *a = &projection->functions[first], *b = &projection->functions[second];
  gsize length;

  if (a == b)
    return TRUE;
  if (a->object != b->object || a->file != b->file)
    return FALSE;
  length = hl_name_get_context_start (a->name);
  return strncmp (a->name, b->name, length) == 0 && hl_name_get_context_start (b->name) == length;
}

static gboolean
is_note_of_call (const HlProjection *projection, const HlNote *note, const HlCallSite *call)
{
  return note->kind == HL_NOTE_CALL && note->call.is_nested == call->is_nested
         && is_same_code (projection, note->call.callee, call->callee);
}

static HlNote *
get_call_note (const HlProjection *projection, HlRow *row, const HlCallSite *call)
{
  HlNote *note;

  for (guint i = 0; row->notes != NULL && i < MIN (row->notes->len, MAX_NOTES_TO_SEARCH); i++)
    if (is_note_of_call (projection, note = row->notes->pdata[i], call))
      {
        note->call.n_contexts += note->call.callee != call->callee;
        return note;
      }
  note = hl_row_add_note (row, HL_NOTE_CALL);
  note->call.callee = call->callee;
  note->call.n_contexts = 1;
  note->call.is_nested = call->is_nested;
  return note;
}

/* Where all levels of a recursion are listed, a call among them leads back to lines whose cost is
 * counted already. Only the first level's calls are summed apart from what they lead to. */
static HlCallSite
get_call (const HlListing *listing, const HlFunctionCode *code, guint index)
{
  HlCallSite call = g_array_index (code->calls, HlCallSite, index);
  const HlFunction *functions = listing->projection->functions;
  gboolean leaves_first_level
      = !functions[code->function].is_deeper && functions[call.callee].is_deeper;

  call.is_nested |= listing->options.whole_file && !leaves_first_level
                    && is_same_code (listing->projection, code->function, call.callee);
  return call;
}

static void
add_costs (HlListingDraft *self, const HlFunctionCode *code)
{
  gboolean is_selected = code->function == self->listing->options.function;

  for (guint i = 0; i < code->spots->len; i++)
    {
      const HlSpot *spot = &g_array_index (code->spots, HlSpot, i);
      HlRow *row = claim_row (self, &spot->place, code->function, spot->self);

      if (row == NULL)
        continue;
      row->now.self = hl_cost_add (row->now.self, spot->self);
      row->selected = hl_cost_add (row->selected, is_selected ? spot->self : 0);
      for (guint e = 0; e < HL_N_EXTRA_EVENTS; e++)
        row->extra[e] = hl_cost_add (row->extra[e], spot->extra[e]);
    }

  for (guint i = 0; i < code->calls->len; i++)
    {
      HlCallSite call = get_call (self->listing, code, i);
      HlRow *row = claim_row (self, &call.place, code->function, 0);
      HlNote *note;

      if (row == NULL)
        continue;
      note = get_call_note (self->listing->projection, row, &call);
      note->call.count = hl_cost_add (note->call.count, call.count);
      note->call.cost = hl_cost_add (note->call.cost, call.cost);
      row->selected = hl_cost_add (row->selected, is_selected ? call.cost : 0);
      self->listing->has_calls |= call.cost > 0;
    }
}

static gboolean
is_same_site (const HlProjection *projection, const HlBranch *a, const HlBranch *b)
{
  const HlBranchKind jumps = HL_BRANCH_JUMP | HL_BRANCH_INDIRECT;

  if (a->function == b->function || a->place.address != b->place.address
      || (a->kind != b->kind && !((a->kind & jumps) && (b->kind & jumps))))
    return FALSE;
  if (a->place.address == HL_NO_ADDRESS
      && (a->kind != b->kind
          || (a->arms == NULL && hl_place_compare (&a->taken.target, &b->taken.target) != 0)))
    return FALSE;
  return is_same_code (projection, a->function, b->function);
}

static void
add_branch (HlListingDraft *self, const HlBranch *branch, HlLoop loop, HlBranchPast past)
{
  HlRow *row = claim_row (self, &branch->place, branch->function, 0);
  HlNote *note;

  if (row == NULL)
    return;
  for (guint i = 0; i < branch->n_arms; i++)
    {
      const HlBranchArm *arm = hl_branch_get_arm (branch, i);

      if (self->listing->by_address
              ? arm->target.address != HL_NO_ADDRESS && arm->function == branch->function
                    && !(branch->flags & HL_BRANCH_RECOVERED)
              : arm->target.line != 0)
        claim_row (self, &arm->target, branch->function, 0);
    }

  for (guint i = 0; row->notes != NULL && i < MIN (row->notes->len, MAX_NOTES_TO_SEARCH); i++)
    {
      note = row->notes->pdata[i];
      if (note->kind != HL_NOTE_BRANCH
          || !is_same_site (self->listing->projection, &note->branch.site, branch))
        continue;

      /* A loop that never came round in one context was not seen there, and spoils the average. */
      note->branch.loop.is_estimate |= (note->branch.loop.entries == 0) != (loop.entries == 0);
      note->branch.loop.trips = hl_cost_add (note->branch.loop.trips, loop.trips);
      note->branch.loop.entries = hl_cost_add (note->branch.loop.entries, loop.entries);
      hl_branch_add (&note->branch.site, branch);

      /* Contexts that were matched only in part would feign a change. */
      if (past.executed == 0 || note->branch.past.executed == 0 || branch->arms != NULL)
        note->branch.past = (HlBranchPast){ 0 };
      else
        {
          HlBranchPast *sum = &note->branch.past;

          sum->executed = hl_cost_add (sum->executed, past.executed);
          sum->taken = hl_cost_add (sum->taken, past.taken);
          sum->hottest = MAX (sum->taken, sum->executed - sum->taken);
        }
      return;
    }

  note = hl_row_add_note (row, HL_NOTE_BRANCH);
  hl_branch_copy (&note->branch.site, branch);
  note->branch.loop = loop;
  note->branch.past = past;
}

static void
add_removed (HlRow *row, guint32 line, HlCost cost, guint32 callee, gboolean is_certain)
{
  HlNote *note = NULL;

  for (guint i = 0; row->notes != NULL && i < row->notes->len; i++)
    if (((HlNote *)row->notes->pdata[i])->kind == HL_NOTE_REMOVED)
      note = row->notes->pdata[i];
  if (note == NULL)
    {
      note = hl_row_add_note (row, HL_NOTE_REMOVED);
      note->removed.first_line = line;
      note->removed.callee = HL_NONE;
      note->removed.is_certain = TRUE;
    }
  note->removed.is_certain &= is_certain;
  note->removed.first_line = MIN (note->removed.first_line, line);
  note->removed.last_line = MAX (note->removed.last_line, line);
  note->removed.cost = hl_cost_add (note->removed.cost, cost);
  if (callee != HL_NONE && cost > note->removed.callee_cost)
    {
      note->removed.callee = callee;
      note->removed.callee_cost = cost;
    }
}

/* The row that an old PLACE became. If it was removed, that is noted with its COST and its CALLEE,
 * which may be HL_NONE, instead. */
static HlRow *
follow_old_place (HlListingDraft *self,
                  const HlLineAlignment *alignment,
                  guint32 function,
                  const HlPlace *place,
                  HlCost cost,
                  guint32 callee)
{
  HlPlace now;
  HlLineChange change = hl_line_alignment_map (alignment, place, &now);
  HlRow *row = change != HL_LINE_ELSEWHERE && change != HL_LINE_UNALIGNED
                   ? claim_row (self, &now, function, 0)
                   : NULL;

  if (row == NULL)
    return NULL;
  if (change == HL_LINE_KEPT)
    {
      row->base.inclusive
          = MAX (row->base.inclusive, hl_with_calls_get (self->base_totals, place).inclusive);
      return row;
    }
  if (cost > 0)
    add_removed (row, place->line, cost, callee,
                 change == HL_LINE_DELETED
                     || !hl_profile_is_sampled (self->listing->projection->profile));
  return NULL;
}

void
hl_listing_draft_add_old_costs (HlListingDraft *self,
                                const HlFunctionCode *before,
                                const HlLineAlignment *alignment,
                                gboolean is_deeper)
{
  for (guint i = 0; i < before->spots->len; i++)
    {
      const HlSpot *spot = &g_array_index (before->spots, HlSpot, i);
      HlRow *row
          = follow_old_place (self, alignment, before->function, &spot->place, spot->self, HL_NONE);

      if (row != NULL)
        row->base.self = hl_cost_add (row->base.self, spot->self);
    }

  for (guint i = 0; i < before->calls->len; i++)
    {
      HlCallSite call = get_call (self->listing, before, i);
      HlRow *row = follow_old_place (self, alignment, before->function, &call.place,
                                     call.is_nested || is_deeper ? 0 : call.cost, call.callee);
      HlNote *note;

      if (row == NULL)
        continue;
      note = get_call_note (self->listing->projection, row, &call);
      note->call.base_count = hl_cost_add (note->call.base_count, call.count);
      note->call.base_cost = hl_cost_add (note->call.base_cost, call.cost);
      self->listing->has_calls |= call.cost > 0;
    }
}

static void
mark_unaligned (HlListingDraft *self, const GArray *array)
{
  guint size = g_array_get_element_size ((GArray *)array);

  for (guint i = 0; i < array->len; i++)
    {
      HlRow *row
          = hl_listing_draft_get_row (self, (const HlPlace *)(array->data + (gsize)i * size));

      if (row != NULL)
        row->flags |= HL_ROW_UNALIGNED;
    }
}

static HlBranchPast *
add_past (HlListingDraft *self,
          const HlFunctionCode *code,
          const HlFunctionCode *before,
          gboolean is_deeper)
{
  const HlListing *listing = self->listing;
  g_autoptr (HlLineAlignment) alignment = hl_line_alignment_new (before, code, self->sources);

  if (listing->compares && hl_line_alignment_covers (alignment, listing->file))
    {
      HlLineMoves moves = hl_line_alignment_get_moves (alignment, listing->file);

      self->moves = MAX (self->moves, moves);
      hl_listing_draft_add_old_costs (self, before, alignment, is_deeper);
    }
  else if (listing->compares)
    {
      mark_unaligned (self, code->spots);
      mark_unaligned (self, code->calls);
      g_ptr_array_add (self->unaligned,
                       (gpointer)listing->projection->functions[code->function].name);
    }
  return hl_branches_find_past (before, code, alignment);
}

void
hl_listing_draft_add (HlListingDraft *self,
                      const HlFunctionCode *code,
                      const HlFunctionCode *before)
{
  const HlListing *listing = self->listing;
  const HlFunction *function = &listing->projection->functions[code->function];
  gboolean is_deeper = listing->options.whole_file && function->is_deeper;
  g_autofree HlLoop *loops = hl_loops_find (code, listing->projection->profile, listing->text);
  g_autofree HlBranchPast *pasts = NULL;

  add_costs (self, code);
  if (before != NULL)
    pasts = add_past (self, code, before, is_deeper);
  for (guint i = 0; i < code->branches->len; i++)
    add_branch (self, &g_array_index (code->branches, HlBranch, i), loops[i],
                pasts != NULL ? pasts[i] : (HlBranchPast){ 0 });
}
