/* The steps of a recording, as one blocking function. HlRecorder gives it a thread. */

#pragma once

#include <stdatomic.h>

#include "record/hl-recorder.h"

typedef enum
{
  HL_REQUEST_STOP = 1,
  HL_REQUEST_INTERRUPT,
  HL_REQUEST_LOOK,
  HL_REQUEST_ZERO,
} HlRequest;

typedef struct
{
  /* Given. */
  HlRecordPlan *plan; /* gets a profiler if it has none */
  char *output;       /* if NULL, it is set to a new one of the window's recordings */
  int console;        /* where programs print; -1 for our terminal */
  GAsyncQueue *requests;
  /* These are called on its thread, as HlRecorder's signals say. */
  void (*announced) (gpointer data, const char *command, char **warnings);
  void (*answered) (gpointer data, const char *path, const GError *error);
  void (*stalled) (gpointer data, const char *text);
  gpointer data;

  /* Any thread may read these. */
  _Atomic HlRecorderState state;
  _Atomic guint run_number;
  _Atomic gboolean has_requests;

  /* Results. */
  int exit_status;
  char **remarks;
} HlRecordingJob;

gboolean hl_recording_job_run (HlRecordingJob *job, GError **error);
