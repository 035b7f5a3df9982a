#include "formats/perf/hl-perf-stacks.h"

#include "base/hl-index-table.h"

#define UNKNOWN_NAME "[unknown]"
/* Code is mapped by pages, so these bits of an address are the same in every process. */
#define PAGE_BITS 0xfff
/* Far above what perf records, which is 127 frames by default. */
#define MAX_DEPTH (1 << 20)

/* One distinct text of a frame. */
typedef struct
{
  guint32 name;
  guint32 object;
  guint64 offset;
  gboolean is_inlined;
  gboolean is_closed;
  guint32 function; /* when it was last in `function_object`; HL_NONE before */
  guint32 function_object;
} Symbol;

typedef struct
{
  guint32 file;
  guint32 line;
  gboolean is_inlined;
} Source;

typedef struct
{
  guint64 address;
  guint32 symbol;
  Source source;
} Frame;

/* What the samples so far tell of a function. */
typedef struct
{
  guint64 start;
  guint64 size;
  guint32 file;
  guint64 file_offset; /* at which that file was seen */
} Function;

struct _HlPerfStacks
{
  HlBuilder *builder;
  HlStringTable *symbol_texts;
  GArray *symbols;
  HlStringTable *source_texts;
  GArray *sources;
  GArray *functions; /* by the builder's index */
  gboolean has_objects;
  HlIndexTable places;   /* (address, offset) */
  GArray *place_objects; /* HL_NONE where objects share a place */

  Frame *frames;
  guint depth;
  guint capacity;
};

