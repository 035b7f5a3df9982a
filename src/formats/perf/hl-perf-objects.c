#include "formats/perf/hl-perf-objects.h"

#include <sys/utsname.h>

#include "base/hl-text.h"
#include "binary/hl-elf-search.h"
#include "formats/common/hl-frame-name.h"

/* From the last record to the closing of the file, with the drift of perf's clock. */
#define LONGEST_ENDING G_TIME_SPAN_MINUTE

/* Where the kernel's symbols may be. Each may hide its addresses. */
enum
{
  KERNEL_KEPT, /* by --kcore */
  KERNEL_RUNNING,
  KERNEL_CACHED,
  N_KERNEL_SOURCES,
};

struct _HlPerfObjects
{
  const HlPerfFileHeader *header;
  char *folder;    /* of the recording; may be NULL */
  gint64 modified; /* when that was written; 0 if unknown */
  GCancellable *cancellable;
  HlElfSearch *search;
  GPtrArray *objects; /* the unmapped one and the kernel come first */
  GHashTable *by_key;
  GThreadPool *pool;

  GMutex kernel_lock;
  gboolean has_sought_kernel;
  char *kernel_paths[N_KERNEL_SOURCES]; /* each may be NULL */
  char *kernel_symbols[N_KERNEL_SOURCES];
};

static void
unload (HlPerfObject *object)
{
  g_clear_pointer (&object->debug_info, hl_debug_info_free);
  g_clear_pointer (&object->symbols, hl_symbol_table_free);
  g_clear_pointer (&object->unwind_table, hl_unwind_table_free);
  g_clear_pointer (&object->elf, hl_elf_free);
  g_clear_pointer (&object->own_elf, hl_elf_free);
  g_clear_pointer (&object->debug_elf, hl_elf_free);
  g_clear_pointer (&object->path, g_free);
  g_clear_pointer (&object->debug_path, g_free);
}

static void
object_free (gpointer data)
{
  HlPerfObject *object = data;

  unload (object);
  g_free (object->name);
  g_free (object->build_id);
  g_free (object->anchor);
  g_free (object);
}

static HlPerfObject *
add_object (HlPerfObjects *self,
            HlPerfObjectKind kind,
            const char *name,
            const char *build_id,
            guint64 variant)
{
  char *key = g_strdup_printf ("%d %s %" G_GUINT64_FORMAT " %s", kind, build_id ?: "", variant,
                               name ?: "");
  HlPerfObject *object = g_hash_table_lookup (self->by_key, key);

  if (object == NULL)
    {
      object = g_new (HlPerfObject, 1);
      *object = (HlPerfObject){ self->objects->len, kind, g_strdup (name), g_strdup (build_id) };
      g_ptr_array_add (self->objects, object);
    }
  g_hash_table_insert (self->by_key, key, object);
  return object;
}

static void
load_binary (HlPerfObjects *self, HlPerfObject *object)
{
  HlElf *holder;

  object->own_elf = hl_elf_open (object->path);
  if (object->own_elf == NULL)
    return;
  if (object->debug_path != NULL)
    object->debug_elf = hl_elf_open (object->debug_path);
  holder = object->debug_elf ?: object->own_elf;
  object->symbols = hl_symbol_table_new_for_elf (object->own_elf, object->debug_elf);
  hl_elf_search_add_supplement (self->search, holder);
  object->debug_info = hl_debug_info_new (holder);
  object->has_damaged_debug_info = object->debug_info == NULL && hl_elf_has_debug_info (holder);
}

/* "nf_tables" for "/lib/modules/…/nf-tables.ko.xz" and for "[nf_tables]". */
static char *
name_module (const char *name)
{
  const char *base = hl_path_get_base (name) + (*name == '[');

  return g_strdelimit (g_strndup (base, strcspn (base, ".]")), "-", '_');
}

/* perf never renews the symbols that it has cached. The kernel's own keep their distances, and are
 * much quicker to read there; but modules move. */
