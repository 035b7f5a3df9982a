/* Turns the call frames of any of V8's profiles into functions and lines, those of the original
 * files where a script has a source map. Add all frames, resolve them, and then ask. */

#pragma once

#include "formats/hl-reader.h"
#include "formats/input/hl-json-in.h"

typedef struct _HlV8Code HlV8Code;

typedef struct
{
  guint32 name; /* these two are the builder's strings, or HL_NONE */
  guint32 file;
  gint64 line; /* these count from 0, and are -1 if unknown */
  gint64 column;
  char short_name[56]; /* while `name` is HL_NONE */
} HlV8CallFrame;

#define HL_V8_NO_CALL_FRAME ((HlV8CallFrame){ HL_NONE, HL_NONE, -1, -1 })
#define HL_V8_MOST_FRAMES 32

HlV8Code *hl_v8_code_new (HlReader *reader);
void hl_v8_code_free (HlV8Code *self);

/* Scripts are looked for beside INPUT too. */
void hl_v8_code_add_input (HlV8Code *self, HlInput *input);
/* Takes the value of KEY into FRAME if that is "callFrame" or one of its members, or skips it. */
void hl_v8_code_read_member (HlV8Code *self, HlV8CallFrame *frame, HlJsonIn *json, const char *key);
/* A frame's file. */
guint32 hl_v8_code_add_url (HlV8Code *self, const char *url);
/* The index of an entry, which equal frames share. HL_NONE for the root, which is no function. */
guint32 hl_v8_code_add (HlV8Code *self, const HlV8CallFrame *frame);
/* The same, and quicker, for up to HL_V8_MOST_FRAMES. It changes them. */
void hl_v8_code_add_all (HlV8Code *self, HlV8CallFrame *frames, guint n_frames, guint32 *entries);
/* Reads the scripts and their maps, and adds the functions to the builder. */
void hl_v8_code_resolve (HlV8Code *self);

/* From here on, lines and columns count from 1, and are 0 if unknown. */

guint32 hl_v8_code_get_function (const HlV8Code *self, guint32 entry);
gboolean hl_v8_code_is_idle (const HlV8Code *self, guint32 entry);
/* Where the function starts. */
HlPosition hl_v8_code_get_start (const HlV8Code *self, guint32 entry);

/* Node 20 gives the line of an inlined callee as its caller's, even if it is of another file. So
 * first tell of each LINE that a function was seen on, how often, and its CALLER or HL_NONE. */
void
hl_v8_code_note_line (HlV8Code *self, guint32 entry, guint32 line, guint32 n_ticks, guint32 caller);
/* What LINE and COLUMN of the script stand for. It has no line unless that is either the
 * function's or one inlined callee's. */
HlPosition hl_v8_code_locate (HlV8Code *self, guint32 entry, guint32 line, guint32 column);
/* Makes that cheaper, if it is soon asked for without a column. */
void hl_v8_code_prefetch (const HlV8Code *self, guint32 entry, guint32 line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlV8Code, hl_v8_code_free)
