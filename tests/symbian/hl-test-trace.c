#include "hl-test-trace.h"

#include <string.h>

void
hl_test_put_fixed (GByteArray *bytes, guint32 value, guint n_bytes)
{
  guint32 little = GUINT32_TO_LE (value);

  g_byte_array_append (bytes, (const guint8 *)&little, n_bytes);
}

void
hl_test_put_text (GByteArray *bytes, const char *text)
{
  hl_test_put_fixed (bytes, strlen (text), 1);
  g_byte_array_append (bytes, (const guint8 *)text, strlen (text));
}

static void
put_uint (HlTestTrace *self, guint32 value)
{
  for (; value > 0x7f; value >>= 7)
    hl_test_put_fixed (self->bytes, value & 0x7f, 1);
  hl_test_put_fixed (self->bytes, value | 0x80, 1);
}

static void
put_step (HlTestTrace *self, guint32 address, gboolean switches)
{
  gint32 step = (gint32)((address - self->address) | switches);

  for (; step < -64 || step > 63; step >>= 7)
    hl_test_put_fixed (self->bytes, step & 0x7f, 1);
  hl_test_put_fixed (self->bytes, step | 0x80, 1);
  self->address = address;
}

static HlTestTrace *
trace_new (const char *title)
{
  HlTestTrace *self = g_new0 (HlTestTrace, 1);

  self->bytes = g_byte_array_new ();
  hl_test_put_text (self->bytes, title);
  return self;
}

HlTestTrace *
hl_test_trace_new_profile (guint32 version)
{
  HlTestTrace *self = trace_new ("profile");

  put_uint (self, version);
  return self;
}

HlTestTrace *
hl_test_trace_new_gpp (const char *title, guint32 period_ms)
{
  g_autofree char *text = g_strconcat ("Bappea_GPP_V", title, NULL);
  HlTestTrace *self = trace_new (text);

  if (period_ms > 0)
    hl_test_put_fixed (self->bytes, GUINT32_SWAP_LE_BE (period_ms), 4);
  return self;
}

void
hl_test_trace_free (HlTestTrace *self)
{
  g_byte_array_unref (self->bytes);
  g_free (self);
}

void
hl_test_trace_switch (HlTestTrace *self, guint32 address, guint32 id)
{
  put_step (self, address, TRUE);
  put_uint (self, id);
}

void
hl_test_trace_start_thread (HlTestTrace *self,
                            guint32 address,
                            guint32 id,
                            guint32 process_id,
                            const char *process,
                            const char *name)
{
  hl_test_trace_switch (self, address, id);
  put_uint (self, process_id);
  if (process != NULL)
    hl_test_put_text (self->bytes, process);
  hl_test_put_text (self->bytes, name);
}

void
hl_test_trace_repeat (HlTestTrace *self, guint32 count)
{
  put_uint (self, 0);
  put_uint (self, count);
}

void
hl_test_trace_sample (HlTestTrace *self, guint32 address)
{
  if (address == self->address)
    hl_test_trace_repeat (self, 1);
  else
    put_step (self, address, FALSE);
}

void
hl_test_trace_load (HlTestTrace *self, guint32 address, guint32 size, const char *path)
{
  hl_test_trace_repeat (self, 0);
  put_uint (self, address);
  put_uint (self, size);
  hl_test_put_text (self->bytes, path);
}

void
hl_test_trace_unload (HlTestTrace *self, guint32 address)
{
  hl_test_trace_repeat (self, 0);
  put_uint (self, address + 1);
}

void
hl_test_trace_report (HlTestTrace *self, guint32 lost_samples, guint32 lost_segments, guint32 flags)
{
  hl_test_trace_repeat (self, 0);
  put_uint (self, 0);
  put_uint (self, lost_samples);
  put_uint (self, lost_segments);
  put_uint (self, flags);
}
