/* Turns formulas into derived events, each a row of weights over the recorded ones. */

#include "profile/hl-builder-private.h"

#include <glib/gi18n.h>

typedef enum
{
  UNRESOLVED,
  RESOLVING,
  RESOLVED,
  LEFT_OUT,
  CIRCULAR,
} State;

typedef struct
{
  const HlDraftFormula *draft;
  State state;
  guint64 *weights;
} Pending;

typedef struct
{
  HlBuilder *builder;
  guint32 n_recorded;
  Pending *pending;
  guint n_pending;
} Resolver;

static Pending *
find_pending (Resolver *self, const char *name)
{
  for (guint i = 0; i < self->n_pending; i++)
    if (g_str_equal (self->pending[i].draft->formula->name, name))
      return &self->pending[i];
  return NULL;
}

static guint
count_needed_terms (const HlDraftFormula *draft)
{
  guint n_terms = draft->formula->terms->len;

  if (draft->needs == HL_NEEDS_NO_TERM)
    return 0;
  return draft->needs == HL_NEEDS_TWO_TERMS ? MIN (n_terms, 2) : n_terms;
}

/* The depth of the recursion is bounded by the number of formulas, at most HL_MAX_EVENTS. */
static State
resolve (Resolver *self, Pending *pending)
{
  const HlFormula *formula = pending->draft->formula;
  guint n_known = 0;

  if (pending->state != UNRESOLVED)
    return pending->state == RESOLVING ? CIRCULAR : pending->state;
  if (formula->is_ratio || hl_builder_find_event (self->builder, formula->name) != HL_NONE)
    return pending->state = LEFT_OUT;

  pending->state = RESOLVING;
  pending->weights = g_new0 (guint64, self->n_recorded + 1);
  for (guint i = 0; i < formula->terms->len; i++)
    {
      const HlFormulaTerm *term = &g_array_index (formula->terms, HlFormulaTerm, i);
      guint32 recorded = hl_builder_find_event (self->builder, term->name);
      Pending *other = recorded == HL_NONE ? find_pending (self, term->name) : NULL;
      State state = other != NULL ? resolve (self, other) : LEFT_OUT;

      if (state == CIRCULAR)
        return pending->state = CIRCULAR;
      if (recorded == HL_NONE && state != RESOLVED)
        continue;

      n_known++;
      for (guint32 event = 0; event < self->n_recorded; event++)
        {
          guint64 weight = other != NULL ? other->weights[event] : event == recorded;

          pending->weights[event]
              = hl_cost_add (pending->weights[event], hl_cost_multiply (term->factor, weight));
        }
    }
  return pending->state = n_known < count_needed_terms (pending->draft) ? LEFT_OUT : RESOLVED;
}

static HlEvent *
append_event (HlBuilder *builder, const HlFormula *formula, HlEventKind kind)
{
  HlEvent *event;

  g_array_set_size (builder->events, builder->events->len + 1);
  event = hl_builder_get_event (builder, builder->events->len - 1);
  hl_event_init (event, formula->name, kind);
  event->formula = g_strdup (formula->text);
  if (formula->long_name != NULL)
    {
      g_free (event->long_name);
      event->long_name = g_strdup (formula->long_name);
    }
  return event;
}

/* A sum of events that share a unit has that unit. */
static void
inherit_unit (Resolver *self, HlEvent *derived)
{
  const HlEvent *first = NULL;

  for (guint32 i = 0; i < self->n_recorded; i++)
    {
      const HlEvent *event = hl_builder_get_event (self->builder, i);

      if (derived->weights[i] == 0)
        continue;
      if (first != NULL && (event->unit != first->unit || event->unit_scale != first->unit_scale))
        return;
      first = event;
    }
  if (first != NULL)
    {
      derived->unit = first->unit;
      derived->unit_scale = first->unit_scale;
    }
}

static void
append_ratio (HlBuilder *builder, const HlFormula *formula, guint32 n_summable)
{
  guint32 numerator
      = hl_builder_find_event (builder, g_array_index (formula->terms, HlFormulaTerm, 0).name);
  guint32 denominator
      = hl_builder_find_event (builder, g_array_index (formula->terms, HlFormulaTerm, 1).name);
  HlEvent *ratio;

  if (numerator >= n_summable || denominator >= n_summable
      || hl_builder_find_event (builder, formula->name) != HL_NONE)
    return;
  ratio = append_event (builder, formula, HL_EVENT_RATIO);
  ratio->numerator = numerator;
  ratio->denominator = denominator;
}

void
hl_builder_derive_events (HlBuilder *self)
{
  guint n_pending = self->formulas->len;
  g_autofree Pending *pending = g_new0 (Pending, n_pending);
  Resolver resolver = { self, self->events->len, pending, n_pending };
  guint32 n_summable;

  for (guint32 i = 0; i < resolver.n_recorded; i++)
    {
      HlEvent *event = hl_builder_get_event (self, i);

      event->weights = g_new0 (guint64, resolver.n_recorded);
      event->weights[i] = 1;
    }

  for (guint i = 0; i < n_pending; i++)
    pending[i].draft = &g_array_index (self->formulas, HlDraftFormula, i);
  for (guint i = 0; i < n_pending; i++)
    resolve (&resolver, &pending[i]);

  for (guint i = 0; i < n_pending; i++)
    {
      const HlFormula *formula = pending[i].draft->formula;

      if (pending[i].state == CIRCULAR)
        hl_builder_warn (
            self,
            _ ("%s: the derived event %s is left out, because its formula leads back to itself"),
            self->profile->name, formula->name);
      if (pending[i].state == RESOLVED)
        {
          HlEvent *event = append_event (self, formula, HL_EVENT_DERIVED);

          event->weights = g_steal_pointer (&pending[i].weights);
          inherit_unit (&resolver, event);
        }
      g_free (pending[i].weights);
    }

  hl_builder_sum_cores (self);

  n_summable = self->events->len;
  for (guint i = 0; i < n_pending; i++)
    if (pending[i].draft->formula->is_ratio)
      append_ratio (self, pending[i].draft->formula, n_summable);
}
