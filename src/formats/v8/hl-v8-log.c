/* Turns the nodes of a V8 profile into frames, and shares their samples out among their lines. */

#include "formats/v8/hl-v8-profile-private.h"

#include "base/hl-memory.h"

#define UNPLACED (HL_NONE - 1)
#define PREFETCH_DISTANCE 16

enum
{
  COUNT,
  TIME,
  N_COSTS
};

/* A node with samples. Those come in no order, so all that they need lies together. */
typedef struct
{
  guint64 costs[N_COSTS]; /* of those that have no line of their own */
  guint32 node;
  guint32 frame; /* of those; with several lines, the index of the first */
  guint16 n_lines;
  guint8 is_idle;
} Leaf;

typedef struct
{
  guint64 shares[N_COSTS];
  guint64 dealt[N_COSTS];
  guint32 frame;
} Line;

typedef struct
{
  HlV8Profile *profile;
  HlStackLog *log;
  gboolean has_lines;
  guint32 *frames; /* by node, as a caller; or UNPLACED */
  GArray *path;
  GArray *leaves;
  GArray *lines;
} Placing;

static gboolean
note_line (HlV8Profile *self, const Node *node, guint32 line, guint32 n_ticks)
{
  if (line > 0 && node->entry != HL_NONE)
    hl_v8_code_note_line (self->code, node->entry, line, n_ticks,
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
        {
          const Tick *tick = &g_array_index (self->ticks, Tick, node->first_tick + j);

          has_lines |= note_line (self, node, tick->line, tick->count);
        }
    }
  for (guint i = 0; i < self->samples->len && self->places.size > 0; i++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, i);

      has_lines
          |= note_line (self, get_node (self, sample->node), get_place (self, sample).line, 1);
    }
  return has_lines;
}

static inline guint64
get_length (const HlV8Profile *self, guint index)
{
  const Sample *sample = &g_array_index (self->samples, Sample, index);

  if (index + 1 < self->samples->len
      && get_place (self, sample + 1).thread == get_place (self, sample).thread)
    return sample[1].time - sample->time;
  return self->end > sample->time ? self->end - sample->time : 0;
}

/* Of the sample at INDEX, once samples have leaves in place of their nodes. */
static inline Leaf *
get_leaf (const Placing *self, guint index)
{
  const GArray *samples = self->profile->samples;

  return &g_array_index (self->leaves, Leaf,
                         g_array_index (samples, Sample, MIN (index, samples->len - 1)).node);
}

/* In the order of the nodes, in which the tree is quickest to walk. */
static void
list_leaves (Placing *self)
{
  const HlV8Profile *profile = self->profile;
  Sample *samples = (Sample *)(gpointer)profile->samples->data;
  guint32 *leaves = self->frames;

  for (guint i = 0; i < profile->samples->len; i++)
    leaves[samples[i].node] = TRUE;
  for (guint32 i = 0; i < profile->nodes->len; i++)
    if (leaves[i])
      {
        leaves[i] = self->leaves->len;
        *hl_array_push (self->leaves, Leaf) = (Leaf){ .node = i };
      }
  for (guint i = 0; i < profile->samples->len; i++)
    samples[i].node = leaves[samples[i].node];
  for (guint i = 0; i < profile->samples->len; i++)
    if (get_place (profile, &samples[i]).line == 0)
      {
        Leaf *leaf = get_leaf (self, i);

        __builtin_prefetch (get_leaf (self, i + PREFETCH_DISTANCE));
        leaf->costs[COUNT]++;
        leaf->costs[TIME] = hl_cost_add (leaf->costs[TIME], get_length (profile, i));
      }
  for (guint32 i = 0; i < profile->nodes->len; i++)
    self->frames[i] = UNPLACED;
}

static guint32
add_frame (const Placing *self, const Node *node, guint32 caller, guint32 line, guint32 column)
{
  const HlV8Profile *profile = self->profile;
  HlPosition start, place;

  if (node->entry == HL_NONE)
    return hl_stack_log_add_unknown (self->log, caller, HL_NONE);
  place = start = hl_v8_code_get_start (profile->code, node->entry);
  if (self->has_lines)
    place = hl_v8_code_locate (profile->code, node->entry, line, column);
  else if (start.line > 0)
    hl_builder_add_caveats (profile->builder, HL_CAVEAT_FIRST_LINES);
  return hl_builder_add_frame (profile->builder, caller,
                               hl_v8_code_get_function (profile->code, node->entry),
                               place.file != start.file ? place.file : HL_NONE, place.line, FALSE);
}

/* The frame that calls the node at INDEX; HL_NONE for none. */
static guint32
place_callers (Placing *self, guint32 index)
{
  const HlV8Profile *profile = self->profile;
  guint32 frame;

  for (index = get_node (profile, index)->parent;
       index != HL_NONE && self->frames[index] == UNPLACED;
       index = get_node (profile, index)->parent)
    g_array_append_val (self->path, index);
  frame = index != HL_NONE ? self->frames[index] : HL_NONE;

  while (self->path->len > 0)
    {
      const Node *node
          = get_node (profile, index = g_array_index (self->path, guint32, --self->path->len));

      if (!node->is_defined || node->entry != HL_NONE)
        frame = add_frame (self, node, frame, node->line, node->column);
      self->frames[index] = frame;
    }
  return frame;
}

