/* What the files of HlSelection share. */

#pragma once

#include "model/hl-history.h"
#include "model/hl-job.h"
#include "model/hl-selection.h"
#include "model/hl-view-request.h"

struct _HlSelection
{
  GObject parent_instance;

  HlViewRequest wanted;
  HlViewRequest shown;
  HlProjection *projection;
  HlJob job;
  GSettings *settings; /* may be NULL */

  guint32 function;
  guint32 center;
  gboolean is_chosen; /* by the user; until then each projection has its default */
  gboolean hides_for_waiting;
  HlPlace place;
  gboolean has_place;
  gboolean wants_flow;
  HlHistory *history;

  gboolean percent;
  gboolean short_names;
};

void hl_selection_announce (HlSelection *self, HlChanges changes);
/* Starts to make the wanted projection. */
void hl_selection_project (HlSelection *self);

/* These go by the settings, if there are any. */
void hl_selection_read_ownership (HlSelection *self, HlOwnership *ownership);
void hl_selection_renew_files (HlSelection *self);
