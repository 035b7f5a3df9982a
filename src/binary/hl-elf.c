#include "binary/hl-elf.h"

#include <elfutils/libdwelf.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "base/hl-file.h"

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

static void
open_file (HlElf *self, const char *path)
{
  guint64 size;
  gint64 modified;
  int fd = hl_file_open_regular (path, &size, &modified, NULL);

  if (fd < 0)
    return;
  self->elf = elf_begin (fd, ELF_C_READ_MMAP_PRIVATE, NULL);
  elf_cntl (self->elf, ELF_C_FDDONE);
  close (fd);
}

HlElf *
hl_elf_open (const char *path)
{
  g_autoptr (HlElf) self = g_new0 (HlElf, 1);
  const void *id;
  gssize id_length;
  GElf_Phdr segment;

  self->segments = g_array_new (FALSE, FALSE, sizeof (GElf_Phdr));
  elf_version (EV_CURRENT);
  if (g_str_equal (path, HL_OWN_VDSO))
    open_own_vdso (self);
  else
    open_file (self, path);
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

void
hl_elf_free (HlElf *self)
{
  dwarf_end (self->dwarf);
  elf_end (self->elf);
  g_array_unref (self->segments);
  g_free (self->image);
  g_free (self->build_id);
  g_free (self);
}

Elf_Scn *
hl_elf_find_section (HlElf *self, const char *name, GElf_Shdr *header)
{
  GElf_Shdr unused;
  size_t names;

  header = header ?: &unused;
  if (elf_getshdrstrndx (self->elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS
        && g_strcmp0 (elf_strptr (self->elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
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

/* libdw inflates each section that it knows, and those on variables and macros are the largest. */
static void
hide_unused_sections (HlElf *self)
{
  static const char *const unused[] = { ".debug_loc",     ".debug_loclists", ".debug_macro",
                                        ".debug_macinfo", ".debug_pubnames", ".debug_aranges" };
  GElf_Shdr header;

  for (gsize i = 0; i < G_N_ELEMENTS (unused); i++)
    {
      Elf_Scn *section = hl_elf_find_section (self, unused[i], &header);

      header.sh_type = SHT_NOBITS;
      if (section != NULL)
        gelf_update_shdr (section, &header);
    }
}

Dwarf *
hl_elf_get_dwarf (HlElf *self)
{
  if (!self->has_tried_dwarf)
    {
      self->has_tried_dwarf = TRUE;
      hide_unused_sections (self);
      self->dwarf = dwarf_begin_elf (self->elf, DWARF_C_READ, NULL);
    }
  return self->dwarf;
}
