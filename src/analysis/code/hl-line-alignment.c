#include "analysis/code/hl-line-alignment.h"

#include <math.h>
#include <stdlib.h>

#include "base/hl-index-table.h"
#include "base/hl-text.h"

/* An edit shifts all lines after it alike. So the best alignment is the chain of pairs that are
 * most alike, less a penalty for each place where the shift changes. */
#define SHIFT_PENALTY 1.5f
/* How far a cost may be from where the change of workload would put it. */
#define SCALE_TOLERANCE 0.015
/* Pairs of lines that may be weighed for one file of one function. */
#define MAX_PAIRS 4000000

typedef struct
{
  guint32 number;
  guint32 n_instructions;
  guint32 n_branches;
  HlCost self;
  guint64 decisions;   /* how often its branches ran */
  guint64 callees;     /* a hash of the set; 0 for none */
  guint text;          /* a hash, without white space; 0 if unknown */
  gboolean is_kept;    /* of an old line: it still stands, whether it has a partner or not */
  gboolean is_deleted; /* of an old line: its text is nowhere in the newer source */
  guint32 partner;     /* of an old line: the index of the new one, or HL_NONE */
  guint32 neighbour;   /* and the number of the new line that it is, or stood next to */
} Line;

typedef struct _File
{
  const char *path;
  GArray *lines; /* by number, without line 0 */
  struct _File *partner;
  gboolean is_unaligned;
  gboolean has_text;
  gboolean has_moves;
} File;

struct _HlLineAlignment
{
  GPtrArray *before; /* File */
  GPtrArray *now;
};

typedef struct
{
  float score;
  guint32 pair; /* the chain's last, as an index into the table of pairs */
} Chain;

static void
file_free (gpointer file)
{
  g_array_unref (((File *)file)->lines);
  g_free (file);
}

static File *
find_file (const GPtrArray *files, const char *path)
{
  for (guint i = 0; i < files->len; i++)
    if (((File *)files->pdata[i])->path == path)
      return files->pdata[i];
  return NULL;
}

static int
compare_numbers (const void *a, const void *b)
{
  return HL_COMPARE (((const Line *)a)->number, ((const Line *)b)->number);
}

static void
add_line (GPtrArray *files, const HlPlace *place, Line line)
{
  File *file = find_file (files, place->file);

  if (file == NULL)
    {
      file = g_new0 (File, 1);
      file->path = place->file;
      file->lines = g_array_new (FALSE, FALSE, sizeof (Line));
      g_ptr_array_add (files, file);
    }
  line.number = place->line;
  line.partner = HL_NONE;
  if (line.number != 0)
    g_array_append_val (file->lines, line);
}

static void
sum_lines (File *file)
{
  Line *lines;
  guint n = 0;

  g_array_sort (file->lines, compare_numbers);
  lines = (Line *)file->lines->data;
  for (guint i = 0; i < file->lines->len; i++)
    if (n > 0 && lines[n - 1].number == lines[i].number)
      {
        lines[n - 1].n_instructions += lines[i].n_instructions;
        lines[n - 1].n_branches += lines[i].n_branches;
        lines[n - 1].self = hl_cost_add (lines[n - 1].self, lines[i].self);
        lines[n - 1].decisions = hl_cost_add (lines[n - 1].decisions, lines[i].decisions);
        lines[n - 1].callees += lines[i].callees;
      }
    else
      lines[n++] = lines[i];
  g_array_set_size (file->lines, n);
}

static GPtrArray *
list_files (const HlFunctionCode *code)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (file_free);

  for (guint i = 0; i < code->spots->len; i++)
    {
      const HlSpot *spot = &g_array_index (code->spots, HlSpot, i);

      add_line (files, &spot->place,
                (Line){ .n_instructions = spot->runs > 0, .self = spot->self });
    }
  for (guint i = 0; i < code->calls->len; i++)
    {
      const HlCallSite *call = &g_array_index (code->calls, HlCallSite, i);

      add_line (files, &call->place, (Line){ .callees = hl_hash_mix (0, call->callee + 1ull) });
    }
  for (guint i = 0; i < code->branches->len; i++)
    {
      const HlBranch *branch = &g_array_index (code->branches, HlBranch, i);

      if (branch->kind != HL_BRANCH_JUMP && !(branch->flags & HL_BRANCH_RECOVERED))
        add_line (files, &branch->place, (Line){ .n_branches = 1, .decisions = branch->executed });
      else if (!(branch->flags & HL_BRANCH_RECOVERED))
        add_line (files, &branch->place, (Line){ 0 });
    }
  for (guint i = 0; i < files->len; i++)
    sum_lines (files->pdata[i]);
  return files;
}

