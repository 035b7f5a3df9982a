#include "binary/hl-binary.h"

#include <gelf.h>
#include <glib/gi18n.h>
#include <unistd.h>
#include <sys/stat.h>
#include <elfutils/libdwelf.h>

#include "base/hl-error.h"
#include "base/hl-file.h"
#include "binary/hl-elf-search.h"
#include "binary/hl-loaded-data.h"

#define PAGE_MASK G_GUINT64_CONSTANT (0xfff)
#define WINDOW_SIZE 4096
#define CHECK_INTERVAL 100 /* microseconds */

typedef struct
{
  const char *name;
  guint64 start;
  guint64 size;
  guint32 namesake; /* the next symbol with the same name, or HL_NONE */
} Symbol;

struct _HlBinary
{
  char *path;
  char *name;
  int fd;
  struct stat opened;
  gint64 modified;
  Elf *elf;
  const HlExcerpt *excerpt; /* in place of the file */
  char *build_id;
  guint32 machine;
  gboolean is_movable;
  GArray *segments;   /* HlExcerptRange, of code */
  HlLoadedData *data; /* made on first use */

  GHashTable *names; /* to an index in `symbols`; both are made on first use */
  GArray *symbols;

  char *debug_path;
  gboolean has_sought_debug_info;
  gboolean has_changed;
  gint64 next_check;
  HlElf *debug_elf;
  HlDebugInfo *debug_info;

  HlDisassembler *disassembler;

  /* Code is read, not mapped: a mapped file that a rebuild shortens would crash its reader. */
  guint8 window[WINDOW_SIZE];
  guint64 window_start;
  gsize window_length;
};

static gboolean
choose_disassembler (HlBinary *self, GError **error)
{
  self->disassembler = hl_disassembler_new (self->machine);
  if (self->disassembler == NULL)
    g_set_error (error, HL_ERROR, HL_ERROR_UNKNOWN_FORMAT,
                 _ ("%s is not for x86, x86-64, ARM or AArch64"), self->name);
  return self->disassembler != NULL;
}

static void
read_segments (HlBinary *self)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
      g_array_append_vals (
          self->segments,
          &(HlExcerptRange){ NULL, segment.p_vaddr, segment.p_filesz, segment.p_offset }, 1);
}

HlBinary *
hl_binary_open (const char *path, GError **error)
{
  g_autoptr (HlBinary) self = g_new0 (HlBinary, 1);
  GElf_Ehdr header;
  const void *build_id;
  gssize length;
  guint64 size;

  self->name = g_filename_display_name (path);
  self->segments = g_array_new (FALSE, FALSE, sizeof (HlExcerptRange));
  self->fd = hl_file_open_regular (path, &size, &self->modified, error);
  if (self->fd < 0)
    return NULL;

  self->path = g_strdup (path);
  fstat (self->fd, &self->opened);
  elf_version (EV_CURRENT);
  self->elf = elf_begin (self->fd, ELF_C_READ, NULL);
  if (self->elf == NULL || gelf_getehdr (self->elf, &header) == NULL)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_UNKNOWN_FORMAT,
                   _ ("%s is not an ELF program or library"), self->name);
      return NULL;
    }
  length = dwelf_elf_gnu_build_id (self->elf, &build_id);
  self->build_id = length > 0 ? hl_build_id_format (build_id, length) : NULL;
  self->machine = header.e_machine;
  self->is_movable = header.e_type == ET_DYN;
  read_segments (self);
  return choose_disassembler (self, error) ? g_steal_pointer (&self) : NULL;
}

HlBinary *
hl_binary_open_excerpt (const HlExcerpt *excerpt, GError **error)
{
  g_autoptr (HlBinary) self = g_new0 (HlBinary, 1);

  self->excerpt = excerpt;
  self->name = g_strdup (excerpt->name);
  self->fd = -1;
  self->modified = excerpt->modified;
  self->build_id = g_strdup (excerpt->build_id);
  self->machine = excerpt->machine;
  self->is_movable = excerpt->is_movable;
  self->segments = g_array_ref (excerpt->segments);
  return choose_disassembler (self, error) ? g_steal_pointer (&self) : NULL;
}

