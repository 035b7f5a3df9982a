/* YAJL calls back with each token. A second thread lists those of the next chunk of input, while
 * the reader takes those of this one. */

#include "formats/input/hl-json-in.h"

#include <glib/gi18n.h>
#include <math.h>
#include <yajl/yajl_parse.h>

#include "base/hl-pipeline.h"
#include "formats/input/hl-json-repair.h"

/* One is being taken, one filled, and one keeps the text of the last key. */
#define N_BATCHES 3
/* A token's text is loaded as a whole word. */
#define PADDING 8
#define EACH_BYTE G_GUINT64_CONSTANT (0x0101010101010101)

typedef enum
{
  TOKEN_NONE,
  TOKEN_TEXT,
  TOKEN_OBJECT,
  TOKEN_ARRAY,
  TOKEN_END,
} Token;

/* Each token is a byte. Text goes on with its length, its bytes and a NUL. */
typedef struct
{
  char *bytes;
  gsize length;
  gsize room;
} Batch;

typedef struct
{
  yajl_handle handle;
  HlJsonRepair repair;
  Batch batch; /* a copy of `result`, which lies beside what the other thread writes */
  Batch *result;
  const guint8 *chunk;
  gsize chunk_length;
  guint64 offset;
  gsize n_bytes_without_token;
  guint depth;
  const char *problem;
} Lexer;

struct _HlJsonIn
{
  HlInput *input; /* NULL for a text in memory */
  const char *at;
  const char *end;
  gboolean is_cut;
  gboolean has_started;
  HlPipeline *pipeline;
  gboolean is_lexing;
  guint filling;
  Batch batches[N_BATCHES];
  char apart[64]; /* the two threads share no cache line */
  Lexer lexer;
};

static const gint64 small_scales[] = { 1, 10, 100, 1000 };

static inline char *
reserve (Batch *batch, gsize length)
{
  if (G_UNLIKELY (batch->length + length + PADDING > batch->room))
    batch->bytes = g_realloc (batch->bytes, batch->room = 2 * (batch->length + length + PADDING));
  batch->length += length;
  return batch->bytes + batch->length - length;
}

/* Most tokens are a few bytes, for which a call of memcpy () costs more than the copying. */
static inline void
copy_token (char *out, const guchar *text, gsize length)
{
  if (length > 16)
    memcpy (out, text, length);
  else if (length >= 8)
    {
      memcpy (out, text, 8);
      memcpy (out + length - 8, text + length - 8, 8);
    }
  else if (length >= 4)
    {
      memcpy (out, text, 4);
      memcpy (out + length - 4, text + length - 4, 4);
    }
  else if (length > 0)
    {
      out[0] = (char)text[0];
      out[length / 2] = (char)text[length / 2];
      out[length - 1] = (char)text[length - 1];
    }
}

static int
add_text (void *data, const guchar *text, size_t length)
{
  guint32 size = (guint32)length;
  char *out = reserve (&((Lexer *)data)->batch, 2 + sizeof size + length);

  *out = TOKEN_TEXT;
  memcpy (out + 1, &size, sizeof size);
  copy_token (out + 1 + sizeof size, text, length);
  out[1 + sizeof size + length] = '\0';
  return TRUE;
}

static int
add_number (void *data, const char *text, size_t length)
{
  return add_text (data, (const guchar *)text, length);
}

static int
add_boolean (void *data, int value)
{
  return add_number (data, value ? "true" : "false", value ? 4 : 5);
}

static int
add_null (void *data)
{
  return add_number (data, "", 0);
}

static int
add_start (Lexer *self, Token token)
{
  if (++self->depth > HL_JSON_MAX_DEPTH)
    return FALSE;
  *reserve (&self->batch, 1) = (char)token;
  return TRUE;
}

static int
add_object (void *data)
{
  return add_start (data, TOKEN_OBJECT);
}

static int
add_array (void *data)
{
  return add_start (data, TOKEN_ARRAY);
}

static int
add_end (void *data)
{
  ((Lexer *)data)->depth--;
  *reserve (&((Lexer *)data)->batch, 1) = TOKEN_END;
  return TRUE;
}

static void
lexer_init (Lexer *self)
{
  static const yajl_callbacks callbacks = {
    add_null,   add_boolean, NULL,    NULL,      add_number, add_text,
    add_object, add_text,    add_end, add_array, add_end,
  };

  self->handle = yajl_alloc (&callbacks, NULL, self);
  yajl_config (self->handle, yajl_dont_validate_strings, 1);
  yajl_config (self->handle, yajl_allow_multiple_values, 1);
}

static void
lexer_clear (Lexer *self)
{
  yajl_free (self->handle);
  hl_json_repair_clear (&self->repair);
}

