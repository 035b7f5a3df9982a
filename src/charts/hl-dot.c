#include "charts/hl-dot.h"

#include <glib/gi18n.h>

#include "base/hl-child.h"
#include "base/hl-error.h"
#include "base/hl-strv.h"

/* Dot prints nothing for a graph that it fails on, so an empty one follows each. */
#define LAST_NAME "\"the end\""
#define LONGEST_COMPLAINT 200

struct _HlDot
{
  HlChildDialog *child; /* NULL if it could not be started, or has failed */
};

static gboolean
start (HlDot *self, GError **error)
{
  self->child = self->child ?: hl_child_dialog_new (HL_STRV ("dot", "-Tjson0"), error);
  return self->child != NULL;
}

HlDot *
hl_dot_new (void)
{
  HlDot *self = g_new0 (HlDot, 1);

  start (self, NULL);
  return self;
}

void
hl_dot_free (HlDot *self)
{
  g_clear_pointer (&self->child, hl_child_dialog_free);
  g_free (self);
}

static gboolean
is_whole (const char *output)
{
  return strchr (strstr (output, LAST_NAME) ?: "", '}') != NULL;
}

static yajl_val
parse_output (char *output)
{
  const char *last_name = strstr (output, LAST_NAME);
  char *last = last_name != NULL ? g_strrstr_len (output, last_name - output, "{") : NULL;
  g_auto (yajl_val) root = NULL;

  if (last != NULL)
    *last = '\0';
  root = yajl_tree_parse (output, NULL, 0);
  return YAJL_IS_OBJECT (root) ? g_steal_pointer (&root) : NULL;
}

static void
report_failure (const HlDot *self, GError **error)
{
  g_autofree char *text = hl_child_dialog_get_messages (self->child, LONGEST_COMPLAINT);

  g_strstrip (text);
  g_set_error (error, HL_ERROR, HL_ERROR_DAMAGED,
               _ ("Graphviz’s “dot” could not lay out the graph. Try fewer functions, or check "
                  "that Graphviz is installed properly.%s%s"),
               *text != '\0' ? "\n" : "", text);
}

static void
explain (GError *failure, GError **error)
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
    g_propagate_error (error, g_error_copy (failure));
}

yajl_val
hl_dot_run (
    HlDot *self, const char *input, guint time_limit_ms, GCancellable *cancellable, GError **error)
{
  g_autofree char *graphs = g_strconcat (input, "\ndigraph " LAST_NAME " {layout=dot}\n", NULL);
  g_autoptr (GError) failure = NULL;
  g_autofree char *output = start (self, &failure) ? hl_child_dialog_ask (
                                self->child, graphs, is_whole, time_limit_ms, cancellable, &failure)
                                                   : NULL;
  gboolean goes_on = output != NULL && is_whole (output);
  yajl_val object = output != NULL ? parse_output (output) : NULL;

  if (output == NULL)
    explain (failure, error);
  else if (object == NULL)
    report_failure (self, error);
  if (object == NULL || !goes_on)
    g_clear_pointer (&self->child, hl_child_dialog_free);
  return object;
}
