#include "formats/perf/hl-perf-warnings.h"

#include <glib/gi18n.h>

#include "base/hl-forest.h"
#include "base/hl-text.h"
#include "formats/common/hl-binaries.h"

/* Some samples always fall before a function has set up its frame. */
#define LEAST_SHARE_WITHOUT_CALLER 0.05
/* And some in a few instructions that no table describes, or while the stack grows. */
#define LEAST_SHARE_NOT_UNWOUND 0.01
/* Less is the start of any program, or the chance of sampling. */
#define LEAST_SHARE_IN_KERNEL 0.2
#define LEAST_TIME_IN_KERNEL 50000000
#define MOST_NAMES_IN_BANNER 3

typedef struct
{
  const HlPerfObject *object;
  guint64 n_own;    /* samples that fell in it */
  guint64 n_within; /* those that have it on their stack */
} Use;

static char *
format_share (guint64 part, guint64 whole)
{
  return hl_format_share (hl_share (part, whole));
}

/* What unwinding met beyond the true start of a stack does not count. */
static void
count_flaws (const HlPerfTally *tally, const HlPerfNames *names, guint64 *n_flawed)
{
  for (guint i = 0; i < tally->flawed->len; i++)
    {
      HlPerfFlawedSample sample = g_array_index (tally->flawed, HlPerfFlawedSample, i);

      n_flawed[sample.flaw] += hl_perf_names_get_start (names, sample.stack) == HL_PERF_START_FOUND;
    }
  for (guint32 i = 0; i < tally->n_by_stack->len; i++)
    if (hl_perf_names_get_start (names, i) == HL_PERF_START_GO_SWITCH)
      n_flawed[HL_PERF_ON_GO_STACK] += g_array_index (tally->n_by_stack, guint64, i);
}

static void
warn_of_samples (HlInput *input,
                 HlBuilder *builder,
                 const HlPerfTally *tally,
                 const guint64 *n_flawed)
{
  const char *flaws[HL_PERF_N_FLAWS] = {
    [HL_PERF_CUT_BY_LIMIT]
    = _ ("%s of the stacks were cut at the kernel’s limit, so outer functions lack their cost. "
         "Raise kernel.perf_event_max_stack, and record again"),
    [HL_PERF_CUT_BY_COPY]
    = _ ("%s of the stacks are deeper than the part that perf copied, so outer functions lack "
         "their cost. Record with “--call-graph dwarf,65528”"),
    [HL_PERF_CUT_BY_MACHINE]
    = _ ("%s of the samples have no callers: only the stacks of x86-64 and AArch64 programs can be "
         "unwound"),
    [HL_PERF_CUT_BY_CODE]
    = _ ("%s of the stacks end in code that is missing or cannot be unwound, so outer functions "
         "lack their cost"),
    [HL_PERF_SKIPS_CALLER]
    = _ ("%s of the samples fell in code without a frame pointer, so its caller is missing from "
         "the stack. Record with “--call-graph dwarf” to see it"),
    [HL_PERF_ON_GO_STACK]
    = _ ("%s of the samples fell on Go’s system stack, which collects garbage and runs C code, so "
         "the functions that caused them lack that cost. A profile from runtime/pprof has it"),
  };
  static const double least[HL_PERF_N_FLAWS] = {
    [HL_PERF_CUT_BY_COPY] = LEAST_SHARE_NOT_UNWOUND,
    [HL_PERF_CUT_BY_CODE] = LEAST_SHARE_NOT_UNWOUND,
    [HL_PERF_SKIPS_CALLER] = LEAST_SHARE_WITHOUT_CALLER,
    [HL_PERF_ON_GO_STACK] = LEAST_SHARE_NOT_UNWOUND,
  };
  /* perf repeats the lost records as lost samples when it ends. */
  guint64 n_lost = MAX (tally->n_lost_records, tally->n_lost_samples);
  guint64 n_all = hl_cost_add (tally->n_samples + tally->n_unreadable, n_lost);
  gboolean is_cut
      = hl_share (n_flawed[HL_PERF_CUT_BY_COPY], tally->n_samples) > least[HL_PERF_CUT_BY_COPY];
  g_autofree char *lost = format_share (n_lost, n_all);
  g_autofree char *unreadable = format_share (tally->n_unreadable, n_all);

  if (n_lost > 0)
    hl_input_warn (input, builder,
                   _ ("perf lost %s of the samples. Record at a lower frequency (-F), or with a "
                      "larger buffer (-m)"),
                   lost);
  hl_builder_add_caveats (builder, (n_lost > 0 ? HL_CAVEAT_LOST_SAMPLES : 0)
                                       | (is_cut ? HL_CAVEAT_CUT_STACKS : 0));
  if (tally->n_unreadable > 0)
    hl_input_warn (input, builder, _ ("%s of the samples are damaged, and were left out"),
                   unreadable);
  for (guint flaw = HL_PERF_WHOLE + 1; flaw < HL_PERF_N_FLAWS; flaw++)
    {
      g_autofree char *share = format_share (n_flawed[flaw], tally->n_samples);

      if (hl_share (n_flawed[flaw], tally->n_samples) > least[flaw])
        hl_input_remark (input, builder, flaws[flaw], share);
    }
}

