#include "profile/hl-builder-private.h"

#include <glib/gi18n.h>

#include "profile/hl-elapsed.h"
#include "profile/hl-function-traits.h"
#include "profile/hl-programs.h"

#define LEAST_FOR_A_THREAD 10000

/* Never NULL, so that the end of an empty one can be computed too. */
static gpointer
steal_array (GArray *array, guint32 *length)
{
  *length = array->len;
  return g_array_steal (array, NULL) ?: g_malloc (1);
}

static char **
steal_strings (GPtrArray *strings)
{
  char **stolen = (char **)g_ptr_array_steal (strings, NULL);

  return stolen != NULL ? stolen : g_new0 (char *, 1);
}

/* By the builder's index, the profile's: HL_NONE for a function that nothing was said of. */
static guint32 *
number_functions (HlBuilder *self)
{
  guint32 n_drafts = self->functions->len;
  guint32 *final = g_new (guint32, n_drafts);
  HlDraftFunction *drafts = (HlDraftFunction *)(gpointer)self->functions->data;

  for (guint32 i = 0; i < n_drafts; i++)
    if (drafts[i].redirect != HL_NONE)
      {
        drafts[i].redirect = hl_builder_follow_redirects (self, i);
        drafts[drafts[i].redirect].is_used |= drafts[i].is_used;
      }
  for (guint32 i = 0; i < n_drafts; i++)
    final[i] = drafts[i].is_used && drafts[i].redirect == HL_NONE ? self->profile->n_functions++
                                                                  : HL_NONE;
  for (guint32 i = 0; i < n_drafts; i++)
    if (drafts[i].redirect != HL_NONE)
      final[i] = final[drafts[i].redirect];
  return final;
}

static const HlFunctionExtras *
get_extras (HlBuilder *self, guint32 function)
{
  static const HlFunctionExtras none = { .start = HL_NO_ADDRESS };
  guint32 extras = hl_builder_get_draft (self, function)->extras;

  return extras == HL_NONE ? &none : &g_array_index (self->extras, HlFunctionExtras, extras);
}

static void
make_functions (HlBuilder *self, const guint32 *final)
{
  HlProfile *profile = self->profile;
  g_autofree guint32 *names = g_new (guint32, self->functions->len);
  guint32 base, file, object;
  gsize base_length;

  for (guint32 i = 0; i < self->functions->len; i++)
    {
      const char *suffix = get_extras (self, i)->suffix;

      hl_builder_get_function (self, i, &names[i], &file, &object);
      if (suffix != NULL)
        {
          g_autofree char *name
              = g_strconcat (hl_builder_get_string (self, names[i]), suffix, NULL);

          names[i] = hl_builder_intern (self, name, -1);
          hl_builder_find_bare_name (self, hl_builder_get_draft (self, i), names[i]);
        }
    }
  hl_string_table_freeze (profile->strings);

  profile->functions = hl_prefault (g_new (HlFunction, (gsize)profile->n_functions + 1),
                                    profile->n_functions * sizeof (HlFunction));
  for (guint32 i = 0; i < self->functions->len; i++)
    {
      const HlFunctionExtras *extras = get_extras (self, i);

      if (final[i] == HL_NONE || hl_builder_get_draft (self, i)->redirect != HL_NONE)
        continue;

      hl_builder_get_function (self, i, &base, &file, &object);
      hl_string_table_get (profile->strings, base, &base_length);
      profile->functions[final[i]] = (HlFunction){
        .name = hl_profile_get_string (profile, names[i]),
        .file = hl_profile_get_string (profile, file),
        .object = hl_profile_get_string (profile, object),
        .signature = extras->signature,
        .compiler = extras->compiler,
        .start = extras->start,
        .size = extras->size,
        .line = extras->line,
        .base_length = (guint32)(extras->base != NULL ? strlen (extras->base) : base_length),
        .is_other = extras->is_other,
        .is_deeper
        = hl_builder_get_draft (self, i)->is_deeper && !hl_profile_has (profile, HL_HAS_SAMPLES),
        .string = names[i],
        .bare_name = hl_builder_get_draft (self, i)->bare_name,
      };
    }
}

