#include "analysis/hl-inlining.h"

#include <glib/gi18n.h>

#include <gio/gio.h>

#include "base/hl-error.h"
#include "base/hl-text.h"
#include "profile/hl-system-code.h"

/* Of a function's places, for a binary to be the one that was profiled. Tools differ a little on
 * addresses that have several lines. */
#define LEAST_AGREEMENT 0.9

struct _HlInlining
{
  const HlProfile *profile;
  HlFiles *files;
  HlOwnership ownership;
  GMutex lock;
  GHashTable *codes;    /* by function */
  GHashTable *binaries; /* by object; NULL for one that cannot be read */
  GHashTable *paths;    /* the profile's own string for each plain path; made on first use */
};

/* Counted apart for the program's files and for the system's: an edit moves only the first. */
typedef struct
{
  guint n_places;
  guint n_agreeing;
} Agreement;

static void
code_free (gpointer data)
{
  HlFoldedCode *code = data;

  g_array_unref (code->places);
  g_array_unref (code->frames);
  g_free (code);
}

static void
binary_free (gpointer binary)
{
  if (binary != NULL)
    hl_binary_free (binary);
}

HlInlining *
hl_inlining_new (const HlProfile *profile, HlFiles *files, const HlOwnership *ownership)
{
  HlInlining *self = g_new0 (HlInlining, 1);

  self->profile = profile;
  self->files = files != NULL ? files->ref (files) : NULL;
  hl_ownership_copy (&self->ownership, ownership);
  g_mutex_init (&self->lock);
  self->codes = g_hash_table_new_full (NULL, NULL, NULL, code_free);
  self->binaries = g_hash_table_new_full (NULL, NULL, NULL, binary_free);
  return self;
}

void
hl_inlining_free (HlInlining *self)
{
  if (self->files != NULL)
    self->files->unref (self->files);
  hl_ownership_clear (&self->ownership);
  g_mutex_clear (&self->lock);
  g_hash_table_unref (self->codes);
  g_hash_table_unref (self->binaries);
  g_clear_pointer (&self->paths, g_hash_table_unref);
  g_free (self);
}

HlBinary *
hl_files_open_object (HlFiles *files, const HlProfile *profile, const char *object, GError **error)
{
  const HlObjectFile *known = hl_profile_find_object_file (profile, object);
  HlBinary *binary = NULL;

  if (object == NULL)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                         _ ("The profile does not say which binary holds this function"));
  else if (files == NULL || (known != NULL && known->path == NULL))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("The binary %s was not found"),
                 object);
  else
    binary = files->open_binary (files, profile, known != NULL ? known->path : object, error);
  if (binary == NULL || known == NULL)
    return binary;

  hl_binary_set_debug_file (binary, known->debug_path);
  if (known->build_id == NULL || hl_binary_has_build_id (binary, known->build_id))
    return binary;
  hl_binary_free (binary);
  g_set_error (error, HL_ERROR, HL_ERROR_DAMAGED, _ ("%s is not the build that was recorded"),
               known->path);
  return NULL;
}

static HlBinary *
get_binary (HlInlining *self, const char *object)
{
  if (!g_hash_table_contains (self->binaries, object))
    g_hash_table_insert (self->binaries, (gpointer)object,
                         hl_files_open_object (self->files, self->profile, object, NULL));
  return g_hash_table_lookup (self->binaries, object);
}

static void
list_paths (HlInlining *self)
{
  const HlStringTable *strings = self->profile->strings;

  self->paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint32 i = 0; i < hl_string_table_get_size (strings); i++)
    {
      const char *text = hl_string_table_get (strings, i, NULL);

      if (*text == '/')
        g_hash_table_insert (self->paths, g_canonicalize_filename (text, "/"), (gpointer)text);
    }
}

/* Files are compared as pointers, and a profile may spell a path in its own way. */
static const char *
match_path (HlInlining *self, const char *path)
{
  const char *known = path != NULL ? g_hash_table_lookup (self->paths, path) : NULL;
  g_autofree char *valid = NULL;

  if (known != NULL || path == NULL)
    return known;
  valid = hl_text_make_valid (path, -1);
  known = g_hash_table_lookup (self->paths, valid) ?: g_intern_string (valid);
  g_hash_table_insert (self->paths, g_strdup (path), (gpointer)known);
  return known;
}

guint
hl_source_frames_find_own_in (const GArray *frames,
                              const HlProfile *profile,
                              const HlOwnership *ownership)
{
  guint index = frames->len - 1;

  for (; index > 0; index--)
    {
      const HlSourceFrame *frame = &g_array_index (frames, HlSourceFrame, index);
      HlFunction function = { frame->function->name ?: "", .base_length = G_MAXUINT32,
                              .home = frame->function->file ?: frame->file };

      function.verdict = hl_ownership_judge (ownership, profile, &function);
      if (!hl_function_is_system (&function))
        break;
    }
  return index;
}

static void
collect_place (const HlDetail *detail, gpointer places)
{
  g_array_append_val (places, detail->place);
}

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlPlace *)a)->address, ((const HlPlace *)b)->address);
}

