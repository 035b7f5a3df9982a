#include "formats/input/hl-input.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/hl-error.h"
#include "base/hl-file.h"
#include "base/hl-mapped-files.h"

#define MAX_WARNINGS 10
#define MAX_COPY_SIZE ((guint64)16 << 30)
#define SHRANK N_ ("the file shrank while it was read, so costs may be missing")
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct _HlInput
{
  char *path;
  char *name;
  char *base_name;
  guint64 size; /* when it was opened; 0 unless it is a regular file */
  GCancellable *cancellable;
  HlInputProgressFunc progress;
  gpointer progress_data;
  double later_share; /* of the progress, for the work after the last byte */

  HlSharing sharing;

  int fd;             /* belongs to OWNER; -1 for a member of an archive */
  HlReadAhead *owner; /* NULL for a range */
  HlReadAhead *ahead;
  HlChunk *chunk; /* NULL once cancelled */
  gsize consumed;
  gboolean has_started;
  gboolean is_mapped;

  GString *joined; /* a line that lies in several chunks */
  char *line;      /* the rest of the span that lines are taken from */
  char *span_end;
  guint64 line_number;
  gboolean ended_mid_line;
  gboolean met_endless_line;
  guint64 n_warnings;
  GArray *unread; /* of Unread, in the order met; NULL if there are none */
};

typedef struct
{
  char *kind; /* NULL for all those past the first MAX_WARNINGS */
  guint64 n;
  guint64 first_line;
} Unread;

/* FALSE if reading ended for a worse cause than damage. */
static gboolean
check_reading (HlInput *self, GError **error)
{
  const GError *cause = self->chunk != NULL ? self->chunk->error : NULL;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return FALSE;
  if (cause == NULL || g_error_matches (cause, HL_ERROR, HL_ERROR_DAMAGED))
    return TRUE;
  g_set_error (error, cause->domain, cause->code, "%s: %s", self->name, cause->message);
  return FALSE;
}

static HlInput *
create (HlReadAhead *ahead, int fd, const char *name, GCancellable *cancellable, GError **error)
{
  g_autoptr (HlInput) self = g_new0 (HlInput, 1);

  self->name = g_filename_display_name (name);
  self->base_name = g_filename_display_basename (name);
  self->cancellable = cancellable != NULL ? g_object_ref (cancellable) : NULL;
  self->joined = g_string_new (NULL);
  self->fd = fd;
  self->owner = self->ahead = ahead;
  self->chunk = hl_read_ahead_next (ahead, cancellable);
  return check_reading (self, error) ? g_steal_pointer (&self) : NULL;
}

HlInput *
hl_input_new_for_fd (int fd, const char *name, GCancellable *cancellable, GError **error)
{
  return create (hl_read_ahead_new (fd), fd, name, cancellable, error);
}

HlInput *
hl_input_new_member (
    HlInput *archive, const char *name, HlReadFunc read, gpointer source, GError **error)
{
  g_autofree char *path = g_build_filename (archive->name, name, NULL);

  if (!check_reading (archive, error))
    return NULL;
  if (archive->chunk->nesting >= HL_MAX_NESTING)
    {
      hl_decoder_refuse_nesting (error);
      g_prefix_error (error, "%s: ", archive->name);
      return NULL;
    }
  return create (hl_read_ahead_new_in_turn (read, source, archive->chunk->nesting + 1), -1, path,
                 archive->cancellable, error);
}

HlInput *
hl_input_open (const char *path, GCancellable *cancellable, GError **error)
{
  gboolean is_standard_input = g_str_equal (path, "-");
  int fd
      = is_standard_input ? dup (STDIN_FILENO) : g_open (path, O_RDONLY | O_CLOEXEC | O_NOCTTY, 0);
  struct stat status;
  gboolean is_regular;
  HlInput *self;

  hl_mapped_files_guard ();
  if (fd < 0)
    {
      int number = errno;
      g_autofree char *name = g_filename_display_name (path);

      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (number), "%s: %s", name,
                   g_strerror (number));
      return NULL;
    }

  is_regular = !is_standard_input && fstat (fd, &status) == 0 && S_ISREG (status.st_mode);
  self = hl_input_new_for_fd (fd, is_standard_input ? _ ("standard input") : path, cancellable,
                              error);
  if (self != NULL && is_regular)
    {
      self->path = g_strdup (path);
      self->size = (guint64)status.st_size;
    }
  return self;
}

void
hl_input_free (HlInput *self)
{
  if (self->ahead != self->owner)
    hl_read_ahead_free (self->ahead);
  g_clear_pointer (&self->owner, hl_read_ahead_free);
  g_clear_object (&self->cancellable);
  g_string_free (self->joined, TRUE);
  g_clear_pointer (&self->unread, g_array_unref);
  g_free (self->path);
  g_free (self->name);
  g_free (self->base_name);
  g_free (self);
}

