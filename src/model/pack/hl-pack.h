/* One file to share: gathers what a pack of a profile will hold, lists it, and writes it. Its
 * functions block. */

#pragma once

#include "analysis/hl-projection.h"
#include "formats/pack/hl-packed-files.h"

typedef struct
{
  char *name;
  guint64 size; /* of what the pack has of it */
} HlPackItem;

typedef struct
{
  HlProfile *profile;
  char **commands;  /* as the pack has them */
  GArray *sources;  /* HlPackItem, by name: the user's own */
  GArray *binaries; /* likewise: those whose code ran */
  guint n_missing;  /* of the user's own sources, which are not here */

  /*< private >*/
  HlPackedFiles *files;
} HlPack;

typedef struct
{
  gboolean sources;
  gboolean code;
} HlPackOmissions;

/* Of all of PROFILE. OPTIONS tell only where its files are, and whose code is the user's. */
HlPack *hl_pack_new (HlProfile *profile,
                     const HlViewOptions *options,
                     GCancellable *cancellable,
                     GError **error);
HlPack *hl_pack_ref (HlPack *self);
void hl_pack_unref (HlPack *self);
gboolean hl_pack_save (const HlPack *self,
                       HlPackOmissions omissions,
                       const char *path,
                       GCancellable *cancellable,
                       GError **error);

/* The sum of the sizes of ITEMS. */
guint64 hl_pack_measure (const GArray *items);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPack, hl_pack_unref)
