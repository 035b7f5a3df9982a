#include "report/hl-cells.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "base/hl-text.h"
#include "profile/hl-function-names.h"
#include "profile/hl-short-names.h"

static const char *
get_badge (const HlProjection *projection, guint32 function)
{
  const char *presence = hl_describe_presence (projection, function);

  if (presence == NULL && (projection->flags[function] & HL_FUNCTION_IN_CYCLE) != 0)
    /* Translators: a very short mark on one of several functions that call each other. */
    return C_ ("function", "cycle");
  if (presence == NULL && projection->functions[function].is_inlined)
    /* Translators: a very short mark on a function that the compiler put into its callers. */
    return C_ ("function", "inlined");
  return presence;
}

/* A namesake has it in its name: "(anonymous) (app.js:10)". */
static gboolean
repeats_place (const char *name, const char *place)
{
  const char *open = strrchr (name, '(');

  return open != NULL && open > name && open[-1] == ' ' && place != NULL
         && g_str_has_prefix (open + 1, place) && strspn (open + 1 + strlen (place), ":)") > 0;
}

void
hl_cell_set_function (HlCellContent *cell,
                      const HlProjection *projection,
                      guint32 function,
                      gboolean short_name)
{
  const HlFunction *named = &projection->functions[function];

  cell->text = short_name ? hl_function_get_short_name (named) : g_strdup (named->name);
  cell->detail = g_strdup (named->object != NULL ? hl_path_get_base (named->object)
                                                 : hl_function_get_short_path (named));
  if (repeats_place (cell->text, cell->detail))
    g_clear_pointer (&cell->detail, g_free);
  cell->is_name = short_name;
  cell->badge = get_badge (projection, function);
  cell->is_dim = named->is_other;
}

void
hl_cell_set_count (HlCellContent *cell, guint64 count)
{
  cell->text = count < 1000000 ? hl_format_count (count) : hl_format_compact ((double)count);
  cell->is_dim = count == 0;
}

void
hl_cell_set_change (HlCellContent *cell,
                    const HlProjection *projection,
                    double change,
                    gboolean is_news,
                    double largest,
                    gboolean percent)
{
  cell->text = hl_format_change (projection, change, percent);
  cell->bar = is_news ? hl_projection_get_change_level (projection, change, largest) : 0;
  cell->is_change = TRUE;
  cell->is_dim = !is_news;
}

void
hl_cell_set_ratio (HlCellContent *cell,
                   const HlProfile *profile,
                   const HlEvent *ratio,
                   HlCost numerator,
                   HlCost denominator)
{
  const HlEvent *above = &profile->events[ratio->numerator];
  const HlEvent *below = &profile->events[ratio->denominator];
  double value = hl_share (numerator, denominator);

  if (above->unit == below->unit && above->unit != HL_UNIT_COUNT)
    value *= hl_share (above->unit_scale, below->unit_scale);

  if (denominator == 0)
    hl_cell_set_dash (cell);
  else if (above->unit != HL_UNIT_COUNT && below->unit == HL_UNIT_COUNT)
    cell->text = hl_format_cost_compact (above, value);
  else if (value >= 100 || value == 0)
    cell->text = hl_format_compact (value);
  else if (value < 0.0001)
    cell->text = g_strdup_printf ("< %.4f", 0.0001);
  else
    cell->text = g_strdup_printf ("%.*f", MIN (2 - (int)floor (log10 (value)), 4), value);
}

void
hl_cell_set_dash (HlCellContent *cell)
{
  cell->text = g_strdup ("–");
  cell->is_dim = TRUE;
}

gboolean
hl_profile_counts_calls (const HlProfile *profile)
{
  return (profile->features & (HL_HAS_CALLS | HL_HAS_STATED_CALLS | HL_HAS_SPAN_CALLS)) != 0
         && !hl_profile_has_caveat (profile, HL_CAVEAT_SAMPLED_CALLS)
         && (!hl_profile_has (profile, HL_HAS_SAMPLES)
             || hl_profile_has (profile, HL_HAS_SPAN_CALLS));
}