void
hl_input_set_progress (HlInput *self, HlInputProgressFunc func, gpointer data)
{
  self->progress = func;
  self->progress_data = data;
}

GCancellable *
hl_input_get_cancellable (HlInput *self)
{
  return self->cancellable;
}

void
hl_input_set_sharing (HlInput *self, HlSharing sharing)
{
  if (self->path != NULL && self->chunk->is_plain)
    self->sharing = sharing;
}

HlSharing
hl_input_get_sharing (HlInput *self)
{
  return self->sharing;
}

HlInput *
hl_input_new_range (HlInput *file, guint64 start, guint64 end, GCancellable *cancellable)
{
  HlInput *self = g_new0 (HlInput, 1);

  self->cancellable = cancellable != NULL ? g_object_ref (cancellable) : NULL;
  self->joined = g_string_new (NULL);
  self->fd = file->fd;
  hl_input_seek (self, start, end);
  return self;
}

void
hl_input_seek (HlInput *self, guint64 start, guint64 end)
{
  if (self->ahead != self->owner)
    hl_read_ahead_free (self->ahead);
  self->ahead = hl_read_ahead_new_range (self->fd, start, end);
  self->chunk = hl_read_ahead_next (self->ahead, self->cancellable);
  self->consumed = 0;
  self->line = self->span_end = NULL;
  self->has_started = start > 0;
}

gboolean
hl_input_is_sound (HlInput *self)
{
  return self->chunk != NULL && self->chunk->error == NULL && !self->met_endless_line
         && !self->ended_mid_line;
}

const char *
hl_input_get_path (HlInput *self)
{
  return self->path;
}

const char *
hl_input_get_name (HlInput *self)
{
  return self->name;
}

const char *
hl_input_get_base_name (HlInput *self)
{
  return self->base_name;
}

guint64
hl_input_get_size (HlInput *self)
{
  return self->size;
}

const guint8 *
hl_input_peek (HlInput *self, gsize *length)
{
  *length = self->chunk->length;
  return (const guint8 *)self->chunk->data;
}

