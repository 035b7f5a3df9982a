#include "analysis/compare/hl-inlining-moves.h"

#include "analysis/code/hl-line-alignment.h"
#include "analysis/hl-function-map.h"
#include "analysis/hl-own-code.h"
#include "base/hl-index-table.h"
#include "base/hl-text.h"
#include "profile/hl-ownership.h"
#include "profile/hl-system-code.h"

/* A function that lost less of the total is not looked into. */
#define LEAST_SHARE 0.0005
#define MOST_CALLEES 64
/* An edited or reordered line may have no cost in the real function. It is then taken for part of
 * it if one of that function's lines is this near, and none of the caller's is as near. */
#define REACH 3
/* Of a function's cost on its own lines. Entering and leaving it may be all the rest. */
#define LEAST_SHARE_SEEN 0.2

/* Whether only the run that is CALLING has the call. */
static gboolean
is_only_call (const HlProjection *calling, const HlProjection *other, guint32 from, guint32 to)
{
  return hl_projection_find_arc (calling, from, to) != NULL
         && hl_projection_find_arc (other, from, to) == NULL;
}

guint32 *
hl_inlining_find_owners (const HlProjection *side, const HlProjection *other)
{
  const HlProfile *profile = side->profile;
  const HlFunctionMap *map = side->map;
  guint32 *owners = g_new0 (guint32, (gsize)profile->n_frames + 1);

  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      const HlFrame *frame = &profile->frames[i];
      guint32 function = hl_function_map_get (map, frame->function);

      if (map->hosts[i] == i)
        owners[i] = map->stack_owners[i];
      else
        owners[i] = is_only_call (other, side, owners[frame->caller], function)
                        ? function
                        : owners[frame->caller];
    }
  return owners;
}

/* One function that holds code in one run, which in the other it calls. */
typedef struct
{
  const HlProjection *projection;
  const HlProjection *inlined; /* the run in which it holds the code */
  const HlProjection *calling;
  GArray *functions; /* guint32: it, then what it reaches only by those calls */
  HlLineAlignment *alignment;

  /* By file and line, in the newer run's numbers. */
  HlIndexTable index;
  GArray *lines;
} Family;

typedef struct
{
  HlCost inlined; /* the holder's cost on it */
  HlCost kept;    /* and in the run with the calls */
  guint32 callee; /* that has most cost on it in that run, or HL_NONE */
  HlCost of_callee;
} Line;

/* A system library is the same in both runs. The rest is taken for one program, since a function
 * may be known only from the older run, whose program may have had another name. */
static gboolean
may_be_rebuilt (const HlProjection *side, guint32 function)
{
  return !hl_ownership_is_system_object (&side->view_options.transforms.ownership,
                                         side->functions[function].object);
}

static void
list_callees (Family *self)
{
  const HlProjection *calling = self->calling;
  g_auto (HlIndexTable) seen = { 0 };

  hl_index_table_intern (&seen, g_array_index (self->functions, guint32, 0), 0);
  for (guint i = 0; i < self->functions->len; i++)
    {
      guint32 caller = g_array_index (self->functions, guint32, i);

      for (guint32 k = calling->first_callee[caller];
           k < calling->first_callee[caller + 1] && self->functions->len <= MOST_CALLEES; k++)
        {
          guint32 callee = calling->arcs[k].callee;

          if (is_only_call (calling, self->inlined, caller, callee)
              && may_be_rebuilt (calling, callee)
              && hl_index_table_intern (&seen, callee, 0) == self->functions->len)
            g_array_append_val (self->functions, callee);
        }
    }
}

typedef struct
{
  const HlProjection *side;
  HlFunctionCode *code;
} Reading;

static void
add_spot (const HlDetail *detail, gpointer data)
{
  const Reading *reading = data;
  HlSpot spot
      = { detail->place,
          hl_detail_get_cost (detail, reading->side->profile, reading->side->view_options.event),
          .runs = detail->place.address != HL_NO_ADDRESS };

  if (spot.place.line > 0)
    g_array_append_val (reading->code->spots, spot);
}

/* The lines as they were recorded: a projection would put library code on its callers' lines. */
static void
add_recorded_spots (HlFunctionCode *code, const HlProjection *side, guint32 function)
{
  const HlFunctionMap *map = side->map;

  for (guint32 i = map->first_member[function]; i < map->first_member[function + 1]; i++)
    hl_profile_foreach_detail (side->profile, map->members[i], HL_DETAIL_SELF, side->kept_parts,
                               add_spot, &(Reading){ side, code });
}

static guint64
get_file_key (const char *file)
{
  return g_str_hash (hl_path_get_base (file) ?: "");
}

static Line *
ensure_line (Family *self, const HlProjection *side, HlPlace place)
{
  HlPlace now;
  guint32 index;

  if (side != self->projection && !hl_projection_is_system_file (side, place.file))
    {
      hl_line_alignment_map (self->alignment, &place, &now);
      place = now.line > 0 ? now : place;
    }
  index = hl_index_table_intern (&self->index, get_file_key (place.file), place.line);
  if (index == self->lines->len)
    g_array_append_vals (self->lines, &(Line){ .callee = HL_NONE }, 1);
  return &g_array_index (self->lines, Line, index);
}

