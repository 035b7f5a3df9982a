#include "formats/common/hl-call-paths.h"

#include <glib/gi18n.h>

#include "base/hl-memory.h"
#include "base/hl-pipeline.h"
#include "base/hl-tree-table.h"

#define PATHS_PER_BATCH 16384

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

/* One part on its way into the builder. */
typedef struct
{
  HlCallPaths *paths;
  HlBuilder *builder;
  guint32 *callers; /* by path: a caller has another frame for each line that calls */
  guint32 *frames;  /* likewise: that of its self costs */
  guint32 tracks[HL_MAX_EVENTS][2];
  guint32 n_sampled; /* paths */
} Transfer;

static void
add_frames (Transfer *self, guint32 path)
{
  const HlTreeKey *keys = self->paths->paths.keys;
  guint32 caller = keys[path].parent;

  self->callers[path]
      = caller == HL_NONE
            ? HL_NONE
            : hl_builder_add_frame (self->builder, self->callers[caller], keys[caller].first,
                                    HL_NONE, (guint32)(keys[path].second >> 32), FALSE);
  self->frames[path] = hl_builder_add_frame (self->builder, self->callers[path], keys[path].first,
                                             HL_NONE, (guint32)keys[path].second, FALSE);
}

/* Up to the path whose frame lies at END. */
static void
add_samples (gpointer end, gpointer data)
{
  Transfer *self = data;
  guint32 first = self->n_sampled;

  self->n_sampled = (guint32)((guint32 *)end - self->frames);
  for (guint32 column = 0; column < self->paths->n_events; column++)
    for (guint32 path = first; path < self->n_sampled; path++)
      {
        const HlCost *sums = get_sums (self->paths, path);

        hl_builder_add_samples (
            self->builder, self->tracks[column][0],
            &(HlSampleGroup){ 0, 1, sums[1 + column], HL_NO_ADDRESS, self->frames[path] });
        hl_builder_add_samples (
            self->builder, self->tracks[column][1],
            &(HlSampleGroup){ 0, sums[0], 0, HL_NO_ADDRESS, self->frames[path] });
      }
}

static void
add_part (HlCallPaths *self, HlBuilder *builder, guint32 part)
{
  guint32 n_paths = self->paths.size, thread = hl_builder_get_part (builder, part)->thread;
  g_autofree guint32 *callers = hl_new_zeros (guint32, (gsize)n_paths + 1);
  g_autofree guint32 *frames = hl_new_zeros (guint32, (gsize)n_paths + 1);
  Transfer transfer = { self, builder, callers, frames };
  HlPipeline *pipeline = hl_pipeline_new ("samples", add_samples, &transfer);

  for (guint32 column = 0; column < self->n_events; column++)
    {
      guint32 event = hl_builder_add_event (builder, self->events[column]);
      guint32 *tracks = transfer.tracks[column];

      tracks[0] = hl_builder_add_track (builder, part, thread, event, 0);
      tracks[1] = hl_builder_add_track (builder, part, thread, event, 0);
      hl_builder_set_track_uncounted (builder, tracks[0]);
      hl_builder_set_track_entries (builder, tracks[1]);
    }
  for (guint32 path = 0; path < n_paths; path++)
    {
      add_frames (&transfer, path);
      if ((path + 1) % PATHS_PER_BATCH == 0)
        hl_pipeline_send (pipeline, &frames[path + 1]);
    }
  while (hl_pipeline_receive (pipeline, NULL) != NULL)
    ;
  hl_pipeline_free (pipeline);
  add_samples (&frames[n_paths], &transfer);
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
