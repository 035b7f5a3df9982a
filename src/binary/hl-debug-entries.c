#include "binary/hl-debug-entries.h"

#include <dwarf.h>

#include "binary/hl-demangle.h"

#define MAX_REFERENCES 16

struct _HlDebugEntries
{
  GHashTable *children; /* GArray, by the address of the parent */
};

HlDebugEntries *
hl_debug_entries_new (void)
{
  HlDebugEntries *self = g_new (HlDebugEntries, 1);

  self->children = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  return self;
}

void
hl_debug_entries_free (HlDebugEntries *self)
{
  g_hash_table_unref (self->children);
  g_free (self);
}

void
hl_debug_entry_follow (Dwarf_Die *die, unsigned int attribute)
{
  Dwarf_Attribute reference;
  Dwarf_Die next;

  for (guint i = 0; i < MAX_REFERENCES
                    && dwarf_formref_die (dwarf_attr (die, attribute, &reference), &next) != NULL;
       i++)
    *die = next;
}

const char *
hl_debug_entry_get_text (Dwarf_Die *die, unsigned int attribute)
{
  Dwarf_Attribute text;

  return dwarf_formstring (dwarf_attr_integrate (die, attribute, &text));
}

gboolean
hl_debug_entry_is_namespace (Dwarf_Die *die)
{
  return dwarf_tag (die) == DW_TAG_namespace || dwarf_tag (die) == DW_TAG_module;
}

/* Gives the zero that ends the children, or NULL if that is not known. LLVM does not say where an
 * entry's sibling is, so libdw would read all that is in a namespace once for each level around
 * it. Such a namespace is listed on the way instead, and the walk goes on behind it. */
static guint8 *
add_children (HlDebugEntries *self, Dwarf_Die *parent, guint depth)
{
  GArray *children = g_array_new (FALSE, FALSE, sizeof (Dwarf_Die));
  Dwarf_Die die, next;

  g_hash_table_insert (self->children, parent->addr, children);
  if (depth == HL_MAX_ENTRY_NESTING || dwarf_child (parent, &die) != 0)
    return NULL;
  for (;; die = next)
    {
      guint8 *end = hl_debug_entry_is_namespace (&die) && !dwarf_hasattr (&die, DW_AT_sibling)
                            && !g_hash_table_contains (self->children, die.addr)
                        ? add_children (self, &die, depth + 1)
                        : NULL;
      int status;

      g_array_append_val (children, die);
      if (end == NULL && (status = dwarf_siblingof (&die, &next)) != 0)
        return status > 0 ? next.addr : NULL;
      if (end == NULL)
        continue;
      if (dwarf_die_addr_die (dwarf_cu_getdwarf (die.cu), end + 1, &next) == NULL
          || next.cu != die.cu)
        return NULL;
      if (end[1] == 0)
        return end + 1;
    }
}

GArray *
hl_debug_entries_list (HlDebugEntries *self, Dwarf_Die *parent)
{
  if (!g_hash_table_contains (self->children, parent->addr))
    add_children (self, parent, 0);
  return g_hash_table_lookup (self->children, parent->addr);
}

/* Entries do not know their parents, but each lies between its parent and that one's next sibling.
 * This gives the child of PARENT that is or holds DIE; NULL if there is none. */
static Dwarf_Die *
find_holder (HlDebugEntries *self, Dwarf_Die *parent, const Dwarf_Die *die)
{
  GArray *children = hl_debug_entries_list (self, parent);
  guint low = 0;

  for (guint high = children->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (children, Dwarf_Die, middle).addr <= die->addr)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 ? &g_array_index (children, Dwarf_Die, low - 1) : NULL;
}

static gboolean
is_type (int tag)
{
  return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

/* Appends "outer::inner::" for the scopes between UNIT and DECLARATION. */
static void
append_scopes (HlDebugEntries *self, GString *name, Dwarf_Die *unit, Dwarf_Die *declaration)
{
  Dwarf_Die *die = unit;
  int line = 0;

  for (guint depth = 0; depth < HL_MAX_ENTRY_NESTING; depth++)
    {
      int tag;

      die = find_holder (self, die, declaration);
      if (die == NULL || die->addr == declaration->addr)
        break;
      tag = dwarf_tag (die);
      if (tag != DW_TAG_lexical_block && dwarf_diename (die) != NULL)
        g_string_append_printf (name, "%s::", dwarf_diename (die));
      else if (tag == DW_TAG_namespace)
        g_string_append (name, "(anonymous namespace)::");
      else if (is_type (tag)
               && (dwarf_decl_line (die, &line) == 0 || dwarf_decl_line (declaration, &line) == 0))
        g_string_append_printf (name, "{lambda at line %d}::", line);
    }
}

char *
hl_debug_entries_name_function (HlDebugEntries *self, Dwarf_Die *die)
{
  const char *symbol = hl_debug_entry_get_text (die, DW_AT_linkage_name)
                           ?: hl_debug_entry_get_text (die, DW_AT_MIPS_linkage_name);
  char *demangled = symbol != NULL ? hl_demangle (symbol) : NULL;
  Dwarf_Die declaration = *die, unit;
  GString *name;
  int language;

  if (demangled != NULL || dwarf_diename (die) == NULL)
    return demangled ?: g_strdup (symbol);

  /* C++ and Rust functions that no other file can call may have no mangled name. */
  name = g_string_new (NULL);
  hl_debug_entry_follow (&declaration, DW_AT_specification);
  language
      = dwarf_diecu (&declaration, &unit, NULL, NULL) != NULL ? dwarf_srclang (&unit) : DW_LANG_C;
  if (language != DW_LANG_C89 && language != DW_LANG_C && language != DW_LANG_C99
      && language != DW_LANG_C11 && language != DW_LANG_Go)
    append_scopes (self, name, &unit, &declaration);
  return g_string_free (g_string_append (name, dwarf_diename (die)), FALSE);
}
