#include "analysis/source/hl-with-calls.h"

#include "analysis/hl-frame-sums.h"
#include "base/hl-forest.h"
#include "base/hl-index-table.h"
#include "base/hl-memory.h"
#include "base/hl-sort.h"
#include "binary/hl-binary.h"

/* Arcs to follow from one place, before assuming that its calls lead back to it. */
#define MAX_SEARCH_STEPS 2000
/* So many items' index fits in the cache. */
#define BATCH_SIZE 2048

enum
{
  CALLS_WITH_LINE = 1,
  CALLS_WITHOUT_LINE = 2,
};

struct _HlWithCalls
{
  gboolean by_address;
  const GArray *instructions; /* while summing */
  HlIndexTable places;
  GArray *totals;
};

/* The cost of one function at one place: its own, or that of its calls to one callee. */
typedef struct
{
  guint32 place;
  guint32 function;
  guint32 callee; /* HL_NONE for self cost */
  HlCost cost;
  HlCost outer_cost; /* in outermost levels of recursion */
} Item;

typedef struct
{
  HlWithCalls *result;
  const HlProjection *projection;
  guint8 *is_wanted; /* by function */
  guint8 *calls;     /* likewise: CALLS_WITH_LINE and CALLS_WITHOUT_LINE */
  GArray *items;
  HlIndexTable index;       /* of the items from first_indexed on */
  HlIndexTable near_places; /* and of their places */
  guint first_indexed;
} Summer;

static HlIndexKey
get_key (const HlWithCalls *self, const HlPlace *place)
{
  return self->by_address
             ? (HlIndexKey){ hl_instructions_find_start (self->instructions, place->address) }
             : (HlIndexKey){ (guintptr)place->file, place->line };
}

static HlPlaceTotal *
get_total (const HlWithCalls *self, guint32 place)
{
  return &g_array_index (self->totals, HlPlaceTotal, place);
}

static guint32
intern_place (HlWithCalls *self, const HlPlace *place, guint32 function)
{
  HlIndexKey key = get_key (self, place);
  guint32 index = hl_index_table_intern (&self->places, key.first, key.second);

  if (index == self->totals->len)
    g_array_append_vals (self->totals, &(HlPlaceTotal){ *place, function }, 1);
  return index;
}

static Item *
get_item (Summer *self, const HlPlace *place, guint32 owner, guint32 function, guint32 callee)
{
  HlIndexKey key = get_key (self->result, place);
  guint32 index
      = hl_index_table_intern (&self->index, hl_pair (function, callee),
                               hl_index_table_intern (&self->near_places, key.first, key.second));

  if (self->first_indexed + index == self->items->len)
    *hl_array_push (self->items, Item)
        = (Item){ intern_place (self->result, place, owner), function, callee };
  return &g_array_index (self->items, Item, self->first_indexed + index);
}

static void
clear_index (Summer *self)
{
  hl_index_table_clear (&self->index);
  hl_index_table_clear (&self->near_places);
  self->first_indexed = self->items->len;
}

/* Samples */

/* An item's `function` is its stack here. */
static void
add_place (const HlDetail *detail, gpointer data)
{
  Summer *self = data;
  Item *item = get_item (self, &detail->place, detail->function, detail->stack, HL_NONE);

  item->cost = hl_cost_add (item->cost, detail->cost);
}

static void
add_frames (Summer *self, const HlCost *costs)
{
  for (guint32 i = 0; i < self->projection->profile->n_frames; i++)
    {
      HlPlace place;
      guint32 function;

      if (costs[i] == 0)
        continue;
      function = hl_projection_place_frame (self->projection, i, &place);
      place.address = HL_NO_ADDRESS;
      if (self->is_wanted[function])
        *hl_array_push (self->items, Item)
            = (Item){ intern_place (self->result, &place, function), i, HL_NONE, costs[i] };
    }
}

