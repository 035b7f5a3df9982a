/* Reads the tree and the samples, and gives those their times. */

#include "formats/v8/hl-v8-profile-private.h"

#include <glib/gi18n.h>

#include "base/hl-memory.h"
#include "base/hl-sort.h"

/* In a node, beyond which the hottest lines would take too long to deal to. */
#define MOST_LINES 256
/* The id of a node that is not a plain number: this, and the index of its text. */
#define TEXT_ID 0x80000000U
/* Times that differ by more are not on one clock. */
#define CLOCK_GAP G_GINT64_CONSTANT (1000000000)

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
  hl_index_table_clear (&self->places);
  g_array_unref (self->deltas);
  g_array_unref (self->timestamps);
  g_array_unref (self->lines);
  g_array_unref (self->columns);
  g_free (self);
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
find_far_node (HlV8Profile *self, guint32 id)
{
  guint32 *entry = find_entry (self, id);

  if (*entry == 0)
    {
      *hl_array_push (self->nodes, Node) = (Node){ HL_NONE, .parent = HL_NONE, .id = id };
      *entry = self->nodes->len;
    }
  if (id < self->near_nodes->len)
    g_array_index (self->near_nodes, guint32, id) = *entry;
  return *entry - 1;
}

static inline guint32
find_node_by_id (HlV8Profile *self, guint32 id)
{
  return id < self->near_nodes->len && g_array_index (self->near_nodes, guint32, id) != 0
             ? g_array_index (self->near_nodes, guint32, id) - 1
             : find_far_node (self, id);
}

static guint32
parse_id (HlV8Profile *self, const char *text)
{
  guint32 id = 0;
  gsize length = 0;

  for (; length < 9 && text[length] >= '0' && text[length] <= '9'; length++)
    id = 10 * id + (text[length] - '0');
  if (text[length] != '\0' || id == 0 || *text == '0')
    id = TEXT_ID | hl_string_table_intern (self->texts, text, strlen (text));
  return id;
}

static guint32
find_node (HlV8Profile *self, const char *text)
{
  return find_node_by_id (self, parse_id (self, text));
}

static inline guint32
take_id (HlV8Profile *self, HlJsonIn *json)
{
  const char *text = hl_json_in_text (json);
  gint64 id;

  return *text != '0' && hl_json_read_digits (text, &id) ? (guint32)id : parse_id (self, text);
}

static guint32
read_id (HlV8Profile *self, HlJsonIn *json)
{
  return find_node_by_id (self, take_id (self, json));
}

/* Nodes that wait to be defined together. */
typedef struct
{
  guint length;
  guint32 nodes[HL_V8_MOST_FRAMES];
  HlV8CallFrame frames[HL_V8_MOST_FRAMES];
} Batch;

static void
define_node (Node *node, guint32 entry)
{
  node->is_defined = TRUE;
  node->entry = entry;
}

