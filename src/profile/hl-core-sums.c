/* Sums the events that a processor counts apart for each kind of core. It goes by their names,
 * which converted files keep too. */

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
