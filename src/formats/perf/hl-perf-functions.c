#include "formats/perf/hl-perf-functions.h"

#include "base/hl-index-table.h"

#define UNKNOWN_NAME "[unknown]"
/* The builder's variant of a draft whose start is unknown. The others count down from it. */
#define DRAFT HL_NONE
#define PAGE_BITS 0xfff
#define SEVERAL (HL_NONE - 1)

/* What the samples so far tell of a function. Processes load an object at different pages, so
 * drafts are told apart by where in a page they start. */
typedef struct
{
  guint32 name;
  guint32 object;
  guint64 start;
  guint64 size;
  guint32 file;
  guint64 file_offset; /* at which that file was seen */
  guint32 index;       /* the builder's */
  guint32 set;         /* of those with its name and object, in the order of first sight */
  guint32 part;        /* in which it was first seen, and where */
  guint64 first_start;
  guint64 last_offset;
} Draft;

struct _HlPerfFunctions
{
  HlBuilder *builder;
  GArray *drafts; /* by the builder's index */

  /* While finishing */
  HlIndexTable names; /* of functions that have an object */
  GArray *targets;    /* of each name: the one function that has it, or SEVERAL */
  GHashTable *taken;  /* the functions that drafts have become */
};

HlPerfFunctions *
hl_perf_functions_new (HlBuilder *builder)
{
  HlPerfFunctions *self = g_new0 (HlPerfFunctions, 1);

  self->builder = builder;
  self->drafts = g_array_new (FALSE, FALSE, sizeof (Draft));
  self->targets = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->taken = g_hash_table_new (NULL, NULL);
  return self;
}

void
hl_perf_functions_free (HlPerfFunctions *self)
{
  g_array_unref (self->drafts);
  hl_index_table_clear (&self->names);
  g_array_unref (self->targets);
  g_hash_table_unref (self->taken);
  g_free (self);
}

