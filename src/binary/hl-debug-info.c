#include "binary/hl-debug-info.h"

#include <dwarf.h>

#include "base/hl-text.h"
#include "base/hl-types.h"
#include "binary/hl-demangle.h"
#include "binary/hl-elf-search.h"
#include "binary/hl-ranges.h"

/* Of debug entries, and of references from one to the next. */
#define MAX_NESTING 500
#define MAX_REFERENCES 16

typedef enum
{
  UNREAD,
  READ,
  READ_DEEPLY, /* of a unit: with the functions inside functions */
} Progress;

/* A unit, a function or an inlined call. */
typedef struct _Scope
{
  Dwarf_Die die;
  struct _Scope *caller; /* of an inlined call */
  HlRanges inner;        /* a unit's functions, or all the calls inlined into a function */
  Progress progress;
  gboolean is_described;
  HlSourceFrame call; /* its own function, and the place that calls it */
  gboolean has_build;
  HlBuild build; /* of a unit */
} Scope;

struct _HlDebugInfo
{
  HlRanges units;
  GPtrArray *scopes; /* the units come first */
  guint n_units;
  GHashTable *functions; /* by the address of the entry that defines them */
  GHashTable *paths;     /* by libdw's text */
  GStringChunk *texts;
  gboolean lacks_supplement;
  gboolean lacks_split_unit;
};

static void
scope_free (gpointer scope)
{
  hl_ranges_clear (&((Scope *)scope)->inner);
  g_free (scope);
}

/* NULL if DIE has no code. Later scopes lie inside earlier ones, and so rank higher. */
static Scope *
add_scope (HlDebugInfo *self, HlRanges *ranges, Dwarf_Die *die, Scope *caller)
{
  guint32 index = self->scopes->len;
  Dwarf_Addr base, start, end;
  Scope *scope = NULL;

  for (ptrdiff_t at = 0; (at = dwarf_ranges (die, at, &base, &start, &end)) > 0;)
    {
      /* Linkers move the code that they drop to the start of memory. */
      if (start <= 1)
        continue;
      if (scope == NULL)
        {
          scope = g_new (Scope, 1);
          *scope = (Scope){ *die, caller };
          g_ptr_array_add (self->scopes, scope);
        }
      hl_ranges_add (ranges, (HlRange){ start, end, index, caller != NULL ? index : 0 });
    }
  return scope;
}

static Scope *
find_scope (HlDebugInfo *self, HlRanges *ranges, guint64 address)
{
  const HlRange *range = hl_ranges_find (ranges, address);

  return range != NULL ? g_ptr_array_index (self->scopes, range->value) : NULL;
}

