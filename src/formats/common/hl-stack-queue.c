#include "formats/common/hl-stack-queue.h"

#include "base/hl-pipeline.h"

#define STACKS_PER_BATCH 2048
#define MOST_AWAY 4

typedef struct
{
  guint32 *items;
  gsize n_items;
  gsize room;
  guint n_stacks;
  guint32 stacks[STACKS_PER_BATCH]; /* see hl_stack_table_intern_all () */
} Batch;

struct _HlStackQueue
{
  HlStackTable *table;
  HlPipeline *pipeline;
  Batch batches[MOST_AWAY + 1];
  guint open; /* the batch that is being filled */
  guint n_away;
  guint32 n_tickets;
  GArray *nodes;
};

static void
intern_batch (gpointer item, gpointer table)
{
  Batch *batch = item;

  hl_stack_table_intern_all (table, batch->items, batch->stacks, batch->n_stacks);
}

HlStackQueue *
hl_stack_queue_new (HlStackTable *table)
{
  HlStackQueue *self = g_new0 (HlStackQueue, 1);

  self->table = table;
  self->pipeline = hl_pipeline_new ("stacks", intern_batch, table);
  self->nodes = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

void
hl_stack_queue_free (HlStackQueue *self)
{
  hl_pipeline_free (self->pipeline);
  for (guint i = 0; i < G_N_ELEMENTS (self->batches); i++)
    g_free (self->batches[i].items);
  g_array_unref (self->nodes);
  g_free (self);
}

static void
take_nodes (HlStackQueue *self, Batch *batch)
{
  g_array_append_vals (self->nodes, batch->stacks, batch->n_stacks);
  batch->n_items = batch->n_stacks = 0;
}

static void
receive (HlStackQueue *self, guint most_away)
{
  for (; self->n_away > most_away; self->n_away--)
    take_nodes (self, hl_pipeline_receive (self->pipeline, NULL));
}

guint32
hl_stack_queue_add (HlStackQueue *self, const guint32 *items, guint n_items)
{
  Batch *batch = &self->batches[self->open];
  guint32 *out;

  if (G_UNLIKELY (batch->n_items + n_items >= batch->room))
    batch->items
        = g_renew (guint32, batch->items, batch->room = 2 * (batch->n_items + n_items + 1));
  out = batch->items + batch->n_items;
  batch->n_items += n_items;
  while (n_items > 0)
    *out++ = items[--n_items];
  batch->stacks[batch->n_stacks++] = (guint32)batch->n_items;
  if (G_UNLIKELY (batch->n_stacks == STACKS_PER_BATCH))
    {
      hl_pipeline_send (self->pipeline, batch);
      self->n_away++;
      self->open = (self->open + 1) % G_N_ELEMENTS (self->batches);
      receive (self, MOST_AWAY);
    }
  return self->n_tickets++;
}

const guint32 *
hl_stack_queue_settle (HlStackQueue *self)
{
  receive (self, 0);
  intern_batch (&self->batches[self->open], self->table);
  take_nodes (self, &self->batches[self->open]);
  return (const guint32 *)(gpointer)self->nodes->data;
}
