/* Reads the files of one window, watches them, and hands the documents to the selection. The
 * session knows what is being read; the selection alone knows what is shown, what it is compared
 * with, and under which filter. What is shown stays until its replacement is ready. A session needs
 * no display, so that it can start before GTK does.
 *
 * Signals:
 *   changed ()   any of the getters may give something else
 *   opened ()    a profile from hl_session_open () is now in the selection
 */

#pragma once

#include "model/hl-selection.h"

#define HL_TYPE_SESSION (hl_session_get_type ())
G_DECLARE_FINAL_TYPE (HlSession, hl_session, HL, SESSION, GObject)

HlSession *hl_session_new (void);
HlSelection *hl_session_get_selection (HlSession *self);
GSettings *hl_session_get_settings (HlSession *self);

/* Closes what is shown first. BASE may be NULL. */
void hl_session_open (HlSession *self, const HlRecipe *recipe, const HlRecipe *base);
/* The same, but what is shown stays until they are read, and the selection carries over. */
void hl_session_replace (HlSession *self, const HlRecipe *recipe, const HlRecipe *base);
void hl_session_close (HlSession *self);
/* Stops reading, at once. */
void hl_session_cancel (HlSession *self);
/* Also brings in the siblings that were written since. */
void hl_session_reload (HlSession *self);

/* These need a profile to be shown. */

/* Adds profile files, side files or source folders. */
void hl_session_add (HlSession *self, const HlRecipe *more);
/* OTHER becomes the base if it IS_OLDER; otherwise the profile shown does. */
void hl_session_compare (HlSession *self, const HlRecipe *other, gboolean is_older);
void hl_session_swap (HlSession *self);
void hl_session_stop_comparing (HlSession *self);

/* The recipe of the profile shown, or NULL. */
const HlRecipe *hl_session_get_recipe (HlSession *self);
/* The first file of what is being read, or NULL. */
const char *hl_session_get_loading (HlSession *self);
/* Negative while the size is unknown. */
double hl_session_get_fraction (HlSession *self);
/* Whether a file has changed since it was read. */
gboolean hl_session_is_stale (HlSession *self);
/* Why the last request failed, or NULL. The setter copies, and NULL dismisses it. */
const GError *hl_session_get_error (HlSession *self);
void hl_session_set_error (HlSession *self, const GError *error);
