/* A script on disk that a profile names: where its functions end, and what they and its lines were
 * called in the files that it was made from. */

#pragma once

#include "formats/v8/hl-js-text.h"
#include "profile/hl-builder.h"

#define HL_ANONYMOUS "(anonymous)"

typedef struct _HlScript HlScript;

/* A function as V8 names it. Lines and columns count from 1, and are 0 if unknown. */
typedef struct
{
  const char *name;
  guint32 line;
  guint32 column;
  HlJsFunction extent; /* set by hl_script_open () */
} HlScriptFunction;

/* The file in which FUNCTIONS, all that the profile has of the script NAME, start where V8 said.
 * NULL if there is none, as after a rebuild. Tells BUILDER of a source map that it cannot use. */
HlScript *hl_script_open (HlBuilder *builder,
                          const char *name,
                          const char *const *folders,
                          GPtrArray *functions);
void hl_script_free (HlScript *self);

/* FALSE if FUNCTION can have no code on LINE. */
gboolean hl_script_can_hold (const HlScript *self, const HlScriptFunction *function, guint32 line);
/* The function that has LINE, if it may have been inlined into CALLER. It gets no name. */
gboolean hl_script_find_callee (HlScript *self,
                                const HlScriptFunction *caller,
                                guint32 line,
                                HlScriptFunction *callee);

/* The rest is by its source map. */

/* The original of FUNCTION, and where it STARTs. HL_NONE if it has none. */
guint32
hl_script_add_original (HlScript *self, const HlScriptFunction *function, HlPosition *start);
/* Sets the original of FUNCTION's code at LINE and COLUMN, which may be 0. FALSE if it has none, or
 * if the line alone leaves it open. */
gboolean hl_script_find_original_line (HlScript *self,
                                       const HlScriptFunction *function,
                                       guint32 line,
                                       guint32 column,
                                       HlPosition *position);
