#include <string.h>

#include "base/hl-error.h"
#include "hl-test-samples.h"
#include "hl-test-trace.h"

#define LOADED_AT 0x70000000

static const char rom[]
    = "\r\nFrom    \\epoc32\\release\\armv5\\urel\\one.dll\r\n\r\n"
      "00400000    0004    Counter                one.in(.bss)\r\n"
      "80000000    0000    Image$$ER_RO$$Base     anon$$obj.o(linker$$defined$$symbols)\r\n"
      "80000001    0010    CList::At(int) const   one.in(.text)\r\n"
      "80000008    0010    Overlaps(TDes&) (EXPORTED) one.in(.text)\r\n"
      "80000020    0000    Label()                one.in(.text)\r\n"
      "80000030    1000A    Large(int (*)(void), ...)\r\n"
      "80200000    0010    Far\r\n"
      "From    /epoc32/release/two.dll\n"
      "FFFFFFF0    0020    Far\n";

static const char rofs[] = "From    \\epoc32\\release\\armv5\\urel\\engine_v2.dll\n"
                           "00000001    0020    Step()    engine.in(.text)\n"
                           "From    \\epoc32\\release\\armv5\\urel\\game.exe\n"
                           "00000000    0020    E32Main()    game.in(.text)\n";

static const char oby[]
    = "romsize=0x100000\n"
      "REM file=\\epoc32\\old.dll \\sys\\bin\\engine.dll\n"
      "FILE[0x09080001] = \\EPOC32\\release\\armv5\\urel\\Engine_v2.dll\t\"sys\\bin\\engine.dll\" "
      "paged\n";

static const char rvct_map[]
    = "ARM Linker, RVCT2.2 [Build 435]\n\n"
      "    Local Symbols\n"
      "    Early            0x00008000   ARM Code       8  a.o(.text)\n"
      "    Helper(int, int) 0x00009011   Thumb Code    16  a.o(.text)\n"
      "    Table            0x00009020   Data          16  a.o(.constdata)\n"
      "    Exports          0x00009020   ARM Code      16  plug{000a0000}.exp(ExportTable)\n"
      "    User::Leave(int) 0x00009030   ARM Code       0  euser{000a0000}-649.o(StubCode)\n"
      "    Global Symbols\n"
      "    Entry (EXPORTED) 0x00009000   ARM Code      16  a.o(.emb_text)\n"
      "    Image$$ER_RO$$Base 0x00009000 Number         0  anon$$obj.o(linker$$defined$$symbols)\n";

static const char gnu_map[] = "Memory Configuration\n\n"
                              ".text           0x10001000       0x40\n"
                              " *(.text)\n"
                              " .text          0x10001000       0x20 first.o\n"
                              "                0x10001010                TDes::operator=(int)\n"
                              "                0x10001000                _E32Dll\n"
                              "                0x10001008                marker=.\n"
                              "                0x10001008                PROVIDE (mark, .)\n"
                              " .text.with_a_long_name\n"
                              "                0x10001030        0x8 second.o\n"
                              "                0x10001030                Last(void)\n"
                              "\n"
                              ".data           0x10002000       0x10\n"
                              "                0x10001038                NotCode\n";

/* A sample at each of ADDRESSES, which end in 0, with plug.dll loaded. */
static HlProfile *
read_addresses (const guint32 *addresses, const char *const *symbols)
{
  g_autoptr (HlTestTrace) trace = hl_test_trace_new_profile (2);

  hl_test_trace_load (trace, LOADED_AT, 0x1000, "C:\\sys\\bin\\Plug.dll");
  for (; *addresses != 0; addresses++)
    hl_test_trace_sample (trace, *addresses);
  return hl_test_read_array (trace->bytes, symbols);
}

static void
test_rom (void)
{
  static const guint32 addresses[]
      = { 0x80000000, 0x8000000e, 0x80000010, 0x80000018, 0x80000020, 0x80010038,
          0x8001003a, 0x80200000, 0x80200010, 0xfffffffe, 0x00400000, 0 };
  g_autoptr (HlProfile) profile = read_addresses (addresses, HL_TEST_STRV ("rom", rom));

  hl_assert_groups (profile, HL_SHOW_OBJECT,
                    "CList::At(int) const@one.dll\n"
                    "CList::At(int) const@one.dll\n"
                    "Overlaps(TDes&)@one.dll\n"
                    "<static> after Overlaps(TDes&)@one.dll\n"
                    "<static> after Label()@one.dll\n"
                    "Large(int (*)(void), ...)@one.dll\n"
                    "<other>\n"
                    "Far@one.dll\n"
                    "<other>\n"
                    "Far@two.dll\n"
                    "<other>\n");
  g_assert_cmphex (profile->functions[1].start, ==, 0x80000008);
  g_assert_cmphex (profile->functions[1].size, ==, 0x10);
  g_assert_null (profile->side_advice);
  g_assert_cmpuint (g_strv_length (profile->paths), ==, 2);
}

