/* Takes a sampler's name for a frame apart into function, file and line. */

#pragma once

#include "profile/hl-builder.h"

#define HL_KERNEL_OBJECT "[kernel.kallsyms]"
/* All generated code: each process, and each compiled copy of a function, has a file of its own. */
#define HL_JIT_OBJECT "[JIT]"

/* Samplers put a place or a compiler's tier into the name of a frame. Neither is part of the
 * function's identity. These take such names apart. */
typedef struct
{
  guint32 function;
  guint32 line; /* 0 if unknown */
  gboolean is_inlined;
} HlNamedFrame;

/* Adds the function that TEXT names in OBJECT, which may be HL_NONE. TEXT is changed. */
HlNamedFrame hl_frame_name_add (HlBuilder *builder, char *text, guint32 object);

/* Where "host->inlined" has its first arrow; NULL if TEXT is no such chain. */
char *hl_frame_name_find_arrow (char *text);
/* Whether OBJECT is made up for the code of a just-in-time compiler. */
gboolean hl_object_is_jit (const char *object);
/* Appends the frames (HlNamedFrame) of a symbol in such an object, the outermost first. */
void hl_frame_name_add_compiled (HlBuilder *builder, const char *symbol, GArray *frames);
