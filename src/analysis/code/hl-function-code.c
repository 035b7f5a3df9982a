#include "analysis/code/hl-function-code.h"

#include "analysis/hl-projection-details.h"
#include "base/hl-index-table.h"
#include "base/hl-sort.h"

/* A function's code while its records are summed. */
typedef struct
{
  HlFunctionCode *code;
  HlIndexTable lines;
  HlIndexTable spots;
  HlIndexTable calls;
} Draft;

struct _HlCodeReader
{
  const HlProjection *projection;
  const HlProjection *extras[HL_N_EXTRA_EVENTS];
  GCancellable *cancellable;
  GHashTable *drafts; /* by function */
  guint32 runs_event;
  HlBranchKind branch_kinds;
  gboolean with_addresses;

  Draft *last;
  int extra; /* the one being read, or -1 for the projection itself */
};

HlFunctionCode *
hl_function_code_new_empty (void)
{
  HlFunctionCode *self = g_new0 (HlFunctionCode, 1);

  self->spots = g_array_new (FALSE, FALSE, sizeof (HlSpot));
  self->calls = g_array_new (FALSE, FALSE, sizeof (HlCallSite));
  self->branches = hl_branch_array_new ();
  return self;
}

void
hl_function_code_join (HlFunctionCode *self, const HlFunctionCode *other)
{
  g_array_append_vals (self->spots, other->spots->data, other->spots->len);
  g_array_append_vals (self->calls, other->calls->data, other->calls->len);
}

HlFunctionCode *
hl_function_code_new_joined (const HlProjection *projection,
                             const GArray *functions,
                             GCancellable *cancellable)
{
  const guint32 *indexes = (const guint32 *)functions->data;
  g_autoptr (HlCodeReader) reader
      = hl_code_reader_new (projection, NULL, indexes, functions->len, cancellable);
  HlFunctionCode *self = hl_code_reader_take (reader, indexes[0]);

  for (guint i = 1; i < functions->len; i++)
    {
      g_autoptr (HlFunctionCode) code = hl_code_reader_take (reader, indexes[i]);

      hl_function_code_join (self, code);
    }
  return self;
}

void
hl_function_code_free (HlFunctionCode *self)
{
  g_array_unref (self->spots);
  g_array_unref (self->calls);
  g_clear_pointer (&self->branches, g_array_unref);
  g_free (self);
}

static void
draft_free (gpointer data)
{
  Draft *draft = data;

  g_clear_pointer (&draft->code, hl_function_code_free);
  hl_index_table_clear (&draft->lines);
  hl_index_table_clear (&draft->spots);
  hl_index_table_clear (&draft->calls);
  g_free (draft);
}

static void
add_draft (HlCodeReader *self, guint32 function)
{
  Draft *draft = g_new0 (Draft, 1);

  draft->code = g_new0 (HlFunctionCode, 1);
  draft->code->function = function;
  draft->code->spots = g_array_new (FALSE, FALSE, sizeof (HlSpot));
  draft->code->calls = g_array_new (FALSE, FALSE, sizeof (HlCallSite));
  g_hash_table_insert (self->drafts, GUINT_TO_POINTER (function), draft);
}

static void
add_self (HlCodeReader *self, Draft *draft, guint32 line, const HlDetail *detail)
{
  GArray *spots = draft->code->spots;
  guint32 index = hl_index_table_intern (&draft->spots, detail->place.address, line);
  HlSpot *spot;

  if (index == spots->len)
    g_array_append_vals (spots, &(HlSpot){ .place = detail->place }, 1);
  spot = &g_array_index (spots, HlSpot, index);
  if (self->extra >= 0)
    {
      spot->extra[self->extra] = hl_cost_add (spot->extra[self->extra], detail->cost);
      return;
    }
  spot->self = hl_cost_add (spot->self, detail->cost);
  spot->runs = hl_cost_add (
      spot->runs, hl_detail_get_cost (detail, self->projection->profile, self->runs_event));
}

static gboolean
is_nested (const HlProjection *projection, guint32 caller, guint32 callee)
{
  const HlArc *arc = hl_projection_find_arc (projection->unhidden ?: projection, caller, callee);

  return caller == callee || (arc != NULL && (arc->flags & HL_ARC_NESTED));
}

static void
add_call (HlCodeReader *self, Draft *draft, guint32 line, const HlDetail *detail)
{
  GArray *calls = draft->code->calls;
  guint32 index = hl_index_table_intern (&draft->calls, detail->place.address,
                                         hl_pair (line, detail->target_function));
  HlCallSite *call;

  if (index == calls->len)
    {
      HlCallSite fresh = {
        .place = detail->place,
        .callee = detail->target_function,
        .is_nested = is_nested (self->projection, detail->function, detail->target_function),
      };

      g_array_append_val (calls, fresh);
    }
  call = &g_array_index (calls, HlCallSite, index);
  call->count = hl_cost_add (call->count, detail->count);
  call->cost = hl_cost_add (call->cost, detail->cost);
}

