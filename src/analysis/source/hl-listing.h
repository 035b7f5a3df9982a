/* Annotated source or machine code: rows with their costs, calls and branches. */

#pragma once

#include "analysis/branches/hl-branch-change.h"
#include "analysis/code/hl-disassembly.h"
#include "analysis/code/hl-remarks.h"
#include "analysis/source/hl-jump-arcs.h"
#include "analysis/branches/hl-loops.h"

/* In the order in which they stand on a row. */
typedef enum
{
  HL_NOTE_REMOVED, /* lines of the older run that stood after this one */
  HL_NOTE_ARM,     /* a switch on another row leads here */
  HL_NOTE_BRANCH,
  HL_NOTE_REMARKS, /* of the compiler */
  HL_NOTE_CALL,
  HL_NOTE_INLINED, /* library code whose cost the row has */
} HlNoteKind;

/* A function in the tree of what was inlined at a line. */
typedef struct
{
  const char *name; /* never freed, as is the file, which may be NULL */
  const char *file;
  guint depth;
  HlCost cost; /* with all below it, and with its calls */
} HlInlinedFrame;

/* Something that stands beside a row's code. */
typedef struct _HlNote
{
  HlNoteKind kind;
  guint32 row;
  union
  {
    struct
    {
      HlBranch site;
      HlLoop loop;
      HlBranchPast past;
      GArray *arms; /* see hl_branch_join_arms (); NULL for a single one */
    } branch;
    struct
    {
      const struct _HlNote *origin;
      guint index; /* in its `arms` */
    } arm;
    struct
    {
      guint32 callee;
      guint32 n_contexts; /* of that function, summed here; `callee` is the first */
      guint64 count;
      guint64 base_count;
      HlCost cost;
      HlCost base_cost;
      gboolean is_nested;
    } call;
    struct
    {
      guint32 first_line;
      guint32 last_line;
      HlCost cost;    /* with calls */
      guint32 callee; /* of their costliest call, or HL_NONE */
      HlCost callee_cost;
      gboolean is_certain; /* otherwise they may only have drawn no sample */
    } removed;
    HlRemarkChoice remarks;
    GArray *inlined; /* HlInlinedFrame, depth first and the costliest first */
  };
} HlNote;

typedef enum
{
  HL_ROW_SELECTED = 1 << 0,    /* has code of the listing's function */
  HL_ROW_LOWER_BOUND = 1 << 1, /* recursion hides part of its cost with calls */
  HL_ROW_UNALIGNED = 1 << 2,   /* its cost in the older run is unknown */
  HL_ROW_HEADING = 1 << 3,     /* in machine code: a source line, or with REMARK a gap */
  HL_ROW_NEVER_RAN = 1 << 4,   /* an instruction that is only in the binary */
  HL_ROW_REMARK = 1 << 5,      /* its text is not code */
} HlRowFlags;

typedef struct
{
  HlCost self;
  HlCost inclusive;
} HlRowCosts;

/* A row about which something is known. */
typedef struct
{
  guint32 index;
  guint32 function; /* the one that spent most here, or HL_NONE */
  HlPlace place;
  HlRowFlags flags;
  HlRowCosts now;
  HlRowCosts base;
  HlCost selected; /* what the listing's function spends here, with its calls */
  HlCost extra[HL_N_EXTRA_EVENTS];
  GPtrArray *notes; /* HlNote; may be NULL */
} HlRow;

typedef enum
{
  HL_REMEDY_NONE,
  HL_REMEDY_LOCATE_SOURCE,
  HL_REMEDY_LOCATE_BINARY,
  HL_REMEDY_ADD_CLASSES,
  HL_REMEDY_SHOW_HOTTEST_FILE,
} HlRemedy;

/* What the reader should know before believing the listing. */
typedef struct
{
  char *text;
  HlRemedy remedy;
  gboolean is_minor;
} HlNotice;

typedef struct
{
  const char *file;
  HlCost cost; /* with calls */
} HlFileCost;