void
hl_binary_free (HlBinary *self)
{
  g_clear_pointer (&self->disassembler, hl_disassembler_free);
  g_clear_pointer (&self->names, g_hash_table_unref);
  g_clear_pointer (&self->symbols, g_array_unref);
  g_array_unref (self->segments);
  g_clear_pointer (&self->data, hl_loaded_data_free);
  elf_end (self->elf);
  if (self->fd >= 0)
    close (self->fd);
  g_clear_pointer (&self->debug_info, hl_debug_info_free);
  g_clear_pointer (&self->debug_elf, hl_elf_free);
  g_free (self->debug_path);
  g_free (self->build_id);
  g_free (self->path);
  g_free (self->name);
  g_free (self);
}

guint32
hl_binary_get_machine (const HlBinary *self)
{
  return self->machine;
}

gboolean
hl_binary_is_movable (const HlBinary *self)
{
  return self->is_movable;
}

const char *
hl_binary_get_name (const HlBinary *self)
{
  return self->name;
}

gint64
hl_binary_get_modified (const HlBinary *self)
{
  return self->modified;
}

gboolean
hl_binary_has_pure_code (const HlBinary *self)
{
  return self->machine != EM_ARM;
}

gboolean
hl_binary_has_build_id (const HlBinary *self, const char *build_id)
{
  const char *own = self->build_id;

  return own != NULL && strncmp (own, build_id, MIN (strlen (own), strlen (build_id))) == 0;
}

void
hl_binary_set_debug_file (HlBinary *self, const char *path)
{
  g_free (self->debug_path);
  self->debug_path = g_strdup (path);
}

static void
open_debug_info (HlBinary *self)
{
  g_autoptr (HlElfSearch) search = hl_elf_search_new (NULL);
  g_autoptr (HlElf) elf = hl_elf_open (self->path);

  self->has_sought_debug_info = TRUE;
  if (elf != NULL && self->debug_path == NULL)
    self->debug_path = hl_elf_search_find_debug_file (search, elf, self->path, self->path);
  self->debug_elf
      = self->debug_path != NULL ? hl_elf_open (self->debug_path) : g_steal_pointer (&elf);
  if (self->debug_elf != NULL)
    self->debug_info = hl_debug_info_new (self->debug_elf);
}

static HlDebugInfo *
get_debug_info (HlBinary *self)
{
  struct stat now;

  /* Debug information is mapped, and so must not be touched after it was overwritten. Asking takes
   * as long as a look-up. */
  if (g_get_monotonic_time () >= self->next_check)
    {
      self->next_check = g_get_monotonic_time () + CHECK_INTERVAL;
      self->has_changed = fstat (self->fd, &now) != 0 || now.st_size != self->opened.st_size
                          || now.st_mtime != self->opened.st_mtime
                          || (self->debug_info == NULL && now.st_nlink == 0);
    }
  if (self->has_changed)
    return NULL;
  if (!self->has_sought_debug_info)
    open_debug_info (self);
  return self->debug_info;
}

HlBuild
hl_binary_get_build (HlBinary *self, guint64 address, const char *file)
{
  HlDebugInfo *debug_info = get_debug_info (self);

  if (self->excerpt != NULL)
    return hl_excerpt_get_build (self->excerpt, address, file);
  return debug_info != NULL ? hl_debug_info_get_build (debug_info, address, file) : (HlBuild){ 0 };
}

guint
hl_binary_find_frames (HlBinary *self, guint64 address, GArray *frames)
{
  HlDebugInfo *debug_info = get_debug_info (self);

  if (self->excerpt != NULL)
    return hl_excerpt_find_frames (self->excerpt, address, frames);
  return debug_info != NULL ? hl_debug_info_find (debug_info, address, frames) : 0;
}

