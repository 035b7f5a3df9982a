#include "formats/jfr/hl-jfr-stacks.h"

#define HIDDEN (HL_NONE - 1)

typedef enum
{
  KIND_THREAD,
  KIND_METHOD,
  KIND_FRAME_TYPE,
  KIND_TRACE,
} Kind;

typedef struct
{
  guint32 index; /* a thread, function or frame */
  gboolean flag; /* the trace is truncated, or the frame inlined */
} Known;

typedef struct
{
  guint32 function;
  guint32 line;
  gboolean is_inlined;
} Frame;

void
hl_jfr_stacks_init (HlJfrStacks *self, const HlJfrChunk *chunk, HlStackLog *log)
{
  *self = (HlJfrStacks){ chunk, log, .known = g_array_new (FALSE, FALSE, sizeof (Known)) };
}

void
hl_jfr_stacks_clear (HlJfrStacks *self)
{
  hl_index_table_clear (&self->index);
  g_clear_pointer (&self->known, g_array_unref);
}

static Known
look_up (HlJfrStacks *self,
         Kind kind,
         const HlJfrValue *value,
         Known (*read) (HlJfrStacks *self, const HlJfrObject *object))
{
  guint64 key = value->is_constant ? value->number : (guintptr)value->at;
  guint32 index = hl_index_table_find (&self->index, kind, key);
  HlJfrObject object;
  Known known;

  if (index != HL_NONE)
    return g_array_index (self->known, Known, index);
  hl_jfr_chunk_resolve (self->chunk, value, &object);
  known = read (self, &object);
  hl_index_table_append (&self->index, kind, key);
  g_array_append_val (self->known, known);
  return known;
}

static char *
get_text (const HlJfrStacks *self, const HlJfrObject *object, HlJfrField field)
{
  return hl_jfr_chunk_get_text (self->chunk, &object->fields[field]);
}

static Known
read_thread (HlJfrStacks *self, const HlJfrObject *thread)
{
  g_autofree char *name
      = get_text (self, thread, HL_JFR_JAVA_NAME) ?: get_text (self, thread, HL_JFR_OS_NAME);
  g_autofree char *id
      = g_strdup_printf ("%" G_GUINT64_FORMAT, thread->fields[HL_JFR_JAVA_THREAD_ID].number
                                                   ?: thread->fields[HL_JFR_OS_THREAD_ID].number);

  return (Known){ hl_stack_log_add_thread (self->log, name ?: "[unknown]", id) };
}

/* "(int[], Map$Entry)" for "([ILjava/util/Map$Entry;)V". */
static void
append_parameters (GString *name, const char *descriptor)
{
  static const char letters[] = "BCDFIJSZ";
  static const char *const primitives[]
      = { "byte", "char", "double", "float", "int", "long", "short", "boolean" };
  const char *separator = "";

  g_string_append_c (name, '(');
  for (const char *at = descriptor + (*descriptor == '('); *at != '\0' && *at != ')';
       separator = ", ")
    {
      gsize n_dimensions = strspn (at, "[");
      const char *start = at + n_dimensions,
                 *end = start + (*start == 'L' ? strcspn (start, ";") : 0);
      const char *letter = *start != '\0' ? strchr (letters, *start) : NULL;
      const char *slash = memrchr (start, '/', end - start) ?: start;

      g_string_append (name, separator);
      if (letter != NULL)
        g_string_append (name, primitives[letter - letters]);
      else if (end > slash)
        g_string_append_len (name, slash + 1, end - slash - 1);
      while (n_dimensions-- > 0)
        g_string_append (name, "[]");
      at = end + (*end != '\0');
    }
  g_string_append_c (name, ')');
}

static Known
read_method (HlJfrStacks *self, const HlJfrObject *method)
{
  HlBuilder *builder = hl_stack_log_get_builder (self->log);
  g_autofree char *member = get_text (self, method, HL_JFR_NAME);
  g_autofree char *descriptor = get_text (self, method, HL_JFR_DESCRIPTOR);
  g_autofree char *type = NULL;
  g_autofree char *file = NULL;
  g_autoptr (GString) name = NULL;
  HlJfrObject owner;

  if (member == NULL || method->fields[HL_JFR_HIDDEN].number != 0)
    return (Known){ member == NULL ? HL_NONE : HIDDEN };
  hl_jfr_chunk_resolve (self->chunk, &method->fields[HL_JFR_TYPE], &owner);
  type = get_text (self, &owner, HL_JFR_NAME);
  /* That is how async-profiler marks native code. */
  if (type == NULL || descriptor == NULL || g_str_has_suffix (descriptor, ")L;"))
    return (Known){ hl_builder_add_function (
        builder, hl_builder_intern (builder, member, -1), HL_NONE,
        type != NULL ? hl_builder_intern (builder, type, -1) : HL_NONE, 0) };

  file = g_strdup_printf ("%.*s.java", (int)strcspn (g_strdelimit (type, ".", '/'), "$"), type);
  name = g_string_new (g_strdelimit (type, "/", '.'));
  append_parameters (g_string_append (g_string_append_c (name, '.'), member), descriptor);
  return (Known){ hl_builder_add_function (builder, hl_builder_intern (builder, name->str, -1),
                                           hl_builder_intern (builder, file, -1), HL_NONE, 0) };
}

static Known
read_frame_type (HlJfrStacks *self, const HlJfrObject *type)
{
  g_autofree char *description = get_text (self, type, HL_JFR_DESCRIPTION);

  return (Known){ .flag = g_strcmp0 (description, "Inlined") == 0 };
}

static Known
read_trace (HlJfrStacks *self, const HlJfrObject *trace)
{
  const HlJfrValue *list = &trace->fields[HL_JFR_FRAMES];
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  HlJfrCursor cursor = { list->at, self->chunk->events.end };
  Known known = { HL_NONE, trace->fields[HL_JFR_TRUNCATED].number != 0 };
  gboolean has_host = FALSE;
  HlJfrObject object;

  for (guint64 i = 0; i < list->number && hl_jfr_read (list->type, &cursor, &object); i++)
    {
      gint32 line = (gint32)object.fields[HL_JFR_LINE_NUMBER].number;
      Frame frame
          = { look_up (self, KIND_METHOD, &object.fields[HL_JFR_METHOD], read_method).index,
              MAX (line, 0),
              look_up (self, KIND_FRAME_TYPE, &object.fields[HL_JFR_TYPE], read_frame_type).flag };

      g_array_append_val (frames, frame);
    }
  for (guint i = frames->len; i-- > 0;)
    {
      const Frame *frame = &g_array_index (frames, Frame, i);

      if (frame->function == HL_NONE)
        known.index = hl_stack_log_add_unknown (self->log, known.index, HL_NONE);
      else if (frame->function != HIDDEN)
        known.index = hl_builder_add_frame (hl_stack_log_get_builder (self->log), known.index,
                                            frame->function, HL_NONE, frame->line,
                                            frame->is_inlined && has_host);
      /* What was inlined into a hidden method is the nearest thing to a real call. */
      has_host = frame->function != HIDDEN || (has_host && frame->is_inlined);
    }
  return known;
}

guint32
hl_jfr_stacks_add_thread (HlJfrStacks *self, const HlJfrValue *thread)
{
  return look_up (self, KIND_THREAD, thread, read_thread).index;
}

guint32
hl_jfr_stacks_add_trace (HlJfrStacks *self, const HlJfrValue *trace, gboolean *is_truncated)
{
  Known known = look_up (self, KIND_TRACE, trace, read_trace);

  *is_truncated = known.flag;
  return known.index;
}
