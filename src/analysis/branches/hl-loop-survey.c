#include "analysis/branches/hl-loop-survey.h"

#include "analysis/branches/hl-cold-parts.h"
#include "analysis/branches/hl-loop-change.h"
#include "analysis/branches/hl-shares.h"
#include "analysis/code/hl-bytecode-flow.h"
#include "profile/hl-system-code.h"

/* What all threads use of one run. */
typedef struct
{
  HlLoopSearch search; /* without its binaries and sources */
  HlProjection *projection;
  HlColdLink *links;
} Run;

/* One thread's share of the functions, and what it finds. */
typedef struct
{
  const Run *now;
  const Run *base; /* NULL unless it compares */
  double least_share;
  GCancellable *cancellable;
  guint first;
  guint stride;

  GArray *loops;
  HlCost gaps[HL_N_LOOP_GAPS];
} Share;

/* One thread's search through one run. */
typedef struct
{
  HlLoopSearch search;
  const HlProjection *projection;
  const HlColdLink *links;
  HlCodeReader *reader;
} Side;

gboolean
hl_profile_has_loops (const HlProfile *profile)
{
  return (profile->features & (HL_HAS_ADDRESSES | HL_HAS_COVERAGE)) != 0;
}

static GHashTable *
index_by_name (const HlProjection *projection)
{
  GHashTable *table
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_slist_free);

  for (guint32 f = 0; f < projection->n_functions; f++)
    if ((projection->flags[f] & HL_FUNCTION_PRESENT) && !hl_projection_hides (projection, f))
      {
        const HlFunction *function = &projection->functions[f];
        char *name = g_strndup (function->name, function->base_length);
        GSList *namesakes = g_slist_copy (g_hash_table_lookup (table, name));

        g_hash_table_insert (table, name, g_slist_prepend (namesakes, GUINT_TO_POINTER (f)));
      }
  return table;
}

static gboolean
has_code (const Side *side, guint32 function, double least_share)
{
  const HlProjection *projection = side->projection;
  const HlProjection *own = projection->unhidden ?: projection;
  HlColdLink link = side->links[function];

  return hl_profile_has_loops (projection->profile) && projection->inclusive[function] > 0
         && !hl_projection_hides (projection, function) && link.whole == HL_NONE
         && hl_share (
                hl_cost_add (own->self[function], link.cold != HL_NONE ? own->self[link.cold] : 0),
                projection->total)
                >= least_share
         /* Code without names is no one hot function, and may be all of a program. */
         && (least_share == 0 || !projection->functions[function].is_other);
}

/* Without counted jumps, only the binary tells loops, and no samples need be read for the rest. */
static gboolean
lacks_binary (const Side *side, guint32 function)
{
  const HlProfile *profile = side->projection->profile;

  return !(profile->features & (HL_HAS_COVERAGE | HL_HAS_BYTECODE))
         && !hl_profile_counts_jumps (profile)
         && hl_binaries_get (side->search.binaries, function, NULL) == NULL;
}

static void
run_init (Run *self, const HlProjection *shown, GCancellable *cancellable)
{
  gboolean has_inlined = hl_profile_has (shown->profile, HL_HAS_INLINED_FRAMES);

  self->projection = has_inlined ? hl_projection_derive_for_code (shown, HL_NONE, cancellable)
                                 : hl_projection_ref ((HlProjection *)shown);
  self->links = hl_cold_parts_find (self->projection);
  self->search = (HlLoopSearch){
    .projection = self->projection,
    .lines = hl_binaries_new (self->projection, shown->view_options.files),
    .by_name = has_inlined ? index_by_name (shown) : NULL,
    .bytecode = hl_profile_has (shown->profile, HL_HAS_BYTECODE)
                    ? hl_bytecode_find_starts (self->projection)
                    : NULL,
  };
}

static void
run_clear (Run *self)
{
  if (self->projection == NULL)
    return;
  hl_binaries_free (self->search.lines);
  g_clear_pointer (&self->search.by_name, g_hash_table_unref);
  g_free (self->search.bytecode);
  g_free (self->links);
  hl_projection_unref (self->projection);
}

static void
side_init (Side *self, const Run *run, const Share *share)
{
  const HlProjection *projection = run->projection;
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (guint32));

  self->projection = projection;
  self->links = run->links;
  self->search = run->search;
  self->search.binaries = hl_binaries_new (projection, projection->view_options.files);
  self->search.sources = hl_sources_new (projection, projection->view_options.files);
  for (guint32 f = share->first; f < projection->n_functions; f += share->stride)
    if (has_code (self, f, share->least_share) && !lacks_binary (self, f))
      g_array_append_val (functions, f);
  self->reader = hl_code_reader_new_for_flow (projection, functions, share->cancellable);
}

static void
side_clear (Side *self)
{
  if (self->projection == NULL)
    return;
  hl_code_reader_free (self->reader);
  hl_binaries_free (self->search.binaries);
  hl_sources_free (self->search.sources);
}

