#include "formats/perf/hl-perf-names.h"

#include "base/hl-memory.h"
#include "base/hl-strv.h"
#include "base/hl-text.h"
#include "binary/hl-demangle.h"
#include "formats/common/hl-frame-name.h"
#include "formats/perf/hl-perf-interrupts.h"

typedef struct
{
  guint64 address;
  guint32 place;
  gboolean has_symbol;
  HlCodeSymbol symbol;
  guint first_frame;
  guint n_frames;
} Finding;

/* The places of one object. */
typedef struct
{
  HlPerfObject *object;
  GArray *findings;
  GArray *frames; /* HlSourceFrame */
  guint32 name;
  gboolean has_addresses;
  GHashTable *functions; /* by HlSourceFunction */
} Job;

typedef struct
{
  guint64 address;
  guint32 first_frame;
  guint32 n_frames;
  guint is_unknown : 1;
  guint start : 2; /* HlPerfStart, of the stacks that lead through it */
} Place;

/* The builder's frames for a stack, each HL_NONE until it is needed. */
typedef struct
{
  guint64 address; /* of its place */
  guint32 as_caller;
  guint32 as_leaf;
} Stack;

struct _HlPerfNames
{
  HlBuilder *builder;
  GHashTable *builds;     /* the first build id of each object */
  HlIndexTable symbols;   /* (first function of the name, start) */
  GArray *functions;      /* of each of those */
  GHashTable *namesakes;  /* how many each first function has */
  GHashTable *file_names; /* strings, by the pointers of one job */

  /* Of the current recording */
  const HlPerfChains *chains;
  GArray *places;
  GArray *frames; /* HlFrame */
  GArray *stacks;
  GByteArray *starts; /* HlPerfStart, by stack */
  GArray *missing;    /* scratch */
};

HlPerfNames *
hl_perf_names_new (HlBuilder *builder)
{
  HlPerfNames *self = g_new0 (HlPerfNames, 1);

  self->builder = builder;
  self->builds = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->namesakes = g_hash_table_new (NULL, NULL);
  self->file_names = g_hash_table_new (NULL, NULL);
  self->places = g_array_new (FALSE, TRUE, sizeof (Place));
  self->frames = g_array_new (FALSE, FALSE, sizeof (HlFrame));
  self->stacks = g_array_new (FALSE, FALSE, sizeof (Stack));
  self->starts = g_byte_array_new ();
  self->missing = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

void
hl_perf_names_free (HlPerfNames *self)
{
  g_hash_table_unref (self->builds);
  hl_index_table_clear (&self->symbols);
  g_array_unref (self->functions);
  g_hash_table_unref (self->namesakes);
  g_hash_table_unref (self->file_names);
  g_array_unref (self->places);
  g_array_unref (self->frames);
  g_array_unref (self->stacks);
  g_byte_array_unref (self->starts);
  g_array_unref (self->missing);
  g_free (self);
}

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Finding *)a)->address, second = ((const Finding *)b)->address;

  return HL_COMPARE (first, second);
}

static void
run_job (gpointer data, gpointer cancellable)
{
  Job *job = data;
  HlPerfObject *object = job->object;
  Finding *findings = (Finding *)job->findings->data;
  guint n_findings = job->findings->len;
  g_autofree HlFrameQuery *queries = g_new0 (HlFrameQuery, n_findings);

  g_array_sort (job->findings, compare_addresses);
  for (guint i = 0; i < n_findings; i++)
    queries[i].address = findings[i].address;
  if (object->debug_info != NULL)
    hl_debug_info_find_all (object->debug_info, queries, n_findings, job->frames, cancellable);
  for (guint i = 0; i < n_findings; i++)
    {
      findings[i].has_symbol
          = object->symbols != NULL && findings[i].address != HL_NO_ADDRESS
            && hl_symbol_table_find (object->symbols, findings[i].address, &findings[i].symbol);
      findings[i].first_frame = queries[i].first_frame;
      findings[i].n_frames = queries[i].n_frames;
    }
}

static guint32
intern_file (HlPerfNames *self, const char *file)
{
  gpointer string;

  if (file == NULL)
    return HL_NONE;
  if (!g_hash_table_lookup_extended (self->file_names, file, NULL, &string))
    {
      string = GUINT_TO_POINTER (hl_builder_intern (self->builder, file, -1));
      g_hash_table_insert (self->file_names, (gpointer)file, string);
    }
  return GPOINTER_TO_UINT (string);
}

/* Symbols that agree in name and object are copies of one function if the file IS_ITS_HOME, as
 * those of a header's static function and a class's destructors are. Otherwise they are numbered.
 */
