#include "profile/hl-inliners.h"

#include "profile/hl-details.h"

typedef struct
{
  GHashTable *by_file;
  const char *home;
  const char *last_file;
} Search;

static void
add_inliner (const HlDetail *detail, gpointer data)
{
  Search *self = data;
  const char *file = detail->place.file;
  GArray *inliners;

  if (file == self->last_file || file == self->home || file == NULL || detail->place.line == 0)
    return;
  self->last_file = file;
  if ((inliners = g_hash_table_lookup (self->by_file, file)) == NULL)
    g_hash_table_insert (self->by_file, (gpointer)file,
                         inliners = g_array_new (FALSE, FALSE, sizeof (guint32)));
  if (inliners->len == 0
      || g_array_index (inliners, guint32, inliners->len - 1) != detail->function)
    g_array_append_val (inliners, detail->function);
}

static GHashTable *
find_inliners (const HlProfile *profile)
{
  GHashTable *by_file = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);

  for (guint32 i = 0; i < profile->n_functions; i++)
    if (hl_profile_has_lines_in (profile, i))
      hl_profile_foreach_detail (profile, i, HL_DETAIL_SELF | HL_DETAIL_CALL, NULL, add_inliner,
                                 &(Search){ by_file, profile->functions[i].home });
  return by_file;
}

const GArray *
hl_profile_list_inliners (HlProfile *self, const char *file)
{
  if (g_once_init_enter (&self->inliners))
    g_once_init_leave (&self->inliners, find_inliners (self));
  return g_hash_table_lookup (self->inliners, file);
}
