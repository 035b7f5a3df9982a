#include "formats/coverage/hl-coverage.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-index-table.h"
#include "base/hl-pipeline.h"
#include "base/hl-sort.h"
#include "binary/hl-demangle.h"

typedef struct
{
  HlCoveredLine place; /* with the arm's count */
  guint32 arm;
  gboolean is_conditional; /* and then arm 1 is the taken one */
} Arm;

/* A line's or arm's `function` is a name or HL_NONE. */
enum
{
  FUNCTIONS, /* HlCoveredFunction, whose `function` is at first its own index */
  LINES,     /* HlCoveredLine */
  ARMS,      /* Arm */
  N_LISTS,
};

typedef struct
{
  guint32 file;
  guint starts[N_LISTS];
  guint ends[N_LISTS];
} Record;

#define NAMES_PER_BATCH 1024

/* Names of functions, which a second thread demangles while the file is read. */
typedef struct
{
  const char *names[NAMES_PER_BATCH];
  guint n_names;
} Batch;

struct _HlCoverage
{
  HlBuilder *builder;
  gboolean goes_by_place;
  gboolean has_part;
  GStringChunk *names;       /* of functions, as the file spells them */
  GStringChunk *plain_names; /* the second thread's */
  GPtrArray *batches;
  HlPipeline *pipeline;
  GArray *records;
  Record record; /* the unfinished one */
  GArray *lists[N_LISTS];

  /* Of the source file that is being summed. */
  guint32 file;
  GArray *own[N_LISTS];
  GArray *sums; /* of a line's arms */
  HlIndexTable name_index;
  GArray *named; /* the builder's functions */
};

/* llvm-cov puts the file before the name of a static function. */
static char *
get_name (const char *text)
{
  const char *colon = strchr (text, ':');

  if (colon != NULL && colon[1] != ':' && colon[1] != '\0'
      && memchr (text, '.', colon - text) != NULL)
    text = colon + 1;
  return hl_demangle (text) ?: g_strdup (text);
}

static void
demangle_batch (gpointer item, gpointer plain_names)
{
  Batch *batch = item;

  for (guint i = 0; i < batch->n_names; i++)
    {
      g_autofree char *name = get_name (batch->names[i]);

      batch->names[i] = g_string_chunk_insert (plain_names, name);
    }
}

HlCoverage *
hl_coverage_new (HlBuilder *builder, gboolean goes_by_place)
{
  static const guint sizes[N_LISTS]
      = { sizeof (HlCoveredFunction), sizeof (HlCoveredLine), sizeof (Arm) };
  HlCoverage *self = g_new0 (HlCoverage, 1);

  self->builder = builder;
  self->goes_by_place = goes_by_place;
  self->names = g_string_chunk_new (1 << 16);
  self->plain_names = g_string_chunk_new (1 << 16);
  self->batches = g_ptr_array_new_with_free_func (g_free);
  self->pipeline = hl_pipeline_new ("demangle", demangle_batch, self->plain_names);
  self->records = g_array_new (FALSE, FALSE, sizeof (Record));
  self->sums = g_array_new (FALSE, TRUE, sizeof (guint64));
  self->named = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint i = 0; i < N_LISTS; i++)
    {
      self->lists[i] = g_array_new (FALSE, FALSE, sizes[i]);
      self->own[i] = g_array_new (FALSE, FALSE, sizes[i]);
    }
  return self;
}

void
hl_coverage_free (HlCoverage *self)
{
  for (guint i = 0; i < N_LISTS; i++)
    {
      g_array_unref (self->lists[i]);
      g_array_unref (self->own[i]);
    }
  hl_pipeline_free (self->pipeline);
  g_ptr_array_unref (self->batches);
  g_string_chunk_free (self->plain_names);
  g_string_chunk_free (self->names);
  g_array_unref (self->records);
  g_array_unref (self->sums);
  g_array_unref (self->named);
  hl_index_table_clear (&self->name_index);
  g_free (self);
}

