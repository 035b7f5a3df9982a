/* Syntax colours come from GtkSourceView, which brings all of GTK with it. So they are a module,
 * which is loaded when source is first painted. */

#pragma once

#include "analysis/code/hl-source-text.h"

/* Longer lines are cut on screen. */
#define HL_MAX_SHOWN_LINE_BYTES 1000

typedef struct
{
  float red, green, blue;
  gboolean has_color;
  gboolean is_bold;
} HlSyntaxStyle;

typedef struct
{
  guint32 row;
  guint start; /* bytes */
  guint end;
  gboolean closes_as_comment;
  HlSyntaxStyle styles[2]; /* light, dark */
} HlSyntaxSpan;

/* Appends the spans of the rows from FIRST up to END, if the language of SOURCE is known. */
void hl_syntax_highlight (const HlSourceText *source, guint32 first, guint32 end, GArray *spans);
