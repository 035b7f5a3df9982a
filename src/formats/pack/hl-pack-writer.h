/* Writes a pack: a zip archive with a profile as it was read, and its sources and code. */

#pragma once

#include <gio/gio.h>
#include <stdio.h>

#include "formats/pack/hl-pack-rows.h"
#include "formats/pack/hl-packed-files.h"
#include "profile/hl-profile.h"

gboolean hl_pack_write (const HlProfile *profile,
                        const HlPackedFiles *files,
                        FILE *stream,
                        GCancellable *cancellable,
                        GError **error);

/* TEXT, which holds a command line, as a pack has it: without the values of environment variables
 * and of Java's system properties. NULL for NULL. */
char *hl_pack_hide_settings (const char *text);

/* The tables that follow those of the profile. */
void hl_pack_write_files (HlPackOut *out, const HlPackedFiles *files);
