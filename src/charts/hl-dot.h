/* Runs Graphviz's dot. */

#pragma once

#include <gio/gio.h>
#include <yajl/yajl_tree.h>

#define HL_DOT_TIME_LIMIT_MS 10000

/* Lays out the DOT text INPUT with Graphviz's dot, in a child process that is ended when cancelled
 * or out of time. Gives its "json0" output. Blocks the calling thread. HL_ERROR_TOOL if dot is
 * missing or too slow, HL_ERROR_DAMAGED if it fails on this graph. */
yajl_val
hl_dot_run (const char *input, guint time_limit_ms, GCancellable *cancellable, GError **error);

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (yajl_val, yajl_tree_free, NULL)
