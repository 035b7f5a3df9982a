/* Decides what a listing shows, reads its functions and files, and says what is amiss. */

#include <glib/gi18n.h>

#include "analysis/source/hl-line-table.h"
#include "analysis/source/hl-listing-private.h"
#include "base/hl-text.h"
#include "analysis/hl-own-code.h"
#include "profile/hl-system-code.h"

#define MOST_UNNAMED_SAMPLES 200000
#define LEAST_UNPLACED_SHARE 0.01

typedef struct
{
  HlListingDraft draft;
  HlFiles *files;
  GCancellable *cancellable;
  HlBinaries *binaries;
  GArray *instructions; /* of the listing's function; may be NULL */
  GError *binary_error; /* why not */
  guint n_costed;       /* functions with a self cost, and the most places that one has it in */
  guint most_spots;
  const char *surviving_file; /* of a function that is gone, if it is listed */
} Maker;

static void
add_notice (HlListing *self, HlRemedy remedy, gboolean is_minor, const char *format, ...)
    G_GNUC_PRINTF (4, 5);

static void
add_notice (HlListing *self, HlRemedy remedy, gboolean is_minor, const char *format, ...)
{
  HlNotice notice = { NULL, remedy, is_minor };
  va_list arguments;

  va_start (arguments, format);
  notice.text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_array_append_val (self->notices, notice);
}

static void
notice_clear (gpointer notice)
{
  g_free (((HlNotice *)notice)->text);
}

static void
add_file_cost (GArray *files, const HlPlace *place, HlCost cost)
{
  HlFileCost fresh = { place->file, cost };

  if (place->line == 0)
    return;
  for (guint i = files->len; i-- > 0;)
    {
      HlFileCost *known = &g_array_index (files, HlFileCost, i);

      if (known->file == place->file)
        {
          known->cost = hl_cost_add (known->cost, cost);
          return;
        }
    }
  g_array_append_val (files, fresh);
}

static int
compare_file_costs (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlFileCost *)b)->cost, ((const HlFileCost *)a)->cost);
}

static void
list_files (GArray *files, const HlFunctionCode *code)
{
  for (guint i = 0; i < code->spots->len; i++)
    add_file_cost (files, &g_array_index (code->spots, HlSpot, i).place,
                   g_array_index (code->spots, HlSpot, i).self);
  for (guint i = 0; i < code->calls->len; i++)
    {
      const HlCallSite *call = &g_array_index (code->calls, HlCallSite, i);

      add_file_cost (files, &call->place, call->is_nested ? 0 : call->cost);
    }
  for (guint i = 0; i < code->branches->len; i++)
    add_file_cost (files, &g_array_index (code->branches, HlBranch, i).place, 0);
  g_array_sort (files, compare_file_costs);
}

static const char *
choose_file (const HlListing *self)
{
  const char *wishes[]
      = { self->options.file, self->projection->functions[self->options.function].home };

  for (guint w = 0; w < G_N_ELEMENTS (wishes); w++)
    for (guint i = 0; wishes[w] != NULL && i < self->files->len; i++)
      if (hl_path_ends_with (g_array_index (self->files, HlFileCost, i).file, wishes[w]))
        return g_array_index (self->files, HlFileCost, i).file;
  return self->files->len > 0 ? g_array_index (self->files, HlFileCost, 0).file : wishes[1];
}

static gboolean
has_addresses (const HlFunctionCode *code)
{
  return hl_places_find (code->spots, HL_NO_ADDRESS) > 0
         || hl_places_find (code->calls, HL_NO_ADDRESS) > 0
         || hl_places_find (code->branches, HL_NO_ADDRESS) > 0;
}

