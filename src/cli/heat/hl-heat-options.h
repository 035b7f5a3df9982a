/* The options that `heat` and `export heat` share. */

#pragma once

#include "analysis/heat/hl-heat-grid.h"
#include "cli/hl-cli.h"

typedef struct
{
  char *by;
  char *columns;
  char *range;
  char *bucket_size;
  char *buckets;
  char *cutoff;
  char *sort;
  char **thread_patterns;
  char *object_pattern;
  char *function_pattern;
  char *slices;
  gboolean no_other;
  gboolean total_only;
} HlHeatOptions;

extern HlHeatOptions hl_heat_options;

/* clang-format off */
#define HL_HEAT_OPTION_ENTRIES                                                                     \
  { "by", 0, 0, G_OPTION_ARG_STRING, &hl_heat_options.by,                                          \
    N_ ("Rows: function (the default), object, file, address or line"), N_ ("KIND") },             \
  { "columns", 0, 0, G_OPTION_ARG_STRING, &hl_heat_options.columns,                                \
    N_ ("Columns: thread (the default), process or part"), N_ ("KIND") },                          \
  { "range", 0, 0, G_OPTION_ARG_STRING, &hl_heat_options.range,                                    \
    N_ ("Only these addresses get buckets; hex, also as LOW+LENGTH"), N_ ("LOW-HIGH") },           \
  { "bucket-size", 0, 0, G_OPTION_ARG_STRING, &hl_heat_options.bucket_size,                        \
    N_ ("The size of address buckets, rounded down to a power of two"), N_ ("BYTES") },            \
  { "buckets", 0, 0, G_OPTION_ARG_STRING, &hl_heat_options.buckets,                                \
    N_ ("Cut the range into roughly this many buckets"), "N" },                                    \
  { "thread-pattern", 0, 0, G_OPTION_ARG_STRING_ARRAY, &hl_heat_options.thread_patterns,           \
    N_ ("Keep the threads that match, ignoring case; * is any text"), N_ ("PATTERN") },            \
  { "object-pattern", 0, 0, G_OPTION_ARG_STRING, &hl_heat_options.object_pattern,                  \
    N_ ("Only code in the objects that match gets buckets"), N_ ("PATTERN") },                     \
  { "function-pattern", 0, 0, G_OPTION_ARG_STRING, &hl_heat_options.function_pattern,              \
    N_ ("Only the functions that match get buckets"), N_ ("PATTERN") },                            \
  { "slices", 0, 0, G_OPTION_ARG_STRING, &hl_heat_options.slices,                                  \
    N_ ("Cut the first function that matches into slices of 4 bytes"), N_ ("PATTERN") },           \
  { "cutoff", 0, 0, G_OPTION_ARG_STRING, &hl_heat_options.cutoff,                                  \
    N_ ("Hide threads and buckets below this share"), N_ ("PERCENT") },                            \
  { "sort", 0, 0, G_OPTION_ARG_STRING, &hl_heat_options.sort,                                      \
    N_ ("Order rows by total, name or imbalance"), N_ ("ORDER") },                                 \
  { "no-other", 0, 0, G_OPTION_ARG_NONE, &hl_heat_options.no_other,                                \
    N_ ("Hide the row <other>"), NULL },                                                           \
  { "total-only", 0, 0, G_OPTION_ARG_NONE, &hl_heat_options.total_only,                            \
    N_ ("Hide all threads"), NULL }
/* clang-format on */

/* Reads the options that need no profile. QUERY needs clearing even after an error. */
gboolean hl_heat_options_parse (HlHeatQuery *query, HlHeatArrangement *arrangement, GError **error);
gboolean hl_heat_options_check (HlCli *cli, GError **error);
/* Adds the threads that match a pattern to those of --thread. */
gboolean hl_heat_options_filter (const HlProfile *profile, HlFilter *filter, GError **error);
HlHeatTable *hl_heat_options_make_table (HlProjection *projection,
                                         HlHeatArrangement *arrangement,
                                         GError **error);

/* These leave the result alone if TEXT is NULL. OPTION names it in the error. */
gboolean hl_cli_parse_choice (
    const char *option, const char *text, const char *const *choices, int *index, GError **error);
gboolean
hl_cli_parse_positive (const char *option, const char *text, guint64 *number, GError **error);
