#include "profile/hl-function-traits.h"

#include <string.h>

#include "base/hl-index-table.h"
#include "profile/hl-details.h"
#include "profile/hl-function-names.h"
#include "profile/hl-program-code.h"
#include "profile/hl-system-code.h"
#include "profile/hl-short-names.h"

/* The functions whose names agree up to the parameters. */
typedef struct
{
  const char *parameters; /* of the first */
  gsize length;
  gboolean has_several;
} Overloads;

/* The set of FUNCTION in SETS (Overloads), which NAMES index; HL_NONE if it has no parameters. */
static guint32
add_overload (const HlFunction *function, HlStringTable *names, GArray *sets)
{
  const char *open = strchr (function->name, '(');
  const char *end;
  Overloads *set;
  guint32 index;

  if (open != NULL)
    open = hl_name_find_parameters (function->name, hl_function_measure_own_name (function), &end);
  if (open == NULL)
    return HL_NONE;
  index = hl_string_table_intern (names, function->name, (gsize)(open - function->name));
  if (index == sets->len)
    g_array_append_vals (sets, &(Overloads){ open, (gsize)(end - open), FALSE }, 1);
  set = &g_array_index (sets, Overloads, index);
  set->has_several |= strncmp (open, set->parameters, set->length) != 0;
  return index;
}

static void
mark_overloads (HlProfile *self)
{
  g_autoptr (HlStringTable) names = hl_string_table_new ();
  g_autoptr (GArray) sets = g_array_new (FALSE, FALSE, sizeof (Overloads));
  /* By bare name: its set plus 2, or 1 for none. */
  g_autofree guint32 *known = g_new0 (guint32, (gsize)hl_string_table_get_size (self->strings) + 1);
  HlFunction *end = self->functions + self->n_functions;

  for (const HlFunction *function = self->functions; function < end; function++)
    if (known[function->bare_name] == 0)
      known[function->bare_name] = add_overload (function, names, sets) + 2;
  for (HlFunction *function = self->functions; function < end; function++)
    function->is_overloaded
        = known[function->bare_name] > 1
          && g_array_index (sets, Overloads, known[function->bare_name] - 2).has_several;
}

/* The search for the homes of FUNCTIONS, which are the profile's or a copy of them. */
typedef struct
{
  const HlProfile *profile;
  const HlOwnership *ownership;
  HlFunction *functions;
  HlFunction *function; /* whose records are being read */
} Homes;

static gboolean
is_system_file (const Homes *self, const char *file)
{
  return hl_ownership_is_system_file (self->ownership, self->profile, file);
}

static void
offer_home (const Homes *self, HlFunction *function, const char *file)
{
  if (file != NULL && function->home == function->file && !is_system_file (self, file))
    function->home = file;
}

static gboolean
is_header (const char *file)
{
  return g_str_has_prefix (strrchr (file, '.') ?: "", ".h");
}

/* Without addresses, records come in no fixed order, so the first must not decide. */
static void
offer_place (const HlDetail *detail, gpointer data)
{
  const Homes *self = data;
  HlFunction *function = self->function;
  const char *file = detail->place.file;

  if (detail->place.line == 0 || file == NULL || file == function->home)
    return;
  if (detail->place.address == HL_NO_ADDRESS && function->home != function->file
      && !is_system_file (self, file)
      && (HL_COMPARE (is_header (file), is_header (function->home))
              ?: strcmp (file, function->home))
             < 0)
    function->home = file;
  offer_home (self, function, file);
}

static void
find_homes_in_frames (const Homes *self, const guint8 *may_be_inlined)
{
  const HlProfile *profile = self->profile;

  /* Where inlined code has frames of its own, each function comes with its true file. Go's
   * compiler gives inlined ones none, but their lines have one. */
  if (hl_profile_has (profile, HL_HAS_INLINED_FRAMES))
    {
      for (guint32 i = 0; i < profile->n_frames; i++)
        if (profile->frames[i].is_inlined
            && self->functions[profile->frames[i].function].home == NULL)
          self->functions[profile->frames[i].function].home
              = hl_profile_get_string (profile, profile->frames[i].file);
      return;
    }

  for (const HlFrame *frame = profile->frames; frame < profile->frames + profile->n_frames; frame++)
    if (may_be_inlined[frame->function])
      offer_home (self, &self->functions[frame->function],
                  hl_profile_get_string (profile, frame->file));

  /* Samples may miss all of a function's own lines, but the C++ library keeps to its names. */
  for (guint32 i = 0; i < profile->n_functions; i++)
    if (may_be_inlined[i]
        && (g_str_has_prefix (self->functions[i].home, "/usr/include/c++/")
            || g_str_has_prefix (self->functions[i].home, "/rustc/")))
      self->functions[i].home = NULL;
}

