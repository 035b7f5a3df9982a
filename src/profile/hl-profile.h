/* The immutable profile: events, functions, threads, parts, frames and tracks. */

#pragma once

#include "base/hl-string-table.h"
#include "profile/hl-event.h"

/* What a profile has. Views ask for these and never for the format. */
typedef enum
{
  /* The builder finds these by itself. */
  HL_HAS_CALLS = 1 << 0,
  HL_HAS_THREADS = 1 << 1,
  HL_HAS_TIME = 1 << 2, /* samples carry a time */
  HL_HAS_LINES = 1 << 3,
  HL_HAS_ADDRESSES = 1 << 4,
  HL_HAS_BRANCHES = 1 << 5,
  HL_HAS_SAMPLES = 1 << 6,  /* costs are tracks of samples with stacks, and parts hold no sums */
  HL_HAS_CONTEXTS = 1 << 7, /* such as f'2 and f'caller */
  HL_HAS_INLINED_FRAMES = 1 << 8,
  HL_HAS_SPAN_CALLS = 1 << 9,     /* some tracks count calls */
  HL_HAS_STATED_CALLS = 1 << 10,  /* see HlStatedCosts */
  HL_HAS_THREAD_STATES = 1 << 11, /* see profile/hl-thread-states.h */

  /* A reader declares these. */
  HL_HAS_FULL_STACKS = 1 << 12,      /* stacks reach down to the root */
  HL_HAS_FLAT_ADDRESSES = 1 << 13,   /* one address space; otherwise each object has its own */
  HL_HAS_BYTECODE = 1 << 14,         /* an address is an index into its function's bytecode */
  HL_HAS_THUMB_ADDRESSES = 1 << 15,  /* an odd address is ARM Thumb code */
  HL_HAS_UNTAKEN_BRANCHES = 1 << 16, /* branches that were never taken or run are recorded too */
  HL_HAS_RECURSION_LEVELS = 1 << 17, /* a call of f while f runs is one of f'2, as in Valgrind */
  HL_HAS_FOLDED_NAMES = 1 << 18,     /* its threads and lines came from the names of frames */
  HL_HAS_SPANS = 1 << 19,            /* costs were measured from start to end, not sampled */
  HL_HAS_COVERAGE = 1 << 20,         /* lines that never ran cost 0, and arms have only numbers */
  HL_HAS_UNREAD_STACKS = 1 << 21,    /* its files may hold stacks, but only sums were asked for */
  HL_HAS_LAUNCHER = 1 << 22,         /* what was started only runs other programs, as make does */
  HL_HAS_ALLOCATIONS = 1 << 24, /* costs are those of every block of a native heap, not sampled */
} HlFeatures;

/* How a profile's numbers fall short of what they seem to be. */
typedef enum
{
  HL_CAVEAT_MISSING_COSTS = 1 << 0,     /* some were cut off, lost or unreadable */
  HL_CAVEAT_SAMPLED_CALLS = 1 << 1,     /* a call's count is of samples, not of calls */
  HL_CAVEAT_SAMPLED_BRANCHES = 1 << 2,  /* a branch's counts are of samples, not of executions */
  HL_CAVEAT_UNCOUNTED_SAMPLES = 1 << 3, /* a sample group's count means nothing */
  HL_CAVEAT_SHALLOW_CALLS = 1 << 4,     /* a call costs only what the callee itself does */
  HL_CAVEAT_REUSED_THREADS = 1 << 5,    /* one thread may stand for several that ran in turn */
  HL_CAVEAT_RETURN_LINES = 1 << 6,      /* a call may stand on the line that it returns to */
  HL_CAVEAT_FIRST_LINES = 1 << 7,     /* a function's cost and calls all stand on its first line */
  HL_CAVEAT_UNNAMED_CODE = 1 << 8,    /* all costs have addresses, and none has a function name */
  HL_CAVEAT_ONLY_CHANGES = 1 << 9,    /* its costs are increases, and its base's are decreases */
  HL_CAVEAT_CUT_STACKS = 1 << 10,     /* some are deeper than the part that the profiler copied */
  HL_CAVEAT_LOST_SAMPLES = 1 << 11,   /* the profiler could not keep up */
  HL_CAVEAT_PRUNED_CALLERS = 1 << 14, /* small ones were dropped, so totals are lower bounds */
} HlCaveats;

