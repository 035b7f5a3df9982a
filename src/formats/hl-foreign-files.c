#include "formats/hl-foreign-files.h"

#include <glib/gi18n.h>
#include <string.h>

#define SEARCHED_LENGTH 4096
#define START(bytes) bytes, sizeof (bytes) - 1

#define FIREFOX                                                                                    \
  N_ ("this is a profile of samply or the Firefox Profiler, which Heatline does not read. On "     \
      "Linux, record with “heatline-cli record --with perf”")
#define GPERFTOOLS                                                                                 \
  N_ ("this is a CPU profile of gperftools. Convert it with “pprof -proto PROGRAM FILE > "       \
      "cpu.pprof”")
#define PPROF_TEXT                                                                                     \
  N_ ("this is a profile in the text format of gperftools, jemalloc or Go’s “debug=1”. Convert " \
      "it with “pprof -proto PROGRAM FILE > out.pprof”")
#define ANDROID                                                                                    \
  N_ ("this is an Android method trace, which Heatline does not read. Record with simpleperf, "    \
      "and convert with its pprof_proto_generator.py")

static const struct
{
  const char *start;
  gsize start_length;
  const char *mark; /* somewhere near the start */
  const char *text;
} kinds[] = {
  { START ("\x01\xc0\xc0"), "",
    N_ ("this is JaCoCo’s coverage data, which Heatline does not read. For a profile of Java, "
        "record with Java Flight Recorder") },
  { START ("<?xml"), "//JACOCO//",
    N_ ("this is JaCoCo’s coverage data, which Heatline does not read. For a profile of Java, "
        "record with Java Flight Recorder") },
  { START ("adcg"), "",
    N_ ("this is raw data of gcov. Run “gcov --json-format --branch-probabilities” on it, and open "
        "the .gcov.json.gz file") },
  { START ("oncg"), "",
    N_ ("this is raw data of gcov. Run “gcov --json-format --branch-probabilities” on it, and open "
        "the .gcov.json.gz file") },
  { START ("        -:    0:Source:"), "",
    N_ ("this is gcov’s text. Run “gcov --json-format --branch-probabilities”, and open the "
        ".gcov.json.gz file") },
  { START ("gmon\x01"), "",
    N_ ("this is gprof’s gmon.out, which Heatline does not read. Record the program with “perf "
        "record -g” or with Callgrind") },
  { START ("{\"snapshot\":"), "\"meta\"",
    N_ ("this is a V8 heap snapshot, which Heatline does not read. To see which functions hold "
        "memory, run "
        "“node --heap-prof”") },
  { START ("<?xml"), "lame graph",
    N_ ("this is a picture of a flame graph. Open the folded stacks or the recording that it was "
        "made from") },
  { START ("<?xml"), "fg:",
    N_ ("this is a picture of a flame graph. Open the folded stacks or the recording that it was "
        "made from") },
  { START ("{"), "\"preprocessedProfileVersion\"", FIREFOX },
  { START ("{"), "\"stackwalk\":", FIREFOX },
  { START ("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), "", GPERFTOOLS },
  { START ("\0\0\0\0\3\0\0\0\0\0\0\0"), "", GPERFTOOLS },
  { START ("heap profile:"), "] @ ", PPROF_TEXT },
  { START ("heap_v2/"), "", PPROF_TEXT },
  { START ("--- contention"), "cycles/second", PPROF_TEXT },
  { START ("--- mutex:"), "cycles/second", PPROF_TEXT },
  { START ("goroutine profile: total "), "", PPROF_TEXT },
  { START ("*version\n"), "clock=", ANDROID },
  { START ("SLOW"), "*version\n", ANDROID },
  { START ("SLOW\xf3\0"), "", ANDROID },
  { START ("SLOW\xf2\0"), "", ANDROID },
  { START ("SIMPLEPERF\1\0"), "",
    N_ ("this is a report of Android’s simpleperf, which Heatline does not read. Convert its "
        "perf.data with pprof_proto_generator.py") },
  { START ("\n"), "\x82\x47\x7a\x76\xb2\x8d\x42\xba\x81\xdc\x33\x32\x6d\x57\xa0\x79",
    N_ ("this is a Perfetto trace, as Android records them. Convert it with “traceconv json” or "
        "“traceconv profile”") },
  { START ("JAVA PROFILE 1.0"), "",
    N_ ("this is a heap dump of Java or Android, which Heatline does not read. For allocations, "
        "record with Java Flight Recorder") },
};

const char *
hl_foreign_file_describe (const char *head, gsize length)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (length >= kinds[i].start_length && memcmp (head, kinds[i].start, kinds[i].start_length) == 0
        && memmem (head, MIN (length, SEARCHED_LENGTH), kinds[i].mark, strlen (kinds[i].mark))
               != NULL)
      return _ (kinds[i].text);
  return NULL;
}
