#include "formats/common/hl-binaries.h"

#include <glib/gi18n.h>

#include "binary/hl-elf.h"

/* Of the entries of a folder, when looking whether it holds binaries. */
#define MOST_ENTRIES_TRIED 200

/* Looks only at the first few entries, the shallowest first. */
static gboolean
holds_binaries (const char *path)
{
  g_autoptr (GPtrArray) queue = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (queue, g_strdup (path));
  for (guint i = 0; i < queue->len; i++)
    {
      g_autoptr (HlElf) elf = hl_elf_open (queue->pdata[i]);
      g_autoptr (GDir) folder = g_dir_open (queue->pdata[i], 0, NULL);
      const char *name;

      if (elf != NULL)
        return TRUE;
      while (folder != NULL && queue->len < MOST_ENTRIES_TRIED
             && (name = g_dir_read_name (folder)) != NULL)
        if (!g_str_equal (name, ".git"))
          g_ptr_array_add (queue, g_build_filename (queue->pdata[i], name, NULL));
    }
  return FALSE;
}

static gboolean
recognize_binaries (const char *path, const char *head, gsize length)
{
  g_autofree char *libraries = g_build_filename (path, "usr", "lib", NULL);

  if (head != NULL)
    return g_str_has_prefix (head, ELFMAG);
  return g_file_test (libraries, G_FILE_TEST_IS_DIR) || holds_binaries (path);
}

const HlSideKind hl_binaries_side_kind = {
  .option = "binaries",
  .argument = N_ ("PATH"),
  .help = N_ ("A sysroot, or binaries and debug files, for perf.data or pprof; repeatable"),
  .is_list = TRUE,
  .not_a_profile = N_ ("this is a program or a library, not a profile. Record it first, or give it "
                       "with --binaries beside its perf.data"),
  .choosers = { { "add-binaries", N_ ("Locate _Binaries…"),
                  N_ ("Choose a Sysroot or a Folder of Binaries"), TRUE } },
  .recognize = recognize_binaries,
};
