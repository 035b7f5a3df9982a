#include "binary/hl-jump-tables.h"

#include <elf.h>

#include "binary/hl-references.h"
#include "binary/hl-register-effect.h"

/* A table's address may be loaded long before its jump, so the registers are followed along all
 * ways through the function. Each arm that is found is one more way. */

#define LONGEST_FUNCTION (1 << 20)
#define MOST_ENTRIES 4096
/* Arms that another falls into, and so look like none. */
#define MOST_ODD_ENTRIES 4
#define MOST_ARMS (1 << 20)
/* Instructions and arms together; more is not made by a compiler. */
#define MOST_STEPS (1 << 24)
/* A program that cannot be moved has nothing below this. */
#define LOWEST_ADDRESS 0x10000
/* Wider masks only extend a byte. */
#define WIDEST_MASK 0x7f
/* Of code after a function, in which the use of the data after its table is sought. */
#define NEIGHBOURHOOD (64 << 10)

typedef struct
{
  guint64 start;
  guint32 stride;
  guint8 size; /* of an entry; 0 for no table */
  guint8 is_signed;
} Table;

/* BASE + SCALE × a number, which is an entry of TABLE if there is one. */
typedef struct
{
  guint64 base;
  guint32 scale;
  guint16 count;      /* of the number's values from 0, or of the entries; 0 if unknown */
  guint16 is_address; /* the base */
  Table table;
} Value;

typedef struct
{
  Value registers[HL_N_REGISTERS];
} State;

typedef struct
{
  HlInstruction instruction;
  HlRegisterEffect effect;
  gboolean is_target; /* of a direct jump */
  Value *state;       /* the registers before it, where ways meet */
  guint round;        /* in which it was first reached, from 1 */
  gboolean is_pending;
  Value jumped; /* of an indirect jump: that whose arms it has */
  GArray *arms; /* guint32, its steps */
} Step;

typedef struct
{
  HlBinary *binary;
  guint64 start;
  guint64 size;
  guint n_registers;
  GArray *steps;
  guint round;
  guint budget;
  guint32 first_pending;   /* no earlier step is */
  HlIndexTable slots;      /* of the stack: a register and an offset */
  GArray *stored;          /* Value, of each of those */
  HlIndexTable tables;     /* their starts, and those of other data */
  gboolean has_open_table; /* whose entries are offsets, and have no count */
  HlIndexTable arm_index;
  GArray *arms;
} Reader;

static const Value unknown = { 0, 1 };

static Step *
get_step (const Reader *self, guint32 index)
{
  return &g_array_index (self->steps, Step, index);
}

static int
compare_to_step (const void *address, const void *step)
{
  return HL_COMPARE (*(const guint64 *)address, ((const Step *)step)->instruction.address);
}

static guint32
find_step (const Reader *self, guint64 address)
{
  const Step *step
      = bsearch (&address, self->steps->data, self->steps->len, sizeof (Step), compare_to_step);

  return step != NULL ? (guint32)(step - get_step (self, 0)) : HL_NONE;
}

static gboolean
leads_to_table (const Value *value)
{
  return value->is_address || value->table.size > 0;
}

static gboolean
have_one_form (const Value *a, const Value *b)
{
  return a->base == b->base && a->scale == b->scale && a->is_address == b->is_address
         && a->table.start == b->table.start && a->table.size == b->table.size;
}

/* Where ways meet. A jump has the same table on every real way to it, so an address outweighs what
 * comes by one that only seems real, such as out of a call that never returns. */
static gboolean
merge (Value *value, const Value *other)
{
  Value old = *value;

  if (have_one_form (value, other))
    value->count = value->count == 0 || other->count == 0 ? 0 : MAX (value->count, other->count);
  else if (!leads_to_table (value))
    *value = leads_to_table (other) ? *other : unknown;
  return !have_one_form (value, &old) || value->count != old.count;
}

static Value
add (Value a, Value b)
{
  Value sum = a.scale != 0 ? a : b;
  const Value *constant = a.scale != 0 ? &b : &a;

  /* An index that is moved is a new index. */
  if (constant->scale != 0 || (a.is_address && b.is_address)
      || (sum.scale != 0 && !leads_to_table (&sum) && !constant->is_address && constant->base != 0))
    return unknown;
  sum.base = a.base + b.base;
  sum.is_address = a.is_address || b.is_address;
  return sum;
}

