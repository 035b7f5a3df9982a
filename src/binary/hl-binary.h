/* Reads the machine code of a binary, and finds its functions. */

#pragma once

#include "binary/hl-disassembler.h"
#include "binary/hl-excerpt.h"

/* An ELF program or library for x86, x86-64, ARM or AArch64. One thread may use it at a time. */
typedef struct _HlBinary HlBinary;

HlBinary *hl_binary_open (const char *path, GError **error);
/* EXCERPT must outlive it. */
HlBinary *hl_binary_open_excerpt (const HlExcerpt *excerpt, GError **error);
void hl_binary_free (HlBinary *self);

/* An excerpt with all its symbols, and as yet no code or lines. */
HlExcerpt *hl_binary_begin_excerpt (HlBinary *self);
/* The bytes at ADDRESS, good until the next call, and their LENGTH; NULL if no code is there. */
const guint8 *hl_binary_read_code (HlBinary *self, guint64 address, size_t *length);
/* Copies as many of LENGTH bytes, at most 4096, as the file has in a row from ADDRESS on, and gives
 * their number. Pointers into the file have their values. */
gsize hl_binary_read_data (HlBinary *self, guint64 address, guint8 *bytes, gsize length);

/* ELF's number. */
guint32 hl_binary_get_machine (const HlBinary *self);
/* Whether it may be loaded at any address. */
gboolean hl_binary_is_movable (const HlBinary *self);
/* For messages. */
const char *hl_binary_get_name (const HlBinary *self);
/* In seconds. */
gint64 hl_binary_get_modified (const HlBinary *self);
/* Whether functions are free of data, so that decoding can run through code that never ran. */
gboolean hl_binary_has_pure_code (const HlBinary *self);

/* Looks for a function NAME that holds ADDRESS, or would if the file were loaded BIAS higher. Gives
 * FALSE if the functions of that name are all elsewhere. START is HL_NO_ADDRESS if there is none.
 */
gboolean hl_binary_place_function (
    HlBinary *self, const char *name, guint64 address, guint64 *start, guint64 *bias);

/* The same for a function that a sampler saw start at ENTRY: a file offset, or an address of
 * wherever the file was loaded. */
gboolean hl_binary_place_entry (HlBinary *self, const char *name, guint64 entry, guint64 *bias);

/* The extent of the function that holds ADDRESS of the file; FALSE if there is none. */
gboolean hl_binary_find_extent (HlBinary *self, guint64 address, guint64 *start, guint64 *size);

/* FALSE if ADDRESS, less BIAS, is not in the file's code. INSTRUCTION's length is 0 if the bytes
 * there are no instruction. On ARM an odd address is Thumb code. */
gboolean hl_binary_decode (
    HlBinary *self, guint64 address, guint64 bias, gboolean with_text, HlInstruction *instruction);

/* BUILD_ID may be cut or padded, as perf does. */
gboolean hl_binary_has_build_id (const HlBinary *self, const char *build_id);
/* Names the debug file, which is otherwise looked for in the usual places. */
void hl_binary_set_debug_file (HlBinary *self, const char *path);
/* See hl_debug_info_get_build (). Without debug information, nothing is known. */
HlBuild hl_binary_get_build (HlBinary *self, guint64 address, const char *file);
/* See hl_debug_info_find (). Gives 0 without debug information, or once the file has changed. */
guint hl_binary_find_frames (HlBinary *self, guint64 address, GArray *frames);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlBinary, hl_binary_free)
