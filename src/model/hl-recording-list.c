#include "model/hl-recording-list.h"

#include <glib/gi18n.h>

#include "base/hl-file.h"
#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "hl-config.h"
#include "model/hl-document.h"
#include "record/hl-folder.h"
#include "record/hl-recordings.h"
#include "report/hl-format.h"

static gint64
get_modified (const GStatBuf *status)
{
  return status->st_mtim.tv_sec * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000;
}

/* Its name changes with all that the text of a total depends on. */
static char *
get_cache_path (const char *path, const GStatBuf *status)
{
  g_autofree char *key = g_strdup_printf ("%s %s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s",
                                          HL_VERSION, g_get_language_names ()[0],
                                          get_modified (status), (gint64)status->st_size, path);
  g_autofree char *name = g_compute_checksum_for_string (G_CHECKSUM_SHA256, key, -1);

  return g_build_filename (g_get_user_cache_dir (), "heatline", "totals", name, NULL);
}

static void
free_recording (gpointer data)
{
  HlRecording *self = data;

  g_free (self->path);
  g_free (self->program);
  g_free (self->total);
  g_free (self);
}

static void
add_share (const char *path, const GStatBuf *status, gpointer size)
{
  *(guint64 *)size += (guint64)status->st_size / MAX (status->st_nlink, 1);
}

static HlRecording *
describe (const char *path, const GStatBuf *status, GRegex *number)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *kept = g_strconcat (path, HL_KEPT_FILES_SUFFIX, NULL);
  g_autofree char *cache = get_cache_path (path, status);
  HlRecording self = { g_strdup (path), g_regex_replace (number, name, -1, 0, "\\1", 0, NULL),
                       get_modified (status), (guint64)status->st_size };

  hl_folder_walk (kept, add_share, &self.size);
  if (g_file_get_contents (cache, &self.total, NULL, NULL)
      && (*self.total == '\0' || !g_utf8_validate (self.total, -1, NULL)))
    g_clear_pointer (&self.total, g_free);
  return g_memdup2 (&self, sizeof self);
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  const HlRecording *one = *(HlRecording *const *)a, *other = *(HlRecording *const *)b;

  return HL_COMPARE (other->modified, one->modified) ?: strverscmp (other->path, one->path);
}

GPtrArray *
hl_recording_list_new (void)
{
  g_autofree char *folder = hl_recordings_get_folder ();
  g_autoptr (GPtrArray) paths = hl_folder_list (folder, "*");
  g_autoptr (GRegex) number = g_regex_new ("^(.+)-[0-9]+\\..*", G_REGEX_DOTALL, 0, NULL);
  GPtrArray *recordings = g_ptr_array_new_with_free_func (free_recording);

  for (guint i = 0; i < paths->len; i++)
    {
      const char *path = paths->pdata[i];
      GStatBuf status;

      if (*hl_path_get_base (path) != '.' && !g_str_has_suffix (path, HL_SNAPSHOT_SUFFIX)
          && g_stat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size > 0)
        g_ptr_array_add (recordings, describe (path, &status, number));
    }
  g_ptr_array_sort (recordings, compare_newest_first);
  return recordings;
}

static char *
format_total (const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  g_autofree char *cost = hl_format_cost_compact (projection->event, (double)projection->total);
  guint32 n_runs = 0;

  for (guint32 i = 0; i < profile->n_parts; i++)
    n_runs = MAX (n_runs, profile->parts[i].run);
  if (n_runs <= 1)
    /* Translators: an event, then its total, as in “CPU time: 1.50 s” */
    return g_strdup_printf (C_ ("total", "%s: %s"), hl_event_get_label (projection->event), cost);
  /* Translators: an event, its total, and a number */
  return g_strdup_printf (ngettext ("%s: %s in %u run", "%s: %s in %u runs", n_runs),
                          hl_event_get_label (projection->event), cost, n_runs);
}

char *
hl_recording_read_total (const char *path, GCancellable *cancellable)
{
  GStatBuf status;
  g_autofree char *cache = g_stat (path, &status) == 0 ? get_cache_path (path, &status) : NULL;
  g_autofree char *folder = cache != NULL ? g_path_get_dirname (cache) : NULL;
  g_autoptr (HlDocument) document = hl_document_read (
      &(HlRecipe){ (char **)HL_STRV (path), .skips_stacks = TRUE }, NULL, NULL, cancellable, NULL);
  g_autoptr (HlProjection) projection = NULL;
  HlViewOptions options = HL_VIEW_OPTIONS_INIT;
  char *total;

  if (document != NULL)
    {
      options.event = hl_profile_get_main_event (hl_document_get_profile (document), NULL);
      options.filter.skip_idle = TRUE;
      projection = hl_projection_new (hl_document_get_profile (document), NULL, &options,
                                      cancellable, NULL);
    }
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  if (projection == NULL)
    return g_strdup (_ ("Cannot be read"));

  total = format_total (projection);
  if (cache != NULL && g_mkdir_with_parents (folder, 0700) == 0)
    g_file_set_contents_full (cache, total, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
  return total;
}
