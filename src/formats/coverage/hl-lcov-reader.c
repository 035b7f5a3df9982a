#include <glib/gi18n.h>

#include "base/hl-index-table.h"
#include "base/hl-sort.h"
#include "formats/coverage/hl-coverage.h"
#include "formats/hl-reader.h"

G_DECLARE_FINAL_TYPE (HlLcovReader, hl_lcov_reader, HL, LCOV_READER, HlReader)

/* Reads the tracefiles of lcov, llvm-cov, c8 and grcov. */
struct _HlLcovReader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlLcovReader, hl_lcov_reader, HL_TYPE_READER)

/* The FN records of one name, which its FNDA records follow in the same order. */
typedef struct
{
  guint32 n_places;
  guint32 n_counts;
} Name;

typedef struct
{
  guint32 name;
  guint32 turn; /* among those of its name */
  guint64 count;
} Calls;

typedef struct
{
  guint32 line;
  guint64 label;
  HlCoverageArm arm;
} Arm;

/* The second word of a key of `places`, for an FNL's index. */
#define BY_INDEX G_MAXUINT64

typedef struct
{
  HlBuilder *builder;
  HlCoverage *coverage;
  guint32 file;
  HlStringTable *texts; /* the names of its functions */
  GArray *names;        /* of those */
  HlIndexTable places;  /* of functions: by (name, turn), or by (index, BY_INDEX) */
  GArray *functions;    /* HlCoveredFunction; an FNL has no name */
  GArray *calls;
  GArray *arms;
  GArray *branch; /* HlCoverageArm: those of one line */
  HlStringTable *labels;
  gboolean has_lost_branches; /* in any record so far */
} Record;

static gboolean
hl_lcov_reader_recognize (const char *head, gsize length)
{
  const char *line = head + strspn (head, " \t\r\n");

  while (g_str_has_prefix (line, "TN:") || *line == '#')
    {
      line += strcspn (line, "\n");
      line += strspn (line, " \t\r\n");
    }
  return g_str_has_prefix (line, "SF:") || g_str_has_prefix (line, "KF:");
}

/* Takes a number and its comma. Some tools write a negative count, or one such as 1e+06. */
static inline gboolean
take_number (const char **at, guint64 *number)
{
  gboolean is_negative = **at == '-';
  const char *start = *at + is_negative, *end = start;
  guint64 value = 0;

  for (; *end >= '0' && *end <= '9'; end++)
    value = hl_cost_add (hl_cost_multiply (value, 10), *end - '0');
  if (end == *at)
    return FALSE;
  if (*end == '.' || *end == 'e')
    value = hl_cost_scale (1, g_ascii_strtod (start, (char **)&end));
  if (*end != ',' && *end != '\0')
    return FALSE;
  *number = is_negative ? 0 : value;
  *at = end + (*end == ',');
  return TRUE;
}

static HlCoveredFunction *
get_function (Record *self, guint64 key, guint64 turn)
{
  guint32 index = hl_index_table_intern (&self->places, key, turn);

  if (index == self->functions->len)
    g_array_append_vals (
        self->functions,
        &(HlCoveredFunction){
            turn != BY_INDEX ? hl_string_table_get (self->texts, (guint32)key, NULL) : NULL },
        1);
  return &g_array_index (self->functions, HlCoveredFunction, index);
}

static guint32
add_name (Record *self, const char *text)
{
  guint32 name = hl_string_table_intern (self->texts, text, strlen (text));

  if (name == self->names->len)
    g_array_append_vals (self->names, &(Name){ 0 }, 1);
  return name;
}

static Name *
get_name (Record *self, guint32 name)
{
  return &g_array_index (self->names, Name, name);
}

static HlCoveredFunction *
add_function (Record *self, const char *text)
{
  guint32 name = add_name (self, text);

  return get_function (self, name, get_name (self, name)->n_places++);
}

/* "start[,end],name", or with an index "index,start[,end]". */
static gboolean
read_function (Record *self, const char *at, gboolean has_index)
{
  guint64 index = 0, start, end = 0;
  const char *rest;
  HlCoveredFunction *function;

  if ((has_index && !take_number (&at, &index)) || !take_number (&at, &start))
    return FALSE;
  rest = at;
  if (take_number (&rest, &end) && (has_index || *rest != '\0'))
    at = rest;
  else
    end = 0;
  function = has_index ? get_function (self, index, BY_INDEX) : add_function (self, at);
  function->start = (guint32)start;
  function->end = (guint32)end;
  return TRUE;
}

/* "[index,]count,name" */
static gboolean
read_calls (Record *self, const char *at, gboolean has_index)
{
  guint64 index = 0, count;
  guint32 name;

  if ((has_index && !take_number (&at, &index)) || !take_number (&at, &count))
    return FALSE;
  if (has_index)
    {
      HlCoveredFunction place = *get_function (self, index, BY_INDEX),
                        *function = add_function (self, at);

      *function = (HlCoveredFunction){ function->name, place.start, place.end, .count = count,
                                       .has_count = TRUE };
      return TRUE;
    }
  name = add_name (self, at);
  g_array_append_vals (self->calls, &(Calls){ name, get_name (self, name)->n_counts++, count }, 1);
  return TRUE;
}

