#include "formats/input/hl-archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>
#include <string.h>

#include "base/hl-error.h"

#define TAR_MAGIC_OFFSET 257
/* A read that fails drops what it has gathered, so each asks for little. */
#define READ_SIZE (64 << 10)

/* An archive that is being gone through. */
typedef struct
{
  HlInput *input;
  struct archive *archive; /* NULL until its first member is asked for */
  HlInput *member;
  GHashTable *names;
  gboolean has_run_out; /* libarchive asked for more than there is */
  gboolean has_failed;  /* in a member, which tells of it */
} Level;

struct _HlArchive
{
  Level levels[HL_MAX_NESTING + 1];
  guint depth;
  guint n_members;
};

gboolean
hl_archive_recognize (HlInput *input)
{
  gsize length;
  const guint8 *head = hl_input_peek (input, &length);

  return memcmp (head, "PK\003\004", 4) == 0 || memcmp (head, "PK\005\006", 4) == 0
         || (length > TAR_MAGIC_OFFSET
             && (memcmp (head + TAR_MAGIC_OFFSET, "ustar", sizeof "ustar") == 0
                 || memcmp (head + TAR_MAGIC_OFFSET, "ustar  ", sizeof "ustar  ") == 0));
}

static void
enter (HlArchive *self, HlInput *input)
{
  self->levels[self->depth++]
      = (Level){ input, .names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
}

static void
leave (HlArchive *self)
{
  Level *level = &self->levels[--self->depth];

  g_clear_pointer (&level->member, hl_input_free);
  g_clear_pointer (&level->archive, archive_read_free);
  g_hash_table_unref (level->names);
}

HlArchive *
hl_archive_new (HlInput *input)
{
  HlArchive *self = g_new0 (HlArchive, 1);

  enter (self, input);
  return self;
}

void
hl_archive_free (HlArchive *self)
{
  while (self->depth > 0)
    leave (self);
  g_free (self);
}

static la_ssize_t
feed (struct archive *archive, void *data, const void **bytes)
{
  Level *level = data;
  gsize length = 0;

  level->has_run_out = !hl_input_next_bytes (level->input, (const guint8 **)bytes, &length);
  return (la_ssize_t)length;
}

static const char *
describe_damage (const Level *level)
{
  return level->has_run_out ? _ ("the archive ends early, so costs are missing")
                            : _ ("the archive is damaged, so costs are missing");
}

static gsize
read_member (gpointer data, void *buffer, gsize size, GError **error)
{
  Level *level = data;
  la_ssize_t length = archive_read_data (level->archive, buffer, MIN (size, READ_SIZE));

  level->has_failed = length == ARCHIVE_FATAL;
  if (length < 0)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_DAMAGED, describe_damage (level));
  return (gsize)MAX (length, 0);
}

static int
read_header (Level *level, struct archive_entry **entry)
{
  g_clear_pointer (&level->member, hl_input_free);
  if (level->has_failed)
    return ARCHIVE_EOF;
  if (level->archive == NULL)
    {
      level->archive = archive_read_new ();
      archive_read_support_format_tar (level->archive);
      archive_read_support_format_zip_streamable (level->archive);
      if (archive_read_open (level->archive, level, NULL, feed, NULL) != ARCHIVE_OK)
        return ARCHIVE_FATAL;
    }
  return archive_read_next_header (level->archive, entry);
}

static gboolean
is_from_macos (const char *name)
{
  g_autofree char *path = g_strconcat ("/", name, NULL);

  return strstr (path, "/__MACOSX/") != NULL || strstr (path, "/._") != NULL
         || g_str_has_suffix (path, "/.DS_Store");
}

static gboolean
is_wanted (struct archive_entry *entry, const char *name)
{
  return archive_entry_filetype (entry) == AE_IFREG && archive_entry_hardlink (entry) == NULL
         && !is_from_macos (name);
}

/* CODE is what libarchive gave in place of another header. */
static gboolean
finish (Level *level, int code, HlBuilder *builder, GError **error)
{
  /* Both kinds have a mark at their end, but libarchive does not miss it. */
  gboolean is_damaged = code != ARCHIVE_EOF || (level->has_run_out && !level->has_failed);
  const guint8 *bytes;
  gsize length;

  if (builder == NULL)
    return TRUE;
  if (is_damaged && hl_input_get_damage (level->input) == NULL)
    hl_input_warn (level->input, builder, "%s", describe_damage (level));
  /* A compression's checksum comes after the padding of a tar archive. */
  if (!is_damaged)
    hl_input_next_bytes (level->input, &bytes, &length);
  return hl_input_finish (level->input, builder, error);
}

/* Leaves LEVEL without a member if ENTRY is to be passed over. */
static gboolean
open_member (Level *level, struct archive_entry *entry, HlBuilder *builder, GError **error)
{
  const char *name = archive_entry_pathname (entry);

  while (name != NULL && g_str_has_prefix (name, "./"))
    name += 2;
  if (!is_wanted (entry, name != NULL ? name : ""))
    return TRUE;
  if (archive_entry_is_encrypted (entry))
    return hl_input_fail (level->input, error, HL_ERROR_UNKNOWN_FORMAT,
                          _ ("the archive is encrypted. Unpack it, and open its files"));

  if (name != NULL && !g_hash_table_add (level->names, g_strdup (name)))
    {
      if (builder != NULL)
        hl_input_warn (level->input, builder, _ ("only the first file called %s was read"), name);
      return TRUE;
    }
  /* There is no name if the locale cannot spell it. */
  level->member
      = hl_input_new_member (level->input, name != NULL ? name : "?", read_member, level, error);
  return level->member != NULL;
}

gboolean
hl_archive_next (HlArchive *self, HlBuilder *builder, HlInput **member, GError **error)
{
  *member = NULL;
  while (self->depth > 0 && *member == NULL)
    {
      Level *level = &self->levels[self->depth - 1];
      struct archive_entry *entry = NULL;
      int code = read_header (level, &entry);

      if (code != ARCHIVE_OK && code != ARCHIVE_WARN)
        {
          if (!finish (level, code, builder, error))
            return FALSE;
          leave (self);
        }
      else if (++self->n_members > HL_MAX_ARCHIVE_MEMBERS)
        return hl_input_fail (self->levels[0].input, error, HL_ERROR_LIMIT,
                              _ ("the archive has more members than the limit of %d"),
                              HL_MAX_ARCHIVE_MEMBERS);
      else if (g_strcmp0 (archive_entry_pathname (entry), "META-INF/MANIFEST.MF") == 0)
        leave (self);
      else if (!open_member (level, entry, builder, error))
        return FALSE;
      else if (level->member != NULL && hl_archive_recognize (level->member))
        enter (self, level->member);
      else
        *member = level->member;
    }
  return TRUE;
}
