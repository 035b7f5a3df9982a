#include "formats/symbian/hl-symbian-header.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"

#define PROFILE_MAGIC "\7profile"
#define GPP_MAGIC "Bappea_GPP_V"

static gboolean
has_magic (const guint8 *bytes, gsize length, gsize offset, const char *magic)
{
  return length >= offset + strlen (magic) && memcmp (bytes + offset, magic, strlen (magic)) == 0;
}

gboolean
hl_symbian_header_recognize (const guint8 *bytes, gsize length)
{
  return has_magic (bytes, length, 0, PROFILE_MAGIC) || has_magic (bytes, length, 1, GPP_MAGIC);
}

static gboolean
parse_profile (HlSymbianHeader *self, HlSymbianCursor *cursor, GError **error)
{
  guint32 version = hl_symbian_read_uint (cursor);

  g_snprintf (self->version, sizeof self->version, "%u", version);
  self->has_control_records = version == 2;
  if (cursor->state != HL_SYMBIAN_SOUND || version == 1 || version == 2)
    return TRUE;

  g_set_error (error, HL_ERROR, HL_ERROR_UNKNOWN_FORMAT,
               _ ("this Symbian trace has version %s; Heatline reads versions 1 and 2"),
               self->version);
  return FALSE;
}

/* Version 2.00 has a period only when that is above 1 ms. No record starts with three zeros. */
static gboolean
gpp_has_period (const char *version, const HlSymbianCursor *cursor)
{
  return g_str_equal (version, "2.01")
         || (g_str_equal (version, "2.00") && hl_symbian_cursor_left (cursor) >= 3
             && memcmp (cursor->at, "\0\0\0", 3) == 0);
}

/* TITLE is the magic, the version and then "#key#value" pairs. */
static gboolean
parse_gpp (HlSymbianHeader *self, const char *title, HlSymbianCursor *cursor, GError **error)
{
  static const char *const versions[] = { "1.10", "1.64", "2.00", "2.01", NULL };
  const char *fields = g_str_has_prefix (title, GPP_MAGIC) ? title + strlen (GPP_MAGIC) : title;
  g_autofree char *version = g_strndup (fields, strcspn (fields, "#"));
  const char *cpu = strstr (fields, "#CPU#");

  if (!g_strv_contains (versions, version))
    {
      g_set_error (error, HL_ERROR, HL_ERROR_UNKNOWN_FORMAT,
                   _ ("this GPP stream has version %s; Heatline reads 1.10, 1.64, 2.00 and 2.01"),
                   version);
      return FALSE;
    }

  self->is_gpp = TRUE;
  g_strlcpy (self->version, version, sizeof self->version);
  if (cpu != NULL)
    self->cpu = g_ascii_digit_value (cpu[strlen ("#CPU#")]);
  if (gpp_has_period (version, cursor))
    {
      guint32 swapped = hl_symbian_read_fixed (cursor, 4);

      self->period_ms = GUINT32_SWAP_LE_BE (swapped);
    }
  return TRUE;
}

gboolean
hl_symbian_header_parse (HlSymbianHeader *self, const guint8 *bytes, gsize length, GError **error)
{
  HlSymbianCursor cursor = hl_symbian_cursor (bytes, length);
  g_autofree char *title = hl_symbian_text_to_utf8 (hl_symbian_read_text (&cursor));
  const char *fault = NULL;

  *self = (HlSymbianHeader){ .period_ms = 1, .cpu = -1 };
  if (cursor.state == HL_SYMBIAN_SOUND)
    {
      if (!hl_symbian_header_recognize (bytes, length))
        cursor.state = HL_SYMBIAN_DAMAGED;
      else if (g_str_equal (title, "profile") ? !parse_profile (self, &cursor, error)
                                              : !parse_gpp (self, title, &cursor, error))
        return FALSE;
    }

  if (cursor.state == HL_SYMBIAN_CUT)
    fault = _ ("the trace ends inside its header");
  else if (cursor.state == HL_SYMBIAN_DAMAGED)
    fault = _ ("the trace’s header is damaged");
  else if (self->period_ms == 0)
    fault = _ ("the trace’s header gives a sampling period of 0");
  if (fault != NULL)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_DAMAGED, fault);
      return FALSE;
    }

  self->length = cursor.at - bytes;
  return TRUE;
}
