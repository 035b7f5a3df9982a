#include "formats/common/hl-side-files.h"

#include "base/hl-strv.h"

void
hl_side_files_add (char ***list, const char *option, const char *const *paths)
{
  g_autoptr (GPtrArray) entries = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (; paths != NULL && *paths != NULL; paths++)
    g_ptr_array_add (entries, g_strconcat (option, "=", *paths, NULL));
  hl_strv_add (list, (const char *const *)entries->pdata);
}

char **
hl_side_files_get_paths (char *const *list, const char *option)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (; list != NULL && *list != NULL; list++)
    {
      g_auto (GStrv) entry = g_strsplit (*list, "=", 2);

      if (option == NULL || g_str_equal (entry[0], option))
        g_strv_builder_add (paths, entry[1]);
    }
  return g_strv_builder_end (paths);
}
