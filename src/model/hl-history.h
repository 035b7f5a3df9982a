/* The places that Back and Forward lead to. */

#pragma once

#include "analysis/hl-projection.h"

/* A function by its names, which outlast a projection's indexes. A zeroed one stands for none. */
typedef struct
{
  char *name;
  char *file;
  char *object;
} HlBookmark;

/* FUNCTION may be HL_NONE. */
void hl_bookmark_set (HlBookmark *self, const HlProjection *projection, guint32 function);
void hl_bookmark_clear (HlBookmark *self);
/* The listed function that fits best, also across merging contexts; HL_NONE if none does. */
guint32 hl_bookmark_find (const HlBookmark *self, const HlProjection *projection);

typedef struct
{
  HlBookmark function;
  HlBookmark center;
} HlVisit;

/* The places that Back and Forward step through. */
typedef struct _HlHistory HlHistory;

HlHistory *hl_history_new (void);
void hl_history_free (HlHistory *self);
void hl_history_clear (HlHistory *self);

/* Adds a visit after the current one, in place of any that were ahead. */
void hl_history_visit (HlHistory *self,
                       const HlProjection *projection,
                       guint32 function,
                       guint32 center);
/* Changes the current visit. */
void hl_history_amend (HlHistory *self,
                       const HlProjection *projection,
                       guint32 function,
                       guint32 center);
/* STEP is -1 or 1. */
gboolean hl_history_can_step (const HlHistory *self, int step);
const HlVisit *hl_history_step (HlHistory *self, int step);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlBookmark, hl_bookmark_clear)
