#include "report/source/hl-listing-words.h"

#include <glib/gi18n.h>

#include "report/branches/hl-branch-words.h"
#include "report/branches/hl-loop-cells.h"
#include "report/hl-format.h"
#include "profile/hl-function-names.h"
#include "profile/hl-short-names.h"
#include "profile/hl-name-steps.h"

#define MAX_SPOKEN_NOTES 8

const char *
hl_listing_get_column_title (const HlListing *listing, HlCostColumn column)
{
  switch (column)
    {
    case HL_COLUMN_SELF:
      return _ ("Self");
    case HL_COLUMN_WITH_CALLS:
      return _ ("With Calls");
    case HL_COLUMN_SELF_CHANGE:
      /* Translators: a narrow column: the change of self cost since an older run. */
      return _ ("Δ Self");
    case HL_COLUMN_WITH_CALLS_CHANGE:
      /* Translators: a narrow column: the change of cost with calls since an older run. */
      return _ ("Δ With Calls");
    default:
      return hl_event_get_brief_label (listing->extra_event);
    }
}

double
hl_listing_get_cell_value (const HlListing *listing, const HlRow *row, HlCostColumn column)
{
  switch (column)
    {
    case HL_COLUMN_SELF:
      return (double)row->now.self;
    case HL_COLUMN_WITH_CALLS:
      return (double)row->now.inclusive;
    case HL_COLUMN_SELF_CHANGE:
    case HL_COLUMN_WITH_CALLS_CHANGE:
      return hl_listing_get_change (listing, row, column == HL_COLUMN_WITH_CALLS_CHANGE);
    default:
      return listing->extras[1] != NULL ? hl_share (row->extra[0], row->extra[1])
                                        : (double)row->extra[0];
    }
}

char *
hl_listing_format_cost (const HlListing *listing,
                        const HlProjection *projection,
                        HlCost cost,
                        gboolean percent)
{
  if (percent && listing->options.of_function)
    return hl_format_share (
        MIN (hl_share (cost, projection->inclusive[listing->options.function]), 1));
  return hl_format_value (projection, cost, percent);
}

char *
hl_listing_format_cell (const HlListing *listing,
                        const HlRow *row,
                        HlCostColumn column,
                        gboolean percent)
{
  double value = hl_listing_get_cell_value (listing, row, column);
  gboolean is_change = column == HL_COLUMN_SELF_CHANGE || column == HL_COLUMN_WITH_CALLS_CHANGE;

  if (is_change && (row->flags & HL_ROW_UNALIGNED))
    return g_strdup ("?");
  if (value == 0 && column == HL_COLUMN_SELF && row->function != HL_NONE
      && hl_profile_has (listing->projection->profile, HL_HAS_COVERAGE))
    /* Translators: a very short mark on a line of code that never ran. */
    return g_strdup (C_ ("line", "never"));
  if (value == 0)
    return NULL;
  if (is_change)
    return hl_format_change (listing->projection, value, percent);
  if (column == HL_COLUMN_SELF)
    return hl_listing_format_cost (listing, listing->projection, row->now.self, percent);
  if (column == HL_COLUMN_WITH_CALLS)
    return hl_format_mark (
        row->flags & HL_ROW_LOWER_BOUND ? HL_MARK_AT_LEAST : HL_MARK_NONE,
        hl_listing_format_cost (listing, listing->projection, row->now.inclusive, percent));
  if (listing->extras[1] != NULL)
    return g_strdup_printf ("%.3g", value);
  return hl_listing_format_cost (listing, listing->extras[0], row->extra[0], percent);
}

char *
hl_listing_format_position (const HlListing *listing, guint32 index)
{
  const HlRow *row = listing->by_address ? hl_listing_get_row (listing, index) : NULL;
  guint32 line = hl_listing_get_line (listing, index);

  if (row == NULL)
    return line != 0 ? g_strdup_printf ("%u", line) : NULL;
  if ((row->flags & HL_ROW_HEADING) || row->place.address == HL_NO_ADDRESS)
    return NULL;
  return hl_format_address (listing->projection->profile, row->place.address);
}

static HlBranchFacts
get_facts (const HlNote *note, const HlListing *listing)
{
  return (HlBranchFacts){ listing->projection, &note->branch.site, note->branch.arms,
                          note->branch.loop,   note->branch.past,  listing->by_address };
}

