#include "report/hl-describe-programs.h"

#include <glib/gi18n.h>

#include "profile/hl-programs.h"

#define MOST_NAMES 4

char *
hl_describe_program_names (const HlProfile *profile, gboolean own)
{
  GString *text = g_string_new (NULL);

  for (guint32 i = 0, n = 0; i < profile->n_programs && n <= MOST_NAMES; i++)
    if (!profile->programs[i].is_own == !own)
      {
        g_string_append_printf (text, "%s%s", n > 0 ? ", " : "",
                                n < MOST_NAMES ? profile->programs[i].name : "…");
        n++;
      }
  return g_string_free (text, FALSE);
}

char *
hl_describe_programs (const HlProfile *profile, const HlFilter *filter)
{
  g_autofree char *names = NULL;

  if (filter->program == NULL && hl_programs_has_tools (profile))
    names = hl_describe_program_names (profile, TRUE);
  else if (filter->program != NULL && !g_str_equal (filter->program, HL_ALL_PROGRAMS))
    names = g_strdup (filter->program);
  /* Translators: one or more programs, of those that ran in a recording. */
  return names != NULL ? g_strdup_printf (_ ("only %s"), names) : NULL;
}
