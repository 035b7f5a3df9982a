#include "formats/perf/hl-perf-child.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/hl-error.h"
#include "formats/perf/hl-perf-shim.h"

/* perf asks addr2line about each frame of each sample, which is dozens of times slower than
 * printing it. This many take a few seconds. */
#define MAX_FRAMES_WITH_LINES 150000
#define MAX_COMPLAINT_LENGTH 400

#define FIELDS "--fields=+pid,+period,+ip,+sym,+symoff,+dso"

struct _HlPerfChild
{
  HlInput *recording;
  GCancellable *cancellable;
  gulong cancelled_id;
  GSubprocess *process;
  HlPerfShim *shim; /* may be NULL */
  HlInput *output;
  int complaints; /* a file, since a second pipe could fill up while the first is read */
  gboolean prints_lines;
};

gboolean
hl_perf_data_recognize (const char *head, gsize length)
{
  return g_str_has_prefix (head, "PERFILE2") || g_str_has_prefix (head, "2ELIFREP")
         || g_str_has_prefix (head, "PERFFILE");
}

static void
end_process (GCancellable *cancellable, gpointer process)
{
  g_subprocess_force_exit (process);
}

static void
child_clear (HlPerfChild *self)
{
  g_cancellable_disconnect (self->cancellable, self->cancelled_id);
  if (self->process != NULL)
    g_subprocess_force_exit (self->process);
  g_clear_pointer (&self->output, hl_input_free);
  g_clear_object (&self->process);
  g_clear_pointer (&self->shim, hl_perf_shim_free);
  if (self->complaints >= 0)
    close (self->complaints);
}

void
hl_perf_child_free (HlPerfChild *self)
{
  child_clear (self);
  g_free (self);
}

/* perf writes to an addr2line that has already given up on a binary, and would die of that. */
static void
set_up_child (gpointer data)
{
  signal (SIGPIPE, SIG_IGN);
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

static HlPerfChild
child_init (HlInput *recording, GCancellable *cancellable)
{
  return (HlPerfChild){ recording, cancellable,
                        .complaints = memfd_create ("perf-errors", MFD_CLOEXEC) };
}

static gboolean
spawn (HlPerfChild *self, const char *program, const char *const *options, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *input = g_strconcat ("--input=", hl_input_get_path (self->recording), NULL);
  g_auto (GStrv) argv = NULL;
  int output[2];

  if (!g_unix_open_pipe (output, FD_CLOEXEC, error))
    return FALSE;

  g_strv_builder_add_many (words, program, "script", input, NULL);
  g_strv_builder_addv (words, (const char **)options);
  argv = g_strv_builder_end (words);

  /* Otherwise perf would fetch debug information from the network. */
  g_subprocess_launcher_setenv (launcher, "DEBUGINFOD_URLS", "", TRUE);
  g_subprocess_launcher_setenv (launcher, "LC_ALL", "C", TRUE);
  self->shim = hl_perf_shim_new (launcher);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child, NULL, NULL);
  g_subprocess_launcher_take_stdout_fd (launcher, output[1]);
  if (self->complaints >= 0)
    g_subprocess_launcher_take_stderr_fd (launcher, fcntl (self->complaints, F_DUPFD_CLOEXEC, 0));
  self->process = g_subprocess_launcher_spawnv (launcher, (const char *const *)argv, error);
  g_subprocess_launcher_close (launcher);
  if (self->process == NULL)
    {
      close (output[0]);
      return FALSE;
    }

  if (self->cancellable != NULL)
    self->cancelled_id
        = g_cancellable_connect (self->cancellable, G_CALLBACK (end_process), self->process, NULL);
  self->output = hl_input_new_for_fd (output[0], hl_input_get_name (self->recording),
                                      self->cancellable, error);
  return self->output != NULL;
}

/* Takes a quick look at the first frames, and tells whether those are all. */
static gboolean
preview_frames (HlInput *recording,
                HlPerfStacks *stacks,
                const char *program,
                GCancellable *cancellable)
{
  static const char *const options[] = { "--no-inline", "--fields=ip,sym,symoff,dso", NULL };
  HlPerfChild preview = child_init (recording, cancellable);
  gboolean is_running = spawn (&preview, program, options, NULL);
  guint n_frames = 0;
  char *line;
  gsize length;

  while (is_running && n_frames <= MAX_FRAMES_WITH_LINES
         && hl_input_next_line (preview.output, &line, &length))
    {
      hl_perf_stacks_learn_object (stacks, hl_perf_text_trim (line, line + length));
      n_frames += length > 0;
    }
  child_clear (&preview);
  return n_frames <= MAX_FRAMES_WITH_LINES;
}

