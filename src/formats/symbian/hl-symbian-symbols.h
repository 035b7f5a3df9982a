/* Tells which function an address of the phone belongs to. */

#pragma once

#include "base/hl-types.h"

#define HL_SYMBIAN_ADDRESS_LIMIT ((guint64)1 << 32)

/* A function, or the unnamed code after one. */
typedef struct
{
  const char *name;
  const char *object;
  guint32 address;
  guint32 size;
  gboolean is_hole;
} HlSymbianSymbol;

/* Which symbol owns each address. Range i reaches from starts[i] to the start of the next. */
typedef struct
{
  guint32 n_ranges;
  guint32 *starts;          /* the first is 0 */
  HlSymbianSymbol *symbols; /* with a NULL name where there is none */

  /* For each slice of 2^shift addresses from `low` up, the range that holds its start. The last
   * slice reaches to the top, and the entry after it is the last range. */
  guint32 *slices;
  guint32 n_slices;
  guint32 low;
  guint shift;
} HlSymbianRanges;

/* Finds the range of each of N ADDRESSES. Many at once are faster than one by one. */
void hl_symbian_ranges_find (const HlSymbianRanges *self,
                             const guint32 *addresses,
                             guint32 *ranges,
                             gsize n);

/* Everything that the symbol, map and OBY files of a profile say. */
typedef struct _HlSymbianSymbols HlSymbianSymbols;

HlSymbianSymbols *hl_symbian_symbols_new (void);
void hl_symbian_symbols_free (HlSymbianSymbols *self);

/* Rows belong to the binary that was last begun. Unless IS_RELATIVE, the first row tells whether
 * they are ROM addresses or offsets. */
void
hl_symbian_symbols_begin_binary (HlSymbianSymbols *self, const char *path, gboolean is_relative);
void hl_symbian_symbols_add_row (HlSymbianSymbols *self,
                                 guint32 address,
                                 guint32 size,
                                 const char *name);
/* The binary built as HOST_PATH is PHONE_PATH on the phone. */
void hl_symbian_symbols_add_alias (HlSymbianSymbols *self,
                                   const char *host_path,
                                   const char *phone_path);
/* Ends the adding; only then can anything be looked up. */
void hl_symbian_symbols_finish (HlSymbianSymbols *self);

const HlSymbianRanges *hl_symbian_symbols_get_rom (const HlSymbianSymbols *self);
/* The ranges, as offsets, of a binary that the phone loaded; NULL if it has no symbols. */
const HlSymbianRanges *hl_symbian_symbols_find_binary (HlSymbianSymbols *self,
                                                       const char *phone_path);

/* What follows the last backslash, slash or drive. */
const char *hl_symbian_path_get_base (const char *path);
