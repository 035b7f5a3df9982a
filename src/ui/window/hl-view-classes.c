#include "ui/window/hl-view-classes.h"

#include "hl-config.h"

#define DECLARE_VIEW(name) GType hl_##name##_view_get_type (void);
HL_FOR_EACH_OF_VIEWS (DECLARE_VIEW)

static int
compare_positions (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE ((*(HlViewClass *const *)a)->position, (*(HlViewClass *const *)b)->position);
}

HlViewClass *const *
hl_view_classes_list (void)
{
  static GPtrArray *classes;

  if (classes == NULL)
    {
      classes = g_ptr_array_new ();
#define ADD_VIEW(name) g_ptr_array_add (classes, g_type_class_ref (hl_##name##_view_get_type ()));
      HL_FOR_EACH_OF_VIEWS (ADD_VIEW)
      g_ptr_array_sort (classes, compare_positions);
      g_ptr_array_add (classes, NULL);
    }
  return (HlViewClass *const *)classes->pdata;
}

HlViewClass *
hl_view_classes_find_page (const char *name)
{
  for (HlViewClass *const *view = hl_view_classes_list (); *view != NULL; view++)
    if ((*view)->role != HL_VIEW_DOCK && g_strcmp0 ((*view)->name, name) == 0)
      return *view;
  return NULL;
}
