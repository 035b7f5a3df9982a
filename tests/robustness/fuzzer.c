/* The libFuzzer entry to every parser. The script `fuzz` builds it and sets its environment. */

#include "robustness/hl-fuzz-targets.h"

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *bytes, size_t length);

static const HlFuzzTarget *target = hl_fuzz_targets;
static const char *seeds, *scratch;

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  seeds = g_getenv ("FUZZ_SEEDS");
  scratch = g_getenv ("FUZZ_SCRATCH");
  while (target->name != NULL && g_strcmp0 (target->name, g_getenv ("FUZZ_TARGET")) != 0)
    target++;
  if (target->name == NULL || seeds == NULL || scratch == NULL)
    g_error ("FUZZ_TARGET, FUZZ_SEEDS or FUZZ_SCRATCH is wrong");

  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  return 0;
}

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t length)
{
  hl_fuzz_target_run (target, bytes, length, seeds, scratch, FALSE);
  return 0;
}