static void
lex (gpointer item, gpointer data)
{
  Lexer *self = item;
  gsize length = self->chunk_length, n_left;
  const guint8 *bytes = hl_json_repair (&self->repair, self->chunk, &length);
  yajl_status status;

  self->batch = (Batch){ self->result->bytes, 0, self->result->room };
  status = yajl_parse (self->handle, bytes, length);
  *self->result = self->batch;
  n_left = length - yajl_get_bytes_consumed (self->handle);
  self->offset += self->chunk_length - MIN (n_left, self->chunk_length);
  self->n_bytes_without_token
      = self->batch.length > 0 ? 0 : self->n_bytes_without_token + self->chunk_length;
  if (status == yajl_status_client_canceled)
    self->problem
        = _ ("at byte %s, values are nested more than 4,000 deep; what came before was read");
  else if (status != yajl_status_ok)
    self->problem = _ ("the JSON is damaged at byte %s; what came before was read");
  else if (self->n_bytes_without_token > HL_MAX_LINE_LENGTH)
    self->problem = _ ("at byte %s, a text is longer than 16 MiB; what came before was read");
}

HlJsonIn *
hl_json_in_new (HlInput *input)
{
  HlJsonIn *self = g_new0 (HlJsonIn, 1);

  self->input = input;
  self->pipeline = hl_pipeline_new ("json-tokens", lex, NULL);
  lexer_init (&self->lexer);
  return self;
}

void
hl_json_in_free (HlJsonIn *self)
{
  hl_pipeline_free (self->pipeline);
  lexer_clear (&self->lexer);
  for (guint i = 0; i < N_BATCHES; i++)
    g_free (self->batches[i].bytes);
  g_free (self);
}

/* Most files have one chunk, and need no thread. */
static void
lex_first_chunk (HlJsonIn *self)
{
  Lexer *lexer = &self->lexer;

  if (lexer->chunk_length >= 3 && memcmp (lexer->chunk, "\xef\xbb\xbf", 3) == 0)
    {
      lexer->chunk += 3;
      lexer->chunk_length -= 3;
    }
  lexer->result = &self->batches[self->filling];
  lex (lexer, NULL);
  self->has_started = self->is_lexing = TRUE;
}

HlJsonIn *
hl_json_in_new_for_text (const char *text, gsize length)
{
  HlJsonIn *self = hl_json_in_new (NULL);

  self->lexer.chunk = (const guint8 *)text;
  self->lexer.chunk_length = length;
  lex_first_chunk (self);
  return self;
}

static void
start_lexing (HlJsonIn *self)
{
  Lexer *lexer = &self->lexer;

  self->is_lexing = lexer->problem == NULL && self->input != NULL
                    && hl_input_next_bytes (self->input, &lexer->chunk, &lexer->chunk_length);
  if (self->is_lexing && !self->has_started)
    lex_first_chunk (self);
  else if (self->is_lexing)
    {
      lexer->result = &self->batches[self->filling];
      hl_pipeline_send (self->pipeline, lexer);
    }
}

static Token
refill (HlJsonIn *self)
{
  if (!self->has_started)
    start_lexing (self);
  while (self->is_lexing && self->at == self->end)
    {
      const Batch *batch = &self->batches[self->filling];

      hl_pipeline_receive (self->pipeline, NULL);
      if (batch->length > 0)
        {
          self->at = batch->bytes;
          self->end = batch->bytes + batch->length;
          self->filling = (self->filling + 1) % N_BATCHES;
        }
      start_lexing (self);
    }
  self->is_cut = self->at == self->end;
  return self->is_cut ? TOKEN_NONE : (Token)*self->at;
}

static inline Token
peek (HlJsonIn *self)
{
  return G_LIKELY (self->at != self->end) ? (Token)*self->at : refill (self);
}

static inline const char *
take_text (const char **at)
{
  const char *text = *at + 1 + sizeof (guint32);
  guint32 size;

  memcpy (&size, *at + 1, sizeof size);
  *at = text + size + 1;
  return text;
}

gboolean
hl_json_head_has_key (const char *head, gsize length, guint depth, const char *key)
{
  g_autofree char *quoted = g_strconcat ("\"", key, "\"", NULL);
  const char *start = head + strspn (head, " \t\r\n");
  const char *last
      = *start == '{' || *start == '[' ? memmem (head, length, quoted, strlen (quoted)) : NULL;
  Batch batch = { 0 };
  Lexer lexer = { .result = &batch, .chunk = (const guint8 *)head };
  gboolean is_found = FALSE;

  if (last == NULL)
    return FALSE;
  lexer_init (&lexer);
  /* A key has a colon after it. */
  while (last != NULL && !is_found && lexer.problem == NULL)
    {
      last += strlen (quoted);
      lexer.chunk_length = last - (const char *)lexer.chunk;
      lex (&lexer, NULL);
      lexer.chunk = (const guint8 *)last;
      is_found
          = lexer.problem == NULL && lexer.depth == depth && last[strspn (last, " \t\r\n")] == ':';
      last = memmem (last, head + length - last, quoted, strlen (quoted));
    }
  lexer_clear (&lexer);
  g_free (batch.bytes);
  return is_found;
}

