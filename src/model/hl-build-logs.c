#include "model/hl-build-logs.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "analysis/code/hl-sources.h"
#include "base/hl-text.h"
#include "formats/remarks/hl-build-log.h"
#include "model/hl-kept-files.h"
#include "record/hl-recordings.h"

typedef struct
{
  const HlRemarkedFile *file;
  gint64 written; /* its log's time, in microseconds */
  gboolean is_of_recording;
  const char *namesake; /* one file of the profile that ends as its path does */
  gboolean is_ambiguous;
} Mention;

typedef struct
{
  GArray *remarks;
  gboolean is_edited;
} Answer;

struct _HlBuildLogs
{
  char **paths;
  GMutex lock;
  GPtrArray *logs;      /* NULL until they are read */
  GHashTable *mentions; /* a GArray of them for each base name */
  GHashTable *answers;  /* by file */
  GString *warning;
  GError *error;
};

static void
answer_free (gpointer answer)
{
  g_array_unref (((Answer *)answer)->remarks);
  g_free (answer);
}

HlBuildLogs *
hl_build_logs_new (char **paths)
{
  HlBuildLogs *self = g_new0 (HlBuildLogs, 1);

  self->paths = g_strdupv (paths);
  g_mutex_init (&self->lock);
  self->mentions
      = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  self->answers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, answer_free);
  self->warning = g_string_new (NULL);
  return self;
}

void
hl_build_logs_free (HlBuildLogs *self)
{
  g_strfreev (self->paths);
  g_mutex_clear (&self->lock);
  g_hash_table_unref (self->mentions);
  g_hash_table_unref (self->answers);
  g_clear_pointer (&self->logs, g_ptr_array_unref);
  g_string_free (self->warning, TRUE);
  g_clear_error (&self->error);
  g_free (self);
}

/* In microseconds; now for a pipe, or what is not there. */
static gint64
get_modified (const char *path)
{
  GStatBuf status;

  return g_stat (path, &status) == 0 && S_ISREG (status.st_mode)
             ? status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000
             : g_get_real_time ();
}

static void
add_log (HlBuildLogs *self, const char *path, gboolean is_of_recording)
{
  HlBuildLog *log = hl_build_log_read (
      path, NULL, self->error == NULL && !is_of_recording ? &self->error : NULL);
  g_autofree char *name = g_filename_display_name (path);
  Mention mention = { NULL, get_modified (path), is_of_recording };

  if (log == NULL)
    return;
  g_ptr_array_add (self->logs, log);
  if (!is_of_recording && (log->damage != NULL || log->files->len == 0))
    g_string_append_printf (self->warning, "%s%s: %s", self->warning->len > 0 ? "; " : "", name,
                            log->damage
                                ?: _ ("it has no remarks of GCC’s -fopt-info, Clang’s -Rpass, "
                                      "rustc’s -C remark or Go’s -m"));
  for (guint i = 0; i < log->files->len; i++)
    {
      const char *base = hl_path_get_base ((mention.file = log->files->pdata[i])->path);

      if (!g_hash_table_contains (self->mentions, base))
        g_hash_table_insert (self->mentions, (gpointer)base,
                             g_array_new (FALSE, FALSE, sizeof (Mention)));
      g_array_append_val (g_hash_table_lookup (self->mentions, base), mention);
    }
}

/* Either may lack its start, as the paths of a reproducible build do. */
static gboolean
may_be_same (const char *file, const char *path)
{
  g_autofree char *plain = g_canonicalize_filename (file, "/");

  return hl_path_ends_with (plain, path) || (*file != '/' && hl_path_ends_with (path, plain + 1));
}

