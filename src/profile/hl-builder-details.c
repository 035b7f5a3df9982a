/* The sums of a part, and the packing of its records.
 *
 * Valgrind lists each function once, so its records are packed as they come. Xdebug lists a
 * function for each call, so from a function's second listing on, and in a very long one, records
 * that have only a line are summed in a table first and packed when the part ends. */

#include "profile/hl-builder-private.h"

#define LONGEST_UNSUMMED_LISTING 1024

/* The tag, the position and a branch, which is longer than a call. */
#define MAX_RECORD_LENGTH(n_columns) ((11 + (gsize)(n_columns)) * HL_MAX_VARINT_LENGTH)

enum
{
  TAG_SELF,
  TAG_CALL,
};

static HlPart *
get_current_part (HlBuilder *self)
{
  return hl_builder_get_part (self, self->parts->len - 1);
}

void
hl_builder_set_columns (HlBuilder *self, const guint32 *events, guint32 n_columns)
{
  HlPart *part;

  g_return_if_fail (self->parts->len > 0 && n_columns <= HL_MAX_EVENTS);

  part = get_current_part (self);
  g_return_if_fail (part->column_events == NULL);

  part->column_events = g_memdup2 (events, n_columns * sizeof *events);
  part->n_columns = self->part.n_columns = n_columns;
  for (guint32 column = 0; column < n_columns; column++)
    self->part.totals[column] = self->totals[events[column]];
}

HlCost
hl_builder_get_part_total (HlBuilder *self, guint32 column)
{
  return self->part.totals[column] - self->totals[get_current_part (self)->column_events[column]];
}

gboolean
hl_builder_is_half_full (HlBuilder *self)
{
  for (guint32 column = 0; column < self->part.n_columns; column++)
    if (self->part.totals[column] > HL_COST_MAX / 2)
      return TRUE;
  return FALSE;
}

static void
close_segment (HlBuilder *self)
{
  HlDraftPart *part = &self->part;

  if (part->function == HL_NONE)
    return;
  part->segment.end = self->details.length;
  g_array_append_val (self->segments, part->segment);
  part->function = HL_NONE;
}

static void
open_segment (HlBuilder *self, guint32 function)
{
  HlDraftPart *part = &self->part;
  HlDraftFunction *draft = hl_builder_get_draft (self, function);

  close_segment (self);
  part->function = function;
  part->segment = (HlSegment){ function, self->parts->len - 1, self->details.length };
  part->position = (HlPosition){ HL_NO_ADDRESS, HL_NONE, 0 };
  part->n_records = 0;
  draft->is_used = TRUE;
  draft->listed_part = self->parts->len;
}

G_ALWAYS_INLINE static inline guint8 *
begin_record (HlBuilder *self, guint32 function, guint tag, const HlPosition *position)
{
  HlDraftPart *part = &self->part;
  guint8 *start, *out;

  if (G_UNLIKELY (part->function != function))
    open_segment (self, function);
  part->segment.kinds |= 1 << (tag & HL_TAG_KIND_MASK);
  part->n_records++;

  start = hl_pack_reserve (&self->details, MAX_RECORD_LENGTH (part->n_columns));
  out = hl_pack_number (start + 1, hl_zigzag (position->address - part->position.address));
  if (G_UNLIKELY (part->position.address == HL_NO_ADDRESS && position->address != HL_NO_ADDRESS))
    self->profile->features |= HL_HAS_ADDRESSES;
  part->position.address = position->address;

  if (position->file != part->position.file)
    {
      tag |= HL_TAG_NEW_FILE;
      out = hl_pack_number (out, (guint32)(position->file + 1));
      part->position.file = position->file;
    }
  if (position->line != part->position.line)
    {
      tag |= HL_TAG_NEW_LINE;
      out = hl_pack_number (out, hl_zigzag ((guint64)position->line - part->position.line));
      part->position.line = position->line;
      part->segment.has_lines = TRUE;
      self->profile->features |= HL_HAS_LINES;
    }
  *start = (guint8)tag;
  return out;
}

G_ALWAYS_INLINE static inline void
pack_cost (HlBuilder *self, guint32 function, const HlPosition *position, const HlCost *costs)
{
  guint8 *out = begin_record (self, function, TAG_SELF, position);
  HlCost *sums = hl_builder_get_self_costs (self, function);
  guint32 n_columns = self->part.n_columns;

  for (guint32 column = 0; column < n_columns; column++)
    {
      sums[column] += costs[column];
      out = hl_pack_number (out, costs[column]);
    }
  hl_pack_commit (&self->details, out);
}

