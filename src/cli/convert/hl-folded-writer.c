#include "cli/convert/hl-folded-writer.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"

/* The format cannot quote its separators. */
static void
append_frame (GString *line, const char *name)
{
  for (; *name != '\0'; name++)
    g_string_append_c (line, *name == ';' ? ':' : *name == '\n' || *name == '\r' ? ' ' : *name);
}

static void
spell_stack (GString *line, const HlProjection *projection, guint32 leaf, GArray *path)
{
  g_array_set_size (path, 0);
  for (guint32 node = leaf; node != HL_NONE; node = projection->tree[node].parent)
    g_array_append_val (path, projection->tree[node].function);

  g_string_truncate (line, 0);
  for (guint i = path->len; i-- > 0;)
    {
      append_frame (line, projection->functions[g_array_index (path, guint32, i)].name);
      g_string_append_c (line, i > 0 ? ';' : ' ');
    }
}

gboolean
hl_write_folded (const HlProjection *projection, FILE *stream, GError **error)
{
  g_autofree HlCost *in_callees = g_new0 (HlCost, projection->n_tree_nodes);
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GString) line = g_string_new (NULL);
  const HlTreeNode *tree = projection->tree;

  if (!hl_profile_has (projection->profile, HL_HAS_SAMPLES))
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                           _ ("A .folded file needs sampled stacks, and this profile has only sums "
                              "for functions and calls."));
      return FALSE;
    }

  for (guint32 i = 0; i < projection->n_tree_nodes; i++)
    if (tree[i].parent != HL_NONE)
      in_callees[tree[i].parent] = hl_cost_add (in_callees[tree[i].parent], tree[i].total);

  for (guint32 i = 0; i < projection->n_tree_nodes && !ferror (stream); i++)
    if (tree[i].total > in_callees[i])
      {
        spell_stack (line, projection, i, path);
        fprintf (stream, "%s%" G_GUINT64_FORMAT "\n", line->str, tree[i].total - in_callees[i]);
      }
  return TRUE;
}
