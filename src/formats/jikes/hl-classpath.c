#include "formats/jikes/hl-classpath.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CLASS_SUFFIX ".class"
#define CHUNK_SIZE 65536
/* Jars in jars are unpacked into memory. */
#define MOST_JAR_LEVELS 4
#define MOST_INNER_JAR_BYTES ((gsize)1 << 30)
#define MAX_ENTRIES_TO_RECOGNIZE 5000

typedef struct
{
  const HlClassSearch *search;
  guint8 *is_settled; /* by wanted name */
  GByteArray *bytes;
  gsize n_inner_bytes; /* unpacked from the jar at hand */
} Searcher;

/* A file, or the bytes of a member of another jar. */
typedef struct
{
  const char *path;
  int fd;
  const GByteArray *bytes;
  guint level;
} Jar;

typedef gssize (*ReadFunc) (gpointer source, void *buffer, gsize size);

static gboolean
is_cancelled (Searcher *self)
{
  return g_cancellable_is_cancelled (self->search->cancellable);
}

static void
report (Searcher *self, const char *origin, const char *reason)
{
  self->search->failed (origin, reason, self->search->data);
}

/* The index of a class that is wanted and not found yet, or HL_NONE. */
static guint32
find_missing (Searcher *self, HlJavaText name)
{
  guint32 index = hl_string_table_find (self->search->wanted, name.start, name.length);

  return index != HL_NONE && !self->is_settled[index] ? index : HL_NONE;
}

/* Gives the reason for a failure, or NULL. The size that a jar states is not to be trusted. */
static const char *
load_class (Searcher *self, ReadFunc read_some, gpointer source)
{
  gssize n_read;

  g_byte_array_set_size (self->bytes, 0);
  do
    {
      guint length = self->bytes->len;

      g_byte_array_set_size (self->bytes, length + CHUNK_SIZE);
      n_read = read_some (source, self->bytes->data + length, CHUNK_SIZE);
      g_byte_array_set_size (self->bytes, length + (guint)MAX (n_read, 0));

      if (self->bytes->len >= 4 && !hl_class_file_has_magic (self->bytes->data, self->bytes->len))
        return _ ("it is not a class file");
      if (self->bytes->len > HL_MAX_CLASS_SIZE)
        return _ ("it is larger than 16 MiB, the limit for a class file");
    }
  while (n_read > 0);

  return n_read < 0 ? _ ("it cannot be read to its end") : NULL;
}

/* A class is known by the name inside it. */
static void
read_class (Searcher *self, const char *origin, ReadFunc read_some, gpointer source)
{
  const char *failure = load_class (self, read_some, source);
  g_autoptr (HlClassFile) class_file
      = failure == NULL ? hl_class_file_parse (self->bytes->data, self->bytes->len) : NULL;
  guint32 index;

  if (class_file == NULL)
    {
      report (self, origin, failure != NULL ? failure : _ ("the class file is damaged"));
      return;
    }

  index = find_missing (self, hl_class_file_get_name (class_file));
  if (index != HL_NONE)
    {
      self->is_settled[index] = TRUE;
      self->search->found (index, class_file, origin, self->search->data);
    }
}

static gssize
read_from_fd (gpointer fd, void *buffer, gsize size)
{
  return read (*(int *)fd, buffer, size);
}

static gssize
read_from_jar (gpointer jar, void *buffer, gsize size)
{
  return archive_read_data (jar, buffer, size);
}

/* Web and Spring Boot applications keep their own classes in a folder. */
static gboolean
is_missing_class (Searcher *self, const char *name)
{
  if (g_str_has_prefix (name, "WEB-INF/classes/") || g_str_has_prefix (name, "BOOT-INF/classes/"))
    name = strchr (strchr (name, '/') + 1, '/') + 1;
  return g_str_has_suffix (name, CLASS_SUFFIX)
         && find_missing (self, (HlJavaText){ name, strlen (name) - strlen (CLASS_SUFFIX) })
                != HL_NONE;
}

static void search_jar (Searcher *self, const Jar *jar);

static void
search_inner_jar (Searcher *self, const char *origin, struct archive *outer, guint level)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autofree guint8 *chunk = g_malloc (CHUNK_SIZE);
  gssize n_read = 0;

  while (level < MOST_JAR_LEVELS && self->n_inner_bytes <= MOST_INNER_JAR_BYTES
         && (n_read = archive_read_data (outer, chunk, CHUNK_SIZE)) > 0)
    {
      g_byte_array_append (bytes, chunk, (guint)n_read);
      self->n_inner_bytes += (gsize)n_read;
    }

  if (level == MOST_JAR_LEVELS || self->n_inner_bytes > MOST_INNER_JAR_BYTES)
    report (self, origin, _ ("jars in a jar may be 4 levels deep, and take 1 GiB together"));
  else if (n_read < 0)
    report (self, origin, _ ("it cannot be read to its end"));
  else
    search_jar (self, &(Jar){ origin, -1, bytes, level + 1 });
}

/* Goes through the classes of JAR or else its jars, and tells whether it has any of those.
 * `jar` leaves the sizes out of the local headers, so the reader has to seek to the directory. */
