#include "formats/v8/hl-v8-profile.h"

#include <glib/gi18n.h>

#include "base/hl-index-table.h"

#define NO_TIME G_MININT64
#define ON_PATH (HL_NONE - 1)
#define UNPLACED (HL_NONE - 2)
/* In a node, beyond which the hottest lines would take too long to deal to. */
#define MOST_LINES 256

typedef struct
{
  guint32 function; /* HL_NONE for the root */
  guint32 line;     /* where it is defined */
  guint32 parent;
  guint32 first_tick;
  guint32 n_ticks;
  guint32 frame; /* as a caller */
  gboolean is_defined;
  gboolean is_idle;
  guint64 costs[2]; /* of its samples: their number, and their time */
} Node;

typedef struct
{
  guint32 line;
  guint32 count;
  guint64 shares[2]; /* of the node's costs */
  guint64 dealt[2];
} Tick;

typedef struct
{
  gint64 time;
  guint32 node;
  guint32 thread;
} Sample;

struct _HlV8Profile
{
  HlBuilder *builder;
  HlStringTable *ids; /* by node */
  GArray *nodes;
  GArray *ticks;
  GArray *samples;
  GArray *deltas;     /* gint64 */
  GArray *timestamps; /* likewise */
  gint64 start;       /* nanoseconds if the file has microseconds, as new ones do */
  gint64 end;
  gint64 old_end; /* if it has seconds */
  gboolean is_old;
  gboolean has_cycle;
  gboolean has_undefined;
};

typedef struct
{
  char *name;
  char *url;
  gint64 line;
  gint64 column;
} CallFrame;

HlV8Profile *
hl_v8_profile_new (HlBuilder *builder)
{
  HlV8Profile *self = g_new0 (HlV8Profile, 1);

  self->builder = builder;
  self->ids = hl_string_table_new ();
  self->nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  self->ticks = g_array_new (FALSE, FALSE, sizeof (Tick));
  self->samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  self->deltas = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->timestamps = g_array_new (FALSE, FALSE, sizeof (gint64));
  self->start = self->end = self->old_end = NO_TIME;
  return self;
}

void
hl_v8_profile_free (HlV8Profile *self)
{
  hl_string_table_free (self->ids);
  g_array_unref (self->nodes);
  g_array_unref (self->ticks);
  g_array_unref (self->samples);
  g_array_unref (self->deltas);
  g_array_unref (self->timestamps);
  g_free (self);
}

static Node *
get_node (const HlV8Profile *self, guint32 index)
{
  return &g_array_index (self->nodes, Node, index);
}

static guint32
find_node (HlV8Profile *self, const char *id)
{
  guint32 index = hl_string_table_intern (self->ids, id, strlen (id));

  if (index == self->nodes->len)
    g_array_append_vals (self->nodes, &(Node){ HL_NONE, .parent = HL_NONE, .frame = UNPLACED }, 1);
  return index;
}

static void
define_node (HlV8Profile *self, Node *node, const CallFrame *frame)
{
  const char *name = frame->name != NULL && *frame->name != '\0' ? frame->name : "(anonymous)";
  g_autofree char *path = frame->url != NULL ? g_filename_from_uri (frame->url, NULL, NULL) : NULL;
  const char *file = path ?: frame->url != NULL && *frame->url != '\0' ? frame->url : NULL;
  gint64 line = frame->line + !self->is_old;

  node->is_defined = TRUE;
  node->is_idle = g_str_equal (name, "(idle)");
  node->line = (guint32)CLAMP (line, 0, G_MAXINT32);
  if (!g_str_equal (name, "(root)"))
    node->function = hl_builder_add_function_at (
        self->builder, hl_builder_intern (self->builder, name, -1),
        file != NULL ? hl_builder_intern (self->builder, file, -1) : HL_NONE, HL_NONE, node->line,
        (guint32)CLAMP (frame->column + 1, 0, G_MAXINT32));
  if (file == NULL)
    node->line = 0;
}

static void
take_text (HlJsonIn *json, char **text)
{
  g_free (*text);
  *text = g_strdup (hl_json_in_text (json));
}

static void
read_call_frame_member (HlJsonIn *json, const char *key, CallFrame *frame)
{
  if (g_str_equal (key, "functionName"))
    take_text (json, &frame->name);
  else if (g_str_equal (key, "url"))
    take_text (json, &frame->url);
  else if (g_str_equal (key, "lineNumber"))
    frame->line = hl_json_in_scaled (json, 0);
  else if (g_str_equal (key, "columnNumber"))
    frame->column = hl_json_in_scaled (json, 0);
  else
    hl_json_in_skip (json);
}