/* Whose code something is, where the user or the whole profile overrules its path and name. */
typedef enum
{
  HL_OWNER_UNSAID,
  HL_OWNER_USER,
  HL_OWNER_LIBRARY,
} HlOwner;

typedef struct
{
  const char *name;        /* as shown: the base name, then whatever tells namesakes apart */
  const char *file;        /* NULL if unknown. Within one profile, equal paths are equal pointers */
  const char *object;      /* likewise */
  const char *signature;   /* the producer's own spelling, for writing it back; may be NULL */
  const char *compiler;    /* the tier of a just-in-time compiler; may be NULL */
  guint64 start;           /* its first address, or HL_NO_ADDRESS */
  guint64 size;            /* of its code, in bytes; 0 if unknown */
  guint32 line;            /* on which it is defined in its file; 0 if unknown */
  guint32 base_length;     /* bytes of the base name */
  guint is_other : 1;      /* stands for code that could not be named */
  guint is_overloaded : 1; /* another function's name differs from its own only in the parameters */
  guint is_deeper : 1;     /* a recursion's second level or below: f'2 */
  guint is_inlined : 1;    /* into its callers, wherever it ran */
  guint verdict : 2;       /* an HlOwner */
  const char *home; /* where it is defined: its file, unless that is only inlined; may be NULL */

  /*< private >*/
  struct _HlShortNames *short_names;
  guint32 string;    /* of the name */
  guint32 bare_name; /* and of the name without its context */
} HlFunction;

typedef struct
{
  const char *name;
  const char *process; /* NULL: that of its part */
  gboolean is_idle;
  const char *executable; /* the file of its program; NULL: that of its part */
} HlThread;

/* One of those that ran; see profile/hl-programs.h. */
typedef struct
{
  const char *name; /* interned by GLib */
  gboolean is_own;
} HlProfiledProgram;

/* One dump, run or stream. */
typedef struct
{
  const char *source;  /* the base name of its file */
  const char *command; /* may be NULL */
  const char *creator; /* may be NULL */
  guint64 pid;         /* 0 if unknown */
  guint64 dump;        /* the producer's number for it; 0 if unknown */
  guint32 run;         /* its run's number in a recording of Heatline's, from 1; else 0 */
  int exit_status;     /* of that run, as a shell gives it */
  guint32 thread;      /* HL_NONE if there are no threads, or they belong to the samples */
  guint32 runs_with;   /* another part, plus 1, if it ran at once and its times count from the same
                          start */
  gboolean has_span;   /* it covers span_start to span_end, in basic blocks */
  guint64 span_start;
  guint64 span_end;
  GPtrArray *descriptions; /* of "Type: text" */
  const char *executable;  /* the file of its program, which the builder finds; may be NULL */
  guint32 repeat; /* the number of its file, if the user said that each is a run; otherwise 0 */

  /* Sums, with n_columns costs to a row. A function or a pair may have several rows. */
  guint32 n_columns;
  guint32 *column_events;
  HlCost *totals;
  guint32 n_selves;
  guint32 *self_functions;
  HlCost *self_costs;
  guint32 n_calls;
  struct _HlPartCall *calls;
  HlCost *call_costs;
} HlPart;

typedef struct _HlPartCall
{
  guint32 caller;
  guint32 callee;
  guint64 count;
} HlPartCall;

/* A stack is known by its innermost frame. A caller's index is below its callees'.
 *
 * Inlined code has frames of its own below the real frame that holds it, outermost first. Each has
 * its own function, in the real frame's object, and its own place: where it calls the next frame,
 * inlined or not, or else where the sample fell. So to fold an inlined frame is to drop it, and the
 * frame above it then has the line that calls it. */
