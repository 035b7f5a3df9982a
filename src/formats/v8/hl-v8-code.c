#include "formats/v8/hl-v8-code.h"

#include "base/hl-index-table.h"
#include "base/hl-strv.h"
#include "formats/v8/hl-script.h"

/* A callee that was inlined has ticks only from before, which are so many times fewer than its
 * caller's. */
#define INLINED_RARITY 20

typedef struct
{
  HlScriptFunction generated;
  guint32 file;     /* the script's path or URL, as the builder's string; or HL_NONE */
  HlScript *script; /* NULL if it was not found */
  guint32 function;
  HlPosition start;
  GArray *inlinables; /* guint32: its short callees in known scripts; may be NULL */
  guint64 n_ticks;
  guint8 is_idle;
  guint8 has_stray_line;
} Entry;

struct _HlV8Code
{
  HlBuilder *builder;
  GCancellable *cancellable;
  char **folders;
  HlStringTable *urls;
  GArray *files; /* of those; see Entry */
  HlIndexTable entry_index;
  GArray *entries;
  GPtrArray *scripts;
  HlIndexTable callee_lines; /* (entry, a line of one of its callees) */
  HlIndexTable inlinables;   /* (entry, one of those) */
  HlIndexTable place_index;  /* (entry, line and column) */
  GArray *places;            /* HlPosition */
};

static void
clear_entry (gpointer entry)
{
  g_clear_pointer (&((Entry *)entry)->inlinables, g_array_unref);
}

HlV8Code *
hl_v8_code_new (HlReader *reader)
{
  HlV8Code *self = g_new0 (HlV8Code, 1);

  self->builder = hl_reader_get_builder (reader);
  self->cancellable = hl_reader_get_cancellable (reader);
  self->folders = g_strdupv (hl_reader_get_options (reader)->source_dirs);
  self->urls = hl_string_table_new ();
  self->files = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_set_clear_func (self->entries, clear_entry);
  self->scripts = g_ptr_array_new_with_free_func ((GDestroyNotify)hl_script_free);
  self->places = g_array_new (FALSE, FALSE, sizeof (HlPosition));
  return self;
}

void
hl_v8_code_free (HlV8Code *self)
{
  g_strfreev (self->folders);
  hl_string_table_free (self->urls);
  g_array_unref (self->files);
  hl_index_table_clear (&self->entry_index);
  g_array_unref (self->entries);
  g_ptr_array_unref (self->scripts);
  hl_index_table_clear (&self->callee_lines);
  hl_index_table_clear (&self->inlinables);
  hl_index_table_clear (&self->place_index);
  g_array_unref (self->places);
  g_free (self);
}

void
hl_v8_code_add_input (HlV8Code *self, HlInput *input)
{
  g_autofree char *folder = g_path_get_dirname (hl_input_get_path (input) ?: ".");

  hl_strv_add (&self->folders, HL_STRV (folder));
}

static Entry *
get_entry (const HlV8Code *self, guint32 index)
{
  return &g_array_index (self->entries, Entry, index);
}

guint32
hl_v8_code_add_url (HlV8Code *self, const char *url)
{
  guint32 index = hl_string_table_intern (self->urls, url, strlen (url));

  if (index == self->files->len)
    {
      g_autofree char *path = g_filename_from_uri (url, NULL, NULL);
      guint32 file
          = *(path ?: url) != '\0' ? hl_builder_intern (self->builder, path ?: url, -1) : HL_NONE;

      g_array_append_val (self->files, file);
    }
  return g_array_index (self->files, guint32, index);
}

static void
set_name (HlV8Code *self, HlV8CallFrame *frame, const char *text)
{
  gsize size = strlen (text) + 1;

  frame->name
      = size > sizeof frame->short_name ? hl_builder_intern (self->builder, text, -1) : HL_NONE;
  if (frame->name == HL_NONE)
    memcpy (frame->short_name, text, size);
}

void
hl_v8_code_read_member (HlV8Code *self, HlV8CallFrame *frame, HlJsonIn *json, const char *key)
{
  if (hl_json_key_is (key, "callFrame"))
    {
      hl_json_in_foreach_key (json, inner)
        hl_v8_code_read_member (self, frame, json, inner);
    }
  else if (hl_json_key_is (key, "functionName"))
    set_name (self, frame, hl_json_in_text (json));
  else if (hl_json_key_is (key, "url"))
    frame->file = hl_v8_code_add_url (self, hl_json_in_text (json));
  else if (hl_json_key_is (key, "lineNumber"))
    frame->line = hl_json_in_scaled (json, 0);
  else if (hl_json_key_is (key, "columnNumber"))
    frame->column = hl_json_in_scaled (json, 0);
  else
    hl_json_in_skip (json);
}

