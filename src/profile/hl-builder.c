#include "profile/hl-builder-private.h"

#include <string.h>

#include "base/hl-text.h"
#include "profile/hl-thread-states.h"

static void
clear_formula (gpointer draft)
{
  hl_formula_free (((HlDraftFormula *)draft)->formula);
}

HlBuilder *
hl_builder_new (void)
{
  HlBuilder *self = g_new0 (HlBuilder, 1);

  self->profile = g_atomic_rc_box_new0 (HlProfile);
  self->profile->format = self->profile->title = self->profile->name = "";
  self->profile->count_event = HL_NONE;
  self->profile->strings = hl_string_table_new ();
  self->profile->advice = g_hash_table_new (NULL, NULL);
  self->profile->source_texts = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  self->profile->details = g_new0 (HlDetailStore, 1);
  self->profile->details->blocks
      = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (HlDetailBlock)), 1);

  self->events = g_array_new (FALSE, TRUE, sizeof (HlEvent));
  self->formulas = g_array_new (FALSE, FALSE, sizeof (HlDraftFormula));
  g_array_set_clear_func (self->formulas, clear_formula);
  self->threads = g_array_new (FALSE, FALSE, sizeof (HlThread));
  self->parts = g_array_new (FALSE, FALSE, sizeof (HlPart));
  self->paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->warnings = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  self->first_functions = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->namesakes = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->functions = g_array_new (FALSE, FALSE, sizeof (HlDraftFunction));
  self->extras = g_array_new (FALSE, FALSE, sizeof (HlFunctionExtras));
  self->segments = g_array_new (FALSE, FALSE, sizeof (HlSegment));
  self->frames = g_array_new (FALSE, FALSE, sizeof (HlFrame));
  self->anchors = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->tracks = g_array_new (FALSE, FALSE, sizeof (HlTrack));
  self->state_tracks = g_array_new (FALSE, FALSE, sizeof (HlStateTrack));
  self->stated = g_array_new (FALSE, FALSE, sizeof (HlStatedCosts));
  self->bytecode = g_array_new (FALSE, FALSE, sizeof (HlBytecode));
  self->object_files = g_array_new (FALSE, FALSE, sizeof (HlObjectFile));

  self->part.function = HL_NONE;
  self->part.self_functions = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->part.self_costs = g_array_new (FALSE, TRUE, sizeof (HlCost));
  self->part.calls = g_array_new (FALSE, FALSE, sizeof (HlPartCall));
  self->part.call_costs = g_array_new (FALSE, FALSE, sizeof (HlCost));
  self->part.site_sums = g_array_new (FALSE, TRUE, sizeof (guint64));
  return self;
}

void
hl_builder_set_format (HlBuilder *self, const char *format, const char *title)
{
  self->profile->format = format;
  hl_builder_set_title (self, title);
}

void
hl_builder_set_title (HlBuilder *self, const char *title)
{
  self->profile->title = hl_builder_keep (self, title, -1);
}

void
hl_builder_set_modified (HlBuilder *self, gint64 modified)
{
  self->profile->modified = modified;
}

HlBuilder *
hl_builder_get_base (HlBuilder *self)
{
  if (self->base == NULL)
    self->base = hl_builder_new ();
  return self->base;
}

void
hl_builder_set_name (HlBuilder *self, const char *name)
{
  self->profile->name = hl_builder_keep (self, name, -1);
}

void
hl_builder_add_path (HlBuilder *self, const char *path)
{
  g_ptr_array_add (self->paths, g_strdup (path));
}

void
hl_builder_add_object_file (HlBuilder *self, const HlObjectFile *file)
{
  HlObjectFile kept = {
    hl_builder_keep (self, file->object, -1),
    hl_builder_keep (self, file->build_id, -1),
    hl_builder_keep (self, file->path, -1),
    hl_builder_keep (self, file->debug_path, -1),
  };

  g_array_append_val (self->object_files, kept);
}

void
hl_builder_add_features (HlBuilder *self, HlFeatures features)
{
  self->profile->features |= features;
}

void
hl_builder_add_caveats (HlBuilder *self, HlCaveats caveats)
{
  self->profile->caveats |= caveats;
}

