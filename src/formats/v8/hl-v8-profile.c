#include "formats/v8/hl-v8-profile.h"

#include <glib/gi18n.h>

#include "base/hl-index-table.h"
#include "base/hl-sort.h"

#define NO_TIME G_MININT64
#define UNPLACED (HL_NONE - 1)
/* In a node, beyond which the hottest lines would take too long to deal to. */
#define MOST_LINES 256
/* The id of a node that is not a plain number: this, and the index of its text. */
#define TEXT_ID 0x80000000U
#define PREFETCH_DISTANCE 8
/* Times that differ by more are not on one clock. */
#define CLOCK_GAP G_GINT64_CONSTANT (1000000000)

typedef struct
{
  guint32 entry; /* of the code; HL_NONE for the root */
  guint32 line;  /* where it was, which V8 does not say; else 0 */
  guint32 column;
  guint32 parent;
  guint32 first_tick;
  guint32 id;
  guint32 frame; /* as a caller */
  guint32 leaf;  /* its frame for samples without a line */
  guint32 walk;  /* the first to reach it in the search for cycles, plus 1 */
  guint16 n_ticks;
  guint8 is_defined;
  guint8 is_idle;
  guint64 costs[2]; /* of its samples: their number, and their time */
} Node;

typedef struct
{
  guint32 line;
  guint32 count;
  guint32 leaf;
  guint64 shares[2]; /* of the node's costs */
  guint64 dealt[2];
} Tick;

typedef struct
{
  gint64 time;
  guint32 node;
  guint32 thread;
  guint32 line; /* 0 if unknown */
  guint32 column;
} Sample;

struct _HlV8Profile
{
  HlBuilder *builder;
  HlV8Code *code;
  HlStringTable *texts; /* of ids */
  GArray *near_nodes;   /* plus 1, by id, for ids that are small beside the number of nodes */
  HlIndexTable far_ids;
  GArray *far_nodes;
  GArray *children; /* of the nodes being read */
  GArray *nodes;
  GArray *ticks;
  GArray *samples;
  GArray *deltas;     /* gint64 */
  GArray *timestamps; /* likewise */
  GArray *lines;      /* likewise */
  GArray *columns;
  gint64 start; /* nanoseconds if the file has microseconds, as new ones do */
  gint64 end;
  gint64 old_end; /* if it has seconds */
  gboolean is_old;
  gboolean is_on_first_lines;
};

HlV8Profile *
hl_v8_profile_new (HlBuilder *builder, HlV8Code *code)
{
  HlV8Profile *self = g_new0 (HlV8Profile, 1);

  self->builder = builder;
  self->code = code;
  self->texts = hl_string_table_new ();
  self->near_nodes = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->far_nodes = g_array_new (FALSE, TRUE, sizeof (guint32));
  self->children = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  self->ticks = g_array_new (FALSE, FALSE, sizeof (Tick));
  self->samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  self->deltas = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->timestamps = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->lines = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->columns = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->start = self->end = self->old_end = NO_TIME;
  return self;
}

void
hl_v8_profile_free (HlV8Profile *self)
{
  hl_string_table_free (self->texts);
  g_array_unref (self->near_nodes);
  hl_index_table_clear (&self->far_ids);
  g_array_unref (self->far_nodes);
  g_array_unref (self->children);
  g_array_unref (self->nodes);
  g_array_unref (self->ticks);
  g_array_unref (self->samples);
  g_array_unref (self->deltas);
  g_array_unref (self->timestamps);
  g_array_unref (self->lines);
  g_array_unref (self->columns);
  g_free (self);
}

static Node *
get_node (const HlV8Profile *self, guint32 index)
{
  return &g_array_index (self->nodes, Node, index);
}

/* Where the index plus 1 of the node with this ID is kept, or is to be. */
static guint32 *
find_entry (HlV8Profile *self, guint32 id)
{
  guint32 far = hl_index_table_find (&self->far_ids, id, 0);

  if (far == HL_NONE && id < TEXT_ID && id / 32 < self->nodes->len + 64)
    {
      if (id >= self->near_nodes->len)
        g_array_set_size (self->near_nodes, id + 64);
      return &g_array_index (self->near_nodes, guint32, id);
    }
  if (far == HL_NONE)
    {
      far = hl_index_table_append (&self->far_ids, id, 0);
      g_array_set_size (self->far_nodes, far + 1);
    }
  return &g_array_index (self->far_nodes, guint32, far);
}

