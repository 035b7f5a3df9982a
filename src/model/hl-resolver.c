#include "model/hl-resolver.h"

#include <dirent.h>
#include <glib/gi18n.h>
#include <stdlib.h>

#include "base/hl-path-kinds.h"
#include "base/hl-text.h"
#include "formats/pack/hl-packed-files.h"
#include "model/hl-java-sources.h"
#include "model/hl-source-file.h"
#include "model/hl-source-match.h"
#include "model/hl-kept-files.h"

/* Limits on the walk through the source folders, which is the last resort. */
#define MAX_WALKED_ENTRIES 200000

typedef struct
{
  char *from;
  char *to;
} Mapping;

struct _HlResolver
{
  HlFiles files;
  GArray *mappings; /* the longest prefix first */
  GPtrArray *profile_dirs;
  GPtrArray *source_dirs;
  char *host;
  HlBuildLogs *build_logs;

  GMutex lock;
  GHashTable *walked; /* the paths (a GPtrArray) of each base name; made on first use */
};

static void
mapping_clear (gpointer data)
{
  Mapping *mapping = data;

  g_free (mapping->from);
  g_free (mapping->to);
}

static void
take_unique (GPtrArray *dirs, char *dir)
{
  if (g_ptr_array_find_with_equal_func (dirs, dir, g_str_equal, NULL))
    g_free (dir);
  else
    g_ptr_array_add (dirs, dir);
}

static HlSourceText *
read_source (HlFiles *files, const HlProfile *profile, const char *file, GError **error);
static HlBinary *
open_binary (HlFiles *files, const HlProfile *profile, const char *object, GError **error);

static char *
find_source (gpointer self, const HlProfile *profile, const char *file)
{
  return hl_resolver_find (self, profile, file);
}

static const HlPackedSource *
find_packed (const HlProfile *profile, const char *file)
{
  return profile != NULL && profile->packed != NULL
             ? g_hash_table_lookup (profile->packed->sources, file)
             : NULL;
}

static const GArray *
get_remarks (HlFiles *files, const HlProfile *profile, const char *file, gboolean *is_edited)
{
  const HlPackedSource *packed = find_packed (profile, file);

  if (packed != NULL && packed->remarks->len > 0)
    return packed->remarks;
  return hl_build_logs_get_remarks (((HlResolver *)files)->build_logs, profile, file, find_source,
                                    files, is_edited);
}

static HlFiles *
ref_files (HlFiles *files)
{
  return &hl_resolver_ref ((HlResolver *)files)->files;
}

static void
unref_files (HlFiles *files)
{
  hl_resolver_unref ((HlResolver *)files);
}

HlResolver *
hl_resolver_new (const HlRecipe *recipe)
{
  HlResolver *self = g_atomic_rc_box_new0 (HlResolver);

  self->files = (HlFiles){ read_source, open_binary, ref_files, unref_files, get_remarks };
  self->build_logs = hl_build_logs_new (recipe->build_logs);
  g_mutex_init (&self->lock);
  self->mappings = g_array_new (FALSE, FALSE, sizeof (Mapping));
  g_array_set_clear_func (self->mappings, mapping_clear);
  self->profile_dirs = g_ptr_array_new_with_free_func (g_free);
  self->source_dirs = g_ptr_array_new_with_free_func (g_free);
  if (g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS))
    self->host = g_strdup ("/run/host");

  for (char **path = recipe->paths; path != NULL && *path != NULL; path++)
    {
      g_autofree char *absolute = g_canonicalize_filename (*path, NULL);

      take_unique (self->profile_dirs, g_path_get_dirname (absolute));
    }
  for (char **dir = recipe->source_dirs; dir != NULL && *dir != NULL; dir++)
    hl_resolver_add_dir (self, *dir);
  return self;
}

