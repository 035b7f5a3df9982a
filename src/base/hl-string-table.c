#include "base/hl-string-table.h"

#include <string.h>

#include "base/hl-index-table.h"
#include "base/hl-memory.h"
#include "base/hl-string-batch.h"
#include "base/hl-text.h"

#define FIRST_SLOTS 64
/* A table that fits in the cache is kept emptier, as a second probe is mispredicted. */
#define MOST_SPARSE_SLOTS (1 << 15)
#define FIRST_BLOCK_SIZE ((gsize)4 << 10)
#define LARGEST_BLOCK_SIZE ((gsize)64 << 10)
#define PREFETCH_DISTANCE 8
#define HIGH_BITS G_GUINT64_CONSTANT (0x8080808080808080)

typedef struct
{
  const char *bytes;
  guint32 length : 31;
  guint32 is_plain : 1; /* ASCII without a NUL */
  guint32 hash;
} Entry;

typedef struct
{
  guint32 hash;
  guint32 index; /* plus 1, or 0 when free */
} Slot;

struct _HlStringTable
{
  GPtrArray *blocks; /* of text */
  char *block;       /* the one being filled */

  gsize block_size;
  gsize block_used;
  GArray *entries;
  Slot *slots;
  guint32 mask;
};

static const char placeholder[] = "";

HlStringTable *
hl_string_table_new (void)
{
  HlStringTable *self = g_new0 (HlStringTable, 1);

  self->blocks = g_ptr_array_new_with_free_func (g_free);
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  self->slots = g_new0 (Slot, FIRST_SLOTS);
  self->mask = FIRST_SLOTS - 1;
  return self;
}

void
hl_string_table_free (HlStringTable *self)
{
  g_ptr_array_unref (self->blocks);
  g_array_unref (self->entries);
  g_free (self->slots);
  g_free (self);
}

static const char *
store (HlStringTable *self, const char *bytes, gsize length)
{
  char *copy;

  if (self->block_size - self->block_used <= length)
    {
      self->block_size
          = MAX (CLAMP (self->block_size * 2, FIRST_BLOCK_SIZE, LARGEST_BLOCK_SIZE), length + 1);
      self->block_used = 0;
      self->block = hl_prefault (g_malloc (self->block_size), self->block_size);
      g_ptr_array_add (self->blocks, self->block);
    }
  copy = self->block + self->block_used;
  memcpy (copy, bytes, length);
  copy[length] = '\0';
  self->block_used += length + 1;
  return copy;
}

/* C++ names run to kilobytes, so this takes two independent words at a time. */
static inline guint32
hash_bytes (const char *bytes, gsize length, gboolean *is_ascii)
{
  /* An address differs from run to run, and is the same for all tables. */
  guint64 even = (guintptr)hl_string_table_new, odd = length, seen = 0;
  guint64 words[2];
  const char *end = bytes + length;

  for (; end - bytes > (gssize)sizeof words; bytes += sizeof words)
    {
      memcpy (words, bytes, sizeof words);
      even = hl_hash_mix (even, words[0]);
      odd = hl_hash_mix (odd, words[1]);
      seen |= words[0] | words[1];
    }
  /* The last words overlap the others, which costs less than copying what is left. */
  words[0] = words[1] = 0;
  if (length >= sizeof *words)
    {
      memcpy (&words[0], end - MIN (length, sizeof words), sizeof *words);
      memcpy (&words[1], end - sizeof *words, sizeof *words);
    }
  else
    for (; bytes < end; bytes++)
      words[0] = words[0] << 8 | (guchar)*bytes;
  *is_ascii = ((seen | words[0] | words[1]) & HIGH_BITS) == 0;
  return (guint32)hl_hash_mix (hl_hash_mix (hl_hash_mix (even, words[0]), words[1]),
                               hl_hash_mix (odd, 0));
}

static inline Slot *
find_slot (const HlStringTable *self, const char *bytes, gsize length, guint32 hash)
{
  for (guint32 at = hash;; at++)
    {
      Slot *slot = &self->slots[at & self->mask];
      const Entry *entry;

      if (slot->index == 0)
        return slot;
      if (slot->hash != hash)
        continue;
      entry = &g_array_index (self->entries, Entry, slot->index - 1);
      if (entry->length == length && memcmp (entry->bytes, bytes, length) == 0)
        return slot;
    }
}

static void
grow (HlStringTable *self)
{
  g_autofree Slot *old = self->slots;
  gsize n_old = (gsize)self->mask + 1;

  self->slots = hl_new_zeros (Slot, 2 * n_old);
  self->mask = (guint32)(n_old * 2 - 1);
  for (gsize i = 0; i < n_old; i++)
    {
      guint32 at = old[i].hash;

      if (old[i].index == 0)
        continue;
      while (self->slots[at & self->mask].index != 0)
        at++;
      self->slots[at & self->mask] = old[i];
    }
}

static guint32
append (HlStringTable *self, Slot *slot, Entry entry)
{
  g_array_append_val (self->entries, entry);
  *slot = (Slot){ entry.hash, self->entries->len };
  if (self->entries->len > self->mask / (self->mask < MOST_SPARSE_SLOTS ? 8 : 2))
    grow (self);
  return self->entries->len - 1;
}

