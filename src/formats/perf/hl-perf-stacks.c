#include "formats/perf/hl-perf-stacks.h"

#include "formats/common/hl-frame-name.h"
#include "formats/perf/hl-perf-functions.h"
#include "formats/perf/hl-perf-interrupts.h"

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
  gboolean is_interrupt;
  guint32 function; /* when it was last in that object, with that start; HL_NONE before */
  guint32 function_object;
  guint64 function_start;
  guint first_compiled; /* its frames, if a just-in-time compiler named it */
  guint n_compiled;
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

struct _HlPerfStacks
{
  HlBuilder *builder;
  HlStringTable *symbol_texts;
  GArray *symbols;
  GArray *compiled; /* HlNamedFrame */
  HlStringTable *source_texts;
  GArray *sources;
  HlPerfFunctions *functions;
  gboolean has_objects;

  /* Of the current file */
  gboolean is_unwound;
  gboolean has_return_lines;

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
  self->compiled = g_array_new (FALSE, FALSE, sizeof (HlNamedFrame));
  self->source_texts = hl_string_table_new ();
  self->sources = g_array_new (FALSE, FALSE, sizeof (Source));
  self->functions = hl_perf_functions_new (builder);
  return self;
}

void
hl_perf_stacks_free (HlPerfStacks *self)
{
  hl_string_table_free (self->symbol_texts);
  g_array_unref (self->symbols);
  g_array_unref (self->compiled);
  hl_string_table_free (self->source_texts);
  g_array_unref (self->sources);
  hl_perf_functions_free (self->functions);
  g_free (self->frames);
  g_free (self);
}

void
hl_perf_stacks_set_unwound (HlPerfStacks *self)
{
  self->is_unwound = TRUE;
}

void
hl_perf_stacks_end_file (HlPerfStacks *self)
{
  if (self->has_return_lines && !self->is_unwound)
    hl_builder_add_caveats (self->builder, HL_CAVEAT_RETURN_LINES);
  self->is_unwound = FALSE;
  self->has_return_lines = FALSE;
}

void
hl_perf_stacks_reset (HlPerfStacks *self)
{
  self->depth = 0;
}

static guint32
intern (HlPerfStacks *self, HlPerfText text)
{
  return text.length > 0 ? hl_builder_intern (self->builder, text.start, text.length) : HL_NONE;
}

static void
add_symbol (HlPerfStacks *self, HlPerfText text)
{
  HlPerfSymbol parsed;
  Symbol symbol;
  gboolean is_compiled;

  hl_perf_parse_symbol (text, &parsed);
  symbol = (Symbol){
    .name = intern (self, parsed.name),
    .object = intern (self, parsed.object),
    .offset = parsed.offset,
    .is_inlined = parsed.is_inlined,
    .is_closed = parsed.is_closed,
    .function = HL_NONE,
  };
  is_compiled = hl_object_is_jit (hl_builder_get_string (self->builder, symbol.object));
  if (is_compiled)
    symbol.object = hl_builder_intern (self->builder, HL_JIT_OBJECT, -1);
  if (is_compiled && symbol.name != HL_NONE)
    {
      symbol.first_compiled = self->compiled->len;
      hl_frame_name_add_compiled (self->builder, hl_builder_get_string (self->builder, symbol.name),
                                  self->compiled);
      symbol.n_compiled = self->compiled->len - symbol.first_compiled;
    }
  symbol.is_interrupt
      = hl_perf_is_interrupt_entry (hl_builder_get_string (self->builder, symbol.name));
  self->has_objects |= parsed.is_closed;
  g_array_append_val (self->symbols, symbol);
}

guint32
hl_perf_stacks_add_symbol (HlPerfStacks *self, HlPerfText text)
{
  guint32 index = hl_string_table_intern (self->symbol_texts, text.start, text.length);

  if (index == self->symbols->len)
    add_symbol (self, text);
  return index;
}

