#include "record/profilers/hl-callgrind-dumps.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/hl-error.h"
#include "base/hl-output.h"
#include "base/hl-path-kinds.h"
#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "formats/hl-formats.h"
#include "formats/writers/hl-writers.h"
#include "record/hl-processes.h"

/* glibc calls these as a thread starts and ends, and names them even when it is stripped. */
#define THREAD_START "--dump-before=__ctype_init"
#define THREAD_END "--dump-before=__call_tls_dtors"

const char *const hl_callgrind_dump_options[] = {
  "--dump-after=fork",
  "--dump-after=_Fork",
  "--dump-after=vfork",
  "--dump-before=execve",
  "--dump-before=execveat",
  "--dump-before=fexecve",
  THREAD_START,
  THREAD_END,
  NULL,
};

typedef enum
{
  TRIGGER_FORK,
  TRIGGER_THREAD_START,
  TRIGGER_THREAD_END,
  TRIGGER_EXEC,
  TRIGGER_REQUEST, /* of the user or of the program */
  TRIGGER_END,
} Trigger;

/* One program in one process. */
typedef struct
{
  guint index;
  GPid pid;
  char *program; /* NULL until a dump names it */
  gboolean is_forked;
  gboolean is_replaced;
  gboolean has_lost;
  Trigger last_trigger;
  guint last_part;
  guint n_requests;
  GHashTable *threads; /* to whether it is running, for those that have dumped */
} Image;

typedef struct
{
  char *path;
  guint index;
  Image *image;
  guint thread;
  guint number; /* in the recording, where only requests divide a thread's counts */
  Trigger trigger;
  gboolean is_left_out;
} Dump;

struct _HlCallgrindDumps
{
  char *folder;
  int watch_fd;
  int end_fd;
  GThread *watcher;

  GMutex lock; /* for the rest */
  GPtrArray *images;
  GHashTable *by_pid; /* the last of each */
  GArray *dumps;
  gboolean has_overflowed;
};

static void
free_image (gpointer data)
{
  Image *image = data;

  g_hash_table_unref (image->threads);
  g_free (image->program);
  g_free (image);
}

/* Valgrind opens its log as it starts, after an exec too, and in each forked child. */
static void
begin_image (HlCallgrindDumps *self, GPid pid)
{
  Image *before = g_hash_table_lookup (self->by_pid, GINT_TO_POINTER (pid));
  Image *image = g_new0 (Image, 1);
  gboolean is_exec = before != NULL && before->last_trigger != TRIGGER_END;

  if (is_exec)
    before->is_replaced = TRUE;
  *image = (Image){ self->images->len, pid, .is_forked = self->images->len > 0 && !is_exec,
                    .threads = g_hash_table_new (NULL, NULL) };
  g_ptr_array_add (self->images, image);
  g_hash_table_insert (self->by_pid, GINT_TO_POINTER (pid), image);
}

static Trigger
classify (const char *trigger)
{
  if (g_str_has_prefix (trigger, "Program termination"))
    return TRIGGER_END;
  if (g_str_equal (trigger, THREAD_START))
    return TRIGGER_THREAD_START;
  if (g_str_equal (trigger, THREAD_END))
    return TRIGGER_THREAD_END;
  if (!g_strv_contains (hl_callgrind_dump_options, trigger))
    return TRIGGER_REQUEST;
  return strstr (trigger, "exec") != NULL ? TRIGGER_EXEC : TRIGGER_FORK;
}

/* Gives the dump's part. */
static guint
read_header (Dump *dump)
{
  FILE *stream = g_fopen (dump->path, "re");
  char *line = NULL;
  size_t size = 0;
  guint part = 0;

  dump->trigger = TRIGGER_REQUEST;
  while (stream != NULL && getline (&line, &size, stream) > 0
         && !g_str_has_prefix (line, "events:"))
    if (g_str_has_prefix (line, "part: "))
      part = (guint)g_ascii_strtoull (line + strlen ("part: "), NULL, 10);
    else if (g_str_has_prefix (line, "desc: Trigger: "))
      dump->trigger = classify (g_strchomp (line) + strlen ("desc: Trigger: "));
    else if (g_str_has_prefix (line, "cmd: ") && dump->image->program == NULL)
      {
        const char *command = g_strstrip (line + strlen ("cmd: "));

        dump->image->program = hl_text_make_valid (command, (gssize)strcspn (command, " "));
      }
  free (line);
  if (stream != NULL)
    fclose (stream);
  return part;
}

