/* Where a click on a finding, or on another row of the Overview, leads. */
#pragma once

#include "analysis/hl-projection.h"

typedef enum
{
  HL_LINK_NONE, /* a zeroed link leads nowhere */
  HL_LINK_CODE,
  HL_LINK_VIEW,
  HL_LINK_THREAD,
  HL_LINK_EVENT,
} HlLinkKind;

typedef struct
{
  HlLinkKind kind;
  guint32 event; /* to switch to first; HL_NONE to stay */
  guint32 function;
  HlPlace place;
  const char *view;
  guint32 thread;
} HlLink;

/* To the function's source if it has any. PLACE may be NULL. */
static inline HlLink
hl_link_to_code (guint32 function, const HlPlace *place)
{
  return (HlLink){ HL_LINK_CODE, HL_NONE, function,
                   place != NULL ? *place : (HlPlace){ NULL, 0, HL_NO_ADDRESS } };
}

/* To the view of that name, with FUNCTION selected unless it is HL_NONE. */
static inline HlLink
hl_link_to_view (const char *view, guint32 function)
{
  return (HlLink){ HL_LINK_VIEW, HL_NONE, function, .view = view };
}

/* Filters to THREAD. */
static inline HlLink
hl_link_to_thread (guint32 thread)
{
  return (HlLink){ HL_LINK_THREAD, HL_NONE, HL_NONE, .thread = thread };
}

/* Stays on the page, and switches to EVENT. */
static inline HlLink
hl_link_to_event (guint32 event)
{
  return (HlLink){ HL_LINK_EVENT, event, HL_NONE };
}
