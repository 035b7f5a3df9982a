#include "formats/pack/hl-pack-writer.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-index-table.h"
#include "base/hl-pipeline.h"
#include "formats/pack/hl-pack-tables.h"

#define MEMBER_NAME "profile.heatline"
/* The usual level takes more than twice as long, for a file that is an eighth smaller. */
#define ZIP_OPTIONS "compression-level=4"
#define N_TEXTS_AT_ONCE 4

typedef struct
{
  HlPackOut *out;
  const HlProfile *profile;
  const HlPackedFiles *files;
  GCancellable *cancellable;
  HlIndexTable *paths;
  GPtrArray *functions; /* by part: a GArray of those that have records in it */
} Writer;

char *
hl_pack_hide_settings (const char *text)
{
  /* Arguments may have been joined without quotes, so a value runs on up to another setting, an
   * option or a path. */
  static const char pattern[] = "((?:^|[\\s“'\"])(?:-D[\\w.-]+|[A-Z_][A-Z0-9_]*)=|(?:\\benv(?:\\s+-"
                                "\\S+)*|\\G(?<!^))\\s+\\w+=)"
                                "(?:'[^']*'|\"[^\"]*\"|[^\\s”]*(?:\\s+(?![-./~]|\\w+=)[^\\s”]+)*)";
  g_autoptr (GRegex) settings = NULL;

  if (text == NULL || strchr (text, '=') == NULL)
    return g_strdup (text);
  settings = g_regex_new (pattern, 0, 0, NULL);
  return g_regex_replace (settings, text, -1, 0, "\\1…", 0, NULL) ?: g_strdup ("…");
}

static void
write_hiding_settings (const Writer *self, const HlPackTable *table, const char *text)
{
  g_autofree char *harmless = hl_pack_hide_settings (text);

  hl_pack_out_row (self->out, table, &(HlTextRow){ harmless });
}

static void
write_heading (const Writer *self)
{
  const HlProfile *profile = self->profile;

  hl_pack_out_row (self->out, &hl_pack_profile,
                   &(HlProfileRow){ profile->format, profile->title,
                                    (guint64)MAX (profile->modified, 0), profile->duration,
                                    profile->features & ~HL_HAS_UNREAD_STACKS, profile->caveats,
                                    profile->side_advice });
  for (guint32 feature = 1; feature != 0; feature <<= 1)
    if (hl_profile_has_advice (profile, feature))
      hl_pack_out_row (self->out, &hl_pack_advice,
                       &(HlTextRow){ hl_profile_get_advice (profile, feature), feature });
  for (char **warning = profile->warnings; *warning != NULL; warning++)
    write_hiding_settings (self, &hl_pack_warnings, *warning);
}

/* The builder makes those again. */
static gboolean
is_made_by_builder (const HlProfile *profile, guint32 event)
{
  for (guint32 i = 0; i < profile->n_recorded; i++)
    if (profile->events[i].all_cores == event)
      return TRUE;
  return profile->events[event].shares_time;
}

static void
write_events (const Writer *self)
{
  const HlProfile *profile = self->profile;

  for (guint32 i = 0; i < profile->n_events; i++)
    {
      HlEventRow row = { profile->events[i], i == profile->main_event, i == profile->count_event };
      HlEvent usual;

      /* Whoever opens the pack gets the usual name in their own language. */
      hl_event_init (&usual, row.event.name, row.event.kind);
      if (g_strcmp0 (usual.long_name, row.event.long_name) == 0)
        row.event.long_name = NULL;
      else if (row.event.long_name == NULL)
        row.event.long_name = "";
      hl_event_clear (&usual);
      if (!is_made_by_builder (profile, i))
        hl_pack_out_row (self->out, &hl_pack_events, &row);
    }
}

