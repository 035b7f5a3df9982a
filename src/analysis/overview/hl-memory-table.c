#include "analysis/overview/hl-memory-table.h"

#include "analysis/overview/hl-allocating-calls.h"
#include "base/hl-index-table.h"

typedef struct
{
  const HlProjection *projection;
  GArray *rows;
  HlMeaning wanted;
  HlMeaning meaning; /* being summed */

  /* For samples */
  HlAllocationSites sites;
  HlSamplePrice price;
  HlIndexTable classes; /* (row, function) */
  GArray *class_costs;

  /* For records */
  HlIndexTable places;
  HlCost total;
} Summer;

guint32
hl_projection_find_meaning (const HlProjection *self, HlMeaning meaning)
{
  return self->event->meaning == meaning ? self->view_options.event
                                         : hl_profile_find_meaning (self->profile, meaning);
}

static HlMemoryRow *
add_cost (Summer *self, guint32 index, HlCost cost)
{
  HlMemoryRow *row = &g_array_index (self->rows, HlMemoryRow, index);
  HlCost *sum = &row->costs[self->meaning - HL_MEANING_PEAK];

  *sum = hl_cost_add (*sum, cost);
  return row;
}

static void
add_row (Summer *self, const HlAllocationSite *site)
{
  g_array_append_vals (self->rows, &(HlMemoryRow){ *site, .main_class = HL_NONE }, 1);
}

static void
add_class (Summer *self, guint32 row, guint32 function, HlCost cost)
{
  guint32 index = hl_index_table_intern (&self->classes, row, function);
  HlCost *sum
      = &g_array_index (g_array_set_size (self->class_costs, self->classes.size), HlCost, index);

  *sum = hl_cost_add (*sum, cost);
}

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Summer *self = data;
  const guint32 *owners = hl_projection_get_stack_owners (self->projection);

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    {
      guint32 index = self->sites.of_frame[group->stack];
      HlCost cost = hl_sample_group_get_cost (group, self->price);
      HlMemoryRow *row = add_cost (self, index, cost);

      row->allocates_itself
          |= self->meaning == self->wanted && owners[group->stack] == row->site.function;
      if (self->meaning == HL_MEANING_ALLOCATED_BY_CLASS)
        add_class (self, index,
                   hl_projection_map_function (
                       self->projection, self->projection->profile->frames[group->stack].function),
                   cost);
    }
}

static void
sum_samples (Summer *self, guint32 event)
{
  const HlProjection *projection = self->projection;
  const HlProfile *profile = projection->profile;

  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      self->price
          = hl_profile_get_sample_price (profile, &profile->tracks[i], &profile->events[event]);
      if (projection->kept_tracks[i] && (self->price.per_sample > 0 || self->price.per_weight > 0))
        hl_projection_foreach_group (projection, &profile->tracks[i],
                                     projection->view_options.filter.from,
                                     projection->view_options.filter.to, FALSE, add_groups, self);
    }
}

static void
add_site (const HlAllocationSite *site, HlCost cost, gboolean is_self, gpointer data)
{
  Summer *self = data;
  guint32 index = hl_index_table_intern (
      &self->places, (guintptr)site->place.file,
      hl_pair (site->place.line != 0 ? HL_NONE : site->function, site->place.line));
  HlMemoryRow *row;
  HlCost *sum;

  if (index == self->rows->len)
    add_row (self, site);
  row = add_cost (self, index, cost);
  row->site.is_shared |= row->site.function != site->function;
  row->allocates_itself |= self->meaning == self->wanted && is_self;
  /* A recursion through a library counts some calls twice. */
  sum = &row->costs[self->meaning - HL_MEANING_PEAK];
  *sum = MIN (*sum, self->total);
}

static void
sum_records (Summer *self, guint32 event, GCancellable *cancellable)
{
  g_autoptr (HlProjection) derived
      = hl_projection_derive (self->projection, event, NULL, cancellable);

  if (derived == NULL)
    return;
  self->total = derived->total;
  hl_allocating_calls_foreach (derived, add_site, self, cancellable);
}

static void
find_main_classes (const Summer *self)
{
  for (guint32 i = 0; i < self->classes.size; i++)
    {
      HlMemoryRow *row = &g_array_index (self->rows, HlMemoryRow, self->classes.keys[i].first);

      if (g_array_index (self->class_costs, HlCost, i)
          > hl_memory_row_get (row, HL_MEANING_ALLOCATED_BY_CLASS) / 2)
        row->main_class = (guint32)self->classes.keys[i].second;
    }
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer meaning)
{
  return HL_COMPARE (hl_memory_row_get (b, *(HlMeaning *)meaning),
                     hl_memory_row_get (a, *(HlMeaning *)meaning));
}

GArray *
hl_memory_table_new (const HlProjection *projection, HlMeaning meaning, GCancellable *cancellable)
{
  gboolean has_samples = hl_profile_has (projection->profile, HL_HAS_SAMPLES);
  g_autoptr (GArray) class_costs = g_array_new (FALSE, TRUE, sizeof (HlCost));
  Summer self = { projection, g_array_new (FALSE, FALSE, sizeof (HlMemoryRow)), meaning,
                  .class_costs = class_costs };

  if (has_samples)
    hl_allocation_sites_init (&self.sites, projection);
  for (guint i = 0; has_samples && i < self.sites.sites->len; i++)
    add_row (&self, &g_array_index (self.sites.sites, HlAllocationSite, i));
  for (self.meaning = HL_MEANING_PEAK; self.meaning <= HL_MEANING_HEAP_OTHER; self.meaning++)
    {
      guint32 event = hl_projection_find_meaning (projection, self.meaning);

      if (event != HL_NONE && has_samples)
        sum_samples (&self, event);
      else if (event != HL_NONE)
        sum_records (&self, event, cancellable);
    }
  find_main_classes (&self);
  hl_index_table_clear (&self.classes);
  hl_index_table_clear (&self.places);
  hl_allocation_sites_clear (&self.sites);

  for (guint i = self.rows->len; i-- > 0;)
    if (hl_memory_row_get (&g_array_index (self.rows, HlMemoryRow, i), meaning) == 0)
      g_array_remove_index_fast (self.rows, i);
  g_array_sort_with_data (self.rows, compare_rows, &meaning);
  return self.rows;
}
