#include "formats/input/hl-json-tokens.h"

#include <yajl/yajl_parse.h>

#include "formats/input/hl-json-repair.h"

#define WORD sizeof (guint64)
/* A text of up to this length is copied without looking at its length. */
#define QUICK_COPY 32
/* What one token may write, unless it is a longer text. */
#define MARGIN (3 * WORD + QUICK_COPY)
#define PREFETCH_DISTANCE 1024

typedef struct
{
  char *out;
  const char *limit; /* MARGIN before the end of the room */
  guintptr start;    /* of the text, after which QUICK_COPY bytes can be read */
  gsize length;
  guint depth;
  HlJsonPiece *piece;
} Listing;

void
hl_json_piece_init (HlJsonPiece *self)
{
  *self = (HlJsonPiece){ g_string_new (NULL), g_string_new (NULL) };
}

void
hl_json_piece_clear (HlJsonPiece *self)
{
  g_string_free (self->lead, TRUE);
  g_string_free (self->text, TRUE);
  g_free (self->tokens);
}

static inline void
store_word (char *out, guint64 word)
{
  word = GUINT64_TO_LE (word);
  memcpy (out, &word, WORD);
}

static inline void
store_token (Listing *self, HlJsonToken kind, guint64 rest)
{
  store_word (self->out, (guint64)kind << 56 | rest);
  self->out += WORD;
}

static void
make_room (Listing *self, gsize used, gsize length)
{
  HlJsonPiece *piece = self->piece;

  if (piece->tokens == NULL || used + length + MARGIN > piece->room)
    piece->tokens = g_realloc (piece->tokens, piece->room = 2 * (used + length + MARGIN));
  self->out = piece->tokens + used;
  self->limit = piece->tokens + piece->room - MARGIN;
}

G_GNUC_NO_INLINE static int
add_any_text (Listing *self, const char *text, gsize length)
{
  make_room (self, self->out - self->piece->tokens, length);
  if (length >= WORD)
    store_token (self, HL_JSON_LONG_TEXT, length);
  store_word (self->out + (length & ~(WORD - 1)), 0);
  memcpy (self->out, text, length);
  self->out += hl_json_pad_length (length);
  return TRUE;
}

/* YAJL points into the text, or into a buffer of its own for a string with escapes. */
static int
add_text (void *data, const char *text, size_t length)
{
  Listing *self = data;
  char *out = self->out;

  if (G_UNLIKELY (out > self->limit || (guintptr)text - self->start >= self->length
                  || length >= QUICK_COPY))
    return add_any_text (self, text, length);
  __builtin_prefetch (text + PREFETCH_DISTANCE);
  if (length >= WORD)
    {
      store_word (out, (guint64)HL_JSON_LONG_TEXT << 56 | length);
      memcpy (out += WORD, text, QUICK_COPY);
      out += length & ~(WORD - 1);
      text += length & ~(WORD - 1);
    }
  store_word (out, hl_load_word (text) & hl_low_bits (8 * (length % WORD)));
  self->out = out + WORD;
  return TRUE;
}

static int
add_string (void *data, const guchar *text, size_t length)
{
  return add_text (data, (const char *)text, length);
}

static int
add_boolean (void *data, int value)
{
  return add_any_text (data, value ? "true" : "false", value ? 4 : 5);
}

static int
add_null (void *data)
{
  return add_any_text (data, "", 0);
}

static inline int
add_bracket (Listing *self, HlJsonToken kind)
{
  self->depth += kind == HL_JSON_END ? -1 : 1;
  if (self->depth > HL_JSON_MAX_DEPTH)
    return FALSE;
  if (G_UNLIKELY (self->out > self->limit))
    make_room (self, self->out - self->piece->tokens, 0);
  store_token (self, kind, 0);
  return TRUE;
}

static int
add_object (void *data)
{
  return add_bracket (data, HL_JSON_OBJECT);
}

static int
add_array (void *data)
{
  return add_bracket (data, HL_JSON_ARRAY);
}

static int
add_end (void *data)
{
  return add_bracket (data, HL_JSON_END);
}

static void
parse (HlJsonPiece *self, GString *text)
{
  static const yajl_callbacks callbacks = {
    add_null,   add_boolean, NULL,    NULL,      add_text, add_string,
    add_object, add_string,  add_end, add_array, add_end,
  };
  static const char padding[QUICK_COPY];
  gsize length = text->len, n_left;
  Listing listing = { .length = length, .piece = self };
  yajl_handle parser = yajl_alloc (&callbacks, NULL, &listing);
  yajl_status status;

  g_string_truncate (g_string_append_len (text, padding, sizeof padding), length);
  listing.start = (guintptr)text->str;
  yajl_config (parser, yajl_dont_validate_strings, 1);
  yajl_config (parser, yajl_allow_multiple_values, 1);
  make_room (&listing, 0, length);
  yajl_parse (parser, (const guchar *)self->lead->str, self->lead->len);
  make_room (&listing, 0, length);
  /* Another core has read this memory. Taking it back at once is quicker than bit by bit. */
  memset (self->tokens, 0, MIN (self->length, self->room));
  status = yajl_parse (parser, (const guchar *)text->str, length);
  store_token (&listing, HL_JSON_NO_MORE, 0);
  self->length = listing.out - self->tokens;

  n_left = status == yajl_status_ok ? 0 : length - yajl_get_bytes_consumed (parser);
  self->n_parsed = self->text->len - MIN (n_left, self->text->len);
  self->depth = listing.depth;
  self->fault = status == yajl_status_ok                ? HL_JSON_SOUND
                : status == yajl_status_client_canceled ? HL_JSON_TOO_DEEP
                                                        : HL_JSON_DAMAGED;
  yajl_free (parser);
}

void
hl_json_piece_parse (HlJsonPiece *self)
{
  parse (self, self->text);
  if (self->fault == HL_JSON_DAMAGED)
    {
      g_autoptr (GString) repaired = hl_json_repair (self->text->str, self->text->len);

      parse (self, repaired);
    }
}
