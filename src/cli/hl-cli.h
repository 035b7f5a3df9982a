/* What every command is given, and how commands and exports declare themselves. */

#pragma once

#include "charts/hl-chart.h"
#include "model/hl-document.h"
#include "report/hl-report.h"
#include "model/hl-resolver.h"

/* One run of heatline-cli, with its files read and the common options checked. */
typedef struct
{
  HlDocument *document;
  HlDocument *base; /* from --base, or NULL */
  HlProfile *profile;
  HlResolver *resolver;
  HlViewOptions view_options;
  HlReportFormat format;
  gboolean has_event;   /* --event was given */
  gboolean has_inlined; /* --show-inlined was given */
  gboolean has_limit;
  guint32 limit;
  gboolean include_idle;
  gboolean skips_stacks;      /* a command's check sets it if sums serve as well */
  gboolean needs_only_totals; /* likewise, if they serve once their totals are exact */
  gboolean needs_only_self;   /* likewise, if it shows nothing but self costs */
  gboolean absolute;          /* --absolute: charts show costs instead of shares */
  gboolean full_names;        /* --full-names */
  char *output;               /* -o */
  char *function;             /* --function, --file and --object; each may be NULL */
  char *file;
  char *object;
  char **program;  /* with its arguments, for HL_CLI_RUNS_PROGRAM */
  int exit_status; /* for a command that succeeds */
} HlCli;

typedef enum
{
  HL_CLI_TAKES_FUNCTION = 1 << 0,
  HL_CLI_TAKES_BASE = 1 << 1,
  HL_CLI_NEEDS_OUTPUT = 1 << 2,
  HL_CLI_NEEDS_BASE = 1 << 3,
  HL_CLI_RUNS_PROGRAM = 1 << 4, /* it reads no profile, and has only its own options */
} HlCliFlags;

/* An HL_ERROR_USAGE from any of these functions is exit status 2, and any other error 1. */
typedef struct
{
  const char *name;
  const char *summary; /* marked with N_ () */
  HlCliFlags flags;
  const GOptionEntry *options;                    /* its own; may be NULL */
  gboolean (*check) (HlCli *cli, GError **error); /* of the options, before reading; may be NULL */
  gboolean (*run) (HlCli *cli, GError **error);
} HlCliCommand;

/* One kind of chart for `export`. */
typedef struct
{
  const char *name;
  const char *summary;
  const GOptionEntry *options;
  gboolean (*check) (HlCli *cli, GError **error);
  /* PROJECTION leaves out idle threads unless they were asked for. */
  HlChart *(*create) (HlCli *cli, HlProjection *projection, GError **error);
} HlCliExport;

HlProjection *hl_cli_project (HlCli *cli, GError **error);
/* The same without idle threads, as in the window, unless --include-idle was given. */
HlProjection *hl_cli_project_without_idle (HlCli *cli, GError **error);
/* The function that the options name, or else the own one that causes most cost; HL_NONE with an
 * error. */
guint32 hl_cli_find_function (HlCli *cli, const HlProjection *projection, GError **error);
/* How many of N_ROWS to print. */
guint32 hl_cli_count_rows (HlCli *cli, guint32 n_rows);
/* After the rows: tells people how many were left out, if any. */
void hl_cli_mention_rest (HlCli *cli, HlReport *report, guint32 n_rows);
void hl_cli_warn (const char *format, ...) G_GNUC_PRINTF (1, 2);
/* One line on standard error. */
void hl_cli_print_error (const char *message);
/* The keys `event` and `total`, or for people a line that says what the rows are of. */
void hl_cli_begin_report (HlReport *report, const HlProjection *projection);
/* A function's name as this report's reader wants it: shortened only for people. */
char *hl_cli_name_function (HlCli *cli, const HlFunction *function);
/* Two cells: the function's file and object, which people see by their base names. */
void hl_cli_report_origin (HlReport *report, const HlFunction *function);