static HlIndexKey
make_key (const HlV8CallFrame *frame, guint32 name)
{
  return (HlIndexKey){ hl_pair (name, frame->file),
                       hl_pair ((guint32)CLAMP (frame->line + 1, 0, G_MAXINT32),
                                (guint32)CLAMP (frame->column + 1, 0, G_MAXINT32)) };
}

guint32
hl_v8_code_add (HlV8Code *self, const HlV8CallFrame *frame)
{
  guint32 name = frame->name != HL_NONE ? frame->name
                                        : hl_builder_intern (self->builder, frame->short_name, -1);
  HlIndexKey key = make_key (frame, name);
  guint32 index = hl_index_table_find (&self->entry_index, key.first, key.second);
  const char *text;

  if (index != HL_NONE
      || g_str_equal (text = hl_builder_get_string (self->builder, name), "(root)"))
    return index;
  g_array_append_vals (self->entries,
                       &(Entry){ { text, key.second >> 32, (guint32)key.second }, frame->file }, 1);
  return hl_index_table_append (&self->entry_index, key.first, key.second);
}

void
hl_v8_code_add_all (HlV8Code *self, HlV8CallFrame *frames, guint n_frames, guint32 *entries)
{
  HlBatchedString names[HL_V8_MOST_FRAMES];

  for (guint i = 0; i < n_frames; i++)
    names[i] = (HlBatchedString){ frames[i].short_name, strlen (frames[i].short_name) };
  hl_builder_intern_all (self->builder, names, n_frames);
  for (guint i = 0; i < n_frames; i++)
    {
      HlIndexKey key;

      if (frames[i].name == HL_NONE)
        frames[i].name = names[i].index;
      key = make_key (&frames[i], frames[i].name);
      hl_index_table_prefetch (&self->entry_index, key.first, key.second);
    }
  for (guint i = 0; i < n_frames; i++)
    entries[i] = hl_v8_code_add (self, &frames[i]);
}

static void
add_function (HlV8Code *self, Entry *entry)
{
  const HlScriptFunction *generated = &entry->generated;

  entry->is_idle = g_str_equal (generated->name, "(idle)");
  entry->start
      = (HlPosition){ HL_NO_ADDRESS, entry->file, entry->file != HL_NONE ? generated->line : 0 };
  entry->function = entry->script != NULL
                        ? hl_script_add_original (entry->script, generated, &entry->start)
                        : HL_NONE;
  if (entry->function == HL_NONE)
    entry->function = hl_builder_add_function_at (
        self->builder,
        hl_builder_intern (self->builder, *generated->name != '\0' ? generated->name : HL_ANONYMOUS,
                           -1),
        entry->file, HL_NONE, generated->line, generated->column);
}

void
hl_v8_code_resolve (HlV8Code *self)
{
  g_autoptr (GPtrArray) lists = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  g_auto (HlIndexTable) files = { 0 };

  for (guint32 i = 0; i < self->entries->len; i++)
    {
      guint32 list = hl_index_table_intern (&files, get_entry (self, i)->file, 0);

      if (list == lists->len)
        g_ptr_array_add (lists, g_ptr_array_new ());
      g_ptr_array_add (lists->pdata[list], get_entry (self, i));
    }
  for (guint i = 0; i < lists->len; i++)
    {
      GPtrArray *entries = lists->pdata[i];
      guint32 file = ((Entry *)entries->pdata[0])->file;
      HlScript *script = NULL;

      if (file != HL_NONE && !g_cancellable_is_cancelled (self->cancellable))
        script = hl_script_open (self->builder, hl_builder_get_string (self->builder, file),
                                 (const char *const *)self->folders, entries);
      if (script != NULL)
        g_ptr_array_add (self->scripts, script);
      for (guint j = 0; j < entries->len; j++)
        ((Entry *)entries->pdata[j])->script = script;
    }
  for (guint32 i = 0; i < self->entries->len; i++)
    add_function (self, get_entry (self, i));
}

guint32
hl_v8_code_get_function (const HlV8Code *self, guint32 entry)
{
  return get_entry (self, entry)->function;
}

gboolean
hl_v8_code_is_idle (const HlV8Code *self, guint32 entry)
{
  return get_entry (self, entry)->is_idle;
}

HlPosition
hl_v8_code_get_start (const HlV8Code *self, guint32 entry)
{
  return get_entry (self, entry)->start;
}

static gboolean
can_hold (const Entry *entry, guint32 line)
{
  return entry->file != HL_NONE && line >= MAX (entry->generated.line, 1)
         && (entry->script == NULL || hl_script_can_hold (entry->script, &entry->generated, line));
}