static void
warn_of_kernel (HlInput *input, HlBuilder *builder, const HlPerfTally *tally)
{
  guint64 missing = tally->whole_time - MIN (tally->user_time, tally->whole_time);
  g_autofree char *share = format_share (missing, tally->whole_time);

  if (missing >= LEAST_TIME_IN_KERNEL
      && hl_share (missing, tally->whole_time) >= LEAST_SHARE_IN_KERNEL)
    hl_input_remark (
        input, builder,
        tally->includes_waits
            ? _ ("the kernel was not sampled, and %s of the time is missing: the program "
                 "spent it there, or waited. Record as root, or with "
                 "kernel.perf_event_paranoid at 1")
            : _ ("the kernel was not sampled, so %s of the CPU time is missing. Record "
                 "as root, or with kernel.perf_event_paranoid at 1"),
        share);
}

static int
compare_uses (gconstpointer a, gconstpointer b)
{
  const Use *first = a, *second = b;

  return HL_COMPARE (second->n_own, first->n_own) ?: HL_COMPARE (second->n_within, first->n_within);
}

/* The most used first. */
static GArray *
count_uses (const HlPerfTally *tally, const HlPerfChains *chains, const GPtrArray *objects)
{
  guint32 n_stacks = chains->stacks.size;
  GArray *uses = g_array_new (FALSE, FALSE, sizeof (Use));
  g_autofree guint32 *callers = g_new0 (guint32, (gsize)n_stacks + 1);
  g_autofree guint32 *owners = g_new0 (guint32, (gsize)n_stacks + 1);
  g_autofree guint64 *below = g_new0 (guint64, (gsize)n_stacks + 1);
  g_autofree guint8 *is_outermost = NULL;

  for (guint i = 0; i < objects->len; i++)
    g_array_append_vals (uses, &(Use){ g_ptr_array_index (objects, i) }, 1);
  for (guint32 i = 0; i < n_stacks; i++)
    {
      callers[i] = chains->stacks.nodes[i].parent;
      owners[i] = (guint32)chains->places.keys[chains->stacks.nodes[i].item].first;
    }
  is_outermost = hl_forest_flag_outermost (callers, owners, n_stacks, objects->len);
  for (guint32 i = n_stacks; i-- > 0;)
    {
      Use *use = &g_array_index (uses, Use, owners[i]);
      guint64 n_own = g_array_index (tally->n_by_stack, guint64, i);

      below[i] += n_own;
      use->n_own += n_own;
      use->n_within += is_outermost[i] ? below[i] : 0;
      if (callers[i] != HL_NONE)
        below[callers[i]] += below[i];
    }
  g_array_sort (uses, compare_uses);
  return uses;
}

/* With a place for its name and one for its share; NULL if nothing is wrong. */
static const char *
explain (const HlPerfObject *object)
{
  if (object->has_damaged_debug_info)
    return _ ("the debug information of %s (on the stack of %s of the samples) is damaged, so its "
              "code has no lines");
  if (object->debug_info != NULL && hl_debug_info_lacks_files (object->debug_info))
    return _ ("a .dwo or dwz file of %s (on the stack of %s of the samples) was not found, so its "
              "inlined functions are not told apart");
  if (object->symbols != NULL || object->kind == HL_PERF_UNMAPPED)
    return NULL;
  if (object->kind == HL_PERF_JIT)
    return _ ("%s, which would name generated code (on the stack of %s of the samples), was not "
              "found");
  if (object->kind != HL_PERF_BINARY)
    return object->path == NULL
               ? _ ("%s (on the stack of %s of the samples) is not of the running kernel, so its "
                    "code has no names")
               : _ ("the addresses of %s (on the stack of %s of the samples) are hidden or have "
                    "moved, so its code has no names. See kernel.kptr_restrict");
  if (object->is_other_build && object->build_id == NULL)
    return _ (
        "%s (on the stack of %s of the samples) is not the file that was recorded, so its code "
        "has no names. If you have a copy of that build, give it with --binaries");
  return object->is_other_build
             ? _ ("%s (on the stack of %s of the samples) is damaged, or not the build that was "
                  "recorded, so its code has no names")
             : _ ("%s (on the stack of %s of the samples) was not found, so its code has no names");
}

void
hl_perf_warn (HlInput *input,
              HlBuilder *builder,
              const HlPerfTally *tally,
              const HlPerfChains *chains,
              const HlPerfNames *names,
              const GPtrArray *objects)
{
  g_autoptr (GArray) uses = count_uses (tally, chains, objects);
  g_autoptr (GString) missing = g_string_new (NULL);
  g_autofree char *advice = NULL;
  guint64 n_flawed[HL_PERF_N_FLAWS] = { 0 };
  guint n_missing = 0;

  count_flaws (tally, names, n_flawed);
  warn_of_samples (input, builder, tally, n_flawed);
  warn_of_kernel (input, builder, tally);
  for (guint i = 0; i < uses->len; i++)
    {
      const Use *use = &g_array_index (uses, Use, i);
      const char *format = use->n_within > 0 ? explain (use->object) : NULL;
      g_autofree char *share = format_share (use->n_within, tally->n_samples);

      if (format == NULL)
        continue;
      hl_input_remark (input, builder, format, use->object->name, share);
      if (use->object->kind != HL_PERF_BINARY || use->object->path != NULL)
        continue;
      if (n_missing++ < MOST_NAMES_IN_BANNER)
        g_string_append_printf (missing, "%s%s", n_missing > 1 ? ", " : "",
                                hl_path_get_base (use->object->name));
      else if (n_missing == MOST_NAMES_IN_BANNER + 1)
        g_string_append (missing, ", …");
    }

  if (n_missing == 0)
    return;
  advice = g_strdup_printf (_ ("Some code has no names, because the recorded build of these "
                               "binaries is not here: %s"),
                            missing->str);
  hl_builder_set_side_files (builder, hl_binaries_side_kind.option, advice);
}