static void
pack_call (HlBuilder *self, const HlPartCall *call, const HlPosition *position, const HlCost *costs)
{
  HlDraftPart *part = &self->part;
  guint8 *out = begin_record (self, call->caller, TAG_CALL, position);

  out = hl_pack_number (out, call->callee);
  out = hl_pack_number (out, call->count);
  for (guint32 column = 0; column < part->n_columns; column++)
    out = hl_pack_number (out, costs[column]);
  hl_pack_commit (&self->details, out);

  g_array_append_vals (part->calls, call, 1);
  g_array_append_vals (part->call_costs, costs, part->n_columns);
  hl_builder_get_draft (self, call->callee)->is_used = TRUE;
  self->profile->features |= HL_HAS_CALLS;
}

G_ALWAYS_INLINE static inline gboolean
is_summed (HlBuilder *self, guint32 function, const HlPosition *position)
{
  HlDraftPart *part = &self->part;

  if (position->address != HL_NO_ADDRESS)
    return FALSE;
  if (function == part->function)
    return part->n_records >= LONGEST_UNSUMMED_LISTING;
  return hl_builder_get_draft (self, function)->listed_part == self->parts->len;
}

G_ALWAYS_INLINE static inline void
sum_site (HlBuilder *self, const HlPartCall *call, const HlPosition *position, const HlCost *costs)
{
  HlDraftPart *part = &self->part;
  guint32 n_columns = part->n_columns;
  gsize row = (gsize)(n_columns + 1)
              * hl_index_table_intern (&part->sites, hl_pair (call->caller, call->callee),
                                       hl_pair (position->file, position->line));
  gboolean is_capped;
  guint64 *sums;

  if (G_UNLIKELY (row == part->site_sums->len))
    g_array_set_size (part->site_sums, row + n_columns + 1);

  sums = &g_array_index (part->site_sums, guint64, row);
  sums[0] = hl_cost_add (sums[0], call->count);
  is_capped = sums[0] == HL_COST_MAX;
  for (guint32 column = 0; column < n_columns; column++)
    {
      sums[column + 1] = hl_cost_add (sums[column + 1], costs[column]);
      is_capped |= sums[column + 1] == HL_COST_MAX;
    }
  if (G_UNLIKELY (is_capped))
    self->is_capped = TRUE;
}

gboolean
hl_builder_add_cost (HlBuilder *self,
                     guint32 function,
                     const HlPosition *position,
                     const HlCost *costs)
{
  HlDraftPart *part = &self->part;

  for (guint32 column = 0; column < part->n_columns; column++)
    {
      part->totals[column] += costs[column];
      if (G_UNLIKELY (part->totals[column] < costs[column]))
        {
          for (guint32 added = 0; added <= column; added++)
            part->totals[added] -= costs[added];
          return FALSE;
        }
    }

  if (is_summed (self, function, position))
    sum_site (self, &(HlPartCall){ function, HL_NONE, 0 }, position, costs);
  else
    pack_cost (self, function, position, costs);
  return TRUE;
}

gboolean
hl_builder_repeat_cost (HlBuilder *self, const HlCost *costs, const guint8 *steps, guint n_steps)
{
  HlDraftPart *part = &self->part;
  gsize row = (gsize)hl_builder_get_draft (self, part->function)->self_row * part->n_columns;
  guint64 distance = 0;
  guint8 *out;
  HlCost sum;

  for (guint32 column = 0; column < part->n_columns; column++)
    if (!g_uint64_checked_mul (&sum, costs[column], n_steps)
        || !g_uint64_checked_add (&sum, sum, part->totals[column]))
      return FALSE;
  for (guint32 column = 0; column < part->n_columns; column++)
    {
      part->totals[column] += costs[column] * n_steps;
      g_array_index (part->self_costs, HlCost, row + column) += costs[column] * n_steps;
    }

  out = hl_pack_reserve (&self->details, 1 + HL_MAX_STEPS);
  *out++ = (guint8)(HL_TAG_STEPS | n_steps);
  for (guint i = 0; i < n_steps; i++)
    distance += *out++ = steps[i];
  hl_pack_commit (&self->details, out);
  part->position.address += distance;
  part->n_records += n_steps;
  return TRUE;
}

void
hl_builder_add_call (HlBuilder *self,
                     guint32 caller,
                     const HlPosition *position,
                     guint32 callee,
                     guint64 count,
                     const HlCost *costs)
{
  HlPartCall call = { caller, callee, count };

  if (is_summed (self, caller, position))
    sum_site (self, &call, position, costs);
  else
    pack_call (self, &call, position, costs);
}

