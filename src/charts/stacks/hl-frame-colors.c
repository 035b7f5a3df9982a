#include "charts/stacks/hl-frame-colors.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-plain-text.h"
#include "base/hl-text.h"
#include "profile/hl-system-code.h"

#define CORNER 6.0
#define MAX_OBJECT_NAME 24

gboolean
hl_color_by_parse (const char *name, HlColorBy *by)
{
  static const char *const names[] = { "origin", "object", "cost" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (name, names[i]))
      {
        *by = i;
        return TRUE;
      }
  return FALSE;
}

static HlColor
get_key_color (const HlPalette *palette, guint key)
{
  return hl_palette_tint (palette, key, 0.6);
}

/* Scripts have no objects, but their files serve. */
static const char *
get_object (const HlFunction *function)
{
  const char *path = function->object ?: function->file;

  return path != NULL ? hl_path_get_base (path) : "";
}

static void
choose_objects (HlFrameColors *self)
{
  const HlProjection *projection = self->projection;
  g_autoptr (GHashTable) costs = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (guint32 i = 0; i < projection->n_functions; i++)
    {
      const char *object = get_object (&projection->functions[i]);
      double *cost = g_hash_table_lookup (costs, object);

      if (projection->inclusive[i] == 0 || *object == '\0')
        continue;
      if (cost == NULL)
        g_hash_table_insert (costs, (gpointer)object, cost = g_new0 (double, 1));
      *cost += (double)projection->inclusive[i];
    }
  while (self->n_objects < G_N_ELEMENTS (self->objects) && g_hash_table_size (costs) > 0)
    {
      GHashTableIter iter;
      gpointer object, cost;
      double most = 0;

      for (g_hash_table_iter_init (&iter, costs); g_hash_table_iter_next (&iter, &object, &cost);)
        if (*(double *)cost > most)
          {
            most = *(double *)cost;
            self->objects[self->n_objects] = object;
          }
      g_hash_table_remove (costs, self->objects[self->n_objects++]);
    }
}

void
hl_frame_colors_init (HlFrameColors *self, const HlProjection *projection, HlColorBy by)
{
  *self = (HlFrameColors){ projection, by };
  for (guint32 i = 0; i < projection->n_functions; i++)
    self->most = MAX (self->most, projection->self[i]);
  if (by == HL_COLOR_BY_OBJECT)
    choose_objects (self);
}

HlColor
hl_frame_colors_get (const HlFrameColors *self, const HlPalette *palette, guint32 index)
{
  const HlFunction *function = &self->projection->functions[index];
  double cost = (double)self->projection->self[index], most = (double)self->most;
  guint key = 0;

  if (self->by == HL_COLOR_BY_COST)
    return hl_palette_self_cost (palette, cost + 0.012 * most, most);
  if (self->by == HL_COLOR_BY_ORIGIN)
    key = hl_function_get_origin (function);
  while (key < self->n_objects && !g_str_equal (self->objects[key], get_object (function)))
    key++;
  return hl_palette_tint (palette, key, 0.42 + 0.45 * sqrt (cost / MAX (most, 1)));
}

void
hl_frame_colors_get_legend (const HlFrameColors *self, gboolean percent, HlLegend *legend)
{
  if (self->by == HL_COLOR_BY_COST)
    hl_legend_init_self_cost (legend, self->projection, self->most, percent);
  else if (self->by == HL_COLOR_BY_ORIGIN)
    *legend = (HlLegend){ .keys = { _ ("own code"), _ ("libraries"), _ ("kernel"), _ ("unknown") },
                          .get_key_color = get_key_color };
  else
    {
      *legend = (HlLegend){ .get_key_color = get_key_color };
      for (guint i = 0; i < self->n_objects; i++)
        {
          g_autofree char *name = hl_plain_line (self->objects[i]);

          if (g_utf8_strlen (name, -1) > MAX_OBJECT_NAME)
            memcpy (g_utf8_offset_to_pointer (name, MAX_OBJECT_NAME - 3), "…", sizeof "…");
          legend->keys[i] = g_intern_string (name);
        }
      legend->keys[self->n_objects] = C_ ("objects", "others");
    }
}

void
hl_frame_mark_inlined (cairo_t *cr, double right, double y, HlColor fill)
{
  hl_draw_set_color (cr, hl_color_with_alpha (hl_color_get_text (fill), 0.5));
  cairo_move_to (cr, right - CORNER, y);
  cairo_line_to (cr, right, y);
  cairo_line_to (cr, right, y + CORNER);
  cairo_fill (cr);
}
