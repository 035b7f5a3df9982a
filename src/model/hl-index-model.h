#pragma once

#include <gio/gio.h>

/* A row of an HlIndexModel: an index into whatever its view shows. Made when asked for. */
#define HL_TYPE_INDEX_ITEM (hl_index_item_get_type ())
G_DECLARE_FINAL_TYPE (HlIndexItem, hl_index_item, HL, INDEX_ITEM, GObject)

guint32 hl_index_item_get_index (HlIndexItem *self);

/* A GListModel over an array of indexes, which costs four bytes a row. */
#define HL_TYPE_INDEX_MODEL (hl_index_model_get_type ())
G_DECLARE_FINAL_TYPE (HlIndexModel, hl_index_model, HL, INDEX_MODEL, GObject)

HlIndexModel *hl_index_model_new (void);
/* References INDEXES (guint32), which may be NULL. All rows are removed, then the new ones added.
 */
void hl_index_model_set (HlIndexModel *self, GArray *indexes);
/* G_MAXUINT32 for a position past the end, or an index that is not listed. */
guint32 hl_index_model_get_index (HlIndexModel *self, guint position);
guint hl_index_model_find (HlIndexModel *self, guint32 index);
