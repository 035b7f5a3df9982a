#pragma once

#include <glib.h>

typedef enum
{
  HL_FUZZ_PROFILE,
  HL_FUZZ_CALLS, /* a profile with a record for each call, whose stacks are asked for */
  HL_FUZZ_SYMBOLS,
  HL_FUZZ_CLASSES,
  HL_FUZZ_FORMULAS, /* one to a line */
  HL_FUZZ_SCRIPT,   /* and after a form feed its source map */
  HL_FUZZ_BUILD_LOG,
} HlFuzzRole;

/* A parser, and how to reach it. Its inputs to start from are in seeds/NAME. */
typedef struct
{
  const char *name;
  HlFuzzRole role;
  const char *file_name; /* that an input gets */
  const char *profile;   /* the seed that a side file goes with */
  const char *symbols;   /* another that it needs */
} HlFuzzTarget;

/* It ends with an entry without a name. */
extern const HlFuzzTarget hl_fuzz_targets[];

/* Reads BYTES, and checks the profile or the error that comes of it. SEEDS is that directory, and
 * SCRATCH one to write in. Unless THOROUGH, the bytes choose at most one of the checks, which lets
 * a fuzzer try several times as many inputs. Tells whether there was a profile. */
gboolean hl_fuzz_target_run (const HlFuzzTarget *self,
                             const guint8 *bytes,
                             gsize length,
                             const char *seeds,
                             const char *scratch,
                             gboolean thorough);