HlResolver *
hl_resolver_ref (HlResolver *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
resolver_clear (gpointer data)
{
  HlResolver *self = data;

  g_array_unref (self->mappings);
  g_ptr_array_unref (self->profile_dirs);
  g_ptr_array_unref (self->source_dirs);
  g_clear_pointer (&self->walked, g_hash_table_unref);
  g_free (self->host);
  hl_build_logs_free (self->build_logs);
  g_mutex_clear (&self->lock);
}

void
hl_resolver_unref (HlResolver *self)
{
  g_atomic_rc_box_release_full (self, resolver_clear);
}

void
hl_resolver_add_dir (HlResolver *self, const char *dir)
{
  take_unique (self->source_dirs, g_canonicalize_filename (dir, NULL));
}

void
hl_resolver_add_mapping (HlResolver *self, const char *from, const char *to)
{
  Mapping mapping = { hl_source_path_normalize (from), g_strdup (to) };
  guint at = 0;

  while (at < self->mappings->len
         && strlen (g_array_index (self->mappings, Mapping, at).from) > strlen (mapping.from))
    at++;
  g_array_insert_val (self->mappings, at, mapping);
}

void
hl_resolver_add_settings (HlResolver *self, GSettings *settings)
{
  g_auto (GStrv) dirs = g_settings_get_strv (settings, "source-dirs");
  g_autoptr (GVariantIter) mappings = NULL;
  const char *from, *to;

  for (char **dir = dirs; *dir != NULL; dir++)
    hl_resolver_add_dir (self, *dir);
  g_settings_get (settings, "path-mappings", "a(ss)", &mappings);
  while (g_variant_iter_next (mappings, "(&s&s)", &from, &to))
    hl_resolver_add_mapping (self, from, to);
}

gboolean
hl_resolver_uses_setting (const char *key)
{
  return g_str_equal (key, "source-dirs") || g_str_equal (key, "path-mappings");
}

/* The one entry of DIR that reads as NAME once its bytes are made UTF-8; NULL if not just one does.
 */
static char *
find_entry (const char *dir, const char *name)
{
  g_autoptr (GDir) listing = g_dir_open (dir, 0, NULL);
  g_autofree char *found = NULL;
  const char *entry;

  while (listing != NULL && (entry = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *valid = hl_text_make_valid (entry, -1);

      if (!g_str_equal (valid, name))
        continue;
      if (found != NULL)
        return NULL;
      found = g_strdup (entry);
    }
  return g_steal_pointer (&found);
}

/* A profile's text is valid UTF-8, which names on disk need not be. */
static char *
try_path (const char *dir, const char *rest)
{
  g_auto (GStrv) names = g_strsplit (rest, "/", -1);
  g_autofree char *path = g_strdup (dir);

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *parent = path;
      g_autofree char *entry = strstr (*name, "\uFFFD") != NULL ? find_entry (parent, *name) : NULL;

      path = **name != '\0' ? g_build_filename (parent, entry ?: *name, NULL)
                            : g_steal_pointer (&parent);
    }
  return g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&path) : NULL;
}

static char *
try_dirs (const GPtrArray *dirs, const char *rest)
{
  char *found = NULL;

  for (guint i = 0; found == NULL && i < dirs->len; i++)
    found = try_path (dirs->pdata[i], rest);
  return found;
}

static char *
find_mapped (HlResolver *self, const char *path)
{
  char *found = NULL;

  for (guint i = 0; found == NULL && i < self->mappings->len; i++)
    {
      const Mapping *mapping = &g_array_index (self->mappings, Mapping, i);
      gsize length = strlen (mapping->from);

      if (length == 0
              ? path[0] != '/'
              : g_str_has_prefix (path, mapping->from)
                    && (path[length] == '/' || path[length] == '\0' || path[length - 1] == '/'))
        found = try_path (mapping->to, path + length);
    }
  return found;
}

