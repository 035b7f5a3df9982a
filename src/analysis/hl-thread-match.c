#include "analysis/hl-thread-match.h"

#include <string.h>

struct _HlThreadMatch
{
  GHashTable *threads;
  GHashTable *processes;
};

/* "worker " of "worker (12)"; NULL for a name without an id. */
static char *
cut_id (const char *name)
{
  const char *open = name != NULL ? strrchr (name, '(') : NULL;
  gsize n_digits = open != NULL ? strspn (open + 1, "0123456789") : 0;

  if (n_digits == 0 || !g_str_equal (open + 1 + n_digits, ")"))
    return NULL;
  return g_strndup (name, (gsize)(open - name));
}

/* For each name without its id, the distinct whole names (a GPtrArray). */
static GHashTable *
group_names (const HlProfile *profile, gboolean of_processes)
{
  GHashTable *groups
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 i = 0; i < profile->n_threads; i++)
    {
      const char *name = of_processes ? profile->threads[i].process : profile->threads[i].name;
      g_autofree char *bare_name = cut_id (name);

      if (bare_name == NULL || !g_hash_table_add (seen, (char *)name))
        continue;
      if (!g_hash_table_contains (groups, bare_name))
        g_hash_table_insert (groups, g_strdup (bare_name), g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (groups, bare_name), (char *)name);
    }
  return groups;
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(const char *const *)a, *(const char *const *)b);
}

static GHashTable *
pair_names (const HlProfile *from, const HlProfile *to, gboolean of_processes)
{
  GHashTable *pairs = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) groups = group_names (from, of_processes);
  g_autoptr (GHashTable) other_groups = group_names (to, of_processes);
  GHashTableIter iter;
  gpointer bare_name, group;

  g_hash_table_iter_init (&iter, groups);
  while (g_hash_table_iter_next (&iter, &bare_name, &group))
    {
      GPtrArray *names = group;
      GPtrArray *others = g_hash_table_lookup (other_groups, bare_name);

      if (others == NULL || others->len != names->len)
        continue;
      g_ptr_array_sort (names, compare_ids);
      g_ptr_array_sort (others, compare_ids);
      for (guint i = 0; i < names->len; i++)
        g_hash_table_insert (pairs, names->pdata[i], others->pdata[i]);
    }
  return pairs;
}

HlThreadMatch *
hl_thread_match_new (const HlProfile *from, const HlProfile *to)
{
  HlThreadMatch *self = g_new (HlThreadMatch, 1);

  *self = (HlThreadMatch){ pair_names (from, to, FALSE), pair_names (from, to, TRUE) };
  return self;
}

void
hl_thread_match_free (HlThreadMatch *self)
{
  g_hash_table_unref (self->threads);
  g_hash_table_unref (self->processes);
  g_free (self);
}

const char *
hl_thread_match_get_thread (const HlThreadMatch *self, const char *name)
{
  return self != NULL ? g_hash_table_lookup (self->threads, name) ?: name : name;
}

const char *
hl_thread_match_get_process (const HlThreadMatch *self, const char *name)
{
  return self != NULL ? g_hash_table_lookup (self->processes, name) ?: name : name;
}
