#include "profile/hl-system-code.h"

#include <string.h>

#include "base/hl-text.h"
#include "profile/hl-function-names.h"

static gboolean
starts_with_any (const char *text, const char *const *prefixes)
{
  while (*prefixes != NULL && (**prefixes != *text || !g_str_has_prefix (text, *prefixes)))
    prefixes++;
  return *prefixes != NULL;
}

static gboolean
is_kernel (const char *object)
{
  const char *base = hl_path_get_base (object);

  if (object == NULL)
    return FALSE;
  /* Modules go by "[ext4]", and so do a few parts of every process. */
  if (*object == '[')
    return !starts_with_any (object, (const char *const[]){ "[vdso", "[vsyscall", "[JIT", "[heap",
                                                            "[stack", "[anon", "[unknown", NULL });
  return g_str_has_prefix (base, "vmlinux") || g_str_has_suffix (base, ".ko")
         || strstr (base, ".ko.") != NULL;
}

gboolean
hl_object_is_system (const char *object)
{
  static const char *const folders[]
      = { "/lib", "/usr/lib", "/usr/local/lib", "/nix/store/", NULL };
  static const char *const others[] = { "[vdso]", "[vsyscall]", "BootstrapCL", "SystemCL", NULL };
  static const char *const runtimes[]
      = { "libjvm.so", "libjava.so", "libnode.so",   "libpython3", "libruby.so",
          "libstd-",   "libc.so",    "libstdc++.so", "libc++.so",  NULL };

  if (object == NULL)
    return FALSE;
  /* Programs live under /usr/lib too, as a compiler's do. */
  return g_strv_contains (others, object) || is_kernel (object)
         || (strstr (object, ".so") != NULL && starts_with_any (object, folders))
         || starts_with_any (hl_path_get_base (object), runtimes)
         || g_str_has_suffix (object, "/bin/node") || g_str_has_suffix (object, "/bin/java");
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
  static const char *const folders[]
      = { "include/c++/",    "lib/gcc/",      "lib/clang/",  "lib/rustlib/",  ".cargo/registry/",
          "cargo/registry/", "lib/python2.",  "lib/python3", "lib64/python3", "site-packages/",
          "dist-packages/",  "node_modules/", "lib/ruby/",   "pkg/mod/",      NULL };

  if (file == NULL)
    return FALSE;
  for (const char *slash = strchr (file, '/'); slash != NULL; slash = strchr (slash + 1, '/'))
    if (starts_with_any (slash + 1, folders))
      return TRUE;
  return starts_with_any (file, prefixes);
}

/* A function of Go starts with the path of its package. */
static gboolean
is_of_go (const HlFunction *function)
{
  static const char *const roots[] = {
    "archive",  "bufio",    "bytes",  "cmp",     "compress", "container", "context", "crypto",
    "database", "encoding", "errors", "flag",    "fmt",      "go",        "hash",    "html",
    "image",    "internal", "io",     "iter",    "log",      "maps",      "math",    "mime",
    "net",      "os",       "path",   "reflect", "regexp",   "runtime",   "slices",  "sort",
    "strconv",  "strings",  "sync",   "syscall", "testing",  "text",      "time",    "unicode",
    "unique",   "vendor",   NULL,
  };
  const char *file = function->home;
  g_autofree char *root = NULL;

  if (file == NULL)
    return g_str_has_prefix (function->name, "runtime.");
  if (g_str_has_suffix (file, ".s"))
    return strstr (file, "/src/") != NULL
           && (strstr (file, "/runtime/") != NULL || strstr (file, "/internal/") != NULL
               || strstr (file, "/crypto/") != NULL);
  if (!g_str_has_suffix (file, ".go"))
    return FALSE;
  root = g_strndup (function->name, strcspn (function->name, "./"));
  /* The runtime defines some functions of other packages. */
  return g_strv_contains (roots, root)
         && (strstr (file, root) != NULL || strstr (file, "/runtime/") != NULL);
}

static gboolean
is_of_java (const HlFunction *function)
{
  static const char *const packages[]
      = { "java.", "javax.", "jdk.",     "sun.",   "com.sun.", "java/", "javax/",
          "jdk/",  "sun/",   "com/sun/", "Ljava/", "Ljdk/",    "Lsun/", NULL };

  return starts_with_any (function->name, packages)
         && (function->home == NULL || g_str_has_suffix (function->home, ".java"));
}

gboolean
hl_function_has_reserved_name (const HlFunction *function)
{
  static const char *const prefixes[]
      = { "std::",       "__",     "operator new", "operator delete", "core::",       "alloc::",
          "hashbrown::", "<std::", "<core::",      "<alloc::",        "<hashbrown::", NULL };
  g_autofree char *name = hl_function_get_bare_name (function);

  return starts_with_any (name, prefixes);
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
  static const char *const engines[] = { "(garbage collector)", "(program)", "(idle)", NULL };

  if (hl_object_is_system (function->object) || hl_file_is_system (function->home)
      || hl_function_is_built_in (function) || is_of_go (function) || is_of_java (function))
    return TRUE;
  /* Without a file, only the name tells. Two underscores do not: Python's methods have them. */
  return function->home == NULL
         && (g_str_has_suffix (function->name, "@plt") || g_strv_contains (engines, function->name)
             || (strstr (function->name, "::") != NULL
                 && hl_function_has_reserved_name (function)));
}

HlOrigin
hl_function_get_origin (const HlFunction *function)
{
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

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (function->name, prefixes[i]))
      return TRUE;
  if (function->home != NULL
      && starts_with_any (function->home, (const char *const[]){ "node:internal/main/",
                                                                 "node:internal/modules/", NULL }))
    return TRUE;
  /* The loader's entry and that of a C++ thread have no symbols. */
  return g_strv_contains (names, function->name)
         || (strstr (function->name, "0x") != NULL
             && (g_str_has_prefix (object, "ld-") || g_str_has_prefix (object, "libstdc++.")));
}