/* The nodes are the frames, each keyed by the place of its call, and then the places sampled. */
static void
sum_samples (Summer *self, GCancellable *cancellable)
{
  const HlProfile *profile = self->projection->profile;
  g_autofree HlCost *costs = hl_projection_sum_frames (self->projection);
  g_autofree guint32 *parents = NULL;
  g_autofree guint32 *keys = NULL;
  g_autofree guint8 *is_outermost = NULL;
  guint32 n_nodes;

  if (!self->result->by_address)
    add_frames (self, costs);
  for (guint32 i = 0; i < self->projection->n_functions && self->result->by_address; i++)
    if (self->is_wanted[i])
      hl_projection_foreach_detail (self->projection, i, HL_DETAIL_SELF, add_place, self,
                                    cancellable);
  n_nodes = profile->n_frames + self->items->len;
  parents = g_new0 (guint32, (gsize)n_nodes + 1);
  keys = g_new0 (guint32, (gsize)n_nodes + 1);

  for (guint32 i = profile->n_frames; i-- > 0;)
    {
      guint32 caller = parents[i] = hl_projection_get_caller (self->projection, i);
      guint32 function;
      HlPlace place;

      keys[i] = HL_NONE;
      if (caller == HL_NONE || costs[i] == 0)
        continue;
      costs[caller] = hl_cost_add (costs[caller], costs[i]);
      function = hl_projection_place_frame (self->projection, caller, &place);
      if (!self->is_wanted[function] || !hl_projection_frame_is_call (self->projection, i))
        continue;
      keys[i] = intern_place (self->result, &place, function);
      self->calls[function] |= place.line > 0 ? CALLS_WITH_LINE : CALLS_WITHOUT_LINE;
    }
  for (guint32 i = profile->n_frames; i < n_nodes; i++)
    {
      parents[i] = g_array_index (self->items, Item, i - profile->n_frames).function;
      keys[i] = g_array_index (self->items, Item, i - profile->n_frames).place;
    }

  is_outermost = hl_forest_flag_outermost (parents, keys, n_nodes, self->result->totals->len);
  for (guint32 i = 0; i < n_nodes; i++)
    if (is_outermost[i])
      {
        HlPlaceTotal *total = get_total (self->result, keys[i]);

        total->inclusive = hl_cost_add (
            total->inclusive, i < profile->n_frames
                                  ? costs[i]
                                  : g_array_index (self->items, Item, i - profile->n_frames).cost);
      }
}

/* Call graphs */

static void
add_record (const HlDetail *detail, gpointer data)
{
  Summer *self = data;
  gboolean is_call = detail->kind == HL_DETAIL_CALL;
  Item *item;

  if (detail->cost == 0)
    return;
  if (is_call)
    self->calls[detail->function] |= detail->place.line > 0 ? CALLS_WITH_LINE : CALLS_WITHOUT_LINE;
  item = get_item (self, &detail->place, detail->function, detail->function,
                   is_call ? detail->target_function : HL_NONE);
  item->cost = hl_cost_add (item->cost, detail->cost);
  if (!detail->is_deeper && !(is_call && detail->calls_itself))
    item->outer_cost = hl_cost_add (item->outer_cost, detail->cost);
}

/* Which functions can run within the calls that one place makes. */
typedef struct
{
  const HlProjection *graph;
  guint32 *marks; /* by function: the place, plus 1, from which it was last reached */
  guint32 mark;
  guint32 lowest; /* component of the place's functions: no lower one leads to any of them */
  gboolean gave_up;
  GArray *pending;
} Search;

static void
visit (Search *self, guint32 function)
{
  if (self->marks[function] != self->mark && self->graph->component[function] >= self->lowest)
    {
      self->marks[function] = self->mark;
      g_array_append_val (self->pending, function);
    }
}

static void
search_from (Search *self, const Item *items, guint n_items)
{
  const HlProjection *graph = self->graph;
  guint n_steps = 0;

  self->mark = items->place + 1;
  self->lowest = HL_NONE;
  g_array_set_size (self->pending, 0);
  for (guint i = 0; i < n_items; i++)
    self->lowest = MIN (self->lowest, graph->component[items[i].function]);
  for (guint i = 0; i < n_items; i++)
    if (items[i].callee != HL_NONE)
      visit (self, items[i].callee);

  for (guint i = 0; i < self->pending->len && n_steps < MAX_SEARCH_STEPS; i++)
    {
      guint32 function = g_array_index (self->pending, guint32, i);

      for (guint32 arc = graph->first_callee[function];
           arc < graph->first_callee[function + 1] && n_steps < MAX_SEARCH_STEPS; arc++, n_steps++)
        visit (self, graph->arcs[arc].callee);
    }
  self->gave_up = n_steps == MAX_SEARCH_STEPS;
}

/* ITEMS are those of one place, by function. Three sums cannot count anything twice: that of the
 * functions which never run within the place's calls; that of all self costs and of the calls which
 * cannot lead back; and, where levels are known, that of one function's outermost level. */
static void
total_place (Summer *self, Search *search, const Item *items, guint n_items)
{
  gboolean knows_levels = hl_profile_has (self->projection->profile, HL_HAS_RECURSION_LEVELS);
  HlPlaceTotal *total = get_total (self->result, items->place);
  HlCost all = 0, unreached = 0, closed = 0, outer = 0, most = 0;

  search_from (search, items, n_items);
  for (const Item *item = items; item < items + n_items; item++)
    {
      all = hl_cost_add (all, item->cost);
      if (!search->gave_up && search->marks[item->function] != search->mark)
        unreached = hl_cost_add (unreached, item->cost);
      if (item->callee == HL_NONE || search->graph->component[item->callee] < search->lowest)
        closed = hl_cost_add (closed, item->cost);

      if (item > items && item->function != item[-1].function)
        outer = 0;
      if (knows_levels)
        outer = hl_cost_add (outer, item->outer_cost);
      else if (item->callee == HL_NONE
               || search->graph->component[item->callee]
                      != search->graph->component[item->function])
        outer = hl_cost_add (outer, item->cost);
      most = MAX (most, outer);
    }

  total->inclusive = MIN (MAX (MAX (unreached, closed), most), self->projection->total);
  total->is_lower_bound = total->inclusive < MIN (all, self->projection->total);
  if (items->function != items[n_items - 1].function
      || (search->graph->flags[items->function] & HL_FUNCTION_LOWER_BOUND))
    return;
  if (hl_profile_has_caveat (self->projection->profile, HL_CAVEAT_FIRST_LINES))
    total->inclusive = search->graph->inclusive[items->function];
  /* No line costs more than its one function. */
  if (total->inclusive >= search->graph->inclusive[items->function])
    total->is_lower_bound = FALSE;
}

