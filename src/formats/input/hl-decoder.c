#include "formats/input/hl-decoder.h"

#include <archive.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <string.h>
#include <zlib.h>

#include "base/hl-error.h"

#define BUFFER_SIZE (64 << 10)
#define LONGEST_MAGIC 10
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

typedef struct _Layer Layer;

typedef struct
{
  const char *name;
  const char *magic;
  gsize magic_length;
  gsize (*read) (Layer *self, guint8 *buffer, gsize size);
  int (*enable_filter) (struct archive *archive);
} Coding;

/* Decodes the layer below it. The lowest has no coding, and reads the source. */
struct _Layer
{
  HlDecoder *decoder;
  const Coding *coding;
  Layer *below;
  gboolean has_ended;

  z_stream *inflater;
  struct archive *archive;
  GConverter *converter;

  /* Decoded, but not yet taken. */
  gsize start;
  gsize end;
  guint8 *bytes;
};

struct _HlDecoder
{
  HlReadFunc read;
  gpointer source;
  guint nesting;
  Layer *top; /* NULL until the first read */
  GError *error;
};

const char *const hl_decoder_suffixes[] = { "", ".gz", ".zst", ".xz", ".bz2", NULL };

/* The first fault is the cause of those in the layers above it. */
static GError **
get_error_place (HlDecoder *self)
{
  return self->error == NULL ? &self->error : NULL;
}

static void
end_damaged (Layer *self, gboolean is_cut)
{
  self->has_ended = TRUE;
  g_set_error (get_error_place (self->decoder), HL_ERROR, HL_ERROR_DAMAGED,
               /* Translators: a compression or an encoding, such as gzip */
               is_cut ? _ ("the %s data ends early, so costs are missing")
                      /* Translators: a compression, such as gzip */
                      : _ ("the %s data is damaged, so costs are missing"),
               self->coding->name);
}

static gsize
decode (Layer *self, guint8 *buffer, gsize size)
{
  HlDecoder *decoder = self->decoder;
  gsize length;

  if (self->has_ended)
    return 0;
  length = self->coding != NULL
               ? self->coding->read (self, buffer, size)
               : decoder->read (decoder->source, buffer, size, get_error_place (decoder));
  self->has_ended |= length == 0;
  return length;
}

/* How many bytes wait in the layer: at least WANTED, which is small, unless it has ended. */
static gsize
look_ahead (Layer *self, gsize wanted)
{
  if (self->end - self->start < wanted)
    {
      memmove (self->bytes, self->bytes + self->start, self->end - self->start);
      self->end -= self->start;
      self->start = 0;
      while (self->end < wanted && !self->has_ended)
        self->end += decode (self, self->bytes + self->end, BUFFER_SIZE - self->end);
    }
  return self->end - self->start;
}

static gboolean
comes_next (Layer *self, const Coding *coding)
{
  return look_ahead (self, LONGEST_MAGIC) >= coding->magic_length
         && memcmp (self->bytes + self->start, coding->magic, coding->magic_length) == 0;
}

/* libarchive would neither check gzip's sum nor hand over all that precedes a cut. */
static gsize
read_gzip (Layer *self, guint8 *buffer, gsize size)
{
  Layer *below = self->below;
  z_stream *stream = self->inflater;

  if (stream == NULL)
    {
      stream = self->inflater = g_new0 (z_stream, 1);
      inflateInit2 (stream, MAX_WBITS + 16);
    }

  stream->next_out = buffer;
  stream->avail_out = (uInt)MIN (size, G_MAXUINT);
  while (stream->next_out == buffer && !self->has_ended)
    {
      int code;

      stream->avail_in = (uInt)look_ahead (below, 1);
      stream->next_in = below->bytes + below->start;
      code = inflate (stream, Z_NO_FLUSH);
      below->start = below->end - stream->avail_in;

      if (code == Z_STREAM_END && comes_next (below, self->coding))
        inflateReset (stream);
      else if (code == Z_STREAM_END)
        self->has_ended = TRUE;
      else if (code != Z_OK)
        end_damaged (self, code == Z_BUF_ERROR);
    }
  return (gsize)(stream->next_out - buffer);
}

static la_ssize_t
feed_archive (struct archive *archive, void *layer, const void **bytes)
{
  Layer *below = layer;
  gsize length = look_ahead (below, 1);

  *bytes = below->bytes + below->start;
  below->start = below->end;
  return (la_ssize_t)length;
}

static gsize
read_filtered (Layer *self, guint8 *buffer, gsize size)
{
  struct archive_entry *entry;
  la_ssize_t length = -1;
  int code = ARCHIVE_OK;

  if (self->archive == NULL)
    {
      self->archive = archive_read_new ();
      self->coding->enable_filter (self->archive);
      archive_read_support_format_raw (self->archive);
      archive_read_support_format_empty (self->archive);
      code = archive_read_open (self->archive, self->below, NULL, feed_archive, NULL);
      if (code == ARCHIVE_OK)
        code = archive_read_next_header (self->archive, &entry);
      /* A header that libarchive does not take would be passed through as it is. */
      if (archive_filter_count (self->archive) < 2)
        code = ARCHIVE_FATAL;
    }

  if (code == ARCHIVE_EOF)
    return 0;
  /* A call that fails drops what it has gathered, so each asks for little. */
  if (code == ARCHIVE_OK)
    length = archive_read_data (self->archive, buffer, MIN (size, BUFFER_SIZE));
  if (length < 0)
    end_damaged (self, self->below->has_ended);
  return (gsize)MAX (length, 0);
}