static char *
name_callee (const HlNote *note, const HlListing *listing, gboolean is_short, HlWords words)
{
  gboolean is_call = note->kind == HL_NOTE_CALL;
  static const glong lengths[] = { 100, 40, 28, 20, 16, 14, 8 };
  const HlFunction *callee
      = &listing->projection->functions[is_call ? note->call.callee : note->removed.callee];
  g_autofree char *name = is_short ? hl_function_get_short_name (callee) : g_strdup (callee->name);

  if (is_call && note->call.n_contexts > 1)
    name[hl_name_get_context_start (name)] = '\0';
  return hl_name_limit (name, lengths[words]);
}

static char *
format_call_count (const HlListing *listing, guint64 count)
{
  return hl_format_arc_count (listing->projection, &(HlArc){ .count = count });
}

static void
add_call_change (const HlNote *note, const HlListing *listing, HlLabel *label)
{
  const HlProjection *now = listing->projection;
  gboolean was_made = note->call.base_count > 0 || note->call.base_cost > 0;
  const HlRow *row = hl_listing_get_row (listing, note->row);
  g_autofree char *before = format_call_count (listing, note->call.base_count);

  if (row->flags & HL_ROW_UNALIGNED)
    return;
  if (was_made && note->call.count == 0 && note->call.cost == 0
      && hl_projection_shows_absence (now, now->base, note->call.base_count))
    hl_label_add_tag (label, g_strdup (_ ("no longer called")),
                      !hl_listing_was_negligible (listing, note->call.base_cost));
  else if (!was_made && (note->call.count > 0 || note->call.cost > 0)
           && hl_projection_shows_absence (now->base, now, note->call.count))
    hl_label_add_tag (label, g_strdup (_ ("new call")), FALSE);
  else if (note->call.count != note->call.base_count)
    hl_label_add_tag (label, g_strdup_printf (_ ("before: %s"), before), FALSE);
}

static void
make_call_label (const HlNote *note,
                 const HlListing *listing,
                 const HlListingStyle *style,
                 HlWords words,
                 HlLabel *label)
{
  g_autofree char *count = format_call_count (listing, note->call.count);
  g_autofree char *cost = NULL;

  *label = (HlLabel){
    .is_link = TRUE,
    .lead = name_callee (note, listing, style->short_names || words > HL_WORDS_ALL, words),
  };
  if (words == HL_WORDS_NONE)
    {
      g_free (label->lead);
      label->lead = g_strdup ("↗");
    }
  if (words >= HL_WORDS_LEAST)
    return;
  if (listing->compares)
    add_call_change (note, listing, label);

  if (note->call.is_nested)
    cost = g_strdup (_ ("recursive"));
  else if (note->call.cost > 0)
    cost = hl_listing_format_cost (listing, listing->projection,
                                   MIN (note->call.cost, listing->projection->total),
                                   style->percent);
  if (note->call.count > 0 && cost != NULL && words < HL_WORDS_FEW)
    label->rest = g_strconcat (count, " · ", cost, NULL);
  else
    label->rest = note->call.count > 0 ? g_steal_pointer (&count) : g_steal_pointer (&cost);
}

static char *
name_removed_lines (const HlNote *note)
{
  guint32 first = note->removed.first_line, last = note->removed.last_line;

  if (first == last)
    return g_strdup_printf (note->removed.is_certain ? _ ("removed below: line %u")
                                                     : _ ("no longer sampled: line %u"),
                            first);
  return g_strdup_printf (note->removed.is_certain ? _ ("removed below: lines %u–%u")
                                                   : _ ("no longer sampled: lines %u–%u"),
                          first, last);
}

static void
make_removal_label (const HlNote *note,
                    const HlListing *listing,
                    const HlListingStyle *style,
                    HlWords words,
                    HlLabel *label)
{
  g_autofree char *before = hl_format_value (
      listing->projection, hl_projection_scale_base (listing->projection, note->removed.cost),
      style->percent);
  gboolean is_loud = !hl_listing_was_negligible (listing, note->removed.cost);

  *label = (HlLabel){ 0 };
  if (is_loud || words < HL_WORDS_NONE)
    label->lead = g_strdup_printf (
        words <= HL_WORDS_SOME ? _ ("before: %s, after: 0") : _ ("before: %s"), before);
  if (words <= HL_WORDS_MOST && note->removed.callee != HL_NONE)
    {
      g_autofree char *callee = name_callee (note, listing, TRUE, HL_WORDS_SOME);

      /* Translators: of lines that an older run had; %s is a function. */
      label->rest = g_strdup_printf (_ ("called %s"), callee);
    }
  if (words <= HL_WORDS_SOME)
    hl_label_add_tag (label, name_removed_lines (note), is_loud);
  else if (words < HL_WORDS_NONE || !is_loud)
    /* Translators: of lines that stood below this one in an older run. */
    hl_label_add_tag (
        label, g_strdup (note->removed.is_certain ? _ ("removed below") : _ ("no longer sampled")),
        is_loud);
}

