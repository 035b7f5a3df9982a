/* Streamed JSON, taken a value at a time. A value of another type than was asked for is skipped.
 * Where the text is cut or damaged, every open object and array seems to end. */

#pragma once

#include "formats/input/hl-input.h"
#include "formats/input/hl-json-tokens.h"

/* Numbers stop here, so that the sum or difference of two cannot overflow. */
#define HL_JSON_LARGEST (G_MAXINT64 / 2)

typedef struct
{
  /*< private >*/
  const char *at; /* the next token */
  const char *key;
  gboolean is_cut;
} HlJsonIn;

HlJsonIn *hl_json_in_new (HlInput *input);
/* For a TEXT that is whole in memory. It needs no hl_json_in_finish (). */
HlJsonIn *hl_json_in_new_for_text (const char *text, gsize length);
void hl_json_in_free (HlJsonIn *self);

/* Whether an object at DEPTH in the HEAD of an HlInput has KEY. The outermost value is at depth 1.
 */
gboolean hl_json_head_has_key (const char *head, gsize length, guint depth, const char *key);

/* Skips what is left. Says, translated, where the text is damaged, or cut with more than
 * SPARE_DEPTH values open; NULL if it is neither. */
char *hl_json_in_find_damage (HlJsonIn *self, guint spare_depth);
/* Warns of the damage so found. */
void hl_json_in_finish (HlJsonIn *self, HlBuilder *builder, guint spare_depth);

/* Whether the last object or array only seemed to end. */
static inline gboolean
hl_json_in_is_cut (const HlJsonIn *self)
{
  return self->is_cut;
}

/* Tokens, for the functions below */

HlJsonToken hl_json_in_refill (HlJsonIn *self);
void hl_json_in_skip_any (HlJsonIn *self);

static inline HlJsonToken
hl_json_in_peek (HlJsonIn *self)
{
  HlJsonToken token = hl_json_token_get_kind (self->at);

  return G_LIKELY (token != HL_JSON_NO_MORE) ? token : hl_json_in_refill (self);
}

static inline const char *
hl_json_in_take_text (HlJsonIn *self)
{
  const char *token = self->at;

  self->at = token + sizeof (guint64);
  if (hl_json_token_get_kind (token) == HL_JSON_SHORT_TEXT)
    return token;
  self->at += hl_json_pad_length (hl_load_word (token) & hl_low_bits (56));
  return token + sizeof (guint64);
}

/* Whether TOKEN is a short text of nothing but digits. */
static inline gboolean
hl_json_read_digits (const char *token, gint64 *number)
{
  guint64 word = hl_load_word (token);
  guint length = hl_word_count_digits (word);

  if (length == 0 || word >> 8 * length != 0)
    return FALSE;
  *number = (gint64)hl_word_get_number (word, length);
  return TRUE;
}

/* Keys and items */

/* Whether a value follows, in the open array or at the top. At its end, the array is left. */
static inline gboolean
hl_json_in_next_item (HlJsonIn *self)
{
  HlJsonToken token = hl_json_in_peek (self);

  if (token == HL_JSON_END)
    self->at += sizeof (guint64);
  return token < HL_JSON_END;
}

/* NULL at the end of the open object, which is left. Good until the next key, at any depth. */
static inline const char *
hl_json_in_next_key (HlJsonIn *self)
{
  return hl_json_in_next_item (self) ? self->key = hl_json_in_take_text (self) : NULL;
}

/* For such a KEY, which is padded, and a constant WORD, this compiles to a comparison or two. */
G_ALWAYS_INLINE static inline gboolean
hl_json_key_is (const char *key, const char *word)
{
  gsize length = strlen (word);

#pragma GCC unroll 4
  for (gsize at = 0; at <= length; at += sizeof (guint64))
    {
      guint64 wanted = 0;

#pragma GCC unroll 8
      for (gsize i = 0; i < MIN (length - at, sizeof wanted); i++)
        wanted |= (guint64)(guchar)word[at + i] << 8 * i;
      if (hl_load_word (key + at) != wanted)
        return FALSE;
    }
  return TRUE;
}

static inline gboolean
hl_json_in_has_array (HlJsonIn *self)
{
  return hl_json_in_peek (self) == HL_JSON_ARRAY;
}

/* Values. Each of these takes one. */

/* The text of a string, a number, true or false; otherwise "". Good until the next call, and padded
 * with NULs to a whole number of words. */
static inline const char *
hl_json_in_text (HlJsonIn *self)
{
  if (G_LIKELY (hl_json_in_peek (self) <= HL_JSON_LONG_TEXT))
    return hl_json_in_take_text (self);
  hl_json_in_skip_any (self);
  return "\0\0\0\0\0\0\0";
}

static inline void
hl_json_in_skip (HlJsonIn *self)
{
  hl_json_in_text (self);
}

static inline gboolean
hl_json_in_enter (HlJsonIn *self, HlJsonToken bracket)
{
  if (G_UNLIKELY (hl_json_in_peek (self) != bracket))
    {
      hl_json_in_skip_any (self);
      return FALSE;
    }
  /* Another core wrote the tokens. Two lines of the cache hold about one object. */
  __builtin_prefetch (self->at + 1024);
  __builtin_prefetch (self->at + 1024 + 64);
  self->at += sizeof (guint64);
  return TRUE;
}

/* A number, perhaps in quotes, times 10^DIGITS and rounded; 0 for anything else. */
gint64 hl_json_scale (const char *text, int digits);

G_ALWAYS_INLINE static inline gint64
hl_json_in_scaled (HlJsonIn *self, int digits)
{
  gint64 number;

  if (digits > 9 || !hl_json_read_digits (self->at, &number))
    return hl_json_scale (hl_json_in_text (self), digits);
  self->at += sizeof (guint64);
  for (int i = 0; i < digits; i++)
    number *= 10;
  return number;
}

/* A number that is to be an index; HL_NONE if it cannot be one. */
static inline guint32
hl_json_in_index (HlJsonIn *self)
{
  guint64 number = (guint64)hl_json_in_scaled (self, 0);

  return (guint32)MIN (number, HL_NONE);
}

/* OTHERWISE for anything but a finite number. */
double hl_json_in_double (HlJsonIn *self, double otherwise);
/* Sets NUMBERS (gint64) to the items of an array, each as hl_json_in_scaled () gives it. */
void hl_json_in_numbers (HlJsonIn *self, int digits, GArray *numbers);
/* Adds those of an array to INDEXES (guint32), each as hl_json_in_index () gives it. */
void hl_json_in_append_indexes (HlJsonIn *self, GArray *indexes);

#define hl_json_in_foreach_key(self, key)                                                          \
  for (const char *key                                                                             \
       = hl_json_in_enter (self, HL_JSON_OBJECT) ? hl_json_in_next_key (self) : NULL;              \
       (key) != NULL; (key) = hl_json_in_next_key (self))
#define hl_json_in_foreach_item(self)                                                              \
  if (hl_json_in_enter (self, HL_JSON_ARRAY))                                                      \
    while (hl_json_in_next_item (self))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlJsonIn, hl_json_in_free)
