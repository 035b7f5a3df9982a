#pragma once

#include <gio/gio.h>

#include "profile/hl-builder.h"

/* A chain of frame pointers holds return addresses, and perf prints their lines: often the line
 * after the call. This asks addr2line for the line of the byte before, once for each address. */
typedef struct _HlPerfCallSites HlPerfCallSites;

HlPerfCallSites *hl_perf_call_sites_new (HlBuilder *builder, GCancellable *cancellable);
void hl_perf_call_sites_free (HlPerfCallSites *self);

/* Moves FILE and LINE, which perf printed for ADDRESS, back to the call. FALSE if the binary OBJECT
 * is gone, or no longer has that line there. */
gboolean hl_perf_call_sites_correct (
    HlPerfCallSites *self, guint32 object, guint64 address, guint32 *file, guint32 *line);