static File *
find_only_single (const GPtrArray *files)
{
  File *single = NULL;

  for (guint i = 0; i < files->len; i++)
    if (((File *)files->pdata[i])->partner == NULL)
      {
        if (single != NULL)
          return NULL;
        single = files->pdata[i];
      }
  return single;
}

static void
pair_files_by (HlLineAlignment *self, gboolean base_name)
{
  for (guint i = 0; i < self->before->len; i++)
    for (guint j = 0; j < self->now->len; j++)
      {
        File *a = self->before->pdata[i], *b = self->now->pdata[j];

        if (a->partner == NULL && b->partner == NULL
            && g_strcmp0 (base_name ? hl_path_get_base (a->path) : a->path,
                          base_name ? hl_path_get_base (b->path) : b->path)
                   == 0)
          {
            a->partner = b;
            b->partner = a;
          }
      }
}

static void
pair_files (HlLineAlignment *self)
{
  File *before, *now;

  pair_files_by (self, FALSE);
  pair_files_by (self, TRUE);

  /* What is left may have been renamed. */
  before = find_only_single (self->before);
  now = find_only_single (self->now);
  if (before != NULL && now != NULL)
    {
      before->partner = now;
      now->partner = before;
    }
}

/* SCALE is by how much most lines' costs grew. */
static gboolean
costs_alike (const Line *a, const Line *b, double scale)
{
  return a->self > 0
         && (a->self == b->self
             || (scale != 1
                 && fabs (scale * (double)a->self / (double)MAX (b->self, 1) - 1)
                        <= SCALE_TOLERANCE));
}

static float
weigh_pair (const Line *a, const Line *b, double scale)
{
  float score = 1 + 1.5f * (float)hl_share (MIN (a->self, b->self), MAX (a->self, b->self));

  if (a->text != 0 && b->text != 0 && a->text != b->text)
    return a->callees == b->callees && a->callees != 0 ? 2 : score / 4;
  if (a->text != 0 && a->text == b->text)
    score += 10;
  if (costs_alike (a, b, scale))
    score += 2;
  if (a->callees != b->callees)
    score *= 0.5f;
  else if (a->callees != 0)
    score += 3;
  if (a->n_instructions == b->n_instructions && a->n_instructions > 0)
    score += a->n_instructions > 1 ? 1.5f : 0.5f;
  if (a->n_branches == b->n_branches && a->n_branches > 0)
    score += a->decisions == b->decisions ? 2 : 1;
  return a->number == b->number ? score + 0.25f : score;
}

static Chain
pick_better (Chain a, Chain b)
{
  return b.score > a.score ? b : a;
}

static void
find_best_chain (Line *before, guint n, const Line *now, guint m, double scale)
{
  g_auto (HlIndexTable) shifts = { 0 };
  g_autoptr (GArray) by_shift = g_array_new (FALSE, FALSE, sizeof (Chain));
  g_autofree guint32 *previous = g_new0 (guint32, (gsize)n * m);
  g_autofree Chain *up_to = g_new0 (Chain, m); /* the best that ends at or before each new line */
  const Chain empty = { 0, HL_NONE };

  for (guint j = 0; j < m; j++)
    up_to[j] = empty;
  for (guint i = 0; i < n; i++)
    {
      Chain earlier = empty, best = empty;

      before[i].partner = HL_NONE;
      for (guint j = 0; j < m; j++)
        {
          guint32 shift = hl_index_table_intern (&shifts, now[j].number - before[i].number, 0);
          Chain *steady, chain;

          if (shift == by_shift->len)
            g_array_append_val (by_shift, empty);
          steady = &g_array_index (by_shift, Chain, shift);
          chain = pick_better (*steady, (Chain){ earlier.score - SHIFT_PENALTY, earlier.pair });
          previous[i * m + j] = chain.pair;
          *steady = (Chain){ chain.score + weigh_pair (&before[i], &now[j], scale), i * m + j };

          earlier = up_to[j];
          best = pick_better (best, *steady);
          up_to[j] = pick_better (up_to[j], best);
        }
    }
  for (guint32 pair = up_to[m - 1].pair; pair != HL_NONE; pair = previous[pair])
    before[pair / m].partner = pair % m;
}