static gboolean
belongs_to_system (const char *path)
{
  static const char *const dirs[] = { "/usr/", "/lib/", "/lib32/", "/lib64/", "/bin/", "/sbin/" };

  for (guint i = 0; i < G_N_ELEMENTS (dirs); i++)
    if (g_str_has_prefix (path, dirs[i]))
      return TRUE;
  return FALSE;
}

static char *
find_as_written (HlResolver *self, const char *path)
{
  g_autofree char *current = NULL;
  char *found;

  /* A sandbox's own /usr has namesakes of the host's files, which were not the ones profiled. */
  if (path[0] == '/')
    return try_path (self->host != NULL && belongs_to_system (path) ? self->host : "/", path);
  if ((found = try_dirs (self->profile_dirs, path)) != NULL
      || (found = try_dirs (self->source_dirs, path)) != NULL)
    return found;
  current = g_get_current_dir ();
  return try_path (current, path);
}

static char *
try_suffix (const GPtrArray *dirs, const HlProfile *profile, const char *path, const char *suffix)
{
  for (guint i = 0; i < dirs->len; i++)
    {
      g_autofree char *found = try_path (dirs->pdata[i], suffix);

      if (found != NULL
          && (profile == NULL || hl_source_is_meant (profile, path, found, dirs->pdata[i])))
        return g_steal_pointer (&found);
    }
  return NULL;
}

static char *
find_by_suffix (HlResolver *self, const HlProfile *profile, const char *path)
{
  char *found = NULL;

  for (const char *slash = strchr (path, '/'); slash != NULL && found == NULL;
       slash = strchr (slash + 1, '/'))
    if ((found = try_suffix (self->source_dirs, profile, path, slash + 1)) == NULL)
      found = try_suffix (self->profile_dirs, profile, path, slash + 1);
  return found;
}

char *
hl_resolver_find_class (HlResolver *self, const char *path)
{
  char *found = NULL;

  for (guint i = 0; found == NULL && i < self->source_dirs->len; i++)
    found = hl_java_source_find (self->source_dirs->pdata[i], path);
  for (guint i = 0; found == NULL && i < self->profile_dirs->len; i++)
    {
      const char *dir = self->profile_dirs->pdata[i];
      g_autofree char *project = g_path_get_dirname (dir);

      /* Maven and Gradle leave their recordings in these. */
      if ((found = hl_java_source_find (dir, path)) == NULL
          && (g_str_has_suffix (dir, "/target") || g_str_has_suffix (dir, "/build")))
        found = hl_java_source_find (project, path);
    }
  return found;
}

static void
walk_dir (HlResolver *self, const char *path, GQueue *pending, guint *budget)
{
  DIR *dir = opendir (path);
  const struct dirent *entry;

  if (dir == NULL)
    return;
  for (; *budget > 0 && (entry = readdir (dir)) != NULL; --*budget)
    {
      GPtrArray *paths;

      if (entry->d_name[0] == '.' || g_str_equal (entry->d_name, "node_modules"))
        continue;
      if (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN)
        g_queue_push_tail (pending, g_build_filename (path, entry->d_name, NULL));
      if (entry->d_type == DT_DIR)
        continue;
      if ((paths = g_hash_table_lookup (self->walked, entry->d_name)) == NULL)
        {
          paths = g_ptr_array_new_with_free_func (g_free);
          g_hash_table_insert (self->walked, g_strdup (entry->d_name), paths);
        }
      take_unique (paths, g_build_filename (path, entry->d_name, NULL));
    }
  closedir (dir);
}

static void
walk_source_dirs (HlResolver *self)
{
  GQueue pending = G_QUEUE_INIT;
  guint budget = MAX_WALKED_ENTRIES;

  self->walked
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < self->source_dirs->len; i++)
    g_queue_push_tail (&pending, g_strdup (self->source_dirs->pdata[i]));
  while (budget > 0 && !g_queue_is_empty (&pending))
    {
      g_autofree char *dir = g_queue_pop_head (&pending);

      walk_dir (self, dir, &pending, &budget);
    }
  g_queue_clear_full (&pending, g_free);
}

