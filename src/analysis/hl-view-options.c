#include "analysis/hl-view-options.h"

#include <string.h>

#include <glib/gi18n.h>

#include "analysis/hl-thread-match.h"
#include "base/hl-error.h"
#include "profile/hl-programs.h"

static GArray *
copy_indexes (GArray *indexes)
{
  return indexes != NULL ? g_array_copy (indexes) : NULL;
}

static gboolean
indexes_equal (const GArray *a, const GArray *b)
{
  if (a == NULL || b == NULL)
    return a == b;
  return a->len == b->len
         && (a->len == 0 || memcmp (a->data, b->data, a->len * sizeof (guint32)) == 0);
}

static gboolean
is_empty (char **names)
{
  return names == NULL || names[0] == NULL;
}

static gboolean
names_equal (char **a, char **b)
{
  if (is_empty (a) || is_empty (b))
    return is_empty (a) == is_empty (b);
  return g_strv_equal ((const char *const *)a, (const char *const *)b);
}

void
hl_filter_copy (HlFilter *copy, const HlFilter *filter)
{
  *copy = *filter;
  copy->threads = copy_indexes (filter->threads);
  copy->parts = copy_indexes (filter->parts);
}

void
hl_filter_clear (HlFilter *self)
{
  g_clear_pointer (&self->threads, g_array_unref);
  g_clear_pointer (&self->parts, g_array_unref);
}

gboolean
hl_filter_equal (const HlFilter *a, const HlFilter *b)
{
  return a->from == b->from && a->to == b->to && !a->skip_idle == !b->skip_idle
         && g_strcmp0 (a->program, b->program) == 0 && indexes_equal (a->threads, b->threads)
         && indexes_equal (a->parts, b->parts);
}

gboolean
hl_filter_keeps_a_part (const HlFilter *self)
{
  return self->threads != NULL || self->parts != NULL || hl_filter_has_time_range (self);
}

gboolean
hl_filter_has_time_range (const HlFilter *self)
{
  return self->from > 0 || self->to < G_MAXUINT64;
}

gboolean
hl_filter_keeps_program (const HlFilter *self, const HlProfile *profile, const char *executable)
{
  const HlProfiledProgram *program = hl_programs_get (profile, executable);

  if (self->program == NULL)
    return !hl_programs_has_tools (profile) || (program != NULL && program->is_own);
  /* The older of two runs may not tell its programs apart. */
  return g_str_equal (self->program, HL_ALL_PROGRAMS) || profile->n_programs == 0
         || (program != NULL && program->name == self->program);
}

gboolean
hl_filter_keeps_thread (const HlFilter *self, const HlProfile *profile, guint32 thread)
{
  if (thread != HL_NONE && self->skip_idle && profile->threads[thread].is_idle)
    return FALSE;
  if (thread != HL_NONE && hl_profile_has (profile, HL_HAS_SAMPLES)
      && !hl_filter_keeps_program (self, profile, profile->threads[thread].executable))
    return FALSE;
  if (self->threads == NULL)
    return TRUE;

  for (guint i = 0; i < self->threads->len; i++)
    if (g_array_index (self->threads, guint32, i) == thread)
      return TRUE;
  return FALSE;
}

void
hl_filter_translate (HlFilter *copy,
                     const HlFilter *filter,
                     const HlProfile *from,
                     const HlProfile *to)
{
  g_autoptr (HlThreadMatch) match = filter->threads != NULL ? hl_thread_match_new (from, to) : NULL;

  hl_filter_copy (copy, filter);

  for (guint i = copy->threads != NULL ? copy->threads->len : 0; i-- > 0;)
    {
      guint32 *thread = &g_array_index (copy->threads, guint32, i);

      if (*thread < from->n_threads && from != to)
        *thread = hl_profile_find_thread (
            to, hl_thread_match_get_thread (match, from->threads[*thread].name));
      if (*thread >= to->n_threads)
        g_array_remove_index (copy->threads, i);
    }
  for (guint i = copy->parts != NULL ? copy->parts->len : 0; i-- > 0;)
    if (g_array_index (copy->parts, guint32, i) >= to->n_parts)
      g_array_remove_index (copy->parts, i);
}

const char *
hl_inlined_get_name (HlInlined inlined)
{
  return inlined == HL_INLINED_OWN ? "own" : inlined == HL_INLINED_ALL ? "all" : "none";
}

