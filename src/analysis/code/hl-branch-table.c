#include "analysis/code/hl-branch-table.h"

#include <stdlib.h>

#include "base/hl-parallel.h"

/* Two plain jumps often share a line, so without addresses it takes more to suggest a switch. */
#define MIN_TARGETS_FROM_A_LINE 3
#define FUNCTIONS_PER_SHARE 2048
#define STEPS_PER_FUNCTION 16

typedef enum
{
  COUNTER_INSTRUCTIONS,
  COUNTER_CONDITIONALS,
  COUNTER_CONDITIONAL_MISSES,
  COUNTER_INDIRECTS,
  COUNTER_INDIRECT_MISSES,
  N_COUNTERS,
} Counter;

typedef struct
{
  HlPlace place;
  HlBranchArm arm;
  guint64 executed;
  guint64 mispredicted;
  HlDetailKind kind;
} Record;

/* What the function's self costs say about a place that has branches. */
typedef struct
{
  HlPlace place;
  HlCost counters[N_COUNTERS];
  guint first_record;
  guint n_records;
} Site;

typedef struct
{
  const HlProjection *projection;
  HlBranchKind kinds;
  HlBranchFunc func;
  gpointer data;
  guint32 events[N_COUNTERS];
  guint32 function;
  GArray *records;
  GArray *sites;
  GArray *arms;
  guint cursor; /* the first site that is not before the last self cost */
} Collector;

gboolean
hl_profile_has_mispredictions (const HlProfile *profile)
{
  return hl_profile_has_caveat (profile, HL_CAVEAT_SAMPLED_BRANCHES)
         || (hl_profile_find_meaning (profile, HL_MEANING_CONDITIONAL_BRANCHES)
                 < profile->n_recorded
             && hl_profile_find_meaning (profile, HL_MEANING_CONDITIONAL_MISSES)
                    < profile->n_recorded);
}

guint32
hl_profile_find_execution_event (const HlProfile *profile)
{
  guint32 event = hl_profile_find_meaning (profile, HL_MEANING_INSTRUCTIONS);

  return event < profile->n_recorded && hl_profile_has (profile, HL_HAS_ADDRESSES)
                 && !hl_profile_has (profile, HL_HAS_SAMPLES)
             ? event
             : HL_NONE;
}

HlCost
hl_detail_get_cost (const HlDetail *detail, const HlProfile *profile, guint32 event)
{
  if (event == HL_NONE || detail->costs == NULL)
    return 0;
  return hl_part_get_cost (&profile->parts[detail->part], detail->costs, &profile->events[event]);
}

static gboolean
is_backward (const HlDetail *detail)
{
  const HlPlace *from = &detail->place, *to = &detail->target;

  if (detail->kind == HL_DETAIL_ARM)
    return FALSE;
  if (detail->direction != HL_DIRECTION_BY_TARGET)
    return detail->direction == HL_DIRECTION_BACKWARD;
  if (from->address != HL_NO_ADDRESS && to->address != HL_NO_ADDRESS)
    return to->address <= from->address;
  return to->line != 0 && to->file == from->file && to->line <= from->line;
}

static void
add_record (const HlDetail *detail, gpointer data)
{
  Collector *self = data;
  Record record = {
    .place = detail->place,
    .arm = { detail->target, detail->count, detail->target_function,
             detail->kind == HL_DETAIL_ARM ? detail->arm : 0, is_backward (detail) },
    .executed = detail->executed,
    .mispredicted = detail->mispredicted,
    .kind = detail->kind,
  };

  g_array_append_val (self->records, record);
}

static int
compare_records (const void *first, const void *second)
{
  const Record *a = first, *b = second;
  int order = hl_place_compare (&a->place, &b->place);

  if (order != 0)
    return order;
  if (a->kind != b->kind)
    return HL_COMPARE (b->kind, a->kind);
  if (a->kind == HL_DETAIL_ARM)
    return HL_COMPARE (a->arm.number, b->arm.number);
  return hl_place_compare (&a->arm.target, &b->arm.target);
}

/* Sums repeated records, and lists the places that they are at. */
static void
find_sites (Collector *self)
{
  Record *records = (Record *)self->records->data;
  Site *site = NULL;
  guint n = 0;

  qsort (records, self->records->len, sizeof (Record), compare_records);
  g_array_set_size (self->sites, 0);
  for (guint i = 0; i < self->records->len; i++)
    {
      if (n > 0 && compare_records (&records[n - 1], &records[i]) == 0)
        {
          records[n - 1].arm.count = hl_cost_add (records[n - 1].arm.count, records[i].arm.count);
          records[n - 1].executed = hl_cost_add (records[n - 1].executed, records[i].executed);
          records[n - 1].mispredicted += records[i].mispredicted;
          continue;
        }
      if (site == NULL || hl_place_compare (&site->place, &records[i].place) != 0)
        {
          Site fresh = { .place = records[i].place, .first_record = n };

          g_array_append_val (self->sites, fresh);
          site = &g_array_index (self->sites, Site, self->sites->len - 1);
        }
      site->n_records++;
      records[n++] = records[i];
    }
}