static Value
multiply (Value value, guint32 factor)
{
  if (factor == 1)
    return value;
  /* An index keeps no constant: the way that gave it may not be the only one. */
  if (value.base != 0 || value.scale == 0 || value.scale > G_MAXUINT16 || factor > G_MAXUINT16)
    value = unknown;
  value.scale *= MIN (factor, G_MAXUINT16);
  return value;
}

/* Without reading memory. */
static Value
find_sum (const Reader *self, const State *state, const HlOperand *operand)
{
  Value sum = { operand->offset };
  Value index;

  sum.is_address = operand->is_address
                   || (!hl_binary_is_movable (self->binary) && operand->offset >= LOWEST_ADDRESS
                       && operand->offset <= G_MAXINT32);
  if (operand->base != HL_NO_REGISTER)
    sum = add (state->registers[operand->base], sum);
  if (operand->index == HL_NO_REGISTER)
    return sum;
  index = multiply (state->registers[operand->index], operand->scale);
  index.table.is_signed |= operand->is_signed && operand->size == 0;
  return add (sum, index);
}

static gboolean
may_be_slot (const HlOperand *operand)
{
  return operand->size == sizeof (guint64) && operand->base != HL_NO_REGISTER
         && operand->index == HL_NO_REGISTER;
}

static Value
evaluate (Reader *self, const State *state, const HlOperand *operand)
{
  Value address = find_sum (self, state, operand);
  guint32 slot;

  if (operand->size == 0)
    return address;
  if (address.is_address)
    return (Value){ 0, 1,
                    address.scale == 0       ? 1
                    : address.table.size > 0 ? 0
                                             : address.count,
                    .table = { address.base, address.scale, operand->size, operand->is_signed } };
  slot = may_be_slot (operand) ? hl_index_table_find (&self->slots, operand->base, operand->offset)
                               : HL_NONE;
  return slot != HL_NONE ? g_array_index (self->stored, Value, slot) : unknown;
}

/* What is put aside on the stack stays there for the whole function. */
static void
store (Reader *self, const HlOperand *operand, Value value)
{
  value.count = value.table.stride == 0 ? value.count : 0;
  if (may_be_slot (operand) && leads_to_table (&value)
      && hl_index_table_intern (&self->slots, operand->base, operand->offset) == self->stored->len)
    g_array_append_val (self->stored, value);
}

static Value
make_index (guint64 highest)
{
  return (Value){ 0, 1, highest < MOST_ENTRIES ? highest + 1 : 0 };
}

static void
apply (Reader *self, State *state, const HlRegisterEffect *effect)
{
  Value *target = effect->target != HL_NO_REGISTER ? &state->registers[effect->target] : NULL;

  if (effect->kind != HL_EFFECT_SET && effect->other != HL_NO_REGISTER)
    state->registers[effect->other] = unknown;
  if (target == NULL)
    return;
  if (effect->kind == HL_EFFECT_UNKNOWN)
    *target = unknown;
  else if (effect->kind == HL_EFFECT_STORE)
    store (self, &effect->operand, *target);
  else if (effect->kind == HL_EFFECT_MASK)
    *target = effect->operand.offset <= WIDEST_MASK ? make_index (effect->operand.offset) : unknown;
  else if (effect->kind == HL_EFFECT_SET)
    *target
        = add (evaluate (self, state, &effect->operand),
               effect->other != HL_NO_REGISTER ? state->registers[effect->other] : (Value){ 0 });
}

/* A compiler that knows the callee may keep an address in any register. */
static void
pass_call (const Reader *self, State *state)
{
  for (guint i = 0; i < self->n_registers; i++)
    if (i == 0 || !leads_to_table (&state->registers[i]))
      state->registers[i] = unknown;
}