void
hl_part_renumber (HlPart *part, const guint32 *functions)
{
  for (guint32 row = 0; row < part->n_selves; row++)
    part->self_functions[row] = functions[part->self_functions[row]];
  for (guint32 row = 0; row < part->n_calls; row++)
    {
      part->calls[row].caller = functions[part->calls[row].caller];
      part->calls[row].callee = functions[part->calls[row].callee];
    }
}

static void
renumber_records (HlProfile *profile, const guint32 *final)
{
  for (guint32 i = 0; i < profile->n_stated; i++)
    profile->stated[i].function = final[profile->stated[i].function];
  for (guint32 i = 0; i < profile->n_bytecode; i++)
    profile->bytecode[i].function = final[profile->bytecode[i].function];
  for (guint32 i = 0; i < profile->n_frames; i++)
    profile->frames[i].function = final[profile->frames[i].function];
}

/* Then no projection has to sort them. */
static void
sort_calls_by_caller (HlPart *part, guint32 n_functions)
{
  g_autofree guint32 *next = hl_new_zeros (guint32, (gsize)n_functions + 1);
  g_autofree HlPartCall *calls = part->calls;
  g_autofree HlCost *costs = part->call_costs;
  gsize width = part->n_columns;

  for (guint32 row = 0; row < part->n_calls; row++)
    next[calls[row].caller + 1]++;
  for (guint32 function = 0; function < n_functions; function++)
    next[function + 1] += next[function];

  part->calls = hl_new_zeros (HlPartCall, part->n_calls);
  part->call_costs = hl_new_zeros (HlCost, part->n_calls * width);
  for (guint32 row = 0; row < part->n_calls; row++)
    {
      guint32 to = next[calls[row].caller]++;

      part->calls[to] = calls[row];
      for (gsize column = 0; column < width; column++)
        part->call_costs[to * width + column] = costs[row * width + column];
    }
}

static void
sort_segments (HlBuilder *self, HlDetailStore *store, const guint32 *final)
{
  guint32 n_functions = self->profile->n_functions;
  guint32 *first = hl_new_zeros (guint32, (gsize)n_functions + 2);

  for (guint i = 0; i < self->segments->len; i++)
    {
      HlSegment *segment = &g_array_index (self->segments, HlSegment, i);

      segment->function = final[segment->function];
      first[segment->function + 2]++;
    }
  for (guint32 function = 0; function < n_functions; function++)
    first[function + 2] += first[function + 1];

  store->segments = hl_prefault (g_new (HlSegment, self->segments->len),
                                 self->segments->len * sizeof (HlSegment));
  for (guint i = 0; i < self->segments->len; i++)
    {
      const HlSegment *segment = &g_array_index (self->segments, HlSegment, i);

      store->segments[first[segment->function + 1]++] = *segment;
    }
  store->first_segment = first;
  g_free (g_array_steal (self->segments, NULL));
}

typedef struct
{
  HlBuilder *builder;
  const guint32 *final;
} Renumbering;

/* It touches nothing that make_functions () does. */
static gpointer
renumber (gpointer data)
{
  const Renumbering *job = data;

  sort_segments (job->builder, job->builder->profile->details, job->final);
  renumber_records (job->builder->profile, job->final);
  return NULL;
}

/* Nothing else that finishes the profile reads the sums. */
static gpointer
renumber_sums (gpointer data)
{
  const Renumbering *job = data;
  const HlProfile *profile = job->builder->profile;

  for (guint32 i = 0; i < profile->n_parts; i++)
    hl_part_renumber (&profile->parts[i], job->final);
  if (profile->n_parts == 1)
    sort_calls_by_caller (profile->parts, profile->n_functions);
  return NULL;
}

