/* Takes in the fields of a profile as they are unpacked. Producers write the names last, so samples
 * are kept, as small as they can be, until all is read. */

#include "formats/pprof/hl-pprof-private.h"

#include "base/hl-memory.h"

/* Most producers count their ids from 1, which then need no look-up. */
#define MOST_PLAIN_IDS (1 << 18)

/* Samples whose stacks are not yet in the table, and room for the one being read. */
typedef struct
{
  GArray *items;
  guint first;
  GArray *locations; /* these two are of guint64 */
  GArray *labels;
} Batch;

void
hl_pprof_file_init (File *self)
{
  self->bytes = g_string_chunk_new (HL_CHUNK_SIZE / 16);
  self->fields = g_array_new (FALSE, FALSE, sizeof (HlProtoField));
  self->types = g_array_new (FALSE, FALSE, sizeof (HlProtoField));
  self->strings = g_ptr_array_new ();
  self->samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  self->leaves = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->values = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->label_sets = hl_string_table_new ();
}

void
hl_pprof_file_clear (File *self)
{
  g_string_chunk_free (self->bytes);
  g_array_unref (self->fields);
  hl_index_table_clear (&self->index);
  g_array_unref (self->types);
  g_ptr_array_unref (self->strings);
  g_array_unref (self->samples);
  g_array_unref (self->leaves);
  g_array_unref (self->values);
  hl_string_table_free (self->label_sets);
  hl_stack_table_clear (&self->stacks);
  hl_index_table_clear (&self->sparse_ids);
}

guint64
hl_pprof_get_location_id (const File *self, guint32 item)
{
  return item % 2 == 0 ? item / 2 : self->sparse_ids.keys[item / 2].first;
}

static void
append_items (File *self, const GArray *locations, GArray *items)
{
  guint n = items->len;
  guint32 *out = (guint32 *)(gpointer)g_array_set_size (items, n + locations->len)->data;

  for (guint i = locations->len; i-- > 0;)
    {
      guint64 id = g_array_index (locations, guint64, i);

      out[n++]
          = id < MOST_PLAIN_IDS ? 2 * id : 2 * hl_index_table_intern (&self->sparse_ids, id, 0) + 1;
    }
}

static void
intern_stacks (File *self, Batch *batch)
{
  if (batch->first < self->leaves->len)
    hl_stack_table_intern_all (&self->stacks, (guint32 *)(gpointer)batch->items->data,
                               &g_array_index (self->leaves, guint32, batch->first),
                               self->leaves->len - batch->first);
  batch->items->len = 0;
  batch->first = self->leaves->len;
}

static void
read_sample (File *self, Batch *batch, const HlProtoField *sample)
{
  HlProtoMessage message = hl_proto_open (sample);
  guint first_value = self->values->len;
  HlProtoField field;
  guint64 label[LABEL_TEXT + 1];

  batch->locations->len = batch->labels->len = 0;
  while (hl_proto_next (&message, &field))
    if (field.tag == SAMPLE_LABEL)
      {
        hl_proto_get_numbers (&field, label, G_N_ELEMENTS (label));
        if (label[LABEL_TEXT] != 0)
          g_array_append_vals (batch->labels, &label[LABEL_KEY], 2);
      }
    else if (field.tag < SAMPLE_LABEL)
      hl_proto_append_numbers (&field,
                               field.tag == SAMPLE_LOCATIONS ? batch->locations : self->values);

  append_items (self, batch->locations, batch->items);
  *hl_array_push (self->leaves, guint32) = batch->items->len;
  *hl_array_push (self->samples, Sample)
      = (Sample){ hl_string_table_intern (self->label_sets, batch->labels->data ?: "",
                                          batch->labels->len * sizeof (guint64)),
                  self->values->len - first_value };
  if (self->leaves->len - batch->first == HL_STACKS_PER_BATCH)
    intern_stacks (self, batch);
}

static void
keep_field (File *self, HlProtoField field)
{
  char *copy = g_string_chunk_insert_len (
      self->bytes, field.length > 0 ? (const char *)field.bytes : "", (gssize)field.length);
  guint64 numbers[2];

  field.bytes = (const guint8 *)copy;
  if (field.tag == STRING)
    g_ptr_array_add (self->strings, copy);
  else if (field.tag == SAMPLE_TYPE)
    g_array_append_val (self->types, field);
  else
    {
      hl_proto_get_numbers (&field, numbers, G_N_ELEMENTS (numbers));
      if (hl_index_table_intern (&self->index, field.tag, numbers[1]) == self->fields->len)
        g_array_append_val (self->fields, field);
    }
}

gboolean
hl_pprof_read_fields (File *self, guint64 *n_read)
{
  g_autoptr (GByteArray) unread = g_byte_array_new ();
  g_autoptr (GArray) items = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) locations = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (guint64));
  Batch batch = { items, 0, locations, labels };
  const guint8 *bytes;
  gsize length;

  *n_read = 0;
  while (unread->len <= HL_MAX_LINE_LENGTH && hl_input_next_bytes (self->input, &bytes, &length))
    {
      HlProtoMessage message = { g_byte_array_append (unread, bytes, (guint)length)->data };
      HlProtoField field;

      for (message.bytes_left = unread->len; hl_proto_next (&message, &field);)
        if (field.tag == SAMPLE)
          read_sample (self, &batch, &field);
        else if (field.tag <= STRING)
          keep_field (self, field);
        else if (field.tag < LAST_TAG)
          self->numbers[field.tag] = field.number;
      *n_read += unread->len - message.bytes_left;
      g_byte_array_remove_range (unread, 0, unread->len - (guint)message.bytes_left);
    }
  intern_stacks (self, &batch);
  return unread->len == 0;
}
