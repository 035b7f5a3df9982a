/* Keeps the program's own binaries and sources beside a recording, as they were when it ran, so
 * that it can be read and compared after an edit and a rebuild. Its functions block. */

#pragma once

#include <glib/gstdio.h>

#include "profile/hl-profile.h"
#include "record/hl-program.h"

typedef struct _HlKeeper HlKeeper;

/* Takes hold of PROGRAM and its sources. */
HlKeeper *hl_keeper_new (const HlRecordPlan *plan, const HlProgram *program);
void hl_keeper_free (HlKeeper *self);
/* Takes hold of the binaries that a process of the run has loaded, and of their sources. */
void hl_keeper_hold_process (HlKeeper *self, GPid pid);

/* Keeps the binaries that were replaced meanwhile, without which RECORDING cannot be read. */
void hl_keeper_keep_replaced (HlKeeper *self, const char *recording);
/* Keeps all that PROFILE, which is RECORDING read, names. Adds a sentence to REMARKS if a source
 * may not be the one that ran. */
void
hl_keeper_keep (HlKeeper *self, const HlProfile *profile, const char *recording, char ***remarks);

/* Where RECORDING has its copy of PATH. */
char *hl_keeper_get_path (const char *recording, const char *path);
/* Whether the file at PATH has the size and time of THEN. */
gboolean hl_keeper_is_unchanged (const char *path, const GStatBuf *then);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlKeeper, hl_keeper_free)