/* NULL if it has run already. */
static GThread *
start_renumbering (GThreadFunc func, Renumbering *job)
{
  return job->builder->profile->n_functions >= LEAST_FOR_A_THREAD
             ? g_thread_new ("renumber", func, job)
             : func (job);
}

/* Takes FINAL. */
static void
close_blocks (HlBuilder *self, GArray *blocks, guint32 *final)
{
  g_array_index (blocks, HlDetailBlock, 0)
      = (HlDetailBlock){ g_realloc (self->details.data, self->details.length), NULL, final,
                         self->functions->len };
  for (guint i = 1; i < blocks->len; i++)
    {
      const HlDetailBlock *block = &g_array_index (blocks, HlDetailBlock, i);

      for (guint32 function = 0; function < block->n_functions; function++)
        block->functions[function] = final[block->functions[function]];
    }
}

static void
finish_functions (HlBuilder *self)
{
  guint32 *final = number_functions (self);
  Renumbering job = { self, final };
  GThread *records = start_renumbering (renumber, &job);
  GThread *sums = start_renumbering (renumber_sums, &job);

  hl_builder_tell_namesakes_apart (self);
  make_functions (self, final);
  g_clear_pointer (&records, g_thread_join);
  close_blocks (self, self->profile->details->blocks, final);
  hl_profile_derive_function_traits (self->profile);
  g_clear_pointer (&sums, g_thread_join);
}

static void
list_commands (HlProfile *profile)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GStrvBuilder) commands = g_strv_builder_new ();

  for (const HlPart *part = profile->parts; part < profile->parts + profile->n_parts; part++)
    if (part->command != NULL && g_hash_table_add (seen, (gpointer)part->command))
      g_strv_builder_add (commands, part->command);
  profile->commands = g_strv_builder_end (commands);
  profile->command = profile->commands[0];
}

static void
finish_base (HlBuilder *self)
{
  const HlCaveats shared = HL_CAVEAT_SAMPLED_CALLS | HL_CAVEAT_MISSING_COSTS
                           | HL_CAVEAT_ONLY_CHANGES | HL_CAVEAT_UNCOUNTED_SAMPLES;
  HlProfile *profile = self->profile;
  /* Translators: of a file that holds a comparison; %s is its name. */
  g_autofree char *name = g_strdup_printf (_ ("the older run in %s"), profile->name);
  HlBuilder *base = self->base;
  GHashTableIter advice;
  gpointer feature, text;

  hl_builder_set_format (base, profile->format, profile->title);
  hl_builder_set_name (base, name);
  hl_builder_set_modified (base, profile->modified);
  hl_builder_add_features (base, profile->features & (HL_HAS_FULL_STACKS | HL_HAS_FOLDED_NAMES));
  hl_builder_add_caveats (base, profile->caveats & shared);
  for (guint i = 0; i < self->paths->len; i++)
    hl_builder_add_path (base, self->paths->pdata[i]);
  for (guint i = 0; i < self->events->len; i++)
    {
      const HlEvent *event = hl_builder_get_event (self, i);
      HlEvent *twin = hl_builder_get_event (base, hl_builder_add_event (base, event->name));

      g_free (twin->long_name);
      twin->long_name = g_strdup (event->long_name);
      twin->meaning = event->meaning;
      twin->unit = event->unit;
      twin->unit_scale = event->unit_scale;
    }
  for (guint i = 0; i < self->formulas->len; i++)
    {
      const HlDraftFormula *draft = &g_array_index (self->formulas, HlDraftFormula, i);

      hl_builder_add_formula (base, hl_formula_copy (draft->formula), draft->needs);
    }
  g_hash_table_iter_init (&advice, profile->advice);
  while (g_hash_table_iter_next (&advice, &feature, &text))
    g_hash_table_insert (base->profile->advice, feature, text);
  profile->base = hl_builder_finish (base);
}

