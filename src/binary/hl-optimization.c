#include "binary/hl-optimization.h"

#include <dwarf.h>
#include <string.h>

#define MAX_NESTING 100
#define ENOUGH_VARIABLES 500
#define LEAST_VARIABLES 3
/* rustc gives a few variables lists of places even without optimisation. */
#define LEAST_SHARE_IN_FRAME 0.8

/* Only GCC records its options by default. But without optimisation every variable has one place
 * in its function's frame, and with it few have. */
typedef struct
{
  guint n_variables;
  guint n_in_frame;
  gboolean describes_calls; /* which Clang does only for optimised code */
} Evidence;

static void
add_variable (Evidence *self, Dwarf_Die *die)
{
  Dwarf_Attribute attribute;
  Dwarf_Block expression;
  guint8 first = 0;

  if (dwarf_hasattr (die, DW_AT_declaration) || dwarf_hasattr (die, DW_AT_const_value))
    return;
  if (dwarf_formblock (dwarf_attr (die, DW_AT_location, &attribute), &expression) == 0
      && expression.length > 0)
    first = expression.data[0];
  if (first == DW_OP_addr || first == DW_OP_addrx || first == DW_OP_GNU_addr_index)
    return;
  self->n_variables++;
  self->n_in_frame += first == DW_OP_fbreg
                      || (first >= DW_OP_breg0 && first <= DW_OP_breg31
                          && expression.data[expression.length - 1] != DW_OP_stack_value);
}

static void
add_scope (Evidence *self, Dwarf_Die *parent, gboolean is_code, guint depth)
{
  Dwarf_Die die;

  if (depth == MAX_NESTING || dwarf_child (parent, &die) != 0)
    return;
  do
    {
      int tag = dwarf_tag (&die);
      gboolean has_code = dwarf_hasattr (&die, DW_AT_low_pc) || dwarf_hasattr (&die, DW_AT_ranges);

      if (is_code && (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter))
        add_variable (self, &die);
      else if (has_code || tag == DW_TAG_namespace || tag == DW_TAG_module)
        add_scope (self, &die, has_code, depth + 1);
      self->describes_calls |= dwarf_hasattr (&die, DW_AT_call_all_calls)
                               || dwarf_hasattr (&die, DW_AT_GNU_all_call_sites);
    }
  while (self->n_variables < ENOUGH_VARIABLES && dwarf_siblingof (&die, &die) == 0);
}

static HlCompiler
find_compiler (const char *producer)
{
  if (strstr (producer, "rustc version") != NULL)
    return HL_COMPILER_RUSTC;
  if (strstr (producer, "clang version") != NULL)
    return HL_COMPILER_CLANG;
  if (g_str_has_prefix (producer, "Go cmd/compile"))
    return HL_COMPILER_GO;
  return g_str_has_prefix (producer, "GNU ") && !g_str_has_prefix (producer, "GNU AS")
             ? HL_COMPILER_GCC
             : HL_COMPILER_OTHER;
}

HlBuild
hl_build_of_unit (Dwarf_Die *unit)
{
  Dwarf_Attribute attribute;
  const char *producer = dwarf_formstring (dwarf_attr (unit, DW_AT_producer, &attribute)) ?: "";
  const char *level = g_strrstr (producer, " -O");
  HlBuild build = { find_compiler (producer) };
  Evidence evidence = { 0 };
  gboolean has_enough, is_in_frames;

  if (build.compiler == HL_COMPILER_GO)
    build.is_unoptimized = strstr (producer, " -N") != NULL;
  if (build.compiler == HL_COMPILER_GO || build.compiler == HL_COMPILER_OTHER
      || (level != NULL && !g_str_has_prefix (level, " -O0")))
    return build;

  add_scope (&evidence, unit, FALSE, 0);
  has_enough = evidence.n_variables >= LEAST_VARIABLES;
  is_in_frames = evidence.n_in_frame >= LEAST_SHARE_IN_FRAME * evidence.n_variables;
  /* A pragma may overrule the options. */
  if (build.compiler == HL_COMPILER_GCC && strstr (producer, " -") != NULL)
    build.is_unoptimized = !has_enough || evidence.n_in_frame >= evidence.n_variables / 2;
  else
    build.is_unoptimized = has_enough && is_in_frames
                           && (build.compiler == HL_COMPILER_GCC || !evidence.describes_calls);
  return build;
}
