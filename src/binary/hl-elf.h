/* Opens ELF files, and reads their sections and segments. */

#pragma once

#include <elfutils/libdw.h>

#include "base/hl-types.h"
#include "binary/hl-packed-sections.h"

/* As a path: the code that the running kernel lends to each process. */
#define HL_OWN_VDSO "[vdso]"

/* libdw's view of a file. */
typedef struct
{
  Elf *elf;
  Dwarf *dwarf;
  gboolean was_tried;
} HlElfDwarf;

/* A mapped ELF file. It holds no descriptor, so thousands may be open. One thread may use it at a
 * time. */
typedef struct _HlElf
{
  Elf *elf;
  GElf_Ehdr header;
  char *build_id; /* in hex; NULL if it has none */
  char *path;     /* NULL if it is no file */
  /* With the debug entries that dwz moved out. Set it before hl_elf_get_dwarf (); it is owned. */
  struct _HlElf *supplement;

  /*< private >*/
  GArray *segments;
  char *image;
  HlPackedSections *packed;
  HlElfDwarf entries;
  HlElfDwarf frames;
} HlElf;

/* NULL unless PATH is a readable ELF file. */
HlElf *hl_elf_open (const char *path);
/* The same file and supplement for another thread, with which it shares the unpacked sections. NULL
 * if the file is gone or of another build by now. */
HlElf *hl_elf_reopen (const HlElf *self);
/* The MiniDebugInfo in SELF: a file with the symbols that were stripped. NULL if it has none. */
HlElf *hl_elf_open_embedded (HlElf *self);
void hl_elf_free (HlElf *self);

char *hl_build_id_format (const guint8 *bytes, gsize length);

/* NULL unless it has contents. HEADER may be NULL. */
Elf_Scn *hl_elf_find_section (HlElf *self, const char *name, GElf_Shdr *header);
/* FALSE for a debug file, and for a file that was cut. */
gboolean hl_elf_has_code (HlElf *self);
gboolean hl_elf_has_debug_info (HlElf *self);
/* The path of the file that dwz made, and its BUILD_ID unless that is NULL; NULL if it needs none.
 */
const char *hl_elf_get_supplement_link (HlElf *self, char **build_id);
/* Whether loading it could map LENGTH bytes of code at once. */
gboolean hl_elf_could_map (const HlElf *self, guint64 length);
/* The address of the code at OFFSET in the file, or HL_NO_ADDRESS. */
guint64 hl_elf_find_address (const HlElf *self, guint64 offset);
/* Its entries and lines; NULL if it has none that can be read. The first call unpacks them. */
Dwarf *hl_elf_get_dwarf (HlElf *self);
/* The same for the unwind tables of .debug_frame. */
Dwarf_CFI *hl_elf_get_debug_frame (HlElf *self);
/* Unmaps what was read of large debug sections. It comes back from the file when it is needed. */
void hl_elf_release_pages (HlElf *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlElf, hl_elf_free)