char *
hl_inlined_frame_get_name (const HlInlinedFrame *frame, glong length)
{
  g_autofree char *name
      = hl_function_get_short_name (&(HlFunction){ frame->name, .base_length = G_MAXUINT32 });

  return hl_name_limit (name, length);
}

static void
make_inlined_label (const HlNote *note,
                    const HlListing *listing,
                    const HlListingStyle *style,
                    HlWords words,
                    HlLabel *label)
{
  const HlInlinedFrame *frame = &g_array_index (note->inlined, HlInlinedFrame, 0);
  g_autofree char *name = hl_inlined_frame_get_name (frame, words <= HL_WORDS_MOST ? 32 : 16);
  g_autofree char *cost
      = hl_listing_format_cost (listing, listing->projection, frame->cost, style->percent);

  *label = (HlLabel){ .is_link = TRUE,
                      .lead = words >= HL_WORDS_VERDICT ? g_strdup ("▸")
                                                        : g_strconcat ("▸ ", name, NULL) };
  if (words <= HL_WORDS_SOME)
    label->rest = g_strconcat (C_ ("function", "inlined"), " · ", cost, NULL);
}

static void
make_remarks_label (const HlRemarkChoice *choice, HlWords words, HlLabel *label)
{
  static const glong lengths[] = { 90, 64, 44, 24, 14, 0, 0 };
  const HlRemark *remark = choice->remarks[0];
  const char *text = hl_remark_get_gist (remark);
  gboolean is_cut = g_utf8_strlen (text, -1) > lengths[words];
  g_autofree char *start = is_cut ? g_utf8_substring (text, 0, lengths[words]) : g_strdup (text);

  *label = (HlLabel){ .lead = g_strdup (words == HL_WORDS_NONE                 ? "»"
                                        : remark->kind == HL_REMARK_VECTORIZED ? _ ("vectorised")
                                        : remark->kind <= HL_REMARK_SCALAR ? _ ("not vectorised")
                                                                           : _ ("compiler")) };
  if (lengths[words] > 0 && remark->kind != HL_REMARK_SCALAR)
    label->rest = g_strconcat (g_strchomp (start), is_cut ? "…" : "", NULL);
  if (choice->n_remarks > 1 && words <= HL_WORDS_SOME)
    hl_label_add_tag (label, g_strdup_printf ("+%u", choice->n_remarks - 1), FALSE);
}

static char *
describe_remarks (const HlRemarkChoice *choice)
{
  GString *text = g_string_new (_ ("The compiler says:"));

  for (guint i = 0; i < choice->n_remarks; i++)
    g_string_append_printf (text, "\n%s", choice->remarks[i]->text);
  return g_string_free (text, FALSE);
}

void
hl_note_make_label (const HlNote *note,
                    const HlListing *listing,
                    const HlListingStyle *style,
                    HlWords words,
                    HlLabel *label)
{
  HlBranchFacts facts;

  switch (note->kind)
    {
    case HL_NOTE_BRANCH:
      facts = get_facts (note, listing);
      hl_branch_make_label (&facts, words, label);
      break;
    case HL_NOTE_ARM:
      facts = get_facts (note->arm.origin, listing);
      hl_branch_make_arm_label (&facts, note->arm.index, words, label);
      break;
    case HL_NOTE_CALL:
      make_call_label (note, listing, style, words, label);
      break;
    case HL_NOTE_REMARKS:
      make_remarks_label (&note->remarks, words, label);
      break;
    case HL_NOTE_INLINED:
      make_inlined_label (note, listing, style, words, label);
      break;
    default:
      make_removal_label (note, listing, style, words, label);
      break;
    }
}

static void
describe_cost (GString *text, const char *what, const HlProjection *projection, HlCost cost)
{
  g_autofree char *exact = hl_format_cost_long (projection->event, cost);
  g_autofree char *share = hl_format_value (projection, MIN (cost, projection->total), TRUE);

  g_string_append_printf (text, "%s%s: %s (%s)", text->len > 0 ? "\n" : "", what, exact, share);
}

