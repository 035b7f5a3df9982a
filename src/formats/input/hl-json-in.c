/* The input is cut into pieces at commas. YAJL parses several of them at once, while the reader
 * takes the tokens of an earlier one. */

#include "formats/input/hl-json-in.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-memory.h"
#include "base/hl-pipeline.h"
#include "formats/input/hl-json-place.h"

/* A piece and its tokens should stay in a core's cache. */
#define PIECE_LENGTH ((gsize)96 << 10)
#define N_PIECES 10
#define INDEXES_AT_ONCE 256

G_STATIC_ASSERT (HL_JSON_MAX_DEPTH < HL_JSON_PLACE_ROOM && HL_SCAN_WINDOW <= HL_INPUT_PADDING);

typedef struct
{
  HlJsonIn cursor;
  HlInput *input; /* NULL for a text in memory */
  gboolean has_more;
  gboolean ends_endless;
  const char *bytes; /* what is left of its last chunk */
  const char *end;
  HlJsonPlace place;
  HlPipeline *pipeline;
  HlJsonPiece pieces[N_PIECES];
  guint64 n_sent;
  guint64 n_received;
  HlJsonPiece *piece; /* whose tokens are being taken; may be NULL */
  char *kept;         /* the tokens of an earlier piece, for the sake of the last key */
  gsize kept_room;
  guint64 offset; /* these three are as of the end of that piece */
  guint depth;
  HlJsonFault fault;
} Stream;

static const char no_tokens[8] = { [7] = HL_JSON_NO_MORE };
static const gint64 small_scales[] = { 1, 10, 100, 1000 };

static gboolean
is_endless (const HlJsonPiece *piece)
{
  return piece->text->len > PIECE_LENGTH + HL_MAX_LINE_LENGTH;
}

static void
parse_piece (gpointer piece, gpointer data)
{
  hl_json_piece_parse (piece);
}

HlJsonIn *
hl_json_in_new (HlInput *input)
{
  Stream *self = g_new0 (Stream, 1);

  self->cursor.at = no_tokens;
  self->input = input;
  self->has_more = input != NULL;
  self->pipeline = hl_pipeline_new_parallel ("json-tokens", parse_piece, NULL);
  for (guint i = 0; i < N_PIECES; i++)
    hl_json_piece_init (&self->pieces[i]);
  return &self->cursor;
}

