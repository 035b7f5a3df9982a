#include <glib/gi18n.h>

#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "report/hl-cells.h"
#include "ui/source/hl-source-view-private.h"
#include "base/hl-text.h"
#include "profile/hl-short-names.h"

#define MAX_LISTED_FILES 40

/* An underscore in a menu item marks its mnemonic. */
static void
append_item (GMenu *menu, const char *text, const char *action, const char *target)
{
  g_autoptr (GString) label = g_string_new (text);
  g_autoptr (GMenuItem) item = NULL;

  g_string_replace (label, "_", "__", 0);
  item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target (item, action, "s", target);
  g_menu_append_item (menu, item);
}

static const char *
name_file (const HlListing *listing, const char *file)
{
  return file != NULL ? hl_profile_get_short_path (listing->projection->profile, file)
                      : _ ("Unknown file");
}

/* A file's share of the function; NULL unless that has code from several. */
static char *
format_file_share (const HlListing *listing, const char *file)
{
  HlCost total = 0, cost = 0;

  for (guint i = 0; i < listing->files->len; i++)
    {
      const HlFileCost *entry = &g_array_index (listing->files, HlFileCost, i);

      total = hl_cost_add (total, entry->cost);
      cost = entry->file == file ? entry->cost : cost;
    }
  return listing->files->len > 1 && total > 0 ? hl_format_share (hl_share (cost, total)) : NULL;
}

static void
update_files (HlSourceView *self)
{
  const HlListing *listing = self->listing;
  const char *object = listing->projection->functions[listing->options.function].object;
  const char *path = listing->by_address ? object : listing->path ?: listing->file;
  g_autofree char *tooltip = path != NULL ? g_filename_display_name (path) : NULL;
  gboolean shows_object = listing->by_address && object != NULL
                          && !hl_profile_has (listing->projection->profile, HL_HAS_BYTECODE);
  g_autofree char *own_share = shows_object ? NULL : format_file_share (listing, listing->file);
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) files = g_menu_new ();
  g_autoptr (GMenu) commands = g_menu_new ();

  for (guint i = 0; i < MIN (listing->files->len, MAX_LISTED_FILES); i++)
    {
      const char *file = g_array_index (listing->files, HlFileCost, i).file;
      g_autofree char *share = format_file_share (listing, file);
      g_autofree char *label = g_strjoin (" · ", name_file (listing, file), share, NULL);

      append_item (files, label, "source.choose-file", file != NULL ? file : "");
    }
  g_menu_append (commands, _ ("Open in _Editor"), "source.open-editor");
  g_menu_append (commands, _ ("_Locate…"), "source.locate");
  if (listing->files->len > 0)
    g_menu_append_section (menu, _ ("The function’s cost by file"), G_MENU_MODEL (files));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (commands));

  gtk_menu_button_set_menu_model (self->file_button, G_MENU_MODEL (menu));
  gtk_label_set_text (self->file_label, name_file (listing, shows_object ? object : listing->file));
  gtk_label_set_text (self->share_label, own_share);
  gtk_widget_set_visible (GTK_WIDGET (self->share_label), own_share != NULL);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->file_button), tooltip);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "source.open-editor", listing->path != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "source.locate", path != NULL);
}

static void
update_events (HlSourceView *self)
{
  const HlProjection *projection = self->listing->projection;

  g_menu_remove_all (self->event_menu);
  append_item (self->event_menu, _ ("None"), "source.second-event", "");
  for (guint32 i = 0; i < projection->profile->n_events; i++)
    {
      const HlEvent *event = &projection->profile->events[i];
      g_autofree char *label = hl_describe_event (event);

      if (event != projection->event)
        append_item (self->event_menu, label, "source.second-event", event->name);
    }
}

