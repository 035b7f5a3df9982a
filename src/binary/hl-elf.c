#include "binary/hl-elf.h"

#include <archive.h>
#include <elfutils/libdwelf.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/hl-file.h"
#include "base/hl-strv.h"

#define LARGEST_EMBEDDED_FILE (256 << 20)
#define LEAST_RELEASED_SIZE (4 << 20)

char *
hl_build_id_format (const guint8 *bytes, gsize length)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < length; i++)
    g_string_append_printf (text, "%02x", bytes[i]);
  return g_string_free (text, FALSE);
}

static void
open_own_vdso (HlElf *self)
{
  const Elf64_Ehdr *header = GSIZE_TO_POINTER (getauxval (AT_SYSINFO_EHDR));
  gsize size;

  if (header == NULL || header->e_ident[EI_CLASS] != ELFCLASS64)
    return;
  size = header->e_shoff + (gsize)header->e_shnum * header->e_shentsize;
  self->image = g_memdup2 (header, size);
  self->elf = elf_memory (self->image, size);
}

/* FD stays open, for the caller to end with close_file (). */
static Elf *
open_file (const char *path, int *fd)
{
  guint64 size;
  gint64 modified;

  *fd = hl_file_open_regular (path, &size, &modified, NULL);
  return *fd >= 0 ? elf_begin (*fd, ELF_C_READ_MMAP_PRIVATE, NULL) : NULL;
}

static void
close_file (Elf *elf, int fd)
{
  elf_cntl (elf, ELF_C_FDDONE);
  if (fd >= 0)
    close (fd);
}

static HlElf *
elf_new (void)
{
  HlElf *self = g_new0 (HlElf, 1);

  self->segments = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));
  self->packed = hl_packed_sections_new ();
  elf_version (EV_CURRENT);
  return self;
}

/* Takes OPENED. */
static HlElf *
read_headers (HlElf *opened)
{
  g_autoptr (HlElf) self = opened;
  const void *id;
  gssize id_length;
  GElf_Phdr segment;

  if (gelf_getehdr (self->elf, &self->header) == NULL)
    return NULL;

  id_length = dwelf_elf_gnu_build_id (self->elf, &id);
  if (id_length > 1)
    self->build_id = hl_build_id_format (id, id_length);
  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
      g_array_append_val (self->segments, segment);
  return g_steal_pointer (&self);
}

HlElf *
hl_elf_open (const char *path)
{
  HlElf *self = elf_new ();
  int fd;

  if (g_str_equal (path, HL_OWN_VDSO))
    open_own_vdso (self);
  else
    {
      self->path = g_strdup (path);
      self->elf = open_file (path, &fd);
      close_file (self->elf, fd);
    }
  return read_headers (self);
}

HlElf *
hl_elf_reopen (const HlElf *self)
{
  g_autoptr (HlElf) copy = self->path != NULL ? hl_elf_open (self->path) : NULL;

  if (copy == NULL || g_strcmp0 (copy->build_id, self->build_id) != 0
      || copy->header.e_shoff != self->header.e_shoff)
    return NULL;
  hl_packed_sections_unref (copy->packed);
  copy->packed = hl_packed_sections_ref (self->packed);
  if (self->supplement != NULL)
    copy->supplement = hl_elf_reopen (self->supplement);
  return g_steal_pointer (&copy);
}

static const Elf_Data *
get_contents (HlElf *self, const char *section)
{
  const Elf_Data *data = elf_getdata (hl_elf_find_section (self, section, NULL), NULL);

  return data != NULL && data->d_size > 0 ? data : NULL;
}

