/* What stands out in a profile. Each kind is a file in findings/: see docs/adding-a-finding.md. */
#pragma once

#include "report/hl-json.h"
#include "report/overview/hl-link.h"

/* From this share up, a part stands for the whole. */
#define HL_FINDING_NEARLY_ALL 0.90

typedef struct _HlFindingKind HlFindingKind;

typedef struct
{
  const HlFindingKind *kind;
  double importance;        /* about the share of the total that is at stake */
  const char *title;        /* translated: a word or two */
  char *message;            /* translated: plain sentences */
  const char *advice;       /* translated: one sentence on what to try; may be NULL */
  gboolean is_library_work; /* the advice is for inlined library code whose job is known */
  HlLink link;

  guint32 event;       /* of the cost: the projection's, unless the kind looked at another */
  double gain;         /* the largest share of that event that could be saved; 0 if unknown */
  gboolean saves_time; /* the gain is a share of the run's time instead */
  /* See hl_call_chain_new (). If left NULL, it is made for the callee or else the function. */
  GArray *chain;
  const HlFindingKind *absorbed_by; /* what tells of the same cause; then only scripts get this */

  /* What scripts get of every kind. An index is HL_NONE, and a number 0, if there is none. */
  guint32 function;
  HlPlace place; /* in that function */
  guint32 thread;
  guint32 callee;
  HlCost cost;   /* of the function, line, call or thread */
  guint64 count; /* calls made, or times that a branch ran */

  gpointer details; /* the kind's own, for write_json; freed with g_free () */
} HlFinding;

struct _HlFindingKind
{
  const char *name; /* for scripts: "hot-line" */
  const char *icon; /* the name of the view whose icon it bears; NULL for a warning */
  /* Appends to FINDINGS, which holds those of the kinds before it. Any thread may call it. */
  void (*find) (const HlProjection *projection, GArray *findings, GCancellable *cancellable);
  /* Optional: whether one of its findings tells of OTHER's cause, and better. */
  gboolean (*absorbs) (const HlFinding *finding,
                       const HlFinding *other,
                       const HlProjection *projection);
  /* Optional: adds the kind's own keys to the finding's object. */
  void (*write_json) (const HlFinding *finding, const HlProjection *projection, HlJson *json);
  /* It says where cost is, and not why. Any kind that says why absorbs it at the same place. */
  gboolean only_locates;
  /* It needs no findings but those of such kinds, which are last and are looked for meanwhile. */
  gboolean stands_apart;
};

/* The findings (HlFinding), the most important first, and the absorbed ones last. */
GArray *hl_findings_new (const HlProjection *projection, GCancellable *cancellable);

/* For a kind to fill in: COST's share is its importance and its gain. FUNCTION may be HL_NONE. */
HlFinding hl_finding_make (const HlProjection *projection, guint32 function, HlCost cost);
gboolean hl_finding_is (const HlFinding *finding, const char *kind_name);
/* Takes SENTENCE, which may be NULL, and appends it to the message. */
void hl_finding_add_sentence (HlFinding *finding, char *sentence);
/* Whether OTHER is a hot call of the program's own code, that mostly leads to FINDING. */
gboolean hl_finding_is_beneath (const HlFinding *finding,
                                const HlFinding *other,
                                const HlProjection *projection);
