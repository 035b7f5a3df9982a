#include "ui/pack/hl-share-dialog.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "base/hl-plain-text.h"
#include "model/hl-job.h"
#include "model/pack/hl-pack.h"
#include "report/hl-format.h"
#include "ui/widgets/hl-file-chooser.h"

#define HL_TYPE_SHARE_DIALOG (hl_share_dialog_get_type ())
G_DECLARE_FINAL_TYPE (HlShareDialog, hl_share_dialog, HL, SHARE_DIALOG, AdwWindow)

struct _HlShareDialog
{
  AdwWindow parent_instance;

  GtkStack *pages;
  GtkWidget *save_button;
  GtkLabel *problem;
  AdwActionRow *command_row;
  AdwActionRow *missing_row;
  AdwExpanderRow *sources_row;
  AdwExpanderRow *code_row;

  HlPack *pack; /* NULL until it is gathered */
  HlJob job;
};

G_DEFINE_FINAL_TYPE (HlShareDialog, hl_share_dialog, ADW_TYPE_WINDOW)

typedef struct
{
  HlDocument *document;
  HlViewOptions options;
} Gathering;

typedef struct
{
  HlPack *pack;
  HlPackOmissions omissions;
  char *path;
} Saving;

static void
free_gathering (gpointer data)
{
  Gathering *self = data;

  g_object_unref (self->document);
  hl_view_options_clear (&self->options);
  g_free (self);
}

static gpointer
gather (gpointer input, GCancellable *cancellable, GError **error)
{
  Gathering *self = input;
  g_autoptr (HlDocument) whole = g_object_ref (self->document);
  HlRecipe recipe = *hl_document_get_recipe (whole);

  recipe.skips_stacks = FALSE;
  if (hl_profile_has (hl_document_get_profile (whole), HL_HAS_UNREAD_STACKS))
    {
      g_object_unref (whole);
      whole = hl_document_read (&recipe, NULL, NULL, cancellable, error);
    }
  return whole != NULL
             ? hl_pack_new (hl_document_get_profile (whole), &self->options, cancellable, error)
             : NULL;
}

static void
show_contents (HlShareDialog *self, const GError *error)
{
  gtk_label_set_label (self->problem, error != NULL ? error->message : "");
  gtk_widget_set_visible (GTK_WIDGET (self->problem), error != NULL);
  gtk_stack_set_visible_child_name (self->pages, "contents");
  gtk_widget_set_sensitive (self->save_button, self->pack != NULL);
  gtk_widget_grab_focus (self->save_button);
}

/* One label, since there may be thousands. */
static void
list_items (AdwExpanderRow *row, const GArray *items)
{
  g_autoptr (GString) names = g_string_new (NULL);
  g_autofree char *count = hl_format_count (items->len);
  g_autofree char *size = g_format_size (hl_pack_measure (items));
  /* Translators: a number, then their size */
  g_autofree char *summary
      = g_strdup_printf (ngettext ("%s file, %s", "%s files, %s", items->len), count, size);

  for (guint i = 0; i < items->len; i++)
    {
      g_autofree char *name = hl_plain_line (g_array_index (items, HlPackItem, i).name);

      g_string_append_printf (names, "%s%s", i > 0 ? "\n" : "", name);
    }
  adw_expander_row_set_subtitle (row, summary);
  adw_expander_row_add_row (
      row, g_object_new (GTK_TYPE_LIST_BOX_ROW, "activatable", FALSE, "child",
                         g_object_new (GTK_TYPE_LABEL, "label", names->str, "xalign", 0.0,
                                       "ellipsize", PANGO_ELLIPSIZE_START, "margin-start", 12,
                                       "margin-end", 12, "margin-top", 9, "margin-bottom", 9, NULL),
                         NULL));
  gtk_widget_set_visible (GTK_WIDGET (row), items->len > 0);
}

static void
describe_pack (HlShareDialog *self)
{
  const HlPack *pack = self->pack;
  g_autofree char *commands = pack->commands != NULL ? g_strjoinv ("\n", pack->commands) : NULL;
  g_autofree char *lines = hl_plain_lines (commands ?: "");
  g_autofree char *markup = g_markup_escape_text (lines, -1);
  g_autofree char *missing
      = g_strdup_printf (ngettext ("%u of your source files was not found",
                                   "%u of your source files were not found", pack->n_missing),
                         pack->n_missing);

  adw_action_row_set_subtitle (self->command_row, markup);
  gtk_widget_set_visible (GTK_WIDGET (self->command_row), commands != NULL);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->missing_row), missing);
  gtk_widget_set_visible (GTK_WIDGET (self->missing_row), pack->n_missing > 0);
  list_items (self->sources_row, pack->sources);
  list_items (self->code_row, pack->binaries);
}

