/* A command's rows on standard output, in any of the formats. Text stays text in each. */

#pragma once

#include "report/hl-json.h"

typedef enum
{
  HL_REPORT_TABLE,
  HL_REPORT_TSV,
  HL_REPORT_JSON,
  HL_REPORT_MARKDOWN,
} HlReportFormat;

typedef struct
{
  const char *key;   /* in JSON and TSV; NULL for a column that is only for people */
  const char *title; /* marked with N_ (); NULL for a column that is only for scripts */
  gboolean is_number;
} HlColumn;

typedef struct _HlReport HlReport;

HlReport *hl_report_new (HlReportFormat format);
/* TSV that is appended to TEXT. */
HlReport *hl_report_new_tsv (GString *text);
/* Ends the output. */
void hl_report_free (HlReport *self);

/* The open JSON object, for other keys of the report or of a row; NULL in the other formats. */
HlJson *hl_report_get_json (HlReport *self);
/* Whether the reader is a person, so that cells for people are worth making. */
gboolean hl_report_is_for_people (HlReport *self);
/* A line before or after the rows, for people only. */
void hl_report_say (HlReport *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* KEY names the JSON array. COLUMNS must last until the rows end. */
void
hl_report_begin_rows (HlReport *self, const char *key, const HlColumn *columns, guint n_columns);
/* Has FUNC report each of N_ROWS rows. It may be called on several threads at once. */
typedef void (*HlReportRowFunc) (HlReport *report, guint32 row, gconstpointer data);
void hl_report_rows (HlReport *self, guint32 n_rows, HlReportRowFunc func, gconstpointer data);
void hl_report_end_rows (HlReport *self);
/* For rows without columns: a text for each of KEYS, which spaces separate. */
void hl_report_keys (HlReport *self, const char *keys);

/* One call for each column in order, then hl_report_end_row (). A NULL text is null or blank. In
 * TSV, rows may also come without columns, for a table whose columns are data. */
void hl_report_text (HlReport *self, const char *text);
void hl_report_take_text (HlReport *self, char *text);
void hl_report_number (HlReport *self, guint64 number);
/* The next two are for TSV. TEXT is a number of our own making. */
void hl_report_numeral (HlReport *self, const char *text);
void hl_report_number_if (HlReport *self, gboolean is_known, guint64 number);
/* Null if NUMBER equals UNKNOWN. People see it without digit groups, as befits a line number. */
void hl_report_optional (HlReport *self, guint64 number, guint64 unknown);
/* People see hex; null for HL_NO_ADDRESS. */
void hl_report_address (HlReport *self, guint64 address);
/* A less B, with its sign; for scripts. */
void hl_report_difference (HlReport *self, guint64 a, guint64 b);
void hl_report_double (HlReport *self, double number);
void hl_report_boolean (HlReport *self, gboolean value);
/* An array in JSON; otherwise joined with commas. */
void hl_report_numbers (HlReport *self, const guint64 *numbers, guint n_numbers);
void hl_report_end_row (HlReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlReport, hl_report_free)