static void
derive_extras (HlListing *self, GCancellable *cancellable)
{
  const HlProfile *profile = self->projection->profile;
  const HlEvent *event;

  if (self->options.extra_event >= profile->n_events)
    return;
  event = self->extra_event = &profile->events[self->options.extra_event];
  if (event->kind != HL_EVENT_RATIO)
    {
      self->extras[0]
          = hl_projection_derive (self->projection, self->options.extra_event, NULL, cancellable);
      return;
    }
  self->extras[0] = hl_projection_derive (self->projection, event->numerator, NULL, cancellable);
  self->extras[1] = hl_projection_derive (self->projection, event->denominator, NULL, cancellable);
}

static void
take_source (HlListing *self, HlSourceText *text)
{
  self->path = text->original ?: text->path;
  if (text->original != NULL)
    add_notice (self, HL_REMEDY_NONE, TRUE,
                _ ("%s has changed since. This is the text that was recorded."),
                hl_path_get_base (self->file));
  hl_source_text_free (self->text);
  self->text = text;
  self->n_source_rows = hl_source_text_count_lines (text);
}

static void
read_source (Maker *maker)
{
  HlListing *self = maker->draft.listing;
  g_autoptr (GError) error = NULL;
  HlSourceText *text;

  if (self->file == NULL)
    {
      add_notice (self, HL_REMEDY_NONE, FALSE, "%s",
                  _ ("The profile does not name the source file of this function."));
      return;
    }
  if (maker->files == NULL)
    return;
  if ((text
       = maker->files->read_source (maker->files, self->projection->profile, self->file, &error))
      == NULL)
    {
      add_notice (self, HL_REMEDY_LOCATE_SOURCE, FALSE, "%s", error->message);
      return;
    }
  take_source (self, text);
}

/* Only if the file is here as it was in the run. Otherwise it holds the newer run's code. */
static void
read_recorded_source (Maker *maker)
{
  HlListing *self = maker->draft.listing;
  const HlProfile *profile = self->projection->profile;
  HlSourceText *text = maker->files != NULL && self->file != NULL
                           ? maker->files->read_source (maker->files, profile, self->file, NULL)
                           : NULL;

  if (text != NULL && text->modified <= profile->modified)
    take_source (self, text);
  else
    g_clear_pointer (&text, hl_source_text_free);
}

static void
check_source (HlListing *self)
{
  guint32 last_line = 0;

  for (guint i = 0; i < self->rows->len; i++)
    last_line = MAX (last_line, ((HlRow *)self->rows->pdata[i])->place.line);

  /* Some interpreters charge a module's end to the line after its last. */
  if (last_line > self->n_source_rows + 1)
    add_notice (
        self, HL_REMEDY_LOCATE_SOURCE, FALSE,
        _ ("%s ends at line %u, but the profile has line %u. Costs may be on the wrong lines."),
        hl_path_get_base (self->file), self->n_source_rows, last_line);
  else if (hl_profile_predates (self->projection->profile, self->text->modified))
    add_notice (self, HL_REMEDY_NONE, FALSE,
                _ ("%s is newer than the profile. Costs may be on the wrong lines."),
                hl_path_get_base (self->file));
}

/* A function opens in its own file, where its hottest line need not be. */
static void
point_to_inlined_file (HlListing *self)
{
  const HlFileCost *files = (const HlFileCost *)self->files->data;

  if (self->files->len > 1 && files[0].file != NULL && files[0].file != self->file
      && files[0].cost > files[1].cost
      && self->file == self->projection->functions[self->options.function].home)
    add_notice (self, HL_REMEDY_SHOW_HOTTEST_FILE, TRUE,
                _ ("More of this function’s cost is on lines of %s."),
                hl_path_get_base (files[0].file));
}

