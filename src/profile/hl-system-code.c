#include "profile/hl-system-code.h"

#include <string.h>

#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "profile/hl-function-names.h"
#include "profile/hl-packages.h"

static gboolean
is_kernel (const char *object)
{
  const char *base = hl_path_get_base (object);

  if (object == NULL)
    return FALSE;
  /* Modules go by "[ext4]", and so do a few parts of every process. */
  if (*object == '[')
    return !hl_strv_has_prefix_of (
        HL_STRV ("[vdso", "[vsyscall", "[JIT", "[heap", "[stack", "[anon", "[unknown"), object);
  return g_str_has_prefix (base, "vmlinux") || g_str_has_suffix (base, ".ko")
         || strstr (base, ".ko.") != NULL;
}

/* "python3.11" or "php8.2", where it is installed. One that was just built is somebody's work. */
static gboolean
is_interpreter (const char *object)
{
  static const char *const names[]
      = { "java", "node", "nodejs", "perl", "php", "php-fpm", "pypy", "python", "ruby", NULL };
  const char *base = hl_path_get_base (object);
  g_autofree char *name = NULL;

  if (base - object < 4 || !g_str_has_prefix (base - 4, "bin/"))
    return FALSE;
  name = g_strndup (base, strcspn (base, "0123456789"));
  return g_strv_contains (names, name);
}

static gboolean
is_in_folder (const char *path, const char *const *folders)
{
  for (const char *at = path; at != NULL; at = strpbrk (at, "/\\"))
    {
      at += *at == '/' || *at == '\\';
      if (hl_strv_has_prefix_of (folders, at))
        return TRUE;
    }
  return FALSE;
}

gboolean
hl_object_is_system (const char *object)
{
  static const char *const prefixes[]
      = { "/lib", "/usr/lib", "/usr/local/lib", "/nix/store/", NULL };
  static const char *const folders[]
      = { "lib/python3", "lib-dynload/", "conda/", ".conda/", "anaconda", "miniconda", "miniforge",
          "mambaforge",  "micromamba/",  ".pixi/", "jre/",    "lib/jvm/", NULL };
  static const char *const others[] = { "[vdso]", "[vsyscall]", "BootstrapCL", "SystemCL", NULL };
  static const char *const runtimes[]
      = { "libjvm.so",  "libjava.so", "libnode.so",   "libpython3", "libruby.so", "libgcc_s.so",
          "libstd-",    "libc.so",    "libstdc++.so", "libc++.so",  "libm.so",    "ld-linux",
          "vgpreload_", NULL };

  if (object == NULL)
    return FALSE;
  /* Programs live under /usr/lib too, as a compiler's do. */
  return g_strv_contains (others, object) || is_kernel (object) || is_interpreter (object)
         || hl_strv_has_prefix_of (runtimes, hl_path_get_base (object))
         || ((strstr (object, ".so") != NULL || g_str_has_suffix (object, ".node"))
             && (hl_strv_has_prefix_of (prefixes, object) || is_in_folder (object, folders)
                 || hl_path_measure_package (object) > 0));
}

/* Valgrind's heap profilers name files without their folders. */
static gboolean
is_bare_system_file (const char *file)
{
  static const char *const prefixes[] = { "stl_", "vg_replace_", NULL };
  static const char *const names[] = { "alloc_traits.h",
                                       "allocated_ptr.h",
                                       "allocator.h",
                                       "basic_string.h",
                                       "hashtable.h",
                                       "hashtable_policy.h",
                                       "invoke.h",
                                       "new_allocator.h",
                                       "shared_ptr.h",
                                       "shared_ptr_base.h",
                                       "std_function.h",
                                       "std_thread.h",
                                       "stdio2.h",
                                       "unique_ptr.h",
                                       "unordered_map.h",
                                       "unordered_set.h",
                                       NULL };

  if (strchr (file, '/') != NULL)
    return strstr (file, "/vg_replace_") != NULL;
  return hl_strv_has_prefix_of (prefixes, file) || g_str_has_suffix (file, ".tcc")
         || g_strv_contains (names, file);
}

gboolean
hl_file_is_system (const char *file)
{
  static const char *const prefixes[] = { "/usr/include/",   "/usr/local/include/",
                                          "/usr/src/rustc-", "/rustc/",
                                          "/rust/deps/",     "library/core/",
                                          "library/alloc/",  "library/std/",
                                          "node:",           "<frozen ",
                                          "$GOROOT/",        NULL };
  /* Toolchains are installed anywhere. */
  static const char *const folders[] = { "include/c++/",
                                         "lib/gcc/",
                                         "lib/clang/",
                                         "lib/rustlib/",
                                         "cargo/registry/",
                                         ".cargo/registry/",
                                         "lib/python2.",
                                         "lib/python3",
                                         "lib64/python3",
                                         "lib/pypy3",
                                         "lib/ruby/",
                                         "pkg/mod/",
                                         "sysroot/usr/include/",
                                         NULL };

  return file != NULL
         && (hl_strv_has_prefix_of (prefixes, file) || is_in_folder (file, folders)
             || hl_path_measure_package (file) > 0 || hl_file_is_standard (file)
             || hl_file_is_popular_python (file)
             || is_bare_system_file (file)
             /* Python's library on Windows. */
             || (strstr (file, "\\Lib\\") != NULL && g_str_has_suffix (file, ".py")));
}