static guint32
add_symbol (HlPerfNames *self,
            const Job *job,
            const char *text,
            guint32 file,
            gboolean is_its_home,
            HlCodeSymbol symbol)
{
  guint32 name = hl_builder_intern (self->builder, text, -1);
  guint32 function = hl_builder_add_function (self->builder, name, file, job->name, 0), index;
  gpointer key = GUINT_TO_POINTER (function);
  guint n_namesakes = GPOINTER_TO_UINT (g_hash_table_lookup (self->namesakes, key));

  if (!job->has_addresses || job->object->kind >= HL_PERF_KERNEL)
    return function;
  index = hl_index_table_intern (&self->symbols, function,
                                 is_its_home ? HL_NO_ADDRESS : symbol.start);
  if (index < self->functions->len)
    return g_array_index (self->functions, guint32, index);

  g_hash_table_insert (self->namesakes, key, GUINT_TO_POINTER (n_namesakes + 1));
  if (n_namesakes > 0)
    {
      g_autofree char *suffix = g_strdup_printf (" #%u", n_namesakes + 1);

      function = hl_builder_add_function (self->builder, name, file, job->name, n_namesakes);
      hl_builder_set_function_suffix (self->builder, function, suffix);
    }
  hl_builder_set_function_extent (self->builder, function, symbol.start, symbol.size);
  g_array_append_val (self->functions, function);
  return function;
}

static guint32
add_real_function (HlPerfNames *self, const Job *job, const Finding *finding)
{
  const HlSourceFrame *frame
      = finding->n_frames > 0 ? &g_array_index (job->frames, HlSourceFrame, finding->first_frame)
                              : &(HlSourceFrame){ 0 };
  const HlSourceFunction *source = frame->function;
  const char *symbol = finding->symbol.name;
  g_autofree char *name = symbol != NULL ? hl_demangle (symbol) ?: g_strdup (symbol) : NULL;
  guint32 function;

  if (name == NULL)
    name = g_strdup_printf ("%s+0x%" G_GINT64_MODIFIER "x", hl_path_get_base (job->object->name),
                            finding->symbol.start);
  function = add_symbol (self, job, name,
                         intern_file (self, (source != NULL ? source->file : NULL) ?: frame->file),
                         source != NULL && source->file != NULL, finding->symbol);

  /* Its inlined copies are the same function, unless this is a piece such as "f.cold". */
  if (source != NULL && symbol != NULL && !g_hash_table_contains (job->functions, source)
      && (g_strcmp0 (source->name, name) == 0 || strchr (symbol, '.') == NULL))
    g_hash_table_insert (job->functions, (gpointer)source, GUINT_TO_POINTER (function));
  return function;
}

static guint32
add_inlined_function (HlPerfNames *self, const Job *job, const HlSourceFunction *source)
{
  gpointer function;

  if (!g_hash_table_lookup_extended (job->functions, source, NULL, &function))
    {
      guint32 name = hl_builder_intern (self->builder, source->name ?: "[unknown]", -1);

      function = GUINT_TO_POINTER (hl_builder_add_function (
          self->builder, name, intern_file (self, source->file), job->name, 0));
      g_hash_table_insert (job->functions, (gpointer)source, function);
    }
  return GPOINTER_TO_UINT (function);
}

static guint32
add_unknown_function (HlPerfNames *self, const Job *job)
{
  guint32 name = hl_builder_intern (self->builder, "[unknown]", -1);
  guint32 function = hl_builder_add_function (self->builder, name, HL_NONE, job->name, 0);

  hl_builder_set_function_other (self->builder, function);
  return function;
}

static void
add_frame (HlPerfNames *self, guint32 function, guint32 file, guint32 line, gboolean is_inlined)
{
  HlFrame frame = { HL_NONE, function, file, line, .is_inlined = is_inlined };

  g_array_append_val (self->frames, frame);
}

static void
add_compiled_frames (HlPerfNames *self, const Job *job, const Finding *finding)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (HlNamedFrame));
  const HlSourceFrame *source = finding->n_frames > 0
                                    ? &g_array_index (job->frames, HlSourceFrame,
                                                      finding->first_frame + finding->n_frames - 1)
                                    : NULL;

  hl_frame_name_add_compiled (self->builder, finding->symbol.name, frames);
  for (guint i = 0; i < frames->len; i++)
    {
      HlNamedFrame named = g_array_index (frames, HlNamedFrame, i);

      if (i + 1 == frames->len && source != NULL && source->file != NULL)
        add_frame (self, named.function, intern_file (self, source->file), source->line,
                   named.is_inlined);
      else
        add_frame (self, named.function, HL_NONE, named.line, named.is_inlined);
    }
}