/* FALSE if little of the function's cost is on lines of library code that cannot be placed. */
static gboolean
explain_library_code (HlListing *self)
{
  const HlProjection *projection = self->projection;
  const HlProfile *profile = projection->profile;
  HlCost all = 0, inlined = 0;
  g_autofree char *share = NULL;
  const char *way;

  for (guint i = 0; i < self->files->len; i++)
    {
      const HlFileCost *file = &g_array_index (self->files, HlFileCost, i);

      all = hl_cost_add (all, file->cost);
      inlined = hl_cost_add (
          inlined, hl_projection_is_system_file (projection, file->file) ? file->cost : 0);
    }
  if (hl_share (inlined, all) < LEAST_UNPLACED_SHARE
      || projection->view_options.transforms.inlined != HL_INLINED_OWN
      || hl_function_is_system (&projection->functions[self->options.function])
      || hl_projection_places_inlined_code (projection, self->options.function))
    return FALSE;

  share = hl_format_share (hl_share (inlined, all));
  if (hl_profile_has (profile, HL_HAS_SAMPLES))
    way = hl_profile_get_advice (profile, HL_HAS_INLINED_FRAMES);
  else if (!hl_profile_has (profile, HL_HAS_ADDRESSES))
    way = hl_profile_get_advice (profile, HL_HAS_ADDRESSES);
  else if (projection->base != NULL)
    way = _ ("Placing it takes the binaries of both runs, as they were profiled.");
  else
    way = _ ("Placing it takes the binary as it was profiled, with its debug information.");
  add_notice (self,
              hl_profile_has (profile, HL_HAS_ADDRESSES)
                      && !hl_profile_has (profile, HL_HAS_SAMPLES)
                  ? HL_REMEDY_LOCATE_BINARY
                  : HL_REMEDY_SHOW_HOTTEST_FILE,
              FALSE,
              /* Translators: a percentage, then a sentence of advice */
              _ ("%s of this function’s cost lies in inlined library code, and is on none of its "
                 "own lines. %s"),
              share, way);
  return TRUE;
}

static void
explain_shares (HlListing *self)
{
  const HlProjection *projection = self->projection;
  g_autofree char *share = hl_format_share (
      hl_share (projection->inclusive[self->options.function], projection->total));

  add_notice (self, HL_REMEDY_NONE, TRUE,
              _ ("Shares are of this function with its calls, which is %s of the whole."), share);
}

static void
read_binary (Maker *maker, HlFunctionCode *code)
{
  const HlListing *self = maker->draft.listing;
  const HlProfile *profile = self->projection->profile;
  gboolean is_own = code->function == self->options.function;
  gboolean recovers = hl_profile_can_recover_branches (profile);
  g_autoptr (GArray) instructions = NULL;

  if (hl_profile_has (profile, HL_HAS_BYTECODE) || !(recovers || self->by_address))
    return;
  instructions = hl_binaries_disassemble (maker->binaries, code, self->by_address,
                                          is_own ? &maker->binary_error : NULL);
  if (instructions != NULL && recovers)
    hl_function_code_recover_branches (code, instructions);
  for (guint i = 0; self->by_address && i < code->calls->len; i++)
    {
      HlPlace *place = &g_array_index (code->calls, HlCallSite, i).place;

      place->address = hl_instructions_find_start (instructions, place->address);
    }
  if (is_own)
    maker->instructions = g_steal_pointer (&instructions);
}

static GArray *
list_neighbours (const HlListing *self)
{
  GArray *functions = self->options.whole_file
                          ? hl_projection_list_functions_of_file (self->projection, self->file)
                          : g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = functions->len; i-- > 0;)
    if (g_array_index (functions, guint32, i) == self->options.function)
      g_array_remove_index (functions, i);
  return functions;
}

static guint
count_costed_spots (const HlFunctionCode *code)
{
  guint count = 0;

  for (guint i = 0; i < code->spots->len; i++)
    count += g_array_index (code->spots, HlSpot, i).self > 0;
  return count;
}

