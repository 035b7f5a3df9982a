/* A loop whose rounds are shared out among the cores. */

#pragma once

#include <glib.h>

#define HL_MAX_WORKERS 8

/* WORKER tells the threads apart, so that each can have memory of its own. */
typedef void (*HlParallelFunc) (guint item, guint worker, gpointer data);

/* Calls FUNC for each item, and returns when all are done. N_STEPS is about how many records they
 * have together: a few are not worth a thread. */
void hl_parallel_for (guint n_items, guint64 n_steps, HlParallelFunc func, gpointer data);
