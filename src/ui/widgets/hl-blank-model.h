/* A GListModel of rows that have only a position. A list that looks its rows up by position can be
 * sorted or searched by repainting them, where a new model would have it build its widgets anew. */

#pragma once

#include <gio/gio.h>

#define HL_TYPE_BLANK_MODEL (hl_blank_model_get_type ())
G_DECLARE_FINAL_TYPE (HlBlankModel, hl_blank_model, HL, BLANK_MODEL, GObject)

HlBlankModel *hl_blank_model_new (void);
/* Adds or removes rows at the end. */
void hl_blank_model_resize (HlBlankModel *self, guint length);
