/* A second thread that works on the items that it is sent, in order, and hands each back. One
 * thread sends and receives. From sending to receiving, an item belongs to the second thread. */

#pragma once

#include <gio/gio.h>

typedef struct _HlPipeline HlPipeline;

/* WORK gets an item and DATA. The thread, called NAME, starts with the first item. */
HlPipeline *hl_pipeline_new (const char *name, GFunc work, gpointer data);
/* Waits for the item that is being worked on, and leaves those after it undone. */
void hl_pipeline_free (HlPipeline *self);
/* The same without waiting, for work that may block. RELEASE gets DATA once it is out of use. */
void hl_pipeline_abandon (HlPipeline *self, GDestroyNotify release);

void hl_pipeline_send (HlPipeline *self, gpointer item);
/* Waits for the oldest item that was sent. NULL if none is away, or once it is cancelled. */
gpointer hl_pipeline_receive (HlPipeline *self, GCancellable *cancellable);
