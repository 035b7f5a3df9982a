#include "formats/hl-file-sequence.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdatomic.h>

#include "base/hl-error.h"
#include "base/hl-mapped-files.h"
#include "base/hl-file.h"
#include "base/hl-strv.h"
#include "formats/input/hl-archive.h"
#include "formats/hl-formats-private.h"
#include "formats/common/hl-run-notes.h"
#include "formats/common/hl-symbol-names.h"

#define MOST_COMMANDS_NAMED 5

struct _HlFileSequence
{
  HlBuilder *builder;
  const HlReadOptions *options;
  HlSharing sharing;
  GCancellable *cancellable;
  HlReader *reader;
  char *first_name;
  guint32 repeat;
  char *kept_folder; /* of the file being read; may be NULL */
  HlRunNotes *notes; /* of the run being read; may be NULL */
  char **commands;   /* the first of each file, each once; may be NULL */
  guint n_losses;    /* of mapped files, when reading began */

  HlFileSequenceFunc progress;
  gpointer progress_data;
  guint64 finished_bytes; /* of whole files */
  _Atomic guint64 read_bytes;
};

HlFileSequence *
hl_file_sequence_new (const HlReadOptions *options,
                      HlSharing sharing,
                      GCancellable *cancellable,
                      HlFileSequenceFunc progress,
                      gpointer progress_data)
{
  HlFileSequence *self = g_new0 (HlFileSequence, 1);

  self->builder = hl_builder_new ();
  self->n_losses = hl_mapped_files_count_losses ();
  self->options = options;
  self->sharing = sharing;
  self->cancellable = cancellable;
  self->progress = progress;
  self->progress_data = progress_data;
  return self;
}

void
hl_file_sequence_free (HlFileSequence *self)
{
  g_clear_object (&self->reader);
  hl_builder_free (self->builder);
  g_free (self->first_name);
  g_free (self->kept_folder);
  g_clear_pointer (&self->notes, hl_run_notes_free);
  g_strfreev (self->commands);
  g_free (self);
}

guint64
hl_file_sequence_count_bytes (HlFileSequence *self)
{
  return atomic_load (&self->read_bytes);
}

static void
report_progress (guint64 bytes, gpointer data)
{
  HlFileSequence *self = data;

  /* Ranges are not read in order. */
  atomic_store (&self->read_bytes,
                MAX (self->finished_bytes + bytes, atomic_load (&self->read_bytes)));
  if (self->progress != NULL)
    self->progress (self->progress_data);
}

static gboolean
choose_reader (HlFileSequence *self, HlInput *input, const char *path, GError **error)
{
  HlReaderClass *klass = hl_formats_recognize (input);

  if (klass == NULL)
    return hl_formats_refuse_unknown (input, path, error);

  if (self->reader == NULL)
    {
      self->first_name = g_strdup (hl_input_get_name (input));
      hl_builder_set_name (self->builder, hl_input_get_base_name (input));
      hl_builder_set_format (self->builder, klass->format, _ (klass->title));
      self->reader = hl_reader_new (G_TYPE_FROM_CLASS (klass), self->builder, self->options,
                                    self->cancellable);
    }
  else if (HL_READER_GET_CLASS (self->reader) != klass)
    {
      /* Translators: two files, each followed by the name of its format */
      g_set_error (error, HL_ERROR, HL_ERROR_MIXED_FORMATS,
                   _ ("%s (%s) and %s (%s) cannot make one profile"), self->first_name,
                   _ (HL_READER_GET_CLASS (self->reader)->title), hl_input_get_name (input),
                   _ (klass->title));
      return FALSE;
    }
  return TRUE;
}

/* They hold for the rest of FILE, which is INPUT or its archive. */
static void
read_notes (HlFileSequence *self, HlInput *input, HlInput *file)
{
  HlRunNotes *notes = hl_run_notes_peek (input);

  if (notes == NULL)
    return;
  /* Repeated runs mostly end alike. */
  if (self->notes == NULL || self->notes->exit_status != notes->exit_status || notes->lost != NULL
      || notes->unfinished != NULL)
    hl_run_notes_warn (notes, hl_input_get_name (file), self->builder);
  g_clear_pointer (&self->notes, hl_run_notes_free);
  self->notes = notes;
}