/* "line,[letters]block,arm,count" */
static gboolean
read_arm (Record *self, const char *at)
{
  const char *last = strrchr (at, ','), *number = last != NULL ? last + 1 : "", *label;
  guint64 line, block;
  Arm arm = { 0 };

  if (last == NULL || !take_number (&at, &line) || !take_number (&number, &arm.arm.count))
    return FALSE;
  for (; g_ascii_isalpha (*at); at++)
    {
      arm.arm.throws |= *at == 'e';
      arm.arm.falls_through |= *at == 'f';
    }
  if (!take_number (&at, &block) || at > last)
    return FALSE;
  label = at;
  if (*at == '-' || !take_number (&at, &arm.label) || at != last + 1 || arm.label > G_MAXUINT32)
    arm.label = hl_pair (1, hl_string_table_intern (self->labels, label, last - label));
  arm.line = line & G_MAXINT32;
  arm.arm.block = (guint32)block;
  g_array_append_val (self->arms, arm);
  return TRUE;
}

static int
compare_arms (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Arm *)a)->line, ((const Arm *)b)->line);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlCoveredFunction *)a)->start, ((const HlCoveredFunction *)b)->start);
}

/* Sets `branch` to the ARMS of one line. Repeated ones add up. */
static void
sum_arms (Record *self, const Arm *arms, guint n_arms)
{
  g_auto (HlIndexTable) seen = { 0 };
  gboolean may_repeat = FALSE;
  HlCoverageArm *sums;
  guint n = 0;

  for (guint i = 1; i < n_arms; i++)
    may_repeat |= (HL_COMPARE (arms[i - 1].arm.block, arms[i].arm.block)
                       ?: HL_COMPARE (arms[i - 1].label, arms[i].label))
                  >= 0;
  g_array_set_size (self->branch, n_arms);
  sums = (HlCoverageArm *)(gpointer)self->branch->data;
  for (guint i = 0; i < n_arms; i++)
    {
      guint32 index
          = may_repeat ? hl_index_table_intern (&seen, arms[i].arm.block, arms[i].label) : i;

      if (index == n)
        sums[n++] = arms[i].arm;
      else
        sums[index].count = hl_cost_add (sums[index].count, arms[i].arm.count);
    }
  if (n < n_arms)
    g_array_set_size (self->branch, n);
}

/* llvm-cov lists a line's blocks again for each of a template's N instances. Gives how many arms
 * are left once those are added up. */
static guint
fold_instances (HlCoverageArm *arms, guint n_arms, guint n)
{
  guint length = n > 1 ? n_arms / n : 0;

  if (length < 2 || length * n != n_arms)
    return n_arms;
  for (guint i = length; i < n_arms; i++)
    if ((arms[i].block != arms[i - 1].block)
        != (i % length == 0 || arms[i % length].block != arms[i % length - 1].block))
      return n_arms;
  for (guint i = length; i < n_arms; i++)
    arms[i % length].count = hl_cost_add (arms[i % length].count, arms[i].count);
  return length;
}

static gboolean
is_mangled (const char *name)
{
  return name != NULL && (strstr (name, "_Z") != NULL || strstr (name, "_R") != NULL);
}

/* Before 7.6.2, coverage.py gave each arm the line that it leads to, and not that of its branch. */
static gboolean
has_only_targets (const Arm *arms, guint n_arms)
{
  gboolean is_scattered = FALSE;

  for (guint i = 1; i < n_arms; i++)
    {
      gboolean goes_on
          = arms[i].arm.block == arms[i - 1].arm.block && arms[i].label == arms[i - 1].label + 1;

      if (!goes_on && (arms[i].arm.block != arms[i - 1].arm.block + 1 || arms[i].label != 0))
        return FALSE;
      is_scattered |= goes_on && arms[i].line != arms[i - 1].line;
    }
  return is_scattered;
}

static void
add_branches (Record *self)
{
  const HlCoveredFunction *functions = (const HlCoveredFunction *)(gpointer)self->functions->data;
  const Arm *arms = (const Arm *)(gpointer)self->arms->data;
  guint next = 0, n_instances = 0;

  if (has_only_targets (arms, self->arms->len)
      && g_str_has_suffix (hl_builder_get_string (self->builder, self->file) ?: "", ".py"))
    {
      self->has_lost_branches = TRUE;
      g_array_set_size (self->arms, 0);
    }
  hl_array_sort (self->functions, HlCoveredFunction, compare_starts);
  hl_array_sort (self->arms, Arm, compare_arms);
  for (guint start = 0, end = 0; start < self->arms->len; start = end)
    {
      HlCoverageArm *sums;

      for (; next < self->functions->len && functions[next].start <= arms[start].line; next++)
        n_instances
            = (next > 0 && functions[next - 1].start == functions[next].start ? n_instances : 0)
              + is_mangled (functions[next].name);
      while (end < self->arms->len && arms[end].line == arms[start].line)
        end++;
      sum_arms (self, arms + start, end - start);
      sums = (HlCoverageArm *)(gpointer)self->branch->data;
      hl_coverage_add_branch (self->coverage, arms[start].line, HL_NONE, sums,
                              fold_instances (sums, self->branch->len, n_instances));
    }
}

