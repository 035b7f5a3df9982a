#include "report/hl-function-rows.h"

#include <math.h>
#include <string.h>

#include "analysis/compare/hl-comparison.h"
#include "report/hl-search.h"
#include "base/hl-text.h"
#include "profile/hl-function-names.h"

/* A ratio without a denominator sorts below all others. */
static double
get_ratio_key (HlCost numerator, HlCost denominator)
{
  return denominator == 0 ? -1.0 : hl_share (numerator, denominator);
}

static int
compare_ratios (gconstpointer a, gconstpointer b, gpointer data)
{
  const HlFunctionRows *self = data;
  guint32 f = *(const guint32 *)a;
  guint32 g = *(const guint32 *)b;

  return HL_COMPARE (get_ratio_key (self->numerator->self[g], self->denominator->self[g]),
                     get_ratio_key (self->numerator->self[f], self->denominator->self[f]));
}

static gboolean
derive_ratio (HlFunctionRows *self, const HlFunctionRows *previous, GCancellable *cancellable)
{
  const HlEvent *ratio;

  if (self->query.ratio == HL_NONE)
    return TRUE;
  if (previous != NULL && previous->query.ratio == self->query.ratio)
    {
      self->numerator = hl_projection_ref (previous->numerator);
      self->denominator = hl_projection_ref (previous->denominator);
      return TRUE;
    }
  ratio = &self->projection->profile->events[self->query.ratio];
  self->numerator = hl_projection_derive (self->projection, ratio->numerator, NULL, cancellable);
  self->denominator
      = hl_projection_derive (self->projection, ratio->denominator, NULL, cancellable);
  return self->numerator != NULL && self->denominator != NULL;
}

static GArray *
sort_functions (HlFunctionRows *self, const HlFunctionRows *previous)
{
  const HlFunctionQuery *query = &self->query;
  GArray *sorted;

  if (previous != NULL && previous->query.order == query->order
      && previous->query.by_ratio == query->by_ratio
      && (!query->by_ratio || previous->query.ratio == query->ratio))
    return g_array_ref (previous->sorted);

  sorted = hl_projection_sort_functions (self->projection, query->order, G_MAXUINT32);
  if (query->by_ratio)
    g_array_sort_with_data (sorted, compare_ratios, self);
  return sorted;
}

static GArray *
search_functions (const HlFunctionRows *self, GCancellable *cancellable)
{
  guint n = self->sorted->len;
  GArray *found = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < n && !g_cancellable_is_cancelled (cancellable); i++)
    {
      guint32 function
          = g_array_index (self->sorted, guint32, self->query.reversed ? n - 1 - i : i);

      if (hl_search_matches_function (self->query.search ?: "",
                                      &self->projection->functions[function],
                                      self->query.short_names))
        g_array_append_val (found, function);
    }
  return found;
}

static char *
get_group_name (const HlFunction *function, HlGrouping grouping)
{
  if (grouping == HL_GROUP_CLASS)
    return hl_function_get_class (function);
  return g_strdup (grouping == HL_GROUP_FILE ? function->file : function->object);
}

/* Inclusive costs and calls do not add up over a group, so those orders go by self cost. */
static double
get_group_key (const HlFunctionQuery *query, const HlFunctionGroup *group)
{
  if (query->by_ratio)
    return get_ratio_key (group->numerator, group->denominator);
  if (query->order == HL_ORDER_SELF_CHANGE || query->order == HL_ORDER_INCLUSIVE_CHANGE)
    return fabs ((double)group->self - (double)group->base_self);
  return (double)(query->order == HL_ORDER_BASE_SELF ? group->base_self : group->self);
}

static int
compare_groups (gconstpointer first, gconstpointer second, gpointer data)
{
  const HlFunctionQuery *query = data;
  const HlFunctionGroup *a = query->reversed ? second : first;
  const HlFunctionGroup *b = query->reversed ? first : second;
  int order = 0;

  if (query->order != HL_ORDER_NAME)
    order = HL_COMPARE (get_group_key (query, b), get_group_key (query, a));
  return order != 0 ? order : g_strcmp0 (hl_path_get_base (a->name), hl_path_get_base (b->name));
}

static void
add_to_group (const HlFunctionRows *self, HlFunctionGroup *group, guint32 function)
{
  group->count++;
  group->self = hl_cost_add (group->self, self->projection->self[function]);
  if (self->projection->base != NULL)
    group->base_self = hl_cost_add (group->base_self, self->projection->base->self[function]);
  if (self->numerator != NULL)
    {
      group->numerator = hl_cost_add (group->numerator, self->numerator->self[function]);
      group->denominator = hl_cost_add (group->denominator, self->denominator->self[function]);
    }
}

