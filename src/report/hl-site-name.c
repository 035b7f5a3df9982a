#include "report/hl-site-name.h"

#include <glib/gi18n.h>

#include "base/hl-text.h"
#include "profile/hl-name-steps.h"
#include "profile/hl-short-names.h"

#define LONGEST_NAME 80

char *
hl_site_name_line (const HlProjection *projection, const HlAllocationSite *site)
{
  if (site->place.line == 0 || site->place.file == NULL
      || hl_profile_has_caveat (projection->profile, HL_CAVEAT_FIRST_LINES))
    return NULL;
  return g_strdup_printf (
      "%s:%u", hl_profile_get_short_path (projection->profile, site->place.file), site->place.line);
}

char *
hl_site_name_function (const HlProjection *projection, const HlAllocationSite *site)
{
  const HlFunction *function = &projection->functions[site->function];
  g_autofree char *name = hl_function_get_short_name (function);

  if (site->is_shared)
    return g_strdup (_ ("several functions"));
  return function->is_other && function->object != NULL
             ? g_strdup (hl_path_get_base (function->object))
             : hl_name_limit (name, LONGEST_NAME);
}

char *
hl_site_name (const HlProjection *projection, const HlAllocationSite *site)
{
  g_autofree char *line = hl_site_name_line (projection, site);
  g_autofree char *function = hl_site_name_function (projection, site);

  /* Translators: a line such as crew.c:43, and its function */
  return line != NULL ? g_strdup_printf (_ ("%s in %s"), line, function)
                      : g_steal_pointer (&function);
}
