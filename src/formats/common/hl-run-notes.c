#include "formats/common/hl-run-notes.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#include "base/hl-file.h"

/* A dictionary in GVariant's text form follows. Readers pass over keys that they do not know. */
#define MARK "# heatline run: "
#define MAX_LENGTH 65536
#define MAX_COMMAND_LENGTH 4096
#define MAX_NAMES 5

/* One name more than are shown tells that there are more. */
static void
add_names (GVariantDict *fields, const char *key, char **names)
{
  if (names != NULL && *names != NULL)
    g_variant_dict_insert_value (fields, key,
                                 g_variant_new_strv ((const char *const *)names,
                                                     MIN (g_strv_length (names), MAX_NAMES + 1)));
}

char *
hl_run_notes_format (const HlRunNotes *self)
{
  g_autoptr (GVariantDict) fields = g_variant_dict_new (NULL);
  g_autoptr (GVariant) value = NULL;
  g_autofree char *text = NULL;

  g_variant_dict_insert (fields, "number", "u", self->number);
  g_variant_dict_insert (fields, "status", "i", self->exit_status);
  if (self->command != NULL)
    g_variant_dict_insert_value (
        fields, "command",
        g_variant_new_take_string (g_utf8_make_valid (
            self->command, (gssize)strnlen (self->command, MAX_COMMAND_LENGTH))));
  if (self->signal != 0)
    g_variant_dict_insert (fields, "signal", "i", self->signal);
  if (self->was_stopped)
    g_variant_dict_insert (fields, "stopped", "b", TRUE);
  if (self->has_launcher)
    g_variant_dict_insert (fields, "launcher", "b", TRUE);
  if (self->met_unknown_instruction)
    g_variant_dict_insert (fields, "unknown-instruction", "b", TRUE);
  add_names (fields, "unfinished", self->unfinished);
  add_names (fields, "lost", self->lost);
  value = g_variant_ref_sink (g_variant_dict_end (fields));
  text = g_variant_print (value, FALSE);
  return g_strconcat (MARK, text, "\n", NULL);
}

static HlRunNotes *
parse (const char *line, const char *limit)
{
  const char *end = memchr (line, '\n', MIN ((gsize)(limit - line), MAX_LENGTH));
  g_autoptr (GVariant) fields = NULL;
  HlRunNotes *self;

  if (end == NULL || (gsize)(end - line) < strlen (MARK) || memcmp (line, MARK, strlen (MARK)) != 0
      || !g_utf8_validate_len (line, (gsize)(end - line), NULL)
      || (fields = g_variant_parse (G_VARIANT_TYPE_VARDICT, line + strlen (MARK), end, NULL, NULL))
             == NULL)
    return NULL;

  self = g_new0 (HlRunNotes, 1);
  g_variant_lookup (fields, "number", "u", &self->number);
  g_variant_lookup (fields, "status", "i", &self->exit_status);
  g_variant_lookup (fields, "command", "s", &self->command);
  g_variant_lookup (fields, "signal", "i", &self->signal);
  g_variant_lookup (fields, "stopped", "b", &self->was_stopped);
  g_variant_lookup (fields, "launcher", "b", &self->has_launcher);
  g_variant_lookup (fields, "unknown-instruction", "b", &self->met_unknown_instruction);
  g_variant_lookup (fields, "unfinished", "^as", &self->unfinished);
  g_variant_lookup (fields, "lost", "^as", &self->lost);
  return self;
}

static HlRunNotes *
parse_last_line (const char *path)
{
  g_autofree char *tail = g_malloc (MAX_LENGTH);
  guint64 size = 0;
  gint64 modified;
  int fd = hl_file_open_regular (path, &size, &modified, NULL);
  gssize length
      = fd >= 0 ? pread (fd, tail, MAX_LENGTH, (off_t)(size - MIN (size, MAX_LENGTH))) : 0;
  const char *before = length > 1 ? memrchr (tail, '\n', (gsize)length - 1) : NULL;

  if (fd >= 0)
    close (fd);
  return before != NULL ? parse (before + 1, tail + length) : NULL;
}