void
hl_perf_stacks_push (HlPerfStacks *self, guint64 address, guint32 symbol)
{
  if (self->depth == MAX_DEPTH)
    return;
  if (self->depth == self->capacity)
    {
      self->capacity = MAX (self->capacity * 2, 256);
      self->frames = g_renew (Frame, self->frames, self->capacity);
    }
  self->frames[self->depth++] = (Frame){ address, symbol, { HL_NONE, 0, FALSE } };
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
  /* Only chains that were unwound with DWARF have inlined frames. */
  self->is_unwound |= self->frames[self->depth - 1].source.is_inlined;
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

static inline gboolean
is_called_inlined (const HlPerfStacks *self, const Frame *frame)
{
  return get_symbol (self, frame)->is_inlined || frame->source.is_inlined;
}

static inline guint32
find_function (HlPerfStacks *self, const Frame *frame, guint32 object)
{
  Symbol *symbol = get_symbol (self, frame);
  /* The offset of inlined code is within the function around it. */
  gboolean has_start = symbol->offset <= MIN (frame->address, G_MAXUINT32)
                       && symbol->name != HL_NONE && object != HL_NONE
                       && !is_called_inlined (self, frame);
  guint64 start = has_start ? frame->address - symbol->offset : HL_NO_ADDRESS;

  if (symbol->function == HL_NONE || symbol->function_object != object
      || symbol->function_start != start)
    {
      symbol->function
          = hl_perf_functions_add (self->functions, symbol->name, object, start, symbol->offset);
      symbol->function_start = start;
      symbol->function_object = object;
    }
  if (frame->source.file != HL_NONE)
    hl_perf_functions_note_file (self->functions, symbol->function, frame->source.file,
                                 symbol->offset);
  return symbol->function;
}

static guint32
add_compiled_frames (HlPerfStacks *self, guint32 stack, const Frame *frame)
{
  const Symbol *symbol = get_symbol (self, frame);

  for (guint i = 0; i < symbol->n_compiled; i++)
    {
      HlNamedFrame named = g_array_index (self->compiled, HlNamedFrame, symbol->first_compiled + i);
      gboolean has_source = i + 1 == symbol->n_compiled && frame->source.file != HL_NONE;

      stack = hl_builder_add_frame (self->builder, stack, named.function,
                                    has_source ? frame->source.file : HL_NONE,
                                    has_source ? frame->source.line : named.line, named.is_inlined);
    }
  return stack;
}

void
hl_perf_stacks_take (HlPerfStacks *self, HlSampleGroup *group)
{
  const Frame *owner = NULL;
  guint32 owner_function = HL_NONE;
  guint32 stack = HL_NONE;

  if (self->depth == 0)
    hl_perf_stacks_push (self, HL_NO_ADDRESS,
                         hl_perf_stacks_add_symbol (self, (HlPerfText){ "", 0 }));
  for (guint i = 0; i < self->depth; i++)
    if (get_symbol (self, &self->frames[i])->is_interrupt)
      self->depth = i + 1;

  for (guint i = self->depth; i-- > 0;)
    {
      Frame *frame = &self->frames[i];
      /* perf also calls a function inlined when its symbol has another name than its source has,
       * as "f.part.0" does. Truly inlined code shares its address with the frame around it. */
      gboolean is_inlined
          = is_called_inlined (self, frame) && owner != NULL && owner->address == frame->address;
      guint32 function;

      if (get_symbol (self, frame)->n_compiled > 0)
        {
          stack = add_compiled_frames (self, stack, frame);
          owner = frame;
          owner_function = HL_NONE;
          continue;
        }
      /* perf prints the line that a call returns to, but an interrupted frame's own. */
      if (i > 0 && frame->source.file != HL_NONE
          && (frame[-1].address <= G_MAXINT64 || frame->address > G_MAXINT64))
        self->has_return_lines = TRUE;
      if (!is_inlined)
        owner = frame;
      function = find_function (self, frame, get_symbol (self, owner)->object);
      if (!is_inlined)
        owner_function = function;
      stack = hl_builder_add_frame (self->builder, stack, function, frame->source.file,
                                    frame->source.line, is_inlined);
    }

  g_assert (owner != NULL);
  group->stack = stack;
  group->address = owner_function == HL_NONE
                       ? owner->address
                       : hl_perf_functions_place (self->functions, owner_function, owner->address,
                                                  get_symbol (self, owner)->offset);
  self->depth = 0;
}

void
hl_perf_stacks_finish (HlPerfStacks *self)
{
  hl_perf_functions_finish (self->functions);
}
