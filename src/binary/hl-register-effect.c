#include "binary/hl-register-effect.h"

#include <string.h>

#include "base/hl-strv.h"

#define MOST_WORDS 12
#define LONGEST_TEXT 96
#define X86_RDX 2

/* The mnemonic and the words of the operands. What follows the last is empty. */
typedef struct
{
  char text[LONGEST_TEXT];
  const char *words[MOST_WORDS + 4];
} Words;

static const HlOperand no_operand = { HL_NO_REGISTER, HL_NO_REGISTER, 1 };

static void
split (Words *self, const char *text, const char *separators)
{
  char *rest = NULL;
  guint n = 0;

  g_strlcpy (self->text, text, sizeof self->text);
  for (char *word = strtok_r (self->text, separators, &rest); word != NULL && n < MOST_WORDS;
       word = strtok_r (NULL, separators, &rest))
    self->words[n++] = word;
  while (n < G_N_ELEMENTS (self->words))
    self->words[n++] = "";
}

static gboolean
is_one_of (const char *word, const char *const *words)
{
  return g_strv_contains (words, word);
}

static gboolean
is_number (const char *word)
{
  return g_ascii_isdigit (word[*word == '-']);
}

static guint64
read_number (const char *word)
{
  return g_ascii_strtoull (word, NULL, 0);
}

static guint32
read_shift (const char *word)
{
  return 1U << MIN (read_number (word), 31);
}

/* Conditions "above" and "not above", then "above or equal" and "below". */
static HlRegisterEffect
find_test (const char *mnemonic, const char *const *names)
{
  HlRegisterEffect effect = { HL_EFFECT_NONE, HL_NO_REGISTER, HL_NO_REGISTER, TRUE };

  for (guint i = 0; names[i] != NULL; i++)
    if (g_str_equal (mnemonic, names[i]))
      {
        effect.kind = i % 2 == 0 ? HL_EFFECT_JUMP_IF_ABOVE : HL_EFFECT_JUMP_UNLESS_ABOVE;
        effect.operand.offset = i / 2;
      }
  return effect;
}

/* Of any width. "ah" and its like are none. */
static gint8
find_x86_register (const char *word)
{
  static const char *const names[] = { "ax", "cx", "dx", "bx", "sp", "bp", "si", "di" };

  if (word[0] == 'r' && g_ascii_isdigit (word[1]))
    return (gint8)(g_ascii_strtoull (word + 1, NULL, 10) % HL_N_X86_REGISTERS);
  word += word[0] == 'r' || word[0] == 'e';
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (word[0] == names[i][0] && (word[1] == names[i][1] || (i < 4 && word[1] == 'l'))
        && (word[2] == '\0' || (word[2] == 'l' && word[3] == '\0')))
      return (gint8)i;
  return HL_NO_REGISTER;
}

/* As in "eax", "0x10" and "dword ptr [rdx + rax*4 - 8]", without "ptr" and the brackets. FALSE for
 * any other kind. */
static gboolean
read_x86_operand (const char *const *word, guint64 end, HlOperand *operand)
{
  static const char *const sizes[] = { "byte", "word", "dword", "qword" };
  const char *const *first = word;

  *operand = no_operand;
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    if (g_str_equal (*first, sizes[i]))
      {
        operand->size = 1 << i;
        word += 2 + g_str_equal (first[2], "ds:");
      }
  for (gboolean is_minus = FALSE;; is_minus = word[1][0] == '-', word += 2)
    {
      const char *star = strchr (*word, '*');
      char name[8] = "";

      g_strlcpy (name, *word, MIN (sizeof name, strcspn (*word, "*") + 1));
      if (is_number (*word))
        operand->offset += is_minus ? -read_number (*word) : read_number (*word);
      else if (g_str_equal (*word, "rip"))
        {
          operand->offset = end;
          operand->is_address = TRUE;
        }
      else if (find_x86_register (name) == HL_NO_REGISTER)
        return FALSE;
      else if (star == NULL && operand->base == HL_NO_REGISTER)
        operand->base = find_x86_register (name);
      else
        {
          operand->index = find_x86_register (name);
          operand->scale = star != NULL ? (guint32)read_number (star + 1) : 1;
        }
      if (!is_one_of (word[1], HL_STRV ("+", "-")))
        return TRUE;
    }
}

