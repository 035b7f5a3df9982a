#include "ui/window/hl-application.h"

#include <glib/gi18n.h>

#include "hl-config.h"
#include "ui/settings/hl-settings.h"
#include "ui/window/hl-style.h"
#include "ui/window/hl-view-classes.h"
#include "ui/window/hl-window.h"

struct _HlApplication
{
  AdwApplication parent_instance;

  GSettings *settings;
};

G_DEFINE_FINAL_TYPE (HlApplication, hl_application, ADW_TYPE_APPLICATION)

static const GOptionEntry options[] = {
  { "base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
    N_("Compare with an older run"), N_("FILE") },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
      N_("Read symbols from FILE"), N_("FILE") },
      { "classpath", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
        N_("Read classes from PATH"), N_("PATH") },
        { "source-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
          N_("Look for sources in DIR"), N_("DIR") },
          { "view", 0, 0, G_OPTION_ARG_STRING, NULL, N_("Open on this view"), N_("NAME") },
            { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_("[FILE…]") },
              { NULL },
           };

static HlRecipe *
read_recipe (GVariantDict *values, const char *option)
{
  g_auto (GStrv) paths = NULL;
  HlRecipe *recipe;

  if (!g_variant_dict_lookup (values, option, "^aay", &paths))
    return NULL;
  recipe = hl_recipe_copy (&(HlRecipe){ 0 });
  recipe->paths = hl_formats_add_siblings ((const char *const *)paths);
  g_variant_dict_lookup (values, "symbols", "^aay", &recipe->options.symbols);
  g_variant_dict_lookup (values, "classpath", "^aay", &recipe->options.classpath);
  g_variant_dict_lookup (values, "source-dir", "^aay", &recipe->source_dirs);
  return recipe;
}

static int
hl_application_command_line (GApplication *application, GApplicationCommandLine *command_line)
{
  GVariantDict *values = g_application_command_line_get_options_dict (command_line);
  g_autoptr (HlRecipe) recipe = read_recipe (values, G_OPTION_REMAINING);
  g_autoptr (HlRecipe) base = read_recipe (values, "base");
  HlWindow *window = hl_window_new (GTK_APPLICATION (application));
  const char *view = NULL;

  g_variant_dict_lookup (values, "view", "&s", &view);
  if (recipe != NULL)
    hl_window_load (window, recipe, base, view);
  gtk_window_present (GTK_WINDOW (window));
  return 0;
}

static void
hl_application_startup (GApplication *application)
{
  HlApplication *self = HL_APPLICATION (application);
  guint number = 1;

  G_APPLICATION_CLASS (hl_application_parent_class)->startup (application);
  self->settings = hl_settings_new ();
  hl_style_load ();
  hl_style_follow_settings (self->settings);

  for (HlViewClass *const *view = hl_view_classes_list (); *view != NULL; view++)
    if ((*view)->role != HL_VIEW_DOCK)
      {
        g_autofree char *action = g_strconcat ("win.show-view::", (*view)->name, NULL);
        g_autofree char *key = g_strdup_printf ("<Alt>%u", number++);

        gtk_application_set_accels_for_action (GTK_APPLICATION (self), action,
                                               (const char *const[]){ key, NULL });
      }
  gtk_application_set_accels_for_action (GTK_APPLICATION (self), "win.source-beside",
                                         (const char *const[]){ "<Shift>F9", NULL });
}

static void
hl_application_dispose (GObject *object)
{
  g_clear_object (&HL_APPLICATION (object)->settings);
  G_OBJECT_CLASS (hl_application_parent_class)->dispose (object);
}

static void
hl_application_class_init (HlApplicationClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = hl_application_dispose;
  G_APPLICATION_CLASS (klass)->startup = hl_application_startup;
  G_APPLICATION_CLASS (klass)->command_line = hl_application_command_line;
}

static void
hl_application_init (HlApplication *self)
{
  g_application_add_main_option_entries (G_APPLICATION (self), options);
}

HlApplication *
hl_application_new (void)
{
  return g_object_new (HL_TYPE_APPLICATION, "application-id", HL_APP_ID, "flags",
                       G_APPLICATION_HANDLES_COMMAND_LINE, NULL);
}
