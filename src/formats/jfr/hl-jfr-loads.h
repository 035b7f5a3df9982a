/* The JDK drops each sample whose stack it cannot walk, and takes fewer on a busy machine, so that
 * half of a thread's time may lack one. This shares out the CPU time that jdk.ThreadCPULoad
 * measured among the samples that were taken meanwhile. */

#pragma once

#include "base/hl-index-table.h"

typedef enum
{
  HL_JFR_MARK_TICK, /* loads were measured; an idle thread has none */
  HL_JFR_MARK_START,
  HL_JFR_MARK_END,
  HL_JFR_MARK_SAMPLE,
  HL_JFR_MARK_LOAD,
} HlJfrMarkKind;

typedef struct
{
  HlJfrMarkKind kind;
  guint32 thread; /* HL_NONE for a tick */
  guint32 frame;  /* HL_NONE but for a sample */
  guint64 time;
  /* The nanoseconds of a sample, by its period. For a load, the share of all processors since the
   * last tick. */
  double amount;
  guint8 is_native;  /* the sample may be of a call that blocks */
  guint8 is_carried; /* it is of a virtual thread, or of a carrier of those */
} HlJfrMark;

/* A stretch of one JVM's life that was recorded without a break. Times are in nanoseconds. */
typedef struct
{
  guint64 start;         /* on the clock of the marks */
  guint64 age;           /* of the JVM by then */
  guint64 sample_period; /* of Java code */
  guint64 tick_slack;    /* between a tick and its loads; 0 for rare ones, which mark their own */
  guint64 n_processors;  /* 0 if unknown */
} HlJfrRun;

/* The frame is HL_NONE for a long time without a sample. */
typedef void (*HlJfrTimeFunc) (const HlJfrMark *sample, guint64 nanoseconds, gpointer data);

/* Calls FUNC for the samples among MARKS, which it changes. They keep their amounts if the number
 * of processors is unknown, or cannot be right. */
void hl_jfr_loads_share_out (GArray *marks, const HlJfrRun *run, HlJfrTimeFunc func, gpointer data);
