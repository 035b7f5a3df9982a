/* Finds the names most like one that was mistyped. */

#pragma once

#include <glib.h>

typedef struct _HlNearest HlNearest;

HlNearest *hl_nearest_new (const char *wanted);
void hl_nearest_free (HlNearest *self);
/* NAME must outlive SELF. */
void hl_nearest_offer (HlNearest *self, const char *name);
/* Sets a usage error: FORMAT with the wanted name, then the nearest ones. Returns FALSE. */
gboolean hl_nearest_fail (HlNearest *self, const char *format, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlNearest, hl_nearest_free)