static void
add_record (const HlDetail *detail, gpointer data)
{
  HlCodeReader *self = data;
  Draft *draft = self->last;
  guint32 line;

  if (draft == NULL || draft->code->function != detail->function)
    draft = g_hash_table_lookup (self->drafts, GUINT_TO_POINTER (detail->function));
  if (draft == NULL)
    return;

  self->last = draft;
  line = hl_index_table_intern (&draft->lines, (guintptr)detail->place.file, detail->place.line);
  if (detail->kind == HL_DETAIL_SELF)
    add_self (self, draft, line, detail);
  else
    add_call (self, draft, line, detail);
}

static void
read_records (HlCodeReader *self, guint32 function)
{
  self->extra = -1;
  (self->with_addresses ? hl_projection_foreach_addressed_detail : hl_projection_foreach_detail) (
      self->projection, function, HL_DETAIL_SELF | HL_DETAIL_CALL, add_record, self,
      self->cancellable);
  for (self->extra = 0; self->extra < HL_N_EXTRA_EVENTS; self->extra++)
    if (self->extras[self->extra] != NULL)
      hl_projection_foreach_detail (self->extras[self->extra], function, HL_DETAIL_SELF, add_record,
                                    self, self->cancellable);
  self->last = NULL;
}

static void
read_samples (HlCodeReader *self, const guint32 *functions, guint n_functions)
{
  if (n_functions == 0 || !hl_profile_has (self->projection->profile, HL_HAS_SAMPLES))
    return;
  for (guint i = 0; i < n_functions; i++)
    add_draft (self, functions[i]);
  read_records (self, n_functions == 1 ? functions[0] : HL_NONE);
}

HlCodeReader *
hl_code_reader_new (const HlProjection *projection,
                    HlProjection *const *extras,
                    const guint32 *functions,
                    guint n_functions,
                    GCancellable *cancellable)
{
  HlCodeReader *self = g_new0 (HlCodeReader, 1);

  self->projection = projection;
  self->cancellable = cancellable;
  self->branch_kinds = HL_BRANCH_ANY;
  self->drafts = g_hash_table_new_full (NULL, NULL, NULL, draft_free);
  self->runs_event = hl_profile_find_execution_event (projection->profile);
  for (guint i = 0; extras != NULL && i < HL_N_EXTRA_EVENTS; i++)
    self->extras[i] = extras[i];

  read_samples (self, functions, n_functions);
  return self;
}

void
hl_code_reader_free (HlCodeReader *self)
{
  g_hash_table_unref (self->drafts);
  g_free (self);
}

HlCodeReader *
hl_code_reader_new_for_flow (const HlProjection *projection,
                             const GArray *functions,
                             GCancellable *cancellable)
{
  HlCodeReader *self = hl_code_reader_new (projection, NULL, NULL, 0, cancellable);

  self->branch_kinds |= HL_BRANCH_ONLY_ARMS;
  self->with_addresses = TRUE;
  read_samples (self, (const guint32 *)(gpointer)functions->data, functions->len);
  return self;
}

/* Each kind of element starts with its place. */
static int
compare_places (gconstpointer a, gconstpointer b)
{
  return hl_place_compare (a, b);
}

static HlFunctionCode *
take_code (HlCodeReader *self, guint32 function, GArray *branches)
{
  gpointer key = GUINT_TO_POINTER (function);
  HlFunctionCode *code;
  Draft *draft;

  if (!g_hash_table_contains (self->drafts, key))
    {
      add_draft (self, function);
      read_records (self, function);
    }
  draft = g_hash_table_lookup (self->drafts, key);
  code = g_steal_pointer (&draft->code);
  g_hash_table_remove (self->drafts, key);

  hl_array_sort (code->spots, HlSpot, compare_places);
  hl_array_sort (code->calls, HlCallSite, compare_places);
  code->branches = branches;
  return code;
}

HlFunctionCode *
hl_code_reader_take (HlCodeReader *self, guint32 function)
{
  return take_code (self, function,
                    hl_branch_table_new (self->projection, function, self->branch_kinds, NULL));
}

HlFunctionCode *
hl_function_code_new_with_branches (const HlProjection *projection,
                                    guint32 function,
                                    GArray *branches)
{
  g_autoptr (HlCodeReader) reader = hl_code_reader_new (projection, NULL, NULL, 0, NULL);

  return take_code (reader, function, branches);
}

HlFunctionCode *
hl_function_code_new (const HlProjection *projection, guint32 function, GCancellable *cancellable)
{
  g_autoptr (HlCodeReader) reader = hl_code_reader_new (projection, NULL, NULL, 0, cancellable);

  return hl_code_reader_take (reader, function);
}

static HlPlace *
get_place (const GArray *array, gsize size, guint index)
{
  return (HlPlace *)(array->data + index * size);
}

guint
hl_places_find (const GArray *array, guint64 address)
{
  gsize size = g_array_get_element_size ((GArray *)array);
  guint low = 0, high = array->len;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (get_place (array, size, middle)->address < address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gpointer
hl_places_lookup (const GArray *array, guint64 address)
{
  guint index = hl_places_find (array, address);
  HlPlace *place;

  if (address == HL_NO_ADDRESS || index == array->len)
    return NULL;
  place = get_place (array, g_array_get_element_size ((GArray *)array), index);
  return place->address == address ? place : NULL;
}
