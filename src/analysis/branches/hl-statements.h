/* The statements of C, C++ and their kin, as far as loops need them. */

#pragma once

#include "analysis/code/hl-sources.h"

/* A kind is one of the characters ( ) { } ; : or one of these. */
enum
{
  HL_TOKEN_END = 0,
  HL_TOKEN_LOOP = 'l', /* for, while */
  HL_TOKEN_DO = 'd',
  HL_TOKEN_IF = 'i',
  HL_TOKEN_ELSE = 'e',
  HL_TOKEN_SWITCH = 's',
  HL_TOKEN_BREAK = 'b',
  HL_TOKEN_CONTINUE = 'c',
  HL_TOKEN_LEAVE = 'r', /* return, goto, throw */
  HL_TOKEN_OTHER = 'x',
};

typedef struct
{
  char kind;
  guint32 line;
  guint32 end; /* the token after its closing bracket, or else the next one */
} HlToken;

/* The tokens (HlToken) from line FIRST on, until the braces close that are open on line LAST. An
 * HL_TOKEN_END comes before and after them. NULL if FILE is not here. */
GArray *hl_tokens_read (HlSources *sources, const char *file, guint32 first, guint32 last);
/* The token after the statement that starts at AT. */
guint32 hl_tokens_skip_statement (const HlToken *tokens, guint32 at);
