/* Reads the snapshots of Valgrind's Massif. Some have a tree, in which children are callers. */

#include <glib/gi18n.h>

#include "base/hl-index-table.h"
#include "formats/common/hl-heap-log.h"
#include "formats/common/hl-valgrind-frames.h"
#include "profile/hl-heap-history.h"

#define NS_PER_MS 1000000
/* How far Massif lets the heap grow beyond its last peak without taking another. */
#define PEAK_INACCURACY 1.01

G_DECLARE_FINAL_TYPE (HlMassifReader, hl_massif_reader, HL, MASSIF_READER, HlReader)

struct _HlMassifReader
{
  HlReader parent_instance;
};

G_DEFINE_FINAL_TYPE (HlMassifReader, hl_massif_reader, HL_TYPE_READER)

typedef struct
{
  guint64 time;
  HlCost bytes;
  HlCost overhead; /* with the stacks. Massif's peak is that of both together */
  gboolean is_peak;
  gboolean has_tree;
  guint first_leaf;
  guint end_leaf;
} Snapshot;

typedef struct
{
  guint32 path;      /* HL_NONE for the root */
  HlCost bytes;      /* that no child has taken */
  guint64 n_missing; /* children */

  /* Of a leaf, once all is read. */
  guint32 frame;
  gboolean is_cut;
} Node;

typedef struct
{
  HlInput *input;
  HlStackLog *log;
  HlBuilder *builder;
  HlValgrindFrames *frames;
  HlIndexTable paths; /* (the path of its callee, an entry) */
  GArray *snapshots;  /* the whole ones */
  GArray *leaves;     /* Node */
  GArray *open_nodes;
  Snapshot snapshot;
  gboolean is_open;
  gboolean wants_tree;
  HlHeapClock clock;
  guint32 cut_entry; /* stands for callers below the threshold */
} File;

static gboolean
hl_massif_reader_recognize (const char *head, gsize length)
{
  return g_str_has_prefix (head + strspn (head, "\r\n"), "desc:")
         && strstr (head, "\ntime_unit: ") != NULL;
}

static void
end_snapshot (File *self)
{
  self->snapshot.end_leaf = self->leaves->len;
  self->snapshot.has_tree = self->wants_tree;
  g_array_append_val (self->snapshots, self->snapshot);
  self->is_open = self->wants_tree = FALSE;
}

static void
drop_snapshot (File *self, const char *message)
{
  hl_input_warn (self->input, self->builder, "%s", message);
  g_array_set_size (self->open_nodes, 0);
  self->is_open = self->wants_tree = FALSE;
}

static Node *
get_open_node (const File *self)
{
  return &g_array_index (self->open_nodes, Node, self->open_nodes->len - 1);
}

/* Gives the frame in "nCHILDREN: BYTES FRAME"; NULL if LINE is something else. */
static const char *
parse_node (char *line, Node *node)
{
  if (*line != 'n' || !g_ascii_isdigit (line[1]))
    return NULL;
  node->n_missing = g_ascii_strtoull (line + 1, &line, 10);
  if (!g_str_has_prefix (line, ": ") || !g_ascii_isdigit (line[2]))
    return NULL;
  node->bytes = g_ascii_strtoull (line + 2, &line, 10);
  return *line == ' ' ? line + 1 : NULL;
}

static void
read_node (File *self, char *line)
{
  gsize depth = strspn (line, " ");
  Node node = { HL_NONE };
  const char *frame = parse_node (line + depth, &node);
  Node *callee = self->open_nodes->len > 0 ? get_open_node (self) : NULL;

  if (frame == NULL || depth != self->open_nodes->len
      || (callee != NULL && node.bytes > callee->bytes))
    {
      drop_snapshot (self, _ ("a snapshot’s tree is damaged, and was left out"));
      return;
    }
  if (callee == NULL)
    self->snapshot.bytes = node.bytes;
  else
    {
      callee->bytes -= node.bytes;
      callee->n_missing--;
      node.path = hl_index_table_intern (&self->paths, callee->path,
                                         g_str_has_prefix (frame, "in ")
                                             ? self->cut_entry
                                             : hl_valgrind_frames_add (self->frames, frame));
    }

  g_array_append_val (self->open_nodes, node);
  while (self->open_nodes->len > 0 && get_open_node (self)->n_missing == 0)
    {
      if (get_open_node (self)->bytes > 0)
        g_array_append_vals (self->leaves, get_open_node (self), 1);
      g_array_set_size (self->open_nodes, self->open_nodes->len - 1);
    }
  if (self->open_nodes->len == 0)
    end_snapshot (self);
}

