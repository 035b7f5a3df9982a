/* Puts the rows of a listing in order, gives them their text and arcs, and finds them again. */

#include <glib/gi18n.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/source/hl-listing-private.h"
#include "base/hl-text.h"
#include "profile/hl-short-names.h"
#include "analysis/hl-own-code.h"

#define LEAST_CAUSED_SHARE 0.1

/* Of a source line that heads instructions. */
#define MAX_HEADING_CHARACTERS 200
#define SLIGHT_SHARE 0.001

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  /* Wrapping puts the unknown line last. */
  return HL_COMPARE ((*(HlRow *const *)a)->place.line - 1, (*(HlRow *const *)b)->place.line - 1);
}

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE ((*(HlRow *const *)a)->place.address, (*(HlRow *const *)b)->place.address);
}

static void
append_row (HlListing *listing, HlRow *row, const char *text)
{
  row->index = hl_listing_count_rows (listing);
  hl_source_text_append (listing->text, text);
}

void
hl_listing_draft_lay_out_lines (HlListingDraft *self)
{
  HlListing *listing = self->listing;
  guint32 function = HL_NONE;

  g_ptr_array_sort (listing->rows, compare_lines);
  for (guint i = 0; i < listing->rows->len; i++)
    {
      HlRow *row = listing->rows->pdata[i];
      const char *text = "";

      if (row->place.line != 0 && row->place.line <= listing->n_source_rows)
        {
          row->index = row->place.line - 1;
          continue;
        }
      if (row->place.line == 0)
        text = _ ("Code without a line number");
      else if (row->function != function && row->function != HL_NONE)
        {
          function = row->function;
          text = listing->projection->functions[function].name;
        }
      row->flags |= HL_ROW_REMARK;
      append_row (listing, row, text);
    }
}

static char *
make_heading (const HlProfile *profile, HlSources *sources, const HlPlace *place)
{
  g_autofree char *code = g_strdup (hl_sources_get_line (sources, place->file, place->line) ?: "");

  if (g_utf8_strlen (g_strstrip (code), -1) > MAX_HEADING_CHARACTERS)
    *g_utf8_offset_to_pointer (code, MAX_HEADING_CHARACTERS) = '\0';
  return g_strdup_printf ("%s:%u  %s", hl_profile_get_short_path (profile, place->file) ?: "",
                          place->line, code);
}

static void
append_band (HlListing *listing, const HlPlace *place, HlRowFlags flags, const char *text)
{
  HlRow *row = g_new0 (HlRow, 1);

  *row = (HlRow){ .function = HL_NONE, .place = *place, .flags = HL_ROW_HEADING | flags };
  g_ptr_array_add (listing->rows, row);
  append_row (listing, row, text);
}

static void
append_heading (HlListing *listing, HlSources *sources, const HlPlace *place)
{
  g_autofree char *text = make_heading (listing->projection->profile, sources, place);

  append_band (listing, place, 0, text);
}

/* Marks the code that is left out after LAST, if any. NEXT is NULL at the end. */
static gboolean
append_gap (HlListing *listing, const HlInstruction *last, const HlInstruction *next)
{
  guint64 end = last->address + last->length;
  gboolean goes_on = last->flow == HL_FLOW_NEXT || last->flow == HL_FLOW_CONDITIONAL;
  g_autofree char *text = NULL;

  if (last->length == 0
      || (next != NULL ? next->address <= end
                       : !goes_on || !hl_profile_is_sampled (listing->projection->profile)))
    return FALSE;
  text = next == NULL ? g_strdup (_ ("… the code that follows is not shown"))
                      : g_strdup_printf (ngettext ("… %lu byte of code is not shown",
                                                   "… %lu bytes of code are not shown",
                                                   (gulong)(next->address - end)),
                                         (gulong)(next->address - end));
  append_band (listing, &(HlPlace){ NULL, 0, last->address }, HL_ROW_REMARK, text);
  return TRUE;
}

