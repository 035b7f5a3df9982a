#include "formats/coverage/hl-coverage.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-index-table.h"
#include "binary/hl-demangle.h"

/* Of functions that have ended, while looking for the one around a line. */
#define MOST_FUNCTIONS_PASSED 10000

typedef struct
{
  guint32 file;
  guint32 start;
  guint32 end;
  guint32 name;
  guint64 count;
  gboolean joins;
  guint32 function; /* the builder's */
} Function;

/* A line's count, or that of one of its arms. */
typedef struct
{
  guint32 file;
  guint32 line;
  guint32 function; /* a name or HL_NONE, and at last the builder's function */
  guint32 arm;      /* HL_NONE for the line */
  guint64 count;
  gboolean is_conditional; /* and then arm 1 is the taken one */
} Count;

struct _HlCoverage
{
  HlBuilder *builder;
  gboolean has_part;
  GArray *functions;
  GArray *counts;
  guint first_function; /* of the record */
  guint first_count;
};

HlCoverage *
hl_coverage_new (HlBuilder *builder)
{
  HlCoverage *self = g_new0 (HlCoverage, 1);

  self->builder = builder;
  self->functions = g_array_new (FALSE, FALSE, sizeof (Function));
  self->counts = g_array_new (FALSE, FALSE, sizeof (Count));
  return self;
}

void
hl_coverage_free (HlCoverage *self)
{
  g_array_unref (self->functions);
  g_array_unref (self->counts);
  g_free (self);
}

void
hl_coverage_add_function (
    HlCoverage *self, guint32 name, guint32 start, guint32 end, guint64 count, gboolean joins)
{
  g_array_append_vals (self->functions, &(Function){ HL_NONE, start, end, name, count, joins }, 1);
}

void
hl_coverage_add_line (HlCoverage *self, guint32 line, guint32 function, guint64 count)
{
  g_array_append_vals (self->counts, &(Count){ HL_NONE, line, function, HL_NONE, count }, 1);
}

void
hl_coverage_add_branch (HlCoverage *self, guint32 line, guint32 function, const GArray *arms)
{
  const HlCoverageArm *all = (const HlCoverageArm *)(gpointer)arms->data;
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (HlCoverageArm));
  gboolean is_conditional, is_swapped;

  /* The arm before one that throws is the call's return. */
  for (guint i = 0; i < arms->len; i++)
    if (!all[i].throws && (i + 1 == arms->len || !all[i + 1].throws))
      g_array_append_val (kept, all[i]);
  if (kept->len < 2)
    return;
  all = (const HlCoverageArm *)(gpointer)kept->data;
  is_conditional = kept->len == 2 && all[0].block == all[1].block;
  is_swapped = is_conditional && all[1].falls_through && !all[0].falls_through;
  for (guint i = 0; i < kept->len; i++)
    g_array_append_vals (
        self->counts,
        &(Count){ HL_NONE, line, function, i ^ is_swapped, all[i].count, is_conditional }, 1);
}

void
hl_coverage_end_record (HlCoverage *self, guint32 file)
{
  for (; self->first_function < self->functions->len; self->first_function++)
    g_array_index (self->functions, Function, self->first_function).file = file;
  for (; self->first_count < self->counts->len; self->first_count++)
    g_array_index (self->counts, Count, self->first_count).file = file;
}

static guint32
complete_path (HlCoverage *self, guint32 file, const char *folder)
{
  const char *path = hl_builder_get_string (self->builder, file);
  g_autofree char *whole = path != NULL && folder != NULL && *folder == '/'
                               ? g_canonicalize_filename (path, folder)
                               : NULL;

  return whole != NULL ? hl_builder_intern (self->builder, whole, -1) : file;
}

/* llvm-cov puts the file before the name of a static function. */
static char *
get_name (HlCoverage *self, guint32 name)
{
  const char *text = hl_builder_get_string (self->builder, name);
  const char *colon = strchr (text, ':');

  if (colon != NULL && colon[1] != ':' && colon[1] != '\0'
      && memchr (text, '.', colon - text) != NULL)
    text = colon + 1;
  return hl_demangle (text) ?: g_strdup (text);
}

static guint32
add_function (HlCoverage *self, guint32 name, guint32 file)
{
  g_autofree char *text = name != HL_NONE ? get_name (self, name) : g_strdup ("[top level]");

  return hl_builder_add_function (self->builder, hl_builder_intern (self->builder, text, -1), file,
                                  HL_NONE, 0);
}

static int
compare_functions (gconstpointer first, gconstpointer second, gpointer builder)
{
  const Function *a = first, *b = second;

  return HL_COMPARE (hl_pair (a->file, a->start), hl_pair (b->file, b->start))
             ?: strcmp (hl_builder_get_string (builder, a->name),
                        hl_builder_get_string (builder, b->name));
}

/* The nearest function that starts at or before the line of COUNT and has not ended; or NULL. */
static const Function *
find_owner (const HlCoverage *self, const Count *count)
{
  const Function *functions = (const Function *)(gpointer)self->functions->data;
  guint low = 0, high = self->functions->len;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (hl_pair (functions[middle].file, functions[middle].start)
          <= hl_pair (count->file, count->line))
        low = middle + 1;
      else
        high = middle;
    }
  while (low-- > 0 && functions[low].file == count->file && high - low < MOST_FUNCTIONS_PASSED)
    if (functions[low].end == 0 || functions[low].end >= count->line)
      return &functions[low];
  return NULL;
}

