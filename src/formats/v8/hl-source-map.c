#include "formats/v8/hl-source-map.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-index-table.h"
#include "formats/input/hl-json-in.h"

#define MOST_FIELDS 5

void
hl_source_map_free (HlSourceMap *self)
{
  g_array_unref (self->segments);
  g_ptr_array_unref (self->sources);
  g_ptr_array_unref (self->contents);
  g_ptr_array_unref (self->names);
  g_free (self);
}

static HlMapSegment *
get_segment (const HlSourceMap *self, guint index)
{
  return &g_array_index (self->segments, HlMapSegment, index);
}

/* Adds a number in base 64 to FIELD: five bits to a digit, with the sign in the lowest. */
static gboolean
add_number (const char **at, gint64 *field)
{
  guint64 bits = 0;

  for (guint shift = 0; shift < 35; shift += 5)
    {
      char c = *(*at)++;
      int digit = g_ascii_isupper (c)   ? c - 'A'
                  : g_ascii_islower (c) ? c - 'a' + 26
                  : g_ascii_isdigit (c) ? c - '0' + 52
                  : c == '+'            ? 62
                  : c == '/'            ? 63
                                        : -1;

      if (digit < 0)
        break;
      bits |= (guint64)(digit & 31) << shift;
      if (digit < 32)
        {
          *field += (bits & 1) ? -(gint64)(bits >> 1) : (gint64)(bits >> 1);
          return *field >= 0 && *field < G_MAXINT32;
        }
    }
  return FALSE;
}

static gboolean
decode_mappings (HlSourceMap *self, const char *at)
{
  gint64 fields[MOST_FIELDS] = { 0 };
  guint32 line = 0;

  while (*at != '\0')
    {
      guint n = 0;

      for (; *at != '\0' && *at != ',' && *at != ';'; n++)
        if (n == MOST_FIELDS || !add_number (&at, &fields[n]))
          return FALSE;
      if (n == 2 || n == 3)
        return FALSE;
      if (n > 0)
        g_array_append_vals (self->segments,
                             &(HlMapSegment){ line, fields[0], n > 1 ? fields[1] : HL_NONE,
                                              fields[2], fields[3], n > 4 ? fields[4] : HL_NONE },
                             1);
      if (*at == ';')
        line++, fields[0] = 0;
      at += *at != '\0';
    }
  return TRUE;
}

static char *
resolve_source (const char *folder, const char *root, const char *source)
{
  gboolean has_root = root != NULL && *root != '\0' && g_uri_peek_scheme (source) == NULL;
  g_autofree char *url = has_root ? g_build_path ("/", root, source, NULL) : g_strdup (source);
  g_autofree char *path = g_filename_from_uri (url, NULL, NULL);
  const char *rest = strstr (url, "://");

  if (path != NULL)
    return g_steal_pointer (&path);
  if (rest == NULL)
    {
      path = g_uri_unescape_string (url, NULL);
      return g_canonicalize_filename (path ?: url, folder);
    }
  /* Such as webpack://app/./src/a.js, which is relative to a folder that the map does not name. */
  path = g_canonicalize_filename (rest + 3 + strspn (rest + 3, "/"), "/");
  return g_strdup (path + 1);
}

static void
read_strings (HlJsonIn *json, GPtrArray *strings)
{
  hl_json_in_foreach_item (json)
    {
      const char *text = hl_json_in_text (json);

      g_ptr_array_add (strings, *text != '\0' ? g_strdup (text) : NULL);
    }
}

static gboolean
read_map (HlSourceMap *self, HlJsonIn *json, const char *folder, gboolean is_section);

/* Of an index map, which joins the maps of several scripts. */
static gboolean
read_section (HlSourceMap *self, HlJsonIn *json, const char *folder)
{
  guint first = self->segments->len;
  gint64 line = 0, column = 0;
  gboolean is_sound = TRUE;

  hl_json_in_foreach_key (json, key)
    if (g_str_equal (key, "map"))
      is_sound &= read_map (self, json, folder, TRUE);
    else if (!g_str_equal (key, "offset"))
      hl_json_in_skip (json);
    else
      {
        hl_json_in_foreach_key (json, inner)
          {
            gint64 *field = g_str_equal (inner, "line") ? &line : &column;

            *field = hl_json_in_scaled (json, 0);
          }
      }
  if (MIN (line, column) < 0 || MAX (line, column) >= G_MAXINT32)
    return FALSE;
  for (guint i = first; i < self->segments->len; i++)
    {
      get_segment (self, i)->column += get_segment (self, i)->line == 0 ? column : 0;
      get_segment (self, i)->line += line;
    }
  return is_sound;
}