static inline int
compare_to_site (const HlPlace *place, const Site *site)
{
  if (place->address != HL_NO_ADDRESS)
    return HL_COMPARE (place->address, site->place.address);
  return hl_place_compare (place, &site->place);
}

static void
add_counters (const HlDetail *detail, gpointer data)
{
  Collector *self = data;
  Site *sites = (Site *)self->sites->data;
  guint low = self->cursor, high = self->sites->len;

  /* Costs mostly come in the order of their addresses, so the cursor is mostly right. */
  if (low > 0 && compare_to_site (&detail->place, &sites[low - 1]) <= 0)
    low = 0;
  else if (low < high && compare_to_site (&detail->place, &sites[low]) <= 0)
    high = low;
  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (compare_to_site (&detail->place, &sites[middle]) > 0)
        low = middle + 1;
      else
        high = middle;
    }
  self->cursor = low;

  for (; low < self->sites->len && compare_to_site (&detail->place, &sites[low]) == 0; low++)
    for (Counter c = 0; c < N_COUNTERS; c++)
      sites[low].counters[c]
          = hl_cost_add (sites[low].counters[c],
                         hl_detail_get_cost (detail, self->projection->profile, self->events[c]));
}

/* On a line, the misses are a branch's own only if it accounts for all that the line ran. */
static void
set_misses (const Collector *self, const Site *site, HlBranch *branch, Counter runs)
{
  if (hl_profile_has_caveat (self->projection->profile, HL_CAVEAT_SAMPLED_BRANCHES))
    {
      for (guint i = 0; i < site->n_records; i++)
        branch->mispredicted
            += g_array_index (self->records, Record, site->first_record + i).mispredicted;
      branch->flags |= HL_BRANCH_HAS_MISSES;
    }
  if (self->events[runs] == HL_NONE || self->events[runs + 1] == HL_NONE
      || site->counters[runs] == 0)
    return;
  if (site->place.address == HL_NO_ADDRESS && site->counters[runs] != branch->executed)
    return;
  branch->mispredicted = MIN (site->counters[runs + 1], branch->executed);
  branch->flags = (branch->flags | HL_BRANCH_HAS_MISSES) & ~HL_BRANCH_AT_LEAST;
}

static void
report_single (Collector *self, const Site *site, const Record *record)
{
  HlBranch branch = {
    .place = site->place,
    .executed = MAX (record->executed, record->arm.count),
    .taken = record->arm,
    .function = self->function,
    .n_arms = 1,
    .kind = record->kind == HL_DETAIL_JUMP ? HL_BRANCH_JUMP : HL_BRANCH_CONDITIONAL,
  };

  if (branch.kind == HL_BRANCH_CONDITIONAL)
    {
      /* Valgrind leaves out the blocks in which a branch was never taken. */
      if (site->place.address != HL_NO_ADDRESS && site->counters[COUNTER_INSTRUCTIONS] > 0)
        branch.executed = MAX (branch.executed, site->counters[COUNTER_INSTRUCTIONS]);
      else if (!hl_profile_has (self->projection->profile, HL_HAS_UNTAKEN_BRANCHES))
        branch.flags = HL_BRANCH_AT_LEAST;
      set_misses (self, site, &branch, COUNTER_CONDITIONALS);
    }
  if (self->kinds & branch.kind)
    self->func (&branch, self->data);
}

static void
report_arms (Collector *self, const Site *site, const Record *records, guint n_records)
{
  HlBranch branch = {
    .place = site->place,
    .function = self->function,
    .n_arms = MIN (n_records, 0xffffff),
    .kind = records->kind == HL_DETAIL_ARM ? HL_BRANCH_SWITCH : HL_BRANCH_INDIRECT,
  };

  g_array_set_size (self->arms, 0);
  for (guint i = 0; i < n_records; i++)
    g_array_append_val (self->arms, records[i].arm);
  branch.arms = (HlBranchArm *)self->arms->data;
  hl_branch_sum_arms (&branch);
  set_misses (self, site, &branch, COUNTER_INDIRECTS);
  if (self->kinds & branch.kind)
    self->func (&branch, self->data);
}

static void
report_site (Collector *self, const Site *site)
{
  const Record *records = &g_array_index (self->records, Record, site->first_record);
  guint min_targets = site->place.address != HL_NO_ADDRESS ? 2 : MIN_TARGETS_FROM_A_LINE;

  for (guint start = 0, end = 0; start < site->n_records; start = end)
    {
      HlDetailKind kind = records[start].kind;

      while (end < site->n_records && records[end].kind == kind)
        end++;
      if (kind == HL_DETAIL_ARM || (kind == HL_DETAIL_JUMP && end - start >= min_targets))
        report_arms (self, site, &records[start], end - start);
      else
        for (guint i = start; i < end; i++)
          report_single (self, site, &records[i]);
    }
}

