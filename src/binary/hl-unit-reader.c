#include "binary/hl-unit-reader.h"

#include <dwarf.h>

#include "base/hl-index-table.h"
#include "binary/hl-debug-entries.h"

/* Of entries, after which their pages are given back. One look may map megabytes around it. */
#define STRETCH (8 << 20)

/* How far a unit was searched for functions. GCC puts nearly all at the top. */
typedef enum
{
  UNREAD,
  READ,
  READ_NAMESPACES,
  READ_FUNCTIONS, /* for those inside them, such as lambdas */
  READ_DEEPLY,    /* types too */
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

struct _HlSourceNames
{
  GMutex lock;
  HlIndexTable entries; /* see identify () */
  GPtrArray *functions; /* of each of those */
  GStringChunk *texts;
  gboolean lacks_split_unit;
};

struct _HlUnitReader
{
  HlElf *elf;
  Dwarf *dwarf; /* NULL if it cannot be read */
  HlSourceNames *names;
  gboolean with_calls;
  HlDebugEntries *entries;
  GPtrArray *scopes;
  GHashTable *units; /* Scope, by offset */
  GHashTable *paths; /* by libdw's text */
  gsize n_rows;
  Dwarf_Off passed; /* libdw knows the units up to here */
};

HlSourceNames *
hl_source_names_new (void)
{
  HlSourceNames *self = g_new0 (HlSourceNames, 1);

  g_mutex_init (&self->lock);
  self->functions = g_ptr_array_new_with_free_func (g_free);
  self->texts = g_string_chunk_new (4096);
  return self;
}

void
hl_source_names_free (HlSourceNames *self)
{
  g_mutex_clear (&self->lock);
  hl_index_table_clear (&self->entries);
  g_ptr_array_unref (self->functions);
  g_string_chunk_free (self->texts);
  g_free (self);
}

gboolean
hl_source_names_lack_split_unit (HlSourceNames *self)
{
  return g_atomic_int_get (&self->lacks_split_unit);
}

static const char *
keep_path (HlSourceNames *self, const char *path)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_string_chunk_insert_const (self->texts, path);
}

static const HlSourceFunction *
look_up_function (HlSourceNames *self, HlIndexKey entry)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint32 index = hl_index_table_find (&self->entries, entry.first, entry.second);

  return index != HL_NONE ? g_ptr_array_index (self->functions, index) : NULL;
}

/* Another reader may have been first. */
static const HlSourceFunction *
keep_function (HlSourceNames *self, HlIndexKey entry, const char *name, const char *file)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint32 index = hl_index_table_intern (&self->entries, entry.first, entry.second);

  if (index == self->functions->len)
    {
      HlSourceFunction function
          = { name != NULL ? g_string_chunk_insert (self->texts, name) : NULL, file };

      g_ptr_array_add (self->functions, g_memdup2 (&function, sizeof function));
    }
  return g_ptr_array_index (self->functions, index);
}

static void
scope_free (gpointer scope)
{
  hl_ranges_clear (&((Scope *)scope)->inner);
  g_free (scope);
}

HlUnitReader *
hl_unit_reader_new (const HlElf *elf, HlSourceNames *names, gboolean with_calls)
{
  HlUnitReader *self = g_new0 (HlUnitReader, 1);

  self->elf = hl_elf_reopen (elf);
  self->dwarf = self->elf != NULL ? hl_elf_get_dwarf (self->elf) : NULL;
  self->names = names;
  self->with_calls = with_calls;
  self->entries = hl_debug_entries_new ();
  self->scopes = g_ptr_array_new_with_free_func (scope_free);
  self->units = g_hash_table_new (NULL, NULL);
  self->paths = g_hash_table_new (NULL, NULL);
  return self;
}

void
hl_unit_reader_free (HlUnitReader *self)
{
  g_hash_table_unref (self->paths);
  g_hash_table_unref (self->units);
  g_ptr_array_unref (self->scopes);
  hl_debug_entries_free (self->entries);
  g_clear_pointer (&self->elf, hl_elf_free);
  g_free (self);
}