static void
note_inlinable (HlV8Code *self, guint32 caller, guint32 callee)
{
  const HlJsFunction *extent = &get_entry (self, callee)->generated.extent;
  GArray **list = &get_entry (self, caller)->inlinables;

  if (extent->end == 0 || extent->end - extent->parameters >= HL_JS_LONGEST_INLINED
      || hl_index_table_find (&self->inlinables, caller, callee) != HL_NONE)
    return;
  hl_index_table_append (&self->inlinables, caller, callee);
  *list = *list ?: g_array_new (FALSE, FALSE, sizeof (guint32));
  g_array_append_val (*list, callee);
}

void
hl_v8_code_note_line (HlV8Code *self, guint32 index, guint32 line, guint32 n_ticks, guint32 caller)
{
  Entry *entry = get_entry (self, index);

  entry->n_ticks += n_ticks;
  if (line > 0 && !can_hold (entry, line))
    entry->has_stray_line = TRUE;
  /* A callback may start on a line of its caller, and in a known script lines tell their owner. */
  else if (caller != HL_NONE && caller != index
           && (get_entry (self, caller)->file != entry->file
               || (entry->script == NULL && line > entry->generated.line)))
    hl_index_table_intern (&self->callee_lines, caller, line);
  if (caller != HL_NONE && caller != index)
    note_inlinable (self, caller, index);
}

/* FUNCTION is in ENTRY's script. */
static HlPosition
place_line (const Entry *entry, const HlScriptFunction *function, guint32 line, guint32 column)
{
  HlPosition position = { HL_NO_ADDRESS, entry->start.file, 0 };

  if ((entry->script == NULL
       || !hl_script_find_original_line (entry->script, function, line, column, &position))
      && entry->start.file == entry->file)
    position.line = line;
  return position;
}

/* Of the functions that may have been inlined into ENTRY, one that has LINE, or NULL. IS_ALONE
 * tells whether no other file has such a one. */
static const Entry *
find_inlinable (const HlV8Code *self, const Entry *entry, guint32 line, gboolean *is_alone)
{
  const Entry *found = NULL;

  *is_alone = TRUE;
  for (guint i = 0; entry->inlinables != NULL && i < entry->inlinables->len; i++)
    {
      const Entry *callee = get_entry (self, g_array_index (entry->inlinables, guint32, i));

      if (!can_hold (callee, line))
        continue;
      *is_alone &= found == NULL || found->file == callee->file;
      found = callee;
    }
  return found;
}

static HlPosition
locate (HlV8Code *self, guint32 index, guint32 line, guint32 column)
{
  const Entry *entry = get_entry (self, index);
  const HlPosition nowhere = { HL_NO_ADDRESS, entry->start.file, 0 };
  gboolean is_alone, is_here;
  const Entry *callee = find_inlinable (self, entry, line, &is_alone);
  HlScriptFunction unseen;

  if (can_hold (entry, line))
    {
      /* That a callee was seen on the same line is chance, unless it may have been inlined. */
      gboolean is_in_doubt
          = line != entry->generated.line && column == 0
            && (entry->has_stray_line || entry->script == NULL
                || (callee != NULL && callee->n_ticks * INLINED_RARITY <= entry->n_ticks))
            && hl_index_table_find (&self->callee_lines, index, line) != HL_NONE;

      return is_in_doubt ? nowhere : place_line (entry, &entry->generated, line, column);
    }
  /* A callee that was soon inlined may have no sample of its own. */
  is_here = entry->script != NULL
            && hl_script_find_callee (entry->script, &entry->generated, line, &unseen);
  if (callee != NULL && is_alone && (!is_here || callee->file == entry->file))
    return place_line (callee, &callee->generated, line, column);
  return is_here && callee == NULL ? place_line (entry, &unseen, line, column) : nowhere;
}

HlPosition
hl_v8_code_locate (HlV8Code *self, guint32 entry, guint32 line, guint32 column)
{
  guint32 index;

  if (line == 0)
    return (HlPosition){ HL_NO_ADDRESS, get_entry (self, entry)->start.file, 0 };
  index = hl_index_table_intern (&self->place_index, entry, hl_pair (line, column));
  if (index == self->places->len)
    {
      HlPosition position = locate (self, entry, line, column);

      g_array_append_val (self->places, position);
    }
  return g_array_index (self->places, HlPosition, index);
}

void
hl_v8_code_prefetch (const HlV8Code *self, guint32 entry, guint32 line)
{
  __builtin_prefetch (&get_entry (self, entry)->start);
  __builtin_prefetch (&get_entry (self, entry)->is_idle);
  hl_index_table_prefetch (&self->place_index, entry, hl_pair (line, 0));
}