/* For an instruction whose first operand is a register. */
static void
find_x86_change (HlRegisterEffect *self, const char *mnemonic, const char *source)
{
  HlOperand *operand = &self->operand;

  if (is_one_of (mnemonic, HL_STRV ("mov", "movabs", "movzx", "movsx", "movsxd", "lea", "add")))
    {
      self->kind = HL_EFFECT_SET;
      self->other = g_str_equal (mnemonic, "add") ? self->target : HL_NO_REGISTER;
      operand->is_signed = g_str_has_prefix (mnemonic, "movsx");
    }
  else if (g_str_equal (mnemonic, "xchg"))
    self->other = operand->size == 0 ? operand->base : HL_NO_REGISTER;
  else if (is_number (source) && g_str_equal (mnemonic, "shl"))
    {
      self->kind = HL_EFFECT_SET;
      *operand = (HlOperand){ HL_NO_REGISTER, self->target, read_shift (source) };
    }
  else if (is_number (source) && is_one_of (mnemonic, HL_STRV ("and", "cmp", "sub")))
    {
      self->kind = *mnemonic == 'a' ? HL_EFFECT_MASK : HL_EFFECT_COMPARE;
      self->other = *mnemonic == 's' ? self->target : HL_NO_REGISTER;
    }
}

HlRegisterEffect
hl_x86_find_effect (const char *text, guint64 end)
{
  HlRegisterEffect effect = { HL_EFFECT_UNKNOWN, HL_NO_REGISTER, HL_NO_REGISTER };
  const char *const *word;
  Words words;

  split (&words, text, " ,[]");
  word = words.words + is_one_of (words.words[0], HL_STRV ("notrack", "bnd", "lock"));
  effect.target = find_x86_register (word[1]);
  effect.keeps_flags = hl_strv_has_prefix_of (HL_STRV ("mov", "lea", "nop", "push"), *word);
  if (g_str_equal (*word, "jmp"))
    effect.kind
        = read_x86_operand (word + 1, end, &effect.operand) ? HL_EFFECT_JUMP : HL_EFFECT_NONE;
  else if (**word == 'j')
    effect = find_test (*word, HL_STRV ("ja", "jbe", "jae", "jb"));
  else if (is_one_of (*word, HL_STRV ("mul", "div", "idiv"))
           || (g_str_equal (*word, "imul") && (*word[2] == '\0' || effect.target < 0)))
    effect = (HlRegisterEffect){ HL_EFFECT_UNKNOWN, 0, X86_RDX };
  else if (g_str_equal (*word, "mov") && g_str_equal (word[1], "qword")
           && read_x86_operand (word + 1, end, &effect.operand))
    {
      effect.kind = HL_EFFECT_STORE;
      effect.target = find_x86_register (strrchr (text, ' ') + 1);
    }
  else if (effect.target != HL_NO_REGISTER && read_x86_operand (word + 2, end, &effect.operand))
    find_x86_change (&effect, *word, word[2]);

  if (effect.kind == HL_EFFECT_UNKNOWN
      && is_one_of (*word, HL_STRV ("cmp", "test", "bt", "push", "call", "nop")))
    effect.kind = HL_EFFECT_NONE;
  return effect;
}

static gint8
find_aarch64_register (const char *word)
{
  if (g_str_equal (word, "sp"))
    return HL_N_REGISTERS - 1;
  if (is_one_of (word, HL_STRV ("fp", "lr")))
    return *word == 'f' ? 29 : 30;
  if ((*word != 'x' && *word != 'w') || !g_ascii_isdigit (word[1]))
    return HL_NO_REGISTER;
  return (gint8)(g_ascii_strtoull (word + 1, NULL, 10) % HL_N_REGISTERS);
}

/* As in "x1", "x1, #8" and "x1, w2, sxtb #2". FALSE for any other kind. */
static gboolean
read_aarch64_sum (const char *const *word, HlOperand *operand)
{
  guint32 scale = read_shift (word[3]);

  *operand = (HlOperand){ find_aarch64_register (word[0]), find_aarch64_register (word[1]), scale };
  operand->is_signed = g_str_has_prefix (word[2], "sxt");
  if (is_number (word[1]))
    operand->offset = read_number (word[1]) * scale;
  return operand->base != HL_NO_REGISTER
         && (operand->index != HL_NO_REGISTER || is_number (word[1]) || *word[1] == '\0')
         && (*word[2] == '\0' || hl_strv_has_prefix_of (HL_STRV ("lsl", "sxt", "uxt"), word[2]));
}