static void
find_namesakes (HlBuildLogs *self, const HlProfile *profile)
{
  for (guint32 i = 0; i < hl_string_table_get_size (profile->strings); i++)
    {
      const char *file = hl_profile_get_string (profile, i);
      GArray *mentions = g_hash_table_lookup (self->mentions, hl_path_get_base (file));

      for (guint m = 0; mentions != NULL && m < mentions->len; m++)
        {
          Mention *mention = &g_array_index (mentions, Mention, m);
          g_autofree char *plain = g_canonicalize_filename (file, "/");

          if (!may_be_same (file, mention->file->path))
            continue;
          mention->is_ambiguous |= mention->namesake != NULL
                                   && !may_be_same (mention->namesake, plain + (*file != '/'));
          mention->namesake = file;
        }
    }
}

static void
read_logs (HlBuildLogs *self, const HlProfile *profile)
{
  g_autofree char *own = NULL;

  if (self->logs != NULL)
    return;
  self->logs = g_ptr_array_new_with_free_func ((GDestroyNotify)hl_build_log_free);
  for (char **path = self->paths; path != NULL && *path != NULL; path++)
    add_log (self, *path, FALSE);
  if ((own = hl_kept_files_find (profile, HL_KEPT_BUILD_LOG, NULL)) != NULL)
    add_log (self, own, TRUE);
  if (g_hash_table_size (self->mentions) > 0)
    find_namesakes (self, profile);
}

gboolean
hl_build_logs_check (HlBuildLogs *self, const HlProfile *profile, char **warning, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->paths != NULL)
    read_logs (self, profile);
  *warning = self->warning->len > 0 && self->error == NULL ? g_strdup (self->warning->str) : NULL;
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

/* Parallel builds mix the output of several folders, so a guess counts only if it leads somewhere.
 */
static gboolean
is_meant (const Mention *mention, const char *file)
{
  const char *guess = mention->file->guess;

  if (guess != NULL && may_be_same (file, guess))
    return TRUE;
  return !mention->is_ambiguous && may_be_same (file, mention->file->path)
         && (guess == NULL || !g_file_test (guess, G_FILE_TEST_EXISTS));
}

/* Whether the lines of the file at FOUND, which may be NULL, are not those of the log or not those
 * of the profile. A recording keeps the text that goes with its own log. */
static gboolean
was_edited (const Mention *mention, const HlProfile *profile, const char *file, const char *found)
{
  g_autofree char *kept = hl_kept_files_find (profile, file, found);
  gint64 modified;

  if (found == NULL || (kept != NULL && mention->is_of_recording))
    return FALSE;
  modified = get_modified (found);
  return kept != NULL || hl_profile_predates (profile, modified / G_USEC_PER_SEC)
         || (!mention->is_of_recording && modified > mention->written);
}

const GArray *
hl_build_logs_get_remarks (HlBuildLogs *self,
                           const HlProfile *profile,
                           const char *file,
                           HlFindFunc find,
                           gpointer data,
                           gboolean *is_edited)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autofree char *found = NULL;
  const GArray *mentions;
  Answer *answer;

  read_logs (self, profile);
  mentions = g_hash_table_lookup (self->mentions, hl_path_get_base (file));
  if (mentions == NULL)
    return NULL;
  answer = g_hash_table_lookup (self->answers, file);
  if (answer == NULL)
    {
      answer = g_new0 (Answer, 1);
      answer->remarks = g_array_new (FALSE, FALSE, sizeof (HlRemark));
      g_hash_table_insert (self->answers, g_strdup (file), answer);
      found = find (data, profile, file);
      for (guint i = 0; i < mentions->len; i++)
        {
          const Mention *mention = &g_array_index (mentions, Mention, i);
          const GArray *remarks = mention->file->remarks;

          if (is_meant (mention, file) && was_edited (mention, profile, file, found))
            answer->is_edited = TRUE;
          else if (is_meant (mention, file))
            g_array_append_vals (answer->remarks, remarks->data, remarks->len);
        }
      g_array_sort (answer->remarks, hl_remark_compare);
    }
  *is_edited |= answer->is_edited && answer->remarks->len == 0;
  return answer->remarks;
}
