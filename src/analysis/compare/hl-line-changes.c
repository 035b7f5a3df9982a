#include "analysis/compare/hl-line-changes.h"

#include <math.h>

#include "analysis/code/hl-line-alignment.h"
#include "analysis/hl-own-code.h"
#include "analysis/source/hl-own-lines.h"
#include "base/hl-index-table.h"
#include "profile/hl-system-code.h"

#define MOST_FUNCTIONS 30
/* Where a line changes by this many times more than its whole function, cost has only moved. */
#define MOST_EXCESS 4
/* A line that goes against its function must be this much larger, as any edit shifts a little. */
#define CONTRARY_FACTOR 20

typedef struct
{
  guint32 function;
  double change; /* with the system code that it calls; 0 if that is no news */
} Suspect;

/* What one function has on one line, in one run. */
typedef struct
{
  HlPlace place;
  guint suspect;
  HlLineSide side;
} Piece;

typedef struct
{
  HlPlace place;
  guint32 callee;
  guint suspect;
} LibraryCall;

typedef struct
{
  HlChangedLine line;
  guint suspect;
  HlCost most; /* of its pieces */
} Draft;

/* Both runs must agree, or a call that counted in only one would seem to have come or gone. */
static gboolean
ends_in_libraries (const HlProjection *projection, guint32 callee)
{
  return hl_function_is_system (&projection->functions[callee])
         && !hl_projection_leads_back (projection, callee)
         && !hl_projection_leads_back (projection->base, callee);
}

static HlCost
sum_library_calls (const HlProjection *projection, const HlProjection *side, guint32 function)
{
  HlCost cost = 0;

  for (guint32 i = side->first_callee[function]; i < side->first_callee[function + 1]; i++)
    if (side->arcs[i].cost > 0 && !(side->arcs[i].flags & HL_ARC_NESTED)
        && ends_in_libraries (projection, side->arcs[i].callee))
      cost = hl_cost_add (cost, side->arcs[i].cost);
  return cost;
}

/* The change that a function of the program causes, if it is news; otherwise 0. */
static double
get_caused_change (const HlProjection *projection, guint32 f)
{
  HlCost after = sum_library_calls (projection, projection, f);
  HlCost before = sum_library_calls (projection, projection->base, f);

  if (!projection->comparison->is_news[f])
    return hl_projection_get_news (projection, after, before);
  return hl_comparison_get_change (projection->comparison, f)
         + hl_projection_get_change (projection, after, before);
}

static int
compare_suspects (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (fabs (((const Suspect *)b)->change), fabs (((const Suspect *)a)->change));
}

/* The functions that changed, then those that hold their inlined lines in one of the runs. */
static GArray *
list_suspects (const HlProjection *projection)
{
  const HlComparison *comparison = projection->comparison;
  GArray *suspects = g_array_new (FALSE, FALSE, sizeof (Suspect));

  for (guint32 f = 0; f < projection->n_functions; f++)
    {
      HlCost before = hl_projection_scale_base (projection, projection->base->self[f]);
      double most = fmax ((double)MAX (projection->inclusive[f], comparison->after[f]),
                          projection->base_scale * (double)projection->base->inclusive[f]);
      Suspect suspect = { f };

      if (hl_projection_is_trivial (projection, most)
          || hl_function_is_system (&projection->functions[f]))
        continue;
      suspect.change = get_caused_change (projection, f);
      if (hl_projection_is_trivial (projection, suspect.change))
        suspect.change = 0;
      if (suspect.change != 0 || comparison->before[f] != before
          || comparison->after[f] != projection->self[f])
        g_array_append_val (suspects, suspect);
    }
  g_array_sort (suspects, compare_suspects);
  for (guint i = MOST_FUNCTIONS; i < suspects->len; i++)
    {
      guint32 f = g_array_index (suspects, Suspect, i).function;

      if (comparison->after[f] == projection->self[f]
          && comparison->before[f]
                 == hl_projection_scale_base (projection, projection->base->self[f]))
        g_array_remove_index_fast (suspects, i--);
    }
  return suspects;
}

