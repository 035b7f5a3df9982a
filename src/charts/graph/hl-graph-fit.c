/* Finds the graph that tells most and is still legible in a view. How large dot draws a graph
 * cannot be foreseen, so this starts from a hopeful shape and tightens what turns out too large. */

#include <math.h>

#include "charts/graph/hl-graph-place.h"

#define MAX_ROUNDS 7
#define MAX_REGROWTHS 5
/* How the sides of the page grow with a budget above the default. */
#define GROWTH_POWER 0.75
/* Each try accounts for all calls. Once a graph fits, better ones are sought up to this many. */
#define MAX_EFFORT 1500000
#define STACKS_PER_CALL 4 /* that take the same effort */
#define MIN_BUDGET 6
/* At this scale, text is as easy to read as that of the lists. */
#define COMFORTABLE_SCALE 1.08
/* The most that spare room adds to the distance of two levels, and multiplies that within one. */
#define MAX_SPREAD 36.0
#define MAX_STRETCH_ACROSS 1.15
/* Top to bottom is what people expect, so sideways has to tell this much more. */
#define SIDEWAYS_HANDICAP 1.12

/* The usual room for a node and the edge to it, in lines of ordinary text. */
static const HlPoint upright_pitch = { 6.6, 3.2 };
static const HlPoint sideways_pitch = { 12.5, 2.1 };

typedef struct
{
  HlGraphSource *source;
  const HlLabelStyle *style;
  HlPoint page; /* the largest layout that is legible */
  GCancellable *cancellable;
  HlDot *dot;
  guint64 effort;
} Fitting;

static HlGraphShape
guess_shape (const Fitting *self, guint budget, gboolean is_sideways)
{
  g_autoptr (PangoLayout) layout = hl_label_style_new_layout (self->style, 1, FALSE);
  double line = hl_draw_get_line_height (layout);
  HlPoint pitch = is_sideways ? sideways_pitch : upright_pitch;
  guint columns = (guint)MAX (round (self->page.x / (pitch.x * line)), 3);
  guint rows = (guint)MAX (round (self->page.y / (pitch.y * line)), 4);

  return (HlGraphShape){ budget, is_sideways ? columns : rows, is_sideways ? rows : columns };
}

static HlGraphLayout *
lay_out (Fitting *self, HlGraphShape shape, gboolean is_sideways, GError **error)
{
  g_autoptr (HlCallGraph) graph = NULL;
  HlGraphLayout *layout;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return NULL;
  graph = hl_call_graph_new (self->source, &shape);
  self->effort += graph->projection->n_arcs + graph->projection->n_tree_nodes / STACKS_PER_CALL;
  layout
      = hl_graph_layout_new (graph, self->style, is_sideways, self->dot, self->cancellable, error);
  if (layout != NULL)
    layout->shape = shape;
  return layout;
}

/* How many times too large a layout is. */
static double
get_excess (const Fitting *self, const HlGraphLayout *layout)
{
  return MAX (layout->width / self->page.x, layout->height / self->page.y);
}

/* Harder in each ROUND. FALSE if the shape cannot get any smaller. */
static gboolean
tighten (const Fitting *self, const HlGraphLayout *layout, HlGraphShape *shape, int round)
{
  double across = layout->width / self->page.x;
  double down = layout->height / self->page.y;
  double too_deep = layout->is_sideways ? across : down;
  double too_broad = layout->is_sideways ? down : across;
  /* Heavy calls may add levels that only fewer functions take away. */
  double too_large = layout->graph->n_levels > shape->levels || layout->graph->center != HL_NONE
                         ? MAX (too_broad, too_deep)
                         : too_broad;
  guint count = MIN (layout->graph->n_functions, shape->budget);

  if (count <= MIN_BUDGET)
    return FALSE;
  if (too_deep > 1)
    shape->levels = MAX (MIN ((guint)(shape->levels / too_deep + 0.5), shape->levels - 1), 3);
  if (too_broad > 1.1)
    shape->breadth = MAX (MIN (shape->breadth, layout->graph->breadth + 1) - 1, 3);
  shape->budget = MAX (
      MIN ((guint)(count / pow (MAX (too_large, 1), 0.6 + 0.3 * round)), count - 1 - round / 2),
      MIN_BUDGET);
  return TRUE;
}

static double
handicap (double rating, gboolean is_sideways)
{
  return is_sideways ? rating / SIDEWAYS_HANDICAP : rating;
}

