#include "formats/jfr/hl-jfr-stacks.h"

#include "formats/jfr/hl-jfr-names.h"

typedef enum
{
  KIND_THREAD,
  KIND_FRAME_TYPE,
  KIND_TRACE,
  KIND_BLOCKING, /* a trace, by its innermost method */
  KIND_CLASS,
  N_KINDS,
} Kind;

typedef struct _HlJfrTable
{
  HlIndexTable index;
  GArray *known;
} HlJfrTable;

typedef struct
{
  guint32 index; /* a thread, function or frame */
  gboolean flag; /* it is virtual, inlined, truncated or blocking */
} Known;

typedef struct
{
  guint32 function;
  guint32 line;
  gboolean is_inlined;
} Frame;

typedef Known (*ReadFunc) (HlJfrStacks *self, const HlJfrObject *object);

void
hl_jfr_stacks_init (HlJfrStacks *self,
                    const HlJfrChunk *chunk,
                    HlStackLog *log,
                    HlJfrMethods *methods)
{
  *self = (HlJfrStacks){ chunk, log, methods, .tables = g_new0 (HlJfrTable, N_KINDS),
                         .frames = g_array_new (FALSE, FALSE, sizeof (Frame)) };
  for (guint i = 0; i < N_KINDS; i++)
    self->tables[i].known = g_array_new (FALSE, FALSE, sizeof (Known));
}

void
hl_jfr_stacks_clear (HlJfrStacks *self)
{
  for (guint i = 0; self->tables != NULL && i < N_KINDS; i++)
    {
      hl_index_table_clear (&self->tables[i].index);
      g_array_unref (self->tables[i].known);
    }
  g_clear_pointer (&self->tables, g_free);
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
      hl_index_table_append (&self->tables[kind].index, value.number, 0);
      g_array_append_val (self->tables[kind].known, known);
    }
  return known;
}

static inline Known
look_up (HlJfrStacks *self, Kind kind, const HlJfrObject *owner, HlJfrField field, ReadFunc read)
{
  guint32 index
      = hl_index_table_find (&self->tables[kind].index, hl_jfr_get_number (owner, field), 0);

  return index != HL_NONE ? g_array_index (self->tables[kind].known, Known, index)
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
  gboolean is_virtual = hl_jfr_get_number (thread, HL_JFR_VIRTUAL) != 0;
  const char *nameless = is_virtual ? "VirtualThread" : "[unknown]";

  return (Known){ hl_stack_log_add_thread (self->log, name ?: nameless, id), .flag = is_virtual };
}

static Known
read_blocking (HlJfrStacks *self, const HlJfrObject *trace)
{
  HlJfrValue list = hl_jfr_get (trace, HL_JFR_FRAMES);
  HlJfrCursor cursor = { list.number > 0 ? list.at : NULL, self->chunk->events.end };
  HlJfrObject frame;

  hl_jfr_read (list.type, &cursor, &frame);
  return (Known){ .flag = hl_jfr_methods_is_blocking (self->chunk, &frame) };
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
  Known known = { HL_NONE, .flag = hl_jfr_get_number (trace, HL_JFR_TRUNCATED) != 0 };
  gboolean has_host = FALSE;
  HlJfrObject object;
  guint n_frames = 0;

  for (; n_frames < list.number && hl_jfr_read (list.type, &cursor, &object); n_frames++)
    {
      gint32 line = (gint32)hl_jfr_get_number (&object, HL_JFR_LINE_NUMBER);
      guint32 function = hl_jfr_methods_add_function (self->methods, self->chunk, &object);
      Known type = look_up (self, KIND_FRAME_TYPE, &object, HL_JFR_TYPE, read_frame_type);

      if (n_frames == self->frames->len)
        g_array_set_size (self->frames, n_frames + 1);
      g_array_index (self->frames, Frame, n_frames) = (Frame){ function, MAX (line, 0), type.flag };
    }
  while (n_frames-- > 0)
    {
      const Frame *frame = &g_array_index (self->frames, Frame, n_frames);

      if (frame->function == HL_NONE)
        known.index = hl_stack_log_add_unknown (self->log, known.index, HL_NONE);
      else if (frame->function != HL_JFR_HIDDEN_FUNCTION)
        known.index = hl_builder_add_frame (builder, known.index, frame->function, HL_NONE,
                                            frame->line, frame->is_inlined && has_host);
      /* What was inlined into a hidden method is the nearest thing to a real call. */
      has_host = frame->function != HL_JFR_HIDDEN_FUNCTION || (has_host && frame->is_inlined);
    }
  return known;
}

static Known
read_class (HlJfrStacks *self, const HlJfrObject *object)
{
  g_autofree char *type = hl_jfr_chunk_get_text (self->chunk, object, HL_JFR_NAME);
  g_autoptr (GString) name = g_string_new ("new ");
  HlBuilder *builder = hl_stack_log_get_builder (self->log);

  if (type == NULL)
    return (Known){ HL_NONE };
  hl_jfr_append_class (name, type);
  return (Known){ hl_builder_add_function (builder, hl_builder_intern (builder, name->str, -1),
                                           HL_NONE, HL_NONE, 0) };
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

  return (HlJfrTrace){ known.index, known.flag };
}

gboolean
hl_jfr_stacks_is_blocked (HlJfrStacks *self, const HlJfrObject *event)
{
  return look_up (self, KIND_BLOCKING, event, HL_JFR_STACK_TRACE, read_blocking).flag;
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
