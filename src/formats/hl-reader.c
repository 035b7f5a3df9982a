#include "formats/hl-reader.h"

typedef struct
{
  HlBuilder *builder;
  const HlReadOptions *options;
  GCancellable *cancellable;
  const char *kept_folder;
  gboolean was_killed;
} HlReaderPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (HlReader, hl_reader, G_TYPE_OBJECT)

static void
hl_reader_class_init (HlReaderClass *klass)
{
}

static void
hl_reader_init (HlReader *self)
{
}

/* The arguments must outlive the reader. */
HlReader *
hl_reader_new (GType type,
               HlBuilder *builder,
               const HlReadOptions *options,
               GCancellable *cancellable)
{
  static const HlReadOptions no_options;
  HlReader *self = g_object_new (type, NULL);
  HlReaderPrivate *priv = hl_reader_get_instance_private (self);

  *priv = (HlReaderPrivate){ builder, options != NULL ? options : &no_options, cancellable };
  return self;
}

HlBuilder *
hl_reader_get_builder (HlReader *self)
{
  return ((HlReaderPrivate *)hl_reader_get_instance_private (self))->builder;
}

const HlReadOptions *
hl_reader_get_options (HlReader *self)
{
  return ((HlReaderPrivate *)hl_reader_get_instance_private (self))->options;
}

void
hl_reader_set_killed (HlReader *self, gboolean was_killed)
{
  ((HlReaderPrivate *)hl_reader_get_instance_private (self))->was_killed = was_killed;
}

gboolean
hl_reader_was_killed (HlReader *self)
{
  return ((HlReaderPrivate *)hl_reader_get_instance_private (self))->was_killed;
}

void
hl_reader_set_kept_folder (HlReader *self, const char *folder)
{
  ((HlReaderPrivate *)hl_reader_get_instance_private (self))->kept_folder = folder;
}

const char *
hl_reader_get_kept_folder (HlReader *self)
{
  return ((HlReaderPrivate *)hl_reader_get_instance_private (self))->kept_folder;
}

char **
hl_reader_list_side_files (HlReader *self)
{
  const HlReaderPrivate *priv = hl_reader_get_instance_private (self);

  return hl_side_files_get_paths (priv->options->side_files,
                                  HL_READER_GET_CLASS (self)->side_kind->option);
}

GCancellable *
hl_reader_get_cancellable (HlReader *self)
{
  return ((HlReaderPrivate *)hl_reader_get_instance_private (self))->cancellable;
}
