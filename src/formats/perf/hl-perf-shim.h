#pragma once

#include <gio/gio.h>

/* A stand-in for addr2line, in a temporary folder, that answers at once for binaries without source
 * lines. The real one would search all their symbols, and perf 6.1 asks it about every frame: a
 * recording of a compiler that lasts half a second then takes over a minute to print. */
typedef struct _HlPerfShim HlPerfShim;

/* Makes the perf that LAUNCHER starts use it. NULL if perf has to do without. */
HlPerfShim *hl_perf_shim_new (GSubprocessLauncher *launcher);
void hl_perf_shim_free (HlPerfShim *self);