/* A load or a store of one register, such as "ldrsw" and "stur". */
static void
find_aarch64_access (HlRegisterEffect *self, const char *text, const char *const *word)
{
  const char *width = strchr (*word, 'r') + 1;
  gboolean is_signed = *width == 's';

  width += is_signed;
  /* Those that step their base never read a jump table. */
  if (!g_str_has_suffix (text, "]") || !read_aarch64_sum (word + 2, &self->operand))
    return;
  self->kind = **word == 'l' ? HL_EFFECT_SET : HL_EFFECT_STORE;
  self->operand.size = *width == 'b'                      ? 1
                       : *width == 'h'                    ? 2
                       : *width == 'w' || *word[1] == 'w' ? 4
                                                          : 8;
  self->operand.is_signed = is_signed;
}

static void
find_aarch64_change (HlRegisterEffect *self, const char *const *word)
{
  HlOperand *operand = &self->operand;
  gint8 source = find_aarch64_register (word[2]);

  if (is_one_of (*word, HL_STRV ("adr", "adrp", "cmp")) && is_number (word[2]))
    {
      self->kind = **word == 'c' ? HL_EFFECT_COMPARE : HL_EFFECT_SET;
      operand->offset = read_number (word[2]) * read_shift (word[4]);
      operand->is_address = TRUE;
    }
  else if (g_str_equal (*word, "subs") && source != HL_NO_REGISTER && is_number (word[3]))
    {
      *self = (HlRegisterEffect){ HL_EFFECT_COMPARE, source, self->target, FALSE, no_operand };
      operand->offset = read_number (word[3]) * read_shift (word[5]);
    }
  else if (g_str_equal (*word, "and") && is_number (word[3]))
    {
      self->kind = HL_EFFECT_MASK;
      operand->offset = read_number (word[3]);
    }
  else if (is_one_of (*word, HL_STRV ("lsl", "ubfiz", "sbfiz")) && is_number (word[3]))
    {
      self->kind = HL_EFFECT_SET;
      *operand = (HlOperand){ HL_NO_REGISTER, source, read_shift (word[3]) };
    }
  else if (is_one_of (*word, HL_STRV ("add", "mov", "sxtw", "uxtw", "uxtb", "uxth"))
           && read_aarch64_sum (word + 2, operand))
    self->kind = HL_EFFECT_SET;
  else if (g_str_has_prefix (*word, "ldp"))
    self->other = source;
}

HlRegisterEffect
hl_aarch64_find_effect (const char *text)
{
  HlRegisterEffect effect
      = { HL_EFFECT_UNKNOWN, HL_NO_REGISTER, HL_NO_REGISTER, FALSE, no_operand };
  const char *const *word;
  Words words;

  split (&words, text, " ,[]#");
  word = words.words;
  effect.target = find_aarch64_register (word[1]);
  effect.keeps_flags = !hl_strv_has_prefix_of (HL_STRV ("cm", "ccm", "fcm", "fccm", "tst"), *word)
                       && !g_str_has_suffix (*word, "s");
  if (g_str_has_prefix (*word, "b."))
    return find_test (*word, HL_STRV ("b.hi", "b.ls", "b.hs", "b.lo"));
  if (effect.target == HL_NO_REGISTER)
    effect.kind = HL_EFFECT_NONE;
  else if (g_str_equal (*word, "br"))
    {
      effect.kind = HL_EFFECT_JUMP;
      effect.operand.base = effect.target;
    }
  else if (hl_strv_has_prefix_of (HL_STRV ("ldr", "ldur", "str", "stur"), *word))
    find_aarch64_access (&effect, text, word);
  else
    find_aarch64_change (&effect, word);

  if (effect.kind == HL_EFFECT_UNKNOWN
      && hl_strv_has_prefix_of (HL_STRV ("st", "cm", "ccm", "tst", "cb", "tb", "bl"), *word))
    effect.kind = HL_EFFECT_NONE;
  return effect;
}
