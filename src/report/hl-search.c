#include "report/hl-search.h"

#include <string.h>

#include "profile/hl-function-names.h"
#include "profile/hl-short-names.h"

#define SEPARATORS " *"

/* The end of WORD's likeness at the start of TEXT; NULL if there is none. */
static const char *
match_word (const char *word, const char *word_end, const char *text)
{
  for (; word < word_end; word = g_utf8_next_char (word), text = g_utf8_next_char (text))
    if (((*word | *text) & 0x80) == 0 ? g_ascii_tolower (*word) != g_ascii_tolower (*text)
                                      : g_unichar_tolower (g_utf8_get_char (word))
                                            != g_unichar_tolower (g_utf8_get_char (text)))
      return NULL;
  return text;
}

static const char *
find_word (const char *word, gsize word_length, const char *text, const char **end)
{
  char first[] = { g_ascii_tolower (*word), g_ascii_toupper (*word), '\0' };

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      if (!(*word & 0x80) && (text = strpbrk (text, first)) == NULL)
        break;
      if ((*end = match_word (word, word + word_length, text)) != NULL)
        return text;
    }
  return NULL;
}

/* Moves WORD to the next one, and gives its length, or 0. */
static gsize
next_word (const char **word, gsize length)
{
  *word += length;
  *word += strspn (*word, SEPARATORS);
  return strcspn (*word, SEPARATORS);
}

gboolean
hl_search_matches (const char *search, const char *text)
{
  const char *end;

  for (gsize length = 0; (length = next_word (&search, length)) > 0;)
    if (find_word (search, length, text, &end) == NULL)
      return FALSE;
  return TRUE;
}

gboolean
hl_search_matches_function (const char *search, const HlFunction *function, gboolean short_names)
{
  g_autofree char *name = NULL;

  if (!hl_search_matches (search, function->name))
    return FALSE;
  if (!short_names || *search == '\0')
    return TRUE;
  name = hl_function_get_short_name (function);
  return hl_search_matches (search, name);
}

const char *
hl_search_find_word (const char *search, const char *text, gsize *found_length)
{
  const char *first = NULL, *end;

  for (gsize length = 0; (length = next_word (&search, length)) > 0;)
    {
      const char *start = find_word (search, length, text, &end);

      if (start != NULL && (first == NULL || start < first))
        {
          first = start;
          *found_length = (gsize)(end - start);
        }
    }
  return first;
}

guint32
hl_search_find_row (
    const char *search, const HlListing *listing, guint32 from, gboolean skip, gboolean backward)
{
  guint64 n_rows = hl_listing_count_rows (listing);

  for (guint64 step = skip != FALSE; n_rows > 0 && step <= n_rows; step++)
    {
      guint32 index = (backward ? from + n_rows - step : from + step) % n_rows;

      if (hl_search_matches (search, hl_source_text_get_line (listing->text, index)))
        return index;
    }
  return HL_NONE;
}

void
hl_search_filter_branches (const char *search,
                           const HlBranchSurvey *survey,
                           gboolean short_names,
                           GArray *indexes)
{
  const HlProjection *projection = survey->projection;
  /* By function: whether it matches, plus 1. */
  g_autofree guint8 *known = g_new0 (guint8, (gsize)projection->n_functions + 1);
  guint n_kept = 0;

  for (guint i = 0; i < indexes->len; i++)
    {
      const HlBranch *branch = hl_branch_survey_get (survey, g_array_index (indexes, guint32, i));

      if (known[branch->function] == 0)
        known[branch->function]
            = 1
              + hl_search_matches_function (search, &projection->functions[branch->function],
                                            short_names);
      if (known[branch->function] > 1
          || (branch->place.file != NULL && hl_search_matches (search, branch->place.file)))
        g_array_index (indexes, guint32, n_kept++) = g_array_index (indexes, guint32, i);
    }
  g_array_set_size (indexes, n_kept);
}

void
hl_search_filter_loops (const char *search,
                        const HlLoopSurvey *survey,
                        gboolean short_names,
                        GArray *indexes)
{
  guint n_kept = 0;

  for (guint i = 0; i < indexes->len; i++)
    {
      const HlProgramLoop *loop
          = hl_program_loop_at (survey->loops, g_array_index (indexes, guint32, i));

      if (hl_search_matches_function (search, &survey->projection->functions[loop->function],
                                      short_names)
          || (loop->place.file != NULL && hl_search_matches (search, loop->place.file)))
        g_array_index (indexes, guint32, n_kept++) = g_array_index (indexes, guint32, i);
    }
  g_array_set_size (indexes, n_kept);
}
