#include "base/hl-sort.h"

#include <string.h>

#include "base/hl-memory.h"
#include "base/hl-parallel.h"
#include "base/hl-types.h"

#define FEWEST_FOR_RADIX 128
#define N_WORDS 2
#define ITEMS_PER_SLICE 4096

typedef struct
{
  HlSortKey key;
  gsize index;
} Ranked;

static inline int
compare_keys (const HlSortKey *a, const HlSortKey *b)
{
  return HL_COMPARE (a->high, b->high) ?: HL_COMPARE (a->low, b->low);
}

static inline guint
get_digit (const Ranked *ranked, guint word, guint shift)
{
  return (word == 0 ? ranked->key.low : ranked->key.high) >> shift & 0xff;
}

G_ALWAYS_INLINE static inline void
sort_by_digit (const Ranked *from, Ranked *to, gsize n, guint word, guint shift)
{
  gsize starts[256] = { 0 }, sum = 0;

  for (gsize i = 0; i < n; i++)
    starts[get_digit (&from[i], word, shift)]++;
  for (guint digit = 0; digit < G_N_ELEMENTS (starts); digit++)
    {
      sum += starts[digit];
      starts[digit] = sum - starts[digit];
    }
  for (gsize i = 0; i < n; i++)
    to[starts[get_digit (&from[i], word, shift)]++] = from[i];
}

/* A radix sort into RESULT, by the bits in which keys differ. SPARE is as long. FALSE if nothing
 * had to move. */
static gboolean
rank (const char *items,
      gsize n,
      gsize size,
      HlSortKeyFunc get_key,
      gpointer data,
      Ranked *result,
      Ranked *spare)
{
  Ranked *ranked = result;
  guint64 differing[N_WORDS] = { 0 };
  gboolean is_sorted = TRUE;

  for (gsize i = 0; i < n; i++)
    {
      ranked[i] = (Ranked){ get_key (items + i * size, data), i };
      differing[0] |= ranked[i].key.low ^ ranked->key.low;
      differing[1] |= ranked[i].key.high ^ ranked->key.high;
      is_sorted = is_sorted && (i == 0 || compare_keys (&ranked[i - 1].key, &ranked[i].key) <= 0);
    }
  if (is_sorted)
    return FALSE;
#pragma GCC unroll 2
  for (guint word = 0; word < N_WORDS; word++)
    while (differing[word] != 0)
      {
        guint shift = __builtin_ctzll (differing[word]);
        Ranked *sorted = spare;

        differing[word] &= ~((guint64)0xff << shift);
        sort_by_digit (ranked, sorted, n, word, shift);
        spare = ranked;
        ranked = sorted;
      }
  if (ranked != result)
    memcpy (result, ranked, n * sizeof *result);
  return TRUE;
}

typedef struct
{
  char *items;
  gsize n;
  gsize size;
  const Ranked *ranked;
  GCompareDataFunc compare;
  gpointer data;
} Ties;

static inline gboolean
is_tied (const Ties *self, gsize index)
{
  return index > 0 && index < self->n
         && compare_keys (&self->ranked[index - 1].key, &self->ranked[index].key) == 0;
}

/* Those that begin in a slice. */
static void
order_ties (guint slice, guint worker, gpointer data)
{
  const Ties *self = data;
  gsize first = (gsize)slice * ITEMS_PER_SLICE;

  for (gsize start = first, end; start < MIN (first + ITEMS_PER_SLICE, self->n); start = end)
    {
      end = start + 1;
      if (is_tied (self, start))
        continue;
      while (is_tied (self, end))
        end++;
      if (end - start > 1)
        g_qsort_with_data (self->items + start * self->size, (int)(end - start), self->size,
                           self->compare, self->data);
    }
}

void
hl_sort_by_key (gpointer items,
                gsize n,
                gsize size,
                HlSortKeyFunc get_key,
                GCompareDataFunc compare,
                gpointer data,
                HlSortRoom *room)
{
  gsize needed = n * (sizeof (Ranked) + MAX (size, sizeof (Ranked)));
  HlSortRoom own = { 0 };
  Ranked *ranked;

  if (n < 2)
    return;
  if (n < FEWEST_FOR_RADIX && compare != NULL)
    {
      g_qsort_with_data (items, (int)n, size, compare, data);
      return;
    }
  room = room ?: &own;
  if (room->bytes == NULL || room->size < needed)
    {
      g_free (room->bytes);
      *room = (HlSortRoom){ hl_prefault (g_malloc (needed), needed), needed };
    }
  ranked = (gpointer)room->bytes;
  if (rank (items, n, size, get_key, data, ranked, ranked + n))
    {
      const char *copy = memcpy (ranked + n, items, n * size);

      for (gsize i = 0; i < n; i++)
        {
          __builtin_prefetch (copy + ranked[MIN (i + 8, n - 1)].index * size);
          memcpy ((char *)items + i * size, copy + ranked[i].index * size, size);
        }
    }
  if (compare != NULL)
    hl_parallel_for ((guint)(n / ITEMS_PER_SLICE + 1), n, order_ties,
                     &(Ties){ items, n, size, ranked, compare, data });
  g_free (own.bytes);
}
