#include "formats/pack/hl-pack-files-reader.h"

#include <string.h>

#include "base/hl-text.h"

/* That of a source file, whose every byte may have become a replacement character. */
#define LONGEST_TEXT (3 * (64 << 20) + 1)
#define MAX_SEGMENTS 1024

/* A text that was cut short has another checksum, and so is never shown. */
static void
end_text (HlPackFilesReader *self)
{
  if (self->text == NULL)
    return;
  hl_packed_files_take_text (self->files, hl_text_make_valid (self->text->str, -1));
  g_string_free (g_steal_pointer (&self->text), TRUE);
}

void
hl_pack_files_reader_clear (HlPackFilesReader *self)
{
  end_text (self);
  g_clear_pointer (&self->unwanted, hl_excerpt_free);
  g_clear_pointer (&self->places, g_array_unref);
}

gboolean
hl_pack_take_sources (HlPackFilesReader *self, const HlSourceRow *row)
{
  end_text (self);
  if (row->file == NULL || row->checksum == NULL || row->modified > HL_PACK_LATEST)
    return FALSE;
  self->source
      = hl_packed_files_add_source (self->files, row->file, row->checksum, (gint64)row->modified);
  return TRUE;
}

gboolean
hl_pack_take_text (HlPackFilesReader *self, const HlTextRow *row)
{
  self->text = g_string_append (self->text ?: g_string_new (NULL), row->text ?: "");
  return self->text->len <= LONGEST_TEXT;
}

gboolean
hl_pack_take_remarks (HlPackFilesReader *self, const HlRemark *row)
{
  const GArray *known = self->source != NULL ? self->source->remarks : NULL;
  g_autofree char *valid = hl_text_make_valid (row->text ?: "", -1);
  g_autoptr (GString) text = g_string_new (NULL);

  if (known != NULL && known->len > 0
      && hl_remark_compare (&g_array_index (known, HlRemark, known->len - 1), row) > 0)
    return FALSE;
  hl_text_append_printable (text, valid);
  if (known != NULL)
    hl_packed_source_add_remark (self->source, &(HlRemark){ row->line, row->kind, text->str });
  return TRUE;
}

gboolean
hl_pack_take_unoptimized (HlPackFilesReader *self, const HlUnoptimizedPlace *row)
{
  if (self->excerpt != NULL)
    hl_excerpt_add_unoptimized (self->excerpt, row);
  return self->excerpt != NULL;
}

gboolean
hl_pack_take_binaries (HlPackFilesReader *self, const HlBinaryRow *row)
{
  g_autofree char *name = NULL;
  HlExcerpt *known;

  if (row->object == NULL || row->name == NULL || row->modified > HL_PACK_LATEST)
    return FALSE;
  hl_pack_files_reader_clear (self);
  self->places = g_array_new (FALSE, FALSE, sizeof (guint32));

  /* Packs of one build add up. Of two builds, the first stands. */
  self->excerpt = known = g_hash_table_lookup (self->files->excerpts, row->object);
  if (known != NULL && g_strcmp0 (known->build_id, row->build_id) == 0
      && (row->build_id != NULL || known->modified == (gint64)row->modified))
    {
      g_array_set_size (known->segments, 0);
      return TRUE;
    }

  name = hl_text_make_valid (row->name, -1);
  self->excerpt = hl_excerpt_new ();
  self->excerpt->name = hl_excerpt_keep (self->excerpt, name);
  self->excerpt->build_id = hl_excerpt_keep (self->excerpt, row->build_id);
  self->excerpt->modified = (gint64)row->modified;
  self->excerpt->machine = row->machine;
  self->excerpt->is_movable = row->is_movable;
  if (known != NULL)
    self->unwanted = self->excerpt;
  else
    g_hash_table_insert (self->files->excerpts, g_strdup (row->object), self->excerpt);
  return TRUE;
}

gboolean
hl_pack_take_segments (HlPackFilesReader *self, const HlExcerptRange *row)
{
  if (self->excerpt == NULL || self->excerpt->segments->len == MAX_SEGMENTS)
    return FALSE;
  g_array_append_vals (self->excerpt->segments,
                       &(HlExcerptRange){ NULL, row->start, row->size, row->offset }, 1);
  return TRUE;
}

gboolean
hl_pack_take_symbols (HlPackFilesReader *self, const HlExcerptRange *row)
{
  if (self->excerpt == NULL || row->name == NULL)
    return FALSE;
  g_array_append_vals (
      self->excerpt->symbols,
      &(HlExcerptRange){ hl_excerpt_keep (self->excerpt, row->name), row->start, row->size }, 1);
  return TRUE;
}

gboolean
hl_pack_take_code (HlPackFilesReader *self, const HlAddressRow *row)
{
  gsize length = 0;
  g_autofree guint8 *bytes = row->bytes != NULL ? g_base64_decode (row->bytes, &length) : NULL;

  if (self->excerpt == NULL || length != HL_EXCERPT_BLOCK || row->address % HL_EXCERPT_BLOCK != 0)
    return FALSE;
  memcpy (hl_excerpt_add_block (self->excerpt, row->address), bytes, length);
  return TRUE;
}

gboolean
hl_pack_take_places (HlPackFilesReader *self, const HlPlaceRow *row)
{
  g_autofree char *name = row->function != NULL ? hl_text_make_valid (row->function, -1) : NULL;
  HlSourceFunction function = { name, row->function_file };
  gboolean is_inlined = row->caller != HL_NONE;
  HlSourceFrame frame
      = { is_inlined || name != NULL || function.file != NULL ? &function : NULL, row->file,
          row->file != NULL && row->line <= HL_MAX_SOURCE_LINE ? row->line : 0 };
  guint32 place;

  if (self->excerpt == NULL || (is_inlined && row->caller >= self->places->len))
    return FALSE;
  place = hl_excerpt_add_place (
      self->excerpt, is_inlined ? g_array_index (self->places, guint32, row->caller) : HL_NONE,
      &frame);
  g_array_append_val (self->places, place);
  return TRUE;
}

gboolean
hl_pack_take_addresses (HlPackFilesReader *self, const HlAddressRow *row)
{
  if (self->excerpt == NULL || row->place >= self->places->len)
    return FALSE;
  hl_excerpt_set_place (self->excerpt, row->address,
                        g_array_index (self->places, guint32, row->place));
  return TRUE;
}