static void
add_dump (HlCallgrindDumps *self, Image *image, const char *name)
{
  g_autofree char *written = g_build_filename (self->folder, name, NULL);
  Dump dump = { g_strdup_printf ("%s/dump.%u", self->folder, self->dumps->len), self->dumps->len,
                image, (guint)g_ascii_strtoull (strrchr (name, '-') + 1, NULL, 10) };
  gpointer thread = GUINT_TO_POINTER (dump.thread);
  guint part;

  /* If it is gone, two dumps had this name before the first was moved. */
  if (g_rename (written, dump.path) != 0)
    {
      self->has_overflowed = TRUE;
      g_free (dump.path);
      return;
    }
  part = read_header (&dump);
  if (part != image->last_part && image->last_trigger == TRIGGER_REQUEST)
    image->n_requests++;
  /* A child of a bare clone has no dump that parts its counts from its parent's. */
  image->has_lost |= image->is_forked && image->last_part == 0 && dump.trigger == TRIGGER_END;
  dump.number = image->n_requests + 1;
  dump.is_left_out = image->is_forked && !g_hash_table_contains (image->threads, thread);
  if (dump.trigger != TRIGGER_REQUEST || dump.is_left_out)
    g_hash_table_insert (image->threads, thread,
                         GINT_TO_POINTER (dump.trigger < TRIGGER_THREAD_END));
  image->last_trigger = dump.trigger;
  image->last_part = part;
  g_array_append_val (self->dumps, dump);
}

static void
handle_event (HlCallgrindDumps *self, const struct inotify_event *event)
{
  const char *name = event->len > 0 ? event->name : "";

  self->has_overflowed |= (event->mask & IN_Q_OVERFLOW) != 0;
  if ((event->mask & IN_OPEN) != 0 && g_str_has_prefix (name, HL_CALLGRIND_LOG_PREFIX))
    begin_image (self, (GPid)g_ascii_strtoll (name + strlen (HL_CALLGRIND_LOG_PREFIX), NULL, 10));
  else if ((event->mask & IN_CLOSE_WRITE) != 0 && g_str_has_prefix (name, HL_CALLGRIND_DUMP_PREFIX)
           && strchr (name, '-') != NULL)
    {
      GPid pid = (GPid)g_ascii_strtoll (name + strlen (HL_CALLGRIND_DUMP_PREFIX), NULL, 10);
      Image *image = g_hash_table_lookup (self->by_pid, GINT_TO_POINTER (pid));

      if (image != NULL)
        add_dump (self, image, name);
    }
}

/* Locks it, with all that has happened so far taken in. */
static GMutexLocker *
catch_up (HlCallgrindDumps *self)
{
  GMutexLocker *locker = g_mutex_locker_new (&self->lock);
  _Alignas(struct inotify_event) char events[16384];
  gssize length;

  while ((length = read (self->watch_fd, events, sizeof events)) > 0)
    for (gssize at = 0; at < length;)
      {
        const struct inotify_event *event = (gconstpointer)(events + at);

        handle_event (self, event);
        at += (gssize)(sizeof *event + event->len);
      }
  return locker;
}

static gpointer
watch (gpointer data)
{
  HlCallgrindDumps *self = data;
  struct pollfd fds[] = { { self->watch_fd, POLLIN }, { self->end_fd, POLLIN } };

  while (fds[1].revents == 0)
    if (poll (fds, G_N_ELEMENTS (fds), -1) > 0)
      g_mutex_locker_free (catch_up (self));
  return NULL;
}

HlCallgrindDumps *
hl_callgrind_dumps_new (const char *folder, GError **error)
{
  HlCallgrindDumps *self = g_new0 (HlCallgrindDumps, 1);

  self->folder = g_strdup (folder);
  self->images = g_ptr_array_new_with_free_func (free_image);
  self->by_pid = g_hash_table_new (NULL, NULL);
  self->dumps = g_array_new (FALSE, FALSE, sizeof (Dump));
  g_mutex_init (&self->lock);
  self->end_fd = eventfd (0, EFD_CLOEXEC);
  self->watch_fd = inotify_init1 (IN_NONBLOCK | IN_CLOEXEC);
  if (self->end_fd < 0 || self->watch_fd < 0
      || inotify_add_watch (self->watch_fd, folder, IN_OPEN | IN_CLOSE_WRITE) < 0)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_TOOL,
                   _ ("Callgrind’s files cannot be watched: %s. See the limits in fs.inotify."),
                   g_strerror (errno));
      hl_callgrind_dumps_free (self);
      return NULL;
    }
  self->watcher = g_thread_new ("dumps", watch, self);
  return self;
}

