/* Pairs the threads of two runs. */

#pragma once

#include "profile/hl-profile.h"

/* What the threads and processes of one run are called in another. Ids differ from run to run, so
 * equally many that are called "NAME (ID)" are paired in the order of their ids. */
typedef struct _HlThreadMatch HlThreadMatch;

/* Both profiles must outlive it. */
HlThreadMatch *hl_thread_match_new (const HlProfile *from, const HlProfile *to);
void hl_thread_match_free (HlThreadMatch *self);

/* These give NAME itself where it has no other. SELF may be NULL. */
const char *hl_thread_match_get_thread (const HlThreadMatch *self, const char *name);
const char *hl_thread_match_get_process (const HlThreadMatch *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlThreadMatch, hl_thread_match_free)