static inline guint32
intern (HlStringTable *self, const char *bytes, gsize length, guint32 hash, gboolean is_ascii)
{
  Slot *slot = find_slot (self, bytes, length, hash);

  if (slot->index != 0)
    return slot->index - 1;
  return append (self, slot,
                 (Entry){ store (self, bytes, length), (guint32)length,
                          is_ascii && memchr (bytes, '\0', length) == NULL, hash });
}

guint32
hl_string_table_intern (HlStringTable *self, const char *bytes, gsize length)
{
  gboolean is_ascii;
  guint32 hash = hash_bytes (bytes, length, &is_ascii);

  return intern (self, bytes, length, hash, is_ascii);
}

/* Each pass asks for what the next one reads. */
void
hl_string_table_intern_all (HlStringTable *self, HlBatchedString *strings, gsize n_strings)
{
  const Entry *entries = (const Entry *)(gpointer)self->entries->data;

  for (gsize i = 0; i < n_strings; i++)
    {
      strings[i].hash = hash_bytes (strings[i].bytes, strings[i].length, &strings[i].is_ascii);
      __builtin_prefetch (&self->slots[strings[i].hash & self->mask]);
    }
  for (gsize i = 0; i < n_strings; i++)
    {
      guint32 at = strings[i].hash;

      at += self->slots[at & self->mask].hash != strings[i].hash;
      strings[i].index = self->slots[at & self->mask].index - 1;
      if (strings[i].index != HL_NONE)
        __builtin_prefetch (&entries[strings[i].index]);
    }
  for (gsize i = 0; i < n_strings; i++)
    if (strings[i].index != HL_NONE)
      {
        __builtin_prefetch (entries[strings[i].index].bytes);
        __builtin_prefetch (entries[strings[i].index].bytes + entries[strings[i].index].length);
      }
  for (gsize i = 0; i < n_strings; i++)
    strings[i].index
        = intern (self, strings[i].bytes, strings[i].length, strings[i].hash, strings[i].is_ascii);
}

guint32
hl_string_table_add_placeholder (HlStringTable *self)
{
  return g_array_append_vals (self->entries, &(Entry){ placeholder, 0, TRUE }, 1)->len - 1;
}

void
hl_string_table_absorb (HlStringTable *self, HlStringTable *later, guint32 *indexes)
{
  const Entry *entries = (const Entry *)(gpointer)later->entries->data;
  guint32 first_new = self->entries->len;
  gsize n_bytes = 0, n_new_bytes = 0;

  hl_array_reserve (self->entries, later->entries->len);
  for (guint32 i = 0; i < later->entries->len; i++)
    {
      Slot *slot;

      if (i + PREFETCH_DISTANCE < later->entries->len)
        __builtin_prefetch (&self->slots[entries[i + PREFETCH_DISTANCE].hash & self->mask]);
      if (entries[i].bytes == placeholder)
        continue;
      slot = find_slot (self, entries[i].bytes, entries[i].length, entries[i].hash);
      n_bytes += entries[i].length;
      n_new_bytes += slot->index == 0 ? entries[i].length : 0;
      indexes[i] = slot->index != 0 ? slot->index - 1 : append (self, slot, entries[i]);
    }
  g_array_set_size (later->entries, 0);

  /* The text changes hands, unless that would keep much that is here already, or is unused. */
  if (n_new_bytes > (n_bytes + later->block_size - later->block_used) / 4 * 3)
    g_ptr_array_extend_and_steal (self->blocks, g_ptr_array_ref (later->blocks));
  else
    for (guint32 i = first_new; i < self->entries->len; i++)
      {
        Entry *entry = &g_array_index (self->entries, Entry, i);

        entry->bytes = store (self, entry->bytes, entry->length);
      }
}

guint32
hl_string_table_find (const HlStringTable *self, const char *bytes, gsize length)
{
  gboolean is_ascii;

  return find_slot (self, bytes, length, hash_bytes (bytes, length, &is_ascii))->index - 1;
}

guint32
hl_string_table_get_size (const HlStringTable *self)
{
  return self->entries->len;
}

const char *
hl_string_table_get (const HlStringTable *self, guint32 index, gsize *length)
{
  const Entry *entry = &g_array_index (self->entries, Entry, index);

  if (length != NULL)
    *length = entry->length;
  return entry->bytes;
}

void
hl_string_table_freeze (HlStringTable *self)
{
  g_autoptr (GHashTable) mended = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 i = 0; i < self->entries->len; i++)
    {
      Entry *entry = &g_array_index (self->entries, Entry, i);
      g_autofree char *valid = NULL;
      guint32 twin;

      if (entry->is_plain)
        continue;
      valid = hl_text_make_valid (entry->bytes, entry->length);
      if (g_str_equal (valid, entry->bytes))
        continue;
      twin = hl_string_table_find (self, valid, strlen (valid));
      entry->bytes = twin != HL_NONE ? hl_string_table_get (self, twin, NULL)
                                     : g_hash_table_lookup (mended, valid);
      entry->length = (guint32)strlen (valid);
      if (entry->bytes == NULL)
        entry->bytes = store (self, valid, entry->length);
      g_hash_table_add (mended, (gpointer)entry->bytes);
    }
  g_clear_pointer (&self->slots, g_free);
}
