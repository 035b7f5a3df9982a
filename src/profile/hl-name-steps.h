/* Shortens a name piece by piece, until it fits. */

#pragma once

#include <glib.h>

/* How far to go. */
typedef enum
{
  HL_NAME_KEEP_CLASS,
  HL_NAME_CUT_CLASS,
  HL_NAME_DROP_CLASS, /* unless the name would say nothing, as "run" does */
} HlNameLoss;

/* Makes a function's NAME shorter by the piece that tells least: a qualifier, the modules in
 * "<a::T as b::Trait>", the package, the brackets, and at last the class. FALSE if none is left. */
gboolean hl_name_step_down (GString *name, HlNameLoss loss);
/* As many steps as it takes to reach LENGTH characters, or as keep the class. */
char *hl_name_step_down_to (const char *name, glong length);
/* Never more than LENGTH. */
char *hl_name_limit (const char *name, glong length);
