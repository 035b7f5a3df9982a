#include "binary/hl-disassembler.h"

#include <capstone.h>
#include <elf.h>

#include "base/hl-index-table.h"
#include "base/hl-memory.h"
#include "base/hl-scan.h"

#define KNOWN_BITS 14
#define LONGEST_KNOWN (HL_LONGEST_INSTRUCTION - 1)
/* So many bytes nearly always tell the length. */
#define LEAD_SIZE 3
/* What a listing of one function takes is not worth the tables. */
#define LEAST_FOR_TABLES 4096

/* Compilers write the same few instructions over and over, and none is the start of another. */
typedef struct
{
  guint64 bytes[2];
  char *text;      /* NULL if it was not asked for, or may hold an address */
  gint32 distance; /* to its target, if it has one */
  guint16 vector_bits;
  guint8 length;
  guint8 flow : 2;
  guint8 work : 3;
  guint8 has_target : 1;
  guint8 is_return : 1;
  guint8 is_locked : 1;
} Known;

G_STATIC_ASSERT (HL_FLOW_CALL < 1 << 2 && HL_WORK_VECTOR < 1 << 3);

struct _HlDisassembler
{
  cs_arch architecture;
  cs_mode mode;
  csh handle;
  cs_insn *decoded;
  guint n_decoded;
  Known *known;     /* by a hash of the bytes; may be NULL */
  guint16 *lengths; /* by a hash of the lead: a bit for each length that it had */
};

/* Capstone 6 took LLVM's names. Its first releases still give 5 as their major version. */
#if CS_NEXT_VERSION < 6
#define CS_ARCH_AARCH64 CS_ARCH_ARM64
#define cs_aarch64 cs_arm64
#define aarch64 arm64
#define AARCH64_INS_B ARM64_INS_B
#define AARCH64_INS_BL ARM64_INS_BL
#define AARCH64_INS_BLR ARM64_INS_BLR
#define AARCH64_INS_BR ARM64_INS_BR
#define AARCH64_INS_RET ARM64_INS_RET
#define AARCH64_OP_IMM ARM64_OP_IMM
#define AArch64CC_AL ARM64_CC_AL
#define AArch64CC_Invalid ARM64_CC_INVALID
#define ARMCC_AL ARM_CC_AL
#define ARMCC_UNDEF ARM_CC_INVALID
#endif

/* Capstone 4 sorts a table when it first decodes x86 code, without a lock. */
G_LOCK_DEFINE_STATIC (capstone);

static int
compare_to_instruction (const void *key, const void *element)
{
  guint64 address = *(const guint64 *)key;
  const HlInstruction *instruction = element;

  return address < instruction->address
             ? -1
             : address - instruction->address >= MAX (instruction->length, 1);
}

HlInstruction *
hl_instructions_find (const GArray *instructions, guint64 address)
{
  return instructions == NULL || instructions->len == 0
             ? NULL
             : bsearch (&address, instructions->data, instructions->len, sizeof (HlInstruction),
                        compare_to_instruction);
}

guint64
hl_instructions_find_start (const GArray *instructions, guint64 address)
{
  const HlInstruction *found = hl_instructions_find (instructions, address);

  return found != NULL ? found->address : address;
}

static void
close_capstone (HlDisassembler *self)
{
  if (self->decoded != NULL)
    cs_free (g_steal_pointer (&self->decoded), 1);
  if (self->handle != 0)
    cs_close (&self->handle);
}

/* A change of mode takes a new handle: in Capstone 6, CS_OPT_MODE never leaves Thumb. */
static gboolean
open_capstone (HlDisassembler *self, cs_mode mode)
{
  static const guint8 x86_move[] = { 0x89, 0xd8 };
  const guint8 *code = x86_move;
  size_t length = sizeof x86_move;

  if (self->decoded != NULL && self->mode == mode)
    return TRUE;

  close_capstone (self);
  self->mode = mode;
  G_LOCK (capstone);
  if (cs_open (self->architecture, mode, &self->handle) == CS_ERR_OK)
    {
      cs_option (self->handle, CS_OPT_DETAIL, CS_OPT_ON);
      self->decoded = cs_malloc (self->handle);
      cs_disasm_iter (self->handle, &code, &length, &(uint64_t){ 0 }, self->decoded);
    }
  G_UNLOCK (capstone);
  return self->decoded != NULL;
}