static void
note_backward_jump (const HlDetail *detail, gpointer found)
{
  *(gboolean *)found |= detail->target.address <= detail->place.address;
}

/* Most functions have no loop, which their few jumps tell without all their instructions. */
static gboolean
may_loop (const Side *side, guint32 function)
{
  const HlProjection *projection = side->projection;
  gboolean found = !hl_profile_counts_jumps (projection->profile)
                   || side->links[function].cold != HL_NONE
                   || hl_projection_find_arc (projection, function, function) != NULL;

  /* Its call of the program never returns, which the machine code does not show. */
  if (found && hl_function_is_start_up (&projection->functions[function]))
    return FALSE;
  if (!found)
    hl_projection_foreach_detail (projection, function, HL_DETAIL_BRANCHES, note_backward_jump,
                                  &found, NULL);
  return found;
}

static HlFunctionCode *
take_code (Side *side, guint32 function)
{
  HlFunctionCode *code = hl_code_reader_take (side->reader, function);

  if (side->links[function].cold != HL_NONE)
    {
      g_autoptr (HlFunctionCode) cold
          = hl_code_reader_take (side->reader, side->links[function].cold);

      hl_cold_parts_join (code, cold);
    }
  return code;
}

/* Adds inner loops to the outer ones from FIRST on, and drops those without cost. */
static void
sum_up (GArray *loops, guint32 first, HlCost most)
{
  g_autofree guint32 *moved = g_new (guint32, loops->len - first + 1);
  guint32 n_kept = first;

  for (guint32 i = loops->len; i-- > first;)
    {
      HlProgramLoop *loop = hl_program_loop_at (loops, i), *outer;

      loop->now.inclusive = MIN (loop->now.inclusive, most);
      if (loop->parent == HL_NONE)
        continue;
      outer = hl_program_loop_at (loops, loop->parent);
      outer->now.inclusive = hl_cost_add (outer->now.inclusive, loop->now.inclusive);
      outer->is_lower_bound |= loop->is_lower_bound;
    }
  for (guint32 i = first; i < loops->len; i++)
    {
      HlProgramLoop loop = *hl_program_loop_at (loops, i);

      moved[i - first] = n_kept;
      loop.parent = loop.parent != HL_NONE ? moved[loop.parent - first] : HL_NONE;
      if (loop.now.inclusive > 0)
        *hl_program_loop_at (loops, n_kept++) = loop;
    }
  g_array_set_size (loops, n_kept);
}

static gboolean
find_loops (const Side *side, const HlFunctionCode *code, GArray *loops)
{
  guint32 first = loops->len;
  gboolean is_explored = (hl_profile_has (side->projection->profile, HL_HAS_COVERAGE)
                              ? hl_source_loops_find
                              : hl_machine_loops_find) (&side->search, code, loops);

  sum_up (loops, first, side->projection->total);
  return is_explored;
}

static HlLoopGap
find_gap (const HlProjection *projection, guint32 index)
{
  const HlFunction *function = &projection->functions[index];

  if (hl_profile_has (projection->profile, HL_HAS_COVERAGE)
      || hl_profile_has (projection->profile, HL_HAS_BYTECODE))
    return HL_LOOP_GAP_FILES;
  if (hl_function_get_origin (function) == HL_ORIGIN_KERNEL
      || g_strcmp0 (function->object, HL_OWN_VDSO) == 0)
    return HL_LOOP_GAP_KERNEL;
  return function->object != NULL && *function->object == '[' ? HL_LOOP_GAP_GENERATED
                                                              : HL_LOOP_GAP_FILES;
}

/* CODE, whose loops are those from FIRST on, is NULL if it was not needed for them. */
static void
add_base (Share *self, Side *now, Side *base, guint32 function, guint32 first, HlFunctionCode *code)
{
  g_autoptr (HlFunctionCode) before = take_code (base, function);
  g_autoptr (GArray) older = g_array_new (FALSE, FALSE, sizeof (HlProgramLoop));
  g_autoptr (HlFunctionCode) loopless = NULL;

  if (before->spots->len + before->calls->len == 0 || !find_loops (base, before, older)
      || older->len == 0)
    return;
  if (code == NULL)
    loopless
        = has_code (now, function, 0) ? take_code (now, function) : hl_function_code_new_empty ();
  hl_loops_pair (self->loops, first, code ?: loopless, older, before, now->search.sources);
}

static void
search_function (Share *self, Side *now, Side *base, guint32 function)
{
  guint32 first = self->loops->len;
  gboolean is_searched = has_code (now, function, self->least_share) && may_loop (now, function);
  g_autoptr (HlFunctionCode) code
      = is_searched && !lacks_binary (now, function) ? take_code (now, function) : NULL;

  if (is_searched && (code == NULL || !find_loops (now, code, self->loops)))
    {
      HlCost *gap = &self->gaps[find_gap (now->projection, function)];

      *gap = hl_cost_add (*gap, now->projection->self[function]);
    }
  else if (base->projection != NULL && has_code (base, function, 0) && may_loop (base, function)
           && !lacks_binary (base, function))
    add_base (self, now, base, function, first, code);
}