static void
add_functions (Maker *maker, HlFunctionCode *own)
{
  HlListing *self = maker->draft.listing;
  const HlProjection *base = self->projection->base;
  g_autoptr (GArray) others = list_neighbours (self);
  const guint32 *functions = (const guint32 *)others->data;
  g_autoptr (HlCodeReader) reader = hl_code_reader_new (self->projection, self->extras, functions,
                                                        others->len, maker->cancellable);
  g_autoptr (HlCodeReader) old_reader
      = base != NULL ? hl_code_reader_new (base, NULL, functions, others->len, maker->cancellable)
                     : NULL;
  g_autoptr (GArray) all = g_array_append_val (g_array_copy (others), own->function);

  read_binary (maker, own);
  maker->draft.totals = self->by_address
                            ? hl_with_calls_new_by_address (self->projection, own->function,
                                                            maker->instructions, maker->cancellable)
                            : hl_with_calls_new (self->projection, all, maker->cancellable);
  if (self->compares)
    maker->draft.base_totals = hl_with_calls_new (base, all, maker->cancellable);

  for (guint i = 0; i <= others->len && !g_cancellable_is_cancelled (maker->cancellable); i++)
    {
      g_autoptr (HlFunctionCode) other
          = i > 0 ? hl_code_reader_take (reader, functions[i - 1]) : NULL;
      HlFunctionCode *code = other != NULL ? other : own;
      g_autoptr (HlFunctionCode) before
          = old_reader != NULL ? hl_code_reader_take (old_reader, code->function) : NULL;

      maker->n_costed += code->spots->len > 0;
      maker->most_spots = MAX (maker->most_spots, count_costed_spots (code));
      if (other != NULL)
        read_binary (maker, code);
      hl_listing_draft_add (&maker->draft, code,
                            code == own && maker->surviving_file != NULL ? NULL : before);
    }
  if (self->compares && self->options.whole_file)
    hl_listing_draft_add_vanished (&maker->draft, all, maker->cancellable);
  if (!self->by_address && self->projection->view_options.transforms.inlined == HL_INLINED_OWN)
    hl_listing_draft_add_inlined (&maker->draft, all, maker->cancellable);
}

static void
explain_binary (Maker *maker)
{
  HlListing *self = maker->draft.listing;
  const HlProfile *profile = self->projection->profile;
  const HlFunction *function = &self->projection->functions[self->options.function];
  HlRemedy remedy = function->object != NULL ? HL_REMEDY_LOCATE_BINARY : HL_REMEDY_NONE;

  if (self->by_address && hl_profile_has (profile, HL_HAS_BYTECODE) && self->files->len == 0)
    add_notice (self, HL_REMEDY_ADD_CLASSES, TRUE, "%s",
                hl_profile_get_advice (profile, HL_HAS_LINES));
  else if (self->by_address && hl_profile_has (profile, HL_HAS_BYTECODE))
    add_notice (self, HL_REMEDY_NONE, TRUE, "%s", _ ("Rows are bytecode indexes."));
  else if (self->by_address && maker->binary_error != NULL)
    add_notice (self, remedy, FALSE, "%s", maker->binary_error->message);
  else if (self->by_address && maker->instructions != NULL)
    {
      const HlBinary *binary = hl_binaries_get (maker->binaries, self->options.function, NULL);

      if (hl_profile_predates (profile, hl_binary_get_modified (binary)))
        add_notice (self, HL_REMEDY_NONE, TRUE,
                    _ ("%s is newer than the profile, but its instructions still fit."),
                    hl_binary_get_name (binary));
    }

  if (!hl_profile_has (profile, HL_HAS_BRANCHES)
      || hl_profile_has (profile, HL_HAS_UNTAKEN_BRANCHES))
    return;
  if (!hl_profile_can_recover_branches (profile))
    add_notice (self, HL_REMEDY_NONE, TRUE, "%s",
                _ ("Branches that never jumped are not recorded, and others may have run more "
                   "often than shown."));
  else if (maker->instructions == NULL)
    add_notice (
        self, self->by_address ? HL_REMEDY_NONE : remedy, TRUE, "%s",
        _ ("Branches that never jumped are not recorded. They show with the profiled binary."));
}

