#include "report/branches/hl-branch-words.h"

#include <glib/gi18n.h>
#include <math.h>

#include "report/hl-format.h"
#include "base/hl-text.h"
#include "profile/hl-short-names.h"

#define MAX_DESCRIBED_ARMS 16
/* Less than these is noise, and is left to the tooltip. */
#define MIN_SHOWN_CHANGE 0.005
#define MIN_SHOWN_MISS_RATE 0.02
#define MIN_SHOWN_MISSES 10
#define UNPREDICTABLE_MISS_RATE 0.1

char *
hl_format_address (const HlProfile *profile, guint64 address)
{
  if (hl_profile_has (profile, HL_HAS_BYTECODE))
    return g_strdup_printf ("@%" G_GUINT64_FORMAT, address);
  return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", address);
}

char *
hl_format_place (const HlProfile *profile, const HlPlace *place)
{
  if (place->line != 0)
    return g_strdup_printf (
        "%s:%u", place->file != NULL ? hl_profile_get_short_path (profile, place->file) : "",
        place->line);
  return place->address != HL_NO_ADDRESS ? hl_format_address (profile, place->address)
                                         : g_strdup ("");
}

char *
hl_format_runs (guint64 count)
{
  return count < 10000 ? hl_format_count (count) : hl_format_compact ((double)count);
}

/* PLACE as seen from the branch; NULL if nothing is known of it. */
static char *
name_place (const HlBranchFacts *facts, const HlPlace *place)
{
  const HlProfile *profile = facts->projection->profile;

  if (place->address != HL_NO_ADDRESS && (facts->by_address || place->line == 0))
    return hl_format_address (profile, place->address);
  if (place->line == 0)
    return NULL;
  return place->file == facts->site->place.file ? g_strdup_printf ("%u", place->line)
                                                : hl_format_place (profile, place);
}

/* "→ 25" */
static char *
name_way (const HlBranchFacts *facts, const HlBranchArm *arm)
{
  const HlBranch *site = facts->site;
  g_autofree char *target = name_place (facts, &arm->target);

  if (target != NULL)
    return g_strconcat ("→ ", target, NULL);
  if (site->kind != HL_BRANCH_SWITCH)
    return g_strdup (arm->is_backward ? _ ("jumps back") : _ ("jumps"));
  if (arm->number + 1u == site->n_arms
      && !hl_profile_has (facts->projection->profile, HL_HAS_COVERAGE))
    /* Translators: the arm of a switch that is taken when no other is. */
    return g_strdup (_ ("default"));
  /* Translators: one of the ways through a switch, by its number. */
  return g_strdup_printf (_ ("arm %u"), arm->number + 1u);
}

static char *
format_way (const HlBranchFacts *facts, const HlBranchArm *arm, const char *gap)
{
  g_autofree char *way = name_way (facts, arm);
  g_autofree char *share = hl_format_share (hl_share (arm->count, facts->site->executed));

  if (facts->site->executed == 0)
    return g_steal_pointer (&way);
  return g_strconcat (way, gap, share, NULL);
}

static void
take_part (GString *text, char *part)
{
  g_string_append_printf (text, text->len > 0 ? " · %s" : "· %s", part);
  g_free (part);
}

char *
hl_branch_format_executed (const HlBranch *site, char *(*format) (guint64))
{
  g_autofree char *count = format (site->executed);

  return hl_format_mark (site->flags & HL_BRANCH_AT_LEAST ? HL_MARK_AT_LEAST : HL_MARK_NONE,
                         g_steal_pointer (&count));
}

static char *
format_trips (const HlLoop *loop)
{
  double trips = hl_share (loop->trips, loop->entries);
  g_autofree char *number = loop->trips % loop->entries == 0 || trips >= 100
                                ? hl_format_runs ((guint64)round (MIN (trips, 1e19)))
                                : g_strdup_printf ("%.1f", trips);

  return hl_format_mark (loop->is_estimate ? HL_MARK_ESTIMATE : HL_MARK_NONE,
                         g_steal_pointer (&number));
}