/* The shortest jump back over ADDRESS spans its loop, but any branch in there may be what ends it.
 */
static HlLoop
find_loop (const HlFunctionCode *code, const HlLoop *loops, guint64 address)
{
  const HlBranch *branches = (const HlBranch *)code->branches->data;
  guint64 start = 0, length = G_MAXUINT64;
  HlLoop found = { 0 };

  for (guint i = hl_places_find (code->branches, address); i < code->branches->len; i++)
    if (branches[i].taken.target.address <= address
        && branches[i].place.address - branches[i].taken.target.address < length)
      {
        start = branches[i].taken.target.address;
        length = branches[i].place.address - start;
      }
  for (guint i = hl_places_find (code->branches, start);
       length != G_MAXUINT64 && i < code->branches->len
       && branches[i].place.address - start <= length;
       i++)
    if (loops[i].entries > 0 && !loops[i].is_estimate
        && (found.entries == 0 || loops[i].trips < found.trips))
      found = loops[i];
  return found;
}

/* The instructions of a call may include those of the stub that leads into a library. */
static guint64
count_runs (const HlFunctionCode *code, const HlSpot *spot)
{
  guint64 calls = 0;

  if (spot->place.address == HL_NO_ADDRESS)
    return 0;
  for (guint i = hl_places_find (code->calls, spot->place.address);
       i < code->calls->len
       && g_array_index (code->calls, HlCallSite, i).place.address == spot->place.address;
       i++)
    calls = hl_cost_add (calls, g_array_index (code->calls, HlCallSite, i).count);
  return calls > 0 ? MIN (calls, spot->runs) : spot->runs;
}

/* NULL for a place that is not a line of the program. */
static Piece *
ensure_piece (GArray *pieces, HlIndexTable *index, guint suspect, const HlPlace *place)
{
  guint32 at;

  if (place->line == 0 || place->file == NULL)
    return NULL;
  at = hl_index_table_intern (index, (guintptr)place->file, hl_pair (suspect, place->line));
  if (at == pieces->len)
    g_array_append_vals (pieces, &(Piece){ { place->file, place->line, HL_NO_ADDRESS }, suspect },
                         1);
  return &g_array_index (pieces, Piece, at);
}

static void
add_pieces (GArray *pieces,
            HlIndexTable *index,
            const HlProjection *side,
            guint suspect,
            const HlFunctionCode *code)
{
  g_autofree HlLoop *loops = hl_loops_find (code, side->profile, NULL);
  Piece *piece;

  for (guint i = 0; i < code->spots->len; i++)
    {
      const HlSpot *spot = &g_array_index (code->spots, HlSpot, i);
      guint64 runs;

      if ((piece = ensure_piece (pieces, index, suspect, &spot->place)) == NULL)
        continue;
      piece->side.cost = hl_cost_add (piece->side.cost, spot->self);
      runs = count_runs (code, spot);
      if (runs > piece->side.runs)
        {
          piece->side.runs = runs;
          piece->side.loop = find_loop (code, loops, spot->place.address);
        }
    }
}

/* Charges each line with its calls of system code, and appends those to CHARGED. */
static void
add_library_calls (GArray *pieces,
                   HlIndexTable *index,
                   const HlProjection *projection,
                   guint suspect,
                   const HlFunctionCode *code,
                   GArray *charged)
{
  for (guint i = 0; i < code->calls->len; i++)
    {
      const HlCallSite *call = &g_array_index (code->calls, HlCallSite, i);
      Piece *piece;

      if (call->is_nested || !ends_in_libraries (projection, call->callee)
          || (piece = ensure_piece (pieces, index, suspect, &call->place)) == NULL)
        continue;
      piece->side.cost = hl_cost_add (piece->side.cost, call->cost);
      g_array_append_vals (charged, &(LibraryCall){ call->place, call->callee, suspect }, 1);
    }
}