/* Adds the number of "KEY=NUMBER" to SUM. FALSE for another key. */
static gboolean
read_number (File *self, const char *line, const char *key, guint64 *sum)
{
  guint64 number;

  if (!g_str_has_prefix (line, key))
    return FALSE;
  if (g_ascii_string_to_unsigned (line + strlen (key), 10, 0, G_MAXINT64, &number, NULL))
    *sum = hl_cost_add (*sum, number);
  else
    drop_snapshot (self, _ ("a snapshot’s number cannot be read, so it was left out"));
  return TRUE;
}

static void
read_field (File *self, const char *line)
{
  Snapshot *snapshot = &self->snapshot;

  if (read_number (self, line, "time=", &snapshot->time)
      || read_number (self, line, "mem_heap_B=", &snapshot->bytes)
      || read_number (self, line, "mem_heap_extra_B=", &snapshot->overhead)
      || read_number (self, line, "mem_stacks_B=", &snapshot->overhead))
    return;
  snapshot->is_peak = g_str_equal (line, "heap_tree=peak");
  self->wants_tree = snapshot->is_peak || g_str_equal (line, "heap_tree=detailed");
  if (g_str_equal (line, "heap_tree=empty"))
    end_snapshot (self);
}

static void
read_line (File *self, char *line)
{
  HlPart *part = hl_builder_get_part (self->builder, hl_builder_get_n_parts (self->builder) - 1);

  if (*line == '#' || *line == '\0')
    return;
  if (g_str_has_prefix (line, "snapshot="))
    {
      if (self->is_open)
        drop_snapshot (self, _ ("the snapshot before this one is not whole, and was left out"));
      self->snapshot = (Snapshot){ .first_leaf = self->leaves->len };
      self->is_open = TRUE;
    }
  else if (self->wants_tree)
    read_node (self, line);
  else if (self->is_open)
    read_field (self, line);
  else if (g_str_has_prefix (line, "cmd: "))
    part->command = hl_builder_keep (self->builder, line + strlen ("cmd: "), -1);
  else if (g_str_has_prefix (line, "time_unit: "))
    self->clock = g_str_has_suffix (line, "ms")  ? HL_CLOCK_TIME
                  : g_str_has_suffix (line, "B") ? HL_CLOCK_BYTES
                                                 : HL_CLOCK_INSTRUCTIONS;
}

static double
get_size (const Snapshot *snapshot)
{
  return (double)snapshot->bytes + (double)snapshot->overhead;
}

/* Massif notices a peak only at a free. NULL if no snapshot has a tree. */
static const Snapshot *
find_peak (const File *self)
{
  const Snapshot *largest = NULL, *peak = NULL, *marked = NULL;

  for (guint i = 0; i < self->snapshots->len; i++)
    {
      const Snapshot *snapshot = &g_array_index (self->snapshots, Snapshot, i);

      if (largest == NULL || get_size (snapshot) > get_size (largest))
        largest = snapshot;
      if (snapshot->has_tree && (peak == NULL || snapshot->bytes > peak->bytes))
        peak = snapshot;
      if (snapshot->is_peak && (marked == NULL || get_size (snapshot) > get_size (marked)))
        marked = snapshot;
    }
  if (peak == NULL)
    return NULL;
  if (marked != NULL && get_size (marked) * PEAK_INACCURACY >= get_size (largest))
    return marked;

  hl_input_set_line_number (self->input, 0);
  if (get_size (largest) > get_size (peak))
    hl_input_warn (self->input, self->builder,
                   _ ("Massif missed the peak, and the heap grew beyond the largest snapshot that "
                      "has stacks. Record with heaptrack or DHAT"));
  else
    hl_input_remark (self->input, self->builder,
                     _ ("Massif marked no peak, so the largest snapshot stands for it"));
  return peak;
}

static const GArray *
list_entries (const File *self, const Node *leaf, GArray *entries)
{
  guint depth = 0;

  for (guint64 path = leaf->path; path < self->paths.size; path = self->paths.keys[path].first)
    depth++;
  g_array_set_size (entries, depth);
  for (guint64 path = leaf->path; path < self->paths.size; path = self->paths.keys[path].first)
    g_array_index (entries, guint32, --depth) = (guint32)self->paths.keys[path].second;
  return entries;
}

