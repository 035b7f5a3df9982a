/* Takes samples to a recorder on another thread, so that decoding can go on meanwhile. From a send
 * to the next flush, that thread owns the recorder and its builder. */

#pragma once

#include "formats/symbian/hl-symbian-recorder.h"

#define HL_SYMBIAN_BATCH_LENGTH 8192

typedef struct
{
  gsize n_groups;
  HlSymbianGroup groups[HL_SYMBIAN_BATCH_LENGTH];
} HlSymbianBatch;

typedef struct _HlSymbianRelay HlSymbianRelay;

HlSymbianRelay *hl_symbian_relay_new (HlSymbianRecorder *recorder);
void hl_symbian_relay_free (HlSymbianRelay *self);

/* An empty batch, for one of the next two. */
HlSymbianBatch *hl_symbian_relay_take (HlSymbianRelay *self);
void hl_symbian_relay_send (HlSymbianRelay *self, HlSymbianBatch *batch);
/* Records all that was sent and then LAST, which comes back empty. FALSE once the recorder has
 * refused a group. */
gboolean hl_symbian_relay_flush (HlSymbianRelay *self, HlSymbianBatch *last);
