/* Whether code was compiled with optimisation, as far as its debug information tells. */

#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

typedef enum
{
  HL_COMPILER_OTHER,
  HL_COMPILER_GCC,
  HL_COMPILER_CLANG,
  HL_COMPILER_RUSTC,
  HL_COMPILER_GO,
} HlCompiler;

typedef struct
{
  HlCompiler compiler;
  gboolean is_unoptimized; /* FALSE too if there is no evidence */
} HlBuild;

HlBuild hl_build_of_unit (Dwarf_Die *unit);
