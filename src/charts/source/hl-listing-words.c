#include "charts/source/hl-listing-words.h"

#include <glib/gi18n.h>

#include "analysis/hl-names.h"
#include "charts/source/hl-branch-words.h"
#include "report/hl-format.h"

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
      return listing->extra_event->name;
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
hl_listing_format_cell (const HlListing *listing,
                        const HlRow *row,
                        HlCostColumn column,
                        gboolean percent)
{
  double value = hl_listing_get_cell_value (listing, row, column);
  gboolean is_change = column == HL_COLUMN_SELF_CHANGE || column == HL_COLUMN_WITH_CALLS_CHANGE;

  if (is_change && (row->flags & HL_ROW_UNALIGNED))
    return g_strdup ("?");
  if (value == 0)
    return NULL;
  if (is_change)
    return hl_format_change (listing->projection, value, percent);
  if (column == HL_COLUMN_SELF)
    return hl_format_value (listing->projection, row->now.self, percent);
  if (column == HL_COLUMN_WITH_CALLS)
    return hl_format_mark (row->flags & HL_ROW_LOWER_BOUND ? HL_MARK_AT_LEAST : HL_MARK_NONE,
                           hl_format_value (listing->projection, row->now.inclusive, percent));
  if (listing->extras[1] != NULL)
    return g_strdup_printf ("%.3g", value);
  return hl_format_value (listing->extras[0], row->extra[0], percent);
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
  g_autofree char *scope = words >= HL_WORDS_SOME ? hl_function_get_class (callee) : NULL;
  glong max_characters = lengths[words];
  g_autofree char *name = is_short ? hl_function_get_short_name (callee) : g_strdup (callee->name);

  if (scope != NULL && g_str_has_prefix (name, scope))
    {
      const char *own = name + strlen (scope);

      own += strspn (own, ".:->");
      if (own > name + strlen (scope))
        memmove (name, own, strlen (own) + 1);
    }
  if (is_call && note->call.n_contexts > 1)
    name[hl_name_get_context_start (name)] = '\0';
  if (g_utf8_strlen (name, -1) <= max_characters)
    return g_steal_pointer (&name);
  *g_utf8_offset_to_pointer (name, max_characters - 1) = '\0';
  return g_strconcat (name, "…", NULL);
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
                      !hl_listing_was_slight (listing, note->call.base_cost));
  else if (!was_made && (note->call.count > 0 || note->call.cost > 0)
           && hl_projection_shows_absence (now->base, now, note->call.count))
    hl_label_add_tag (label, g_strdup (_ ("new call")), FALSE);
  else if (note->call.count != note->call.base_count)
    hl_label_add_tag (label, g_strdup_printf (_ ("was %s"), before), FALSE);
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
    cost = hl_format_value (listing->projection, MIN (note->call.cost, listing->projection->total),
                            style->percent);
  if (note->call.count > 0 && cost != NULL && words < HL_WORDS_FEW)
    label->rest = g_strconcat (count, " · ", cost, NULL);
  else
    label->rest = note->call.count > 0 ? g_steal_pointer (&count) : g_steal_pointer (&cost);
}

static char *
name_removed_lines (const HlNote *note)
{
  if (!note->removed.is_certain && note->removed.first_line == note->removed.last_line)
    return g_strdup_printf (_ ("old line %u has no samples now"), note->removed.first_line);
  if (!note->removed.is_certain)
    return g_strdup_printf (_ ("old lines %u–%u have no samples now"), note->removed.first_line,
                            note->removed.last_line);
  if (note->removed.first_line == note->removed.last_line)
    return g_strdup_printf (_ ("old line %u is gone"), note->removed.first_line);
  return g_strdup_printf (_ ("old lines %u–%u are gone"), note->removed.first_line,
                          note->removed.last_line);
}

static void
make_removal_label (const HlNote *note,
                    const HlListing *listing,
                    const HlListingStyle *style,
                    HlWords words,
                    HlLabel *label)
{
  double change = hl_projection_get_change (listing->projection, 0, note->removed.cost);
  gboolean is_loud = !hl_listing_was_slight (listing, note->removed.cost);

  *label = (HlLabel){ 0 };
  if (is_loud || words < HL_WORDS_NONE)
    label->lead = hl_format_change (listing->projection, change, style->percent);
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
        label, g_strdup (note->removed.is_certain ? _ ("↓ gone") : _ ("↓ no samples")), is_loud);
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
  gboolean is_sampled = hl_profile_has (listing->projection->profile, HL_HAS_SAMPLED_CALLS)
                        || hl_profile_has (listing->projection->profile, HL_HAS_SAMPLES);
  GString *text = g_string_new (name);

  if (note->call.count > 0)
    g_string_append_printf (text, "\n%s: %s", is_sampled ? _ ("Samples") : _ ("Calls"), count);
  if (note->call.is_nested)
    g_string_append_printf (text, "\n%s", _ ("Recursive: its cost is part of the outer call’s."));
  else
    describe_cost (text, _ ("Cost"), listing->projection, note->call.cost);
  if (listing->compares && !note->call.is_nested && note->call.base_cost > 0)
    describe_cost (text, _ ("In the older run"), listing->projection->base, note->call.base_cost);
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
  if (note->kind != HL_NOTE_REMOVED)
    {
      facts = get_facts (note->kind == HL_NOTE_ARM ? note->arm.origin : note, listing);
      return hl_branch_describe (&facts);
    }
  lines = name_removed_lines (note);
  text = g_string_new (lines);
  describe_cost (text, _ ("In the older run"), listing->projection->base, note->removed.cost);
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
      describe_cost (text, _ ("Self in the older run"), projection->base, row->base.self);
      if (row->base.inclusive != row->base.self)
        describe_cost (text, _ ("With calls in the older run"), projection->base,
                       row->base.inclusive);
    }
  for (guint i = 0; i < HL_N_EXTRA_EVENTS && listing->extras[i] != NULL; i++)
    describe_cost (text, listing->extras[i]->event->name, listing->extras[i], row->extra[i]);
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