/* Makes INDEX, which counts in ADDED, one into the list that has N_KNOWN before those. */
static gboolean
move_index (guint32 *index, const GPtrArray *added, guint n_known)
{
  if (*index == HL_NONE)
    return TRUE;
  if (*index >= added->len)
    return FALSE;
  *index = added->pdata[*index] != NULL ? *index + n_known : HL_NONE;
  return TRUE;
}

static gboolean
read_map (HlSourceMap *self, HlJsonIn *json, const char *folder, gboolean is_section)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) contents = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *root = NULL;
  g_autofree char *mappings = NULL;
  gboolean is_sound = TRUE, has_sections = FALSE;
  guint first = self->segments->len;

  hl_json_in_foreach_key (json, key)
    if (g_str_equal (key, "sources"))
      read_strings (json, sources);
    else if (g_str_equal (key, "sourcesContent"))
      read_strings (json, contents);
    else if (g_str_equal (key, "names"))
      read_strings (json, names);
    else if (g_str_equal (key, "sourceRoot") && root == NULL)
      root = g_strdup (hl_json_in_text (json));
    else if (g_str_equal (key, "mappings") && mappings == NULL)
      mappings = g_strdup (hl_json_in_text (json));
    else if (g_str_equal (key, "sections") && !is_section)
      {
        has_sections = TRUE;
        hl_json_in_foreach_item (json)
          is_sound &= read_section (self, json, folder);
      }
    else
      hl_json_in_skip (json);
  if (has_sections)
    return is_sound;
  if (mappings == NULL || !decode_mappings (self, mappings))
    return FALSE;

  for (guint i = first; i < self->segments->len; i++)
    {
      HlMapSegment *segment = get_segment (self, i);

      is_sound &= move_index (&segment->source, sources, self->sources->len);
      if (!move_index (&segment->name, names, self->names->len))
        segment->name = HL_NONE;
    }
  for (guint i = 0; i < sources->len; i++)
    {
      g_ptr_array_add (self->sources, resolve_source (folder, root, sources->pdata[i] ?: ""));
      g_ptr_array_add (self->contents,
                       i < contents->len ? g_steal_pointer (&contents->pdata[i]) : NULL);
    }
  g_ptr_array_extend_and_steal (self->names, g_steal_pointer (&names));
  return is_sound;
}

static int
compare_segments (gconstpointer first, gconstpointer second)
{
  const HlMapSegment *a = first, *b = second;

  return HL_COMPARE (hl_pair (a->line, a->column), hl_pair (b->line, b->column));
}

HlSourceMap *
hl_source_map_new (const char *text, gsize length, const char *folder, GError **error)
{
  /* A server may put this line first, so that a map cannot be run as a script. */
  const char *start = length > 4 && memcmp (text, ")]}'", 4) == 0 ? text + 4 : text;
  g_autoptr (HlJsonIn) json = hl_json_in_new_for_text (start, length - (start - text));
  g_autoptr (HlSourceMap) self = g_new (HlSourceMap, 1);
  g_autofree char *damage = NULL;
  gboolean is_sound;

  self->segments = g_array_new (FALSE, FALSE, sizeof (HlMapSegment));
  self->sources = g_ptr_array_new_with_free_func (g_free);
  self->contents = g_ptr_array_new_with_free_func (g_free);
  self->names = g_ptr_array_new_with_free_func (g_free);
  is_sound = read_map (self, json, folder, FALSE);
  damage = hl_json_in_find_damage (json, 0);
  if (damage != NULL || !is_sound)
    {
      g_set_error_literal (error, HL_ERROR, HL_ERROR_DAMAGED,
                           damage != NULL ? _ ("its JSON is cut or damaged")
                                          : _ ("its mappings are missing or damaged"));
      return NULL;
    }
  for (guint i = 1; i < self->segments->len; i++)
    if (compare_segments (get_segment (self, i - 1), get_segment (self, i)) > 0)
      g_array_sort (self->segments, compare_segments);
  return g_steal_pointer (&self);
}

guint
hl_source_map_count_before (const HlSourceMap *self, guint32 line, guint32 column)
{
  guint low = 0, high = self->segments->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (compare_segments (get_segment (self, middle), &(HlMapSegment){ line, column }) < 0)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const HlMapSegment *
hl_source_map_find (const HlSourceMap *self, guint32 line, guint32 column)
{
  guint n = hl_source_map_count_before (self, line, column + 1);
  const HlMapSegment *segment = n > 0 ? get_segment (self, n - 1) : NULL;

  return segment != NULL && segment->line == line && segment->source != HL_NONE ? segment : NULL;
}
