#include "formats/jikes/hl-jikes-line.h"

#include <math.h>
#include <string.h>

/* Obfuscated names hold bytes that other definitions of white space include. */
#define BLANKS " \t\r"
#define DIGITS "0123456789"

#define LINES_TO_DETECT 3

/* Each take_ function skips blanks, and on success moves AT past what it took. */

static void
skip_blanks (const char **at)
{
  *at += strspn (*at, BLANKS);
}

static gboolean
take_word (const char **at, const char *word)
{
  skip_blanks (at);
  if (strncmp (*at, word, strlen (word)) != 0)
    return FALSE;
  *at += strlen (word);
  return TRUE;
}

static gboolean
take_end (const char **at)
{
  skip_blanks (at);
  return **at == '\0' || **at == '\n';
}

static gboolean
take_number (const char **at, guint64 limit, guint64 *number)
{
  skip_blanks (at);
  if (!g_ascii_isdigit (**at))
    return FALSE;

  for (*number = 0; g_ascii_isdigit (**at); (*at)++)
    if (!g_uint64_checked_mul (number, *number, 10)
        || !g_uint64_checked_add (number, *number, **at - '0'))
      return FALSE;
  return *number <= limit;
}

/* A Java int that is not negative, or else -1, which gives HL_NONE. */
static gboolean
take_index (const char **at, guint32 *index)
{
  guint64 number = HL_NONE;

  if (!take_word (at, "-1") && !take_number (at, G_MAXINT32, &number))
    return FALSE;
  *index = (guint32)number;
  return !g_ascii_isdigit (**at);
}

static HlJavaText
take_field (const char **at, const char *stops)
{
  HlJavaText field;

  skip_blanks (at);
  field = (HlJavaText){ *at, strcspn (*at, stops) };
  *at += field.length;
  return field;
}

/* Three fields, of which the first two end in a comma if HAS_COMMAS. */
static gboolean
take_method (const char **at, gboolean has_commas, const char *stops, HlJavaMethodName *method)
{
  HlJavaText *fields[] = { &method->type, &method->name };

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      *fields[i] = take_field (at, BLANKS "\n");
      if (has_commas && (fields[i]->length == 0 || fields[i]->start[--fields[i]->length] != ','))
        return FALSE;
    }
  method->descriptor = take_field (at, stops);
  return hl_java_method_name_is_valid (method);
}

/* A loader prints as it likes: "Loader@1bbcc787", or "Loader{urls=[a,b], parent=Other{…}}". */
static gboolean
take_loader (const char **at, HlJavaText *loader)
{
  gsize depth = 0;
  const char *end;

  skip_blanks (at);
  for (end = *at; depth > 0 || end[0] != ',' || (end[1] != ' ' && end[1] != '\t'); end++)
    if (*end == '\0' || *end == '\n')
      return FALSE;
    else if (*end == '{')
      depth++;
    else if (*end == '}' && depth > 0)
      depth--;

  *loader = (HlJavaText){ *at, 0 };
  while (*at + loader->length < end && strchr ("{@", (*at)[loader->length]) == NULL)
    loader->length++;
  *at = end + 1;
  return TRUE;
}

static gboolean
take_reference (const char **at, HlJikesReference *reference)
{
  reference->loader = (HlJavaText){ "", 0 };
  if (take_word (at, "{"))
    return take_method (at, FALSE, BLANKS "\n}", &reference->method) && take_word (at, "}");

  return take_word (at, "<") && take_loader (at, &reference->loader)
         && take_method (at, TRUE, BLANKS "\n>", &reference->method) && take_word (at, ">");
}

static gboolean
skip_digits (const char **at)
{
  gsize length = strspn (*at, DIGITS);

  *at += length;
  return length > 0;
}