void
hl_listing_draft_lay_out_addresses (HlListingDraft *self, const GArray *instructions)
{
  HlListing *listing = self->listing;
  guint n_instructions = instructions != NULL ? instructions->len : 0, next = 0;
  g_autofree HlRow **rows = NULL;
  HlPlace heading = { 0 };
  gsize n_rows;

  for (guint i = 0; i < n_instructions; i++)
    hl_listing_draft_get_row (
        self, &(HlPlace){ NULL, 0, g_array_index (instructions, HlInstruction, i).address });
  g_ptr_array_sort (listing->rows, compare_addresses);
  rows = (HlRow **)g_ptr_array_steal (listing->rows, &n_rows);

  /* Inlined code has no entry at which its listing could start. */
  if (n_instructions > 0 && rows[0]->place.address > 0
      && listing->projection->functions[listing->options.function].is_inlined)
    append_band (listing, &(HlPlace){ NULL, 0, rows[0]->place.address - 1 }, HL_ROW_REMARK,
                 _ ("… the code before this is not shown"));
  for (gsize i = 0; i < n_rows; i++)
    {
      HlRow *row = rows[i];
      const HlInstruction *instruction = NULL;
      const char *text = NULL;

      if (next < n_instructions
          && g_array_index (instructions, HlInstruction, next).address == row->place.address)
        {
          instruction = &g_array_index (instructions, HlInstruction, next++);
          text = instruction->text;
          if (row->now.inclusive == 0 && row->place.line == 0)
            {
              row->flags |= HL_ROW_NEVER_RAN;
              row->place = (HlPlace){ instruction->file, instruction->line, instruction->address };
            }
        }
      else if (row->place.address == HL_NO_ADDRESS)
        {
          text = _ ("Code without an address");
          row->flags |= HL_ROW_REMARK;
        }
      if (row->place.line != 0
          && (row->place.line != heading.line || g_strcmp0 (row->place.file, heading.file) != 0))
        {
          heading = row->place;
          append_heading (listing, self->sources, &heading);
        }
      g_ptr_array_add (listing->rows, row);
      append_row (listing, row, text != NULL ? text : "");
      if (instruction != NULL
          && append_gap (listing, instruction, next < n_instructions ? instruction + 1 : NULL))
        heading = (HlPlace){ 0 };
    }
}

static int
compare_to_index (const void *index, const void *row)
{
  return HL_COMPARE (*(const guint32 *)index, (*(HlRow *const *)row)->index);
}

const HlRow *
hl_listing_get_row (const HlListing *self, guint32 index)
{
  HlRow **found = self->rows->len == 0 ? NULL
                                       : bsearch (&index, self->rows->pdata, self->rows->len,
                                                  sizeof (HlRow *), compare_to_index);

  return found != NULL ? *found : NULL;
}

guint32
hl_listing_get_line (const HlListing *self, guint32 index)
{
  const HlRow *row;

  if (index < self->n_source_rows)
    return index + 1;
  row = hl_listing_get_row (self, index);
  return row != NULL ? row->place.line : 0;
}

static guint32
find_instruction_of_line (const HlListing *self, const HlPlace *place)
{
  const HlRow *best = NULL;

  for (guint i = 0; i < self->rows->len && place->line != 0; i++)
    {
      const HlRow *row = self->rows->pdata[i];

      if (row->place.line == place->line && g_strcmp0 (row->place.file, place->file) == 0
          && (best == NULL || row->now.inclusive > best->now.inclusive))
        best = row;
    }
  return best != NULL ? best->index : HL_NONE;
}

guint32
hl_listing_find_place (const HlListing *self, const HlPlace *place)
{
  const HlRow key = { .place = *place }, *key_pointer = &key;
  HlRow **found = NULL;

  if (self->by_address && place->address == HL_NO_ADDRESS)
    return find_instruction_of_line (self, place);
  if (!self->by_address && (place->line == 0 || g_strcmp0 (place->file, self->file) != 0))
    return HL_NONE;
  if (!self->by_address && place->line <= self->n_source_rows)
    return place->line - 1;

  if (self->rows->len > 0)
    found = bsearch (&key_pointer, self->rows->pdata, self->rows->len, sizeof (HlRow *),
                     self->by_address ? compare_addresses : compare_lines);
  if (found == NULL)
    return HL_NONE;

  /* A heading has the address of the instruction below it, and a gap that of the one above. */
  if (!((*found)->flags & HL_ROW_HEADING))
    return (*found)->index;
  if (!((*found)->flags & HL_ROW_REMARK))
    return (*found)->index + 1;
  return (*found)->index > 0 ? (*found)->index - 1 : HL_NONE;
}

gboolean
hl_listing_was_negligible (const HlListing *self, HlCost base_cost)
{
  return hl_share (base_cost, self->projection->base->total) < SLIGHT_SHARE;
}

double
hl_listing_get_change (const HlListing *self, const HlRow *row, gboolean with_calls)
{
  if (!self->compares || (row->flags & HL_ROW_UNALIGNED))
    return 0;
  return with_calls
             ? hl_projection_get_change (self->projection, row->now.inclusive, row->base.inclusive)
             : hl_projection_get_change (self->projection, row->now.self, row->base.self);
}

