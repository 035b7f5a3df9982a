/* Streams JSON, with numbers of all 64 bits. KEY is NULL inside an array and at the top. */

#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct
{
  FILE *stream; /* NULL for a piece of another's array */
  guint depth;
  gboolean needs_comma;
  GString *text; /* waits to be written, while a container is open */
} HlJson;

void hl_json_begin_object (HlJson *self, const char *key);
void hl_json_end_object (HlJson *self);
void hl_json_begin_array (HlJson *self, const char *key);
void hl_json_end_array (HlJson *self);
/* Goes on with the text of PIECE, which is emptied. */
void hl_json_take_piece (HlJson *self, HlJson *piece);

/* NULL is null. */
void hl_json_text (HlJson *self, const char *key, const char *text);
void hl_json_number (HlJson *self, const char *key, guint64 number);
/* A less B, with its sign. */
void hl_json_difference (HlJson *self, const char *key, guint64 a, guint64 b);
/* What is not finite is null. */
void hl_json_double (HlJson *self, const char *key, double number);
void hl_json_boolean (HlJson *self, const char *key, gboolean value);