/* Gives each of the node's lines a share of the leaf's costs, by its ticks. */
static void
add_lines (Placing *self, Leaf *leaf, const Node *node, guint32 caller)
{
  const Tick *ticks = &g_array_index (self->profile->ticks, Tick, node->first_tick);
  guint64 all = 0, sum = 0, given[N_COSTS] = { 0 };

  for (guint i = 0; i < node->n_ticks; i++)
    all += ticks[i].count;
  leaf->frame = self->lines->len;
  for (guint i = 0; i < node->n_ticks; i++)
    {
      Line line = { 0 };

      sum += ticks[i].count;
      for (guint kind = 0; kind < N_COSTS; kind++)
        {
          guint64 cost = leaf->costs[kind];

          line.shares[kind]
              = (sum == all ? cost : MIN (hl_cost_scale (cost, hl_share (sum, all)), cost))
                - given[kind];
          given[kind] += line.shares[kind];
        }
      if (line.shares[COUNT] == 0 && line.shares[TIME] == 0)
        continue;
      line.frame = add_frame (self, node, caller, ticks[i].line, node->column);
      *hl_array_push (self->lines, Line) = line;
      leaf->n_lines++;
    }
}

static void
prefetch_leaf (const Placing *self, guint index)
{
  const HlV8Profile *profile = self->profile;
  const Node *node = get_node (
      profile, g_array_index (self->leaves, Leaf, MIN (index, self->leaves->len - 1)).node);

  for (guint i = 0; i < node->n_ticks && node->entry != HL_NONE; i++)
    hl_v8_code_prefetch (profile->code, node->entry,
                         g_array_index (profile->ticks, Tick, node->first_tick + i).line);
}

static void
place_leaf (Placing *self, Leaf *leaf)
{
  const HlV8Profile *profile = self->profile;
  const Node *node = get_node (profile, leaf->node);
  guint32 caller = place_callers (self, leaf->node);

  leaf->is_idle = node->entry != HL_NONE && hl_v8_code_is_idle (profile->code, node->entry);
  if (leaf->costs[COUNT] > 0 && node->n_ticks > 1)
    add_lines (self, leaf, node, caller);
  else if (leaf->costs[COUNT] > 0)
    leaf->frame
        = add_frame (self, node, caller,
                     node->n_ticks > 0 ? g_array_index (profile->ticks, Tick, node->first_tick).line
                                       : node->line,
                     node->column);
}

/* The ticks have no times, so each cost goes to the line that is furthest behind its share. Gives
 * that line's frame, and cuts COST to what it has room for. */
static inline guint32
deal (const Placing *self, const Leaf *leaf, guint kind, guint64 *cost)
{
  Line *lines = &g_array_index (self->lines, Line, leaf->frame), *best = lines;
  double least = 2;

  for (Line *line = lines; line < lines + leaf->n_lines; line++)
    if (line->dealt[kind] < line->shares[kind])
      {
        double done = hl_share (line->dealt[kind], line->shares[kind]);

        best = done < least ? line : best;
        least = MIN (least, done);
      }
  /* Only a sum that was capped can leave no room. */
  if (least < 2)
    *cost = MIN (*cost, best->shares[kind] - best->dealt[kind]);
  best->dealt[kind] += *cost;
  return best->frame;
}

void
hl_v8_profile_log (HlV8Profile *self,
                   HlStackLog *log,
                   const char *event,
                   guint32 thread,
                   gint64 origin,
                   gboolean has_lines)
{
  g_autofree guint32 *frames = hl_new_zeros (guint32, (gsize)self->nodes->len + 1);
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) leaves = g_array_new (FALSE, FALSE, sizeof (Leaf));
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  Placing placing = { self, log, has_lines, frames, path, leaves, lines };
  guint32 idle = hl_stack_log_add_thread (log, "(idle)", "");
  guint32 timed = hl_stack_log_add_event (log, event, HL_UNIT_TIME);

  hl_builder_set_main_event (self->builder, event);
  hl_stack_log_describe_thread (log, idle, NULL, TRUE);
  list_leaves (&placing);
  for (guint i = 0; i < leaves->len; i++)
    {
      prefetch_leaf (&placing, i + PREFETCH_DISTANCE / 4);
      place_leaf (&placing, &g_array_index (leaves, Leaf, i));
    }

  for (guint i = 0; i < self->samples->len; i++)
    {
      const Sample *sample = &g_array_index (self->samples, Sample, i);
      const Leaf *leaf = get_leaf (&placing, i), *soon = get_leaf (&placing, i + PREFETCH_DISTANCE);
      Place place = get_place (self, sample);
      guint32 owner = leaf->is_idle ? idle : place.thread != HL_NONE ? place.thread : thread;
      guint64 time = sample->time - origin, end = time + get_length (self, i), cost = 1;
      gboolean is_dealt = place.line == 0 && leaf->n_lines > 0;
      guint32 frame = leaf->frame;

      __builtin_prefetch (get_leaf (&placing, i + 2 * PREFETCH_DISTANCE));
      if (soon->n_lines > 0)
        __builtin_prefetch (&g_array_index (lines, Line, soon->frame));
      if (place.line > 0)
        frame = add_frame (&placing, get_node (self, leaf->node),
                           place_callers (&placing, leaf->node), place.line, place.column);
      hl_stack_log_count (log, owner, is_dealt ? deal (&placing, leaf, COUNT, &cost) : frame, time,
                          1);
      for (; (cost = end - time) > 0; time += cost)
        {
          frame = is_dealt ? deal (&placing, leaf, TIME, &cost) : frame;
          hl_stack_log_time (log, timed, owner, frame, time, cost);
        }
    }
  g_free (g_array_steal (self->samples, NULL));
}
