/* The latest few thousand records of an Xdebug file. Most of them need not be logged: a call whose
 * callees all lie in the block folds into one record, and sums by function or by path. */

#pragma once

#include "formats/callgrind/hl-xdebug-stacks.h"

#define HL_XDEBUG_BLOCK_LENGTH HL_XDEBUG_MOST_PATHS
#define HL_XDEBUG_BLOCK_COSTS 2

typedef struct
{
  guint32 name;
  guint32 line;
  guint32 time;
} HlXdebugCall;

typedef struct
{
  HlXdebugCall own;
  guint32 function;
  guint32 memory;
  guint64 checksum;   /* of the calls before it */
  guint32 first_call; /* and their number */
  guint32 first;      /* the earliest record that it holds */
} HlXdebugRecord;

/* How full a block is. A parser's loop keeps this in registers. */
typedef struct
{
  guint32 n_records;
  guint32 n_calls;
  guint64 checksum;
} HlXdebugFill;

typedef struct _HlXdebugBlock
{
  HlXdebugFill fill;
  HlXdebugRecord records[HL_XDEBUG_BLOCK_LENGTH + 1];
  HlXdebugCall calls[HL_XDEBUG_BLOCK_LENGTH + 1];

  /*< private >*/
  struct _HlXdebugFolding *folding;
} HlXdebugBlock;

HlXdebugBlock *hl_xdebug_block_new (void);
void hl_xdebug_block_free (HlXdebugBlock *self);
/* Empties it into LOG. Its functions are BUILDER's. */
void hl_xdebug_block_flush (HlXdebugBlock *self, HlXdebugLog *log, HlBuilder *builder);

/* Calls are matched with records by the sums of this, in which times may differ by their rounding.
 */
#define HL_XDEBUG_TIME_BITS 40

static inline guint64
hl_xdebug_get_checksum (guint32 name, HlCost time)
{
  return ((guint64)(name * 0x9e3779b1 >> 8) << HL_XDEBUG_TIME_BITS) + time;
}

/* Adds a record of FUNCTION, or with all bits of IS_CALL set, a call by the last record. Which
 * comes next cannot be predicted, so both are written. FALSE once the block is full. */
G_ALWAYS_INLINE static inline gboolean
hl_xdebug_block_add (HlXdebugBlock *self,
                     HlXdebugFill *fill,
                     guint64 is_call,
                     guint32 function,
                     HlXdebugCall own,
                     guint32 memory)
{
  HlXdebugRecord *record = &self->records[fill->n_records];
  HlXdebugCall *call = &self->calls[fill->n_calls];

  /* One by one, as a struct that is built and then copied stalls the processor. */
  record->own.name = call->name = own.name;
  record->own.line = call->line = own.line;
  record->own.time = call->time = own.time;
  record->memory = memory;
  record->function = function;
  record->checksum = fill->checksum;
  record->first_call = fill->n_calls;
  fill->checksum += hl_xdebug_get_checksum (own.name, own.time) & is_call;
  fill->n_records += 1 + (guint32)is_call;
  fill->n_calls -= (guint32)is_call;
  return (fill->n_records | fill->n_calls) < HL_XDEBUG_BLOCK_LENGTH;
}
