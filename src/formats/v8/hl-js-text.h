/* JavaScript or TypeScript text, understood just well enough to find where a function starts and
 * ends. V8 tells only its start. */

#pragma once

#include "base/hl-types.h"

/* It has a byte for each UTF-16 unit, in which V8 and source maps count columns. Offsets are into
 * these units, and lines and columns count from 0. */
typedef struct
{
  char *units;
  guint32 length;
  GArray *lines;  /* guint32: where each starts */
  guint64 budget; /* of units that may still be scanned */
} HlJsText;

typedef struct
{
  guint32 head; /* its first keyword or its name */
  guint32 parameters;
  guint32 body;
  guint32 end; /* 0 if it was not found */
} HlJsFunction;

/* In units. V8 inlines no function with more than a few hundred bytes of bytecode. */
#define HL_JS_LONGEST_INLINED 1500

HlJsText *hl_js_text_new (const char *utf8, gsize length);
void hl_js_text_free (HlJsText *self);

/* HL_NONE if there is no such place. */
guint32 hl_js_text_get_offset (const HlJsText *self, guint32 line, guint32 column);
guint32 hl_js_text_find_line (const HlJsText *self, guint32 offset);
/* Whether LINE is more than blanks or a comment. */
gboolean hl_js_text_has_code (const HlJsText *self, guint32 line);

/* FALSE unless a function, or its list of parameters, starts at OFFSET. */
gboolean hl_js_text_find_function (HlJsText *self, guint32 offset, HlJsFunction *function);
/* The function that has LINE, if it is short and CALLER calls it by its name. */
gboolean hl_js_text_find_callee (HlJsText *self,
                                 const HlJsFunction *caller,
                                 guint32 line,
                                 HlJsFunction *callee);
/* Where NAME, which V8 gave to FUNCTION or to the function's owner, stands last before the offset
 * BEFORE; HL_NONE if it does not. */
guint32 hl_js_text_find_name (HlJsText *self, const char *name, guint32 before);
/* The name in "function NAME" at or just before OFFSET; NULL if there is none. */
char *hl_js_text_read_function_name (const HlJsText *self, guint32 offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlJsText, hl_js_text_free)
