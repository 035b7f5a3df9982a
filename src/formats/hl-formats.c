#include "formats/hl-formats.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/hl-error.h"
#include "hl-config.h"

#define DECLARE_READER(name) GType hl_##name##_reader_get_type (void);
#define LIST_READER(name) hl_##name##_reader_get_type,

HL_FOR_EACH_OF_READERS (DECLARE_READER)

/* In the order in which they are tried. */
static GType (*const reader_types[]) (void) = { HL_FOR_EACH_OF_READERS (LIST_READER) };

typedef struct
{
  HlBuilder *builder;
  const HlReadOptions *options;
  GCancellable *cancellable;
  HlReader *reader;
  char *first_name;

  HlProgressFunc progress;
  gpointer progress_data;
  guint64 total_size; /* 0 if unknown */
  guint64 done_size;
} Reading;

/* Classes of static types are never freed, so the reference need not be returned. */
static HlReaderClass *
get_class (gsize index)
{
  return g_type_class_ref (reader_types[index]());
}

static const char *
peek_text (HlInput *input, gsize *length)
{
  const char *head = (const char *)hl_input_peek (input, length);
  gsize mark = g_str_has_prefix (head, "\xef\xbb\xbf") ? 3 : 0;

  *length -= mark;
  return head + mark;
}

static gboolean
is_empty (HlInput *input)
{
  gsize length;
  const char *head = peek_text (input, &length);

  return length < HL_INPUT_HEAD_LENGTH / 2 && hl_input_get_damage (input) == NULL
         && strspn (head, " \t\r\n") == length;
}

static HlReaderClass *
recognize (HlInput *input)
{
  gsize length;
  const char *head = peek_text (input, &length);

  for (gsize i = 0; i < G_N_ELEMENTS (reader_types); i++)
    if (get_class (i)->recognize (head, length))
      return get_class (i);
  return NULL;
}

/* INPUT is NULL for a directory. */
static HlSideFiles
recognize_side_file (const char *path, HlInput *input)
{
  gsize length = 0;
  const char *head = input != NULL ? peek_text (input, &length) : NULL;
  HlSideFiles kind = HL_SIDE_NONE;

  for (gsize i = 0; i < G_N_ELEMENTS (reader_types) && kind == HL_SIDE_NONE; i++)
    if (get_class (i)->recognize_side_file != NULL)
      kind = get_class (i)->recognize_side_file (path, head, length);
  return kind;
}

static gboolean
refuse_unknown (HlInput *input, const char *path, GError **error)
{
  HlSideFiles side = recognize_side_file (path, input);
  g_autofree char *titles = hl_formats_list_titles ();

  if (hl_input_get_damage (input) != NULL)
    return hl_input_fail (input, error, HL_ERROR_DAMAGED, "%s", hl_input_get_damage (input));
  if (side == HL_SIDE_SYMBOLS)
    return hl_input_fail (
        input, error, HL_ERROR_UNKNOWN_FORMAT,
        _ ("this holds symbols, not a profile; give it with --symbols beside the trace"));
  if (side == HL_SIDE_CLASSES)
    return hl_input_fail (
        input, error, HL_ERROR_UNKNOWN_FORMAT,
        _ ("this holds classes, not a profile; give it with --classpath beside the profile"));
  return hl_input_fail (input, error, HL_ERROR_UNKNOWN_FORMAT,
                        _ ("not a known format. Heatline reads: %s"), titles);
}

static guint64
get_size (const char *path)
{
  GStatBuf status;

  return g_stat (path, &status) == 0 && S_ISREG (status.st_mode) ? (guint64)status.st_size : 0;
}

static void
report_progress (guint64 bytes, gpointer data)
{
  Reading *self = data;

  if (self->progress != NULL)
    self->progress (self->total_size == 0
                        ? -1.0
                        : MIN (hl_share (self->done_size + bytes, self->total_size), 1.0),
                    self->progress_data);
}

static gboolean
choose_reader (Reading *self, HlInput *input, const char *path, GError **error)
{
  HlReaderClass *klass = recognize (input);

  if (klass == NULL)
    return refuse_unknown (input, path, error);

  if (self->reader == NULL)
    {
      self->first_name = g_strdup (hl_input_get_name (input));
      hl_builder_set_name (self->builder, hl_input_get_base_name (input));
      hl_builder_set_format (self->builder, klass->format, _ (klass->title));
      self->reader = hl_reader_new (G_TYPE_FROM_CLASS (klass), self->builder, self->options,
                                    self->cancellable);
    }
  else if (HL_READER_GET_CLASS (self->reader) != klass)
    {
      /* Translators: two files, each followed by the name of its format */
      g_set_error (error, HL_ERROR, HL_ERROR_MIXED_FORMATS,
                   _ ("%s (%s) and %s (%s) cannot make one profile"), self->first_name,
                   _ (HL_READER_GET_CLASS (self->reader)->title), hl_input_get_name (input),
                   _ (klass->title));
      return FALSE;
    }
  return TRUE;
}