/* What an earlier round has reached is settled. */
static void
reach (Reader *self, guint32 index, const State *state)
{
  Step *step = index < self->steps->len ? get_step (self, index) : NULL;
  gboolean has_changed = FALSE;

  self->budget -= self->budget > 0;
  if (step == NULL || (step->round != 0 && step->round < self->round))
    return;
  if (step->state == NULL)
    {
      step->state = g_memdup2 (state, self->n_registers * sizeof (Value));
      has_changed = TRUE;
    }
  else
    for (guint i = 0; i < self->n_registers; i++)
      has_changed |= merge (&step->state[i], &state->registers[i]);
  if (has_changed)
    {
      step->is_pending = TRUE;
      self->first_pending = MIN (self->first_pending, index);
    }
}

static gboolean
read_entry (const Reader *self, const Table *table, guint64 address, guint64 *entry)
{
  guint bits = 64 - 8 * table->size;

  *entry = 0;
  if (hl_binary_read_data (self->binary, address, (guint8 *)entry, table->size) < table->size)
    return FALSE;
  *entry = GUINT64_FROM_LE (*entry);
  if (table->is_signed || table->size == sizeof (gint32))
    *entry = (guint64)((gint64)(*entry << bits) >> bits);
  return TRUE;
}

static gboolean
ends_way (const HlInstruction *instruction)
{
  return instruction->flow == HL_FLOW_JUMP || instruction->is_return;
}

static gboolean
looks_like_arm (const Reader *self, guint32 index)
{
  const HlInstruction *before = &get_step (self, index - 1)->instruction;

  return get_step (self, index)->is_target || before->flow != HL_FLOW_NEXT || before->is_return
         || before->work == HL_WORK_PADDING;
}

/* Whether one of the next entries from AT on leads to code that nothing else leads to. */
static gboolean
goes_on (const Reader *self, const Step *jump, const Value *value, guint64 at)
{
  guint64 entry;

  for (guint i = 0; i < MOST_ODD_ENTRIES; i++, at += value->table.stride)
    {
      guint64 target;
      guint32 index;

      if (hl_index_table_find (&self->tables, at, 0) != HL_NONE
          || !read_entry (self, &value->table, at, &entry))
        return FALSE;
      target = value->base + entry * value->scale;
      if (target == self->start || (index = find_step (self, target)) == HL_NONE)
        return FALSE;
      if (!get_step (self, index)->is_target && ends_way (&get_step (self, index - 1)->instruction)
          && hl_index_table_find (&self->arm_index, jump->instruction.address, target) == HL_NONE)
        return TRUE;
    }
  return FALSE;
}

/* Many a table has no test before it. It then ends at the next one, or at what is no entry: one
 * that leads to no instruction. Where entries count from a label of the function, nearly any does,
 * so they must lead to the start of a block. An arm may lie in the function's cold part or, if it
 * cannot be taken, at its end; and a table of labels may have holes. */
static void
read_table (Reader *self, Step *jump, const Value *value)
{
  const Table *table = &value->table;
  gboolean is_local = value->base - self->start < self->size;
  guint64 entry;
  size_t length;

  if (table->stride > 0)
    hl_index_table_intern (&self->tables, table->start, 0);
  self->has_open_table |= value->count == 0 && value->base != 0;
  for (guint i = 0; i < (value->count ?: MOST_ENTRIES) && self->arms->len < MOST_ARMS; i++)
    {
      guint64 at = table->start + (guint64)i * table->stride;
      HlJumpArm arm = { jump->instruction.address, 0, table->start, at + table->size };
      guint32 index;

      self->budget -= self->budget > 0;
      if ((i > 0 && value->count == 0 && hl_index_table_find (&self->tables, at, 0) != HL_NONE)
          || !read_entry (self, table, at, &entry))
        return;
      arm.target = value->base + entry * value->scale;
      index = arm.target != self->start ? find_step (self, arm.target) : HL_NONE;
      if (index == HL_NONE
          && (arm.target == self->start + self->size
              || (!is_local && arm.target - self->start >= self->size
                  && (arm.target == 0
                      || hl_binary_read_code (self->binary, arm.target, &length) != NULL))))
        continue;
      if (index == HL_NONE
          || (is_local && value->count == 0 && !looks_like_arm (self, index)
              && !goes_on (self, jump, value, at + table->stride)))
        return;
      if (hl_index_table_intern (&self->arm_index, arm.jump, arm.target) == self->arms->len)
        {
          g_array_append_val (self->arms, arm);
          g_array_append_val (jump->arms, index);
        }
    }
}