static guint32
find_node_by_id (HlV8Profile *self, guint32 id)
{
  guint32 *entry;

  if (id < self->near_nodes->len && g_array_index (self->near_nodes, guint32, id) != 0)
    return g_array_index (self->near_nodes, guint32, id) - 1;
  entry = find_entry (self, id);
  if (*entry == 0)
    *entry = g_array_append_vals (self->nodes,
                                  &(Node){ HL_NONE, .parent = HL_NONE, .id = id, .frame = UNPLACED,
                                           .leaf = UNPLACED },
                                  1)
                 ->len;
  if (id < self->near_nodes->len)
    g_array_index (self->near_nodes, guint32, id) = *entry;
  return *entry - 1;
}

static guint32
find_node (HlV8Profile *self, const char *text)
{
  guint32 id = 0;
  gsize length = 0;

  for (; length < 9 && text[length] >= '0' && text[length] <= '9'; length++)
    id = 10 * id + (text[length] - '0');
  if (text[length] != '\0' || id == 0 || *text == '0')
    id = TEXT_ID | hl_string_table_intern (self->texts, text, strlen (text));
  return find_node_by_id (self, id);
}

static void
define_node (HlV8Profile *self, Node *node, const HlV8CallFrame *frame)
{
  node->is_defined = TRUE;
  node->is_idle = g_strcmp0 (frame->name, "(idle)") == 0;
  node->entry = hl_v8_code_add (self->code, frame);
}

static int
compare_ticks (gconstpointer a, gconstpointer b, gpointer data)
{
  return HL_COMPARE (((const Tick *)b)->count, ((const Tick *)a)->count);
}

/* The coldest lines become one without a number. */
static void
limit_ticks (Tick *ticks, guint n_ticks)
{
  Tick *rest = &ticks[MOST_LINES - 1];

  g_qsort_with_data (ticks, (int)n_ticks, sizeof *ticks, compare_ticks, NULL);
  for (guint i = MOST_LINES; i < n_ticks; i++)
    rest->count = MIN (rest->count + ticks[i].count, G_MAXINT32);
  rest->line = 0;
}

/* Appends them to TICKS, and gives their number. */
static guint
read_ticks (HlJsonIn *json, GArray *ticks)
{
  guint first = ticks->len;

  hl_json_in_foreach_item (json)
    {
      Tick tick = { .leaf = UNPLACED };

      hl_json_in_foreach_key (json, key)
        {
          guint32 *field = hl_json_key_is (key, "line")    ? &tick.line
                           : hl_json_key_is (key, "ticks") ? &tick.count
                                                           : NULL;
          gint64 number = hl_json_in_scaled (json, 0);

          if (field != NULL)
            *field = (guint32)CLAMP (number, 0, G_MAXINT32);
        }
      if (tick.count > 0)
        g_array_append_val (ticks, tick);
    }
  if (ticks->len - first > MOST_LINES)
    {
      limit_ticks (&g_array_index (ticks, Tick, first), ticks->len - first);
      g_array_set_size (ticks, first + MOST_LINES);
    }
  return ticks->len - first;
}

/* Gives its index, or HL_NONE if it has no id. */
static guint32
read_node (HlV8Profile *self, HlJsonIn *json)
{
  GArray *children = self->children;
  guint first_child = children->len, first_tick = 0, n_ticks = 0;
  g_auto (HlV8CallFrame) frame = HL_V8_CALL_FRAME_INIT;
  guint32 index = HL_NONE, parent = HL_NONE;

  hl_json_in_foreach_key (json, key)
    if (hl_json_key_is (key, "id"))
      index = find_node (self, hl_json_in_text (json));
    else if (hl_json_key_is (key, "parent"))
      parent = find_node (self, hl_json_in_text (json));
    else if (hl_json_key_is (key, "positionTicks"))
      {
        first_tick = self->ticks->len;
        n_ticks = read_ticks (json, self->ticks);
      }
    else if (hl_json_key_is (key, "children"))
      {
        hl_json_in_foreach_item (json)
          {
            guint32 child
                = self->is_old ? read_node (self, json) : find_node (self, hl_json_in_text (json));

            if (child != HL_NONE)
              g_array_append_val (children, child);
          }
      }
    else
      hl_v8_call_frame_read_member (&frame, json, key);

  if (index != HL_NONE && !hl_json_in_is_cut (json))
    {
      Node *node = get_node (self, index);

      frame.line -= self->is_old;
      frame.column -= self->is_old;
      define_node (self, node, &frame);
      node->parent = parent != HL_NONE ? parent : node->parent;
      node->first_tick = first_tick;
      node->n_ticks = n_ticks;
      for (guint i = first_child; i < children->len; i++)
        get_node (self, g_array_index (children, guint32, i))->parent = index;
    }
  children->len = first_child;
  return index;
}

