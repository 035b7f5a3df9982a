#include "binary/hl-go-table.h"

#include <string.h>

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
#define HEADER_SIZE 8
#define FLAG_OUTERMOST 1
/* The word of the runtime's module that tells where its code starts. */
#define MODULE_TEXT 22

/* The words after the header. The last five are offsets of tables. */
enum
{
  N_FUNCTIONS,
  N_FILES,
  TEXT,
  NAMES,
  UNITS,
  FILES,
  STEPS,
  FUNCTIONS,
  N_WORDS,
};

/* The offsets in a function's record. */
enum
{
  RECORD_NAME = 4,
  RECORD_FRAMES = 16,
  RECORD_FILES = 20,
  RECORD_LINES = 24,
  RECORD_UNIT = 32,
  RECORD_FLAGS_1_18 = 37,
  RECORD_FLAGS_1_20 = 41,
};

/* How far the steps of a function were read. The code from START to END has VALUE. */
typedef struct
{
  guint64 first; /* the offset of the steps */
  guint64 next;
  guint32 function;
  guint32 value;
  guint64 start;
  guint64 end;
} Cursor;

struct _HlGoTable
{
  const Elf_Data *data;
  guint8 code_unit; /* the least length of an instruction */
  guint flags_field;
  guint64 words[N_WORDS];
  HlSourceFunction *functions; /* filled on use */
  /* Addresses mostly come in order, and a function may have thousands of steps. */
  Cursor files;
  Cursor lines;
};

/* 0 beyond the end. */
static guint64
read_number (const Elf_Data *data, guint64 offset, gsize size)
{
  guint64 number = 0;

  if (data != NULL && offset <= data->d_size && size <= data->d_size - offset)
    memcpy (&number, (const char *)data->d_buf + offset, size);
  return GUINT64_FROM_LE (number);
}

static guint32
read_field (const HlGoTable *self, guint table, guint64 offset)
{
  return (guint32)read_number (self->data, self->words[table] + offset, sizeof (guint32));
}

/* NULL if it is empty or does not end. */
static const char *
read_text (const HlGoTable *self, guint table, guint32 offset)
{
  guint64 start = self->words[table] + offset;
  const char *text = self->data->d_buf;

  return start < self->data->d_size && text[start] != '\0'
                 && memchr (text + start, '\0', self->data->d_size - start) != NULL
             ? text + start
             : NULL;
}

static const Elf_Data *
get_section (HlElf *elf, const char *name)
{
  return elf_getdata (hl_elf_find_section (elf, name, NULL), NULL);
}

HlGoTable *
hl_go_table_new (HlElf *elf)
{
  HlGoTable table
      = { get_section (elf, ".gopclntab") ?: get_section (elf, ".data.rel.ro.gopclntab") };
  guint64 magic = read_number (table.data, 0, 4), word_size = read_number (table.data, 7, 1);

  if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || (word_size != 4 && word_size != 8))
    return NULL;
  table.flags_field = magic == MAGIC_1_18 ? RECORD_FLAGS_1_18 : RECORD_FLAGS_1_20;
  table.code_unit = (guint8)read_number (table.data, 6, 1);
  for (guint i = 0; i < N_WORDS; i++)
    table.words[i] = read_number (table.data, HEADER_SIZE + i * word_size, word_size);
  /* Go 1.26 moved it. */
  if (table.words[TEXT] == 0)
    table.words[TEXT]
        = read_number (get_section (elf, ".go.module"), MODULE_TEXT * word_size, word_size);
  if (table.words[TEXT] == 0 || table.words[N_FUNCTIONS] > table.data->d_size / 8)
    return NULL;
  table.functions = g_new0 (HlSourceFunction, table.words[N_FUNCTIONS]);
  return g_memdup2 (&table, sizeof table);
}

void
hl_go_table_free (HlGoTable *self)
{
  g_free (self->functions);
  g_free (self);
}

/* Each function has its start and the offset of its record. A last start ends them. */
static guint64
get_start (const HlGoTable *self, guint32 index)
{
  return self->words[TEXT] + read_field (self, FUNCTIONS, (guint64)index * 8);
}

static guint32
read_record (const HlGoTable *self, guint32 index, guint field)
{
  return read_field (self, FUNCTIONS,
                     (guint64)read_field (self, FUNCTIONS, (guint64)index * 8 + 4) + field);
}

