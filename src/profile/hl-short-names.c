#include "profile/hl-short-names.h"

#include "base/hl-index-table.h"
#include "base/hl-text.h"
#include "profile/hl-function-names.h"
#include "profile/hl-plain-names.h"
#include "profile/hl-system-code.h"
#include "base/hl-locale.h"

/* Names that need more than this to differ are numbered instead. */
#define MOST_PIECES 3
#define LONGEST_PIECE 40
#define LEAST_FOR_A_THREAD 10000

struct _HlShortNames
{
  const HlProfile *profile;
  gsize is_ready;
  int is_precomputed;
  GThread *thread; /* that prepares them; may be NULL */
  /* Contexts of one function share a short name. */
  HlIndexTable places; /* by home and object */
  HlIndexTable keys;   /* by bare name and place */
  GPtrArray *names;    /* by key; NULL where eliding is enough */
  GHashTable *tails;   /* how many files have each end */
};

/* A function whose elided name is that of others too. */
typedef struct
{
  const HlFunction *function;
  gsize length;
  guint32 key;
  GArray *pieces;
} Twin;

HlShortNames *
hl_short_names_new (HlProfile *profile)
{
  HlShortNames *self = g_new0 (HlShortNames, 1);

  self->profile = profile;
  for (guint32 i = 0; i < profile->n_functions; i++)
    profile->functions[i].short_names = self;
  return self;
}

void
hl_short_names_free (HlShortNames *self)
{
  g_clear_pointer (&self->thread, g_thread_join);
  hl_index_table_clear (&self->places);
  hl_index_table_clear (&self->keys);
  g_clear_pointer (&self->names, g_ptr_array_unref);
  g_clear_pointer (&self->tails, g_hash_table_unref);
  g_free (self);
}

/* "php /srv/app.php" ends as a file does. */
static gboolean
is_command (const HlProfile *profile, const char *text)
{
  const char *space = strchr (text, ' ');

  return space != NULL && strchr (space, '/') != NULL && profile->commands != NULL
         && g_strv_contains ((const char *const *)profile->commands, text);
}

static void
count_tails (HlShortNames *self)
{
  const HlStringTable *strings = self->profile->strings;
  g_autofree guint8 *is_name = g_new0 (guint8, (gsize)hl_string_table_get_size (strings) + 1);

  /* Names are most of the text, and PHP's end in paths. */
  for (guint32 i = 0; i < self->profile->n_functions; i++)
    {
      const HlFunction *function = &self->profile->functions[i];

      is_name[function->string] = is_name[function->bare_name] = function->name != function->file;
    }
  self->tails = g_hash_table_new (g_str_hash, g_str_equal);
  for (guint32 i = 0; i < hl_string_table_get_size (strings); i++)
    {
      const char *text = is_name[i] ? "" : hl_string_table_get (strings, i, NULL);

      if (is_command (self->profile, text))
        continue;
      for (const char *slash = strchr (text, '/'); slash != NULL; slash = strchr (slash + 1, '/'))
        g_hash_table_insert (
            self->tails, (gpointer)(slash + 1),
            GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (self->tails, slash + 1)) + 1));
    }
}

static const char *
shorten_path (const HlShortNames *self, const char *file)
{
  const char *tail = hl_path_get_base (file);

  while (tail > file && GPOINTER_TO_UINT (g_hash_table_lookup (self->tails, tail)) > 1)
    {
      const char *slash = memrchr (file, '/', tail - 1 - file);

      tail = slash != NULL ? slash + 1 : file;
    }
  return tail;
}

static char *
elide_only (const HlFunction *function, const GArray *pieces)
{
  return hl_function_elide (function, pieces,
                            function->is_overloaded && !hl_function_has_reserved_name (function));
}

static char *
elide (const HlFunction *function, const GArray *pieces)
{
  g_autofree char *elided = elide_only (function, pieces);

  return hl_name_make_plain (elided);
}

static int
compare_names (const Twin *a, const Twin *b)
{
  return memcmp (a->function->name, b->function->name, MIN (a->length, b->length))
             ?: HL_COMPARE (a->length, b->length);
}

