/* The counts of Jikes RVM's files, summed by method and site. */

#pragma once

#include "base/hl-index-table.h"
#include "base/hl-string-table.h"
#include "formats/jikes/hl-jikes-line.h"
#include "profile/hl-profile.h"

/* Strings are the builder's, or HL_NONE. Lines are 0 until a class file gives them. */
typedef struct
{
  HlJavaMethodName name;
  gboolean is_counted; /* named by more than advice */
  guint32 loader;
  const char *compiler;
  guint32 first_site; /* HL_NONE ends the list */
  guint32 file;
  guint32 line; /* of its first instruction */
} HlJikesMethod;

/* An instruction that branches or calls. */
typedef struct
{
  guint32 method;
  guint32 next; /* of the same method */
  guint32 bci;
  HlJikesSiteKind kind;
  guint32 n_counters;
  guint32 line;
  guint32 first_target; /* HL_NONE if unknown. A conditional has one, a switch one for each arm */
} HlJikesSite;

typedef struct
{
  guint32 bci;
  guint32 line;
} HlJikesTarget;

/* What one file counted at a site. */
typedef struct
{
  guint32 site;
  guint32 callee; /* HL_NONE for a branch */
  guint32 first_counter;
} HlJikesTally;

typedef struct
{
  char *source;
  HlJikesFileKind kind;
  guint32 first_tally;
} HlJikesPart;

/* Everything in the files of one profile. It is kept until the last is read, because a function's
 * name and file depend on the other functions and on the classes. */
typedef struct
{
  GArray *methods;
  GArray *sites;
  GArray *targets;
  GArray *bytecode; /* HlBytecode, with a method for its function */
  GArray *parts;
  GArray *tallies;  /* in the order of their parts */
  GArray *counters; /* guint64 */

  /*< private >*/
  HlStringTable *method_keys;
  GString *key;
  HlIndexTable site_keys;
  HlIndexTable tally_keys;
  HlCost branch_total;
  HlCost call_total;
} HlJikesCounts;

void hl_jikes_counts_init (HlJikesCounts *self);
void hl_jikes_counts_clear (HlJikesCounts *self);

void hl_jikes_counts_begin_part (HlJikesCounts *self, const char *source, HlJikesFileKind kind);
gboolean hl_jikes_counts_has_part (const HlJikesCounts *self, HlJikesFileKind kind);

guint32 hl_jikes_counts_add_method (HlJikesCounts *self, const HlJavaMethodName *name);
/* HL_NONE if the method is known to have another kind of branch at BCI. */
guint32 hl_jikes_counts_add_site (
    HlJikesCounts *self, guint32 method, guint32 bci, HlJikesSiteKind kind, guint32 n_counters);
/* NULL if no branch was counted there. */
HlJikesSite *hl_jikes_counts_find_branch (const HlJikesCounts *self, guint32 method, guint32 bci);
/* Adds to the site's counters in the current part. FALSE if a total would pass 2^64. */
gboolean
hl_jikes_counts_add (HlJikesCounts *self, guint32 site, guint32 callee, const guint64 *counters);

static inline HlJikesMethod *
hl_jikes_counts_get_method (const HlJikesCounts *self, guint32 method)
{
  return &g_array_index (self->methods, HlJikesMethod, method);
}

static inline HlJikesSite *
hl_jikes_counts_get_site (const HlJikesCounts *self, guint32 site)
{
  return &g_array_index (self->sites, HlJikesSite, site);
}