HlRunNotes *
hl_run_notes_peek (HlInput *input)
{
  gsize length;
  const char *head = hl_input_peek_text (input, &length);
  const char *first_end = memchr (head, '\n', MIN (length, MAX_LENGTH));

  if (memchr (head, '\0', MIN (length, 16)) != NULL)
    return hl_input_get_path (input) != NULL ? parse_last_line (hl_input_get_path (input)) : NULL;
  if (first_end == NULL)
    return NULL;
  return parse (head, head + length) ?: parse (first_end + 1, head + length);
}

void
hl_run_notes_clear (HlRunNotes *self)
{
  g_free (self->command);
  g_strfreev (self->unfinished);
  g_strfreev (self->lost);
}

void
hl_run_notes_free (HlRunNotes *self)
{
  hl_run_notes_clear (self);
  g_free (self);
}

static gboolean
is_crash (int signal)
{
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE
         || signal == SIGABRT || signal == SIGTRAP || signal == SIGSYS;
}

static gboolean
ended_early (const HlRunNotes *self)
{
  return self->signal > 0 && self->signal < NSIG && (!self->was_stopped || is_crash (self->signal));
}

static char *
describe_end (const HlRunNotes *self)
{
  if (self->met_unknown_instruction)
    return g_strdup (_ ("Valgrind cannot run an instruction of the program, so the recording ends "
                        "there. Build without AVX-512 (-mno-avx512f), or record with perf."));
  if (ended_early (self))
    return g_strdup_printf (
        is_crash (self->signal)
            ? _ ("The program crashed (%s), so the recording ends there. Run it "
                 "in a debugger to find the cause.")
            : _ ("A signal ended the program (%s), so the recording ends there."),
        g_strsignal (self->signal));
  if (self->exit_status != 0 && !self->was_stopped)
    return g_strdup_printf (
        _ ("The program ended with status %d, so it may not have done its work. Check its output."),
        self->exit_status);
  return NULL;
}

/* NULL for none. */
static char *
join_names (char **names)
{
  GString *text = names != NULL && *names != NULL ? g_string_new (NULL) : NULL;

  for (guint i = 0; text != NULL && i <= MAX_NAMES && names[i] != NULL; i++)
    g_string_append_printf (text, "%s%.200s", i > 0 ? ", " : "", i < MAX_NAMES ? names[i] : "…");
  return text != NULL ? g_string_free (text, FALSE) : NULL;
}

char **
hl_run_notes_describe (const HlRunNotes *self)
{
  GPtrArray *sentences = g_ptr_array_new ();
  g_autofree char *unfinished = join_names (self->unfinished);
  g_autofree char *lost = join_names (self->lost);
  char *end = describe_end (self);

  if (end != NULL)
    g_ptr_array_add (sentences, end);
  if (unfinished != NULL)
    g_ptr_array_add (sentences,
                     g_strdup_printf (_ ("The later work of these processes is missing, because "
                                         "they outlived the program: %s. Keep a daemon in the "
                                         "foreground, or attach to it."),
                                      unfinished));
  if (lost != NULL)
    g_ptr_array_add (sentences,
                     g_strdup_printf (_ ("Work of these processes is missing, because they were "
                                         "killed or replaced before it was written down: %s."),
                                      lost));
  g_ptr_array_add (sentences, NULL);
  return (char **)g_ptr_array_free (sentences, FALSE);
}

void
hl_run_notes_warn (const HlRunNotes *self, const char *name, HlBuilder *builder)
{
  g_auto (GStrv) sentences = hl_run_notes_describe (self);

  for (char **sentence = sentences; *sentence != NULL; sentence++)
    hl_builder_warn (builder, "%s: %s", name, *sentence);
  if (ended_early (self) || self->met_unknown_instruction || self->unfinished != NULL
      || self->lost != NULL)
    hl_builder_add_caveats (builder, HL_CAVEAT_MISSING_COSTS);
}

void
hl_run_notes_mark_parts (const HlRunNotes *self, HlBuilder *builder, guint32 first_part)
{
  if (self->has_launcher)
    hl_builder_add_features (builder, HL_HAS_LAUNCHER);
  for (guint32 i = first_part; i < hl_builder_get_n_parts (builder); i++)
    {
      HlPart *part = hl_builder_get_part (builder, i);

      part->run = self->number;
      part->exit_status = self->exit_status;
      if (self->command != NULL)
        part->command = hl_builder_keep (builder, self->command, -1);
    }
}