static int
compare_twins (gconstpointer first, gconstpointer second)
{
  const Twin *a = first, *b = second;

  return compare_names (a, b) ?: g_strcmp0 (a->function->object, b->function->object);
}

static gboolean
is_in_token (char c)
{
  return strchr ("<>()[]{},# ", c) == NULL;
}

static HlNamePiece
get_token (const Twin *twin, gsize start)
{
  gsize end = start;

  while (end < twin->length && is_in_token (twin->function->name[end]))
    end++;
  return (HlNamePiece){ start, end - start };
}

/* Whether both have PIECE, and what ends it. */
static gboolean
share_token (const Twin *a, const Twin *b, HlNamePiece piece)
{
  gsize end = piece.start + piece.length + 1;

  return MIN (end, a->length) == MIN (end, b->length)
         && memcmp (a->function->name + piece.start, b->function->name + piece.start,
                    MIN (end, a->length) - piece.start)
                == 0;
}

/* TWINS are in order. Each gains the token at which it parts from the others, and so on. */
static void
find_pieces (Twin *twins, guint n_twins, guint depth)
{
  const char *first = twins->function->name, *last = twins[n_twins - 1].function->name;
  gsize start = 0;

  if (depth == MOST_PIECES || compare_names (twins, &twins[n_twins - 1]) == 0)
    return;
  while (start < twins->length && first[start] == last[start])
    start++;
  while (start > 0 && is_in_token (first[start - 1]) && first[start - 1] != ':')
    start--;

  for (guint from = 0, to = 0; from < n_twins; from = to)
    {
      HlNamePiece piece = get_token (&twins[from], start);

      for (; to < n_twins && (to == from || share_token (&twins[from], &twins[to], piece)); to++)
        if (piece.length > 0 && piece.length <= LONGEST_PIECE)
          g_array_append_val (twins[to].pieces, piece);
      find_pieces (twins + from, to - from, depth + 1);
    }
}

/* Whether the twin at INDEX has a full namesake in its object, but in another file. */
static gboolean
needs_file (const Twin *twins, guint n_twins, guint index)
{
  const Twin *twin = &twins[index];
  guint from = index;

  if (twin->function->home == NULL || twin->function->name[twin->function->base_length] != '\0')
    return FALSE;
  while (from > 0 && index - from < 8 && compare_twins (&twins[from - 1], twin) == 0)
    from--;
  for (guint i = from; i < MIN (n_twins, index + 8) && compare_twins (&twins[i], twin) == 0; i++)
    if (twins[i].function->home != twin->function->home)
      return TRUE;
  return FALSE;
}

static void
tell_apart (HlShortNames *self, GArray *group)
{
  g_autoptr (GHashTable) counts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Twin *twins = (Twin *)(gpointer)group->data;

  g_array_sort (group, compare_twins);
  for (guint i = 0; i < group->len; i++)
    twins[i].pieces = g_array_new (FALSE, FALSE, sizeof (HlNamePiece));
  find_pieces (twins, group->len, 0);

  for (guint i = 0; i < group->len; i++)
    {
      const HlFunction *function = twins[i].function;
      char *name = elide (function, twins[i].pieces);
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, name))
                    + (i == 0 || compare_names (&twins[i - 1], &twins[i]) != 0);
      g_autofree char *decorated = count > 1 ? elide_only (function, twins[i].pieces) : NULL;
      gboolean has_path = count > 1 && strchr (decorated, '/') != NULL && function->home != NULL;
      GString *text = g_string_new (count > 1 && !has_path ? decorated : name);

      /* A compiler's copy keeps what it adds to the name, where the original is there too. */
      if (count > 1 && g_str_equal (decorated, name))
        g_string_append_printf (text, " #%u", count);
      if (needs_file (twins, group->len, i) || (has_path && !g_str_equal (decorated, name)))
        g_string_append_printf (text, " (%s)", shorten_path (self, function->home));
      g_hash_table_insert (counts, name, GUINT_TO_POINTER (count));
      self->names->pdata[twins[i].key] = g_string_free (text, FALSE);
      g_array_unref (twins[i].pieces);
    }
}

