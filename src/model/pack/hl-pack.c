#include "model/pack/hl-pack.h"

#include <glib/gi18n.h>

#include "base/hl-file.h"
#include "base/hl-output.h"
#include "base/hl-path-kinds.h"
#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "formats/hl-formats.h"
#include "formats/pack/hl-pack-writer.h"
#include "model/pack/hl-pack-code.h"
#include "profile/hl-function-traits.h"

/* The source files that a profile names. */
typedef struct
{
  const HlProfile *profile;
  const HlOwnership *ownership;
  const HlFunction *functions; /* the profile's, with their verdicts */
  GHashTable *files;           /* whether each is the user's own */
  HlIndexTable asked;          /* a function and a file that were judged */
} Survey;

static void
add_file (Survey *self, const HlFunction *function, const char *file)
{
  guint32 n_asked = self->asked.size;
  gboolean is_own;

  if (file == NULL
      || hl_index_table_intern (&self->asked, (guintptr)function, (guintptr)file) < n_asked
      || g_hash_table_lookup (self->files, file) != NULL)
    return;
  is_own = !hl_ownership_is_system_place (self->ownership, self->profile, function, file)
           && (!hl_path_is_installed (file)
               || hl_ownership_judge (self->ownership, self->profile, &(HlFunction){ .home = file })
                      == HL_OWNER_USER);
  g_hash_table_insert (self->files, (gpointer)file, GINT_TO_POINTER (is_own));
}

static void
add_record (const HlDetail *detail, gpointer data)
{
  Survey *self = data;

  add_file (self, &self->functions[detail->function], detail->place.file);
}

static void
add_profile (Survey *self, const HlProfile *profile)
{
  g_autofree HlFunction *functions = hl_profile_judge_functions (profile, self->ownership);

  self->profile = profile;
  self->functions = functions;
  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      add_file (self, &functions[i], functions[i].file);
      hl_profile_foreach_detail (profile, i, HL_DETAIL_ALL, NULL, add_record, self);
    }
  for (const HlFrame *frame = profile->frames; frame < profile->frames + profile->n_frames; frame++)
    add_file (self, &functions[frame->function], hl_profile_get_string (profile, frame->file));
  hl_index_table_clear (&self->asked);
}

/* The line that calls inlined code may be in a file that only the binary names. */
static void
add_callers (Survey *self, const char *object, const HlExcerpt *excerpt)
{
  const HlFunction function = { "", .object = object };

  for (guint i = 0; i < excerpt->places->len; i++)
    {
      guint32 caller = g_array_index (excerpt->places, HlExcerptPlace, i).caller;
      const char *file = caller != HL_NONE
                             ? g_array_index (excerpt->places, HlExcerptPlace, caller).frame.file
                             : NULL;

      if (file != NULL && g_utf8_validate (file, -1, NULL))
        add_file (self, &function, file);
    }
  hl_index_table_clear (&self->asked);
}

static void
clear_item (gpointer item)
{
  g_free (((HlPackItem *)item)->name);
}

static GArray *
new_items (void)
{
  GArray *items = g_array_new (FALSE, FALSE, sizeof (HlPackItem));

  g_array_set_clear_func (items, clear_item);
  return items;
}

static void
add_item (GArray *items, const char *name, guint64 size)
{
  g_array_append_vals (items, &(HlPackItem){ hl_text_make_valid (name, -1), size }, 1);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (((const HlPackItem *)a)->name, ((const HlPackItem *)b)->name);
}

/* By name, and each once, however the profile spells it. */
static void
sort_items (GArray *items)
{
  g_array_sort (items, compare_names);
  for (guint i = items->len; i-- > 1;)
    if (g_str_equal (g_array_index (items, HlPackItem, i).name,
                     g_array_index (items, HlPackItem, i - 1).name))
      g_array_remove_index (items, i);
}

