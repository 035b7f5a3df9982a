#include "charts/hl-function-look.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-error.h"
#include "base/hl-text.h"
#include "report/hl-format.h"
#include "profile/hl-function-names.h"
#include "profile/hl-short-names.h"

/* No label shows more, and shaping a huge name is slow. */
#define MAX_NAME_CHARACTERS 400

void
hl_label_style_copy (HlLabelStyle *copy, const HlLabelStyle *style)
{
  *copy = *style;
  copy->font = pango_font_description_copy (style->font);
}

void
hl_label_style_clear (HlLabelStyle *self)
{
  g_clear_pointer (&self->font, pango_font_description_free);
}

PangoLayout *
hl_label_style_new_layout (const HlLabelStyle *self, double factor, gboolean is_bold)
{
  g_autoptr (PangoFontDescription) font
      = self->font != NULL ? pango_font_description_copy (self->font)
                           : pango_font_description_from_string (HL_DEFAULT_FONT);
  double size = pango_font_description_get_size (font) * factor;

  if (pango_font_description_get_size_is_absolute (font))
    pango_font_description_set_absolute_size (font, size);
  else
    pango_font_description_set_size (font, (int)size);
  if (is_bold)
    pango_font_description_set_weight (font, PANGO_WEIGHT_BOLD);
  return hl_draw_new_layout (font);
}

/* "f'2'main'_start" becomes "f'2'…": the edges tell the callers. */
static void
drop_callers (GString *name)
{
  gsize end = hl_name_get_context_start (name->str);
  gsize after_level = end < name->len ? end + 1 + strspn (name->str + end + 1, "0123456789") : end;

  if (after_level == name->len || name->str[after_level] == '\'')
    end = after_level;
  if (end < name->len)
    g_string_append (g_string_truncate (name, end), "'…");
}

/* Drops what tells least: callers, parameters, an address's zeros and folders. */
static void
abbreviate (GString *name)
{
  const char *first_slash;
  const char *last_slash;

  drop_callers (name);
  g_string_replace (name, "(…) const", "", 0);
  g_string_replace (name, "(…)", "", 0);
  if (strstr (name->str, "operator()") == NULL && name->str[0] != '(')
    {
      g_string_replace (name, "() const", "", 0);
      g_string_replace (name, "()", "", 0);
    }

  first_slash = strchr (name->str, '/');
  last_slash = strrchr (name->str, '/');
  /* A path that starts with a host is that of a Go package. */
  if (first_slash != NULL && strcspn (name->str, ".") < strcspn (name->str, "/:")
      && strchr (name->str, '[') == NULL)
    g_string_erase (name, 0, last_slash + 1 - name->str);
  else if (first_slash != last_slash)
    {
      gssize at = first_slash - name->str;

      g_string_insert (g_string_erase (name, at, last_slash - first_slash), at, "…");
    }
}

/* "[unknown] (libz)": all that tells nameless code apart. */
static void
append_object (GString *name, const char *path)
{
  const char *base = hl_path_get_base (path);
  gsize bare_name = strcspn (base, ".");
  g_autofree char *object
      = g_strndup (base, MIN (bare_name > 0 ? bare_name : strlen (base), MAX_NAME_CHARACTERS));
  g_autofree char *valid = g_utf8_make_valid (object, -1);

  if (strstr (name->str, valid) != NULL)
    return;
  hl_text_append_printable (g_string_append (name, " ("), valid);
  g_string_append_c (name, ')');
}

char *
hl_label_style_get_name (const HlLabelStyle *self,
                         const HlFunction *function,
                         PangoLayout *layout,
                         double width,
                         HlNameLoss loss)
{
  g_autofree char *short_name = self->short_names ? hl_function_get_short_name (function) : NULL;
  g_autoptr (GString) name = g_string_new (NULL);
  g_autofree char *fitted = NULL;

  hl_text_append_printable (name, short_name != NULL ? short_name : function->name);
  if (self->short_names)
    abbreviate (name);
  if (g_utf8_strlen (name->str, -1) > MAX_NAME_CHARACTERS)
    {
      g_string_truncate (name,
                         g_utf8_offset_to_pointer (name->str, MAX_NAME_CHARACTERS) - name->str);
      g_string_append (name, "…");
    }

  if (function->object != NULL && (function->is_other || g_str_has_prefix (name->str, "0x")))
    {
      append_object (name, function->object);
      return g_strdup (name->str);
    }

  if (!self->short_names)
    return g_strdup (name->str);
  fitted = hl_draw_fit_name (layout, name->str, width, loss);
  /* What is cut at its end anyway gains nothing from a second ellipsis. */
  if (loss == HL_NAME_DROP_CLASS && strstr (fitted, "…") != NULL
      && hl_draw_measure_text (layout, fitted) > width)
    return hl_draw_fit_name (layout, name->str, width, HL_NAME_KEEP_CLASS);
  return g_steal_pointer (&fitted);
}

HlColor
hl_palette_self_cost (const HlPalette *self, double cost, double most)
{
  return hl_palette_heat (self, most > 0 ? sqrt (cost / most) : 0);
}

void
hl_legend_init_self_cost (HlLegend *self,
                          const HlProjection *projection,
                          HlCost most,
                          gboolean percent)
{
  *self = (HlLegend){
    .title = g_strdup (_ ("Self cost")),
    .low = hl_format_count (0),
    .high = hl_format_value (projection, most, percent),
  };
}

gboolean
hl_projection_check_calls (const HlProjection *projection, GError **error)
{
  if (!hl_profile_has (projection->profile, HL_HAS_CALLS))
    g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                         hl_profile_get_advice (projection->profile, HL_HAS_CALLS));
  else if (projection->total == 0 && (projection->base == NULL || projection->base->total == 0))
    g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                         _ ("Nothing has a cost in this event and with these filters."));
  else
    return TRUE;
  return FALSE;
}
