#include "formats/common/hl-valgrind-frames.h"

#include "base/hl-index-table.h"
#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "formats/common/hl-heap-log.h"
#include "profile/hl-function-names.h"
#include "profile/hl-system-code.h"

/* Valgrind names no object where it has a line, so glibc with debug information has none. */
#define LIBC_OBJECT "libc.so.6"
#define LARGEST_LIBC (4 << 20)
/* The fewest frames that any of these profilers keeps by default. */
#define LEAST_CUT_DEPTH 10

typedef struct
{
  guint64 address;
  guint32 name; /* strings; HL_NONE if unknown */
  guint32 file;
  guint32 object;
  guint32 line;
  guint32 function;
  gboolean is_allocator;
  gboolean lacks_folder; /* so nothing tells whether its file is the program's */
} Entry;

struct _HlValgrindFrames
{
  HlStackLog *log;
  HlBuilder *builder;
  HlStringTable *texts;
  GArray *entries;
  GHashTable *own_files;  /* of real functions, among those without a folder */
  GByteArray *is_inlined; /* of the stack being added */
};

HlValgrindFrames *
hl_valgrind_frames_new (HlStackLog *log)
{
  HlValgrindFrames *self = g_new0 (HlValgrindFrames, 1);

  self->log = log;
  self->builder = hl_stack_log_get_builder (log);
  self->texts = hl_string_table_new ();
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  self->own_files = g_hash_table_new (NULL, NULL);
  self->is_inlined = g_byte_array_new ();
  return self;
}

void
hl_valgrind_frames_free (HlValgrindFrames *self)
{
  hl_string_table_free (self->texts);
  g_array_unref (self->entries);
  g_hash_table_unref (self->own_files);
  g_byte_array_unref (self->is_inlined);
  g_free (self);
}

/* The " (" that a final ")" closes. Names and paths may both hold parentheses. */
static char *
find_place (char *text)
{
  guint depth = 0;

  if (!g_str_has_suffix (text, ")"))
    return NULL;
  for (char *at = text + strlen (text) - 1; at > text; at--)
    if (*at == ')')
      depth++;
    else if (*at == '(' && --depth == 0)
      return at[-1] == ' ' ? at - 1 : NULL;
  return NULL;
}

/* Cuts a final ":NUMBER" off TEXT. */
static gboolean
cut_number (char *text, guint32 *number)
{
  char *colon = strrchr (text, ':');
  guint64 value;

  if (colon == NULL || !g_ascii_string_to_unsigned (colon + 1, 10, 0, G_MAXUINT64, &value, NULL))
    return FALSE;
  *colon = '\0';
  *number = value <= HL_MAX_SOURCE_LINE ? (guint32)value : 0;
  return TRUE;
}

/* The crate of Rust's standard library that defines NAME; NULL for another. Only a trait's own
 * crate may implement it for a type without a path, such as T or str, or give that methods. */
static const char *
find_standard_crate (const char *name)
{
  static const char *const crates[] = { "core", "alloc", "std", "hashbrown" };
  const char *trait = *name == '<' ? strstr (name, " as ") : NULL;
  const char *method = *name == '<' && trait == NULL ? strstr (name, ">::") : NULL;

  if (method != NULL && memchr (name, ':', (gsize)(method - name)) == NULL)
    return "alloc";
  if (trait != NULL && memchr (name, ':', (gsize)(trait - name)) == NULL)
    name = trait + strlen (" as ");
  name += strspn (name, "<&");
  for (gsize i = 0; i < G_N_ELEMENTS (crates); i++)
    if (g_str_has_prefix (name, crates[i]) && g_str_has_prefix (name + strlen (crates[i]), "::"))
      return crates[i];
  return NULL;
}

/* The dhat crate keeps three components of a path, too few to tell the standard library by. */
static char *
restore_rust_path (const char *name, const char *file)
{
  const char *crate = find_standard_crate (name);

  if (g_str_has_prefix (file, "core/src/") || g_str_has_prefix (file, "alloc/src/")
      || g_str_has_prefix (file, "std/src/"))
    return g_strconcat ("library/", file, NULL);
  if (crate == NULL)
    return g_strdup (file);
  if (g_str_equal (crate, "hashbrown"))
    return g_strconcat ("/rust/deps/…/", file, NULL);
  return g_strconcat ("library/", crate, g_str_has_prefix (file, "src/") ? "/" : "/…/", file, NULL);
}

static gboolean
is_of_standard_library (const char *name)
{
  return strstr (name, "::") != NULL
         && hl_function_has_reserved_name (&(HlFunction){ name, .base_length = G_MAXUINT32 });
}

