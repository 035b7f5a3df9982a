/* The costs that every view reads, and the questions that it can ask of them. */

#pragma once

#include <gio/gio.h>

#include "analysis/hl-cost-rows.h"
#include "analysis/hl-view-options.h"
#include "profile/hl-details.h"
#include "profile/hl-samples.h"

typedef enum
{
  HL_FUNCTION_PRESENT = 1 << 0,     /* something of it passed the filter; list only these */
  HL_FUNCTION_IN_CYCLE = 1 << 1,    /* it shares its component with another function */
  HL_FUNCTION_LOWER_BOUND = 1 << 2, /* its inclusive cost is at least the one given: "≥" */
  HL_FUNCTION_ESTIMATED = 1 << 3,   /* it was charged an estimated share of hidden cost: "≈" */
} HlFunctionFlags;

typedef enum
{
  HL_PRESENCE_UNREMARKABLE,
  HL_PRESENCE_NEW,
  HL_PRESENCE_GONE,
  HL_PRESENCE_INLINED, /* it was called before */
  HL_PRESENCE_NO_LONGER_INLINED,
} HlPresence;

/* One distinct stack of shown functions. A parent's index is below its children's. */
typedef struct
{
  guint32 parent; /* HL_NONE for a root */
  guint32 function;
  HlCost total;    /* of the samples whose stack starts with this one */
  guint64 samples; /* their number */
  guint64 calls;   /* with HL_HAS_SPAN_CALLS */
} HlTreeNode;

/* A profile's costs in one event, after a filter and folding. It never changes, so any thread may
 * read it. Function indexes are the projection's own: they equal the profile's only while nothing
 * is merged or compared, and stay the same while the profiles and the folding do. */
typedef struct _HlProjection HlProjection;

struct _HlProjection
{
  HlProfile *profile;
  HlViewOptions view_options;
  const HlEvent *event;
  HlCost total;       /* 100 % */
  gboolean is_capped; /* some sum passed 2^64 and stopped at HL_COST_MAX */

  const HlFunction *functions;
  guint32 n_functions;
  HlCost *self;
  HlCost *inclusive; /* never above the total */
  guint64 *called;
  guint8 *flags;      /* HlFunctionFlags */
  guint32 *component; /* strongly connected; a callee's number is never above its caller's */
  guint32 hottest;    /* by self cost, a named function if possible; HL_NONE if none is present */

  /* Function f makes arcs[first_callee[f]] up to arcs[first_callee[f + 1]], and is called by the
   * arcs whose indexes are caller_arcs[first_caller[f]] up to caller_arcs[first_caller[f + 1]]. */
  HlArc *arcs;
  guint32 n_arcs;
  guint32 *first_callee;
  guint32 *first_caller;
  guint32 *caller_arcs;

  /* The exact call tree of a profile of samples; otherwise empty. */
  HlTreeNode *tree;
  guint32 n_tree_nodes;
  guint64 *samples; /* by function: how many have it on their stack */
  guint64 n_samples;
  gboolean counts_samples; /* FALSE if their numbers mean nothing */

  /* For a call graph with hidden functions: the same without hiding. Otherwise NULL. */
  HlProjection *unhidden;

  /* When comparing: the older run, with the same `functions`, so that an index means the same
   * function in both. A new function is present only here, a vanished one only there. */
  HlProjection *base;
  double run_scale;  /* makes up for the base's number of runs, and for its length of time */
  double base_scale; /* what to multiply the base's costs by: that, unless totals are normalised */
  struct _HlComparison *comparison; /* see analysis/compare/hl-comparison.h */

  guint32 n_runs; /* that costs and counts are sums of; at least 1 */
  guint32 *runs;  /* by part: which of them it belongs to, or HL_NONE if it is not kept */

  guint8 *kept_parts;  /* a flag for each of the profile's parts */
  guint8 *kept_tracks; /* and for each of its tracks */

  GData *derived; /* what analyses work out from it only once; GLib locks it */

  /*< private >*/
  struct _HlFunctionMap *map;
};

/* BASE, the profile to compare with, may be NULL; it is an error if it lacks the event. Without
 * it, the options may give a baseline. */
HlProjection *hl_projection_new (HlProfile *profile,
                                 HlProfile *base,
                                 const HlViewOptions *view_options,
                                 GCancellable *cancellable,
                                 GError **error);
/* The same profiles and folding, so the same function indexes, with another event or filter (NULL
 * keeps the filter). A base that lacks the event is left out. NULL only if cancelled. */
HlProjection *hl_projection_derive (const HlProjection *self,
                                    guint32 event,
                                    const HlFilter *filter,
                                    GCancellable *cancellable);
/* For machine code: FUNCTION has the cost of all that was inlined into it. Lines stay as they are.
 */
HlProjection *hl_projection_derive_for_code (const HlProjection *self,
                                             guint32 function,
                                             GCancellable *cancellable);
HlProjection *hl_projection_ref (HlProjection *self);
void hl_projection_unref (HlProjection *self);
/* Freeing a large one takes long, and any view may hold it last. So from now on the thread of the
 * main loop leaves that to DISCARD. Call it on that thread. */
void hl_projection_set_discarder (void (*discard) (gpointer data, GDestroyNotify free_data));

/* Puts DATA into `derived`, unless another thread was faster, and gives what is there then. */
gpointer
hl_projection_keep (const HlProjection *self, GQuark key, gpointer data, GDestroyNotify free_data);