gsize
hl_unit_reader_count_rows (const HlUnitReader *self)
{
  return self->n_rows;
}

/* FALSE if DIE has no code. */
static gboolean
add_ranges (HlRanges *ranges, Dwarf_Die *die, guint32 value, guint32 rank)
{
  Dwarf_Addr base, start, end;
  gboolean has_code = FALSE;

  for (ptrdiff_t at = 0; (at = dwarf_ranges (die, at, &base, &start, &end)) > 0;)
    /* Linkers move the code that they drop to the start of memory. */
    if (start > 1)
      {
        hl_ranges_add (ranges, (HlRange){ start, end, value, rank });
        has_code = TRUE;
      }
  return has_code;
}

/* libdw passes the header of each unit on its way to OFFSET. */
static void
advance (HlUnitReader *self, Dwarf_Off offset)
{
  Dwarf_Die die;

  while (self->passed + STRETCH < offset)
    {
      dwarf_offdie (self->dwarf, self->passed += STRETCH, &die);
      hl_elf_release_pages (self->elf);
    }
}

/* Clang writes no .debug_aranges, so each unit is asked. */
GArray *
hl_unit_reader_list_units (HlUnitReader *self, HlRanges *ranges)
{
  GArray *units = g_array_new (FALSE, FALSE, sizeof (Dwarf_Off));
  Dwarf_CU *unit = NULL;
  Dwarf_Die die;

  while (self->dwarf != NULL
         && dwarf_get_units (self->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
    if (die.addr != NULL && add_ranges (ranges, &die, units->len, 0))
      {
        g_array_append_vals (units, &(Dwarf_Off){ dwarf_dieoffset (&die) }, 1);
        advance (self, dwarf_dieoffset (&die));
      }
  return units;
}

static Scope *
keep_scope (HlUnitReader *self, const Dwarf_Die *die, Scope *caller)
{
  Scope *scope = g_memdup2 (&(Scope){ *die, caller }, sizeof (Scope));

  g_ptr_array_add (self->scopes, scope);
  return scope;
}

/* NULL if DIE has no code. Later calls lie inside earlier ones, and so rank higher. */
static Scope *
add_scope (HlUnitReader *self, Scope *outer, Dwarf_Die *die, Scope *caller)
{
  guint32 index = self->scopes->len;

  return add_ranges (&outer->inner, die, index, caller != NULL ? index : 0)
             ? keep_scope (self, die, caller)
             : NULL;
}

static Scope *
find_scope (HlUnitReader *self, Scope *outer, guint64 address)
{
  const HlRange *range = hl_ranges_find (&outer->inner, address);

  return range != NULL ? g_ptr_array_index (self->scopes, range->value) : NULL;
}

static Scope *
get_unit (HlUnitReader *self, Dwarf_Off offset)
{
  Scope *unit = g_hash_table_lookup (self->units, GSIZE_TO_POINTER (offset));
  Dwarf_Die die;

  if (unit != NULL || self->dwarf == NULL)
    return unit;
  advance (self, offset);
  hl_elf_release_pages (self->elf);
  if (dwarf_offdie (self->dwarf, offset, &die) != NULL)
    g_hash_table_insert (self->units, GSIZE_TO_POINTER (offset),
                         unit = keep_scope (self, &die, NULL));
  return unit;
}

static void
add_function (HlUnitReader *self, Scope *unit, Dwarf_Die *die)
{
  /* Most are declarations, which this tells without reading them. */
  if (dwarf_tag (die) == DW_TAG_subprogram
      && (dwarf_hasattr (die, DW_AT_low_pc) || dwarf_hasattr (die, DW_AT_ranges)))
    add_scope (self, unit, die, NULL);
}

static void
add_nested_functions (HlUnitReader *self, Scope *unit, Dwarf_Die *parent, guint depth)
{
  Dwarf_Die die;

  if (depth >= HL_MAX_ENTRY_NESTING || dwarf_child (parent, &die) != 0)
    return;
  do
    {
      add_function (self, unit, &die);
      if (dwarf_tag (&die) != DW_TAG_inlined_subroutine)
        add_nested_functions (self, unit, &die, depth + 1);
    }
  while (dwarf_siblingof (&die, &die) == 0);
}

/* Adds those that the unit's progress brings within reach. */
static void
add_functions (HlUnitReader *self, Scope *unit, Dwarf_Die *parent, guint depth)
{
  GArray *children = hl_debug_entries_list (self->entries, parent);

  for (guint i = 0; i < children->len && depth < HL_MAX_ENTRY_NESTING; i++)
    {
      Dwarf_Die *die = &g_array_index (children, Dwarf_Die, i);

      if (hl_debug_entry_is_namespace (die))
        {
          if (unit->progress > READ)
            add_functions (self, unit, die, depth + 1);
        }
      else if (unit->progress == (depth == 0 ? READ : READ_NAMESPACES))
        add_function (self, unit, die);
      else if (unit->progress
               == (dwarf_tag (die) == DW_TAG_subprogram ? READ_FUNCTIONS : READ_DEEPLY))
        add_nested_functions (self, unit, die, depth + 1);
    }
}

static void
add_calls (HlUnitReader *self, Scope *function, Scope *caller, Dwarf_Die *parent, guint depth)
{
  Dwarf_Die die;

  if (depth == HL_MAX_ENTRY_NESTING || dwarf_child (parent, &die) != 0)
    return;
  do
    {
      int tag = dwarf_tag (&die);
      Scope *inner
          = tag == DW_TAG_inlined_subroutine ? add_scope (self, function, &die, caller) : NULL;

      if (inner != NULL || tag == DW_TAG_lexical_block || tag == DW_TAG_try_block
          || tag == DW_TAG_catch_block)
        add_calls (self, function, inner ?: caller, &die, depth + 1);
    }
  while (dwarf_siblingof (&die, &die) == 0);
}

/* With -gsplit-dwarf, the entries are in another file. */
static Dwarf_Die
get_entries (HlUnitReader *self, Scope *unit)
{
  Dwarf_Die split = { 0 };
  guint8 type = 0;

  dwarf_cu_info (unit->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
  if (type == DW_UT_skeleton && split.addr == NULL)
    g_atomic_int_set (&self->names->lacks_split_unit, TRUE);
  return split.addr != NULL ? split : unit->die;
}

static Scope *
find_function (HlUnitReader *self, Scope *unit, guint64 address)
{
  Scope *function;

  while ((function = find_scope (self, unit, address)) == NULL && unit->progress != READ_DEEPLY)
    {
      Dwarf_Die entries = get_entries (self, unit);

      unit->progress++;
      add_functions (self, unit, &entries, 0);
    }
  if (function != NULL && function->progress == UNREAD && self->with_calls)
    {
      function->progress = READ;
      add_calls (self, function, function, &function->die, 0);
    }
  return function;
}

/* NAME is from the line table of UNIT. A reproducible build leaves the result relative. */
static const char *
complete_path (HlUnitReader *self, Dwarf_Die *unit, const char *name)
{
  const char *path = name != NULL ? g_hash_table_lookup (self->paths, name) : NULL, *folder;
  g_autofree char *whole = NULL;
  g_autofree char *plain = NULL;

  if (path != NULL || name == NULL || g_str_has_suffix (name, ">") || g_str_equal (name, "???"))
    return path;
  folder = hl_debug_entry_get_text (unit, DW_AT_comp_dir);
  if (folder == NULL || *name == '/'
      || (g_str_has_prefix (name, folder) && name[strlen (folder)] == '/'))
    whole = g_strdup (name);
  else
    whole = g_build_filename (folder, name, NULL);
  plain = g_canonicalize_filename (whole, "/");
  path = keep_path (self->names, plain + (*whole != '/'));
  g_hash_table_insert (self->paths, (gpointer)name, (gpointer)path);
  return path;
}

/* The number is of a file of the attribute's own unit, which under LTO is not that of the code. */
static const char *
get_file (HlUnitReader *self, Dwarf_Attribute *attribute)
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

/* The same for every reader: its offset, and its file, which is the main one, that of dwz, or the
 * split one of UNIT. */
static HlIndexKey
identify (HlUnitReader *self, Scope *unit, Dwarf_Die *die)
{
  const Dwarf *file = dwarf_cu_getdwarf (die->cu);
  gboolean is_supplement
      = self->elf->supplement != NULL && file == hl_elf_get_dwarf (self->elf->supplement);

  return (HlIndexKey){ dwarf_dieoffset (die), file == self->dwarf || is_supplement
                                                  ? (guint64)is_supplement
                                                  : dwarf_dieoffset (&unit->die) };
}

static const HlSourceFunction *
describe_function (HlUnitReader *self, Scope *unit, Dwarf_Die die)
{
  const HlSourceFunction *function;
  g_autofree char *name = NULL;
  Dwarf_Attribute attribute;

  hl_debug_entry_follow (&die, DW_AT_abstract_origin);
  function = look_up_function (self->names, identify (self, unit, &die));
  if (function != NULL)
    return function;

  name = hl_debug_entries_name_function (self->entries, &die);
  return keep_function (self->names, identify (self, unit, &die), name,
                        get_file (self, dwarf_attr_integrate (&die, DW_AT_decl_file, &attribute)));
}

static const HlSourceFrame *
describe_call (HlUnitReader *self, Scope *unit, Scope *scope)
{
  Dwarf_Attribute attribute;
  Dwarf_Word line = 0;

  if (!scope->is_described)
    {
      scope->is_described = TRUE;
      dwarf_formudata (dwarf_attr (&scope->die, DW_AT_call_line, &attribute), &line);
      scope->call = (HlSourceFrame){
        describe_function (self, unit, scope->die),
        get_file (self, dwarf_attr (&scope->die, DW_AT_call_file, &attribute)),
        (guint32)line,
      };
    }
  return &scope->call;
}

static HlSourceFrame
find_line (HlUnitReader *self, Scope *unit, guint64 address)
{
  Dwarf_Line *row = dwarf_getsrc_die (&unit->die, address);
  Dwarf_Lines *rows;
  size_t n_rows;
  int line;

  if (unit->progress == UNREAD && dwarf_getsrclines (&unit->die, &rows, &n_rows) == 0)
    self->n_rows += n_rows;
  if (row == NULL || dwarf_lineno (row, &line) != 0 || line <= 0)
    return (HlSourceFrame){ 0 };
  return (HlSourceFrame){ NULL, complete_path (self, &unit->die, dwarf_linesrc (row, NULL, NULL)),
                          line };
}

guint
hl_unit_reader_find (HlUnitReader *self, Dwarf_Off offset, guint64 address, GArray *frames)
{
  Scope *unit = get_unit (self, offset), *scope;
  guint first = frames->len;
  HlSourceFrame frame;

  if (unit == NULL)
    return 0;
  frame = find_line (self, unit, address);
  scope = find_function (self, unit, address);
  if (scope != NULL)
    scope = find_scope (self, scope, address) ?: scope;
  do
    {
      HlSourceFrame call
          = scope != NULL ? *describe_call (self, unit, scope) : (HlSourceFrame){ 0 };

      frame.function = call.function;
      if (frame.file == NULL)
        frame.line = 0;
      g_array_insert_val (frames, first, frame);
      frame = call;
    }
  while (scope != NULL && (scope = scope->caller) != NULL);
  return frames->len - first;
}

HlBuild
hl_unit_reader_get_build (HlUnitReader *self, Dwarf_Off offset)
{
  Scope *unit = get_unit (self, offset);

  if (unit != NULL && !unit->has_build)
    {
      Dwarf_Die entries = get_entries (self, unit);

      unit->has_build = TRUE;
      unit->build = hl_build_of_unit (&entries);
    }
  return unit != NULL ? unit->build : (HlBuild){ 0 };
}

const char *
hl_unit_reader_get_path (HlUnitReader *self, Dwarf_Off offset)
{
  Scope *unit = get_unit (self, offset);

  return unit != NULL ? complete_path (self, &unit->die, dwarf_diename (&unit->die)) : NULL;
}
