#include "formats/common/hl-call-paths.h"

#include <glib/gi18n.h>

#include "base/hl-memory.h"
#include "base/hl-tree-table.h"

struct _HlCallPaths
{
  GStrv events; /* by name, because builders number them differently */
  guint32 n_events;
  HlTreeTable paths; /* by function, and by the lines of the call and the self costs */
  GArray *sums;      /* of each path: its calls, then its costs */
};

HlCallPaths *
hl_call_paths_new (HlBuilder *builder, const guint32 *events, guint32 n_events)
{
  HlCallPaths *self = g_new0 (HlCallPaths, 1);

  self->events = g_new0 (char *, n_events + 1);
  self->n_events = n_events;
  for (guint32 i = 0; i < n_events; i++)
    self->events[i] = g_strdup (hl_builder_get_event (builder, events[i])->name);
  self->sums = g_array_new (FALSE, FALSE, (n_events + 1) * sizeof (HlCost));
  return self;
}

void
hl_call_paths_free (HlCallPaths *self)
{
  g_strfreev (self->events);
  hl_tree_table_clear (&self->paths);
  g_array_unref (self->sums);
  g_free (self);
}

static HlCost *
get_sums (HlCallPaths *self, guint32 path)
{
  return &g_array_index (self->sums, HlCost, (gsize)path * (self->n_events + 1));
}

guint32
hl_call_paths_enter (HlCallPaths *self,
                     guint32 caller,
                     guint32 call_line,
                     guint32 function,
                     guint32 line,
                     guint32 count)
{
  guint32 path = hl_tree_table_intern (&self->paths, caller, function, hl_pair (call_line, line));

  if (path == self->sums->len)
    memset (hl_array_push_any (self->sums, (self->n_events + 1) * sizeof (HlCost)), 0,
            (self->n_events + 1) * sizeof (HlCost));
  *get_sums (self, path) += caller != HL_NONE ? count : 0;
  return path;
}

HlCost *
hl_call_paths_get_costs (HlCallPaths *self, guint32 path)
{
  return get_sums (self, path) + 1;
}

void
hl_call_paths_renumber (HlCallPaths *self, const guint32 *functions)
{
  for (guint32 path = 0; path < self->paths.size; path++)
    self->paths.keys[path].first = functions[self->paths.keys[path].first];
}

/* By path, the frame of its self costs. A caller has another frame for each line that calls. */
static guint32 *
add_frames (HlCallPaths *self, HlBuilder *builder)
{
  const HlTreeKey *keys = self->paths.keys;
  g_autofree guint32 *callers = g_new (guint32, self->paths.size);
  guint32 *frames = g_new (guint32, self->paths.size);

  for (guint32 path = 0; path < self->paths.size; path++)
    {
      guint32 caller = keys[path].parent;

      callers[path]
          = caller == HL_NONE
                ? HL_NONE
                : hl_builder_add_frame (builder, callers[caller], keys[caller].first, HL_NONE,
                                        (guint32)(keys[path].second >> 32), FALSE);
      frames[path] = hl_builder_add_frame (builder, callers[path], keys[path].first, HL_NONE,
                                           (guint32)keys[path].second, FALSE);
    }
  return frames;
}

static void
add_part (HlCallPaths *self, HlBuilder *builder, guint32 part)
{
  g_autofree guint32 *frames = add_frames (self, builder);
  guint32 thread = hl_builder_get_part (builder, part)->thread;

  for (guint32 column = 0; column < self->n_events; column++)
    {
      guint32 event = hl_builder_add_event (builder, self->events[column]);
      guint32 costs = hl_builder_add_track (builder, part, thread, event, 0);
      guint32 calls = hl_builder_add_track (builder, part, thread, event, 0);

      hl_builder_set_track_uncounted (builder, costs);
      hl_builder_set_track_entries (builder, calls);
      for (guint32 path = 0; path < self->paths.size; path++)
        {
          const HlCost *sums = get_sums (self, path);

          hl_builder_add_samples (
              builder, costs,
              &(HlSampleGroup){ 0, 1, sums[1 + column], HL_NO_ADDRESS, frames[path] });
          hl_builder_add_samples (builder, calls,
                                  &(HlSampleGroup){ 0, sums[0], 0, HL_NO_ADDRESS, frames[path] });
        }
    }
}

void
hl_call_paths_add_all (GPtrArray *parts, HlBuilder *builder)
{
  hl_builder_drop_sums (builder);
  hl_builder_add_features (builder, HL_HAS_FULL_STACKS | HL_HAS_SPANS);
  for (guint i = 0; i < parts->len; i++)
    add_part (parts->pdata[i], builder, i);
}

void
hl_call_paths_warn_of_storage (HlInput *input, HlBuilder *builder, int error)
{
  /* Translators: a file, a folder, and the system's reason */
  hl_builder_warn (builder,
                   _ ("%s: its stacks are left out, because they need a temporary file in %s: %s"),
                   hl_input_get_name (input), g_get_tmp_dir (), g_strerror (error));
}
