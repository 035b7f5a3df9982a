#include "formats/hl-formats-private.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "formats/input/hl-archive.h"
#include "hl-config.h"
#include "formats/hl-foreign-files.h"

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

gboolean
hl_formats_is_empty (HlInput *input)
{
  gsize length;
  const char *head = hl_input_peek_text (input, &length);

  return length < HL_INPUT_HEAD_LENGTH / 2 && hl_input_get_damage (input) == NULL
         && strspn (head, " \t\r\n") == length;
}

HlReaderClass *
hl_formats_recognize (HlInput *input)
{
  gsize length;
  const char *head = hl_input_peek_text (input, &length);

  if (hl_foreign_file_describe (head, length) != NULL)
    return NULL;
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
  const char *head = input != NULL ? hl_input_peek_text (input, &length) : NULL;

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
  gsize length;
  const char *head = hl_input_peek_text (input, &length);
  const char *foreign = hl_foreign_file_describe (head, length);

  if (foreign != NULL)
    return hl_input_fail (input, error, HL_ERROR_UNKNOWN_FORMAT, "%s", foreign);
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

/* By its first profile. */
static HlReaderClass *
recognize_archive (HlInput *input)
{
  g_autoptr (HlArchive) archive = hl_archive_new (input);
  HlReaderClass *klass = NULL;
  HlInput *member;

  while (klass == NULL && hl_archive_next (archive, NULL, &member, NULL) && member != NULL)
    klass = hl_formats_recognize (member);
  return klass;
}

char *
hl_formats_find_head (const char *folder)
{
  for (gsize i = 0; i < G_N_ELEMENTS (reader_types); i++)
    if (get_class (i)->folder_head != NULL)
      {
        g_autofree char *path = g_build_filename (folder, get_class (i)->folder_head, NULL);
        g_autoptr (HlInput) input
            = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? hl_input_open (path, NULL, NULL) : NULL;

        if (input != NULL && hl_formats_recognize (input) == get_class (i))
          return g_steal_pointer (&path);
      }
  return NULL;
}

HlFileKind
hl_formats_classify (const char *path, GType *reader)
{
  g_autoptr (HlInput) input = NULL;
  g_autofree char *head = hl_formats_find_head (path);
  HlReaderClass *klass, *taker;

  path = head ?: path;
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

  taker = recognize_side_file (path, input);
  klass = hl_archive_recognize (input) ? recognize_archive (input) : hl_formats_recognize (input);
  if (klass != NULL)
    return tell_reader (HL_FILE_PROFILE, klass, reader);
  return taker != NULL ? tell_reader (HL_FILE_SIDE, taker, reader) : HL_FILE_UNKNOWN;
}

char *
hl_formats_peek_command (const char *path)
{
  g_autoptr (HlInput) input
      = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? hl_input_open (path, NULL, NULL) : NULL;
  HlReaderClass *klass = input != NULL ? hl_formats_recognize (input) : NULL;
  const char *head;
  gsize length;

  if (klass == NULL || klass->peek_command == NULL)
    return NULL;
  head = hl_input_peek_text (input, &length);
  return klass->peek_command (head, length);
}

/* A name without the numbers that tell the files of a run apart. */
static char *
strip_numbers (const char *path)
{
  char *prefix = g_canonicalize_filename (path, NULL);
  gsize length;

  hl_decoder_cut_suffix (prefix);
  for (length = strlen (prefix);
       length > 0 && strchr (".-_0123456789", prefix[length - 1]) != NULL;)
    prefix[--length] = '\0';
  return prefix;
}

gboolean
hl_formats_belongs_with (const char *path, const char *const *others)
{
  g_autofree char *prefix = strip_numbers (path);
  GType reader = G_TYPE_INVALID, other_reader = G_TYPE_INVALID;
  HlFileKind kind = hl_formats_classify (path, &reader);

  for (; *others != NULL && (kind == HL_FILE_PROFILE || kind == HL_FILE_EMPTY); others++)
    {
      g_autofree char *other_prefix = strip_numbers (*others);

      if (g_str_equal (prefix, other_prefix)
          && hl_formats_classify (*others, &other_reader) == HL_FILE_PROFILE
          && (kind == HL_FILE_EMPTY || other_reader == reader))
        return TRUE;
    }
  return FALSE;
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
        {
          const HlSideKind *kind = get_class (i)->side_kind;

          /* Readers may share one. */
          for (gsize j = 0; j < n && kind != NULL; j++)
            if (g_str_equal (kinds[j]->option, kind->option))
              kind = NULL;
          if (kind != NULL)
            kinds[n++] = kind;
        }
      g_once_init_leave (&is_listed, 1);
    }
  return kinds;
}

static int
compare_languages (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(HlReaderClass *const *)a)->example.languages,
                 (*(HlReaderClass *const *)b)->example.languages);
}

GPtrArray *
hl_formats_list_examples (void)
{
  GPtrArray *classes = g_ptr_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (reader_types); i++)
    if (get_class (i)->example.command != NULL)
      g_ptr_array_add (classes, (gpointer)get_class (i));
  g_ptr_array_sort (classes, compare_languages);
  return classes;
}

char *
hl_formats_list_titles (void)
{
  GString *titles = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (reader_types); i++)
    g_string_append_printf (titles, "%s%s", i > 0 ? "; " : "", _ (get_class (i)->title));
  return g_string_free (titles, FALSE);
}
