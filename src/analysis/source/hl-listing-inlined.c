/* For each line of a listing, the tree of the library functions that were inlined there. */

#include "analysis/source/hl-listing-private.h"

/* Nearly every line of C++ has some, and only what costs is worth a mark. */
#define LEAST_SHARE 0.001

typedef struct
{
  HlInlinedFrame frame;
  guint32 line;
  guint32 parent;
  guint32 first_child;
} Node;

typedef struct
{
  const HlListing *listing;
  guint8 *is_listed; /* by function */
  GArray *path;      /* HlSourceFunction */
  HlIndexTable index;
  GArray *nodes;
} Forest;

static void
add_detail (const HlDetail *detail, gpointer data)
{
  Forest *self = data;
  const HlProjection *projection = self->listing->projection;
  guint32 node = HL_NONE;

  if (detail->cost == 0 || detail->place.file != self->listing->file
      || !self->is_listed[detail->function]
      || (detail->kind == HL_DETAIL_CALL
          && projection->component[detail->function]
                 == projection->component[detail->target_function]))
    return;
  hl_projection_list_folded (projection, detail, g_array_set_size (self->path, 0));
  for (guint depth = 0; depth < self->path->len; depth++)
    {
      const HlSourceFunction *function = &g_array_index (self->path, HlSourceFunction, depth);
      Node fresh = { { function->name, function->file, depth }, detail->place.line, node };
      HlCost *cost;

      node = hl_index_table_intern (&self->index, hl_pair (fresh.line, node),
                                    (guintptr)function->name);
      if (node == self->nodes->len)
        g_array_append_val (self->nodes, fresh);
      cost = &g_array_index (self->nodes, Node, node).frame.cost;
      *cost = hl_cost_add (*cost, detail->cost);
    }
}

static int
compare_nodes (gconstpointer first, gconstpointer second)
{
  const Node *a = *(Node *const *)first, *b = *(Node *const *)second;

  return HL_COMPARE (hl_pair (a->parent, a->line), hl_pair (b->parent, b->line))
             ?: HL_COMPARE (b->frame.cost, a->frame.cost);
}

/* ORDER has the children of each node in a run. Compilers limit how deep inlining goes. */
static void
append_tree (const Forest *self, const GPtrArray *order, const Node *node, GArray *frames)
{
  guint32 index = node - (const Node *)(gpointer)self->nodes->data;
  g_autofree char *name = g_utf8_make_valid (node->frame.name ?: "[unknown]", -1);
  g_autofree char *file = g_utf8_make_valid (node->frame.file ?: "", -1);
  HlInlinedFrame frame = { g_intern_string (name), *file != '\0' ? g_intern_string (file) : NULL,
                           node->frame.depth, node->frame.cost };

  g_array_append_val (frames, frame);
  for (guint i = node->first_child;
       i < order->len && frame.depth < 100 && ((const Node *)order->pdata[i])->parent == index; i++)
    append_tree (self, order, order->pdata[i], frames);
}

static void
add_notes (HlListingDraft *draft, const Forest *forest)
{
  const HlListing *listing = draft->listing;
  g_autoptr (GPtrArray) order = g_ptr_array_new ();
  HlNote *note = NULL;
  guint32 line = 0;

  for (guint i = 0; i < forest->nodes->len; i++)
    g_ptr_array_add (order, &g_array_index (forest->nodes, Node, i));
  g_ptr_array_sort (order, compare_nodes);
  for (guint i = order->len; i-- > 0;)
    if (((Node *)order->pdata[i])->parent != HL_NONE)
      g_array_index (forest->nodes, Node, ((Node *)order->pdata[i])->parent).first_child = i;

  for (guint i = 0; i < order->len; i++)
    {
      const Node *root = order->pdata[i];

      if (root->parent != HL_NONE || root->line == 0)
        continue;
      if (root->line != line
          && hl_share (root->frame.cost, listing->projection->total) >= LEAST_SHARE)
        {
          line = root->line;
          note = hl_row_add_note (
              hl_listing_draft_get_row (draft, &(HlPlace){ listing->file, line, HL_NO_ADDRESS }),
              HL_NOTE_INLINED);
          note->inlined = g_array_new (FALSE, FALSE, sizeof (HlInlinedFrame));
        }
      if (note != NULL && root->line == line)
        append_tree (forest, order, root, note->inlined);
    }
}

void
hl_listing_draft_add_inlined (HlListingDraft *self,
                              const GArray *functions,
                              GCancellable *cancellable)
{
  const HlProjection *projection = self->listing->projection;
  const HlDetailKind kinds = HL_DETAIL_SELF | HL_DETAIL_CALL;
  g_autofree guint8 *is_listed = g_new0 (guint8, (gsize)projection->n_functions + 1);
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (HlSourceFunction));
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  Forest forest = { self->listing, is_listed, path, .nodes = nodes };

  for (guint i = 0; i < functions->len; i++)
    is_listed[g_array_index (functions, guint32, i)] = TRUE;
  if (hl_profile_has (projection->profile, HL_HAS_INLINED_FRAMES))
    hl_projection_foreach_detail (projection, HL_NONE, kinds, add_detail, &forest, cancellable);
  else if (!hl_profile_has (projection->profile, HL_HAS_SAMPLES))
    for (guint i = 0; i < functions->len; i++)
      hl_projection_foreach_detail (projection, g_array_index (functions, guint32, i), kinds,
                                    add_detail, &forest, cancellable);
  add_notes (self, &forest);
  hl_index_table_clear (&forest.index);
}