static int
compare_ratios (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (*(const double *)a, *(const double *)b);
}

/* The median growth of the paired lines that changed, if half of them agree on it; otherwise 1. */
static double
estimate_scale (const Line *before, guint n, const Line *now)
{
  g_autofree double *ratios = g_new (double, n);
  guint n_ratios = 0, n_alike = 0;
  double median;

  for (guint i = 0; i < n; i++)
    if (before[i].partner != HL_NONE && before[i].self > 0
        && before[i].self != now[before[i].partner].self)
      ratios[n_ratios++] = (double)now[before[i].partner].self / (double)before[i].self;
  if (n_ratios < 3)
    return 1;
  qsort (ratios, n_ratios, sizeof (double), compare_ratios);
  median = ratios[n_ratios / 2];
  for (guint i = 0; i < n_ratios; i++)
    n_alike += fabs (ratios[i] - median) <= SCALE_TOLERANCE * median;
  return 2 * n_alike >= n_ratios ? median : 1;
}

static gboolean
pair_if_evenly_shifted (Line *before, guint n, const Line *now, guint m)
{
  if (n != m)
    return FALSE;
  for (guint i = 0; i < n; i++)
    if (now[i].number - before[i].number != now[0].number - before[0].number
        || now[i].text != before[i].text)
      return FALSE;
  for (guint i = 0; i < n; i++)
    before[i].partner = i;
  return TRUE;
}

/* A pair counts if it shows a likeness of its own, stayed in place, or is in a run of one shift. */
static guint
count_convincing_pairs (const Line *before, guint n, const Line *now)
{
  guint count = 0, run = 0, doubtful = 0;
  guint32 last_shift = 0;

  for (guint i = 0; i < n; i++)
    {
      const Line *a = &before[i], *b;
      guint32 shift;

      if (a->partner == HL_NONE)
        continue;
      b = &now[a->partner];
      shift = b->number - a->number;
      if (shift != last_shift)
        run = doubtful = 0;
      last_shift = shift;

      if (shift == 0 || (a->text == b->text && a->text != 0) || (a->self == b->self && a->self > 0)
          || (a->callees == b->callees && a->callees != 0)
          || (a->decisions == b->decisions && a->decisions > 1)
          || (a->n_instructions == b->n_instructions && a->n_instructions > 1))
        count++;
      else
        doubtful++;
      if (++run >= 3)
        {
          count += doubtful;
          doubtful = 0;
        }
    }
  return count;
}

static void
find_neighbours (File *file)
{
  Line *before = (Line *)file->lines->data;
  const Line *now = (const Line *)file->partner->lines->data;
  guint32 neighbour = now[0].number;

  for (guint i = 0; i < file->lines->len; i++)
    {
      if (before[i].partner != HL_NONE)
        {
          neighbour = now[before[i].partner].number;
          file->partner->has_moves |= neighbour != before[i].number;
        }
      else if (i > 0 && before[i - 1].partner != HL_NONE)
        {
          guint next = before[i - 1].partner + 1;
          guint32 room = next < file->partner->lines->len ? now[next].number - neighbour : 1;

          /* Lines that cost nothing may still stand between the last kept line and the removed
           * ones. */
          neighbour += MIN (before[i].number - before[i - 1].number, room) - 1;
        }
      before[i].neighbour = neighbour;
    }
}

