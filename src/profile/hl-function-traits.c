#include "profile/hl-function-traits.h"

#include <string.h>

#include "profile/hl-details.h"
#include "profile/hl-function-names.h"
#include "profile/hl-system-code.h"
#include "profile/hl-short-names.h"

/* The functions whose names agree up to the parameters. */
typedef struct
{
  const char *parameters; /* of the first */
  gsize length;
  gboolean has_several;
} Overloads;

static void
mark_overloads (HlProfile *self)
{
  g_autoptr (HlStringTable) stems = hl_string_table_new ();
  g_autoptr (GArray) sets = g_array_new (FALSE, FALSE, sizeof (Overloads));
  g_autofree guint32 *set_of = g_new (guint32, (gsize)self->n_functions + 1);

  for (guint32 i = 0; i < self->n_functions; i++)
    {
      const HlFunction *function = &self->functions[i];
      const char *open = strchr (function->name, '(');
      const char *end;
      Overloads *set;

      if (open != NULL)
        open = hl_name_find_parameters (
            function->name, MIN (hl_name_get_context_start (function->name), function->base_length),
            &end);
      set_of[i] = HL_NONE;
      if (open == NULL)
        continue;

      set_of[i] = hl_string_table_intern (stems, function->name, (gsize)(open - function->name));
      if (set_of[i] == sets->len)
        g_array_append_vals (sets, &(Overloads){ open, (gsize)(end - open), FALSE }, 1);
      set = &g_array_index (sets, Overloads, set_of[i]);
      set->has_several |= strncmp (open, set->parameters, set->length) != 0;
    }

  for (guint32 i = 0; i < self->n_functions; i++)
    self->functions[i].is_overloaded
        = set_of[i] != HL_NONE && g_array_index (sets, Overloads, set_of[i]).has_several;
}

static void
offer_home (HlFunction *function, const char *file)
{
  if (file != NULL && function->home == function->file && !hl_file_is_system (file))
    function->home = file;
}

static void
offer_place (const HlDetail *detail, gpointer function)
{
  if (detail->place.line > 0)
    offer_home (function, detail->place.file);
}

static void
find_homes_in_frames (HlProfile *self, const guint8 *may_be_inlined)
{
  /* Where inlined code has frames of its own, each function comes with its true file. */
  if (hl_profile_has (self, HL_HAS_INLINED_FRAMES))
    return;

  for (const HlFrame *frame = self->frames; frame < self->frames + self->n_frames; frame++)
    if (may_be_inlined[frame->function])
      offer_home (&self->functions[frame->function], hl_profile_get_string (self, frame->file));

  /* Samples may miss all of a function's own lines, but the C++ library keeps to its names. */
  for (guint32 i = 0; i < self->n_functions; i++)
    if (may_be_inlined[i]
        && (g_str_has_prefix (self->functions[i].home, "/usr/include/c++/")
            || g_str_has_prefix (self->functions[i].home, "/rustc/")))
      self->functions[i].home = NULL;
}

/* Profilers give a function the file of its first instruction, which may be inlined. */
static void
find_homes (HlProfile *self)
{
  g_autofree guint8 *may_be_inlined = g_new (guint8, (gsize)self->n_functions + 1);

  for (guint32 i = 0; i < self->n_functions; i++)
    {
      HlFunction *function = &self->functions[i];

      function->home = function->file;
      may_be_inlined[i]
          = hl_file_is_system (function->file) && !hl_function_has_reserved_name (function);
      if (may_be_inlined[i])
        hl_profile_foreach_detail (self, i, HL_DETAIL_SELF, NULL, offer_place, function);
    }
  if (self->n_frames > 0)
    find_homes_in_frames (self, may_be_inlined);
}

static void
mark_contexts (HlProfile *self)
{
  gboolean has_levels = FALSE;

  for (HlFunction *function = self->functions; function < self->functions + self->n_functions;
       function++)
    {
      const char *context = function->name + hl_name_get_context_start (function->name);
      gsize n_digits = *context != '\0' ? strspn (context + 1, "0123456789") : 0;

      if (*context != '\0')
        self->features |= HL_HAS_CONTEXTS;
      /* A caller without a symbol starts with a digit too. */
      function->is_deeper
          = n_digits > 0 && (context[n_digits + 1] == '\0' || context[n_digits + 1] == '\'');
      has_levels |= function->is_deeper;
    }
  if (!has_levels)
    self->features &= ~HL_HAS_RECURSION_LEVELS;
}

static void
mark_inlined (HlProfile *self)
{
  for (const HlFrame *frame = self->frames; frame < self->frames + self->n_frames; frame++)
    if (frame->is_inlined)
      {
        self->features |= HL_HAS_INLINED_FRAMES;
        self->functions[frame->function].is_inlined = TRUE;
      }
  for (const HlFrame *frame = self->frames; frame < self->frames + self->n_frames; frame++)
    self->functions[frame->function].is_inlined &= frame->is_inlined;
}

void
hl_profile_derive_function_traits (HlProfile *self)
{
  mark_inlined (self);
  if (!hl_profile_has (self, HL_HAS_SAMPLES))
    mark_contexts (self);
  mark_overloads (self);
  find_homes (self);
  self->short_names = hl_short_names_new (self);
}
