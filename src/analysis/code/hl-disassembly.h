/* A function's instructions, from a binary that fits the profile. */

#pragma once

#include "analysis/code/hl-function-code.h"
#include "analysis/code/hl-sources.h"
#include "binary/hl-binary.h"

/* The binaries of a profile's functions, each opened once. */
typedef struct _HlBinaries HlBinaries;

/* FILES may be NULL, for none. */
HlBinaries *hl_binaries_new (const HlProjection *projection, HlFiles *files);
void hl_binaries_free (HlBinaries *self);
/* NULL with G_IO_ERROR_NOT_FOUND if the object is not here, or with any other error. */
HlBinary *hl_binaries_get (HlBinaries *self, guint32 function, GError **error);

/* The instructions (HlInstruction) of CODE, by address. With text come the short stretches between
 * them that never ran. It is an error if the binary is not the one that was profiled. */
GArray *hl_binaries_disassemble (HlBinaries *self,
                                 const HlFunctionCode *code,
                                 gboolean with_text,
                                 GError **error);

/* The same with all that the flow needs: code that was not measured, and the arms of jump tables.
 * Without text and lines it is several times faster. */
GArray *hl_binaries_decode_flow (HlBinaries *self,
                                 const HlFunctionCode *code,
                                 gboolean with_text,
                                 GError **error);

typedef struct
{
  HlPlace place;
  const HlSourceFunction *source; /* of that line; may be NULL */
  guint depth;                    /* of inlining */
} HlCodePlace;

/* The place that the projection gives ADDRESS in the binary of FUNCTION, or the call that leads
 * there from MOST_DEPTH. It has a line only if that binary is known to be the recorded one. Any
 * thread may call this, if none calls anything else. */
HlCodePlace
hl_binaries_find_place (HlBinaries *self, guint32 function, guint64 address, guint most_depth);

/* Whether the profile tells the flow by itself, with how often each way was taken. */
gboolean hl_profile_counts_jumps (const HlProfile *profile);
/* Whether the profile lacks its never-taken conditionals, but has what it takes to recover them. */
gboolean hl_profile_can_recover_branches (const HlProfile *profile);
/* Adds to CODE the conditionals among INSTRUCTIONS that have no record. */
void hl_function_code_recover_branches (HlFunctionCode *code, const GArray *instructions);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlBinaries, hl_binaries_free)