/* Stated totals replace those of the calls, so they hold only if each part with calls has them. */
static void
drop_partly_stated_costs (HlProfile *profile)
{
  g_autofree guint8 *states = g_new0 (guint8, profile->n_parts + 1);

  for (guint32 i = 0; i < profile->n_stated; i++)
    states[profile->stated[i].part] = TRUE;
  for (guint32 i = 0; i < profile->n_parts; i++)
    if (!states[i] && profile->parts[i].n_calls > 0)
      {
        profile->n_stated = 0;
        profile->features &= ~HL_HAS_STATED_CALLS;
      }
}

HlProfile *
hl_builder_finish (HlBuilder *self)
{
  HlProfile *profile = self->profile;

  if (self->base != NULL)
    finish_base (self);
  hl_builder_end_part (self);
  hl_tree_table_clear (&self->frame_index);
  if (self->is_capped)
    hl_builder_warn (self,
                     _ ("%s: some calls add up to more than 64 bits can hold, and are shown as the "
                        "largest number"),
                     profile->name);

  if (profile->count_event != HL_NONE)
    self->totals[profile->count_event] = self->n_samples;
  profile->n_recorded = self->events->len;
  profile->totals = g_memdup2 (self->totals, profile->n_recorded * sizeof (HlCost));
  hl_builder_derive_events (self);

  profile->events = steal_array (self->events, &profile->n_events);
  profile->main_event = hl_builder_choose_main_event (self);
  profile->threads = steal_array (self->threads, &profile->n_threads);
  profile->parts = steal_array (self->parts, &profile->n_parts);
  profile->frames = steal_array (self->frames, &profile->n_frames);
  profile->anchors = g_array_steal (self->anchors, NULL);
  profile->tracks = steal_array (self->tracks, &profile->n_tracks);
  profile->state_tracks = steal_array (self->state_tracks, &profile->n_state_tracks);
  profile->object_files = steal_array (self->object_files, &profile->n_object_files);
  profile->stated = steal_array (self->stated, &profile->n_stated);
  profile->bytecode = steal_array (self->bytecode, &profile->n_bytecode);
  profile->paths = steal_strings (self->paths);
  profile->warnings = steal_strings (self->warnings);

  list_commands (profile);
  drop_partly_stated_costs (profile);
  for (guint32 i = 0; i < profile->n_tracks; i++)
    hl_sample_blocks_close (profile->tracks[i].blocks);
  if (hl_profile_has (profile, HL_HAS_SPAN_CALLS))
    profile->caveats &= ~HL_CAVEAT_SAMPLED_CALLS;
  if (profile->n_threads > 0)
    profile->features |= HL_HAS_THREADS;
  hl_profile_add_elapsed (profile);
  hl_events_label (profile->events, profile->n_events);

  finish_functions (self);
  hl_programs_find (profile);

  return g_steal_pointer (&self->profile);
}

void
hl_builder_free (HlBuilder *self)
{
  /* What was read so far is freed as a profile. */
  if (self->profile != NULL)
    hl_profile_unref (hl_builder_finish (self));

  g_clear_pointer (&self->base, hl_builder_free);
  hl_index_table_clear (&self->definitions);
  g_array_unref (self->events);
  g_array_unref (self->formulas);
  g_array_unref (self->threads);
  g_array_unref (self->parts);
  g_ptr_array_unref (self->paths);
  g_ptr_array_unref (self->warnings);
  g_array_unref (self->first_functions);
  hl_index_table_clear (&self->namesake_index);
  g_array_unref (self->namesakes);
  g_array_unref (self->functions);
  g_array_unref (self->extras);
  g_array_unref (self->segments);
  g_array_unref (self->frames);
  g_array_unref (self->anchors);
  g_array_unref (self->tracks);
  g_array_unref (self->state_tracks);
  g_array_unref (self->object_files);
  g_array_unref (self->stated);
  g_array_unref (self->bytecode);
  g_array_unref (self->part.self_functions);
  g_array_unref (self->part.self_costs);
  g_array_unref (self->part.calls);
  g_array_unref (self->part.call_costs);
  g_array_unref (self->part.site_sums);
  g_free (self);
}
