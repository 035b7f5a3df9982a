/* A widget that follows a selection, given as its property "selection" (also after construction, as
 * in a template). Changes are gathered, and wait while the view is hidden.
 *
 * A view reaches its window only through actions: win.show-view (s: a view's name), win.toast (s:
 * plain text), win.add-symbols, win.add-classes, win.add-source-dir, win.export and
 * win.copy-image. */

#pragma once

#include <adwaita.h>

#include "charts/hl-chart.h"
#include "model/hl-selection.h"
#include "ui/widgets/hl-theme.h"

typedef enum
{
  HL_VIEW_PAGE,      /* one of the pages of the view switcher */
  HL_VIEW_COMPANION, /* a page that can also stand beside any other */
  HL_VIEW_DOCK,      /* stands under the pages while it suits the profile */
  HL_VIEW_PANEL,     /* placed by the window itself */
} HlViewRole;

#define HL_TYPE_VIEW (hl_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (HlView, hl_view, HL, VIEW, AdwBin)

struct _HlViewClass
{
  AdwBinClass parent_class;

  const char *name;  /* for actions, such as "graph" */
  const char *title; /* marked with N_ () */
  const char *icon_name;
  HlViewRole role;
  int position; /* in the switcher, lowest first */

  /* Brings the view up to date. The selection has a projection. The first call has all changes. */
  void (*update) (HlView *self, HlChanges changes);

  /* The rest are optional. */

  /* Drops all that the view holds of a profile that was closed or replaced, even while hidden. */
  void (*clear) (HlView *self);
  /* Whether there is something to show of such a profile. Without this, there always is. */
  gboolean (*suits) (const HlProfile *profile);
  /* What the view shows now, for export; HL_ERROR_NO_DATA if that is nothing. */
  HlChart *(*create_chart) (HlView *self, GError **error);
  /* Starts the view's own search. */
  void (*find) (HlView *self);
};

HlView *hl_view_new (GType type, HlSelection *selection);
HlSelection *hl_view_get_selection (HlView *self);
/* The selection's; NULL without one. */
HlProjection *hl_view_get_projection (HlView *self);
/* Asks for an update, as when one of the view's own options changed. CHANGES may be 0. */
void hl_view_queue_update (HlView *self, HlChanges changes);
