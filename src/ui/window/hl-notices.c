#include "ui/window/hl-notices.h"

#include <glib/gi18n.h>
#include <string.h>

#include "report/hl-format.h"
#include "base/hl-plain-text.h"
#include "report/hl-describe.h"

typedef enum
{
  LOADING,
  FAILURE,
  STALE,
  WARNINGS,
  SIDE_FILES,
  N_NOTICES
} Notice;

static const struct
{
  const char *icon;
  const char *style;
  const char *button;
  const char *action;
} kinds[N_NOTICES] = {
  [LOADING] = { "view-refresh-symbolic", "notice-info", N_ ("_Cancel"), "win.cancel" },
  [FAILURE] = { "dialog-error-symbolic", "notice-error", N_ ("_Dismiss"), "win.dismiss-error" },
  [STALE] = { "view-refresh-symbolic", "notice-info", N_ ("_Reload"), "win.reload" },
  [WARNINGS] = { "dialog-warning-symbolic", "notice-warning", N_ ("De_tails"), "win.properties" },
  [SIDE_FILES] = { "dialog-information-symbolic", "notice-info" },
};

struct _HlNotices
{
  GtkBox parent_instance;

  HlSession *session;
  GtkWidget *banners[N_NOTICES];
  GtkLabel *labels[N_NOTICES];
  GtkButton *buttons[N_NOTICES];
  GtkProgressBar *progress;
};

G_DEFINE_FINAL_TYPE (HlNotices, hl_notices, GTK_TYPE_BOX)

void
hl_show_progress (HlSession *session, GtkLabel *label, GtkProgressBar *bar)
{
  g_autofree char *name = g_filename_display_basename (hl_session_get_loading (session));
  g_autofree char *line = hl_plain_line (name);
  g_autofree char *text = g_strdup_printf (_ ("Reading %s…"), line);
  double fraction = hl_session_get_fraction (session);

  if (!g_str_equal (gtk_label_get_text (label), text))
    gtk_label_set_text (label, text);
  if (fraction < 0)
    gtk_progress_bar_pulse (bar);
  else
    gtk_progress_bar_set_fraction (bar, fraction);
}

/* NULL hides it. */
static void
set_notice (HlNotices *self, Notice notice, const char *text)
{
  g_autofree char *line = text != NULL ? hl_plain_line (text) : NULL;

  gtk_widget_set_visible (self->banners[notice], text != NULL);
  if (text == NULL || g_str_equal (gtk_label_get_text (self->labels[notice]), line))
    return;
  gtk_label_set_text (self->labels[notice], line);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->labels[notice]), line);
}

static char *
summarize_warnings (const HlProjection *projection)
{
  const char *first = NULL;
  guint count = 0;
  g_autofree char *more = NULL;

  for (const HlProjection *side = projection; side != NULL; side = side->base)
    {
      if (side->is_capped && count++ == 0)
        first = _ ("Some costs are too large to add up, so the figures shown are too small.");
      for (char **warning = side->profile->warnings; warning != NULL && *warning != NULL; warning++)
        if (count++ == 0)
          first = hl_describe_warning (side->profile, *warning);
    }
  if (count <= 1)
    return g_strdup (first);
  more = hl_format_count (count - 1);
  return g_strdup_printf (
      ngettext ("%s (and %s more warning)", "%s (and %s more warnings)", count - 1), first, more);
}

static void
offer_side_files (HlNotices *self, const HlProfile *profile)
{
  set_notice (self, SIDE_FILES, profile != NULL ? profile->side_advice : NULL);
  for (const HlSideKind *const *kind = hl_formats_list_side_kinds (); *kind != NULL; kind++)
    if (profile != NULL && g_strcmp0 ((*kind)->option, profile->side_option) == 0)
      {
        g_autofree char *action = g_strconcat ("win.", (*kind)->choosers[0].action, NULL);

        g_object_set (self->buttons[SIDE_FILES], "label", _ ((*kind)->choosers[0].label),
                      "action-name", action, NULL);
      }
}

static void
update (HlNotices *self)
{
  const HlProjection *projection
      = hl_selection_get_projection (hl_session_get_selection (self->session));
  const GError *error = projection != NULL ? hl_session_get_error (self->session) : NULL;
  gboolean is_loading = projection != NULL && hl_session_get_loading (self->session) != NULL;
  g_autofree char *warnings = summarize_warnings (projection);

  gtk_widget_set_visible (self->banners[LOADING], is_loading);
  if (is_loading)
    hl_show_progress (self->session, self->labels[LOADING], self->progress);
  set_notice (self, FAILURE, error != NULL ? error->message : NULL);
  set_notice (self, STALE,
              hl_session_is_stale (self->session) && !is_loading
                  ? _ ("The profile has changed on disk.")
                  : NULL);
  set_notice (self, WARNINGS, warnings);
  offer_side_files (self, projection != NULL && !is_loading ? projection->profile : NULL);
}

/* It shows only while its action is enabled. */
static GtkWidget *
make_remedy_button (void)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Record _Again with the Remedy"),
                                    "use-underline", TRUE, "valign", GTK_ALIGN_CENTER,
                                    "action-name", "win.record-remedy", NULL);

  g_object_bind_property (button, "sensitive", button, "visible", G_BINDING_SYNC_CREATE);
  return button;
}

static void
add_banner (HlNotices *self, Notice notice)
{
  GtkBox *banner = g_object_new (GTK_TYPE_BOX, "spacing", 9, "visible", FALSE, "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_STATUS, NULL);

  self->banners[notice] = GTK_WIDGET (banner);
  self->labels[notice]
      = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE, "wrap-mode",
                      PANGO_WRAP_WORD_CHAR, "lines", 2, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (banner), "window-notice");
  gtk_widget_add_css_class (GTK_WIDGET (banner), kinds[notice].style);
  gtk_box_append (banner, gtk_image_new_from_icon_name (kinds[notice].icon));
  gtk_box_append (banner, GTK_WIDGET (self->labels[notice]));
  if (notice == LOADING)
    gtk_box_append (banner, GTK_WIDGET (self->progress));
  self->buttons[notice]
      = g_object_new (GTK_TYPE_BUTTON, "use-underline", TRUE, "valign", GTK_ALIGN_CENTER,
                      "action-name", kinds[notice].action, NULL);
  if (kinds[notice].button != NULL)
    gtk_button_set_label (self->buttons[notice], _ (kinds[notice].button));
  if (notice == WARNINGS)
    gtk_box_append (banner, make_remedy_button ());
  gtk_box_append (banner, GTK_WIDGET (self->buttons[notice]));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (banner));
}

static void
hl_notices_finalize (GObject *object)
{
  g_object_unref (HL_NOTICES (object)->session);
  G_OBJECT_CLASS (hl_notices_parent_class)->finalize (object);
}

static void
hl_notices_class_init (HlNoticesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_notices_finalize;
}

static void
hl_notices_init (HlNotices *self)
{
  self->progress = g_object_new (GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, NULL);
  for (Notice notice = 0; notice < N_NOTICES; notice++)
    add_banner (self, notice);
}

GtkWidget *
hl_notices_new (HlSession *session)
{
  HlNotices *self = g_object_new (HL_TYPE_NOTICES, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->session = g_object_ref (session);
  g_signal_connect_object (session, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (hl_session_get_selection (session), "changed", G_CALLBACK (update), self,
                           G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
