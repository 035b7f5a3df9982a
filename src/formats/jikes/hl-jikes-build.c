#include "formats/jikes/hl-jikes-build.h"

typedef struct
{
  const HlJikesCounts *counts;
  HlBuilder *builder;
  guint32 *functions; /* by method */
} Build;

/* The reference that Jikes reads back. It knows loaders by name, or else finds one that works. */
static char *
make_signature (const Build *self, const HlJikesMethod *method)
{
  const HlJavaMethodName *name = &method->name;
  g_autofree char *type = g_strndup (name->type.start, name->type.length);
  g_autofree char *member = g_strndup (name->name.start, name->name.length);
  g_autofree char *descriptor = g_strndup (name->descriptor.start, name->descriptor.length);

  if (method->loader == HL_NONE)
    return g_strdup_printf ("{%s %s %s}", type, member, descriptor);
  return g_strdup_printf ("< %s, %s, %s, %s >",
                          hl_builder_get_string (self->builder, method->loader), type, member,
                          descriptor);
}

static guint32
add_function (const Build *self, guint32 index, guint32 name, gboolean has_namesake)
{
  const HlJikesMethod *method = hl_jikes_counts_get_method (self->counts, index);
  guint32 function = hl_builder_add_function (self->builder, name, method->file, method->loader,
                                              has_namesake ? index : 0);
  g_autofree char *signature = make_signature (self, method);

  hl_builder_set_function_signature (self->builder, function, signature);
  if (method->compiler != NULL)
    hl_builder_set_function_compiler (self->builder, function, method->compiler);

  /* Bridge methods differ from their targets in the result alone. */
  if (has_namesake)
    {
      g_autofree char *result = hl_java_method_name_format_result (&method->name);
      g_autofree char *suffix = g_strconcat (":", result, NULL);

      hl_builder_set_function_suffix (self->builder, function, suffix);
    }
  return function;
}

static void
add_functions (Build *self)
{
  guint32 n_methods = self->counts->methods->len;
  g_autofree guint32 *names = g_new0 (guint32, n_methods);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) shared = g_hash_table_new (NULL, NULL);

  for (guint32 i = 0; i < n_methods; i++)
    {
      const HlJikesMethod *method = hl_jikes_counts_get_method (self->counts, i);
      g_autofree char *name = NULL;

      if (!method->is_counted)
        continue;
      name = hl_java_method_name_format (&method->name);
      names[i] = hl_builder_intern (self->builder, name, -1);
      if (!g_hash_table_add (seen, GUINT_TO_POINTER (names[i])))
        g_hash_table_add (shared, GUINT_TO_POINTER (names[i]));
    }

  for (guint32 i = 0; i < n_methods; i++)
    if (hl_jikes_counts_get_method (self->counts, i)->is_counted)
      self->functions[i] = add_function (
          self, i, names[i], g_hash_table_contains (shared, GUINT_TO_POINTER (names[i])));
}

static HlPosition
get_position (const Build *self, guint32 method, guint32 bci, guint32 line)
{
  return (HlPosition){ bci != HL_NONE ? bci : HL_NO_ADDRESS,
                       hl_jikes_counts_get_method (self->counts, method)->file, line };
}

static HlPosition
get_target (const Build *self, const HlJikesSite *site, guint32 arm)
{
  HlJikesTarget target = { HL_NONE, 0 };

  if (site->first_target != HL_NONE)
    target = g_array_index (self->counts->targets, HlJikesTarget, site->first_target + arm);
  return get_position (self, site->method, target.bci, target.line);
}

