/* What a heat table's rows and columns are to stand for. */

#pragma once

#include "base/hl-types.h"

typedef enum
{
  HL_HEAT_BY_FUNCTION,
  HL_HEAT_BY_OBJECT,
  HL_HEAT_BY_FILE,
  HL_HEAT_BY_ADDRESS,
  HL_HEAT_BY_LINE,
} HlHeatBy;

typedef enum
{
  HL_HEAT_PER_THREAD,
  HL_HEAT_PER_PROCESS,
  HL_HEAT_PER_PART,
  HL_HEAT_PER_TIME,
  HL_HEAT_PER_EVENT,
} HlHeatPer;

/* What the rows and columns of a heat table are. */
typedef struct
{
  HlHeatBy by;
  HlHeatPer per;

  /* The scope: only code that fits all of these gets a bucket. NULL fits anything, and an empty
   * object or file fits code that has none. Patterns have wildcards and ignore case. */
  guint32 function; /* or HL_NONE */
  char *object;
  char *file;
  char *function_pattern;
  char *object_pattern;
  gboolean has_range;
  guint64 low;
  guint64 high;           /* excluded */
  gboolean drops_outside; /* cost outside the scope is left out, instead of going to <other> */

  guint64 bucket_size; /* bytes in an address slice; 0 for the default */
  guint64 n_buckets;   /* how many slices of the range the default aims at; 0 for 100 */
} HlHeatQuery;

#define HL_HEAT_QUERY_INIT                                                                         \
  {                                                                                                \
    .function = HL_NONE                                                                            \
  }

/* A copy is deep, and overwrites COPY without clearing it. */
void hl_heat_query_copy (HlHeatQuery *copy, const HlHeatQuery *query);
void hl_heat_query_clear (HlHeatQuery *self);
gboolean hl_heat_query_equal (const HlHeatQuery *a, const HlHeatQuery *b);

/* The size that slices get, which is a power of two. */
guint64 hl_heat_query_get_slice_size (const HlHeatQuery *self);
/* Sets the range from hexadecimal "LOW-HIGH" or "LOW+LENGTH". FALSE if TEXT is neither. */
gboolean hl_heat_query_parse_range (HlHeatQuery *self, const char *text);

/* A pattern that ignores case, or NULL for NULL. */
GPatternSpec *hl_heat_pattern_new (const char *pattern);
/* A NULL pattern matches everything, and is the only one to match a NULL text. */
gboolean hl_heat_pattern_matches (GPatternSpec *pattern, const char *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HlHeatQuery, hl_heat_query_clear)