/* Adds to FOUND the system functions that lead to FUNCTION through no other code. */
static void
find_system_callers (const HlProjection *side, guint32 function, HlIndexTable *found)
{
  for (guint32 next = 0;; function = (guint32)found->keys[next++].first)
    {
      for (guint32 i = side->first_caller[function]; i < side->first_caller[function + 1]; i++)
        {
          guint32 caller = side->arcs[side->caller_arcs[i]].caller;

          if (hl_function_is_system (&side->functions[caller]))
            hl_index_table_intern (found, caller, 0);
        }
      if (next == found->size)
        return;
    }
}

/* A callback that stands on the line of the call that runs it is in that call's cost already. */
static void
drop_callback (GArray *pieces,
               const HlIndexTable *index,
               const HlProjection *side,
               guint suspect,
               guint32 function,
               const GArray *charged)
{
  g_auto (HlIndexTable) callers = { 0 };

  for (guint i = 0; i < charged->len; i++)
    {
      const LibraryCall *call = &g_array_index (charged, LibraryCall, i);
      guint32 at = hl_index_table_find (index, (guintptr)call->place.file,
                                        hl_pair (suspect, call->place.line));

      if (at == HL_NONE || call->suspect == suspect)
        continue;
      if (callers.size == 0)
        find_system_callers (side, function, &callers);
      if (hl_index_table_find (&callers, call->callee, 0) != HL_NONE)
        g_array_index (pieces, Piece, at).side = (HlLineSide){ 0 };
    }
}

/* Gives the pieces of all SUSPECTS in one run, and appends their code to JOINED. */
static GArray *
read_side (const HlProjection *projection,
           const HlProjection *side,
           const GArray *suspects,
           HlFunctionCode *joined,
           GCancellable *cancellable)
{
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  g_autofree guint32 *functions = g_new0 (guint32, suspects->len);
  g_autoptr (GArray) charged = g_array_new (FALSE, FALSE, sizeof (LibraryCall));
  g_autoptr (HlCodeReader) reader = NULL;
  g_auto (HlIndexTable) index = { 0 };

  for (guint i = 0; i < suspects->len; i++)
    functions[i] = g_array_index (suspects, Suspect, i).function;
  reader = hl_code_reader_new (side, NULL, functions, suspects->len, cancellable);
  for (guint i = 0; i < suspects->len; i++)
    {
      g_autoptr (HlFunctionCode) code = hl_code_reader_take (reader, functions[i]);

      add_pieces (pieces, &index, side, i, code);
      add_library_calls (pieces, &index, projection, i, code, charged);
      hl_function_code_join (joined, code);
    }
  for (guint i = 0; i < suspects->len; i++)
    drop_callback (pieces, &index, side, i, functions[i], charged);
  return pieces;
}

/* A line's function is the one whose source it is, and so rather one that changed than its holder.
 */
static void
add_piece (Draft *draft, HlLineSide *side, const Piece *piece, const Suspect *suspects)
{
  gboolean has_changed = suspects[piece->suspect].change != 0;
  gboolean had_changed = draft->most > 0 && suspects[draft->suspect].change != 0;

  if (has_changed > had_changed || (has_changed == had_changed && piece->side.cost > draft->most))
    {
      draft->suspect = piece->suspect;
      draft->most = piece->side.cost;
    }
  if (side == &draft->line.after ? piece->side.cost > side->cost : draft->line.after.cost == 0)
    draft->line.function = suspects[piece->suspect].function;
  if (piece->side.runs > side->runs)
    side->loop = piece->side.loop;
  side->cost = hl_cost_add (side->cost, piece->side.cost);
  side->runs = hl_cost_add (side->runs, piece->side.runs);
}