/* Writes its row when it is first met. */
static guint32
index_path (const Writer *self, const char *path)
{
  guint32 n_known = self->paths->size;
  guint32 index = path != NULL ? hl_index_table_intern (self->paths, (guintptr)path, 0) : HL_NONE;

  if (index == n_known)
    hl_pack_out_row (self->out, &hl_pack_paths, &(HlTextRow){ path });
  return index;
}

static void
survey_record (const HlDetail *detail, gpointer data)
{
  const Writer *self = data;
  GArray *functions = self->functions->pdata[detail->part];

  index_path (self, detail->place.file);
  index_path (self, detail->target.file);
  if (functions->len == 0
      || g_array_index (functions, guint32, functions->len - 1) != detail->function)
    g_array_append_val (functions, detail->function);
}

static void
write_paths (Writer *self)
{
  const HlProfile *profile = self->profile;

  for (guint32 i = 0; i < profile->n_parts; i++)
    g_ptr_array_add (self->functions, g_array_new (FALSE, FALSE, sizeof (guint32)));
  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      index_path (self, profile->functions[i].file);
      index_path (self, profile->functions[i].object);
      hl_profile_foreach_detail (profile, i, HL_DETAIL_ALL, NULL, survey_record, self);
    }
  for (guint32 i = 0; i < profile->n_frames; i++)
    index_path (self, hl_profile_get_string (profile, profile->frames[i].file));
}

static void
write_functions (const Writer *self)
{
  for (guint32 i = 0; i < self->profile->n_functions; i++)
    {
      const HlFunction *function = &self->profile->functions[i];
      HlFunctionRow row = {
        .name = function->name,
        .base_length = function->base_length < strlen (function->name) ? function->base_length : 0,
        .file = index_path (self, function->file),
        .object = index_path (self, function->object),
        .line = function->line,
        .start = function->start,
        .size = function->size,
        .is_other = function->is_other,
        .signature = function->signature,
        .compiler = function->compiler,
      };

      hl_pack_out_row (self->out, &hl_pack_functions, &row);
    }
}

static HlPosition
get_position (const Writer *self, const HlPlace *place)
{
  return (HlPosition){ place->address, index_path (self, place->file), place->line };
}

static void
write_record (const HlDetail *detail, gpointer data)
{
  const Writer *self = data;
  HlRecordRow row = {
    detail->function,
    get_position (self, &detail->place),
    { detail->kind & HL_DETAIL_BRANCHES ? 0 : self->profile->parts[detail->part].n_columns,
      detail->costs },
    { .kind = detail->kind,
      .direction = detail->direction,
      .arm = detail->arm,
      .target_function = detail->target_function,
      .target = get_position (self, &detail->target),
      .taken = detail->count,
      .executed = detail->executed,
      .mispredicted = detail->mispredicted },
  };

  hl_pack_out_row (self->out, &hl_pack_records, &row);
}

/* IS_WANTED has a flag for each part, and none is set. */
static void
write_part (Writer *self, guint32 index, guint8 *is_wanted)
{
  const HlProfile *profile = self->profile;
  const HlPart *part = &profile->parts[index];
  const GArray *functions = self->functions->pdata[index];
  g_autofree char *command = hl_pack_hide_settings (part->command);
  guint64 events[HL_MAX_EVENTS];
  HlPartRow row = { *part, { part->n_columns, events }, part->runs_with - 1 };

  row.part.command = command;
  for (guint32 column = 0; column < part->n_columns; column++)
    events[column] = part->column_events[column];
  hl_pack_out_row (self->out, &hl_pack_parts, &row);
  for (guint i = 0; i < part->descriptions->len; i++)
    write_hiding_settings (self, &hl_pack_descriptions, part->descriptions->pdata[i]);

  is_wanted[index] = TRUE;
  for (guint i = 0; i < functions->len && !g_cancellable_is_cancelled (self->cancellable); i++)
    hl_profile_foreach_detail (profile, g_array_index (functions, guint32, i), HL_DETAIL_ALL,
                               is_wanted, write_record, self);
  is_wanted[index] = FALSE;
  for (guint32 i = 0; i < profile->n_stated; i++)
    if (profile->stated[i].part == index)
      hl_pack_out_row (self->out, &hl_pack_stated, &profile->stated[i]);
}

