/* Collects what readers find, summing as it goes, and makes the profile. Its costs are either
 * sums or samples; branches go with both. Text may be any bytes, and is copied. */

#pragma once

#include "base/hl-string-batch.h"
#include "profile/hl-details.h"
#include "profile/hl-formula.h"
#include "profile/hl-samples.h"

typedef struct _HlBuilder HlBuilder;

typedef struct
{
  guint64 address; /* HL_NO_ADDRESS if unknown */
  guint32 file;    /* a string, or HL_NONE */
  guint32 line;    /* 0 if unknown */
} HlPosition;

typedef struct
{
  HlDetailKind kind; /* a jump, a conditional or an arm */
  HlDirection direction;
  guint32 arm;
  guint32 target_function;
  HlPosition target;
  guint64 taken;
  guint64 executed;     /* of a conditional; it is raised to `taken` */
  guint64 mispredicted; /* with HL_CAVEAT_SAMPLED_BRANCHES; other profiles have events for it */
} HlBranchCounts;

HlBuilder *hl_builder_new (void);
void hl_builder_free (HlBuilder *self);
/* Only hl_builder_free () may follow. */
HlProfile *hl_builder_finish (HlBuilder *self);

/* The profile as a whole */

/* FORMAT is static. */
void hl_builder_set_format (HlBuilder *self, const char *format, const char *title);
void hl_builder_set_title (HlBuilder *self, const char *title);
void hl_builder_set_name (HlBuilder *self, const char *name);
void hl_builder_add_path (HlBuilder *self, const char *path);
/* The texts of FILE are copied. */
void hl_builder_add_object_file (HlBuilder *self, const HlObjectFile *file);
/* See hl_profile_get_source_text (). */
void hl_builder_add_source_text (HlBuilder *self, const char *file, const char *text);
void hl_builder_add_features (HlBuilder *self, HlFeatures features);
void hl_builder_add_caveats (HlBuilder *self, HlCaveats caveats);
/* OPTION is that of the reader's HlSideKind. ADVICE, if not NULL, is shown in a banner. */
void hl_builder_set_side_files (HlBuilder *self, const char *option, const char *advice);
/* See hl_profile_get_advice (). TEXT is translated and static. */
void hl_builder_set_advice (HlBuilder *self, HlFeatures feature, const char *text);
void hl_builder_warn (HlBuilder *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The builder of the older run, for files that hold a comparison. It is made on first use, and
 * takes the format, names and advice of SELF. */
HlBuilder *hl_builder_get_base (HlBuilder *self);
void hl_builder_set_modified (HlBuilder *self, gint64 modified);

/* Strings. The index is good for a function's name, file or object. */

guint32 hl_builder_intern (HlBuilder *self, const char *bytes, gssize length);
void hl_builder_intern_all (HlBuilder *self, HlBatchedString *strings, gsize n_strings);
const char *hl_builder_get_string (HlBuilder *self, guint32 string);
/* A valid UTF-8 copy that lives as long as the profile, for the fields of parts and threads. */
const char *hl_builder_keep (HlBuilder *self, const char *bytes, gssize length);

/* Events */

/* The recorded event NAME, added if it is new; HL_NONE if there are HL_MAX_EVENTS already. */
guint32 hl_builder_add_event (HlBuilder *self, const char *name);
guint32 hl_builder_get_n_events (HlBuilder *self);
/* For changing its long name or unit. Good until the next event is added. */
HlEvent *hl_builder_get_event (HlBuilder *self, guint32 event);
/* For a format that says which event to show first. It may be added later. If it has no cost, or
 * none is named, the main event is the first that measures work and has a cost. */
void hl_builder_set_main_event (HlBuilder *self, const char *name);
/* Takes FORMULA. */
void hl_builder_add_formula (HlBuilder *self, HlFormula *formula, HlFormulaNeeds needs);

/* Functions. One is in the profile once it has a cost (even 0), a call or a branch, is called, or
 * is in a frame. */

/* VARIANT keeps apart functions that agree in all else; it is normally 0. */
guint32 hl_builder_add_function (
    HlBuilder *self, guint32 name, guint32 file, guint32 object, guint32 variant);
guint32 hl_builder_get_n_functions (HlBuilder *self);
void hl_builder_get_function (
    HlBuilder *self, guint32 function, guint32 *name, guint32 *file, guint32 *object);
/* SUFFIX is appended to the name, to tell namesakes apart. */
void hl_builder_set_function_suffix (HlBuilder *self, guint32 function, const char *suffix);
/* For a name that has such a suffix already: its first LENGTH bytes are the base name. */
void hl_builder_set_function_base (HlBuilder *self, guint32 function, gsize length);
void hl_builder_set_function_signature (HlBuilder *self, guint32 function, const char *signature);
void hl_builder_add_bytecode (HlBuilder *self, const HlBytecode *instruction);
void hl_builder_set_function_compiler (HlBuilder *self, guint32 function, const char *compiler);
void
hl_builder_set_function_extent (HlBuilder *self, guint32 function, guint64 start, guint64 size);
void hl_builder_set_function_other (HlBuilder *self, guint32 function);
/* Everything said of FUNCTION, before or after, holds of TARGET, which does not lead back to it. */
void hl_builder_redirect_function (HlBuilder *self, guint32 function, guint32 target);
/* Gives each function the name that RENAME makes of its own, unless that is NULL. Those that then
 * agree become one. */
void hl_builder_rename_functions (HlBuilder *self, char *(*rename) (const char *name));
/* A function that its LINE and COLUMN tell from its namesakes. Those in one file gain the suffix
 * " (file:line)". */
guint32 hl_builder_add_function_at (
    HlBuilder *self, guint32 name, guint32 file, guint32 object, guint32 line, guint32 column);

/* Threads and parts. Pointers are good until the next one is added. */

/* Always a new thread. It can be renamed until the builder finishes. */
guint32 hl_builder_add_thread (HlBuilder *self, const char *name);
HlThread *hl_builder_get_thread (HlBuilder *self, guint32 thread);

/* Ends the current part and starts one, read from the file with the base name SOURCE. */
guint32 hl_builder_begin_part (HlBuilder *self, const char *source);
/* For setting the fields above its sums. The first command becomes the profile's. */
HlPart *hl_builder_get_part (HlBuilder *self, guint32 part);
guint32 hl_builder_get_n_parts (HlBuilder *self);

/* Sums, which go to the current part */

/* The recorded event of each entry in `costs` below. Set it once for a part, before any sum. */
void hl_builder_set_columns (HlBuilder *self, const guint32 *events, guint32 n_columns);
/* FALSE, with nothing added, if an event's total would pass 2^64. */
gboolean hl_builder_add_cost (HlBuilder *self,
                              guint32 function,
                              const HlPosition *position,
                              const HlCost *costs);
/* Straight after hl_builder_add_cost () at an address: the same COSTS again, at each of up to
 * HL_MAX_STEPS addresses that lie STEPS bytes after one another. FALSE as above. */
#define HL_MAX_STEPS 127
gboolean
hl_builder_repeat_cost (HlBuilder *self, const HlCost *costs, const guint8 *steps, guint n_steps);
void hl_builder_add_call (HlBuilder *self,
                          guint32 caller,
                          const HlPosition *position,
                          guint32 callee,
                          guint64 count,
                          const HlCost *costs);
void hl_builder_add_branch (HlBuilder *self,
                            guint32 function,
                            const HlPosition *position,
                            const HlBranchCounts *branch);
/* See HlStatedCosts. A profile states them for all its functions, or for none. */
void hl_builder_state_costs (HlBuilder *self, guint32 function, guint64 called, HlCost total);
/* The self costs of one column so far. */
HlCost hl_builder_get_part_total (HlBuilder *self, guint32 column);
/* Whether the total of any of its columns, with the earlier parts, has passed 2^63. */
gboolean hl_builder_is_half_full (HlBuilder *self);
/* Says that the records which follow are a fresh listing of their function. Repeated listings are
 * summed at once, which keeps a file with a listing for each call small in memory. */
void hl_builder_begin_block (HlBuilder *self);
/* Ends the current part, and forgets the sums of all. Samples may then take their place. */
void hl_builder_drop_sums (HlBuilder *self);

/* Joining two builders of sums, whose functions are not yet redirected */

/* Ends the current part of both. FALSE if together they would have too many events, or a total past
 * 2^64. */
gboolean hl_builder_can_absorb (HlBuilder *self, HlBuilder *later);
/* After that, moves all of LATER here, as if it had been added after the rest. THREADS has the
 * index here of each of its threads. Gives that of each of its functions; SELF owns the array. */
const guint32 *hl_builder_absorb (HlBuilder *self, HlBuilder *later, const guint32 *threads);

/* What INDEX, which may be HL_NONE, became in such an array. */
static inline guint32
hl_builder_translate (const guint32 *indexes, guint32 index)
{
  return index == HL_NONE ? HL_NONE : indexes[index];
}

/* Absorbing a builder with one ended part, which goes on with the current part here and has its
 * columns. STRINGS, which is taken, has an entry for each of LATER's strings. Those of its
 * placeholders are given, and the others are set. */
gboolean hl_builder_can_extend_part (HlBuilder *self, HlBuilder *later);
const guint32 *hl_builder_extend_part (HlBuilder *self, HlBuilder *later, guint32 *strings);
/* A string that is known only to the builder that this one will extend. */
guint32 hl_builder_add_placeholder (HlBuilder *self);
guint32 hl_builder_get_n_strings (HlBuilder *self);
/* Moves the current part's sums into it. */
void hl_builder_end_part (HlBuilder *self);

/* Samples */

/* The recorded event to which each sample adds 1. It may be set last. */
void hl_builder_set_count_event (HlBuilder *self, guint32 event);
/* The frame with these properties, added if it is new. CALLER and FILE may be HL_NONE. */
guint32 hl_builder_add_frame (HlBuilder *self,
                              guint32 caller,
                              guint32 function,
                              guint32 file,
                              guint32 line,
                              gboolean is_inlined);
/* The same with an address; FRAME's `owner` is not read. */
guint32 hl_builder_add_placed_frame (HlBuilder *self, const HlFrame *frame);
/* Makes a later group with this stack cheaper to add. */
void hl_builder_prefetch_frame (HlBuilder *self, guint32 frame);
/* Makes the frames that FRAME calls cheaper to find. */
void hl_builder_prefetch_callees (HlBuilder *self, guint32 frame);
/* Always a new track; see HlTrack. The profile has time if a period or a group's time is above 0.
 */
guint32
hl_builder_add_track (HlBuilder *self, guint32 part, guint32 thread, guint32 event, guint64 period);
void hl_builder_set_track_timeless (HlBuilder *self, guint32 track);
void hl_builder_set_track_uncounted (HlBuilder *self, guint32 track);
void hl_builder_set_track_entries (HlBuilder *self, guint32 track);
/* FALSE, with nothing added, if an event's total or the time would pass 2^64. Groups without time
 * and address may come from one thread while another adds frames. */
gboolean hl_builder_add_samples (HlBuilder *self, guint32 track, const HlSampleGroup *group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlBuilder, hl_builder_free)
