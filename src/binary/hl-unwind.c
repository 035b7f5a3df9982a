#include "binary/hl-unwind.h"

#include "binary/hl-go-table.h"

#include <dwarf.h>
#include <stdlib.h>

#define MAX_OPERANDS 16
/* A register that points further is no frame pointer. */
#define LARGEST_STACK (8 << 20)
/* Above these bits, AArch64 signs its return addresses. */
#define ADDRESS_BITS G_GUINT64_CONSTANT (0xffffffffffff)

/* Where a register's former value is. */
typedef struct
{
  guint number;
  guint n_steps; /* 0: at OFFSET from the frame's address */
  guint64 offset;
  const Dwarf_Op *steps;
} Saved;

struct _HlUnwindRule
{
  guint return_register;
  gboolean is_outermost;
  gboolean is_signal;
  gboolean has_frame_pointer;
  gboolean saves_return;
  Saved frame; /* without steps, at an offset from that register */
  guint n_saved;
  Saved saved[];
};

struct _HlUnwindTable
{
  HlElf *binary;
  Dwarf_CFI *eh_frame;
  char *debug_path;
  HlElf *debug_file;
  gboolean is_go;
  HlGoTable *go_table; /* may be NULL */
  GPtrArray *blocks;   /* rules and their steps */
};

guint
hl_unwind_get_stack_register (int machine)
{
  return machine == EM_AARCH64 ? 31 : 7;
}

static guint
get_frame_register (int machine)
{
  return machine == EM_AARCH64 ? 29 : 6;
}

