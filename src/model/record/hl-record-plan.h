#pragma once

#include <gio/gio.h>

/* Callgrind's files go on with the id of their process. */
#define HL_CALLGRIND_FILE_PREFIX "callgrind.out."

/* What to run, and under which profiler. */
typedef struct
{
  char **command;      /* the program and its arguments */
  char *folder;        /* NULL for the current one */
  char **environment;  /* "NAME=VALUE", added to ours; may be NULL */
  gboolean is_sampled; /* by perf; otherwise Callgrind counts */
  gboolean simulates_cache;
  gboolean simulates_branches;
  gboolean has_waits;
} HlRecordPlan;

HlRecordPlan *hl_record_plan_copy (const HlRecordPlan *self);
void hl_record_plan_free (HlRecordPlan *self);

/* The last one that was recorded, or NULL. */
HlRecordPlan *hl_record_plan_load (GSettings *settings);
void hl_record_plan_store (const HlRecordPlan *self, GSettings *settings);

/* "valgrind" or "perf" */
const char *hl_record_plan_get_tool (const HlRecordPlan *self);

/* The profiler's command line, which writes its files into FOLDER; NULL for its usual place. */
char **hl_record_plan_list_arguments (const HlRecordPlan *self, const char *folder);
char **hl_record_plan_list_environment (const HlRecordPlan *self);

/* ARGUMENTS as they would be typed in a shell. */
char *hl_record_quote_words (const char *const *arguments);
/* All that has to be typed to record by hand. */
char *hl_record_plan_format (const HlRecordPlan *self);

/* Whether it can start. The error says what to do about it. */
gboolean hl_record_plan_check (const HlRecordPlan *self, GError **error);
/* What the recording will lack, and the remedy; NULL if nothing. */
char *hl_record_plan_get_warning (const HlRecordPlan *self);

/* Why perf may have recorded nothing, given the value of kernel.perf_event_paranoid. */
char *hl_record_explain_perf_refusal (int paranoid);
/* That value; 0 for root, whom it does not bind. */
int hl_record_get_perf_paranoid (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlRecordPlan, hl_record_plan_free)