/* Many profilers time whole functions, and their one hot line would be taken for a finding. */
static void
explain_single_lines (const Maker *maker)
{
  HlListing *self = maker->draft.listing;
  const HlProfile *profile = self->projection->profile;

  if (hl_profile_has_caveat (profile, HL_CAVEAT_FIRST_LINES))
    add_notice (self, HL_REMEDY_NONE, TRUE, "%s",
                _ ("Single lines were not measured. Each function has its cost and its calls on "
                   "its first line."));
  else if (maker->most_spots == 1 && (maker->n_costed > 1 || self->first_row != self->last_row)
           && !(profile->features & (HL_HAS_ADDRESSES | HL_HAS_COVERAGE | HL_HAS_ALLOCATIONS))
           && !hl_profile_is_sampled (profile))
    add_notice (self, HL_REMEDY_NONE, TRUE, "%s",
                _ ("Each function has all its self cost on one line. Single lines may not have "
                   "been measured."));
}

static void
explain_comparison (const HlListingDraft *draft)
{
  HlListing *self = draft->listing;

  if (self->by_address)
    add_notice (
        self, HL_REMEDY_NONE, TRUE, "%s",
        _ ("Addresses differ between builds, so changes of cost show only for source lines."));
  if (draft->unaligned->len == 1)
    add_notice (self, HL_REMEDY_NONE, FALSE,
                _ ("The lines of %s differ too much from the older run to be aligned."),
                (const char *)draft->unaligned->pdata[0]);
  else if (draft->unaligned->len > 1)
    add_notice (
        self, HL_REMEDY_NONE, FALSE,
        ngettext ("The lines of %u function differ too much from the older run to be aligned.",
                  "The lines of %u functions differ too much from the older run to be aligned.",
                  draft->unaligned->len),
        draft->unaligned->len);
  if (draft->moves == HL_MOVES_BY_TEXT)
    add_notice (self, HL_REMEDY_NONE, TRUE, "%s",
                _ ("Lines moved since the older run. They were aligned with its source file."));
  else if (draft->moves == HL_MOVES_BY_COSTS)
    add_notice (self, HL_REMEDY_NONE, TRUE, "%s",
                _ ("Lines moved since the older run. They were aligned by their costs and calls."));
}

/* For a function whose costs have no lines, as in minified code. */
static void
open_at_definition (Maker *maker, const HlFunction *function)
{
  HlListing *self = maker->draft.listing;
  HlRow *row = hl_listing_draft_get_row (
      &maker->draft, &(HlPlace){ function->file, function->line, HL_NO_ADDRESS });

  if (row == NULL)
    return;
  row->function = self->options.function;
  row->flags |= HL_ROW_SELECTED;
  add_notice (self, HL_REMEDY_NONE, TRUE, "%s",
              _ ("The profile cannot tell on which of this function’s lines its cost lies."));
}

