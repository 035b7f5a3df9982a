/* Reads the .heapprofile of Node and Chrome: a tree of calls with the bytes that each still holds.
 */

#include <glib/gi18n.h>

#include "formats/common/hl-json-files.h"
#include "formats/v8/hl-v8-code.h"

G_DECLARE_FINAL_TYPE (HlHeapprofileReader, hl_heapprofile_reader, HL, HEAPPROFILE_READER, HlReader)

typedef struct
{
  guint32 part;
  guint32 caller; /* an earlier node, or HL_NONE */
  guint32 entry;  /* HL_NONE for the root */
  HlCost bytes;
} Node;

struct _HlHeapprofileReader
{
  HlReader parent_instance;

  HlV8Code *code;
  GArray *nodes; /* of all files, which are logged once their scripts are read */
};

G_DEFINE_FINAL_TYPE (HlHeapprofileReader, hl_heapprofile_reader, HL_TYPE_READER)

static gboolean
hl_heapprofile_reader_recognize (const char *head, gsize length)
{
  return hl_json_head_has_key (head, length, 1, "head")
         && hl_json_head_has_key (head, length, 2, "selfSize");
}

/* V8 forgets the name of a script that has finished, even the main one. It is still no built-in. */
static void
read_call_frame (HlV8Code *code, HlJsonIn *json, HlV8CallFrame *frame)
{
  g_autofree char *url = NULL;
  gint64 script = 0;

  hl_json_in_foreach_key (json, key)
    if (g_str_equal (key, "scriptId"))
      script = hl_json_in_scaled (json, 0);
    else
      hl_v8_code_read_member (code, frame, json, key);
  if (script <= 0 || frame->file != HL_NONE)
    return;
  url = g_strdup_printf ("[script %" G_GINT64_FORMAT "]", script);
  frame->file = hl_v8_code_add_url (code, url);
}

/* Whether it or a callee holds any bytes. */
static gboolean
read_node (HlHeapprofileReader *self, HlInput *input, HlJsonIn *json, Node node)
{
  HlV8CallFrame frame = HL_V8_NO_CALL_FRAME;
  guint32 index = self->nodes->len;
  gboolean has_bytes = FALSE;

  g_array_append_val (self->nodes, node);
  hl_json_in_foreach_key (json, key)
    if (g_str_equal (key, "selfSize"))
      {
        gint64 bytes = hl_json_in_scaled (json, 0);

        if (bytes < 0)
          hl_input_count_unread (input, "selfSize", 1);
        node.bytes = (HlCost)MAX (bytes, 0);
      }
    else if (g_str_equal (key, "children"))
      {
        hl_json_in_foreach_item (json)
          has_bytes |= read_node (self, input, json, (Node){ node.part, index, HL_NONE });
      }
    else if (g_str_equal (key, "callFrame"))
      read_call_frame (self->code, json, &frame);
    else
      hl_v8_code_read_member (self->code, &frame, json, key);
  node.entry = hl_v8_code_add (self->code, &frame);
  g_array_index (self->nodes, Node, index) = node;
  return has_bytes || node.bytes > 0;
}

static gboolean
hl_heapprofile_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlHeapprofileReader *self = HL_HEAPPROFILE_READER (reader);
  HlStackLog *log = hl_stack_log_begin (reader, input);
  Node root = { hl_builder_get_n_parts (hl_reader_get_builder (reader)) - 1, HL_NONE, HL_NONE };
  g_autoptr (HlJsonIn) json = hl_json_in_new (input);
  gboolean has_bytes = FALSE;

  self->code = self->code ?: hl_v8_code_new (reader);
  hl_v8_code_add_input (self->code, input);
  hl_json_in_foreach_key (json, key)
    if (g_str_equal (key, "head"))
      has_bytes |= read_node (self, input, json, root);
    else
      hl_json_in_skip (json);
  hl_json_files_end (reader, input, json, 0, has_bytes ? NULL : _ ("no allocation was recorded"));
  return hl_stack_log_end (log, error);
}

static gboolean
hl_heapprofile_reader_finish (HlReader *reader, GError **error)
{
  HlHeapprofileReader *self = HL_HEAPPROFILE_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  HlStackLog *log = hl_stack_log_get (reader);
  guint32 event = hl_stack_log_add_event (log, "leaked", HL_UNIT_BYTES);
  g_autofree guint32 *frames = g_new0 (guint32, (gsize)self->nodes->len + 1);

  hl_builder_add_caveats (builder, HL_CAVEAT_FIRST_LINES | HL_CAVEAT_UNCOUNTED_SAMPLES);
  hl_builder_set_advice (builder, HL_HAS_TIME,
                         _ ("V8 estimates what is alive at the end, and records no times."));
  g_free (hl_builder_get_event (builder, event)->long_name);
  hl_builder_get_event (builder, event)->long_name = g_strdup (_ ("Bytes leaked, estimated"));
  hl_v8_code_resolve (self->code);
  for (guint i = 0; i < self->nodes->len; i++)
    {
      const Node *node = &g_array_index (self->nodes, Node, i);

      frames[i] = node->caller != HL_NONE ? frames[node->caller] : HL_NONE;
      if (node->entry != HL_NONE)
        {
          HlPosition start = hl_v8_code_get_start (self->code, node->entry);

          frames[i] = hl_builder_add_frame (builder, frames[i],
                                            hl_v8_code_get_function (self->code, node->entry),
                                            start.file, start.line, FALSE);
        }
      hl_stack_log_resume_part (log, node->part);
      hl_stack_log_weigh (log, event, HL_NONE, frames[i], 0, node->bytes);
    }
  return hl_json_files_finish (reader, error);
}

static void
hl_heapprofile_reader_finalize (GObject *object)
{
  HlHeapprofileReader *self = HL_HEAPPROFILE_READER (object);

  g_array_unref (self->nodes);
  g_clear_pointer (&self->code, hl_v8_code_free);
  G_OBJECT_CLASS (hl_heapprofile_reader_parent_class)->finalize (object);
}

static void
hl_heapprofile_reader_class_init (HlHeapprofileReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_heapprofile_reader_finalize;
  reader_class->format = "v8-heapprofile";
  reader_class->title = N_ ("V8 heap profile");
  reader_class->recognize = hl_heapprofile_reader_recognize;
  reader_class->read = hl_heapprofile_reader_read;
  reader_class->finish = hl_heapprofile_reader_finish;
}

static void
hl_heapprofile_reader_init (HlHeapprofileReader *self)
{
  self->nodes = g_array_new (FALSE, FALSE, sizeof (Node));
}