static gsize
measure_mark (const char *text, gsize length)
{
  return length >= 3 && memcmp (text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

HlJsonIn *
hl_json_in_new_for_text (const char *text, gsize length)
{
  Stream *self = (Stream *)hl_json_in_new (NULL);

  self->offset = measure_mark (text, length);
  g_string_append_len (self->pieces->text, text + self->offset, (gssize)(length - self->offset));
  hl_pipeline_send (self->pipeline, &self->pieces[self->n_sent++]);
  return &self->cursor;
}

void
hl_json_in_free (HlJsonIn *cursor)
{
  Stream *self = (Stream *)cursor;

  hl_pipeline_free (self->pipeline);
  for (guint i = 0; i < N_PIECES; i++)
    hl_json_piece_clear (&self->pieces[i]);
  g_free (self->kept);
  g_free (self);
}

static gboolean
has_bytes (Stream *self)
{
  gboolean is_first = self->bytes == NULL;
  gsize length;

  if (self->bytes != self->end)
    return TRUE;
  if (!hl_input_next_bytes (self->input, (const guint8 **)&self->bytes, &length))
    return FALSE;
  self->end = self->bytes + length;
  if (is_first)
    self->bytes += self->offset = measure_mark (self->bytes, length);
  return TRUE;
}

static void
send_piece (Stream *self)
{
  HlJsonPiece *piece = &self->pieces[self->n_sent % N_PIECES];
  const char *cut = NULL;

  if (self->n_sent++ > 0)
    hl_json_place_describe (&self->place, piece->lead);
  g_string_truncate (piece->text, 0);
  while (cut == NULL && !is_endless (piece) && has_bytes (self))
    {
      const char *start = self->bytes;
      gsize lack = PIECE_LENGTH - MIN (piece->text->len, PIECE_LENGTH);

      cut = hl_json_place_advance (&self->place, start,
                                   start + MIN (lack, (gsize)(self->end - start)), self->end);
      self->bytes = cut ?: self->end;
      g_string_append_len (piece->text, start, self->bytes - start);
    }
  self->has_more = cut != NULL;
  self->ends_endless = cut == NULL && is_endless (piece);
  hl_pipeline_send (self->pipeline, piece);
}

static void
keep_last_key (Stream *self)
{
  HlJsonPiece *piece = self->piece;
  char *tokens = piece->tokens;
  gsize room = piece->room;

  if ((guintptr)self->cursor.key - (guintptr)tokens >= room)
    return;
  piece->tokens = self->kept;
  piece->room = self->kept_room;
  self->kept = tokens;
  self->kept_room = room;
}

static gboolean
receive_piece (Stream *self)
{
  if (self->piece != NULL)
    keep_last_key (self);
  self->piece = NULL;
  self->cursor.at = no_tokens;
  if (self->fault != HL_JSON_SOUND)
    return FALSE;
  while (self->has_more && self->n_sent - self->n_received < N_PIECES)
    send_piece (self);
  if ((self->piece = hl_pipeline_receive (self->pipeline, NULL)) == NULL)
    return FALSE;
  self->n_received++;
  self->cursor.at = self->piece->tokens;
  self->offset += self->piece->n_parsed;
  self->depth = self->piece->depth;
  self->fault = self->piece->fault;
  if (self->fault == HL_JSON_SOUND && self->ends_endless && self->n_received == self->n_sent)
    self->fault = HL_JSON_TOO_LONG;
  return TRUE;
}

HlJsonToken
hl_json_in_refill (HlJsonIn *self)
{
  while (hl_json_token_get_kind (self->at) == HL_JSON_NO_MORE && !self->is_cut)
    self->is_cut = !receive_piece ((Stream *)self);
  return hl_json_token_get_kind (self->at);
}

gboolean
hl_json_head_has_key (const char *head, gsize length, guint depth, const char *key)
{
  g_autofree char *quoted = g_strconcat ("\"", key, "\"", NULL);
  const char *at = head + strspn (head, " \t\r\n"), *found;
  HlJsonPlace place = { 0 };

  if (*at != '{' && *at != '[')
    return FALSE;
  while ((found = memmem (at, head + length - at, quoted, strlen (quoted))) != NULL)
    {
      found += strlen (quoted);
      hl_json_place_advance (&place, at, found, found);
      if (!place.is_in_string && place.depth == depth && found[strspn (found, " \t\r\n")] == ':')
        return TRUE;
      at = found;
    }
  return FALSE;
}

void
hl_json_in_skip_any (HlJsonIn *self)
{
  guint depth = 0;

  do
    {
      HlJsonToken token = hl_json_in_peek (self);

      if (token == HL_JSON_NO_MORE)
        return;
      if (token <= HL_JSON_LONG_TEXT)
        hl_json_in_take_text (self);
      else
        {
          depth = token == HL_JSON_END ? depth - 1 : depth + 1;
          self->at += sizeof (guint64);
        }
    }
  while (depth > 0);
}

double
hl_json_in_double (HlJsonIn *self, double otherwise)
{
  const char *text = hl_json_in_text (self), *at = text;
  double number = 0, scale = 1;

  /* Up to 15 digits and their scale are exact, so the quotient is rounded as by strtod (). */
  for (; g_ascii_isdigit (*at) && at - text < 15; at++)
    number = 10 * number + (*at - '0');
  if (*at == '.')
    for (at++; g_ascii_isdigit (*at) && at - text < 15; at++)
      {
        number = 10 * number + (*at - '0');
        scale *= 10;
      }
  number = *at == '\0' ? number / scale : g_ascii_strtod (text, (char **)&at);
  return at > text && *at == '\0' && isfinite (number) ? number : otherwise;
}

/* A double would lose the nanoseconds of a time since 1970. */
gint64
hl_json_scale (const char *text, int digits)
{
  const char *start = text + (*text == '-'), *at = start;
  gint64 n_wanted, number = 0;

  while (*at >= '0' && *at <= '9' && at - start < 15)
    number = 10 * number + (*at++ - '0');
  if (*at == '\0' && digits <= 3)
    return (*text == '-' ? -number : number) * small_scales[digits];

  for (number = 0; g_ascii_isdigit (*at);)
    at++;
  n_wanted = at - start + digits;
  for (at += *at == '.'; g_ascii_isdigit (*at);)
    at++;
  if (*at == 'e' || *at == 'E')
    {
      gint64 exponent = g_ascii_strtoll (at + 1, NULL, 10);

      n_wanted += CLAMP (exponent, -1000, 1000);
    }

  for (gint64 i = 0; i <= n_wanted; i++)
    {
      int digit;

      start += start < at && *start == '.';
      digit = start < at ? *start++ - '0' : 0;
      if (i == n_wanted)
        number += digit >= 5;
      else if (number >= HL_JSON_LARGEST / 10)
        return *text == '-' ? -HL_JSON_LARGEST : HL_JSON_LARGEST;
      else
        number = 10 * number + digit;
    }
  return *text == '-' ? -number : number;
}

void
hl_json_in_numbers (HlJsonIn *self, int digits, GArray *numbers)
{
  numbers->len = 0;
  hl_json_in_foreach_item (self)
    *hl_array_push (numbers, gint64) = hl_json_in_scaled (self, digits);
}

/* Such arrays are most of some files, so plain numbers are taken in a loop of their own. */
void
hl_json_in_append_indexes (HlJsonIn *self, GArray *indexes)
{
  hl_json_in_foreach_item (self)
    {
      guint n = indexes->len;
      guint32 *items = (guint32 *)(gpointer)g_array_set_size (indexes, n + INDEXES_AT_ONCE)->data;
      const char *at;
      gint64 number;

      items[n++] = hl_json_in_index (self);
      for (at = self->at; n < indexes->len && hl_json_read_digits (at, &number);
           at += sizeof (guint64))
        items[n++] = (guint32)number;
      self->at = at;
      indexes->len = n;
    }
}

char *
hl_json_in_find_damage (HlJsonIn *cursor, guint spare_depth)
{
  Stream *self = (Stream *)cursor;
  g_autofree char *offset = NULL;
  const char *const faults[] = {
    [HL_JSON_SOUND] = _ ("the file ends early, at byte %s"),
    [HL_JSON_DAMAGED] = _ ("the JSON is damaged at byte %s; what came before was read"),
    [HL_JSON_TOO_DEEP]
    = _ ("at byte %s, values are nested more than 4,000 deep; what came before was read"),
    [HL_JSON_TOO_LONG] = _ ("at byte %s, a text is longer than 16 MiB; what came before was read"),
  };

  while (hl_json_in_next_item (cursor))
    hl_json_in_skip (cursor);
  offset = g_strdup_printf ("%" G_GUINT64_FORMAT, self->offset);
  return self->fault != HL_JSON_SOUND || (cursor->is_cut && self->depth > spare_depth)
             ? g_strdup_printf (faults[self->fault], offset)
             : NULL;
}

void
hl_json_in_finish (HlJsonIn *self, HlBuilder *builder, guint spare_depth)
{
  g_autofree char *damage = hl_json_in_find_damage (self, spare_depth);

  if (damage != NULL)
    hl_input_warn (((Stream *)self)->input, builder, "%s", damage);
}