static gsize
read_utf16 (Layer *self, guint8 *buffer, gsize size)
{
  Layer *below = self->below;
  gsize available = look_ahead (below, 4);
  g_autoptr (GError) error = NULL;
  gsize n_read = 0, n_written = 0;

  if (self->converter == NULL)
    self->converter = (GConverter *)g_charset_converter_new ("UTF-8", self->coding->name,
                                                             get_error_place (self->decoder));
  if (self->converter == NULL || available == 0)
    return 0;

  if (g_converter_convert (self->converter, below->bytes + below->start, available, buffer, size,
                           G_CONVERTER_NO_FLAGS, &n_read, &n_written, &error)
      != G_CONVERTER_ERROR)
    {
      below->start += n_read;
      return n_written;
    }
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    {
      end_damaged (self, TRUE);
      return 0;
    }

  /* Half a surrogate pair. */
  below->start += 2;
  memcpy (buffer, REPLACEMENT_CHARACTER, sizeof REPLACEMENT_CHARACTER - 1);
  return sizeof REPLACEMENT_CHARACTER - 1;
}

#define MAGIC(bytes) bytes, sizeof (bytes) - 1

static const Coding codings[] = {
  { "gzip", MAGIC ("\x1f\x8b"), read_gzip },
  { "zstd", MAGIC ("\x28\xb5\x2f\xfd"), read_filtered, archive_read_support_filter_zstd },
  /* pzstd begins with a frame to be skipped. */
  { "zstd", MAGIC ("\x50\x2a\x4d\x18"), read_filtered, archive_read_support_filter_zstd },
  { "xz", MAGIC ("\xfd\x37zXZ\0"), read_filtered, archive_read_support_filter_xz },
  { "bzip2", MAGIC ("BZh"), read_filtered, archive_read_support_filter_bzip2 },
  { "UTF-16LE", MAGIC ("\xff\xfe"), read_utf16 },
  { "UTF-16BE", MAGIC ("\xfe\xff"), read_utf16 },
};

/* Text may begin with "BZh" too. After the block size comes the mark of a block or of the end. */
static gboolean
has_bzip2_block (const Layer *self)
{
  return self->end >= LONGEST_MAGIC
         && (memcmp (self->bytes + 4, "1AY&SY", 6) == 0
             || memcmp (self->bytes + 4, "\x17rE8P\x90", 6) == 0);
}

static const Coding *
recognize (Layer *layer)
{
  for (const Coding *coding = codings; coding < codings + G_N_ELEMENTS (codings); coding++)
    if (comes_next (layer, coding)
        && (coding->enable_filter != archive_read_support_filter_bzip2 || has_bzip2_block (layer)))
      return coding;
  return NULL;
}

static void
push_layer (HlDecoder *self, const Coding *coding)
{
  Layer layer = { self, coding, self->top, .bytes = g_malloc (BUFFER_SIZE) };

  self->top = g_memdup2 (&layer, sizeof layer);
}

static void
push_layers (HlDecoder *self)
{
  const Coding *coding;

  push_layer (self, NULL);
  while ((coding = recognize (self->top)) != NULL)
    {
      push_layer (self, coding);
      if (coding->read == read_utf16)
        return;
      if (++self->nesting > HL_MAX_NESTING)
        {
          hl_decoder_refuse_nesting (get_error_place (self));
          self->top->has_ended = TRUE;
        }
    }
}

HlDecoder *
hl_decoder_new (HlReadFunc read, gpointer source, guint nesting)
{
  return g_memdup2 (&(HlDecoder){ read, source, nesting }, sizeof (HlDecoder));
}

void
hl_decoder_free (HlDecoder *self)
{
  while (self->top != NULL)
    {
      g_autofree Layer *layer = self->top;

      self->top = layer->below;
      if (layer->inflater != NULL)
        inflateEnd (layer->inflater);
      g_free (layer->inflater);
      g_clear_pointer (&layer->archive, archive_read_free);
      g_clear_object (&layer->converter);
      g_free (layer->bytes);
    }
  g_clear_error (&self->error);
  g_free (self);
}

gsize
hl_decoder_read (HlDecoder *self, void *buffer, gsize size)
{
  guint8 *next = buffer, *end = next + size;
  Layer *top;

  if (self->top == NULL)
    push_layers (self);
  top = self->top;

  while (next < end && (top->start < top->end || !top->has_ended))
    if (top->start == top->end && end - next >= BUFFER_SIZE)
      next += decode (top, next, (gsize)(end - next));
    else
      {
        gsize length = look_ahead (top, 1);

        length = MIN (length, (gsize)(end - next));
        memcpy (next, top->bytes + top->start, length);
        top->start += length;
        next += length;
      }
  return size - (gsize)(end - next);
}

const GError *
hl_decoder_get_error (HlDecoder *self)
{
  return self->error;
}

gboolean
hl_decoder_is_plain (HlDecoder *self)
{
  return self->top->below == NULL;
}

guint
hl_decoder_get_nesting (HlDecoder *self)
{
  return self->nesting;
}

void
hl_decoder_refuse_nesting (GError **error)
{
  g_set_error (error, HL_ERROR, HL_ERROR_LIMIT,
               _ ("archives and compressions are nested deeper than the limit of %d"),
               HL_MAX_NESTING);
}

void
hl_decoder_cut_suffix (char *name)
{
  char *dot = strrchr (name, '.');

  if (dot != NULL && g_strv_contains (hl_decoder_suffixes, dot))
    *dot = '\0';
}