/* Some chunks have a list twice, within their profile and beside it. The last one holds. */
gboolean
hl_v8_profile_read_member (HlV8Profile *self, HlJsonIn *json, const char *key)
{
  if (hl_json_key_is (key, "nodes"))
    {
      hl_json_in_foreach_item (json)
        read_node (self, json);
    }
  else if (hl_json_key_is (key, "head"))
    {
      self->is_old = TRUE;
      read_node (self, json);
    }
  else if (hl_json_key_is (key, "samples"))
    {
      hl_json_in_foreach_item (json)
        hl_v8_profile_add_sample (self, hl_json_in_text (json), NO_TIME, HL_NONE);
    }
  else if (hl_json_key_is (key, "timeDeltas"))
    hl_json_in_numbers (json, 3, self->deltas);
  else if (hl_json_key_is (key, "timestamps"))
    hl_json_in_numbers (json, 3, self->timestamps);
  else if (hl_json_key_is (key, "lines"))
    hl_json_in_numbers (json, 0, self->lines);
  else if (hl_json_key_is (key, "columns"))
    hl_json_in_numbers (json, 0, self->columns);
  else if (hl_json_key_is (key, "startTime"))
    self->start = hl_json_in_scaled (json, 3);
  else if (hl_json_key_is (key, "endTime"))
    {
      const char *text = hl_json_in_text (json);

      self->end = hl_json_scale (text, 3);
      self->old_end = hl_json_scale (text, 9);
    }
  else if (hl_json_key_is (key, "cpuProfile"))
    {
      hl_json_in_foreach_key (json, inner)
        if (!hl_v8_profile_read_member (self, json, inner))
          hl_json_in_skip (json);
    }
  else
    return FALSE;
  return TRUE;
}

static guint32
adopt_node (HlV8Profile *self, const HlV8Profile *chunk, guint32 index)
{
  guint32 id;

  if (index == HL_NONE)
    return HL_NONE;
  id = get_node (chunk, index)->id;
  return id < TEXT_ID ? find_node_by_id (self, id)
                      : find_node (self, hl_string_table_get (chunk->texts, id - TEXT_ID, NULL));
}

/* With the line and column that the lists of SELF have for it. */
static Sample
get_sample (const HlV8Profile *self, guint index)
{
  Sample sample = g_array_index (self->samples, Sample, index);

  if (index < self->lines->len)
    sample.line = CLAMP (g_array_index (self->lines, gint64, index), 0, G_MAXINT32);
  if (index < self->columns->len)
    sample.column = CLAMP (g_array_index (self->columns, gint64, index), 0, G_MAXINT32);
  return sample;
}

static gint64
add_times (gint64 a, gint64 b)
{
  b = CLAMP (b, -HL_JSON_LARGEST, HL_JSON_LARGEST);
  return CLAMP (a + b, -HL_JSON_LARGEST, HL_JSON_LARGEST);
}