/* Takes LAYOUT, which fits. Tightening overshoots, so this gives functions back while they fit. */
static HlGraphLayout *
regrow (Fitting *self, HlGraphLayout *layout, HlGraphShape widest)
{
  guint step = 4;

  for (int round = 0; round < MAX_REGROWTHS && step > 0 && self->effort < MAX_EFFORT; round++)
    {
      HlGraphShape shape = layout->shape;
      HlGraphLayout *larger;

      shape.budget = MIN (layout->graph->n_functions + step, widest.budget);
      if (layout->graph->n_functions < layout->shape.budget
          || hl_graph_source_rate (self->source, &shape) <= layout->graph->rating)
        shape.breadth = MIN (shape.breadth + 1, widest.breadth);
      if (hl_graph_source_rate (self->source, &shape) <= layout->graph->rating)
        break;

      larger = lay_out (self, shape, layout->is_sideways, NULL);
      if (larger == NULL)
        break;
      if (get_excess (self, larger) > 1)
        {
          hl_graph_layout_unref (larger);
          step /= 2;
          continue;
        }
      hl_graph_layout_unref (layout);
      layout = larger;
    }
  return layout;
}

/* Gives up, with NULL and no error, once it cannot beat the rating of a RIVAL above 0. */
static HlGraphLayout *
shrink_to_fit (
    Fitting *self, HlGraphShape shape, gboolean is_sideways, double rival, GError **error)
{
  g_autoptr (HlGraphLayout) best = NULL;
  HlGraphShape widest = shape;

  for (int round = 0; round < MAX_ROUNDS; round++)
    {
      g_autoptr (HlGraphLayout) layout = lay_out (self, shape, is_sideways, error);

      if (layout == NULL)
        return NULL;
      if (best == NULL || get_excess (self, layout) < get_excess (self, best))
        {
          g_clear_pointer (&best, hl_graph_layout_unref);
          best = hl_graph_layout_ref (layout);
        }
      if (get_excess (self, layout) <= 1)
        return regrow (self, g_steal_pointer (&best), widest);
      if (rival > 0 && handicap (layout->graph->rating, is_sideways) <= rival)
        return NULL;
      if (!tighten (self, layout, &shape, round))
        break;
    }
  return g_steal_pointer (&best);
}

/* Tries the more promising direction, and the other one only if it could still tell more. */
static HlGraphLayout *
find_best (Fitting *self, guint budget, GError **error)
{
  HlGraphShape shapes[] = { guess_shape (self, budget, FALSE), guess_shape (self, budget, TRUE) };
  double hopes[] = { hl_graph_source_rate (self->source, &shapes[FALSE]),
                     handicap (hl_graph_source_rate (self->source, &shapes[TRUE]), TRUE) };
  gboolean first = hopes[TRUE] > hopes[FALSE];
  g_autoptr (HlGraphLayout) best = shrink_to_fit (self, shapes[first], first, 0, error);
  g_autoptr (HlGraphLayout) other = NULL;
  double rating;

  if (best == NULL)
    return NULL;
  rating = get_excess (self, best) <= 1 ? handicap (best->graph->rating, first) : 0;
  if (hopes[!first] > rating && (rating == 0 || self->effort < MAX_EFFORT))
    other = shrink_to_fit (self, shapes[!first], !first, rating, NULL);
  if (other != NULL && get_excess (self, other) <= MAX (get_excess (self, best), 1)
      && handicap (other->graph->rating, !first) >= rating)
    return g_steal_pointer (&other);
  return g_steal_pointer (&best);
}

/* The scale at which a layout fills the view. */
static double
get_scale (const Fitting *self, const HlGraphLayout *layout)
{
  return MIN (HL_GRAPH_LEGIBLE_SCALE / get_excess (self, layout), HL_GRAPH_MAX_FITTED_SCALE);
}

static double
get_merit (const Fitting *self, const HlGraphLayout *layout)
{
  return MIN (get_scale (self, layout), COMFORTABLE_SCALE) * pow (layout->graph->rating, 2);
}

/* SHAPE with the least budget that still gets a RATING. */
static HlGraphShape
economize (const Fitting *self, HlGraphShape shape, double rating)
{
  guint low = MIN (MIN_BUDGET, shape.budget);
  guint high = shape.budget;

  while (low < high)
    {
      shape.budget = (low + high) / 2;
      if (hl_graph_source_rate (self->source, &shape) >= rating)
        high = shape.budget;
      else
        low = shape.budget + 1;
    }
  shape.budget = high;
  return shape;
}