HlDebugInfo *
hl_debug_info_new (HlElf *elf)
{
  g_autoptr (HlElfSearch) search = hl_elf_search_new (NULL);
  g_autoptr (HlDebugInfo) self = g_new0 (HlDebugInfo, 1);
  Dwarf_CU *unit = NULL;
  Dwarf_Die die;
  Dwarf *dwarf;

  hl_elf_search_add_supplement (search, elf);
  self->lacks_supplement = (elf->supplement == NULL || hl_elf_get_dwarf (elf->supplement) == NULL)
                           && hl_elf_get_supplement_link (elf, NULL) != NULL;
  dwarf = hl_elf_has_debug_info (elf) ? hl_elf_get_dwarf (elf) : NULL;
  self->scopes = g_ptr_array_new_with_free_func (scope_free);
  self->functions = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->paths = g_hash_table_new (NULL, NULL);
  self->texts = g_string_chunk_new (4096);
  /* Clang writes no .debug_aranges, so ask each unit. */
  while (dwarf != NULL && dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
    if (die.addr != NULL)
      add_scope (self, &self->units, &die, NULL);
  self->n_units = self->scopes->len;
  return self->n_units > 0 ? g_steal_pointer (&self) : NULL;
}

void
hl_debug_info_free (HlDebugInfo *self)
{
  hl_ranges_clear (&self->units);
  g_ptr_array_unref (self->scopes);
  g_hash_table_unref (self->functions);
  g_hash_table_unref (self->paths);
  g_string_chunk_free (self->texts);
  g_free (self);
}

gboolean
hl_debug_info_lacks_files (const HlDebugInfo *self)
{
  return self->lacks_supplement || self->lacks_split_unit;
}

static gboolean
is_type (int tag)
{
  return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

static void
add_functions (HlDebugInfo *self, Scope *unit, Dwarf_Die *parent, guint depth)
{
  Dwarf_Die die;

  if (depth == MAX_NESTING || dwarf_child (parent, &die) != 0)
    return;
  do
    {
      int tag = dwarf_tag (&die);

      /* Most are declarations, which this tells without reading them. */
      if (tag == DW_TAG_subprogram
          && (dwarf_hasattr (&die, DW_AT_low_pc) || dwarf_hasattr (&die, DW_AT_ranges)))
        add_scope (self, &unit->inner, &die, NULL);
      if (tag == DW_TAG_namespace || tag == DW_TAG_module || unit->progress == READ_DEEPLY)
        add_functions (self, unit, &die, depth + 1);
    }
  while (dwarf_siblingof (&die, &die) == 0);
}

static void
add_calls (HlDebugInfo *self, Scope *function, Scope *caller, Dwarf_Die *parent, guint depth)
{
  Dwarf_Die die;

  if (depth == MAX_NESTING || dwarf_child (parent, &die) != 0)
    return;
  do
    {
      int tag = dwarf_tag (&die);
      Scope *inner = tag == DW_TAG_inlined_subroutine
                         ? add_scope (self, &function->inner, &die, caller)
                         : NULL;

      if (inner != NULL || tag == DW_TAG_lexical_block || tag == DW_TAG_try_block
          || tag == DW_TAG_catch_block)
        add_calls (self, function, inner ?: caller, &die, depth + 1);
    }
  while (dwarf_siblingof (&die, &die) == 0);
}

/* With -gsplit-dwarf, the entries are in another file. */
static Dwarf_Die
get_entries (HlDebugInfo *self, Scope *unit)
{
  Dwarf_Die split = { 0 };
  guint8 type = 0;

  dwarf_cu_info (unit->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
  self->lacks_split_unit |= type == DW_UT_skeleton && split.addr == NULL;
  return split.addr != NULL ? split : unit->die;
}

static Scope *
find_function (HlDebugInfo *self, Scope *unit, guint64 address)
{
  Scope *function;

  while ((function = find_scope (self, &unit->inner, address)) == NULL
         && unit->progress != READ_DEEPLY)
    {
      Dwarf_Die entries = get_entries (self, unit);

      unit->progress++;
      add_functions (self, unit, &entries, 0);
    }
  if (function != NULL && function->progress == UNREAD && !self->lacks_supplement)
    {
      function->progress = READ;
      add_calls (self, function, function, &function->die, 0);
    }
  return function;
}

static const char *
get_text (Dwarf_Die *die, unsigned int name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

/* NAME is from the line table of UNIT. A reproducible build leaves the result relative. */
static const char *
complete_path (HlDebugInfo *self, Dwarf_Die *unit, const char *name)
{
  const char *path = name != NULL ? g_hash_table_lookup (self->paths, name) : NULL, *folder;
  g_autofree char *whole = NULL;
  g_autofree char *plain = NULL;

  if (path != NULL || name == NULL || g_str_has_suffix (name, ">") || g_str_equal (name, "???"))
    return path;
  folder = get_text (unit, DW_AT_comp_dir);
  if (folder == NULL || *name == '/'
      || (g_str_has_prefix (name, folder) && name[strlen (folder)] == '/'))
    whole = g_strdup (name);
  else
    whole = g_build_filename (folder, name, NULL);
  plain = g_canonicalize_filename (whole, "/");
  path = g_string_chunk_insert_const (self->texts, plain + (*whole != '/'));
  g_hash_table_insert (self->paths, (gpointer)name, (gpointer)path);
  return path;
}

/* The number is of a file of the attribute's own unit, which under LTO is not that of the code. */
static const char *
get_file (HlDebugInfo *self, Dwarf_Attribute *attribute)
{
  Dwarf_Files *files;
  Dwarf_Word number;
  Dwarf_Die unit;

  if (dwarf_formudata (attribute, &number) != 0
      || dwarf_cu_die (attribute->cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) == NULL
      || dwarf_getsrcfiles (&unit, &files, NULL) != 0)
    return NULL;
  return complete_path (self, &unit, dwarf_filesrc (files, number, NULL, NULL));
}

static void
follow (Dwarf_Die *die, unsigned int name)
{
  Dwarf_Attribute attribute;
  Dwarf_Die next;

  for (guint i = 0;
       i < MAX_REFERENCES && dwarf_formref_die (dwarf_attr (die, name, &attribute), &next) != NULL;
       i++)
    *die = next;
}

/* Appends "outer::inner::" for the scopes around DECLARATION. Entries do not know their parents,
 * but each lies between its parent and that one's next sibling. */
static void
append_scopes (GString *name, Dwarf_Die *declaration)
{
  Dwarf_Die die, next;
  int line = 0;

  if (dwarf_diecu (declaration, &die, NULL, NULL) == NULL)
    return;
  for (guint depth = 0; depth < MAX_NESTING && dwarf_child (&die, &die) == 0; depth++)
    {
      int tag;

      while (dwarf_siblingof (&die, &next) == 0 && next.addr <= declaration->addr)
        die = next;
      if (die.addr >= declaration->addr)
        break;
      tag = dwarf_tag (&die);
      if (tag != DW_TAG_lexical_block && dwarf_diename (&die) != NULL)
        g_string_append_printf (name, "%s::", dwarf_diename (&die));
      else if (tag == DW_TAG_namespace)
        g_string_append (name, "(anonymous namespace)::");
      else if (is_type (tag)
               && (dwarf_decl_line (&die, &line) == 0 || dwarf_decl_line (declaration, &line) == 0))
        g_string_append_printf (name, "{lambda at line %d}::", line);
    }
}

static char *
name_function (Dwarf_Die *die)
{
  const char *symbol
      = get_text (die, DW_AT_linkage_name) ?: get_text (die, DW_AT_MIPS_linkage_name);
  char *demangled = symbol != NULL ? hl_demangle (symbol) : NULL;
  Dwarf_Die declaration = *die, unit;
  GString *name;
  int language;

  if (demangled != NULL || dwarf_diename (die) == NULL)
    return demangled ?: g_strdup (symbol);

  /* C++ and Rust functions that no other file can call may have no mangled name. */
  name = g_string_new (NULL);
  follow (&declaration, DW_AT_specification);
  language = dwarf_srclang (dwarf_diecu (&declaration, &unit, NULL, NULL));
  if (language != DW_LANG_C89 && language != DW_LANG_C && language != DW_LANG_C99
      && language != DW_LANG_C11 && language != DW_LANG_Go)
    append_scopes (name, &declaration);
  return g_string_free (g_string_append (name, dwarf_diename (die)), FALSE);
}

static const HlSourceFunction *
describe_function (HlDebugInfo *self, Dwarf_Die die)
{
  HlSourceFunction *function;
  g_autofree char *name = NULL;
  Dwarf_Attribute attribute;

  follow (&die, DW_AT_abstract_origin);
  function = g_hash_table_lookup (self->functions, die.addr);
  if (function != NULL)
    return function;

  name = name_function (&die);
  function = g_new (HlSourceFunction, 1);
  function->name = name != NULL ? g_string_chunk_insert (self->texts, name) : NULL;
  function->file = get_file (self, dwarf_attr_integrate (&die, DW_AT_decl_file, &attribute));
  g_hash_table_insert (self->functions, die.addr, function);
  return function;
}

static const HlSourceFrame *
describe_call (HlDebugInfo *self, Scope *scope)
{
  Dwarf_Attribute attribute;
  Dwarf_Word line = 0;

  if (!scope->is_described)
    {
      scope->is_described = TRUE;
      dwarf_formudata (dwarf_attr (&scope->die, DW_AT_call_line, &attribute), &line);
      scope->call = (HlSourceFrame){
        describe_function (self, scope->die),
        get_file (self, dwarf_attr (&scope->die, DW_AT_call_file, &attribute)),
        (guint32)line,
      };
    }
  return &scope->call;
}

guint
hl_debug_info_find (HlDebugInfo *self, guint64 address, GArray *frames)
{
  Scope *unit = find_scope (self, &self->units, address), *scope;
  guint first = frames->len;
  HlSourceFrame frame = { 0 };
  Dwarf_Line *row;
  int line;

  if (unit == NULL)
    return 0;
  row = dwarf_getsrc_die (&unit->die, address);
  if (row != NULL && dwarf_lineno (row, &line) == 0 && line > 0)
    frame
        = (HlSourceFrame){ NULL, complete_path (self, &unit->die, dwarf_linesrc (row, NULL, NULL)),
                           line };

  scope = find_function (self, unit, address);
  if (scope != NULL)
    scope = find_scope (self, &scope->inner, address) ?: scope;
  do
    {
      HlSourceFrame call = scope != NULL ? *describe_call (self, scope) : (HlSourceFrame){ 0 };

      frame.function = call.function;
      if (frame.file == NULL)
        frame.line = 0;
      g_array_insert_val (frames, first, frame);
      frame = call;
    }
  while (scope != NULL && (scope = scope->caller) != NULL);
  return frames->len - first;
}

static HlBuild
get_build (HlDebugInfo *self, Scope *unit)
{
  if (!unit->has_build)
    {
      Dwarf_Die entries = get_entries (self, unit);

      unit->has_build = TRUE;
      unit->build = hl_build_of_unit (&entries);
    }
  return unit->build;
}

HlBuild
hl_debug_info_get_build (HlDebugInfo *self, guint64 address, const char *file)
{
  Scope *unit = address != HL_NO_ADDRESS ? find_scope (self, &self->units, address) : NULL;
  g_autofree char *plain = g_canonicalize_filename (file ?: "/", "/");
  HlBuild build = { 0 };

  if (address != HL_NO_ADDRESS)
    return unit != NULL ? get_build (self, unit) : build;
  for (guint i = 0; i < self->n_units && file != NULL; i++)
    {
      const char *path;

      unit = self->scopes->pdata[i];
      path = complete_path (self, &unit->die, dwarf_diename (&unit->die));
      if (path != NULL && hl_path_ends_with (plain, path))
        return get_build (self, unit);
    }
  for (guint i = 0; i < self->n_units && (i == 0 || build.is_unoptimized); i++)
    build = get_build (self, self->scopes->pdata[i]);
  return build;
}
