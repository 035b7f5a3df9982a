#include "report/compare/hl-verdict-words.h"

#include <glib/gi18n.h>
#include <math.h>

#include "report/hl-format.h"

#define MOST_ROWS 5
/* Another event is in the headline if it changed by this share, and by twice that of the main one.
 */
#define HEADLINE_SHARE 0.05
/* Misses or calls of the system matter from one for this many units of work. */
#define WORK_FOR_A_MISHAP 1000
#define SLIGHT_SHARE 0.0005
#define CHANCE_SHARE 0.01

static double
get_size (const HlTotalChange *total)
{
  return fabs (hl_cost_subtract (total->after, total->before));
}

static double
get_share (const HlTotalChange *total)
{
  return total->before > 0 ? get_size (total) / (double)total->before : total->after > 0;
}

static const char *
get_name (const HlTotalChange *total)
{
  return total->event == NULL ? _ ("Elapsed time") : hl_event_get_label (total->event);
}

static char *
format_total (const HlTotalChange *total, HlCost cost, gboolean is_exact)
{
  if (total->event == NULL)
    return hl_format_duration ((double)cost);
  return is_exact ? hl_format_cost (total->event, cost)
                  : hl_format_cost_compact (total->event, (double)cost);
}

/* Events of one kind say much the same, so the table has one of each. -1 for one that says nothing
 * of speed or memory by itself. */
static int
get_kind (const HlProfile *profile, const HlTotalChange *total)
{
  if (total->event == NULL)
    return HL_MEANING_ELAPSED;
  if (total->event - profile->events == profile->count_event
      || MAX (total->before, total->after) == 0)
    return -1;
  switch (total->event->meaning)
    {
    case HL_MEANING_DATA_READS:
    case HL_MEANING_DATA_WRITES:
    case HL_MEANING_CONDITIONAL_BRANCHES:
    case HL_MEANING_INDIRECT_BRANCHES:
    case HL_MEANING_ELAPSED:
    case HL_MEANING_ALLOCATED_BY_CLASS:
    case HL_MEANING_HEAP_OTHER:
      return -1;
    case HL_MEANING_READ_MISSES:
    case HL_MEANING_WRITE_MISSES:
    case HL_MEANING_LAST_READ_MISSES:
    case HL_MEANING_LAST_WRITE_MISSES:
      return HL_MEANING_CACHE_MISSES;
    case HL_MEANING_CONDITIONAL_MISSES:
    case HL_MEANING_INDIRECT_MISSES:
      return HL_MEANING_BRANCH_MISSES;
    default:
      return total->event->meaning;
    }
}

static gboolean
says_more (const HlTotalChange *total, const HlTotalChange *other)
{
  if (hl_verdict_is_news (total->verdict) != hl_verdict_is_news (other->verdict))
    return hl_verdict_is_news (total->verdict);
  if (get_size (total) != get_size (other))
    return get_size (total) > get_size (other);
  return total->after > other->after;
}

/* Whether it is a time that is nothing beside MAIN. */
static gboolean
is_moment (const HlTotalChange *total, const HlTotalChange *main)
{
  return total->event != NULL && total->event->unit == HL_UNIT_TIME
         && main->event->unit == HL_UNIT_TIME
         && (double)MAX (total->before, total->after) * (double)total->event->unit_scale
                < HEADLINE_SHARE * (double)main->after * (double)main->event->unit_scale;
}

/* The totals (HlTotalChange *) that matter beside MAIN. */
static GPtrArray *
choose_totals (const HlProfile *profile, const GArray *totals, const HlTotalChange *main)
{
  GPtrArray *chosen = g_ptr_array_new ();

  for (guint i = 0; i < totals->len; i++)
    {
      const HlTotalChange *total = &g_array_index (totals, HlTotalChange, i);
      int kind = get_kind (profile, total);
      guint at = 0;

      if (kind < 0 || total->event == main->event || is_moment (total, main))
        continue;
      while (at < chosen->len && get_kind (profile, chosen->pdata[at]) != kind)
        at++;
      if (at == chosen->len)
        g_ptr_array_insert (chosen, total->event == NULL ? 0 : -1, (gpointer)total);
      else if (says_more (total, chosen->pdata[at]))
        chosen->pdata[at] = (gpointer)total;
    }
  g_ptr_array_set_size (chosen, MIN (chosen->len, MOST_ROWS - 1));
  return chosen;
}