/* Of another's file, the pack has only the checksum, by which a copy is known to be the same. */
static void
add_source (HlPack *self, HlFiles *files, const char *file, gboolean is_own)
{
  g_autoptr (HlSourceText) source = files->read_source (files, self->profile, file, NULL);
  g_autofree char *text = source != NULL ? hl_source_text_join (source) : NULL;
  g_autofree char *checksum = text != NULL ? hl_packed_files_sum_text (text) : NULL;
  gboolean is_edited = FALSE;
  const GArray *remarks;
  HlPackedSource *packed;

  if (text == NULL)
    {
      self->n_missing += is_own && hl_path_has_source_name (file);
      return;
    }
  packed = hl_packed_files_add_source (self->files, file, checksum, source->modified);
  if (!is_own)
    return;
  remarks = files->get_remarks (files, self->profile, file, &is_edited);
  for (guint i = 0; remarks != NULL && i < remarks->len; i++)
    hl_packed_source_add_remark (packed, &g_array_index (remarks, HlRemark, i));
  /* By the file that was read, to which a link may have led, unless that is a recording's copy. */
  add_item (self->sources,
            source->path == NULL || strstr (source->path, HL_KEPT_FILES_SUFFIX "/") != NULL
                ? file
                : source->path,
            strlen (text));
  hl_packed_files_take_text (self->files, g_steal_pointer (&text));
}

HlPack *
hl_pack_new (HlProfile *profile,
             const HlViewOptions *options,
             GCancellable *cancellable,
             GError **error)
{
  g_autoptr (HlPack) self = g_atomic_rc_box_new0 (HlPack);
  g_autoptr (GHashTable) named = g_hash_table_new (g_str_hash, g_str_equal);
  Survey survey = { .ownership = &options->transforms.ownership, .files = named };
  HlFiles *files = options->files;
  GHashTableIter each;
  gpointer name, value;

  *self = (HlPack){ hl_profile_ref (profile), .sources = new_items (), .binaries = new_items (),
                    .files = hl_packed_files_new () };
  for (char **command = profile->commands; *command != NULL; command++)
    {
      g_autofree char *harmless = hl_pack_hide_settings (*command);

      hl_strv_add (&self->commands, HL_STRV (harmless));
    }

  add_profile (&survey, profile);
  if (profile->base != NULL)
    add_profile (&survey, profile->base);
  hl_pack_cut_code (profile, files, self->files->excerpts, cancellable);
  for (g_hash_table_iter_init (&each, self->files->excerpts);
       g_hash_table_iter_next (&each, &name, &value);)
    {
      if (((HlExcerpt *)value)->code->len > 0)
        add_item (self->binaries, name, ((HlExcerpt *)value)->code->len);
      add_callers (&survey, name, value);
    }
  for (g_hash_table_iter_init (&each, named);
       g_hash_table_iter_next (&each, &name, &value) && !g_cancellable_is_cancelled (cancellable);)
    add_source (self, files, name, GPOINTER_TO_INT (value));
  sort_items (self->sources);
  sort_items (self->binaries);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

HlPack *
hl_pack_ref (HlPack *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_pack (gpointer data)
{
  HlPack *self = data;

  hl_profile_unref (self->profile);
  g_strfreev (self->commands);
  g_array_unref (self->sources);
  g_array_unref (self->binaries);
  hl_packed_files_unref (self->files);
}

void
hl_pack_unref (HlPack *self)
{
  g_atomic_rc_box_release_full (self, clear_pack);
}

guint64
hl_pack_measure (const GArray *items)
{
  guint64 size = 0;

  for (guint i = 0; i < items->len; i++)
    size += g_array_index (items, HlPackItem, i).size;
  return size;
}

typedef struct
{
  const HlPack *pack;
  HlPackOmissions omissions;
  GCancellable *cancellable;
} Saving;

static gboolean
write_pack (FILE *stream, gpointer data, GError **error)
{
  const Saving *saving = data;
  const HlPack *self = saving->pack;
  g_autoptr (GHashTable) nothing = g_hash_table_new (g_str_hash, g_str_equal);
  HlPackedFiles files
      = { self->files->sources, saving->omissions.sources ? nothing : self->files->texts,
          saving->omissions.code ? nothing : self->files->excerpts };

  return hl_pack_write (self->profile, &files, stream, saving->cancellable, error);
}

gboolean
hl_pack_save (const HlPack *self,
              HlPackOmissions omissions,
              const char *path,
              GCancellable *cancellable,
              GError **error)
{
  const char *const *inputs = (const char *const *)self->profile->paths;

  /* As after “-o run.out-0*”, where the name of the output was forgotten. */
  if (!hl_output_has_extension (path, "zip") && hl_formats_belongs_with (path, inputs)
      && !hl_output_is_among (path, inputs))
    return hl_output_refuse (
        path,
        _ ("it looks like another file of the same run. Name a new file, or delete this one first"),
        error);
  return hl_output_write (path, inputs, write_pack, &(Saving){ self, omissions, cancellable },
                          error);
}
