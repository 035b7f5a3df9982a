#include "analysis/branches/hl-loop-change.h"

#include "analysis/code/hl-line-alignment.h"
#include "analysis/hl-own-code.h"
#include "base/hl-index-table.h"
#include "base/hl-text.h"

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

  for (guint i = 0; hl_function_code_get_place (before, i) != NULL; i++)
    {
      const HlPlace *each = hl_function_code_get_place (before, i);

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

/* A few samples may be too little to align lines by. A loop is still known if neither its code nor
 * its line has moved, or by its text where both versions of that are here. */
static gboolean
is_alike (const HlPlace *older, const HlPlace *place, HlSources *sources)
{
  const char *text;

  if (g_strcmp0 (hl_path_get_base (older->file), hl_path_get_base (place->file)) != 0)
    return FALSE;
  if (older->line == place->line && older->address == place->address)
    return TRUE;
  return older->file != NULL && hl_sources_have_versions (sources, older->file, place->file)
         && (text = hl_sources_get_line (sources, older->file, older->line)) != NULL
         && g_strcmp0 (text, hl_sources_get_line (sources, place->file, place->line)) == 0;
}

/* NULL unless just one from FIRST on is like OLDER and has no partner yet. */
static HlProgramLoop *
find_only_alike (GArray *loops, guint32 first, const HlProgramLoop *older, HlSources *sources)
{
  HlProgramLoop *found = NULL;

  for (guint32 i = first; i < loops->len; i++)
    {
      HlProgramLoop *loop = hl_program_loop_at (loops, i);

      if (loop->has_base || !is_alike (&older->place, &loop->place, sources))
        continue;
      if (found != NULL)
        return NULL;
      found = loop;
    }
  return found;
}

static int
compare_costs (gconstpointer a, gconstpointer b, gpointer loops)
{
  return HL_COMPARE (hl_program_loop_at (loops, *(const guint32 *)b)->now.inclusive,
                     hl_program_loop_at (loops, *(const guint32 *)a)->now.inclusive);
}

/* Gives the index of PARTNER, or HL_NONE if that is NULL. */
static guint32
pair (GArray *loops, const HlProgramLoop *older, HlProgramLoop *partner)
{
  if (partner == NULL)
    return HL_NONE;
  partner->base = older->now;
  partner->has_base = TRUE;
  return partner - hl_program_loop_at (loops, 0);
}

/* Its address means nothing in the newer binary, and serves only where there is no line. */
static void
append_gone (GArray *loops, const HlProgramLoop *older, HlPlace place, guint32 parent)
{
  HlProgramLoop gone = {
    .function = older->function,
    .place = { place.file, place.line, place.line != 0 ? HL_NO_ADDRESS : place.address },
    .parent = parent,
    .now = { .entered = HL_UNKNOWN_COUNT, .iterations = HL_UNKNOWN_COUNT },
    .base = older->now,
    .vector_bits = HL_NONE,
    .has_base = TRUE,
    .is_gone = TRUE,
  };

  g_array_append_val (loops, gone);
}

/* A line may have several loops, as a vector one and its scalar rest: they pair off by cost. */
void
hl_loops_pair (GArray *loops,
               guint32 first,
               const HlFunctionCode *now,
               const GArray *older,
               const HlFunctionCode *before,
               HlSources *sources)
{
  g_autoptr (HlLineAlignment) alignment = hl_line_alignment_new (before, now, sources);
  g_autofree guint32 *order = g_new (guint32, older->len);
  g_autofree guint32 *partners = g_new0 (guint32, older->len);
  g_autofree HlPlace *places = g_new0 (HlPlace, older->len);

  for (guint32 i = 0; i < older->len; i++)
    order[i] = i;
  g_qsort_with_data (order, (int)older->len, sizeof *order, compare_costs, (gpointer)older);
  for (guint32 at = 0; at < older->len; at++)
    {
      const HlProgramLoop *loop = hl_program_loop_at (older, order[at]);
      HlPlace *place = &places[order[at]];

      *place = loop->place;
      partners[order[at]] = pair (loops, loop,
                                  place->line == 0 || follow_line (alignment, before, place)
                                      ? find_partner (loops, first, loop, place)
                                      : NULL);
    }
  for (guint32 at = 0; at < older->len; at++)
    {
      const HlProgramLoop *loop = hl_program_loop_at (older, order[at]);

      /* A function's only loop is the same one, wherever it went. */
      if (partners[order[at]] == HL_NONE)
        partners[order[at]] = pair (loops, loop,
                                    older->len == 1 && loops->len == first + 1
                                        ? hl_program_loop_at (loops, first)
                                        : find_only_alike (loops, first, loop, sources));
    }
  for (guint32 i = 0; i < older->len; i++)
    if (partners[i] == HL_NONE)
      {
        const HlProgramLoop *loop = hl_program_loop_at (older, i);

        partners[i] = loops->len;
        append_gone (loops, loop, places[i],
                     loop->parent != HL_NONE ? partners[loop->parent] : HL_NONE);
      }
}

/* The loops of one line that lack a partner. */
typedef struct
{
  guint32 n_gone;
  guint32 n_new;
  guint32 gone;
  guint32 new;
} Singles;

/* A library's loop is many loops to its users. Gives flags for the gone ones that were paired. */
static guint8 *
pair_moved (GArray *loops, const HlProjection *projection)
{
  g_autoptr (GArray) lines = g_array_new (FALSE, TRUE, sizeof (Singles));
  g_auto (HlIndexTable) index = { 0 };
  guint8 *is_paired = g_new0 (guint8, loops->len + 1);

  for (guint32 i = 0; i < loops->len; i++)
    {
      const HlProgramLoop *loop = hl_program_loop_at (loops, i);
      Singles *singles;
      guint32 line;

      if ((loop->has_base && !loop->is_gone) || loop->place.line == 0 || loop->place.file == NULL
          || hl_projection_is_system_place (projection, loop->function, loop->place.file))
        continue;
      line = hl_index_table_intern (&index, g_str_hash (hl_path_get_base (loop->place.file)),
                                    loop->place.line);
      singles = &g_array_index (g_array_set_size (lines, index.size), Singles, line);
      *(loop->is_gone ? &singles->gone : &singles->new) = i;
      ++*(loop->is_gone ? &singles->n_gone : &singles->n_new);
    }
  for (guint i = 0; i < lines->len; i++)
    {
      const Singles *singles = &g_array_index (lines, Singles, i);
      const HlProgramLoop *gone = hl_program_loop_at (loops, singles->gone);
      HlProgramLoop *new = hl_program_loop_at (loops, singles->new);

      if (singles->n_gone != 1 || singles->n_new != 1
          || !g_str_equal (hl_path_get_base (gone->place.file), hl_path_get_base (new->place.file)))
        continue;
      new->base = gone->base;
      new->has_base = is_paired[singles->gone] = TRUE;
    }
  return is_paired;
}

void
hl_loops_settle_gone (GArray *loops, const HlProjection *projection)
{
  g_autofree guint8 *is_paired = pair_moved (loops, projection);
  g_autofree guint32 *moved = g_new0 (guint32, loops->len + 1); /* of a dropped one, its parent */
  guint32 n_kept = 0;

  for (guint32 i = 0; i < loops->len; i++)
    {
      HlProgramLoop loop = *hl_program_loop_at (loops, i);

      moved[i] = loop.parent = loop.parent != HL_NONE ? moved[loop.parent] : HL_NONE;
      loop.depth = loop.parent != HL_NONE ? hl_program_loop_at (loops, loop.parent)->depth + 1 : 1;
      if (loop.is_gone
          && (is_paired[i] || !hl_projection_is_news (projection, 0, loop.base.inclusive)))
        continue;
      moved[i] = n_kept;
      *hl_program_loop_at (loops, n_kept++) = loop;
    }
  g_array_set_size (loops, n_kept);
}
