/* Takes lines of folded stacks apart, and numbers their names. That is most of the work of reading
 * them, and needs no builder, so another thread can do it. */

#pragma once

#include "base/hl-string-table.h"
#include "formats/folded/hl-folded-line.h"

typedef struct
{
  guint64 number; /* of the line */
  guint n_values; /* 0 if it is no stack */
  HlFoldedValue values[HL_FOLDED_MAX_VALUES];
  HlFoldedValue older;
  guint32 owner;          /* the name of the frames that tell its process and thread, or HL_NONE */
  guint32 process_length; /* within that; 0 if it has none */
} HlFoldedRow;

/* What goes on from batch to batch. */
typedef struct
{
  HlFoldedDialect dialect;
  HlStringTable *names;
  guint64 n_lines;
} HlFoldedText;

typedef struct
{
  const char *start; /* the span of an HlInput that is to be added */
  const char *end;

  GArray *rows;
  GArray *items;    /* the names of their frames, and */
  GArray *stacks;   /* the rows' ends among those; see hl_stack_table_intern_all () */
  GPtrArray *names; /* the texts of the names that were new, which the table owns */
} HlFoldedBatch;

void hl_folded_batch_init (HlFoldedBatch *self);
void hl_folded_batch_clear (HlFoldedBatch *self);
void hl_folded_batch_empty (HlFoldedBatch *self);
void hl_folded_batch_add_span (HlFoldedBatch *self, HlFoldedText *text);
