#include "binary/hl-references.h"

#include <elf.h>

#include "base/hl-scan.h"
#include "binary/hl-excerpt.h"

#define LEA_LENGTH 7
#define N_AARCH64_REGISTERS 32

/* "lea REGISTER, [rip + OFFSET]". Gives how many bytes it is done with. */
static gsize
scan_x86 (const guint8 *code, gsize length, guint64 start, HlIndexTable *addresses)
{
  gsize at = 0;

  for (; at + LEA_LENGTH <= length; at++)
    if (code[at + 1] == 0x8d && (code[at] & 0xfb) == 0x48 && (code[at + 2] & 0xc7) == 0x05)
      hl_index_table_intern (addresses,
                             start + at + LEA_LENGTH + (guint64)hl_load_int32 (code + at + 3), 0);
  return at;
}

/* "adr", and "adrp" with a later "add". PAGES has what the last "adrp" gave each register. */
static gsize
scan_aarch64 (
    const guint8 *code, gsize length, guint64 start, guint64 *pages, HlIndexTable *addresses)
{
  gsize at = 0;

  for (; at + sizeof (guint32) <= length; at += sizeof (guint32))
    {
      guint32 word = (guint32)hl_load_int32 (code + at), source = word >> 5 & 31;
      guint64 offset = (guint64)((gint32)((word >> 5) << 13 | (word >> 29 & 3) << 11) >> 11);

      if ((word & 0x9f000000) == 0x10000000)
        hl_index_table_intern (addresses, start + at + offset, 0);
      else if ((word & 0x9f000000) == 0x90000000)
        pages[word & 31] = (((start + at) >> 12) + offset) << 12;
      else if ((word & 0xffc00000) == 0x91000000 && pages[source] != 0)
        {
          hl_index_table_intern (addresses, pages[source] + (word >> 10 & 0xfff), 0);
          pages[source] = 0;
        }
    }
  return at;
}

void
hl_references_find (HlBinary *binary, guint64 start, guint64 size, HlIndexTable *addresses)
{
  guint64 pages[N_AARCH64_REGISTERS] = { 0 };

  for (guint64 at = start; at - start < size;)
    {
      size_t length;
      const guint8 *code = hl_binary_read_code (binary, at, &length);
      gsize done = code == NULL ? 0
                   : hl_binary_get_machine (binary) == EM_AARCH64
                       ? scan_aarch64 (code, length, at, pages, addresses)
                       : scan_x86 (code, length, at, addresses);

      /* An excerpt has holes. */
      at += done ?: HL_EXCERPT_BLOCK - at % HL_EXCERPT_BLOCK;
    }
}