/* The last functions often tell next to nothing, and make the text of all the others small. */
static HlGraphLayout *
trade_for_size (Fitting *self, HlGraphLayout *full)
{
  static const double kept_shares[] = { 0.99, 0.975, 0.95 };
  HlGraphLayout *best = hl_graph_layout_ref (full);
  guint n_functions = full->graph->n_functions;

  for (guint i = 0; i < G_N_ELEMENTS (kept_shares) && get_scale (self, best) < COMFORTABLE_SCALE
                    && self->effort < MAX_EFFORT;
       i++)
    {
      HlGraphShape shape = economize (self, full->shape, kept_shares[i] * full->graph->rating);
      g_autoptr (HlGraphLayout) lean
          = shape.budget < n_functions ? lay_out (self, shape, full->is_sideways, NULL) : NULL;

      n_functions = shape.budget;
      if (lean != NULL && get_merit (self, lean) > get_merit (self, best))
        {
          hl_graph_layout_unref (best);
          best = g_steal_pointer (&lean);
        }
    }
  return best;
}

/* Where the view has room to spare, the edges get it. */
static void
spread_out (const Fitting *self, HlGraphLayout *layout)
{
  double fullness = HL_GRAPH_LEGIBLE_SCALE / get_scale (self, layout);
  double length = layout->is_sideways ? layout->width : layout->height;
  double along = 1 + MAX_SPREAD * layout->graph->n_levels / length;
  HlPoint most = layout->is_sideways ? (HlPoint){ along, MAX_STRETCH_ACROSS }
                                     : (HlPoint){ MAX_STRETCH_ACROSS, along };

  hl_graph_stretch (layout,
                    (HlPoint){ CLAMP (self->page.x * fullness / layout->width, 1, most.x),
                               CLAMP (self->page.y * fullness / layout->height, 1, most.y) });
}

/* A graph that is meant to be larger than the view, in the direction that makes it less so. */
static HlGraphLayout *
outgrow (Fitting *self, guint budget, GError **error)
{
  g_autoptr (HlGraphLayout) upright
      = lay_out (self, guess_shape (self, budget, FALSE), FALSE, error);
  g_autoptr (HlGraphLayout) sideways = NULL;

  if (upright == NULL)
    return NULL;
  if (upright->width / self->page.x > SIDEWAYS_HANDICAP * upright->height / self->page.y)
    sideways = lay_out (self, upright->shape, TRUE, NULL);
  if (sideways != NULL
      && SIDEWAYS_HANDICAP * get_excess (self, sideways) < get_excess (self, upright))
    return g_steal_pointer (&sideways);
  return g_steal_pointer (&upright);
}

static HlGraphLayout *
choose (Fitting *self, const HlGraphOptions *options, GError **error)
{
  g_autoptr (HlGraphLayout) full = find_best (self, options->budget, error);

  if (full == NULL)
    return NULL;
  /* Around a function, even its lightest calls are what was asked for. */
  return options->center == HL_NONE ? trade_for_size (self, full) : g_steal_pointer (&full);
}

HlGraphLayout *
hl_graph_layout_fit (HlProjection *projection,
                     const HlGraphOptions *options,
                     const HlLabelStyle *style,
                     const HlGraphRoom *room,
                     GCancellable *cancellable,
                     GError **error)
{
  double growth = pow (MAX ((double)options->budget / HL_GRAPH_DEFAULT_BUDGET, 1), GROWTH_POWER)
                  / HL_GRAPH_LEGIBLE_SCALE;
  Fitting fitting = { NULL, style, { room->width * growth, room->height * growth }, cancellable };
  g_autoptr (HlGraphSource) source = NULL;
  g_autoptr (HlDot) dot = NULL;
  HlGraphLayout *layout;

  if (!hl_projection_check_calls (projection, error))
    return NULL;
  dot = hl_dot_new ();
  source = hl_graph_source_new (projection, options);
  fitting.source = source;
  fitting.dot = dot;
  if (room->shape.budget > 0)
    layout = lay_out (&fitting, room->shape, room->is_sideways, error);
  else if (options->budget > HL_GRAPH_DEFAULT_BUDGET)
    layout = outgrow (&fitting, options->budget, error);
  else
    layout = choose (&fitting, options, error);
  if (layout != NULL && options->budget <= HL_GRAPH_DEFAULT_BUDGET)
    spread_out (&fitting, layout);
  return layout;
}
