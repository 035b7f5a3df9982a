#include <glib/gi18n.h>

#include "formats/common/hl-json-files.h"
#include "formats/v8/hl-node-files.h"
#include "formats/v8/hl-v8-profile.h"

G_DECLARE_FINAL_TYPE (HlV8Reader, hl_v8_reader, HL, V8_READER, HlReader)

typedef struct
{
  HlV8Profile *profile;
  HlV8Period period;
  guint32 part;
  const char *name;
} File;

/* Reads the .cpuprofile of Node, Deno and Chrome. */
struct _HlV8Reader
{
  HlReader parent_instance;

  HlV8Code *code;
  GArray *files; /* kept until all are read, because the threads of a run share a clock */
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
  HlV8Reader *self = HL_V8_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  HlStackLog *log = hl_stack_log_begin (reader, input);
  g_autoptr (HlJsonIn) json = hl_json_in_new (input);
  File file = { .part = hl_builder_get_n_parts (builder) - 1,
                .name = hl_builder_keep (builder, hl_input_get_base_name (input), -1) };

  self->code = self->code ?: hl_v8_code_new (reader);
  hl_v8_code_add_input (self->code, input);
  file.profile = hl_v8_profile_new (builder, self->code);
  hl_json_in_foreach_key (json, key)
    if (!hl_v8_profile_read_member (file.profile, json, key))
      hl_json_in_skip (json);
  file.period = hl_v8_profile_place_samples (file.profile, input);
  hl_json_files_end (reader, input, json, 0,
                     file.period.n_samples == 0 ? _ ("the profile has no samples") : NULL);
  if (file.period.n_samples > 0)
    g_array_append_val (self->files, file);
  else
    hl_v8_profile_free (file.profile);
  return hl_stack_log_end (log, error);
}

/* Files that were recorded at once cannot be of one thread, whatever they are called. */
static guint32
add_thread (HlStackLog *log, const File *file, gboolean is_alone)
{
  g_autofree char *name = NULL;
  g_autofree char *id = NULL;
  guint pid, number;
  guint32 thread;

  if (!hl_node_file_parse_name (file->name, &pid, &number))
    return hl_stack_log_add_thread (log, is_alone ? "main" : file->name, "");
  name = number > 0 ? g_strdup_printf ("worker %u", number) : g_strdup ("main");
  id = g_strdup_printf ("%u", pid);
  thread = hl_stack_log_add_thread (log, name, id);
  hl_stack_log_describe_thread (log, thread, id, FALSE);
  return thread;
}

static int
compare_files (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const File *)a)->period.first, ((const File *)b)->period.first);
}

static gboolean
hl_v8_reader_finish (HlReader *reader, GError **error)
{
  HlV8Reader *self = HL_V8_READER (reader);
  HlStackLog *log = hl_stack_log_get (reader);
  const File *files = (const File *)(gpointer)self->files->data;
  gboolean has_lines = FALSE;

  g_array_sort (self->files, compare_files);
  hl_v8_code_resolve (self->code);
  for (guint i = 0; i < self->files->len; i++)
    has_lines |= hl_v8_profile_note_lines (files[i].profile);
  /* Files that overlap in time are one run, and each run starts at 0. */
  for (guint first = 0, end; first < self->files->len; first = end)
    {
      gint64 last = files[first].period.last;

      for (end = first + 1; end < self->files->len && files[end].period.first < last; end++)
        last = MAX (last, files[end].period.last);
      for (guint i = first; i < end; i++)
        {
          hl_builder_get_part (hl_reader_get_builder (reader), files[i].part)->runs_with
              = files[first].part + 1;
          hl_stack_log_resume_part (log, files[i].part);
          hl_v8_profile_log (files[i].profile, log, "time",
                             add_thread (log, &files[i], end - first == 1),
                             files[first].period.first, has_lines);
        }
    }
  return hl_json_files_finish (reader, error);
}

static void
hl_v8_reader_finalize (GObject *object)
{
  HlV8Reader *self = HL_V8_READER (object);

  for (guint i = 0; i < self->files->len; i++)
    hl_v8_profile_free (g_array_index (self->files, File, i).profile);
  g_array_unref (self->files);
  g_clear_pointer (&self->code, hl_v8_code_free);
  G_OBJECT_CLASS (hl_v8_reader_parent_class)->finalize (object);
}

static void
hl_v8_reader_class_init (HlV8ReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_v8_reader_finalize;
  reader_class->format = "v8-cpuprofile";
  reader_class->title = N_ ("V8 CPU profile");
  reader_class->example = (HlRecordExample){ "JavaScript, TypeScript", "node --cpu-prof app.js" };
  reader_class->recognize = hl_v8_reader_recognize;
  reader_class->read = hl_v8_reader_read;
  reader_class->finish = hl_v8_reader_finish;
  reader_class->find_siblings = hl_node_file_find_siblings;
}

static void
hl_v8_reader_init (HlV8Reader *self)
{
  self->files = g_array_new (FALSE, FALSE, sizeof (File));
}