gboolean
hl_go_table_get_symbol (const HlGoTable *self, guint32 index, HlCodeSymbol *symbol)
{
  guint64 start = get_start (self, index), end = get_start (self, index + 1);

  *symbol = (HlCodeSymbol){ read_text (self, NAMES, read_record (self, index, RECORD_NAME)), start,
                            end - MIN (start, end) };
  return index < self->words[N_FUNCTIONS];
}

static guint32
take_varint (const HlGoTable *self, guint64 *offset)
{
  guint32 number = 0, byte = 0x80;

  for (guint shift = 0; shift < 32 && byte >= 0x80; shift += 7)
    {
      byte = (guint32)read_number (self->data, (*offset)++, 1);
      number |= (byte & 0x7f) << shift;
    }
  return number;
}

/* What the steps in FIELD of a function give for ADDRESS, or HL_NONE. Each step has a change of the
 * value, and the length of the code that has it. */
static guint32
find_value (const HlGoTable *self, guint32 index, guint field, guint64 address, Cursor *cursor)
{
  guint64 first = self->words[STEPS] + read_record (self, index, field);

  if (cursor->first != first || cursor->function != index || address < cursor->start)
    *cursor = (Cursor){ first, first, index, HL_NONE, 0, get_start (self, index) };
  while (cursor->end <= address && first != self->words[STEPS])
    {
      guint64 offset = cursor->next;
      guint32 change = take_varint (self, &offset);

      if ((change == 0 && cursor->next != first) || offset >= self->data->d_size)
        return HL_NONE;
      cursor->value += (change >> 1) ^ -(change & 1);
      cursor->start = cursor->end;
      cursor->end += (guint64)take_varint (self, &offset) * self->code_unit;
      cursor->next = offset;
    }
  return cursor->value;
}

static const char *
find_file (HlGoTable *self, guint32 index, guint64 address)
{
  guint64 file = find_value (self, index, RECORD_FILES, address, &self->files);

  return file != HL_NONE ? read_text (
             self, FILES,
             read_field (self, UNITS, (read_record (self, index, RECORD_UNIT) + file) * 4))
                         : NULL;
}

static gboolean
holds (const HlGoTable *self, guint32 index, guint64 address)
{
  return index < self->words[N_FUNCTIONS] && get_start (self, index) <= address
         && address < get_start (self, index + 1);
}

/* HL_NONE if no function holds ADDRESS. */
static guint32
find_function (const HlGoTable *self, guint64 address)
{
  guint32 low = 0, high = (guint32)self->words[N_FUNCTIONS];

  while (high - low > 1)
    {
      guint32 middle = low + (high - low) / 2;

      *(get_start (self, middle) <= address ? &low : &high) = middle;
    }
  return holds (self, low, address) ? low : HL_NONE;
}

gboolean
hl_go_table_find_frame (const HlGoTable *self,
                        guint64 address,
                        guint32 *size,
                        gboolean *is_outermost)
{
  guint32 index = find_function (self, address);

  if (index == HL_NONE)
    return FALSE;
  *size = find_value (self, index, RECORD_FRAMES, address, &(Cursor){ 0 });
  *is_outermost = (read_record (self, index, self->flags_field) & FLAG_OUTERMOST) != 0;
  return *size <= G_MAXINT32;
}

guint
hl_go_table_find (HlGoTable *self, guint64 address, GArray *frames)
{
  guint32 index = holds (self, self->lines.function, address) ? self->lines.function
                                                              : find_function (self, address);
  HlCodeSymbol symbol;
  HlSourceFrame frame;

  if (index == HL_NONE)
    return 0;
  if (self->functions[index].name == NULL && hl_go_table_get_symbol (self, index, &symbol))
    self->functions[index]
        = (HlSourceFunction){ symbol.name, find_file (self, index, symbol.start) };
  frame = (HlSourceFrame){ &self->functions[index], find_file (self, index, address),
                           find_value (self, index, RECORD_LINES, address, &self->lines) };
  if (frame.line > HL_MAX_SOURCE_LINE || frame.file == NULL)
    frame.line = 0;
  g_array_append_val (frames, frame);
  return 1;
}