static char *
describe_call (const HlNote *note, const HlListing *listing)
{
  g_autofree char *name = name_callee (note, listing, FALSE, HL_WORDS_ALL);
  g_autofree char *count = hl_format_count (note->call.count);
  gboolean is_sampled
      = hl_profile_has_caveat (listing->projection->profile, HL_CAVEAT_SAMPLED_CALLS)
        || hl_profile_is_sampled (listing->projection->profile);
  GString *text = g_string_new (name);

  if (note->call.count > 0)
    g_string_append_printf (text, "\n%s: %s", is_sampled ? _ ("Samples") : _ ("Calls"), count);
  if (note->call.is_nested)
    g_string_append_printf (text, "\n%s", _ ("Recursive: its cost is part of the outer call’s."));
  else
    describe_cost (text, _ ("Cost"), listing->projection, note->call.cost);
  if (listing->compares && !note->call.is_nested && note->call.base_cost > 0)
    describe_cost (text, _ ("Before"), listing->projection->base, note->call.base_cost);
  return g_string_free (text, FALSE);
}

static char *
describe_inlined (const HlNote *note, const HlListing *listing)
{
  GString *text = g_string_new (_ ("Library code inlined here, with its calls:"));

  for (guint i = 0, n_named = 0; i < note->inlined->len && n_named < MAX_SPOKEN_NOTES; i++)
    {
      const HlInlinedFrame *frame = &g_array_index (note->inlined, HlInlinedFrame, i);
      g_autofree char *name = frame->depth == 0 ? hl_inlined_frame_get_name (frame, 60) : NULL;

      if (name != NULL)
        describe_cost (text, name, listing->projection, frame->cost);
      n_named += name != NULL;
    }
  return g_string_free (text, FALSE);
}

char *
hl_note_describe (const HlNote *note, const HlListing *listing)
{
  HlBranchFacts facts;
  g_autofree char *lines = NULL;
  GString *text;

  if (note->kind == HL_NOTE_CALL)
    return describe_call (note, listing);
  if (note->kind == HL_NOTE_INLINED)
    return describe_inlined (note, listing);
  if (note->kind == HL_NOTE_REMARKS)
    return describe_remarks (&note->remarks);
  if (note->kind != HL_NOTE_REMOVED)
    {
      facts = get_facts (note->kind == HL_NOTE_ARM ? note->arm.origin : note, listing);
      return hl_branch_describe (&facts);
    }
  lines = name_removed_lines (note);
  text = g_string_new (lines);
  describe_cost (text, _ ("Before"), listing->projection->base, note->removed.cost);
  return g_string_free (text, FALSE);
}

char *
hl_listing_describe_costs (const HlListing *listing, const HlRow *row)
{
  const HlProjection *projection = listing->projection;
  GString *text
      = g_string_new (row->function != HL_NONE ? projection->functions[row->function].name : "");

  describe_cost (text, _ ("Self"), projection, row->now.self);
  if (row->now.inclusive != row->now.self)
    describe_cost (text,
                   row->flags & HL_ROW_LOWER_BOUND ? _ ("With calls, at least") : _ ("With calls"),
                   projection, row->now.inclusive);
  if (listing->compares && !(row->flags & HL_ROW_UNALIGNED))
    {
      describe_cost (text, _ ("Self before"), projection->base, row->base.self);
      if (row->base.inclusive != row->base.self)
        describe_cost (text, _ ("With calls before"), projection->base, row->base.inclusive);
    }
  for (guint i = 0; i < HL_N_EXTRA_EVENTS && listing->extras[i] != NULL; i++)
    describe_cost (text, hl_event_get_brief_label (listing->extras[i]->event), listing->extras[i],
                   row->extra[i]);
  return g_string_free (text, FALSE);
}

char *
hl_listing_describe_row (const HlListing *listing, guint32 index)
{
  const HlRow *row = hl_listing_get_row (listing, index);
  g_autofree char *position = hl_listing_format_position (listing, index);
  g_autofree char *costs = NULL;
  GString *text = g_string_new (position);

  g_string_append_printf (text, " %s", hl_source_text_get_line (listing->text, index));
  if (row == NULL || (row->flags & HL_ROW_HEADING))
    return g_string_free (text, FALSE);

  costs = hl_listing_describe_costs (listing, row);
  g_string_append_printf (text, "\n%s", costs);
  for (guint i = 0; row->notes != NULL && i < MIN (row->notes->len, MAX_SPOKEN_NOTES); i++)
    {
      g_autofree char *note = hl_note_describe (row->notes->pdata[i], listing);

      g_string_append_printf (text, "\n\n%s", note);
    }
  return g_string_free (text, FALSE);
}