static void
add_symbol (HlBinary *self, const char *name, guint64 start, guint64 size)
{
  Symbol symbol = { name, start, size, HL_NONE };
  gpointer namesake;

  if (g_hash_table_lookup_extended (self->names, name, NULL, &namesake))
    symbol.namesake = GPOINTER_TO_UINT (namesake);
  g_hash_table_insert (self->names, (gpointer)name, GUINT_TO_POINTER (self->symbols->len));
  g_array_append_val (self->symbols, symbol);
}

static void
read_symbol_table (HlBinary *self, Elf_Scn *section, const GElf_Shdr *header)
{
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Sym entry;

  for (int i = 0; data != NULL && gelf_getsym (data, i, &entry) != NULL; i++)
    {
      const char *name = elf_strptr (self->elf, header->sh_link, entry.st_name);

      if (name != NULL && GELF_ST_TYPE (entry.st_info) == STT_FUNC && entry.st_size > 0)
        add_symbol (self, name, entry.st_value, entry.st_size);
    }
}

static void
read_symbols (HlBinary *self)
{
  Elf_Scn *section = NULL;
  GElf_Shdr header;

  self->names = g_hash_table_new (g_str_hash, g_str_equal);
  self->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  for (guint i = 0; self->excerpt != NULL && i < self->excerpt->symbols->len; i++)
    {
      const HlExcerptRange *symbol = &g_array_index (self->excerpt->symbols, HlExcerptRange, i);

      add_symbol (self, symbol->name, symbol->start, symbol->size);
    }
  while ((section = elf_nextscn (self->elf, section)) != NULL)
    if (gelf_getshdr (section, &header) != NULL
        && (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
      read_symbol_table (self, section, &header);
}

HlExcerpt *
hl_binary_begin_excerpt (HlBinary *self)
{
  HlExcerpt *excerpt = hl_excerpt_new ();

  excerpt->name = hl_excerpt_keep (excerpt, self->name);
  excerpt->build_id = hl_excerpt_keep (excerpt, self->build_id);
  excerpt->modified = self->modified;
  excerpt->machine = self->machine;
  excerpt->is_movable = self->is_movable;
  g_array_append_vals (excerpt->segments, self->segments->data, self->segments->len);
  if (self->names == NULL)
    read_symbols (self);
  for (guint i = 0; i < self->symbols->len; i++)
    {
      const Symbol *symbol = &g_array_index (self->symbols, Symbol, i);

      g_array_append_vals (
          excerpt->symbols,
          &(HlExcerptRange){ hl_excerpt_keep (excerpt, symbol->name), symbol->start, symbol->size },
          1);
    }
  return excerpt;
}

static const HlExcerptRange *
find_segment (const HlBinary *self, guint64 address)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const HlExcerptRange *segment = &g_array_index (self->segments, HlExcerptRange, i);

      if (address - segment->start < segment->size)
        return segment;
    }
  return NULL;
}

gboolean
hl_binary_place_function (
    HlBinary *self, const char *name, guint64 address, guint64 *start, guint64 *bias)
{
  gboolean is_moved = self->is_movable && find_segment (self, address) == NULL;
  gpointer first;

  *start = HL_NO_ADDRESS;
  *bias = 0;
  if (self->names == NULL)
    read_symbols (self);
  if (!g_hash_table_lookup_extended (self->names, name, NULL, &first))
    return TRUE;

  for (guint32 i = GPOINTER_TO_UINT (first); i != HL_NONE;)
    {
      const Symbol *symbol = &g_array_index (self->symbols, Symbol, i);

      /* Files are loaded at page boundaries. */
      *bias = is_moved ? (address - symbol->start) & ~PAGE_MASK : 0;
      if (address - *bias - symbol->start < symbol->size)
        {
          *start = symbol->start + *bias;
          return TRUE;
        }
      i = symbol->namesake;
    }
  return FALSE;
}

