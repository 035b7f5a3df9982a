#include "ui/source/hl-inlined-popover.h"

#include <glib/gi18n.h>

#include "base/hl-plain-text.h"
#include "report/source/hl-listing-words.h"
#include "profile/hl-short-names.h"

#define MOST_ROWS 200
#define INDENT 12
#define MOST_INDENTS 12
#define LONGEST_NAME 48
#define HEIGHT 320

static GtkWidget *
attach_label (GtkWidget *grid, const char *text, int column, guint row, const char *style)
{
  g_autofree char *line = hl_plain_line (text);
  GtkWidget *label
      = g_object_new (GTK_TYPE_LABEL, "label", line, "xalign", column == 0 ? 1.0 : 0.0, NULL);

  if (style != NULL)
    gtk_widget_add_css_class (label, style);
  gtk_grid_attach (GTK_GRID (grid), label, column, (int)row, 1, 1);
  return label;
}

GtkWidget *
hl_inlined_popover_new (const HlListing *listing, const HlNote *note, gboolean percent)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2,
                                  "margin-end", 12, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);
  GtkWidget *heading
      = g_object_new (GTK_TYPE_LABEL, "label", _ ("Library code inlined here, with its calls:"),
                      "xalign", 0.0, NULL);

  for (guint i = 0; i < MIN (note->inlined->len, MOST_ROWS); i++)
    {
      const HlInlinedFrame *frame = &g_array_index (note->inlined, HlInlinedFrame, i);
      g_autofree char *cost
          = hl_listing_format_cost (listing, listing->projection, frame->cost, percent);
      g_autofree char *name = hl_inlined_frame_get_name (frame, LONGEST_NAME);

      attach_label (grid, cost, 0, i, "numeric");
      gtk_widget_set_margin_start (attach_label (grid, name, 1, i, NULL),
                                   INDENT * (int)MIN (frame->depth, MOST_INDENTS));
      attach_label (grid,
                    hl_profile_get_short_path (listing->projection->profile, frame->file) ?: "", 2,
                    i, "dim-label");
    }
  gtk_widget_add_css_class (heading, "heading");
  gtk_box_append (GTK_BOX (box), heading);
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", grid, "hscrollbar-policy",
                                GTK_POLICY_NEVER, "propagate-natural-height", TRUE,
                                "max-content-height", HEIGHT, NULL));
  return g_object_new (GTK_TYPE_POPOVER, "child", box, NULL);
}
