/* All that the user chooses about a projection: its event, filter and transforms. */

#pragma once

#include "analysis/hl-files.h"
#include "profile/hl-ownership.h"

#define HL_ALL_PROGRAMS "all"

/* Which costs count. */
typedef struct
{
  GArray *threads; /* guint32; NULL keeps all */
  GArray *parts;   /* likewise */
  guint64 from;    /* nanoseconds; from <= time < to */
  guint64 to;      /* G_MAXUINT64 for no end */
  gboolean skip_idle;
  /* The name of the one to keep, interned by GLib, or HL_ALL_PROGRAMS. NULL leaves out the tools
   * that have started the user's own programs. */
  const char *program;
} HlFilter;

#define HL_FILTER_INIT                                                                             \
  {                                                                                                \
    NULL, NULL, 0, G_MAXUINT64, FALSE                                                              \
  }

/* Which inlined code has functions of its own. */
typedef enum
{
  HL_INLINED_OWN, /* the program's; that of libraries costs the line that calls it */
  HL_INLINED_ALL,
  HL_INLINED_NONE, /* it costs the function that holds it, on its own lines */
} HlInlined;

/* Which functions are shown as one, or not at all. Hidden cost is charged to the callers. */
typedef struct
{
  gboolean merge_contexts; /* f'2 and f'caller become f */
  gboolean hide_system;    /* the system's libraries */
  char **hidden_functions; /* by name; may be NULL */
  char **hidden_objects;   /* by path or base name; may be NULL */
  HlInlined inlined;
  HlOwnership ownership;

  /* These need stacks. Names may be NULL. */
  char **focused; /* a sample is kept if its stack holds all of these functions */
  char **dropped; /* and none of these */
  gboolean collapse_recursion;
} HlTransforms;

/* How to look at a profile. */
typedef struct
{
  guint32 event; /* never a ratio */
  HlFilter filter;
  HlTransforms transforms;
  gboolean normalize; /* scale a base profile to the same total */
  HlFiles *files;     /* the binaries that place inlined code, and the sources; may be NULL */
  double growth;      /* how many times larger the newer run's input was; 0 if unknown */
  /* Without a base profile: compare with what this keeps of the same profile. May be NULL. */
  HlFilter *baseline;
} HlViewOptions;

#define HL_VIEW_OPTIONS_INIT                                                                       \
  {                                                                                                \
    0, HL_FILTER_INIT, { 0 }, FALSE                                                                \
  }

/* A copy is deep, and overwrites COPY without clearing it. */
void hl_filter_copy (HlFilter *copy, const HlFilter *filter);
void hl_filter_clear (HlFilter *self);
gboolean hl_filter_equal (const HlFilter *a, const HlFilter *b);
/* Whether it is narrowed to some threads, parts or times. */
gboolean hl_filter_keeps_a_part (const HlFilter *self);
gboolean hl_filter_has_time_range (const HlFilter *self);
/* EXECUTABLE is that of a part or a thread. */
gboolean
hl_filter_keeps_program (const HlFilter *self, const HlProfile *profile, const char *executable);
/* THREAD may be HL_NONE. */
gboolean hl_filter_keeps_thread (const HlFilter *self, const HlProfile *profile, guint32 thread);
/* Fills COPY with what FILTER of profile FROM means in profile TO; see HlThreadMatch. */
void hl_filter_translate (HlFilter *copy,
                          const HlFilter *filter,
                          const HlProfile *from,
                          const HlProfile *to);

/* "own", "all" or "none" */
const char *hl_inlined_get_name (HlInlined inlined);
gboolean hl_inlined_parse (const char *name, HlInlined *inlined);

void hl_transforms_copy (HlTransforms *copy, const HlTransforms *transforms);
void hl_transforms_clear (HlTransforms *self);
gboolean hl_transforms_equal (const HlTransforms *a, const HlTransforms *b);
gboolean hl_transforms_hides_any (const HlTransforms *self);
gboolean hl_transforms_drops_samples (const HlTransforms *self);
gboolean hl_transforms_needs_stacks (const HlTransforms *self);
/* HL_ERROR_USAGE, with the reason, unless stack filters are exact for PROFILE. */
gboolean hl_profile_check_stacks (const HlProfile *profile, GError **error);

void hl_view_options_copy (HlViewOptions *copy, const HlViewOptions *view_options);
/* Copies BASELINE, which may be NULL. */
void hl_view_options_set_baseline (HlViewOptions *self, const HlFilter *baseline);
void hl_view_options_set_files (HlViewOptions *self, HlFiles *files);
void hl_view_options_clear (HlViewOptions *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlFilter, hl_filter_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlTransforms, hl_transforms_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlViewOptions, hl_view_options_clear)