void
hl_v8_profile_extend (HlV8Profile *self, const HlV8Profile *chunk)
{
  for (guint32 i = 0; i < chunk->nodes->len; i++)
    {
      Node node = *get_node (chunk, i);
      guint32 parent = adopt_node (self, chunk, node.parent);
      Node *known = get_node (self, adopt_node (self, chunk, i));

      node.id = known->id;
      node.parent = known->parent;
      node.first_tick += self->ticks->len;
      if (node.is_defined)
        *known = node;
      if (parent != HL_NONE)
        known->parent = parent;
    }
  g_array_append_vals (self->ticks, chunk->ticks->data, chunk->ticks->len);
  for (guint i = 0; i < chunk->samples->len; i++)
    {
      Sample sample = get_sample (chunk, i);

      sample.node = adopt_node (self, chunk, sample.node);
      g_array_append_val (self->samples, sample);
    }
  g_array_append_vals (self->deltas, chunk->deltas->data, chunk->deltas->len);
  g_array_append_vals (self->timestamps, chunk->timestamps->data, chunk->timestamps->len);
  self->start = self->start != NO_TIME ? self->start : chunk->start;
  /* A chunk with a start of its own may have a clock of its own. */
  if (chunk->start != NO_TIME && chunk->end != NO_TIME)
    self->end = MAX (self->end, add_times (self->start, chunk->end - chunk->start));
  else
    self->end = MAX (self->end, chunk->end);
}

void
hl_v8_profile_add_node (HlV8Profile *self,
                        const char *id,
                        const char *parent,
                        const HlV8CallFrame *frame,
                        guint32 line,
                        guint32 column)
{
  guint32 caller = parent != NULL ? find_node (self, parent) : HL_NONE;
  Node *node = get_node (self, find_node (self, id));

  node->parent = caller;
  node->line = line;
  node->column = column;
  define_node (self, node, frame);
}

void
hl_v8_profile_add_sample (HlV8Profile *self, const char *id, gint64 time, guint32 thread)
{
  g_array_append_vals (self->samples, &(Sample){ time, find_node (self, id), thread }, 1);
}

static int
compare_samples (gconstpointer first, gconstpointer second)
{
  const Sample *a = first, *b = second;

  return HL_COMPARE (a->thread, b->thread) ?: HL_COMPARE (a->time, b->time);
}

void
hl_v8_profile_start_near (HlV8Profile *self, gint64 time)
{
  if (self->start != NO_TIME && ABS (time - self->start) <= CLOCK_GAP)
    return;
  if (self->end != NO_TIME)
    self->end = self->start != NO_TIME ? add_times (time, self->end - self->start) : NO_TIME;
  self->start = time;
}

/* Samples come in no order of their nodes. GCC drops a call of this that it does not inline. */
G_ALWAYS_INLINE static inline const Node *
prefetch_node (const HlV8Profile *self, guint index)
{
  const Node *node = get_node (
      self, g_array_index (self->samples, Sample, MIN (index, self->samples->len - 1)).node);

  __builtin_prefetch (node);
  __builtin_prefetch (&node->costs[1]);
  return node;
}

/* Follows each sample's stack, and cuts it where it meets itself. */
static void
check_stacks (HlV8Profile *self, HlInput *input)
{
  gboolean has_cycle = FALSE, has_undefined = FALSE;

  for (guint i = 0; i < self->samples->len; prefetch_node (self, i++ + 2 * PREFETCH_DISTANCE))
    for (Node *node = get_node (self, g_array_index (self->samples, Sample, i).node);
         node != NULL && node->walk == 0;
         node = node->parent != HL_NONE ? get_node (self, node->parent) : NULL)
      {
        node->walk = i + 1;
        has_undefined |= !node->is_defined;
        if (node->parent != HL_NONE && get_node (self, node->parent)->walk == node->walk)
          {
            node->parent = HL_NONE;
            has_cycle = TRUE;
          }
      }
  if (has_cycle)
    hl_input_warn (input, self->builder,
                   _ ("some nodes are their own callers, so their stacks were cut"));
  if (has_undefined)
    hl_input_warn (input, self->builder,
                   _ ("some samples refer to nodes that the file does not define"));
}