static void
fill (Maker *maker, gboolean is_vanished)
{
  HlListing *self = maker->draft.listing;
  const HlProjection *projection = self->projection;
  g_autoptr (HlCodeReader) reader
      = hl_code_reader_new (projection, self->extras, NULL, 0, maker->cancellable);
  g_autoptr (HlFunctionCode) code = hl_code_reader_take (reader, self->options.function);
  const HlFunction *function = &projection->functions[self->options.function];
  gboolean has_only_definition;

  list_files (self->files, code);
  has_only_definition = self->files->len == 0 && !has_addresses (code) && function->file != NULL
                        && function->line > 0;
  if (has_only_definition)
    g_array_append_vals (self->files, &(HlFileCost){ function->file, 0 }, 1);
  if (maker->surviving_file != NULL)
    g_array_append_vals (self->files, &(HlFileCost){ maker->surviving_file, 0 }, 1);
  self->file = self->options.file = choose_file (self);
  self->by_address = (self->options.machine_code || self->files->len == 0) && has_addresses (code);
  self->compares = projection->base != NULL && !self->by_address;
  self->options.of_function &= projection->base == NULL;
  self->options.whole_file
      &= !self->by_address && !self->options.of_function && !is_vanished && self->files->len > 0
         && self->file != NULL
         && self->file == (maker->surviving_file ?: projection->functions[code->function].home);
  if (!self->by_address && self->files->len == 0)
    return;

  if (is_vanished)
    add_notice (self, HL_REMEDY_NONE, FALSE, "%s",
                hl_profile_is_sampled (projection->profile)
                    ? _ ("Only the older run has samples of this function. These are its lines and "
                         "costs of that time.")
                    : _ ("This function is only in the older run. These are its lines and costs of "
                         "that time."));
  else if (maker->surviving_file != NULL)
    add_notice (
        self, HL_REMEDY_NONE, TRUE, "%s",
        _ ("This function is only in the older run. Its lines may now be inlined into others."));
  if (!self->by_address)
    (is_vanished ? read_recorded_source : read_source) (maker);
  add_functions (maker, code);
  if (has_only_definition)
    open_at_definition (maker, function);

  if (self->by_address)
    hl_listing_draft_lay_out_addresses (&maker->draft, maker->instructions);
  else
    hl_listing_draft_lay_out_lines (&maker->draft);
  if (!self->by_address && !is_vanished && !hl_listing_add_remarks (self))
    add_notice (self, HL_REMEDY_NONE, TRUE, "%s",
                _ ("The compiler’s remarks on files that were edited since are left out."));
  hl_listing_finish (self, self->by_address ? maker->instructions : NULL);

  if (self->path != NULL)
    check_source (self);
  if (!self->by_address && !explain_library_code (self))
    point_to_inlined_file (self);
  if (self->options.of_function)
    explain_shares (self);
  if (!self->by_address && code->calls->len > 0
      && hl_profile_has_caveat (projection->profile, HL_CAVEAT_RETURN_LINES))
    add_notice (
        self, HL_REMEDY_NONE, TRUE, "%s",
        _ ("The profile tells where calls return to. A call may stand on the line after its own."));
  explain_single_lines (maker);
  if (projection->base != NULL)
    explain_comparison (&maker->draft);
  if (!is_vanished)
    explain_binary (maker);
}

/* A built-in function has no source, so its listing is that of the line that calls it most. */
static void
fill_for_built_in (Maker *maker)
{
  HlListing *self = maker->draft.listing;
  const HlProjection *projection = self->projection;
  guint32 built_in = self->options.function;
  const HlArc *costliest = NULL;
  HlCost most = 0;

  for (guint32 i = projection->first_caller[built_in]; i < projection->first_caller[built_in + 1];
       i++)
    {
      const HlArc *arc = &projection->arcs[projection->caller_arcs[i]];

      if (!hl_function_is_built_in (&projection->functions[arc->caller])
          && (costliest == NULL || arc->cost > costliest->cost))
        costliest = arc;
    }
  add_notice (self, HL_REMEDY_NONE, FALSE,
              costliest != NULL
                  ? _ ("%s is built in. This is the line whose calls to it cost most.")
                  : _ ("%s is built in, and has no source."),
              projection->functions[built_in].name);
  if (costliest == NULL)
    return;

  self->options.function = costliest->caller;
  self->options.file = NULL;
  fill (maker, FALSE);
  for (guint i = 0; i < self->rows->len; i++)
    {
      const HlRow *row = self->rows->pdata[i];

      for (guint j = 0; row->notes != NULL && j < row->notes->len; j++)
        {
          const HlNote *note = row->notes->pdata[j];

          if (note->kind == HL_NOTE_CALL && note->call.callee == built_in && note->call.cost >= most
              && (row->flags & HL_ROW_SELECTED))
            {
              most = note->call.cost;
              self->hottest_row = row->index;
            }
        }
    }
}