static void
load_kernel (HlPerfObjects *self, HlPerfObject *object)
{
  g_autofree char *module = object->kind == HL_PERF_MODULE ? name_module (object->name) : NULL;
  const guint order[] = { KERNEL_KEPT, module != NULL ? KERNEL_RUNNING : KERNEL_CACHED,
                          module != NULL ? KERNEL_CACHED : KERNEL_RUNNING };

  for (guint at = 0; at < N_KERNEL_SOURCES && object->symbols == NULL; at++)
    {
      guint i = order[at];

      g_mutex_lock (&self->kernel_lock);
      if (self->kernel_symbols[i] == NULL && self->kernel_paths[i] != NULL)
        g_file_get_contents (self->kernel_paths[i], &self->kernel_symbols[i], NULL, NULL);
      g_mutex_unlock (&self->kernel_lock);
      object->symbols = hl_symbol_table_new_for_kernel (self->kernel_symbols[i] ?: "", module,
                                                        object->anchor, object->start);
    }
}

static void
load (gpointer data, gpointer user_data)
{
  HlPerfObjects *self = user_data;
  HlPerfObject *object = data;
  g_autofree char *text = NULL;

  if (g_cancellable_is_cancelled (self->cancellable))
    return;
  if (object->kind == HL_PERF_BINARY)
    load_binary (self, object);
  else if (object->kind != HL_PERF_JIT)
    load_kernel (self, object);
  else if (g_file_get_contents (object->path, &text, NULL, NULL))
    object->symbols = hl_symbol_table_new_for_jit (text);
}

HlPerfObjects *
hl_perf_objects_new (const HlPerfFileHeader *header,
                     const char *path,
                     char *const *places,
                     GCancellable *cancellable)
{
  HlPerfObjects *self = g_new0 (HlPerfObjects, 1);

  self->header = header;
  self->folder = path != NULL ? g_path_get_dirname (path) : NULL;
  self->modified = hl_file_get_modified (path);
  self->cancellable = cancellable;
  self->search = hl_elf_search_new (places);
  self->objects = g_ptr_array_new_with_free_func (object_free);
  self->by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->pool = g_thread_pool_new (load, self, (int)g_get_num_processors (), FALSE, NULL);
  g_mutex_init (&self->kernel_lock);
  add_object (self, HL_PERF_UNMAPPED, NULL, NULL, 0);
  add_object (self, HL_PERF_KERNEL, HL_KERNEL_OBJECT, NULL, 0);
  return self;
}

static void
wait_for_symbols (HlPerfObjects *self)
{
  if (self->pool != NULL)
    g_thread_pool_free (g_steal_pointer (&self->pool), FALSE, TRUE);
}

/* Whether the file at OBJECT's path was written between its mapping and the last record, at END.
 * perf lists the build ids of the files that are there when it ends, so those prove nothing. */
static gboolean
was_replaced_meanwhile (const HlPerfObjects *self, const HlPerfObject *object, guint64 end)
{
  gint64 ended = g_get_real_time () - g_get_monotonic_time () + (gint64)(end / 1000);
  HlMappedFile mapped = object->mapped;

  /* The time of a copy of the recording tells nothing. */
  if (object->has_mapped_id || object->mapped_time == 0 || object->mapped_time > end
      || !mapped.is_local || ABS (self->modified - ended) > LONGEST_ENDING)
    return FALSE;
  mapped.not_after -= (gint64)((end - object->mapped_time) / 1000);
  return hl_mapped_file_predates (&mapped, object->name)
         && hl_file_get_modified (object->name) <= self->modified;
}

static gboolean
has_build_of (const HlPerfObject *object, const char *path)
{
  g_autoptr (HlElf) elf = hl_elf_open (path);

  return elf != NULL && g_strcmp0 (elf->build_id, object->elf->build_id) == 0;
}

void
hl_perf_objects_end (HlPerfObjects *self, guint64 time)
{
  wait_for_symbols (self);
  for (guint i = 0; i < self->objects->len; i++)
    {
      HlPerfObject *object = g_ptr_array_index (self->objects, i);

      if (object->elf == NULL)
        continue;
      if (was_replaced_meanwhile (self, object, time) && has_build_of (object, object->name))
        {
          unload (object);
          object->is_other_build = TRUE;
          object->has_damaged_debug_info = FALSE;
        }
      else if (object->build_id == NULL)
        object->build_id = g_strdup (object->elf->build_id);
    }
}