static gboolean
has_hottest_arm (const HlBranchFacts *facts)
{
  return facts->arms != NULL && facts->arms->len > 1
         && g_array_index (facts->arms, HlBranchArm, 0).count
                > g_array_index (facts->arms, HlBranchArm, 1).count;
}

static void
add_verdict (const HlBranchFacts *facts, HlWords words, HlLabel *label)
{
  const HlBranch *site = facts->site;
  HlBias bias = hl_branch_get_bias (site);

  if (facts->loop.entries > 0)
    {
      g_autofree char *trips = format_trips (&facts->loop);
      gulong n = (gulong)ceil (MIN (hl_share (facts->loop.trips, facts->loop.entries), 1e9));

      /* Translators: how many times a loop goes round on average. */
      hl_label_add_tag (label, g_strdup_printf (ngettext ("%s trip", "%s trips", n), trips), FALSE);
    }
  else if (bias == HL_BIAS_NEVER_RAN)
    hl_label_add_tag (label, g_strdup (_ ("never ran")), FALSE);
  else if (words >= HL_WORDS_SOME && has_hottest_arm (facts))
    /* Translators: follows one arm of a switch; %u is the number of all its arms. */
    hl_label_add_tag (label, g_strdup_printf (_ ("hottest of %u"), facts->arms->len), FALSE);
  else if (facts->arms != NULL)
    hl_label_add_tag (
        label, g_strdup_printf (ngettext ("%u way", "%u ways", facts->arms->len), facts->arms->len),
        FALSE);
  else if (bias == HL_BIAS_ONE_SIDED && !(site->flags & HL_BRANCH_AT_LEAST))
    hl_label_add_tag (label, g_strdup (site->taken.count > 0 ? _ ("always") : _ ("never jumps")),
                      FALSE);
  else if (bias == HL_BIAS_STRONG)
    /* Translators: of a branch that nearly always goes the same way. */
    hl_label_add_tag (label, g_strdup (_ ("biased")), FALSE);
  else if (bias == HL_BIAS_EVEN)
    /* Translators: of a branch that goes each way about half of the time. */
    hl_label_add_tag (label, g_strdup (_ ("near 50:50")), TRUE);
}

gboolean
hl_branch_is_often_missed (const HlBranch *site)
{
  return site->mispredicted >= MIN_SHOWN_MISSES
         && hl_share (site->mispredicted, site->executed) >= UNPREDICTABLE_MISS_RATE;
}

static void
add_tags (const HlBranchFacts *facts, HlWords words, HlLabel *label)
{
  const HlBranch *site = facts->site;
  double miss_rate = hl_share (site->mispredicted, site->executed);
  gboolean has_misses = !facts->is_in_table && site->mispredicted >= MIN_SHOWN_MISSES;
  gboolean is_unpredictable = has_misses && hl_branch_is_often_missed (site);

  /* In fewer words, it would stand without today's share. */
  if (fabs (hl_branch_get_change (site, &facts->past)) >= MIN_SHOWN_CHANGE
      && (words < HL_WORDS_VERDICT || facts->is_in_table
          || hl_branch_is_flipped (site, &facts->past)))
    {
      g_autofree char *share = hl_format_share (hl_share (facts->past.taken, facts->past.executed));
      gboolean is_flipped = hl_branch_is_flipped (site, &facts->past);

      /* Translators: how often a branch went this way in an older run, as a percentage. */
      hl_label_add_tag (
          label, g_strdup_printf (is_flipped ? _ ("flipped; before: %s") : _ ("before: %s"), share),
          is_flipped);
      if (words > HL_WORDS_ALL || facts->is_in_table)
        return;
    }
  /* Measured misses tell more than a verdict does, so they are the last to go. */
  if (!is_unpredictable || words == HL_WORDS_ALL)
    add_verdict (facts, words, label);
  if (is_unpredictable || (has_misses && words == HL_WORDS_ALL && miss_rate >= MIN_SHOWN_MISS_RATE))
    {
      g_autofree char *share = hl_format_share (miss_rate);

      hl_label_add_tag (
          label,
          g_strdup_printf (words < HL_WORDS_FEW ? _ ("%s mispredicted") :
                                                /* Translators: short for "48 % mispredicted" */
                               _ ("%s missed"),
                           share),
          is_unpredictable);
    }
}

