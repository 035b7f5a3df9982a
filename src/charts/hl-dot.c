#include "charts/hl-dot.h"

#include <glib/gi18n.h>

#include "base/hl-child.h"
#include "base/hl-error.h"
#include "base/hl-strv.h"

static yajl_val
parse_output (GBytes *output)
{
  gsize size;
  const char *bytes = g_bytes_get_data (output, &size);
  g_autofree char *text = g_strndup (size > 0 ? bytes : "", size);
  g_auto (yajl_val) root = yajl_tree_parse (text, NULL, 0);

  return YAJL_IS_OBJECT (root) ? g_steal_pointer (&root) : NULL;
}

static void
report_failure (GBytes *complaint, GError **error)
{
  gsize size;
  const char *bytes = g_bytes_get_data (complaint, &size);
  g_autofree char *text = g_utf8_make_valid (size > 0 ? bytes : "", (gssize)MIN (size, 200));

  g_strstrip (text);
  g_set_error (error, HL_ERROR, HL_ERROR_DAMAGED,
               _ ("Graphviz’s “dot” could not lay out the graph. Try fewer functions, or check "
                  "that Graphviz is installed properly.%s%s"),
               *text != '\0' ? "\n" : "", text);
}

yajl_val
hl_dot_run (const char *input, guint time_limit_ms, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GBytes) complaint = NULL;
  g_autoptr (GError) failure = NULL;
  yajl_val object;

  if (!hl_child_run (HL_STRV ("dot", "-Tjson0"), input, time_limit_ms, &output, &complaint, NULL,
                     cancellable, &failure))
    {
      if (g_error_matches (failure, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL,
                             _ ("The program “dot”, which lays out call graphs, was not found. "
                                "Install the package “graphviz”."));
      else if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
        g_set_error_literal (error, HL_ERROR, HL_ERROR_TOOL,
                             _ ("Graphviz’s “dot” took too long to lay out the graph. Show fewer "
                                "functions, or only those around one function."));
      else
        g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  object = parse_output (output);
  if (object == NULL)
    report_failure (complaint, error);
  return object;
}
