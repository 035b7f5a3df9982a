/* Undoes compression and UTF-16, so that readers see plain bytes. */

#pragma once

#include <glib.h>

/* Compressions and archives inside one another: a .tar.gz is two deep. */
#define HL_MAX_NESTING 8

/* Gives a file's content as readers want it: without gzip, zstd, xz or bzip2 around it, and with
 * UTF-16 turned into UTF-8. All are told by their first bytes. */
typedef struct _HlDecoder HlDecoder;

/* Gives at least one byte, or else 0: at the end, or with ERROR set. */
typedef gsize (*HlReadFunc) (gpointer source, void *buffer, gsize size, GError **error);

/* NESTING is how deep SOURCE already lies in other files. */
HlDecoder *hl_decoder_new (HlReadFunc read, gpointer source, guint nesting);
void hl_decoder_free (HlDecoder *self);

/* Fills BUFFER, unless the content ends first. */
gsize hl_decoder_read (HlDecoder *self, void *buffer, gsize size);
/* Why the content ended early, or NULL. HL_ERROR_DAMAGED leaves what came before it usable. */
const GError *hl_decoder_get_error (HlDecoder *self);

/* These are known after the first read. */
gboolean hl_decoder_is_plain (HlDecoder *self);
guint hl_decoder_get_nesting (HlDecoder *self);

void hl_decoder_refuse_nesting (GError **error);

/* What compressed files' names end in, after an empty string and before NULL. */
extern const char *const hl_decoder_suffixes[];
/* Shortens NAME by such an ending. */
void hl_decoder_cut_suffix (char *name);