static void
add_other_ways (const HlBranchFacts *facts, HlWords words, GString *rest)
{
  const HlBranch *site = facts->site;
  g_autofree char *share = NULL;

  if (facts->arms != NULL)
    {
      guint n_shown = words == HL_WORDS_ALL ? 3 : 2;

      for (guint i = 1; i < MIN (facts->arms->len, n_shown); i++)
        take_part (rest, format_way (facts, &g_array_index (facts->arms, HlBranchArm, i), ": "));
      if (facts->arms->len > n_shown)
        g_string_append (rest, " …");
      return;
    }
  share = hl_format_share (hl_share (site->executed - site->taken.count, site->executed));
  /* Translators: how often a branch does not jump, as a percentage. */
  take_part (rest, g_strdup_printf (_ ("falls through %s"), share));
}

static void
set_glyph (const HlBranchFacts *facts, HlLabel *label)
{
  const HlBranch *site = facts->site;

  label->glyph = site->executed == 0   ? HL_GLYPH_HOLLOW
                 : facts->arms != NULL ? HL_GLYPH_HISTOGRAM
                                       : HL_GLYPH_SPLIT;
  label->shares[0] = hl_branch_get_taken_share (site);
  label->n_shares = facts->arms != NULL ? MIN (facts->arms->len, HL_LABEL_MAX_BARS) : 0;
  for (guint i = 0; i < label->n_shares; i++)
    label->shares[i] = hl_share (g_array_index (facts->arms, HlBranchArm, i).count, site->executed);
}

/* Among source lines, backward is up the page, wherever the compiler put the code. */
static gboolean
leads_back (const HlBranchFacts *facts)
{
  const HlPlace *from = &facts->site->place, *to = &facts->site->taken.target;

  if (facts->by_address || to->line == 0 || to->file != from->file || to->line == from->line)
    return facts->site->taken.is_backward;
  return to->line < from->line;
}

void
hl_branch_make_label (const HlBranchFacts *facts, HlWords words, HlLabel *label)
{
  const HlBranch *site = facts->site;
  const HlBranchArm *main_arm
      = facts->arms != NULL ? &g_array_index (facts->arms, HlBranchArm, 0) : &site->taken;
  GString *rest;

  *label = (HlLabel){ .is_small = words >= HL_WORDS_FEW, .is_backward = leads_back (facts) };
  if (site->kind == HL_BRANCH_JUMP)
    {
      g_autofree char *count = hl_format_runs (site->executed);

      label->lead = name_way (facts, main_arm);
      label->rest = words < HL_WORDS_LEAST ? g_strconcat ("· ", count, NULL) : NULL;
      return;
    }

  set_glyph (facts, label);
  if (words == HL_WORDS_NONE)
    return;

  /* In few words, a conditional is known by its verdict, and a switch by its hottest arm. */
  if (words <= (facts->arms != NULL ? HL_WORDS_FEW : HL_WORDS_VERDICT))
    add_tags (facts, words, label);
  /* Beside code, a share without its target would read as a cost. A table's heading explains it. */
  if (words == HL_WORDS_LEAST && facts->is_in_table && site->executed > 0)
    label->lead = hl_format_share (hl_share (main_arm->count, site->executed));
  else if (words != HL_WORDS_VERDICT || label->tags[0].text == NULL)
    label->lead = format_way (facts, main_arm, "\u2003");
  if (site->executed == 0 || words > HL_WORDS_SOME)
    return;

  rest = g_string_new (NULL);
  if (words <= HL_WORDS_MOST && (facts->arms != NULL || !facts->is_in_table))
    add_other_ways (facts, words, rest);
  if (!facts->is_in_table)
    take_part (rest, hl_branch_format_executed (site, hl_format_runs));
  label->rest = g_string_free (rest, rest->len == 0);
}