static void
end_record (Record *self)
{
  for (guint i = 0; i < self->calls->len; i++)
    {
      const Calls *calls = &g_array_index (self->calls, Calls, i);
      HlCoveredFunction *function = get_function (
          self, calls->name, calls->turn % MAX (get_name (self, calls->name)->n_places, 1));

      function->count = hl_cost_add (function->count, calls->count);
      function->has_count = TRUE;
    }
  add_branches (self);
  for (guint i = 0; i < self->functions->len; i++)
    {
      const HlCoveredFunction *function = &g_array_index (self->functions, HlCoveredFunction, i);

      if (function->name != NULL && function->start > 0)
        hl_coverage_add_function (self->coverage, *function);
    }
  hl_coverage_end_record (self->coverage, self->file);
  self->file = HL_NONE;
  if (self->names->len > 0)
    {
      hl_string_table_free (self->texts);
      self->texts = hl_string_table_new ();
    }
  g_array_set_size (self->names, 0);
  g_array_set_size (self->functions, 0);
  g_array_set_size (self->calls, 0);
  g_array_set_size (self->arms, 0);
  hl_index_table_clear (&self->places);
}

/* Takes KEY, if AT begins with it. */
static inline gboolean
take_key (const char **at, const char *key)
{
  /* A line is padded, so the whole key can be compared. */
  if (memcmp (*at, key, strlen (key)) != 0)
    return FALSE;
  *at += strlen (key);
  return TRUE;
}

static gboolean
read_line (Record *self, const char *text)
{
  const char *at = text;
  guint64 line, count;

  if (take_key (&at, "DA:"))
    {
      if (!take_number (&at, &line) || !take_number (&at, &count))
        return FALSE;
      hl_coverage_add_line (self->coverage, line & G_MAXINT32, HL_NONE, count);
      return TRUE;
    }
  if (take_key (&at, "BRDA:"))
    return read_arm (self, at);
  if (take_key (&at, "FN:") || take_key (&at, "FNL:"))
    return read_function (self, at, text[2] == 'L');
  if (take_key (&at, "FNDA:") || take_key (&at, "FNA:"))
    return read_calls (self, at, text[2] == 'A');
  if (take_key (&at, "SF:") || take_key (&at, "KF:") || g_str_has_prefix (at, "end_of_record"))
    {
      end_record (self);
      self->file = *text != 'e' ? hl_builder_intern (self->builder, at, -1) : HL_NONE;
      return TRUE;
    }
  return *text == '\0' || *text == '#' || strchr (text, ':') != NULL;
}

static gboolean
hl_lcov_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  g_autoptr (HlCoverage) coverage = hl_coverage_new (builder, TRUE);
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (Name));
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (HlCoveredFunction));
  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (Calls));
  g_autoptr (GArray) arms = g_array_new (FALSE, FALSE, sizeof (Arm));
  g_autoptr (GArray) branch = g_array_new (FALSE, FALSE, sizeof (HlCoverageArm));
  g_autoptr (HlStringTable) labels = hl_string_table_new ();
  Record self = { builder,          coverage,
                  HL_NONE,          .texts = hl_string_table_new (),
                  .names = names,   .functions = functions,
                  .calls = calls,   .arms = arms,
                  .branch = branch, .labels = labels };
  gsize length;
  char *text;

  while (hl_input_next_line (input, &text, &length))
    {
      if (length > 0 && (g_ascii_isspace (*text) || g_ascii_isspace (text[length - 1])))
        text = g_strstrip (text);
      /* A cut number would still be one. */
      if (hl_input_ended_mid_line (input) && !g_str_equal (text, "end_of_record"))
        break;
      if (!read_line (&self, text))
        hl_input_warn (input, builder, _ ("the line was skipped: it is no record of lcov"));
    }
  if (self.file != HL_NONE)
    hl_input_warn (input, builder, _ ("the file ends early, in the middle of a record"));
  end_record (&self);
  hl_string_table_free (self.texts);
  if (!hl_coverage_flush (coverage, input, NULL, error))
    return FALSE;
  if (self.has_lost_branches)
    hl_builder_set_advice (builder, HL_HAS_BRANCHES,
                           _ ("This file does not say on which lines its branches are. Write it "
                              "with coverage.py 7.6.2 or later."));
  return TRUE;
}

static void
hl_lcov_reader_class_init (HlLcovReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  reader_class->format = "lcov";
  reader_class->title = N_ ("lcov tracefile");
  reader_class->example
      = (HlRecordExample){ "C, C++, Rust",
                           "lcov --capture --directory . --rc lcov_branch_coverage=1 -o app.info" };
  reader_class->recognize = hl_lcov_reader_recognize;
  reader_class->read = hl_lcov_reader_read;
}

static void
hl_lcov_reader_init (HlLcovReader *self)
{
}