gboolean
hl_listing_has_news (const HlListing *self, const HlRow *row, gboolean with_calls)
{
  return hl_listing_get_change (self, row, with_calls) != 0
         && (with_calls
                 ? hl_projection_is_news (self->projection, row->now.inclusive, row->base.inclusive)
                 : hl_projection_is_news (self->projection, row->now.self, row->base.self));
}

double
hl_listing_weigh_row (const HlListing *self, const HlRow *row, gboolean with_calls)
{
  double weight;

  if (!self->compares)
    return (double)(with_calls ? row->now.inclusive : row->now.self);

  weight = hl_listing_has_news (self, row, with_calls)
               ? fabs (hl_listing_get_change (self, row, with_calls))
               : 0;
  for (guint i = 0; row->notes != NULL && i < row->notes->len; i++)
    {
      const HlNote *note = row->notes->pdata[i];

      if (note->kind == HL_NOTE_REMOVED)
        weight = MAX (weight, -hl_projection_get_news (self->projection, 0, note->removed.cost));
    }
  return weight;
}

static void
add_arcs (HlListing *self, const HlNote *note)
{
  const GArray *arms = note->branch.arms;

  for (guint i = 0; i < (arms != NULL ? arms->len : 1); i++)
    {
      const HlBranchArm *arm
          = arms != NULL ? &g_array_index (arms, HlBranchArm, i) : &note->branch.site.taken;
      HlJumpArc arc = { note->row, HL_NONE, arm->count, arms != NULL, note };
      HlRow *target;

      if (!self->by_address || arm->target.address != HL_NO_ADDRESS)
        arc.to = hl_listing_find_place (self, &arm->target);
      if (arc.to == HL_NONE || arc.to == arc.from)
        continue;
      if (arm->count > 0)
        g_array_append_val (self->arcs, arc);

      target = arms != NULL ? (HlRow *)hl_listing_get_row (self, arc.to) : NULL;
      if (target != NULL)
        {
          HlNote *arrival = hl_row_add_note (target, HL_NOTE_ARM);

          arrival->row = arc.to;
          arrival->arm.origin = note;
          arrival->arm.index = i;
        }
    }
}

/* Where lanes are too few, the hottest jumps get them. */
static void
add_uncounted_arcs (HlListing *self, const GArray *instructions)
{
  for (guint i = 0; i < instructions->len; i++)
    {
      const HlInstruction *jump = &g_array_index (instructions, HlInstruction, i);
      HlJumpArc arc = { 0 };

      if (jump->flow == HL_FLOW_CALL || jump->target == HL_NO_ADDRESS)
        continue;
      arc.from = hl_listing_find_place (self, &(HlPlace){ .address = jump->address });
      arc.to = hl_listing_find_place (self, &(HlPlace){ .address = jump->target });
      if (arc.from == HL_NONE || arc.to == HL_NONE || arc.from == arc.to)
        continue;
      arc.count = hl_cost_add (hl_listing_get_row (self, arc.from)->now.self,
                               hl_listing_get_row (self, arc.to)->now.self);
      g_array_append_val (self->arcs, arc);
    }
}

static void
finish_notes (HlListing *self, HlRow *row)
{
  for (guint i = row->notes->len; i-- > 0;)
    {
      HlNote *note = row->notes->pdata[i];

      note->row = row->index;
      if (note->kind != HL_NOTE_BRANCH)
        continue;
      if (note->branch.site.kind == HL_BRANCH_JUMP && !self->options.show_jumps)
        {
          g_ptr_array_remove_index (row->notes, i);
          continue;
        }
      if (note->branch.site.arms != NULL)
        note->branch.arms = hl_branch_join_arms (&note->branch.site, !self->by_address);
      add_arcs (self, note);
    }
}

static gboolean
fans_out (const HlNote *note)
{
  return note->branch.arms != NULL
         && note->branch.site.taken.target.line != note->branch.site.place.line;
}

gboolean
hl_note_is_negligible (const HlNote *note, const HlListing *self)
{
  if (note->kind == HL_NOTE_BRANCH)
    return hl_branch_count_unusual (&note->branch.site) == 0
           && hl_branch_get_change (&note->branch.site, &note->branch.past) == 0;
  if (note->kind == HL_NOTE_INLINED)
    return hl_share (g_array_index (note->inlined, HlInlinedFrame, 0).cost, self->projection->total)
           < 10 * SLIGHT_SHARE;
  return note->kind == HL_NOTE_REMOVED && hl_listing_was_negligible (self, note->removed.cost);
}

