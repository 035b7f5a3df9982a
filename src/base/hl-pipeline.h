/* Other threads that work on the items that they are sent, and hand each back, in order. One thread
 * sends and receives. From sending to receiving, an item belongs to the pipeline. */

#pragma once

#include <gio/gio.h>

typedef struct _HlPipeline HlPipeline;

/* WORK gets an item and DATA. It runs on one thread, called NAME, and on the items in order. */
HlPipeline *hl_pipeline_new (const char *name, GFunc work, gpointer data);
/* For items that are independent. Several threads work on them, and so does the one that would
 * otherwise wait for one. A lone item needs no thread. */
HlPipeline *hl_pipeline_new_parallel (const char *name, GFunc work, gpointer data);
/* Waits for the items that are being worked on, and leaves those after them undone. */
void hl_pipeline_free (HlPipeline *self);
/* The same without waiting, for work that may block. RELEASE gets DATA once it is out of use. */
void hl_pipeline_abandon (HlPipeline *self, GDestroyNotify release);

void hl_pipeline_send (HlPipeline *self, gpointer item);
/* Waits for the oldest item that was sent. NULL if none is away, or once it is cancelled. */
gpointer hl_pipeline_receive (HlPipeline *self, GCancellable *cancellable);
