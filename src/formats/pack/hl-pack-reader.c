/* Reads the text in a pack; see docs/pack.md. It opens no other file. */

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "formats/hl-reader.h"
#include "formats/pack/hl-pack-builder.h"
#include "formats/pack/hl-pack-files-reader.h"
#include "profile/hl-restore.h"

#define HL_TYPE_PACK_READER (hl_pack_reader_get_type ())
G_DECLARE_FINAL_TYPE (HlPackReader, hl_pack_reader, HL, PACK_READER, HlReader)

struct _HlPackReader
{
  HlReader parent_instance;
  HlPackBuilder *runs[2]; /* the profile, and the older run of a file that held a comparison */
  HlPackedFiles *files;
  guint64 modified;
};

G_DEFINE_FINAL_TYPE (HlPackReader, hl_pack_reader, HL_TYPE_READER)

/* One pack being read. */
typedef struct
{
  HlPackReader *reader;
  HlPackIn in;
  HlPackBuilder *run;
  guint n_runs;
  HlFeatures features; /* of its first run */
  HlPackFilesReader files;
  gboolean does_not_fit;
} Pack;

#define MEMBER(name, Row) Row name;
typedef union
{
  HL_FOR_EACH_PROFILE_TABLE (MEMBER)
  HL_FOR_EACH_FILE_TABLE (MEMBER)
} Row;

static gboolean
hl_pack_reader_recognize (const char *head, gsize length)
{
  return g_str_has_prefix (head, HL_PACK_MAGIC);
}

static gboolean
begin_run (Pack *self, const HlProfileRow *row)
{
  HlPackReader *reader = self->reader;
  HlBuilder *builder = hl_reader_get_builder (HL_READER (reader));

  if (self->n_runs == G_N_ELEMENTS (reader->runs) || row->modified > HL_PACK_LATEST
      || (self->n_runs > 0 && ((self->features ^ row->features) & HL_HAS_SAMPLES)))
    return FALSE;
  if (self->run != NULL)
    hl_pack_builder_end_track (self->run, TRUE);
  self->features = row->features;
  reader->modified = reader->modified ?: row->modified;
  if (reader->runs[self->n_runs] == NULL)
    {
      builder = self->n_runs > 0 ? hl_builder_get_base (builder) : builder;
      reader->runs[self->n_runs] = hl_pack_builder_new (builder);
      hl_builder_restore_files (builder, hl_packed_files_ref (reader->files),
                                (GDestroyNotify)hl_packed_files_unref);
    }
  self->run = reader->runs[self->n_runs++];
  self->does_not_fit = !hl_pack_builder_fits (self->run, row);
  return !self->does_not_fit;
}

