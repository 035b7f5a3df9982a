#include "formats/jfr/hl-jfr-stacks.h"

#include "formats/jfr/hl-jfr-names.h"

#define HIDDEN (HL_NONE - 1)

typedef enum
{
  KIND_THREAD,
  KIND_METHOD,
  KIND_FRAME_TYPE,
  KIND_TRACE,
  KIND_CLASS,
} Kind;

typedef struct
{
  guint32 index; /* a thread, function or frame */
  guint8 flag;   /* the trace is truncated, the frame inlined, or the thread virtual */
  guint8 blocks;
} Known;

typedef struct
{
  guint32 function;
  guint32 line;
  gboolean is_inlined;
} Frame;

typedef Known (*ReadFunc) (HlJfrStacks *self, const HlJfrObject *object);

void
hl_jfr_stacks_init (HlJfrStacks *self, const HlJfrChunk *chunk, HlStackLog *log)
{
  *self = (HlJfrStacks){ chunk, log, .known = g_array_new (FALSE, FALSE, sizeof (Known)),
                         .frames = g_array_new (FALSE, FALSE, sizeof (Frame)) };
}

void
hl_jfr_stacks_clear (HlJfrStacks *self)
{
  hl_index_table_clear (&self->index);
  g_clear_pointer (&self->known, g_array_unref);
  g_clear_pointer (&self->frames, g_array_unref);
}

static Known
add_known (HlJfrStacks *self, Kind kind, const HlJfrObject *owner, HlJfrField field, ReadFunc read)
{
  HlJfrValue value = hl_jfr_get (owner, field);
  HlJfrObject object;
  Known known;

  hl_jfr_chunk_resolve (self->chunk, owner, field, &object);
  known = read (self, &object);
  if (value.is_constant)
    {
      hl_index_table_append (&self->index, kind, value.number);
      g_array_append_val (self->known, known);
    }
  return known;
}

static inline Known
look_up (HlJfrStacks *self, Kind kind, const HlJfrObject *owner, HlJfrField field, ReadFunc read)
{
  guint32 index = hl_index_table_find (&self->index, kind, hl_jfr_get_number (owner, field));

  return index != HL_NONE ? g_array_index (self->known, Known, index)
                          : add_known (self, kind, owner, field, read);
}

static Known
read_thread (HlJfrStacks *self, const HlJfrObject *thread)
{
  g_autofree char *name = hl_jfr_chunk_get_text (self->chunk, thread, HL_JFR_JAVA_NAME)
                              ?: hl_jfr_chunk_get_text (self->chunk, thread, HL_JFR_OS_NAME);
  g_autofree char *id = g_strdup_printf ("%" G_GUINT64_FORMAT,
                                         hl_jfr_get_number (thread, HL_JFR_JAVA_THREAD_ID)
                                             ?: hl_jfr_get_number (thread, HL_JFR_OS_THREAD_ID));

  return (Known){ hl_stack_log_add_thread (self->log, name ?: "[unknown]", id),
                  hl_jfr_get_number (thread, HL_JFR_VIRTUAL) != 0 };
}

static guint32
add_function (HlJfrStacks *self, const char *name, const char *file, const char *object)
{
  HlBuilder *builder = hl_stack_log_get_builder (self->log);

  return hl_builder_add_function (
      builder, hl_builder_intern (builder, name, -1),
      file != NULL ? hl_builder_intern (builder, file, -1) : HL_NONE,
      object != NULL ? hl_builder_intern (builder, object, -1) : HL_NONE, 0);
}

static Known
read_method (HlJfrStacks *self, const HlJfrObject *method)
{
  g_autofree char *member = hl_jfr_chunk_get_text (self->chunk, method, HL_JFR_NAME);
  g_autofree char *descriptor = hl_jfr_chunk_get_text (self->chunk, method, HL_JFR_DESCRIPTOR);
  g_autofree char *type = NULL;
  g_autoptr (GString) file = NULL;
  g_autoptr (GString) name = NULL;
  HlJfrObject owner;
  gboolean blocks;

  if (member == NULL || hl_jfr_get_number (method, HL_JFR_HIDDEN) != 0)
    return (Known){ member == NULL ? HL_NONE : HIDDEN };
  hl_jfr_chunk_resolve (self->chunk, method, HL_JFR_TYPE, &owner);
  type = hl_jfr_chunk_get_text (self->chunk, &owner, HL_JFR_NAME);
  /* That is how async-profiler marks native code. */
  if (type == NULL || descriptor == NULL || g_str_has_suffix (descriptor, ")L;"))
    return (Known){ add_function (self, member, NULL, type) };

  hl_jfr_append_class (name = g_string_new (NULL), type);
  /* async-profiler does not mark these as hidden. */
  if (hl_jfr_class_is_glue (name->str))
    return (Known){ HIDDEN };
  blocks = hl_jfr_method_blocks (name->str, member);
  file = g_string_new_len (name->str, (gssize)strcspn (name->str, "$"));
  g_strdelimit (file->str, ".", '/');
  hl_jfr_append_parameters (g_string_append (g_string_append_c (name, '.'), member), descriptor);
  return (Known){ add_function (self, name->str, g_string_append (file, ".java")->str, NULL),
                  .blocks = blocks };
}