static void
define_batch (HlV8Profile *self, Batch *batch)
{
  guint32 entries[HL_V8_MOST_FRAMES];

  hl_v8_code_add_all (self->code, batch->frames, batch->length, entries);
  for (guint i = 0; i < batch->length; i++)
    define_node (get_node (self, batch->nodes[i]), entries[i]);
  batch->length = 0;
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
      Tick tick = { 0 };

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
read_node (HlV8Profile *self, HlJsonIn *json, Batch *batch)
{
  GArray *children = self->children;
  guint first_child = children->len, first_tick = 0, n_ticks = 0;
  HlV8CallFrame frame = HL_V8_NO_CALL_FRAME;
  guint32 index = HL_NONE, parent = HL_NONE;

  hl_json_in_foreach_key (json, key)
    if (hl_json_key_is (key, "id"))
      index = read_id (self, json);
    else if (hl_json_key_is (key, "parent"))
      parent = read_id (self, json);
    else if (hl_json_key_is (key, "positionTicks"))
      {
        first_tick = self->ticks->len;
        n_ticks = read_ticks (json, self->ticks);
      }
    else if (hl_json_key_is (key, "children"))
      {
        hl_json_in_foreach_item (json)
          {
            guint32 child = self->is_old ? read_node (self, json, batch) : read_id (self, json);

            if (child != HL_NONE)
              g_array_append_val (children, child);
          }
      }
    else
      hl_v8_code_read_member (self->code, &frame, json, key);

  if (index != HL_NONE && !hl_json_in_is_cut (json))
    {
      Node *node = get_node (self, index);

      frame.line -= self->is_old;
      frame.column -= self->is_old;
      batch->nodes[batch->length] = index;
      batch->frames[batch->length++] = frame;
      if (batch->length == HL_V8_MOST_FRAMES)
        define_batch (self, batch);
      node->parent = parent != HL_NONE ? parent : node->parent;
      node->first_tick = first_tick;
      node->n_ticks = n_ticks;
      for (guint i = first_child; i < children->len; i++)
        get_node (self, g_array_index (children, guint32, i))->parent = index;
    }
  children->len = first_child;
  return index;
}

/* Old files have one tree, and new ones a list. */
static void
read_nodes (HlV8Profile *self, HlJsonIn *json, gboolean is_tree)
{
  Batch batch = { 0 };

  self->is_old |= is_tree;
  if (is_tree)
    read_node (self, json, &batch);
  else
    {
      hl_json_in_foreach_item (json)
        read_node (self, json, &batch);
    }
  define_batch (self, &batch);
}

static inline void
add_sample (HlV8Profile *self, gint64 time, guint32 node, guint32 place)
{
  *hl_array_push (self->samples, Sample) = (Sample){ time, node, place };
}

/* In a loop of their own, the cache misses of the look-ups overlap. */
static void
read_samples (HlV8Profile *self, HlJsonIn *json)
{
  guint first = self->samples->len;
  Sample *samples;

  hl_json_in_foreach_item (json)
    add_sample (self, NO_TIME, take_id (self, json), HL_NONE);
  samples = (Sample *)(gpointer)self->samples->data;
  for (guint i = first; i < self->samples->len; i++)
    samples[i].node = find_node_by_id (self, samples[i].node);
}

/* Some chunks have a list twice, within their profile and beside it. The last one holds. */
gboolean
hl_v8_profile_read_member (HlV8Profile *self, HlJsonIn *json, const char *key)
{
  if (hl_json_key_is (key, "nodes") || hl_json_key_is (key, "head"))
    read_nodes (self, json, *key == 'h');
  else if (hl_json_key_is (key, "samples"))
    read_samples (self, json);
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

static guint32
add_place (HlV8Profile *self, Place place)
{
  return place.thread != HL_NONE || place.line > 0 ? hl_index_table_intern (
             &self->places, place.thread, hl_pair (place.line, place.column))
                                                   : HL_NONE;
}

/* That of the sample at INDEX, with what the lists of lines and columns have for it. */
static Place
find_place (const HlV8Profile *self, guint index)
{
  Place place = get_place (self, &g_array_index (self->samples, Sample, index));

  if (index < self->lines->len)
    place.line = CLAMP (g_array_index (self->lines, gint64, index), 0, G_MAXINT32);
  if (index < self->columns->len)
    place.column = CLAMP (g_array_index (self->columns, gint64, index), 0, G_MAXINT32);
  return place;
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
      const Sample *sample = &g_array_index (chunk->samples, Sample, i);

      add_sample (self, sample->time, adopt_node (self, chunk, sample->node),
                  add_place (self, find_place (chunk, i)));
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
  define_node (node, hl_v8_code_add (self->code, frame));
}

void
hl_v8_profile_add_sample (HlV8Profile *self, const char *id, gint64 time, guint32 thread)
{
  add_sample (self, time, find_node (self, id), add_place (self, (Place){ thread }));
}

static inline int
compare_samples (gconstpointer first, gconstpointer second)
{
  const Sample *a = first, *b = second;

  return HL_COMPARE (a->time, b->time);
}

static int
compare_threads (gconstpointer a, gconstpointer b, gpointer data)
{
  return HL_COMPARE (get_place (data, a).thread, get_place (data, b).thread);
}

static void
sort_samples (HlV8Profile *self)
{
  hl_array_sort (self->samples, Sample, compare_samples);
  for (guint32 i = 1; i < self->places.size; i++)
    if (self->places.keys[i].first != self->places.keys->first)
      {
        g_array_sort_with_data (self->samples, compare_threads, self);
        return;
      }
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

/* Follows the stack of each node that IS_SAMPLED, and cuts it where it meets itself. */
static void
check_stacks (HlV8Profile *self, const guint8 *is_sampled, HlInput *input)
{
  g_autofree guint32 *walks = g_new0 (guint32, (gsize)self->nodes->len + 1); /* the first, plus 1 */
  gboolean has_cycle = FALSE, has_undefined = FALSE;

  for (guint32 leaf = 0; leaf < self->nodes->len; leaf++)
    for (guint32 at = leaf; is_sampled[leaf] && at != HL_NONE && walks[at] == 0;
         at = get_node (self, at)->parent)
      {
        Node *node = get_node (self, at);

        walks[at] = leaf + 1;
        has_undefined |= !node->is_defined;
        if (node->parent != HL_NONE && walks[node->parent] == leaf + 1)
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
  g_autofree guint8 *is_sampled = g_new0 (guint8, (gsize)self->nodes->len + 1);
  guint n_timeless = 0;

  if (self->is_old)
    self->end = self->timestamps->len > self->samples->len
                    ? g_array_index (self->timestamps, gint64, self->samples->len)
                    : self->old_end;
  for (guint i = 0; i < self->samples->len; i++)
    {
      Sample *sample = &g_array_index (self->samples, Sample, i);

      is_sampled[sample->node] = TRUE;
      if (i < self->lines->len)
        sample->place = add_place (self, find_place (self, i));
      if (sample->time == NO_TIME)
        {
          if (i < given->len)
            time = add_times (given == self->deltas ? time : 0, g_array_index (given, gint64, i));
          else
            n_timeless++;
          sample->time = time;
        }
      period.first = MIN (period.first, sample->time);
      period.last = MAX (period.last, sample->time);
    }
  sort_samples (self);
  check_stacks (self, is_sampled, input);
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
