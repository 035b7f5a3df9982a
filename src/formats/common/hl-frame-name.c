#include "formats/common/hl-frame-name.h"

#include <string.h>

typedef struct
{
  char *name;
  char *file;
  guint32 line;
  guint32 column;
  gboolean is_definition; /* the place is where the function starts */
} Parts;

/* Cuts ":123" off the end of TEXT. */
static gboolean
cut_number (char *text, guint32 *number)
{
  char *colon = strrchr (text, ':');
  guint64 value;

  if (colon == NULL || colon == text
      || !g_ascii_string_to_unsigned (colon + 1, 10, 0, HL_MAX_SOURCE_LINE, &value, NULL))
    return FALSE;
  *colon = '\0';
  *number = (guint32)value;
  return TRUE;
}

static gboolean
looks_like_file (const char *text)
{
  const char *dot = strrchr (text, '.');

  return text[0] == '<'
         || (dot != NULL && dot > text && g_ascii_isalpha (dot[1])
             && dot[1 + strspn (dot + 1, G_CSET_a_2_z G_CSET_DIGITS)] == '\0');
}

/* V8: "JS:*render /srv/view.js:8:16". The mark after the colon is the tier. */
static gboolean
split_v8 (char *text, Parts *parts)
{
  static const char *const kinds[]
      = { "JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:" };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_has_prefix (text, kinds[i]) && text[strlen (kinds[i])] != ':')
      {
        char *name = text + strlen (kinds[i]);
        char *space;

        name += strspn (name, "*~^+'");
        space = strstr (name, " /") ?: strrchr (name, ' ');
        parts->name = name;
        if (space != NULL && cut_number (space + 1, &parts->line))
          {
            parts->column = parts->line;
            cut_number (space + 1, &parts->line);
            *space = '\0';
            parts->file = space + 1 + (g_str_has_prefix (space + 1, "file://") ? 7 : 0);
            parts->is_definition = TRUE;
          }
        if (*parts->name == '\0')
          parts->name = (char *)"(anonymous)";
        return TRUE;
      }
  return FALSE;
}

/* py-spy: "work (a.py:4)", or "work (a.py)" with --nolineno. */
static gboolean
split_py_spy (char *text, Parts *parts)
{
  char *open = strstr (text, " (");
  g_autofree char *file = NULL;

  if (open == NULL || open == text || !g_str_has_suffix (open, ")"))
    return FALSE;
  file = g_strndup (open + 2, strlen (open + 2) - 1);
  if (!cut_number (file, &parts->line) && !g_str_has_suffix (file, ".py")
      && !g_str_has_prefix (file, "<frozen "))
    return FALSE;
  *open = '\0';
  parts->file = open + 2;
  parts->file[strlen (file)] = '\0';
  return TRUE;
}

/* rbspy: "work - /srv/app.rb:5", or "sleep [c function] - (unknown)". */
static gboolean
split_rbspy (char *text, Parts *parts)
{
  char *dash = strstr (text, " - ");

  if (dash == NULL
      || (!g_str_has_prefix (dash + 3, "(unknown)") && !g_str_has_suffix (dash, ".rb")
          && !cut_number (dash + 3, &parts->line)))
    return FALSE;
  *dash = '\0';
  if (!g_str_has_prefix (dash + 3, "(unknown)"))
    parts->file = dash + 3;
  return TRUE;
}

/* Austin: "/srv/a.py:work:4". */
static gboolean
split_austin (char *text, Parts *parts)
{
  g_autofree char *copy = strchr (text, ':') != NULL ? g_strdup (text) : NULL;
  guint32 line;
  char *colon;

  if (copy == NULL || !cut_number (copy, &line) || (colon = strrchr (copy, ':')) == NULL
      || colon[1] == '\0')
    return FALSE;
  *colon = '\0';
  if (!looks_like_file (copy))
    return FALSE;
  cut_number (text, &parts->line);
  text[colon - copy] = '\0';
  parts->file = text;
  parts->name = text + (colon - copy) + 1;
  return TRUE;
}

