#include "profile/hl-plain-names.h"

#include <string.h>

#include "base/hl-strv.h"
#include "base/hl-text.h"

#define DIGITS "0123456789"

/* ".cold" stays: that is another part of the function, and no copy. */
static gsize
measure_copy_suffix (const char *text)
{
  static const char *const kinds[]
      = { ".isra.", ".constprop.", ".part.", ".lto_priv.", ".llvm.", ".abi", NULL };
  const char *number;

  if (!hl_strv_has_prefix_of (kinds, text))
    return 0;
  number = text + 1 + strspn (text + 1, "abcdefghijklmnopqrstuvwxyz_");
  number += *number == '.';
  if (!g_ascii_isdigit (*number))
    return 0;
  number += strspn (number, DIGITS);
  return strchr (".]'", *number) != NULL ? number - text : 0;
}

gsize
hl_name_measure_decoration (const char *text)
{
  gsize length;

  switch (*text)
    {
    case '.':
      return measure_copy_suffix (text);
    case '[':
      return g_str_has_prefix (text, "[abi:") && text[length = strcspn (text, "]")] != '\0'
                 ? length + 1
                 : 0;
    case ' ':
      return g_str_has_prefix (text, " [clone .") && measure_copy_suffix (text + 8) > 0
                     && text[length = strcspn (text, "]")] != '\0'
                 ? length + 1
                 : 0;
    case '@':
      length = strspn (text, "@");
      return g_ascii_isupper (text[length]) && strchr (text, '_') != NULL
                     && strchr (" ",
                                text[length += strspn (text + length, G_CSET_A_2_Z DIGITS "_.")])
                            != NULL
                     && (text[length] == '\0' || text[length + 1] == '[')
                 ? length
                 : 0;
    default:
      return 0;
    }
}

/* What cProfile calls a function that is written in C; NULL for any other name. */
static char *
name_built_in (const char *name)
{
  g_auto (GStrv) words = NULL;
  guint n_words;

  if (!hl_strv_has_prefix_of (HL_STRV ("<built-in ", "<method '", "<function "), name))
    return NULL;
  words = g_strsplit_set (name, " '>", -1);
  n_words = g_strv_length (words);
  if (name[1] == 'm')
    return n_words == 10 ? g_strconcat (words[6], ".", words[2], NULL) : NULL;
  if (name[1] == 'f')
    return g_strdup (words[1]);
  if (n_words > 4 && g_str_equal (words[3], "of"))
    return g_strconcat (words[4], ".", words[2], NULL);
  if (n_words != 4)
    return NULL;
  return g_strdup (words[2]
                   + (g_str_has_prefix (words[2], "builtins.") ? strlen ("builtins.") : 0));
}

/* Xdebug's "A\B->A\{closure:/src/B.php:6-9}" is "A\B->{closure:B.php:6}". */
static void
shorten_closure (GString *name)
{
  char *start = strstr (name->str, "{closure:/"), *lines;
  const char *path, *arrow;
  gsize at;

  if (start == NULL || !g_str_has_suffix (start, "}"))
    return;
  at = start - name->str;
  lines = strrchr (start, ':');
  if (lines[1 + strspn (lines + 1, DIGITS)] == '-')
    g_string_append_c (g_string_truncate (name, strchr (lines, '-') - name->str), '}');
  path = name->str + at + strlen ("{closure:");
  g_string_erase (name, path - name->str, hl_path_get_base (path) - path);
  arrow
      = g_strrstr_len (name->str, (gssize)at, "->") ?: g_strrstr_len (name->str, (gssize)at, "::");
  if (arrow != NULL)
    g_string_erase (name, arrow + 2 - name->str, name->str + at - (arrow + 2));
}

/* "require::/a/b/c/d.php" is "require::c/d.php". */
static void
shorten_include (GString *name)
{
  const char *path = strstr (name->str, "::/"), *folder;

  if (path == NULL || !hl_strv_has_prefix_of (HL_STRV ("require", "include"), name->str))
    return;
  path += 2;
  folder = memrchr (path, '/', strrchr (path, '/') - path);
  if (folder != NULL)
    g_string_erase (name, path - name->str, folder + 1 - path);
}

char *
hl_name_make_plain (const char *name)
{
  char *built_in = *name == '<' ? name_built_in (name) : NULL;
  GString *text;

  if (built_in != NULL)
    return built_in;
  text = g_string_sized_new (strlen (name));
  for (const char *at = name; *at != '\0';)
    {
      gsize plain = 1 + strcspn (at + 1, ".[ @"), length;

      g_string_append_len (text, at, (gssize)plain);
      for (at += plain; (length = hl_name_measure_decoration (at)) > 0;)
        at += length;
    }
  shorten_closure (text);
  shorten_include (text);
  return g_string_free (text, FALSE);
}