static void
follow_arms (Reader *self, Step *jump, const State *state)
{
  Value value = evaluate (self, state, &jump->effect.operand);

  jump->arms = jump->arms ?: g_array_new (FALSE, FALSE, sizeof (guint32));
  if (value.table.size > 0
      && (!have_one_form (&value, &jump->jumped) || value.count != jump->jumped.count))
    read_table (self, jump, &value);
  jump->jumped = value;
  for (guint i = 0; i < jump->arms->len; i++)
    reach (self, g_array_index (jump->arms, guint32, i), state);
}

/* What was done to a register that has not changed since. Each may be NULL. */
typedef struct
{
  const HlRegisterEffect *comparison; /* that has set the flags */
  const HlRegisterEffect *spill;

  /* Unoptimised code takes an index back from the stack after its test. */
  const HlOperand *tested_slot;
  Value tested;
} Recent;

/* STATE becomes that of not jumping. */
static void
follow_branch (Reader *self, const Step *step, Recent *recent, State *state)
{
  const HlRegisterEffect *comparison = recent->comparison;
  HlEffectKind kind = comparison != NULL ? step->effect.kind : HL_EFFECT_NONE;
  Value index = kind != HL_EFFECT_NONE
                    ? make_index (comparison->operand.offset - step->effect.operand.offset)
                    : unknown;
  State taken = *state;

  if ((kind == HL_EFFECT_JUMP_IF_ABOVE || kind == HL_EFFECT_JUMP_UNLESS_ABOVE)
      && comparison->other != comparison->target)
    (kind == HL_EFFECT_JUMP_IF_ABOVE ? state : &taken)->registers[comparison->target] = index;
  if (kind == HL_EFFECT_JUMP_IF_ABOVE && recent->spill != NULL
      && recent->spill->target == comparison->target)
    *recent = (Recent){ comparison, NULL, &recent->spill->operand, index };
  reach (self, find_step (self, step->instruction.target), &taken);
}

static void
remember (Recent *self, const Step *step, State *state)
{
  const HlRegisterEffect *effect = &step->effect;
  const HlOperand *operand = &effect->operand;
  gboolean writes = effect->kind != HL_EFFECT_NONE && effect->kind != HL_EFFECT_STORE
                    && effect->kind != HL_EFFECT_COMPARE;

  if (effect->kind == HL_EFFECT_SET && effect->other == HL_NO_REGISTER && self->tested_slot != NULL
      && may_be_slot (operand) && operand->base == self->tested_slot->base
      && operand->offset == self->tested_slot->offset)
    state->registers[effect->target] = self->tested;
  if (!effect->keeps_flags
      || (writes && self->comparison != NULL && effect->target == self->comparison->target))
    self->comparison = NULL;
  if (writes && self->spill != NULL && effect->target == self->spill->target)
    self->spill = NULL;

  if (step->instruction.flow == HL_FLOW_CALL)
    *self = (Recent){ 0 };
  else if (effect->kind == HL_EFFECT_STORE)
    *self = (Recent){ self->comparison, may_be_slot (operand) ? effect : NULL };
  else if (effect->kind == HL_EFFECT_COMPARE)
    self->comparison = effect;
}

/* From the step at INDEX to where ways part for good or meet. */
static void
walk (Reader *self, guint32 index)
{
  Recent recent = { 0 };
  State state;

  memcpy (state.registers, get_step (self, index)->state, self->n_registers * sizeof (Value));
  get_step (self, index)->is_pending = FALSE;
  do
    {
      Step *step = get_step (self, index);

      self->budget -= self->budget > 0;
      step->round = step->round ?: self->round;
      if (step->instruction.flow == HL_FLOW_CALL)
        pass_call (self, &state);
      else if (step->instruction.target != HL_NO_ADDRESS)
        follow_branch (self, step, &recent, &state);
      else if (step->effect.kind == HL_EFFECT_JUMP)
        follow_arms (self, step, &state);
      else
        apply (self, &state, &step->effect);
      if (ends_way (&step->instruction))
        return;
      remember (&recent, step, &state);
    }
  while (++index < self->steps->len && !get_step (self, index)->is_target
         && get_step (self, index)->state == NULL);
  reach (self, index, &state);
}