static void
group_members (HlFunctionRows *self, GCancellable *cancellable)
{
  g_autoptr (HlStringTable) names = hl_string_table_new ();
  g_autofree guint32 *group_of = g_new (guint32, self->members->len);
  g_autoptr (GArray) ungrouped = g_array_copy (self->members);
  guint32 end = 0;

  for (guint i = 0; i < ungrouped->len; i++)
    {
      guint32 function = g_array_index (ungrouped, guint32, i);
      g_autofree char *name = NULL;

      if (g_cancellable_is_cancelled (cancellable))
        return;
      name = get_group_name (&self->projection->functions[function], self->query.grouping);
      group_of[i] = name != NULL ? hl_string_table_intern (names, name, strlen (name))
                                 : hl_string_table_intern (names, "", 0);
      if (group_of[i] == self->groups->len)
        g_array_append_vals (self->groups, &(HlFunctionGroup){ .name = g_steal_pointer (&name) },
                             1);
      add_to_group (self, &g_array_index (self->groups, HlFunctionGroup, group_of[i]), function);
    }

  /* A counting sort: each group is filled from its end, which leaves `first` at its start. */
  for (guint i = 0; i < self->groups->len; i++)
    {
      HlFunctionGroup *group = &g_array_index (self->groups, HlFunctionGroup, i);

      end += group->count;
      group->first = end;
      if (self->projection->base != NULL)
        group->base_self = hl_projection_scale_base (self->projection, group->base_self);
    }
  for (guint i = ungrouped->len; i-- > 0;)
    g_array_index (self->members, guint32,
                   --g_array_index (self->groups, HlFunctionGroup, group_of[i]).first)
        = g_array_index (ungrouped, guint32, i);
  g_array_sort_with_data (self->groups, compare_groups, &self->query);
}

static double
find_largest_change (const HlProjection *projection)
{
  double largest = 0;

  for (guint32 f = 0; projection->base != NULL && f < projection->n_functions; f++)
    largest = fmax (largest, fabs (hl_projection_get_self_news (projection, f)));
  return largest;
}

static void
clear_group (gpointer group)
{
  g_free (((HlFunctionGroup *)group)->name);
}

HlFunctionRows *
hl_function_rows_new (HlProjection *projection,
                      const HlFunctionQuery *query,
                      const HlFunctionRows *previous,
                      GCancellable *cancellable)
{
  g_autoptr (HlFunctionRows) self = g_atomic_rc_box_new0 (HlFunctionRows);

  if (previous != NULL && previous->projection != projection)
    previous = NULL;
  self->projection = hl_projection_ref (projection);
  self->query = *query;
  self->query.search = g_strdup (query->search);
  self->query.by_ratio = query->by_ratio && query->ratio != HL_NONE;
  self->groups = g_array_new (FALSE, FALSE, sizeof (HlFunctionGroup));
  g_array_set_clear_func (self->groups, clear_group);

  if (!derive_ratio (self, previous, cancellable))
    return NULL;
  self->largest_change = find_largest_change (projection);
  self->sorted = sort_functions (self, previous);
  self->members = search_functions (self, cancellable);
  if (query->grouping != HL_GROUP_NONE && self->members->len > 0)
    group_members (self, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

HlFunctionRows *
hl_function_rows_ref (HlFunctionRows *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_rows (gpointer data)
{
  HlFunctionRows *self = data;

  g_clear_pointer (&self->sorted, g_array_unref);
  g_clear_pointer (&self->members, g_array_unref);
  g_clear_pointer (&self->numerator, hl_projection_unref);
  g_clear_pointer (&self->denominator, hl_projection_unref);
  g_array_unref (self->groups);
  g_free (self->query.search);
  hl_projection_unref (self->projection);
}

void
hl_function_rows_unref (HlFunctionRows *self)
{
  g_atomic_rc_box_release_full (self, clear_rows);
}

GArray *
hl_function_rows_flatten (const HlFunctionRows *self, GHashTable *open)
{
  gboolean any_open = g_hash_table_size (open) > 0;
  GArray *rows;

  if (self->query.grouping == HL_GROUP_NONE)
    return g_array_ref (self->members);

  rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 i = 0; i < self->groups->len; i++)
    {
      const HlFunctionGroup *group = &g_array_index (self->groups, HlFunctionGroup, i);
      guint32 row = self->projection->n_functions + i;

      g_array_append_val (rows, row);
      if (any_open && g_hash_table_contains (open, group->name != NULL ? group->name : ""))
        g_array_append_vals (rows, &g_array_index (self->members, guint32, group->first),
                             group->count);
    }
  return rows;
}

const HlFunctionGroup *
hl_function_rows_get_group (const HlFunctionRows *self, guint32 row)
{
  guint32 n_functions = self->projection->n_functions;

  return row < n_functions ? NULL
                           : &g_array_index (self->groups, HlFunctionGroup, row - n_functions);
}

const HlFunctionGroup *
hl_function_rows_find_group (const HlFunctionRows *self, guint32 function)
{
  for (guint i = 0; i < self->groups->len; i++)
    {
      const HlFunctionGroup *group = &g_array_index (self->groups, HlFunctionGroup, i);

      for (guint32 at = group->first; at < group->first + group->count; at++)
        if (g_array_index (self->members, guint32, at) == function)
          return group;
    }
  return NULL;
}
