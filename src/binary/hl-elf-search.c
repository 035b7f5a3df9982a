#include "binary/hl-elf-search.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <stdlib.h>

#include "base/hl-text.h"

#define DEBUG_ROOT "/usr/lib/debug"
/* Of all places together, the shallowest first. */
#define MOST_FILES_SEARCHED 50000
/* perf keeps no more digits of a build id, and once padded shorter ones with zeros. */
#define RECORDED_ID_LENGTH 40

struct _HlElfSearch
{
  char **places;
  const char *root; /* of the system's own files */
  GMutex lock;
  GHashTable *index; /* base names and build ids, to arrays of paths; made on first use */
};

typedef struct
{
  char *build_id;
  gboolean is_debug_file;
  guint32 checksum; /* of a debug file without a build id */
  char *found;

  /* Of a binary without a build id */
  const HlMappedFile *mapped; /* may be NULL */
  const char *path;
  gboolean is_given;
} Wanted;

HlElfSearch *
hl_elf_search_new (char *const *places)
{
  HlElfSearch *self = g_new0 (HlElfSearch, 1);

  self->places = g_strdupv ((char **)places) ?: g_new0 (char *, 1);
  self->root = g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS) ? "/run/host" : "";
  g_mutex_init (&self->lock);
  return self;
}

void
hl_elf_search_free (HlElfSearch *self)
{
  g_mutex_clear (&self->lock);
  g_strfreev (self->places);
  g_clear_pointer (&self->index, g_hash_table_unref);
  g_free (self);
}

static char *
pad_id (const char *build_id)
{
  char *padded;

  if (build_id == NULL)
    return NULL;
  padded = g_strnfill (RECORDED_ID_LENGTH, '0');
  return memcpy (padded, build_id, strnlen (build_id, RECORDED_ID_LENGTH));
}

static void
add_to_index (HlElfSearch *self, char *key, const char *path)
{
  GPtrArray *paths = g_hash_table_lookup (self->index, key);

  if (paths == NULL)
    g_hash_table_insert (self->index, key, paths = g_ptr_array_new_with_free_func (g_free));
  else
    g_free (key);
  g_ptr_array_add (paths, g_strdup (path));
}

static void
make_index (HlElfSearch *self)
{
  g_autoptr (GPtrArray) queue = g_ptr_array_new_with_free_func (g_free);
  guint n_places = g_strv_length (self->places);

  self->index
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < n_places; i++)
    g_ptr_array_add (queue, g_strdup (self->places[i]));

  for (guint i = 0; i < queue->len; i++)
    {
      const char *path = g_ptr_array_index (queue, i), *name;
      g_autoptr (HlElf) elf = hl_elf_open (path);
      g_autoptr (GDir) folder = i < n_places || !g_file_test (path, G_FILE_TEST_IS_SYMLINK)
                                    ? g_dir_open (path, 0, NULL)
                                    : NULL;

      if (folder == NULL)
        add_to_index (self, g_path_get_basename (path), path);
      if (elf != NULL && elf->build_id != NULL)
        add_to_index (self, pad_id (elf->build_id), path);
      while (folder != NULL && queue->len < MOST_FILES_SEARCHED
             && (name = g_dir_read_name (folder)) != NULL)
        g_ptr_array_add (queue, g_build_filename (path, name, NULL));
    }
}

static const GPtrArray *
look_up (HlElfSearch *self, const char *key)
{
  g_mutex_lock (&self->lock);
  if (self->index == NULL)
    make_index (self);
  g_mutex_unlock (&self->lock);
  return g_hash_table_lookup (self->index, key);
}

static gboolean
fits (const Wanted *wanted, HlElf *elf)
{
  g_autofree char *id = pad_id (elf->build_id);
  const char *bytes;
  size_t size;

  if (wanted->build_id != NULL && g_strcmp0 (id, wanted->build_id) != 0)
    return FALSE;
  if (!wanted->is_debug_file)
    return hl_elf_has_code (elf)
           && (wanted->mapped == NULL
               || hl_mapped_file_fits (wanted->mapped, wanted->path, elf, wanted->is_given));
  /* A supplement may hold only strings. */
  if (!hl_elf_has_debug_info (elf) && hl_elf_find_section (elf, ".debug_str", NULL) == NULL
      && hl_elf_find_section (elf, ".symtab", NULL) == NULL)
    return FALSE;
  return wanted->build_id != NULL
         || ((bytes = elf_rawfile (elf->elf, &size)) != NULL
             && libdeflate_crc32 (0, bytes, size) == wanted->checksum);
}

/* Takes PATH. */
static void
try_path (Wanted *wanted, char *path)
{
  g_autoptr (HlElf) elf = wanted->found == NULL ? hl_elf_open (path) : NULL;

  if (elf != NULL && fits (wanted, elf))
    wanted->found = path;
  else
    g_free (path);
}

static void
try_index (HlElfSearch *self, Wanted *wanted, const char *name, const char *except)
{
  const GPtrArray *paths = wanted->found == NULL && (wanted->build_id != NULL || name != NULL)
                               ? look_up (self, wanted->build_id ?: name)
                               : NULL;

  for (guint i = 0; paths != NULL && i < paths->len; i++)
    if (g_strcmp0 (g_ptr_array_index (paths, i), except) != 0)
      try_path (wanted, g_strdup (g_ptr_array_index (paths, i)));
}

char *
hl_elf_search_get_cache_path (const char *build_id, const char *name)
{
  return g_strdup_printf ("%s/.debug/.build-id/%.2s/%s/%s", g_get_home_dir (), build_id,
                          build_id + 2, name);
}