static HlSortKey
get_item_key (gconstpointer item, gpointer data)
{
  return (HlSortKey){ ((const Item *)item)->place, ((const Item *)item)->function };
}

static void
sum_records (Summer *self, GCancellable *cancellable)
{
  const HlProjection *projection = self->projection;
  g_autofree guint32 *marks = g_new0 (guint32, (gsize)projection->n_functions + 1);
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (guint32));
  Search search = { projection->unhidden ?: projection, marks, .pending = pending };
  const Item *items;

  for (guint32 function = 0; function < projection->n_functions; function++)
    {
      if (self->is_wanted[function])
        hl_projection_foreach_detail (projection, function, HL_DETAIL_SELF | HL_DETAIL_CALL,
                                      add_record, self, cancellable);
      if (self->index.size >= BATCH_SIZE)
        clear_index (self);
    }

  hl_sort_by_key (self->items->data, self->items->len, sizeof (Item), get_item_key, NULL, NULL,
                  NULL);
  items = (const Item *)self->items->data;
  for (guint start = 0, end = 0; start < self->items->len; start = end)
    {
      while (end < self->items->len && items[end].place == items[start].place)
        end++;
      total_place (self, &search, items + start, end - start);
    }
}

/* Where a profile does not say which line of a function made a call, any may have. */
static void
mark_missing_calls (Summer *self)
{
  gboolean has_stacks = hl_profile_has (self->projection->profile, HL_HAS_SAMPLES);

  for (guint i = 0; i < self->items->len; i++)
    {
      const Item *item = &g_array_index (self->items, Item, i);
      HlPlaceTotal *total = get_total (self->result, item->place);
      HlPlace place;
      guint32 function = has_stacks
                             ? hl_projection_place_frame (self->projection, item->function, &place)
                             : item->function;

      total->is_lower_bound |= total->place.line > 0 && self->calls[function] == CALLS_WITHOUT_LINE;
    }
}

static HlWithCalls *
sum (const HlProjection *projection,
     const GArray *functions,
     gboolean by_address,
     const GArray *instructions,
     GCancellable *cancellable)
{
  HlWithCalls *self = g_new0 (HlWithCalls, 1);
  g_autofree guint8 *is_wanted = g_new (guint8, (gsize)projection->n_functions + 1);
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (Item));
  g_autofree guint8 *calls = g_new0 (guint8, (gsize)projection->n_functions + 1);
  Summer summer = { self, projection, is_wanted, calls, .items = items };

  self->by_address = by_address;
  self->instructions = instructions;
  self->totals = g_array_new (FALSE, FALSE, sizeof (HlPlaceTotal));
  memset (is_wanted, functions == NULL, projection->n_functions);
  for (guint i = 0; functions != NULL && i < functions->len; i++)
    is_wanted[g_array_index (functions, guint32, i)] = TRUE;

  if (hl_profile_has (projection->profile, HL_HAS_SAMPLES))
    sum_samples (&summer, cancellable);
  else
    sum_records (&summer, cancellable);
  if (!by_address)
    mark_missing_calls (&summer);
  clear_index (&summer);
  self->instructions = NULL;
  return self;
}

HlWithCalls *
hl_with_calls_new (const HlProjection *projection,
                   const GArray *functions,
                   GCancellable *cancellable)
{
  return sum (projection, functions, FALSE, NULL, cancellable);
}

HlWithCalls *
hl_with_calls_new_by_address (const HlProjection *projection,
                              guint32 function,
                              const GArray *instructions,
                              GCancellable *cancellable)
{
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (guint32));

  return sum (projection, g_array_append_val (functions, function), TRUE, instructions,
              cancellable);
}

void
hl_with_calls_free (HlWithCalls *self)
{
  hl_index_table_clear (&self->places);
  g_array_unref (self->totals);
  g_free (self);
}

HlPlaceTotal
hl_with_calls_get (const HlWithCalls *self, const HlPlace *place)
{
  HlIndexKey key = get_key (self, place);
  guint32 index = hl_index_table_find (&self->places, key.first, key.second);

  return index != HL_NONE ? *get_total (self, index) : (HlPlaceTotal){ 0 };
}

const GArray *
hl_with_calls_list (const HlWithCalls *self)
{
  return self->totals;
}
