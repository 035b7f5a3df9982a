#include "support/hl-test.h"
#include "base/hl-text.h"
#include "profile/hl-function-names.h"
#include "profile/hl-name-steps.h"
#include "profile/hl-plain-names.h"
#include "profile/hl-short-names.h"
#include "profile/hl-system-code.h"

static void
test_short_names_and_classes (void)
{
  static const char *const cases[][3] = {
    { "main", "main", NULL },
    { "(below main)", "(below main)", NULL },
    { "<module>", "<module>", NULL },
    { "check.isra.0", "check", NULL },
    { "check.part.0.cold", "check.cold", NULL },
    { "Env::get[abi:cxx11](int) [clone .isra.0]", "Env::get(…)", "Env" },
    { "memcpy@@GLIBC_2.14", "memcpy", NULL },
    { "memcpy@plt", "memcpy@plt", NULL },
    { "<built-in method builtins.len>", "len", NULL },
    { "<built-in method __new__ of type object at 0x7f00>", "type.__new__", NULL },
    { "void std::vector<int, std::allocator<int> >::push<int>(int&&)", "std::vector<…>::push<…>(…)",
      "std::vector" },
    { "(anonymous namespace)::Parser::next() const", "Parser::next() const", "Parser" },
    { "Less<int>::operator()(int, int) const", "Less<…>::operator()(…) const", "Less" },
    { "Log::operator<<(char const*)", "Log::operator<<(…)", "Log" },
    { "operator new(unsigned long)", "operator new(…)", NULL },
    { "f(int)'2'g<long>(char)'main", "f(…)'2'g'main", NULL },
    { "demo.Parcels.fee(java.lang.String, boolean)", "demo.Parcels.fee(…)", "demo.Parcels" },
    { "Cart->add", "Cart->add", "Cart" },
    { "<method 'get' of 'dict' objects>", "dict.get", NULL },
    { "0x000000000001ab70", "0x1ab70", NULL },
    { "0x0000", "0x0", NULL },
    { "broken<(", "broken<(", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      HlFunction function = { cases[i][0], .base_length = (guint32)strlen (cases[i][0]) };
      g_autofree char *short_name = hl_function_get_short_name (&function);
      g_autofree char *owner = hl_function_get_class (&function);

      g_assert_cmpstr (short_name, ==, cases[i][1]);
      g_assert_cmpstr (owner, ==, cases[i][2]);
    }
}

static void
test_php_paths (void)
{
  g_autofree char *closure = hl_name_make_plain ("A\\B->A\\{closure:/home/a-b/B.php:6-9}");
  g_autofree char *included = hl_name_make_plain ("require::/home/u/twig/autoload.php");

  g_assert_cmpstr (closure, ==, "A\\B->{closure:B.php:6}");
  g_assert_cmpstr (included, ==, "require::twig/autoload.php");
}

static void
test_steps_keep_the_class (void)
{
  static const struct
  {
    const char *name;
    glong length;
    const char *stepped;
  } cases[] = {
    { "java.util.zip.ZipFile.getEntry(…)", 30, "ZipFile.getEntry(…)" },
    { "java.util.zip.ZipFile.<init>(…)", 14, "ZipFile.<init>" },
    { "java.util.concurrent.FutureTask.run()", 12, "FutureT…run" },
    { "<core::hash::Sip as core::hash::Hasher>::write", 12, "Sip::write" },
    { "example.com/m/parser.(*Parser).next", 12, "Parser.next" },
    { "Twig\\Node\\Module->compile", 18, "Module->compile" },
    { "ManifestParser::ParseEdge(…)", 22, "ManifestP…::ParseEdge" },
    { "ManifestParser::ParseEdge(…)", 10, "ParseEdge" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *stepped = hl_name_limit (cases[i].name, cases[i].length);

      g_assert_cmpstr (stepped, ==, cases[i].stepped);
    }
}

static void
test_contexts (void)
{
  g_assert_cmpuint (hl_name_get_context_start ("fib'2'main"), ==, 3);
  g_assert_cmpuint (hl_name_get_context_start ("operator<(A, A)'2"), ==, 15);
  g_assert_cmpuint (hl_name_get_context_start ("A::operator<=>(A)'f"), ==, 17);
  g_assert_cmpuint (hl_name_get_context_start ("f<&A::operator-> >(g'a)'2"), ==, 23);
  g_assert_cmpuint (hl_name_get_context_start ("operator<< <A>(A)'operator<"), ==, 17);
  g_assert_cmpuint (hl_name_get_context_start ("cooperator<'a>'2"), ==, 14);
  g_assert_cmpuint (hl_name_get_context_start ("Iter<'a>::next"), ==, 14);
}

static void
test_paths (void)
{
  g_assert_cmpstr (hl_path_get_base ("Z:\\sys\\bin\\x.dll"), ==, "x.dll");
  g_assert_true (hl_path_ends_with ("/src/lib/a.c", "lib/a.c"));
  g_assert_false (hl_path_ends_with ("/src/data.c", "a.c"));
  g_assert_true (hl_object_is_system ("/usr/lib/x86_64-linux-gnu/libc.so.6"));
  g_assert_false (hl_object_is_system ("/usr/lib/gcc/x86_64-linux-gnu/12/cc1"));
  g_assert_false (hl_object_is_system ("/home/user/libmine.so"));
}

static void
test_overloads_keep_their_parameters (void)
{
  static const char *const cases[][2] = {
    { "work(int)", "work(int)" },
    { "work(std::vector<int> const&, char) const", "work(…) const" },
    { "work(std::vector<int>::iterator, ...)", "work(iterator, ...)" },
    { "work(java.lang.String, int)", "work(String, int)" },
    { "std::abs(int)", "std::abs(int)" },
    { "std::abs(long)", "std::abs(long)" },
    { "Map<int, Key>::find(int)", "Map<int, Key>::find(…)" },
    { "Map<int, Value>::find(int)", "Map<int, Value>::find(…)" },
    { "Map<long, Key>::find(int)", "Map<long…>::find(…)" },
    { "run<main::{lambda()#1}>(int)", "run<…lambda#1…>(…)" },
    { "run<main::{lambda()#2}>(int)", "run<…lambda#2…>(…)" },
    { "int make<char>()", "make<…>()" },
    { "long make<char>()", "make<…>() #2" },
    { "work(int)'2'rest(int)", "work(int)'2'rest" },
    { "work(int)::{lambda(long)#1}::operator()(long)", "work(…)::{lambda(…)#1}::operator()(…)" },
    { "copy", "copy" },
    { "copy.isra.0", "copy.isra.0" },
    { "rest(int)", "rest(…)" },
    { "rest(int)'work(long)", "rest(…)'work" },
    { "rest(int) [clone .cold]", "rest(…) [clone .cold]" },
  };
  g_autoptr (GString) text = g_string_new ("events: A\n");
  g_autoptr (HlProfile) profile = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_string_append_printf (text, "fn=%s\n1 1\n", cases[i][0]);
  profile = hl_test_read_text (text->str);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *short_name = hl_function_get_short_name (&profile->functions[i]);

      g_assert_cmpstr (short_name, ==, cases[i][1]);
    }
}

static void
test_names_as_typed (void)
{
  HlFunction fib = { "fib(int)'2", .base_length = 10 };
  HlFunction unnamed = { "0x00001ab70", .base_length = 11 };

  g_assert_true (hl_function_answers_to (&fib, "fib"));
  g_assert_true (hl_function_answers_to (&fib, "fib(…)"));
  g_assert_true (hl_function_answers_to (&fib, "fib(int)"));
  g_assert_true (hl_function_answers_to (&fib, "fib(int)'2"));
  g_assert_false (hl_function_answers_to (&fib, "fi"));
  g_assert_false (hl_function_answers_to (&fib, "fib(long)"));
  g_assert_true (hl_function_answers_to (&unnamed, "0x1ab70"));
  g_assert_false (hl_function_answers_to (&unnamed, "0x1ab7"));
}

#define HEADER "/usr/include/c++/12/vector"

static void
assert_home (const HlProfile *profile, guint32 function, const char *home, gboolean is_system)
{
  g_assert_cmpstr (profile->functions[function].file, ==, HEADER);
  g_assert_cmpstr (profile->functions[function].home, ==, home);
  g_assert_cmpint (hl_function_is_system (&profile->functions[function]), ==, is_system);
}

static void
test_a_function_that_starts_with_inlined_code (void)
{
  g_autoptr (HlProfile) sums
      = hl_test_read_text ("events: A\nfl=" HEADER "\n"
                           "fn=mine(int)\n9 1\nfi=a.cpp\n3 5\n"
                           "fn=std::vector<int> make<int>()\n9 1\nfi=a.cpp\n4 5\n"
                           "fn=void std::sort<Less>(Less)\n9 1\nfi=a.cpp\n5 5\n"
                           "fn=boost::helper()\n9 1\n");
  g_autoptr (HlProfile) samples = hl_test_read_text (
      "app 1 1.0: 5 cycles:\n\t10 mine+0x0 (/app)\n  " HEADER ":9\n\n"
      "app 1 2.0: 5 cycles:\n\t14 mine+0x4 (/app)\n  a.cpp:3\n\n"
      "app 1 3.0: 5 cycles:\n\t24 count+0x4 (/app)\n  " HEADER ":9\n\n"
      "app 1 4.0: 5 cycles:\n\t34 std::sort<Less>+0x4 (/app)\n  " HEADER ":9\n\n");
  g_autoptr (HlProfile) unwound
      = hl_test_read_text ("app 1 1.0: 5 cycles:\n\t10 push_back+0x0\n  " HEADER ":9 (inlined)\n"
                           "\t10 mine+0x0 (/app)\n  a.cpp:3\n\n");

  assert_home (sums, 0, "a.cpp", FALSE);
  assert_home (sums, 1, "a.cpp", FALSE);
  assert_home (sums, 2, HEADER, TRUE);
  assert_home (sums, 3, HEADER, TRUE);
  assert_home (samples, 0, "a.cpp", FALSE);
  assert_home (samples, 1, NULL, FALSE);
  assert_home (samples, 2, HEADER, TRUE);
  assert_home (unwound, 1, HEADER, TRUE);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/names/short-names-and-classes", test_short_names_and_classes);
  g_test_add_func ("/core/names/php-paths", test_php_paths);
  g_test_add_func ("/core/names/steps-keep-the-class", test_steps_keep_the_class);
  g_test_add_func ("/core/names/contexts", test_contexts);
  g_test_add_func ("/core/names/paths", test_paths);
  g_test_add_func ("/core/names/overloads-keep-their-parameters",
                   test_overloads_keep_their_parameters);
  g_test_add_func ("/core/names/as-typed", test_names_as_typed);
  g_test_add_func ("/core/names/a-function-that-starts-with-inlined-code",
                   test_a_function_that_starts_with_inlined_code);
  return g_test_run ();
}
