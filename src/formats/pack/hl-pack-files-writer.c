/* The tables of a pack's sources and code. */

#include "formats/pack/hl-pack-tables.h"
#include "formats/pack/hl-pack-writer.h"

/* In characters. A minified script's line may be longer than the limit for one of ours. */
#define LONGEST_PIECE 65536

/* In order, so that packing twice gives the same file. */
static GList *
list_keys (GHashTable *table)
{
  return g_list_sort (g_hash_table_get_keys (table), (GCompareFunc)strcmp);
}

static void
write_text (HlPackOut *out, const char *text)
{
  do
    {
      const char *end = text;
      g_autofree char *piece = NULL;

      for (guint n = 0; n < LONGEST_PIECE && *end != '\0' && (end == text || end[-1] != '\n'); n++)
        end = g_utf8_next_char (end);
      piece = g_strndup (text, end - text);
      hl_pack_out_row (out, &hl_pack_text, &(HlTextRow){ piece });
      text = end;
    }
  while (*text != '\0');
}

static void
write_sources (HlPackOut *out, const HlPackedFiles *files)
{
  g_autoptr (GList) names = list_keys (files->sources);
  g_autoptr (GHashTable) written = g_hash_table_new (NULL, NULL);

  for (GList *name = names; name != NULL; name = name->next)
    {
      const HlPackedSource *source = g_hash_table_lookup (files->sources, name->data);
      char *text = g_hash_table_lookup (files->texts, source->checksum);

      hl_pack_out_row (
          out, &hl_pack_sources,
          &(HlSourceRow){ name->data, source->checksum, (guint64)MAX (source->modified, 0) });
      if (text != NULL && g_hash_table_add (written, text))
        write_text (out, text);
      for (guint i = 0; text != NULL && i < source->remarks->len; i++)
        hl_pack_out_row (out, &hl_pack_remarks, &g_array_index (source->remarks, HlRemark, i));
    }
}

static void
write_excerpt (HlPackOut *out, const char *object, const HlExcerpt *excerpt)
{
  hl_pack_out_row (out, &hl_pack_binaries,
                   &(HlBinaryRow){ object, excerpt->name, excerpt->build_id,
                                   (guint64)MAX (excerpt->modified, 0), excerpt->machine,
                                   excerpt->is_movable });
  for (guint i = 0; i < excerpt->segments->len; i++)
    hl_pack_out_row (out, &hl_pack_segments, &g_array_index (excerpt->segments, HlExcerptRange, i));
  for (guint i = 0; i < excerpt->symbols->len; i++)
    hl_pack_out_row (out, &hl_pack_symbols, &g_array_index (excerpt->symbols, HlExcerptRange, i));
  for (guint32 i = 0; i < excerpt->blocks.size; i++)
    {
      g_autofree char *bytes
          = g_base64_encode (excerpt->code->data + (gsize)i * HL_EXCERPT_BLOCK, HL_EXCERPT_BLOCK);

      hl_pack_out_row (out, &hl_pack_code,
                       &(HlAddressRow){ excerpt->blocks.keys[i].first, .bytes = bytes });
    }
  for (guint i = 0; i < excerpt->places->len; i++)
    {
      const HlExcerptPlace *place = &g_array_index (excerpt->places, HlExcerptPlace, i);
      const HlSourceFunction *function = place->frame.function ?: &(HlSourceFunction){ 0 };

      hl_pack_out_row (out, &hl_pack_places,
                       &(HlPlaceRow){ place->caller, place->frame.line, place->frame.file,
                                      function->name, function->file });
    }
  for (guint i = 0; i < excerpt->unoptimized->len; i++)
    hl_pack_out_row (out, &hl_pack_unoptimized,
                     &g_array_index (excerpt->unoptimized, HlUnoptimizedPlace, i));
  for (guint32 i = 0; i < excerpt->addresses.size; i++)
    hl_pack_out_row (out, &hl_pack_addresses,
                     &(HlAddressRow){ excerpt->addresses.keys[i].first,
                                      g_array_index (excerpt->innermost, guint32, i) });
}

void
hl_pack_write_files (HlPackOut *out, const HlPackedFiles *files)
{
  g_autoptr (GList) objects = list_keys (files->excerpts);

  write_sources (out, files);
  for (GList *object = objects; object != NULL; object = object->next)
    write_excerpt (out, object->data, g_hash_table_lookup (files->excerpts, object->data));
}