typedef struct
{
  guint32 caller; /* a frame, or HL_NONE */
  guint32 function;
  guint32 file; /* a string, or HL_NONE for the function's file */
  guint32 line;
  guint32 owner; /* the real frame that holds it: itself unless it is inlined */
  gboolean is_inlined;
  /* Within the call instruction, for a real frame and those inlined into it alike. HL_NO_ADDRESS if
   * unknown, and where the sample fell: its group has that address. */
  guint64 address;
} HlFrame;

/* The samples of one thread and event in one part. Read them with profile/hl-samples.h. */
typedef struct
{
  guint32 part;
  guint32 thread;        /* HL_NONE if there are no threads */
  guint32 event;         /* what a sample's weight is of; HL_NONE if samples are only counted */
  guint64 period;        /* nanoseconds between the samples of a group */
  gboolean is_timeless;  /* its groups are sums over the whole recording */
  gboolean is_uncounted; /* its groups are steps of a measured time, and no samples */
  gboolean has_entries;  /* its groups cost nothing, and each is a call that the event timed */
  struct _HlSampleBlocks *blocks;
  struct _HlHeapHistory *history; /* of a peak; may be NULL. See profile/hl-heap-history.h */
} HlTrack;

/* What the file of a part says of a function, beyond what its sums and calls tell. */
typedef struct
{
  guint32 part;
  guint32 function;
  guint64 called;
  HlCost total; /* of the first event; exact under recursion */
} HlStatedCosts;

/* An instruction of a function's bytecode. Its counted branches are among the details. */
typedef struct
{
  guint32 function;
  guint32 address;
  guint32 size;
  guint32 line;
  guint32 target; /* of a goto; else HL_NONE */
  gboolean ends;  /* the next instruction never follows it */
} HlBytecode;

/* The file of an object, in a profile whose reader has looked for it. The object's addresses are
 * then those of that file, wherever it was loaded. */
typedef struct
{
  const char *object;
  const char *build_id;   /* as recorded, in hex; NULL if there is none */
  const char *path;       /* NULL if it is missing or of another build */
  const char *debug_path; /* NULL unless its debug information is in a file apart */
} HlObjectFile;

/* Everything that was read. It never changes, so any thread may read it, and all its text is valid
 * UTF-8. Views read it through an HlProjection. */
typedef struct _HlProfile
{
  const char *format;      /* for scripts, such as "callgrind" */
  const char *title;       /* the format's translated name */
  const char *name;        /* what to call the profile: the base name of its first file */
  const char *command;     /* may be NULL */
  char **commands;         /* the distinct ones, in order */
  gint64 modified;         /* when its first file was written, in seconds; 0 if unknown */
  struct _HlProfile *base; /* the older run, if the files hold a comparison; else NULL */
  char **paths;            /* every file that was read, side files too */
  char **warnings;
  HlFeatures features;
  HlCaveats caveats;
  const char *side_option; /* names the kind of side file that its format takes; may be NULL */
  const char *side_advice; /* what it lacks for want of them; NULL if nothing */

  HlEvent *events; /* recorded events first */
  guint32 n_events;
  guint32 n_recorded;
  HlCost *totals;      /* of each recorded event */
  guint32 main_event;  /* see hl_profile_get_main_event () */
  guint32 count_event; /* the event that counts samples, or HL_NONE */

  HlFunction *functions;
  guint32 n_functions;
  HlThread *threads;
  guint32 n_threads;
  HlPart *parts;
  guint32 n_parts;
  HlStatedCosts *stated;
  guint32 n_stated;
  HlBytecode *bytecode; /* each function's in order */
  guint32 n_bytecode;
  HlObjectFile *object_files;
  guint32 n_object_files;
  HlProfiledProgram *programs; /* the user's own first */
  guint32 n_programs;

  HlFrame *frames;
  guint32 n_frames;
  HlTrack *tracks;
  guint32 n_tracks;
  struct _HlStateTrack *state_tracks;
  guint32 n_state_tracks;
  guint64 duration; /* nanoseconds; every sample's time is below it */

  HlStringTable *strings;
  struct _HlPackedFiles *packed; /* the sources and code that came in a pack; else NULL */
  GData *derived;                /* what analyses work out from it only once; GLib locks it */

  /*< private >*/
  GDestroyNotify unref_packed;
  struct _HlDetailStore *details;
  guint64 *anchors; /* by frame: what the addresses of its samples are packed relative to */
  struct _HlElapsed *elapsed;
  GHashTable *advice;
  GHashTable *programs_by_file;
  GHashTable *source_texts; /* by file */
  GHashTable *inliners;     /* made on first use */
  char *own_package; /* the folder of an installed package that is the program itself; or NULL */
  struct _HlShortNames *short_names;
} HlProfile;