static void
write_objects (const Writer *self)
{
  for (guint32 i = 0; i < self->profile->n_object_files; i++)
    {
      HlObjectFile file = self->profile->object_files[i];

      /* On another machine, only a build id tells that a file is the recorded one. */
      file.path = file.object != NULL && file.path != NULL
                          && (file.build_id != NULL
                              || g_hash_table_contains (self->files->excerpts, file.object))
                      ? file.object
                      : NULL;
      hl_pack_out_row (self->out, &hl_pack_objects, &file);
    }
}

static void
write_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  const Writer *self = data;

  if (!g_cancellable_is_cancelled (self->cancellable))
    for (gsize i = 0; i < n_groups; i++)
      hl_pack_out_row (self->out, &hl_pack_samples, &groups[i]);
}

static void
write_state (HlThreadState state, guint64 start, guint64 end, gpointer out)
{
  hl_pack_out_row (out, &hl_pack_states, &(HlStateRow){ state, start, end - start });
}

static void
write_rise (guint32 frame, HlCost change, gpointer out)
{
  hl_pack_out_row (out, &hl_pack_heap_changes, &(HlHeapChangeRow){ frame, change, FALSE });
}

static void
write_fall (guint32 frame, HlCost change, gpointer out)
{
  hl_pack_out_row (out, &hl_pack_heap_changes, &(HlHeapChangeRow){ frame, change, TRUE });
}

static void
write_history (HlPackOut *out, const HlHeapHistory *history)
{
  hl_pack_out_row (out, &hl_pack_heap, history);
  for (guint i = 0; i < history->steps->len; i++)
    {
      const HlHeapStep *step = &g_array_index (history->steps, HlHeapStep, i);

      hl_heap_history_foreach_change (history, step, HL_UP_TO_PEAK, write_rise, out);
      hl_heap_history_foreach_change (history, step, HL_AFTER_PEAK, write_fall, out);
      hl_pack_out_row (out, &hl_pack_heap_steps, step);
    }
}

static void
write_samples (Writer *self)
{
  const HlProfile *profile = self->profile;

  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      HlFrame frame = profile->frames[i];

      frame.file = index_path (self, hl_profile_get_string (profile, frame.file));
      hl_pack_out_row (self->out, &hl_pack_frames, &frame);
    }
  for (guint32 i = 0; i < profile->n_tracks; i++)
    {
      hl_pack_out_row (self->out, &hl_pack_tracks, &profile->tracks[i]);
      hl_profile_foreach_group (profile, &profile->tracks[i], 0, G_MAXUINT64, write_groups, self);
      if (profile->tracks[i].history != NULL)
        write_history (self->out, profile->tracks[i].history);
    }
  for (guint32 i = 0; i < profile->n_state_tracks; i++)
    {
      hl_pack_out_row (self->out, &hl_pack_state_tracks, &profile->state_tracks[i]);
      hl_state_track_foreach (&profile->state_tracks[i], 0, G_MAXUINT64, write_state, self->out);
    }
}

static void
write_profile (HlPackOut *out,
               const HlProfile *profile,
               const HlPackedFiles *files,
               GCancellable *cancellable)
{
  g_auto (HlIndexTable) paths = { 0 };
  g_autoptr (GPtrArray) functions = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);
  g_autofree guint8 *is_wanted = g_new0 (guint8, (gsize)profile->n_parts + 1);
  Writer self = { out, profile, files, cancellable, &paths, functions };

  write_heading (&self);
  write_events (&self);
  write_paths (&self);
  write_functions (&self);
  for (guint32 i = 0; i < profile->n_threads; i++)
    hl_pack_out_row (out, &hl_pack_threads, &profile->threads[i]);
  for (guint32 i = 0; i < profile->n_bytecode; i++)
    hl_pack_out_row (out, &hl_pack_bytecode, &profile->bytecode[i]);
  write_objects (&self);
  for (guint32 i = 0; i < profile->n_parts; i++)
    write_part (&self, i, is_wanted);
  write_samples (&self);
}

