/* The Overview's content, which the window and the export only render. Each section is a file in
 * sections/: see docs/adding-a-finding.md. All text is plain and translated. */
#pragma once

#include "analysis/overview/hl-summary.h"
#include "report/overview/hl-link.h"

/* How many bars a ranking has. */
#define HL_OVERVIEW_BARS 6

typedef enum
{
  HL_OVERVIEW_FACT,     /* a value above its name */
  HL_OVERVIEW_HEADLINE, /* the sentence that the page is about */
  HL_OVERVIEW_HINT,     /* a quiet sentence; in the window, with a button for its action, if any */
  HL_OVERVIEW_TEXT,     /* a sentence by itself */
  HL_OVERVIEW_NOTE,     /* a sentence under a name, if it has one; a warning if it has no icon */
  HL_OVERVIEW_BAR,      /* a name, any text, a bar from 0 to 1 and a value */
  HL_OVERVIEW_CHANGE,   /* the same, with a bar from -1 to 1 */
} HlOverviewRowKind;

/* It holds each form that the display settings may ask for, so that they need no new analysis. */
typedef struct
{
  HlOverviewRowKind kind;
  char *name;
  char *short_name; /* NULL if it is the name */
  char *remark;     /* a few quiet words after the name; may be NULL */
  char *text;
  char *trail;  /* of a note: one quiet line, whose end matters most; may be NULL */
  char *advice; /* of a note: a further sentence; may be NULL */
  char *value;
  char *percent; /* NULL if it is the value */
  double bar;
  char *tooltip;
  const char *icon; /* the name of the view whose icon it bears */
  HlLink link;
  const char *action; /* of a hint, whose name is the label */
} HlOverviewRow;

static inline gboolean
hl_overview_row_is_sentence (const HlOverviewRow *self)
{
  return self->kind == HL_OVERVIEW_HEADLINE || self->kind == HL_OVERVIEW_HINT
         || self->kind == HL_OVERVIEW_TEXT;
}

typedef struct
{
  const char *title;       /* may be NULL */
  GArray *rows;            /* HlOverviewRow */
  const char *placeholder; /* while there is no row; if NULL it shows nothing */
  gboolean is_column;      /* it may stand beside its neighbours */

  /* The export has all rows. The first section that offers a table has that in place of its bars.
   */
  GArray *table_functions; /* one of the summary's */
} HlOverviewSection;

typedef struct
{
  /* Any thread may call it. */
  void (*fill) (HlOverviewSection *section, const HlSummary *summary, GCancellable *cancellable);
} HlSectionKind;

typedef struct
{
  HlSummary *summary;
  const char *title;
  const char *subtitle;
  guint n_sections;
  HlOverviewSection sections[];
} HlOverview;

HlOverview *
hl_overview_new (HlProjection *projection, guint32 n_table_rows, GCancellable *cancellable);
void hl_overview_free (HlOverview *self);

/* Takes ROW's strings. */
void hl_overview_section_add (HlOverviewSection *self, const HlOverviewRow *row);
/* A bar for COST, whose tooltip starts with DESCRIPTION. */
HlOverviewRow hl_overview_row_for_cost (const HlProjection *projection,
                                        const char *name,
                                        const char *description,
                                        HlCost cost);
/* With the function's names, tooltip and link, and no figures yet. */
HlOverviewRow hl_overview_row_for_function (const HlProjection *projection, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlOverview, hl_overview_free)
