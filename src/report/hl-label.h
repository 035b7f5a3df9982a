/* A note on a line or a branch, as data that a chart can draw at several lengths. */

#pragma once

#include <glib.h>

#define HL_LABEL_MAX_BARS 10
#define HL_LABEL_MAX_TAGS 2

typedef enum
{
  HL_GLYPH_NONE,
  HL_GLYPH_SPLIT,     /* shares[0] jumped, and the rest fell through */
  HL_GLYPH_HOLLOW,    /* a split bar of nothing */
  HL_GLYPH_SHARE,     /* shares[0] of a switch came here */
  HL_GLYPH_HISTOGRAM, /* all the shares */
} HlGlyph;

/* How much a label says. Each leaves out more than the one before. */
typedef enum
{
  HL_WORDS_ALL,
  HL_WORDS_MOST,
  HL_WORDS_SOME,
  HL_WORDS_FEW, /* from here on, the picture is small */
  HL_WORDS_VERDICT,
  HL_WORDS_LEAST,
  HL_WORDS_NONE,
} HlWords;

typedef struct
{
  char *text; /* NULL for no tag */
  gboolean is_loud;
} HlTag;

/* A small picture, strong words, quiet words and tags, on one line. A zeroed one is empty. */
typedef struct
{
  HlGlyph glyph;
  double shares[HL_LABEL_MAX_BARS];
  guint n_shares;
  gboolean is_small;
  gboolean is_backward;
  gboolean is_link;
  char *lead; /* either may be NULL */
  char *rest;
  HlTag tags[HL_LABEL_MAX_TAGS];
} HlLabel;

void hl_label_clear (HlLabel *self);
/* Takes TEXT, and drops it if the label has its fill of tags. */
void hl_label_add_tag (HlLabel *self, char *text, gboolean is_loud);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlLabel, hl_label_clear)
