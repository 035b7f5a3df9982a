/* Joins builders that were filled side by side. Packed records are not rewritten: they become a
 * block that carries the new indexes of its strings and functions. */

#include "profile/hl-builder-private.h"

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
  return n_events <= HL_MAX_EVENTS && self->base == NULL && later->base == NULL;
}

static guint32 *
absorb_strings (HlBuilder *self, HlBuilder *later)
{
  guint32 n_strings = hl_string_table_get_size (later->profile->strings);
  guint32 *strings = g_new (guint32, n_strings);

  for (guint32 i = 0; i < n_strings; i++)
    {
      gsize length;
      const char *bytes = hl_string_table_get (later->profile->strings, i, &length);

      strings[i] = hl_builder_intern (self, bytes, (gssize)length);
    }
  return strings;
}

static guint32
translate (const guint32 *indexes, guint32 index)
{
  return index == HL_NONE ? HL_NONE : indexes[index];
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

      functions[i] = hl_builder_add_function (self, translate (strings, from->name),
                                              translate (strings, from->file),
                                              translate (strings, from->object), from->variant);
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

  part.thread = translate (threads, part.thread);
  for (guint32 column = 0; column < part.n_columns; column++)
    part.column_events[column] = events[part.column_events[column]];
  hl_part_renumber (&part, functions);
  g_array_append_val (self->parts, part);
}

const guint32 *
hl_builder_absorb (HlBuilder *self, HlBuilder *later, const guint32 *threads)
{
  GArray *blocks = self->profile->details->blocks;
  HlDetailBlock block = { g_realloc (later->details.data, later->details.length),
                          absorb_strings (self, later), NULL, later->functions->len };
  guint32 events[HL_MAX_EVENTS];

  block.functions = absorb_functions (self, later, block.strings);
  for (guint i = 0; i < later->segments->len; i++)
    {
      HlSegment segment = g_array_index (later->segments, HlSegment, i);

      segment.function = block.functions[segment.function];
      segment.part += self->parts->len;
      segment.block = blocks->len;
      g_array_append_val (self->segments, segment);
    }
  g_array_append_val (blocks, block);

  absorb_events (self, later, events);
  for (guint i = 0; i < later->parts->len; i++)
    absorb_part (self, *hl_builder_get_part (later, i), events, threads, block.functions);
  for (guint i = 0; i < later->paths->len; i++)
    hl_builder_add_path (self, later->paths->pdata[i]);
  for (guint i = 0; i < later->warnings->len; i++)
    g_ptr_array_add (self->warnings, g_strdup (later->warnings->pdata[i]));
  self->profile->features |= later->profile->features;
  self->is_capped |= later->is_capped;

  later->details = (HlPackBuffer){ 0 };
  g_array_set_size (later->segments, 0);
  g_array_set_size (later->parts, 0);
  g_array_set_size (later->functions, 0);
  return block.functions;
}
