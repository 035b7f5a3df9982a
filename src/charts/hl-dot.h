/* Runs Graphviz's dot. */

#pragma once

#include <gio/gio.h>
#include <yajl/yajl_tree.h>

#define HL_DOT_TIME_LIMIT_MS 10000

/* One process for many graphs, since it takes longer to start than to lay out one. */
typedef struct _HlDot HlDot;

/* It starts meanwhile. */
HlDot *hl_dot_new (void);
void hl_dot_free (HlDot *self);

/* Lays out the DOT text INPUT, and gives dot's "json0" output. Blocks the calling thread, and ends
 * dot when cancelled or out of time. HL_ERROR_TOOL if dot is missing or too slow, HL_ERROR_DAMAGED
 * if it fails on this graph. */
yajl_val hl_dot_run (
    HlDot *self, const char *input, guint time_limit_ms, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlDot, hl_dot_free)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (yajl_val, yajl_tree_free, NULL)