HlElf *
hl_elf_open_embedded (HlElf *self)
{
  const Elf_Data *packed = get_contents (self, ".gnu_debugdata");
  struct archive_entry *entry;
  struct archive *archive;
  GString *image;
  HlElf *inner;
  char block[16384];
  gssize n;

  if (packed == NULL)
    return NULL;
  image = g_string_new (NULL);
  archive = archive_read_new ();
  archive_read_support_filter_xz (archive);
  archive_read_support_format_raw (archive);
  if (archive_read_open_memory (archive, packed->d_buf, packed->d_size) == ARCHIVE_OK
      && archive_read_next_header (archive, &entry) == ARCHIVE_OK)
    while (image->len < LARGEST_EMBEDDED_FILE
           && (n = archive_read_data (archive, block, sizeof block)) > 0)
      g_string_append_len (image, block, n);
  archive_read_free (archive);

  inner = elf_new ();
  inner->elf = elf_memory (image->str, image->len);
  inner->image = g_string_free (image, FALSE);
  return read_headers (inner);
}

void
hl_elf_free (HlElf *self)
{
  dwarf_end (self->entries.dwarf);
  dwarf_end (self->frames.dwarf);
  g_clear_pointer (&self->supplement, hl_elf_free);
  g_free (self->path);
  elf_end (self->entries.elf);
  elf_end (self->frames.elf);
  hl_packed_sections_unref (self->packed);
  elf_end (self->elf);
  g_array_unref (self->segments);
  g_free (self->image);
  g_free (self->build_id);
  g_free (self);
}

