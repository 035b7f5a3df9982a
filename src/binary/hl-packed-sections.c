#include "binary/hl-packed-sections.h"

#include <libdeflate.h>
#include <string.h>
#include <zstd.h>

#include "base/hl-memory.h"

/* ELFCOMPRESS_ZSTD, which older headers lack. */
#define METHOD_ZSTD 2
/* Deflate cannot do better than the first, and debug information seldom does than the second. */
#define HIGHEST_RATIO 1032
#define USUAL_RATIO 16
/* A section ".zdebug_…" begins with this and its size. */
#define OLD_MAGIC "ZLIB"
#define OLD_HEADER_SIZE 12

struct _HlPackedSections
{
  GMutex lock;
  GHashTable *contents; /* GBytes by section index; empty if it is damaged */
};

typedef struct
{
  guint32 method; /* 0 if it is not compressed */
  guint64 offset; /* of the stream in the file */
  guint64 length;
  guint64 plain_size;
} Packing;

HlPackedSections *
hl_packed_sections_new (void)
{
  HlPackedSections *self = g_atomic_rc_box_new0 (HlPackedSections);

  g_mutex_init (&self->lock);
  self->contents = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
  return self;
}

HlPackedSections *
hl_packed_sections_ref (HlPackedSections *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  HlPackedSections *self = data;

  g_mutex_clear (&self->lock);
  g_hash_table_unref (self->contents);
}

void
hl_packed_sections_unref (HlPackedSections *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

static Packing
find_packing (Elf *elf, Elf_Scn *section, const GElf_Shdr *header, const Elf_Data *data)
{
  gsize skipped = gelf_fsize (elf, ELF_T_CHDR, 1, EV_CURRENT);
  GElf_Chdr packed;
  guint64 size;

  if (gelf_getchdr (section, &packed) != NULL)
    return (Packing){ packed.ch_type, header->sh_offset + skipped, header->sh_size - skipped,
                      packed.ch_size };
  /* A table of strings may begin with these letters too, but not with as many zeros after them. */
  if (data->d_size <= OLD_HEADER_SIZE || memcmp (data->d_buf, OLD_MAGIC "\0\0\0", 7) != 0)
    return (Packing){ 0 };
  memcpy (&size, (char *)data->d_buf + strlen (OLD_MAGIC), sizeof size);
  return (Packing){ ELFCOMPRESS_ZLIB, header->sh_offset + OLD_HEADER_SIZE,
                    header->sh_size - OLD_HEADER_SIZE, GUINT64_FROM_BE (size) };
}

/* libelf would do it with zlib, in three times as long. */
static gboolean
decompress (const Packing *packing, const char *stream, void *plain)
{
  struct libdeflate_decompressor *inflater;
  gboolean is_whole;

  if (packing->method == METHOD_ZSTD)
    return ZSTD_decompress (plain, packing->plain_size, stream, packing->length)
           == packing->plain_size;
  inflater = libdeflate_alloc_decompressor ();
  is_whole = packing->method == ELFCOMPRESS_ZLIB && inflater != NULL
             && libdeflate_zlib_decompress (inflater, stream, packing->length, plain,
                                            packing->plain_size, NULL)
                    == LIBDEFLATE_SUCCESS;
  libdeflate_free_decompressor (inflater);
  return is_whole;
}

/* The stream is read through a mapping of its own, so that its pages go when it is done. */
static GBytes *
read_plain (const Packing *packing, int fd)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new_from_fd (fd, FALSE, NULL);
  gsize size = file != NULL ? g_mapped_file_get_length (file) : 0;
  g_autofree void *plain = packing->offset < size && packing->length <= size - packing->offset
                                   && packing->plain_size / HIGHEST_RATIO <= packing->length
                               ? g_try_malloc (packing->plain_size)
                               : NULL;

  if (plain == NULL
      || !decompress (
          packing, g_mapped_file_get_contents (file) + packing->offset,
          hl_prefault (plain, MIN (packing->plain_size, packing->length * USUAL_RATIO))))
    return g_bytes_new (NULL, 0);
  return g_bytes_new_take (g_steal_pointer (&plain), packing->plain_size);
}

gboolean
hl_packed_sections_unpack (HlPackedSections *self, Elf *elf, Elf_Scn *section, int fd)
{
  gpointer key = GSIZE_TO_POINTER (elf_ndxscn (section));
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Shdr header;
  Packing packing;
  GBytes *plain;

  if (data == NULL || gelf_getshdr (section, &header) == NULL)
    return FALSE;
  packing = find_packing (elf, section, &header, data);
  if (packing.method == 0)
    return TRUE;

  g_mutex_lock (&self->lock);
  plain = g_hash_table_lookup (self->contents, key);
  if (plain == NULL)
    g_hash_table_insert (self->contents, key, plain = read_plain (&packing, fd));
  g_mutex_unlock (&self->lock);

  data->d_buf = (void *)g_bytes_get_data (plain, &data->d_size);
  data->d_type = ELF_T_BYTE;
  header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
  return gelf_update_shdr (section, &header) != 0 && data->d_size > 0;
}
