#include "formats/callgrind/hl-callgrind-parser.h"

#define SPELLED (HL_USE_FILE_SPELLED | HL_USE_OBJECT_SPELLED)
#define SEVERAL (HL_NONE - 1)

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
  const guint8 *uses = session->uses->data;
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