/* Notes whether the binary agrees with each of PLACES, which are in order, and learns its paths. */
static gboolean
agrees (HlInlining *self, HlBinary *binary, const GArray *places)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (HlSourceFrame));
  Agreement tallies[2] = { 0 };

  for (guint i = 0; i < places->len; i++)
    {
      const HlPlace *place = &g_array_index (places, HlPlace, i);
      Agreement *tally = &tallies[hl_file_is_system (place->file)];
      const HlSourceFrame *last;

      if (place->line == 0 || (i > 0 && place->address == place[-1].address))
        continue;
      if (hl_binary_find_frames (binary, place->address, g_array_set_size (frames, 0)) == 0)
        {
          tally->n_places++;
          continue;
        }
      last = &g_array_index (frames, HlSourceFrame, frames->len - 1);
      tally->n_places += last->line != 0;
      if (last->line != place->line)
        continue;
      tally->n_agreeing++;
      if (!g_hash_table_contains (self->paths, last->file)
          && g_strcmp0 (hl_path_get_base (last->file), hl_path_get_base (place->file)) == 0)
        g_hash_table_insert (self->paths, g_strdup (last->file), (gpointer)place->file);
    }
  return tallies[0].n_agreeing >= LEAST_AGREEMENT * tallies[0].n_places
         && tallies[1].n_agreeing >= LEAST_AGREEMENT * tallies[1].n_places
         && tallies[0].n_agreeing + tallies[1].n_agreeing > 0;
}

static void
fold (HlInlining *self, HlBinary *binary, guint64 address, GArray *frames, HlFoldedCode *code)
{
  const HlSourceFrame *frame;
  guint own;

  if (hl_binary_find_frames (binary, address, g_array_set_size (frames, 0)) == 0)
    return;
  own = hl_source_frames_find_own_in (frames, self->profile, &self->ownership);
  frame = &g_array_index (frames, HlSourceFrame, own);
  /* Valgrind misses some changes of file, so even a line that stays is taken from the binary. */
  if (frame->line == 0 && own == frames->len - 1)
    return;
  g_array_append_vals (code->places,
                       &(HlFoldedPlace){ { match_path (self, frame->file), frame->line, address },
                                         code->frames->len,
                                         frames->len - 1 - own },
                       1);
  for (guint i = own + 1; i < frames->len; i++)
    g_array_append_vals (code->frames, g_array_index (frames, HlSourceFrame, i).function, 1);
}

static gboolean
has_library_code (const HlInlining *self, const GArray *places)
{
  const char *last = NULL;

  for (guint i = 0; i < places->len; i++)
    if (g_array_index (places, HlPlace, i).file != last
        && hl_ownership_is_system_file (&self->ownership, self->profile,
                                        last = g_array_index (places, HlPlace, i).file))
      return TRUE;
  return FALSE;
}

static gboolean
look_up (HlInlining *self, guint32 function, HlFoldedCode *code)
{
  const char *object = self->profile->functions[function].object;
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (HlPlace));
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (HlSourceFrame));
  HlBinary *binary;

  if (!hl_ownership_is_system_object (&self->ownership, object))
    hl_profile_foreach_detail (self->profile, function, HL_DETAIL_ALL, NULL, collect_place, places);
  if (!has_library_code (self, places))
    return TRUE;
  if (!hl_profile_has (self->profile, HL_HAS_ADDRESSES)
      || (binary = get_binary (self, object)) == NULL)
    return FALSE;
  if (self->paths == NULL)
    list_paths (self);
  g_array_sort (places, compare_addresses);
  if (!agrees (self, binary, places))
    return FALSE;
  for (guint i = 0; i < places->len; i++)
    {
      const HlPlace *place = &g_array_index (places, HlPlace, i);

      if (i == 0 || place->address != place[-1].address)
        fold (self, binary, place->address, frames, code);
    }
  return TRUE;
}

const HlFoldedCode *
hl_inlining_get (HlInlining *self, guint32 function)
{
  static GArray nothing;
  static const HlFoldedCode unfolded
      = { .places = &nothing, .frames = &nothing, .is_placed = TRUE };
  HlFoldedCode *code;

  if (!hl_profile_has_lines_in (self->profile, function))
    return &unfolded;
  g_mutex_lock (&self->lock);
  code = g_hash_table_lookup (self->codes, GUINT_TO_POINTER (function));
  if (code == NULL)
    {
      code = g_new (HlFoldedCode, 1);
      code->places = g_array_new (FALSE, FALSE, sizeof (HlFoldedPlace));
      code->frames = g_array_new (FALSE, FALSE, sizeof (HlSourceFunction));
      code->is_placed = look_up (self, function, code);
      g_hash_table_insert (self->codes, GUINT_TO_POINTER (function), code);
    }
  g_mutex_unlock (&self->lock);
  return code;
}

const HlFoldedPlace *
hl_folded_code_find (const HlFoldedCode *self, guint64 address)
{
  if (self == NULL || self->places->len == 0)
    return NULL;
  return bsearch (&(HlPlace){ .address = address }, self->places->data, self->places->len,
                  sizeof (HlFoldedPlace), compare_addresses);
}
