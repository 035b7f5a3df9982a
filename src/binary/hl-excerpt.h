/* The parts of a binary that a profile needs: the code that ran, with its symbols and lines. It
 * stands in for a file that is not there; see hl_binary_open_excerpt (). */

#pragma once

#include "base/hl-index-table.h"
#include "binary/hl-debug-info.h"

#define HL_EXCERPT_BLOCK 64

typedef struct
{
  const char *name; /* of a symbol; NULL for a segment */
  guint64 start;
  guint64 size;
  guint64 offset; /* of a segment in the file */
} HlExcerptRange;

/* One level of what hl_debug_info_find () gives. */
typedef struct
{
  guint32 caller; /* an earlier place, or HL_NONE */
  HlSourceFrame frame;
} HlExcerptPlace;

/* Code that was compiled without optimisation; see hl_debug_info_get_build (). */
typedef struct
{
  guint64 address;
  const char *file; /* may be NULL, and is unless ADDRESS is HL_NO_ADDRESS */
  HlCompiler compiler;
} HlUnoptimizedPlace;

/* Once it is filled, any thread may read it. */
typedef struct
{
  const char *name;
  const char *build_id; /* may be NULL */
  gint64 modified;
  guint32 machine; /* ELF's number */
  gboolean is_movable;
  GArray *segments; /* HlExcerptRange, of code */
  GArray *symbols;  /* HlExcerptRange */

  HlIndexTable blocks; /* by address, a multiple of HL_EXCERPT_BLOCK */
  GByteArray *code;    /* of each block */

  GArray *places;         /* HlExcerptPlace */
  HlIndexTable addresses; /* that have a place */
  GArray *innermost;      /* guint32: the place of each address */

  GArray *unoptimized; /* HlUnoptimizedPlace */

  /*< private >*/
  HlIndexTable unoptimized_index;
  GStringChunk *strings;
  HlIndexTable function_index;
  GPtrArray *functions;
  HlIndexTable place_index;
} HlExcerpt;

HlExcerpt *hl_excerpt_new (void);
void hl_excerpt_free (HlExcerpt *self);

/* A copy that lives as long as SELF; NULL for NULL. */
const char *hl_excerpt_keep (HlExcerpt *self, const char *text);
/* The bytes of the block at ADDRESS, zeros if it is new. Good until the next is added. */
guint8 *hl_excerpt_add_block (HlExcerpt *self, guint64 address);
/* The place with these properties, added if it is new. */
guint32 hl_excerpt_add_place (HlExcerpt *self, guint32 caller, const HlSourceFrame *frame);
void hl_excerpt_set_place (HlExcerpt *self, guint64 address, guint32 place);
void hl_excerpt_add_unoptimized (HlExcerpt *self, const HlUnoptimizedPlace *place);

/* Copies as many of LENGTH bytes from ADDRESS on as it has in a row, and gives their number. */
gsize hl_excerpt_read (const HlExcerpt *self, guint64 address, guint8 *bytes, gsize length);
/* See hl_debug_info_find (). */
guint hl_excerpt_find_frames (const HlExcerpt *self, guint64 address, GArray *frames);
/* See hl_debug_info_get_build (). It knows only what is unoptimised. */
HlBuild hl_excerpt_get_build (const HlExcerpt *self, guint64 address, const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlExcerpt, hl_excerpt_free)
