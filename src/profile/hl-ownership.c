#include "profile/hl-ownership.h"

#include <string.h>

#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "profile/hl-function-names.h"
#include "profile/hl-packages.h"
#include "profile/hl-program-code.h"
#include "profile/hl-system-code.h"

#define IN " in "

/* How narrowly a name fits. Within a kind, the name that reaches further is narrower. */
enum
{
  FITS_NOT = 0,
  FITS_OBJECT = 1 << 24,
  FITS_PACKAGE = 2 << 24,
  FITS_FILE = 3 << 24,
  FITS_FUNCTION = 4 << 24,
};

void
hl_ownership_copy (HlOwnership *copy, const HlOwnership *ownership)
{
  *copy = (HlOwnership){ g_strdupv (ownership->own), g_strdupv (ownership->libraries) };
}

void
hl_ownership_clear (HlOwnership *self)
{
  g_clear_pointer (&self->own, g_strfreev);
  g_clear_pointer (&self->libraries, g_strfreev);
}

gboolean
hl_ownership_is_empty (const HlOwnership *self)
{
  return (self->own == NULL || *self->own == NULL)
         && (self->libraries == NULL || *self->libraries == NULL);
}

char *
hl_ownership_name_function (const HlFunction *function)
{
  const char *place = function->home ?: function->object;
  g_autofree char *name = g_strndup (function->name, hl_function_measure_own_name (function));

  return place != NULL ? g_strconcat (name, IN, place, NULL) : g_steal_pointer (&name);
}

static gboolean
is_separator (char c)
{
  return c == '/' || c == '\\';
}

/* The bytes of PATH up to the end of the last run of components that NAME is; 0 if none is. */
static gsize
reach_into_path (const char *name, const char *path)
{
  gsize length = strlen (name), reach = 0;

  for (const char *at = path; at != NULL && (at = strstr (at, name)) != NULL; at++)
    if ((at == path || (is_separator (at[-1]) && !is_separator (*name)))
        && (at[length] == '\0' || is_separator (at[length]) || is_separator (at[length - 1])))
      reach = at + length - path;
  return reach;
}

static gsize
fit_file (const char *name, const char *file)
{
  gsize reach = reach_into_path (name, file);

  if (reach == 0)
    return FITS_NOT;
  if (file[reach] == '\0')
    return FITS_FILE + strlen (name);
  return FITS_PACKAGE + reach;
}

/* A project's folder is the user's, and the packages installed in it still are not. */
static gboolean
stops_short (gsize fit, const char *file)
{
  gsize reach = fit - FITS_PACKAGE;

  return fit >= FITS_PACKAGE && fit < FITS_FILE && hl_path_measure_package (file) > reach + 1
         && hl_path_measure_package (file + reach) > 0;
}

static gboolean
is_scope_of (const char *name, const HlFunction *function)
{
  gsize length = strlen (name);
  g_autofree char *bare = NULL;
  const char *start;

  if (strstr (function->name, name) == NULL)
    return FALSE;
  bare = hl_function_get_bare_name (function);
  start = bare + (*bare == '<');
  return g_str_has_prefix (start, name)
         && (strchr (".:/\\", name[length - 1]) != NULL
             || hl_strv_has_prefix_of (HL_STRV (".", "::", "->", "/", "\\", "$", "#", " as "),
                                       start + length));
}

static gboolean
is_function_in_place (const char *name, const HlFunction *function)
{
  gsize length = strlen (IN), own;

  if (*name != *function->name || strstr (name, IN) == NULL)
    return FALSE;
  own = hl_function_measure_own_name (function);
  return strncmp (name, function->name, own) == 0 && g_str_has_prefix (name + own, IN)
         && (hl_path_ends_with (function->home, name + own + length)
             || hl_path_ends_with (function->object, name + own + length));
}

/* FUNCTION may have no name, to ask only about its home or object. */
static gsize
fit (const char *name, const HlFunction *function, HlOwner verdict)
{
  gsize by_file, reach;

  if (*name == '\0')
    return FITS_NOT;
  if (function->name != NULL
      && (hl_function_answers_to (function, name) || is_function_in_place (name, function)))
    return FITS_FUNCTION + strlen (name);
  by_file = fit_file (name, function->home);
  if (by_file != FITS_NOT && !(verdict == HL_OWNER_USER && stops_short (by_file, function->home)))
    return by_file;
  if (function->name != NULL && is_scope_of (name, function))
    return FITS_PACKAGE + strlen (name);
  /* Nor are the headers that were compiled into the user's object. */
  reach = reach_into_path (name, function->object);
  return reach == 0 || (verdict == HL_OWNER_USER && hl_file_is_system (function->home))
             ? FITS_NOT
             : FITS_OBJECT + reach;
}

gboolean
hl_ownership_name_fits (const char *name, const HlFunction *function)
{
  return fit (name, function, HL_OWNER_UNSAID) != FITS_NOT;
}

static gsize
fit_best (char **names, const HlFunction *function, HlOwner verdict)
{
  gsize best = FITS_NOT;

  for (; names != NULL && *names != NULL; names++)
    {
      gsize each = fit (*names, function, verdict);

      best = MAX (best, each);
    }
  return best;
}

static HlOwner
ask_user (const HlOwnership *self, const HlFunction *function)
{
  gsize own = fit_best (self->own, function, HL_OWNER_USER);
  gsize library = fit_best (self->libraries, function, HL_OWNER_LIBRARY);

  return library > own ? HL_OWNER_LIBRARY : own != FITS_NOT ? HL_OWNER_USER : HL_OWNER_UNSAID;
}

HlOwner
hl_ownership_judge (const HlOwnership *self, const HlProfile *profile, const HlFunction *function)
{
  return ask_user (self, function)
             ?: (HlOwner)function->verdict
             ?: hl_profile_owns_file (profile, function->home) ? HL_OWNER_USER : HL_OWNER_UNSAID;
}

gboolean
hl_ownership_is_system_file (const HlOwnership *self, const HlProfile *profile, const char *file)
{
  HlOwner verdict = hl_ownership_judge (self, profile, &(HlFunction){ .home = file });

  return verdict != HL_OWNER_UNSAID ? verdict == HL_OWNER_LIBRARY : hl_file_is_system (file);
}

gboolean
hl_ownership_is_system_object (const HlOwnership *self, const char *object)
{
  HlOwner verdict = ask_user (self, &(HlFunction){ .object = object });

  return verdict != HL_OWNER_UNSAID ? verdict == HL_OWNER_LIBRARY : hl_object_is_system (object);
}

gboolean
hl_ownership_is_system_place (const HlOwnership *self,
                              const HlProfile *profile,
                              const HlFunction *function,
                              const char *file)
{
  HlOwner verdict;

  if (file == NULL || file == function->home)
    return hl_function_is_system (function);
  /* An inlined lambda is the user's even in a library's function, but not in a library's object. */
  verdict = ask_user (self, &(HlFunction){ .home = file, .object = function->object });
  if (verdict != HL_OWNER_UNSAID)
    return verdict == HL_OWNER_LIBRARY;
  return hl_ownership_is_system_file (self, profile, file)
         || (function->verdict != HL_OWNER_USER && hl_object_is_system (function->object));
}