/* As Istanbul, C++ and Rust name them. */
static gboolean
is_anonymous (const char *name)
{
  return g_str_has_prefix (name, "(anonymous_") || strstr (name, "_ZZ") != NULL
         || strstr (name, "{lambda") != NULL || strstr (name, "_RNC") != NULL
         || strstr (name, "{closure") != NULL || strstr (name, "$closure$") != NULL;
}

void
hl_coverage_add_function (HlCoverage *self, HlCoveredFunction function)
{
  guint32 index = self->lists[FUNCTIONS]->len;
  Batch *batch;

  if (index % NAMES_PER_BATCH == 0)
    g_ptr_array_add (self->batches, g_new0 (Batch, 1));
  batch = self->batches->pdata[index / NAMES_PER_BATCH];
  function.function = index;
  /* A deleting destructor calls the ordinary one, whose name it shares. */
  if (g_str_has_prefix (function.name, "_ZN") && g_str_has_suffix (function.name, "D0Ev"))
    function.count = 0;
  function.is_anonymous = is_anonymous (function.name);
  function.name = g_string_chunk_insert (self->names, function.name);
  g_array_append_val (self->lists[FUNCTIONS], function);
  batch->names[batch->n_names++] = function.name;
  if (batch->n_names == NAMES_PER_BATCH)
    hl_pipeline_send (self->pipeline, batch);
}

void
hl_coverage_add_line (HlCoverage *self, guint32 line, guint32 function, guint64 count)
{
  g_array_append_vals (self->lists[LINES], &(HlCoveredLine){ line, function, count }, 1);
}

void
hl_coverage_add_branch (
    HlCoverage *self, guint32 line, guint32 function, HlCoverageArm *arms, guint n_arms)
{
  gboolean is_conditional, is_swapped;
  guint n_kept = 0;

  /* The arm before one that throws is the call's return. */
  for (guint i = 0; i < n_arms; i++)
    if (!arms[i].throws && (i + 1 == n_arms || !arms[i + 1].throws))
      arms[n_kept++] = arms[i];
  if (n_kept < 2)
    return;
  is_conditional = n_kept == 2 && arms[0].block == arms[1].block;
  is_swapped = is_conditional && arms[1].falls_through && !arms[0].falls_through;
  for (guint i = 0; i < n_kept; i++)
    g_array_append_vals (
        self->lists[ARMS],
        &(Arm){ { line, function, arms[i].count }, i ^ is_swapped, is_conditional }, 1);
}

void
hl_coverage_end_record (HlCoverage *self, guint32 file)
{
  self->record.file = file;
  for (guint i = 0; i < N_LISTS; i++)
    self->record.ends[i] = self->lists[i]->len;
  if (memcmp (self->record.starts, self->record.ends, sizeof self->record.ends) != 0)
    g_array_append_val (self->records, self->record);
  memcpy (self->record.starts, self->record.ends, sizeof self->record.ends);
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

/* START is 0 unless it tells namesakes apart. */
static guint32
add_function (HlCoverage *self, const char *name, guint32 start)
{
  return hl_builder_add_function_at (self->builder, hl_builder_intern (self->builder, name, -1),
                                     self->file, HL_NONE, start, 0);
}

static guint32
get_named (HlCoverage *self, guint32 name)
{
  guint32 index = hl_index_table_intern (&self->name_index, name, self->file);

  if (index == self->named->len)
    {
      g_autofree char *text
          = name != HL_NONE ? get_name (hl_builder_get_string (self->builder, name)) : NULL;

      g_array_append_vals (self->named, &(guint32){ add_function (self, text ?: "[top level]", 0) },
                           1);
    }
  return g_array_index (self->named, guint32, index);
}

static int
compare_functions (gconstpointer first, gconstpointer second)
{
  const HlCoveredFunction *a = first, *b = second;

  return HL_COMPARE (hl_pair (a->start, a->is_anonymous), hl_pair (b->start, b->is_anonymous))
             ?: strcmp (a->name, b->name);
}

static int
compare_places (gconstpointer first, gconstpointer second)
{
  const HlCoveredLine *a = first, *b = second;

  return HL_COMPARE (hl_pair (a->line, a->function), hl_pair (b->line, b->function));
}

static int
compare_records (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Record *)a)->file, ((const Record *)b)->file);
}

