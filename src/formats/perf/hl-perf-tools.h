#pragma once

#include <gio/gio.h>

/* One of the binutils, at work on a recorded binary. Freeing it ends the process. */
typedef struct _HlPerfTool HlPerfTool;

/* Runs ARGV with OBJECT as its last argument. NULL unless OBJECT is a plain file and the program is
 * installed. */
HlPerfTool *
hl_perf_tool_start (const char *const *argv, const char *object, GCancellable *cancellable);
void hl_perf_tool_free (HlPerfTool *self);

gboolean hl_perf_tool_write (HlPerfTool *self, const char *text);
/* NULL at the end of the output. */
char *hl_perf_tool_read_line (HlPerfTool *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPerfTool, hl_perf_tool_free)