/* Adds TWIN to the group of those whose elided name has the index SET. Most are alone. */
static void
add_twin (GArray *firsts, GHashTable *groups, guint32 set, Twin twin)
{
  GArray *group;

  if (set == firsts->len)
    {
      g_array_append_val (firsts, twin);
      return;
    }
  if ((group = g_hash_table_lookup (groups, GUINT_TO_POINTER (set))) == NULL)
    {
      group = g_array_new (FALSE, FALSE, sizeof (Twin));
      g_hash_table_insert (groups, GUINT_TO_POINTER (set),
                           g_array_append_val (group, g_array_index (firsts, Twin, set)));
    }
  g_array_append_val (group, twin);
}

static void
prepare (HlShortNames *self)
{
  const HlProfile *profile = self->profile;
  g_autoptr (HlStringTable) elided = NULL;
  g_autoptr (GArray) firsts = NULL;
  g_autoptr (GHashTable) groups = NULL;
  GHashTableIter iter;
  gpointer group;

  if (!g_once_init_enter (&self->is_ready))
    return;
  count_tails (self);
  self->names = g_ptr_array_new_with_free_func (g_free);
  elided = hl_string_table_new ();
  firsts = g_array_new (FALSE, FALSE, sizeof (Twin));
  groups = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      const HlFunction *function = &profile->functions[i];
      guint32 place = hl_index_table_intern (&self->places, (guintptr)function->home,
                                             (guintptr)function->object);
      guint32 index = hl_index_table_intern (&self->keys, function->bare_name, place);
      g_autofree char *name = NULL;

      if (index < self->names->len)
        continue;
      g_ptr_array_add (self->names, NULL);
      /* Python's own "compile" must not make the user's "compile #2". */
      if (*function->name == '<' && hl_function_is_built_in (function))
        continue;
      name = elide (function, NULL);
      add_twin (firsts, groups, hl_string_table_intern (elided, name, strlen (name)),
                (Twin){ function, hl_function_measure_own_name (function), index });
    }
  for (g_hash_table_iter_init (&iter, groups); g_hash_table_iter_next (&iter, NULL, &group);)
    tell_apart (self, group);
  g_once_init_leave (&self->is_ready, TRUE);
}

static gpointer
prepare_on_thread (gpointer self)
{
  prepare (self);
  return NULL;
}

void
hl_profile_precompute_short_names (const HlProfile *self)
{
  HlShortNames *names = self->short_names;

  if (self->n_functions >= LEAST_FOR_A_THREAD
      && g_atomic_int_compare_and_exchange (&names->is_precomputed, FALSE, TRUE))
    names->thread = g_thread_new ("short-names", prepare_on_thread, names);
}

void
hl_profile_prepare_short_names (const HlProfile *self)
{
  prepare (self->short_names);
}

const char *
hl_profile_get_short_path (const HlProfile *self, const char *file)
{
  prepare (self->short_names);
  return file != NULL ? shorten_path (self->short_names, file) : NULL;
}

const char *
hl_function_get_short_path (const HlFunction *function)
{
  /* That is cProfile's word for no file. */
  if (g_strcmp0 (function->file, "~") == 0)
    return NULL;
  return hl_profile_get_short_path (function->short_names->profile, function->file);
}

char *
hl_function_get_short_name (const HlFunction *function)
{
  g_autofree char *shown = NULL;
  g_autofree char *name = NULL;
  GString *text;

  if (function->short_names != NULL)
    {
      HlShortNames *self = function->short_names;
      guint32 index;

      prepare (self);
      index = hl_index_table_find (&self->keys, function->bare_name,
                                   hl_index_table_find (&self->places, (guintptr)function->home,
                                                        (guintptr)function->object));
      name = index != HL_NONE ? g_strdup (self->names->pdata[index]) : NULL;
    }
  if (name == NULL)
    name = elide (function, NULL);
  shown = hl_locale_translate_name (name);
  text = g_string_new (shown);
  hl_function_append_suffix (function, text);
  /* The suffix of a PHP closure is its whole path. */
  if (g_str_has_suffix (shown, "{closure"))
    {
      g_autofree char *whole = g_string_free (text, FALSE);

      return hl_name_make_plain (whole);
    }
  return g_string_free (text, FALSE);
}