static guint
hash_line (HlSources *sources, const File *file, guint32 number)
{
  const char *text = hl_sources_get_line (sources, file->path, number);
  guint hash = 5381;

  if (text == NULL)
    return 0;
  for (; *text != '\0'; text++)
    if (!g_ascii_isspace (*text))
      hash = hash * 33 + (guchar)*text;
  return MAX (hash, 1);
}

static void
read_text (File *file, HlSources *sources)
{
  file->has_text = TRUE;
  for (guint i = 0; i < file->lines->len; i++)
    {
      Line *line = &g_array_index (file->lines, Line, i);

      line->text = hash_line (sources, file, line->number);
    }
}

/* Of the unpaired lines from FIRST up to END, finds those that only ceased to run. They have their
 * text where the lines around them went, or without text, those lines are as far apart as ever. */
static void
keep_idle_lines (File *file, guint first, guint end, HlSources *sources)
{
  Line *before = (Line *)file->lines->data;
  const Line *above = first > 0 ? &before[first - 1] : NULL;
  const Line *below = end < file->lines->len ? &before[end] : NULL;
  gint64 shifts[] = { above != NULL ? (gint64)above->neighbour - above->number : 0,
                      below != NULL ? (gint64)below->neighbour - below->number : 0 };

  for (guint i = first; i < end; i++)
    for (guint side = 0; side < G_N_ELEMENTS (shifts) && !before[i].is_kept; side++)
      {
        gint64 number = before[i].number + shifts[side];

        before[i].is_kept
            = number > (above != NULL ? above->neighbour : 0)
              && number < (below != NULL ? below->neighbour : G_MAXUINT32)
              && (file->has_text ? hash_line (sources, file->partner, number) == before[i].text
                                 : shifts[0] == shifts[1]);
        if (before[i].is_kept)
          before[i].neighbour = number;
      }
}

static void
find_kept_lines (File *file, HlSources *sources)
{
  Line *before = (Line *)file->lines->data;

  for (guint i = 0, first = 0; i <= file->lines->len; i++)
    if (i == file->lines->len || (before[i].is_kept = before[i].partner != HL_NONE))
      {
        keep_idle_lines (file, first, i, sources);
        first = i + 1;
      }
}

static void
find_deleted_lines (File *file, HlSources *sources)
{
  g_auto (HlIndexTable) texts = { 0 };
  guint text;

  for (guint32 number = 1; (text = hash_line (sources, file->partner, number)) != 0; number++)
    hl_index_table_intern (&texts, text, 0);
  for (guint i = 0; i < file->lines->len; i++)
    {
      Line *line = &g_array_index (file->lines, Line, i);

      line->is_deleted = hl_index_table_find (&texts, line->text, 0) == HL_NONE;
    }
}

static guint
count_surviving_lines (const File *file)
{
  guint count = 0;

  for (guint i = 0; file->has_text && i < file->lines->len; i++)
    count += !g_array_index (file->lines, Line, i).is_deleted;
  return count;
}

/* A chain keeps the order of lines, so it misses those that moved. Each line without a partner of
 * its own text gets the nearest one that is still to be had. */
static void
follow_moved_lines (File *file)
{
  Line *before = (Line *)file->lines->data;
  const Line *now = (const Line *)file->partner->lines->data;
  guint n = file->lines->len, m = file->partner->lines->len;
  g_autofree guint32 *owners = g_new0 (guint32, m); /* the old line's index plus 1 */

  for (guint i = 0; i < n; i++)
    if (before[i].partner != HL_NONE)
      owners[before[i].partner] = i + 1;
  for (guint i = 0; i < n; i++)
    {
      gint64 place = before[i].neighbour, least = G_MAXINT64;
      guint32 found = HL_NONE;

      if (before[i].partner != HL_NONE ? now[before[i].partner].text == before[i].text
                                       : before[i].is_kept)
        continue;
      for (guint j = 0; j < m; j++)
        if (now[j].text == before[i].text && ABS (now[j].number - place) < least
            && (owners[j] == 0 || before[owners[j] - 1].text != now[j].text))
          {
            found = j;
            least = ABS (now[j].number - place);
          }
      if (found == HL_NONE)
        continue;
      if (owners[found] != 0)
        {
          before[owners[found] - 1].partner = HL_NONE;
          before[owners[found] - 1].is_kept = FALSE;
        }
      if (before[i].partner != HL_NONE)
        owners[before[i].partner] = 0;
      owners[found] = i + 1;
      before[i].partner = found;
      before[i].neighbour = now[found].number;
      before[i].is_kept = file->partner->has_moves = TRUE;
    }
}

