#include "binary/hl-demangle.h"

#include <setjmp.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* A short symbol can stand for gigabytes of text, through references to its own parts. */
#define MAX_LENGTH 65536

#define HEX_DIGITS "0123456789abcdef"
#define HASH_PREFIX "::h"
#define HASH_DIGITS 16

typedef int (*Demangler) (const char *symbol, int options, demangle_callbackref append, void *data);

typedef struct
{
  GString *text;
  jmp_buf too_long;
} Output;

static void
append (const char *piece, size_t length, void *data)
{
  Output *output = data;

  /* The library has no other way to be stopped, and keeps its state on the stack. */
  if (output->text->len + length > MAX_LENGTH)
    longjmp (output->too_long, 1);
  g_string_append_len (output->text, piece, (gssize)length);
}

static gboolean
run (Demangler demangler, const char *symbol, GString *text)
{
  Output output = { .text = g_string_truncate (text, 0) };

  if (setjmp (output.too_long) != 0)
    return FALSE;
  return demangler (symbol, DMGL_PARAMS | DMGL_ANSI, append, &output) != 0;
}

static char *
demangle (const char *symbol)
{
  const char *version = symbol + strcspn (symbol, "@");
  g_autofree char *bare = g_strndup (symbol, (gsize)(version - symbol));
  g_autoptr (GString) text = g_string_new (NULL);

  /* Rust's older mangling is valid C++ too. */
  if (!run (rust_demangle_callback, bare, text) && !run (cplus_demangle_v3_callback, bare, text))
    return NULL;
  return text->len > 0 ? g_strconcat (text->str, version, NULL) : NULL;
}

/* A C++ demangler makes "a::b$LT$T$GT$::h0123456789abcdef" of Rust's older mangling. */
static char *
finish_rust_path (const char *name, const char *hash)
{
  g_autoptr (GString) symbol = NULL;
  g_auto (GStrv) parts = NULL;
  char *demangled = NULL;

  if (strchr (name, '$') != NULL)
    {
      symbol = g_string_new ("_ZN");
      parts = g_strsplit (name, "::", -1);
      for (char **part = parts; *part != NULL; part++)
        g_string_append_printf (symbol, "%zu%s", strlen (*part), *part);
      demangled = demangle (g_string_append_c (symbol, 'E')->str);
    }
  return demangled != NULL ? demangled : g_strndup (name, (gsize)(hash - name));
}

/* Rust's own demangler writes the newer mangling's crates as "core[c1f1a4ba060b9bfa]::". */
static char *
drop_crate_hashes (const char *name)
{
  GString *text = NULL;

  for (const char *open = strchr (name, '['); open != NULL; open = strchr (open + 1, '['))
    {
      gsize n_digits = strspn (open + 1, HEX_DIGITS);

      if (n_digits < HASH_DIGITS / 2 || !g_str_has_prefix (open + 1 + n_digits, "]::"))
        continue;
      text = g_string_append_len (text != NULL ? text : g_string_new (NULL), name, open - name);
      name = open + n_digits + 2;
    }
  return text != NULL ? g_string_free (g_string_append (text, name), FALSE) : NULL;
}

char *
hl_demangle (const char *symbol)
{
  /* macOS puts one more underscore before every symbol. */
  const char *start = symbol + (symbol[0] == '_' && symbol[1] == '_');
  gsize hash_length = strlen (HASH_PREFIX) + HASH_DIGITS;
  gsize length = strlen (symbol);

  if (start[0] == '_' && (start[1] == 'Z' || start[1] == 'R'))
    return demangle (start);

  if (length > hash_length)
    {
      const char *hash = symbol + length - hash_length;

      if (g_str_has_prefix (hash, HASH_PREFIX)
          && strspn (hash + strlen (HASH_PREFIX), HEX_DIGITS) == HASH_DIGITS)
        return finish_rust_path (symbol, hash);
    }
  return drop_crate_hashes (symbol);
}
