#include "formats/jikes/hl-java-names.h"

#include <string.h>

gboolean
hl_java_text_equal (HlJavaText a, HlJavaText b)
{
  return a.length == b.length && (a.length == 0 || memcmp (a.start, b.start, a.length) == 0);
}

gboolean
hl_java_text_is (HlJavaText text, const char *word)
{
  return hl_java_text_equal (text, (HlJavaText){ word, strlen (word) });
}

static const char *
get_primitive (char code)
{
  static const char *const names[] = {
    ['B'] = "byte", ['C'] = "char",  ['D'] = "double", ['F'] = "float",   ['I'] = "int",
    ['J'] = "long", ['S'] = "short", ['V'] = "void",   ['Z'] = "boolean",
  };

  return (guchar)code < G_N_ELEMENTS (names) ? names[(guchar)code] : NULL;
}

/* Gives the end of the type at AT, or NULL if there is none. OUT, which may be NULL, gets the type
 * as Java source spells it. */
static const char *
take_type (const char *at, const char *end, GString *out)
{
  gsize dimensions = 0;

  for (; at < end && *at == '['; at++)
    dimensions++;
  if (at == end)
    return NULL;

  if (*at == 'L')
    {
      const char *name = at + 1;

      at = memchr (name, ';', end - name);
      if (at == NULL || at == name)
        return NULL;
      for (; out != NULL && name < at; name++)
        g_string_append_c (out, *name == '/' ? '.' : *name);
    }
  else if (get_primitive (*at) == NULL)
    return NULL;
  else if (out != NULL)
    g_string_append (out, get_primitive (*at));

  for (; out != NULL && dimensions > 0; dimensions--)
    g_string_append (out, "[]");
  return at + 1;
}

static const char *
get_end (HlJavaText text)
{
  return text.start + text.length;
}

/* Gives the start of the result's type, or NULL. */
static const char *
take_parameters (HlJavaText descriptor, GString *out)
{
  const char *at = descriptor.start, *end = get_end (descriptor);

  if (at == end || *at++ != '(')
    return NULL;
  while (at != NULL && at < end && *at != ')')
    {
      if (out != NULL && at > descriptor.start + 1)
        g_string_append (out, ", ");
      at = take_type (at, end, out);
    }
  return at != NULL && at < end ? at + 1 : NULL;
}

gboolean
hl_java_method_name_is_valid (const HlJavaMethodName *self)
{
  const char *result = take_parameters (self->descriptor, NULL);

  return result != NULL && self->name.length > 0 && self->type.length > 1
         && take_type (result, get_end (self->descriptor), NULL) == get_end (self->descriptor)
         && take_type (self->type.start, get_end (self->type), NULL) == get_end (self->type);
}

char *
hl_java_method_name_format (const HlJavaMethodName *self)
{
  GString *out = g_string_new (NULL);

  take_type (self->type.start, get_end (self->type), out);
  g_string_append_c (out, '.');
  g_string_append_len (out, self->name.start, (gssize)self->name.length);
  g_string_append_c (out, '(');
  take_parameters (self->descriptor, out);
  g_string_append_c (out, ')');
  return g_string_free (out, FALSE);
}

char *
hl_java_method_name_format_result (const HlJavaMethodName *self)
{
  const char *result = take_parameters (self->descriptor, NULL);
  GString *out = g_string_new (NULL);

  if (result != NULL)
    take_type (result, get_end (self->descriptor), out);
  return g_string_free (out, FALSE);
}

HlJavaText
hl_java_method_name_get_class (const HlJavaMethodName *self)
{
  return (HlJavaText){ self->type.start + 1, *self->type.start == 'L' ? self->type.length - 2 : 0 };
}