static gboolean
read_profile (HlFileSequence *self, HlInput *input, const char *path, GError **error)
{
  guint32 first_part = hl_builder_get_n_parts (self->builder);
  g_autoptr (GError) read_error = NULL;

  if (!choose_reader (self, input, path, error))
    return FALSE;
  hl_reader_set_kept_folder (self->reader, self->kept_folder);
  hl_reader_set_killed (self->reader, self->notes != NULL && self->notes->signal != 0);
  if (!HL_READER_GET_CLASS (self->reader)->read (self->reader, input, &read_error))
    {
      /* An input that ended early is the real cause of what its reader found missing. */
      if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
        return FALSE;
      if (hl_input_get_damage (input) != NULL)
        return hl_input_fail (input, error, HL_ERROR_DAMAGED, "%s", hl_input_get_damage (input));
      g_propagate_error (error, g_steal_pointer (&read_error));
      return FALSE;
    }

  for (guint32 part = first_part; part < hl_builder_get_n_parts (self->builder); part++)
    if (self->repeat > 0)
      hl_builder_get_part (self->builder, part)->repeat = self->repeat;
  if (self->notes != NULL)
    hl_run_notes_mark_parts (self->notes, self->builder, first_part);
  if (first_part < hl_builder_get_n_parts (self->builder))
    hl_strv_add (&self->commands,
                 HL_STRV (hl_builder_get_part (self->builder, first_part)->command));
  return hl_input_finish (input, self->builder, error);
}

/* An archive may hold logs and programs too, and Callgrind's empty first file. */
static gboolean
read_archive (HlFileSequence *self, HlInput *input, GError **error)
{
  g_autoptr (HlArchive) archive = hl_archive_new (input);
  g_autofree char *titles = NULL;
  gboolean has_profile = FALSE;
  HlInput *member;

  while (TRUE)
    {
      if (!hl_archive_next (archive, self->builder, &member, error))
        return FALSE;
      if (member == NULL)
        break;
      read_notes (self, member, input);
      if (hl_formats_recognize (member) != NULL)
        {
          has_profile = TRUE;
          if (!read_profile (self, member, hl_input_get_name (member), error))
            return FALSE;
        }
      else if (!hl_input_finish (member, self->builder, error))
        return FALSE;
    }

  titles = hl_formats_list_titles ();
  return has_profile
         || hl_input_fail (input, error, HL_ERROR_UNKNOWN_FORMAT,
                           _ ("the archive holds no readable file of a known format. Heatline "
                              "reads: %s"),
                           titles);
}

gboolean
hl_file_sequence_add_file (HlFileSequence *self, const char *path, GError **error)
{
  g_autofree char *head = hl_formats_find_head (path);
  g_autoptr (HlInput) input = hl_input_open (head ?: path, self->cancellable, error);
  gboolean is_first = self->reader == NULL;
  gboolean is_read = TRUE;

  if (input == NULL)
    return FALSE;
  self->repeat += self->options != NULL && self->options->are_repeats;
  hl_builder_add_path (self->builder, head ?: path);
  hl_input_set_progress (input, report_progress, self);
  hl_input_set_sharing (input, self->sharing);
  g_free (self->kept_folder);
  self->kept_folder = g_strconcat (hl_input_get_path (input), HL_KEPT_FILES_SUFFIX, NULL);
  g_clear_pointer (&self->notes, hl_run_notes_free);
  read_notes (self, input, input);

  if (hl_formats_is_empty (input))
    hl_input_remark (input, self->builder, _ ("the file is empty, and was skipped"));
  else if (hl_archive_recognize (input))
    is_read = read_archive (self, input, error);
  else
    is_read = read_profile (self, input, path, error);

  if ((head != NULL || self->notes != NULL) && is_first)
    {
      g_autofree char *name = g_filename_display_basename (path);

      hl_builder_set_name (self->builder, name);
    }
  self->finished_bytes += hl_input_get_size (input);
  report_progress (0, self);
  return is_read;
}

