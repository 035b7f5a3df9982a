#include "ui/window/hl-properties.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#include "report/hl-describe.h"
#include "report/hl-format.h"
#include "base/hl-plain-text.h"

/* Rows are widgets, and a profile may have thousands of files. */
#define MAX_ROWS 50

/* SUBTITLE may be NULL. */
static GtkWidget *
create_row (const char *title, const char *subtitle)
{
  g_autofree char *title_markup = hl_plain_markup (title);
  g_autofree char *subtitle_markup = hl_plain_markup (subtitle != NULL ? subtitle : "");

  return g_object_new (ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle", subtitle_markup,
                       "title-selectable", TRUE, NULL);
}

/* Adds nothing if VALUE is NULL. */
static void
add_value (AdwPreferencesGroup *group, const char *name, const char *value)
{
  GtkWidget *row;

  if (value == NULL)
    return;
  row = create_row (name, value);
  gtk_widget_add_css_class (row, "named-value");
  adw_preferences_group_add (group, row);
}

static void
add_count (AdwPreferencesGroup *group, const char *name, guint64 count)
{
  g_autofree char *text = hl_format_count (count);

  add_value (group, name, count > 0 ? text : NULL);
}

static AdwPreferencesGroup *
add_group (AdwPreferencesPage *page, const char *title)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);

  adw_preferences_page_add (page, group);
  return group;
}

static void
note_the_rest (AdwPreferencesGroup *group, guint count)
{
  g_autofree char *all = hl_format_count (count);
  g_autofree char *text = g_strdup_printf (_ ("The first %d of %s are listed."), MAX_ROWS, all);

  if (count > MAX_ROWS)
    adw_preferences_group_set_description (group, text);
}

static void
add_list (AdwPreferencesPage *page, const char *title, char **lines)
{
  guint count = lines != NULL ? g_strv_length (lines) : 0;
  AdwPreferencesGroup *group;

  if (count == 0)
    return;
  group = add_group (page, title);
  note_the_rest (group, count);
  for (guint i = 0; i < MIN (count, MAX_ROWS); i++)
    adw_preferences_group_add (group, create_row (lines[i], NULL));
}

static void
add_summary (AdwPreferencesPage *page, const HlProfile *profile)
{
  AdwPreferencesGroup *group = add_group (page, _ ("Profile"));
  const HlPart *part = profile->n_parts > 0 ? &profile->parts[0] : &(HlPart){ 0 };
  g_autofree char *duration
      = profile->duration > 0 ? hl_format_duration ((double)profile->duration) : NULL;

  add_value (group, _ ("Format"), profile->title);
  add_value (group, _ ("Command"), profile->command);
  add_value (group, _ ("Recorded by"), part->creator);
  add_value (group, _ ("Duration"), duration);
  add_count (group, _ ("Functions"), profile->n_functions);
  add_count (group, _ ("Threads"), profile->n_threads);
}

static char *
describe_part_details (const HlProfile *profile, const HlPart *part)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) lines = NULL;
  g_autofree char *pid = g_strdup_printf ("%" G_GUINT64_FORMAT, part->pid);
  g_autofree char *process = g_strdup_printf (_ ("Process %s"), pid);

  if (part->command != NULL && g_strcmp0 (part->command, profile->command) != 0)
    g_strv_builder_add (builder, part->command);
  if (part->pid != 0)
    g_strv_builder_add (builder, process);
  for (guint i = 0; part->descriptions != NULL && i < part->descriptions->len; i++)
    g_strv_builder_add (builder, g_ptr_array_index (part->descriptions, i));
  lines = g_strv_builder_end (builder);
  return g_strjoinv ("\n", lines);
}

static void
add_parts (AdwPreferencesPage *page, const HlProfile *profile)
{
  AdwPreferencesGroup *group = add_group (page, _ ("Parts"));

  note_the_rest (group, profile->n_parts);
  for (guint32 i = 0; i < MIN (profile->n_parts, MAX_ROWS); i++)
    {
      g_autofree char *title = hl_describe_part (profile, i);
      g_autofree char *details = describe_part_details (profile, &profile->parts[i]);

      adw_preferences_group_add (group, create_row (title, details));
    }
}

void
hl_show_properties (GtkWindow *parent, const HlProjection *projection)
{
  g_autoptr (GtkBuilder) builder
      = gtk_builder_new_from_resource ("/io/github/heatline/Heatline/window/properties.ui");
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (gtk_builder_get_object (builder, "page"));

  add_list (page, _ ("Warnings"), projection->profile->warnings);
  if (projection->base != NULL)
    add_list (page, _ ("Warnings About the Older Run"), projection->base->profile->warnings);
  add_summary (page, projection->profile);
  add_parts (page, projection->profile);
  add_list (page, _ ("Files"), projection->profile->paths);
  gtk_window_set_transient_for (window, parent);
  gtk_window_present (window);
}