const char *
hl_input_peek_text (HlInput *self, gsize *length)
{
  gsize mark = g_str_has_prefix (self->chunk->data, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;

  *length = self->chunk->length - mark;
  return self->chunk->data + mark;
}

/* Whether there are unconsumed bytes, in this chunk or the next. */
static gboolean
has_bytes (HlInput *self)
{
  while (self->chunk != NULL && self->consumed == self->chunk->length && !self->chunk->is_last)
    {
      if (self->progress != NULL)
        self->progress (self->chunk->file_offset
                            - hl_cost_scale (self->chunk->file_offset, self->later_share),
                        self->progress_data);
      self->chunk = hl_read_ahead_next (self->ahead, self->cancellable);
      self->consumed = 0;
    }
  return self->chunk != NULL && self->consumed < self->chunk->length;
}

gboolean
hl_input_next_bytes (HlInput *self, const guint8 **bytes, gsize *length)
{
  if (!has_bytes (self))
    return FALSE;
  *bytes = (const guint8 *)self->chunk->data + self->consumed;
  *length = self->chunk->length - self->consumed;
  self->consumed = self->chunk->length;
  return TRUE;
}

static gboolean
copy_content (HlInput *self, GOutputStream *copy, GError **error)
{
  guint64 size = 0;
  const guint8 *bytes;
  gsize length;

  while (hl_input_next_bytes (self, &bytes, &length))
    {
      size += length;
      if (size > MAX_COPY_SIZE)
        {
          g_set_error_literal (error, HL_ERROR, HL_ERROR_LIMIT,
                               _ ("it would be larger than the limit of 16 GiB"));
          return FALSE;
        }
      for (gsize at = 0; at < length; at += HL_TEMPORARY_PIECE)
        if (!g_output_stream_write_all (copy, bytes + at, MIN (length - at, HL_TEMPORARY_PIECE),
                                        NULL, NULL, error))
          return FALSE;
    }
  return TRUE;
}

static GMappedFile *
map_copy (HlInput *self, GError **error)
{
  g_autofree char *path = NULL;
  g_autoptr (GOutputStream) copy = NULL;
  int fd = g_file_open_tmp ("heatline-XXXXXX", &path, error);

  if (fd < 0)
    return NULL;
  g_unlink (path);
  copy = g_unix_output_stream_new (fd, TRUE);
  return copy_content (self, copy, error) ? g_mapped_file_new_from_fd (fd, FALSE, error) : NULL;
}

GBytes *
hl_input_map (HlInput *self, GError **error)
{
  gboolean is_in_place = self->path != NULL && self->chunk->is_plain;
  g_autoptr (GError) cause = NULL;
  g_autoptr (GMappedFile) file
      = is_in_place ? g_mapped_file_new_from_fd (self->fd, FALSE, &cause) : map_copy (self, &cause);

  self->is_mapped = is_in_place;
  if (file != NULL)
    return check_reading (self, error) ? g_mapped_file_get_bytes (file) : NULL;

  if (is_in_place)
    g_set_error (error, cause->domain, cause->code, "%s: %s", self->name, cause->message);
  else
    g_set_error (error, cause->domain, cause->code,
                 /* Translators: a file, a folder and the cause */
                 _ ("%s: cannot make a temporary copy in %s: %s"), self->name, g_get_tmp_dir (),
                 cause->message);
  return NULL;
}

void
hl_input_set_later_share (HlInput *self, double share)
{
  self->later_share = share;
}

void
hl_input_report_progress (HlInput *self, double fraction)
{
  /* Making a copy has used up the file's share of the progress. */
  if (self->progress != NULL && self->chunk != NULL
      && (self->chunk->is_plain || self->later_share > 0))
    self->progress ((guint64)(fraction * (double)self->size), self->progress_data);
}

/* Gathers the line that starts at the end of a chunk. */
static gboolean
join_line (HlInput *self)
{
  static const char padding[HL_INPUT_PADDING];
  const char *newline = NULL;

  g_string_truncate (self->joined, 0);
  while (newline == NULL && has_bytes (self))
    {
      const char *start = self->chunk->data + self->consumed;
      gsize length = self->chunk->length - self->consumed;

      newline = memchr (start, '\n', length);
      if (newline != NULL)
        length = (gsize)(newline - start);
      if (self->joined->len + length > HL_MAX_LINE_LENGTH)
        {
          self->met_endless_line = TRUE;
          return FALSE;
        }
      g_string_append_len (self->joined, start, (gssize)length);
      self->consumed += length + (newline != NULL);
    }

  /* Where a compression breaks off, the last line is known to be incomplete. */
  if (newline == NULL && (self->chunk == NULL || self->chunk->error != NULL))
    return FALSE;

  self->ended_mid_line = newline == NULL;
  g_string_append_c (self->joined, '\n');
  g_string_append_len (self->joined, padding, sizeof padding);
  return TRUE;
}

static gboolean
next_span (HlInput *self, char **start, char **end)
{
  char *last_newline;

  if (!self->has_started && g_str_has_prefix (self->chunk->data, BYTE_ORDER_MARK))
    self->consumed = strlen (BYTE_ORDER_MARK);
  self->has_started = TRUE;

  if (self->met_endless_line || !has_bytes (self))
    return FALSE;

  *start = self->chunk->data + self->consumed;
  last_newline = memrchr (*start, '\n', self->chunk->length - self->consumed);
  if (last_newline != NULL)
    {
      *end = last_newline + 1;
      self->consumed = (gsize)(*end - self->chunk->data);
      return TRUE;
    }

  if (!join_line (self))
    return FALSE;
  *start = self->joined->str;
  *end = self->joined->str + self->joined->len - HL_INPUT_PADDING;
  return TRUE;
}

gboolean
hl_input_next_span (HlInput *self, const char **start, const char **end)
{
  return next_span (self, (char **)start, (char **)end);
}

gboolean
hl_input_next_line (HlInput *self, char **line, gsize *length)
{
  char *end;

  if (self->line == self->span_end && !next_span (self, &self->line, &self->span_end))
    {
      self->line = self->span_end;
      return FALSE;
    }

  *line = self->line;
  end = rawmemchr (self->line, '\n');
  self->line = end + 1;
  if (end > *line && end[-1] == '\r')
    end--;
  *end = '\0';
  *length = (gsize)(end - *line);
  self->line_number++;
  return TRUE;
}

guint64
hl_input_get_line_number (HlInput *self)
{
  return self->line_number;
}

void
hl_input_set_line_number (HlInput *self, guint64 number)
{
  self->line_number = number;
}

gboolean
hl_input_ended_mid_line (HlInput *self)
{
  return self->ended_mid_line;
}

static char *
add_place (HlInput *self, guint64 number, const char *message)
{
  g_autofree char *valid = g_utf8_make_valid (message, -1);
  g_autofree char *line = g_strdup_printf ("%" G_GUINT64_FORMAT, number);

  if (number == 0)
    return g_strdup_printf ("%s: %s", self->name, valid);
  /* Translators: a file, a line number and what is wrong there */
  return g_strdup_printf (_ ("%s, line %s: %s"), self->name, line, valid);
}

static void
warn_always (HlInput *self, HlBuilder *builder, const char *message)
{
  g_autofree char *placed = add_place (self, self->line_number, message);

  hl_builder_warn (builder, "%s", placed);
}

static void warn_or_count (HlInput *self, HlBuilder *builder, const char *format, va_list arguments)
    G_GNUC_PRINTF (3, 0);

static void
warn_or_count (HlInput *self, HlBuilder *builder, const char *format, va_list arguments)
{
  g_autofree char *message = NULL;

  if (++self->n_warnings > MAX_WARNINGS)
    return;
  message = g_strdup_vprintf (format, arguments);
  warn_always (self, builder, message);
}

void
hl_input_warn (HlInput *self, HlBuilder *builder, const char *format, ...)
{
  va_list arguments;

  hl_builder_add_caveats (builder, HL_CAVEAT_MISSING_COSTS);
  va_start (arguments, format);
  warn_or_count (self, builder, format, arguments);
  va_end (arguments);
}

void
hl_input_remark (HlInput *self, HlBuilder *builder, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  warn_or_count (self, builder, format, arguments);
  va_end (arguments);
}

gboolean
hl_input_fail (HlInput *self, GError **error, int code, const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *placed = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  placed = add_place (self, self->line_number, message);
  g_set_error_literal (error, HL_ERROR, code, placed);
  return FALSE;
}

static gboolean
has_shrunk (HlInput *self)
{
  struct stat status;

  return self->path != NULL && fstat (self->fd, &status) == 0
         && (guint64)status.st_size < self->size;
}

const char *
hl_input_get_damage (HlInput *self)
{
  if (self->met_endless_line)
    return _ ("the line is longer than the limit of 16 MiB, so the rest of the file was not read");
  if (self->chunk != NULL && g_error_matches (self->chunk->error, HL_ERROR, HL_ERROR_DAMAGED))
    return self->chunk->error->message;
  return self->is_mapped && has_shrunk (self) ? _ (SHRANK) : NULL;
}

static void
clear_unread (gpointer unread)
{
  g_free (((Unread *)unread)->kind);
}

void
hl_input_count_unread (HlInput *self, const char *kind, guint64 n)
{
  guint i = 0;

  if (n == 0)
    return;
  if (self->unread == NULL)
    {
      self->unread = g_array_new (FALSE, FALSE, sizeof (Unread));
      g_array_set_clear_func (self->unread, clear_unread);
    }
  while (i < MIN (self->unread->len, MAX_WARNINGS)
         && !g_str_equal (g_array_index (self->unread, Unread, i).kind, kind))
    i++;
  if (i == self->unread->len)
    g_array_append_vals (
        self->unread, &(Unread){ i < MAX_WARNINGS ? g_strdup (kind) : NULL, 0, self->line_number },
        1);
  g_array_index (self->unread, Unread, i).n += n;
}

static void
warn_of_unread (HlInput *self, HlBuilder *builder, const Unread *unread)
{
  gulong n = (gulong)unread->n;
  g_autofree char *message
      = unread->kind != NULL ? g_strdup_printf (
            ngettext ("%lu record of the kind “%s” was not understood, so its cost is missing",
                      "%lu records of the kind “%s” were not understood, so their cost is missing",
                      n),
            n, unread->kind)
                             : g_strdup_printf (
                                 ngettext ("%lu record of another kind was not understood",
                                           "%lu records of other kinds were not understood", n),
                                 n);
  g_autofree char *placed = add_place (self, unread->first_line, message);

  hl_builder_add_caveats (builder, HL_CAVEAT_MISSING_COSTS);
  hl_builder_warn (builder, "%s", placed);
}

gboolean
hl_input_finish (HlInput *self, HlBuilder *builder, GError **error)
{
  const char *damage;

  if (!check_reading (self, error))
    return FALSE;

  for (guint i = 0; self->unread != NULL && i < self->unread->len; i++)
    warn_of_unread (self, builder, &g_array_index (self->unread, Unread, i));
  if (self->n_warnings > MAX_WARNINGS)
    {
      gulong n_more = (gulong)(self->n_warnings - MAX_WARNINGS);

      hl_builder_warn (builder,
                       ngettext ("%s: %lu more problem is not listed",
                                 "%s: %lu more problems are not listed", n_more),
                       self->name, n_more);
    }

  self->line_number += self->met_endless_line;
  damage = hl_input_get_damage (self);
  if (damage == NULL && self->chunk->is_last && has_shrunk (self))
    damage = _ (SHRANK);
  if (damage != NULL)
    {
      hl_builder_add_caveats (builder, HL_CAVEAT_MISSING_COSTS);
      warn_always (self, builder, damage);
    }
  return TRUE;
}
