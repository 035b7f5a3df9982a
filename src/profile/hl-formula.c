#include "profile/hl-formula.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-text.h"

#define BLANKS " \t\r\n\v\f"

static void
clear_term (gpointer term)
{
  g_free (((HlFormulaTerm *)term)->name);
}

static gboolean
is_name (const char *text)
{
  return *text != '\0' && strpbrk (text, BLANKS "+*/=") == NULL;
}

/* TEXT is "NAME", "10 NAME" or "10 * NAME". */
static gboolean
parse_term (char *text, GArray *terms, GError **error)
{
  HlFormulaTerm term = { .factor = 1 };
  const char *name = g_strstrip (text);
  gsize n_digits = strspn (name, "0123456789");
  gboolean is_valid = TRUE;

  if (n_digits > 0)
    {
      g_autofree char *digits = g_strndup (name, n_digits);

      is_valid = g_ascii_string_to_unsigned (digits, 10, 0, G_MAXUINT64, &term.factor, NULL);
      name += n_digits;
      name += strspn (name, BLANKS);
      name += *name == '*';
      name += strspn (name, BLANKS);
    }
  if (!is_valid || !is_name (name) || *name == '.' || *name == '-')
    {
      g_set_error (error, HL_ERROR, HL_ERROR_DAMAGED,
                   _ ("“%s” is not an event or a whole number times an event"), text);
      return FALSE;
    }
  term.name = g_strdup (name);
  g_array_append_val (terms, term);
  return TRUE;
}

static gboolean
is_plain_ratio (const HlFormula *self)
{
  return self->terms->len == 2 && g_array_index (self->terms, HlFormulaTerm, 0).factor == 1
         && g_array_index (self->terms, HlFormulaTerm, 1).factor == 1;
}

/* Ends TEXT before its long name, and gives a copy of that; NULL if it has none. */
static char *
cut_long_name (char *text)
{
  for (char *colon = strchr (text, ':'); colon != NULL; colon = strchr (colon + 1, ':'))
    if (colon == text || strchr (BLANKS, colon[-1]) != NULL || strchr (BLANKS, colon[1]) != NULL)
      {
        *colon++ = '\0';
        return *g_strstrip (colon) != '\0' ? g_strdup (colon) : NULL;
      }
  return NULL;
}

HlFormula *
hl_formula_parse (const char *definition, GError **error)
{
  g_autoptr (HlFormula) self = g_new0 (HlFormula, 1);
  g_autofree char *copy = hl_text_make_valid (definition, -1);
  g_auto (GStrv) terms = NULL;
  char *text = strchr (copy, '=');

  self->terms = g_array_new (FALSE, FALSE, sizeof (HlFormulaTerm));
  g_array_set_clear_func (self->terms, clear_term);

  if (text != NULL)
    {
      *text++ = '\0';
      self->long_name = cut_long_name (text);
    }
  if (text == NULL || !is_name (g_strstrip (copy)) || strchr (copy, ':') != NULL
      || *g_strstrip (text) == '\0')
    {
      g_set_error_literal (
          error, HL_ERROR, HL_ERROR_DAMAGED,
          _ ("A definition reads like “Misses = D1mr + 10 DLmr” or “Rate = D1mr / Dr”"));
      return NULL;
    }
  self->name = g_strdup (copy);

  self->text = g_strdup (text);
  self->is_ratio = strchr (text, '/') != NULL;

  terms = g_strsplit (text, self->is_ratio ? "/" : "+", HL_MAX_EVENTS);
  for (char **term = terms; *term != NULL; term++)
    if (!parse_term (*term, self->terms, error))
      return NULL;

  if (self->is_ratio && !is_plain_ratio (self))
    {
      g_set_error_literal (
          error, HL_ERROR, HL_ERROR_DAMAGED,
          _ ("A ratio divides one event by another; define sums as events of their own"));
      return NULL;
    }
  return g_steal_pointer (&self);
}

HlFormula *
hl_formula_copy (const HlFormula *self)
{
  HlFormula copy = { g_strdup (self->name), g_strdup (self->long_name), g_strdup (self->text),
                     g_array_ref (self->terms), self->is_ratio };

  return g_memdup2 (&copy, sizeof copy);
}

void
hl_formula_free (HlFormula *self)
{
  g_free (self->name);
  g_free (self->long_name);
  g_free (self->text);
  g_array_unref (self->terms);
  g_free (self);
}
