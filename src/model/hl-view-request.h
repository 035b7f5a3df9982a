/* Documents and how to look at them: all that a projection is made from. */

#pragma once

#include "analysis/hl-projection.h"
#include "model/hl-document.h"

typedef struct
{
  HlDocument *document;
  HlDocument *base;
  HlViewOptions view_options;
} HlViewRequest;

/* No documents, and the first event with idle threads left out. It may be zeroed before. */
void hl_view_request_clear (HlViewRequest *self);
void hl_view_request_assign (HlViewRequest *self, const HlViewRequest *from);
/* Keeps the event and filter where DOCUMENT has them. BASE may be NULL. */
void hl_view_request_set_documents (HlViewRequest *self, HlDocument *document, HlDocument *base);
/* Whether its projection can be derived from that of OTHER. */
gboolean hl_view_request_keeps_functions (const HlViewRequest *self, const HlViewRequest *other);

/* For a background job. SIMILAR is one to derive it from, or NULL. FUNCTION is set to the one to
 * select until the user chooses. */
HlProjection *hl_view_request_project (const HlViewRequest *self,
                                       const HlProjection *similar,
                                       guint32 *function,
                                       GCancellable *cancellable,
                                       GError **error);