/* Of several namesakes that fit equally well, none is chosen: it might be the wrong one. */
static char *
find_deep (HlResolver *self, const HlProfile *profile, const char *path)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autofree char *name = g_path_get_basename (path);
  const GPtrArray *paths;
  const char *best = NULL;
  gsize longest = 0;

  if (self->walked == NULL)
    walk_source_dirs (self);
  paths = g_hash_table_lookup (self->walked, name);
  for (guint i = 0; paths != NULL && i < paths->len; i++)
    {
      gsize length = hl_source_path_measure_tail (path, paths->pdata[i]);

      if (length >= longest)
        best = length > longest ? paths->pdata[i] : NULL;
      longest = MAX (longest, length);
    }
  return best != NULL && (profile == NULL || hl_source_is_meant (profile, path, best, NULL))
             ? try_path (best, "")
             : NULL;
}

char *
hl_resolver_find (HlResolver *self, const HlProfile *profile, const char *path)
{
  g_autofree char *clean = hl_source_path_normalize (path);
  char *found;

  if (clean[0] == '\0')
    return NULL;
  if ((found = find_mapped (self, clean)) != NULL || (found = find_as_written (self, clean)) != NULL
      || (found = hl_resolver_find_class (self, clean)) != NULL
      || (found = find_by_suffix (self, profile, clean)) != NULL)
    return found;
  return find_deep (self, profile, clean);
}

/* What REAL has after the folder or file PLACE, which the user named; NULL if it lies elsewhere. */
static const char *
skip_place (const char *real, const char *place)
{
  g_autofree char *prefix = realpath (place, NULL);
  const char *rest
      = prefix != NULL && g_str_has_prefix (real, prefix) ? real + strlen (prefix) : NULL;

  return rest != NULL && (*rest == '/' || *rest == '\0') ? rest : NULL;
}

/* A mapping is learnt from one file and may lead to a whole home folder, so it vouches for less. */
static gboolean
was_pointed_to (const HlResolver *self, const char *real)
{
  const char *rest;

  for (guint i = 0; i < self->source_dirs->len; i++)
    if ((rest = skip_place (real, self->source_dirs->pdata[i])) != NULL
        && strstr (rest, "/.") == NULL)
      return TRUE;
  for (guint i = 0; i < self->mappings->len; i++)
    if ((rest = skip_place (real, g_array_index (self->mappings, Mapping, i).to)) != NULL
        && (*rest == '\0' || (rest[1] != '.' && strchr (rest + 1, '/') == NULL)))
      return TRUE;
  return FALSE;
}

/* For TEXT that is a copy: notes the file FOUND on disk, and whether that has changed. */
static void
note_original (HlSourceText *text, const char *found)
{
  g_autoptr (HlSourceText) on_disk = found != NULL ? hl_source_file_read (found, NULL) : NULL;

  text->is_copy = TRUE;
  if (on_disk == NULL)
    return;
  g_free (text->path);
  text->path = g_strdup (found);
  if (!g_string_equal (text->text, on_disk->text))
    text->original = g_strdup (found);
}

/* The lines of a source map or a pack are those of the text that it holds, whatever is FOUND on
 * disk. */
static HlSourceText *
read_built_text (const char *built, const char *file, const char *found)
{
  HlSourceText *text = hl_source_text_new ();

  hl_source_text_append_lines (text, built);
  text->path = g_strdup (file);
  note_original (text, found);
  return text;
}

