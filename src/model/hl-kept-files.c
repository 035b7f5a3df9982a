#include "model/hl-kept-files.h"

#include "record/hl-keeper.h"

char *
hl_kept_files_find (const HlProfile *profile, const char *path, const char *current)
{
  for (char **recording = profile->paths; *recording != NULL; recording++)
    {
      g_autofree char *kept = hl_keeper_get_path (*recording, path);
      GStatBuf then;

      if (g_stat (kept, &then) == 0)
        return current != NULL && hl_keeper_is_unchanged (current, &then) ? NULL
                                                                          : g_steal_pointer (&kept);
    }
  return NULL;
}
