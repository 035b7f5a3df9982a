/* What the user says is their own code or a library, which overrules profile/hl-system-code.h.
 *
 * A name is that of a function, alone or as "FUNCTION in FILE"; of a file, folder or object, whole
 * or by whole components; or of a class, package or namespace. The narrowest that fits decides. */

#pragma once

#include "profile/hl-profile.h"

typedef struct
{
  char **own; /* either may be NULL */
  char **libraries;
} HlOwnership;

void hl_ownership_copy (HlOwnership *copy, const HlOwnership *ownership);
void hl_ownership_clear (HlOwnership *self);
gboolean hl_ownership_is_empty (const HlOwnership *self);

/* The name that means FUNCTION, and no namesake in another file or program. */
char *hl_ownership_name_function (const HlFunction *function);
gboolean hl_ownership_name_fits (const char *name, const HlFunction *function);

/* For a FUNCTION of PROFILE, or one that was inlined into it. */
HlOwner
hl_ownership_judge (const HlOwnership *self, const HlProfile *profile, const HlFunction *function);
/* FILE and OBJECT may be NULL. */
gboolean
hl_ownership_is_system_file (const HlOwnership *self, const HlProfile *profile, const char *file);
gboolean hl_ownership_is_system_object (const HlOwnership *self, const char *object);
/* Whether the lines that FUNCTION, which has its verdict, has in FILE are system code. */
gboolean hl_ownership_is_system_place (const HlOwnership *self,
                                       const HlProfile *profile,
                                       const HlFunction *function,
                                       const char *file);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlOwnership, hl_ownership_clear)
