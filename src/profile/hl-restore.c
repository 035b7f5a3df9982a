#include "profile/hl-restore.h"

#include "profile/hl-builder-private.h"

void
hl_builder_restore_function (
    HlBuilder *self, guint32 function, guint32 line, guint64 start, guint64 size)
{
  hl_builder_get_draft (self, function)->is_used = TRUE;
  hl_builder_set_function_extent (self, function, start, size);
  g_array_index (self->extras, HlFunctionExtras, hl_builder_get_draft (self, function)->extras).line
      = line;
}

void
hl_builder_restore_duration (HlBuilder *self, guint64 duration)
{
  self->profile->duration = MAX (self->profile->duration, duration);
}

void
hl_builder_restore_history (HlBuilder *self, guint32 track, struct _HlHeapHistory *history)
{
  g_array_index (self->tracks, HlTrack, track).history = history;
}

void
hl_builder_restore_files (HlBuilder *self, struct _HlPackedFiles *files, GDestroyNotify unref)
{
  self->profile->packed = files;
  self->profile->unref_packed = unref;
}
