#include "analysis/code/hl-block.h"

guint8 *
hl_block_edges_flag_connected (const GArray *edges,
                               guint32 n_blocks,
                               guint32 start,
                               gboolean backward)
{
  guint8 *flags = g_new0 (guint8, n_blocks);
  gboolean has_grown = flags[start] = TRUE;

  /* Most edges lead to higher addresses, so a few passes do. */
  for (guint pass = 0; has_grown && pass < 64; pass++)
    {
      has_grown = FALSE;
      for (guint i = 0; i < edges->len; i++)
        {
          const HlBlockEdge *edge
              = &g_array_index (edges, HlBlockEdge, backward ? edges->len - 1 - i : i);
          guint32 known = backward ? edge->to : edge->from, next = backward ? edge->from : edge->to;

          if (flags[known] && !flags[next])
            has_grown = flags[next] = TRUE;
        }
    }
  return flags;
}
