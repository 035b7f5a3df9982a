#include "binary/hl-instruction-work.h"

#include <string.h>

#include "base/hl-strv.h"

/* As in "rax, qword ptr [rax + 8]" and "x0, [x0, #8]". */
static gboolean
loads_through_itself (const char *operands)
{
  gsize length = strcspn (operands, ",[");
  const char *address = strchr (operands, '[');

  return operands[length] == ',' && address != NULL && strncmp (address + 1, operands, length) == 0
         && !g_ascii_isalnum (address[length + 1]);
}

/* As in "xmm0, xmm0", which only makes a constant. */
static gboolean
repeats_operand (const char *operands)
{
  const char *last = strrchr (operands, ',');
  gsize length = last != NULL ? strlen (last + 1) - 1 : 0;

  return last != NULL && (gsize)(last - operands) >= length
         && strncmp (last - length, last + 2, length) == 0;
}

HlWork
hl_x86_classify_work (const char *mnemonic, const char *operands, guint16 *bits)
{
  const char *name = mnemonic + (*mnemonic == 'v');

  if (hl_strv_has_prefix_of (HL_STRV ("nop", "int3", "ud2", "hlt"), mnemonic))
    return HL_WORK_PADDING;
  if (strstr (operands, "mm") == NULL)
    return *operands == 'r' && strcmp (mnemonic, "mov") == 0 && loads_through_itself (operands)
               ? HL_WORK_FOLLOW
               : HL_WORK_SCALAR;

  *bits = strstr (operands, "zmm")   ? 512
          : strstr (operands, "ymm") ? 256
          : strstr (operands, "xmm") ? 128
                                     : 64;
  if (hl_strv_has_prefix_of (HL_STRV ("movap", "movup", "movdq", "movnt", "lddqu"), name))
    return strchr (operands, '[') != NULL
                   && !hl_strv_has_part_of (
                       HL_STRV ("[rip", "[rsp]", "[rsp + 0", "[rbp - ", "[esp"), operands)
               ? HL_WORK_VECTOR_MOVE
               : HL_WORK_SCALAR;
  /* Scalar floating point lives in the same registers, and uses whole ones for signs and masks. */
  if ((*name != 'p' && (g_str_has_suffix (name, "ss") || g_str_has_suffix (name, "sd")))
      || hl_strv_has_prefix_of (HL_STRV ("mov", "cvtsi2", "cvtusi2", "cvtss", "cvtsd", "cvtts",
                                         "and", "or", "xor", "blend", "unpck", "shuf", "pextr",
                                         "pinsr", "insertps", "extractps"),
                                name)
      || (hl_strv_has_prefix_of (HL_STRV ("pxor", "pcmpeq"), name) && repeats_operand (operands)))
    return HL_WORK_SCALAR;
  return HL_WORK_VECTOR;
}

static gboolean
names_quad_register (const char *operands)
{
  return operands[0] == 'q' && g_ascii_isdigit (operands[1]);
}

HlWork
hl_arm_classify_work (const char *mnemonic, const char *operands, guint16 *bits)
{
  gboolean is_transfer = hl_strv_has_prefix_of (HL_STRV ("ld", "st", "vld", "vst"), mnemonic);

  if (hl_strv_has_prefix_of (HL_STRV ("nop", "brk", "udf"), mnemonic))
    return HL_WORK_PADDING;
  if (names_quad_register (operands)
      || hl_strv_has_part_of (HL_STRV (".16b", ".8h", ".4s", ".2d"), operands))
    *bits = 128;
  else if (hl_strv_has_part_of (HL_STRV (".8b", ".4h", ".2s"), operands))
    *bits = 64;
  else
    return strcmp (mnemonic, "ldr") == 0 && loads_through_itself (operands) ? HL_WORK_FOLLOW
                                                                            : HL_WORK_SCALAR;

  if (is_transfer)
    return hl_strv_has_part_of (HL_STRV ("[sp", "[x29"), operands) ? HL_WORK_SCALAR
                                                                   : HL_WORK_VECTOR_MOVE;
  /* Scalar code copies, selects and counts bits with these. */
  return hl_strv_has_prefix_of (
             HL_STRV ("mov", "vmov", "vorr", "bif", "bit", "bsl", "cnt", "addv", "uaddlv"),
             mnemonic)
             ? HL_WORK_SCALAR
             : HL_WORK_VECTOR;
}
