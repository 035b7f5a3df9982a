#include <glib/gi18n.h>

#include "formats/v8/hl-v8-profile.h"

G_DECLARE_FINAL_TYPE (HlV8Reader, hl_v8_reader, HL, V8_READER, HlReader)

/* Reads the .cpuprofile of Node, Deno and Chrome. */
struct _HlV8Reader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlV8Reader, hl_v8_reader, HL_TYPE_READER)

static gboolean
hl_v8_reader_recognize (const char *head, gsize length)
{
  return (hl_json_head_has_key (head, length, 1, "nodes")
          && hl_json_head_has_key (head, length, 3, "callFrame"))
         || (hl_json_head_has_key (head, length, 1, "head")
             && strstr (head, "\"functionName\"") != NULL)
         || hl_json_head_has_key (head, length, 1, "timeDeltas")
         || (hl_json_head_has_key (head, length, 1, "samples")
             && hl_json_head_has_key (head, length, 1, "endTime"));
}

static gboolean
hl_v8_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlBuilder *builder = hl_reader_get_builder (reader);
  HlStackLog *log = hl_stack_log_begin (reader, input);
  g_autoptr (HlV8Profile) profile = hl_v8_profile_new (builder);
  g_autoptr (HlJsonIn) json = hl_json_in_new (input);

  hl_json_in_foreach_key (json, key)
    if (!hl_v8_profile_read_member (profile, json, key))
      hl_json_in_skip (json);
  hl_json_in_finish (json, builder, 0);

  hl_stack_log_add_event (log, "time", HL_UNIT_TIME);
  hl_v8_profile_log (
      profile, input, log, "time",
      hl_v8_profile_place_samples (profile, 0, hl_stack_log_add_thread (log, "main", "")));
  return hl_stack_log_end (log, error);
}

static void
hl_v8_reader_class_init (HlV8ReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  reader_class->format = "v8-cpuprofile";
  reader_class->title = N_ ("V8 CPU profile");
  reader_class->example = (HlRecordExample){ "JavaScript, TypeScript", "node --cpu-prof app.js" };
  reader_class->recognize = hl_v8_reader_recognize;
  reader_class->read = hl_v8_reader_read;
  reader_class->finish = hl_stack_log_finish_reader;
}

static void
hl_v8_reader_init (HlV8Reader *self)
{
}
