#include "formats/common/hl-heap-log.h"

#include <glib/gi18n.h>

#include "base/hl-text.h"
#include "formats/common/hl-symbol-names.h"

HlStackLog *
hl_heap_log_begin (HlReader *reader, HlInput *input, const char *time_advice)
{
  HlBuilder *builder = hl_reader_get_builder (reader);

  hl_builder_add_features (builder, HL_HAS_ALLOCATIONS);
  hl_builder_add_caveats (builder, HL_CAVEAT_UNCOUNTED_SAMPLES);
  hl_builder_set_advice (builder, HL_HAS_TIME, time_advice);
  return hl_stack_log_begin (reader, input);
}

gboolean
hl_heap_log_finish_reader (HlReader *reader, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  guint32 n_files = hl_builder_get_n_parts (builder);

  for (guint32 i = 0; n_files > 1 && i < hl_builder_get_n_events (builder); i++)
    if (hl_builder_get_event (builder, i)->meaning == HL_MEANING_PEAK)
      hl_builder_warn (builder,
                       _ ("Each of these %u files has its own peak. Their sum is more than was "
                          "live at once, unless all peaks came at the same moment"),
                       n_files);
  return hl_stack_log_finish_reader (reader, error)
         && hl_stack_log_require_costs (hl_stack_log_get (reader), _ ("no allocation was recorded"),
                                        error);
}

gboolean
hl_heap_log_check_exit (HlReader *reader, HlInput *input, gboolean seems_killed)
{
  if (!seems_killed && !hl_reader_was_killed (reader))
    return TRUE;
  hl_builder_warn (hl_reader_get_builder (reader),
                   _ ("%s: the program did not exit in order, so what leaked is not known"),
                   hl_input_get_name (input));
  return FALSE;
}

void
hl_heap_log_add_timeless (HlStackLog *log, guint32 event, guint32 frame, HlCost bytes)
{
  hl_stack_log_add_group (log, HL_LOG_TIMELESS, event, HL_NONE,
                          (HlSampleGroup){ 0, bytes > 0, bytes, HL_NO_ADDRESS, frame });
}

static gboolean
is_c_allocator (const char *name)
{
  static const char *const names[]
      = { "malloc",   "calloc", "realloc", "reallocarray", "aligned_alloc", "posix_memalign",
          "memalign", "valloc", "strdup",  "strndup",      "wcsdup" };
  gsize length;

  /* glibc has several names for each, and a version may follow. */
  name += strspn (name, "_");
  if (g_str_has_prefix (name, "GI_"))
    name += 2 + strspn (name + 2, "_");
  if (g_str_has_prefix (name, "libc_"))
    name += strlen ("libc_");
  length = strcspn (name, "@");
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (strlen (names[i]) == length && strncmp (name, names[i], length) == 0)
      return TRUE;
  return FALSE;
}

gboolean
hl_heap_log_is_allocator (const char *name, const char *object)
{
  static const char *const parts[]
      = { "operator new", "__rust_alloc", "__rust_realloc", "__rdl_alloc",     "__rdl_realloc",
          "__rg_alloc",   "__rg_realloc", "GlobalAlloc>::", "GlobalAlloc for " };
  g_autofree char *demangled = hl_symbol_name_demangle (name);

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (strstr (demangled ?: name, parts[i]) != NULL)
      return TRUE;
  return is_c_allocator (name)
         || (object != NULL && g_str_has_prefix (hl_path_get_base (object), "vgpreload_"));
}
