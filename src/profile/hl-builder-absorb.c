/* Joins builders that were filled side by side. Packed records are not rewritten: they become a
 * block that carries the new indexes of its strings and functions. */

#include "profile/hl-builder-private.h"

/* Far enough from 2^64 that the order of adding cannot matter. */
#define MOST_JOINED_COST ((guint64)1 << 56)
#define PREFETCH_DISTANCE 8

gboolean
hl_builder_can_absorb (HlBuilder *self, HlBuilder *later)
{
  guint32 n_events = self->events->len;

  hl_builder_end_part (self);
  hl_builder_end_part (later);
  for (guint32 i = 0; i < later->events->len; i++)
    {
      guint32 event = hl_builder_find_event (self, hl_builder_get_event (later, i)->name);

      if (event == HL_NONE)
        n_events++;
      else if (later->totals[i] > HL_COST_MAX - self->totals[event])
        return FALSE;
    }
  return n_events <= HL_MAX_EVENTS && self->base == NULL && later->base == NULL
         && later->stated->len == 0;
}

/* In two steps, what will be looked at for the functions after INDEX. */
static inline void
prefetch_function (HlBuilder *self, HlBuilder *later, const guint32 *strings, guint32 index)
{
  const guint32 *firsts = (const guint32 *)(gpointer)self->first_functions->data;
  guint32 near, far;

  if (index + 2 * PREFETCH_DISTANCE >= later->functions->len)
    return;
  near = strings[hl_builder_get_draft (later, index + PREFETCH_DISTANCE)->name];
  far = strings[hl_builder_get_draft (later, index + 2 * PREFETCH_DISTANCE)->name];
  if (far < self->first_functions->len)
    __builtin_prefetch (&firsts[far]);
  if (near < self->first_functions->len && firsts[near] != 0)
    __builtin_prefetch (hl_builder_get_draft (self, firsts[near] - 1));
}

static guint32 *
absorb_functions (HlBuilder *self, HlBuilder *later, const guint32 *strings)
{
  guint32 *functions = g_new (guint32, later->functions->len);

  for (guint32 i = 0; i < later->functions->len; i++)
    {
      const HlDraftFunction *from = hl_builder_get_draft (later, i);
      HlDraftFunction *to;
      HlFunctionExtras extras;

      prefetch_function (self, later, strings, i);
      /* A name that is its own bare name may be a placeholder. */
      functions[i] = hl_builder_add_draft (
          self,
          (HlDraftFunction){ strings[from->name], hl_builder_translate (strings, from->file),
                             hl_builder_translate (strings, from->object), from->variant,
                             from->bare_name != from->name ? strings[from->bare_name] : HL_NONE,
                             .is_deeper = from->is_deeper });
      to = hl_builder_get_draft (self, functions[i]);
      to->is_used |= from->is_used;
      if (from->extras == HL_NONE || to->extras != HL_NONE)
        continue;

      extras = g_array_index (later->extras, HlFunctionExtras, from->extras);
      extras.base = hl_builder_keep (self, extras.base, -1);
      extras.suffix = hl_builder_keep (self, extras.suffix, -1);
      extras.signature = hl_builder_keep (self, extras.signature, -1);
      extras.compiler = hl_builder_keep (self, extras.compiler, -1);
      to->extras = self->extras->len;
      g_array_append_val (self->extras, extras);
    }
  return functions;
}

static void
absorb_events (HlBuilder *self, HlBuilder *later, guint32 *events)
{
  for (guint32 i = 0; i < later->events->len; i++)
    {
      events[i] = hl_builder_add_event (self, hl_builder_get_event (later, i)->name);
      self->totals[events[i]] += later->totals[i];
    }
  for (guint i = 0; i < later->formulas->len; i++)
    {
      const HlDraftFormula *draft = &g_array_index (later->formulas, HlDraftFormula, i);

      hl_builder_add_formula (self, draft->formula, draft->needs);
    }
  g_free (g_array_steal (later->formulas, NULL));
  if (later->main_event != NULL)
    hl_builder_set_main_event (self, later->main_event);
}

static void
absorb_part (HlBuilder *self,
             HlPart part,
             const guint32 *events,
             const guint32 *threads,
             const guint32 *functions)
{
  part.source = hl_builder_keep (self, part.source, -1);
  part.command = hl_builder_keep (self, part.command, -1);
  part.creator = hl_builder_keep (self, part.creator, -1);
  for (guint i = 0; i < part.descriptions->len; i++)
    part.descriptions->pdata[i] = (gpointer)hl_builder_keep (self, part.descriptions->pdata[i], -1);

  part.thread = hl_builder_translate (threads, part.thread);
  for (guint32 column = 0; column < part.n_columns; column++)
    part.column_events[column] = events[part.column_events[column]];
  hl_part_renumber (&part, functions);
  g_array_append_val (self->parts, part);
}

