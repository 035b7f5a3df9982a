/* Finds the graph that tells most and is still legible in a view. How large dot draws a graph
 * cannot be foreseen, so this starts from a hopeful shape and tightens what turns out too large. */

#include <math.h>

#include "charts/graph/hl-graph-layout.h"

#define MAX_ROUNDS 7
#define MIN_BUDGET 6
#define MIN_SPREAD 4.0
#define MAX_SPREAD 26.0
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
lay_out (const Fitting *self, HlGraphShape shape, gboolean is_sideways, GError **error)
{
  g_autoptr (HlCallGraph) graph = NULL;
  HlGraphLayout *layout;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return NULL;
  graph = hl_call_graph_new (self->source, &shape);
  layout = hl_graph_layout_new (graph, self->style, is_sideways, 0, self->cancellable, error);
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
  double too_large = layout->graph->n_levels > shape->levels || layout->graph->focus != HL_NONE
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

/* Gives up, with NULL and no error, once it cannot beat the rating of a RIVAL above 0. */
static HlGraphLayout *
shrink_to_fit (
    const Fitting *self, HlGraphShape shape, gboolean is_sideways, double rival, GError **error)
{
  g_autoptr (HlGraphLayout) best = NULL;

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
      if (get_excess (self, layout) <= 1 || !tighten (self, layout, &shape, round))
        break;
      if (rival > 0 && handicap (hl_graph_source_rate (self->source, &shape), is_sideways) <= rival)
        return NULL;
    }
  return g_steal_pointer (&best);
}

/* Tries the more promising direction, and the other one only if it could still tell more. */
static HlGraphLayout *
find_best (const Fitting *self, guint budget, GError **error)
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
  if (hopes[!first] > rating)
    other = shrink_to_fit (self, shapes[!first], !first, rating, NULL);
  if (other != NULL && get_excess (self, other) <= MAX (get_excess (self, best), 1)
      && handicap (other->graph->rating, !first) >= rating)
    return g_steal_pointer (&other);
  return g_steal_pointer (&best);
}

/* Takes LAYOUT. Where the view has room to spare along the calls, edges get it. */
static HlGraphLayout *
spread_out (const Fitting *self, HlGraphLayout *layout)
{
  double fullness
      = MAX (get_excess (self, layout), HL_GRAPH_LEGIBLE_SCALE / HL_GRAPH_MAX_FITTED_SCALE);
  double spare = layout->is_sideways ? self->page.x * fullness - layout->width
                                     : self->page.y * fullness - layout->height;
  double spread = MIN (0.9 * spare / layout->graph->n_levels, MAX_SPREAD);
  HlGraphLayout *roomy = NULL;

  if (spread >= MIN_SPREAD)
    roomy = hl_graph_layout_new (layout->graph, self->style, layout->is_sideways, spread,
                                 self->cancellable, NULL);
  if (roomy != NULL && get_excess (self, roomy) <= MAX (fullness, 1))
    {
      HlGraphLayout *tight = layout;

      roomy->shape = tight->shape;
      layout = roomy;
      roomy = tight;
    }
  g_clear_pointer (&roomy, hl_graph_layout_unref);
  return layout;
}

HlGraphLayout *
hl_graph_layout_fit (HlProjection *projection,
                     const HlGraphOptions *options,
                     const HlLabelStyle *style,
                     const HlGraphRoom *room,
                     GCancellable *cancellable,
                     GError **error)
{
  double growth
      = MAX ((double)options->budget / HL_GRAPH_DEFAULT_BUDGET, 1) / HL_GRAPH_LEGIBLE_SCALE;
  Fitting fitting = { NULL, style, { room->width * growth, room->height * growth }, cancellable };
  g_autoptr (HlGraphSource) source = NULL;
  HlGraphLayout *layout;

  if (!hl_projection_check_calls (projection, error))
    return NULL;
  fitting.source = source = hl_graph_source_new (projection, options);
  if (room->shape.budget > 0)
    layout = lay_out (&fitting, room->shape, room->is_sideways, error);
  else if (options->budget > HL_GRAPH_DEFAULT_BUDGET)
    layout = lay_out (&fitting, guess_shape (&fitting, options->budget, FALSE), FALSE, error);
  else
    layout = find_best (&fitting, options->budget, error);
  return layout != NULL && options->budget <= HL_GRAPH_DEFAULT_BUDGET
             ? spread_out (&fitting, layout)
             : layout;
}
