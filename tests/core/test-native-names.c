/* The short names of what the demanglers of C++ and Rust write. */

#include "support/hl-test.h"
#include "profile/hl-function-names.h"
#include "profile/hl-name-steps.h"
#include "profile/hl-short-names.h"

#define ASSERT_SHORT_NAMES(cases) assert_short_names (cases, G_N_ELEMENTS (cases))

static HlFunction
make_function (const char *name)
{
  return (HlFunction){ name, .base_length = (guint32)strlen (name) };
}

static void
assert_short_names (const char *const cases[][2], gsize n_cases)
{
  for (gsize i = 0; i < n_cases; i++)
    {
      HlFunction function = make_function (cases[i][0]);
      g_autofree char *name = hl_function_get_short_name (&function);

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_every_operator_as_a_template (void)
{
  g_auto (GStrv) signs
      = g_strsplit ("+ - * / % ^ & | ~ ! = < > += -= *= /= %= ^= &= |= << >> <<= >>= == != <= >= "
                    "<=> && || ++ -- , ->* -> () []",
                    " ", -1);

  for (char **sign = signs; *sign != NULL; sign++)
    {
      const char last = (*sign)[strlen (*sign) - 1];
      g_autofree char *whole = g_strdup_printf ("V<int> n::operator%s%s<int, V<char> >(int, long)",
                                                *sign, last == '<' ? " " : "");
      g_autofree char *expected
          = g_strdup_printf ("n::operator%s%s<…>(…)", *sign, last == '<' || last == '>' ? " " : "");
      g_autofree char *least = g_strconcat ("n::operator", *sign, NULL);
      HlFunction function = make_function (whole);
      g_autofree char *name = hl_function_get_short_name (&function);
      g_autofree char *stepped = hl_name_step_down_to (name, 1);

      g_assert_cmpstr (name, ==, expected);
      g_assert_cmpstr (stepped, ==, least);
    }
}

static void
test_other_operators (void)
{
  static const char *const cases[][2] = {
    { "n::operator<<<int, long>", "n::operator<< <…>" },
    { "n::operator<<int, long>", "n::operator< <…>" },
    { "H::operator std::vector<int, A<int> > const&() const",
      "H::operator std::vector<…> const&() const" },
    { "operator new[](unsigned long, void*)", "operator new[](…)" },
    { "std::literals::operator\"\" s(char const*)", "std::literals::operator\"\" s(…)" },
    { "void call<&A::operator()>(int)", "call<…>(…)" },
    { "void call<&(A::operator<(A) const), int>(int)", "call<…>(…)" },
    { "void g<f()::{lambda(auto:1)#1}::operator()<int>(int) const::X>(int)", "g<…>(…)" },
  };

  ASSERT_SHORT_NAMES (cases);
}

static void
test_return_types (void)
{
  static const char *const cases[][2] = {
    { "decltype(auto) std::apply<F>(F&&)", "std::apply<…>(…)" },
    { "decltype (begin({parm#1})) std::cbegin<L>(L const&)", "std::cbegin<…>(…)" },
    { "char const (&get<1ul>(P&&)) [19]", "get<…>(…)" },
    { "void (D::*&std::get<0ul>(T&))()", "std::get<…>(…)" },
    { "f(int) const::{lambda()#1} const& std::get<0ul, X>(Y&)", "std::get<…>(…)" },
    { "std::enable_if<(sizeof (int))<=(4), int>::type bits<int>(int)", "bits<…>(…)" },
    { "std::enable_if<(N)<(3), int>::type f<1>(int)", "f<…>(…)" },
  };

  ASSERT_SHORT_NAMES (cases);
}

static void
test_what_compilers_make (void)
{
  static const char *const cases[][2] = {
    { "non-virtual thunk to n::A::run(int)@@LIB_1", "n::A::run(…) [thunk]" },
    { "n::A::{unnamed type#1}::g(int)", "n::A::{unnamed type#1}::g(…)" },
    { "f(int)::'lambda'(int)::operator()(int) const", "f(…)::'lambda'(…)::operator()(…) const" },
    { "_ZNK5boost6spirit4ruleIN9__gnu_cxx17__normal_iteratorIPKcNSt7__cxx1112basic_stringIcSt11c",
      "boost::spirit::rule<…>…" },
    { "core::ptr::drop_in_place::<a::Error>", "core::ptr::drop_in_place<…>" },
    { "c::find::<for<'a> fn(&'a c::Id) -> bool>::{closure#0}", "c::find<…>::{closure#0}" },
    { "core::slice::<impl [T]>::sort", "core::slice::<impl [T]>::sort" },
  };

  ASSERT_SHORT_NAMES (cases);
}

static void
test_limits_cut_no_bracket (void)
{
  static const char *const cases[][2] = {
    { "<<m::Log as s::Read>::read::Visitor as s::Visit>::visit_char", "Visitor::visit_char" },
    { "<(m::CrateNumber, m::Definition) as m::Key>::fmt", "(..)::fmt" },
    { "<m::PARSERS::{closure#0}::{closure#335} as m::Once>::call", "PARSERS…::call" },
    { "outer::inner::SmartPointer::operator->() const", "SmartPoi…::operator->" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = hl_name_limit (cases[i][0], 22);

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/core/native-names/every-operator-as-a-template",
                   test_every_operator_as_a_template);
  g_test_add_func ("/core/native-names/other-operators", test_other_operators);
  g_test_add_func ("/core/native-names/return-types", test_return_types);
  g_test_add_func ("/core/native-names/what-compilers-make", test_what_compilers_make);
  g_test_add_func ("/core/native-names/limits-cut-no-bracket", test_limits_cut_no_bracket);
  return g_test_run ();
}
