/* Pairs the functions of two runs. A function is known by its base name; its file, object and
 * suffix only tell namesakes apart, so a renamed binary or a moved source tree still matches.
 *
 * Rounds go from the strictest key to the loosest. Each pairs the unmatched functions whose key is
 * unique on both sides, so a guess is never made between several. */

#include "analysis/hl-function-map.h"

#include <string.h>

#include "base/hl-text.h"

#define PAGE_BITS 0xfff

typedef enum
{
  IGNORED,
  BASE_NAME,
  PARENT_AND_BASE_NAME,
  WHOLE,
} Strictness;

typedef struct
{
  Strictness suffix;
  Strictness file;
  Strictness object;
  gboolean in_order;     /* pair equally many namesakes in the order of their suffixes */
  gboolean is_any_clone; /* leave out what a compiler appends to the name of a specialised copy */
  gboolean by_start;     /* where it starts within a page, which holds for any run of one binary */
} Round;

static const Round rounds[] = {
  { IGNORED, WHOLE, WHOLE, .by_start = TRUE },
  { WHOLE, WHOLE, WHOLE, TRUE },
  { IGNORED, WHOLE, WHOLE, TRUE },
  { IGNORED, WHOLE, BASE_NAME },
  { IGNORED, PARENT_AND_BASE_NAME, BASE_NAME },
  { IGNORED, BASE_NAME, BASE_NAME },
  { IGNORED, WHOLE, IGNORED },
  { IGNORED, PARENT_AND_BASE_NAME, IGNORED },
  { IGNORED, BASE_NAME, IGNORED, TRUE },
  { IGNORED, IGNORED, BASE_NAME },
  { WHOLE, IGNORED, IGNORED },
  { IGNORED, IGNORED, IGNORED },
  { IGNORED, BASE_NAME, IGNORED, .is_any_clone = TRUE },
};

typedef struct
{
  const HlFunction *function;
  guint32 index;
  guint32 key;
} Candidate;

static void
append_path (GString *key, const char *path, Strictness strictness)
{
  const char *start = strictness == WHOLE ? path : hl_path_get_base (path);

  g_string_append_c (key, '\0');
  if (path == NULL || strictness == IGNORED)
    return;
  if (strictness == PARENT_AND_BASE_NAME && start > path)
    for (start--; start > path && start[-1] != '/' && start[-1] != '\\';)
      start--;
  g_string_append (key, start);
}

/* "parse.constprop.0" and "parse(int) [clone .isra.0]" are parse. */
static void
cut_clone_suffix (GString *name)
{
  static const char *const marks[]
      = { " [clone ", ".constprop.", ".isra.", ".part.", ".lto_priv.", ".llvm." };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    if (strstr (name->str, marks[i]) != NULL)
      g_string_truncate (name, strstr (name->str, marks[i]) - name->str);
}

static int
compare_candidates (gconstpointer a, gconstpointer b)
{
  const Candidate *first = a, *second = b;
  int order = HL_COMPARE (first->key, second->key);

  /* Suffixes hold line numbers, which this compares as numbers. */
  if (order == 0)
    order = strverscmp (first->function->name, second->function->name);
  return order != 0 ? order : HL_COMPARE (first->index, second->index);
}

/* The functions without a match, sorted by this round's key. */
static GArray *
list_candidates (const HlFunction *functions,
                 guint32 n_functions,
                 const guint32 *matches,
                 const Round *round,
                 HlStringTable *keys)
{
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  g_autoptr (GString) key = g_string_new (NULL);

  for (guint32 i = 0; i < n_functions; i++)
    {
      Candidate candidate = { &functions[i], i };

      if (matches[i] != HL_NONE || (round->by_start && functions[i].start == HL_NO_ADDRESS))
        continue;
      g_string_truncate (key, 0);
      g_string_append_len (key, functions[i].name,
                           round->suffix == WHOLE ? -1 : (gssize)functions[i].base_length);
      if (round->is_any_clone)
        cut_clone_suffix (key);
      if (round->by_start)
        g_string_append_printf (key, "+%x", (guint)(functions[i].start & PAGE_BITS));
      append_path (key, functions[i].file, round->file);
      append_path (key, functions[i].object, round->object);
      candidate.key = hl_string_table_intern (keys, key->str, key->len);
      g_array_append_val (candidates, candidate);
    }
  g_array_sort (candidates, compare_candidates);
  return candidates;
}

static guint
count_with_key (GArray *candidates, guint start, guint32 key)
{
  guint end = start;

  while (end < candidates->len && g_array_index (candidates, Candidate, end).key == key)
    end++;
  return end - start;
}

static gboolean
have_suffixes (GArray *candidates, guint start)
{
  const HlFunction *function = g_array_index (candidates, Candidate, start).function;

  return function->name[function->base_length] != '\0';
}

guint32 *
hl_functions_match (const HlFunction *newer,
                    guint32 n_newer,
                    const HlFunction *older,
                    guint32 n_older)
{
  g_autofree guint32 *older_of
      = memset (g_new (guint32, (gsize)n_newer + 1), 0xff, n_newer * sizeof (guint32));
  guint32 *newer_of
      = memset (g_new (guint32, (gsize)n_older + 1), 0xff, n_older * sizeof (guint32));

  for (const Round *round = rounds; round < rounds + G_N_ELEMENTS (rounds); round++)
    {
      g_autoptr (HlStringTable) keys = hl_string_table_new ();
      g_autoptr (GArray) news = list_candidates (newer, n_newer, older_of, round, keys);
      g_autoptr (GArray) olds = list_candidates (older, n_older, newer_of, round, keys);
      guint new_at = 0, old_at = 0;

      for (guint32 key = 0; new_at < news->len && old_at < olds->len; key++)
        {
          guint n_news = count_with_key (news, new_at, key);
          guint n_olds = count_with_key (olds, old_at, key);
          gboolean is_clear = n_news == n_olds
                              && (n_news <= 1
                                  || (round->in_order
                                      && (round->object == WHOLE || have_suffixes (news, new_at))));

          for (guint i = 0; is_clear && i < n_news; i++)
            {
              guint32 new_index = g_array_index (news, Candidate, new_at + i).index;
              guint32 old_index = g_array_index (olds, Candidate, old_at + i).index;

              older_of[new_index] = old_index;
              newer_of[old_index] = new_index;
            }
          new_at += n_news;
          old_at += n_olds;
        }
    }
  return newer_of;
}