static void
add_branch (const Build *self, const HlJikesSite *site, const guint64 *counters)
{
  guint32 function = self->functions[site->method];
  HlPosition position = get_position (self, site->method, site->bci, site->line);
  gboolean is_switch = site->kind == HL_JIKES_SWITCH;
  HlCost executed = 0;

  for (guint32 i = 0; i < site->n_counters; i++)
    executed += counters[i];
  hl_builder_add_cost (self->builder, function, &position, &executed);

  for (guint32 arm = 0; arm < (is_switch ? site->n_counters : 1); arm++)
    {
      HlBranchCounts branch = {
        .kind = is_switch ? HL_DETAIL_ARM : HL_DETAIL_CONDITIONAL,
        .direction = site->kind == HL_JIKES_BACKWARD ? HL_DIRECTION_BACKWARD : HL_DIRECTION_FORWARD,
        .arm = arm,
        .target_function = function,
        .target = get_target (self, site, arm),
        .taken = counters[arm],
        .executed = is_switch ? 0 : executed,
      };

      hl_builder_add_branch (self->builder, function, &position, &branch);
    }
}

static void
add_entry_cost (const Build *self, guint32 method, HlCost cost)
{
  HlPosition entry
      = get_position (self, method, 0, hl_jikes_counts_get_method (self->counts, method)->line);

  hl_builder_add_cost (self->builder, self->functions[method], &entry, &cost);
}

/* A sample sees a callee as it starts, and its caller. */
static void
add_call (const Build *self, const HlJikesSite *site, guint32 callee, HlCost weight)
{
  HlPosition position = get_position (self, site->method, site->bci, site->line);

  hl_builder_add_call (self->builder, self->functions[site->method], &position,
                       self->functions[callee], weight, &weight);
  add_entry_cost (self, callee, weight);
}

static void
add_part (const Build *self, const HlJikesPart *part, guint32 end)
{
  guint32 event = hl_builder_add_event (
      self->builder, part->kind == HL_JIKES_EDGE_COUNTS ? "Branches" : "CallSamples");

  hl_builder_begin_part (self->builder, part->source);
  hl_builder_set_columns (self->builder, &event, 1);

  for (guint32 i = part->first_tally; i < end; i++)
    {
      const HlJikesTally *tally = &g_array_index (self->counts->tallies, HlJikesTally, i);
      const HlJikesSite *site = hl_jikes_counts_get_site (self->counts, tally->site);
      const guint64 *counters
          = &g_array_index (self->counts->counters, guint64, tally->first_counter);

      if (site->kind == HL_JIKES_CALL)
        add_call (self, site, tally->callee, counters[0]);
      else
        add_branch (self, site, counters);
    }
}

/* A method is listed even if nothing of it but its header could be read. */
static void
add_bare_methods (const Build *self)
{
  g_autofree guint8 *is_called = g_new0 (guint8, self->counts->methods->len);

  for (guint i = 0; i < self->counts->tallies->len; i++)
    if (g_array_index (self->counts->tallies, HlJikesTally, i).callee != HL_NONE)
      is_called[g_array_index (self->counts->tallies, HlJikesTally, i).callee] = TRUE;

  for (guint32 i = 0; i < self->counts->methods->len; i++)
    {
      const HlJikesMethod *method = hl_jikes_counts_get_method (self->counts, i);

      if (method->is_counted && method->first_site == HL_NONE && !is_called[i])
        add_entry_cost (self, i, 0);
    }
}

void
hl_jikes_build (const HlJikesCounts *counts, HlBuilder *builder)
{
  g_autofree guint32 *functions = g_new0 (guint32, counts->methods->len);
  const HlJikesPart *parts = (const HlJikesPart *)counts->parts->data;
  Build build = { counts, builder, functions };

  /* Branches come first, whatever the order of the files. */
  if (hl_jikes_counts_has_part (counts, HL_JIKES_EDGE_COUNTS))
    hl_builder_add_event (builder, "Branches");

  add_functions (&build);
  for (guint i = 0; i < counts->parts->len; i++)
    add_part (&build, &parts[i],
              i + 1 < counts->parts->len ? parts[i + 1].first_tally : counts->tallies->len);

  add_bare_methods (&build);
  for (guint i = 0; i < counts->bytecode->len; i++)
    {
      HlBytecode instruction = g_array_index (counts->bytecode, HlBytecode, i);

      instruction.function = functions[instruction.function];
      hl_builder_add_bytecode (builder, &instruction);
    }
}
