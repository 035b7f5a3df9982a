#include "profile/hl-builder-private.h"
#include "profile/hl-function-names.h"

/* Where the function's index plus 1 is kept, or is to be. */
static guint32 *
find_function (HlBuilder *self, const HlDraftFunction *wanted)
{
  const HlDraftFunction *first;
  guint32 *entry;
  guint32 index;

  if (wanted->name >= self->first_functions->len)
    g_array_set_size (self->first_functions, wanted->name + wanted->name / 4 + 1);
  entry = &g_array_index (self->first_functions, guint32, wanted->name);
  first = *entry != 0 ? hl_builder_get_draft (self, *entry - 1) : wanted;
  if (first->file == wanted->file && first->object == wanted->object
      && first->variant == wanted->variant)
    return entry;

  index = hl_index_table_intern (&self->namesake_index, hl_pair (wanted->name, wanted->file),
                                 hl_pair (wanted->object, wanted->variant));
  g_array_set_size (self->namesakes, self->namesake_index.size);
  return &g_array_index (self->namesakes, guint32, index);
}

void
hl_builder_find_bare_name (HlBuilder *self, HlDraftFunction *draft, guint32 name)
{
  const char *text = hl_builder_get_string (self, name);
  const char *context = text + hl_name_get_context_start (text);
  gsize n_digits = *context != '\0' ? strspn (context + 1, "0123456789") : 0;

  draft->bare_name = *context != '\0' ? hl_builder_intern (self, text, context - text) : name;
  /* A caller without a symbol starts with a digit too. */
  draft->is_deeper
      = n_digits > 0 && (context[n_digits + 1] == '\0' || context[n_digits + 1] == '\'');
}

guint32
hl_builder_add_draft (HlBuilder *self, HlDraftFunction draft)
{
  guint32 *entry = find_function (self, &draft);

  if (*entry != 0)
    return *entry - 1;
  if (draft.bare_name == HL_NONE)
    hl_builder_find_bare_name (self, &draft, draft.name);
  draft.redirect = draft.extras = HL_NONE;
  *entry = g_array_append_val (self->functions, draft)->len;
  return *entry - 1;
}

guint32
hl_builder_add_function (
    HlBuilder *self, guint32 name, guint32 file, guint32 object, guint32 variant)
{
  return hl_builder_add_draft (self, (HlDraftFunction){ name, file, object, variant, HL_NONE });
}

guint32
hl_builder_get_n_functions (HlBuilder *self)
{
  return self->functions->len;
}

void
hl_builder_get_function (
    HlBuilder *self, guint32 function, guint32 *name, guint32 *file, guint32 *object)
{
  const HlDraftFunction *draft = hl_builder_get_draft (self, function);

  *name = draft->name;
  *file = draft->file;
  *object = draft->object;
}

static HlFunctionExtras *
ensure_extras (HlBuilder *self, guint32 function)
{
  HlDraftFunction *draft = hl_builder_get_draft (self, function);

  if (draft->extras == HL_NONE)
    {
      HlFunctionExtras extras = { .start = HL_NO_ADDRESS };

      draft->extras = self->extras->len;
      g_array_append_val (self->extras, extras);
    }
  return &g_array_index (self->extras, HlFunctionExtras, draft->extras);
}

void
hl_builder_set_function_suffix (HlBuilder *self, guint32 function, const char *suffix)
{
  ensure_extras (self, function)->suffix = hl_builder_keep (self, suffix, -1);
}

void
hl_builder_set_function_base (HlBuilder *self, guint32 function, gsize length)
{
  guint32 name, file, object;

  hl_builder_get_function (self, function, &name, &file, &object);
  ensure_extras (self, function)->base
      = hl_builder_keep (self, hl_builder_get_string (self, name), (gssize)length);
}

void
hl_builder_set_function_signature (HlBuilder *self, guint32 function, const char *signature)
{
  ensure_extras (self, function)->signature = hl_builder_keep (self, signature, -1);
}

void
hl_builder_set_function_compiler (HlBuilder *self, guint32 function, const char *compiler)
{
  ensure_extras (self, function)->compiler = hl_builder_keep (self, compiler, -1);
}

void
hl_builder_set_function_extent (HlBuilder *self, guint32 function, guint64 start, guint64 size)
{
  HlFunctionExtras *extras = ensure_extras (self, function);

  extras->start = start;
  extras->size = size;
}

void
hl_builder_set_function_other (HlBuilder *self, guint32 function)
{
  ensure_extras (self, function)->is_other = TRUE;
}

void
hl_builder_redirect_function (HlBuilder *self, guint32 function, guint32 target)
{
  hl_builder_get_draft (self, function)->redirect = function == target ? HL_NONE : target;
}

