#include "analysis/hl-names.h"
#include "support/hl-test.h"

static void
test_short_names_and_classes (void)
{
  static const char *const cases[][3] = {
    { "main", "main", NULL },
    { "(below main)", "(below main)", NULL },
    { "<module>", "<module>", NULL },
    { "check.isra.0", "check.isra.0", NULL },
    { "void std::vector<int, std::allocator<int> >::push<int>(int&&)", "std::vector<…>::push<…>(…)",
      "std::vector" },
    { "(anonymous namespace)::Parser::next() const", "Parser::next() const", "Parser" },
    { "Less<int>::operator()(int, int) const", "Less<…>::operator()(…) const", "Less" },
    { "Log::operator<<(char const*)", "Log::operator<<(…)", "Log" },
    { "operator new(unsigned long)", "operator new(…)", NULL },
    { "f(int)'2'g<long>(char)'main", "f(…)'2'g'main", NULL },
    { "demo.Parcels.fee(java.lang.String, boolean)", "demo.Parcels.fee(…)", "demo.Parcels" },
    { "Cart->add", "Cart->add", "Cart" },
    { "<method 'get' of 'dict' objects>", "<method 'get' of 'dict' objects>", NULL },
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
test_contexts (void)
{
  g_assert_cmpuint (hl_name_get_context_start ("fib'2'main"), ==, 3);
  g_assert_cmpuint (hl_name_get_context_start ("operator<(A, A)'2"), ==, 15);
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

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/names/short-names-and-classes", test_short_names_and_classes);
  g_test_add_func ("/core/names/contexts", test_contexts);
  g_test_add_func ("/core/names/paths", test_paths);
  return g_test_run ();
}