/* A Java double always has a point, which tells a whole weight from one that was cut. */
static gboolean
take_weight (const char **at, guint64 *weight)
{
  const char *start;
  double value;

  skip_blanks (at);
  start = *at;
  if (!skip_digits (at) || *(*at)++ != '.' || !skip_digits (at))
    return FALSE;
  if (**at == 'E' || **at == 'e')
    {
      *at += (*at)[1] == '-' || (*at)[1] == '+' ? 2 : 1;
      if (!skip_digits (at))
        return FALSE;
    }

  value = round (g_ascii_strtod (start, NULL));
  if (value >= 0x1p64)
    return FALSE;
  *weight = (guint64)value;
  return TRUE;
}

gboolean
hl_jikes_is_header (const char *line)
{
  return take_word (&line, "M") && (g_ascii_isdigit (*line) || strchr (BLANKS, *line) != NULL);
}

gboolean
hl_jikes_parse_header (const char *line, HlJikesReference *method, guint64 *n_counters)
{
  return take_word (&line, "M") && take_number (&line, G_MAXUINT64, n_counters)
         && take_reference (&line, method) && take_end (&line);
}

gboolean
hl_jikes_parse_branch (const char *line, guint32 *bci, HlJikesSiteKind *kind, GArray *counts)
{
  guint64 count;

  if (!take_index (&line, bci) || *bci == HL_NONE)
    return FALSE;

  if (take_word (&line, "forwbranch"))
    *kind = HL_JIKES_FORWARD;
  else if (take_word (&line, "backbranch"))
    *kind = HL_JIKES_BACKWARD;
  else if (take_word (&line, "switch"))
    *kind = HL_JIKES_SWITCH;
  else
    return FALSE;

  g_array_set_size (counts, 0);
  while (take_word (&line, counts->len == 0 ? "<" : ","))
    {
      if (!take_number (&line, G_MAXUINT64, &count))
        return FALSE;
      g_array_append_val (counts, count);
    }

  /* What follows the counts is derived from them. */
  return take_word (&line, ">") && (*kind == HL_JIKES_SWITCH ? counts->len > 0 : counts->len == 2);
}

gboolean
hl_jikes_parse_call (const char *line, HlJikesCallLine *call)
{
  guint32 code_size;

  return take_word (&line, "CallSite") && take_reference (&line, &call->caller)
         && take_index (&line, &code_size) && take_index (&line, &call->bci)
         && take_reference (&line, &call->callee) && take_index (&line, &code_size)
         && take_word (&line, "weight:") && take_weight (&line, &call->weight) && take_end (&line);
}

gboolean
hl_jikes_parse_advice (const char *line, HlJavaMethodName *method, const char **compiler)
{
  static const char *const levels[] = { "opt0", "opt1", "opt2", "opt3" };
  enum
  {
    BASELINE = 1,
    OPTIMIZING = 3,
    JNI = 4,
  };
  guint32 tier, level;

  if (!take_method (&line, FALSE, BLANKS "\n", method) || !take_index (&line, &tier)
      || !take_index (&line, &level) || !take_end (&line))
    return FALSE;

  if (tier == OPTIMIZING && level < G_N_ELEMENTS (levels))
    *compiler = levels[level];
  else
    *compiler = tier == BASELINE ? "baseline" : tier == JNI ? "jni" : NULL;
  return TRUE;
}

static HlJikesFileKind
detect_line (const char *line)
{
  const char *at = line, *compiler;
  HlJavaMethodName method;
  guint64 n_counters;

  if (take_word (&at, "M") && take_number (&at, G_MAXUINT64, &n_counters)
      && (take_word (&at, "<") || take_word (&at, "{")))
    return HL_JIKES_EDGE_COUNTS;

  at = line;
  if (take_word (&at, "CallSite") && take_word (&at, "<"))
    return HL_JIKES_CALL_GRAPH;

  return hl_jikes_parse_advice (line, &method, &compiler) ? HL_JIKES_ADVICE : HL_JIKES_UNKNOWN;
}

HlJikesFileKind
hl_jikes_detect (const char *head)
{
  HlJikesFileKind kind = HL_JIKES_UNKNOWN;

  for (int i = 0; i < LINES_TO_DETECT && kind == HL_JIKES_UNKNOWN; i++)
    {
      head += strspn (head, BLANKS "\n");
      kind = detect_line (head);
      head += strcspn (head, "\n");
    }
  return kind;
}
