#include "formats/jfr/hl-jfr-names.h"

#include <string.h>

#define LAMBDA "$$Lambda"

/* Takes one type of a descriptor, and gives what follows it. */
static const char *
append_type (GString *name, const char *at, gboolean has_package)
{
  static const char letters[] = "BCDFIJSZ";
  static const char *const primitives[]
      = { "byte", "char", "double", "float", "int", "long", "short", "boolean" };
  gsize n_dimensions = strspn (at, "[");
  const char *start = at + n_dimensions, *end = start + (*start == 'L' ? strcspn (start, ";") : 0);
  const char *letter = *start != '\0' ? strchr (letters, *start) : NULL;
  const char *before = has_package ? start : memrchr (start, '/', end - start) ?: start;

  if (letter != NULL)
    g_string_append (name, primitives[letter - letters]);
  else if (end > before)
    g_string_append_len (name, before + 1, end - before - 1);
  while (n_dimensions-- > 0)
    g_string_append (name, "[]");
  return end + (*end != '\0');
}

void
hl_jfr_append_parameters (GString *name, const char *descriptor)
{
  const char *at = descriptor + (*descriptor == '(');

  g_string_append_c (name, '(');
  for (const char *separator = ""; *at != '\0' && *at != ')'; separator = ", ")
    at = append_type (g_string_append (name, separator), at, FALSE);
  g_string_append_c (name, ')');
}

void
hl_jfr_append_class (GString *name, const char *type)
{
  gsize start = name->len;
  const char *end;

  if (*type == '[')
    append_type (name, type, TRUE);
  else
    g_string_append (name, type);
  for (char *at = name->str + start; *at != '\0'; at++)
    if (*at == '/' || *at == '+')
      *at = '.';
  if ((end = strstr (name->str + start, LAMBDA)) != NULL
      && strchr ("$.", end[strlen (LAMBDA)]) != NULL)
    end += strlen (LAMBDA);
  else
    end = strstr (name->str + start, ".0x");
  if (end != NULL)
    g_string_erase (name, end - name->str, (gssize)strcspn (end, "["));
}

gboolean
hl_jfr_class_is_glue (const char *type)
{
  return g_str_has_suffix (type, LAMBDA) || g_str_has_prefix (type, "java.lang.invoke.LambdaForm$");
}

/* "socketRead0" has the word "read", and "currentThread" has not. */
static gboolean
has_word (const char *method, const char *const *words)
{
  while (*method != '\0')
    {
      gsize length = 1 + strspn (method + 1, "abcdefghijklmnopqrstuvwxyz");

      for (const char *const *word = words; *word != NULL; word++)
        if (strlen (*word) == length && g_ascii_strncasecmp (method, *word, length) == 0)
          return TRUE;
      method += length + (method[length] == '_');
    }
  return FALSE;
}

gboolean
hl_jfr_method_blocks (const char *type, const char *method)
{
  static const char *const waits[]
      = { "accept", "poll",    "epoll", "park",     "sleep",   "wait",     "await",
          "kevent", "receive", "recv",  "recvfrom", "recvmsg", "recvmmsg", NULL };
  /* Elsewhere these may be work, as in an image's decoder. */
  static const char *const transfers[]
      = { "read", "readv", "pread", "select", "connect",    "lookup", "host",
          "lock", "force", "sync",  "peek",   "completion", "loop",   NULL };
  static const char *const packages[]
      = { "java.io.",     "java.net.",         "sun.nio.",
          "sun.awt.X11.", "io.netty.channel.", "com.sun.glass.ui." };

  for (gsize i = 0; i < G_N_ELEMENTS (packages); i++)
    if (g_str_has_prefix (type, packages[i]) && has_word (method, transfers))
      return TRUE;
  return has_word (method, waits) || g_str_equal (method, "read") || g_str_equal (method, "read0");
}
