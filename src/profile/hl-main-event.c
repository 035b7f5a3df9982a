/* Chooses the event that is shown until the user picks another. */

#include "profile/hl-builder-private.h"

#include <glib/gi18n.h>
#include <string.h>

/* What perf calls an event on any core: "cycles:P" for "cpu_atom/cycles/P". NULL unless NAME is of
 * one kind of core. */
static char *
name_on_all_cores (const char *name)
{
  static const char *const cores[] = { "cpu_", "armv", "apple_" };
  const char *start = strchr (name, '/'), *end = strrchr (name, '/');

  for (gsize i = 0; i < G_N_ELEMENTS (cores); i++)
    if (g_str_has_prefix (name, cores[i]) && start != NULL && end > start + 1)
      {
        const char *modifiers = end + 1 + (end[1] == ':');

        return g_strdup_printf ("%.*s%s%s", (int)(end - start - 1), start + 1,
                                *modifiers != '\0' ? ":" : "", modifiers);
      }
  return NULL;
}

static void
add_to_sum (HlEvent *sum, const HlEvent *term, guint32 index)
{
  g_autofree char *formula = sum->formula;

  sum->formula
      = formula != NULL ? g_strconcat (formula, " + ", term->name, NULL) : g_strdup (term->name);
  sum->weights[index] = 1;
  sum->meaning = term->meaning;
  sum->unit = term->unit;
  sum->unit_scale = term->unit_scale;
}

void
hl_builder_sum_cores (HlBuilder *self)
{
  guint32 n_recorded = self->profile->n_recorded, first_sum = self->events->len;

  for (guint32 i = 0; i < n_recorded; i++)
    {
      g_autofree char *name = name_on_all_cores (hl_builder_get_event (self, i)->name);
      guint32 sum = name != NULL ? hl_builder_find_event (self, name) : HL_NONE;

      if (name == NULL || sum < first_sum)
        continue;
      if (sum == HL_NONE)
        {
          HlEvent event;

          hl_event_init (&event, name, HL_EVENT_DERIVED);
          g_free (event.long_name);
          event.long_name = g_strdup (_ ("On all kinds of core"));
          event.weights = g_new0 (guint64, n_recorded);
          sum = g_array_append_val (self->events, event)->len - 1;
        }
      hl_builder_get_event (self, i)->all_cores = sum;
      add_to_sum (hl_builder_get_event (self, sum), hl_builder_get_event (self, i), i);
    }
}

/* Which of perf's events comes first in a recording is chance, and many only count mishaps or
 * waiting. */
static gboolean
measures_work (const char *name)
{
  static const char *const others[]
      = { "miss",  "fault",      "switch",    "migration", "stall",         "offcpu",
          "dummy", "bpf-output", "cache",     "branch",    "loads",         "stores",
          "TLB",   "sched:",     "syscalls:", "probe",     HL_WAITING_EVENT };
  const char *colon = strchr (name, ':');

  for (gsize i = 0; i < G_N_ELEMENTS (others); i++)
    if (strstr (name, others[i]) != NULL)
      return FALSE;
  if (g_str_equal (name, "cs") || g_str_has_prefix (name, "cs:"))
    return FALSE;
  /* Modifiers follow the colon of a counter, and a name that of a tracepoint. */
  return colon == NULL || colon[1 + strspn (colon + 1, "ukhIGHpPSDWebR/")] == '\0';
}

static guint32
find_first_with_cost (const HlProfile *profile, gboolean only_work)
{
  for (guint32 i = 0; i < profile->n_recorded; i++)
    {
      /* A count of other events' samples is no measure of its own. */
      gboolean is_work
          = (i == 0 || i != profile->count_event) && measures_work (profile->events[i].name);

      if (profile->totals[i] > 0 && (is_work || !only_work))
        return i;
    }
  return HL_NONE;
}

static guint
count_terms (const HlProfile *profile, guint32 event)
{
  guint n_terms = 0;

  for (guint32 i = 0; i < profile->n_recorded; i++)
    n_terms += profile->events[event].weights[i] > 0;
  return n_terms;
}

static gboolean
has_cost (const HlProfile *profile, guint32 event)
{
  if (event >= profile->n_events || profile->events[event].kind == HL_EVENT_RATIO)
    return FALSE;
  for (guint32 i = 0; i < profile->n_recorded; i++)
    if (profile->events[event].weights[i] > 0 && profile->totals[i] > 0)
      return TRUE;
  return FALSE;
}

void
hl_builder_set_main_event (HlBuilder *self, const char *name)
{
  self->main_event = hl_builder_keep (self, name, -1);
}

guint32
hl_builder_choose_main_event (HlBuilder *self)
{
  const HlProfile *profile = self->profile;
  guint32 named
      = self->main_event != NULL ? hl_profile_find_event (profile, self->main_event) : HL_NONE;
  guint32 event = named, sum;

  if (!has_cost (profile, event))
    event = find_first_with_cost (profile, TRUE);
  if (event == HL_NONE)
    event = find_first_with_cost (profile, FALSE);
  if (event == HL_NONE)
    return named < profile->n_recorded ? named : 0;

  sum = profile->events[event].all_cores;
  return sum != HL_NONE && count_terms (profile, sum) > 1 ? sum : event;
}

guint32
hl_profile_get_main_event (const HlProfile *self, const HlProfile *base)
{
  const HlEvent *event;
  guint32 older;

  if (base == NULL || self->n_events == 0 || base->n_events == 0)
    return self->main_event;

  event = &self->events[self->main_event];
  older = hl_profile_find_event (self, base->events[base->main_event].name);
  if (older == self->main_event)
    return older;
  /* One run may have stayed on one kind of core, and the other not. */
  if (event->all_cores != HL_NONE
      && hl_profile_find_event (base, self->events[event->all_cores].name) != HL_NONE)
    return event->all_cores;
  return older < self->n_recorded && !has_cost (self, self->main_event) ? older : self->main_event;
}