/* The nanoseconds that the time filter keeps. */
guint64 hl_projection_get_duration (const HlProjection *self);
/* Whether FUNCTION is present here or in the base. */
gboolean hl_projection_lists (const HlProjection *self, guint32 function);
/* When comparing: whether FUNCTION is in one run only, or inlined in one only, as far as the
 * profiles can show that. */
HlPresence hl_projection_get_presence (const HlProjection *self, guint32 function);
/* Whether it is beyond chance that OTHER has nothing where SIDE has N_SAMPLES. */
gboolean hl_projection_shows_absence (const HlProjection *other,
                                      const HlProjection *side,
                                      guint64 n_samples);
/* NULL if there is none. */
const HlArc *hl_projection_find_arc (const HlProjection *self, guint32 caller, guint32 callee);
/* Whether A has more self cost than B. Named functions go first, and names break a tie. */
gboolean hl_projection_is_hotter (const HlProjection *self, guint32 a, guint32 b);
/* The hottest listed function with this name, or HL_NONE. FILE and OBJECT may be NULL for any, and
 * match a whole path or its last components. */
guint32 hl_projection_find_function (const HlProjection *self,
                                     const char *name,
                                     const char *file,
                                     const char *object);
/* A cost of the base on this projection's scale, and how much COST is above that. */
HlCost hl_projection_scale_base (const HlProjection *self, HlCost base_cost);
double hl_projection_get_change (const HlProjection *self, HlCost cost, HlCost base_cost);
/* Whether noise cannot explain that change, of a line, a call or any other row. Only news is
 * ranked, coloured or named. */
gboolean hl_projection_is_news (const HlProjection *self, HlCost cost, HlCost base_cost);
/* The same for costs that are both on the projection's scale. */
gboolean hl_projection_is_scaled_news (const HlProjection *self, double after, double before);
/* The change if it is news, and otherwise 0. */
double hl_projection_get_news (const HlProjection *self, HlCost cost, HlCost base_cost);
/* The same for a function's self cost, less what only moved into or out of it. */
double hl_projection_get_self_news (const HlProjection *self, guint32 function);
/* CHANGE as a part of LARGEST, from -1 to 1, for a bar or a colour. Slight changes never fill it.
 */
double hl_projection_get_change_level (const HlProjection *self, double change, double largest);
/* Whether the base is another part of the same run. */
gboolean hl_projection_compares_within (const HlProjection *self);

/* The line, instruction, call and branch records of FUNCTION, or of all for HL_NONE, that pass the
 * filter, with the projection's function indexes. Records stay where they were measured, so hidden
 * functions keep theirs. Samples have no part or thread, and those of all functions at once no
 * addresses. */
void hl_projection_foreach_detail (const HlProjection *self,
                                   guint32 function,
                                   HlDetailKind kinds,
                                   HlDetailFunc func,
                                   gpointer data,
                                   GCancellable *cancellable);

/* Appends to FUNCTIONS (HlSourceFunction) the library code that was folded into the line of one
 * such DETAIL, the outermost first. */
void
hl_projection_list_folded (const HlProjection *self, const HlDetail *detail, GArray *functions);
/* FALSE if FUNCTION keeps lines of inlined library code, because no binary tells who calls them. */
gboolean hl_projection_places_inlined_code (const HlProjection *self, guint32 function);

/* For sums: the self costs of one part, whether it is kept or not, after folding. A function may
 * come several times. Over the kept parts they add up to `self`. */
typedef void (*HlSelfFunc) (guint32 function, HlCost cost, gpointer data);
void hl_projection_foreach_part_self (const HlProjection *self,
                                      guint32 part,
                                      HlSelfFunc func,
                                      gpointer data);

/* For samples: whether those of TRACK can cost anything in the event. */
gboolean hl_projection_prices_track (const HlProjection *self, guint32 track);
/* For samples: the groups of TRACK from FROM up to TO that the stack filters keep. Only those asked
 * for WITH_ADDRESSES have any. */
void hl_projection_foreach_group (const HlProjection *self,
                                  const HlTrack *track,
                                  guint64 from,
                                  guint64 to,
                                  gboolean with_addresses,
                                  HlSampleGroupsFunc func,
                                  gpointer data);
/* For samples: the caller of a frame of the profile, once recursion is collapsed; or HL_NONE. */
guint32 hl_projection_get_caller (const HlProjection *self, guint32 frame);
/* For samples: by frame of the profile, the function that is charged for its samples. */
const guint32 *hl_projection_get_stack_owners (const HlProjection *self);
/* For samples: the function and PLACE that a frame of the profile stands for, once inlined code is
 * folded; and whether the frame's caller calls it, or else it is folded or a root. */
guint32 hl_projection_place_frame (const HlProjection *self, guint32 frame, HlPlace *place);
gboolean hl_projection_frame_is_call (const HlProjection *self, guint32 frame);
/* For samples: a flag for each frame that stands for FUNCTION in that way, or for all for HL_NONE.
 */
guint8 *hl_projection_flag_frames (const HlProjection *self, guint32 function);
/* The projection's index for a function of its profile, and whether such an index is hidden. */
guint32 hl_projection_map_function (const HlProjection *self, guint32 profile_function);
gboolean hl_projection_hides (const HlProjection *self, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlProjection, hl_projection_unref)
