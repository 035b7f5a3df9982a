/* Sums the counts of gcov and lcov by function and line. */

#pragma once

#include "formats/coverage/hl-line-owners.h"
#include "formats/input/hl-input.h"

/* The counts of one file of coverage data, as gcov and lcov both have them. Names and files are the
 * builder's strings. Repeated counts add up. */
typedef struct _HlCoverage HlCoverage;

typedef struct
{
  guint32 block; /* HL_NONE if unknown */
  guint64 count;
  gboolean falls_through;
  gboolean throws;
} HlCoverageArm;

/* With GOES_BY_PLACE, a function is known by where it starts, as lines do not name theirs. */
HlCoverage *hl_coverage_new (HlBuilder *builder, gboolean goes_by_place);
void hl_coverage_free (HlCoverage *self);

/* These belong to a record, whose file may come last. */

/* Its `function` and `is_anonymous` are not read. Its name is copied. */
void hl_coverage_add_function (HlCoverage *self, HlCoveredFunction function);
/* FUNCTION is a name, or HL_NONE. */
void hl_coverage_add_line (HlCoverage *self, guint32 line, guint32 function, guint64 count);
/* All the ARMS that a record has on a line. They are overwritten. */
void hl_coverage_add_branch (
    HlCoverage *self, guint32 line, guint32 function, HlCoverageArm *arms, guint n_arms);
void hl_coverage_end_record (HlCoverage *self, guint32 file);

/* Gives all to the builder, as one part. FOLDER, which may be NULL, completes relative paths. */
gboolean hl_coverage_flush (HlCoverage *self, HlInput *input, const char *folder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlCoverage, hl_coverage_free)