static Draft *
ensure_draft (GArray *drafts, HlIndexTable *index, const HlPlace *place, const HlPlace *removed)
{
  guint32 at = hl_index_table_intern (index, (guintptr)(removed ?: place)->file,
                                      hl_pair (removed != NULL, (removed ?: place)->line));

  if (at == drafts->len)
    g_array_append_vals (drafts,
                         &(Draft){ { *place, removed != NULL ? *removed : (HlPlace){ 0 } } }, 1);
  return &g_array_index (drafts, Draft, at);
}

static GArray *
pair_lines (const HlProjection *projection, const GArray *suspects, GCancellable *cancellable)
{
  g_autoptr (HlFunctionCode) old_code = hl_function_code_new_empty ();
  g_autoptr (HlFunctionCode) code = hl_function_code_new_empty ();
  g_autoptr (GArray) older
      = read_side (projection, projection->base, suspects, old_code, cancellable);
  g_autoptr (GArray) newer = read_side (projection, projection, suspects, code, cancellable);
  g_autoptr (HlSources) sources = hl_sources_new (projection, projection->view_options.files);
  g_autoptr (HlLineAlignment) alignment = hl_line_alignment_new (old_code, code, sources);
  GArray *drafts = g_array_new (FALSE, FALSE, sizeof (Draft));
  g_auto (HlIndexTable) index = { 0 };

  for (guint i = 0; i < newer->len; i++)
    {
      const Piece *piece = &g_array_index (newer, Piece, i);
      Draft *draft;

      if (!hl_line_alignment_covers (alignment, piece->place.file))
        continue;
      draft = ensure_draft (drafts, &index, &piece->place, NULL);
      add_piece (draft, &draft->line.after, piece, (const Suspect *)suspects->data);
    }
  for (guint i = 0; i < older->len; i++)
    {
      const Piece *piece = &g_array_index (older, Piece, i);
      HlPlace now;
      HlLineChange change = hl_line_alignment_map (alignment, &piece->place, &now);
      Draft *draft;

      if (change == HL_LINE_UNALIGNED)
        continue;
      draft = ensure_draft (drafts, &index, &now, change != HL_LINE_KEPT ? &piece->place : NULL);
      add_piece (draft, &draft->line.before, piece, (const Suspect *)suspects->data);
    }
  return drafts;
}

static double
get_change (const HlChangedLine *line)
{
  return hl_cost_subtract (line->after.cost, line->before.cost);
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (fabs (get_change (b)), fabs (get_change (a)));
}

GArray *
hl_changed_lines_new (const HlProjection *projection, GCancellable *cancellable)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (HlChangedLine));
  g_autoptr (GArray) suspects = NULL;
  g_autoptr (GArray) drafts = NULL;

  if (!hl_profile_has (projection->profile, HL_HAS_LINES)
      || !hl_profile_has (projection->base->profile, HL_HAS_LINES))
    return lines;
  suspects = list_suspects (projection);
  if (suspects->len == 0 || g_array_index (suspects, Suspect, 0).change == 0)
    return lines;

  drafts = pair_lines (projection, suspects, cancellable);
  for (guint i = 0; i < drafts->len; i++)
    {
      const Draft *draft = &g_array_index (drafts, Draft, i);
      double whole = g_array_index (suspects, Suspect, draft->suspect).change;
      HlChangedLine line = draft->line;
      gboolean is_contrary;

      if (!hl_projection_is_news (projection, line.after.cost, line.before.cost))
        continue;
      line.before.cost = hl_projection_scale_base (projection, line.before.cost);
      is_contrary = get_change (&line) * whole < 0;
      if (!hl_projection_is_trivial (projection,
                                     get_change (&line) / (is_contrary ? CONTRARY_FACTOR : 1))
          && fabs (get_change (&line)) <= MOST_EXCESS * fabs (whole)
          && !hl_projection_is_system_file (projection, line.removed.file ?: line.place.file))
        g_array_append_val (lines, line);
    }
  g_array_sort (lines, compare_lines);
  return lines;
}
