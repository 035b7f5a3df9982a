/* Most nodes were added straight after their parent, and are found there. Only the others are
 * hashed. */

#include "formats/common/hl-stack-table.h"

#include "base/hl-index-table.h"
#include "base/hl-memory.h"

#define FIRST_ROOM 64
/* Frames are kept plus this, so that 0 is neither one of them nor HL_NONE. */
#define FRAME_BIAS 2

typedef struct _HlStackSlot
{
  HlStackNode key;
  guint32 node; /* never 0, which follows its parent; so that means free */
} Slot;

/* How far a stack has been followed. */
typedef struct
{
  const guint32 *at;
  const guint32 *end;
  guint32 node;
  guint32 hash; /* of the next step */
} Walk;

void
hl_stack_table_clear (HlStackTable *self)
{
  g_free (self->nodes);
  g_free (self->slots);
  *self = (HlStackTable){ 0 };
}

static inline gboolean
is_same (HlStackNode a, HlStackNode b)
{
  return hl_pair (a.item, a.parent) == hl_pair (b.item, b.parent);
}

/* The address varies from run to run, so no file can be made to collide. */
static inline guint32
hash_key (HlStackNode key)
{
  return (guint32)hl_hash_mix (
      hl_hash_mix ((guintptr)hl_stack_table_clear, hl_pair (key.item, key.parent)), 0);
}

static inline Slot *
find_slot (const HlStackTable *self, HlStackNode key, guint32 hash)
{
  for (;; hash++)
    {
      Slot *slot = &self->slots[hash & self->mask];

      if (is_same (slot->key, key) || slot->node == 0)
        return slot;
    }
}

static void
grow_slots (HlStackTable *self)
{
  g_autofree Slot *old = self->slots;
  gsize n_old = old != NULL ? (gsize)self->mask + 1 : 0, n_slots = MAX (2 * n_old, FIRST_ROOM);

  self->slots = hl_new_zeros (Slot, n_slots);
  self->mask = (guint32)(n_slots - 1);
  for (gsize i = 0; i < n_old; i++)
    if (old[i].node != 0)
      *find_slot (self, old[i].key, hash_key (old[i].key)) = old[i];
}

static inline guint32
append (HlStackTable *self, HlStackNode key)
{
  if (G_UNLIKELY (self->size == self->room))
    self->nodes = g_renew (HlStackNode, self->nodes, self->room = MAX (2 * self->room, FIRST_ROOM));
  hl_prefault_ahead (self->nodes, self->size * sizeof key, sizeof key, self->room * sizeof key);
  self->nodes[self->size] = key;
  return self->size++;
}

guint32
hl_stack_table_intern (HlStackTable *self, guint32 parent, guint32 item)
{
  HlStackNode key = { parent, item };
  Slot *slot;

  if (parent + 1 == self->size)
    return append (self, key);
  if (is_same (self->nodes[parent + 1], key))
    return parent + 1;
  if (G_UNLIKELY (self->slots == NULL || self->n_hashed >= self->mask / 2))
    grow_slots (self);
  slot = find_slot (self, key, hash_key (key));
  if (slot->node == 0)
    {
      *slot = (Slot){ key, append (self, key) };
      self->n_hashed++;
    }
  return slot->node;
}

/* Follows the nodes that lie after one another. FALSE at the stack's end. */
static inline gboolean
run_on (const HlStackTable *self, Walk *walk)
{
  const guint32 *at = walk->at, *end = at + MIN (walk->end - at, self->size - (walk->node + 1));
  guint32 node = walk->node;

  for (; at < end && is_same (self->nodes[node + 1], (HlStackNode){ node, *at }); at++)
    node++;
  walk->at = at;
  walk->node = node;
  if (at == walk->end)
    return FALSE;
  walk->hash = hash_key ((HlStackNode){ node, *at });
  __builtin_prefetch (&self->slots[walk->hash & self->mask]);
  return TRUE;
}

/* FALSE if the next node is new. */
static inline gboolean
jump (const HlStackTable *self, Walk *walk)
{
  guint32 node = find_slot (self, (HlStackNode){ walk->node, *walk->at }, walk->hash)->node;

  if (node == 0)
    return FALSE;
  __builtin_prefetch (&self->nodes[node + 1]);
  walk->node = node;
  walk->at++;
  return TRUE;
}

/* Each step misses the cache, so all walks take it together. */
static void
follow_known (const HlStackTable *self, Walk *walks, guint n_walks)
{
  Walk *moving[HL_STACKS_PER_BATCH];

  for (guint i = 0; i < n_walks; i++)
    moving[i] = &walks[i];
  while (n_walks > 0)
    {
      guint n_left = 0;

      for (guint i = 0; i < n_walks; i++)
        if (run_on (self, moving[i]))
          moving[n_left++] = moving[i];
      n_walks = 0;
      for (guint i = 0; i < n_left; i++)
        if (jump (self, moving[i]))
          moving[n_walks++] = moving[i];
    }
}

void
hl_stack_table_intern_all (HlStackTable *self,
                           const guint32 *items,
                           guint32 *stacks,
                           gsize n_stacks)
{
  static const guint32 no_items[1];
  const guint32 *start = items = items ?: no_items;

  for (gsize first = 0; first < n_stacks; first += HL_STACKS_PER_BATCH)
    {
      guint n_walks = (guint)MIN (n_stacks - first, HL_STACKS_PER_BATCH);
      Walk walks[HL_STACKS_PER_BATCH];

      for (guint i = 0; i < n_walks; start = walks[i++].end)
        walks[i] = (Walk){ start, items + stacks[first + i], HL_NONE };
      if (self->slots != NULL)
        follow_known (self, walks, n_walks);
      for (guint i = 0; i < n_walks; i++)
        {
          guint32 node = walks[i].node;

          for (const guint32 *at = walks[i].at; at < walks[i].end; at++)
            node = hl_stack_table_intern (self, node, *at);
          stacks[first + i] = node;
        }
    }
}

void
hl_stack_frames_clear (HlStackFrames *self)
{
  g_clear_pointer (&self->frames, g_array_unref);
  g_clear_pointer (&self->path, g_array_unref);
}

guint32
hl_stack_frames_get (HlStackFrames *self,
                     const HlStackTable *table,
                     guint32 node,
                     HlStackNodeFunc add,
                     gpointer data)
{
  guint32 *frames, frame;

  if (G_UNLIKELY (self->frames == NULL))
    *self = (HlStackFrames){ g_array_new (FALSE, TRUE, sizeof (guint32)),
                             g_array_new (FALSE, FALSE, sizeof (guint32)) };
  if (self->frames->len < table->size)
    g_array_set_size (self->frames, table->size);
  frames = (guint32 *)(gpointer)self->frames->data;
  for (; node != HL_NONE && frames[node] == 0; node = table->nodes[node].parent)
    *hl_array_push (self->path, guint32) = node;
  frame = node != HL_NONE ? frames[node] - FRAME_BIAS : HL_NONE;
  while (self->path->len > 0)
    {
      node = g_array_index (self->path, guint32, --self->path->len);
      frame = add (data, node, frame);
      frames[node] = frame + FRAME_BIAS;
    }
  return frame;
}
