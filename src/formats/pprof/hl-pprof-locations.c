/* Turns the locations of a pprof profile into frames. */

#include "formats/pprof/hl-pprof-private.h"

/* A frame of a location, without its caller. */
typedef struct
{
  guint32 function; /* HL_NONE if it has no name */
  guint32 object;
  guint32 file;
  guint32 line;
  guint8 is_inlined;
  guint8 is_dropped; /* with all that it calls */
} Frame;

/* Its frames. They end at 0 until it is read. */
typedef struct
{
  guint32 first;
  guint32 end;
} Location;

/* As in pprof, frames to drop that begin a stack are kept, or nothing would be left. */
enum
{
  MAY_NOT_DROP,
  MAY_DROP,
  HAS_DROPPED,
};

typedef struct
{
  File *file;
  Run *run;
} Placing;

const char *
hl_pprof_get_string (File *self, guint64 index)
{
  self->has_stray_id |= index > 0 && index >= self->strings->len;
  return index < self->strings->len ? self->strings->pdata[index] : "";
}

static guint32
intern (HlBuilder *builder, const char *text)
{
  return text != NULL && *text != '\0' ? hl_builder_intern (builder, text, -1) : HL_NONE;
}

const HlProtoField *
hl_pprof_find_field (File *self, guint32 tag, guint64 id, guint64 numbers[N_TAGS])
{
  guint32 index = hl_index_table_find (&self->index, tag, id);
  const HlProtoField *field
      = index != HL_NONE ? &g_array_index (self->fields, HlProtoField, index) : NULL;

  self->has_stray_id |= field == NULL && (tag != MAPPING || id != 0);
  hl_proto_get_numbers (field ?: &(HlProtoField){ 0 }, numbers, N_TAGS);
  return field;
}

/* Without the parameters, as pprof matches it. */
static gboolean
is_dropped (const File *self, const char *name)
{
  const char *end = name += *name == '.';

  if (self->drop == NULL || *name == '\0')
    return FALSE;
  while (*(end += strcspn (end, "(")) != '\0'
         && (g_str_has_prefix (end, "(anonymous namespace)")
             || (end[1] == ')' && end - name >= 8 && g_str_has_prefix (end - 8, "operator"))))
    end++;
  return g_regex_match_full (self->drop, name, end - name, 0, 0, NULL, NULL)
         && (self->keep == NULL
             || !g_regex_match_full (self->keep, name, end - name, 0, 0, NULL, NULL));
}

/* For a location that the file does not name. */
static GArray *
add_code (File *self, Run *run, const guint64 *location)
{
  HlBuilder *builder = hl_stack_log_get_builder (run->log);
  g_autoptr (GArray) frames = g_array_new (FALSE, TRUE, sizeof (HlSourceFrame));
  guint64 numbers[N_TAGS];
  HlPprofMapping mapping;
  const char *symbol;
  guint32 object;

  hl_pprof_find_field (self, MAPPING, location[LOCATION_MAPPING], numbers);
  mapping
      = (HlPprofMapping){ hl_pprof_get_string (self, numbers[MAPPING_FILE]),
                          hl_pprof_get_string (self, numbers[MAPPING_BUILD_ID]),
                          numbers[MAPPING_START], numbers[MAPPING_LIMIT], numbers[MAPPING_OFFSET] };
  object = intern (builder, mapping.file);
  symbol = hl_pprof_binaries_find (self->binaries, &mapping, location[LOCATION_ADDRESS], frames);
  if (symbol == NULL)
    return g_array_append_vals (run->frames, &(Frame){ HL_NONE, object }, 1);

  g_array_set_size (frames, MAX (frames->len, 1));
  for (guint i = 0; i < frames->len; i++)
    {
      const HlSourceFrame *frame = &g_array_index (frames, HlSourceFrame, i);
      HlSourceFunction source
          = frame->function != NULL ? *frame->function : (HlSourceFunction){ 0 };
      const char *name = source.name ?: symbol;
      guint32 function
          = hl_builder_add_function (builder, hl_builder_intern (builder, name, -1),
                                     intern (builder, source.file ?: frame->file), object, 0);

      g_array_append_vals (run->frames,
                           &(Frame){ function, object, intern (builder, frame->file), frame->line,
                                     i > 0, is_dropped (self, name) },
                           1);
    }
  return run->frames;
}

