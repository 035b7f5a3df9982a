#include "base/hl-path-kinds.h"

gboolean
hl_path_has_source_name (const char *path)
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

gboolean
hl_path_is_installed (const char *path)
{
  static const char *const prefixes[]
      = { "/bin/",    "/sbin/",      "/lib/",          "/lib64/", "/usr/bin/",  "/usr/sbin/",
          "/usr/lib", "/usr/share/", "/usr/local/go/", "/snap/",  "/nix/store/" };
  static const char *const folders[] = { "/.rustup/",    "/rustup/toolchains/",
                                         "/.cargo/bin/", "/local/cargo/bin/",
                                         "/.pyenv/",     "/.nvm/",
                                         "/.sdkman/" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (path, prefixes[i]))
      return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    if (strstr (path, folders[i]) != NULL)
      return TRUE;
  return FALSE;
}