void
hl_builder_add_branch (HlBuilder *self,
                       guint32 function,
                       const HlPosition *position,
                       const HlBranchCounts *branch)
{
  guint tag = (guint)g_bit_nth_lsf (branch->kind, -1) | branch->direction << HL_TAG_DIRECTION_SHIFT;
  guint32 target = branch->target_function == function ? HL_NONE : branch->target_function;
  guint64 executed
      = MAX (branch->executed, branch->kind == HL_DETAIL_CONDITIONAL ? branch->taken : 0);
  guint8 *out = begin_record (self, function, tag, position);

  out = hl_pack_number (out, branch->taken);
  out = hl_pack_number (out, branch->kind == HL_DETAIL_ARM ? branch->arm : executed);
  out = hl_pack_number (out, branch->mispredicted);
  out = hl_pack_number (out, (guint32)(target + 1));
  out = hl_pack_number (out, (guint32)(branch->target.file + 1));
  out = hl_pack_number (out, hl_zigzag ((guint64)branch->target.line - position->line));
  out = hl_pack_number (out, hl_zigzag (branch->target.address - position->address));
  hl_pack_commit (&self->details, out);
  self->profile->features |= HL_HAS_BRANCHES;
}

void
hl_builder_begin_block (HlBuilder *self)
{
  close_segment (self);
}

static int
compare_sites (gconstpointer a, gconstpointer b, gpointer data)
{
  const HlIndexKey *keys = data;

  return HL_COMPARE (keys[*(const guint32 *)a].first >> 32, keys[*(const guint32 *)b].first >> 32);
}

static void
pack_summed_sites (HlBuilder *self)
{
  HlDraftPart *part = &self->part;
  g_autofree guint32 *order = g_new (guint32, part->sites.size);

  for (guint32 i = 0; i < part->sites.size; i++)
    order[i] = i;
  g_qsort_with_data (order, (int)part->sites.size, sizeof *order, compare_sites, part->sites.keys);

  for (guint32 i = 0; i < part->sites.size; i++)
    {
      const HlIndexKey *key = &part->sites.keys[order[i]];
      const guint64 *sums
          = &g_array_index (part->site_sums, guint64, (gsize)order[i] * (part->n_columns + 1));
      HlPartCall call = { (guint32)(key->first >> 32), (guint32)key->first, sums[0] };
      HlPosition position = { HL_NO_ADDRESS, (guint32)(key->second >> 32), (guint32)key->second };

      if (call.callee == HL_NONE)
        pack_cost (self, call.caller, &position, sums + 1);
      else
        pack_call (self, &call, &position, sums + 1);
    }
  hl_index_table_clear (&part->sites);
  g_array_set_size (part->site_sums, 0);
}

/* The elements of ARRAY, in no more memory than they need. */
static gpointer
steal_exactly (GArray *array)
{
  gsize size = (gsize)array->len * g_array_get_element_size (array);

  return g_realloc (g_array_steal (array, NULL), size);
}

void
hl_builder_end_part (HlBuilder *self)
{
  HlDraftPart *draft = &self->part;
  HlPart *part;

  if (!draft->is_open)
    return;
  draft->is_open = FALSE;

  if (draft->sites.size > 0)
    pack_summed_sites (self);
  close_segment (self);

  part = get_current_part (self);
  part->totals = g_new (HlCost, part->n_columns);
  for (guint32 column = 0; column < part->n_columns; column++)
    {
      part->totals[column] = hl_builder_get_part_total (self, column);
      self->totals[part->column_events[column]] = draft->totals[column];
    }
  part->n_selves = draft->self_functions->len;
  part->self_functions = steal_exactly (draft->self_functions);
  part->self_costs = steal_exactly (draft->self_costs);
  part->n_calls = draft->calls->len;
  part->calls = steal_exactly (draft->calls);
  part->call_costs = steal_exactly (draft->call_costs);
  draft->n_columns = 0;
}

void
hl_builder_drop_sums (HlBuilder *self)
{
  hl_builder_end_part (self);
  for (guint i = 0; i < self->parts->len; i++)
    {
      HlPart *part = hl_builder_get_part (self, i);

      part->n_columns = part->n_selves = part->n_calls = 0;
    }
  g_array_set_size (self->segments, 0);
  memset (self->totals, 0, sizeof self->totals);
}

guint32
hl_builder_begin_part (HlBuilder *self, const char *source)
{
  HlPart part = {
    .source = hl_builder_keep (self, source, -1),
    .thread = HL_NONE,
    .descriptions = g_ptr_array_new (),
  };

  hl_builder_end_part (self);
  g_array_append_val (self->parts, part);
  self->part.is_open = TRUE;
  return self->parts->len - 1;
}
