#include "model/hl-session.h"

#include <glib/gstdio.h>

#include "model/hl-file-watch.h"
#include "model/hl-job.h"
#include "model/hl-loader.h"
#include "model/hl-open-plan.h"
#include "model/hl-settings.h"

/* Below this size, even of compressed files, stacks take no noticeable time. */
#define LEAST_BYTES_FOR_TWO_READINGS (1 << 20)

enum
{
  AFTER,
  BEFORE,
  N_SIDES
};

/* A run that is on its way to the selection. Without a recipe there is none; without a document it
 * is yet to be read. */
typedef struct
{
  HlRecipe *recipe;
  HlDocument *document;
  HlFileWatch *watch;
  HlLoader *loader;
} Side;

struct _HlSession
{
  GObject parent_instance;

  HlSelection *selection;
  GSettings *settings;
  HlFileWatch *watches[N_SIDES]; /* of the selection's documents */
  Side next[N_SIDES];
  GCancellable *cancellable;
  HlJob siblings_job;
  HlJob stacks_job;
  GError *error;
};

G_DEFINE_FINAL_TYPE (HlSession, hl_session, G_TYPE_OBJECT)

static void follow_with_stacks (HlSession *self);

static guint changed_signal;
static guint opened_signal;

static void
emit_changed (HlSession *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
clear_sides (Side *sides)
{
  for (Side *side = sides; side < sides + N_SIDES; side++)
    {
      g_clear_pointer (&side->recipe, hl_recipe_free);
      g_clear_object (&side->document);
      g_clear_object (&side->watch);
      g_clear_object (&side->loader);
    }
}

/* A side that is to be read. RECIPE may be NULL. */
static Side
plan_side (const HlRecipe *recipe)
{
  return (Side){ .recipe = recipe != NULL ? hl_recipe_copy (recipe) : NULL };
}

static HlDocument *
get_shown (HlSession *self, int side)
{
  return (side == AFTER ? hl_selection_get_document : hl_selection_get_base) (self->selection);
}

/* A side that stays as the selection has it. */
static Side
keep_shown (HlSession *self, int side)
{
  HlDocument *document = get_shown (self, side);
  Side kept = plan_side (hl_document_get_recipe (document));

  kept.document = g_object_ref (document);
  g_set_object (&kept.watch, self->watches[side]);
  return kept;
}

/* Whether the next sides are read, so that the selection is projecting them. */
static gboolean
is_read (HlSession *self)
{
  return self->next[AFTER].document != NULL
         && (self->next[BEFORE].recipe == NULL || self->next[BEFORE].document != NULL);
}

static void
drop_next (HlSession *self)
{
  hl_job_cancel (&self->siblings_job);
  g_cancellable_cancel (self->cancellable);
  g_clear_object (&self->cancellable);
  clear_sides (self->next);
}

static void
stop_reading (HlSession *self)
{
  gboolean was_read = is_read (self);

  drop_next (self);
  if (was_read)
    hl_selection_set_documents (self->selection, get_shown (self, AFTER), get_shown (self, BEFORE));
}

static void
hand_over_when_read (HlSession *self)
{
  if (is_read (self))
    hl_selection_set_documents (self->selection, self->next[AFTER].document,
                                self->next[BEFORE].document);
}

/* A file that holds a comparison opens as one. */
static void
add_own_base (HlSession *self)
{
  Side *after = &self->next[AFTER], *before = &self->next[BEFORE];

  if (before->recipe != NULL || self->watches[AFTER] != NULL
      || (before->document = hl_document_new_for_base (after->document)) == NULL)
    return;
  before->recipe = hl_recipe_copy (hl_document_get_recipe (before->document));
  before->watch = g_object_ref (after->watch);
}

static void
on_loaded (GObject *loader, GAsyncResult *result, gpointer data)
{
  g_autoptr (HlSession) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (HlDocument) document = hl_loader_load_finish (HL_LOADER (loader), result, &error);
  Side *side = &self->next[self->next[AFTER].loader == HL_LOADER (loader) ? AFTER : BEFORE];

  if (side->loader != HL_LOADER (loader))
    return;
  if (document == NULL)
    {
      stop_reading (self);
      follow_with_stacks (self);
      hl_session_set_error (self, error);
      return;
    }
  side->document = g_steal_pointer (&document);
  add_own_base (self);
  hand_over_when_read (self);
}

/* A pipe cannot be read again. */
static gboolean
is_worth_two_readings (const HlRecipe *recipe)
{
  guint64 size = 0;
  GStatBuf status;

  for (char **path = recipe->paths; *path != NULL; path++)
    if (g_stat (*path, &status) != 0 || !S_ISREG (status.st_mode))
      return FALSE;
    else
      size += (guint64)status.st_size;
  return size >= LEAST_BYTES_FOR_TWO_READINGS;
}

static void
read_side (HlSession *self, Side *side)
{
  /* Once a profile is shown, a focus may need the stacks. */
  side->recipe->skips_stacks
      = get_shown (self, AFTER) == NULL && is_worth_two_readings (side->recipe);
  g_strfreev (side->recipe->options.formulas);
  side->recipe->options.formulas = g_settings_get_strv (self->settings, "derived-events");
  g_strfreev (side->recipe->options.source_dirs);
  side->recipe->options.source_dirs = g_settings_get_strv (self->settings, "source-dirs");
  side->loader = hl_loader_new (side->recipe);
  g_signal_connect_object (side->loader, "notify::fraction", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  hl_loader_load_async (side->loader, self->cancellable, on_loaded, g_object_ref (self));

  side->watch = hl_file_watch_new (side->recipe);
  g_signal_connect_object (side->watch, "changed", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
}

/* Takes over both sides. */
static void
start (HlSession *self, Side after, Side before)
{
  stop_reading (self);
  g_clear_error (&self->error);
  self->cancellable = g_cancellable_new ();
  self->next[AFTER] = after;
  self->next[BEFORE] = before;
  for (Side *side = self->next; side < self->next + N_SIDES; side++)
    if (side->recipe != NULL && side->document == NULL)
      read_side (self, side);
  hand_over_when_read (self);
  emit_changed (self);
}

static void
free_sides (gpointer sides)
{
  clear_sides (sides);
  g_free (sides);
}

static gpointer
read_stacks (gpointer input, GCancellable *cancellable, GError **error)
{
  const Side *wanted = input;
  Side *sides = g_new0 (Side, N_SIDES);

  for (int i = 0; i < N_SIDES; i++)
    if (wanted[i].recipe != NULL)
      sides[i].document = hl_document_read (wanted[i].recipe, NULL, NULL, cancellable, NULL);
  return sides;
}

/* What is being opened meanwhile goes first, and asks for stacks again once it is shown. */
static void
show_stacks (gpointer owner, gpointer result, const GError *error)
{
  HlSession *self = owner;
  Side *read = result;

  if (self->next[AFTER].recipe == NULL && (read[AFTER].document ?: read[BEFORE].document) != NULL)
    {
      for (int i = 0; i < N_SIDES && get_shown (self, i) != NULL; i++)
        {
          self->next[i] = keep_shown (self, i);
          if (read[i].document != NULL)
            g_set_object (&self->next[i].document, read[i].document);
        }
      hand_over_when_read (self);
    }
  free_sides (read);
}

/* Large files open on their sums, and are then read again in the background. */
static void
follow_with_stacks (HlSession *self)
{
  static const HlJobKind kind = { read_stacks, show_stacks, free_sides, free_sides };
  Side *sides = g_new0 (Side, N_SIDES);

  hl_job_cancel (&self->stacks_job);
  for (int i = 0; i < N_SIDES && get_shown (self, i) != NULL; i++)
    if (hl_profile_has (hl_document_get_profile (get_shown (self, i)), HL_HAS_UNREAD_STACKS))
      {
        sides[i].recipe = hl_recipe_copy (hl_document_get_recipe (get_shown (self, i)));
        sides[i].recipe->skips_stacks = FALSE;
      }
  if (sides[AFTER].recipe != NULL || sides[BEFORE].recipe != NULL)
    hl_job_start (&self->stacks_job, &kind, self, sides);
  else
    g_free (sides);
}

static void
on_selection_changed (HlSession *self, HlChanges changes)
{
  gboolean is_first = self->watches[AFTER] == NULL;

  if (!is_read (self) || get_shown (self, AFTER) != self->next[AFTER].document
      || get_shown (self, BEFORE) != self->next[BEFORE].document)
    return;

  for (int i = 0; i < N_SIDES; i++)
    g_set_object (&self->watches[i], self->next[i].watch);
  clear_sides (self->next);
  follow_with_stacks (self);
  if (is_first)
    g_signal_emit (self, opened_signal, 0);
  emit_changed (self);
}

static void
on_selection_failed (HlSession *self, const GError *error)
{
  if (is_read (self))
    drop_next (self);
  hl_session_set_error (self, error);
}

/* The recipe that the user asked for last, or NULL. */
static const HlRecipe *
get_wanted (HlSession *self, int side)
{
  if (self->next[AFTER].recipe != NULL)
    return self->next[side].recipe;
  return get_shown (self, side) != NULL ? hl_document_get_recipe (get_shown (self, side)) : NULL;
}

static void
on_formulas_changed (HlSession *self)
{
  if (get_wanted (self, AFTER) != NULL)
    start (self, plan_side (get_wanted (self, AFTER)), plan_side (get_wanted (self, BEFORE)));
}

static gpointer
find_siblings (gpointer input, GCancellable *cancellable, GError **error)
{
  const Side *old = input;
  Side *sides = g_new (Side, N_SIDES);

  for (int i = 0; i < N_SIDES; i++)
    {
      sides[i] = plan_side (old[i].recipe);
      if (sides[i].recipe != NULL)
        {
          g_strfreev (sides[i].recipe->paths);
          sides[i].recipe->paths
              = hl_formats_add_siblings ((const char *const *)old[i].recipe->paths);
        }
    }
  return sides;
}

static void
start_with_siblings (gpointer self, gpointer result, const GError *error)
{
  g_autofree Side *sides = result;

  start (self, sides[AFTER], sides[BEFORE]);
}

static void
hl_session_dispose (GObject *object)
{
  HlSession *self = HL_SESSION (object);

  if (self->selection != NULL)
    hl_session_close (self);
  g_clear_object (&self->selection);
  g_clear_object (&self->settings);
  G_OBJECT_CLASS (hl_session_parent_class)->dispose (object);
}

static void
hl_session_class_init (HlSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = hl_session_dispose;
  changed_signal = g_signal_new ("changed", HL_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  opened_signal = g_signal_new ("opened", HL_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void
hl_session_init (HlSession *self)
{
  self->selection = hl_selection_new ();
  self->settings = hl_settings_new ();
  hl_selection_follow_settings (self->selection, self->settings);
  g_signal_connect_object (self->settings, "changed::derived-events",
                           G_CALLBACK (on_formulas_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->selection, "changed", G_CALLBACK (on_selection_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->selection, "failed", G_CALLBACK (on_selection_failed), self,
                           G_CONNECT_SWAPPED);
}

HlSession *
hl_session_new (void)
{
  return g_object_new (HL_TYPE_SESSION, NULL);
}

HlSelection *
hl_session_get_selection (HlSession *self)
{
  return self->selection;
}

GSettings *
hl_session_get_settings (HlSession *self)
{
  return self->settings;
}

static void
forget (HlSession *self)
{
  hl_job_cancel (&self->stacks_job);
  drop_next (self);
  for (int i = 0; i < N_SIDES; i++)
    g_clear_object (&self->watches[i]);
  g_clear_error (&self->error);
  hl_selection_reset (self->selection);
}

void
hl_session_open (HlSession *self, const HlRecipe *recipe, const HlRecipe *base)
{
  Side after = plan_side (recipe);
  Side before = plan_side (base);

  forget (self);
  start (self, after, before);
}

void
hl_session_replace (HlSession *self, const HlRecipe *recipe, const HlRecipe *base)
{
  start (self, plan_side (recipe), plan_side (base));
}

void
hl_session_close (HlSession *self)
{
  forget (self);
  emit_changed (self);
}

void
hl_session_cancel (HlSession *self)
{
  stop_reading (self);
  follow_with_stacks (self);
  emit_changed (self);
}

void
hl_session_reload (HlSession *self)
{
  static const HlJobKind kind = { find_siblings, start_with_siblings, free_sides, free_sides };
  Side *sides;

  if (get_wanted (self, AFTER) == NULL)
    return;
  sides = g_new (Side, N_SIDES);
  for (int i = 0; i < N_SIDES; i++)
    sides[i] = plan_side (get_wanted (self, i));
  hl_job_start (&self->siblings_job, &kind, self, sides);
}

/* More sources need no reading. */
static Side
extend_side (HlSession *self, int side, const HlRecipe *more)
{
  gboolean is_next = self->next[AFTER].recipe != NULL;
  HlDocument *document = is_next ? self->next[side].document : get_shown (self, side);
  gboolean must_read = more->paths != NULL || more->options.side_files != NULL;
  Side extended = plan_side (get_wanted (self, side));

  if (extended.recipe != NULL)
    hl_recipe_add (extended.recipe, more);
  if (document != NULL && !must_read)
    {
      extended.document = hl_document_new (hl_document_get_profile (document), extended.recipe);
      extended.watch = g_object_ref (is_next ? self->next[side].watch : self->watches[side]);
    }
  return extended;
}

/* One run's side files also serve the other, unless that has its own. It borrows MORE's lists. */
static HlRecipe
get_missing_side_files (const HlRecipe *recipe, const HlRecipe *more)
{
  return (HlRecipe){
    .options.side_files
    = recipe != NULL && recipe->options.side_files == NULL ? more->options.side_files : NULL,
    .source_dirs = more->source_dirs,
  };
}

void
hl_session_add (HlSession *self, const HlRecipe *more)
{
  HlRecipe for_base = get_missing_side_files (get_wanted (self, BEFORE), more);

  g_return_if_fail (get_wanted (self, AFTER) != NULL);
  if (get_wanted (self, BEFORE) != NULL && get_wanted (self, BEFORE)->takes_base)
    for_base.paths = more->paths;
  start (self, extend_side (self, AFTER, more), extend_side (self, BEFORE, &for_base));
}

void
hl_session_compare (HlSession *self, const HlRecipe *other, gboolean is_older)
{
  Side shown, added;
  HlRecipe shared;

  g_return_if_fail (get_shown (self, AFTER) != NULL);
  shown = keep_shown (self, AFTER);
  added = plan_side (other);
  shared = get_missing_side_files (other, hl_document_get_recipe (get_shown (self, AFTER)));
  hl_recipe_add (added.recipe, &shared);
  start (self, is_older ? shown : added, is_older ? added : shown);
}

void
hl_session_swap (HlSession *self)
{
  if (get_shown (self, BEFORE) != NULL)
    start (self, keep_shown (self, BEFORE), keep_shown (self, AFTER));
}

void
hl_session_stop_comparing (HlSession *self)
{
  if (get_shown (self, BEFORE) != NULL)
    start (self, keep_shown (self, AFTER), plan_side (NULL));
}

const HlRecipe *
hl_session_get_recipe (HlSession *self)
{
  return get_shown (self, AFTER) != NULL ? hl_document_get_recipe (get_shown (self, AFTER)) : NULL;
}

const char *
hl_session_get_loading (HlSession *self)
{
  for (const Side *side = self->next; side < self->next + N_SIDES; side++)
    if (side->loader != NULL)
      return side->recipe->paths[0];
  return NULL;
}

double
hl_session_get_fraction (HlSession *self)
{
  double fraction = 1;

  for (const Side *side = self->next; side < self->next + N_SIDES; side++)
    if (side->loader != NULL && side->document == NULL)
      fraction = MIN (fraction, hl_loader_get_fraction (side->loader));
  return fraction;
}

gboolean
hl_session_is_stale (HlSession *self)
{
  for (int i = 0; i < N_SIDES; i++)
    if (self->watches[i] != NULL && hl_file_watch_has_changed (self->watches[i]))
      return TRUE;
  return FALSE;
}

const GError *
hl_session_get_error (HlSession *self)
{
  return self->error;
}

void
hl_session_set_error (HlSession *self, const GError *error)
{
  g_clear_error (&self->error);
  self->error = error != NULL ? g_error_copy (error) : NULL;
  emit_changed (self);
}