HlUnwindTable *
hl_unwind_table_new (HlElf *binary, const char *debug_path)
{
  HlUnwindTable *self = g_new0 (HlUnwindTable, 1);

  self->binary = binary;
  self->eh_frame = dwarf_getcfi_elf (binary->elf);
  self->is_go = hl_elf_find_section (binary, ".go.buildinfo", NULL) != NULL;
  self->go_table = hl_go_table_new (binary);
  self->debug_path = g_strdup (debug_path);
  self->blocks = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
hl_unwind_table_free (HlUnwindTable *self)
{
  dwarf_cfi_end (self->eh_frame);
  g_clear_pointer (&self->debug_file, hl_elf_free);
  g_clear_pointer (&self->go_table, hl_go_table_free);
  g_ptr_array_unref (self->blocks);
  g_free (self->debug_path);
  g_free (self);
}

/* Go, and C built without unwind tables, have only .debug_frame. */
static Dwarf_CFI *
get_debug_frame (HlUnwindTable *self)
{
  g_autofree char *path = g_steal_pointer (&self->debug_path);

  if (path != NULL)
    self->debug_file = hl_elf_open (path);
  return hl_elf_get_debug_frame (self->debug_file ?: self->binary);
}

static Saved
keep_steps (HlUnwindTable *self, guint number, const Dwarf_Op *steps, size_t n_steps)
{
  Dwarf_Op *copy = g_memdup2 (steps, n_steps * sizeof *steps);

  g_ptr_array_add (self->blocks, copy);
  return (Saved){ number, n_steps, 0, copy };
}

static HlUnwindRule *
keep_rule (HlUnwindTable *self, const HlUnwindRule *rule, const Saved *saved)
{
  HlUnwindRule *kept = g_malloc (sizeof *rule + rule->n_saved * sizeof *saved);

  *kept = *rule;
  memcpy (kept->saved, saved, rule->n_saved * sizeof *saved);
  g_ptr_array_add (self->blocks, kept);
  return kept;
}

static HlUnwindRule *
make_rule (HlUnwindTable *self, Dwarf_Frame *frame)
{
  int machine = self->binary->header.e_machine;
  guint n_registers = machine == EM_AARCH64 ? 32 : 17;
  Saved saved[HL_MAX_REGISTERS];
  HlUnwindRule rule = { 0 };
  Dwarf_Op room[3], *steps;
  size_t n_steps;
  bool is_signal;

  rule.return_register = dwarf_frame_info (frame, NULL, NULL, &is_signal);
  rule.is_signal = is_signal;
  if (rule.return_register >= n_registers || dwarf_frame_cfa (frame, &steps, &n_steps) != 0
      || n_steps == 0)
    return NULL;
  if (n_steps == 1 && steps->atom == DW_OP_bregx && steps->number < n_registers)
    rule.frame = (Saved){ steps->number, 0, steps->number2 };
  else
    rule.frame = keep_steps (self, 0, steps, n_steps);

  for (guint number = 0; number < n_registers; number++)
    {
      if (dwarf_frame_register (frame, (int)number, room, &steps, &n_steps) != 0)
        continue;
      /* No steps say that it is unchanged, or else that it is undefined. */
      if (n_steps == 0)
        rule.is_outermost |= steps != NULL && number == rule.return_register;
      else if (n_steps == 2 && steps[0].atom == DW_OP_call_frame_cfa
               && steps[1].atom == DW_OP_plus_uconst)
        saved[rule.n_saved++] = (Saved){ number, 0, steps[1].number };
      else if (number != hl_unwind_get_stack_register (machine) || is_signal)
        saved[rule.n_saved++] = keep_steps (self, number, steps, n_steps);

      rule.saves_return |= n_steps > 0 && number == rule.return_register;
      if (number == get_frame_register (machine))
        rule.has_frame_pointer = rule.frame.n_steps > 0 || rule.frame.number == number
                                 || (machine == EM_AARCH64 && n_steps > 0);
    }

  return keep_rule (self, &rule, saved);
}

/* On x86-64 the return address lies above the frame, and on AArch64 at its bottom. */
static HlUnwindRule *
make_go_rule (HlUnwindTable *self, guint64 address)
{
  int machine = self->binary->header.e_machine;
  gboolean is_arm = machine == EM_AARCH64;
  HlUnwindRule rule = { .return_register = is_arm ? 30 : 16 };
  guint32 size;

  if (self->go_table == NULL
      || !hl_go_table_find_frame (self->go_table, address, &size, &rule.is_outermost))
    return NULL;
  rule.frame = (Saved){ hl_unwind_get_stack_register (machine), 0,
                        size + (is_arm ? 0 : sizeof (guint64)) };
  rule.has_frame_pointer = size > 0;
  rule.n_saved = rule.saves_return = size > 0 || !is_arm;
  return keep_rule (
      self, &rule,
      &(Saved){ rule.return_register, 0, -(guint64)(is_arm ? size : sizeof (guint64)) });
}

const HlUnwindRule *
hl_unwind_table_find (HlUnwindTable *self, guint64 address)
{
  int machine = self->binary->header.e_machine;
  HlUnwindRule *rule;
  Dwarf_Frame *frame;
  gboolean has_eh_frame;

  if (machine != EM_X86_64 && machine != EM_AARCH64)
    return NULL;
  has_eh_frame = dwarf_cfi_addrframe (self->eh_frame, address, &frame) == 0;
  if (!has_eh_frame && dwarf_cfi_addrframe (get_debug_frame (self), address, &frame) != 0)
    return make_go_rule (self, address);
  rule = make_rule (self, frame);
  free (frame);
  /* Go keeps the pointer in every function that has a frame, but its tables do not say so. */
  if (rule != NULL && self->is_go && !has_eh_frame)
    rule->has_frame_pointer = rule->frame.offset > sizeof (guint64);
  return rule;
}

gboolean
hl_unwind_rule_has_frame_pointer (const HlUnwindRule *self)
{
  return self->has_frame_pointer || self->is_outermost;
}

guint64
hl_unwind_rule_find_link (const HlUnwindRule *self, guint64 link)
{
  return self->saves_return || self->is_outermost ? 0 : link & ADDRESS_BITS;
}

static inline HlUnwindResult
read_word (const HlUnwindState *state, guint64 address, guint64 *word)
{
  guint64 offset = address - state->stack_start;

  if (address < state->stack_start)
    return HL_UNWIND_FAILED;
  if (offset > state->stack_size || state->stack_size - offset < sizeof *word)
    return HL_UNWIND_CUT;
  memcpy (word, state->stack + offset, sizeof *word);
  return HL_UNWIND_STEPPED;
}

static gboolean
get_operand (const HlUnwindState *state, const Dwarf_Op *step, guint64 frame, guint64 *value)
{
  guint64 number = step->number, offset = step->number2;

  if (step->atom >= DW_OP_lit0 && step->atom <= DW_OP_lit31)
    *value = step->atom - DW_OP_lit0;
  else if (step->atom >= DW_OP_const1u && step->atom <= DW_OP_consts)
    *value = step->number;
  else if (step->atom == DW_OP_call_frame_cfa)
    *value = frame;
  else
    {
      if (step->atom >= DW_OP_breg0 && step->atom <= DW_OP_breg31)
        {
          number = step->atom - DW_OP_breg0;
          offset = step->number;
        }
      else if (step->atom != DW_OP_bregx && step->atom != DW_OP_regx)
        return FALSE;
      if (number >= HL_MAX_REGISTERS)
        return FALSE;
      *value = state->registers[number] + (step->atom == DW_OP_regx ? 0 : offset);
    }
  return TRUE;
}

static gboolean
combine (guint atom, guint64 *left, guint64 right)
{
  switch (atom)
    {
    case DW_OP_plus:
      *left += right;
      break;
    case DW_OP_minus:
      *left -= right;
      break;
    case DW_OP_mul:
      *left *= right;
      break;
    case DW_OP_and:
      *left &= right;
      break;
    case DW_OP_or:
      *left |= right;
      break;
    case DW_OP_shl:
      *left <<= right & 63;
      break;
    case DW_OP_shr:
      *left >>= right & 63;
      break;
    case DW_OP_ge:
      *left = (gint64)*left >= (gint64)right;
      break;
    case DW_OP_lt:
      *left = (gint64)*left < (gint64)right;
      break;
    case DW_OP_drop:
      break;
    default:
      return FALSE;
    }
  return TRUE;
}

/* Runs the expressions of PLT stubs, signal frames and realigned stacks. */
static HlUnwindResult
evaluate (const HlUnwindState *state, const Saved *saved, guint64 frame, guint64 *value)
{
  guint64 operands[MAX_OPERANDS];
  guint n = 0;

  for (const Dwarf_Op *step = saved->steps; step < saved->steps + saved->n_steps; step++)
    {
      HlUnwindResult result = HL_UNWIND_STEPPED;

      if (n < MAX_OPERANDS && get_operand (state, step, frame, &operands[n]))
        n++;
      else if (n > 0 && step->atom == DW_OP_plus_uconst)
        operands[n - 1] += step->number;
      else if (n > 0 && step->atom == DW_OP_deref)
        result = read_word (state, operands[n - 1], &operands[n - 1]);
      else if (n > 1 && combine (step->atom, &operands[n - 2], operands[n - 1]))
        n--;
      else if (step->atom != DW_OP_stack_value)
        result = HL_UNWIND_FAILED;
      if (result != HL_UNWIND_STEPPED)
        return result;
    }
  if (n == 0)
    return HL_UNWIND_FAILED;
  *value = operands[n - 1];
  return HL_UNWIND_STEPPED;
}

static inline HlUnwindResult
restore (const HlUnwindState *state, const Saved *saved, guint64 frame, guint64 *value)
{
  HlUnwindResult result;
  guint last;

  if (saved->n_steps == 0)
    return read_word (state, frame + saved->offset, value);
  result = evaluate (state, saved, frame, value);
  last = saved->steps[saved->n_steps - 1].atom;
  return result != HL_UNWIND_STEPPED || last == DW_OP_stack_value || last == DW_OP_regx
             ? result
             : read_word (state, *value, value);
}

static HlUnwindResult
follow_rule (HlUnwindState *state, const HlUnwindRule *rule, guint64 *pc)
{
  guint64 frame = state->registers[rule->frame.number] + rule->frame.offset;
  guint64 values[HL_MAX_REGISTERS];
  HlUnwindResult result
      = rule->frame.n_steps > 0 ? evaluate (state, &rule->frame, 0, &frame) : HL_UNWIND_STEPPED;

  if (result != HL_UNWIND_STEPPED)
    return result;
  for (guint i = 0; i < rule->n_saved; i++)
    {
      result = restore (state, &rule->saved[i], frame, &values[i]);
      if (result != HL_UNWIND_STEPPED && rule->saved[i].number == rule->return_register)
        return result;
      /* An epilogue has popped it already. */
      if (result != HL_UNWIND_STEPPED)
        values[i] = state->registers[rule->saved[i].number];
    }
  state->registers[hl_unwind_get_stack_register (state->machine)] = frame;
  for (guint i = 0; i < rule->n_saved; i++)
    state->registers[rule->saved[i].number] = values[i];
  *pc = state->registers[rule->return_register];
  return HL_UNWIND_STEPPED;
}

static HlUnwindResult
follow_frame_pointer (HlUnwindState *state, guint64 *pc)
{
  guint64 *pointer = &state->registers[get_frame_register (state->machine)];
  guint64 frame = *pointer;
  HlUnwindResult result;

  if (frame == 0)
    return HL_UNWIND_OUTERMOST;
  if ((result = read_word (state, frame, pointer)) != HL_UNWIND_STEPPED
      || (result = read_word (state, frame + 8, pc)) != HL_UNWIND_STEPPED)
    return result == HL_UNWIND_CUT && frame - state->stack_start > LARGEST_STACK ? HL_UNWIND_FAILED
                                                                                 : result;
  state->registers[hl_unwind_get_stack_register (state->machine)] = frame + 16;
  return HL_UNWIND_STEPPED;
}

HlUnwindResult
hl_unwind_step (HlUnwindState *state, const HlUnwindRule *rule)
{
  const guint64 *top = &state->registers[hl_unwind_get_stack_register (state->machine)];
  guint64 old_top = *top, pc = 0;
  HlUnwindResult result;

  if (rule != NULL && rule->is_outermost)
    return HL_UNWIND_OUTERMOST;
  if (state->machine == EM_X86_64)
    state->registers[16] = state->pc;
  result = rule != NULL ? follow_rule (state, rule, &pc) : follow_frame_pointer (state, &pc);
  if (result != HL_UNWIND_STEPPED)
    return result;
  if (pc == 0)
    return HL_UNWIND_OUTERMOST;
  /* Only a function that has called nothing can do without stack, so unwinding always ends. */
  if (*top < old_top
      || (*top == old_top && (state->is_return || (rule != NULL && rule->is_signal))))
    return HL_UNWIND_FAILED;

  state->pc = state->machine == EM_AARCH64 ? pc & ADDRESS_BITS : pc;
  state->is_return = rule == NULL || !rule->is_signal;
  return HL_UNWIND_STEPPED;
}