const GPtrArray *
hl_perf_objects_list (const HlPerfObjects *self)
{
  return self->objects;
}

void
hl_perf_objects_free (HlPerfObjects *self)
{
  wait_for_symbols (self);
  g_ptr_array_unref (self->objects);
  g_hash_table_unref (self->by_key);
  hl_elf_search_free (self->search);
  g_mutex_clear (&self->kernel_lock);
  for (guint i = 0; i < N_KERNEL_SOURCES; i++)
    {
      g_free (self->kernel_paths[i]);
      g_free (self->kernel_symbols[i]);
    }
  g_free (self->folder);
  g_free (self);
}

HlPerfObject *
hl_perf_objects_get_default (HlPerfObjects *self, gboolean is_kernel)
{
  return g_ptr_array_index (self->objects, is_kernel ? 1 : 0);
}

HlPerfObject *
hl_perf_objects_add (HlPerfObjects *self,
                     const char *name,
                     const char *build_id,
                     guint32 pid,
                     const HlMappedFile *file,
                     guint64 time)
{
  static const char *const anonymous[] = { "//anon", "/anon_hugepage", "/dev/zero", "/memfd:",
                                           "/SYSV",  "[heap]",         "[stack",    "[anon" };
  g_autofree char *map = g_strdup_printf ("/tmp/perf-%u.map", pid);
  guint n_objects = self->objects->len;
  HlPerfObject *object;

  for (gsize i = 0; i < G_N_ELEMENTS (anonymous); i++)
    if (g_str_has_prefix (name, anonymous[i]))
      return add_object (self, HL_PERF_JIT, map, NULL, 0);
  object = add_object (self, HL_PERF_BINARY, name, build_id, file->inode ^ file->generation << 32);
  /* perf inject writes the files of generated code afterwards. */
  if (object->index == n_objects && !hl_object_is_jit (name))
    {
      object->mapped = *file;
      object->mapped.not_after = self->modified;
      object->mapped.is_local = g_strcmp0 (self->header->host, g_get_host_name ()) == 0;
      object->mapped_time = time;
      object->has_mapped_id = build_id != NULL;
    }
  return object;
}

HlPerfObject *
hl_perf_objects_add_kernel (
    HlPerfObjects *self, const char *name, const char *build_id, guint64 start, guint64 offset)
{
  gboolean is_module = !g_str_has_prefix (name, HL_KERNEL_OBJECT) && !g_str_has_prefix (name, "__");
  g_autofree char *module = name_module (name);
  g_autofree char *shown = g_strdup_printf ("[%s]", module);
  HlPerfObject *object = is_module ? add_object (self, HL_PERF_MODULE, shown, NULL, 0)
                                   : hl_perf_objects_get_default (self, TRUE);

  if (object->is_used || object->anchor != NULL)
    return object;
  if (is_module)
    object->start = start;
  else if (*name == '[')
    {
      object->start = offset;
      object->anchor = g_strdup (name + strlen (HL_KERNEL_OBJECT));
      object->build_id = g_strdup (build_id);
    }
  return object;
}

/* Each program is an object of its own, since a later one may take its place. */
HlPerfObject *
hl_perf_objects_add_bpf (HlPerfObjects *self, const char *name, guint64 start, guint64 end)
{
  HlPerfObject *object = add_object (self, HL_PERF_MODULE, "[bpf]", NULL, self->objects->len);

  object->is_used = TRUE;
  object->symbols = hl_symbol_table_new_for_function (name, start, end);
  return object;
}

/* From the notes of the running kernel. */
static char *
read_running_build_id (void)
{
  g_autofree char *notes = NULL;
  HlPerfCursor rest = { 0 };

  g_file_get_contents ("/sys/kernel/notes", &notes, &rest.left, NULL);
  for (rest.at = (guint8 *)notes; rest.left > 0;)
    {
      guint32 name_size = hl_perf_u32 (&rest), size = hl_perf_u32 (&rest);
      guint32 type = hl_perf_u32 (&rest);
      g_autofree char *name = hl_perf_get_text (hl_perf_take (&rest, (name_size + 3) / 4, 4));
      HlPerfCursor content = hl_perf_take (&rest, (size + 3) / 4, 4);

      if (type == NT_GNU_BUILD_ID && g_str_equal (name, "GNU"))
        return hl_build_id_format (content.at, MIN (size, content.left));
    }
  return NULL;
}

