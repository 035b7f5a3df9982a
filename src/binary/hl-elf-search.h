#pragma once

#include "binary/hl-elf.h"

/* Finds binaries and their debug files: in the places given, where they were, in perf's cache and
 * under /usr/lib/debug. It never asks a server. */
typedef struct _HlElfSearch HlElfSearch;

/* PLACES, which may be NULL, are sysroots, folders or files. */
HlElfSearch *hl_elf_search_new (char *const *places);
void hl_elf_search_free (HlElfSearch *self);

/* The binary that was at PATH. With a BUILD_ID, it is never another build. */
char *hl_elf_search_find_binary (HlElfSearch *self, const char *path, const char *build_id);
/* The debug file of BINARY, which was at PATH and is now at FOUND. NULL if it needs none. */
char *hl_elf_search_find_debug_file (HlElfSearch *self,
                                     HlElf *binary,
                                     const char *path,
                                     const char *found);
/* Any other file that was at PATH, among the places given. */
char *hl_elf_search_find_file (HlElfSearch *self, const char *path);
/* Where perf's cache would have the file NAME of a build. */
char *hl_elf_search_get_cache_path (const char *build_id, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlElfSearch, hl_elf_search_free)
