#include "formats/perf/hl-perf-tracks.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "base/hl-index-table.h"

struct _HlPerfTracks
{
  HlBuilder *builder;
  HlStringTable *commands;
  HlIndexTable threads;   /* (command, tid); the index is the builder's */
  GArray *pids;           /* gint64, by thread */
  HlIndexTable track_ids; /* (part and thread, event) */
  GArray *tracks;
};

HlPerfTracks *
hl_perf_tracks_new (HlBuilder *builder)
{
  HlPerfTracks *self = g_new0 (HlPerfTracks, 1);

  self->builder = builder;
  self->commands = hl_string_table_new ();
  self->tracks = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->pids = g_array_new (FALSE, FALSE, sizeof (gint64));
  return self;
}

void
hl_perf_tracks_free (HlPerfTracks *self)
{
  hl_string_table_free (self->commands);
  hl_index_table_clear (&self->threads);
  hl_index_table_clear (&self->track_ids);
  g_array_unref (self->tracks);
  g_array_unref (self->pids);
  g_free (self);
}

static char *
name_task (const char *comm, gint64 id)
{
  return g_strdup_printf ("%s%s(%" G_GINT64_FORMAT ")", comm, *comm != '\0' ? " " : "", id);
}

guint32
hl_perf_tracks_find_thread (
    HlPerfTracks *self, const char *command, gsize length, gboolean has_tid, gint64 tid, gint64 pid)
{
  guint32 word = hl_string_table_intern (self->commands, command, length);
  guint32 thread = hl_index_table_intern (&self->threads, word, tid);

  if (thread == self->pids->len)
    {
      const char *comm = hl_string_table_get (self->commands, word, NULL);
      g_autofree char *name = has_tid ? name_task (comm, tid) : g_strdup (comm);

      hl_builder_get_thread (self->builder, hl_builder_add_thread (self->builder, name))->is_idle
          = g_str_equal (comm, "swapper") || g_str_has_prefix (comm, "swapper/");
      g_array_append_val (self->pids, pid);
    }
  return thread;
}

static gboolean
fail_too_many_events (GError **error)
{
  g_set_error (error, HL_ERROR, HL_ERROR_LIMIT, _ ("a profile may have at most %d events"),
               HL_MAX_EVENTS);
  return FALSE;
}

gboolean
hl_perf_tracks_add_event (
    HlPerfTracks *self, const char *name, gboolean has_period, guint32 *index, GError **error)
{
  HlEvent *event;

  *index = HL_NONE;
  if (g_str_equal (name, "samples"))
    return TRUE;

  *index = hl_builder_add_event (self->builder, name);
  if (*index == HL_NONE)
    return fail_too_many_events (error);

  /* A clock's period is in nanoseconds; without periods it only counts. */
  event = hl_builder_get_event (self->builder, *index);
  if (g_str_has_prefix (name, "cpu-clock") || g_str_has_prefix (name, "task-clock"))
    {
      event->unit = has_period ? HL_UNIT_TIME : HL_UNIT_COUNT;
      event->unit_scale = 1;
    }
  return TRUE;
}

guint32
hl_perf_tracks_find (HlPerfTracks *self, guint32 part, guint32 thread, guint32 event, guint64 time)
{
  gboolean is_timeless = time >= HL_PERF_FIRST_MADE_UP_TIME;
  guint32 id = hl_index_table_intern (&self->track_ids, hl_pair (part, thread),
                                      hl_pair (event, is_timeless));

  if (id == self->tracks->len)
    {
      guint32 track = hl_builder_add_track (self->builder, part, thread, event, 0);

      if (is_timeless)
        hl_builder_set_track_timeless (self->builder, track);
      g_array_append_val (self->tracks, track);
    }
  return g_array_index (self->tracks, guint32, id);
}

void
hl_perf_tracks_describe (HlPerfTracks *self, guint32 index, const char *key, const char *value)
{
  static const char *const shown[][2] = {
    { "captured on", N_ ("Date") },
    { "hostname", N_ ("Host") },
    { "os release", N_ ("Kernel") },
    { "cpudesc", N_ ("Processor") },
    { "recorded with", N_ ("Recorded with") },
  };
  HlPart *part = hl_builder_get_part (self->builder, index);

  if (value == NULL || *value == '\0')
    return;
  if (g_str_equal (key, "cmdline"))
    part->command = hl_builder_keep (self->builder, value, -1);
  else if (g_str_equal (key, "perf version"))
    {
      g_autofree char *creator = g_strconcat ("perf ", value, NULL);

      part->creator = hl_builder_keep (self->builder, creator, -1);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (shown); i++)
    if (g_str_equal (key, shown[i][0]))
      {
        g_autofree char *text = g_strdup_printf ("%s: %s", _ (shown[i][1]), value);

        g_ptr_array_add (part->descriptions, (char *)hl_builder_keep (self->builder, text, -1));
      }
}

/* A process is called as its main thread last was. */
static void
name_processes (HlPerfTracks *self)
{
  g_autoptr (GHashTable) commands = g_hash_table_new (NULL, NULL); /* by pid */

  for (guint32 i = 0; i < self->pids->len; i++)
    {
      const HlIndexKey *key = &self->threads.keys[i];
      gint64 pid = g_array_index (self->pids, gint64, i);

      if ((gint64)key->second == pid || !g_hash_table_contains (commands, GUINT_TO_POINTER (pid)))
        g_hash_table_insert (commands, GUINT_TO_POINTER (pid),
                             (gpointer)hl_string_table_get (self->commands, key->first, NULL));
    }

  for (guint32 i = 0; i < self->pids->len; i++)
    {
      gint64 pid = g_array_index (self->pids, gint64, i);
      g_autofree char *name
          = name_task (g_hash_table_lookup (commands, GUINT_TO_POINTER (pid)), pid);

      if (pid >= 0)
        hl_builder_get_thread (self->builder, i)->process
            = hl_builder_keep (self->builder, name, -1);
    }
}

gboolean
hl_perf_tracks_finish (HlPerfTracks *self, GError **error)
{
  guint32 samples = hl_builder_add_event (self->builder, "samples");

  if (samples == HL_NONE)
    return fail_too_many_events (error);
  hl_builder_set_count_event (self->builder, samples);
  name_processes (self);
  return TRUE;
}