/* What matters most comes first, where it is sure of a place. */
static int
compare_notes (gconstpointer first, gconstpointer second, gpointer listing)
{
  const HlNote *a = *(HlNote *const *)first, *b = *(HlNote *const *)second;

  if (hl_note_is_negligible (a, listing) != hl_note_is_negligible (b, listing))
    return hl_note_is_negligible (a, listing) ? 1 : -1;
  if (a->kind != b->kind)
    return HL_COMPARE (a->kind, b->kind);
  if (a->kind == HL_NOTE_CALL)
    return HL_COMPARE (MAX (b->call.cost, b->call.base_cost),
                       MAX (a->call.cost, a->call.base_cost));
  if (a->kind != HL_NOTE_BRANCH)
    return 0;
  if (fans_out (a) != fans_out (b))
    return fans_out (a) ? -1 : 1;
  return HL_COMPARE (b->branch.site.executed, a->branch.site.executed);
}

static int
compare_arcs (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlJumpArc *)b)->count, ((const HlJumpArc *)a)->count);
}

/* What ROW costs but for its calls of the program's other functions. */
static HlCost
get_caused_cost (const HlListing *self, const HlRow *row)
{
  HlCost cost = MIN (row->now.inclusive, row->selected);

  for (guint i = 0; row->notes != NULL && i < row->notes->len; i++)
    {
      const HlNote *note = row->notes->pdata[i];

      if (note->kind == HL_NOTE_CALL
          && hl_projection_leads_back (self->projection, note->call.callee))
        cost -= MIN (cost, note->call.cost);
    }
  return MAX (cost, MIN (row->now.self, row->selected));
}

/* Whether the function is more than a way to others, and so opens where it causes most itself. */
static gboolean
causes_much (const HlListing *self)
{
  HlCost caused = 0;

  for (guint i = 0; i < self->rows->len; i++)
    if (((const HlRow *)self->rows->pdata[i])->flags & HL_ROW_SELECTED)
      caused = hl_cost_add (caused, get_caused_cost (self, self->rows->pdata[i]));
  return hl_share (caused, self->projection->inclusive[self->options.function])
         >= LEAST_CAUSED_SHARE;
}

static void
find_extent (HlListing *self)
{
  gboolean by_cause = !self->compares && causes_much (self);
  const HlRow *first = NULL, *hottest = NULL;
  double most = 0;

  for (guint i = 0; i < self->rows->len; i++)
    {
      const HlRow *row = self->rows->pdata[i];
      double weight = hl_listing_weigh_row (self, row, TRUE);
      gboolean has_place
          = self->by_address ? row->place.address != HL_NO_ADDRESS : row->place.line != 0;

      if (!(row->flags & HL_ROW_SELECTED) || (first != NULL && !has_place))
        continue;
      /* A lambda shares its first line with the call that leads to it. */
      if (!self->compares)
        weight
            = by_cause ? (double)get_caused_cost (self, row) : MIN (weight, (double)row->selected);
      if (first == NULL)
        first = row;
      if (hottest == NULL || weight > most
          || (weight == most && row->now.inclusive > hottest->now.inclusive))
        {
          hottest = row;
          most = weight;
        }
      self->first_row = first->index;
      self->last_row = row->index;
      self->hottest_row = hottest->index;
    }
  if (self->by_address && first != NULL
      && hl_profile_has (self->projection->profile, HL_HAS_SAMPLES))
    {
      self->first_row = 0;
      self->last_row = hl_listing_count_rows (self) - 1;
    }
}

void
hl_listing_finish (HlListing *self, const GArray *instructions)
{
  gboolean is_uncounted = instructions != NULL
                          && !hl_profile_has (self->projection->profile, HL_HAS_BRANCHES)
                          && hl_profile_has (self->projection->profile, HL_HAS_SAMPLES);

  if (is_uncounted)
    add_uncounted_arcs (self, instructions);
  for (guint i = 0; i < self->rows->len; i++)
    if (((HlRow *)self->rows->pdata[i])->notes != NULL)
      finish_notes (self, self->rows->pdata[i]);
  for (guint i = 0; i < self->rows->len; i++)
    if (((HlRow *)self->rows->pdata[i])->notes != NULL)
      g_ptr_array_sort_with_data (((HlRow *)self->rows->pdata[i])->notes, compare_notes, self);

  g_array_sort (self->arcs, compare_arcs);
  self->n_lanes
      = hl_jump_arcs_assign_lanes ((HlJumpArc *)self->arcs->data, self->arcs->len, HL_MAX_LANES);
  for (guint i = 0; i < self->arcs->len && is_uncounted; i++)
    g_array_index (self->arcs, HlJumpArc, i).count = 0;
  find_extent (self);
}
