#include "analysis/compare/hl-line-changes.h"

#include <math.h>

#include "analysis/source/hl-own-lines.h"
#include "analysis/source/hl-listing.h"
#include "base/hl-text.h"

#define MOST_LINES 3
#define MOST_FILES 2 /* of each run */
#define LEAST_SHARE 0.02

static int
compare_own_lines (gconstpointer a, gconstpointer b)
{
  const HlOwnLine *first = a, *second = b;

  return HL_COMPARE (second->self + second->in_libraries, first->self + first->in_libraries);
}

/* One of the newer run's functions in FILE, if possible WISHED; HL_NONE if it has none. */
static guint32
find_function_in (const HlProjection *projection, const char *file, guint32 wished)
{
  guint32 found = HL_NONE;

  for (guint32 f = 0; f < projection->n_functions; f++)
    if ((projection->flags[f] & HL_FUNCTION_PRESENT) && projection->functions[f].home != NULL
        && (f == wished ? g_str_equal (hl_path_get_base (projection->functions[f].home),
                                       hl_path_get_base (file))
                        : found == HL_NONE && g_str_equal (projection->functions[f].home, file)))
      found = f;
  return found;
}

/* Adds a function for each file that holds the hottest lines of RUN. */
static void
choose_files (const HlProjection *projection,
              const HlProjection *run,
              GArray *functions,
              GCancellable *cancellable)
{
  g_autoptr (GArray) lines = hl_own_lines_new (run, cancellable);
  guint most = functions->len + MOST_FILES;

  g_array_sort (lines, compare_own_lines);
  for (guint i = 0; i < lines->len && functions->len < most; i++)
    {
      const HlOwnLine *line = &g_array_index (lines, HlOwnLine, i);
      guint32 function;

      if (hl_share (line->self + line->in_libraries, run->total) < LEAST_SHARE)
        break;
      function = line->place.file != NULL
                     ? find_function_in (projection, line->place.file, line->function)
                     : HL_NONE;
      for (guint k = 0; function != HL_NONE && k < functions->len; k++)
        if (projection->functions[g_array_index (functions, guint32, k)].home
            == projection->functions[function].home)
          function = HL_NONE;
      if (function != HL_NONE)
        g_array_append_val (functions, function);
    }
}

static double
weigh_change (const HlProjection *projection, const HlRow *row)
{
  HlCost caused = row->now.self, was = row->base.self;

  for (guint i = 0; row->notes != NULL && i < row->notes->len; i++)
    {
      const HlNote *note = row->notes->pdata[i];

      if (note->kind == HL_NOTE_CALL && !note->call.is_nested
          && !hl_projection_leads_back (note->call.cost > 0 ? projection : projection->base,
                                        note->call.callee))
        {
          caused = hl_cost_add (caused, note->call.cost);
          was = hl_cost_add (was, note->call.base_cost);
        }
    }
  /* Code that is no longer inlined has only moved from the line into its callee. */
  return MIN (
      fabs (hl_projection_get_change (projection, caused, was)),
      fabs (hl_projection_get_change (projection, row->now.inclusive, row->base.inclusive)));
}

static void
add_lines (HlProjection *projection, guint32 function, GArray *lines, GCancellable *cancellable)
{
  HlListingOptions options = { function, .whole_file = TRUE, .extra_event = HL_NONE };
  g_autoptr (HlListing) listing
      = hl_listing_new (projection, &options, projection->view_options.files, cancellable);
  double least = LEAST_SHARE
                 * (double)MAX (projection->total,
                                hl_projection_scale_base (projection, projection->base->total));

  for (guint i = 0; listing->compares && i < listing->rows->len; i++)
    {
      const HlRow *row = listing->rows->pdata[i];
      HlChangedLine line
          = { row->place, row->function != HL_NONE ? row->function : function, row->base.inclusive,
              row->now.inclusive, weigh_change (projection, row) };

      if (line.weight >= least && row->place.line > 0
          && !(row->flags & (HL_ROW_UNALIGNED | HL_ROW_LOWER_BOUND)))
        g_array_append_val (lines, line);
    }
}

static int
compare_weights (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlChangedLine *)b)->weight, ((const HlChangedLine *)a)->weight);
}

GArray *
hl_changed_lines_new (HlProjection *projection, GCancellable *cancellable)
{
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (HlChangedLine));

  if (projection->base == NULL || !hl_profile_has (projection->profile, HL_HAS_LINES)
      || !hl_profile_has (projection->base->profile, HL_HAS_LINES))
    return lines;
  choose_files (projection, projection->base, functions, cancellable);
  choose_files (projection, projection, functions, cancellable);
  for (guint i = 0; i < functions->len; i++)
    add_lines (projection, g_array_index (functions, guint32, i), lines, cancellable);
  g_array_sort (lines, compare_weights);
  return g_array_set_size (lines, MIN (lines->len, MOST_LINES));
}