static void
search_share (guint index, guint worker, gpointer shares)
{
  Share *self = (Share *)shares + index;
  Side now, base = { 0 };

  self->loops = g_array_new (FALSE, FALSE, sizeof (HlProgramLoop));
  side_init (&now, self->now, self);
  if (self->base != NULL)
    side_init (&base, self->base, self);
  for (guint32 f = self->first;
       f < now.projection->n_functions && !g_cancellable_is_cancelled (self->cancellable);
       f += self->stride)
    search_function (self, &now, &base, f);
  side_clear (&now);
  side_clear (&base);
}

static void
take_share (HlLoopSurvey *self, Share *share)
{
  guint32 first = self->loops->len;

  g_array_append_vals (self->loops, share->loops->data, share->loops->len);
  for (guint32 i = first; i < self->loops->len; i++)
    if (hl_program_loop_at (self->loops, i)->parent != HL_NONE)
      hl_program_loop_at (self->loops, i)->parent += first;
  for (HlLoopGap gap = 0; gap < HL_N_LOOP_GAPS; gap++)
    self->gaps[gap] = hl_cost_add (self->gaps[gap], share->gaps[gap]);
  g_array_unref (share->loops);
}

/* The system's libraries are nearly always here, so that their code alone is known says little. */
static void
describe_loops (HlLoopSurvey *self)
{
  double known = 0, unknown = 0;

  for (guint32 i = 0; i < self->loops->len; i++)
    {
      const HlProgramLoop *loop = hl_program_loop_at (self->loops, i);

      *(loop->vector_bits != HL_NONE ? &known : &unknown) += (double)loop->now.self;
      self->has_counts
          |= (loop->is_gone ? &loop->base : &loop->now)->iterations != HL_UNKNOWN_COUNT;
      self->has_remarks |= loop->remarks.n_remarks > 0;
      self->has_edited_files |= loop->remarks.is_edited;
    }
  self->has_vector_bits = known > unknown;
}

static HlLoopSurvey *
survey (const HlProjection *projection,
        double least_share,
        gboolean compares,
        GCancellable *cancellable)
{
  HlLoopSurvey *self = g_atomic_rc_box_new0 (HlLoopSurvey);
  guint n_shares = least_share == 0 ? hl_shares_count (projection) : 1;
  Share shares[HL_MAX_WORKERS];
  Run now, base = { 0 };

  run_init (&now, projection, cancellable);
  now.search.with_remarks = TRUE;
  if (compares)
    run_init (&base, projection->base, cancellable);
  self->projection = hl_projection_ref ((HlProjection *)projection);
  self->loops = g_array_new (FALSE, FALSE, sizeof (HlProgramLoop));
  for (guint i = 0; i < n_shares; i++)
    shares[i] = (Share){ &now, compares ? &base : NULL, least_share, cancellable, i, n_shares };
  hl_parallel_for (n_shares, G_MAXUINT32, search_share, shares);
  for (guint i = 0; i < n_shares; i++)
    take_share (self, &shares[i]);
  run_clear (&now);
  run_clear (&base);
  if (compares)
    hl_loops_settle_gone (self->loops, projection);
  describe_loops (self);
  return self;
}

HlLoopSurvey *
hl_loop_survey_new (HlProjection *projection, GCancellable *cancellable)
{
  return survey (projection, 0,
                 projection->base != NULL && hl_profile_has_loops (projection->profile),
                 cancellable);
}

HlLoopSurvey *
hl_loop_survey_new_hot (const HlProjection *projection,
                        double least_share,
                        GCancellable *cancellable)
{
  return survey (projection, least_share, FALSE, cancellable);
}

HlLoopSurvey *
hl_loop_survey_ref (HlLoopSurvey *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
survey_clear (gpointer data)
{
  HlLoopSurvey *self = data;

  g_array_unref (self->loops);
  hl_projection_unref (self->projection);
}

void
hl_loop_survey_unref (HlLoopSurvey *self)
{
  g_atomic_rc_box_release_full (self, survey_clear);
}

double
hl_loop_costs_get_each (const HlLoopCosts *self)
{
  return self->iterations != HL_UNKNOWN_COUNT && self->iterations > 0
             ? hl_share (self->inclusive, self->iterations)
             : -1;
}

double
hl_loop_survey_get_change (const HlLoopSurvey *self, const HlProgramLoop *loop)
{
  return loop->has_base ? hl_projection_get_change (self->projection, loop->now.inclusive,
                                                    loop->base.inclusive)
                        : 0;
}