static gboolean
read_file (Reading *self, const char *path, GError **error)
{
  g_autoptr (HlInput) input = hl_input_open (path, self->cancellable, error);
  g_autoptr (GError) read_error = NULL;

  if (input == NULL)
    return FALSE;
  hl_builder_add_path (self->builder, path);
  hl_input_set_progress (input, report_progress, self);

  if (is_empty (input))
    hl_input_warn (input, self->builder, _ ("the file is empty, and was skipped"));
  else if (!choose_reader (self, input, path, error))
    return FALSE;
  else if (!HL_READER_GET_CLASS (self->reader)->read (self->reader, input, &read_error))
    {
      /* An input that ended early is the real cause of what its reader found missing. */
      if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
        return FALSE;
      if (hl_input_get_damage (input) != NULL)
        return hl_input_fail (input, error, HL_ERROR_DAMAGED, "%s", hl_input_get_damage (input));
      g_propagate_error (error, g_steal_pointer (&read_error));
      return FALSE;
    }

  self->done_size += get_size (path);
  report_progress (0, self);
  return hl_input_finish (input, self->builder, error);
}

static void
add_user_formulas (Reading *self)
{
  char **definition = self->options != NULL ? self->options->formulas : NULL;

  for (; definition != NULL && *definition != NULL; definition++)
    {
      g_autoptr (GError) error = NULL;
      HlFormula *formula = hl_formula_parse (*definition, &error);

      if (formula != NULL)
        hl_builder_add_formula (self->builder, formula, TRUE);
      else
        hl_builder_warn (self->builder, _ ("The derived event “%s” is left out: %s"), *definition,
                         error->message);
    }
}

static gboolean
read_all (Reading *self, const char *const *paths, GError **error)
{
  HlReaderClass *klass;

  for (const char *const *path = paths; *path != NULL; path++)
    self->total_size += get_size (*path);
  for (const char *const *path = paths; *path != NULL; path++)
    if (!read_file (self, *path, error))
      return FALSE;

  if (self->reader == NULL)
    {
      g_autofree char *name = g_filename_display_name (paths[0]);

      g_set_error (error, HL_ERROR, HL_ERROR_UNKNOWN_FORMAT, _ ("%s: the file is empty"), name);
      return FALSE;
    }

  add_user_formulas (self);
  klass = HL_READER_GET_CLASS (self->reader);
  return (klass->finish == NULL || klass->finish (self->reader, error))
         && !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

HlProfile *
hl_formats_read (const char *const *paths,
                 const HlReadOptions *options,
                 HlProgressFunc progress,
                 gpointer progress_data,
                 GCancellable *cancellable,
                 GError **error)
{
  g_autoptr (HlBuilder) builder = hl_builder_new ();
  Reading reading
      = { builder, options, cancellable, .progress = progress, .progress_data = progress_data };
  gboolean is_read;

  g_return_val_if_fail (paths != NULL && paths[0] != NULL, NULL);

  is_read = read_all (&reading, paths, error);
  g_clear_object (&reading.reader);
  g_free (reading.first_name);
  return is_read ? hl_builder_finish (builder) : NULL;
}

HlFileKind
hl_formats_classify (const char *path, GType *reader)
{
  g_autoptr (HlInput) input = NULL;
  HlReaderClass *klass;
  HlSideFiles side;

  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return recognize_side_file (path, NULL) == HL_SIDE_CLASSES ? HL_FILE_CLASSES
                                                               : HL_FILE_DIRECTORY;

  /* Looking into a pipe would use up its start, and opening it might block. */
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    input = hl_input_open (path, NULL, NULL);
  if (input == NULL)
    return HL_FILE_UNKNOWN;
  if (is_empty (input))
    return HL_FILE_EMPTY;

  klass = recognize (input);
  if (klass != NULL)
    {
      if (reader != NULL)
        *reader = G_TYPE_FROM_CLASS (klass);
      return HL_FILE_PROFILE;
    }

  side = recognize_side_file (path, input);
  if (side == HL_SIDE_NONE)
    return HL_FILE_UNKNOWN;
  return side == HL_SIDE_SYMBOLS ? HL_FILE_SYMBOLS : HL_FILE_CLASSES;
}

/* PATH and its siblings, in the order that their reader gives. */
static GPtrArray *
list_family (const char *path)
{
  GPtrArray *family = g_ptr_array_new_with_free_func (g_free);
  GType reader = G_TYPE_INVALID;
  HlFileKind kind = hl_formats_classify (path, &reader);

  for (gsize i = 0; i < G_N_ELEMENTS (reader_types); i++)
    if (get_class (i)->find_siblings != NULL
        && (kind == HL_FILE_EMPTY || reader == reader_types[i]()))
      get_class (i)->find_siblings (path, family);

  if ((kind != HL_FILE_EMPTY || family->len == 0)
      && !g_ptr_array_find_with_equal_func (family, path, g_str_equal, NULL))
    g_ptr_array_insert (family, 0, g_strdup (path));
  return family;
}

char **
hl_formats_add_siblings (const char *const *paths)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GStrvBuilder) all = g_strv_builder_new ();

  for (; *paths != NULL; paths++)
    {
      g_autofree char *path = g_canonicalize_filename (*paths, NULL);
      g_autoptr (GPtrArray) family = NULL;

      if (g_hash_table_contains (seen, path))
        continue;
      family = list_family (path);
      for (guint i = 0; i < family->len; i++)
        if (g_hash_table_add (seen, g_strdup (family->pdata[i])))
          g_strv_builder_add (all, family->pdata[i]);
    }
  return g_strv_builder_end (all);
}

const char *
hl_formats_get_title (GType reader)
{
  return _ (((HlReaderClass *)g_type_class_ref (reader))->title);
}

char *
hl_formats_list_titles (void)
{
  GString *titles = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (reader_types); i++)
    g_string_append_printf (titles, "%s%s", i > 0 ? "; " : "", _ (get_class (i)->title));
  return g_string_free (titles, FALSE);
}