static Known
read_frame_type (HlJfrStacks *self, const HlJfrObject *type)
{
  g_autofree char *description = hl_jfr_chunk_get_text (self->chunk, type, HL_JFR_DESCRIPTION);

  return (Known){ .flag = g_strcmp0 (description, "Inlined") == 0 };
}

static Known
read_trace (HlJfrStacks *self, const HlJfrObject *trace)
{
  HlBuilder *builder = hl_stack_log_get_builder (self->log);
  HlJfrValue list = hl_jfr_get (trace, HL_JFR_FRAMES);
  HlJfrCursor cursor = { list.at, self->chunk->events.end };
  Known known = { HL_NONE, hl_jfr_get_number (trace, HL_JFR_TRUNCATED) != 0 };
  gboolean has_host = FALSE;
  HlJfrObject object;
  guint n_frames = 0;

  for (; n_frames < list.number && hl_jfr_read (list.type, &cursor, &object); n_frames++)
    {
      gint32 line = (gint32)hl_jfr_get_number (&object, HL_JFR_LINE_NUMBER);
      Known method = look_up (self, KIND_METHOD, &object, HL_JFR_METHOD, read_method);
      Known type = look_up (self, KIND_FRAME_TYPE, &object, HL_JFR_TYPE, read_frame_type);

      if (n_frames == 0)
        known.blocks = method.blocks;
      if (n_frames == self->frames->len)
        g_array_set_size (self->frames, n_frames + 1);
      g_array_index (self->frames, Frame, n_frames)
          = (Frame){ method.index, MAX (line, 0), type.flag };
    }
  while (n_frames-- > 0)
    {
      const Frame *frame = &g_array_index (self->frames, Frame, n_frames);

      if (frame->function == HL_NONE)
        known.index = hl_stack_log_add_unknown (self->log, known.index, HL_NONE);
      else if (frame->function != HIDDEN)
        known.index = hl_builder_add_frame (builder, known.index, frame->function, HL_NONE,
                                            frame->line, frame->is_inlined && has_host);
      /* What was inlined into a hidden method is the nearest thing to a real call. */
      has_host = frame->function != HIDDEN || (has_host && frame->is_inlined);
    }
  return known;
}

static Known
read_class (HlJfrStacks *self, const HlJfrObject *object)
{
  g_autofree char *type = hl_jfr_chunk_get_text (self->chunk, object, HL_JFR_NAME);
  g_autoptr (GString) name = g_string_new ("new ");

  if (type == NULL)
    return (Known){ HL_NONE };
  hl_jfr_append_class (name, type);
  return (Known){ add_function (self, name->str, NULL, NULL) };
}

guint32
hl_jfr_stacks_add_thread (HlJfrStacks *self,
                          const HlJfrObject *event,
                          HlJfrField field,
                          gboolean *is_virtual)
{
  Known known = look_up (self, KIND_THREAD, event, field, read_thread);

  if (is_virtual != NULL)
    *is_virtual = known.flag;
  return known.index;
}

HlJfrTrace
hl_jfr_stacks_add_trace (HlJfrStacks *self, const HlJfrObject *event)
{
  Known known = look_up (self, KIND_TRACE, event, HL_JFR_STACK_TRACE, read_trace);

  return (HlJfrTrace){ known.index, known.flag, known.blocks };
}

guint32
hl_jfr_stacks_add_class (HlJfrStacks *self, const HlJfrObject *event, guint32 caller)
{
  guint32 function = look_up (self, KIND_CLASS, event, HL_JFR_OBJECT_CLASS, read_class).index;

  if (function == HL_NONE)
    return hl_stack_log_add_unknown (self->log, caller, HL_NONE);
  return hl_builder_add_frame (hl_stack_log_get_builder (self->log), caller, function, HL_NONE, 0,
                               FALSE);
}
