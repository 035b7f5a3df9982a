#include <glib/gi18n.h>

#include "base/hl-index-table.h"
#include "formats/coverage/hl-coverage.h"
#include "formats/hl-reader.h"

G_DECLARE_FINAL_TYPE (HlLcovReader, hl_lcov_reader, HL, LCOV_READER, HlReader)

/* Reads the tracefiles of lcov, llvm-cov, c8 and grcov. */
struct _HlLcovReader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlLcovReader, hl_lcov_reader, HL_TYPE_READER)

typedef struct
{
  guint32 name; /* HL_NONE for an FNL, which only has a place */
  guint32 start;
  guint32 end;
  guint64 count;
} Function;

typedef struct
{
  guint32 line;
  HlCoverageArm arm;
} Arm;

typedef struct
{
  HlBuilder *builder;
  HlCoverage *coverage;
  guint32 file;
  HlIndexTable function_index; /* (name, 0) or (index, 1) */
  GArray *functions;
  HlIndexTable arm_index;
  GArray *arms;
  HlStringTable *labels;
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
static gboolean
take_number (const char **at, guint64 *number)
{
  char *end;

  if (!g_ascii_isdigit (**at) && **at != '-')
    return FALSE;
  *number = g_ascii_strtoull (*at + (**at == '-'), &end, 10);
  if (*end == '.' || *end == 'e')
    *number = hl_cost_scale (1, g_ascii_strtod (*at + (**at == '-'), &end));
  if (*end != ',' && *end != '\0')
    return FALSE;
  *number = **at == '-' ? 0 : *number;
  *at = end + (*end == ',');
  return TRUE;
}

static Function *
get_function (Record *self, guint64 key, gboolean is_index)
{
  guint32 index = hl_index_table_intern (&self->function_index, key, is_index);

  if (index == self->functions->len)
    g_array_append_vals (self->functions, &(Function){ is_index ? HL_NONE : (guint32)key }, 1);
  return &g_array_index (self->functions, Function, index);
}

static Function *
get_named (Record *self, const char *name)
{
  return get_function (self, hl_builder_intern (self->builder, name, -1), FALSE);
}

/* "start[,end],name", or with an index "index,start[,end]". */
static gboolean
read_function (Record *self, const char *at, gboolean has_index)
{
  guint64 index = 0, start, end = 0;
  const char *rest;
  Function *function;

  if ((has_index && !take_number (&at, &index)) || !take_number (&at, &start))
    return FALSE;
  rest = at;
  if (take_number (&rest, &end) && (has_index || *rest != '\0'))
    at = rest;
  else
    end = 0;
  function = has_index ? get_function (self, index, TRUE) : get_named (self, at);
  function->start = (guint32)start;
  function->end = (guint32)end;
  return TRUE;
}

/* "[index,]count,name" */
static gboolean
read_calls (Record *self, const char *at, gboolean has_index)
{
  guint64 index = 0, count;
  Function place = { 0 }, *function;

  if ((has_index && !take_number (&at, &index)) || !take_number (&at, &count))
    return FALSE;
  if (has_index)
    place = *get_function (self, index, TRUE);
  function = get_named (self, at);
  function->count = hl_cost_add (function->count, count);
  if (has_index)
    {
      function->start = place.start;
      function->end = place.end;
    }
  return TRUE;
}

/* "line,[letters]block,arm,count" */
static gboolean
read_arm (Record *self, const char *at)
{
  const char *last = strrchr (at, ','), *number = last != NULL ? last + 1 : "";
  guint64 line, block, count;
  gsize n_letters;
  gboolean throws;
  guint32 index;
  Arm *arm;

  if (!take_number (&at, &line) || !take_number (&number, &count))
    return FALSE;
  n_letters = strcspn (at, "0123456789,");
  throws = memchr (at, 'e', n_letters) != NULL;
  at += n_letters;
  if (!take_number (&at, &block) || at > last)
    return FALSE;

  index = hl_index_table_intern (&self->arm_index, hl_pair (line, block),
                                 hl_string_table_intern (self->labels, at, last - at));
  if (index == self->arms->len)
    g_array_append_vals (self->arms,
                         &(Arm){ line & G_MAXINT32, { (guint32)block, .throws = throws } }, 1);
  arm = &g_array_index (self->arms, Arm, index);
  arm->arm.count = hl_cost_add (arm->arm.count, count);
  return TRUE;
}

static int
compare_arms (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Arm *)a)->line, ((const Arm *)b)->line);
}

static void
end_record (Record *self)
{
  g_autoptr (GArray) arms = g_array_new (FALSE, FALSE, sizeof (HlCoverageArm));

  for (guint i = 0; i < self->functions->len; i++)
    {
      const Function *function = &g_array_index (self->functions, Function, i);

      if (function->name != HL_NONE && function->start > 0)
        hl_coverage_add_function (self->coverage, function->name, function->start, function->end,
                                  function->count, TRUE);
    }
  g_array_sort (self->arms, compare_arms);
  for (guint i = 0; i < self->arms->len; i++)
    {
      const Arm *arm = &g_array_index (self->arms, Arm, i);

      g_array_append_val (arms, arm->arm);
      if (i + 1 < self->arms->len && arm[1].line == arm->line)
        continue;
      hl_coverage_add_branch (self->coverage, arm->line, HL_NONE, arms);
      g_array_set_size (arms, 0);
    }
  hl_coverage_end_record (self->coverage, self->file);
  self->file = HL_NONE;
  g_array_set_size (self->functions, 0);
  g_array_set_size (self->arms, 0);
  hl_index_table_clear (&self->function_index);
  hl_index_table_clear (&self->arm_index);
}

static gboolean
read_line (Record *self, const char *text)
{
  const char *at = strchr (text, ':');
  guint64 line, count;

  if (g_str_has_prefix (text, "end_of_record") || g_str_has_prefix (text, "SF:")
      || g_str_has_prefix (text, "KF:"))
    {
      end_record (self);
      self->file
          = *text != 'e' ? hl_builder_intern (self->builder, text + strlen ("SF:"), -1) : HL_NONE;
      return TRUE;
    }
  if (at == NULL)
    return *text == '\0' || *text == '#';
  at++;
  if (g_str_has_prefix (text, "FN:") || g_str_has_prefix (text, "FNL:"))
    return read_function (self, at, text[2] == 'L');
  if (g_str_has_prefix (text, "FNDA:") || g_str_has_prefix (text, "FNA:"))
    return read_calls (self, at, text[2] == 'A');
  if (g_str_has_prefix (text, "BRDA:"))
    return read_arm (self, at);
  if (!g_str_has_prefix (text, "DA:"))
    return TRUE;
  if (!take_number (&at, &line) || !take_number (&at, &count))
    return FALSE;
  hl_coverage_add_line (self->coverage, line & G_MAXINT32, HL_NONE, count);
  return TRUE;
}

static gboolean
hl_lcov_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  g_autoptr (HlCoverage) coverage = hl_coverage_new (builder);
  g_autoptr (GArray) functions = g_array_new (FALSE, FALSE, sizeof (Function));
  g_autoptr (GArray) arms = g_array_new (FALSE, FALSE, sizeof (Arm));
  g_autoptr (HlStringTable) labels = hl_string_table_new ();
  Record self
      = { builder, coverage, HL_NONE, .functions = functions, .arms = arms, .labels = labels };
  gsize length;
  char *text;

  while (hl_input_next_line (input, &text, &length))
    {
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
  return hl_coverage_flush (coverage, input, NULL, error);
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
