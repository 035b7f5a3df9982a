/* The tables of a pack, and the struct of a row of each.
 *
 * Packs are kept for years: a name or word that was released is never changed or dropped, and a new
 * one takes a new HL_PACK_VERSION. A column that an older pack lacks is read as empty. */

#pragma once

#include "formats/pack/hl-pack-rows.h"
#include "formats/pack/hl-packed-files.h"
#include "profile/hl-heap-history.h"
#include "profile/hl-thread-states.h"

#define HL_PACK_MAGIC "Heatline pack, version "
#define HL_PACK_VERSION 1
/* Of the times of files, in seconds. */
#define HL_PACK_LATEST G_GUINT64_CONSTANT (200000000000)

typedef struct
{
  const char *format;
  const char *title;
  guint64 modified;
  guint64 duration;
  HlFeatures features;
  HlCaveats caveats;
  const char *lacks;
} HlProfileRow;

typedef struct
{
  const char *text;
  HlFeatures feature; /* of advice */
} HlTextRow;

typedef struct
{
  HlEvent event;
  gboolean is_main;
  gboolean counts_samples;
} HlEventRow;

typedef struct
{
  const char *name;
  guint32 base_length; /* 0 for all of it */
  guint32 file;
  guint32 object;
  guint32 line;
  guint64 start;
  guint64 size;
  gboolean is_other;
  const char *signature;
  const char *compiler;
} HlFunctionRow;

typedef struct
{
  HlPart part;
  HlPackList events;
  guint32 runs_with;
} HlPartRow;

typedef struct
{
  guint32 function;
  HlPosition position;
  HlPackList costs;
  HlBranchCounts to; /* for a call too: its kind, callee and count */
} HlRecordRow;

typedef struct
{
  HlThreadState state;
  guint64 start;
  guint64 length;
} HlStateRow;

typedef struct
{
  guint32 frame;
  HlCost change;
  gboolean is_after_peak;
} HlHeapChangeRow;

typedef struct
{
  const char *file;
  const char *checksum;
  guint64 modified;
} HlSourceRow;

typedef struct
{
  const char *object;
  const char *name;
  const char *build_id;
  guint64 modified;
  guint32 machine;
  gboolean is_movable;
} HlBinaryRow;

typedef struct
{
  guint64 address;
  guint32 place;
  const char *bytes;
} HlAddressRow;

typedef struct
{
  guint32 caller;
  guint32 line;
  const char *file;
  const char *function;
  const char *function_file;
} HlPlaceRow;

/* Each table's name, and the struct of its rows. */
#define HL_FOR_EACH_PROFILE_TABLE(X)                                                               \
  X (profile, HlProfileRow)                                                                        \
  X (advice, HlTextRow)                                                                            \
  X (warnings, HlTextRow)                                                                          \
  X (events, HlEventRow)                                                                           \
  X (paths, HlTextRow)                                                                             \
  X (functions, HlFunctionRow)                                                                     \
  X (threads, HlThread)                                                                            \
  X (parts, HlPartRow)                                                                             \
  X (descriptions, HlTextRow)                                                                      \
  X (records, HlRecordRow)                                                                         \
  X (stated, HlStatedCosts)                                                                        \
  X (bytecode, HlBytecode)                                                                         \
  X (objects, HlObjectFile)                                                                        \
  X (frames, HlFrame)                                                                              \
  X (tracks, HlTrack)                                                                              \
  X (samples, HlSampleGroup)                                                                       \
  X (heap, HlHeapHistory)                                                                          \
  X (heap_changes, HlHeapChangeRow)                                                                \
  X (heap_steps, HlHeapStep)                                                                       \
  X (state_tracks, HlStateTrack)                                                                   \
  X (states, HlStateRow)
#define HL_FOR_EACH_FILE_TABLE(X)                                                                  \
  X (sources, HlSourceRow)                                                                         \
  X (text, HlTextRow)                                                                              \
  X (remarks, HlRemark)                                                                            \
  X (unoptimized, HlUnoptimizedPlace)                                                              \
  X (binaries, HlBinaryRow)                                                                        \
  X (segments, HlExcerptRange)                                                                     \
  X (symbols, HlExcerptRange)                                                                      \
  X (code, HlAddressRow)                                                                           \
  X (places, HlPlaceRow)                                                                           \
  X (addresses, HlAddressRow)

#define HL_DECLARE_TABLE(name, Row) extern const HlPackTable hl_pack_##name;
HL_FOR_EACH_PROFILE_TABLE (HL_DECLARE_TABLE)
HL_FOR_EACH_FILE_TABLE (HL_DECLARE_TABLE)

/* The last line. */
#define HL_PACK_END "end"
