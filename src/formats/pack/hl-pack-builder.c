#include "formats/pack/hl-pack-builder.h"

#include "base/hl-index-table.h"
#include "base/hl-text.h"
#include "profile/hl-restore.h"

/* These promise records, so only the records may declare them. */
#define FOUND_FEATURES                                                                             \
  (HL_HAS_THREADS | HL_HAS_CONTEXTS | HL_HAS_INLINED_FRAMES | HL_HAS_SPAN_CALLS                    \
   | HL_HAS_STATED_CALLS | HL_HAS_THREAD_STATES)
/* Profiles that differ in these cannot be added up. */
#define KIND_FEATURES (HL_HAS_SAMPLES | HL_HAS_SPANS | HL_HAS_THREADS | HL_HAS_COVERAGE)

/* The rows that others refer to by number. */
typedef enum
{
  EVENTS,
  PATHS,
  FUNCTIONS,
  THREADS,
  PARTS,
  FRAMES,
  N_NUMBERED,
} Numbered;

struct _HlPackBuilder
{
  HlBuilder *builder;
  const char *format; /* NULL before the first pack */
  HlFeatures features;
  guint32 count_event;
  gboolean has_main_event;
  HlIndexTable thread_names; /* a thread of several packs is one */
  HlIndexTable functions;    /* and so is a function; gives its variant */
  HlIndexTable bytecode;

  /* Of the pack being read. */
  GArray *indexes[N_NUMBERED]; /* the builder's, of each row */
  HlIndexTable seen;           /* functions and threads, to keep namesakes apart */
  GArray *times_seen;
  guint32 n_columns;
  guint32 track;
  gboolean has_entries;
  gboolean is_of_peak;
  HlCost track_cost;
  HlCost highest;         /* of the steps of its history */
  HlHeapHistory *history; /* of that track, which gets it once it is whole */
  GArray *levels;         /* HlCost, by frame: what is live in that history */
  guint32 state_track;
};

HlPackBuilder *
hl_pack_builder_new (HlBuilder *builder)
{
  HlPackBuilder *self = g_new0 (HlPackBuilder, 1);

  self->builder = builder;
  self->count_event = HL_NONE;
  for (guint i = 0; i < N_NUMBERED; i++)
    self->indexes[i] = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->times_seen = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->levels = g_array_new (FALSE, TRUE, sizeof (HlCost));
  return self;
}

void
hl_pack_builder_free (HlPackBuilder *self)
{
  for (guint i = 0; i < N_NUMBERED; i++)
    g_array_unref (self->indexes[i]);
  hl_index_table_clear (&self->thread_names);
  hl_index_table_clear (&self->functions);
  hl_index_table_clear (&self->bytecode);
  hl_index_table_clear (&self->seen);
  g_array_unref (self->times_seen);
  g_array_unref (self->levels);
  g_free (self);
}

void
hl_pack_builder_end_track (HlPackBuilder *self, gboolean is_whole)
{
  if (self->history != NULL && is_whole && self->history->length > 0
      && self->highest >= self->track_cost)
    hl_builder_restore_history (self->builder, self->track, g_steal_pointer (&self->history));
  g_clear_pointer (&self->history, hl_heap_history_free);
  g_array_set_size (self->levels, 0);
  self->track = HL_NONE;
}

static gboolean
add_row (HlPackBuilder *self, Numbered table, guint32 index)
{
  g_array_append_val (self->indexes[table], index);
  return TRUE;
}

/* Turns the NUMBER of a row into the builder's index. */
static gboolean
look_up (const HlPackBuilder *self, Numbered table, guint32 *number)
{
  if (*number >= self->indexes[table]->len)
    return FALSE;
  *number = g_array_index (self->indexes[table], guint32, *number);
  return TRUE;
}

static gboolean
look_up_any (const HlPackBuilder *self, Numbered table, guint32 *number)
{
  return *number == HL_NONE || look_up (self, table, number);
}

