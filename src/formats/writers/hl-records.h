/* Details on their way out: gathered in any order, then sorted and summed. */

#pragma once

#include "base/hl-sort.h"
#include "profile/hl-details.h"

typedef struct
{
  guint32 n_events;
  guint n_records;
  HlDetail *details; /* each one's `cost` is the index of its row of `costs` */
  HlCost *costs;     /* a row has every recorded event of the profile */
  guint capacity;
  HlSortRoom room;
} HlRecords;

void hl_records_init (HlRecords *self, const HlProfile *profile);
void hl_records_clear (HlRecords *self);
void hl_records_reset (HlRecords *self);

/* Gives the new record's costs to be filled in, which are zeros. Good until the next is added. */
HlCost *hl_records_add (HlRecords *self, const HlDetail *detail);
/* Adds the records of FUNCTION, with each part replaced by 0 if JOIN_PARTS. */
void hl_records_add_function (HlRecords *self,
                              const HlProfile *profile,
                              guint32 function,
                              HlDetailKind kinds,
                              const guint8 *parts,
                              gboolean join_parts);

/* Orders the records by part, function and place, and makes one of those that differ in their
 * numbers only. */
void hl_records_sum (HlRecords *self);

static inline const HlDetail *
hl_records_get (const HlRecords *self, guint index)
{
  return &self->details[index];
}

static inline HlCost *
hl_records_get_costs (const HlRecords *self, const HlDetail *detail)
{
  return &self->costs[detail->cost * self->n_events];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlRecords, hl_records_clear)