/* An input unpacks gzip unseen, but perf cannot. */
static gboolean
is_plain_file (const char *path)
{
  char magic[sizeof "PERFILE2"] = { 0 };
  int fd = path != NULL && !g_str_equal (path, "-") ? open (path, O_RDONLY | O_CLOEXEC) : -1;
  gssize length;

  if (fd < 0)
    return FALSE;
  length = read (fd, magic, sizeof magic - 1);
  close (fd);
  return length > 0 && hl_perf_data_recognize (magic, length);
}

HlPerfChild *
hl_perf_child_start (HlInput *recording,
                     HlPerfStacks *stacks,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autofree char *program = g_find_program_in_path ("perf");
  g_autofree char *quoted = g_shell_quote (hl_input_get_name (recording));
  const char *options[] = { "--header", "--ns", "--full-source-path", FIELDS, NULL };
  HlPerfChild *self;

  if (!is_plain_file (hl_input_get_path (recording)))
    {
      hl_input_fail (recording, error, HL_ERROR_TOOL,
                     _ ("perf reads a recording only from a plain file. Unpack or save it first, "
                        "or pass on the output of “perf script”"));
      return NULL;
    }
  if (program == NULL)
    {
      hl_input_fail (
          recording, error, HL_ERROR_TOOL,
          _ ("reading this recording takes the perf program, which was not found. Run “perf script "
             "--header -F +pid -i %s > perf.txt” in a terminal and open perf.txt"),
          quoted);
      return NULL;
    }

  self = g_new (HlPerfChild, 1);
  *self = child_init (recording, cancellable);
  self->prints_lines = preview_frames (recording, stacks, program, cancellable);
  if (self->prints_lines)
    options[3] = FIELDS ",+srcline";
  if (spawn (self, program, options, error))
    return self;

  g_prefix_error (error, "%s: ", hl_input_get_name (recording));
  hl_perf_child_free (self);
  return NULL;
}

gboolean
hl_perf_child_prints_lines (HlPerfChild *self)
{
  return self->prints_lines;
}

HlInput *
hl_perf_child_get_output (HlPerfChild *self)
{
  return self->output;
}

/* The start of perf's standard error as one line, without what addr2line adds for each binary. */
static char *
read_complaints (HlPerfChild *self)
{
  g_autofree char *text = g_malloc0 (G_MAXUINT16 + 1);
  g_autoptr (GString) kept = g_string_new (NULL);
  g_auto (GStrv) lines = NULL;

  if (pread (self->complaints, text, G_MAXUINT16, 0) < 0)
    return g_strdup ("");

  lines = g_strsplit (text, "\n", -1);
  for (char **line = lines; *line != NULL && kept->len < MAX_COMPLAINT_LENGTH; line++)
    if (*g_strstrip (*line) != '\0' && strstr (*line, "addr2line") == NULL
        && !g_str_has_prefix (*line, "BFD:") && !g_str_equal (*line, "Warning:"))
      g_string_append_printf (kept, "%s%s", kept->len > 0 ? " " : "", *line);
  return g_utf8_make_valid (kept->str, MIN (kept->len, MAX_COMPLAINT_LENGTH));
}

gboolean
hl_perf_child_finish (HlPerfChild *self, gboolean has_samples, HlBuilder *builder, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autofree char *complaints = NULL;
  const char *reason;

  if (!hl_input_finish (self->output, builder, error))
    return FALSE;

  /* If the reading stopped early, perf must not wait on a full pipe. */
  g_clear_pointer (&self->output, hl_input_free);
  g_subprocess_wait_check (self->process, self->cancellable, &failure);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;

  complaints = read_complaints (self);
  reason = failure != NULL && *complaints == '\0' ? failure->message : complaints;
  if (failure != NULL && !has_samples)
    return hl_input_fail (self->recording, error, HL_ERROR_TOOL,
                          _ ("perf could not read the recording: %s"), reason);
  if (failure != NULL)
    hl_input_warn (self->recording, builder, _ ("perf stopped before the end of the recording: %s"),
                   reason);
  else if (*complaints != '\0')
    hl_input_warn (self->recording, builder, _ ("perf says: %s"), complaints);
  return TRUE;
}