static char *
format_margin (const HlTotalChange *total)
{
  g_autofree char *share = hl_format_share (total->margin / (double)total->before);

  return total->before > 0 ? g_strconcat (share[0] == '<' ? "" : "±", share, NULL) : NULL;
}

static void
add_row (GArray *rows, const HlProfile *profile, const HlTotalChange *total)
{
  const char *const words[] = {
    /* Translators: these four are verdicts on a total, in a table. */
    [HL_VERDICT_SAME] = C_ ("verdict", "same"),
    [HL_VERDICT_GREW] = C_ ("verdict", "grew"),
    [HL_VERDICT_FELL] = C_ ("verdict", "fell"),
    [HL_VERDICT_UNCLEAR] = C_ ("verdict", "unclear"),
  };
  double share = get_share (total), sign = total->after < total->before ? -1 : 1;
  g_autofree char *margin = total->margin > 0 ? format_margin (total) : NULL;
  g_autofree char *percent = g_strdup_printf (_ ("%.*f %%"), share > 0 && share < 10, 100 * share);
  HlVerdictRow row = {
    g_strdup (get_name (total)),
    format_total (total, total->before, FALSE),
    format_total (total, total->after, FALSE),
    total->before == 0 && total->after > 0 ? g_strdup ("–")
                                           : g_strconcat (share == 0 ? ""
                                                          : sign < 0 ? "−"
                                                                     : "+",
                                                          percent, NULL),
    /* Translators: a verdict such as "unclear", then a margin such as "±4.2 %". */
    margin != NULL ? g_strdup_printf (_ ("%s, noise %s"), words[total->verdict], margin)
                   : g_strdup (words[total->verdict]),
    hl_verdict_is_news (total->verdict) && share >= SLIGHT_SHARE ? sign * fmin (share, 1) : 0,
    total->event != NULL ? (guint32)(total->event - profile->events) : HL_NONE,
  };

  g_array_append_val (rows, row);
}

static char *
describe_total (const HlProjection *projection, const HlTotalChange *total)
{
  g_autofree char *from = format_total (total, total->before, TRUE);
  g_autofree char *to = format_total (total, total->after, TRUE);
  g_autofree char *share = hl_format_share (get_share (total));
  g_autofree char *margin = total->margin > 0 ? format_margin (total) : NULL;
  g_autofree char *size = format_total (
      total, MAX (total->before, total->after) - MIN (total->before, total->after), TRUE);
  gboolean has_grown = total->verdict != HL_VERDICT_FELL;

  if (hl_profile_has_caveat (projection->profile, HL_CAVEAT_ONLY_CHANGES))
    return g_strdup_printf (has_grown ? _ ("The total grew by %s.") : _ ("The total fell by %s."),
                            size);
  if (total->verdict == HL_VERDICT_SAME)
    return g_strdup_printf (_ ("The total is unchanged at %s."), to);
  if (total->verdict == HL_VERDICT_UNCLEAR)
    return g_strdup_printf (
        _ ("No clear change: the total went from %s to %s, which noise can explain."), from, to);
  if (total->before == 0)
    return g_strdup_printf (_ ("The total grew from nothing to %s."), to);
  if (margin != NULL)
    return g_strdup_printf (has_grown ? _ ("The total grew from %s to %s, by %s (noise %s).")
                                      : _ ("The total fell from %s to %s, by %s (noise %s)."),
                            from, to, share, margin);
  return g_strdup_printf (has_grown ? _ ("The total grew from %s to %s, by %s.")
                                    : _ ("The total fell from %s to %s, by %s."),
                          from, to, share);
}

/* Whether TOTAL shows a change that MAIN would let one miss. */
static gboolean
is_hidden_news (const HlTotalChange *total, const HlTotalChange *main)
{
  gboolean counts_mishaps = total->event != NULL && total->event->unit == HL_UNIT_COUNT
                            && main->event->meaning == HL_MEANING_INSTRUCTIONS;

  return hl_verdict_is_news (total->verdict) && get_share (total) >= HEADLINE_SHARE
         && (total->verdict != main->verdict || get_share (total) > 2 * get_share (main))
         && (!counts_mishaps || get_size (total) * WORK_FOR_A_MISHAP >= (double)main->after);
}