/* The two caches have their own names for each kind of file. */
static void
try_caches (Wanted *wanted, const char *id, const char *perf_name, const char *name)
{
  const char *chosen = g_getenv ("DEBUGINFOD_CACHE_PATH"), *home = g_get_home_dir ();

  if (id == NULL)
    return;
  try_path (wanted, hl_elf_search_get_cache_path (id, perf_name));
  if (chosen != NULL)
    try_path (wanted, g_build_filename (chosen, id, name, NULL));
  try_path (wanted,
            g_build_filename (g_get_user_cache_dir (), "debuginfod_client", id, name, NULL));
  /* A Flatpak has a cache folder of its own, and older clients had another. */
  try_path (wanted, g_build_filename (home, ".cache", "debuginfod_client", id, name, NULL));
  try_path (wanted, g_build_filename (home, ".debuginfod_client_cache", id, name, NULL));
}

static char *
find_binary (HlElfSearch *self, const char *path, const char *build_id, const HlMappedFile *mapped)
{
  g_autofree char *id = pad_id (build_id);
  g_autofree char *name = g_path_get_basename (path);
  gboolean is_vdso = g_str_equal (path, HL_OWN_VDSO);
  Wanted wanted = { id, .mapped = mapped, .path = path, .is_given = TRUE };

  for (char **place = self->places; *place != NULL; place++)
    try_path (&wanted, g_build_filename (*place, path, NULL));
  /* Without an id, what the user gave is the better guess. */
  if (build_id == NULL)
    try_index (self, &wanted, name, NULL);

  wanted.is_given = FALSE;
  if (*self->root != '\0' && g_path_is_absolute (path))
    try_path (&wanted, g_strconcat (self->root, path, NULL));
  if (is_vdso || g_path_is_absolute (path))
    try_path (&wanted, g_strdup (path));
  try_caches (&wanted, build_id, is_vdso ? "vdso" : "elf", "executable");
  try_index (self, &wanted, NULL, NULL);
  return wanted.found;
}

char *
hl_elf_search_find_binary (HlElfSearch *self, const char *path, const char *build_id)
{
  return find_binary (self, path, build_id, NULL);
}

char *
hl_elf_search_find_mapped (HlElfSearch *self, const char *path, const HlMappedFile *mapped)
{
  return find_binary (self, path, NULL, mapped);
}

static void
try_root (Wanted *wanted, const char *root, const char *id, const char *folder, const char *link)
{
  if (id != NULL)
    try_path (wanted,
              g_strdup_printf ("%s" DEBUG_ROOT "/.build-id/%.2s/%s.debug", root, id, id + 2));
  if (link != NULL)
    try_path (wanted, g_build_filename ("/", root, DEBUG_ROOT, folder, link, NULL));
}

static void
try_roots (HlElfSearch *self, Wanted *wanted, const char *id, const char *folder, const char *link)
{
  try_root (wanted, "", id, folder, link);
  if (*self->root != '\0')
    try_root (wanted, self->root, id, folder, link);
  for (char **place = self->places; *place != NULL; place++)
    try_root (wanted, *place, id, folder, link);
}

char *
hl_elf_search_find_debug_file (HlElfSearch *self,
                               HlElf *binary,
                               const char *path,
                               const char *found)
{
  g_autofree char *id = pad_id (binary->build_id);
  g_autofree char *old_folder = g_path_get_dirname (path);
  g_autofree char *new_folder = g_path_get_dirname (found);
  Wanted wanted = { id, TRUE };
  const char *link = dwelf_elf_gnu_debuglink (binary->elf, &wanted.checksum);

  if (hl_elf_has_debug_info (binary) || (id == NULL && link == NULL))
    return NULL;

  try_roots (self, &wanted, binary->build_id, old_folder, link);
  for (guint i = 0; i < 4 && link != NULL; i++)
    try_path (&wanted, g_build_filename (i < 2 ? new_folder : old_folder, i % 2 ? ".debug" : "",
                                         link, NULL));
  try_caches (&wanted, binary->build_id, "debug", "debuginfo");
  try_index (self, &wanted, link, found);
  return wanted.found;
}

void
hl_elf_search_add_supplement (HlElfSearch *self, HlElf *elf)
{
  g_autofree char *whole_id = NULL;
  const char *link = hl_elf_get_supplement_link (elf, &whole_id);
  g_autofree char *id = pad_id (whole_id);
  g_autofree char *real = NULL;
  g_autofree char *folder = NULL;
  Wanted wanted = { id, TRUE };

  if (link == NULL || elf->supplement != NULL || elf->path == NULL)
    return;
  /* Those under .build-id are symbolic links. */
  real = realpath (elf->path, NULL);
  folder = g_path_get_dirname (real ?: elf->path);
  try_path (&wanted, g_build_filename (folder, link, NULL));
  try_path (&wanted, g_build_filename (folder, hl_path_get_base (link), NULL));
  /* Any folder above may be the root of the system that it is from. */
  for (char *slash; *link == '/' && (slash = strrchr (folder, '/')) != NULL;)
    {
      *slash = '\0';
      try_path (&wanted, g_strconcat (folder, link, NULL));
    }
  try_roots (self, &wanted, whole_id, NULL, NULL);
  try_caches (&wanted, whole_id, "debug", "debuginfo");
  try_index (self, &wanted, NULL, NULL);
  if (wanted.found != NULL)
    elf->supplement = hl_elf_open (wanted.found);
  g_free (wanted.found);
}

char *
hl_elf_search_find_file (HlElfSearch *self, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  const GPtrArray *paths = look_up (self, name);

  return paths != NULL ? g_strdup (g_ptr_array_index (paths, 0)) : NULL;
}