HlDisassembler *
hl_disassembler_new (guint32 machine)
{
  static const struct
  {
    guint32 machine;
    cs_arch architecture;
    cs_mode mode;
  } machines[] = {
    { EM_X86_64, CS_ARCH_X86, CS_MODE_64 },
    { EM_386, CS_ARCH_X86, CS_MODE_32 },
    { EM_AARCH64, CS_ARCH_AARCH64, CS_MODE_ARM },
    { EM_ARM, CS_ARCH_ARM, CS_MODE_ARM },
  };
  HlDisassembler *self = g_new0 (HlDisassembler, 1);

  for (guint i = 0; i < G_N_ELEMENTS (machines); i++)
    if (machines[i].machine == machine)
      {
        self->architecture = machines[i].architecture;
        if (open_capstone (self, machines[i].mode))
          return self;
      }
  hl_disassembler_free (self);
  return NULL;
}

void
hl_disassembler_free (HlDisassembler *self)
{
  close_capstone (self);
  for (guint i = 0; self->known != NULL && i < 1 << KNOWN_BITS; i++)
    g_free (self->known[i].text);
  g_free (self->known);
  g_free (self->lengths);
  g_free (self);
}

static void
classify_x86 (const cs_insn *decoded, HlInstruction *instruction, gboolean *always)
{
  const cs_x86 *x86 = &decoded->detail->x86;

  *always = decoded->id == X86_INS_JMP || decoded->id == X86_INS_LJMP;
  instruction->is_locked = x86->prefix[0] == X86_PREFIX_LOCK;
  if (x86->op_count == 1 && x86->operands[0].type == X86_OP_IMM)
    instruction->target = x86->operands[0].imm;
}

static void
classify_aarch64 (const cs_insn *decoded, HlInstruction *instruction, gboolean *always)
{
  const cs_aarch64 *arm = &decoded->detail->aarch64;

  *always = decoded->id == AARCH64_INS_BR
            || (decoded->id == AARCH64_INS_B
                && (arm->cc == AArch64CC_Invalid || arm->cc == AArch64CC_AL));
  if (decoded->id == AARCH64_INS_BL || decoded->id == AARCH64_INS_BLR)
    instruction->flow = HL_FLOW_CALL;
  else if (decoded->id == AARCH64_INS_RET)
    instruction->flow = HL_FLOW_NEXT;
  instruction->is_return |= decoded->id == AARCH64_INS_RET;
  if (arm->op_count > 0 && arm->operands[arm->op_count - 1].type == AARCH64_OP_IMM)
    instruction->target = arm->operands[arm->op_count - 1].imm;
}

static void
classify_arm (const cs_insn *decoded, HlInstruction *instruction, gboolean *always)
{
  const cs_arm *arm = &decoded->detail->arm;

  *always = decoded->id != ARM_INS_CBZ && decoded->id != ARM_INS_CBNZ
            && (arm->cc == ARMCC_UNDEF || arm->cc == ARMCC_AL);
  if (decoded->id == ARM_INS_BL || decoded->id == ARM_INS_BLX)
    instruction->flow = HL_FLOW_CALL;
  if (arm->op_count > 0 && arm->operands[arm->op_count - 1].type == ARM_OP_IMM)
    instruction->target
        = (guint32)arm->operands[arm->op_count - 1].imm | (instruction->address & 1);
}

static void
classify (const HlDisassembler *self, HlInstruction *instruction)
{
  gboolean always;

  instruction->is_return = cs_insn_group (self->handle, self->decoded, CS_GRP_RET);
  if (cs_insn_group (self->handle, self->decoded, CS_GRP_CALL))
    instruction->flow = HL_FLOW_CALL;
  else if (cs_insn_group (self->handle, self->decoded, CS_GRP_JUMP))
    instruction->flow = HL_FLOW_JUMP;

  if (self->architecture == CS_ARCH_X86)
    classify_x86 (self->decoded, instruction, &always);
  else if (self->architecture == CS_ARCH_AARCH64)
    classify_aarch64 (self->decoded, instruction, &always);
  else
    classify_arm (self->decoded, instruction, &always);

  if (instruction->flow == HL_FLOW_NEXT)
    instruction->target = HL_NO_ADDRESS;
  else if (instruction->flow == HL_FLOW_JUMP && !always && instruction->target != HL_NO_ADDRESS)
    instruction->flow = HL_FLOW_CONDITIONAL;
}