static gboolean
search_members (Searcher *self, const Jar *jar, gboolean opens_jars)
{
  struct archive *zip = archive_read_new ();
  gboolean has_jars = FALSE;
  struct archive_entry *entry;
  int status;

  archive_read_support_format_zip_seekable (zip);
  if (jar->bytes != NULL)
    status = archive_read_open_memory (zip, jar->bytes->data, jar->bytes->len);
  else
    status = lseek (jar->fd, 0, SEEK_SET) == 0 ? archive_read_open_fd (zip, jar->fd, CHUNK_SIZE)
                                               : ARCHIVE_FATAL;
  if (status != ARCHIVE_OK)
    report (self, jar->path, _ ("it is not a whole jar or a class file"));
  else
    {
      while (!is_cancelled (self) && !(opens_jars && self->n_inner_bytes > MOST_INNER_JAR_BYTES)
             && ((status = archive_read_next_header (zip, &entry)) == ARCHIVE_OK
                 || status == ARCHIVE_WARN))
        {
          const char *name = archive_entry_pathname (entry) ?: "";
          gboolean is_jar = g_str_has_suffix (name, ".jar") || g_str_has_suffix (name, ".war");
          g_autofree char *origin = NULL;

          has_jars |= is_jar;
          if (opens_jars ? !is_jar : !is_missing_class (self, name))
            continue;
          origin = g_strconcat (jar->path, "!/", name, NULL);
          if (is_jar)
            search_inner_jar (self, origin, zip, jar->level);
          else
            read_class (self, origin, read_from_jar, zip);
        }

      if (status < ARCHIVE_WARN && !opens_jars)
        report (self, jar->path, _ ("the jar is damaged"));
    }
  archive_read_free (zip);
  return has_jars;
}

/* Its own classes go before those of the jars in it, as they do for a class loader. */
static void
search_jar (Searcher *self, const Jar *jar)
{
  if (search_members (self, jar, FALSE)
      && memchr (self->is_settled, FALSE, hl_string_table_get_size (self->search->wanted)) != NULL)
    search_members (self, jar, TRUE);
}

static void
search_file (Searcher *self, const char *path, gboolean may_be_jar)
{
  /* Opening a FIFO must not wait for a writer. */
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  char magic[4];

  if (fd < 0)
    {
      report (self, path, g_strerror (errno));
      return;
    }

  self->n_inner_bytes = 0;
  self->search->opened (path, self->search->data);
  if (fstat (fd, &status) != 0 || !S_ISREG (status.st_mode))
    report (self, path, _ ("it is not a regular file"));
  else if (!may_be_jar
           || (pread (fd, magic, sizeof magic, 0) == sizeof magic
               && hl_class_file_has_magic (magic, sizeof magic)))
    read_class (self, path, read_from_fd, &fd);
  else
    search_jar (self, &(Jar){ path, fd });
  close (fd);
}

static void
search_directory (Searcher *self, const char *directory)
{
  guint32 n_wanted = hl_string_table_get_size (self->search->wanted);

  for (guint32 i = 0; i < n_wanted && !is_cancelled (self); i++)
    {
      const char *name = hl_string_table_get (self->search->wanted, i, NULL);
      g_autofree char *file_name = NULL;
      g_autofree char *path = NULL;

      /* No class has a dot in this spelling of its name, and ".." would leave the directory. */
      if (self->is_settled[i] || strchr (name, '.') != NULL)
        continue;

      file_name = g_strconcat (name, CLASS_SUFFIX, NULL);
      path = g_build_filename (directory, file_name, NULL);
      if (g_file_test (path, G_FILE_TEST_EXISTS))
        search_file (self, path, FALSE);
    }
}

static void
search_path (Searcher *self, const char *path)
{
  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    search_directory (self, path);
  else if (*path != '\0')
    search_file (self, path, TRUE);
}

void
hl_classpath_search (char *const *entries, const HlClassSearch *search)
{
  g_autofree guint8 *is_settled = g_new0 (guint8, hl_string_table_get_size (search->wanted) + 1);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  Searcher searcher = { search, is_settled, bytes };

  for (; entries != NULL && *entries != NULL; entries++)
    {
      /* A file that was picked or dropped may have a colon in its name. */
      g_auto (GStrv) paths
          = g_strsplit (*entries, ":", g_file_test (*entries, G_FILE_TEST_EXISTS) ? 1 : -1);

      for (char **path = paths; *path != NULL; path++)
        search_path (&searcher, *path);
    }
}

gboolean
hl_classpath_recognize_file (const char *head, gsize length)
{
  return hl_class_file_has_magic (head, length)
         || (length >= 4 && memcmp (head, "PK\003\004", 4) == 0);
}

gboolean
hl_classpath_recognize_directory (const char *path)
{
  g_autoptr (GPtrArray) queue = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (queue, g_strdup (path));
  for (guint i = 0; i < queue->len; i++)
    {
      g_autoptr (GDir) directory = g_dir_open (queue->pdata[i], 0, NULL);
      const char *name;

      while (directory != NULL && queue->len < MAX_ENTRIES_TO_RECOGNIZE
             && (name = g_dir_read_name (directory)) != NULL)
        if (g_str_has_suffix (name, CLASS_SUFFIX))
          return TRUE;
        else if (strchr (name, '.') == NULL) /* as in the name of a package's directory */
          g_ptr_array_add (queue, g_build_filename (queue->pdata[i], name, NULL));
    }
  return FALSE;
}