/* Gives the sorted items of a LIST that RECORDS have. */
G_ALWAYS_INLINE static inline gpointer
gather (HlCoverage *self, guint list, const Record *records, guint n_records, GCompareFunc compare)
{
  GArray *own = g_array_set_size (self->own[list], 0);
  gsize size = g_array_get_element_size (own);

  for (const Record *record = records; record < records + n_records; record++)
    if (record->ends[list] > record->starts[list])
      g_array_append_vals (own, self->lists[list]->data + record->starts[list] * size,
                           record->ends[list] - record->starts[list]);
  hl_array_sort_any (own, size, g_alloca (size), compare);
  return own->data;
}

/* Gives how many are left once those of one place are joined, as a template's instances are. */
static guint
add_functions (HlCoverage *self, HlCoveredFunction *functions, guint n_functions)
{
  guint n = 0;

  for (const HlCoveredFunction *each = functions; each < functions + n_functions; each++)
    if (self->goes_by_place && n > 0 && functions[n - 1].start == each->start
        && functions[n - 1].is_anonymous == each->is_anonymous)
      {
        functions[n - 1].count = hl_cost_add (functions[n - 1].count, each->count);
        functions[n - 1].end = MAX (functions[n - 1].end, each->end);
        functions[n - 1].has_count &= each->has_count;
      }
    else
      {
        const Batch *batch = self->batches->pdata[each->function / NAMES_PER_BATCH];
        const char *name = batch->names[each->function % NAMES_PER_BATCH];

        functions[n] = *each;
        functions[n++].function = add_function (self, name, self->goes_by_place ? each->start : 0);
      }
  for (guint i = 0; i < n; i++)
    hl_builder_state_costs (self->builder, functions[i].function, functions[i].count, 0);
  return n;
}

static guint
sum_lines (HlCoveredLine *lines, guint n_lines)
{
  guint n = 0;

  for (guint i = 0; i < n_lines; i++)
    if (n > 0 && compare_places (&lines[n - 1], &lines[i]) == 0)
      lines[n - 1].count = hl_cost_add (lines[n - 1].count, lines[i].count);
    else
      lines[n++] = lines[i];
  return n;
}

/* Adds the first of ARMS, with the others of its place. Gives the one after those. */
static const Arm *
add_branch (HlCoverage *self, guint32 function, const Arm *arms, const Arm *end)
{
  HlPosition position = { HL_NO_ADDRESS, self->file, arms->place.line };
  HlBranchCounts branch
      = { HL_DETAIL_ARM, HL_DIRECTION_FORWARD, 0, function, { HL_NO_ADDRESS, HL_NONE } };
  gboolean is_conditional = TRUE;
  guint n_sums = 0;
  const Arm *arm;

  for (arm = arms; arm < end && compare_places (arm, arms) == 0; arm++)
    {
      guint64 *sum;

      n_sums = MAX (n_sums, arm->arm + 1);
      if (n_sums > self->sums->len)
        g_array_set_size (self->sums, n_sums);
      sum = &g_array_index (self->sums, guint64, arm->arm);
      *sum = hl_cost_add (*sum, arm->place.count);
      branch.executed = hl_cost_add (branch.executed, arm->place.count);
      is_conditional &= arm->is_conditional;
    }
  branch.kind = is_conditional ? HL_DETAIL_CONDITIONAL : HL_DETAIL_ARM;
  branch.executed = is_conditional ? branch.executed : 0;
  for (guint i = is_conditional; i < n_sums; i++)
    {
      branch.arm = is_conditional ? 0 : i;
      branch.taken = g_array_index (self->sums, guint64, i);
      hl_builder_add_branch (self->builder, function, &position, &branch);
    }
  memset (self->sums->data, 0, n_sums * sizeof (guint64));
  return arm;
}

