/* Turns the frames that DHAT, Massif and Rust's dhat crate write as text into stacks. Add all
 * frames, resolve them, note all stacks, and then add those. */

#pragma once

#include "formats/common/hl-stack-log.h"

typedef struct _HlValgrindFrames HlValgrindFrames;

HlValgrindFrames *hl_valgrind_frames_new (HlStackLog *log);
void hl_valgrind_frames_free (HlValgrindFrames *self);

/* The entry for "0xADDRESS: NAME (FILE:LINE)" or "0xADDRESS: NAME (in OBJECT)", which equal texts
 * share. Any other TEXT names what is no function. */
guint32 hl_valgrind_frames_add (HlValgrindFrames *self, const char *text);
void hl_valgrind_frames_resolve (HlValgrindFrames *self);
void hl_valgrind_frames_note_stack (HlValgrindFrames *self, const GArray *entries);
/* The builder's frame for ENTRIES (guint32), the innermost first, without the allocator. HL_NONE is
 * an unknown entry. */
guint32 hl_valgrind_frames_add_stack (HlValgrindFrames *self, const GArray *entries);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlValgrindFrames, hl_valgrind_frames_free)