static void
sum_lines (Family *self, HlSources *sources)
{
  g_autoptr (HlFunctionCode) inlined = hl_function_code_new_empty ();
  g_autoptr (HlFunctionCode) calling = hl_function_code_new_empty ();
  const guint32 *functions = (const guint32 *)self->functions->data;
  guint ends[MOST_CALLEES + 1] = { 0 };

  add_recorded_spots (inlined, self->inlined, functions[0]);
  for (guint i = 0; i < self->functions->len; i++)
    {
      add_recorded_spots (calling, self->calling, functions[i]);
      ends[i] = calling->spots->len;
    }
  self->alignment = self->inlined == self->projection
                        ? hl_line_alignment_new (calling, inlined, sources)
                        : hl_line_alignment_new (inlined, calling, sources);

  for (guint i = 0; i < inlined->spots->len; i++)
    {
      const HlSpot *spot = &g_array_index (inlined->spots, HlSpot, i);
      Line *line = ensure_line (self, self->inlined, spot->place);

      line->inlined = hl_cost_add (line->inlined, spot->self);
    }
  for (guint i = 0, member = 0; i < calling->spots->len; i++)
    {
      const HlSpot *spot = &g_array_index (calling->spots, HlSpot, i);
      Line *line = ensure_line (self, self->calling, spot->place);

      while (i >= ends[member])
        member++;
      if (member == 0)
        line->kept = hl_cost_add (line->kept, spot->self);
      else if (spot->self > line->of_callee)
        {
          line->callee = functions[member];
          line->of_callee = spot->self;
        }
    }
  hl_line_alignment_free (self->alignment);
}

/* Whether the holder runs the lines that CALLEE has in its own file. */
static gboolean
holds_body (const Family *self, guint32 callee)
{
  guint64 home = get_file_key (self->calling->functions[callee].home);
  double seen = 0, whole = 0;

  for (guint32 i = 0; self->index.keys != NULL && i < self->lines->len; i++)
    {
      const Line *line = &g_array_index (self->lines, Line, i);

      if (line->callee != callee || self->index.keys[i].first != home)
        continue;
      whole += (double)line->of_callee;
      seen += line->inlined > 0 && line->kept == 0 ? (double)line->of_callee : 0;
    }
  return seen > LEAST_SHARE_SEEN * whole;
}

/* Library functions share the lines of their helpers, so those do not show that one was inlined. */
static void
drop_unseen_callees (Family *self)
{
  for (guint k = 1; k < self->functions->len; k++)
    {
      guint32 callee = g_array_index (self->functions, guint32, k);

      if (!hl_function_is_system (&self->calling->functions[callee]) || holds_body (self, callee))
        continue;
      for (guint32 i = 0; i < self->lines->len; i++)
        if (g_array_index (self->lines, Line, i).callee == callee)
          g_array_index (self->lines, Line, i).callee = HL_NONE;
    }
}

/* The callee whose source holds the line with that INDEX, or HL_NONE. */
static guint32
find_callee (const Family *self, guint32 index)
{
  const Line *lines = (const Line *)self->lines->data;
  HlIndexKey key = self->index.keys[index];
  guint32 found = lines[index].callee;

  for (guint64 distance = 1; distance <= REACH && found == HL_NONE && lines[index].kept == 0;
       distance++)
    for (guint below = 0; below < 2; below++)
      {
        guint32 near = hl_index_table_find (&self->index, key.first,
                                            below ? key.second + distance : key.second - distance);

        if (near != HL_NONE && lines[near].callee != HL_NONE)
          found = lines[near].callee;
        else if (near != HL_NONE && lines[near].kept > 0)
          return HL_NONE;
      }
  return found;
}

static void
move_lines (const Family *self, HlCost *costs, guint8 *presences)
{
  gboolean is_inlined_now = self->inlined == self->projection;
  double scale = is_inlined_now ? self->projection->run_scale : 1 / self->projection->run_scale;
  guint32 holder = g_array_index (self->functions, guint32, 0);

  for (guint32 i = 0; self->index.keys != NULL && i < self->lines->len; i++)
    {
      const Line *line = &g_array_index (self->lines, Line, i);
      double kept = scale * (double)line->kept;
      guint32 callee = (double)line->inlined > kept ? find_callee (self, i) : HL_NONE;
      HlCost moved;

      if (callee == HL_NONE)
        continue;
      moved = MIN (line->inlined - (HlCost)kept, costs[holder]);
      costs[holder] -= moved;
      costs[callee] = hl_cost_add (costs[callee], moved);
      if (costs[callee] / 2 > self->inlined->self[callee]
          && scale * (double)self->calling->called[callee]
                 >= 2 * (double)self->inlined->called[callee])
        presences[callee] = is_inlined_now ? HL_PRESENCE_INLINED : HL_PRESENCE_NO_LONGER_INLINED;
    }
}

void
hl_inlining_move_sums (const HlProjection *projection,
                       HlCost *after,
                       HlCost *before,
                       guint8 *presences,
                       GCancellable *cancellable)
{
  const HlProjection *base = projection->base;
  g_autoptr (HlSources) sources = hl_sources_new (projection, projection->view_options.files);

  for (guint32 i = 0; i < 2 * projection->n_functions; i++)
    {
      guint32 holder = i / 2;
      Family family = { projection, i % 2 ? base : projection, i % 2 ? projection : base };

      if (hl_share (family.inlined->self[holder], family.inlined->total) < LEAST_SHARE
          || !may_be_rebuilt (projection, holder) || g_cancellable_is_cancelled (cancellable))
        continue;
      family.functions = g_array_append_val (g_array_new (FALSE, FALSE, sizeof (guint32)), holder);
      family.lines = g_array_new (FALSE, FALSE, sizeof (Line));
      list_callees (&family);
      if (family.functions->len > 1)
        {
          sum_lines (&family, sources);
          drop_unseen_callees (&family);
          move_lines (&family, i % 2 ? before : after, presences);
        }
      g_array_unref (family.functions);
      g_array_unref (family.lines);
      hl_index_table_clear (&family.index);
    }
}
