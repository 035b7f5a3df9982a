#include "analysis/branches/hl-loop-survey.h"

#include "analysis/code/hl-blocks.h"
#include "analysis/code/hl-bytecode-flow.h"
#include "analysis/code/hl-line-alignment.h"
#include "profile/hl-system-code.h"

#define MOST_THREADS 8
#define LEAST_FUNCTIONS_PER_THREAD 1000

/* One thread's share of the functions, and what it finds. */
typedef struct
{
  const HlProjection *projection;
  double least_share;
  gboolean compares;
  GCancellable *cancellable;
  guint first;
  guint stride;

  GThread *thread;
  GArray *loops;
  HlCost unexplored;
} Share;

/* The search through one run. */
typedef struct
{
  HlLoopSearch search;
  HlProjection *projection;
  GArray *functions;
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

static void
side_init (Side *self, const HlProjection *shown, const Share *share)
{
  gboolean has_inlined = hl_profile_has (shown->profile, HL_HAS_INLINED_FRAMES);
  HlProjection *projection
      = has_inlined ? hl_projection_derive_for_code (shown, HL_NONE, share->cancellable)
                    : hl_projection_ref ((HlProjection *)shown);
  const HlProjection *own = projection->unhidden ?: projection;

  self->projection = projection;
  self->search = (HlLoopSearch){
    projection,
    hl_binaries_new (projection, shown->view_options.files),
    hl_sources_new (projection, shown->view_options.files),
    has_inlined ? index_by_name (shown) : NULL,
    hl_profile_has (shown->profile, HL_HAS_BYTECODE) ? hl_bytecode_find_starts (projection) : NULL,
  };
  self->functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 f = share->first;
       f < projection->n_functions && hl_profile_has_loops (shown->profile); f += share->stride)
    if (projection->inclusive[f] > 0 && !hl_projection_hides (projection, f)
        && hl_share (own->self[f], projection->total) >= share->least_share)
      g_array_append_val (self->functions, f);
  self->reader = hl_code_reader_new_for_flow (projection, self->functions, share->cancellable);
}

static void
side_clear (Side *self)
{
  if (self->projection == NULL)
    return;
  hl_code_reader_free (self->reader);
  g_array_unref (self->functions);
  hl_binaries_free (self->search.binaries);
  hl_sources_free (self->search.sources);
  g_clear_pointer (&self->search.by_name, g_hash_table_unref);
  g_free (self->search.bytecode);
  hl_projection_unref (self->projection);
}

static void
note_backward_jump (const HlDetail *detail, gpointer found)
{
  *(gboolean *)found |= detail->target.address <= detail->place.address;
}

/* Most functions have no loop, which their few jumps tell without all their instructions. */
static gboolean
may_loop (const HlProjection *projection, guint32 function)
{
  gboolean found = !hl_profile_counts_jumps (projection->profile)
                   || hl_projection_find_arc (projection, function, function) != NULL;

  /* Its call of the program never returns, which the machine code does not show. */
  if (found && hl_function_is_start_up (&projection->functions[function]))
    return FALSE;
  if (!found)
    hl_projection_foreach_detail (projection, function, HL_DETAIL_BRANCHES, note_backward_jump,
                                  &found, NULL);
  return found;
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

/* The costliest from FIRST on that stands at PLACE and has no partner yet; NULL if there is none.
 */
static HlProgramLoop *
find_partner (GArray *loops, guint32 first, const HlProgramLoop *older, const HlPlace *place)
{
  HlProgramLoop *best = NULL;

  for (guint32 i = first; i < loops->len; i++)
    {
      HlProgramLoop *loop = hl_program_loop_at (loops, i);

      if (!loop->has_base && loop->place.line == place->line
          && (place->line != 0 ? g_strcmp0 (loop->place.file, place->file) == 0
                               : loop->place.address == older->place.address)
          && (best == NULL || loop->now.inclusive > best->now.inclusive))
        best = loop;
    }
  return best;
}

/* The line that opens a loop may have no cost to align it by. It moves with one that has. */
static gboolean
follow_line (const HlLineAlignment *alignment, const HlFunctionCode *before, HlPlace *place)
{
  const HlPlace *next = NULL;
  HlPlace now;

  for (guint i = 0; i < before->spots->len; i++)
    {
      const HlPlace *each = &g_array_index (before->spots, HlSpot, i).place;

      /* Wrapping puts the lines before it last. */
      if (each->file == place->file && each->line != 0
          && (next == NULL || each->line - place->line < next->line - place->line))
        next = each;
    }
  if (next == NULL || hl_line_alignment_map (alignment, next, &now) != HL_LINE_KEPT)
    return FALSE;
  *place = (HlPlace){ now.file, now.line - (next->line - place->line), place->address };
  return TRUE;
}

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlProgramLoop *)b)->now.inclusive,
                     ((const HlProgramLoop *)a)->now.inclusive);
}

