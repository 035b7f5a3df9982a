/* Names a trace's samples, and gives them to the builder. */

#pragma once

#include "formats/symbian/hl-symbian-gfc.h"
#include "formats/symbian/hl-symbian-symbols.h"

/* Consecutive samples of one thread at one address. */
typedef struct
{
  guint64 count;
  guint32 address;
  guint32 track;
  guint32 range;    /* of the address in the ROM, once it is located */
  guint8 is_native; /* it ran outside Symbian, so the address means nothing */
  guint8 is_idle;
} HlSymbianGroup;

/* Gives samples their time, function and caller, and adds them to a builder. */
typedef struct _HlSymbianRecorder HlSymbianRecorder;

/* SYMBOLS are finished, and outlive the recorder. */
HlSymbianRecorder *hl_symbian_recorder_new (HlBuilder *builder, HlSymbianSymbols *symbols);
void hl_symbian_recorder_free (HlSymbianRecorder *self);

/* Starts a stream, at time 0. ITT (of HlSymbianIttRecord) and GFC may be NULL, and must last until
 * the stream's last run is added. */
void hl_symbian_recorder_begin (HlSymbianRecorder *self,
                                guint32 period_ms,
                                const GArray *itt,
                                HlSymbianGfc *gfc);
void
hl_symbian_recorder_load (HlSymbianRecorder *self, guint32 address, guint32 size, const char *path);
void hl_symbian_recorder_unload (HlSymbianRecorder *self, guint32 address);
/* Reads only the symbols, so it can run while another thread adds runs. */
void
hl_symbian_recorder_locate (const HlSymbianRecorder *self, HlSymbianGroup *groups, gsize n_groups);
/* RUNS are located. FALSE if the time or the number of samples would pass 2^64. */
gboolean
hl_symbian_recorder_add (HlSymbianRecorder *self, const HlSymbianGroup *groups, gsize n_groups);
