/* The machines that the tests cannot build programs for, on files of a few instructions. */

#include <elf.h>

#include "binary/hl-binary.h"
#include "support/hl-test.h"

#define START 0x8000

typedef struct
{
  guint offset;
  const char *mnemonic;
  HlFlow flow;
  guint64 target;
} Expected;

static char *
write_elf (int machine, const char *code, gsize length)
{
  struct
  {
    Elf32_Ehdr header;
    Elf32_Phdr segment;
    char code[32];
  } file = {
    .header = {
      .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32,
                   G_BYTE_ORDER == G_LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB, EV_CURRENT },
      .e_type = ET_EXEC, .e_machine = machine, .e_version = EV_CURRENT,
      .e_phoff = sizeof (Elf32_Ehdr), .e_phentsize = sizeof (Elf32_Phdr), .e_phnum = 1,
    },
    .segment = { PT_LOAD, sizeof (Elf32_Ehdr) + sizeof (Elf32_Phdr), START, START, length, length, PF_X },
  };

  memcpy (file.code, code, length);
  return hl_test_write_file ("program", &file, sizeof file);
}

static void
check (int machine, const char *code, gsize length, const Expected *expected)
{
  g_autofree char *path = write_elf (machine, code, length);
  g_autoptr (HlBinary) binary = hl_binary_open (path, NULL);
  HlInstruction instruction;

  for (; expected->mnemonic != NULL; expected++)
    {
      g_assert_true (hl_binary_decode (binary, START + expected->offset, 0, TRUE, &instruction));
      instruction.text[strcspn (instruction.text, " ")] = '\0';
      g_assert_cmpstr (instruction.text, ==, expected->mnemonic);
      g_assert_cmpint (instruction.flow, ==, expected->flow);
      g_assert_cmphex (instruction.target, ==, expected->target);
      g_free (instruction.text);
    }
  g_assert_false (hl_binary_decode (binary, START + length, 0, TRUE, &instruction));
}

static void
test_x86 (void)
{
  check (EM_386, "\x40\x75\xfd\xff\xe0\xe8\x00\x00\x00\x00", 10,
         (const Expected[]){ { 0, "inc", HL_FLOW_NEXT, HL_NO_ADDRESS },
                             { 1, "jne", HL_FLOW_CONDITIONAL, START },
                             { 3, "jmp", HL_FLOW_JUMP, HL_NO_ADDRESS },
                             { 5, "call", HL_FLOW_CALL, START + 10 },
                             { 0 } });
}

static void
test_aarch64 (void)
{
  check (EM_AARCH64,
         "\x00\x04\x00\x91\xe1\xff\xff\x54\x40\x00\x00\xb4\x01\x00\x00\x14\x01\x00\x00\x94\xc0\x03"
         "\x5f\xd6",
         24,
         (const Expected[]){ { 0, "add", HL_FLOW_NEXT, HL_NO_ADDRESS },
                             { 4, "b.ne", HL_FLOW_CONDITIONAL, START },
                             { 8, "cbz", HL_FLOW_CONDITIONAL, START + 16 },
                             { 12, "b", HL_FLOW_JUMP, START + 16 },
                             { 16, "bl", HL_FLOW_CALL, START + 20 },
                             { 20, "ret", HL_FLOW_NEXT, HL_NO_ADDRESS },
                             { 0 } });
}

static void
test_arm_and_thumb (void)
{
  check (EM_ARM, "\x01\x00\x80\xe2\xfd\xff\xff\x1a\x01\x30\xfd\xd1", 12,
         (const Expected[]){ { 0, "add", HL_FLOW_NEXT, HL_NO_ADDRESS },
                             { 9, "adds", HL_FLOW_NEXT, HL_NO_ADDRESS },
                             { 11, "bne", HL_FLOW_CONDITIONAL, START + 9 },
                             { 4, "bne", HL_FLOW_CONDITIONAL, START },
                             { 0 } });
}

static void
test_other_files (void)
{
  g_autofree char *foreign = write_elf (EM_MIPS, "", 0);
  g_autofree char *script = hl_test_write_file ("script", "#!/bin/sh\n", -1);
  const char *cases[][2]
      = { { foreign, "not for x86" }, { script, "not an ELF" }, { "/", "regular" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (hl_binary_open (cases[i][0], &error));
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
}

static void
assert_same_instruction (const HlInstruction *a, const HlInstruction *b)
{
  g_assert_cmpstr (a->text, ==, b->text);
  g_assert_cmphex (a->target, ==, b->target);
  g_assert_cmpuint (a->length, ==, b->length);
  g_assert_true (a->flow == b->flow && a->work == b->work && a->vector_bits == b->vector_bits
                 && !a->is_return == !b->is_return && !a->is_locked == !b->is_locked);
}

/* A disassembler that has seen much remembers instructions, and a fresh one asks Capstone. Random
 * pieces of code recur here at other addresses, and with other bytes after them. */
static void
test_what_is_remembered_is_what_is_decoded (void)
{
  static const guint32 machines[] = { EM_X86_64, EM_386, EM_AARCH64 };
  guint32 pieces[500], code[40000];

  for (gsize i = 0; i < G_N_ELEMENTS (pieces); i++)
    pieces[i] = (guint32)g_test_rand_int ();
  for (gsize i = 0; i < G_N_ELEMENTS (code); i++)
    code[i] = pieces[g_test_rand_int_range (0, G_N_ELEMENTS (pieces))];
  for (gsize m = 0; m < G_N_ELEMENTS (machines); m++)
    {
      HlDisassembler *old = hl_disassembler_new (machines[m]), *fresh = NULL;

      for (gsize at = 0, n = 0; at < sizeof code; at += machines[m] == EM_AARCH64 ? 4 : 1, n++)
        {
          HlInstruction a = { START + at, HL_NO_ADDRESS }, b = a;

          if (n % 1000 == 0)
            {
              g_clear_pointer (&fresh, hl_disassembler_free);
              fresh = hl_disassembler_new (machines[m]);
            }
          hl_disassembler_decode (old, (guint8 *)code + at, sizeof code - at, n % 3 == 0, &a);
          hl_disassembler_decode (fresh, (guint8 *)code + at, sizeof code - at, n % 3 == 0, &b);
          assert_same_instruction (&a, &b);
          g_free (a.text);
          g_free (b.text);
        }
      hl_disassembler_free (old);
      hl_disassembler_free (fresh);
    }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/binary/x86", test_x86);
  g_test_add_func ("/binary/aarch64", test_aarch64);
  g_test_add_func ("/binary/arm-and-thumb", test_arm_and_thumb);
  g_test_add_func ("/binary/other-files", test_other_files);
  g_test_add_func ("/binary/what-is-remembered-is-what-is-decoded",
                   test_what_is_remembered_is_what_is_decoded);
  return g_test_run ();
}