HlProfile *hl_profile_ref (HlProfile *self);
void hl_profile_unref (HlProfile *self);

/* Whether it has all of FEATURES. */
static inline gboolean
hl_profile_has (const HlProfile *self, HlFeatures features)
{
  return (self->features & features) == features;
}

/* Whether any of CAVEATS holds. */
static inline gboolean
hl_profile_has_caveat (const HlProfile *self, HlCaveats caveats)
{
  return (self->caveats & caveats) != 0;
}

/* Whether its costs are a statistical sample, in which something small may be missing by chance. */
static inline gboolean
hl_profile_is_sampled (const HlProfile *self)
{
  return hl_profile_has (self, HL_HAS_SAMPLES) && !hl_profile_has (self, HL_HAS_SPANS)
         && !hl_profile_has (self, HL_HAS_ALLOCATIONS);
}

/* Some files list each thread's samples end to end, and so tell neither how long the run took nor
 * which threads ran at once. */
gboolean hl_profile_has_true_times (const HlProfile *self);

/* The part that stands for all those that were recorded at once with PART. */
static inline guint32
hl_profile_get_run_part (const HlProfile *self, guint32 part)
{
  return self->parts[part].runs_with > 0 ? self->parts[part].runs_with - 1 : part;
}

/* Translated sentences on why one FEATURE is missing and how to record it. Never NULL. */
const char *hl_profile_get_advice (const HlProfile *self, HlFeatures feature);
/* Whether its kind of profile can record FEATURE at all. */
gboolean hl_profile_has_advice (const HlProfile *self, HlFeatures feature);

/* The event to show until the user picks another; never a ratio. BASE, the run to compare with, may
 * be NULL. */
guint32 hl_profile_get_main_event (const HlProfile *self, const HlProfile *base);

/* These give HL_NONE for an unknown name. */
guint32 hl_profile_find_event (const HlProfile *self, const char *name);
guint32 hl_profile_find_thread (const HlProfile *self, const char *name);
/* The first event with MEANING that is no ratio; HL_NONE if there is none. */
guint32 hl_profile_find_meaning (const HlProfile *self, HlMeaning meaning);

/* Whether EVENT is known only for the whole recording, so that a range of time has none of it. */
gboolean hl_profile_is_timeless (const HlProfile *self, const HlEvent *event);

/* NULL unless the reader has looked for the file of OBJECT. */
const HlObjectFile *hl_profile_find_object_file (const HlProfile *self, const char *object);

/* The text of FILE as it was built, if it came with the profile, as in a source map; else NULL. */
const char *hl_profile_get_source_text (const HlProfile *self, const char *file);

/* NULL for HL_NONE. */
const char *hl_profile_get_string (const HlProfile *self, guint32 string);

/* The cost of EVENT in one row of a part's COSTS. */
HlCost hl_part_get_cost (const HlPart *part, const HlCost *costs, const HlEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlProfile, hl_profile_unref)
