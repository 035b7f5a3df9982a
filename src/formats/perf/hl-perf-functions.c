#include "formats/perf/hl-perf-functions.h"

#include "base/hl-index-table.h"
#include "formats/perf/hl-perf-overloads.h"

#define UNKNOWN_NAME "[unknown]"
/* The builder's variant of a draft is 1 more than its entry's page bits, or this. Each draft ends
 * as a function of variant 0. */
#define NO_ENTRY HL_NONE
#define SEVERAL (HL_NONE - 1)

/* What the samples so far tell of a function. */
typedef struct
{
  guint32 name;
  guint32 object;
  guint64 entry;
  guint64 start;
  guint64 size;
  guint32 file;
  guint64 file_offset; /* at which that file was seen */
} Draft;

struct _HlPerfFunctions
{
  HlBuilder *builder;
  GArray *drafts; /* by the builder's index */

  /* While finishing */
  GHashTable *overloads; /* by object */
  HlIndexTable names;    /* (name, object), and (name, HL_NONE) for any object */
  GArray *targets;       /* of each name: the one function that has it, or SEVERAL */
  GHashTable *placed;    /* the targets that have an extent */
};

HlPerfFunctions *
hl_perf_functions_new (HlBuilder *builder)
{
  HlPerfFunctions *self = g_new0 (HlPerfFunctions, 1);

  self->builder = builder;
  self->drafts = g_array_new (FALSE, FALSE, sizeof (Draft));
  self->overloads
      = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)hl_perf_overloads_free);
  self->targets = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->placed = g_hash_table_new (NULL, NULL);
  return self;
}

void
hl_perf_functions_free (HlPerfFunctions *self)
{
  g_array_unref (self->drafts);
  g_hash_table_unref (self->overloads);
  hl_index_table_clear (&self->names);
  g_array_unref (self->targets);
  g_hash_table_unref (self->placed);
  g_free (self);
}

guint32
hl_perf_functions_add (HlPerfFunctions *self, guint32 name, guint32 object, guint64 entry)
{
  Draft draft = { name != HL_NONE ? name : hl_builder_intern (self->builder, UNKNOWN_NAME, -1),
                  object,
                  entry,
                  HL_NO_ADDRESS,
                  0,
                  HL_NONE,
                  HL_NO_ADDRESS };
  guint32 variant = entry != HL_NO_ADDRESS ? (entry & HL_PAGE_BITS) + 1 : NO_ENTRY;
  guint32 index = hl_builder_add_function (self->builder, draft.name, HL_NONE, object, variant);

  /* The builder has other functions too. */
  while (self->drafts->len < index)
    g_array_append_vals (self->drafts, &(Draft){ .name = HL_NONE }, 1);
  if (index == self->drafts->len)
    g_array_append_val (self->drafts, draft);
  return index;
}

/* Code from other files may be inlined into a function, but least likely at its entry. */
void
hl_perf_functions_note_file (HlPerfFunctions *self, guint32 function, guint32 file, guint64 offset)
{
  Draft *draft = &g_array_index (self->drafts, Draft, function);

  if (draft->file == HL_NONE || offset < draft->file_offset)
    {
      draft->file = file;
      draft->file_offset = offset;
    }
}

guint64
hl_perf_functions_place (HlPerfFunctions *self, guint32 function, guint64 address, guint64 offset)
{
  Draft *draft = &g_array_index (self->drafts, Draft, function);
  guint64 start = address - offset;

  if (offset > address || offset > G_MAXUINT32)
    return address;
  if (draft->start == HL_NO_ADDRESS)
    draft->start = start;
  if ((start ^ draft->start) & HL_PAGE_BITS)
    return address;

  draft->size = MAX (draft->size, offset + 1);
  return draft->start + offset;
}

/* With its parameters, if it is overloaded. */
static guint32
complete_name (HlPerfFunctions *self, const Draft *draft, GCancellable *cancellable)
{
  const char *name = hl_builder_get_string (self->builder, draft->name);
  gpointer key = GUINT_TO_POINTER (draft->object);
  g_autofree char *whole = NULL;
  const char *parameters;

  if (draft->entry == HL_NO_ADDRESS)
    return draft->name;
  if (!g_hash_table_contains (self->overloads, key))
    g_hash_table_insert (
        self->overloads, key,
        hl_perf_overloads_read (hl_builder_get_string (self->builder, draft->object), cancellable));
  parameters
      = hl_perf_overloads_find (g_hash_table_lookup (self->overloads, key), name, draft->entry);
  if (parameters == NULL)
    return draft->name;
  whole = g_strconcat (name, parameters, NULL);
  return hl_builder_intern (self->builder, whole, -1);
}

static void
note_target (HlPerfFunctions *self, guint32 name, guint32 object, guint32 target)
{
  guint32 index = hl_index_table_intern (&self->names, name, object);

  if (index == self->targets->len)
    g_array_append_val (self->targets, target);
  else if (g_array_index (self->targets, guint32, index) != target)
    g_array_index (self->targets, guint32, index) = SEVERAL;
}

/* A draft that lacks its entry or object is the one function of its name that has it. */
static guint32
find_target (HlPerfFunctions *self, const Draft *draft, GCancellable *cancellable)
{
  gboolean is_unknown
      = g_str_equal (hl_builder_get_string (self->builder, draft->name), UNKNOWN_NAME);
  guint32 index = draft->entry == HL_NO_ADDRESS
                      ? hl_index_table_find (&self->names, draft->name, draft->object)
                      : HL_NONE;
  guint32 target = index != HL_NONE ? g_array_index (self->targets, guint32, index) : SEVERAL;

  if (target != SEVERAL)
    return target;

  target = hl_builder_add_function (self->builder, complete_name (self, draft, cancellable),
                                    draft->file, draft->object, 0);
  if (is_unknown)
    hl_builder_set_function_other (self->builder, target);
  else if (draft->object != HL_NONE)
    {
      note_target (self, draft->name, draft->object, target);
      note_target (self, draft->name, HL_NONE, target);
    }
  return target;
}

static guint
count_gaps (const Draft *draft)
{
  return (draft->entry == HL_NO_ADDRESS) + (draft->object == HL_NONE);
}

void
hl_perf_functions_finish (HlPerfFunctions *self, GCancellable *cancellable)
{
  for (guint n_gaps = 0; n_gaps <= 2; n_gaps++)
    for (guint32 i = 0; i < self->drafts->len; i++)
      {
        const Draft *draft = &g_array_index (self->drafts, Draft, i);
        guint32 target;

        if (draft->name == HL_NONE || count_gaps (draft) != n_gaps)
          continue;
        target = find_target (self, draft, cancellable);
        if (draft->start != HL_NO_ADDRESS
            && g_hash_table_add (self->placed, GUINT_TO_POINTER (target)))
          hl_builder_set_function_extent (self->builder, target, draft->start, draft->size);
        hl_builder_redirect_function (self->builder, i, target);
      }
}