static int
compare_counts (gconstpointer first, gconstpointer second)
{
  const Count *a = first, *b = second;

  return HL_COMPARE (hl_pair (a->function, a->line), hl_pair (b->function, b->line));
}

/* COUNTS are those of one function and line. */
static gboolean
add_line (HlCoverage *self, const Count *counts, guint n_counts, guint32 file, GArray *arms)
{
  HlPosition position = { HL_NO_ADDRESS, file, counts->line };
  HlBranchCounts branch
      = { HL_DETAIL_ARM, HL_DIRECTION_FORWARD, 0, counts->function, { HL_NO_ADDRESS, HL_NONE } };
  gboolean is_conditional = TRUE, has_count = FALSE;
  HlCost cost = 0;

  g_array_set_size (arms, 0);
  for (const Count *count = counts; count < counts + n_counts; count++)
    if (count->arm == HL_NONE)
      {
        has_count = TRUE;
        cost = hl_cost_add (cost, count->count);
      }
    else
      {
        guint64 *sum = &g_array_index (g_array_set_size (arms, MAX (arms->len, count->arm + 1)),
                                       guint64, count->arm);

        *sum = hl_cost_add (*sum, count->count);
        branch.executed = hl_cost_add (branch.executed, count->count);
        is_conditional &= count->is_conditional;
      }
  if (has_count && !hl_builder_add_cost (self->builder, counts->function, &position, &cost))
    return FALSE;

  branch.kind = is_conditional ? HL_DETAIL_CONDITIONAL : HL_DETAIL_ARM;
  branch.executed = is_conditional ? branch.executed : 0;
  for (guint arm = is_conditional; arm < arms->len; arm++)
    {
      branch.arm = is_conditional ? 0 : arm;
      branch.taken = g_array_index (arms, guint64, arm);
      hl_builder_add_branch (self->builder, counts->function, &position, &branch);
    }
  return TRUE;
}

static void
place_counts (HlCoverage *self, const char *folder)
{
  g_autoptr (GArray) named = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_auto (HlIndexTable) index = { 0 };

  g_array_sort_with_data (self->functions, compare_functions, self->builder);
  for (guint i = 0; i < self->functions->len; i++)
    {
      Function *function = &g_array_index (self->functions, Function, i);

      function->function
          = function->joins && i > 0 && function[-1].file == function->file
                    && function[-1].start == function->start
                ? function[-1].function
                : add_function (self, function->name, complete_path (self, function->file, folder));
      hl_builder_state_costs (self->builder, function->function, function->count, 0);
    }
  for (guint i = 0; i < self->counts->len; i++)
    {
      Count *count = &g_array_index (self->counts, Count, i);
      const Function *owner = count->function == HL_NONE ? find_owner (self, count) : NULL;
      guint32 key
          = owner == NULL ? hl_index_table_intern (&index, count->function, count->file) : 0;

      if (owner == NULL && key == named->len)
        g_array_append_vals (named,
                             &(guint32){ add_function (self, count->function,
                                                       complete_path (self, count->file, folder)) },
                             1);
      count->function = owner != NULL ? owner->function : g_array_index (named, guint32, key);
    }
  g_array_sort (self->counts, compare_counts);
}

gboolean
hl_coverage_flush (HlCoverage *self, HlInput *input, const char *folder, GError **error)
{
  g_autoptr (GArray) arms = g_array_new (FALSE, TRUE, sizeof (guint64));
  guint32 event = hl_builder_add_event (self->builder, "executions");
  gboolean fits = TRUE;
  const Count *counts;

  if (!self->has_part)
    {
      self->has_part = TRUE;
      hl_builder_begin_part (self->builder, hl_input_get_base_name (input));
      hl_builder_set_columns (self->builder, &event, 1);
      hl_builder_add_features (self->builder, HL_HAS_COVERAGE | HL_HAS_UNTAKEN_BRANCHES);
      hl_builder_set_advice (self->builder, HL_HAS_CALLS,
                             _ ("Coverage data counts lines, and does not say who calls whom."));
      hl_builder_set_advice (
          self->builder, HL_HAS_BRANCHES,
          _ ("This file has no branches. Run gcov with “--branch-probabilities”, or lcov with "
             "“--rc lcov_branch_coverage=1”."));
    }
  /* What is not yet of a record was cut off. */
  g_array_set_size (self->functions, self->first_function);
  g_array_set_size (self->counts, self->first_count);
  place_counts (self, folder);

  counts = (const Count *)(gpointer)self->counts->data;
  for (guint start = 0, end = 0; start < self->counts->len && fits; start = end)
    {
      guint32 name, file, object;

      while (end < self->counts->len && compare_counts (&counts[start], &counts[end]) == 0)
        end++;
      hl_builder_get_function (self->builder, counts[start].function, &name, &file, &object);
      fits = add_line (self, counts + start, end - start, file, arms);
    }
  g_array_set_size (self->functions, self->first_function = 0);
  g_array_set_size (self->counts, self->first_count = 0);
  return fits
         || hl_input_fail (input, error, HL_ERROR_LIMIT,
                           _ ("the costs add up to more than 64 bits can hold"));
}