void
hl_builder_add_source_text (HlBuilder *self, const char *file, const char *text)
{
  g_hash_table_insert (self->profile->source_texts, (gpointer)hl_builder_keep (self, file, -1),
                       hl_text_make_valid (text, -1));
}

void
hl_builder_set_side_files (HlBuilder *self, const char *option, const char *advice)
{
  self->profile->side_option = option;
  self->profile->side_advice = advice != NULL ? hl_builder_keep (self, advice, -1) : NULL;
}

void
hl_builder_set_advice (HlBuilder *self, HlFeatures feature, const char *text)
{
  g_hash_table_insert (self->profile->advice, GUINT_TO_POINTER (feature), (gpointer)text);
}

void
hl_builder_warn (HlBuilder *self, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_ptr_array_add (self->warnings, hl_text_make_valid (message, -1));
}

guint32
hl_builder_intern (HlBuilder *self, const char *bytes, gssize length)
{
  return hl_string_table_intern (self->profile->strings, bytes,
                                 length < 0 ? strlen (bytes) : (gsize)length);
}

void
hl_builder_intern_all (HlBuilder *self, HlBatchedString *strings, gsize n_strings)
{
  hl_string_table_intern_all (self->profile->strings, strings, n_strings);
}

guint32
hl_builder_add_placeholder (HlBuilder *self)
{
  return hl_string_table_add_placeholder (self->profile->strings);
}

guint32
hl_builder_get_n_strings (HlBuilder *self)
{
  return hl_string_table_get_size (self->profile->strings);
}

const char *
hl_builder_get_string (HlBuilder *self, guint32 string)
{
  return hl_profile_get_string (self->profile, string);
}

const char *
hl_builder_keep (HlBuilder *self, const char *bytes, gssize length)
{
  g_autofree char *valid = NULL;

  if (bytes == NULL)
    return NULL;
  valid = hl_text_make_valid (bytes, length);
  return hl_builder_get_string (self, hl_builder_intern (self, valid, -1));
}

guint32
hl_builder_find_event (HlBuilder *builder, const char *name)
{
  for (guint32 event = 0; event < builder->events->len; event++)
    if (g_str_equal (hl_builder_get_event (builder, event)->name, name))
      return event;
  return HL_NONE;
}

guint32
hl_builder_add_event (HlBuilder *self, const char *name)
{
  g_autofree char *valid = hl_text_make_valid (*name != '\0' ? name : "???", -1);
  guint32 event = hl_builder_find_event (self, valid);

  if (event != HL_NONE || self->events->len == HL_MAX_EVENTS)
    return event;

  event = self->events->len;

  g_array_set_size (self->events, event + 1);
  hl_event_init (hl_builder_get_event (self, event), valid, HL_EVENT_RECORDED);
  return event;
}

guint32
hl_builder_get_n_events (HlBuilder *self)
{
  return self->events->len;
}

HlEvent *
hl_builder_get_event (HlBuilder *self, guint32 event)
{
  return &g_array_index (self->events, HlEvent, event);
}

void
hl_builder_add_formula (HlBuilder *self, HlFormula *formula, HlFormulaNeeds needs)
{
  HlDraftFormula draft = { formula, needs };
  gboolean is_wanted = self->formulas->len < HL_MAX_EVENTS;

  /* Every part may repeat the definitions. */
  for (guint i = 0; is_wanted && i < self->formulas->len; i++)
    is_wanted = !g_str_equal (g_array_index (self->formulas, HlDraftFormula, i).formula->name,
                              formula->name);

  if (is_wanted)
    g_array_append_val (self->formulas, draft);
  else
    hl_formula_free (formula);
}

guint32
hl_builder_add_thread (HlBuilder *self, const char *name)
{
  HlThread thread = { .name = hl_builder_keep (self, name, -1) };

  g_array_append_val (self->threads, thread);
  return self->threads->len - 1;
}

HlThread *
hl_builder_get_thread (HlBuilder *self, guint32 thread)
{
  return &g_array_index (self->threads, HlThread, thread);
}

HlPart *
hl_builder_get_part (HlBuilder *self, guint32 part)
{
  return &g_array_index (self->parts, HlPart, part);
}

guint32
hl_builder_get_n_parts (HlBuilder *self)
{
  return self->parts->len;
}