static gboolean
take_row (Pack *self, char *cells)
{
  const HlPackTable *table = self->in.table;
  Row row;

  if (table == NULL || !hl_pack_in_row (&self->in, cells, &row)
      || (table == &hl_pack_profile && !begin_run (self, &row.profile)) || self->run == NULL)
    return FALSE;

#define BUILD(name, Row)                                                                           \
  if (table == &hl_pack_##name)                                                                    \
    return hl_pack_build_##name (self->run, &row.name);
#define TAKE(name, Row)                                                                            \
  if (table == &hl_pack_##name)                                                                    \
    return hl_pack_take_##name (&self->files, &row.name);
  HL_FOR_EACH_PROFILE_TABLE (BUILD)
  HL_FOR_EACH_FILE_TABLE (TAKE)
  return FALSE;
}

static gboolean
take_heading (Pack *self, char *line)
{
#define LIST(name, Row) &hl_pack_##name,
  static const HlPackTable *const tables[]
      = { HL_FOR_EACH_PROFILE_TABLE (LIST) HL_FOR_EACH_FILE_TABLE (LIST) };
  const char *name = strsep (&line, "\t");

  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    if (g_str_equal (tables[i]->name, name))
      return hl_pack_in_heading (&self->in, tables[i], line);
  return FALSE;
}

/* A later row may refer to one that was not understood, so that ends the reading, with FALSE. */
static gboolean
read_tables (Pack *self, HlInput *input)
{
  HlBuilder *builder = hl_reader_get_builder (HL_READER (self->reader));
  gsize length;
  char *line;

  while (hl_input_next_line (input, &line, &length))
    {
      if (g_str_equal (line, HL_PACK_END))
        {
          /* The archive's checksum comes last. */
          while (hl_input_next_line (input, &line, &length))
            if (length > 0)
              hl_input_count_unread (input, HL_PACK_END, 1);
          return TRUE;
        }
      if (hl_input_ended_mid_line (input))
        break;
      if (length > 0 && !(*line == '\t' ? take_row (self, line + 1) : take_heading (self, line)))
        {
          hl_input_warn (input, builder, _ ("the pack is damaged; what came before was read"));
          return FALSE;
        }
    }
  if (hl_input_get_damage (input) == NULL)
    hl_input_warn (input, builder, _ ("the pack ends early; what came before was read"));
  return FALSE;
}

static gboolean
check_version (HlInput *input, GError **error)
{
  guint64 version;
  gsize length;
  char *line;

  if (!hl_input_next_line (input, &line, &length) || !g_str_has_prefix (line, HL_PACK_MAGIC)
      || !g_ascii_string_to_unsigned (line + strlen (HL_PACK_MAGIC), 10, 1, G_MAXUINT, &version,
                                      NULL))
    return hl_input_fail (input, error, HL_ERROR_DAMAGED, _ ("the pack is damaged"));
  return version <= HL_PACK_VERSION
         || hl_input_fail (input, error, HL_ERROR_UNKNOWN_FORMAT,
                           _ ("this pack is of version %u, and this Heatline reads up to version "
                              "%u. Open it with a newer Heatline"),
                           (guint)version, HL_PACK_VERSION);
}

/* People know it by its archive, not by the one file in that. */
static void
name_profile (HlBuilder *builder, HlInput *input)
{
  g_autofree char *archive = g_path_get_dirname (hl_input_get_name (input));
  g_autofree char *name = g_path_get_basename (archive);

  if (hl_input_get_path (input) == NULL && !g_str_equal (archive, "."))
    hl_builder_set_name (builder, name);
}

static gboolean
hl_pack_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlPackReader *self = HL_PACK_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  Pack pack = { self, .files = { self->files } };
  gboolean is_whole;

  if (!check_version (input, error))
    return FALSE;
  if (self->runs[0] == NULL)
    name_profile (builder, input);
  is_whole = read_tables (&pack, input);
  if (pack.run != NULL)
    hl_pack_builder_end_track (pack.run, is_whole);
  hl_pack_files_reader_clear (&pack.files);

  if (pack.does_not_fit)
    return hl_input_fail (input, error, HL_ERROR_MIXED_FORMATS,
                          _ ("packs of different kinds of profile cannot make one"));
  return (hl_builder_get_n_events (builder) > 0 && hl_builder_get_n_parts (builder) > 0)
         || hl_input_fail (input, error, HL_ERROR_DAMAGED, _ ("the pack is damaged"));
}

static gboolean
hl_pack_reader_finish (HlReader *reader, GError **error)
{
  hl_builder_set_modified (hl_reader_get_builder (reader),
                           (gint64)HL_PACK_READER (reader)->modified);
  return TRUE;
}

static void
hl_pack_reader_finalize (GObject *object)
{
  HlPackReader *self = HL_PACK_READER (object);

  for (gsize i = 0; i < G_N_ELEMENTS (self->runs); i++)
    g_clear_pointer (&self->runs[i], hl_pack_builder_free);
  hl_packed_files_unref (self->files);

  G_OBJECT_CLASS (hl_pack_reader_parent_class)->finalize (object);
}

static void
hl_pack_reader_class_init (HlPackReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_pack_reader_finalize;
  reader_class->format = "pack";
  reader_class->title = N_ ("Heatline pack");
  reader_class->recognize = hl_pack_reader_recognize;
  reader_class->read = hl_pack_reader_read;
  reader_class->finish = hl_pack_reader_finish;
}

static void
hl_pack_reader_init (HlPackReader *self)
{
  self->files = hl_packed_files_new ();
}