gboolean
hl_inlined_parse (const char *name, HlInlined *inlined)
{
  for (HlInlined each = HL_INLINED_OWN; each <= HL_INLINED_NONE; each++)
    if (g_str_equal (name, hl_inlined_get_name (each)))
      {
        *inlined = each;
        return TRUE;
      }
  return FALSE;
}

void
hl_transforms_copy (HlTransforms *copy, const HlTransforms *transforms)
{
  *copy = *transforms;
  copy->hidden_functions = g_strdupv (transforms->hidden_functions);
  copy->hidden_objects = g_strdupv (transforms->hidden_objects);
  hl_ownership_copy (&copy->ownership, &transforms->ownership);
  copy->focused = g_strdupv (transforms->focused);
  copy->dropped = g_strdupv (transforms->dropped);
}

void
hl_transforms_clear (HlTransforms *self)
{
  g_clear_pointer (&self->hidden_functions, g_strfreev);
  g_clear_pointer (&self->hidden_objects, g_strfreev);
  hl_ownership_clear (&self->ownership);
  g_clear_pointer (&self->focused, g_strfreev);
  g_clear_pointer (&self->dropped, g_strfreev);
}

gboolean
hl_transforms_equal (const HlTransforms *a, const HlTransforms *b)
{
  return !a->merge_contexts == !b->merge_contexts && !a->hide_system == !b->hide_system
         && a->inlined == b->inlined && names_equal (a->hidden_functions, b->hidden_functions)
         && names_equal (a->hidden_objects, b->hidden_objects)
         && names_equal (a->ownership.own, b->ownership.own)
         && names_equal (a->ownership.libraries, b->ownership.libraries)
         && names_equal (a->focused, b->focused) && names_equal (a->dropped, b->dropped)
         && !a->collapse_recursion == !b->collapse_recursion;
}

gboolean
hl_transforms_hides_any (const HlTransforms *self)
{
  return self->hide_system || !is_empty (self->hidden_functions)
         || !is_empty (self->hidden_objects);
}

gboolean
hl_transforms_drops_samples (const HlTransforms *self)
{
  return !is_empty (self->focused) || !is_empty (self->dropped);
}

gboolean
hl_transforms_needs_stacks (const HlTransforms *self)
{
  return self->collapse_recursion || hl_transforms_drops_samples (self);
}

gboolean
hl_profile_check_stacks (const HlProfile *profile, GError **error)
{
  if (hl_profile_has (profile, HL_HAS_SAMPLES | HL_HAS_FULL_STACKS))
    return TRUE;
  g_set_error (error, HL_ERROR, HL_ERROR_USAGE,
               _ ("%s has no whole stacks, so to focus, drop or collapse recursion would give only "
                  "guesses. %s"),
               profile->name,
               hl_profile_has (profile, HL_HAS_UNREAD_STACKS) ? _ ("They have not been read yet.")
               : hl_profile_has_advice (profile, HL_HAS_FULL_STACKS)
                   ? hl_profile_get_advice (profile, HL_HAS_FULL_STACKS)
                   : _ ("Record with a sampler, such as “perf record -g --user-callchains”."));
  return FALSE;
}

void
hl_view_options_copy (HlViewOptions *copy, const HlViewOptions *view_options)
{
  *copy = *view_options;
  hl_filter_copy (&copy->filter, &view_options->filter);
  hl_transforms_copy (&copy->transforms, &view_options->transforms);
  copy->baseline = NULL;
  hl_view_options_set_baseline (copy, view_options->baseline);
  if (view_options->files != NULL)
    view_options->files->ref (view_options->files);
}

void
hl_view_options_set_baseline (HlViewOptions *self, const HlFilter *baseline)
{
  g_autofree HlFilter *old = self->baseline;

  self->baseline = baseline != NULL ? g_new (HlFilter, 1) : NULL;
  if (baseline != NULL)
    hl_filter_copy (self->baseline, baseline);
  if (old != NULL)
    hl_filter_clear (old);
}

void
hl_view_options_set_files (HlViewOptions *self, HlFiles *files)
{
  HlFiles *old = self->files;

  self->files = files != NULL ? files->ref (files) : NULL;
  if (old != NULL)
    old->unref (old);
}

void
hl_view_options_clear (HlViewOptions *self)
{
  hl_filter_clear (&self->filter);
  hl_transforms_clear (&self->transforms);
  hl_view_options_set_baseline (self, NULL);
  hl_view_options_set_files (self, NULL);
}
