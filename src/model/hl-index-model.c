#include "model/hl-index-model.h"

struct _HlIndexItem
{
  GObject parent_instance;
  guint32 index;
};

G_DEFINE_FINAL_TYPE (HlIndexItem, hl_index_item, G_TYPE_OBJECT)

static void
hl_index_item_class_init (HlIndexItemClass *klass)
{
}

static void
hl_index_item_init (HlIndexItem *self)
{
}

guint32
hl_index_item_get_index (HlIndexItem *self)
{
  g_return_val_if_fail (HL_IS_INDEX_ITEM (self), G_MAXUINT32);

  return self->index;
}

struct _HlIndexModel
{
  GObject parent_instance;
  GArray *indexes;
};

static GType
get_item_type (GListModel *model)
{
  return HL_TYPE_INDEX_ITEM;
}

static guint
get_n_items (GListModel *model)
{
  GArray *indexes = HL_INDEX_MODEL (model)->indexes;

  return indexes != NULL ? indexes->len : 0;
}

static gpointer
get_item (GListModel *model, guint position)
{
  HlIndexItem *item;

  if (position >= get_n_items (model))
    return NULL;
  item = g_object_new (HL_TYPE_INDEX_ITEM, NULL);
  item->index = hl_index_model_get_index (HL_INDEX_MODEL (model), position);
  return item;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (HlIndexModel,
                               hl_index_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
hl_index_model_finalize (GObject *object)
{
  g_clear_pointer (&HL_INDEX_MODEL (object)->indexes, g_array_unref);

  G_OBJECT_CLASS (hl_index_model_parent_class)->finalize (object);
}

static void
hl_index_model_class_init (HlIndexModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_index_model_finalize;
}

static void
hl_index_model_init (HlIndexModel *self)
{
}

HlIndexModel *
hl_index_model_new (void)
{
  return g_object_new (HL_TYPE_INDEX_MODEL, NULL);
}

/* One signal that replaced all rows would make GTK fetch every new row to look for the old ones. */
void
hl_index_model_set (HlIndexModel *self, GArray *indexes)
{
  g_autoptr (GArray) old = NULL;

  g_return_if_fail (HL_IS_INDEX_MODEL (self));

  old = g_steal_pointer (&self->indexes);
  if (old != NULL && old->len > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), 0, old->len, 0);

  self->indexes = indexes != NULL ? g_array_ref (indexes) : NULL;
  if (indexes != NULL && indexes->len > 0)
    g_list_model_items_changed (G_LIST_MODEL (self), 0, 0, indexes->len);
}

guint32
hl_index_model_get_index (HlIndexModel *self, guint position)
{
  return position < get_n_items (G_LIST_MODEL (self))
             ? g_array_index (self->indexes, guint32, position)
             : G_MAXUINT32;
}

guint
hl_index_model_find (HlIndexModel *self, guint32 index)
{
  guint n_items = get_n_items (G_LIST_MODEL (self));

  for (guint position = 0; position < n_items; position++)
    if (g_array_index (self->indexes, guint32, position) == index)
      return position;
  return G_MAXUINT32;
}
