/* What to record, and how. */

#pragma once

#include <gio/gio.h>

#define HL_MAX_REPEATS 100
#define HL_MAX_FREQUENCY 100000
#define HL_MAX_STACK_SIZE 65528
#define HL_MAX_BUFFER_SIZE 1024

typedef struct _HlProfiler HlProfiler;

/* What a profiler can be asked for. */
typedef enum
{
  /* A plan switches these on. */
  HL_RECORD_CACHE = 1 << 0,
  HL_RECORD_BRANCHES = 1 << 1,
  HL_RECORD_WAITS = 1 << 2,

  /* These have fields in a plan. */
  HL_RECORD_FREQUENCY = 1 << 3,
  HL_RECORD_STACK_SIZE = 1 << 4,
  HL_RECORD_BUFFER_SIZE = 1 << 5,
  HL_RECORD_ATTACH = 1 << 6,
} HlRecordOptions;

/* All but the command may be NULL or 0, which means the usual. */
typedef struct
{
  char **command;     /* the program and its arguments */
  char *folder;       /* where it starts, and what the other paths are relative to */
  char **environment; /* "NAME=VALUE", added to ours */
  char *input;        /* the file that it reads as standard input */
  char *printed;      /* the file that takes its standard output */
  char *build;        /* a shell command that runs first */
  guint repeats;
  double duration; /* seconds after which each run is stopped */

  GPid pid;              /* a running process to attach to. Its command is then only shown */
  guint64 process_start; /* tells it from a later one with its id */

  const HlProfiler *profiler;
  HlRecordOptions switches;
  guint frequency;   /* samples a second */
  guint stack_size;  /* bytes of stack that a sample copies */
  guint buffer_size; /* MiB for each processor */
} HlRecordPlan;

HlRecordPlan *hl_record_plan_copy (const HlRecordPlan *self);
void hl_record_plan_free (HlRecordPlan *self);

/* Makes it attach to PID. */
gboolean hl_record_plan_set_process (HlRecordPlan *self, GPid pid, GError **error);

/* PATH made absolute; NULL for NULL. */
char *hl_record_plan_resolve (const HlRecordPlan *self, const char *path);
/* What its programs run with. */
char **hl_record_plan_list_environment (const HlRecordPlan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlRecordPlan, hl_record_plan_free)
