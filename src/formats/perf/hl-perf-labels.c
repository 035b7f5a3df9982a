#include "formats/perf/hl-perf-labels.h"

#include <glib/gi18n.h>

#include "base/hl-index-table.h"

typedef struct
{
  gint64 pid;
  guint32 index; /* the log's */
} Thread;

struct _HlPerfLabels
{
  HlStackLog *log;
  HlBuilder *builder;
  HlStringTable *commands;
  HlIndexTable keys; /* (command, tid) */
  GArray *threads;   /* by key */
};

HlPerfLabels *
hl_perf_labels_new (HlStackLog *log)
{
  HlPerfLabels *self = g_new0 (HlPerfLabels, 1);

  self->log = log;
  self->builder = hl_stack_log_get_builder (log);
  self->commands = hl_string_table_new ();
  self->threads = g_array_new (FALSE, FALSE, sizeof (Thread));
  return self;
}

void
hl_perf_labels_free (HlPerfLabels *self)
{
  hl_string_table_free (self->commands);
  hl_index_table_clear (&self->keys);
  g_array_unref (self->threads);
  g_free (self);
}

static char *
name_task (const char *comm, gint64 id)
{
  return g_strdup_printf ("%s%s(%" G_GINT64_FORMAT ")", comm, *comm != '\0' ? " " : "", id);
}

guint32
hl_perf_labels_find_thread (
    HlPerfLabels *self, const char *command, gsize length, gboolean has_tid, gint64 tid, gint64 pid)
{
  guint32 word = hl_string_table_intern (self->commands, command, length);
  guint32 index = hl_index_table_intern (&self->keys, word, tid);

  if (index == self->threads->len)
    {
      const char *comm = hl_string_table_get (self->commands, word, NULL);
      g_autofree char *name = has_tid ? name_task (comm, tid) : g_strdup (comm);

      g_array_append_vals (self->threads,
                           &(Thread){ pid, hl_stack_log_add_thread (self->log, name, "") }, 1);
    }
  return g_array_index (self->threads, Thread, index).index;
}

/* Modifiers follow the colon of a counter, and a name that of a tracepoint. */
static gboolean
is_tracepoint (const char *name)
{
  const char *colon = strchr (name, ':');

  return colon != NULL && colon[1 + strspn (colon + 1, "ukhIGHpPSDWebR/")] != '\0';
}

/* Processors have hundreds of counters, which are told by the words in their names. */
static HlMeaning
find_meaning (const char *name)
{
  static const struct
  {
    const char *word;
    HlMeaning meaning;
  } words[] = {
    { "offcpu", HL_MEANING_WAITING },
    { HL_WAITING_EVENT, HL_MEANING_WAITING },
    { "branch-miss", HL_MEANING_BRANCH_MISSES },
    { "branch-load-miss", HL_MEANING_BRANCH_MISSES },
    { "br_mis", HL_MEANING_BRANCH_MISSES },
    { "branch", HL_MEANING_OTHER },
    { "br_", HL_MEANING_OTHER },
    { "stall", HL_MEANING_OTHER },
    { "l1-dcache-load-miss", HL_MEANING_READ_MISSES },
    { "l1-dcache-store-miss", HL_MEANING_WRITE_MISSES },
    { "miss", HL_MEANING_CACHE_MISSES },
    { "refill", HL_MEANING_CACHE_MISSES },
    { "dcache-loads", HL_MEANING_DATA_READS },
    { "dcache-stores", HL_MEANING_DATA_WRITES },
    { "loads", HL_MEANING_OTHER },
    { "stores", HL_MEANING_OTHER },
    { "fault", HL_MEANING_OTHER },
    { "switch", HL_MEANING_OTHER },
    { "migration", HL_MEANING_OTHER },
    { "dummy", HL_MEANING_OTHER },
    { "bpf-output", HL_MEANING_OTHER },
    { "cache", HL_MEANING_OTHER },
    { "tlb", HL_MEANING_OTHER },
    { "instructions", HL_MEANING_INSTRUCTIONS },
    { "inst_retired", HL_MEANING_INSTRUCTIONS },
  };
  g_autofree char *lower = g_ascii_strdown (name, -1);

  if (is_tracepoint (name) || (g_str_has_prefix (name, "cs") && strchr (":/", name[2]) != NULL))
    return HL_MEANING_OTHER;
  for (gsize i = 0; i < G_N_ELEMENTS (words); i++)
    if (strstr (lower, words[i].word) != NULL)
      return words[i].meaning;
  return HL_MEANING_WORK;
}

guint32
hl_perf_labels_add_event (HlPerfLabels *self, const char *name, gboolean has_period)
{
  HlMeaning meaning = find_meaning (name);
  gboolean is_time = g_str_has_prefix (name, "cpu-clock") || g_str_has_prefix (name, "task-clock")
                     || meaning == HL_MEANING_WAITING;
  guint32 event;

  if (g_str_equal (name, "samples"))
    return HL_NONE;
  /* A clock's period is in nanoseconds; without periods it only counts. */
  event = hl_stack_log_add_event (self->log, name,
                                  is_time && has_period ? HL_UNIT_TIME : HL_UNIT_COUNT);
  if (event != HL_NONE)
    hl_builder_get_event (self->builder, event)->meaning = meaning;
  return event;
}

void
hl_perf_labels_describe (HlPerfLabels *self, guint32 index, const char *key, const char *value)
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
describe_threads (HlPerfLabels *self)
{
  g_autoptr (GHashTable) commands = g_hash_table_new (NULL, NULL); /* by pid */

  for (guint32 i = 0; i < self->threads->len; i++)
    {
      const HlIndexKey *key = &self->keys.keys[i];
      gint64 pid = g_array_index (self->threads, Thread, i).pid;

      if ((gint64)key->second == pid || !g_hash_table_contains (commands, GUINT_TO_POINTER (pid)))
        g_hash_table_insert (commands, GUINT_TO_POINTER (pid),
                             (gpointer)hl_string_table_get (self->commands, key->first, NULL));
    }

  for (guint32 i = 0; i < self->threads->len; i++)
    {
      const Thread *thread = &g_array_index (self->threads, Thread, i);
      const char *comm = hl_string_table_get (self->commands, self->keys.keys[i].first, NULL);
      g_autofree char *process
          = name_task (g_hash_table_lookup (commands, GUINT_TO_POINTER (thread->pid)), thread->pid);

      hl_stack_log_describe_thread (self->log, thread->index, thread->pid >= 0 ? process : NULL,
                                    g_str_equal (comm, "swapper")
                                        || g_str_has_prefix (comm, "swapper/"));
    }
}

void
hl_perf_labels_finish (HlPerfLabels *self)
{
  hl_builder_set_count_event (self->builder,
                              hl_stack_log_add_event (self->log, "samples", HL_UNIT_COUNT));
  describe_threads (self);
}
