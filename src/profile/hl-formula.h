/* The definition of a derived event: "NAME = A + 10 B + 2 * C", or the ratio "NAME = A / B".
 * Either may end in ": long name". A colon with no blank beside it is part of an event's name, as
 * in "cycles:u". */

#pragma once

#include "profile/hl-event.h"

typedef struct
{
  guint64 factor;
  char *name;
} HlFormulaTerm;

typedef struct
{
  char *name;
  char *long_name; /* may be NULL */
  char *text;      /* between the = and the long name */
  GArray *terms;   /* HlFormulaTerm; for a ratio, its numerator and denominator */
  gboolean is_ratio;
} HlFormula;

/* How many of a sum's terms a profile must have to get the event. The others count as 0. */
typedef enum
{
  HL_NEEDS_NO_TERM,
  HL_NEEDS_TWO_TERMS, /* or its only one */
  HL_NEEDS_ALL_TERMS,
} HlFormulaNeeds;

HlFormula *hl_formula_parse (const char *definition, GError **error);
HlFormula *hl_formula_copy (const HlFormula *self);
void hl_formula_free (HlFormula *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlFormula, hl_formula_free)
