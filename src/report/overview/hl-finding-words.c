#include "report/overview/hl-finding-words.h"

#include "base/hl-locale.h"
#include "profile/hl-function-names.h"
#include "profile/hl-name-steps.h"
#include "profile/hl-short-names.h"
#include "report/hl-format.h"

#define LONGEST_NAME 80

char *
hl_finding_format_times (guint64 count)
{
  return count < 100000 ? hl_format_count (count) : hl_format_compact ((double)count);
}

char *
hl_finding_name_function (const HlProjection *projection, guint32 function)
{
  g_autofree char *name = hl_function_get_short_name (&projection->functions[function]);
  gsize length = hl_name_get_context_start (name);

  if (g_utf8_strlen (name, (gssize)length) > LONGEST_NAME)
    {
      name[length] = '\0';
      return hl_name_limit (name, LONGEST_NAME + 1);
    }
  if (name[length] != '\0' && name[length + 1 + strspn (name + length + 1, "0123456789")] != '\0')
    return g_strdup_printf ("%.*s'…", (int)length, name);
  return g_steal_pointer (&name);
}

HlFindingWords
hl_finding_words_make (const HlProjection *projection,
                       const HlFinding *finding,
                       gboolean is_lower_bound)
{
  const HlProfile *profile = projection->profile;
  const HlPlace *place = &finding->place;
  HlFindingWords words = {
    .share = hl_format_mark (is_lower_bound ? HL_MARK_AT_LEAST : HL_MARK_NONE,
                             hl_format_value (projection, finding->cost, TRUE)),
    .count = hl_finding_format_times (finding->count),
  };

  if (finding->function != HL_NONE)
    words.function = hl_finding_name_function (projection, finding->function);
  if (place->line > 0 && (place->file != NULL || words.function != NULL))
    words.place = g_strdup_printf (
        "%s:%u",
        place->file != NULL ? hl_profile_get_short_path (profile, place->file) : words.function,
        place->line);
  if (finding->thread != HL_NONE)
    words.thread = hl_locale_translate_name (profile->threads[finding->thread].name);
  return words;
}

void
hl_finding_words_clear (HlFindingWords *self)
{
  g_free (self->function);
  g_free (self->place);
  g_free (self->thread);
  g_free (self->share);
  g_free (self->count);
}
