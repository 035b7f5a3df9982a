#include "model/hl-document.h"

#include "base/hl-strv.h"
#include "formats/pack/hl-packed-files.h"
#include "model/hl-kept-files.h"
#include "model/hl-resolver.h"
#include "profile/hl-program-code.h"

struct _HlDocument
{
  GObject parent_instance;
  HlProfile *profile;
  HlRecipe *recipe;
};

G_DEFINE_FINAL_TYPE (HlDocument, hl_document, G_TYPE_OBJECT)

static void
hl_document_finalize (GObject *object)
{
  HlDocument *self = HL_DOCUMENT (object);

  hl_profile_unref (self->profile);
  hl_recipe_free (self->recipe);

  G_OBJECT_CLASS (hl_document_parent_class)->finalize (object);
}

static void
hl_document_class_init (HlDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hl_document_finalize;
}

static void
hl_document_init (HlDocument *self)
{
}

HlDocument *
hl_document_new (HlProfile *profile, const HlRecipe *recipe)
{
  HlDocument *self = g_object_new (HL_TYPE_DOCUMENT, NULL);

  self->profile = hl_profile_ref (profile);
  self->recipe = hl_recipe_copy (recipe);
  return self;
}

HlDocument *
hl_document_new_for_base (HlDocument *document)
{
  HlRecipe recipe = *document->recipe;

  recipe.takes_base = TRUE;
  return document->profile->base != NULL ? hl_document_new (document->profile->base, &recipe)
                                         : NULL;
}

static gboolean
has_class (const HlProfile *profile, const char *file, gpointer resolver)
{
  const HlPackedSource *packed
      = profile->packed != NULL ? g_hash_table_lookup (profile->packed->sources, file) : NULL;
  g_autofree char *found = NULL;

  /* A pack holds only the text of its maker's own files. */
  if (packed != NULL && g_hash_table_contains (profile->packed->texts, packed->checksum))
    return TRUE;
  found = hl_kept_files_find (profile, file, NULL) ?: hl_resolver_find_class (resolver, file);
  return found != NULL;
}

HlDocument *
hl_document_read (const HlRecipe *recipe,
                  HlProgressFunc progress,
                  gpointer progress_data,
                  GCancellable *cancellable,
                  GError **error)
{
  HlReadOptions options = recipe->options;
  g_auto (GStrv) source_dirs = g_strdupv (recipe->source_dirs);
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (HlResolver) resolver = NULL;

  hl_strv_add (&source_dirs, (const char *const *)options.source_dirs);
  options.source_dirs = source_dirs;
  options.wants_stacks = !recipe->skips_stacks;
  profile = hl_formats_read ((const char *const *)recipe->paths, &options, progress, progress_data,
                             cancellable, error);
  if (profile == NULL)
    return NULL;
  resolver = hl_resolver_new (recipe);
  hl_profile_adopt_java_projects (profile, has_class, resolver);
  return hl_document_new (recipe->takes_base && profile->base != NULL ? profile->base : profile,
                          recipe);
}

HlProfile *
hl_document_get_profile (HlDocument *self)
{
  g_return_val_if_fail (HL_IS_DOCUMENT (self), NULL);

  return self->profile;
}

const HlRecipe *
hl_document_get_recipe (HlDocument *self)
{
  g_return_val_if_fail (HL_IS_DOCUMENT (self), NULL);

  return self->recipe;
}
