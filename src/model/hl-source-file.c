#include "model/hl-source-file.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-file.h"

HlSourceText *
hl_source_file_read (const char *path, GError **error)
{
  g_autoptr (HlSourceText) self = hl_source_text_new ();
  g_autofree char *name = g_filename_display_name (path);
  g_autoptr (GInputStream) stream = NULL;
  g_autofree char *bytes = NULL;
  g_autofree char *text = NULL;
  guint64 size = 0;
  gsize length = 0;
  int fd = hl_file_open_regular (path, &size, &self->modified, error);

  if (fd < 0)
    return NULL;
  stream = g_unix_input_stream_new (fd, TRUE);
  if (size > HL_SOURCE_SIZE_LIMIT)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_LIMIT,
                   _ ("%s is larger than 64 MiB, the limit for a source file"), name);
      return NULL;
    }

  bytes = g_malloc (size + 1);
  if (!g_input_stream_read_all (stream, bytes, size, &length, NULL, error))
    {
      g_prefix_error (error, "%s: ", name);
      return NULL;
    }
  text = g_utf8_make_valid (bytes, length);
  hl_source_text_append_lines (self, text);
  self->path = g_strdup (path);
  return g_steal_pointer (&self);
}

gboolean
hl_source_file_has_source_name (const char *path)
{
  /* Not data or settings, such as JSON and YAML, which is where secrets are kept. */
  static const char extensions[]
      = " c h i cc cp cpp cxx c++ ii hh hp hpp hxx h++ inc inl ipp tcc tpp txx def cppm ixx m mm "
        "cu "
        "cuh cl hip ispc s asm y yy l ll re rl ec pgc rs go zig d di nim v sv vh vhd odin cr swift "
        "vala f for f77 f90 f95 f03 f08 ada adb ads pas pp cob cbl java kt kts scala groovy clj "
        "cljs "
        "cljc cs fs fsx vb py pyi pyx pxd pxi krk rb rake erb php phtml module twig pl pm t lua "
        "tcl "
        "r jl js mjs cjs jsx ts mts cts tsx vue svelte coffee dart wat hs lhs hsc ml mli mll mly "
        "erl "
        "hrl ex exs el lisp scm rkt sh bash zsh awk glsl hlsl wgsl cia ";
  static const char *const header_folders[]
      = { "/usr/include/", "/usr/local/include/", "/run/host/usr/include/" };
  const char *dot = strrchr (path, '.');
  g_autofree char *lower = g_ascii_strdown (dot != NULL ? dot + 1 : "", -1);
  g_autofree char *word = g_strconcat (" ", lower, " ", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (header_folders); i++)
    if (g_str_has_prefix (path, header_folders[i]))
      return TRUE;
  return (dot != NULL && dot > path && dot[-1] != '/' && strchr (lower, ' ') == NULL
          && strstr (extensions, word) != NULL)
         || strstr (path, "/include/c++/") != NULL;
}
