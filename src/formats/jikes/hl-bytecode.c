#include "formats/jikes/hl-bytecode.h"

enum
{
  OP_IINC = 0x84,
  OP_GOTO = 0xa7,
  OP_RET = 0xa9,
  OP_TABLESWITCH = 0xaa,
  OP_LOOKUPSWITCH = 0xab,
  OP_RETURN = 0xb1,
  OP_ATHROW = 0xbf,
  OP_WIDE = 0xc4,
  OP_GOTO_W = 0xc8,
  OP_LAST = 0xc9,
};

typedef struct
{
  const guint8 *code;
  guint32 length;
  guint32 bci;
  GArray *targets;
} Walker;

static gboolean
is_conditional (guint8 opcode)
{
  return (opcode >= 0x99 && opcode <= 0xa6) || opcode == 0xc6 || opcode == 0xc7;
}

/* Of any instruction but a switch or `wide`; 0 for an unknown one. */
static guint32
get_fixed_size (guint8 opcode)
{
  static const struct
  {
    guint8 first, last, size;
  } ranges[] = {
    { 0x10, 0x10, 2 }, { 0x11, 0x11, 3 }, { 0x12, 0x12, 2 }, { 0x13, 0x14, 3 }, { 0x15, 0x19, 2 },
    { 0x36, 0x3a, 2 }, { 0x84, 0x84, 3 }, { 0x99, 0xa8, 3 }, { 0xa9, 0xa9, 2 }, { 0xb2, 0xb8, 3 },
    { 0xb9, 0xba, 5 }, { 0xbb, 0xbb, 3 }, { 0xbc, 0xbc, 2 }, { 0xbd, 0xbd, 3 }, { 0xc0, 0xc1, 3 },
    { 0xc5, 0xc5, 4 }, { 0xc6, 0xc7, 3 }, { 0xc8, 0xc9, 5 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    if (opcode >= ranges[i].first && opcode <= ranges[i].last)
      return ranges[i].size;
  return opcode <= OP_LAST ? 1 : 0;
}

static gint64
get_signed (const Walker *self, gint64 at, guint size)
{
  gint64 number = self->code[at] < 0x80 ? 0 : -1;

  for (guint i = 0; i < size; i++)
    number = number * 256 + self->code[at + i];
  return number;
}

static gboolean
add_target (Walker *self, gint64 at, guint size)
{
  gint64 target = self->bci + get_signed (self, at, size);
  guint32 bci = (guint32)target;

  g_array_append_val (self->targets, bci);
  return target >= 0 && target < self->length;
}

/* Gives the size of the instruction, or 0. */
static guint32
read_switch (Walker *self, gboolean is_table)
{
  gint64 operands = (self->bci + 4) & ~3u;
  gint64 table = operands + (is_table ? 12 : 8), stride = is_table ? 4 : 8, n_cases;

  if (table > self->length)
    return 0;
  n_cases = is_table ? get_signed (self, operands + 8, 4) - get_signed (self, operands + 4, 4) + 1
                     : get_signed (self, operands + 4, 4);
  if (n_cases < 0 || table + n_cases * stride > self->length)
    return 0;

  /* An entry ends in its offset. */
  for (gint64 i = 1; i <= n_cases; i++)
    if (!add_target (self, table + i * stride - 4, 4))
      return 0;
  return add_target (self, operands, 4) ? (guint32)(table + n_cases * stride - self->bci) : 0;
}

/* Gives the size of the instruction, or 0. */
static guint32
read_instruction (Walker *self)
{
  guint32 left = self->length - self->bci;
  guint8 opcode = self->code[self->bci];

  if (opcode == OP_TABLESWITCH || opcode == OP_LOOKUPSWITCH)
    return read_switch (self, opcode == OP_TABLESWITCH);
  if (opcode == OP_WIDE)
    return left > 1 && self->code[self->bci + 1] == OP_IINC ? 6 : 4;
  if (is_conditional (opcode) && (left < 3 || !add_target (self, self->bci + 1, 2)))
    return 0;
  return get_fixed_size (opcode);
}

void
hl_bytecode_foreach_branch (const guint8 *code,
                            guint32 length,
                            HlBytecodeBranchFunc func,
                            gpointer data)
{
  g_autoptr (GArray) targets = g_array_new (FALSE, FALSE, sizeof (guint32));
  Walker walker = { code, length, 0, targets };
  guint32 size;

  for (; walker.bci < length && (size = read_instruction (&walker)) > 0; walker.bci += size)
    if (targets->len > 0)
      {
        HlBytecodeBranch branch = { walker.bci, !is_conditional (code[walker.bci]), targets->len,
                                    (const guint32 *)targets->data };

        func (&branch, data);
        g_array_set_size (targets, 0);
      }
}

void
hl_bytecode_foreach_step (const guint8 *code,
                          guint32 length,
                          HlBytecodeStepFunc func,
                          gpointer data)
{
  g_autoptr (GArray) targets = g_array_new (FALSE, FALSE, sizeof (guint32));
  Walker walker = { code, length, 0, targets };
  guint32 size;

  for (; walker.bci < length && (size = read_instruction (&walker)) > 0
         && size <= length - walker.bci;
       walker.bci += size)
    {
      guint8 opcode = code[walker.bci];
      gboolean is_goto = opcode == OP_GOTO || opcode == OP_GOTO_W;

      func (walker.bci, size,
            is_goto ? (guint32)(walker.bci + get_signed (&walker, walker.bci + 1, size - 1))
                    : G_MAXUINT32,
            is_goto || opcode == OP_ATHROW || (opcode >= OP_RET && opcode <= OP_RETURN), data);
      g_array_set_size (targets, 0);
    }
}
