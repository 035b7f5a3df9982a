/* The one way into a window for files: from the command line, a dialog or a drop. */

#pragma once

#include <gtk/gtk.h>

#include "model/hl-open-plan.h"
#include "model/hl-session.h"

typedef GtkWindow *(*HlNewWindowFunc) (GtkApplication *application, HlSession *session);

/* Gives WINDOW its actions that open and add files, and its drop target, which shows DROP_ZONE.
 * The items that add side files go at the start of MENU. */
void hl_opener_install (GtkWindow *window,
                        HlSession *session,
                        HlNewWindowFunc new_window,
                        GtkWidget *drop_zone,
                        GMenu *menu);
/* Opens REQUEST's first profile in WINDOW, and any others in new windows. BASE, the paths of a run
 * to compare the first with, may be NULL. */
void hl_opener_open (GtkWindow *window, const HlRecipe *request, const char *const *base);
/* Whether WINDOW shows nothing and is not about to. */
gboolean hl_opener_is_free (GtkWindow *window);

/* hl_opener_open () in two steps, the first of which needs no window: it starts SESSION reading. */
HlOpenPlan *hl_opener_begin (HlSession *session, const HlRecipe *request, const char *const *base);
void hl_opener_finish (GtkWindow *window, HlOpenPlan *plan, const char *const *base);
