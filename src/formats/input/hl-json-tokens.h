/* Turns a piece of JSON into a list of tokens, on any thread.
 *
 * A token is a word of eight bytes, whose last is its kind. Most are a short text, padded with
 * NULs. A longer text lies in the words that follow its token, padded likewise. */

#pragma once

#include "base/hl-scan.h"

#define HL_JSON_MAX_DEPTH 4000

typedef enum
{
  HL_JSON_SHORT_TEXT,
  HL_JSON_LONG_TEXT, /* the rest of the word is its length */
  HL_JSON_OBJECT,
  HL_JSON_ARRAY,
  HL_JSON_END,
  HL_JSON_NO_MORE, /* after the last */
} HlJsonToken;

typedef enum
{
  HL_JSON_SOUND,
  HL_JSON_DAMAGED,
  HL_JSON_TOO_DEEP,
  HL_JSON_TOO_LONG,
} HlJsonFault;

typedef struct
{
  GString *lead; /* what the parser is told first; see hl_json_place_describe () */
  GString *text;

  char *tokens;
  gsize length;
  gsize room;
  gsize n_parsed; /* bytes of the text, up to a fault */
  guint depth;    /* after them */
  HlJsonFault fault;
} HlJsonPiece;

void hl_json_piece_init (HlJsonPiece *self);
void hl_json_piece_clear (HlJsonPiece *self);
/* Sets the tokens and what follows them. */
void hl_json_piece_parse (HlJsonPiece *self);

static inline HlJsonToken
hl_json_token_get_kind (const char *token)
{
  return (HlJsonToken)token[7];
}

/* The bytes that a long text takes after its token. */
static inline gsize
hl_json_pad_length (gsize length)
{
  return (length | 7) + 1;
}
