/* Finds the files that name the code of a recording. */

#pragma once

#include "binary/hl-mapped-file.h"

/* Finds binaries and their debug files: in the places given, where they were, in the caches of
 * perf and debuginfod, and under /usr/lib/debug. It never asks a server. Threads may share one. */
typedef struct _HlElfSearch HlElfSearch;

/* PLACES, which may be NULL, are sysroots, folders or files. */
HlElfSearch *hl_elf_search_new (char *const *places);
void hl_elf_search_free (HlElfSearch *self);

/* The binary that was at PATH. With a BUILD_ID, it is never another build. */
char *hl_elf_search_find_binary (HlElfSearch *self, const char *path, const char *build_id);
/* The same for one without a build id: it is never a file that MAPPED tells to be another. */
char *hl_elf_search_find_mapped (HlElfSearch *self, const char *path, const HlMappedFile *mapped);
/* The debug file of BINARY, which was at PATH and is now at FOUND. NULL if it needs none. */
char *hl_elf_search_find_debug_file (HlElfSearch *self,
                                     HlElf *binary,
                                     const char *path,
                                     const char *found);
/* Gives ELF the supplement that it needs, if that can be found. */
void hl_elf_search_add_supplement (HlElfSearch *self, HlElf *elf);
/* Any other file that was at PATH, among the places given. */
char *hl_elf_search_find_file (HlElfSearch *self, const char *path);
/* Where perf's cache would have the file NAME of a build. */
char *hl_elf_search_get_cache_path (const char *build_id, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlElfSearch, hl_elf_search_free)