static gboolean
look_up_position (const HlPackBuilder *self, HlPosition *position)
{
  return look_up_any (self, PATHS, &position->file) && position->line <= HL_MAX_SOURCE_LINE;
}

/* How many rows of this pack had the key before. */
static guint32
count_namesakes (HlPackBuilder *self, guint64 first, guint64 second)
{
  guint32 index = hl_index_table_intern (&self->seen, first, second);

  g_array_set_size (self->times_seen, self->seen.size);
  return g_array_index (self->times_seen, guint32, index)++;
}

static const char *
keep (const HlPackBuilder *self, const char *text)
{
  return hl_builder_keep (self->builder, text, -1);
}

static guint32
intern (const HlPackBuilder *self, const char *text)
{
  return text != NULL ? hl_builder_intern (self->builder, keep (self, text), -1) : HL_NONE;
}

static gboolean
has_samples (const HlPackBuilder *self)
{
  return (self->features & HL_HAS_SAMPLES) != 0;
}

static gboolean
has_part (const HlPackBuilder *self)
{
  return self->indexes[PARTS]->len > 0;
}

gboolean
hl_pack_builder_fits (const HlPackBuilder *self, const HlProfileRow *row)
{
  return self->format == NULL
         || (g_strcmp0 (self->format, row->format) == 0
             && !((self->features ^ row->features) & KIND_FEATURES));
}

gboolean
hl_pack_build_profile (HlPackBuilder *self, const HlProfileRow *row)
{
  if (row->format == NULL || row->title == NULL || row->duration == G_MAXUINT64)
    return FALSE;
  self->format = keep (self, row->format);
  self->features = row->features;
  hl_builder_set_format (self->builder, g_intern_string (self->format), row->title);
  hl_builder_add_features (self->builder, row->features & ~FOUND_FEATURES);
  hl_builder_add_caveats (self->builder, row->caveats);
  hl_builder_restore_duration (self->builder, row->duration);
  if (row->lacks != NULL)
    hl_builder_set_side_files (self->builder, NULL, row->lacks);

  for (guint i = 0; i < N_NUMBERED; i++)
    g_array_set_size (self->indexes[i], 0);
  hl_index_table_clear (&self->seen);
  g_array_set_size (self->times_seen, 0);
  self->track = self->state_track = HL_NONE;
  return TRUE;
}

gboolean
hl_pack_build_advice (HlPackBuilder *self, const HlTextRow *row)
{
  if (row->text != NULL)
    hl_builder_set_advice (self->builder, row->feature, g_intern_string (keep (self, row->text)));
  return row->text != NULL;
}

gboolean
hl_pack_build_warnings (HlPackBuilder *self, const HlTextRow *row)
{
  if (row->text != NULL)
    hl_builder_warn (self->builder, "%s", row->text);
  return row->text != NULL;
}

static gboolean
add_formula (HlPackBuilder *self, const HlEvent *event)
{
  g_autofree char *definition = g_strconcat ("x = ", keep (self, event->formula), NULL);
  HlFormula *formula = hl_formula_parse (definition, NULL);

  if (formula == NULL)
    return FALSE;
  g_free (formula->name);
  g_free (formula->long_name);
  formula->name = g_strdup (keep (self, event->name));
  formula->long_name = g_strdup (keep (self, event->long_name));
  hl_builder_add_formula (self->builder, formula, HL_NEEDS_NO_TERM);
  return TRUE;
}