static Elf_Scn *
find_section (Elf *elf, const char *name, GElf_Shdr *header)
{
  GElf_Shdr unused;
  size_t names;

  header = header ?: &unused;
  if (elf_getshdrstrndx (elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS
        && g_strcmp0 (elf_strptr (elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
}

Elf_Scn *
hl_elf_find_section (HlElf *self, const char *name, GElf_Shdr *header)
{
  return find_section (self->elf, name, header);
}

gboolean
hl_elf_has_code (HlElf *self)
{
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && (header.sh_flags & SHF_EXECINSTR)
        && header.sh_type == SHT_PROGBITS)
      return TRUE;
  return self->header.e_shoff == 0 && self->segments->len > 0;
}

gboolean
hl_elf_has_debug_info (HlElf *self)
{
  return hl_elf_find_section (self, ".debug_info", NULL) != NULL
         || hl_elf_find_section (self, ".zdebug_info", NULL) != NULL;
}

const char *
hl_elf_get_supplement_link (HlElf *self, char **build_id)
{
  const Elf_Data *data = get_contents (self, ".gnu_debugaltlink");
  gsize id_start = data != NULL ? strnlen (data->d_buf, data->d_size) + 1 : 0;

  if (data == NULL || id_start + 1 >= data->d_size)
    return NULL;
  if (build_id != NULL)
    *build_id = hl_build_id_format ((guint8 *)data->d_buf + id_start, data->d_size - id_start);
  return data->d_buf;
}

gboolean
hl_elf_could_map (const HlElf *self, guint64 length)
{
  const GElf_Phdr *code = (GElf_Phdr *)self->segments->data;

  /* Several segments may be mapped as one, and the first is mapped with room for all. */
  if (self->segments->len != 1)
    return TRUE;
  if (code->p_offset == 0)
    return length >= code->p_filesz;
  for (guint64 page = 4096; page <= 65536; page *= 2)
    if (length == (code->p_vaddr % page + code->p_filesz + page - 1) / page * page)
      return TRUE;
  return FALSE;
}

guint64
hl_elf_find_address (const HlElf *self, guint64 offset)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (self->segments, GElf_Phdr, i);

      if (offset - segment->p_offset < segment->p_filesz)
        return offset - segment->p_offset + segment->p_vaddr;
    }
  return HL_NO_ADDRESS;
}

/* libdw would unpack each section that it knows, and those on variables and macros are the largest.
 * It would also take any file at the path of a supplement, of whatever build. So it gets to see
 * only those whose names end as WANTED. */
static void
prepare_sections (HlElf *self, Elf *elf, int fd, const char *const *wanted)
{
  GElf_Shdr header;
  size_t names;

  if (elf_getshdrstrndx (elf, &names) != 0)
    return;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    {
      const char *name = gelf_getshdr (section, &header) != NULL
                             ? elf_strptr (elf, names, header.sh_name)
                             : NULL;
      const char *kind = name != NULL ? strstr (name, "debug") : NULL;

      if (kind == NULL || header.sh_type == SHT_NOBITS
          || (g_strv_contains (wanted, kind)
              && hl_packed_sections_unpack (self->packed, elf, section, fd)))
        continue;
      header.sh_type = SHT_NOBITS;
      gelf_update_shdr (section, &header);
    }
}

/* libdw refuses a supplement that holds only strings. It is content with lines, which nothing
 * reads there, so the note gets their name in this private copy. */
static void
admit_strings (Elf *elf)
{
  GElf_Shdr note;
  size_t names;

  if (find_section (elf, ".debug_info", NULL) == NULL
      && find_section (elf, ".debug_str", NULL) != NULL
      && find_section (elf, ".note.gnu.build-id", &note) != NULL
      && elf_getshdrstrndx (elf, &names) == 0)
    g_strlcpy (elf_strptr (elf, names, note.sh_name), ".debug_line", sizeof ".debug_line");
}

static gboolean
is_same_build (const HlElf *self, Elf *elf)
{
  const void *id;
  gssize length = elf != NULL ? dwelf_elf_gnu_build_id (elf, &id) : -1;
  g_autofree char *text = length > 1 ? hl_build_id_format (id, length) : NULL;

  return length >= 0 && g_strcmp0 (text, self->build_id) == 0;
}

static Dwarf *
open_dwarf (HlElf *self, HlElfDwarf *view, const char *const *sections)
{
  int fd;

  if (view->was_tried || self->path == NULL)
    return view->dwarf;
  view->was_tried = TRUE;

  /* libdw looks for split units beside the file, whose folder it learns from an open descriptor. */
  view->elf = open_file (self->path, &fd);
  if (is_same_build (self, view->elf))
    {
      prepare_sections (self, view->elf, fd, sections);
      admit_strings (view->elf);
      view->dwarf = dwarf_begin_elf (view->elf, DWARF_C_READ, NULL);
    }
  close_file (view->elf, fd);
  if (view->dwarf != NULL && self->supplement != NULL)
    dwarf_setalt (view->dwarf, hl_elf_get_dwarf (self->supplement));
  return view->dwarf;
}

Dwarf *
hl_elf_get_dwarf (HlElf *self)
{
  return open_dwarf (self, &self->entries,
                     HL_STRV ("debug_info", "debug_types", "debug_abbrev", "debug_addr",
                              "debug_line", "debug_line_str", "debug_str", "debug_str_offsets",
                              "debug_ranges", "debug_rnglists"));
}

Dwarf_CFI *
hl_elf_get_debug_frame (HlElf *self)
{
  return dwarf_getcfi (open_dwarf (self, &self->frames, HL_STRV ("debug_frame")));
}

void
hl_elf_release_pages (HlElf *self)
{
  const char *start = (const char *)elf64_getehdr (self->entries.elf);
  guintptr page = (guintptr)sysconf (_SC_PAGESIZE);
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->entries.elf, section)) != NULL;)
    {
      const Elf_Data *data = gelf_getshdr (section, &header) != NULL
                                     && header.sh_type == SHT_PROGBITS
                                     && header.sh_size >= LEAST_RELEASED_SIZE
                                 ? elf_getdata (section, NULL)
                                 : NULL;
      guintptr skipped = data != NULL ? -(guintptr)data->d_buf % page : 0;

      /* What was unpacked or copied lies elsewhere, and would be lost. */
      if (data != NULL && (guintptr)data->d_buf - (guintptr)start == header.sh_offset)
        madvise ((char *)data->d_buf + skipped, (data->d_size - skipped) / page * page,
                 MADV_DONTNEED);
    }
}
