/* Interns names and paths. */

#pragma once

#include "base/hl-types.h"

/* Gives each distinct run of bytes an index, counted from 0. */
typedef struct _HlStringTable HlStringTable;

HlStringTable *hl_string_table_new (void);
void hl_string_table_free (HlStringTable *self);

guint32 hl_string_table_intern (HlStringTable *self, const char *bytes, gsize length);
/* An empty string that equals no other, and stands for one that is not known yet. */
guint32 hl_string_table_add_placeholder (HlStringTable *self);
/* Interns the strings of LATER, which can then only be freed, and sets their INDEXES. Those of its
 * placeholders are left alone. */
void hl_string_table_absorb (HlStringTable *self, HlStringTable *later, guint32 *indexes);
/* HL_NONE if the bytes were never interned. */
guint32 hl_string_table_find (const HlStringTable *self, const char *bytes, gsize length);
guint32 hl_string_table_get_size (const HlStringTable *self);
/* The bytes, followed by a NUL. They stay in place until the table is freed. LENGTH may be NULL. */
const char *hl_string_table_get (const HlStringTable *self, guint32 index, gsize *length);

/* Makes every string valid UTF-8 and drops the lookup table: only _get () works afterwards.
 * Strings that become equal share their bytes, since users compare pointers. */
void hl_string_table_freeze (HlStringTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlStringTable, hl_string_table_free)
