#include "binary/hl-loaded-data.h"

#include <string.h>
#include <unistd.h>

#include "base/hl-index-table.h"

#define PAGE 4096

struct _HlLoadedData
{
  Elf *elf;
  int fd;
  HlIndexTable pointers; /* the words that the loader fills in; read on first use */
  GArray *targets;       /* guint64, of each of those */

  guint8 window[PAGE];
  guint64 window_start;
  gsize window_length;
};

HlLoadedData *
hl_loaded_data_new (Elf *elf, int fd)
{
  HlLoadedData *self = g_new0 (HlLoadedData, 1);

  self->elf = elf;
  self->fd = fd;
  return self;
}

void
hl_loaded_data_free (HlLoadedData *self)
{
  hl_index_table_clear (&self->pointers);
  g_clear_pointer (&self->targets, g_array_unref);
  g_free (self);
}

static void
read_relocations (HlLoadedData *self)
{
  GElf_Shdr header;
  GElf_Rela entry;

  self->targets = g_array_new (FALSE, FALSE, sizeof (guint64));
  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    {
      Elf_Data *data = gelf_getshdr (section, &header) != NULL && header.sh_type == SHT_RELA
                               && (header.sh_flags & SHF_ALLOC)
                           ? elf_getdata (section, NULL)
                           : NULL;

      for (int i = 0; data != NULL && gelf_getrela (data, i, &entry) != NULL; i++)
        if (GELF_R_SYM (entry.r_info) == 0
            && hl_index_table_intern (&self->pointers, entry.r_offset, 0) == self->targets->len)
          g_array_append_val (self->targets, entry.r_addend);
    }
}

/* Some linkers leave a pointer zero, and have its value only in the relocation. */
static void
relocate_window (HlLoadedData *self)
{
  if (self->targets == NULL)
    read_relocations (self);
  for (gsize at = -self->window_start % sizeof (guint64);
       at + sizeof (guint64) <= self->window_length; at += sizeof (guint64))
    {
      guint32 index = hl_index_table_find (&self->pointers, self->window_start + at, 0);

      if (index != HL_NONE)
        memcpy (self->window + at,
                &(guint64){ GUINT64_TO_LE (g_array_index (self->targets, guint64, index)) },
                sizeof (guint64));
    }
}

static void
fill_window (HlLoadedData *self, guint64 address)
{
  GElf_Phdr segment;

  self->window_start = address;
  self->window_length = 0;
  for (int i = 0; self->window_length == 0 && gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    {
      guint64 offset = address - segment.p_vaddr;
      gssize n = segment.p_type == PT_LOAD && offset < segment.p_filesz
                     ? pread (self->fd, self->window, MIN (PAGE, segment.p_filesz - offset),
                              (off_t)(segment.p_offset + offset))
                     : 0;

      self->window_length = MAX (n, 0);
      if (n > 0 && (segment.p_flags & PF_W))
        relocate_window (self);
    }
}

gsize
hl_loaded_data_read (HlLoadedData *self, guint64 address, guint8 *bytes, gsize length)
{
  if (address - self->window_start >= self->window_length
      || self->window_length - (address - self->window_start) < length)
    fill_window (self, address);
  length = MIN (length, self->window_length - (address - self->window_start));
  memcpy (bytes, self->window + (address - self->window_start), length);
  return length;
}