gboolean
hl_pack_build_events (HlPackBuilder *self, const HlEventRow *row)
{
  guint32 n_events = hl_builder_get_n_events (self->builder), index;
  HlEvent *event;

  if (row->event.name == NULL || row->event.unit_scale == 0)
    return FALSE;
  if (row->is_main && !self->has_main_event)
    hl_builder_set_main_event (self->builder, row->event.name);
  self->has_main_event |= row->is_main;
  if (row->event.formula != NULL)
    return add_formula (self, &row->event);

  if ((index = hl_builder_add_event (self->builder, row->event.name)) == HL_NONE)
    return FALSE;
  event = hl_builder_get_event (self->builder, index);
  if (index < n_events)
    return event->unit == row->event.unit && event->unit_scale == row->event.unit_scale
           && row->counts_samples == (index == self->count_event) && add_row (self, EVENTS, index);

  event->meaning = row->event.meaning;
  event->unit = row->event.unit;
  event->unit_scale = row->event.unit_scale;
  if (row->event.long_name != NULL)
    {
      g_free (event->long_name);
      event->long_name
          = *row->event.long_name != '\0' ? hl_text_make_valid (row->event.long_name, -1) : NULL;
    }
  if (row->counts_samples && (!has_samples (self) || self->count_event != HL_NONE))
    return FALSE;
  if (row->counts_samples)
    hl_builder_set_count_event (self->builder, self->count_event = index);
  return add_row (self, EVENTS, index);
}

gboolean
hl_pack_build_paths (HlPackBuilder *self, const HlTextRow *row)
{
  return row->text != NULL && add_row (self, PATHS, intern (self, row->text));
}

gboolean
hl_pack_build_functions (HlPackBuilder *self, const HlFunctionRow *row)
{
  guint32 name = intern (self, row->name), file = row->file, object = row->object, function,
          variant;
  const char *text = hl_builder_get_string (self->builder, name);

  if (text == NULL || !look_up_any (self, PATHS, &file) || !look_up_any (self, PATHS, &object)
      || row->line > HL_MAX_SOURCE_LINE || row->base_length > strlen (text)
      || !g_utf8_validate_len (text, row->base_length, NULL))
    return FALSE;

  variant = hl_index_table_intern (
      &self->functions, row->line,
      count_namesakes (self, hl_pair (name, file), hl_pair (object, row->line)));
  function = hl_builder_add_function (self->builder, name, file, object, variant);
  hl_builder_restore_function (self->builder, function, row->line, row->start, row->size);
  hl_builder_set_function_signature (self->builder, function, row->signature);
  hl_builder_set_function_compiler (self->builder, function, row->compiler);
  if (row->base_length > 0)
    hl_builder_set_function_base (self->builder, function, row->base_length);
  if (row->is_other)
    hl_builder_set_function_other (self->builder, function);
  return add_row (self, FUNCTIONS, function);
}

gboolean
hl_pack_build_threads (HlPackBuilder *self, const HlThread *row)
{
  guint64 names = hl_pair (intern (self, row->name), intern (self, row->process));
  guint32 n_threads = self->thread_names.size, thread;

  if (row->name == NULL || !(self->features & HL_HAS_THREADS))
    return FALSE;
  thread = hl_index_table_intern (&self->thread_names, names,
                                  count_namesakes (self, names, G_MAXUINT64));
  if (thread == n_threads)
    *hl_builder_get_thread (self->builder, hl_builder_add_thread (self->builder, row->name))
        = (HlThread){ .name = keep (self, row->name),
                      .process = keep (self, row->process),
                      .executable = keep (self, row->executable),
                      .is_idle = row->is_idle };
  return add_row (self, THREADS, thread);
}

static gboolean
look_up_columns (const HlPackBuilder *self, const HlPackList *list, guint32 *events)
{
  guint8 is_used[HL_MAX_EVENTS] = { 0 };

  for (guint32 i = 0; i < list->length; i++)
    {
      events[i] = (guint32)MIN (list->numbers[i], HL_NONE);
      if (!look_up (self, EVENTS, &events[i]) || is_used[events[i]]++ > 0)
        return FALSE;
    }
  return TRUE;
}