/* For a branch on a line without a count: the latest function to start, unless that has ended. */
static guint32
place_branch (HlCoverage *self,
              const HlCoveredLine *place,
              const HlCoveredFunction *functions,
              guint n_functions,
              guint *n_started)
{
  const HlCoveredFunction *latest;

  while (*n_started < n_functions && functions[*n_started].start <= place->line)
    ++*n_started;
  latest = *n_started > 0 ? &functions[*n_started - 1] : NULL;
  return place->function == HL_NONE && latest != NULL
                 && (latest->end == 0 || latest->end >= place->line)
             ? latest->function
             : get_named (self, place->function);
}

/* RECORDS are those of one source file. FALSE if the counts are too large. */
static gboolean
add_file (HlCoverage *self, const Record *records, guint n_records)
{
  HlCoveredFunction *functions = gather (self, FUNCTIONS, records, n_records, compare_functions);
  HlCoveredLine *lines = gather (self, LINES, records, n_records, compare_places);
  const Arm *arms = gather (self, ARMS, records, n_records, compare_places);
  guint n_functions = self->own[FUNCTIONS]->len > 0
                          ? add_functions (self, functions, self->own[FUNCTIONS]->len)
                          : 0;
  guint n_lines = sum_lines (lines, self->own[LINES]->len), n_arms = self->own[ARMS]->len;
  g_autofree guint32 *owners = g_new (guint32, n_lines + 1);
  g_autofree guint8 *has_lines = g_new0 (guint8, n_functions + 1);
  guint arm = 0, n_started = 0;

  hl_line_owners_find (functions, n_functions, lines, n_lines, owners);
  for (guint i = 0; i <= n_lines; i++)
    {
      guint32 function;

      while (arm < n_arms && (i == n_lines || compare_places (&arms[arm], &lines[i]) < 0))
        arm = add_branch (self,
                          place_branch (self, &arms[arm].place, functions, n_functions, &n_started),
                          arms + arm, arms + n_arms)
              - arms;
      if (i == n_lines)
        break;
      if (lines[i].function == HL_NONE && owners[i] != HL_NONE)
        {
          function = functions[owners[i]].function;
          has_lines[owners[i]] = TRUE;
        }
      else
        function = get_named (self, lines[i].function);
      if (!hl_builder_add_cost (self->builder, function,
                                &(HlPosition){ HL_NO_ADDRESS, self->file, lines[i].line },
                                &lines[i].count))
        return FALSE;
      if (arm < n_arms && compare_places (&arms[arm], &lines[i]) == 0)
        arm = add_branch (self, function, arms + arm, arms + n_arms) - arms;
    }
  /* A function that was called is listed even if it shares all its lines with others. */
  for (guint i = 0; i < n_functions && self->goes_by_place; i++)
    if (!has_lines[i] && functions[i].count > 0)
      hl_builder_add_cost (self->builder, functions[i].function,
                           &(HlPosition){ HL_NO_ADDRESS, self->file }, &(HlCost){ 0 });
  return TRUE;
}

gboolean
hl_coverage_flush (HlCoverage *self, HlInput *input, const char *folder, GError **error)
{
  guint32 event = hl_builder_add_event (self->builder, "executions");
  gboolean fits = TRUE;
  const Record *records;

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
  while (hl_pipeline_receive (self->pipeline, NULL) != NULL)
    ;
  if (self->lists[FUNCTIONS]->len % NAMES_PER_BATCH != 0)
    demangle_batch (self->batches->pdata[self->batches->len - 1], self->plain_names);
  g_array_sort (self->records, compare_records);
  records = (const Record *)(gpointer)self->records->data;
  for (guint start = 0, end = 0; start < self->records->len && fits; start = end)
    {
      while (end < self->records->len && records[end].file == records[start].file)
        end++;
      self->file = complete_path (self, records[start].file, folder);
      fits = add_file (self, records + start, end - start);
    }
  /* What is not yet of a record was cut off. */
  g_array_set_size (self->records, 0);
  g_string_chunk_clear (self->names);
  g_string_chunk_clear (self->plain_names);
  g_ptr_array_set_size (self->batches, 0);
  self->record = (Record){ 0 };
  for (guint i = 0; i < N_LISTS; i++)
    g_array_set_size (self->lists[i], 0);
  return fits
         || hl_input_fail (input, error, HL_ERROR_LIMIT,
                           _ ("the costs add up to more than 64 bits can hold"));
}