static void
on_gathered (gpointer owner, gpointer pack, const GError *error)
{
  HlShareDialog *self = owner;

  if ((self->pack = pack) != NULL)
    describe_pack (self);
  show_contents (self, error);
}

static void
free_saving (gpointer data)
{
  Saving *self = data;

  hl_pack_unref (self->pack);
  g_free (self->path);
  g_free (self);
}

static gpointer
save (gpointer input, GCancellable *cancellable, GError **error)
{
  Saving *self = input;

  return hl_pack_save (self->pack, self->omissions, self->path, cancellable, error)
             ? g_filename_display_basename (self->path)
             : NULL;
}

static void
on_saved (gpointer self, gpointer result, const GError *error)
{
  g_autofree char *name = result;
  g_autofree char *text = name != NULL ? g_strdup_printf (_ ("Exported to %s"), name) : NULL;

  if (name == NULL)
    {
      show_contents (self, error);
      return;
    }
  gtk_widget_activate_action (GTK_WIDGET (gtk_window_get_transient_for (self)), "win.toast", "s",
                              text);
  gtk_window_destroy (self);
}

static void
on_chosen (GtkWidget *widget, const char *const *paths)
{
  static const HlJobKind kind = { save, on_saved, free_saving, g_free };
  HlShareDialog *self = HL_SHARE_DIALOG (widget);
  Saving saving = { hl_pack_ref (self->pack),
                    { !adw_expander_row_get_enable_expansion (self->sources_row),
                      !adw_expander_row_get_enable_expansion (self->code_row) },
                    g_strdup (paths[0]) };

  gtk_widget_set_sensitive (self->save_button, FALSE);
  gtk_stack_set_visible_child_name (self->pages, "working");
  hl_job_start (&self->job, &kind, self, g_memdup2 (&saving, sizeof saving));
}

static void
on_save_clicked (HlShareDialog *self)
{
  g_autofree char *stem = g_strdup (self->pack->profile->name);
  g_autofree char *name = NULL;

  /* A recording may be a zip archive itself. */
  if (g_str_has_suffix (stem, ".zip"))
    stem[strlen (stem) - strlen (".zip")] = '\0';
  name = g_strconcat (stem, ".pack.zip", NULL);
  hl_choose_files (GTK_WIDGET (self), HL_CHOOSE_SAVE, _ ("Save Pack"), name, on_chosen);
}

static void
hl_share_dialog_dispose (GObject *object)
{
  HlShareDialog *self = HL_SHARE_DIALOG (object);

  hl_job_cancel (&self->job);
  hl_job_discard (g_steal_pointer (&self->pack), (GDestroyNotify)hl_pack_unref);

  G_OBJECT_CLASS (hl_share_dialog_parent_class)->dispose (object);
}

static void
hl_share_dialog_class_init (HlShareDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = hl_share_dialog_dispose;
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/pack/hl-share-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, HlShareDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, HlShareDialog, save_button);
  gtk_widget_class_bind_template_child (widget_class, HlShareDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, HlShareDialog, command_row);
  gtk_widget_class_bind_template_child (widget_class, HlShareDialog, missing_row);
  gtk_widget_class_bind_template_child (widget_class, HlShareDialog, sources_row);
  gtk_widget_class_bind_template_child (widget_class, HlShareDialog, code_row);
  gtk_widget_class_bind_template_callback (widget_class, on_save_clicked);
}

static void
hl_share_dialog_init (HlShareDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
hl_share_dialog_show (GtkWindow *parent, HlSession *session)
{
  static const HlJobKind kind
      = { gather, on_gathered, free_gathering, (GDestroyNotify)hl_pack_unref };
  HlShareDialog *self = g_object_new (HL_TYPE_SHARE_DIALOG, "transient-for", parent, NULL);
  HlSelection *selection = hl_session_get_selection (session);
  Gathering *gathering = g_new (Gathering, 1);

  gathering->document = g_object_ref (hl_selection_get_document (selection));
  hl_view_options_copy (&gathering->options, hl_selection_get_view_options (selection));
  hl_job_start (&self->job, &kind, self, gathering);
  gtk_window_present (GTK_WINDOW (self));
}
