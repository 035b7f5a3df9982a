#include "formats/symbian/hl-symbian-container.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/hl-error.h"

#define MAGIC "Bappea_"
/* A stream opens with a length byte and then the magic. */
#define SAMPLES_MAGIC MAGIC "GPP"
#define OPENING_LENGTH (1 + sizeof SAMPLES_MAGIC - 1)
#define N_IDS 256
#define GPP_ID 1
#define GFC_ID 2
#define ITT_ID 3
#define IDS_PER_CPU 20
/* Streams are kept whole, since the binaries that name a sample can be listed after it. */
#define MAX_KEPT_MIB 512

/* A chunk is three bytes of length, a stream id and the payload. */
typedef struct
{
  guint8 header[4];
  guint header_length;
  gsize payload_left;
} Walk;

/* Takes the next piece of payload off BYTES. FALSE once they are used up. */
static gboolean
walk_next (Walk *walk, const guint8 **bytes, gsize *length, const guint8 **piece, gsize *size)
{
  while (*length > 0 && walk->payload_left == 0)
    {
      walk->header[walk->header_length++] = *(*bytes)++;
      --*length;
      if (walk->header_length == sizeof walk->header)
        {
          walk->payload_left = walk->header[0] | walk->header[1] << 8 | walk->header[2] << 16;
          walk->header_length = 0;
        }
    }

  *piece = *bytes;
  *size = MIN (*length, walk->payload_left);
  *bytes += *size;
  *length -= *size;
  walk->payload_left -= *size;
  return *size > 0;
}

static guint8
walk_get_id (const Walk *walk)
{
  return walk->header[3];
}

/* How a stream starts: a length, and its title. */
typedef struct
{
  guint8 bytes[OPENING_LENGTH];
  guint8 length;
} Opening;

/* Adds PIECE to what is known, and tells whether the title starts with TEXT. */
static gboolean
opens_with (Opening *self, const guint8 *piece, gsize size, const char *text)
{
  size = MIN (size, OPENING_LENGTH - self->length);
  memcpy (self->bytes + self->length, piece, size);
  self->length += size;
  return memcmp (self->bytes + 1, text, strlen (text)) == 0;
}

gboolean
hl_symbian_container_recognize (const guint8 *head, gsize length)
{
  Opening openings[N_IDS] = { { { 0 } } };
  Walk walk = { { 0 } };
  const guint8 *piece;
  gsize size;

  while (walk_next (&walk, &head, &length, &piece, &size))
    if (opens_with (&openings[walk_get_id (&walk)], piece, size, MAGIC))
      return TRUE;
  return FALSE;
}

gboolean
hl_symbian_container_read (HlSymbianContainer *self,
                           HlInput *input,
                           HlBuilder *builder,
                           GError **error)
{
  GByteArray *streams[N_IDS] = { NULL };
  Walk walk = { { 0 } };
  Opening openings[N_IDS] = { { { 0 } } };
  gsize kept = 0;
  const guint8 *bytes;
  const guint8 *piece;
  gsize length;
  gsize size;

  for (guint cpu = 0; cpu < HL_SYMBIAN_MAX_CPUS; cpu++)
    streams[GPP_ID + cpu * IDS_PER_CPU] = self->gpp[cpu] = g_byte_array_new ();
  streams[GFC_ID] = self->gfc = g_byte_array_new ();
  streams[ITT_ID] = self->itt = g_byte_array_new ();

  while (hl_input_next_bytes (input, &bytes, &length))
    while (walk_next (&walk, &bytes, &length, &piece, &size))
      {
        GByteArray *stream = streams[walk_get_id (&walk)];

        /* Other streams hold no samples, unless they are those of an unknown CPU. */
        if (stream == NULL
            && opens_with (&openings[walk_get_id (&walk)], piece, size, SAMPLES_MAGIC)
            && walk.payload_left == 0)
          hl_input_count_unread (input, "GPP", 1);
        if (stream == NULL)
          continue;
        kept += size;
        if (kept >= (gsize)MAX_KEPT_MIB << 20)
          return hl_input_fail (input, error, HL_ERROR_LIMIT,
                                _ ("the samples in a PIProfiler file may take at most %d MiB"),
                                MAX_KEPT_MIB);
        g_byte_array_append (stream, piece, size);
      }

  if (walk.header_length > 0 || walk.payload_left > 0)
    hl_input_warn (input, builder, _ ("the file ends inside a chunk, so it was cut short"));
  return TRUE;
}

void
hl_symbian_container_clear (HlSymbianContainer *self)
{
  for (guint cpu = 0; cpu < HL_SYMBIAN_MAX_CPUS; cpu++)
    g_clear_pointer (&self->gpp[cpu], g_byte_array_unref);
  g_clear_pointer (&self->gfc, g_byte_array_unref);
  g_clear_pointer (&self->itt, g_byte_array_unref);
}
