/* Parses one line of a Jikes RVM file. */

#pragma once

#include "base/hl-types.h"
#include "formats/jikes/hl-java-names.h"

/* The lines of Jikes RVM's three files. A line ends at its NUL or LF, and results point into it. */

typedef enum
{
  HL_JIKES_UNKNOWN,
  HL_JIKES_EDGE_COUNTS, /* .ec */
  HL_JIKES_CALL_GRAPH,  /* .dc */
  HL_JIKES_ADVICE,      /* .ca */
} HlJikesFileKind;

typedef enum
{
  HL_JIKES_FORWARD,
  HL_JIKES_BACKWARD,
  HL_JIKES_SWITCH,
  HL_JIKES_CALL,
} HlJikesSiteKind;

typedef struct
{
  HlJavaMethodName method;
  HlJavaText loader; /* without what varies from run to run; empty if there is none */
} HlJikesReference;

typedef struct
{
  HlJikesReference caller;
  HlJikesReference callee;
  guint32 bci;    /* HL_NONE if unknown */
  guint64 weight; /* rounded */
} HlJikesCallLine;

/* Judges by the first few lines, since with a damaged first one a file looks like folded stacks. */
HlJikesFileKind hl_jikes_detect (const char *head);

/* Whether LINE is meant to start a method's block, be it well formed or not. */
gboolean hl_jikes_is_header (const char *line);
gboolean hl_jikes_parse_header (const char *line, HlJikesReference *method, guint64 *n_counters);
/* Fills COUNTS (guint64): taken and not taken, or one for each arm. */
gboolean
hl_jikes_parse_branch (const char *line, guint32 *bci, HlJikesSiteKind *kind, GArray *counts);
gboolean hl_jikes_parse_call (const char *line, HlJikesCallLine *call);
/* COMPILER is static, or NULL for a tier without a name. */
gboolean hl_jikes_parse_advice (const char *line, HlJavaMethodName *method, const char **compiler);
