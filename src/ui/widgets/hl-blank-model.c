#include "ui/widgets/hl-blank-model.h"

struct _HlBlankModel
{
  GObject parent_instance;

  guint length;
};

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return HL_BLANK_MODEL (model)->length;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (HlBlankModel,
                               hl_blank_model,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
hl_blank_model_class_init (HlBlankModelClass *klass)
{
}

static void
hl_blank_model_init (HlBlankModel *self)
{
}

HlBlankModel *
hl_blank_model_new (void)
{
  return g_object_new (HL_TYPE_BLANK_MODEL, NULL);
}

void
hl_blank_model_resize (HlBlankModel *self, guint length)
{
  guint kept = MIN (self->length, length);
  guint removed = self->length - kept;

  if (self->length == length)
    return;
  self->length = length;
  g_list_model_items_changed (G_LIST_MODEL (self), kept, removed, length - kept);
}
