/* The JDK's Flight Recorder, started in each virtual machine by JAVA_TOOL_OPTIONS. */

#include <glib/gi18n.h>

#include "base/hl-strv.h"
#include "record/hl-profiler.h"

/* It would write down the environment, and the commands of all processes. */
#define PRIVATE_EVENTS                                                                             \
  "jdk.InitialEnvironmentVariable#enabled=false,jdk.InitialSystemProperty#enabled=false,"          \
  "jdk.SystemProcess#enabled=false"

/* What the reader needs to weigh samples by the CPU time of their threads. */
#define LOAD_EVENTS "jdk.ThreadCPULoad#period=50ms,jdk.JavaThreadStatistics#period=50ms"

static char **
list_interpreter (const char *script)
{
  return g_strdupv ((char **)HL_STRV ("java", g_str_has_suffix (script, ".jar") ? "-jar" : NULL));
}

static const HlRuntime runtime = {
  .interpreters = "java",
  .tools = "mvnw?|gradlew?|ant|sbt|kotlin|scala",
  .sources = ".*\\.(java|kt|scala|groovy|clj)",
  .archives = ".*\\.jar",
  .list_interpreter = list_interpreter,
};

static char *
find_missing (const HlRecordPlan *plan, const HlProgram *program)
{
  return hl_profiler_require_interpreter (
      program, _ ("Java is not installed. Install a JDK, of version 17 or later."));
}

/* Without DebugNonSafepoints, a compiled loop's samples stand on the line of its next safepoint. A
 * machine's repository is a folder named by the date, which it removes once it has written its
 * file. */
static void
make_command (HlCommand *command)
{
  g_autofree char *options = g_strdup_printf (
      "-XX:StartFlightRecording=settings=profile,filename=%s,jdk.ExecutionSample#period="
      "2ms," LOAD_EVENTS "%s "
      "-XX:FlightRecorderOptions=stackdepth=2048%s%s -XX:+UnlockDiagnosticVMOptions "
      "-XX:+DebugNonSafepoints -Xlog:jfr+startup=off",
      command->folder ?: ".", command->folder != NULL ? ",maxsize=0," PRIVATE_EVENTS : "",
      command->folder != NULL ? ",repository=" : "", command->folder ?: "");

  hl_command_set (command, "JAVA_TOOL_OPTIONS", options, " ");
}

static gboolean
end (HlRun *run, GError **error)
{
  hl_run_note_unsaved (run, "2???_*", "java");
  return TRUE;
}

static char *
explain (const HlRun *run)
{
  return g_strdup (run->notes.lost != NULL || run->notes.unfinished != NULL
                       ? _ ("Java did not exit in order, so Flight Recorder wrote nothing.")
                       : _ ("Flight Recorder took no sample. It needs Java 17 or later, and a "
                            "program that does some work."));
}

const HlProfiler hl_java_profiler = {
  .name = "java",
  .title = N_ ("Ja_va, with Flight Recorder"),
  .summary = N_ ("Samples lines and allocations in every thread, at nearly full speed."),
  .runtime = &runtime,
  .fit = hl_profiler_fit_runtime,
  .find_missing = find_missing,
  .make_command = make_command,
  .needs_exit = TRUE,
  .files = "*.jfr",
  .end = end,
  .explain = explain,
};