static gboolean
has_running_release (const HlPerfFileHeader *header)
{
  struct utsname running;

  return uname (&running) == 0 && g_strcmp0 (header->release, running.release) == 0;
}

static void
seek_kernel (HlPerfObjects *self)
{
  const char *id = hl_perf_objects_get_default (self, TRUE)->build_id
                       ?: g_hash_table_lookup (self->header->build_ids, HL_KERNEL_OBJECT);
  g_autofree char *running = read_running_build_id ();

  self->has_sought_kernel = TRUE;
  if (self->folder != NULL)
    self->kernel_paths[KERNEL_KEPT]
        = g_build_filename (self->folder, "kcore_dir", "kallsyms", NULL);
  if (id != NULL && running != NULL ? g_str_has_prefix (id, running)
                                    : has_running_release (self->header))
    self->kernel_paths[KERNEL_RUNNING] = g_strdup ("/proc/kallsyms");
  if (id != NULL)
    self->kernel_paths[KERNEL_CACHED] = hl_elf_search_get_cache_path (id, "kallsyms");
  for (char **path = self->kernel_paths; path < self->kernel_paths + N_KERNEL_SOURCES; path++)
    if (*path != NULL && !g_file_test (*path, G_FILE_TEST_IS_REGULAR))
      g_clear_pointer (path, g_free);
}

static char *
find_kernel_symbols (HlPerfObjects *self)
{
  char **paths = self->kernel_paths;

  if (!self->has_sought_kernel)
    seek_kernel (self);
  return g_strdup (paths[KERNEL_KEPT] ?: paths[KERNEL_RUNNING] ?: paths[KERNEL_CACHED]);
}

/* Without a build id, the same path on another kind of machine is still no match. */
static gboolean
is_for_other_machine (const HlPerfFileHeader *header, const HlElf *elf)
{
  const char *name = header->architecture;

  return name != NULL
         && ((elf->header.e_machine == EM_X86_64 && !g_str_equal (name, "x86_64"))
             || (elf->header.e_machine == EM_AARCH64 && !g_str_has_prefix (name, "a")));
}

static void
find_binary (HlPerfObjects *self, HlPerfObject *object)
{
  if (object->build_id == NULL)
    object->build_id = g_strdup (g_hash_table_lookup (self->header->build_ids, object->name));
  if (object->build_id == NULL && g_str_equal (object->name, HL_OWN_VDSO)
      && !has_running_release (self->header))
    return;

  object->path = object->build_id != NULL
                     ? hl_elf_search_find_binary (self->search, object->name, object->build_id)
                     : hl_elf_search_find_mapped (self->search, object->name, &object->mapped);
  if (object->path != NULL)
    object->elf = hl_elf_open (object->path);
  if (object->elf != NULL && is_for_other_machine (self->header, object->elf))
    g_clear_pointer (&object->elf, hl_elf_free);
  if (object->elf == NULL)
    {
      g_clear_pointer (&object->path, g_free);
      object->is_other_build
          = g_path_is_absolute (object->name) && g_file_test (object->name, G_FILE_TEST_EXISTS);
      return;
    }
  object->debug_path
      = hl_elf_search_find_debug_file (self->search, object->elf, object->name, object->path);
  object->unwind_table = hl_unwind_table_new (object->elf, object->debug_path);
}

void
hl_perf_objects_use (HlPerfObjects *self, HlPerfObject *object)
{
  object->is_used = TRUE;
  if (object->kind == HL_PERF_BINARY)
    find_binary (self, object);
  else if (object->kind == HL_PERF_JIT)
    {
      object->path
          = hl_elf_search_find_file (self->search, object->name) ?: g_strdup (object->name);
      if (!g_file_test (object->path, G_FILE_TEST_IS_REGULAR))
        g_clear_pointer (&object->path, g_free);
    }
  else if (object->kind != HL_PERF_UNMAPPED)
    object->path = find_kernel_symbols (self);
  if (object->path != NULL)
    g_thread_pool_push (self->pool, object, NULL);
}