static inline gboolean
has_item (HlJsonIn *self)
{
  Token token = peek (self);

  if (token == TOKEN_END)
    self->at++;
  return token != TOKEN_END && token != TOKEN_NONE;
}

gboolean
hl_json_in_next_item (HlJsonIn *self)
{
  return has_item (self);
}

const char *
hl_json_in_next_key (HlJsonIn *self)
{
  return has_item (self) ? take_text (&self->at) : NULL;
}

gboolean
hl_json_in_has_array (HlJsonIn *self)
{
  return peek (self) == TOKEN_ARRAY;
}

void
hl_json_in_skip (HlJsonIn *self)
{
  guint depth = 0;

  do
    {
      Token token = peek (self);

      if (token == TOKEN_NONE)
        return;
      if (token == TOKEN_TEXT)
        take_text (&self->at);
      else
        {
          depth = token == TOKEN_END ? depth - 1 : depth + 1;
          self->at++;
        }
    }
  while (depth > 0);
}

static gboolean
enter (HlJsonIn *self, Token token)
{
  if (peek (self) == token)
    {
      self->at++;
      return TRUE;
    }
  hl_json_in_skip (self);
  return FALSE;
}

gboolean
hl_json_in_enter_object (HlJsonIn *self)
{
  return enter (self, TOKEN_OBJECT);
}

gboolean
hl_json_in_enter_array (HlJsonIn *self)
{
  return enter (self, TOKEN_ARRAY);
}

const char *
hl_json_in_text (HlJsonIn *self)
{
  if (peek (self) == TOKEN_TEXT)
    return take_text (&self->at);
  hl_json_in_skip (self);
  return "";
}

double
hl_json_in_double (HlJsonIn *self)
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
  number = *at == '\0' ? number / scale : g_ascii_strtod (text, NULL);
  return isfinite (number) ? number : 0;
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

/* Takes a whole number of up to eight digits, without a branch on their count. */
static inline gboolean
take_short_number (HlJsonIn *self, gint64 *number)
{
  const char *at = self->at, *text;
  guint64 word, length;

  if (at == self->end || *at != TOKEN_TEXT)
    return FALSE;
  text = take_text (&at);
  length = at - text - 1;
  if (length - 1 >= sizeof word)
    return FALSE;
  memcpy (&word, text, sizeof word);
  word = (GUINT64_FROM_LE (word) ^ '0' * EACH_BYTE) << 8 * (sizeof word - length);
  if (((word | (word + 6 * EACH_BYTE)) & 0xf0 * EACH_BYTE) != 0)
    return FALSE;
  word = (word * 10 + (word >> 8)) & G_GUINT64_CONSTANT (0x00ff00ff00ff00ff);
  word = (word * 100 + (word >> 16)) & G_GUINT64_CONSTANT (0x0000ffff0000ffff);
  *number = (guint32)(word * 10000 + (word >> 32));
  self->at = at;
  return TRUE;
}

static inline gint64
take_scaled (HlJsonIn *self, int digits)
{
  gint64 number;

  return digits <= 3 && take_short_number (self, &number)
             ? number * small_scales[digits]
             : hl_json_scale (hl_json_in_text (self), digits);
}

gint64
hl_json_in_scaled (HlJsonIn *self, int digits)
{
  return take_scaled (self, digits);
}

void
hl_json_in_numbers (HlJsonIn *self, int digits, GArray *numbers)
{
  guint n = 0;

  if (hl_json_in_enter_array (self))
    while (has_item (self))
      {
        if (G_UNLIKELY (n == numbers->len))
          g_array_set_size (numbers, n + 64);
        g_array_index (numbers, gint64, n++) = take_scaled (self, digits);
      }
  g_array_set_size (numbers, n);
}

gboolean
hl_json_in_is_cut (const HlJsonIn *self)
{
  return self->is_cut;
}

char *
hl_json_in_find_damage (HlJsonIn *self, guint spare_depth)
{
  g_autofree char *offset = NULL;

  while (hl_json_in_next_item (self))
    hl_json_in_skip (self);
  hl_pipeline_receive (self->pipeline, NULL);
  offset = g_strdup_printf ("%" G_GUINT64_FORMAT, self->lexer.offset);
  if (self->lexer.problem != NULL)
    return g_strdup_printf (self->lexer.problem, offset);
  return self->lexer.depth > spare_depth
             ? g_strdup_printf (_ ("the file ends early, at byte %s"), offset)
             : NULL;
}

void
hl_json_in_finish (HlJsonIn *self, HlBuilder *builder, guint spare_depth)
{
  g_autofree char *damage = hl_json_in_find_damage (self, spare_depth);

  if (damage != NULL)
    hl_input_warn (self->input, builder, "%s", damage);
}
