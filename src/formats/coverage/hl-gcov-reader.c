#include <glib/gi18n.h>

#include "formats/coverage/hl-coverage.h"
#include "formats/input/hl-json-in.h"
#include "formats/hl-reader.h"

G_DECLARE_FINAL_TYPE (HlGcovReader, hl_gcov_reader, HL, GCOV_READER, HlReader)

/* Reads the output of "gcov --json-format". */
struct _HlGcovReader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlGcovReader, hl_gcov_reader, HL_TYPE_READER)

typedef struct
{
  HlBuilder *builder;
  HlJsonIn *json;
  HlCoverage *coverage;
  GArray *arms;
} File;

static gboolean
hl_gcov_reader_recognize (const char *head, gsize length)
{
  return hl_json_head_has_key (head, length, 1, "gcc_version")
         || (hl_json_head_has_key (head, length, 1, "files")
             && (hl_json_head_has_key (head, length, 5, "line_number")
                 || hl_json_head_has_key (head, length, 5, "execution_count")));
}

static guint64
read_count (const File *self)
{
  gint64 number = hl_json_in_scaled (self->json, 0);

  return MAX (number, 0);
}

static guint32
read_string (const File *self)
{
  const char *text = hl_json_in_text (self->json);

  return *text != '\0' ? hl_builder_intern (self->builder, text, -1) : HL_NONE;
}

static void
read_arms (const File *self)
{
  hl_json_in_foreach_item (self->json)
    {
      HlCoverageArm arm = { HL_NONE };

      hl_json_in_foreach_key (self->json, key)
        if (g_str_equal (key, "count"))
          arm.count = read_count (self);
        else if (g_str_equal (key, "source_block_id"))
          arm.block = (guint32)read_count (self);
        else if (g_str_equal (key, "fallthrough"))
          arm.falls_through = *hl_json_in_text (self->json) == 't';
        else if (g_str_equal (key, "throw"))
          arm.throws = *hl_json_in_text (self->json) == 't';
        else
          hl_json_in_skip (self->json);
      g_array_append_val (self->arms, arm);
    }
}

static void
read_line (const File *self)
{
  guint32 line = 0, function = HL_NONE;
  guint64 count = 0;

  g_array_set_size (self->arms, 0);
  hl_json_in_foreach_key (self->json, key)
    if (g_str_equal (key, "count"))
      count = read_count (self);
    else if (g_str_equal (key, "line_number"))
      line = (guint32)read_count (self) & G_MAXINT32;
    else if (g_str_equal (key, "function_name"))
      function = read_string (self);
    else if (g_str_equal (key, "branches"))
      read_arms (self);
    else
      hl_json_in_skip (self->json);
  if (hl_json_in_is_cut (self->json))
    return;
  hl_coverage_add_line (self->coverage, line, function, count);
  hl_coverage_add_branch (self->coverage, line, function,
                          (HlCoverageArm *)(gpointer)self->arms->data, self->arms->len);
}

static void
read_function (const File *self)
{
  guint32 name = HL_NONE, start = 0, end = 0;
  guint64 count = 0;

  hl_json_in_foreach_key (self->json, key)
    if (g_str_equal (key, "name"))
      name = read_string (self);
    else if (g_str_equal (key, "start_line"))
      start = (guint32)read_count (self);
    else if (g_str_equal (key, "end_line"))
      end = (guint32)read_count (self);
    else if (g_str_equal (key, "execution_count"))
      count = read_count (self);
    else
      hl_json_in_skip (self->json);
  if (name != HL_NONE && !hl_json_in_is_cut (self->json))
    hl_coverage_add_function (self->coverage,
                              (HlCoveredFunction){ hl_builder_get_string (self->builder, name),
                                                   start, end, .count = count, .has_count = TRUE });
}

static void
read_list (const File *self, void (*read_item) (const File *self))
{
  hl_json_in_foreach_item (self->json)
    read_item (self);
}

static void
read_record (const File *self)
{
  guint32 file = HL_NONE;

  hl_json_in_foreach_key (self->json, key)
    if (g_str_equal (key, "file"))
      file = read_string (self);
    else if (g_str_equal (key, "lines") || g_str_equal (key, "functions"))
      read_list (self, *key == 'l' ? read_line : read_function);
    else
      hl_json_in_skip (self->json);
  hl_coverage_end_record (self->coverage, file);
}

static gboolean
hl_gcov_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  g_autoptr (HlJsonIn) json = hl_json_in_new (input);
  g_autoptr (HlCoverage) coverage = hl_coverage_new (builder, FALSE);
  g_autoptr (GArray) arms = g_array_new (FALSE, FALSE, sizeof (HlCoverageArm));
  const File self = { builder, json, coverage, arms };
  gboolean fits = TRUE;

  /* With --stdout, one document follows another. */
  while (fits && hl_json_in_next_item (json))
    {
      guint32 folder = HL_NONE;

      hl_json_in_foreach_key (json, key)
        if (g_str_equal (key, "files"))
          read_list (&self, read_record);
        else if (g_str_equal (key, "current_working_directory"))
          folder = read_string (&self);
        else
          hl_json_in_skip (json);
      fits = hl_coverage_flush (coverage, input, hl_builder_get_string (builder, folder), error);
    }
  hl_json_in_finish (json, builder, 0);
  return fits;
}

static void
hl_gcov_reader_class_init (HlGcovReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  reader_class->format = "gcov";
  reader_class->title = N_ ("gcov coverage counts");
  reader_class->example = (HlRecordExample){
    "C, C++, Fortran", "gcc -g --coverage prog.c -o prog && ./prog && gcov -b --json-format *.gcda"
  };
  reader_class->recognize = hl_gcov_reader_recognize;
  reader_class->read = hl_gcov_reader_read;
}

static void
hl_gcov_reader_init (HlGcovReader *self)
{
}