gboolean
hl_pack_build_parts (HlPackBuilder *self, const HlPartRow *row)
{
  guint32 events[HL_MAX_EVENTS], thread = row->part.thread, index;
  HlPart *part;

  if (row->part.source == NULL || (has_samples (self) && row->events.length > 0)
      || !look_up_any (self, THREADS, &thread) || !look_up_columns (self, &row->events, events))
    return FALSE;

  index = hl_builder_begin_part (self->builder, row->part.source);
  part = hl_builder_get_part (self->builder, index);
  part->command = keep (self, row->part.command);
  part->creator = keep (self, row->part.creator);
  part->executable = keep (self, row->part.executable);
  part->thread = thread;
  part->pid = row->part.pid;
  part->dump = row->part.dump;
  part->has_span = row->part.has_span;
  part->span_start = row->part.span_start;
  part->span_end = row->part.span_end;
  part->repeat = row->part.repeat;
  part->run = row->part.run;
  part->exit_status = row->part.exit_status;
  add_row (self, PARTS, index);
  if (row->runs_with < self->indexes[PARTS]->len)
    part->runs_with = g_array_index (self->indexes[PARTS], guint32, row->runs_with) + 1;
  if ((self->n_columns = row->events.length) > 0)
    hl_builder_set_columns (self->builder, events, self->n_columns);
  return TRUE;
}

gboolean
hl_pack_build_descriptions (HlPackBuilder *self, const HlTextRow *row)
{
  if (!has_part (self) || row->text == NULL)
    return FALSE;
  g_ptr_array_add (
      hl_builder_get_part (self->builder, hl_builder_get_n_parts (self->builder) - 1)->descriptions,
      (gpointer)keep (self, row->text));
  return TRUE;
}

static gboolean
add_branch (HlPackBuilder *self, HlRecordRow *row)
{
  /* A target that is no function of the profile has to be one that the builder drops. */
  if (row->to.target_function == HL_NONE)
    row->to.target_function
        = hl_builder_add_function (self->builder, intern (self, ""), HL_NONE, HL_NONE, HL_NONE);
  hl_builder_add_branch (self->builder, row->function, &row->position, &row->to);
  return TRUE;
}

gboolean
hl_pack_build_records (HlPackBuilder *self, const HlRecordRow *given)
{
  HlRecordRow row = *given;

  if (!has_part (self) || !look_up (self, FUNCTIONS, &row.function)
      || !look_up_position (self, &row.position)
      || !look_up_any (self, FUNCTIONS, &row.to.target_function)
      || !look_up_position (self, &row.to.target))
    return FALSE;
  if (row.to.kind & HL_DETAIL_BRANCHES)
    return add_branch (self, &row);
  if (has_samples (self) || row.costs.length != self->n_columns || self->n_columns == 0)
    return FALSE;
  if (row.to.kind == HL_DETAIL_SELF)
    return hl_builder_add_cost (self->builder, row.function, &row.position, row.costs.numbers);
  if (row.to.target_function == HL_NONE)
    return FALSE;
  hl_builder_add_call (self->builder, row.function, &row.position, row.to.target_function,
                       row.to.taken, row.costs.numbers);
  return TRUE;
}

gboolean
hl_pack_build_stated (HlPackBuilder *self, const HlStatedCosts *row)
{
  guint32 function = row->function;

  if (!has_part (self) || has_samples (self) || !look_up (self, FUNCTIONS, &function))
    return FALSE;
  hl_builder_state_costs (self->builder, function, row->called, row->total);
  return TRUE;
}

gboolean
hl_pack_build_bytecode (HlPackBuilder *self, const HlBytecode *row)
{
  HlBytecode instruction = *row;

  if (!look_up (self, FUNCTIONS, &instruction.function) || row->line > HL_MAX_SOURCE_LINE
      || row->size == 0)
    return FALSE;
  /* An earlier pack may have given it. */
  if (hl_index_table_find (&self->bytecode, instruction.function, row->address) == HL_NONE)
    hl_builder_add_bytecode (self->builder, &instruction);
  hl_index_table_intern (&self->bytecode, instruction.function, row->address);
  return TRUE;
}

gboolean
hl_pack_build_objects (HlPackBuilder *self, const HlObjectFile *row)
{
  hl_builder_add_object_file (
      self->builder,
      &(HlObjectFile){ .object = row->object, .build_id = row->build_id, .path = row->path });
  return TRUE;
}