/* Gives each leaf the builder's frame for its path. */
static void
add_stacks (File *self)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (guint32));

  hl_valgrind_frames_resolve (self->frames);
  for (guint i = 0; i < self->leaves->len; i++)
    hl_valgrind_frames_note_stack (
        self->frames, list_entries (self, &g_array_index (self->leaves, Node, i), entries));
  for (guint i = 0; i < self->leaves->len; i++)
    {
      Node *leaf = &g_array_index (self->leaves, Node, i);

      leaf->is_cut
          = leaf->path < self->paths.size && self->paths.keys[leaf->path].second == self->cut_entry;
      leaf->frame = hl_valgrind_frames_add_stack (self->frames, list_entries (self, leaf, entries));
    }
}

static void
add_changes (const File *self, HlHeapHistory *history, const Snapshot *snapshot, HlCost sign)
{
  for (guint i = snapshot->first_leaf; i < snapshot->end_leaf; i++)
    {
      const Node *leaf = &g_array_index (self->leaves, Node, i);

      hl_heap_history_add_change (history, leaf->frame, sign * leaf->bytes);
    }
}

static HlHeapHistory *
make_history (const File *self)
{
  HlHeapHistory *history = hl_heap_history_new (self->clock);
  const Snapshot *last_tree = NULL;
  guint64 time = 0;

  for (guint i = 0; i < self->snapshots->len; i++)
    {
      const Snapshot *snapshot = &g_array_index (self->snapshots, Snapshot, i);
      guint64 stated
          = hl_cost_multiply (snapshot->time, self->clock == HL_CLOCK_TIME ? NS_PER_MS : 1);

      time = CLAMP (stated, time, (guint64)G_MAXINT64);
      /* Massif takes a peak's tree at the free that ends it, and its size when it began. */
      if (!snapshot->has_tree && i + 1 < self->snapshots->len && snapshot[1].has_tree
          && snapshot[1].bytes == snapshot->bytes)
        snapshot++;
      if (snapshot->has_tree)
        {
          if (last_tree != NULL)
            add_changes (self, history, last_tree, (HlCost)-1);
          add_changes (self, history, last_tree = snapshot, 1);
        }
      hl_heap_history_mark_peak (history);
      hl_heap_history_end_step (history, (HlHeapStep){ time, time, snapshot->bytes, snapshot->bytes,
                                                       snapshot->has_tree });
    }
  return history;
}

static void
log_peak (File *self)
{
  guint32 event = hl_stack_log_add_event (self->log, "peak", HL_UNIT_BYTES);
  const Snapshot *peak = find_peak (self);

  if (peak == NULL)
    return;
  add_stacks (self);
  for (guint i = peak->first_leaf; i < peak->end_leaf; i++)
    {
      const Node *leaf = &g_array_index (self->leaves, Node, i);

      hl_heap_log_add_timeless (self->log, event, leaf->frame, leaf->bytes);
      if (leaf->is_cut)
        hl_builder_add_caveats (self->builder, HL_CAVEAT_PRUNED_CALLERS);
    }
  hl_builder_take_history (self->builder, event, make_history (self));
}

static gboolean
hl_massif_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlStackLog *log = hl_heap_log_begin (reader, input,
                                       _ ("Massif keeps only snapshots, which cannot tell the peak "
                                          "within a range of time. heaptrack "
                                          "records every allocation."));
  g_autoptr (HlValgrindFrames) frames = hl_valgrind_frames_new (log);
  g_autoptr (GArray) snapshots = g_array_new (FALSE, FALSE, sizeof (Snapshot));
  g_autoptr (GArray) leaves = g_array_new (FALSE, FALSE, sizeof (Node));
  g_autoptr (GArray) open_nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  File self = { input,
                log,
                hl_reader_get_builder (reader),
                frames,
                .snapshots = snapshots,
                .leaves = leaves,
                .open_nodes = open_nodes,
                .cut_entry = hl_valgrind_frames_add (frames, "[below the threshold]") };
  char *line;
  gsize length;

  while (hl_input_next_line (input, &line, &length))
    /* Half of a frame's name is another name. */
    if (!hl_input_ended_mid_line (input) || !self.wants_tree || g_str_has_suffix (line, ")"))
      read_line (&self, g_strchomp (line));
  if (self.is_open && hl_input_get_damage (input) == NULL)
    drop_snapshot (&self, _ ("the file ends early, within a snapshot"));
  log_peak (&self);
  hl_index_table_clear (&self.paths);
  return hl_stack_log_end (log, error);
}

static void
hl_massif_reader_class_init (HlMassifReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  reader_class->format = "massif";
  reader_class->title = N_ ("Massif profile");
  reader_class->recognize = hl_massif_reader_recognize;
  reader_class->read = hl_massif_reader_read;
  reader_class->finish = hl_heap_log_finish_reader;
}

static void
hl_massif_reader_init (HlMassifReader *self)
{
}
