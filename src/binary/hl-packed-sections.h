/* Unpacks the compressed debug sections of one file, each once, for all who read it. */

#pragma once

#include <gelf.h>
#include <glib.h>

/* Any thread may use it. */
typedef struct _HlPackedSections HlPackedSections;

HlPackedSections *hl_packed_sections_new (void);
HlPackedSections *hl_packed_sections_ref (HlPackedSections *self);
void hl_packed_sections_unref (HlPackedSections *self);

/* If SECTION of ELF, which was opened from FD, is compressed, makes libelf give its plain contents
 * instead. They live as long as SELF. FALSE if they are damaged. */
gboolean hl_packed_sections_unpack (HlPackedSections *self, Elf *elf, Elf_Scn *section, int fd);