gboolean
hl_pack_build_frames (HlPackBuilder *self, const HlFrame *row)
{
  HlFrame frame = *row;

  return has_samples (self) && look_up_any (self, FRAMES, &frame.caller)
         && look_up (self, FUNCTIONS, &frame.function) && look_up_any (self, PATHS, &frame.file)
         && frame.line <= HL_MAX_SOURCE_LINE
         && add_row (self, FRAMES, hl_builder_add_placed_frame (self->builder, &frame));
}

gboolean
hl_pack_build_tracks (HlPackBuilder *self, const HlTrack *row)
{
  HlTrack track = *row;

  if (!has_samples (self) || !look_up (self, PARTS, &track.part)
      || !look_up_any (self, THREADS, &track.thread) || !look_up_any (self, EVENTS, &track.event)
      || (track.event != HL_NONE && track.event == self->count_event))
    return FALSE;
  hl_pack_builder_end_track (self, TRUE);
  self->track
      = hl_builder_add_track (self->builder, track.part, track.thread, track.event, track.period);
  self->has_entries = track.has_entries;
  self->is_of_peak
      = track.event != HL_NONE
        && hl_builder_get_event (self->builder, track.event)->meaning == HL_MEANING_PEAK;
  self->track_cost = self->highest = 0;
  if (track.is_timeless)
    hl_builder_set_track_timeless (self->builder, self->track);
  if (track.is_uncounted)
    hl_builder_set_track_uncounted (self->builder, self->track);
  if (track.has_entries)
    hl_builder_set_track_entries (self->builder, self->track);
  return TRUE;
}

gboolean
hl_pack_build_samples (HlPackBuilder *self, const HlSampleGroup *row)
{
  HlSampleGroup group = *row;

  self->track_cost = hl_cost_add (self->track_cost, hl_cost_multiply (group.count, group.weight));
  return self->track != HL_NONE && !(self->has_entries && group.weight > 0)
         && look_up (self, FRAMES, &group.stack)
         && hl_builder_add_samples (self->builder, self->track, &group);
}

gboolean
hl_pack_build_heap (HlPackBuilder *self, const HlHeapHistory *row)
{
  if (self->track == HL_NONE || !self->is_of_peak || self->history != NULL
      || row->length == G_MAXUINT64)
    return FALSE;
  self->history = hl_heap_history_new (row->clock);
  self->history->length = row->length;
  return TRUE;
}

gboolean
hl_pack_build_heap_changes (HlPackBuilder *self, const HlHeapChangeRow *row)
{
  guint32 frame = row->frame;

  if (self->history == NULL || !look_up (self, FRAMES, &frame))
    return FALSE;
  g_array_set_size (self->levels, MAX (self->levels->len, frame + 1));
  if ((g_array_index (self->levels, HlCost, frame) += row->change) > G_MAXINT64)
    return FALSE;
  hl_heap_history_add_change (self->history, frame, row->change);
  if (!row->is_after_peak)
    hl_heap_history_mark_peak (self->history);
  return TRUE;
}

gboolean
hl_pack_build_heap_steps (HlPackBuilder *self, const HlHeapStep *row)
{
  if (self->history == NULL || row->start >= row->end || row->end > self->history->length)
    return FALSE;
  self->highest = MAX (self->highest, row->peak);
  hl_heap_history_end_step (self->history, *row);
  /* The next step may have no change before its peak. */
  hl_heap_history_mark_peak (self->history);
  return TRUE;
}

gboolean
hl_pack_build_state_tracks (HlPackBuilder *self, const HlStateTrack *row)
{
  guint32 part = row->part, thread = row->thread;

  if (!has_samples (self) || !look_up (self, PARTS, &part) || !look_up (self, THREADS, &thread))
    return FALSE;
  self->state_track = hl_builder_add_state_track (self->builder, part, thread);
  return TRUE;
}

gboolean
hl_pack_build_states (HlPackBuilder *self, const HlStateRow *row)
{
  if (self->state_track != HL_NONE)
    hl_builder_add_state (self->builder, self->state_track, row->state, row->start,
                          hl_cost_add (row->start, row->length));
  return self->state_track != HL_NONE;
}