static void
parse_place (HlValgrindFrames *self, char *name, char *place, Entry *entry)
{
  g_autofree char *text = g_strndup (place + 2, strlen (place + 2) - 1);
  g_autofree char *restored = NULL;

  if (g_str_has_prefix (text, "in "))
    entry->object = hl_builder_intern (self->builder, text + strlen ("in "), -1);
  else if (!cut_number (text, &entry->line))
    return;
  *place = '\0';
  if (entry->object != HL_NONE || g_str_has_prefix (text, "???"))
    return;
  /* The crate's last number was a column. */
  if (cut_number (text, &entry->line)
      || (*text != '/' && g_str_has_suffix (text, ".rs") && find_standard_crate (name) != NULL))
    restored = restore_rust_path (name, text);
  entry->lacks_folder = restored == NULL && *text != '/' && !hl_file_is_system (text);
  /* Without any file, the name tells that it is the standard library's. */
  if (entry->lacks_folder && is_of_standard_library (name))
    {
      *entry = (Entry){ entry->address, HL_NONE, HL_NONE, HL_NONE };
      return;
    }
  entry->file = hl_builder_intern (self->builder, restored ?: text, -1);
}

static const char *
get_text (const HlValgrindFrames *self, guint32 string)
{
  return string != HL_NONE ? hl_builder_get_string (self->builder, string) : "";
}

static gboolean
is_of_loader (const char *file)
{
  return g_str_has_prefix (file, "dl-") || g_str_has_prefix (file, "rtld");
}

/* By names that no program may define. */
static gboolean
is_of_libc (const char *name, const char *file)
{
  static const char *const prefixes[] = { "_IO_", "__libc_", "__GI_", "_nl_", "_nss_", "__tz" };
  static const char *const names[] = { "printf",
                                       "fprintf",
                                       "vfprintf",
                                       "puts",
                                       "fputs",
                                       "fgets",
                                       "fopen",
                                       "fdopen",
                                       "fread",
                                       "fwrite",
                                       "getdelim",
                                       "getline",
                                       "asprintf",
                                       "qsort",
                                       "qsort_r",
                                       "opendir",
                                       "setlocale",
                                       "tzset",
                                       "start_thread",
                                       "getaddrinfo",
                                       "clone",
                                       "__clone3",
                                       "clone3",
                                       "regcomp",
                                       "__fopen_internal",
                                       "__alloc_dir",
                                       "__vasprintf_internal",
                                       "(below main)",
                                       NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (name, prefixes[i]))
      return TRUE;
  return strstr (name, "@GLIBC_") != NULL || (*file != '\0' && g_strv_contains (names, name));
}

guint32
hl_valgrind_frames_add (HlValgrindFrames *self, const char *text)
{
  guint32 index = hl_string_table_intern (self->texts, text, strlen (text));
  Entry entry = { HL_NO_ADDRESS, HL_NONE, HL_NONE, HL_NONE };
  g_autofree char *copy = NULL;
  char *name, *place;

  if (index < self->entries->len)
    return index;

  name = copy = g_strdup (text);
  if (g_str_has_prefix (copy, "0x"))
    {
      entry.address = g_ascii_strtoull (copy, &name, 16);
      name += strspn (name, ": ");
      if ((place = find_place (name)) != NULL)
        parse_place (self, name, place, &entry);
    }
  entry.is_allocator
      = hl_heap_log_is_allocator (name, get_text (self, entry.object))
        || g_str_has_prefix (hl_path_get_base (get_text (self, entry.file)), "vg_replace_");
  if (entry.object == HL_NONE && is_of_libc (name, get_text (self, entry.file)))
    entry.object = hl_builder_intern (self->builder, LIBC_OBJECT, -1);
  name[strcspn (name, "@")] = '\0';
  if (*name != '\0' && !g_str_equal (name, "???"))
    entry.name = hl_builder_intern (self->builder, name, -1);
  g_array_append_val (self->entries, entry);
  return index;
}

/* An object's code lies in one piece, so all between two functions of glibc is glibc's. */
static void
find_rest_of_libc (HlValgrindFrames *self)
{
  guint32 libc = hl_builder_intern (self->builder, LIBC_OBJECT, -1);
  guint64 first = HL_NO_ADDRESS, last = 0;

  for (guint i = 0; i < self->entries->len; i++)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, i);
      const char *file = hl_path_get_base (get_text (self, entry->file));

      /* What a header defines, as it does printf (), is inlined into the program. */
      if (entry->object == libc && g_str_has_suffix (file, ".c") && !entry->is_allocator
          && !is_of_loader (file))
        {
          first = MIN (first, entry->address);
          last = MAX (last, entry->address);
        }
    }
  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry *entry = &g_array_index (self->entries, Entry, i);

      if (entry->object == HL_NONE && entry->file != HL_NONE
          && ((entry->address >= first && entry->address <= last && last - first < LARGEST_LIBC)
              || is_of_loader (hl_path_get_base (get_text (self, entry->file)))))
        entry->object = libc;
    }
}

/* "tree" for "shop::tree(int)", as a string of the builder; HL_NONE without parameters. */
static guint32
find_bare_name (const HlValgrindFrames *self, const Entry *entry)
{
  const char *name = get_text (self, entry->name), *after;
  const char *end = hl_name_find_parameters (name, strlen (name), &after), *start = end;

  while (start != NULL && start > name && start[-1] != ':' && start[-1] != ' ')
    start--;
  return start != end ? hl_builder_intern (self->builder, start, end - start) : HL_NONE;
}

