#include "formats/hl-foreign-files.h"

#include <glib/gi18n.h>
#include <string.h>

#define SEARCHED_LENGTH 4096

static const struct
{
  const char *start;
  const char *mark; /* somewhere near the start */
  const char *text;
} kinds[] = {
  { "desc:", "\ntime_unit: ",
    N_ ("this is a Massif heap profile, which Heatline does not read. Record with “valgrind "
        "--tool=massif --xtree-memory=full”, and open xtmemory.kcg") },
  { "{", "\"dhatFileVersion\"",
    N_ ("this is a DHAT heap profile, which Heatline does not read. Record with “valgrind "
        "--xtree-memory=full”, and open xtmemory.kcg") },
  { "\x01\xc0\xc0", "",
    N_ ("this is JaCoCo’s coverage data, which Heatline does not read. For a profile of Java, "
        "record with Java Flight Recorder") },
  { "<?xml", "//JACOCO//",
    N_ ("this is JaCoCo’s coverage data, which Heatline does not read. For a profile of Java, "
        "record with Java Flight Recorder") },
  { "adcg", "",
    N_ ("this is raw data of gcov. Run “gcov --json-format --branch-probabilities” on it, and open "
        "the .gcov.json.gz file") },
  { "oncg", "",
    N_ ("this is raw data of gcov. Run “gcov --json-format --branch-probabilities” on it, and open "
        "the .gcov.json.gz file") },
  { "        -:    0:Source:", "",
    N_ ("this is gcov’s text. Run “gcov --json-format --branch-probabilities”, and open the "
        ".gcov.json.gz file") },
  { "gmon\x01", "",
    N_ ("this is gprof’s gmon.out, which Heatline does not read. Record the program with “perf "
        "record -g” or with Callgrind") },
  { "{\"snapshot\":", "\"meta\"",
    N_ ("this is a V8 heap snapshot, which Heatline does not read. For a profile of time, run "
        "“node --cpu-prof”") },
  { "{\"head\":", "\"selfSize\"",
    N_ ("this is a V8 heap profile, which Heatline does not read. For a profile of time, run “node "
        "--cpu-prof”") },
  { "<?xml", "lame graph",
    N_ ("this is a picture of a flame graph. Open the folded stacks or the recording that it was "
        "made from") },
  { "<?xml", "fg:",
    N_ ("this is a picture of a flame graph. Open the folded stacks or the recording that it was "
        "made from") },
};

const char *
hl_foreign_file_describe (const char *head, gsize length)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_has_prefix (head, kinds[i].start)
        && memmem (head, MIN (length, SEARCHED_LENGTH), kinds[i].mark, strlen (kinds[i].mark))
               != NULL)
      return _ (kinds[i].text);
  return NULL;
}
