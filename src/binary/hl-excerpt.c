#include "binary/hl-excerpt.h"

#include <string.h>

HlExcerpt *
hl_excerpt_new (void)
{
  HlExcerpt *self = g_new0 (HlExcerpt, 1);

  self->segments = g_array_new (FALSE, FALSE, sizeof (HlExcerptRange));
  self->symbols = g_array_new (FALSE, FALSE, sizeof (HlExcerptRange));
  self->code = g_byte_array_new ();
  self->places = g_array_new (FALSE, FALSE, sizeof (HlExcerptPlace));
  self->innermost = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->unoptimized = g_array_new (FALSE, FALSE, sizeof (HlUnoptimizedPlace));
  self->strings = g_string_chunk_new (4096);
  self->functions = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
hl_excerpt_free (HlExcerpt *self)
{
  g_array_unref (self->segments);
  g_array_unref (self->symbols);
  hl_index_table_clear (&self->blocks);
  g_byte_array_unref (self->code);
  g_array_unref (self->places);
  hl_index_table_clear (&self->addresses);
  g_array_unref (self->innermost);
  g_array_unref (self->unoptimized);
  hl_index_table_clear (&self->unoptimized_index);
  g_string_chunk_free (self->strings);
  hl_index_table_clear (&self->function_index);
  g_ptr_array_unref (self->functions);
  hl_index_table_clear (&self->place_index);
  g_free (self);
}

const char *
hl_excerpt_keep (HlExcerpt *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert_const (self->strings, text) : NULL;
}

guint8 *
hl_excerpt_add_block (HlExcerpt *self, guint64 address)
{
  static const guint8 zeros[HL_EXCERPT_BLOCK];
  gsize offset = (gsize)hl_index_table_intern (&self->blocks, address, 0) * HL_EXCERPT_BLOCK;

  if (offset == self->code->len)
    g_byte_array_append (self->code, zeros, sizeof zeros);
  return self->code->data + offset;
}

static guint32
add_function (HlExcerpt *self, const HlSourceFunction *function)
{
  HlSourceFunction kept
      = { hl_excerpt_keep (self, function->name), hl_excerpt_keep (self, function->file) };
  guint32 index = hl_index_table_intern (&self->function_index, GPOINTER_TO_SIZE (kept.name),
                                         GPOINTER_TO_SIZE (kept.file));

  if (index == self->functions->len)
    g_ptr_array_add (self->functions, g_memdup2 (&kept, sizeof kept));
  return index;
}

guint32
hl_excerpt_add_place (HlExcerpt *self, guint32 caller, const HlSourceFrame *frame)
{
  guint32 function = frame->function != NULL ? add_function (self, frame->function) : HL_NONE;
  /* A file gets an index as a function without a name. */
  guint32 file = add_function (self, &(HlSourceFunction){ NULL, frame->file });
  guint32 index = hl_index_table_intern (&self->place_index, hl_pair (caller, function),
                                         hl_pair (file, frame->line));
  HlExcerptPlace place
      = { caller,
          { function != HL_NONE ? self->functions->pdata[function] : NULL,
            ((HlSourceFunction *)self->functions->pdata[file])->file, frame->line } };

  if (index == self->places->len)
    g_array_append_val (self->places, place);
  return index;
}

void
hl_excerpt_set_place (HlExcerpt *self, guint64 address, guint32 place)
{
  if (hl_index_table_intern (&self->addresses, address, 0) == self->innermost->len)
    g_array_append_val (self->innermost, place);
}

gsize
hl_excerpt_read (const HlExcerpt *self, guint64 address, guint8 *bytes, gsize length)
{
  gsize done = 0;

  while (done < length)
    {
      gsize skipped = (address + done) % HL_EXCERPT_BLOCK;
      gsize n = MIN (HL_EXCERPT_BLOCK - skipped, length - done);
      guint32 block = hl_index_table_find (&self->blocks, address + done - skipped, 0);

      if (block == HL_NONE)
        break;
      memcpy (bytes + done, self->code->data + (gsize)block * HL_EXCERPT_BLOCK + skipped, n);
      done += n;
    }
  return done;
}

guint
hl_excerpt_find_frames (const HlExcerpt *self, guint64 address, GArray *frames)
{
  const HlExcerptPlace *places = (const HlExcerptPlace *)(gpointer)self->places->data;
  guint32 index = hl_index_table_find (&self->addresses, address, 0);
  guint32 innermost = index != HL_NONE ? g_array_index (self->innermost, guint32, index) : HL_NONE;
  guint depth = 0, next;

  for (guint32 place = innermost; place != HL_NONE; place = places[place].caller)
    depth++;
  next = g_array_set_size (frames, frames->len + depth)->len;
  for (guint32 place = innermost; place != HL_NONE; place = places[place].caller)
    g_array_index (frames, HlSourceFrame, --next) = places[place].frame;
  return depth;
}

void
hl_excerpt_add_unoptimized (HlExcerpt *self, const HlUnoptimizedPlace *place)
{
  HlUnoptimizedPlace kept
      = { place->address,
          place->address == HL_NO_ADDRESS ? hl_excerpt_keep (self, place->file) : NULL,
          place->compiler };

  if (hl_index_table_intern (&self->unoptimized_index, kept.address, GPOINTER_TO_SIZE (kept.file))
      == self->unoptimized->len)
    g_array_append_val (self->unoptimized, kept);
}

HlBuild
hl_excerpt_get_build (const HlExcerpt *self, guint64 address, const char *file)
{
  const HlUnoptimizedPlace *places = (const HlUnoptimizedPlace *)(gpointer)self->unoptimized->data;
  guint32 index = address != HL_NO_ADDRESS
                      ? hl_index_table_find (&self->unoptimized_index, address, 0)
                      : HL_NONE;

  for (guint i = 0; address == HL_NO_ADDRESS && i < self->unoptimized->len; i++)
    if (places[i].address == HL_NO_ADDRESS && g_strcmp0 (places[i].file, file) == 0)
      index = i;
  return index != HL_NONE ? (HlBuild){ places[index].compiler, TRUE } : (HlBuild){ 0 };
}
