/* What a table shows, on screen or in a picture. */

#pragma once

#include <glib.h>

typedef struct
{
  guint id;
  const char *title;
  int digits;       /* its least width; 0 for the usual width of names */
  gboolean is_text; /* aligned to the start, as a column with 0 digits is too */
  gboolean expands; /* likewise */
} HlTableColumn;

typedef enum
{
  HL_NODE_NONE, /* the table is no tree */
  HL_NODE_LEAF,
  HL_NODE_CLOSED,
  HL_NODE_OPEN,
} HlNodeState;

/* What a cell shows. It owns the text and the detail. All text is plain, and may be NULL. */
typedef struct
{
  char *text;
  char *detail;       /* dimmed, after the text, where there is room */
  const char *badge;  /* a word in a frame, which always finds room */
  double bar;         /* the share of the cell to fill */
  gboolean is_change; /* the bar is signed, and takes the diverging colours */
  gboolean keeps_end; /* too long a text loses its start */
  gboolean is_name;   /* of a function, which is shortened by its structure */
  gboolean is_bold;
  gboolean is_dim;
  gboolean is_painted; /* by the table's owner; the text is for screen readers */
  HlNodeState node;    /* in a tree's first column */
  guint depth;
} HlCellContent;

static inline void
hl_cell_content_clear (HlCellContent *self)
{
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->detail, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlCellContent, hl_cell_content_clear)
