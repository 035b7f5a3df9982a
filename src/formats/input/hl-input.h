/* What every reader reads from, and how it tells of what it could not read. */

#pragma once

#include <gio/gio.h>

#include "formats/input/hl-read-ahead.h"
#include "profile/hl-builder.h"

#define HL_MAX_LINE_LENGTH ((gsize)16 << 20)
/* How much of a file's start is there to recognise it by. */
#define HL_INPUT_HEAD_LENGTH HL_CHUNK_SIZE
/* This many bytes after any line or span can be read, so that a parser may load whole words. */
#define HL_INPUT_PADDING HL_CHUNK_PADDING

/* A file, a pipe or a member of an archive, decoded by an HlDecoder. Take it as bytes, as lines, as
 * spans of lines or as a whole, but only in one of these ways. */
typedef struct _HlInput HlInput;

/* Told how many bytes of the file itself were consumed so far. */
typedef void (*HlInputProgressFunc) (guint64 bytes, gpointer data);

/* How reading may be shared out among threads, by files or by ranges of one file. */
typedef struct
{
  guint n_threads;
  guint64 least_bytes; /* of a share */
} HlSharing;

/* PATH "-" is standard input. */
HlInput *hl_input_open (const char *path, GCancellable *cancellable, GError **error);
/* Takes FD. NAME is for messages. */
HlInput *hl_input_new_for_fd (int fd, const char *name, GCancellable *cancellable, GError **error);
/* A file in ARCHIVE, which READ gives. */
HlInput *hl_input_new_member (
    HlInput *archive, const char *name, HlReadFunc read, gpointer source, GError **error);
void hl_input_free (HlInput *self);

void hl_input_set_progress (HlInput *self, HlInputProgressFunc func, gpointer data);
GCancellable *hl_input_get_cancellable (HlInput *self);

/* For hl_file_ranges_read (). Only a regular file that needs no decoding has more than one thread.
 */
void hl_input_set_sharing (HlInput *self, HlSharing sharing);
HlSharing hl_input_get_sharing (HlInput *self);
/* The bytes of such a FILE from START up to END, for any thread. */
HlInput *hl_input_new_range (HlInput *file, guint64 start, guint64 end, GCancellable *cancellable);
/* Goes on with those bytes, and ends after them. */
void hl_input_seek (HlInput *self, guint64 start, guint64 end);
/* FALSE once it was cancelled, could not be read, or met an endless line or a file's cut end. */
gboolean hl_input_is_sound (HlInput *self);

/* As given to hl_input_open (); NULL unless it is a regular file. */
const char *hl_input_get_path (HlInput *self);
/* The whole path and its last component, both as UTF-8. */
const char *hl_input_get_name (HlInput *self);
const char *hl_input_get_base_name (HlInput *self);
/* 0 unless it is a regular file. */
guint64 hl_input_get_size (HlInput *self);

/* The first bytes, without consuming them. Good until the first read. */
const guint8 *hl_input_peek (HlInput *self, gsize *length);
/* The same without a byte order mark. A NUL follows them. */
const char *hl_input_peek_text (HlInput *self, gsize *length);

/* The whole content, for a reader that has to seek. It is mapped: from the file itself, or else
 * from a temporary copy that has no name. No padding follows it. If the file shrinks, its lost end
 * turns into zeros at any moment, so check a length or an index wherever it is read. */
GBytes *hl_input_map (HlInput *self, GError **error);
/* For a reader that has this SHARE of its work left when the input ends. */
void hl_input_set_later_share (HlInput *self, double share);
/* Tells how far a reader of either kind has come, from 0 to 1. */
void hl_input_report_progress (HlInput *self, double fraction);

/* Each of these gives the next piece, good until the next call, or FALSE at the end. The end also
 * comes early on an error or cancellation, which hl_input_finish () reports. */

gboolean hl_input_next_bytes (HlInput *self, const guint8 **bytes, gsize *length);
/* A line without its LF or CRLF, and without a byte order mark. It is followed by a NUL. */
gboolean hl_input_next_line (HlInput *self, char **line, gsize *length);
/* One or more whole lines, each with an LF, for parsers that find line ends as they go. */
gboolean hl_input_next_span (HlInput *self, const char **start, const char **end);

/* The number of the line last read. Who reads spans counts for itself, and sets it after each span
 * and before a warning. */
guint64 hl_input_get_line_number (HlInput *self);
void hl_input_set_line_number (HlInput *self, guint64 number);
/* Whether the last line had no LF, as when the file was cut. */
gboolean hl_input_ended_mid_line (HlInput *self);

/* These put the file's name and the line's number, if there is one, before the message. After a few
 * warnings about one file, the others are only counted. */
void hl_input_warn (HlInput *self, HlBuilder *builder, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* A warning says that costs are missing; see HL_CAVEAT_MISSING_COSTS. This is one that does not. */
void hl_input_remark (HlInput *self, HlBuilder *builder, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* Counts N records of KIND, in the file's own word, that carry a cost which the reader does not
 * understand. hl_input_finish () warns once of each kind, at its first line, and so marks costs as
 * missing. A record that is left out by a rule that is right for its producer is not counted. */
void hl_input_count_unread (HlInput *self, const char *kind, guint64 n);
/* Returns FALSE. CODE is an HlError. */
gboolean hl_input_fail (HlInput *self, GError **error, int code, const char *format, ...)
    G_GNUC_PRINTF (4, 5);

/* Why the input ends before its file does, translated; NULL if it does not. */
const char *hl_input_get_damage (HlInput *self);

/* Call it when done. Damage that only ended the input early (a cut compression, an endless line, a
 * file that shrank) becomes a warning; a failed read or a cancellation is an error. */
gboolean hl_input_finish (HlInput *self, HlBuilder *builder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlInput, hl_input_free)
