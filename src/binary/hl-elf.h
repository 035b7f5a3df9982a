#pragma once

#include <elfutils/libdw.h>

#include "base/hl-types.h"

/* As a path: the code that the running kernel lends to each process. */
#define HL_OWN_VDSO "[vdso]"

/* A mapped ELF file. It holds no descriptor, so thousands may be open. One thread may use it at a
 * time. */
typedef struct
{
  Elf *elf;
  GElf_Ehdr header;
  char *build_id; /* in hex; NULL if it has none */

  /*< private >*/
  GArray *segments;
  char *image;
  Dwarf *dwarf;
  gboolean has_tried_dwarf;
} HlElf;

/* NULL unless PATH is a readable ELF file. */
HlElf *hl_elf_open (const char *path);
void hl_elf_free (HlElf *self);

char *hl_build_id_format (const guint8 *bytes, gsize length);

/* NULL unless it has contents. HEADER may be NULL. */
Elf_Scn *hl_elf_find_section (HlElf *self, const char *name, GElf_Shdr *header);
/* FALSE for a debug file, and for a file that was cut. */
gboolean hl_elf_has_code (HlElf *self);
gboolean hl_elf_has_debug_info (HlElf *self);
/* The address of the code at OFFSET in the file, or HL_NO_ADDRESS. */
guint64 hl_elf_find_address (const HlElf *self, guint64 offset);
/* NULL if it has none that can be read. The first call inflates it. */
Dwarf *hl_elf_get_dwarf (HlElf *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlElf, hl_elf_free)