void
hl_branch_make_arm_label (const HlBranchFacts *facts, guint index, HlWords words, HlLabel *label)
{
  const HlBranchArm *arm = &g_array_index (facts->arms, HlBranchArm, index);
  g_autofree char *origin = name_place (facts, &facts->site->place);
  g_autofree char *count = hl_format_runs (arm->count);
  gboolean is_hottest = index == 0 && has_hottest_arm (facts);

  *label = (HlLabel){
    .glyph = arm->count > 0 ? HL_GLYPH_SHARE : HL_GLYPH_HOLLOW,
    .shares = { hl_share (arm->count, facts->site->executed) },
    .is_small = words >= HL_WORDS_FEW,
  };
  if (arm->count > 0 && words < HL_WORDS_NONE && !(is_hottest && words == HL_WORDS_VERDICT))
    label->lead = hl_format_share (label->shares[0]);
  if (words <= HL_WORDS_SOME && origin != NULL && arm->count > 0)
    /* Translators: follows a percentage. The line of a switch, then a count. */
    label->rest = g_strdup_printf (_ ("from %s · %s"), origin, count);
  if (words >= HL_WORDS_LEAST)
    return;
  if (arm->count == 0)
    hl_label_add_tag (label, g_strdup (_ ("never taken")), FALSE);
  else if (is_hottest)
    hl_label_add_tag (label, g_strdup (_ ("hottest arm")), TRUE);
}

static void
describe_count (GString *text, const char *what, guint64 count, guint64 executed)
{
  g_autofree char *number = hl_format_count (count);
  g_autofree char *share = hl_format_share (hl_share (count, executed));

  g_string_append_printf (text, "\n%s: %s (%s)", what, number, share);
}

static void
describe_ways (const HlBranchFacts *facts, GString *text)
{
  const HlBranch *site = facts->site;
  guint n_arms = facts->arms != NULL ? facts->arms->len : 1;

  for (guint i = 0; i < MIN (n_arms, MAX_DESCRIBED_ARMS); i++)
    {
      const HlBranchArm *arm
          = facts->arms != NULL ? &g_array_index (facts->arms, HlBranchArm, i) : &site->taken;
      g_autofree char *way = name_way (facts, arm);

      describe_count (text, way, arm->count, site->executed);
    }
  if (n_arms > MAX_DESCRIBED_ARMS)
    g_string_append (text, "\n…");
  if (site->kind == HL_BRANCH_CONDITIONAL)
    describe_count (text, _ ("Falls through"), site->executed - site->taken.count, site->executed);
  if (site->flags & HL_BRANCH_HAS_MISSES)
    describe_count (text, _ ("Mispredicted"), site->mispredicted, site->executed);
}

char *
hl_branch_describe (const HlBranchFacts *facts)
{
  const HlBranch *site = facts->site;
  const HlProfile *profile = facts->projection->profile;
  g_autofree char *executed = hl_branch_format_executed (site, hl_format_count);
  GString *text = g_string_new (site->kind == HL_BRANCH_CONDITIONAL ? _ ("Conditional branch")
                                : site->kind == HL_BRANCH_SWITCH    ? _ ("Switch")
                                : site->kind == HL_BRANCH_INDIRECT  ? _ ("Jump to several places")
                                                                    : _ ("Jump"));

  if (site->place.address != HL_NO_ADDRESS)
    {
      g_autofree char *address = hl_format_address (profile, site->place.address);

      g_string_append_printf (text, " · %s", address);
    }
  g_string_append_printf (text, "\n%s: %s",
                          hl_profile_has_caveat (profile, HL_CAVEAT_SAMPLED_BRANCHES)
                              ? _ ("Seen in samples")
                              : _ ("Executed"),
                          executed);
  if (site->executed > 0)
    describe_ways (facts, text);
  if (facts->past.executed > 0)
    describe_count (text, _ ("That way in the older run"), facts->past.taken, facts->past.executed);
  if (facts->loop.entries > 0)
    {
      g_autofree char *trips = format_trips (&facts->loop);
      g_autofree char *entries = hl_format_count (facts->loop.entries);

      g_string_append_printf (text, "\n%s: %s\n%s: %s", _ ("Loop entered"), entries,
                              _ ("Average trips"), trips);
    }
  if (site->flags & HL_BRANCH_RECOVERED)
    g_string_append_printf (text, "\n%s",
                            _ ("Found in the binary: the profile has no record of it."));
  return g_string_free (text, FALSE);
}