gboolean
hl_file_sequence_absorb (HlFileSequence *self, HlFileSequence *later)
{
  if (self->reader == NULL || later->reader == NULL
      || G_OBJECT_TYPE (self->reader) != G_OBJECT_TYPE (later->reader)
      || !hl_builder_can_absorb (self->builder, later->builder))
    return FALSE;

  HL_READER_GET_CLASS (self->reader)->absorb (self->reader, later->reader);
  hl_strv_add (&self->commands, (const char *const *)later->commands);
  self->finished_bytes += later->finished_bytes;
  atomic_store (&self->read_bytes, self->finished_bytes);
  return TRUE;
}

static void
add_user_formulas (HlFileSequence *self)
{
  char **definition = self->options != NULL ? self->options->formulas : NULL;

  for (; definition != NULL && *definition != NULL; definition++)
    {
      g_autoptr (GError) error = NULL;
      HlFormula *formula = hl_formula_parse (*definition, &error);

      if (formula != NULL)
        hl_builder_add_formula (self->builder, formula, HL_NEEDS_ALL_TERMS);
      else
        hl_builder_warn (self->builder, _ ("The derived event “%s” is left out: %s"), *definition,
                         error->message);
    }
}

static void
warn_of_commands (HlFileSequence *self)
{
  guint n_commands = self->commands != NULL ? g_strv_length (self->commands) : 0;
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < MIN (n_commands, MOST_COMMANDS_NAMED); i++)
    g_string_append_printf (list, "%s“%.200s”", i > 0 ? ", " : "", self->commands[i]);
  if (n_commands > MOST_COMMANDS_NAMED)
    g_string_append (list, ", …");
  if (n_commands > 1)
    hl_builder_warn (self->builder,
                     _ ("These files are runs of different commands, and were summed: %s"),
                     list->str);
}

/* Covers a binary too, and a file that has grown again by now. */
static void
warn_of_losses (HlFileSequence *self)
{
  if (hl_mapped_files_count_losses () == self->n_losses)
    return;
  hl_builder_add_caveats (self->builder, HL_CAVEAT_MISSING_COSTS);
  hl_builder_warn (
      self->builder,
      _ ("%s: this file or a binary was overwritten during reading, so costs and names "
         "may be missing. Open it again"),
      self->first_name);
}

static gboolean
has_costs (const HlProfile *profile)
{
  for (guint32 event = 0; event < profile->n_recorded; event++)
    if (profile->totals[event] > 0)
      return TRUE;
  return profile->base != NULL && has_costs (profile->base);
}

/* Takes PROFILE. A run may have cost nothing, but costs that are all missing make no profile. */
static HlProfile *
refuse_if_unread (HlProfile *profile, GError **error)
{
  if (has_costs (profile) || !hl_profile_has_caveat (profile, HL_CAVEAT_MISSING_COSTS))
    return profile;
  /* Translators: a file, then what is wrong with it */
  g_set_error (error, HL_ERROR, HL_ERROR_DAMAGED, _ ("%s: no cost could be read (%s)"),
               profile->name, profile->warnings[0] ?: profile->title);
  hl_profile_unref (profile);
  return NULL;
}

HlProfile *
hl_file_sequence_finish (HlFileSequence *self, const char *first_path, GError **error)
{
  HlReaderClass *klass;
  GStatBuf status;

  if (self->reader == NULL)
    {
      g_autofree char *name = g_filename_display_name (first_path);

      g_set_error (error, HL_ERROR, HL_ERROR_UNKNOWN_FORMAT, _ ("%s: the file is empty"), name);
      return NULL;
    }

  if (g_stat (first_path, &status) == 0 && S_ISREG (status.st_mode))
    hl_builder_set_modified (self->builder, status.st_mtime);
  warn_of_commands (self);
  add_user_formulas (self);
  klass = HL_READER_GET_CLASS (self->reader);
  if ((klass->finish != NULL && !klass->finish (self->reader, error))
      || g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return NULL;
  g_clear_object (&self->reader);
  warn_of_losses (self);
  hl_builder_rename_functions (self->builder, hl_symbol_name_demangle);
  return refuse_if_unread (hl_builder_finish (self->builder), error);
}