/* Python's own perf support: "py::work:/srv/a.py". */
static gboolean
split_python_trampoline (char *text, Parts *parts)
{
  char *colon = g_str_has_prefix (text, "py::") ? strchr (text + 4, ':') : NULL;

  if (colon == NULL || colon[1] == ':' || !looks_like_file (colon + 1))
    return FALSE;
  *colon = '\0';
  parts->name = text + 4;
  parts->file = colon + 1;
  return TRUE;
}

/* FlameGraph's and async-profiler's "_[j]". Gives its letter, or 0. */
static char
cut_mark (char *text)
{
  gsize length = strlen (text);

  if (length <= 4 || strncmp (text + length - 4, "_[", 2) != 0 || text[length - 1] != ']'
      || strchr ("jik01", text[length - 2]) == NULL)
    return '\0';
  text[length - 4] = '\0';
  return text[length - 2];
}

static void
cut_dotnet_tier (char *text)
{
  static const char *const tiers[] = { "[Tier",          "[Optimized", "[QuickJitted]",
                                       "[MinOptJitted]", "[PreJIT]",   "[InstrumentedTier" };
  char *open = strrchr (text, '[');

  for (gsize i = 0; i < G_N_ELEMENTS (tiers) && open != NULL && open > text; i++)
    if (open[-1] == ')' && g_str_has_prefix (open, tiers[i]))
      *open = '\0';
}

HlNamedFrame
hl_frame_name_add (HlBuilder *builder, char *text, guint32 object)
{
  char mark = cut_mark (text);
  Parts parts = { text };
  guint32 function;

  if (!split_v8 (text, &parts) && !split_py_spy (text, &parts) && !split_rbspy (text, &parts)
      && !split_python_trampoline (text, &parts) && !split_austin (text, &parts))
    cut_dotnet_tier (text);

  function = hl_builder_add_function_at (
      builder, hl_builder_intern (builder, parts.name, -1),
      parts.file != NULL ? hl_builder_intern (builder, parts.file, -1) : HL_NONE,
      mark == 'k' ? hl_builder_intern (builder, HL_KERNEL_OBJECT, -1) : object,
      parts.is_definition ? parts.line : 0, parts.column);
  if (g_str_equal (parts.name, "[unknown]"))
    hl_builder_set_function_other (builder, function);
  return (HlNamedFrame){ function, parts.line, mark == 'i' };
}

/* PHP writes "Class->method", and C++ has "operator->" and "-> int". */
char *
hl_frame_name_find_arrow (char *text)
{
  char *arrow = strstr (text, "->");

  return arrow != NULL && g_strstr_len (text, arrow - text, "::") != NULL
                 && strstr (arrow, "::") != NULL && strpbrk (text, " (") == NULL
                 && strstr (text, "operator->") == NULL
             ? arrow
             : NULL;
}

gboolean
hl_object_is_jit (const char *object)
{
  const char *name = object != NULL ? strrchr (object, '/') : NULL;

  name = name != NULL ? name + 1 : object;
  return name != NULL
         && ((g_str_has_prefix (name, "perf-") && g_str_has_suffix (name, ".map"))
             || (g_str_has_prefix (name, "jitted-") && g_str_has_suffix (name, ".so"))
             || g_str_has_prefix (object, HL_JIT_OBJECT));
}

void
hl_frame_name_add_compiled (HlBuilder *builder, const char *symbol, GArray *frames)
{
  guint32 home = hl_builder_intern (builder, HL_JIT_OBJECT, -1);
  g_autofree char *chain = g_strdup (symbol);

  for (char *piece = chain, *arrow = chain; arrow != NULL; piece = arrow != NULL ? arrow + 2 : NULL)
    {
      HlNamedFrame frame;

      if ((arrow = hl_frame_name_find_arrow (piece)) != NULL)
        *arrow = '\0';
      frame = hl_frame_name_add (builder, piece, home);
      frame.is_inlined = piece > chain;
      g_array_append_val (frames, frame);
    }
}