static Frame
name_function (File *self, Run *run, guint64 id, guint32 object)
{
  HlBuilder *builder = hl_stack_log_get_builder (run->log);
  guint32 index = hl_index_table_find (&self->index, FUNCTION, id);
  Frame *named
      = index != HL_NONE
            ? &g_array_index (g_array_set_size (run->functions, self->fields->len), Frame, index)
            : NULL;
  Frame frame = { HL_NONE, object, HL_NONE };
  guint64 function[N_TAGS];
  const char *name;

  if (named != NULL && named->file == HL_NONE && named->object == object)
    return *named;
  hl_pprof_find_field (self, FUNCTION, id, function);
  name = hl_pprof_get_string (self, function[FUNCTION_NAME] ?: function[FUNCTION_SYMBOL]);
  frame.is_dropped = is_dropped (self, name);
  if (*name != '\0')
    frame.function = hl_builder_add_function (
        builder, intern (builder, name),
        intern (builder, hl_pprof_get_string (self, function[FUNCTION_FILE])), object, 0);
  if (named != NULL)
    *named = frame;
  return frame;
}

static GArray *
add_location (File *self, Run *run, guint64 id)
{
  HlBuilder *builder = hl_stack_log_get_builder (run->log);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (HlProtoField));
  guint64 location[N_TAGS], mapping[N_TAGS], line[N_TAGS];
  HlProtoMessage message
      = hl_proto_open (hl_pprof_find_field (self, LOCATION, id, location) ?: &(HlProtoField){ 0 });
  HlProtoField field;
  guint32 object;

  while (hl_proto_next (&message, &field))
    if (field.tag == LOCATION_LINE)
      g_array_append_val (lines, field);
  if (lines->len == 0)
    return add_code (self, run, location);

  hl_pprof_find_field (self, MAPPING, location[LOCATION_MAPPING], mapping);
  object = intern (builder, hl_pprof_get_string (self, mapping[MAPPING_FILE]));
  for (guint i = lines->len; i-- > 0;)
    {
      Frame frame;

      hl_proto_get_numbers (&g_array_index (lines, HlProtoField, i), line, N_TAGS);
      frame = name_function (self, run, line[LINE_FUNCTION], object);
      frame.is_inlined = i + 1 < lines->len;
      frame.line = line[LINE_NUMBER] <= G_MAXINT32 ? line[LINE_NUMBER] : 0;
      g_array_append_val (run->frames, frame);
    }
  return run->frames;
}

static const Location *
get_location (File *self, Run *run, guint32 item)
{
  Location *location;

  if (item >= run->locations->len)
    g_array_set_size (run->locations, item + 1);
  location = &g_array_index (run->locations, Location, item);
  if (location->end == 0)
    {
      location->first = run->frames->len;
      location->end = add_location (self, run, hl_pprof_get_location_id (self, item))->len;
    }
  return location;
}

static guint32
add_frames (File *self, Run *run, guint32 item, guint32 stack, guint8 *dropping)
{
  HlBuilder *builder = hl_stack_log_get_builder (run->log);
  const Location *location = get_location (self, run, item);

  for (guint32 at = location->first; at < location->end; at++)
    {
      const Frame *frame = &g_array_index (run->frames, Frame, at);

      if (!frame->is_dropped)
        *dropping = MAY_DROP;
      else if (*dropping == MAY_DROP)
        {
          *dropping = HAS_DROPPED;
          break;
        }
      stack = frame->function == HL_NONE
                  ? hl_stack_log_add_unknown (run->log, stack, frame->object)
                  : hl_builder_add_frame (builder, stack, frame->function, frame->file, frame->line,
                                          frame->is_inlined);
    }
  return stack;
}

static guint32
add_node (gpointer data, guint32 index, guint32 caller)
{
  File *self = ((Placing *)data)->file;
  Run *run = ((Placing *)data)->run;
  HlStackNode node = self->stacks.nodes[index];
  guint8 unused = MAY_DROP, *dropping = &unused;

  if (self->drop != NULL)
    {
      dropping
          = &g_array_index (g_array_set_size (run->droppings, self->stacks.size), guint8, index);
      *dropping = node.parent != HL_NONE ? g_array_index (run->droppings, guint8, node.parent)
                                         : MAY_NOT_DROP;
    }
  return *dropping == HAS_DROPPED ? caller : add_frames (self, run, node.item, caller, dropping);
}

guint32
hl_pprof_add_stack (File *self, Run *run, guint32 node)
{
  return hl_stack_frames_get (&run->stack_frames, &self->stacks, node, add_node,
                              &(Placing){ self, run });
}

void
hl_pprof_run_init (Run *run, HlStackLog *log)
{
  *run = (Run){ log,
                .locations = g_array_new (FALSE, TRUE, sizeof (Location)),
                .frames = g_array_new (FALSE, FALSE, sizeof (Frame)),
                .functions = g_array_new (FALSE, TRUE, sizeof (Frame)),
                .droppings = g_array_new (FALSE, FALSE, sizeof (guint8)),
                .threads = g_array_new (FALSE, TRUE, sizeof (guint32)) };
}

void
hl_pprof_run_clear (Run *run)
{
  g_array_unref (run->locations);
  g_array_unref (run->functions);
  hl_stack_frames_clear (&run->stack_frames);
  g_array_unref (run->droppings);
  g_array_unref (run->threads);
  g_array_unref (run->frames);
}
