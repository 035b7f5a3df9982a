#include "formats/writers/hl-records.h"

#include "base/hl-index-table.h"

#define FIRST_CAPACITY 64

typedef struct
{
  HlRecords *records;
  const HlProfile *profile;
  gboolean join_parts;
} Gathering;

void
hl_records_init (HlRecords *self, const HlProfile *profile)
{
  *self = (HlRecords){ profile->n_recorded };
}

void
hl_records_clear (HlRecords *self)
{
  g_clear_pointer (&self->details, g_free);
  g_clear_pointer (&self->costs, g_free);
  g_clear_pointer (&self->room.bytes, g_free);
}

void
hl_records_reset (HlRecords *self)
{
  self->n_records = 0;
}

HlCost *
hl_records_add (HlRecords *self, const HlDetail *detail)
{
  HlDetail *record;
  HlCost *costs;

  if (G_UNLIKELY (self->n_records == self->capacity))
    {
      self->capacity = MAX (2 * self->capacity, FIRST_CAPACITY);
      self->details = g_renew (HlDetail, self->details, self->capacity);
      self->costs = g_renew (HlCost, self->costs, (gsize)self->capacity * self->n_events + 1);
    }
  record = &self->details[self->n_records];
  *record = *detail;
  record->cost = self->n_records++;
  costs = hl_records_get_costs (self, record);
  costs[0] = 0;
  if (self->n_events > 1)
    memset (costs, 0, self->n_events * sizeof *costs);
  return costs;
}

static void
gather_detail (const HlDetail *detail, gpointer data)
{
  Gathering *gathering = data;
  const HlPart *part = &gathering->profile->parts[detail->part];
  HlRecords *records = gathering->records;
  HlCost *costs = hl_records_add (records, detail);

  if (gathering->join_parts)
    records->details[records->n_records - 1].part = 0;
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

static inline int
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
  HlDetail *details = self->details;
  guint n_kept = 0, n_rising = 1;

  while (n_rising < self->n_records
         && compare_records (&details[n_rising - 1], &details[n_rising], NULL) < 0)
    n_rising++;
  if (n_rising >= self->n_records)
    return;
  hl_sort_by_key (details, self->n_records, sizeof (HlDetail), get_record_key, compare_records,
                  NULL, &self->room);

  for (guint i = 0; i < self->n_records; i++)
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

  self->n_records = n_kept;
}
