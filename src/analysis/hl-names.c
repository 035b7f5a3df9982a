#include "analysis/hl-names.h"

#include <string.h>

#include "profile/hl-function-traits.h"

gboolean
hl_object_is_system (const char *object)
{
  static const char *const directories[] = { "/lib", "/usr/lib", "/usr/local/lib", "/nix/store/" };
  static const char *const others[]
      = { "[kernel.kallsyms]", "[vdso]", "[vsyscall]", "BootstrapCL", "SystemCL", NULL };

  if (object == NULL)
    return FALSE;
  if (g_strv_contains (others, object))
    return TRUE;

  /* Programs live under /usr/lib too, as a compiler's do. */
  if (strstr (object, ".so") == NULL && strstr (object, ".ko") == NULL
      && strstr (object, "vmlinux") == NULL)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (directories); i++)
    if (g_str_has_prefix (object, directories[i]))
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
  return hl_object_is_system (function->object) || hl_file_is_system_header (function->home)
         || hl_function_is_built_in (function);
}

gboolean
hl_inlined_function_is_system (const HlFunction *function)
{
  return hl_function_is_system (function)
         || (function->home == NULL && hl_function_has_reserved_name (function));
}
