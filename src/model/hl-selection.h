/* What one window looks at. Views watch it, and know nothing of each other.
 *
 * Changing the documents, event, filter or folding computes a projection in the background; until
 * that is ready, the getters of documents and functions go with the old one. Functions are carried
 * over by name.
 *
 * Signals:
 *   changed (HlChanges)
 *   reveal ()        the user asked to see the selected place in its source
 *   failed (GError)  there can be no such projection; the old one stays
 * Boolean properties: percent and short-names (both writable), busy, can-go-back, can-go-forward.
 */

#pragma once

#include "analysis/hl-projection.h"
#include "model/hl-document.h"

typedef enum
{
  HL_CHANGE_DOCUMENT = 1 << 0,   /* other profiles; comes with their projection */
  HL_CHANGE_PROJECTION = 1 << 1, /* function indexes may mean something else now */
  HL_CHANGE_FUNCTION = 1 << 2,
  HL_CHANGE_CENTER = 1 << 3,
  HL_CHANGE_PLACE = 1 << 4,
  HL_CHANGE_DISPLAY = 1 << 5, /* percent or short names */
  HL_CHANGE_STYLE = 1 << 6,   /* palette or font; only an HlView adds this */
  HL_CHANGE_ALL = (1 << 7) - 1,
} HlChanges;

#define HL_TYPE_SELECTION (hl_selection_get_type ())
G_DECLARE_FINAL_TYPE (HlSelection, hl_selection, HL, SELECTION, GObject)

HlSelection *hl_selection_new (void);
/* Those on display, on where files are, and on whose code is whose. */
void hl_selection_follow_settings (HlSelection *self, GSettings *settings);

/* BASE, or both, may be NULL. The event, filter and functions are kept where the new profile has
 * them, as a reload needs; hl_selection_reset () first starts afresh. */
void hl_selection_set_documents (HlSelection *self, HlDocument *document, HlDocument *base);
/* No documents or history, and the first event with idle threads left out. */
void hl_selection_reset (HlSelection *self);
HlDocument *hl_selection_get_document (HlSelection *self);
HlDocument *hl_selection_get_base (HlSelection *self);
/* NULL without a document. */
HlProjection *hl_selection_get_projection (HlSelection *self);

/* What was last asked for, which the projection catches up with. Setters copy. */
const HlViewOptions *hl_selection_get_view_options (HlSelection *self);
void hl_selection_set_event (HlSelection *self, guint32 event);
void hl_selection_set_filter (HlSelection *self, const HlFilter *filter);
void hl_selection_set_transforms (HlSelection *self, const HlTransforms *transforms);
void hl_selection_set_normalize (HlSelection *self, gboolean normalize);
void hl_selection_set_growth (HlSelection *self, double growth);
/* Compares with that part of the same run, or stops if it is NULL. Other documents stop it too. */
void hl_selection_set_baseline (HlSelection *self, const HlFilter *baseline);
/* The baseline becomes the filter, and the filter the baseline. */
void hl_selection_swap_baseline (HlSelection *self);

/* The selected function is highlighted, and its source and callers are shown. It starts as the
 * own one that causes most cost, and is HL_NONE only when the profile is empty. */
guint32 hl_selection_get_function (HlSelection *self);
/* Whether the user has selected any yet. */
gboolean hl_selection_is_chosen (HlSelection *self);
void hl_selection_select (HlSelection *self, guint32 function);
/* The function that views centre on: the one last activated, or HL_NONE for the whole program.
 * Activating a function selects it too. */
guint32 hl_selection_get_center (HlSelection *self);
void hl_selection_activate (HlSelection *self, guint32 function);
/* A place in the selected function, or NULL for its hottest. Revealing selects both. */
const HlPlace *hl_selection_get_place (HlSelection *self);
void hl_selection_reveal (HlSelection *self, guint32 function, const HlPlace *place);
/* The same, with the control-flow graph. The source takes that wish, once. */
void hl_selection_reveal_flow (HlSelection *self, guint32 function, const HlPlace *place);
gboolean hl_selection_take_flow_wish (HlSelection *self);

void hl_selection_go_back (HlSelection *self);
void hl_selection_go_forward (HlSelection *self);

gboolean hl_selection_get_percent (HlSelection *self);
gboolean hl_selection_get_short_names (HlSelection *self);