HlV8Period
hl_v8_profile_place_samples (HlV8Profile *self, HlInput *input)
{
  const GArray *given = self->timestamps->len > 0 ? self->timestamps : self->deltas;
  HlV8Period period = { G_MAXINT64, G_MININT64, self->samples->len };
  gint64 time = self->start != NO_TIME ? self->start : 0;
  guint n_timeless = 0;

  if (self->is_old)
    self->end = self->timestamps->len > self->samples->len
                    ? g_array_index (self->timestamps, gint64, self->samples->len)
                    : self->old_end;
  for (guint i = 0; i < self->samples->len; i++)
    {
      Sample sample = get_sample (self, i);

      if (sample.time == NO_TIME)
        {
          if (i < given->len)
            time = add_times (given == self->deltas ? time : 0, g_array_index (given, gint64, i));
          else
            n_timeless++;
          sample.time = time;
        }
      period.first = MIN (period.first, sample.time);
      period.last = MAX (period.last, sample.time);
      g_array_index (self->samples, Sample, i) = sample;
    }
  hl_array_sort (self->samples, compare_samples);
  check_stacks (self, input);
  if (n_timeless > 0)
    {
      self->end = NO_TIME;
      hl_input_warn (input, self->builder, _ ("samples that have no time are only counted: %u"),
                     n_timeless);
    }
  else if (given->len > self->samples->len + self->is_old)
    hl_input_count_unread (input, "timeDeltas", given->len - self->samples->len);
  g_free (g_array_steal (self->deltas, NULL));
  return period;
}

static gboolean
note_line (HlV8Profile *self, const Node *node, guint32 line)
{
  if (line > 0 && node->entry != HL_NONE)
    hl_v8_code_note_line (self->code, node->entry, line,
                          node->parent != HL_NONE ? get_node (self, node->parent)->entry : HL_NONE);
  return line > 0;
}

gboolean
hl_v8_profile_note_lines (HlV8Profile *self)
{
  gboolean has_lines = FALSE;

  for (guint32 i = 0; i < self->nodes->len; i++)
    {
      const Node *node = get_node (self, i);

      has_lines |= node->line > 0;
      for (guint j = 0; j < node->n_ticks; j++)
        has_lines
            |= note_line (self, node, g_array_index (self->ticks, Tick, node->first_tick + j).line);
    }
  for (guint i = 0; i < self->samples->len; i++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, i);

      has_lines |= note_line (self, get_node (self, sample->node), sample->line);
    }
  return has_lines;
}

static guint64
get_length (const HlV8Profile *self, guint index)
{
  const Sample *sample = &g_array_index (self->samples, Sample, index);

  if (index + 1 < self->samples->len && sample[1].thread == sample->thread)
    return sample[1].time - sample->time;
  return self->end > sample->time ? self->end - sample->time : 0;
}

static guint32
add_frame (HlV8Profile *self,
           HlStackLog *log,
           const Node *node,
           guint32 caller,
           guint32 line,
           guint32 column)
{
  HlPosition start, place;

  if (node->entry == HL_NONE)
    return hl_stack_log_add_unknown (log, caller, HL_NONE);
  place = start = hl_v8_code_get_start (self->code, node->entry);
  if (!self->is_on_first_lines)
    place = hl_v8_code_locate (self->code, node->entry, line, column);
  else if (start.line > 0)
    hl_builder_add_caveats (self->builder, HL_CAVEAT_FIRST_LINES);
  return hl_builder_add_frame (self->builder, caller,
                               hl_v8_code_get_function (self->code, node->entry),
                               place.file != start.file ? place.file : HL_NONE, place.line, FALSE);
}

/* The frame that calls the node at INDEX; HL_NONE for none. */
static guint32
place_callers (HlV8Profile *self, HlStackLog *log, guint32 index, GArray *path)
{
  guint32 frame;

  for (index = get_node (self, index)->parent;
       index != HL_NONE && get_node (self, index)->frame == UNPLACED;
       index = get_node (self, index)->parent)
    g_array_append_val (path, index);
  frame = index != HL_NONE ? get_node (self, index)->frame : HL_NONE;

  for (; path->len > 0; g_array_set_size (path, path->len - 1))
    {
      Node *node = get_node (self, g_array_index (path, guint32, path->len - 1));

      if (!node->is_defined || node->entry != HL_NONE)
        frame = add_frame (self, log, node, frame, node->line, node->column);
      node->frame = frame;
    }
  return frame;
}

static void
share_costs (const HlV8Profile *self, const Node *node)
{
  Tick *ticks = &g_array_index (self->ticks, Tick, node->first_tick);
  guint64 all = 0;

  for (guint i = 0; i < node->n_ticks; i++)
    all += ticks[i].count;
  for (guint kind = 0; kind < G_N_ELEMENTS (node->costs); kind++)
    for (guint64 i = 0, sum = 0, given = 0; i < node->n_ticks; given += ticks[i++].shares[kind])
      {
        sum += ticks[i].count;
        ticks[i].shares[kind]
            = (sum == all ? node->costs[kind]
                          : MIN (hl_cost_scale (node->costs[kind], hl_share (sum, all)),
                                 node->costs[kind]))
              - given;
      }
}

