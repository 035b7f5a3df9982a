#include "formats/hl-formats-private.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "hl-config.h"

#define DECLARE_READER(name) GType hl_##name##_reader_get_type (void);
#define LIST_READER(name) hl_##name##_reader_get_type,

HL_FOR_EACH_OF_READERS (DECLARE_READER)

/* In the order in which they are tried. */
static GType (*const reader_types[]) (void) = { HL_FOR_EACH_OF_READERS (LIST_READER) };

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

gboolean
hl_formats_is_empty (HlInput *input)
{
  gsize length;
  const char *head = peek_text (input, &length);

  return length < HL_INPUT_HEAD_LENGTH / 2 && hl_input_get_damage (input) == NULL
         && strspn (head, " \t\r\n") == length;
}

HlReaderClass *
hl_formats_recognize (HlInput *input)
{
  gsize length;
  const char *head = peek_text (input, &length);

  for (gsize i = 0; i < G_N_ELEMENTS (reader_types); i++)
    if (get_class (i)->recognize (head, length))
      return get_class (i);
  return NULL;
}

/* The reader that takes PATH as a side file, or NULL. INPUT is NULL for a directory. */
static HlReaderClass *
recognize_side_file (const char *path, HlInput *input)
{
  gsize length = 0;
  const char *head = input != NULL ? peek_text (input, &length) : NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (reader_types); i++)
    if (get_class (i)->side_kind != NULL
        && get_class (i)->side_kind->recognize (path, head, length))
      return get_class (i);
  return NULL;
}

gboolean
hl_formats_refuse_unknown (HlInput *input, const char *path, GError **error)
{
  const HlReaderClass *taker = recognize_side_file (path, input);
  g_autofree char *titles = hl_formats_list_titles ();

  if (hl_input_get_damage (input) != NULL)
    return hl_input_fail (input, error, HL_ERROR_DAMAGED, "%s", hl_input_get_damage (input));
  if (taker != NULL)
    return hl_input_fail (input, error, HL_ERROR_UNKNOWN_FORMAT, "%s",
                          _ (taker->side_kind->not_a_profile));
  return hl_input_fail (input, error, HL_ERROR_UNKNOWN_FORMAT,
                        _ ("not a known format. Heatline reads: %s"), titles);
}

static HlFileKind
tell_reader (HlFileKind kind, const HlReaderClass *klass, GType *reader)
{
  if (reader != NULL)
    *reader = G_TYPE_FROM_CLASS (klass);
  return kind;
}

HlFileKind
hl_formats_classify (const char *path, GType *reader)
{
  g_autoptr (HlInput) input = NULL;
  HlReaderClass *klass;

  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    {
      klass = recognize_side_file (path, NULL);
      return klass != NULL ? tell_reader (HL_FILE_SIDE, klass, reader) : HL_FILE_DIRECTORY;
    }

  /* Looking into a pipe would use up its start, and opening it might block. */
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    input = hl_input_open (path, NULL, NULL);
  if (input == NULL)
    return HL_FILE_UNKNOWN;
  if (hl_formats_is_empty (input))
    return HL_FILE_EMPTY;

  klass = hl_formats_recognize (input);
  if (klass != NULL)
    return tell_reader (HL_FILE_PROFILE, klass, reader);
  klass = recognize_side_file (path, input);
  return klass != NULL ? tell_reader (HL_FILE_SIDE, klass, reader) : HL_FILE_UNKNOWN;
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

const HlSideKind *
hl_formats_get_side_kind (GType reader)
{
  return ((HlReaderClass *)g_type_class_ref (reader))->side_kind;
}

const HlSideKind *const *
hl_formats_list_side_kinds (void)
{
  static const HlSideKind *kinds[G_N_ELEMENTS (reader_types) + 1];
  static gsize is_listed;

  if (g_once_init_enter (&is_listed))
    {
      for (gsize i = 0, n = 0; i < G_N_ELEMENTS (reader_types); i++)
        if (get_class (i)->side_kind != NULL)
          kinds[n++] = get_class (i)->side_kind;
      g_once_init_leave (&is_listed, 1);
    }
  return kinds;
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