static void
add_source_frames (HlPerfNames *self, const Job *job, const Finding *finding, guint32 function)
{
  if (finding->n_frames == 0)
    add_frame (self, function, HL_NONE, 0, FALSE);
  for (guint i = 0; i < finding->n_frames; i++)
    {
      const HlSourceFrame *frame
          = &g_array_index (job->frames, HlSourceFrame, finding->first_frame + i);

      add_frame (self, i == 0 ? function : add_inlined_function (self, job, frame->function),
                 intern_file (self, frame->file), frame->line, i > 0);
    }
}

/* Addresses are of one file, so a second build at the same path goes without. */
static void
add_object_file (HlPerfNames *self, Job *job)
{
  const HlPerfObject *object = job->object;
  const char *first = g_hash_table_lookup (self->builds, object->name);

  job->has_addresses = first == NULL || g_str_equal (first, object->build_id ?: "");
  if (first != NULL)
    return;
  g_hash_table_insert (self->builds, g_strdup (object->name), g_strdup (object->build_id ?: ""));
  hl_builder_add_object_file (
      self->builder,
      &(HlObjectFile){
          object->name, object->build_id,
          object->elf != NULL && !g_str_equal (object->path, HL_OWN_VDSO) ? object->path : NULL,
          object->debug_path });
}

/* Go changes to the thread's own stack in some functions. What lies above them in a copy of that
 * stack was left there by earlier calls. SYMBOL may be NULL. */
static HlPerfStart
find_start (const HlPerfNames *self, const Job *job, const char *symbol)
{
  if (job->object->kind == HL_PERF_KERNEL)
    return hl_perf_is_interrupt_entry (symbol) ? HL_PERF_START_ROOT : HL_PERF_START_FOUND;
  if (!self->chains->is_unwound || symbol == NULL || !g_str_has_prefix (symbol, "runtime."))
    return HL_PERF_START_FOUND;
  symbol += strlen ("runtime.");
  if (g_strv_contains (HL_STRV ("systemstack", "systemstack.abi0", "morestack", "morestack.abi0",
                                "asmcgocall", "asmcgocall.abi0"),
                       symbol))
    return HL_PERF_START_GO_SWITCH;
  return g_str_equal (symbol, "mcall") ? HL_PERF_START_ROOT : HL_PERF_START_FOUND;
}

static void
add_places (HlPerfNames *self, Job *job)
{
  g_autoptr (GHashTable) functions = g_hash_table_new (NULL, NULL);
  g_autofree guint32 *reals = g_new (guint32, job->findings->len);
  const Finding *findings = (Finding *)job->findings->data;
  const char *name = job->object->name;
  gboolean is_compiled = name != NULL && hl_object_is_jit (name);

  job->functions = functions;
  job->name = name != NULL
                  ? hl_builder_intern (self->builder, is_compiled ? HL_JIT_OBJECT : name, -1)
                  : HL_NONE;
  if (name != NULL && !is_compiled)
    add_object_file (self, job);
  g_hash_table_remove_all (self->file_names);

  for (guint i = 0; i < job->findings->len; i++)
    if (!findings[i].has_symbol || (is_compiled && findings[i].symbol.name == NULL))
      reals[i] = add_unknown_function (self, job);
    else if (is_compiled)
      reals[i] = HL_NONE;
    else if (i > 0 && findings[i - 1].has_symbol
             && findings[i - 1].symbol.start == findings[i].symbol.start)
      reals[i] = reals[i - 1];
    else
      reals[i] = add_real_function (self, job, &findings[i]);

  for (guint i = 0; i < job->findings->len; i++)
    {
      Place *place = &g_array_index (self->places, Place, findings[i].place);

      *place
          = (Place){ job->has_addresses ? findings[i].address : HL_NO_ADDRESS, self->frames->len, 0,
                     !findings[i].has_symbol, find_start (self, job, findings[i].symbol.name) };
      if (reals[i] == HL_NONE)
        add_compiled_frames (self, job, &findings[i]);
      else
        add_source_frames (self, job, &findings[i], reals[i]);
      if (self->frames->len == place->first_frame)
        add_frame (self, add_unknown_function (self, job), HL_NONE, 0, FALSE);
      place->n_frames = self->frames->len - place->first_frame;
    }
  job->functions = NULL;
}

static const Place *
get_place (const HlPerfNames *self, guint32 stack)
{
  return &g_array_index (self->places, Place, self->chains->stacks.nodes[stack].item);
}