/* The stream keeps its own errors. */
static la_ssize_t
write_bytes (struct archive *archive, void *stream, const void *bytes, size_t length)
{
  fwrite (bytes, 1, length, stream);
  return (la_ssize_t)length;
}

/* Another thread compresses the text. */
typedef struct
{
  HlPipeline *pipeline;
  guint n_texts;
} Compressor;

static void
compress_text (gpointer text, gpointer archive)
{
  archive_write_data (archive, ((GString *)text)->str, ((GString *)text)->len);
}

static void
send_text (const char *text, gsize length, gpointer data)
{
  Compressor *self = data;
  GString *copy = self->n_texts < N_TEXTS_AT_ONCE
                      ? (self->n_texts++, g_string_new (NULL))
                      : g_string_truncate (hl_pipeline_receive (self->pipeline, NULL), 0);

  hl_pipeline_send (self->pipeline, g_string_append_len (copy, text, (gssize)length));
}

static void
end_compressor (Compressor *self)
{
  for (; self->n_texts > 0; self->n_texts--)
    g_string_free (hl_pipeline_receive (self->pipeline, NULL), TRUE);
  hl_pipeline_free (self->pipeline);
}

static gboolean
open_archive (struct archive *archive, const HlProfile *profile, FILE *stream)
{
  struct archive_entry *entry = archive_entry_new ();
  gboolean is_open;

  archive_entry_set_pathname (entry, MEMBER_NAME);
  archive_entry_set_mode (entry, AE_IFREG | 0644);
  archive_entry_set_mtime (entry, profile->modified, 0);
  is_open = archive_write_set_format_zip (archive) == ARCHIVE_OK
            && archive_write_set_options (archive, ZIP_OPTIONS) == ARCHIVE_OK
            && archive_write_set_bytes_in_last_block (archive, 1) == ARCHIVE_OK
            && archive_write_open (archive, stream, NULL, write_bytes, NULL) == ARCHIVE_OK
            && archive_write_header (archive, entry) == ARCHIVE_OK;
  archive_entry_free (entry);
  return is_open;
}

gboolean
hl_pack_write (const HlProfile *profile,
               const HlPackedFiles *files,
               FILE *stream,
               GCancellable *cancellable,
               GError **error)
{
  g_autoptr (GString) text = g_string_new (HL_PACK_MAGIC G_STRINGIFY (HL_PACK_VERSION) "\n");
  struct archive *archive = archive_write_new ();
  Compressor compressor = { 0 };
  HlPackOut out = { send_text, &compressor, text };
  gboolean is_written = open_archive (archive, profile, stream);

  if (is_written)
    {
      compressor.pipeline = hl_pipeline_new ("compress", compress_text, archive);
      write_profile (&out, profile, files, cancellable);
      if (profile->base != NULL)
        write_profile (&out, profile->base, files, cancellable);
      hl_pack_write_files (&out, files);
      g_string_append (text, HL_PACK_END "\n");
      hl_pack_out_flush (&out);
      end_compressor (&compressor);
      is_written = archive_write_close (archive) == ARCHIVE_OK && out.wordless == NULL;
    }
  /* A value that was given no word in hl-pack-tables.c would be lost. */
  if (!is_written)
    g_set_error (error, HL_ERROR, HL_ERROR_OUTPUT, _ ("%s cannot be packed (%s)"), profile->name,
                 out.wordless != NULL ? out.wordless->name : archive_error_string (archive) ?: "zip");
  archive_write_free (archive);
  return is_written && !g_cancellable_set_error_if_cancelled (cancellable, error);
}