static HlSourceText *
read_local_source (HlResolver *self, const HlProfile *profile, const char *file, GError **error)
{
  g_autofree char *found = hl_resolver_find (self, profile, file);
  g_autofree char *kept = hl_kept_files_find (profile, file, found);
  /* A link may have a harmless name. */
  g_autofree char *real = kept != NULL || found != NULL ? realpath (kept ?: found, NULL) : NULL;
  const char *built = profile != NULL ? hl_profile_get_source_text (profile, file) : NULL;
  g_autoptr (HlSourceText) text = NULL;

  if (built != NULL)
    return read_built_text (built, file, found);
  if (real == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("The source file %s was not found."),
                   file);
      return NULL;
    }
  text = hl_source_file_read (real, error);
  if (text != NULL && kept != NULL)
    note_original (text, found);
  if (text == NULL || hl_path_has_source_name (real) || was_pointed_to (self, real)
      || g_str_has_prefix (text->text->str, "#!"))
    return g_steal_pointer (&text);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
               _ ("The text of %s is not shown, because it does not look like source code. To see "
                  "it, locate the file or add its folder to the source folders."),
               file);
  return NULL;
}

/* A file that a pack left out is shown only if this machine has the same, or the user chose one. */
static HlSourceText *
read_left_out_source (HlResolver *self,
                      const HlProfile *profile,
                      const char *file,
                      const HlPackedSource *packed,
                      GError **error)
{
  g_autoptr (HlSourceText) text = read_local_source (self, profile, file, error);
  g_autofree char *joined = text != NULL ? hl_source_text_join (text) : NULL;
  g_autofree char *checksum = text != NULL ? hl_packed_files_sum_text (joined) : NULL;

  if (g_strcmp0 (checksum, packed->checksum) == 0)
    text->modified = packed->modified;
  else if (text != NULL && !was_pointed_to (self, text->path))
    {
      g_set_error (
          error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
          _ ("The pack does not hold %s, and the file of that name here is a different one."),
          file);
      return NULL;
    }
  return g_steal_pointer (&text);
}

static HlSourceText *
read_source (HlFiles *files, const HlProfile *profile, const char *file, GError **error)
{
  HlResolver *self = (HlResolver *)files;
  const HlPackedSource *packed = find_packed (profile, file);
  const char *held
      = packed != NULL ? g_hash_table_lookup (profile->packed->texts, packed->checksum) : NULL;
  g_autofree char *found = NULL;
  HlSourceText *text;

  if (packed == NULL)
    return read_local_source (self, profile, file, error);
  if (held == NULL)
    return read_left_out_source (self, profile, file, packed, error);
  found = hl_resolver_find (self, profile, file);
  text = read_built_text (held, file, found);
  text->modified = packed->modified;
  return text;
}

static HlBinary *
open_binary (HlFiles *files, const HlProfile *profile, const char *object, GError **error)
{
  const HlExcerpt *excerpt
      = profile->packed != NULL ? g_hash_table_lookup (profile->packed->excerpts, object) : NULL;
  g_autofree char *path = NULL;
  g_autofree char *kept = NULL;

  if (excerpt != NULL)
    return hl_binary_open_excerpt (excerpt, error);
  path = hl_resolver_find ((HlResolver *)files, NULL, object);
  kept = hl_kept_files_find (profile, object, path);
  if (kept != NULL || path != NULL)
    return hl_binary_open (kept ?: path, error);
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("The binary %s was not found"), object);
  return NULL;
}

HlBuildLogs *
hl_resolver_get_build_logs (HlResolver *self)
{
  return self->build_logs;
}

HlFiles *
hl_resolver_get_files (HlResolver *self)
{
  return self != NULL ? &self->files : NULL;
}

static char *
cut_tail (const char *path, gsize tail)
{
  gsize length = strlen (path) - tail;

  return g_strndup (path, length > 1 && tail > 0 ? length - 1 : length);
}

void
hl_resolver_learn_mapping (const char *path, const char *located, char **from, char **to)
{
  g_autofree char *clean = hl_source_path_normalize (path);
  gsize tail = hl_source_path_measure_tail (clean, located);

  *from = cut_tail (clean, tail);
  *to = cut_tail (located, tail);
}
