/* What the files of an HlV8Profile share. */

#pragma once

#include "base/hl-index-table.h"
#include "formats/v8/hl-v8-profile.h"

#define NO_TIME G_MININT64

typedef struct
{
  guint32 entry; /* of the code; HL_NONE for the root */
  guint32 line;  /* where it was, which V8 does not say; else 0 */
  guint32 column;
  guint32 parent;
  guint32 first_tick;
  guint32 id;
  guint16 n_ticks;
  guint8 is_defined;
} Node;

typedef struct
{
  guint32 line;
  guint32 count;
} Tick;

typedef struct
{
  gint64 time;
  guint32 node;
  guint32 place; /* HL_NONE for most, which have none */
} Sample;

typedef struct
{
  guint32 thread; /* may be HL_NONE */
  guint32 line;   /* 0 if unknown */
  guint32 column;
} Place;

struct _HlV8Profile
{
  HlBuilder *builder;
  HlV8Code *code;
  HlStringTable *texts; /* of ids */
  GArray *near_nodes;   /* plus 1, by id, for ids that are small beside the number of nodes */
  HlIndexTable far_ids;
  GArray *far_nodes;
  GArray *children; /* of the nodes being read */
  GArray *nodes;
  GArray *ticks;
  GArray *samples;
  HlIndexTable places; /* of those: (thread, line and column) */
  GArray *deltas;      /* gint64 */
  GArray *timestamps;  /* likewise */
  GArray *lines;       /* likewise */
  GArray *columns;
  gint64 start; /* nanoseconds if the file has microseconds, as new ones do */
  gint64 end;
  gint64 old_end; /* if it has seconds */
  gboolean is_old;
};

static inline Node *
get_node (const HlV8Profile *self, guint32 index)
{
  return &g_array_index (self->nodes, Node, index);
}

static inline Place
get_place (const HlV8Profile *self, const Sample *sample)
{
  const HlIndexKey *key = sample->place != HL_NONE ? &self->places.keys[sample->place] : NULL;

  return key != NULL ? (Place){ (guint32)key->first, key->second >> 32, (guint32)key->second }
                     : (Place){ HL_NONE };
}