guint32
hl_perf_functions_add (
    HlPerfFunctions *self, guint32 name, guint32 object, guint64 start, guint64 offset)
{
  guint32 variant = start == HL_NO_ADDRESS ? DRAFT : DRAFT - 1 - (guint32)(start & PAGE_BITS);
  guint32 index;
  Draft *draft;

  if (name == HL_NONE)
    name = hl_builder_intern (self->builder, UNKNOWN_NAME, -1);
  index = hl_builder_add_function (self->builder, name, HL_NONE, object, variant);

  /* The builder has other functions too. */
  while (self->drafts->len <= index)
    g_array_append_vals (self->drafts, &(Draft){ .name = HL_NONE }, 1);
  draft = &g_array_index (self->drafts, Draft, index);
  if (draft->name == HL_NONE)
    *draft = (Draft){ name,
                      object,
                      .start = HL_NO_ADDRESS,
                      .file = HL_NONE,
                      .file_offset = HL_NO_ADDRESS,
                      .index = index,
                      .part = hl_builder_get_n_parts (self->builder),
                      .first_start = start };
  if (start != HL_NO_ADDRESS)
    draft->last_offset = MAX (draft->last_offset, offset);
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
note_target (HlPerfFunctions *self, guint32 name, guint32 target)
{
  guint32 index = hl_index_table_intern (&self->names, name, 0);

  if (index == self->targets->len)
    g_array_append_val (self->targets, target);
  else if (g_array_index (self->targets, guint32, index) != target)
    g_array_index (self->targets, guint32, index) = SEVERAL;
}

/* A draft that lacks its object is the one function of its name that has it; else HL_NONE. */
static guint32
find_target (HlPerfFunctions *self, const Draft *draft)
{
  guint32 index = hl_index_table_find (&self->names, draft->name, 0);
  guint32 target = index != HL_NONE ? g_array_index (self->targets, guint32, index) : SEVERAL;

  return draft->object == HL_NONE && target != SEVERAL ? target : HL_NONE;
}

static guint32
add_target (HlPerfFunctions *self, const Draft *draft, guint32 file)
{
  guint32 variant = 0, target;

  while (target
         = hl_builder_add_function (self->builder, draft->name, file, draft->object, variant),
         !g_hash_table_add (self->taken, GUINT_TO_POINTER (target)))
    variant++;
  if (variant > 0)
    {
      g_autofree char *suffix = g_strdup_printf (" #%u", variant + 1);

      hl_builder_set_function_suffix (self->builder, target, suffix);
    }
  if (g_str_equal (hl_builder_get_string (self->builder, draft->name), UNKNOWN_NAME))
    hl_builder_set_function_other (self->builder, target);
  else if (draft->object != HL_NONE)
    note_target (self, draft->name, target);
  return target;
}

/* Makes one function of N_DRAFTS. */
static void
merge (HlPerfFunctions *self, const Draft *drafts, guint n_drafts)
{
  const Draft *filed = drafts, *placed = NULL;
  guint32 target = find_target (self, drafts);

  for (const Draft *draft = drafts; draft < drafts + n_drafts; draft++)
    {
      if (draft->file != HL_NONE
          && (filed->file == HL_NONE || draft->file_offset < filed->file_offset))
        filed = draft;
      if (draft->start != HL_NO_ADDRESS && (placed == NULL || draft->index < placed->index))
        placed = draft;
    }
  if (target == HL_NONE)
    target = add_target (self, drafts, filed->file);
  else
    placed = NULL;
  if (placed != NULL)
    hl_builder_set_function_extent (self->builder, target, placed->start, placed->size);
  for (guint i = 0; i < n_drafts; i++)
    hl_builder_redirect_function (self->builder, drafts[i].index, target);
}

/* Whether these starts are those of several functions. In another file, one may be of another
 * build; and code that overlaps cannot be two functions. */
static gboolean
are_namesakes (const Draft *drafts, guint n_drafts)
{
  for (guint i = 1; i < n_drafts; i++)
    if (drafts[i].part != drafts->part
        || drafts[i].first_start - drafts[i - 1].first_start <= drafts[i - 1].last_offset)
      return FALSE;
  return n_drafts > 1;
}

/* A header's static function has a copy in each file that includes it. */
static gboolean
are_copies (HlPerfFunctions *self, const Draft *drafts, guint n_drafts)
{
  for (guint i = 0; i < n_drafts; i++)
    if (drafts[i].file == HL_NONE || drafts[i].file != drafts->file)
      return FALSE;
  return g_str_has_suffix (hl_builder_get_string (self->builder, drafts->file), ".h");
}

/* Those without an object come last, as does within a name the one without a start. */
static int
compare_drafts (gconstpointer first, gconstpointer second)
{
  const Draft *a = first, *b = second;

  return HL_COMPARE (a->object == HL_NONE, b->object == HL_NONE) ?: HL_COMPARE (a->set, b->set) ?: HL_COMPARE (a->first_start, b->first_start);
}

void
hl_perf_functions_finish (HlPerfFunctions *self)
{
  Draft *drafts = (Draft *)(gpointer)self->drafts->data;
  g_auto (HlIndexTable) sets = { 0 };

  for (guint i = 0; i < self->drafts->len; i++)
    drafts[i].set = hl_index_table_intern (&sets, drafts[i].name, drafts[i].object);
  g_array_sort (self->drafts, compare_drafts);
  for (guint from = 0, to = 0; from < self->drafts->len; from = to)
    {
      guint n_started = 0;

      for (; to < self->drafts->len && drafts[to].set == drafts[from].set; to++)
        n_started += drafts[to].first_start != HL_NO_ADDRESS;
      if (drafts[from].name == HL_NONE)
        continue;
      if (!are_namesakes (drafts + from, n_started) || are_copies (self, drafts + from, n_started))
        merge (self, drafts + from, to - from);
      else
        for (guint i = from; i < to; i++)
          merge (self, drafts + i, 1);
    }
}
