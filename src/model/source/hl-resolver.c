#include "model/source/hl-resolver.h"

#include <dirent.h>

/* Limits on the walk through the source folders, which is the last resort. */
#define MAX_WALKED_ENTRIES 200000

typedef struct
{
  char *from;
  char *to;
} Mapping;

struct _HlResolver
{
  GArray *mappings; /* the longest prefix first */
  GPtrArray *profile_dirs;
  GPtrArray *source_dirs;
  char *host;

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

HlResolver *
hl_resolver_new (const HlRecipe *recipe)
{
  HlResolver *self = g_atomic_rc_box_new0 (HlResolver);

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

/* With forward slashes, and without the empty and "." components that compilers leave in. */
static char *
normalize (const char *path)
{
  g_auto (GStrv) components = g_strsplit_set (path, "/\\", -1);
  GString *clean = g_string_new (path[0] == '/' ? "/" : "");

  for (char **component = components; *component != NULL; component++)
    if (**component != '\0' && !g_str_equal (*component, "."))
      {
        if (clean->len > 0 && clean->str[clean->len - 1] != '/')
          g_string_append_c (clean, '/');
        g_string_append (clean, *component);
      }
  return g_string_free (clean, FALSE);
}

void
hl_resolver_add_mapping (HlResolver *self, const char *from, const char *to)
{
  Mapping mapping = { normalize (from), g_strdup (to) };
  guint at = 0;

  while (at < self->mappings->len
         && strlen (g_array_index (self->mappings, Mapping, at).from) > strlen (mapping.from))
    at++;
  g_array_insert_val (self->mappings, at, mapping);
}

void
hl_resolver_set_host (HlResolver *self, const char *host)
{
  g_free (self->host);
  self->host = g_strdup (host);
}

static char *
try_path (const char *dir, const char *rest)
{
  g_autofree char *path = g_build_filename (dir, rest, NULL);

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
find_by_suffix (HlResolver *self, const char *path)
{
  char *found = NULL;

  for (const char *slash = strchr (path, '/'); slash != NULL && found == NULL;
       slash = strchr (slash + 1, '/'))
    if ((found = try_dirs (self->source_dirs, slash + 1)) == NULL)
      found = try_dirs (self->profile_dirs, slash + 1);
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

      if (entry->d_name[0] == '.')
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

/* The bytes of the whole components in which A and B end alike. */
static gsize
measure_common_tail (const char *a, const char *b)
{
  gsize i = strlen (a), j = strlen (b), length = 0, whole = 0;

  while (i > 0 && j > 0 && a[i - 1] == b[j - 1])
    {
      gboolean is_slash = a[i - 1] == '/';

      i--, j--, length++;
      if (!is_slash && (i == 0 || a[i - 1] == '/') && (j == 0 || b[j - 1] == '/'))
        whole = length;
    }
  return whole;
}

/* Of several namesakes that fit equally well, none is chosen: it might be the wrong one. */
static char *
find_deep (HlResolver *self, const char *path)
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
      gsize length = measure_common_tail (path, paths->pdata[i]);

      if (length >= longest)
        best = length > longest ? paths->pdata[i] : NULL;
      longest = MAX (longest, length);
    }
  return best != NULL ? try_path (best, "") : NULL;
}

char *
hl_resolver_find (gpointer resolver, const char *path)
{
  HlResolver *self = resolver;
  g_autofree char *clean = normalize (path);
  char *found;

  if (clean[0] == '\0')
    return NULL;
  if ((found = find_mapped (self, clean)) != NULL || (found = find_as_written (self, clean)) != NULL
      || (found = find_by_suffix (self, clean)) != NULL)
    return found;
  return find_deep (self, clean);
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
  g_autofree char *clean = normalize (path);
  gsize tail = measure_common_tail (clean, located);

  *from = cut_tail (clean, tail);
  *to = cut_tail (located, tail);
}
