/* How readers of JSON end their files, so that a file without costs is no empty success, but does
 * not fail those that are opened with it either. */

#pragma once

#include "formats/common/hl-stack-log.h"
#include "formats/input/hl-json-in.h"

/* Instead of hl_json_in_finish (). LACK, translated, says what the file lacks if it has no costs,
 * and is NULL otherwise. */
void hl_json_files_end (
    HlReader *reader, HlInput *input, HlJsonIn *json, guint spare_depth, const char *lack);
/* Instead of hl_stack_log_finish_reader (). Fails if no file had costs. */
gboolean hl_json_files_finish (HlReader *reader, GError **error);
