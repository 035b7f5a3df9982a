#include "formats/v8/hl-script.h"

#include <glib/gi18n.h>

#include "formats/v8/hl-script-files.h"

/* An original file. */
typedef struct
{
  guint32 file;   /* the builder's string, plus 1 */
  HlJsText *text; /* made on first use */
} Source;

struct _HlScript
{
  HlBuilder *builder;
  HlJsText *text;
  guint32 *owners;  /* by line: the end of the innermost function that has all of it, or 0 */
  HlSourceMap *map; /* may be NULL */
  Source *sources;
};

/* V8 names a script's top level, and what a class runs outside its methods, as functions too. */
static gboolean
is_implicit (const HlJsText *text, const HlScriptFunction *function, guint32 offset)
{
  return function->line == 0 || (offset == 0 && *function->name == '\0') || *function->name == '<'
         || (offset != HL_NONE && g_str_has_prefix (text->units + offset, "class"));
}

/* Also sets the extents. A few misses are forgiven, as the scanner is no parser. */
static gboolean
fits (HlJsText *text, GPtrArray *functions, gboolean is_as_named)
{
  guint n_found = 0, n_missed = 0;

  for (guint i = 0; i < functions->len; i++)
    {
      HlScriptFunction *function = functions->pdata[i];
      guint32 offset
          = hl_js_text_get_offset (text, function->line - 1, MAX (function->column, 1) - 1);

      function->extent = (HlJsFunction){ 0 };
      if (is_implicit (text, function, offset))
        continue;
      if (offset != HL_NONE && hl_js_text_find_function (text, offset, &function->extent))
        n_found++;
      else
        n_missed++;
    }
  return n_missed <= n_found / 20 && (n_found > 0 || is_as_named);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE ((*(HlScriptFunction *const *)a)->extent.parameters,
                     (*(HlScriptFunction *const *)b)->extent.parameters);
}

static void
find_owners (HlScript *self, GPtrArray *functions)
{
  self->owners = g_new0 (guint32, self->text->lines->len);
  g_ptr_array_sort (functions, compare_starts);
  for (guint i = 0; i < functions->len; i++)
    {
      const HlScriptFunction *function = functions->pdata[i];
      guint32 last = hl_js_text_find_line (self->text, function->extent.end);

      for (guint32 line = function->line; function->extent.end > 0 && line < last; line++)
        self->owners[line] = function->extent.end;
    }
}

static void
warn (HlBuilder *builder, const char *path, const char *cause)
{
  g_autofree char *name = g_filename_display_name (path);

  hl_builder_warn (builder, _ ("The source map of %s is not used: %s"), name, cause);
}

