/* Finds the user's line from which inlined library code was called. */

#pragma once

#include "analysis/hl-files.h"
#include "profile/hl-details.h"
#include "profile/hl-ownership.h"

/* An address, and the library code that was inlined there, if any. */
typedef struct
{
  HlPlace place; /* the address, and the line that it costs */
  guint32 first_frame;
  guint32 n_frames;
} HlFoldedPlace;

typedef struct
{
  gboolean is_placed; /* FALSE if it has library code, and no binary tells where */
  GArray *places;     /* HlFoldedPlace, by address */
  GArray *frames;     /* HlSourceFunction, the outermost of a place first */
} HlFoldedCode;

/* Asks binaries where the records of a profile lie in inlined library code. Each function is looked
 * up on first use. Any thread may use it. */
typedef struct _HlInlining HlInlining;

/* PROFILE must outlive it. FILES may be NULL. */
HlInlining *
hl_inlining_new (const HlProfile *profile, HlFiles *files, const HlOwnership *ownership);
void hl_inlining_free (HlInlining *self);

/* It lives as long as SELF. */
const HlFoldedCode *hl_inlining_get (HlInlining *self, guint32 function);
/* NULL if the recorded line stands. SELF may be NULL. */
const HlFoldedPlace *hl_folded_code_find (const HlFoldedCode *self, guint64 address);

/* The index of the innermost of FRAMES (HlSourceFrame) that is no library's, or else 0. */
guint hl_source_frames_find_own_in (const GArray *frames,
                                    const HlProfile *profile,
                                    const HlOwnership *ownership);
/* The binary of OBJECT, with the debug file that the profile's reader found. FILES may be NULL. */
HlBinary *
hl_files_open_object (HlFiles *files, const HlProfile *profile, const char *object, GError **error);