/* Samplers may leave out what compilers append to a function's copies, such as ".part.0". */
static gboolean
is_name_or_copy (const char *symbol, const char *name)
{
  return g_str_has_prefix (symbol, name) && strchr (".", symbol[strlen (name)]) != NULL;
}

gboolean
hl_binary_find_extent (HlBinary *self, guint64 address, guint64 *start, guint64 *size)
{
  if (self->names == NULL)
    read_symbols (self);
  for (guint i = 0; i < self->symbols->len; i++)
    {
      *start = g_array_index (self->symbols, Symbol, i).start;
      *size = g_array_index (self->symbols, Symbol, i).size;
      if (address - *start < *size)
        return TRUE;
    }
  return FALSE;
}

gboolean
hl_binary_place_entry (HlBinary *self, const char *name, guint64 entry, guint64 *bias)
{
  gboolean is_named = FALSE;
  gpointer symbol_name, first;
  GHashTableIter iter;

  if (self->names == NULL)
    read_symbols (self);
  g_hash_table_iter_init (&iter, self->names);
  while (g_hash_table_iter_next (&iter, &symbol_name, &first))
    for (guint32 i = GPOINTER_TO_UINT (first); i != HL_NONE && is_name_or_copy (symbol_name, name);
         i = g_array_index (self->symbols, Symbol, i).namesake)
      {
        is_named = TRUE;
        *bias = entry - g_array_index (self->symbols, Symbol, i).start;
        if ((*bias & PAGE_MASK) == 0)
          return TRUE;
      }

  /* Without a symbol, as for a demangled name, only a file offset or a fixed address tells. */
  *bias = 0;
  for (guint i = 0; i < self->segments->len; i++)
    {
      const HlExcerptRange *segment = &g_array_index (self->segments, HlExcerptRange, i);

      if (entry - segment->offset < segment->size)
        *bias = segment->offset - segment->start;
    }
  return !is_named;
}

const guint8 *
hl_binary_read_code (HlBinary *self, guint64 address, size_t *length)
{
  guint64 offset = address - self->window_start;

  if (offset >= self->window_length || self->window_length - offset < HL_LONGEST_INSTRUCTION)
    {
      const HlExcerptRange *segment = find_segment (self, address);
      gssize n;

      if (segment == NULL)
        return NULL;
      offset = address - segment->start;
      *length = MIN (WINDOW_SIZE, segment->size - offset);
      n = self->excerpt != NULL
              ? (gssize)hl_excerpt_read (self->excerpt, address, self->window, *length)
              : pread (self->fd, self->window, *length, (off_t)(segment->offset + offset));
      self->window_start = address;
      self->window_length = MAX (n, 0);
      offset = 0;
    }
  *length = self->window_length - offset;
  return *length > 0 ? self->window + offset : NULL;
}

gsize
hl_binary_read_data (HlBinary *self, guint64 address, guint8 *bytes, gsize length)
{
  if (self->excerpt != NULL)
    return hl_excerpt_read (self->excerpt, address, bytes, length);
  if (self->data == NULL)
    self->data = hl_loaded_data_new (self->elf, self->fd);
  return hl_loaded_data_read (self->data, address, bytes, length);
}

gboolean
hl_binary_decode (
    HlBinary *self, guint64 address, guint64 bias, gboolean with_text, HlInstruction *instruction)
{
  gboolean is_thumb = self->machine == EM_ARM && (address & 1);
  size_t length;
  const guint8 *code = hl_binary_read_code (self, address - is_thumb - bias, &length);

  *instruction = (HlInstruction){ .address = address, .target = HL_NO_ADDRESS };
  if (code != NULL)
    hl_disassembler_decode (self->disassembler, code, length, with_text, instruction);
  return code != NULL;
}