void
hl_perf_names_look_up (HlPerfNames *self,
                       const HlPerfChains *chains,
                       const GPtrArray *objects,
                       GCancellable *cancellable)
{
  g_autofree Job *jobs = g_new0 (Job, objects->len);
  GThreadPool *pool
      = g_thread_pool_new (run_job, cancellable, (int)g_get_num_processors (), FALSE, NULL);

  for (guint32 place = 0; place < chains->places.size; place++)
    {
      HlIndexKey key = chains->places.keys[place];
      Job *job = &jobs[key.first];

      if (job->object == NULL)
        *job = (Job){ g_ptr_array_index (objects, key.first),
                      g_array_new (FALSE, FALSE, sizeof (Finding)),
                      g_array_new (FALSE, FALSE, sizeof (HlSourceFrame)) };
      g_array_append_vals (job->findings, &(Finding){ key.second, place }, 1);
    }
  for (guint i = 0; i < objects->len; i++)
    if (jobs[i].object != NULL)
      g_thread_pool_push (pool, &jobs[i], NULL);
  g_thread_pool_free (pool, FALSE, TRUE);

  self->chains = chains;
  g_array_set_size (self->places, chains->places.size);
  g_array_set_size (self->frames, 0);
  hl_array_grow (g_array_set_size (self->stacks, 0), chains->stacks.size);
  g_byte_array_set_size (self->starts, chains->stacks.size);
  for (guint i = 0; i < objects->len; i++)
    if (jobs[i].object != NULL)
      {
        add_places (self, &jobs[i]);
        g_array_unref (jobs[i].findings);
        g_array_unref (jobs[i].frames);
      }
  for (guint32 i = 0; i < chains->stacks.size; i++)
    {
      HlPerfStart start = get_place (self, i)->start;

      if (start == HL_PERF_START_FOUND)
        start = hl_perf_names_get_start (self, chains->stacks.nodes[i].parent);
      self->starts->data[i] = (guint8)start;
      g_array_index (self->stacks, Stack, i)
          = (Stack){ get_place (self, i)->address, HL_NONE, HL_NONE };
    }
}

HlPerfStart
hl_perf_names_get_start (const HlPerfNames *self, guint32 stack)
{
  return stack != HL_NONE ? self->starts->data[stack] : HL_PERF_START_FOUND;
}

/* Calls within code that has no names would look like a recursion, so they are left out. */
static guint32
get_caller (const HlPerfNames *self, guint32 stack)
{
  const HlStackNode *stacks = self->chains->stacks.nodes;
  const HlIndexKey *places = self->chains->places.keys;
  guint32 caller
      = get_place (self, stack)->start != HL_PERF_START_FOUND ? HL_NONE : stacks[stack].parent;

  while (caller != HL_NONE && get_place (self, stack)->is_unknown
         && get_place (self, caller)->is_unknown
         && places[stacks[caller].item].first == places[stacks[stack].item].first)
    caller = stacks[caller].parent;
  return caller;
}

static guint32
add_frames (HlPerfNames *self, guint32 caller, const Place *place, guint64 address)
{
  for (guint32 i = 0; i < place->n_frames; i++)
    {
      HlFrame frame = g_array_index (self->frames, HlFrame, place->first_frame + i);

      frame.caller = caller;
      frame.address = address;
      caller = hl_builder_add_placed_frame (self->builder, &frame);
    }
  return caller;
}

static guint32
add_callers (HlPerfNames *self, guint32 stack)
{
  GArray *missing = g_array_set_size (self->missing, 0);
  Stack *stacks = (Stack *)self->stacks->data;
  guint32 frame;

  while ((stack = get_caller (self, stack)) != HL_NONE && stacks[stack].as_caller == HL_NONE)
    g_array_append_val (missing, stack);
  frame = stack != HL_NONE ? stacks[stack].as_caller : HL_NONE;
  for (guint i = missing->len; i-- > 0;)
    {
      stack = g_array_index (missing, guint32, i);
      frame = add_frames (self, frame, get_place (self, stack), get_place (self, stack)->address);
      stacks[stack].as_caller = frame;
    }
  return frame;
}

void
hl_perf_names_prefetch (const HlPerfNames *self, guint32 far, guint32 near)
{
  __builtin_prefetch (&g_array_index (self->stacks, Stack, far));
  hl_builder_prefetch_frame (self->builder, g_array_index (self->stacks, Stack, near).as_leaf);
}

void
hl_perf_names_place_group (HlPerfNames *self, guint32 stack, HlSampleGroup *group)
{
  guint32 *leaf = &g_array_index (self->stacks, Stack, stack).as_leaf;

  if (*leaf == HL_NONE)
    *leaf = add_frames (self, add_callers (self, stack), get_place (self, stack), HL_NO_ADDRESS);
  group->stack = *leaf;
  group->address = g_array_index (self->stacks, Stack, stack).address;
}

guint32
hl_perf_names_get_function (HlPerfNames *self, guint32 index, HlPosition *position)
{
  const Place *place = &g_array_index (self->places, Place, index);
  const HlFrame *frames = &g_array_index (self->frames, HlFrame, place->first_frame);

  *position = (HlPosition){ place->address, frames[place->n_frames - 1].file,
                            frames[place->n_frames - 1].line };
  return frames->function;
}
