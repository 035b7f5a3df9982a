#include "formats/writers/hl-records.h"

#include "base/hl-index-table.h"

typedef struct
{
  HlRecords *records;
  const HlProfile *profile;
  gboolean join_parts;
} Gathering;

void
hl_records_init (HlRecords *self, const HlProfile *profile)
{
  self->room = (HlSortRoom){ 0 };
  self->n_events = profile->n_recorded;
  self->details = g_array_new (FALSE, FALSE, sizeof (HlDetail));
  self->costs = g_array_sized_new (FALSE, TRUE, sizeof (HlCost), 1);
}

void
hl_records_clear (HlRecords *self)
{
  g_clear_pointer (&self->details, g_array_unref);
  g_clear_pointer (&self->costs, g_array_unref);
  g_clear_pointer (&self->room.bytes, g_free);
}

void
hl_records_reset (HlRecords *self)
{
  g_array_set_size (self->details, 0);
  g_array_set_size (self->costs, 0);
}

HlCost *
hl_records_add (HlRecords *self, const HlDetail *detail)
{
  HlDetail record = *detail;

  record.costs = NULL;
  record.cost = self->costs->len / MAX (self->n_events, 1);
  g_array_append_val (self->details, record);
  g_array_set_size (self->costs, self->costs->len + self->n_events);
  return hl_records_get_costs (self, &record);
}

static void
gather_detail (const HlDetail *detail, gpointer data)
{
  Gathering *gathering = data;
  const HlPart *part = &gathering->profile->parts[detail->part];
  HlDetail record = *detail;
  HlCost *costs;

  if (gathering->join_parts)
    record.part = 0;
  costs = hl_records_add (gathering->records, &record);

  if (detail->kind & (HL_DETAIL_SELF | HL_DETAIL_CALL))
    for (guint32 i = 0; i < part->n_columns; i++)
      hl_costs_add (&costs[part->column_events[i]], &detail->costs[i], 1);
}

void
hl_records_add_function (HlRecords *self,
                         const HlProfile *profile,
                         guint32 function,
                         HlDetailKind kinds,
                         const guint8 *parts,
                         gboolean join_parts)
{
  Gathering gathering = { self, profile, join_parts };

  hl_profile_foreach_detail (profile, function, kinds, parts, gather_detail, &gathering);
}

static int
compare_places (const HlPlace *a, const HlPlace *b)
{
  if (a->address != b->address)
    return HL_COMPARE (a->address, b->address);
  return a->file != b->file ? g_strcmp0 (a->file, b->file) : HL_COMPARE (a->line, b->line);
}

static HlSortKey
get_record_key (gconstpointer item, gpointer data)
{
  const HlDetail *record = item;

  return (HlSortKey){ hl_pair (record->part, record->function), record->place.address };
}

static int
compare_records (gconstpointer first, gconstpointer second, gpointer data)
{
  const HlDetail *a = first, *b = second;
  int order = HL_COMPARE (a->part, b->part);

  if (order == 0)
    order = HL_COMPARE (a->function, b->function);
  if (order == 0)
    order = compare_places (&a->place, &b->place);
  if (order == 0)
    order = HL_COMPARE (a->kind, b->kind);
  if (order == 0 && a->kind == HL_DETAIL_ARM)
    order = HL_COMPARE (a->arm, b->arm);
  if (order == 0 && a->kind != HL_DETAIL_SELF)
    order = HL_COMPARE (a->target_function, b->target_function);
  if (order == 0 && a->kind & HL_DETAIL_BRANCHES)
    order = compare_places (&a->target, &b->target);
  return order;
}

void
hl_records_sum (HlRecords *self)
{
  HlDetail *details;
  guint n_kept = 0;

  hl_sort_by_key (self->details->data, self->details->len, sizeof (HlDetail), get_record_key,
                  compare_records, NULL, &self->room);
  details = (HlDetail *)self->details->data;

  for (guint i = 0; i < self->details->len; i++)
    if (n_kept > 0 && compare_records (&details[n_kept - 1], &details[i], NULL) == 0)
      {
        HlDetail *sum = &details[n_kept - 1];

        sum->count = hl_cost_add (sum->count, details[i].count);
        sum->executed = hl_cost_add (sum->executed, details[i].executed);
        hl_costs_add (hl_records_get_costs (self, sum), hl_records_get_costs (self, &details[i]),
                      self->n_events);
      }
    else if (n_kept++ < i)
      details[n_kept - 1] = details[i];

  g_array_set_size (self->details, n_kept);
}
