#include "ui/window/hl-command-line.h"

#include <glib/gi18n.h>

#include "hl-config.h"
#include "ui/window/hl-view-classes.h"

#define EXIT_USAGE 2

static const GOptionEntry entries[] = {
  { "base", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, N_ ("Compare with this file of an older run"),
    N_ ("FILE") },
  { "source-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, N_ ("Look for sources in DIR"),
    N_ ("DIR") },
  { "remarks", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
    N_ ("A build log with the compiler’s remarks; repeatable"), N_ ("FILE") },
  { "view", 0, 0, G_OPTION_ARG_STRING, NULL, N_ ("Open on the view called NAME"), N_ ("NAME") },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version") },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[FILE…]") },
  { NULL },
};

void
hl_command_line_add_options (GApplication *application)
{
  g_application_add_main_option_entries (application, entries);
  for (const HlSideKind *const *kind = hl_formats_list_side_kinds (); *kind != NULL; kind++)
    g_application_add_main_option (application, (*kind)->option, 0, G_OPTION_FLAG_NONE,
                                   G_OPTION_ARG_FILENAME_ARRAY, (*kind)->help, (*kind)->argument);
  g_application_set_option_context_summary (application,
                                            _ ("Show where a program spends its time."));
}

static void
add_absolute (GStrvBuilder *paths, const char *argument)
{
  g_autoptr (GFile) file = g_str_has_prefix (argument, "file:")
                               ? g_file_new_for_commandline_arg (argument)
                               : g_file_new_for_path (argument);

  g_strv_builder_add (paths, g_file_peek_path (file) != NULL ? g_file_peek_path (file) : argument);
}

static void
make_absolute (GVariantDict *options, const char *name, gboolean is_list)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) given = NULL;
  g_auto (GStrv) paths = NULL;

  if (!g_variant_dict_lookup (options, name, "^aay", &given))
    return;
  for (char **argument = given; *argument != NULL; argument++)
    {
      g_auto (GStrv) parts = g_strsplit (*argument, ":", is_list ? -1 : 1);

      for (char **part = parts; *part != NULL; part++)
        add_absolute (builder, *part);
    }
  paths = g_strv_builder_end (builder);
  g_variant_dict_insert (options, name, "^aay", paths);
}

static int
refuse_view (const char *name)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (HlViewClass *const *view = hl_view_classes_list (); *view != NULL; view++)
    if ((*view)->role != HL_VIEW_DOCK)
      g_string_append_printf (names, names->len > 0 ? ", %s" : "%s", (*view)->name);
  g_printerr (_ ("There is no view “%s”. The views are: %s\n"), name, names->str);
  return EXIT_USAGE;
}

int
hl_command_line_check (GVariantDict *options)
{
  const char *view;

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("Heatline %s\n", HL_VERSION);
      return 0;
    }
  if (g_variant_dict_lookup (options, "view", "&s", &view)
      && hl_view_classes_find_page (view) == NULL)
    return refuse_view (view);
  if (g_variant_dict_contains (options, "base")
      && !g_variant_dict_contains (options, G_OPTION_REMAINING))
    {
      g_printerr ("%s\n", _ ("--base needs a newer run to compare: heatline --base OLD NEW"));
      return EXIT_USAGE;
    }
  for (const GOptionEntry *entry = entries; entry->long_name != NULL; entry++)
    if (entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
      make_absolute (options, entry->long_name, FALSE);
  for (const HlSideKind *const *kind = hl_formats_list_side_kinds (); *kind != NULL; kind++)
    make_absolute (options, (*kind)->option, (*kind)->is_list);
  return -1;
}

HlLaunch *
hl_launch_new (GVariantDict *options)
{
  HlLaunch *self = g_new0 (HlLaunch, 1);

  self->recipe = hl_recipe_copy (&(HlRecipe){ 0 });
  g_variant_dict_lookup (options, G_OPTION_REMAINING, "^aay", &self->recipe->paths);
  for (const HlSideKind *const *kind = hl_formats_list_side_kinds (); *kind != NULL; kind++)
    {
      g_autofree const char **paths = NULL;

      g_variant_dict_lookup (options, (*kind)->option, "^a&ay", &paths);
      hl_side_files_add (&self->recipe->options.side_files, (*kind)->option, paths);
    }
  g_variant_dict_lookup (options, "source-dir", "^aay", &self->recipe->source_dirs);
  g_variant_dict_lookup (options, "remarks", "^aay", &self->recipe->build_logs);
  g_variant_dict_lookup (options, "base", "^aay", &self->base);
  g_variant_dict_lookup (options, "view", "s", &self->view);
  return self;
}

void
hl_launch_free (HlLaunch *self)
{
  hl_recipe_free (self->recipe);
  g_strfreev (self->base);
  g_free (self->view);
  g_free (self);
}
