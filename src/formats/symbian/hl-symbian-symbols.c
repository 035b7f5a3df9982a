#include "formats/symbian/hl-symbian-symbols.h"

#include <string.h>

#define LOWEST_ROM_ADDRESS 0x10000000
#define MAX_HOLE (1 << 20)
#define SLICES_PER_RANGE 2

/* The part of a symbol that no earlier one covers. */
typedef struct
{
  guint64 start;
  guint64 end;
  HlSymbianSymbol symbol;
} Claim;

typedef struct
{
  const char *path; /* normalised */
  const char *object;
  gboolean is_relative;
  GArray *rows;            /* HlSymbianSymbol */
  HlSymbianRanges *ranges; /* of a relative binary, made when it is first asked for */
} Binary;

struct _HlSymbianSymbols
{
  GStringChunk *texts;
  GPtrArray *binaries;
  GHashTable *by_path; /* the relative binaries */
  GHashTable *by_name;
  GHashTable *host_paths; /* by the phone's path */
  HlSymbianRanges *rom;
};

const char *
hl_symbian_path_get_base (const char *path)
{
  const char *base = path + strlen (path);

  while (base > path && strchr ("\\/:", base[-1]) == NULL)
    base--;
  return base;
}

/* Paths are compared without regard to case, drive or leading backslash. */
static const char *
normalize_path (HlSymbianSymbols *self, const char *path)
{
  g_autofree char *lower = g_strdelimit (g_ascii_strdown (path, -1), "/", '\\');
  const char *start = lower[0] != '\0' && lower[1] == ':' ? lower + 2 : lower;

  return g_string_chunk_insert_const (self->texts, start + strspn (start, "\\"));
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlSymbianSymbol *)a)->address, ((const HlSymbianSymbol *)b)->address);
}

static int
compare_claims (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Claim *)a)->start, ((const Claim *)b)->start);
}

/* Earlier rows win overlaps, and a hole is named after the row before it. */
static void
claim_rows (GArray *claims, GArray *rows)
{
  guint64 reached = 0;

  g_array_sort (rows, compare_rows);
  for (guint i = 0; i < rows->len; i++)
    {
      const HlSymbianSymbol *row = &g_array_index (rows, HlSymbianSymbol, i);
      guint64 end = MIN ((guint64)row->address + row->size, HL_SYMBIAN_ADDRESS_LIMIT);
      Claim claim = { MAX (reached, row->address), end, *row };

      if (i > 0 && row->address > reached && row->address - reached < MAX_HOLE)
        {
          Claim hole = { reached,
                         row->address,
                         { row[-1].name, row->object, reached, row->address - reached, TRUE } };

          g_array_append_val (claims, hole);
        }
      if (claim.start < claim.end)
        g_array_append_val (claims, claim);
      reached = MAX (reached, end);
    }
}

static void
append_range (HlSymbianRanges *self, guint64 start, const HlSymbianSymbol *symbol)
{
  self->starts[self->n_ranges] = start;
  self->symbols[self->n_ranges++] = symbol != NULL ? *symbol : (HlSymbianSymbol){ 0 };
}

static void
slice_ranges (HlSymbianRanges *self)
{
  guint32 span;
  guint32 range = 0;

  self->low = self->starts[MIN (1, self->n_ranges - 1)];
  span = self->starts[self->n_ranges - 1] - self->low;
  while (span >> self->shift > (guint64)self->n_ranges * SLICES_PER_RANGE)
    self->shift++;
  self->n_slices = (span >> self->shift) + 1;
  self->slices = g_new (guint32, self->n_slices + 1);

  for (guint64 slice = 0; slice <= self->n_slices; slice++)
    {
      while (range + 1 < self->n_ranges
             && self->starts[range + 1] <= self->low + (slice << self->shift))
        range++;
      self->slices[slice] = range;
    }
}

static inline const guint32 *
find_slice (const HlSymbianRanges *self, guint32 address)
{
  return &self->slices[MIN ((address - self->low) >> self->shift, self->n_slices - 1)];
}

/* A ROM's tables outgrow the cache, so each step fetches what the next one needs. */
void
hl_symbian_ranges_find (const HlSymbianRanges *self,
                        const guint32 *addresses,
                        guint32 *ranges,
                        gsize n)
{
  for (gsize i = 0; i < n; i++)
    __builtin_prefetch (find_slice (self, addresses[i]));
  for (gsize i = 0; i < n; i++)
    __builtin_prefetch (&self->starts[*find_slice (self, addresses[i])]);

  for (gsize i = 0; i < n; i++)
    {
      const guint32 *slice = find_slice (self, addresses[i]);
      guint32 first = slice[0];
      guint32 count = slice[1] - first + 1;

      /* A step too many does no harm, and costs less than a branch that goes either way. */
      do
        {
          first += self->starts[first + count / 2] <= addresses[i] ? count / 2 : 0;
          count -= count / 2;
        }
      while (count > 1);
      ranges[i] = addresses[i] < self->low ? 0 : first;
    }
}