HlListing *
hl_listing_new (HlProjection *projection,
                const HlListingOptions *options,
                HlFiles *files,
                GCancellable *cancellable)
{
  HlListing *self = g_atomic_rc_box_new0 (HlListing);
  gboolean is_vanished = projection->base != NULL
                         && !(projection->flags[options->function] & HL_FUNCTION_PRESENT)
                         && (projection->base->flags[options->function] & HL_FUNCTION_PRESENT);
  Maker maker = {
    .draft = { .listing = self,
               .best = g_array_new (FALSE, TRUE, sizeof (HlCost)),
               .unaligned = g_ptr_array_new () },
    .files = files,
    .cancellable = cancellable,
  };

  maker.draft.sources = hl_sources_new (projection, files);
  if (is_vanished && options->whole_file && !options->machine_code)
    maker.surviving_file
        = hl_listing_find_surviving_file (projection, options->function, maker.draft.sources);
  is_vanished &= maker.surviving_file == NULL;

  self->owner = hl_projection_ref (projection);
  self->projection = is_vanished ? projection->base : projection;
  if (options->machine_code && !is_vanished
      && hl_profile_has (projection->profile, HL_HAS_INLINED_FRAMES | HL_HAS_ADDRESSES))
    self->projection = self->for_code
        = hl_projection_derive_for_code (projection, options->function, cancellable);
  self->options = *options;
  self->files = g_array_new (FALSE, FALSE, sizeof (HlFileCost));
  self->text = hl_source_text_new ();
  self->rows = g_ptr_array_new_with_free_func (hl_row_free);
  self->arcs = g_array_new (FALSE, FALSE, sizeof (HlJumpArc));
  self->notices = g_array_new (FALSE, FALSE, sizeof (HlNotice));
  g_array_set_clear_func (self->notices, notice_clear);
  maker.binaries = hl_binaries_new (self->projection, is_vanished ? NULL : files);
  if (self->projection != projection)
    {
      hl_sources_free (maker.draft.sources);
      maker.draft.sources = hl_sources_new (self->projection, is_vanished ? NULL : files);
    }

  if (!is_vanished)
    derive_extras (self, cancellable);
  if (!is_vanished && hl_function_is_built_in (&projection->functions[options->function]))
    fill_for_built_in (&maker);
  else if (!options->is_unlimited
           && hl_profile_has_caveat (self->projection->profile, HL_CAVEAT_UNNAMED_CODE)
           && self->projection->n_samples > MOST_UNNAMED_SAMPLES)
    add_notice (self, HL_REMEDY_NONE, FALSE, "%s",
                _ ("Without symbols there are too many addresses to list. Add symbols, choose a "
                   "shorter time, or see them summed in Heat."));
  else
    fill (&maker, is_vanished);

  hl_index_table_clear (&maker.draft.keys);
  g_clear_pointer (&maker.draft.totals, hl_with_calls_free);
  g_clear_pointer (&maker.draft.base_totals, hl_with_calls_free);
  g_array_unref (maker.draft.best);
  g_ptr_array_unref (maker.draft.unaligned);
  g_clear_pointer (&maker.instructions, g_array_unref);
  g_clear_error (&maker.binary_error);
  hl_binaries_free (maker.binaries);
  hl_sources_free (maker.draft.sources);
  return self;
}

HlListing *
hl_listing_ref (HlListing *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
listing_clear (gpointer data)
{
  HlListing *self = data;

  for (guint i = 0; i < HL_N_EXTRA_EVENTS; i++)
    g_clear_pointer (&self->extras[i], hl_projection_unref);
  g_array_unref (self->files);
  hl_source_text_free (self->text);
  g_ptr_array_unref (self->rows);
  g_array_unref (self->arcs);
  g_array_unref (self->notices);
  g_clear_pointer (&self->for_code, hl_projection_unref);
  hl_projection_unref (self->owner);
}

void
hl_listing_unref (HlListing *self)
{
  g_atomic_rc_box_release_full (self, listing_clear);
}
