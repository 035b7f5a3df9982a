#include "formats/perf/hl-perf-functions.h"

#include "base/hl-index-table.h"

#define UNKNOWN_NAME "[unknown]"
/* The builder's variant of a draft, which ends as a function of variant 0. */
#define DRAFT HL_NONE
#define PAGE_BITS 0xfff
#define SEVERAL (HL_NONE - 1)

/* What the samples so far tell of a function. */
typedef struct
{
  guint32 name;
  guint32 object;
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
  HlIndexTable names; /* (name, object), and (name, HL_NONE) for any object */
  GArray *targets;    /* of each name: the one function that has it, or SEVERAL */
  GHashTable *placed; /* the targets that have an extent */
};

HlPerfFunctions *
hl_perf_functions_new (HlBuilder *builder)
{
  HlPerfFunctions *self = g_new0 (HlPerfFunctions, 1);

  self->builder = builder;
  self->drafts = g_array_new (FALSE, FALSE, sizeof (Draft));
  self->targets = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->placed = g_hash_table_new (NULL, NULL);
  return self;
}

void
hl_perf_functions_free (HlPerfFunctions *self)
{
  g_array_unref (self->drafts);
  hl_index_table_clear (&self->names);
  g_array_unref (self->targets);
  g_hash_table_unref (self->placed);
  g_free (self);
}

guint32
hl_perf_functions_add (HlPerfFunctions *self, guint32 name, guint32 object)
{
  Draft draft = { name != HL_NONE ? name : hl_builder_intern (self->builder, UNKNOWN_NAME, -1),
                  object,
                  HL_NO_ADDRESS,
                  0,
                  HL_NONE,
                  HL_NO_ADDRESS };
  guint32 index = hl_builder_add_function (self->builder, draft.name, HL_NONE, object, DRAFT);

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
  if ((start ^ draft->start) & PAGE_BITS)
    return address;

  draft->size = MAX (draft->size, offset + 1);
  return draft->start + offset;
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

/* A draft that lacks its object is the one function of its name that has it. */
static guint32
find_target (HlPerfFunctions *self, const Draft *draft)
{
  gboolean is_unknown
      = g_str_equal (hl_builder_get_string (self->builder, draft->name), UNKNOWN_NAME);
  guint32 index = hl_index_table_find (&self->names, draft->name, draft->object);
  guint32 target = index != HL_NONE ? g_array_index (self->targets, guint32, index) : SEVERAL;

  if (target != SEVERAL)
    return target;

  target = hl_builder_add_function (self->builder, draft->name, draft->file, draft->object, 0);
  if (is_unknown)
    hl_builder_set_function_other (self->builder, target);
  else if (draft->object != HL_NONE)
    {
      note_target (self, draft->name, draft->object, target);
      note_target (self, draft->name, HL_NONE, target);
    }
  return target;
}

void
hl_perf_functions_finish (HlPerfFunctions *self)
{
  for (gboolean lacks_object = FALSE; lacks_object <= TRUE; lacks_object++)
    for (guint32 i = 0; i < self->drafts->len; i++)
      {
        const Draft *draft = &g_array_index (self->drafts, Draft, i);
        guint32 target;

        if (draft->name == HL_NONE || (draft->object == HL_NONE) != lacks_object)
          continue;
        target = find_target (self, draft);
        if (draft->start != HL_NO_ADDRESS
            && g_hash_table_add (self->placed, GUINT_TO_POINTER (target)))
          hl_builder_set_function_extent (self->builder, target, draft->start, draft->size);
        hl_builder_redirect_function (self->builder, i, target);
      }
}