static void
read_ticks (HlJsonIn *json, GArray *ticks)
{
  hl_json_in_foreach_item (json)
    {
      Tick tick = { 0 };

      hl_json_in_foreach_key (json, key)
        {
          guint32 *field = g_str_equal (key, "line")    ? &tick.line
                           : g_str_equal (key, "ticks") ? &tick.count
                                                        : NULL;
          gint64 number = hl_json_in_scaled (json, 0);

          if (field != NULL)
            *field = (guint32)CLAMP (number, 0, G_MAXINT32);
        }
      if (tick.count > 0)
        g_array_append_val (ticks, tick);
    }
}

/* Gives its index, or HL_NONE if it has no id. */
static guint32
read_node (HlV8Profile *self, HlJsonIn *json)
{
  g_autoptr (GArray) children = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) ticks = g_array_new (FALSE, FALSE, sizeof (Tick));
  CallFrame frame = { .line = -1, .column = -1 };
  guint32 index = HL_NONE, parent = HL_NONE;

  hl_json_in_foreach_key (json, key)
    if (g_str_equal (key, "id"))
      index = find_node (self, hl_json_in_text (json));
    else if (g_str_equal (key, "parent"))
      parent = find_node (self, hl_json_in_text (json));
    else if (g_str_equal (key, "positionTicks"))
      read_ticks (json, ticks);
    else if (g_str_equal (key, "callFrame"))
      {
        hl_json_in_foreach_key (json, inner)
          read_call_frame_member (json, inner, &frame);
      }
    else if (g_str_equal (key, "children"))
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
      read_call_frame_member (json, key, &frame);

  if (index != HL_NONE && !hl_json_in_is_cut (json))
    {
      Node *node = get_node (self, index);

      define_node (self, node, &frame);
      node->parent = parent != HL_NONE ? parent : node->parent;
      node->first_tick = self->ticks->len;
      node->n_ticks = ticks->len <= MOST_LINES ? ticks->len : 0;
      g_array_append_vals (self->ticks, ticks->data, node->n_ticks);
      for (guint i = 0; i < children->len; i++)
        get_node (self, g_array_index (children, guint32, i))->parent = index;
    }
  g_free (frame.name);
  g_free (frame.url);
  return index;
}

static void
read_times (HlJsonIn *json, GArray *times)
{
  hl_json_in_foreach_item (json)
    g_array_append_vals (times, &(gint64){ hl_json_in_scaled (json, 3) }, 1);
}

gboolean
hl_v8_profile_read_member (HlV8Profile *self, HlJsonIn *json, const char *key)
{
  if (g_str_equal (key, "nodes"))
    {
      hl_json_in_foreach_item (json)
        read_node (self, json);
    }
  else if (g_str_equal (key, "head"))
    {
      self->is_old = TRUE;
      read_node (self, json);
    }
  else if (g_str_equal (key, "samples"))
    {
      hl_json_in_foreach_item (json)
        hl_v8_profile_add_sample (self, hl_json_in_text (json), NO_TIME, HL_NONE);
    }
  else if (g_str_equal (key, "timeDeltas"))
    read_times (json, self->deltas);
  else if (g_str_equal (key, "timestamps"))
    read_times (json, self->timestamps);
  else if (g_str_equal (key, "startTime"))
    self->start = hl_json_in_scaled (json, 3);
  else if (g_str_equal (key, "endTime"))
    {
      const char *text = hl_json_in_text (json);

      self->end = hl_json_scale (text, 3);
      self->old_end = hl_json_scale (text, 9);
    }
  else if (g_str_equal (key, "cpuProfile"))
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
  return index != HL_NONE ? find_node (self, hl_string_table_get (chunk->ids, index, NULL))
                          : HL_NONE;
}

void
hl_v8_profile_extend (HlV8Profile *self, const HlV8Profile *chunk)
{
  for (guint32 i = 0; i < chunk->nodes->len; i++)
    {
      Node node = *get_node (chunk, i);
      guint32 parent = adopt_node (self, chunk, node.parent);
      Node *known = get_node (self, adopt_node (self, chunk, i));

      node.parent = known->parent;
      node.first_tick += self->ticks->len;
      if (node.is_defined)
        *known = node;
      if (parent != HL_NONE)
        known->parent = parent;
    }
  g_array_append_vals (self->ticks, chunk->ticks->data, chunk->ticks->len);
  for (guint i = 0; i < chunk->samples->len; i++)
    g_array_append_vals (
        self->samples,
        &(Sample){ NO_TIME,
                   adopt_node (self, chunk, g_array_index (chunk->samples, Sample, i).node),
                   HL_NONE },
        1);
  g_array_append_vals (self->deltas, chunk->deltas->data, chunk->deltas->len);
  g_array_append_vals (self->timestamps, chunk->timestamps->data, chunk->timestamps->len);
  self->start = self->start != NO_TIME ? self->start : chunk->start;
  self->end = MAX (self->end, chunk->end);
}

