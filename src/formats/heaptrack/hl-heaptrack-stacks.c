#include "formats/heaptrack/hl-heaptrack-stacks.h"

#include "formats/common/hl-heap-log.h"
#include "profile/hl-packing.h"

/* Of the fields of an `i` line. */
enum
{
  FIELD_OBJECT = 1,
  FIELD_FRAMES,
  FIELDS_PER_FRAME = 3,
};

typedef struct
{
  guint32 function;
  guint32 line;
} PlaceFrame;

/* Its frames come the real one first, and end before an allocator. */
typedef struct
{
  guint32 first_frame;
  guint32 n_frames;
  gboolean has_allocator;
} Place;

/* There are millions. */
typedef struct
{
  guint32 frame : 31; /* plus 1, or 0 for none */
  guint32 has_allocator : 1;
} Stack;

struct _HlHeaptrackStacks
{
  HlStackLog *log;
  HlBuilder *builder;
  GArray *strings; /* the builder's */
  GArray *places;
  GArray *place_frames;
  HlPackBuffer stacks;
};

static void
append_stack (HlHeaptrackStacks *self, Stack stack)
{
  memcpy (hl_pack_reserve (&self->stacks, sizeof stack), &stack, sizeof stack);
  self->stacks.length += sizeof stack;
}

HlHeaptrackStacks *
hl_heaptrack_stacks_new (HlStackLog *log)
{
  HlHeaptrackStacks *self = g_new0 (HlHeaptrackStacks, 1);
  g_autoptr (GArray) no_numbers = g_array_new (FALSE, FALSE, sizeof (guint64));

  self->log = log;
  self->builder = hl_stack_log_get_builder (log);
  self->strings = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->places = g_array_new (FALSE, FALSE, sizeof (Place));
  self->place_frames = g_array_new (FALSE, FALSE, sizeof (PlaceFrame));
  g_array_append_vals (self->strings, &(guint32){ HL_NONE }, 1);
  hl_heaptrack_stacks_add_place (self, no_numbers);
  append_stack (self, (Stack){ 0 });
  return self;
}

void
hl_heaptrack_stacks_free (HlHeaptrackStacks *self)
{
  g_array_unref (self->strings);
  g_array_unref (self->places);
  g_array_unref (self->place_frames);
  g_free (self->stacks.data);
  g_free (self);
}

void
hl_heaptrack_stacks_add_string (HlHeaptrackStacks *self, const char *text, gsize length)
{
  guint32 string = length > 0 ? hl_builder_intern (self->builder, text, (gssize)length) : HL_NONE;

  g_array_append_val (self->strings, string);
}

static guint64
get_number (const GArray *numbers, guint field)
{
  return field < numbers->len ? g_array_index (numbers, guint64, field) : 0;
}

static guint32
get_string (const HlHeaptrackStacks *self, const GArray *numbers, guint field, gboolean *is_sound)
{
  guint64 index = get_number (numbers, field);

  *is_sound &= index < self->strings->len;
  return index < self->strings->len ? g_array_index (self->strings, guint32, index) : HL_NONE;
}

static guint32
add_function (HlHeaptrackStacks *self, guint32 name, guint32 file, guint32 object)
{
  guint32 function;

  if (name != HL_NONE)
    return hl_builder_add_function (self->builder, name, file, object, 0);
  function = hl_builder_add_function (
      self->builder, hl_builder_intern (self->builder, "[unknown]", -1), HL_NONE, object, 0);
  hl_builder_set_function_other (self->builder, function);
  return function;
}

gboolean
hl_heaptrack_stacks_add_place (HlHeaptrackStacks *self, const GArray *numbers)
{
  gboolean is_sound = TRUE;
  guint32 object = get_string (self, numbers, FIELD_OBJECT, &is_sound);
  Place place = { self->place_frames->len };

  for (guint i = MAX (numbers->len / FIELDS_PER_FRAME, 1); i-- > 0;)
    {
      guint field = FIELD_FRAMES + i * FIELDS_PER_FRAME;
      guint32 name = get_string (self, numbers, field, &is_sound);
      guint32 file = get_string (self, numbers, field + 1, &is_sound);
      guint64 line = name != HL_NONE && file != HL_NONE ? get_number (numbers, field + 2) : 0;

      place.has_allocator
          = name != HL_NONE
            && hl_heap_log_is_allocator (hl_builder_get_string (self->builder, name), NULL);
      if (place.has_allocator)
        break;
      g_array_append_vals (self->place_frames,
                           &(PlaceFrame){ add_function (self, name, file, object),
                                          line <= HL_MAX_SOURCE_LINE ? (guint32)line : 0 },
                           1);
      place.n_frames++;
    }
  g_array_append_val (self->places, place);
  return is_sound;
}

static gboolean
find_stack (const HlHeaptrackStacks *self, guint64 index, Stack *stack)
{
  gboolean is_sound = index < self->stacks.length / sizeof *stack;

  memcpy (stack, self->stacks.data + (is_sound ? index * sizeof *stack : 0), sizeof *stack);
  return is_sound;
}

gboolean
hl_heaptrack_stacks_add_stack (HlHeaptrackStacks *self, guint64 index, guint64 parent)
{
  const Place *place = &g_array_index (self->places, Place, index < self->places->len ? index : 0);
  Stack stack;
  gboolean is_sound = find_stack (self, parent, &stack) && index < self->places->len;

  for (guint32 i = 0; i < place->n_frames && !stack.has_allocator; i++)
    {
      const PlaceFrame *frame
          = &g_array_index (self->place_frames, PlaceFrame, place->first_frame + i);

      stack.frame = 1
                    + hl_builder_add_frame (self->builder, (guint32)stack.frame - 1,
                                            frame->function, HL_NONE, frame->line, i > 0);
    }
  stack.has_allocator |= place->has_allocator;
  append_stack (self, stack);
  return is_sound;
}

gboolean
hl_heaptrack_stacks_get_frame (HlHeaptrackStacks *self, guint64 index, guint32 *frame)
{
  Stack stack;
  gboolean is_sound = find_stack (self, index, &stack);

  *frame = stack.frame > 0 ? (guint32)stack.frame - 1
                           : hl_stack_log_add_unknown (self->log, HL_NONE, HL_NONE);
  return is_sound;
}