/* The logs can be opened after this without looking like new processes. */
static void
stop_watching (HlCallgrindDumps *self)
{
  if (self->watcher != NULL && eventfd_write (self->end_fd, 1) == 0)
    {
      g_thread_join (g_steal_pointer (&self->watcher));
      g_mutex_locker_free (catch_up (self));
    }
  if (self->watch_fd >= 0)
    close (self->watch_fd);
  self->watch_fd = -1;
}

void
hl_callgrind_dumps_free (HlCallgrindDumps *self)
{
  stop_watching (self);
  if (self->end_fd >= 0)
    close (self->end_fd);
  for (guint i = 0; i < self->dumps->len; i++)
    g_free (g_array_index (self->dumps, Dump, i).path);
  g_array_unref (self->dumps);
  g_hash_table_unref (self->by_pid);
  g_ptr_array_unref (self->images);
  g_mutex_clear (&self->lock);
  g_free (self->folder);
  g_free (self);
}

/* A process that has run an exec without Valgrind still counts. */
static gboolean
is_running (const Image *image)
{
  g_autoptr (HlProcess) process = image->is_replaced || image->last_trigger == TRIGGER_END
                                      ? NULL
                                      : hl_process_read (image->pid);

  return process != NULL;
}

GArray *
hl_callgrind_dumps_list_running (HlCallgrindDumps *self)
{
  g_autoptr (GMutexLocker) locker = catch_up (self);
  GArray *pids = g_array_new (FALSE, FALSE, sizeof (GPid));

  for (guint i = 0; i < self->images->len; i++)
    if (is_running (self->images->pdata[i]))
      g_array_append_val (pids, ((Image *)self->images->pdata[i])->pid);
  return pids;
}

guint
hl_callgrind_dumps_count (HlCallgrindDumps *self)
{
  g_autoptr (GMutexLocker) locker = catch_up (self);

  return self->dumps->len;
}

void
hl_callgrind_dumps_forget (HlCallgrindDumps *self, guint n_old, const GArray *zeroed)
{
  g_autoptr (GMutexLocker) locker = catch_up (self);

  for (guint i = 0; i < self->dumps->len; i++)
    {
      Dump *dump = &g_array_index (self->dumps, Dump, i);
      gboolean is_zeroed = FALSE;

      for (guint z = 0; z < zeroed->len; z++)
        is_zeroed |= g_array_index (zeroed, GPid, z) == dump->image->pid;
      if (i < n_old || !is_zeroed)
        {
          dump->is_left_out = TRUE;
          g_unlink (dump->path);
        }
    }
}

static char *
read_log (const HlCallgrindDumps *self, const Image *image)
{
  g_autofree char *path
      = g_strdup_printf ("%s/" HL_CALLGRIND_LOG_PREFIX "%d", self->folder, image->pid);
  g_autofree char *text = NULL;

  return hl_text_make_valid (g_file_get_contents (path, &text, NULL, NULL) ? text : "", -1);
}

char *
hl_callgrind_dumps_read_log (HlCallgrindDumps *self)
{
  g_autoptr (GRegex) usual = g_regex_new ("(?s:\\A.*?callgrind_control -h'\\.\\n)|^==\\d+== *\\n?",
                                          G_REGEX_MULTILINE, 0, NULL);
  g_autofree char *log = NULL;

  stop_watching (self);
  log = self->images->len > 0 ? read_log (self, self->images->pdata[0]) : g_strdup ("");
  return g_strstrip (g_regex_replace_literal (usual, log, -1, 0, "", 0, NULL));
}

static gboolean
is_true (gpointer key, gpointer value, gpointer data)
{
  return value != NULL;
}

/* An exec takes the counts of the other threads with it. That matters only in the user's programs:
 * launchers such as Cargo have idle threads. */
