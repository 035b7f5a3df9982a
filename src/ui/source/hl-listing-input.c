#include "ui/source/hl-listing-input.h"

#include <glib/gi18n.h>

#include "ui/source/hl-listing-canvas-private.h"
#include "ui/source/hl-inlined-popover.h"

static void
follow_branch (HlListingCanvas *self, const HlNote *note)
{
  const HlBranchArm *arm = note->branch.arms != NULL
                               ? &g_array_index (note->branch.arms, HlBranchArm, 0)
                               : &note->branch.site.taken;
  guint32 row = hl_listing_find_place (self->listing, &arm->target);

  if (row != HL_NONE)
    hl_listing_canvas_go_to (self, row);
  else if (arm->function != HL_NONE
           && (arm->target.line != 0 || arm->function != note->branch.site.function))
    g_signal_emit_by_name (self, "follow", arm->function, &arm->target);
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
}

/* The top of a row, in the canvas. */
static double
get_row_y (HlListingCanvas *self, guint32 row)
{
  return (double)(row - hl_listing_canvas_get_row_at (self, 0))
         * hl_listing_painter_get_row_height (self->painter);
}

static void
unfold (HlListingCanvas *self, const HlNote *note)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int x = (int)hl_listing_painter_get_code_x (self->painter, width);

  hl_canvas_show_popover (HL_CANVAS (self),
                          hl_inlined_popover_new (self->listing, note, self->style.percent),
                          &(GdkRectangle){ x, get_row_y (self, note->row), width - x,
                                           hl_listing_painter_get_row_height (self->painter) });
}

static void
follow_note (HlListingCanvas *self, const HlNote *note)
{
  if (note->kind == HL_NOTE_CALL)
    g_signal_emit_by_name (self, "follow", note->call.callee, NULL);
  else if (note->kind == HL_NOTE_INLINED)
    unfold (self, note);
  else if (note->kind == HL_NOTE_ARM)
    hl_listing_canvas_go_to (self, note->arm.origin->row);
  else if (note->kind == HL_NOTE_BRANCH)
    follow_branch (self, note);
}

static const HlRow *
get_cursor_row (HlListingCanvas *self)
{
  return self->listing != NULL ? hl_listing_get_row (self->listing, self->cursor) : NULL;
}

/* The first note of that kind on the cursor's row; NULL if there is none. */
static const HlNote *
find_note (HlListingCanvas *self, HlNoteKind kind)
{
  const HlRow *row = get_cursor_row (self);

  for (guint i = 0; row != NULL && row->notes != NULL && i < row->notes->len; i++)
    if (((const HlNote *)row->notes->pdata[i])->kind == kind)
      return row->notes->pdata[i];
  return NULL;
}

static const HlNote *
find_branch_note (HlListingCanvas *self)
{
  const HlNote *note = find_note (self, HL_NOTE_BRANCH);

  return note != NULL ? note : find_note (self, HL_NOTE_ARM);
}

static void
follow (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (widget);
  const HlNote *note = g_str_has_suffix (action, "call")     ? find_note (self, HL_NOTE_CALL)
                       : g_str_has_suffix (action, "unfold") ? find_note (self, HL_NOTE_INLINED)
                                                             : find_branch_note (self);

  if (note != NULL)
    follow_note (self, note);
  else
    gtk_widget_error_bell (widget);
}

static void
select_function (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const HlRow *row = get_cursor_row (HL_LISTING_CANVAS (widget));

  if (row != NULL && row->function != HL_NONE)
    g_signal_emit_by_name (widget, "follow", row->function, &row->place);
}

static void
copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (widget);
  g_autoptr (GString) text = g_string_new (NULL);

  if (self->listing == NULL)
    return;
  for (guint32 i = MIN (self->cursor, self->anchor); i <= MAX (self->cursor, self->anchor); i++)
    {
      g_autofree char *position = i >= self->listing->n_source_rows
                                      ? hl_listing_format_position (self->listing, i)
                                      : NULL;

      if (position != NULL)
        g_string_append_printf (text, "%s  ", position);
      g_string_append_printf (text, "%s\n", hl_source_text_get_line (self->listing->text, i));
    }
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text->str);
}

static void
select_all (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (widget);

  if (self->listing == NULL)
    return;
  self->anchor = 0;
  self->cursor = hl_listing_count_rows (self->listing) - 1;
  gtk_widget_queue_draw (widget);
}

static void
show_menu_at (HlListingCanvas *self, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  const HlRow *row = get_cursor_row (self);

  if (find_note (self, HL_NOTE_CALL) != NULL)
    g_menu_append (menu, _ ("Go to the C_allee"), "listing.follow-call");
  if (find_branch_note (self) != NULL)
    g_menu_append (menu, _ ("Follow the _Branch"), "listing.follow-branch");
  if (find_note (self, HL_NOTE_INLINED) != NULL)
    g_menu_append (menu, _ ("_Unfold Inlined Code"), "listing.unfold");
  if (row != NULL && row->function != HL_NONE && !(row->flags & HL_ROW_SELECTED))
    g_menu_append (menu, _ ("_Select This Function"), "listing.select-function");
  g_menu_append (menu, _ ("_Copy"), "listing.copy");
  g_menu_append (menu, _ ("Open in _Editor"), "source.open-editor");

  hl_canvas_show_menu (HL_CANVAS (self), G_MENU_MODEL (menu), &(GdkRectangle){ x, y, 1, 1 });
}