static void
rename_function (HlBuilder *self, guint32 function, const char *name)
{
  HlDraftFunction old = *hl_builder_get_draft (self, function);
  guint32 n_functions = self->functions->len;
  guint32 target = hl_builder_add_function (self, hl_builder_intern (self, name, -1), old.file,
                                            old.object, old.variant);

  if (target == n_functions)
    {
      hl_builder_get_draft (self, target)->extras = old.extras;
      if (old.extras != HL_NONE)
        ensure_extras (self, target)->base = NULL;
    }
  /* Levels of recursion were counted for each name apart. */
  else if (target != function)
    self->profile->features &= ~HL_HAS_RECURSION_LEVELS;
  if (hl_builder_follow_redirects (self, target) != function)
    hl_builder_redirect_function (self, function, target);
}

/* A profile with contexts has few bare names, and megabytes of names. */
static gboolean
renames_any_bare_name (HlBuilder *self, char *(*rename) (const char *name))
{
  g_autofree guint8 *is_tried = g_new0 (guint8, (gsize)hl_builder_get_n_strings (self) + 1);

  for (guint32 function = 0; function < self->functions->len; function++)
    {
      guint32 bare_name = hl_builder_get_draft (self, function)->bare_name;
      g_autofree char *name
          = is_tried[bare_name] ? NULL : rename (hl_builder_get_string (self, bare_name));

      if (name != NULL)
        return TRUE;
      is_tried[bare_name] = TRUE;
    }
  return FALSE;
}

void
hl_builder_rename_functions (HlBuilder *self, char *(*rename) (const char *name))
{
  guint32 n = renames_any_bare_name (self, rename) ? self->functions->len : 0;

  for (guint32 function = 0; function < n; function++)
    {
      const HlDraftFunction *draft = hl_builder_get_draft (self, function);
      g_autofree char *name
          = draft->redirect == HL_NONE ? rename (hl_builder_get_string (self, draft->name)) : NULL;

      if (name != NULL)
        rename_function (self, function, name);
    }
  if (self->base != NULL)
    hl_builder_rename_functions (self->base, rename);
}

guint32
hl_builder_follow_redirects (HlBuilder *self, guint32 function)
{
  while (hl_builder_get_draft (self, function)->redirect != HL_NONE)
    function = hl_builder_get_draft (self, function)->redirect;
  return function;
}

guint32
hl_builder_add_function_at (
    HlBuilder *self, guint32 name, guint32 file, guint32 object, guint32 line, guint32 column)
{
  guint32 variant = line > 0 ? hl_index_table_intern (&self->definitions, line, column) + 1 : 0;
  guint32 function = hl_builder_add_function (self, name, file, object, variant);

  if (line > 0)
    {
      ensure_extras (self, function)->line = line;
      ensure_extras (self, function)->column = column;
    }
  return function;
}

/* Counts FUNCTION among those that share its name and file, and LINE unless that is 0. */
static guint32
count_namesake (HlIndexTable *index, GArray *counts, const HlDraftFunction *draft, guint32 line)
{
  guint32 set = hl_index_table_intern (index, hl_pair (draft->name, draft->file),
                                       hl_pair (draft->object, line));

  g_array_set_size (counts, index->size);
  return ++g_array_index (counts, guint32, set);
}

void
hl_builder_tell_namesakes_apart (HlBuilder *self)
{
  g_autoptr (GArray) counts = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_auto (HlIndexTable) index = { 0 };
  g_autofree guint8 *is_shared = g_new0 (guint8, self->first_functions->len + 1); /* by name */

  for (guint32 i = 0; i < self->namesake_index.size; i++)
    is_shared[self->namesake_index.keys[i].first >> 32] = TRUE;

  /* The second pass counts one more than the first did, or several. */
  for (guint pass = 0; pass < 2 && self->definitions.size > 0; pass++)
    for (guint32 function = 0; function < self->functions->len; function++)
      {
        const HlDraftFunction *draft = hl_builder_get_draft (self, function);
        const HlFunctionExtras *extras;
        g_autofree char *file = NULL;
        g_autofree char *suffix = NULL;
        gboolean shares_file, shares_line;

        if (!is_shared[draft->name] || !draft->is_used || draft->redirect != HL_NONE
            || draft->extras == HL_NONE || (extras = ensure_extras (self, function))->line == 0)
          continue;
        shares_file = count_namesake (&index, counts, draft, 0) > 2;
        shares_line = count_namesake (&index, counts, draft, extras->line) > 2;
        if (pass == 0 || !shares_file)
          continue;
        file = g_path_get_basename (hl_builder_get_string (self, draft->file) ?: "?");
        suffix = shares_line ? g_strdup_printf (" (%s:%u:%u)", file, extras->line, extras->column)
                             : g_strdup_printf (" (%s:%u)", file, extras->line);
        hl_builder_set_function_suffix (self, function, suffix);
      }
}

void
hl_builder_state_costs (HlBuilder *self, guint32 function, guint64 called, HlCost total)
{
  HlStatedCosts stated = { self->parts->len - 1, function, called, total };

  g_array_append_val (self->stated, stated);
  hl_builder_get_draft (self, function)->is_used = TRUE;
  self->profile->features |= HL_HAS_STATED_CALLS;
}

void
hl_builder_add_bytecode (HlBuilder *self, const HlBytecode *instruction)
{
  g_array_append_vals (self->bytecode, instruction, 1);
}
