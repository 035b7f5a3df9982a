#include "formats/perf/hl-perf-overloads.h"

#include <string.h>

#include "formats/perf/hl-perf-tools.h"
#include "profile/hl-function-names.h"

typedef struct _Symbol
{
  guint64 address;
  char *parameters;
  struct _Symbol *next; /* of the same name */
} Symbol;

struct _HlPerfOverloads
{
  GHashTable *by_name;
  GPtrArray *symbols;
};

static void
free_symbol (gpointer data)
{
  g_free (((Symbol *)data)->parameters);
  g_free (data);
}

/* A template's name starts with its return type, which perf leaves out too. */
static const char *
skip_return_type (const char *name)
{
  const char *start = name;
  int depth = 0;

  if (!g_str_has_suffix (name, ">"))
    return name;
  for (const char *at = name; *at != '\0' && !(depth == 0 && g_str_has_prefix (at, "operator"));
       at++)
    if (*at == '<' || *at == '(')
      depth++;
    else if (*at == '>' || *at == ')')
      depth--;
    else if (*at == ' ' && depth == 0)
      start = at + 1;
  return start;
}

/* LINE is "ADDRESS TYPE NAME(PARAMETERS) const", perhaps with "@VERSION" or " [clone .cold]". */
static void
add_symbol (HlPerfOverloads *self, char *line)
{
  char *type;
  guint64 address = g_ascii_strtoull (line, &type, 16);
  g_autofree char *stem = NULL;
  const char *open, *end, *name;
  char *clone;
  Symbol *symbol;

  if (strlen (type) < 4 || strchr ("TtWwi", type[1]) == NULL)
    return;
  line = type + 3;
  line[strcspn (line, "@")] = '\0';
  if ((clone = strstr (line, " [clone ")) != NULL)
    *clone = '\0';
  if ((open = hl_name_find_parameters (line, strlen (line), &end)) == NULL)
    return;

  stem = g_strndup (line, (gsize)(open - line));
  name = skip_return_type (stem);
  symbol = g_new (Symbol, 1);
  *symbol = (Symbol){ address, g_strdup (open), g_hash_table_lookup (self->by_name, name) };
  g_ptr_array_add (self->symbols, symbol);
  g_hash_table_insert (self->by_name, g_strdup (name), symbol);
}

/* FALSE if the table is empty. */
static gboolean
read_table (HlPerfOverloads *self,
            const char *object,
            gboolean is_dynamic,
            GCancellable *cancellable)
{
  const char *command[] = {
    "nm", "--demangle", "--defined-only", "--no-sort", is_dynamic ? "--dynamic" : NULL, NULL
  };
  g_autoptr (HlPerfTool) nm = hl_perf_tool_start (command, object, cancellable);
  gboolean has_symbols = FALSE;
  char *line;

  while (nm != NULL && (line = hl_perf_tool_read_line (nm)) != NULL)
    {
      add_symbol (self, line);
      g_free (line);
      has_symbols = TRUE;
    }
  return has_symbols;
}

HlPerfOverloads *
hl_perf_overloads_read (const char *object, GCancellable *cancellable)
{
  HlPerfOverloads *self = g_new (HlPerfOverloads, 1);

  self->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->symbols = g_ptr_array_new_with_free_func (free_symbol);
  if (!read_table (self, object, FALSE, cancellable))
    read_table (self, object, TRUE, cancellable);
  return self;
}

void
hl_perf_overloads_free (HlPerfOverloads *self)
{
  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->symbols);
  g_free (self);
}

const char *
hl_perf_overloads_find (const HlPerfOverloads *self, const char *name, guint64 entry)
{
  const Symbol *first = g_hash_table_lookup (self->by_name, name);
  const char *found = NULL;
  gboolean is_overloaded = FALSE;

  for (const Symbol *symbol = first; symbol != NULL; symbol = symbol->next)
    {
      is_overloaded |= !g_str_equal (symbol->parameters, first->parameters);
      if ((symbol->address ^ entry) & HL_PAGE_BITS)
        continue;
      if (found != NULL && !g_str_equal (found, symbol->parameters))
        return NULL;
      found = symbol->parameters;
    }
  return is_overloaded ? found : NULL;
}
