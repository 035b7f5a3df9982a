#include "formats/symbian/hl-symbian-segments.h"

typedef struct
{
  HlSymbianSegment segment;
  gboolean is_gone;
} Load;

/* Addresses at which one load is the latest. Pieces never overlap. */
typedef struct
{
  guint64 start;
  guint64 end;
  Load *load;
} Piece;

struct _HlSymbianSegments
{
  GTree *pieces;
  GHashTable *loads; /* the latest at each address */
};

static int
compare_pieces (gconstpointer a, gconstpointer b, gpointer data)
{
  return HL_COMPARE (((const Piece *)a)->start, ((const Piece *)b)->start);
}

static int
compare_with_address (gconstpointer key, gconstpointer data)
{
  const Piece *piece = key;
  guint64 address = *(const guint64 *)data;

  return address < piece->start ? -1 : address >= piece->end;
}

static void
piece_free (gpointer data)
{
  Piece *piece = data;

  g_rc_box_release (piece->load);
  g_free (piece);
}

HlSymbianSegments *
hl_symbian_segments_new (void)
{
  HlSymbianSegments *self = g_new0 (HlSymbianSegments, 1);

  self->pieces = g_tree_new_full (compare_pieces, NULL, piece_free, NULL);
  self->loads = g_hash_table_new_full (NULL, NULL, NULL, g_rc_box_release);
  return self;
}

void
hl_symbian_segments_free (HlSymbianSegments *self)
{
  g_tree_unref (self->pieces);
  g_hash_table_unref (self->loads);
  g_free (self);
}

static Piece *
find_piece (HlSymbianSegments *self, guint64 address)
{
  return g_tree_search (self->pieces, compare_with_address, &address);
}

static void
add_piece (HlSymbianSegments *self, guint64 start, guint64 end, Load *load)
{
  Piece *piece = g_new (Piece, 1);

  *piece = (Piece){ start, end, g_rc_box_acquire (load) };
  g_tree_insert (self->pieces, piece, piece);
}

static void
split_at (HlSymbianSegments *self, guint64 address)
{
  Piece *piece = find_piece (self, address);

  if (piece != NULL && piece->start < address)
    {
      guint64 end = piece->end;

      piece->end = address;
      add_piece (self, address, end, piece->load);
    }
}

void
hl_symbian_segments_load (HlSymbianSegments *self, const HlSymbianSegment *segment)
{
  Piece place = { segment->address, (guint64)segment->address + segment->size, NULL };
  GTreeNode *node;
  Load *load;

  if (segment->size == 0)
    return;

  split_at (self, place.start);
  split_at (self, place.end);
  while ((node = g_tree_lower_bound (self->pieces, &place)) != NULL
         && ((Piece *)g_tree_node_key (node))->start < place.end)
    g_tree_remove (self->pieces, g_tree_node_key (node));

  load = g_rc_box_new0 (Load);
  load->segment = *segment;
  add_piece (self, place.start, place.end, load);
  g_hash_table_insert (self->loads, GUINT_TO_POINTER (segment->address), load);
}

void
hl_symbian_segments_unload (HlSymbianSegments *self, guint32 address)
{
  Load *load = g_hash_table_lookup (self->loads, GUINT_TO_POINTER (address));

  if (load != NULL)
    load->is_gone = TRUE;
}

const HlSymbianSegment *
hl_symbian_segments_find (HlSymbianSegments *self, guint32 address)
{
  Piece *piece = find_piece (self, address);

  return piece != NULL && !piece->load->is_gone ? &piece->load->segment : NULL;
}