static void
align_file (File *file, HlSources *sources)
{
  Line *before = (Line *)file->lines->data;
  const Line *now = (const Line *)file->partner->lines->data;
  guint n = file->lines->len, m = file->partner->lines->len;
  gboolean has_versions = file->path != file->partner->path
                          && hl_sources_have_versions (sources, file->path, file->partner->path);
  gboolean is_aligned;

  /* One profile has one string for a path. */
  if ((file->path == file->partner->path && file->path != NULL)
      || (!has_versions && hl_sources_are_unchanged (sources, file->path, file->partner->path)))
    {
      for (guint i = 0; i < n; i++)
        {
          before[i].is_kept = TRUE;
          before[i].neighbour = before[i].number;
        }
      return;
    }
  if (has_versions)
    {
      read_text (file, sources);
      read_text (file->partner, sources);
      find_deleted_lines (file, sources);
    }
  is_aligned = pair_if_evenly_shifted (before, n, now, m);
  if (!is_aligned && n > 0 && m > 0 && (guint64)n * m <= MAX_PAIRS)
    {
      double scale;

      find_best_chain (before, n, now, m, 1);
      if ((scale = estimate_scale (before, n, now)) != 1)
        find_best_chain (before, n, now, m, scale);
      is_aligned = 2 * MAX (count_convincing_pairs (before, n, now), count_surviving_lines (file))
                   >= MIN (n, m);
    }
  file->is_unaligned = file->partner->is_unaligned = !is_aligned;
  if (is_aligned && m > 0)
    {
      find_neighbours (file);
      find_kept_lines (file, sources);
      if (file->has_text)
        follow_moved_lines (file);
    }
}

HlLineAlignment *
hl_line_alignment_new (const HlFunctionCode *before, const HlFunctionCode *now, HlSources *sources)
{
  HlLineAlignment *self = g_new (HlLineAlignment, 1);

  self->before = list_files (before);
  self->now = list_files (now);
  pair_files (self);
  for (guint i = 0; i < self->before->len; i++)
    if (((File *)self->before->pdata[i])->partner != NULL)
      align_file (self->before->pdata[i], sources);
  return self;
}

void
hl_line_alignment_free (HlLineAlignment *self)
{
  g_ptr_array_unref (self->before);
  g_ptr_array_unref (self->now);
  g_free (self);
}

HlLineChange
hl_line_alignment_map (const HlLineAlignment *self, const HlPlace *before, HlPlace *now)
{
  const File *file = find_file (self->before, before->file);
  const Line key = { .number = before->line }, *line = NULL;

  *now = (HlPlace){ NULL, 0, HL_NO_ADDRESS };
  if (file == NULL || file->partner == NULL)
    return HL_LINE_ELSEWHERE;
  now->file = file->partner->path;
  if (before->line == 0)
    return HL_LINE_KEPT;
  if (!file->is_unaligned && file->lines->len > 0)
    line = bsearch (&key, file->lines->data, file->lines->len, sizeof (Line), compare_numbers);
  if (line == NULL)
    return HL_LINE_UNALIGNED;
  now->line = line->neighbour;
  return line->is_kept ? HL_LINE_KEPT : line->is_deleted ? HL_LINE_DELETED : HL_LINE_UNMATCHED;
}

gboolean
hl_line_alignment_covers (const HlLineAlignment *self, const char *file)
{
  const File *found = find_file (self->now, file);

  return found == NULL || !found->is_unaligned;
}

HlLineMoves
hl_line_alignment_get_moves (const HlLineAlignment *self, const char *file)
{
  const File *found = find_file (self->now, file);

  if (found == NULL || !found->has_moves)
    return HL_MOVES_NONE;
  return found->has_text ? HL_MOVES_BY_TEXT : HL_MOVES_BY_COSTS;
}