static gboolean
has_lost_counts (const Image *image, gboolean was_stopped)
{
  if (image->has_lost)
    return TRUE;
  if (image->last_trigger == TRIGGER_END || (image->last_trigger == TRIGGER_REQUEST && was_stopped))
    return FALSE;
  if (image->last_trigger == TRIGGER_EXEC)
    return !image->is_forked && !hl_path_is_installed (image->program ?: "")
           && strchr (image->program ?: "", '/') != NULL
           && g_hash_table_find (image->threads, is_true, NULL) != NULL;
  /* A forked child without a dump has done no more than an exec needs. */
  return !(image->is_forked && image->is_replaced && image->last_part == 0);
}

void
hl_callgrind_dumps_note (HlCallgrindDumps *self, HlRunNotes *notes)
{
  stop_watching (self);
  g_clear_pointer (&notes->unfinished, g_strfreev);
  if (self->has_overflowed)
    hl_strv_add (&notes->lost, HL_STRV ("valgrind"));
  for (guint i = 0; i < self->images->len; i++)
    {
      const Image *image = self->images->pdata[i];
      g_autofree char *log = image->is_replaced ? NULL : read_log (self, image);
      g_autofree char *id = g_strdup_printf ("%d", image->pid);
      const char *name = hl_path_get_base (image->program) ?: id;

      if (is_running (image) && image->last_trigger != TRIGGER_EXEC)
        hl_strv_add (&notes->unfinished, HL_STRV (name));
      else if (has_lost_counts (image, notes->was_stopped))
        hl_strv_add (&notes->lost, HL_STRV (name));
      notes->met_unknown_instruction |= log != NULL && strstr (log, "unhandled instruction") != NULL
                                        && strstr (log, "signal 4 (SIGILL)") != NULL;
    }
}

static int
compare_dumps (gconstpointer first, gconstpointer second)
{
  const Dump *a = first, *b = second;

  return HL_COMPARE (a->image->index, b->image->index)
             ?: HL_COMPARE (a->number, b->number)
                    ?: HL_COMPARE (a->thread, b->thread) ?: HL_COMPARE (a->index, b->index);
}

/* None if there are only those that come with starting up. */
static GArray *
list_wanted (HlCallgrindDumps *self)
{
  g_autoptr (GMutexLocker) locker = catch_up (self);
  GArray *wanted = g_array_new (FALSE, FALSE, sizeof (Dump));
  gboolean has_work = FALSE;

  for (guint i = 0; i < self->dumps->len; i++)
    {
      const Dump *dump = &g_array_index (self->dumps, Dump, i);

      if (dump->is_left_out)
        continue;
      g_array_append_vals (wanted, dump, 1);
      has_work |= dump->trigger != TRIGGER_THREAD_START;
    }
  g_array_set_size (wanted, has_work ? wanted->len : 0);
  g_array_sort (wanted, compare_dumps);
  return wanted;
}

typedef struct
{
  HlProfile *profile;
  HlCallgrindOptions options;
} Joined;

static gboolean
write_joined (FILE *stream, gpointer data, GError **error)
{
  const Joined *joined = data;

  hl_write_callgrind (joined->profile, &(HlWriteFilter)HL_WRITE_FILTER_INIT, &joined->options,
                      stream);
  return TRUE;
}

gboolean
hl_callgrind_dumps_write (HlCallgrindDumps *self,
                          const char *path,
                          gboolean *is_whole,
                          GError **error)
{
  g_autoptr (GArray) wanted = list_wanted (self);
  g_autofree const char **paths = g_new0 (const char *, wanted->len + 1);
  g_autofree guint32 *numbers = g_new0 (guint32, wanted->len + 1);
  g_autoptr (HlProfile) profile = NULL;
  guint n_paths = 0;

  g_unlink (path);
  for (guint i = 0; i < wanted->len; i++)
    {
      const Dump *dump = &g_array_index (wanted, Dump, i);
      GStatBuf status;

      /* A process may be killed as it begins a dump. */
      if (g_stat (dump->path, &status) != 0 || status.st_size == 0)
        continue;
      numbers[n_paths] = dump->number;
      paths[n_paths++] = dump->path;
    }
  if (n_paths == 0)
    return TRUE;
  if ((profile = hl_formats_read (paths, NULL, NULL, NULL, NULL, error)) == NULL)
    return FALSE;
  *is_whole = !hl_profile_has_caveat (profile, HL_CAVEAT_MISSING_COSTS);
  return hl_output_write (
      path, NULL, write_joined,
      &(Joined){ profile, { .dumps = profile->n_parts == n_paths ? numbers : NULL } }, error);
}