HlScript *
hl_script_open (HlBuilder *builder,
                const char *name,
                const char *const *folders,
                GPtrArray *functions)
{
  g_auto (GStrv) paths = hl_script_list_candidates (name, folders);
  const char *changed = NULL;

  for (char **path = paths; *path != NULL; path++)
    {
      g_autoptr (GBytes) bytes = hl_script_read_file (*path, NULL);
      g_autoptr (HlSourceMap) map = NULL;
      g_autoptr (HlJsText) text = NULL;
      g_autoptr (GError) error = NULL;
      HlScript *self;

      if (bytes == NULL || g_bytes_get_size (bytes) == 0)
        continue;
      text = hl_js_text_new (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
      map = hl_script_read_map (*path, bytes, &error);
      if (!fits (text, functions, g_str_equal (*path, name)))
        {
          changed = changed ?: map != NULL ? *path : NULL;
          continue;
        }
      if (error != NULL)
        warn (builder, *path, error->message);
      self = g_new0 (HlScript, 1);
      self->builder = builder;
      self->text = g_steal_pointer (&text);
      self->sources = g_new0 (Source, map != NULL ? map->sources->len : 0);
      self->map = g_steal_pointer (&map);
      find_owners (self, functions);
      return self;
    }
  if (changed != NULL)
    warn (builder, changed, _ ("the script is not the one that ran"));
  for (guint i = 0; i < functions->len; i++)
    ((HlScriptFunction *)functions->pdata[i])->extent = (HlJsFunction){ 0 };
  return NULL;
}

void
hl_script_free (HlScript *self)
{
  for (guint i = 0; self->map != NULL && i < self->map->sources->len; i++)
    g_clear_pointer (&self->sources[i].text, hl_js_text_free);
  g_free (self->sources);
  g_clear_pointer (&self->map, hl_source_map_free);
  g_free (self->owners);
  hl_js_text_free (self->text);
  g_free (self);
}

gboolean
hl_script_can_hold (const HlScript *self, const HlScriptFunction *function, guint32 line)
{
  guint32 end = function->extent.end;

  if (line == function->line)
    return TRUE;
  if (!hl_js_text_has_code (self->text, line - 1))
    return FALSE;
  if (end == 0)
    return function->line > 1 || function->column > 1 || self->owners[line - 1] == 0;
  return line - 1 <= hl_js_text_find_line (self->text, end - 1)
         && (self->owners[line - 1] == 0 || self->owners[line - 1] >= end);
}

static guint32
find_column (const HlScript *self, guint32 offset, guint32 *line)
{
  *line = hl_js_text_find_line (self->text, offset);
  return offset - g_array_index (self->text->lines, guint32, *line);
}

gboolean
hl_script_find_callee (HlScript *self,
                       const HlScriptFunction *caller,
                       guint32 line,
                       HlScriptFunction *callee)
{
  *callee = (HlScriptFunction){ "" };
  if (!hl_js_text_find_callee (self->text, &caller->extent, line - 1, &callee->extent))
    return FALSE;
  callee->column = find_column (self, callee->extent.parameters, &callee->line) + 1;
  callee->line++;
  return TRUE;
}

/* The segments that start from the offset START up to END. */
static const HlMapSegment *
list_segments (const HlScript *self, guint32 start, guint32 end, guint *n)
{
  guint32 line, column = find_column (self, start, &line);
  guint first = hl_source_map_count_before (self->map, line, column);

  column = find_column (self, MAX (start, end), &line);
  *n = hl_source_map_count_before (self->map, line, column) - first;
  return *n > 0 ? &g_array_index (self->map->segments, HlMapSegment, first) : NULL;
}

static HlPosition
place_segment (HlScript *self, const HlMapSegment *segment)
{
  Source *source = &self->sources[segment->source];

  if (source->file == 0)
    {
      const char *path = self->map->sources->pdata[segment->source];
      const char *content = self->map->contents->pdata[segment->source];

      source->file = hl_builder_intern (self->builder, path, -1) + 1;
      /* Its text can be shown even if no cost has a line. */
      hl_builder_add_features (self->builder, HL_HAS_LINES);
      if (content != NULL)
        hl_builder_add_source_text (self->builder, path, content);
    }
  return (HlPosition){ HL_NO_ADDRESS, source->file - 1, segment->source_line + 1 };
}

/* V8 joins the names of what a function was assigned to, as in "t.prototype.n" or "get n". */
static char *
restore_name (HlScript *self, const HlScriptFunction *function)
{
  GString *name = g_string_new (function->name);
  guint32 before = function->extent.parameters;

  for (gsize end = name->len, start; end > 0 && before != HL_NONE; end = start - (start > 0))
    {
      g_autofree char *word = NULL;
      const HlMapSegment *segments;
      guint n;

      for (start = end; start > 0 && strchr (". ", name->str[start - 1]) == NULL;)
        start--;
      word = g_strndup (name->str + start, end - start);
      before = hl_js_text_find_name (self->text, word, before);
      segments = before != HL_NONE ? list_segments (self, before, before + 1, &n) : NULL;
      if (segments != NULL && segments[n - 1].name != HL_NONE)
        g_string_insert (g_string_erase (name, (gssize)start, (gssize)(end - start)), (gssize)start,
                         self->map->names->pdata[segments[n - 1].name]);
    }
  return g_string_free (name, FALSE);
}

/* A minifier drops the name of a function that is called from one place. */
static char *
read_original_name (HlScript *self, const HlMapSegment *segment)
{
  const char *content = self->map->contents->pdata[segment->source];
  Source *source = &self->sources[segment->source];
  guint32 offset;

  if (content == NULL)
    return NULL;
  source->text = source->text ?: hl_js_text_new (content, strlen (content));
  offset = hl_js_text_get_offset (source->text, segment->source_line, segment->source_column);
  return offset != HL_NONE ? hl_js_text_read_function_name (source->text, offset) : NULL;
}

/* The first segment of a function's head that has an original. */
static const HlMapSegment *
find_head (const HlScript *self, const HlScriptFunction *function)
{
  const HlJsFunction *extent = &function->extent;
  guint32 start = extent->head, end = extent->body + 1;
  const HlMapSegment *segments;
  guint n;

  if (extent->body == 0)
    {
      start = hl_js_text_get_offset (self->text, function->line - 1, function->column - 1);
      end = start + 1;
      if (start == HL_NONE || start == 0)
        return NULL;
    }
  segments = list_segments (self, start, end, &n);
  for (guint i = 0; i < n; i++)
    if (segments[i].source != HL_NONE)
      return &segments[i];
  return NULL;
}

guint32
hl_script_add_original (HlScript *self, const HlScriptFunction *function, HlPosition *start)
{
  const HlMapSegment *head = self->map != NULL ? find_head (self, function) : NULL;
  g_autofree char *name = NULL;

  if (head == NULL)
    return HL_NONE;
  name = read_original_name (self, head) ?: restore_name (self, function);
  *start = place_segment (self, head);
  return hl_builder_add_function_at (
      self->builder, hl_builder_intern (self->builder, *name != '\0' ? name : HL_ANONYMOUS, -1),
      start->file, HL_NONE, start->line, head->source_column + 1);
}

/* The original of all that FUNCTION has on LINE, which counts from 0. */
static const HlMapSegment *
find_line_segment (const HlScript *self, const HlScriptFunction *function, guint32 line)
{
  const HlJsText *text = self->text;
  guint32 start = g_array_index (text->lines, guint32, line);
  guint32 end
      = line + 1 < text->lines->len ? g_array_index (text->lines, guint32, line + 1) : text->length;
  /* Code that is not minified has a statement on each line, though its original may have several.
   */
  gboolean is_statement = text->units[start] == ' ' || text->units[start] == '\t';
  const HlMapSegment *first = NULL, *segments;
  guint n;

  segments = list_segments (self, MAX (start, function->extent.head),
                            MIN (end, function->extent.end ?: end), &n);
  for (guint i = 0; i < n && (first == NULL || !is_statement); i++)
    {
      if (segments[i].source == HL_NONE)
        continue;
      if (first == NULL)
        first = &segments[i];
      else if (segments[i].source != first->source || segments[i].source_line != first->source_line)
        return NULL;
    }
  return first;
}

gboolean
hl_script_find_original_line (HlScript *self,
                              const HlScriptFunction *function,
                              guint32 line,
                              guint32 column,
                              HlPosition *position)
{
  const HlMapSegment *segment;

  if (self->map == NULL || line > self->text->lines->len)
    return FALSE;
  segment = column > 0 ? hl_source_map_find (self->map, line - 1, column - 1)
                       : find_line_segment (self, function, line - 1);
  if (segment != NULL)
    *position = place_segment (self, segment);
  return segment != NULL;
}