/* Those that LATER has absorbed itself. OWN has the new indexes. */
static void
absorb_blocks (GArray *blocks, GArray *later, const HlDetailBlock *own)
{
  for (guint i = 1; i < later->len; i++)
    {
      HlDetailBlock *block = &g_array_index (later, HlDetailBlock, i);

      for (guint32 string = 0; string < block->n_strings; string++)
        block->strings[string] = hl_builder_translate (own->strings, block->strings[string]);
      for (guint32 function = 0; function < block->n_functions; function++)
        block->functions[function] = own->functions[block->functions[function]];
      g_array_append_vals (blocks, block, 1);
    }
  g_array_set_size (later, 1);
}

/* Takes STRINGS, which has the indexes here of LATER's placeholders. Gives those of its functions.
 */
static guint32 *
absorb_records (HlBuilder *self, HlBuilder *later, guint32 *strings, guint32 first_part)
{
  GArray *blocks = self->profile->details->blocks;
  HlDetailBlock block = { g_realloc (later->details.data, later->details.length), strings, NULL,
                          later->functions->len, hl_builder_get_n_strings (later) };
  guint first_segment = self->segments->len;

  hl_string_table_absorb (self->profile->strings, later->profile->strings, strings);
  hl_array_reserve (self->functions, later->functions->len);
  hl_array_reserve (self->segments, later->segments->len);
  block.functions = absorb_functions (self, later, strings);
  g_array_append_vals (self->segments, later->segments->data, later->segments->len);
  for (guint i = first_segment; i < self->segments->len; i++)
    {
      HlSegment *segment = &g_array_index (self->segments, HlSegment, i);

      segment->function = block.functions[segment->function];
      segment->part += first_part;
      segment->block += blocks->len;
    }
  g_array_append_val (blocks, block);
  absorb_blocks (blocks, later->profile->details->blocks, &block);
  self->profile->features |= later->profile->features;
  self->profile->caveats |= later->profile->caveats;
  self->is_capped |= later->is_capped;

  later->details = (HlPackBuffer){ 0 };
  g_array_set_size (later->segments, 0);
  g_array_set_size (later->functions, 0);
  return block.functions;
}

const guint32 *
hl_builder_absorb (HlBuilder *self, HlBuilder *later, const guint32 *threads)
{
  const guint32 *functions = absorb_records (
      self, later, g_new (guint32, hl_builder_get_n_strings (later)), self->parts->len);
  guint32 events[HL_MAX_EVENTS];

  absorb_events (self, later, events);
  for (guint i = 0; i < later->parts->len; i++)
    absorb_part (self, *hl_builder_get_part (later, i), events, threads, functions);
  for (guint i = 0; i < later->paths->len; i++)
    hl_builder_add_path (self, later->paths->pdata[i]);
  for (guint i = 0; i < later->warnings->len; i++)
    g_ptr_array_add (self->warnings, g_strdup (later->warnings->pdata[i]));
  g_array_set_size (later->parts, 0);
  return functions;
}

gboolean
hl_builder_can_extend_part (HlBuilder *self, HlBuilder *later)
{
  const HlPart *part = hl_builder_get_part (later, 0);
  guint64 seen = 0;

  for (guint32 column = 0; column < part->n_columns; column++)
    seen |= part->totals[column] | self->part.totals[column];
  for (gsize i = 0; i < (gsize)part->n_calls * part->n_columns; i++)
    seen |= part->call_costs[i];
  for (guint32 i = 0; i < part->n_calls; i++)
    seen |= part->calls[i].count;
  return seen < MOST_JOINED_COST;
}

const guint32 *
hl_builder_extend_part (HlBuilder *self, HlBuilder *later, guint32 *strings)
{
  HlPart *part = hl_builder_get_part (later, 0);
  guint first_segment;
  const guint32 *functions;

  hl_builder_begin_block (self);
  first_segment = self->segments->len;
  functions = absorb_records (self, later, strings, self->parts->len - 1);
  for (guint i = first_segment; i < self->segments->len; i++)
    hl_builder_get_draft (self, g_array_index (self->segments, HlSegment, i).function)->listed_part
        = self->parts->len;

  hl_part_renumber (part, functions);
  for (guint32 column = 0; column < part->n_columns; column++)
    self->part.totals[column] += part->totals[column];
  for (guint32 row = 0; row < part->n_selves; row++)
    hl_costs_add (hl_builder_get_self_costs (self, part->self_functions[row]),
                  &part->self_costs[(gsize)row * part->n_columns], part->n_columns);
  hl_array_reserve (self->part.calls, part->n_calls);
  hl_array_reserve (self->part.call_costs, part->n_calls * part->n_columns);
  g_array_append_vals (self->part.calls, part->calls, part->n_calls);
  g_array_append_vals (self->part.call_costs, part->call_costs, part->n_calls * part->n_columns);
  part->n_selves = part->n_calls = 0;
  return functions;
}
