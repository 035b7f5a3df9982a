/* The threads of all streams of a profile. Equal id and name make one thread. */

#pragma once

#include "profile/hl-builder.h"

typedef struct _HlSymbianThreads HlSymbianThreads;

HlSymbianThreads *hl_symbian_threads_new (HlBuilder *builder);
void hl_symbian_threads_free (HlSymbianThreads *self);

/* These give the builder's thread. The second is for samples that precede the first thread. */
guint32
hl_symbian_threads_get (HlSymbianThreads *self, guint32 id, const char *process, const char *name);
guint32 hl_symbian_threads_get_unknown (HlSymbianThreads *self);

/* Appends its id to each thread that shares its name with another. */
void hl_symbian_threads_tell_apart (HlSymbianThreads *self);