/* Where C++ is inlined, it has a bare name. That is the full one which has the same line. */
static void
complete_names (HlValgrindFrames *self)
{
  g_autoptr (GArray) names = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_auto (HlIndexTable) places = { 0 };
  Entry *entries = (Entry *)(gpointer)self->entries->data;

  for (guint i = 0; i < self->entries->len; i++)
    {
      guint32 bare = find_bare_name (self, &entries[i]), index;

      if (bare == HL_NONE || entries[i].line == 0)
        continue;
      index = hl_index_table_intern (&places, hl_pair (bare, entries[i].file), entries[i].line);
      if (index == names->len)
        g_array_append_val (names, entries[i].name);
      else if (g_array_index (names, guint32, index) != entries[i].name)
        g_array_index (names, guint32, index) = bare;
    }
  for (guint i = 0; i < self->entries->len; i++)
    {
      guint32 index = hl_index_table_find (&places, hl_pair (entries[i].name, entries[i].file),
                                           entries[i].line);

      if (index != HL_NONE)
        entries[i].name = g_array_index (names, guint32, index);
    }
}

void
hl_valgrind_frames_resolve (HlValgrindFrames *self)
{
  guint32 unknown = hl_builder_intern (self->builder, "[unknown]", -1);

  find_rest_of_libc (self);
  complete_names (self);
  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry *entry = &g_array_index (self->entries, Entry, i);

      entry->function
          = hl_builder_add_function (self->builder, entry->name != HL_NONE ? entry->name : unknown,
                                     entry->file, entry->object, 0);
      if (entry->name == HL_NONE || entry->address == HL_NO_ADDRESS)
        hl_builder_set_function_other (self->builder, entry->function);
    }
}

static const Entry *
get_entry (const HlValgrindFrames *self, const GArray *entries, guint position)
{
  guint32 index = position < entries->len ? g_array_index (entries, guint32, position) : HL_NONE;

  return index != HL_NONE ? &g_array_index (self->entries, Entry, index) : NULL;
}

/* Neighbours with one address are inlined into the last of them. Recursion repeats an address too,
 * and then the first of them comes again. */
static void
find_inlined (HlValgrindFrames *self, const GArray *entries)
{
  const Entry *first = get_entry (self, entries, 0);

  g_byte_array_set_size (self->is_inlined, entries->len);
  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *caller = get_entry (self, entries, i + 1);

      self->is_inlined->data[i]
          = first != NULL && caller != NULL && caller != first && caller->address == first->address;
      if (!self->is_inlined->data[i])
        first = caller;
    }
}

void
hl_valgrind_frames_note_stack (HlValgrindFrames *self, const GArray *entries)
{
  find_inlined (self, entries);
  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = get_entry (self, entries, i);

      if (entry != NULL && entry->lacks_folder && !self->is_inlined->data[i]
          && (i + 1 < entries->len || i == 0 || !self->is_inlined->data[i - 1]))
        g_hash_table_add (self->own_files, GUINT_TO_POINTER (entry->file));
    }
}

/* An inlined function has a bare name. If its file is bare too and holds no real function, it is
 * most likely a library's, and the line that calls it is the better answer either way. */
static gboolean
is_of_unknown_origin (const HlValgrindFrames *self, const Entry *entry)
{
  return entry->lacks_folder && entry->object == HL_NONE
         && !g_hash_table_contains (self->own_files, GUINT_TO_POINTER (entry->file));
}

/* A whole stack starts in main (), or in the code that starts threads and programs. */
static gboolean
is_cut (const HlValgrindFrames *self, const GArray *entries)
{
  const Entry *outermost = get_entry (self, entries, entries->len - 1);
  const char *name, *object;

  if (entries->len < LEAST_CUT_DEPTH || outermost == NULL)
    return FALSE;
  name = get_text (self, outermost->name);
  object = hl_path_get_base (get_text (self, outermost->object));
  return !g_strv_contains (HL_STRV ("main", "(below main)", "_start"), name)
         && !g_str_has_suffix (name, "::main") && !g_str_has_prefix (object, "libc.")
         && !g_str_has_prefix (object, "ld-");
}

guint32
hl_valgrind_frames_add_stack (HlValgrindFrames *self, const GArray *entries)
{
  guint32 frame = HL_NONE;

  if (is_cut (self, entries))
    hl_builder_add_caveats (self->builder, HL_CAVEAT_PRUNED_CALLERS);
  find_inlined (self, entries);
  for (guint i = entries->len; i-- > 0;)
    {
      const Entry *entry = get_entry (self, entries, i);

      if (entry != NULL && entry->is_allocator)
        break;
      if (entry != NULL && self->is_inlined->data[i] && is_of_unknown_origin (self, entry))
        continue;
      frame = entry == NULL ? hl_stack_log_add_unknown (self->log, frame, HL_NONE)
                            : hl_builder_add_frame (self->builder, frame, entry->function, HL_NONE,
                                                    entry->line, self->is_inlined->data[i]);
    }
  return frame != HL_NONE ? frame : hl_stack_log_add_unknown (self->log, HL_NONE, HL_NONE);
}