static void
decode (HlDisassembler *self,
        const guint8 *code,
        size_t length,
        gboolean with_text,
        HlInstruction *instruction)
{
  gboolean is_thumb = self->architecture == CS_ARCH_ARM && (instruction->address & 1);
  uint64_t at = instruction->address - is_thumb;

  if ((self->architecture == CS_ARCH_ARM
       && !open_capstone (self, is_thumb ? CS_MODE_THUMB : CS_MODE_ARM))
      || !cs_disasm_iter (self->handle, &code, &length, &at, self->decoded))
    return;

  instruction->length = self->decoded->size;
  classify (self, instruction);
  instruction->work
      = (self->architecture == CS_ARCH_X86 ? hl_x86_classify_work : hl_arm_classify_work) (
          self->decoded->mnemonic, self->decoded->op_str, &instruction->vector_bits);
  if (with_text)
    instruction->text
        = g_strchomp (g_strdup_printf ("%-6s %s", self->decoded->mnemonic, self->decoded->op_str));
}

/* Gives the hash of the first LENGTH bytes of CODE, which has more, and copies them to BYTES. */
static inline guint
take_bytes (const guint8 *code, gsize length, guint64 *bytes)
{
  memcpy (bytes, code, 2 * sizeof *bytes);
  bytes[0] &= length < 8 ? GUINT64_TO_LE (hl_low_bits (8 * length)) : G_MAXUINT64;
  bytes[1] &= length > 8 ? GUINT64_TO_LE (hl_low_bits (8 * (length - 8))) : 0;
  return (guint)(hl_hash_mix (hl_hash_mix (length, bytes[0]), bytes[1]) >> (64 - KNOWN_BITS));
}

static gboolean
recall (const HlDisassembler *self,
        const guint8 *code,
        gboolean with_text,
        HlInstruction *instruction)
{
  guint64 bytes[2];

  for (guint lengths = self->lengths[take_bytes (code, LEAD_SIZE, bytes)]; lengths != 0;
       lengths &= lengths - 1)
    {
      guint length = (guint)__builtin_ctz (lengths);
      const Known *known = &self->known[take_bytes (code, length, bytes)];

      if (known->length != length || memcmp (known->bytes, bytes, sizeof bytes) != 0
          || (with_text && known->text == NULL))
        continue;
      *instruction = (HlInstruction){
        .address = instruction->address,
        .target
        = known->has_target ? instruction->address + (guint64)known->distance : HL_NO_ADDRESS,
        .text = with_text ? g_strdup (known->text) : NULL,
        .length = length,
        .flow = known->flow,
        .is_return = known->is_return,
        .is_locked = known->is_locked,
        .work = known->work,
        .vector_bits = known->vector_bits,
      };
      return TRUE;
    }
  return FALSE;
}

static void
remember (HlDisassembler *self, const guint8 *code, const HlInstruction *instruction)
{
  gboolean has_target = instruction->target != HL_NO_ADDRESS;
  gint64 distance = has_target ? (gint64)(instruction->target - instruction->address) : 0;
  /* On x86 only a lone number can be an address. */
  gboolean keeps_text
      = self->architecture == CS_ARCH_X86 && !g_ascii_isdigit (*self->decoded->op_str);
  guint64 bytes[2];
  Known *known;

  /* Where the operand has 16 bits, so has the target. */
  if (instruction->length == 0 || instruction->length > LONGEST_KNOWN
      || distance != (gint32)distance
      || (has_target && self->architecture == CS_ARCH_X86
          && self->decoded->detail->x86.prefix[2] != 0))
    return;
  self->lengths[take_bytes (code, LEAD_SIZE, bytes)] |= 1 << instruction->length;
  known = &self->known[take_bytes (code, instruction->length, bytes)];
  g_free (known->text);
  *known = (Known){
    .bytes = { bytes[0], bytes[1] },
    .text = keeps_text ? g_strdup (instruction->text) : NULL,
    .distance = (gint32)distance,
    .vector_bits = instruction->vector_bits,
    .length = (guint8)instruction->length,
    .flow = instruction->flow,
    .work = instruction->work,
    .has_target = has_target,
    .is_return = instruction->is_return != FALSE,
    .is_locked = instruction->is_locked != FALSE,
  };
}

void
hl_disassembler_decode (HlDisassembler *self,
                        const guint8 *code,
                        gsize length,
                        gboolean with_text,
                        HlInstruction *instruction)
{
  gboolean has_tables = self->known != NULL && length > LONGEST_KNOWN;

  if (has_tables && recall (self, code, with_text, instruction))
    return;
  decode (self, code, length, with_text, instruction);
  if (has_tables)
    remember (self, code, instruction);
  /* What Thumb code means depends on its place, and on the instructions before it. */
  else if (self->known == NULL && ++self->n_decoded == LEAST_FOR_TABLES
           && self->architecture != CS_ARCH_ARM)
    {
      self->known = hl_new_zeros (Known, (gsize)1 << KNOWN_BITS);
      self->lengths = hl_new_zeros (guint16, (gsize)1 << KNOWN_BITS);
    }
}