static void
report_function (Collector *self, guint32 function)
{
  g_array_set_size (self->records, 0);
  hl_projection_foreach_detail (self->projection, function, HL_DETAIL_BRANCHES, add_record, self,
                                NULL);
  if (self->records->len == 0)
    return;

  self->function = function;
  self->cursor = 0;
  find_sites (self);
  if (self->events[COUNTER_INSTRUCTIONS] != HL_NONE
      || self->events[COUNTER_CONDITIONALS] != HL_NONE)
    hl_projection_foreach_detail (self->projection, function, HL_DETAIL_SELF, add_counters, self,
                                  NULL);
  for (guint i = 0; i < self->sites->len; i++)
    report_site (self, &g_array_index (self->sites, Site, i));
}

static void
report_functions (const HlProjection *projection,
                  guint32 first,
                  guint32 end,
                  HlBranchKind kinds,
                  HlBranchFunc func,
                  gpointer data,
                  GCancellable *cancellable)
{
  const HlProfile *profile = projection->profile;
  g_autoptr (GArray) records = g_array_new (FALSE, FALSE, sizeof (Record));
  g_autoptr (GArray) sites = g_array_new (FALSE, FALSE, sizeof (Site));
  g_autoptr (GArray) arms = g_array_new (FALSE, FALSE, sizeof (HlBranchArm));
  Collector self = {
    .projection = projection,
    .kinds = kinds,
    .func = func,
    .data = data,
    .events = { hl_profile_find_execution_event (profile),
                hl_profile_find_meaning (profile, HL_MEANING_CONDITIONAL_BRANCHES),
                hl_profile_find_meaning (profile, HL_MEANING_CONDITIONAL_MISSES),
                hl_profile_find_meaning (profile, HL_MEANING_INDIRECT_BRANCHES),
                hl_profile_find_meaning (profile, HL_MEANING_INDIRECT_MISSES) },
    .records = records,
    .sites = sites,
    .arms = arms,
  };

  if (!hl_profile_has (profile, HL_HAS_BRANCHES))
    return;
  for (Counter c = 0; c < N_COUNTERS; c++)
    if (self.events[c] >= profile->n_recorded || (kinds & HL_BRANCH_ONLY_ARMS))
      self.events[c] = HL_NONE;

  for (guint32 f = first; f < end && !g_cancellable_is_cancelled (cancellable); f++)
    report_function (&self, f);
}

void
hl_projection_foreach_branch (const HlProjection *projection,
                              guint32 function,
                              HlBranchKind kinds,
                              HlBranchFunc func,
                              gpointer data,
                              GCancellable *cancellable)
{
  report_functions (projection, function != HL_NONE ? function : 0,
                    function != HL_NONE ? function + 1 : projection->n_functions, kinds, func, data,
                    cancellable);
}

static void
append_branch (const HlBranch *branch, gpointer branches)
{
  HlBranch copy;

  hl_branch_copy (&copy, branch);
  g_array_append_val (branches, copy);
}

typedef struct
{
  const HlProjection *projection;
  HlBranchKind kinds;
  GArray **shares; /* which do not own their branches' arms */
  GCancellable *cancellable;
} Listing;

static void
list_share (guint share, guint worker, gpointer data)
{
  const Listing *self = data;
  guint32 first = share * FUNCTIONS_PER_SHARE;

  self->shares[share] = g_array_new (FALSE, FALSE, sizeof (HlBranch));
  report_functions (self->projection, first,
                    MIN (first + FUNCTIONS_PER_SHARE, self->projection->n_functions), self->kinds,
                    append_branch, self->shares[share], self->cancellable);
}

static void
list_all (GArray *branches,
          const HlProjection *projection,
          HlBranchKind kinds,
          GCancellable *cancellable)
{
  guint n_shares = projection->n_functions / FUNCTIONS_PER_SHARE + 1;
  g_autofree GArray **shares = g_new0 (GArray *, n_shares);

  hl_parallel_for (n_shares, (guint64)projection->n_functions * STEPS_PER_FUNCTION, list_share,
                   &(Listing){ projection, kinds, shares, cancellable });
  for (guint i = 0; i < n_shares; i++)
    {
      g_array_append_vals (branches, shares[i]->data, shares[i]->len);
      g_array_unref (shares[i]);
    }
}

GArray *
hl_branch_table_new (const HlProjection *projection,
                     guint32 function,
                     HlBranchKind kinds,
                     GCancellable *cancellable)
{
  GArray *branches = hl_branch_array_new ();

  if (function != HL_NONE)
    hl_projection_foreach_branch (projection, function, kinds, append_branch, branches,
                                  cancellable);
  else
    list_all (branches, projection, kinds, cancellable);
  return branches;
}
