/* Where on this machine the files are that a profile names. */

#pragma once

#include "analysis/hl-files.h"
#include "model/hl-build-logs.h"
#include "model/hl-document.h"

/* Finds the sources and binaries that a profile names. Fill it first; after that, any thread may
 * use it. */
typedef struct _HlResolver HlResolver;

/* Looks beside the recipe's files and under its source folders. */
HlResolver *hl_resolver_new (const HlRecipe *recipe);
HlResolver *hl_resolver_ref (HlResolver *self);
void hl_resolver_unref (HlResolver *self);

void hl_resolver_add_dir (HlResolver *self, const char *dir);
/* Paths that start with FROM in the profile start with TO here. An empty FROM fits those that are
 * relative. Of two with the same FROM, the later is tried first. */
void hl_resolver_add_mapping (HlResolver *self, const char *from, const char *to);
/* The user's source folders and mappings. */
void hl_resolver_add_settings (HlResolver *self, GSettings *settings);
gboolean hl_resolver_uses_setting (const char *key);

/* The regular file that PATH stands for, or NULL. For a source, PROFILE tells it from its
 * namesakes. For a binary it is NULL, since a binary is checked by its content. */
char *hl_resolver_find (HlResolver *self, const HlProfile *profile, const char *path);
/* For an analysis; NULL for NULL. A profile can name any file, so text is handed over only if it is
 * source code, or if the user pointed to the file or its folder. */
HlFiles *hl_resolver_get_files (HlResolver *self);
/* Looks only in the source roots of Java projects. */
char *hl_resolver_find_class (HlResolver *self, const char *path);
HlBuildLogs *hl_resolver_get_build_logs (HlResolver *self);

/* The mapping that is learnt from the user's pointing out that PATH is the file LOCATED. */
void hl_resolver_learn_mapping (const char *path, const char *located, char **from, char **to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlResolver, hl_resolver_unref)