/* The ticks have no times, so each cost goes to the line that is furthest behind its share. Gives
 * that line, or NULL, and cuts COST to what it has room for. */
static Tick *
deal (const HlV8Profile *self, const Node *node, guint kind, guint64 *cost)
{
  Tick *best = NULL;

  for (guint i = 0; i < node->n_ticks; i++)
    {
      Tick *tick = &g_array_index (self->ticks, Tick, node->first_tick + i);

      if (tick->dealt[kind] < tick->shares[kind]
          && (best == NULL
              || hl_share (tick->dealt[kind], tick->shares[kind])
                     < hl_share (best->dealt[kind], best->shares[kind])))
        best = tick;
    }
  if (best == NULL)
    return NULL;
  *cost = MIN (*cost, best->shares[kind] - best->dealt[kind]);
  best->dealt[kind] += *cost;
  return best;
}

/* Of a COST of the KIND of Node's `costs`, which it may cut. */
static guint32
place_leaf (HlV8Profile *self,
            HlStackLog *log,
            const Sample *sample,
            GArray *path,
            guint kind,
            guint64 *cost)
{
  Node *node = get_node (self, sample->node);
  Tick *tick = sample->line == 0 ? deal (self, node, kind, cost) : NULL;
  guint32 *leaf = tick != NULL ? &tick->leaf : &node->leaf;

  if (sample->line == 0 && *leaf != UNPLACED)
    return *leaf;
  if (sample->line > 0)
    return add_frame (self, log, node, place_callers (self, log, sample->node, path), sample->line,
                      sample->column);
  return *leaf = add_frame (self, log, node, place_callers (self, log, sample->node, path),
                            tick != NULL ? tick->line : node->line, node->column);
}

G_ALWAYS_INLINE static inline void
prefetch_ticks (const HlV8Profile *self, guint index)
{
  const Node *node = prefetch_node (self, index);

  if (node->n_ticks > 0)
    {
      __builtin_prefetch (&g_array_index (self->ticks, Tick, node->first_tick));
      __builtin_prefetch (&g_array_index (self->ticks, Tick, node->first_tick).dealt[1]);
    }
}

void
hl_v8_profile_log (HlV8Profile *self,
                   HlStackLog *log,
                   const char *event,
                   guint32 thread,
                   gint64 origin,
                   gboolean has_lines)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint32 idle = hl_stack_log_add_thread (log, "(idle)", "");
  guint32 timed = hl_stack_log_add_event (log, event, HL_UNIT_TIME);

  self->is_on_first_lines = !has_lines;
  hl_builder_set_main_event (self->builder, event);
  hl_stack_log_describe_thread (log, idle, NULL, TRUE);
  for (guint i = 0; i < self->samples->len; i++)
    {
      Node *node = get_node (self, g_array_index (self->samples, Sample, i).node);

      prefetch_node (self, i + 2 * PREFETCH_DISTANCE);
      node->costs[0]++;
      node->costs[1] = hl_cost_add (node->costs[1], get_length (self, i));
    }
  for (guint32 i = 0; i < self->nodes->len; i++)
    if (get_node (self, i)->n_ticks > 0)
      share_costs (self, get_node (self, i));

  for (guint i = 0; i < self->samples->len; i++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, i);
      const Node *node = get_node (self, sample->node);
      guint32 owner = node->is_idle ? idle : sample->thread != HL_NONE ? sample->thread : thread;
      guint64 time = sample->time - origin, end = time + get_length (self, i), cost = 1;

      prefetch_node (self, i + 2 * PREFETCH_DISTANCE);
      prefetch_ticks (self, i + PREFETCH_DISTANCE);
      hl_stack_log_count (log, owner, place_leaf (self, log, sample, path, 0, &cost), time, 1);
      for (; (cost = end - time) > 0; time += cost)
        {
          guint32 frame = place_leaf (self, log, sample, path, 1, &cost);

          hl_stack_log_time (log, timed, owner, frame, time, cost);
        }
    }
}
