#include "ui/window/hl-pane-focus.h"

#include "model/hl-job.h"
#include "ui/widgets/hl-table.h"

static GtkWidget *
find_largest_child (GtkWidget *widget)
{
  GtkWidget *largest = NULL;
  gint64 most = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    {
      gint64 area = (gint64)gtk_widget_get_width (child) * gtk_widget_get_height (child);

      if (gtk_widget_get_mapped (child) && area > most)
        {
          largest = child;
          most = area;
        }
    }
  return largest;
}

static gboolean
takes_focus_as_a_whole (GtkWidget *widget)
{
  return GTK_IS_VIEWPORT (widget) || GTK_IS_COLUMN_VIEW (widget) || GTK_IS_LIST_VIEW (widget)
         || (gtk_widget_get_focusable (widget) && !GTK_IS_SCROLLED_WINDOW (widget)
             && !GTK_IS_PANED (widget));
}

gboolean
hl_pane_enter (GtkWidget *pane)
{
  for (GtkWidget *part = pane; part != NULL; part = find_largest_child (part))
    if (HL_IS_TABLE (part))
      return hl_table_enter (HL_TABLE (part));
    else if (takes_focus_as_a_whole (part))
      return gtk_widget_child_focus (part, GTK_DIR_TAB_FORWARD);
  return gtk_widget_child_focus (pane, GTK_DIR_TAB_FORWARD);
}

/* A view shows its chart only once its job is done, and has laid it out a frame later. */
static gboolean
enter_when_drawn (GtkWidget *pane, GdkFrameClock *clock, gpointer data)
{
  gboolean *was_ready = data;
  gboolean is_ready = hl_job_count_running () == 0;
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (pane));

  /* The user has gone on to something else. */
  if (!gtk_widget_get_mapped (pane) || GTK_IS_EDITABLE (focus))
    return G_SOURCE_REMOVE;
  if (*was_ready && is_ready)
    {
      hl_pane_enter (pane);
      return G_SOURCE_REMOVE;
    }
  *was_ready = is_ready;
  return G_SOURCE_CONTINUE;
}

void
hl_pane_enter_when_drawn (GtkWidget *pane)
{
  gtk_widget_add_tick_callback (pane, enter_when_drawn, g_new0 (gboolean, 1), g_free);
}

void
hl_panes_step (GPtrArray *panes, int step)
{
  int count = (int)panes->len;
  int current = step > 0 ? -1 : 0;

  for (int i = 0; i < count; i++)
    {
      GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (panes->pdata[i]));

      if (focus != NULL && gtk_widget_is_ancestor (focus, panes->pdata[i]))
        current = i;
    }
  for (int i = 1; i <= count; i++)
    {
      GtkWidget *pane = panes->pdata[(current + count + i * step) % count];

      if (gtk_widget_get_mapped (pane) && hl_pane_enter (pane))
        return;
    }
}
