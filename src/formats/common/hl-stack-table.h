/* A tree of stacks, for formats that spell out each one whole. An item is the reader's own number
 * for a frame. Finding stacks here, many at once, takes a fraction of the time that the builder
 * needs to go down each, and the builder then hears of each node only once. A zeroed table is
 * empty. */

#pragma once

#include "base/hl-types.h"

typedef struct
{
  guint32 parent; /* an earlier node, or HL_NONE */
  guint32 item;
} HlStackNode;

typedef struct
{
  HlStackNode *nodes;
  guint32 size;

  /*< private >*/
  guint32 mask;
  gsize room;
  struct _HlStackSlot *slots;
  guint32 n_hashed;
} HlStackTable;

/* So many stacks make the most of hl_stack_table_intern_all (). */
#define HL_STACKS_PER_BATCH 64

void hl_stack_table_clear (HlStackTable *self);
/* PARENT may be HL_NONE. */
guint32 hl_stack_table_intern (HlStackTable *self, guint32 parent, guint32 item);
/* ITEMS has one stack after another, outermost first. STACKS says where each ends among them, and
 * is set to their innermost nodes; to HL_NONE for an empty one. */
void hl_stack_table_intern_all (HlStackTable *self,
                                const guint32 *items,
                                guint32 *stacks,
                                gsize n_stacks);

/* Gives the builder's frame for NODE, in which CALLER stands for its parent. Either may be HL_NONE.
 */
typedef guint32 (*HlStackNodeFunc) (gpointer data, guint32 node, guint32 caller);

/* The builder's frames of those nodes that were asked for. A zeroed one has none. */
typedef struct
{
  GArray *frames;
  GArray *path;
} HlStackFrames;

void hl_stack_frames_clear (HlStackFrames *self);
/* The frame of NODE, which may be HL_NONE. ADD is called once for it and for each node above it. */
guint32 hl_stack_frames_get (HlStackFrames *self,
                             const HlStackTable *table,
                             guint32 node,
                             HlStackNodeFunc add,
                             gpointer data);
