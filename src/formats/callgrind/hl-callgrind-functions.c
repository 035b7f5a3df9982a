#include "formats/callgrind/hl-callgrind-parser.h"

#define SPELLED (HL_USE_FILE_SPELLED | HL_USE_OBJECT_SPELLED)
#define SEVERAL (HL_NONE - 1)

/* Some producers put a function's place into its name: "f:12", "f /src/a.py:12", "f (a.krk:12)",
 * "{closure:/src/a.php:12-14}". This is where that starts; 0 if the name has none. */
static gsize
find_place_in_name (const char *name, const char *file)
{
  const char *end = name + strlen (name);
  const char *digits, *place;
  gsize file_length;

  if ((place = strstr (name, "{closure:")) != NULL)
    return (gsize)(place - name) + strlen ("{closure");

  end -= end > name && end[-1] == ')';
  for (digits = end; digits > name && g_ascii_isdigit (digits[-1]);)
    digits--;
  if (digits == end || digits - name < 2 || digits[-1] != ':' || digits[-2] == ':')
    return 0;

  place = digits - 1;
  file_length = file != NULL ? strlen (file) : 0;
  if (file_length > 0 && (gsize)(place - name) > file_length + 1
      && strncmp (place - file_length, file, file_length) == 0)
    {
      place -= file_length;
      place -= place[-1] == '(';
      return place[-1] == ' ' ? (gsize)(place - 1 - name) : 0;
    }
  return *end == '\0' ? (gsize)(place - name) : 0;
}

void
hl_callgrind_find_base (HlCallgrindSession *session, guint32 function)
{
  HlBuilder *builder = session->builder;
  guint32 name, file, object;
  gsize base_length;

  hl_builder_get_function (builder, function, &name, &file, &object);
  base_length = find_place_in_name (hl_builder_get_string (builder, name),
                                    hl_builder_get_string (builder, file));
  if (base_length > 0)
    hl_builder_set_function_base (builder, function, base_length);
}

/* A range may know neither the name nor the file. */
static gboolean
may_have_place (const char *name)
{
  const char *end = strchrnul (name, '{');

  if (end == name || *end != '\0')
    return TRUE;
  for (end -= end[-1] == ')'; end > name && g_ascii_isdigit (end[-1]);)
    end--;
  return end > name && end[-1] == ':';
}

guint32
hl_callgrind_add_function (HlCallgrindSession *session, guint32 name, guint32 file, guint32 object)
{
  guint32 function = hl_builder_add_function (session->builder, name, file, object, 0);

  if (function < session->uses->len)
    return function;
  g_array_set_size (session->uses, function + 1);
  if (!session->is_range)
    hl_callgrind_find_base (session, function);
  else if (may_have_place (hl_builder_get_string (session->builder, name)))
    *hl_callgrind_get_use (session, function) = HL_USE_PLACE_UNKNOWN;
  return function;
}

/* A function's name, and those of its file and object that count when SPELLED was written. */
static HlIndexKey
make_key (HlBuilder *builder, guint32 function, HlCallgrindUse spelled)
{
  guint32 name, file, object;

  hl_builder_get_function (builder, function, &name, &file, &object);
  return (HlIndexKey){
    hl_pair (name, spelled),
    hl_pair (spelled & HL_USE_FILE_SPELLED ? file : 0,
             spelled & HL_USE_OBJECT_SPELLED ? object : 0),
  };
}

static gboolean
is_unlisted_callee (HlCallgrindUse use)
{
  return (use & (HL_USE_CALLED | HL_USE_LISTED)) == HL_USE_CALLED && (use & SPELLED) != SPELLED;
}

void
hl_callgrind_resolve_callees (HlCallgrindSession *session)
{
  static const HlCallgrindUse spellings[] = { 0, HL_USE_FILE_SPELLED, HL_USE_OBJECT_SPELLED };
  const guint8 *uses = (const guint8 *)session->uses->data;
  guint32 n_functions = session->uses->len;
  g_auto (HlIndexTable) wanted = { 0 };
  g_autofree guint32 *matches = NULL;
  HlIndexKey key;

  for (guint32 function = 0; function < n_functions; function++)
    if (is_unlisted_callee (uses[function]))
      {
        key = make_key (session->builder, function, uses[function] & SPELLED);
        hl_index_table_intern (&wanted, key.first, key.second);
      }
  if (wanted.size == 0)
    return;

  matches = g_new (guint32, wanted.size);
  memset (matches, 0xff, wanted.size * sizeof *matches);
  for (guint32 function = 0; function < n_functions; function++)
    for (gsize i = 0; i < G_N_ELEMENTS (spellings) && (uses[function] & HL_USE_LISTED); i++)
      {
        guint32 index;

        key = make_key (session->builder, function, spellings[i]);
        index = hl_index_table_find (&wanted, key.first, key.second);
        if (index != HL_NONE)
          matches[index] = matches[index] == HL_NONE ? function : SEVERAL;
      }

  for (guint32 function = 0; function < n_functions; function++)
    if (is_unlisted_callee (uses[function]))
      {
        guint32 match;

        key = make_key (session->builder, function, uses[function] & SPELLED);
        match = matches[hl_index_table_find (&wanted, key.first, key.second)];
        if (match < SEVERAL)
          hl_builder_redirect_function (session->builder, function, match);
      }
}