static GtkWidget *
create_notice (const HlNotice *notice)
{
  static const char *const remedies[][2] = {
    [HL_REMEDY_LOCATE_SOURCE] = { N_ ("Locate…"), "source.locate" },
    [HL_REMEDY_LOCATE_BINARY] = { N_ ("Locate Binary…"), "source.locate-binary" },
    [HL_REMEDY_ADD_CLASSES] = { N_ ("Add Classes…"), "win.add-classes" },
    /* Translators: a button that shows another source file. */
    [HL_REMEDY_SHOW_HOTTEST_FILE] = { N_ ("Show File"), "source.show-hottest-file" },
  };
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);

  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", notice->text, "xalign", 0.0, "hexpand",
                                TRUE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines",
                                notice->is_minor ? 1 : 3, "ellipsize",
                                notice->is_minor ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_MIDDLE,
                                "tooltip-text", notice->text, NULL));
  if (notice->remedy != HL_REMEDY_NONE)
    gtk_box_append (GTK_BOX (box),
                    g_object_new (GTK_TYPE_BUTTON, "label", _ (remedies[notice->remedy][0]),
                                  "action-name", remedies[notice->remedy][1], "valign",
                                  GTK_ALIGN_CENTER, "has-frame", !notice->is_minor, NULL));
  return box;
}

static void
update_notices (HlSourceView *self, GtkBox *box, gboolean is_minor)
{
  const GArray *notices = self->listing != NULL ? self->listing->notices : NULL;
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL)
    gtk_box_remove (box, child);
  for (guint i = 0; notices != NULL && i < notices->len; i++)
    if (g_array_index (notices, HlNotice, i).is_minor == is_minor)
      gtk_box_append (box, create_notice (&g_array_index (notices, HlNotice, i)));
  gtk_widget_set_visible (GTK_WIDGET (box), gtk_widget_get_first_child (GTK_WIDGET (box)) != NULL);
}

static void
explain_emptiness (HlSourceView *self)
{
  const HlProjection *projection = hl_view_get_projection (HL_VIEW (self));
  g_autofree char *markup = NULL;
  const char *text = _ ("Nothing passes the filters.");

  if (projection != NULL && !hl_profile_has (projection->profile, HL_HAS_LINES))
    text = hl_profile_get_advice (projection->profile, HL_HAS_LINES);
  else if (self->listing != NULL)
    text = _ ("The profile has no lines for this function. It may have been built without debug "
              "information, or have no cost under the current filters.");
  markup = g_markup_escape_text (text, -1);
  adw_status_page_set_description (self->status, markup);
}

static gboolean
has_both_listings (HlSourceView *self)
{
  return self->listing != NULL
         && hl_profile_has (self->listing->projection->profile, HL_HAS_ADDRESSES | HL_HAS_LINES);
}

void
hl_source_view_fit_toolbar (HlSourceView *self)
{
  gtk_widget_set_visible (self->machine_button,
                          has_both_listings (self) && !hl_listing_canvas_is_narrow (self->canvas));
}

void
hl_source_view_update_controls (HlSourceView *self)
{
  const HlListing *listing = self->listing;
  gboolean has_rows = listing != NULL && listing->rows->len > 0;
  GtkWidget *widget = GTK_WIDGET (self);
  HlCellContent name = { 0 };
  const HlFunction *function;
  const HlProfile *profile;

  update_notices (self, self->notices, FALSE);
  update_notices (self, self->footnotes, TRUE);
  gtk_stack_set_visible_child_name (self->stack, has_rows ? "listing" : "empty");
  if (!has_rows)
    explain_emptiness (self);
  if (listing == NULL)
    return;

  profile = listing->projection->profile;
  function = &listing->projection->functions[listing->options.function];
  hl_cell_set_function (&name, listing->projection, listing->options.function,
                        hl_selection_get_short_names (hl_view_get_selection (HL_VIEW (self))));
  gtk_label_set_text (self->function_label, name.text);
  gtk_label_set_ellipsize (self->function_label, hl_draw_choose_ellipsis (name.text));
  g_free (name.text);
  g_free (name.detail);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->function_label), function->name);
  update_files (self);
  update_events (self);

  gtk_label_set_text (self->machine_label, hl_profile_has (profile, HL_HAS_BYTECODE)
                                               ? _ ("Bytecode")
                                               : _ ("Machine Code"));
  hl_source_view_fit_toolbar (self);
  gtk_widget_action_set_enabled (widget, "source.machine-code", has_both_listings (self));
  gtk_widget_action_set_enabled (widget, "source.show-jumps",
                                 hl_profile_has (profile, HL_HAS_BRANCHES));
}
