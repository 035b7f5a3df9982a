#include "analysis/source/hl-own-lines.h"

#include "analysis/hl-frame-sums.h"
#include "analysis/hl-function-map.h"
#include "base/hl-index-table.h"
#include "profile/hl-system-code.h"

/* A function that causes less is not read. */
#define LEAST_SHARE 0.01

typedef struct
{
  const HlProjection *projection;
  HlIndexTable index;
  GArray *lines;
  HlIndexTable shares; /* (line, function) */
  GArray *share_costs;
  guint8 *is_system;   /* by function */
  HlIndexTable places; /* (function, file) */
  GByteArray *is_system_place;
} Summer;

static gboolean
is_system_place (Summer *self, guint32 function, const char *file)
{
  guint32 index = hl_index_table_intern (&self->places, function, (guintptr)file);

  if (index == self->is_system_place->len)
    g_byte_array_append (
        self->is_system_place,
        &(guint8){ hl_projection_is_system_place (self->projection, function, file) != FALSE }, 1);
  return self->is_system_place->data[index];
}

static void
add_cost (Summer *self, guint32 function, HlPlace place, HlCost cost, gboolean is_self)
{
  guint32 index, share;
  HlOwnLine *line;
  HlCost *sum;

  if (cost == 0 || place.line == 0 || is_system_place (self, function, place.file))
    return;
  place.address = HL_NO_ADDRESS;
  index = hl_index_table_intern (&self->index, (guintptr)place.file,
                                 hl_pair (place.file == NULL ? function : 0, place.line));
  if (index == self->lines->len)
    g_array_append_vals (self->lines, &(HlOwnLine){ place, function }, 1);
  line = &g_array_index (self->lines, HlOwnLine, index);
  line->is_shared |= function != line->function;
  sum = is_self ? &line->self : &line->in_libraries;
  *sum = MIN (hl_cost_add (*sum, cost), HL_COST_MAX / 2);

  /* A library's function holds a line only where a lambda was inlined into it. */
  share = hl_index_table_intern (&self->shares, index, function);
  if (share == self->share_costs->len)
    g_array_set_size (self->share_costs, self->shares.size);
  sum = &g_array_index (self->share_costs, HlCost, share);
  *sum = hl_cost_add (*sum, cost);
  if (*sum > line->function_cost && !self->is_system[function])
    {
      line->function = function;
      line->function_cost = *sum;
    }
}

/* Each sample goes to the innermost own line on its stack. */
static void
sum_samples (Summer *self)
{
  const HlProfile *profile = self->projection->profile;
  g_autofree guint32 *own_frames = g_new0 (guint32, (gsize)profile->n_frames + 1);
  const HlFrameTotal *totals = hl_projection_get_frame_totals (self->projection);

  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      guint32 caller = hl_projection_get_caller (self->projection, i);
      HlPlace place;
      guint32 function = hl_projection_place_frame (self->projection, i, &place);

      own_frames[i] = !self->is_system[function] ? i
                      : caller != HL_NONE        ? own_frames[caller]
                                                 : HL_NONE;
      if (totals[i].cost == 0 || own_frames[i] == HL_NONE)
        continue;
      function = hl_projection_place_frame (self->projection, own_frames[i], &place);
      add_cost (self, function, place, totals[i].cost, own_frames[i] == i);
    }
}

static gboolean
stays_in_libraries (const Summer *self, const HlArc *arc)
{
  return arc != NULL && self->is_system[arc->callee] && !(arc->flags & HL_ARC_NESTED)
         && arc->caller != arc->callee && !hl_projection_leads_back (self->projection, arc->callee);
}

static void
add_record (const HlDetail *detail, gpointer data)
{
  Summer *self = data;

  if (detail->kind == HL_DETAIL_SELF
      || stays_in_libraries (self, hl_projection_find_arc (self->projection, detail->function,
                                                           detail->target_function)))
    add_cost (self, detail->function, detail->place, detail->cost, detail->kind == HL_DETAIL_SELF);
}

static gboolean
has_lines (const HlProjection *projection, guint32 function)
{
  const HlFunctionMap *map = projection->map;

  if (map->members == NULL)
    return hl_profile_has_lines_in (projection->profile, function);
  for (guint32 i = map->first_member[function]; i < map->first_member[function + 1]; i++)
    if (hl_profile_has_lines_in (projection->profile, map->members[i]))
      return TRUE;
  return FALSE;
}

static void
sum_records (Summer *self, GCancellable *cancellable)
{
  const HlProjection *projection = self->projection;

  for (guint32 function = 0; function < projection->n_functions; function++)
    {
      HlCost cost = projection->self[function];

      if (hl_share (projection->inclusive[function], projection->total) < LEAST_SHARE
          || (self->is_system[function]
              && hl_ownership_is_system_object (&projection->view_options.transforms.ownership,
                                                projection->functions[function].object))
          || hl_function_is_built_in (&projection->functions[function])
          || !has_lines (projection, function))
        continue;
      for (guint32 i = projection->first_callee[function];
           i < projection->first_callee[function + 1]; i++)
        if (stays_in_libraries (self, &projection->arcs[i]))
          cost = hl_cost_add (cost, projection->arcs[i].cost);
      if (hl_share (cost, projection->total) >= LEAST_SHARE)
        hl_projection_foreach_detail (projection, function, HL_DETAIL_SELF | HL_DETAIL_CALL,
                                      add_record, self, cancellable);
    }
}

GArray *
hl_own_lines_new (const HlProjection *projection, GCancellable *cancellable)
{
  g_autofree guint8 *is_system = g_new0 (guint8, (gsize)projection->n_functions + 1);
  g_autoptr (GArray) share_costs = g_array_new (FALSE, TRUE, sizeof (HlCost));
  g_autoptr (GByteArray) verdicts = g_byte_array_new ();
  Summer self = { projection, .lines = g_array_new (FALSE, FALSE, sizeof (HlOwnLine)),
                  .share_costs = share_costs, .is_system = is_system, .is_system_place = verdicts };

  for (guint32 i = 0; i < projection->n_functions; i++)
    is_system[i] = (guint8)hl_function_is_system (&projection->functions[i]);
  if (hl_profile_has (projection->profile, HL_HAS_SAMPLES))
    sum_samples (&self);
  else
    sum_records (&self, cancellable);
  hl_index_table_clear (&self.index);
  hl_index_table_clear (&self.shares);
  hl_index_table_clear (&self.places);
  return self.lines;
}
