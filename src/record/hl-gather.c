#include "record/hl-gather.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/hl-error.h"
#include "base/hl-output.h"
#include "base/hl-text.h"
#include "record/hl-profiler.h"

typedef struct
{
  const GPtrArray *runs;
  GPtrArray *files; /* a list for each run */
} Gathering;

static gboolean
is_archive (const HlRecordPlan *plan)
{
  return plan->repeats > 1 || plan->profiler->notes_place == HL_NOTES_IN_ARCHIVE;
}

const char *
hl_gather_get_extension (const HlRecordPlan *plan)
{
  return is_archive (plan) ? "zip" : plan->profiler->extension;
}

static gboolean
add_member (
    struct archive *archive, const HlRun *run, const char *name, const char *bytes, gsize length)
{
  g_autofree char *path = g_strdup_printf ("run-%u/%s", run->notes.number, name);
  struct archive_entry *entry = archive_entry_new ();
  gboolean added;

  archive_entry_set_pathname (entry, path);
  archive_entry_set_mode (entry, S_IFREG | 0600);
  archive_entry_set_size (entry, (la_int64_t)length);
  archive_entry_set_mtime (entry, time (NULL), 0);
  added = archive_write_header (archive, entry) == ARCHIVE_OK;
  archive_entry_free (entry);
  /* zlib counts in 32 bits. */
  for (gsize at = 0; added && at < length; at += G_MAXINT / 2)
    added = archive_write_data (archive, bytes + at, MIN (length - at, G_MAXINT / 2)) > 0;
  return added;
}

static gboolean
add_run (struct archive *archive, const HlRun *run, const GPtrArray *files)
{
  g_autofree char *notes = hl_run_notes_format (&run->notes);
  gboolean added = add_member (archive, run, "notes", notes, strlen (notes));

  for (guint i = 0; added && i < files->len; i++)
    {
      g_autoptr (GMappedFile) file = g_mapped_file_new (files->pdata[i], FALSE, NULL);

      added = file != NULL
              && add_member (archive, run, hl_path_get_base (files->pdata[i]),
                             g_mapped_file_get_contents (file), g_mapped_file_get_length (file));
    }
  return added;
}

static gboolean
write_archive (FILE *stream, gpointer data, GError **error)
{
  const Gathering *self = data;
  struct archive *archive = archive_write_new ();
  gboolean written;

  archive_write_set_format_zip (archive);
  archive_write_set_options (archive, "compression-level=1");
  archive_write_set_bytes_in_last_block (archive, 1);
  written = archive_write_open_FILE (archive, stream) == ARCHIVE_OK;
  for (guint i = 0; written && i < self->runs->len; i++)
    written = add_run (archive, self->runs->pdata[i], self->files->pdata[i]);
  written = written && archive_write_close (archive) == ARCHIVE_OK;
  if (!written)
    g_set_error_literal (
        error, HL_ERROR, HL_ERROR_OUTPUT,
        g_strerror (archive_errno (archive) > 0 ? archive_errno (archive) : errno));
  archive_write_free (archive);
  return written;
}

static gboolean
write_with_comment (FILE *stream, gpointer data, GError **error)
{
  const Gathering *self = data;
  g_autofree char *notes = hl_run_notes_format (&((HlRun *)self->runs->pdata[0])->notes);
  g_autoptr (GMappedFile) file
      = g_mapped_file_new (((GPtrArray *)self->files->pdata[0])->pdata[0], FALSE, error);
  const char *text, *first_end;
  gsize length, first;

  if (file == NULL)
    return FALSE;
  text = g_mapped_file_get_contents (file);
  length = g_mapped_file_get_length (file);
  first_end = memchr (text, '\n', length);
  first = first_end != NULL ? (gsize)(first_end + 1 - text) : 0;
  fwrite (text, 1, first, stream);
  fputs (notes, stream);
  fwrite (text + first, 1, length - first, stream);
  return TRUE;
}

static gboolean
move_with_notes (const HlRun *run, const char *file, const char *path, GError **error)
{
  g_autofree char *notes = hl_run_notes_format (&run->notes);
  FILE *stream = g_rename (file, path) == 0 ? g_fopen (path, "ae") : NULL;

  if (stream != NULL)
    fprintf (stream, "\n%s", notes);
  return (stream != NULL && fclose (stream) == 0)
         || hl_output_refuse (path, g_strerror (errno), error);
}

gboolean
hl_gather (const GPtrArray *runs, const char *path, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  const HlRun *first = runs->pdata[0];
  Gathering self = { runs, files };
  const char *first_file;
  GStatBuf status;

  for (guint i = 0; i < runs->len; i++)
    {
      GPtrArray *paths = hl_run_gather (runs->pdata[i], error);

      if (paths == NULL)
        return FALSE;
      g_ptr_array_add (files, paths);
      if (paths->len == 0)
        {
          g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("Nothing was recorded."));
          return FALSE;
        }
    }

  first_file = ((GPtrArray *)files->pdata[0])->pdata[0];
  if (!is_archive (first->plan) && first->plan->profiler->notes_place == HL_NOTES_AT_END)
    return move_with_notes (first, first_file, path, error);
  if (!hl_output_write (path, NULL, is_archive (first->plan) ? write_archive : write_with_comment,
                        &self, error))
    return FALSE;
  /* A profiler knows whether its files are private. */
  if (g_stat (first_file, &status) == 0)
    g_chmod (path, status.st_mode & 0666);
  return TRUE;
}