gboolean
hl_function_has_reserved_name (const HlFunction *function)
{
  static const char *const prefixes[]
      = { "std::",       "__",     "operator new", "operator delete", "core::",       "alloc::",
          "hashbrown::", "<std::", "<core::",      "<alloc::",        "<hashbrown::", NULL };
  g_autofree char *name = hl_function_get_bare_name (function);

  return hl_strv_has_prefix_of (prefixes, name);
}

gboolean
hl_function_is_invoker (const HlFunction *function)
{
  static const char *const parts[] = { "std::thread::_State_impl",
                                       "std::_Function_handler",
                                       "std::__future_base::_Task_",
                                       "std::__invoke",
                                       "std::for_each",
                                       "::__thread_proxy",
                                       "::__function::__func",
                                       "::__rust_begin_short_backtrace",
                                       "FnOnce::call_once",
                                       NULL };
  g_autofree char *name = hl_function_get_bare_name (function);

  for (const char *const *part = parts; *part != NULL; part++)
    if (strstr (name, *part) != NULL)
      return TRUE;
  return FALSE;
}

gboolean
hl_function_is_built_in (const HlFunction *function)
{
  /* The files that PHP's and Python's profilers give to such functions. */
  static const char *const files[] = { "php:internal", "~", NULL };

  return function->file != NULL && g_strv_contains (files, function->file);
}

gboolean
hl_function_is_system (const HlFunction *function)
{
  static const char *const engines[]
      = { "(garbage collector)", "(program)", "(idle)", "RegExp: ", NULL };

  if (function->verdict != HL_OWNER_UNSAID)
    return function->verdict == HL_OWNER_LIBRARY;
  if (hl_object_is_system (function->object) || hl_file_is_system (function->home)
      || hl_function_is_built_in (function) || hl_function_is_standard_go (function)
      || (hl_function_is_java (function)
          && (hl_java_name_is_standard (function->name)
              || hl_java_name_is_popular (function->name))))
    return TRUE;
  /* Without a file, only the name tells. Two underscores do not: Python's methods have them. */
  return function->home == NULL
         && (g_str_has_suffix (function->name, "@plt")
             || hl_strv_has_prefix_of (engines, function->name)
             || (strstr (function->name, "::") != NULL
                 && hl_function_has_reserved_name (function)));
}

gboolean
hl_function_is_container_code (const HlFunction *function)
{
  return hl_function_is_system (function)
         && ((strstr (function->name, "::") != NULL && hl_function_has_reserved_name (function))
             || (function->home != NULL
                 && (strstr (function->home, "include/c++/") != NULL
                     || hl_strv_has_prefix_of (HL_STRV ("/rustc/", "/rust/deps/", "library/"),
                                               function->home))));
}

HlOrigin
hl_function_get_origin (const HlFunction *function)
{
  if (function->verdict == HL_OWNER_USER)
    return HL_ORIGIN_OWN;
  if (is_kernel (function->object))
    return HL_ORIGIN_KERNEL;
  if (hl_function_is_system (function))
    return HL_ORIGIN_LIBRARY;
  return function->is_other && function->object == NULL ? HL_ORIGIN_UNKNOWN : HL_ORIGIN_OWN;
}

gboolean
hl_function_is_start_up (const HlFunction *function)
{
  static const char *const names[] = { "_start",
                                       "(below main)",
                                       "clone",
                                       "clone3",
                                       "__clone",
                                       "__clone3",
                                       "__GI___clone",
                                       "__GI___clone3",
                                       "start_thread",
                                       "thread_start",
                                       "execute_native_thread_routine",
                                       "runtime.main",
                                       "runtime.goexit",
                                       NULL };
  static const char *const prefixes[]
      = { "__libc_start_",
          "std::thread::_State_impl<",
          "std::rt::lang_start",
          "std::panicking::try",
          "std::panic::catch_unwind",
          "std::sys_common::backtrace::__rust_begin_short_backtrace",
          "std::sys::backtrace::__rust_begin_short_backtrace",
          "core::ops::function::FnOnce::call_once" };
  const char *object = function->object != NULL ? hl_path_get_base (function->object) : "";
  g_autofree char *bare = g_strndup (function->name, hl_name_get_context_start (function->name));

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (function->name, prefixes[i]))
      return TRUE;
  if (function->home != NULL
      && hl_strv_has_prefix_of (HL_STRV ("node:internal/main/", "node:internal/modules/"),
                                function->home))
    return TRUE;
  /* The loader's entry and that of a C++ thread have no symbols. */
  return g_strv_contains (names, bare)
         || (strstr (bare, "0x") != NULL
             && (g_str_has_prefix (object, "ld-") || g_str_has_prefix (object, "libstdc++.")));
}