static void
test_segments (void)
{
  g_autoptr (HlTestTrace) trace = hl_test_trace_new_profile (2);
  g_autoptr (HlProfile) profile = NULL;

  hl_test_trace_sample (trace, LOADED_AT + 4);
  hl_test_trace_load (trace, LOADED_AT, 0x100, "Z:\\sys\\bin\\Game.exe");
  hl_test_trace_repeat (trace, 2);
  hl_test_trace_sample (trace, LOADED_AT + 0x20);
  hl_test_trace_unload (trace, LOADED_AT + 0x20);
  hl_test_trace_load (trace, LOADED_AT + 0x40, 0x40, "Z:\\sys\\bin\\ENGINE.dll");
  hl_test_trace_sample (trace, LOADED_AT + 0x40);
  hl_test_trace_sample (trace, LOADED_AT + 0x80);
  hl_test_trace_unload (trace, LOADED_AT);
  hl_test_trace_repeat (trace, 1);
  hl_test_trace_load (trace, LOADED_AT, 0x100, "Z:\\sys\\bin\\bare.dll");
  hl_test_trace_sample (trace, LOADED_AT + 0x40);
  profile = hl_test_read_array (trace->bytes, HL_TEST_STRV ("image", oby, "rofs", rofs));

  hl_assert_groups (profile, HL_SHOW_OBJECT,
                    "<other>\n"
                    "E32Main()@Game.exe x2\n"
                    "<anon> in Game.exe@Game.exe\n"
                    "Step()@ENGINE.dll\n"
                    "<anon> in Game.exe@Game.exe\n"
                    "<other>\n"
                    "<anon> in bare.dll@bare.dll\n");
}

static const guint32 map_addresses[] = { LOADED_AT + 0x8,  LOADED_AT + 0x10, LOADED_AT + 0x20,
                                         LOADED_AT + 0x36, LOADED_AT + 0x38, 0 };

static void
test_rvct_map (void)
{
  g_autoptr (HlProfile) profile
      = read_addresses (map_addresses, HL_TEST_STRV ("plug.dll.map", rvct_map));

  hl_assert_groups (profile, 0,
                    "Entry\nHelper(int, int)\n<static> after Helper(int, "
                    "int)\nUser::Leave(int)\n<anon> in Plug.dll\n");
  g_assert_cmphex (profile->functions[1].start, ==, LOADED_AT + 0x10);
}

static void
test_gnu_map (void)
{
  g_autoptr (HlProfile) profile
      = read_addresses (map_addresses, HL_TEST_STRV ("PLUG.DLL.MAP", gnu_map));

  hl_assert_groups (profile, 0,
                    "_E32Dll\nTDes::operator=(int)\n<static> after "
                    "TDes::operator=(int)\nLast(void)\n<anon> in Plug.dll\n");
}

static void
test_recognition (void)
{
  const char *const side_files[] = { rom, rofs, oby, rvct_map, gnu_map };
  g_autofree char *prose
      = hl_test_write_file ("prose", "From me to you\nfile this under done\n", -1);
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (side_files); i++)
    {
      g_autofree char *path = hl_test_write_file ("side", side_files[i], -1);

      g_assert_cmpint (hl_formats_classify (path, NULL), ==, HL_FILE_SIDE);
    }
  g_assert_cmpint (hl_formats_classify (prose, NULL), ==, HL_FILE_UNKNOWN);

  g_assert_null (hl_test_read_bytes ("\7profile\x82", 9, HL_TEST_STRV ("notes", "Hello"), &error));
  g_assert_error (error, HL_ERROR, HL_ERROR_UNKNOWN_FORMAT);
  g_assert_nonnull (strstr (error->message, "notes"));
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/symbian/symbols/rom", test_rom);
  g_test_add_func ("/symbian/symbols/segments", test_segments);
  g_test_add_func ("/symbian/symbols/rvct-map", test_rvct_map);
  g_test_add_func ("/symbian/symbols/gnu-map", test_gnu_map);
  g_test_add_func ("/symbian/symbols/recognition", test_recognition);
  return g_test_run ();
}
