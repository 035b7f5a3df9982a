/* What the files of the builder share. */

#pragma once

#include "base/hl-tree-table.h"
#include "profile/hl-builder.h"
#include "profile/hl-details-private.h"

/* What is kept of a function while reading. */
typedef struct
{
  guint32 name;
  guint32 file;
  guint32 object;
  guint32 variant;
  guint32 bare_name; /* see HlFunction */
  guint32 redirect;
  guint32 self_row;
  guint32 self_part;   /* the part, plus 1, that self_row is in */
  guint32 listed_part; /* the last part, plus 1, that had a block of it */
  guint32 extras;      /* an index, or HL_NONE */
  guint is_used : 1;
  guint is_deeper : 1;
} HlDraftFunction;

/* What only some readers say of a function. */
typedef struct
{
  const char *base;
  const char *suffix;
  const char *signature;
  const char *compiler;
  guint64 start;
  guint64 size;
  guint32 line; /* of hl_builder_add_function_at () */
  guint32 column;
  gboolean is_other;
} HlFunctionExtras;

typedef struct
{
  HlFormula *formula;
  HlFormulaNeeds needs;
} HlDraftFormula;

/* The sums of the current part. */
typedef struct
{
  gboolean is_open;
  guint32 n_columns;
  HlCost totals[HL_MAX_EVENTS]; /* by column; earlier parts included, to see an overflow */
  GArray *self_functions;
  GArray *self_costs;
  GArray *calls;
  GArray *call_costs;

  /* The open segment, if `function` is not HL_NONE. */
  guint32 function;
  HlSegment segment;
  HlPosition position;
  guint32 n_records;

  /* Records of repeated listings, by function, callee, file and line: a count, then the costs. */
  HlIndexTable sites;
  GArray *site_sums;
} HlDraftPart;

struct _HlBuilder
{
  HlProfile *profile;
  HlBuilder *base;
  HlCost totals[HL_MAX_EVENTS];
  GArray *events;
  GArray *formulas;
  const char *main_event; /* as a reader named it; may be NULL */
  GArray *threads;
  GArray *parts;
  GArray *stated;
  GArray *bytecode;
  GArray *object_files;
  GPtrArray *paths;
  GPtrArray *warnings;

  /* Most names have one function, and come in order, so only namesakes need a hash table. */
  GArray *first_functions; /* by string: a function plus 1, or 0 */
  HlIndexTable namesake_index;
  GArray *namesakes;
  GArray *functions;
  GArray *extras;
  HlIndexTable definitions; /* line and column, by a variant less 1 */

  HlDraftPart part;
  HlPackBuffer details;
  GArray *segments;
  gboolean is_capped;

  HlTreeTable frame_index;
  GArray *frames;
  GArray *anchors;
  GArray *tracks;
  GArray *state_tracks;
  guint64 n_samples;
};

static inline HlDraftFunction *
hl_builder_get_draft (HlBuilder *self, guint32 function)
{
  return &g_array_index (self->functions, HlDraftFunction, function);
}

/* FUNCTION's row in the sums of the current part. */
static inline HlCost *
hl_builder_get_self_costs (HlBuilder *self, guint32 function)
{
  HlDraftPart *part = &self->part;
  HlDraftFunction *draft = hl_builder_get_draft (self, function);

  if (G_UNLIKELY (draft->self_part != self->parts->len))
    {
      draft->self_part = self->parts->len;
      draft->self_row = part->self_functions->len;
      g_array_append_val (part->self_functions, function);
      g_array_set_size (part->self_costs, part->self_costs->len + part->n_columns);
    }
  return &g_array_index (part->self_costs, HlCost, (gsize)draft->self_row * part->n_columns);
}

/* Like hl_builder_add_function (). The BARE_NAME may be HL_NONE if it is not known yet. */
guint32 hl_builder_add_draft (HlBuilder *self, HlDraftFunction draft);
void hl_builder_find_bare_name (HlBuilder *self, HlDraftFunction *draft, guint32 name);
/* Gives their suffixes to the namesakes from hl_builder_add_function_at (). */
void hl_builder_tell_namesakes_apart (HlBuilder *self);
guint32 hl_builder_follow_redirects (HlBuilder *self, guint32 function);
/* Replaces each function of PART's sums by its entry in FUNCTIONS. */
void hl_part_renumber (HlPart *part, const guint32 *functions);
/* HL_NONE if there is none. */
guint32 hl_builder_find_event (HlBuilder *builder, const char *name);
/* Appends the derived events and ratios. */
void hl_builder_derive_events (HlBuilder *self);
/* Appends a sum for each event that was recorded by kind of core. */
void hl_builder_sum_cores (HlBuilder *self);
/* Once the profile has its events and totals. */
guint32 hl_builder_choose_main_event (HlBuilder *self);

void hl_sample_blocks_close (struct _HlSampleBlocks *self);
void hl_sample_blocks_free (struct _HlSampleBlocks *self);