HlPerfStacks *
hl_perf_stacks_new (HlBuilder *builder)
{
  HlPerfStacks *self = g_new0 (HlPerfStacks, 1);

  self->builder = builder;
  self->symbol_texts = hl_string_table_new ();
  self->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  self->source_texts = hl_string_table_new ();
  self->sources = g_array_new (FALSE, FALSE, sizeof (Source));
  self->functions = g_array_new (FALSE, FALSE, sizeof (Function));
  self->place_objects = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

void
hl_perf_stacks_free (HlPerfStacks *self)
{
  hl_string_table_free (self->symbol_texts);
  g_array_unref (self->symbols);
  hl_string_table_free (self->source_texts);
  g_array_unref (self->sources);
  g_array_unref (self->functions);
  hl_index_table_clear (&self->places);
  g_array_unref (self->place_objects);
  g_free (self->frames);
  g_free (self);
}

void
hl_perf_stacks_reset (HlPerfStacks *self)
{
  self->depth = 0;
}

guint
hl_perf_stacks_get_depth (const HlPerfStacks *self)
{
  return self->depth;
}

static guint32
intern (HlPerfStacks *self, HlPerfText text)
{
  return text.length > 0 ? hl_builder_intern (self->builder, text.start, text.length) : HL_NONE;
}

void
hl_perf_stacks_learn_object (HlPerfStacks *self, HlPerfText line)
{
  HlPerfSymbol symbol;
  guint64 address;
  guint32 object;
  guint32 place;

  if (!hl_perf_parse_frame (line, &address, &line))
    return;

  hl_perf_parse_symbol (line, &symbol);
  object = intern (self, symbol.object);
  place = hl_index_table_intern (&self->places, address, symbol.offset);
  if (place == self->place_objects->len)
    g_array_append_val (self->place_objects, object);
  else if (g_array_index (self->place_objects, guint32, place) != object)
    g_array_index (self->place_objects, guint32, place) = HL_NONE;
}

static void
add_symbol (HlPerfStacks *self, HlPerfText text)
{
  HlPerfSymbol parsed;
  Symbol symbol;

  hl_perf_parse_symbol (text, &parsed);
  symbol = (Symbol){
    .name = parsed.name.length > 0 ? intern (self, parsed.name)
                                   : hl_builder_intern (self->builder, UNKNOWN_NAME, -1),
    .object = intern (self, parsed.object),
    .offset = parsed.offset,
    .is_inlined = parsed.is_inlined,
    .is_closed = parsed.is_closed,
    .function = HL_NONE,
  };
  self->has_objects |= parsed.is_closed;
  g_array_append_val (self->symbols, symbol);
}

void
hl_perf_stacks_push (HlPerfStacks *self, guint64 address, HlPerfText symbol)
{
  guint32 index = hl_string_table_intern (self->symbol_texts, symbol.start, symbol.length);

  if (index == self->symbols->len)
    add_symbol (self, symbol);
  if (self->depth == MAX_DEPTH)
    return;
  if (self->depth == self->capacity)
    {
      self->capacity = MAX (self->capacity * 2, 256);
      self->frames = g_renew (Frame, self->frames, self->capacity);
    }
  self->frames[self->depth++] = (Frame){ address, index, { HL_NONE, 0, FALSE } };
}

gboolean
hl_perf_stacks_add_source (HlPerfStacks *self, HlPerfText line)
{
  guint32 index = hl_string_table_find (self->source_texts, line.start, line.length);

  if (self->depth == 0)
    return FALSE;

  if (index == HL_NONE)
    {
      HlPerfSource parsed;
      Source source;

      if (!hl_perf_parse_source (line, &parsed))
        return FALSE;
      source = (Source){ intern (self, parsed.file), parsed.line, parsed.is_inlined };
      index = hl_string_table_intern (self->source_texts, line.start, line.length);
      g_array_append_val (self->sources, source);
    }
  self->frames[self->depth - 1].source = g_array_index (self->sources, Source, index);
  return TRUE;
}

static inline Symbol *
get_symbol (const HlPerfStacks *self, const Frame *frame)
{
  return &g_array_index (self->symbols, Symbol, frame->symbol);
}

gboolean
hl_perf_stacks_last_is_partial (const HlPerfStacks *self)
{
  const Frame *last;

  if (self->depth == 0)
    return self->symbols->len > 0;
  last = &self->frames[self->depth - 1];
  return self->has_objects && !get_symbol (self, last)->is_closed && !last->source.is_inlined;
}

static inline guint32
find_object (const HlPerfStacks *self, const Frame *frame)
{
  const Symbol *symbol = get_symbol (self, frame);
  guint32 place = symbol->object == HL_NONE
                      ? hl_index_table_find (&self->places, frame->address, symbol->offset)
                      : HL_NONE;

  return place != HL_NONE ? g_array_index (self->place_objects, guint32, place) : symbol->object;
}

static guint32
add_function (HlPerfStacks *self, guint32 name, guint32 object)
{
  guint32 index = hl_builder_add_function (self->builder, name, HL_NONE, object, 0);

  if (index == self->functions->len)
    {
      Function function = { HL_NO_ADDRESS, 0, HL_NONE, HL_NO_ADDRESS };

      g_array_append_val (self->functions, function);
    }
  return index;
}

static inline guint32
add_frame (
    HlPerfStacks *self, guint32 caller, const Frame *frame, guint32 object, gboolean is_inlined)
{
  Symbol *symbol = get_symbol (self, frame);

  if (symbol->function == HL_NONE || symbol->function_object != object)
    {
      symbol->function = add_function (self, symbol->name, object);
      symbol->function_object = object;
    }

  /* Code from other files may be inlined into a function, but hardly at its entry. */
  if (frame->source.file != HL_NONE)
    {
      Function *function = &g_array_index (self->functions, Function, symbol->function);

      if (function->file == HL_NONE || symbol->offset < function->file_offset)
        {
          function->file = frame->source.file;
          function->file_offset = symbol->offset;
        }
    }
  return hl_builder_add_frame (self->builder, caller, symbol->function, frame->source.file,
                               frame->source.line, is_inlined);
}

/* Each process loads an object at another address. Moves FRAME's to where its function was first
 * seen, so that the samples of one instruction add up. */
static guint64
place_address (HlPerfStacks *self, const Frame *frame)
{
  const Symbol *symbol = get_symbol (self, frame);
  Function *function = &g_array_index (self->functions, Function, symbol->function);
  guint64 start = frame->address - symbol->offset;

  if (symbol->offset > frame->address || symbol->offset > G_MAXUINT32)
    return frame->address;
  if (function->start == HL_NO_ADDRESS)
    function->start = start;
  if ((start ^ function->start) & PAGE_BITS)
    return frame->address;

  function->size = MAX (function->size, symbol->offset + 1);
  return function->start + symbol->offset;
}

void
hl_perf_stacks_take (HlPerfStacks *self, HlRun *run)
{
  const Frame *owner = NULL;
  guint32 stack = HL_NONE;

  if (self->depth == 0)
    hl_perf_stacks_push (self, HL_NO_ADDRESS, (HlPerfText){ "", 0 });

  for (guint i = self->depth; i-- > 0;)
    {
      const Frame *frame = &self->frames[i];
      /* perf also calls a function inlined when its symbol has another name than its source has,
       * as "f.part.0" does. Truly inlined code shares its address with the frame around it. */
      gboolean is_inlined = (get_symbol (self, frame)->is_inlined || frame->source.is_inlined)
                            && owner != NULL && owner->address == frame->address;

      if (!is_inlined)
        owner = frame;
      stack = add_frame (self, stack, frame, find_object (self, owner), is_inlined);
    }

  g_assert (owner != NULL);
  run->stack = stack;
  run->address = place_address (self, owner);
  self->depth = 0;
}

/* For each name, the function that has it and an object; HL_NONE if there are several. A function
 * that perf wrongly called inlined has lost its object, and can get it back from there. */
static GHashTable *
find_namesakes (HlPerfStacks *self)
{
  GHashTable *namesakes = g_hash_table_new (NULL, NULL);

  for (guint32 i = 0; i < self->functions->len; i++)
    {
      guint32 name;
      guint32 file;
      guint32 object;

      hl_builder_get_function (self->builder, i, &name, &file, &object);
      if (object != HL_NONE
          && !g_str_equal (hl_builder_get_string (self->builder, name), UNKNOWN_NAME))
        {
          gboolean is_first = !g_hash_table_contains (namesakes, GUINT_TO_POINTER (name));

          g_hash_table_insert (namesakes, GUINT_TO_POINTER (name),
                               GUINT_TO_POINTER (is_first ? i : HL_NONE));
        }
    }
  return namesakes;
}

/* Gives the builder's function that holds all that is known of function INDEX. */
static guint32
complete_function (HlPerfStacks *self, guint32 index, guint32 name, guint32 object)
{
  const Function *function = &g_array_index (self->functions, Function, index);
  guint32 target = hl_builder_add_function (self->builder, name, function->file, object, 0);

  if (function->start != HL_NO_ADDRESS)
    hl_builder_set_function_extent (self->builder, target, function->start, function->size);
  if (g_str_equal (hl_builder_get_string (self->builder, name), UNKNOWN_NAME))
    hl_builder_set_function_other (self->builder, target);
  return target;
}

void
hl_perf_stacks_finish (HlPerfStacks *self)
{
  g_autoptr (GHashTable) namesakes = find_namesakes (self);

  for (guint32 i = 0; i < self->functions->len; i++)
    {
      guint32 known = i;
      guint32 name;
      guint32 file;
      guint32 object;
      guint32 target;
      gpointer namesake;

      hl_builder_get_function (self->builder, i, &name, &file, &object);
      if (object == HL_NONE
          && g_hash_table_lookup_extended (namesakes, GUINT_TO_POINTER (name), NULL, &namesake)
          && GPOINTER_TO_UINT (namesake) != HL_NONE)
        {
          known = GPOINTER_TO_UINT (namesake);
          hl_builder_get_function (self->builder, known, &name, &file, &object);
        }

      target = complete_function (self, known, name, object);
      if (target != i)
        hl_builder_redirect_function (self->builder, i, target);
    }
}