static void
show_menu (GtkWidget *widget, const char *action, GVariant *parameter)
{
  HlListingCanvas *self = HL_LISTING_CANVAS (widget);

  if (self->listing == NULL)
    return;
  hl_listing_canvas_move_cursor (self, self->cursor, TRUE);
  show_menu_at (self, hl_listing_painter_get_code_x (self->painter, gtk_widget_get_width (widget)),
                get_row_y (self, self->cursor + 1));
}

static gboolean
on_key (HlListingCanvas *self, guint key, guint code, GdkModifierType state)
{
  gint64 page, row = self->cursor;

  if (self->listing == NULL || (state & GDK_ALT_MASK))
    return FALSE;
  page = hl_listing_canvas_get_row_at (self, gtk_widget_get_height (GTK_WIDGET (self)))
         - hl_listing_canvas_get_row_at (self, 0) - 2;
  switch (key)
    {
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      row += key == GDK_KEY_Up ? -1 : 1;
      break;
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
      row += key == GDK_KEY_Page_Up ? -page : page;
      break;
    case GDK_KEY_Home:
    case GDK_KEY_End:
      row = key == GDK_KEY_Home ? 0 : G_MAXUINT32;
      break;
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      hl_canvas_set_offset (HL_CANVAS (self), GTK_ORIENTATION_HORIZONTAL,
                            hl_canvas_get_offset (HL_CANVAS (self), GTK_ORIENTATION_HORIZONTAL)
                                + (key == GDK_KEY_Left ? -3 : 3)
                                      * hl_listing_painter_get_row_height (self->painter));
      return TRUE;
    default:
      return FALSE;
    }
  hl_listing_canvas_move_cursor (self, row, (state & GDK_SHIFT_MASK) != 0);
  return TRUE;
}

static void
on_pressed (HlListingCanvas *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  GdkEvent *event = gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (gesture));
  const HlListingHit *hit = hl_listing_canvas_find_hit (self, x, y);
  gint64 row;

  if (self->listing == NULL)
    return;
  row = hl_listing_canvas_get_row_at (self, y);
  if (gdk_event_triggers_context_menu (event))
    {
      if (row < MIN (self->cursor, self->anchor) || row > MAX (self->cursor, self->anchor))
        hl_listing_canvas_move_cursor (self, row, FALSE);
      show_menu_at (self, x, y);
    }
  else if (hit != NULL && (hit->note != NULL || hit->target != HL_NONE))
    {
      /* Claiming keeps the drag from selecting rows of wherever this leads. */
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
      if (hit->target != HL_NONE)
        hl_listing_canvas_go_to (self, hit->target);
      else
        follow_note (self, hit->note);
    }
  else if (y >= hl_listing_painter_get_header_height (self->painter))
    {
      hl_listing_canvas_move_cursor (self, row,
                                     (gdk_event_get_modifier_state (event) & GDK_SHIFT_MASK) != 0);
      if (n_presses == 2)
        select_function (GTK_WIDGET (self), NULL, NULL);
    }
}

static void
on_dragged (HlListingCanvas *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x, y;

  if (self->listing != NULL && ABS (dy) > 4 && gtk_gesture_drag_get_start_point (gesture, &x, &y)
      && gdk_device_get_source (gtk_gesture_get_device (GTK_GESTURE (gesture)))
             != GDK_SOURCE_TOUCHSCREEN)
    hl_listing_canvas_move_cursor (self, hl_listing_canvas_get_row_at (self, y + dy), TRUE);
}

void
hl_listing_input_attach (HlListingCanvas *canvas)
{
  static const HlCanvasCommand commands[] = {
    { "listing.follow-call", "Return", follow },
    { "listing.follow-branch", "b", follow },
    { "listing.unfold", "u", follow },
    { "listing.select-function", "space", select_function },
    { "listing.copy", "<Control>c", copy },
    { "listing.select-all", "<Control>a", select_all },
    { "listing.menu", "Menu|<Shift>F10", show_menu },
    { NULL },
  };
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *click = gtk_gesture_click_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  hl_canvas_add_commands (HL_CANVAS (canvas), commands);
  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (click), 0);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), canvas);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), canvas);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_dragged), canvas);
  gtk_widget_add_controller (GTK_WIDGET (canvas), keys);
  gtk_widget_add_controller (GTK_WIDGET (canvas), GTK_EVENT_CONTROLLER (click));
  gtk_widget_add_controller (GTK_WIDGET (canvas), GTK_EVENT_CONTROLLER (drag));
}
