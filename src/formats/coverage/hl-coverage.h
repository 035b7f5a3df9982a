#pragma once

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

HlCoverage *hl_coverage_new (HlBuilder *builder);
void hl_coverage_free (HlCoverage *self);

/* These belong to a record, whose file may come last. */

/* END is 0 if unknown. With JOINS, it is one with others that start on its line. */
void hl_coverage_add_function (
    HlCoverage *self, guint32 name, guint32 start, guint32 end, guint64 count, gboolean joins);
/* FUNCTION is a name, or HL_NONE. */
void hl_coverage_add_line (HlCoverage *self, guint32 line, guint32 function, guint64 count);
/* All the arms (HlCoverageArm) that a record has on a line. */
void hl_coverage_add_branch (HlCoverage *self, guint32 line, guint32 function, const GArray *arms);
void hl_coverage_end_record (HlCoverage *self, guint32 file);

/* Gives all to the builder, as one part. FOLDER, which may be NULL, completes relative paths. */
gboolean hl_coverage_flush (HlCoverage *self, HlInput *input, const char *folder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlCoverage, hl_coverage_free)
