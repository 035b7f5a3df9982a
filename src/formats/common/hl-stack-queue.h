/* Fills an HlStackTable on another thread, for a reader that needs a stack's node only later. */

#pragma once

#include "formats/common/hl-stack-table.h"

typedef struct _HlStackQueue HlStackQueue;

/* TABLE may be used only while the queue is settled. */
HlStackQueue *hl_stack_queue_new (HlStackTable *table);
void hl_stack_queue_free (HlStackQueue *self);

/* Gives a ticket for a stack of N_ITEMS, innermost first. Tickets count from 0. */
guint32 hl_stack_queue_add (HlStackQueue *self, const guint32 *items, guint n_items);
/* Waits for all stacks. Gives their nodes by ticket, which are good until the next is added. */
const guint32 *hl_stack_queue_settle (HlStackQueue *self);