typedef struct
{
  guint32 function;
  const char *file;      /* one of the function's; NULL for its own, or else its hottest */
  gboolean machine_code; /* a function without lines is listed by address anyway */
  gboolean whole_file;   /* also the other functions of the file, if it is the function's own */
  gboolean show_jumps;   /* unconditional ones */
  gboolean of_function;  /* shares are of its cost with calls */
  guint32 extra_event;   /* HL_NONE for none */
  gboolean is_unlimited; /* it lists even a whole program that has no function names */
} HlListingOptions;

/* Rows of source lines or instructions, with their costs, calls and branches. It never changes. */
typedef struct
{
  HlProjection *owner;        /* the projection that it was made for */
  HlProjection *projection;   /* the same, or its base for a function that has vanished */
  HlProjection *for_code;     /* the same, or NULL: see hl_projection_derive_for_code () */
  HlListingOptions options;   /* as far as they could be followed */
  gboolean by_address;        /* rows are instructions */
  gboolean compares;          /* rows have the costs of the older run too */
  gboolean has_calls;         /* that cost anything */
  const HlEvent *extra_event; /* may be NULL */
  HlProjection *extras[HL_N_EXTRA_EVENTS];

  GArray *files;    /* HlFileCost: those with code of the function, the hottest first */
  const char *file; /* the one listed; may be NULL */
  const char *path; /* where it was found, or NULL */

  /* One line for each row. The source comes first, then a row for each line that it lacks. */
  HlSourceText *text;
  guint32 n_source_rows;
  GPtrArray *rows;   /* HlRow, in order */
  guint32 first_row; /* the function's extent, and its hottest row; all 0 if it has none */
  guint32 last_row;
  guint32 hottest_row;

  GArray *arcs; /* HlJumpArc, each owned by its HlNote if it was counted; the busiest first */
  guint n_lanes;
  GArray *notices; /* HlNotice */
} HlListing;

/* FILES may be NULL. The listing is incomplete if it was cancelled. */
HlListing *hl_listing_new (HlProjection *projection,
                           const HlListingOptions *options,
                           HlFiles *files,
                           GCancellable *cancellable);
HlListing *hl_listing_ref (HlListing *self);
void hl_listing_unref (HlListing *self);

static inline guint32
hl_listing_count_rows (const HlListing *self)
{
  return hl_source_text_count_lines (self->text);
}

/* NULL if nothing is known about the row. */
const HlRow *hl_listing_get_row (const HlListing *self, guint32 index);
/* The source line that a row shows or comes from; 0 if unknown. */
guint32 hl_listing_get_line (const HlListing *self, guint32 index);
/* The row that shows PLACE, or HL_NONE. */
guint32 hl_listing_find_place (const HlListing *self, const HlPlace *place);

/* The row that is next cooler or hotter than FROM; from one without cost, the hottest. HL_NONE at
 * either end. */
guint32
hl_listing_find_by_heat (const HlListing *self, guint32 from, gboolean with_calls, gboolean hotter);
/* The first of the N_ROWS rows that hold ROW, with MARGIN rows around it, and show most of the
 * cost: above all that of the listing's function. */
guint32 hl_listing_find_page (const HlListing *self, guint32 row, guint32 n_rows, guint32 margin);

/* Whether a cost of the older run is too small for its loss to be worth a glance. */
gboolean hl_listing_was_negligible (const HlListing *self, HlCost base_cost);
/* Such a loss, or a branch that goes one way as it always did. These come last on a row. */
gboolean hl_note_is_negligible (const HlNote *note, const HlListing *self);
/* How much a row's cost changed; 0 if that is unknown. */
double hl_listing_get_change (const HlListing *self, const HlRow *row, gboolean with_calls);
/* Whether noise cannot explain that change. */
gboolean hl_listing_has_news (const HlListing *self, const HlRow *row, gboolean with_calls);
/* What a row is ranked and coloured by: its cost, or when comparing the size of its change, which
 * includes the lines removed after it. */
double hl_listing_weigh_row (const HlListing *self, const HlRow *row, gboolean with_calls);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlListing, hl_listing_unref)
