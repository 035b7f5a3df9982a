#include "formats/remarks/hl-remark-line.h"

#include <string.h>

#include "base/hl-strv.h"
#include "base/hl-types.h"

static gboolean
skip (char **text, const char *prefix)
{
  if (!g_str_has_prefix (*text, prefix))
    return FALSE;
  *text += strlen (prefix);
  return TRUE;
}

/* Ends TEXT before the first ":line:column", and gives what follows that; NULL if it has none. */
static char *
split_place (char *text, guint32 *line)
{
  for (char *colon = strchr (text, ':'); colon != NULL; colon = strchr (colon + 1, ':'))
    {
      gsize n_digits = strspn (colon + 1, "0123456789");
      char *column = colon + n_digits + 2;

      if (n_digits == 0 || n_digits > 9 || column[-1] != ':' || !g_ascii_isdigit (*column))
        continue;
      *line = (guint32)g_ascii_strtoull (colon + 1, NULL, 10);
      *colon = '\0';
      return column + strspn (column, "0123456789");
    }
  return NULL;
}

static gboolean
parse_gcc (char *text, HlRemarkLine *result)
{
  gboolean is_missed = skip (&text, "missed:");
  /* Before version 9 all were notes. Now those are the traces of its passes. */
  gboolean is_note = !is_missed && skip (&text, "note:");

  if (!is_missed && !is_note && !skip (&text, "optimized:"))
    return FALSE;
  result->remark.text = text = g_strchug (text);
  if (g_str_has_prefix (text, "not vectorized"))
    result->remark.kind = HL_REMARK_SCALAR_REASON;
  else if (g_str_has_prefix (text, "loop vectorized"))
    result->remark.kind = HL_REMARK_VECTORIZED;
  else if (g_str_has_prefix (text, "couldn't vectorize loop"))
    result->remark.kind = HL_REMARK_SCALAR;
  else if (is_note)
    return FALSE;
  else
    result->remark.kind = is_missed ? HL_REMARK_MISSED : HL_REMARK_APPLIED;
  result->is_idle
      = is_missed
        && hl_strv_has_part_of (
            HL_STRV ("statement clobbers memory", "splitting region", "body not available"), text);
  return TRUE;
}

/* Clang and rustc pass on the remarks of LLVM. */
static gboolean
parse_llvm (const char *text, const char *pass, gboolean is_applied, HlRemarkLine *result)
{
  result->remark.text = text;
  if (g_str_has_prefix (text, "loop not vectorized:")
      || (strstr (pass, "loop-vectorize") != NULL && strstr (text, "vectorization is not") != NULL))
    result->remark.kind = HL_REMARK_SCALAR_REASON;
  else if (g_str_has_prefix (text, "loop not vectorized"))
    result->remark.kind = HL_REMARK_SCALAR;
  else if (g_str_has_prefix (text, "vectorized loop"))
    result->remark.kind = HL_REMARK_VECTORIZED;
  else
    result->remark.kind = is_applied ? HL_REMARK_APPLIED : HL_REMARK_MISSED;

  /* These passes only keep books. */
  return !hl_strv_has_part_of (HL_STRV ("asm-printer", "prologepilog", "regalloc", "size-info",
                                        "isel", "stack-frame-layout", "annotation-remarks", "TTI"),
                               pass)
         && strstr (text, "definition is unavailable") == NULL;
}

static gboolean
parse_clang (char *text, HlRemarkLine *result)
{
  char *option = g_strrstr (text, " [-R");

  if (option != NULL)
    *option++ = '\0';
  return parse_llvm (text, option ?: "", option != NULL && g_str_has_prefix (option, "[-Rpass="),
                     result);
}

/* "loop-vectorize (missed): …" */
static gboolean
parse_rustc (char *pass, HlRemarkLine *result)
{
  char *end = strstr (pass, "): ");

  if (end == NULL)
    return FALSE;
  *end = '\0';
  return parse_llvm (end + 3, pass, g_str_has_suffix (pass, "(success"), result);
}

/* Only their words tell Go's remarks from its errors. */
static gboolean
parse_go (const char *text, HlRemarkLine *result)
{
  gboolean is_missed = hl_strv_has_part_of (
      HL_STRV ("escapes to heap", "moved to heap: ", "cannot inline ", "Found Is", "leaking param"),
      text);

  result->remark.text = text;
  result->remark.kind = is_missed ? HL_REMARK_MISSED : HL_REMARK_APPLIED;
  /* With -m=2, a line that ends in a colon and indented ones explain the one after them. */
  return *text != ' ' && !g_str_has_suffix (text, ":")
         && (is_missed
             || hl_strv_has_part_of (
                 HL_STRV ("can inline ", "inlining call to ", "does not escape", "devirtualizing "),
                 text));
}

gboolean
hl_remark_line_parse (char *line, HlRemarkLine *result)
{
  gboolean is_rustc = skip (&line, "note: ");
  char *rest;

  *result = (HlRemarkLine){ line };
  rest = split_place (line, &result->remark.line);
  if (rest == NULL || *line == '\0' || result->remark.line == 0)
    return FALSE;
  g_strchomp (rest);
  if (is_rustc)
    return skip (&rest, " ") && parse_rustc (rest, result);
  if (!skip (&rest, ": "))
    return FALSE;
  if (skip (&rest, "remark: "))
    return parse_clang (rest, result);
  return g_str_has_suffix (line, ".go") ? parse_go (rest, result) : parse_gcc (rest, result);
}