/* HIDDEN may be NULL. */
static char *
write_headline (const HlProjection *projection,
                const HlTotalChange *main,
                const HlTotalChange *hidden)
{
  g_autofree char *sentence = describe_total (projection, main);
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;
  g_autofree char *second = NULL;

  if (hidden == NULL)
    return g_steal_pointer (&sentence);
  from = format_total (hidden, hidden->before, FALSE);
  to = format_total (hidden, hidden->after, FALSE);
  second = g_strdup_printf (
      /* Translators: the name of an event, and two of its totals. */
      hidden->verdict == HL_VERDICT_GREW ? _ ("%s: up from %s to %s.")
                                         : _ ("%s: down from %s to %s."),
      get_name (hidden), from, to);
  return g_strjoin (" ", sentence, second, NULL);
}

static gboolean
may_be_chance (const HlProjection *projection)
{
  HlTotalChange total = hl_projection_compare_total (projection);

  return total.margin == 0 && get_share (&total) > 0 && get_share (&total) < CHANCE_SHARE
         && !hl_profile_has (projection->profile, HL_HAS_COVERAGE);
}

static char *
describe_method (const HlProjection *projection)
{
  g_autofree char *allowance = g_strdup_printf (_ ("%.*f %%"), 0, 100 * HL_MACHINE_ALLOWANCE);

  if (hl_projection_compares_within (projection)
      && hl_filter_equal (&projection->view_options.filter, &projection->base->view_options.filter))
    return g_strdup (_ ("This is the baseline itself. Choose other threads or another time."));
  if (hl_projection_compares_within (projection))
    return projection->run_scale != 1
               ? g_strdup (_ ("The baseline is scaled to the same length of time."))
               : NULL;
  if (hl_noise_has_repeats (&projection->comparison->noise)
      && projection->comparison->noise.drift > 0)
    /* Translators: two numbers of runs, and a percentage. */
    return g_strdup_printf (_ ("Costs are means (older runs: %u, newer runs: %u). Noise is the "
                               "spread between runs, and %s more because the CPUs were busy."),
                            projection->base->n_runs, projection->n_runs, allowance);
  if (hl_noise_has_repeats (&projection->comparison->noise))
    /* Translators: two numbers of runs. */
    return g_strdup_printf (_ ("Costs are means (older runs: %u, newer runs: %u), and noise is "
                               "taken from the spread between runs."),
                            projection->base->n_runs, projection->n_runs);
  if (!projection->comparison->is_timed)
    return may_be_chance (projection)
               ? g_strdup (_ ("The counts are exact, but a program with threads or random seeds "
                              "varies by itself. Repeated runs measure that."))
               : NULL;
  return g_strdup_printf (_ ("One run a side says nothing of how much this machine varies, so %s "
                             "is assumed. Repeated runs measure it."),
                          allowance);
}

static void
clear_row (gpointer data)
{
  HlVerdictRow *row = data;

  g_free (row->name);
  g_free (row->before);
  g_free (row->after);
  g_free (row->change);
  g_free (row->verdict);
}

void
hl_verdict_words_init (HlVerdictWords *self, const HlProjection *projection, const GArray *totals)
{
  const HlProfile *profile = projection->profile;
  HlTotalChange main = hl_projection_compare_total (projection);
  g_autoptr (GPtrArray) others = choose_totals (profile, totals, &main);
  const HlTotalChange *hidden = NULL;

  *self = (HlVerdictWords){ .rows = g_array_new (FALSE, FALSE, sizeof (HlVerdictRow)) };
  g_array_set_clear_func (self->rows, clear_row);
  /* Such a file has no totals. */
  if (hl_profile_has_caveat (profile, HL_CAVEAT_ONLY_CHANGES))
    g_ptr_array_set_size (others, 0);
  else
    add_row (self->rows, profile, &main);
  for (guint i = 0; i < others->len; i++)
    {
      add_row (self->rows, profile, others->pdata[i]);
      if (hidden == NULL && is_hidden_news (others->pdata[i], &main))
        hidden = others->pdata[i];
    }
  self->headline = write_headline (projection, &main, hidden);
  if (hidden == NULL || main.margin > 0)
    self->method = describe_method (projection);
  self->wants_repeats = self->method != NULL && !hl_projection_compares_within (projection)
                        && !hl_noise_has_repeats (&projection->comparison->noise);
}

void
hl_verdict_words_clear (HlVerdictWords *self)
{
  g_free (self->headline);
  g_array_unref (self->rows);
  g_free (self->method);
}