static HlSymbianRanges *
ranges_new (GArray *claims)
{
  HlSymbianRanges *self = g_new0 (HlSymbianRanges, 1);
  gsize most = (gsize)claims->len * 2 + 1;
  guint64 reached = 0;

  self->starts = g_new (guint32, most);
  self->symbols = g_new (HlSymbianSymbol, most);
  g_array_sort (claims, compare_claims);
  for (guint i = 0; i < claims->len; i++)
    {
      const Claim *claim = &g_array_index (claims, Claim, i);

      if (claim->end <= reached)
        continue;
      if (claim->start > reached)
        append_range (self, reached, NULL);
      append_range (self, MAX (claim->start, reached), &claim->symbol);
      reached = claim->end;
    }
  if (reached < HL_SYMBIAN_ADDRESS_LIMIT)
    append_range (self, reached, NULL);

  slice_ranges (self);
  return self;
}

static void
ranges_free (HlSymbianRanges *self)
{
  g_free (self->starts);
  g_free (self->symbols);
  g_free (self->slices);
  g_free (self);
}

static void
binary_free (gpointer data)
{
  Binary *binary = data;

  g_clear_pointer (&binary->rows, g_array_unref);
  g_clear_pointer (&binary->ranges, ranges_free);
  g_free (binary);
}

HlSymbianSymbols *
hl_symbian_symbols_new (void)
{
  HlSymbianSymbols *self = g_new0 (HlSymbianSymbols, 1);

  self->texts = g_string_chunk_new (1 << 16);
  self->binaries = g_ptr_array_new_with_free_func (binary_free);
  self->by_path = g_hash_table_new (g_str_hash, g_str_equal);
  self->by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->host_paths = g_hash_table_new (g_str_hash, g_str_equal);
  return self;
}

void
hl_symbian_symbols_free (HlSymbianSymbols *self)
{
  g_clear_pointer (&self->rom, ranges_free);
  g_hash_table_unref (self->host_paths);
  g_hash_table_unref (self->by_name);
  g_hash_table_unref (self->by_path);
  g_ptr_array_unref (self->binaries);
  g_string_chunk_free (self->texts);
  g_free (self);
}

void
hl_symbian_symbols_begin_binary (HlSymbianSymbols *self, const char *path, gboolean is_relative)
{
  Binary *binary = g_new0 (Binary, 1);

  binary->path = normalize_path (self, path);
  binary->object = g_string_chunk_insert (self->texts, hl_symbian_path_get_base (path));
  binary->is_relative = is_relative;
  binary->rows = g_array_new (FALSE, FALSE, sizeof (HlSymbianSymbol));
  g_ptr_array_add (self->binaries, binary);
}

void
hl_symbian_symbols_add_row (HlSymbianSymbols *self, guint32 address, guint32 size, const char *name)
{
  Binary *binary = g_ptr_array_index (self->binaries, self->binaries->len - 1);
  HlSymbianSymbol row
      = { g_string_chunk_insert (self->texts, name), binary->object, address, size, FALSE };

  if (binary->rows->len == 0 && address < LOWEST_ROM_ADDRESS)
    binary->is_relative = TRUE;
  g_array_append_val (binary->rows, row);
}

void
hl_symbian_symbols_add_alias (HlSymbianSymbols *self, const char *host_path, const char *phone_path)
{
  g_hash_table_insert (self->host_paths, (gpointer)normalize_path (self, phone_path),
                       (gpointer)normalize_path (self, host_path));
}

void
hl_symbian_symbols_finish (HlSymbianSymbols *self)
{
  g_autoptr (GArray) claims = g_array_new (FALSE, FALSE, sizeof (Claim));

  for (guint i = 0; i < self->binaries->len; i++)
    {
      Binary *binary = g_ptr_array_index (self->binaries, i);

      if (!binary->is_relative)
        {
          claim_rows (claims, binary->rows);
          g_clear_pointer (&binary->rows, g_array_unref);
        }
      else if (binary->rows->len > 0)
        {
          g_hash_table_insert (self->by_path, (gpointer)binary->path, binary);
          g_hash_table_insert (self->by_name, (gpointer)hl_symbian_path_get_base (binary->path),
                               binary);
        }
    }
  self->rom = ranges_new (claims);
}

const HlSymbianRanges *
hl_symbian_symbols_get_rom (const HlSymbianSymbols *self)
{
  return self->rom;
}

const HlSymbianRanges *
hl_symbian_symbols_find_binary (HlSymbianSymbols *self, const char *phone_path)
{
  const char *path = normalize_path (self, phone_path);
  const char *host_path = g_hash_table_lookup (self->host_paths, path);
  Binary *binary = NULL;

  if (host_path != NULL)
    binary = g_hash_table_lookup (self->by_path, host_path);
  /* A map file tells only the name of its binary. */
  if (host_path != NULL && binary == NULL)
    binary = g_hash_table_lookup (self->by_name, hl_symbian_path_get_base (host_path));
  if (binary == NULL)
    binary = g_hash_table_lookup (self->by_name, hl_symbian_path_get_base (path));
  if (binary == NULL)
    return NULL;

  if (binary->ranges == NULL)
    {
      g_autoptr (GArray) claims = g_array_new (FALSE, FALSE, sizeof (Claim));

      claim_rows (claims, binary->rows);
      binary->ranges = ranges_new (claims);
    }
  return binary->ranges;
}
