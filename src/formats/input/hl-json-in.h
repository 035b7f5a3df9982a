/* Streamed JSON, taken a value at a time. A value of another type than was asked for is skipped.
 * Where the text is cut or damaged, every open object and array seems to end. */

#pragma once

#include <string.h>

#include "formats/input/hl-input.h"

#define HL_JSON_MAX_DEPTH 4000
/* Numbers stop here, so that the sum or difference of two cannot overflow. */
#define HL_JSON_LARGEST (G_MAXINT64 / 2)

typedef struct _HlJsonIn HlJsonIn;

HlJsonIn *hl_json_in_new (HlInput *input);
/* For a TEXT that is whole in memory. It needs no hl_json_in_finish (). */
HlJsonIn *hl_json_in_new_for_text (const char *text, gsize length);
void hl_json_in_free (HlJsonIn *self);

/* Whether an object at DEPTH in HEAD has KEY. The outermost value is at depth 1. */
gboolean hl_json_head_has_key (const char *head, gsize length, guint depth, const char *key);

/* Whether a value follows, in the open array or at the top. At its end, the array is left. */
gboolean hl_json_in_next_item (HlJsonIn *self);
/* NULL at the end of the open object, which is left. Good until its value has been taken. */
const char *hl_json_in_next_key (HlJsonIn *self);
gboolean hl_json_in_has_array (HlJsonIn *self);

/* Each of these takes one value. */
gboolean hl_json_in_enter_object (HlJsonIn *self);
gboolean hl_json_in_enter_array (HlJsonIn *self);
void hl_json_in_skip (HlJsonIn *self);
/* The text of a string, a number, true or false; otherwise "". Good until the next value. */
const char *hl_json_in_text (HlJsonIn *self);
/* A number, perhaps in quotes, times 10^DIGITS and rounded; 0 for anything else. */
gint64 hl_json_in_scaled (HlJsonIn *self, int digits);
gint64 hl_json_scale (const char *text, int digits);
double hl_json_in_double (HlJsonIn *self);
/* Sets NUMBERS (gint64) to the items of an array, scaled likewise. */
void hl_json_in_numbers (HlJsonIn *self, int digits, GArray *numbers);

/* Whether the last object or array only seemed to end. */
gboolean hl_json_in_is_cut (const HlJsonIn *self);
/* Skips what is left. Says, translated, where the text is damaged, or cut with more than
 * SPARE_DEPTH values open; NULL if it is neither. */
char *hl_json_in_find_damage (HlJsonIn *self, guint spare_depth);
/* Warns of the damage so found. */
void hl_json_in_finish (HlJsonIn *self, HlBuilder *builder, guint spare_depth);

/* With a constant WORD of two letters or more, this compiles to a few comparisons. */
static inline gboolean
hl_json_key_is (const char *key, const char *word)
{
  return key[0] == word[0] && key[1] == word[1]
         && (word[2] == '\0'
                 ? key[2] == '\0'
                 : key[2] == word[2]
                       && (word[3] == '\0' ? key[3] == '\0' : strcmp (key + 3, word + 3) == 0));
}

#define hl_json_in_foreach_key(self, key)                                                          \
  for (const char *key = hl_json_in_enter_object (self) ? hl_json_in_next_key (self) : NULL;       \
       (key) != NULL; (key) = hl_json_in_next_key (self))
#define hl_json_in_foreach_item(self)                                                              \
  if (hl_json_in_enter_array (self))                                                               \
    while (hl_json_in_next_item (self))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlJsonIn, hl_json_in_free)
