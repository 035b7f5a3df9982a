#include "formats/v8/hl-script-files.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-file.h"
#include "base/hl-text.h"

#define LARGEST_FILE (256 << 20)
#define LONGEST_PATH 4096
#define MAP_COMMENT "sourceMappingURL="

/* Without its scheme, host, query and fragment. */
static char *
get_url_path (const char *url)
{
  char *path = NULL;

  return g_uri_split (url, G_URI_FLAGS_PARSE_RELAXED, NULL, NULL, NULL, NULL, &path, NULL, NULL,
                      NULL)
             ? path
             : g_strdup (url);
}

static void
add_candidate (GPtrArray *paths, const char *folder, const char *tail)
{
  g_autofree char *absolute = g_canonicalize_filename (folder, NULL);
  g_autofree char *path = g_canonicalize_filename (tail, absolute);

  if (g_file_test (path, G_FILE_TEST_IS_REGULAR)
      && !g_ptr_array_find_with_equal_func (paths, path, g_str_equal, NULL))
    g_ptr_array_add (paths, g_steal_pointer (&path));
}

char **
hl_script_list_candidates (const char *script, const char *const *folders)
{
  GPtrArray *paths = g_ptr_array_new ();
  g_autofree char *path
      = strstr (script, "://") != NULL ? get_url_path (script) : g_strdup (script);

  if (*script == '/')
    add_candidate (paths, "/", script);
  g_strdelimit (path, "\\", '/');
  /* Node's own modules are within its binary. */
  if (!g_str_has_prefix (script, "node:") && strlen (path) < LONGEST_PATH)
    for (const char *tail = path; tail != NULL; tail = strchr (tail, '/'))
      {
        tail += strspn (tail, "/");
        for (const char *const *folder = folders; folder != NULL && *folder != NULL; folder++)
          add_candidate (paths, *folder, tail);
      }
  g_ptr_array_add (paths, NULL);
  return (char **)g_ptr_array_free (paths, FALSE);
}

GBytes *
hl_script_read_file (const char *path, GError **error)
{
  g_autoptr (GInputStream) stream = NULL;
  g_autofree char *bytes = NULL;
  guint64 size = 0;
  gint64 modified;
  gsize length;
  int fd = hl_file_open_regular (path, &size, &modified, error);

  if (fd < 0)
    return NULL;
  stream = g_unix_input_stream_new (fd, TRUE);
  if (size > LARGEST_FILE)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_LIMIT, _ ("it is larger than 256 MiB"));
      return NULL;
    }
  bytes = g_malloc (size + 1);
  if (!g_input_stream_read_all (stream, bytes, size, &length, NULL, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&bytes), length);
}

/* That of the comment which ends the script: earlier ones belong to the modules that it bundles. */
static char *
find_map_url (const char *text, gsize length)
{
  for (const char *end = text + length; end > text;)
    {
      const char *newline = memrchr (text, '\n', end - text);
      const char *line = newline != NULL ? newline + 1 : text;
      const char *url = NULL;

      for (const char *at = line;
           (at = memmem (at, end - at, MAP_COMMENT, strlen (MAP_COMMENT))) != NULL; at++)
        if (at - line >= 4 && at[-4] == '/' && (at[-2] == '#' || at[-2] == '@'))
          url = at + strlen (MAP_COMMENT);
      if (url != NULL)
        {
          char *copy = g_strndup (url, end - url);

          copy[strcspn (copy, " \t\r")] = '\0';
          if (strpbrk (copy, "\"`") == NULL)
            return copy;
          g_free (copy);
        }
      while (line < end && g_ascii_isspace (*line))
        line++;
      if (line < end && *line != '/')
        break;
      end = newline ?: text;
    }
  return NULL;
}

static GBytes *
decode_data_url (char *url)
{
  char *data = strchrnul (url, ',');
  gboolean is_base64 = g_strstr_len (url, data - url, ";base64") != NULL;
  gsize length = 0;

  data += *data != '\0';
  if (!is_base64)
    return g_uri_unescape_bytes (data, -1, NULL, NULL) ?: g_bytes_new (NULL, 0);
  if (strlen (data) > 1)
    g_base64_decode_inplace (data, &length);
  return g_bytes_new (data, length);
}

/* A map on a server may have been saved beside the script. */
static char *
find_map_file (const char *script, const char *folder, const char *url)
{
  g_autofree char *named = get_url_path (url ?: "");
  g_autofree char *as_named = g_canonicalize_filename (named, folder);
  g_autofree char *by_name = g_build_filename (folder, hl_path_get_base (named), NULL);
  g_autofree char *beside = g_strconcat (script, ".map", NULL);
  const char *const paths[] = { as_named, by_name, beside };

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    if (g_file_test (paths[i], G_FILE_TEST_IS_REGULAR))
      return g_strdup (paths[i]);
  return NULL;
}

HlSourceMap *
hl_script_read_map (const char *path, GBytes *text, GError **error)
{
  g_autofree char *url = find_map_url (g_bytes_get_data (text, NULL), g_bytes_get_size (text));
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *file = NULL;
  g_autoptr (GBytes) json = NULL;

  if (url != NULL && g_str_has_prefix (url, "data:"))
    json = decode_data_url (url);
  else if ((file = find_map_file (path, folder, url)) != NULL)
    {
      json = hl_script_read_file (file, error);
      g_free (folder);
      folder = g_path_get_dirname (file);
    }
  return json != NULL ? hl_source_map_new (g_bytes_get_data (json, NULL) ?: "",
                                           g_bytes_get_size (json), folder, error)
                      : NULL;
}
