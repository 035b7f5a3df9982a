#include "formats/perf/hl-perf-shim.h"

#include <glib/gstdio.h>

/* Taken as raw bytes, the script itself is a binary in which no address has a line. */
static const char script[]
    = "#!/bin/sh\n"
      "if [ \"$1\" = -e ] && sections=$(readelf -SW \"$2\" 2>/dev/null); then\n"
      "  case $sections in\n"
      "    *debug_line*) ;;\n"
      "    *) shift 2; set -- -b binary -e \"$0\" \"$@\" ;;\n"
      "  esac\n"
      "fi\n"
      "exec \"$HEATLINE_ADDR2LINE\" \"$@\"\n";

struct _HlPerfShim
{
  char *folder;
  char *program;
};

HlPerfShim *
hl_perf_shim_new (GSubprocessLauncher *launcher)
{
  g_autofree char *real = g_find_program_in_path ("addr2line");
  char *folder = real != NULL ? g_dir_make_tmp ("heatline-perf-XXXXXX", NULL) : NULL;
  HlPerfShim *self;

  if (folder == NULL)
    return NULL;
  self = g_new (HlPerfShim, 1);
  *self = (HlPerfShim){ folder, g_build_filename (folder, "addr2line", NULL) };
  g_file_set_contents_full (self->program, script, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0700, NULL);

  /* perf looks for programs there first. */
  g_subprocess_launcher_setenv (launcher, "PERF_EXEC_PATH", folder, TRUE);
  g_subprocess_launcher_setenv (launcher, "HEATLINE_ADDR2LINE", real, TRUE);
  return self;
}

void
hl_perf_shim_free (HlPerfShim *self)
{
  g_remove (self->program);
  g_rmdir (self->folder);
  g_free (self->program);
  g_free (self->folder);
  g_free (self);
}