/* The crate that a Rust function's name starts with. In "<u8 as core::…" that is none. */
static guint64
identify_crate (HlStringTable *crates, const HlFunction *function)
{
  const char *name = function->name + (*function->name == '<');
  gsize length = strcspn (name, ": ");

  return hl_string_table_intern (crates, name, name[length] == ':' ? length : strlen (name));
}

/* A Rust function that ends in a call may have no instruction of its own. Its crate then tells. */
static void
find_homes_by_crate (const Homes *self, const guint8 *may_be_inlined)
{
  g_autoptr (HlStringTable) names = hl_string_table_new ();
  g_auto (HlIndexTable) crates = { 0 };

  for (const HlFunction *function = self->functions;
       function < self->functions + self->profile->n_functions; function++)
    if (function->home != NULL && g_str_has_suffix (function->home, ".rs")
        && !is_system_file (self, function->home) && !hl_function_has_reserved_name (function))
      hl_index_table_intern (&crates, identify_crate (names, function), (guintptr)function->object);
  for (guint32 i = 0; i < self->profile->n_functions; i++)
    {
      HlFunction *function = &self->functions[i];

      if (may_be_inlined[i] && g_str_has_prefix (function->home, "/rustc/")
          && hl_index_table_find (&crates, identify_crate (names, function),
                                  (guintptr)function->object)
                 != HL_NONE)
        function->home = NULL;
    }
}

/* Profilers give a function the file of its first instruction, which may be inlined. */
static void
find_homes (const HlProfile *profile, const HlOwnership *ownership, HlFunction *functions)
{
  g_autofree guint8 *may_be_inlined = g_new (guint8, (gsize)profile->n_functions + 1);
  Homes self = { profile, ownership, functions };
  const char *last_file = NULL;
  gboolean is_system = FALSE, has_rust = FALSE;

  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      HlFunction *function = self.function = &functions[i];

      if (function->file != last_file)
        is_system = is_system_file (&self, last_file = function->file);
      function->home = function->file;
      may_be_inlined[i]
          = is_system && (is_header (function->file) || hl_file_is_system (function->file))
            && (!hl_function_has_reserved_name (function) || hl_function_is_invoker (function));
      if (may_be_inlined[i])
        hl_profile_foreach_detail (profile, i, HL_DETAIL_SELF, NULL, offer_place, &self);
      has_rust |= may_be_inlined[i] && g_str_has_prefix (function->home, "/rustc/");
    }
  if (profile->n_frames > 0)
    find_homes_in_frames (&self, may_be_inlined);
  else if (has_rust)
    find_homes_by_crate (&self, may_be_inlined);
}

HlFunction *
hl_profile_judge_functions (const HlProfile *self, const HlOwnership *ownership)
{
  HlFunction *functions = g_memdup2 (self->functions, self->n_functions * sizeof *functions);

  find_homes (self, ownership, functions);
  for (guint32 i = 0; i < self->n_functions; i++)
    {
      /* Short names go by the homes that were found first. */
      if (hl_file_is_system (functions[i].file))
        functions[i].home = self->functions[i].home;
      functions[i].verdict = hl_ownership_judge (ownership, self, &functions[i]);
    }
  return functions;
}

static void
mark_contexts (HlProfile *self)
{
  gboolean has_levels = FALSE;

  for (HlFunction *function = self->functions; function < self->functions + self->n_functions;
       function++)
    {
      if (function->bare_name != function->string)
        self->features |= HL_HAS_CONTEXTS;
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
  find_homes (self, &(HlOwnership){ 0 }, self->functions);
  hl_profile_find_program_code (self);
  self->short_names = hl_short_names_new (self);
}
