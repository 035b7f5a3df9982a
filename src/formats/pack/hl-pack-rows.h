/* The text of a pack: tables whose headings name their columns, and rows of cells between tabs.
 * Nothing in it depends on the layout of a struct or the values of an enum. See docs/pack.md. */

#pragma once

#include "profile/hl-event.h"

#define HL_PACK_MAX_COLUMNS 24

typedef enum
{
  HL_CELL_TEXT,    /* const char *; empty for NULL */
  HL_CELL_FLAG,    /* gboolean */
  HL_CELL_SMALL,   /* guint32 */
  HL_CELL_NUMBER,  /* guint64 */
  HL_CELL_INDEX,   /* guint32; empty for HL_NONE */
  HL_CELL_ADDRESS, /* guint64, in hex; empty for HL_NO_ADDRESS */
  HL_CELL_SIGNED,  /* guint64, modulo 2^64 */
  HL_CELL_STEP,    /* guint64, as its difference from that of the row above */
  HL_CELL_WORD,    /* an enum; empty for the first of its words */
  HL_CELL_WORDS,   /* flags */
  HL_CELL_LIST,    /* HlPackList */
} HlPackCell;

typedef struct
{
  guint32 length;
  const guint64 *numbers;
} HlPackList;

typedef struct
{
  const char *word; /* NULL ends a list */
  guint32 value;
} HlPackWord;

typedef struct
{
  const char *name; /* NULL ends a list */
  HlPackCell cell;
  gsize offset; /* in a row's struct */
  const HlPackWord *words;
} HlPackColumn;

/* At most one of its columns is a list. */
typedef struct
{
  const char *name;
  const HlPackColumn *columns;
} HlPackTable;

/* Takes LENGTH bytes. */
typedef void (*HlPackSink) (const char *text, gsize length, gpointer data);

/* Zero the rest. */
typedef struct
{
  HlPackSink sink;
  gpointer data;
  GString *text;
  const HlPackColumn *wordless; /* the first that met a value for which it has no word */

  /*< private >*/
  const HlPackTable *table;
  guint64 above[HL_PACK_MAX_COLUMNS];
} HlPackOut;

/* With a heading first, unless the row above was of TABLE too. */
void hl_pack_out_row (HlPackOut *self, const HlPackTable *table, gconstpointer row);
void hl_pack_out_flush (HlPackOut *self);

typedef struct
{
  const HlPackTable *table;

  /*< private >*/
  const HlPackColumn *columns[HL_PACK_MAX_COLUMNS];
  guint n_columns;
  guint64 above[HL_PACK_MAX_COLUMNS];
  guint64 numbers[HL_MAX_EVENTS];
} HlPackIn;

/* CELLS is what follows the name of TABLE in a heading, and is changed. FALSE for a column that the
 * table does not have. */
gboolean hl_pack_in_heading (HlPackIn *self, const HlPackTable *table, char *cells);
/* Fills ROW, whose texts then point into CELLS. A column that is not there counts as empty. */
gboolean hl_pack_in_row (HlPackIn *self, char *cells, gpointer row);
