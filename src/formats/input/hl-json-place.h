/* Follows only the strings and brackets of JSON, which is far quicker than parsing it. That tells
 * where a text can be cut into pieces for several parsers, and what is open at each cut. */

#pragma once

#include <glib.h>

#define HL_JSON_PLACE_ROOM 4096

/* Zeroed at the start of a text. It means nothing once the text is damaged or nested too deeply. */
typedef struct
{
  guint depth;
  gboolean is_in_string;
  gboolean is_escaped;
  char brackets[HL_JSON_PLACE_ROOM]; /* the open ones, outermost first */
} HlJsonPlace;

/* Passes the text from START to END, after which a window of bytes must be readable. It stops after
 * the first comma between values that lies at LEAST or later, and gives that place; else NULL. */
const char *
hl_json_place_advance (HlJsonPlace *self, const char *start, const char *least, const char *end);
/* Sets TEXT to JSON that brings a parser to the place of such a comma. */
void hl_json_place_describe (const HlJsonPlace *self, GString *text);