/* A line may have several loops, as a vector one and its scalar rest: they pair off by cost. */
static void
add_base (Share *self, Side *base, const HlFunctionCode *code, guint32 first, HlSources *sources)
{
  g_autoptr (HlFunctionCode) before = hl_code_reader_take (base->reader, code->function);
  g_autoptr (GArray) older = g_array_new (FALSE, FALSE, sizeof (HlProgramLoop));
  g_autoptr (HlLineAlignment) alignment = NULL;

  if (before->spots->len == 0 || !find_loops (base, before, older) || older->len == 0)
    return;
  alignment = hl_line_alignment_new (before, code, sources);
  g_array_sort (older, compare_costs);
  for (guint32 i = 0; i < older->len; i++)
    {
      const HlProgramLoop *loop = hl_program_loop_at (older, i);
      HlPlace place = loop->place;
      HlProgramLoop *partner = NULL;

      if (place.line == 0 || follow_line (alignment, before, &place))
        partner = find_partner (self->loops, first, loop, &place);
      /* A function's only loop is the same one, wherever it went. */
      if (partner == NULL && older->len == 1 && self->loops->len == first + 1)
        partner = hl_program_loop_at (self->loops, first);
      if (partner == NULL)
        continue;
      partner->base = loop->now;
      partner->has_base = TRUE;
    }
}

static gpointer
search_share (gpointer data)
{
  Share *self = data;
  Side now, base = { 0 };

  self->loops = g_array_new (FALSE, FALSE, sizeof (HlProgramLoop));
  side_init (&now, self->projection, self);
  now.search.with_remarks = TRUE;
  if (self->compares)
    side_init (&base, self->projection->base, self);

  for (guint i = 0; i < now.functions->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    {
      guint32 function = g_array_index (now.functions, guint32, i), first = self->loops->len;
      g_autoptr (HlFunctionCode) code
          = may_loop (now.projection, function) ? hl_code_reader_take (now.reader, function) : NULL;

      if (code != NULL && !find_loops (&now, code, self->loops))
        self->unexplored = hl_cost_add (self->unexplored, now.projection->self[function]);
      if (base.projection != NULL && code != NULL && self->loops->len > first
          && base.projection->inclusive[function] > 0
          && hl_profile_has_loops (base.projection->profile))
        add_base (self, &base, code, first, now.search.sources);
    }
  side_clear (&now);
  side_clear (&base);
  return NULL;
}

static void
take_share (HlLoopSurvey *self, Share *share)
{
  guint32 first = self->loops->len;

  if (share->thread != NULL)
    g_thread_join (share->thread);
  g_array_append_vals (self->loops, share->loops->data, share->loops->len);
  for (guint32 i = first; i < self->loops->len; i++)
    if (hl_program_loop_at (self->loops, i)->parent != HL_NONE)
      hl_program_loop_at (self->loops, i)->parent += first;
  self->unexplored = hl_cost_add (self->unexplored, share->unexplored);
  g_array_unref (share->loops);
}

static HlLoopSurvey *
survey (const HlProjection *projection,
        double least_share,
        gboolean compares,
        GCancellable *cancellable)
{
  HlLoopSurvey *self = g_atomic_rc_box_new0 (HlLoopSurvey);
  /* Without counted jumps the time goes into the decoder, which takes one thread at a time. */
  guint n_shares = least_share == 0 && hl_profile_counts_jumps (projection->profile)
                       ? CLAMP (projection->n_functions / LEAST_FUNCTIONS_PER_THREAD, 1,
                                MIN (g_get_num_processors (), MOST_THREADS))
                       : 1;
  Share shares[MOST_THREADS];

  self->projection = hl_projection_ref ((HlProjection *)projection);
  self->loops = g_array_new (FALSE, FALSE, sizeof (HlProgramLoop));
  for (guint i = n_shares; i-- > 0;)
    {
      shares[i] = (Share){ projection, least_share, compares, cancellable, i, n_shares };
      if (i > 0)
        shares[i].thread = g_thread_new ("loops", search_share, &shares[i]);
      else
        search_share (&shares[i]);
    }
  for (guint i = 0; i < n_shares; i++)
    take_share (self, &shares[i]);

  for (guint32 i = 0; i < self->loops->len; i++)
    {
      const HlProgramLoop *loop = hl_program_loop_at (self->loops, i);

      self->has_counts |= loop->now.iterations != HL_UNKNOWN_COUNT;
      self->has_vector_bits |= loop->vector_bits != HL_NONE;
      self->has_remarks |= loop->remarks.n_remarks > 0;
      self->has_edited_files |= loop->remarks.is_edited;
    }
  return self;
}

HlLoopSurvey *
hl_loop_survey_new (HlProjection *projection, GCancellable *cancellable)
{
  return survey (projection, 0, projection->base != NULL, cancellable);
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