void
hl_v8_profile_add_node (HlV8Profile *self, const char *id, const char *parent, const char *name)
{
  guint32 caller = parent != NULL ? find_node (self, parent) : HL_NONE;
  Node *node = get_node (self, find_node (self, id));

  node->parent = caller;
  define_node (self, node, &(CallFrame){ (char *)name, NULL, -1, -1 });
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

gint64
hl_v8_profile_place_samples (HlV8Profile *self, gint64 start, guint32 thread)
{
  const GArray *given = self->timestamps->len > 0 ? self->timestamps : self->deltas;
  gint64 time = self->start != NO_TIME ? self->start : start, earliest = G_MAXINT64;

  if (self->is_old)
    self->end = self->timestamps->len > self->samples->len
                    ? g_array_index (self->timestamps, gint64, self->samples->len)
                    : self->old_end;
  for (guint i = 0; i < self->samples->len; i++)
    {
      Sample *sample = &g_array_index (self->samples, Sample, i);

      /* Without its time, a sample is still counted. */
      if (sample->time == NO_TIME && i >= given->len)
        self->end = NO_TIME;
      else if (sample->time == NO_TIME)
        time = g_array_index (given, gint64, i) + (given == self->deltas ? time : 0);
      time = CLAMP (time, -HL_JSON_LARGEST, HL_JSON_LARGEST);
      if (sample->time == NO_TIME)
        *sample = (Sample){ time, sample->node, thread };
      earliest = MIN (earliest, sample->time);
    }
  g_array_sort (self->samples, compare_samples);
  return earliest;
}

static guint64
get_length (const HlV8Profile *self, guint index)
{
  const Sample *sample = &g_array_index (self->samples, Sample, index);

  if (index + 1 < self->samples->len && sample[1].thread == sample->thread)
    return sample[1].time - sample->time;
  return self->end > sample->time ? self->end - sample->time : 0;
}

/* The frame that calls the node at INDEX; HL_NONE for none. */
static guint32
place_callers (HlV8Profile *self, HlStackLog *log, guint32 index, GArray *path)
{
  guint32 frame = HL_NONE;

  for (index = get_node (self, index)->parent;
       index != HL_NONE && get_node (self, index)->frame == UNPLACED;
       index = get_node (self, index)->parent)
    {
      get_node (self, index)->frame = ON_PATH;
      g_array_append_val (path, index);
    }
  if (index != HL_NONE && get_node (self, index)->frame == ON_PATH)
    self->has_cycle = TRUE;
  else if (index != HL_NONE)
    frame = get_node (self, index)->frame;

  for (; path->len > 0; g_array_set_size (path, path->len - 1))
    {
      Node *node = get_node (self, g_array_index (path, guint32, path->len - 1));

      self->has_undefined |= !node->is_defined;
      if (!node->is_defined)
        frame = hl_stack_log_add_unknown (log, frame, HL_NONE);
      else if (node->function != HL_NONE)
        frame = hl_builder_add_frame (self->builder, frame, node->function, HL_NONE, 0, FALSE);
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
 * that line, and cuts COST to what it has room for. */
static guint32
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
    return node->line;
  *cost = MIN (*cost, best->shares[kind] - best->dealt[kind]);
  best->dealt[kind] += *cost;
  return best->line;
}

static guint32
place_leaf (HlV8Profile *self, HlStackLog *log, const Node *node, guint32 caller, guint32 line)
{
  self->has_undefined |= !node->is_defined;
  return node->function == HL_NONE
             ? hl_stack_log_add_unknown (log, caller, HL_NONE)
             : hl_builder_add_frame (self->builder, caller, node->function, HL_NONE, line, FALSE);
}

void
hl_v8_profile_log (
    HlV8Profile *self, HlInput *input, HlStackLog *log, const char *event, gint64 origin)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint32 idle = hl_stack_log_add_thread (log, "(idle)", ""), timed;

  if (self->samples->len == 0)
    return;
  timed = hl_stack_log_add_event (log, event, HL_UNIT_TIME);
  hl_builder_set_main_event (self->builder, event);
  hl_stack_log_describe_thread (log, idle, NULL, TRUE);
  for (guint i = 0; i < self->samples->len; i++)
    {
      Node *node = get_node (self, g_array_index (self->samples, Sample, i).node);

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
      guint32 caller = place_callers (self, log, sample->node, path);
      guint32 thread = node->is_idle ? idle : sample->thread;
      guint64 time = sample->time - origin, end = time + get_length (self, i), cost = 1;

      hl_stack_log_count (
          log, thread, place_leaf (self, log, node, caller, deal (self, node, 0, &cost)), time, 1);
      for (; (cost = end - time) > 0; time += cost)
        {
          guint32 frame = place_leaf (self, log, node, caller, deal (self, node, 1, &cost));

          hl_stack_log_time (log, timed, thread, frame, time, cost);
        }
    }
  if (self->has_cycle)
    hl_input_warn (input, self->builder,
                   _ ("some nodes are their own callers, so their stacks were cut"));
  if (self->has_undefined)
    hl_input_warn (input, self->builder,
                   _ ("some samples refer to nodes that the file does not define"));
}
