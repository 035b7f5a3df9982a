#include "report/overview/hl-finding-words.h"

#include <glib/gi18n.h>

#include "analysis/overview/hl-call-chain.h"
#include "base/hl-locale.h"
#include "profile/hl-function-names.h"
#include "profile/hl-name-steps.h"
#include "profile/hl-short-names.h"
#include "profile/hl-system-code.h"
#include "report/hl-format.h"

#define LONGEST_NAME 80
#define LONGEST_STEP 40
#define MOST_STEPS 6

char *
hl_finding_format_times (guint64 count)
{
  return count < 100000 ? hl_format_count (count) : hl_format_compact ((double)count);
}

char *
hl_finding_name_function (const HlProjection *projection, guint32 function)
{
  g_autofree char *name = hl_function_get_short_name (&projection->functions[function]);
  gsize length = hl_name_get_context_start (name);

  if (g_utf8_strlen (name, (gssize)length) > LONGEST_NAME)
    {
      name[length] = '\0';
      return hl_name_limit (name, LONGEST_NAME + 1);
    }
  if (name[length] != '\0' && name[length + 1 + strspn (name + length + 1, "0123456789")] != '\0')
    return g_strdup_printf ("%.*s'…", (int)length, name);
  return g_steal_pointer (&name);
}

char *
hl_finding_name_place (const HlProjection *projection, guint32 function, const HlPlace *place)
{
  g_autofree char *name = NULL;

  if (place->line == 0 || (place->file == NULL && function == HL_NONE))
    return NULL;
  name = place->file != NULL
             ? g_strdup (hl_profile_get_short_path (projection->profile, place->file))
             : hl_finding_name_function (projection, function);
  return g_strdup_printf ("%s:%u", name, place->line);
}

char *
hl_finding_describe_site (const HlProjection *projection, guint32 function, const HlPlace *place)
{
  g_autofree char *line = hl_finding_name_place (projection, function, place);
  g_autofree char *name = hl_finding_name_function (projection, function);

  /* Translators: a line such as crew.c:43, a function */
  return line != NULL ? g_strdup_printf (_ ("%s in %s"), line, name) : g_steal_pointer (&name);
}

char *
hl_finding_describe_gain (const HlFinding *finding, const HlProjection *projection)
{
  const HlEvent *event = &projection->profile->events[finding->event];
  g_autofree char *share = hl_format_share (finding->gain);

  if (finding->gain <= 0)
    return NULL;
  /* Translators: these follow a finding's title, and say what a fix could gain. */
  if (finding->saves_time)
    return g_strdup_printf (_ ("at most %s of the run to gain"), share);
  if (event == projection->event)
    return g_strdup_printf (_ ("at most %s to gain"), share);
  /* Translators: a percentage, an event */
  return g_strdup_printf (_ ("at most %s of “%s” to gain"), share, hl_event_get_label (event));
}

/* CALLER is HL_NONE for the first step. */
static char *
describe_step (const HlProjection *projection, guint32 caller, guint32 function)
{
  const HlArc *arc
      = caller != HL_NONE ? hl_projection_find_arc (projection, caller, function) : NULL;
  g_autofree char *whole = hl_finding_name_function (projection, function);
  g_autofree char *name = hl_name_limit (whole, LONGEST_STEP);
  g_autofree char *count = NULL;

  if (arc == NULL || arc->count < 2 || hl_mark_for_arc (arc->flags) != HL_MARK_NONE
      || hl_profile_has_caveat (projection->profile, HL_CAVEAT_SAMPLED_CALLS))
    return g_steal_pointer (&name);
  count = hl_finding_format_times (arc->count);
  return g_strdup_printf ("%s (%s×)", name, count);
}

char *
hl_finding_describe_chain (const HlFinding *finding, const HlProjection *projection)
{
  const GArray *chain = finding->chain;
  guint32 last_own = hl_call_chain_find_last_own (chain, projection);
  g_autoptr (GPtrArray) steps = g_ptr_array_new_with_free_func (g_free);

  /* The program's own functions, the library's that they call, and the last. */
  for (guint i = 0; chain != NULL && i < chain->len; i++)
    {
      const guint32 *function = &g_array_index (chain, guint32, i);

      if (last_own == HL_NONE || i == last_own + 1 || i + 1 == chain->len
          || hl_function_get_origin (&projection->functions[*function]) == HL_ORIGIN_OWN)
        g_ptr_array_add (steps,
                         describe_step (projection, i > 0 ? function[-1] : HL_NONE, *function));
    }
  if (steps->len < 2)
    return NULL;
  if (steps->len > MOST_STEPS)
    {
      g_ptr_array_remove_range (steps, 1, steps->len - MOST_STEPS + 1);
      g_ptr_array_insert (steps, 1, g_strdup ("…"));
    }
  g_ptr_array_add (steps, NULL);
  return g_strjoinv (" › ", (char **)steps->pdata);
}

HlFindingWords
hl_finding_words_make (const HlProjection *projection,
                       const HlFinding *finding,
                       gboolean is_lower_bound)
{
  const HlProfile *profile = projection->profile;
  HlFindingWords words = {
    .share = hl_format_mark (is_lower_bound ? HL_MARK_AT_LEAST : HL_MARK_NONE,
                             hl_format_value (projection, finding->cost, TRUE)),
    .count = hl_finding_format_times (finding->count),
  };

  if (finding->function != HL_NONE)
    words.function = hl_finding_name_function (projection, finding->function);
  words.place = hl_finding_name_place (projection, finding->function, &finding->place);
  if (finding->thread != HL_NONE)
    words.thread = hl_locale_translate_name (profile->threads[finding->thread].name);
  return words;
}

void
hl_finding_words_clear (HlFindingWords *self)
{
  g_free (self->function);
  g_free (self->place);
  g_free (self->thread);
  g_free (self->share);
  g_free (self->count);
}