static void
forget_ways (Reader *self)
{
  for (guint32 i = 0; i < self->steps->len; i++)
    {
      Step *step = get_step (self, i);

      g_clear_pointer (&step->state, g_free);
      g_clear_pointer (&step->arms, g_array_unref);
      step->round = step->is_pending = 0;
      step->jumped = unknown;
    }
  hl_index_table_clear (&self->arm_index);
}

/* The first round starts at the entry. Others start at what only an exception, or the function's
 * cold part, leads to. */
static void
follow_ways (Reader *self)
{
  State nothing_known;

  for (guint i = 0; i < HL_N_REGISTERS; i++)
    nothing_known.registers[i] = unknown;
  g_array_set_size (self->arms, 0);
  for (guint32 first = 0; first < self->steps->len; first++)
    {
      if (get_step (self, first)->round != 0)
        continue;
      self->round++;
      reach (self, first, &nothing_known);
      while (self->first_pending < self->steps->len && self->budget > 0)
        if (get_step (self, self->first_pending++)->is_pending)
          walk (self, self->first_pending - 1);
        else
          self->budget--;
    }
  forget_ways (self);
}

/* Moves *AT past the INSTRUCTION there. FALSE at the function's end. */
static gboolean
decode_next (const Reader *self, guint64 *at, gboolean with_text, HlInstruction *instruction)
{
  if (*at - self->start >= self->size
      || !hl_binary_decode (self->binary, *at, 0, with_text, instruction))
    return FALSE;
  *at += instruction->length ?: hl_binary_get_machine (self->binary) == EM_AARCH64 ? 4 : 1;
  return TRUE;
}

static gboolean
has_indirect_jump (const Reader *self)
{
  HlInstruction instruction;

  for (guint64 at = self->start; decode_next (self, &at, FALSE, &instruction);)
    if (hl_instruction_is_indirect_jump (&instruction))
      return TRUE;
  return FALSE;
}

static void
decode (Reader *self)
{
  guint32 machine = hl_binary_get_machine (self->binary);
  Step step = { 0 };

  for (guint64 at = self->start; decode_next (self, &at, TRUE, &step.instruction);)
    {
      g_autofree char *text = g_steal_pointer (&step.instruction.text);

      step.effect = machine == EM_AARCH64 ? hl_aarch64_find_effect (text ?: "")
                                          : hl_x86_find_effect (text ?: "", at);
      g_array_append_val (self->steps, step);
    }
  for (guint32 i = 0; i < self->steps->len; i++)
    {
      guint32 target = find_step (self, get_step (self, i)->instruction.target);

      if (target != HL_NONE)
        get_step (self, target)->is_target = TRUE;
    }
}

GArray *
hl_jump_tables_read (HlBinary *binary, guint64 start, guint64 size)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (Step));
  g_autoptr (GArray) stored = g_array_new (FALSE, FALSE, sizeof (Value));
  Reader self
      = { binary,
          start,
          size,
          hl_binary_get_machine (binary) == EM_AARCH64 ? HL_N_REGISTERS : HL_N_X86_REGISTERS,
          steps,
          .budget = MOST_STEPS,
          .first_pending = HL_NONE,
          .stored = stored,
          .arms = g_array_new (FALSE, FALSE, sizeof (HlJumpArm)) };

  if (size <= LONGEST_FUNCTION && hl_binary_has_pure_code (binary) && has_indirect_jump (&self))
    decode (&self);
  follow_ways (&self);
  /* The offsets of the next function's table would seem to lead into this one. */
  if (self.has_open_table)
    hl_references_find (binary, start + size, NEIGHBOURHOOD, &self.tables);
  /* Now it is known where each table ends at the latest. */
  if (self.arms->len > 0 && self.tables.size > 1)
    {
      self.budget = MOST_STEPS;
      follow_ways (&self);
    }
  hl_index_table_clear (&self.slots);
  hl_index_table_clear (&self.tables);
  return self.arms;
}
