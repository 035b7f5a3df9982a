/* Groups of samples, packed in blocks that a time filter can skip.
 *
 * A group is a tag byte, its stack in one to four bytes, its address as a difference from that
 * frame's anchor in zero, two, four or eight, and then what the tag marks as unusual: a gap since
 * the previous group, a count other than 1, a new weight. */

#include "profile/hl-builder-private.h"

#include <string.h>

#include "profile/hl-heap-history.h"
#define RUNS_PER_BLOCK 1024
#define FEWEST_GROUPS_FOR_A_GAP 16
#define MAX_RUN_LENGTH (1 + 4 + 8 + 3 * HL_MAX_VARINT_LENGTH)

enum
{
  TAG_STACK_MASK = 0x03, /* its bytes, less 1 */
  TAG_ADDRESS_SHIFT = 2, /* two bits: an index of address_lengths */
  TAG_GAP = 0x10,
  TAG_GAP_IN_PERIODS = 0x20,
  TAG_COUNT = 0x40,
  TAG_WEIGHT = 0x80,
};

static const guint8 address_lengths[] = { 0, 2, 4, 8 };
static const guint64 byte_masks[] = { 0, 0xff, 0xffff, 0xffffff, 0xffffffff, 0, 0, 0, G_MAXUINT64 };

typedef struct
{
  guint64 earliest;
  guint64 latest;
  guint8 *bytes;
  guint32 n_groups;
} Block;

typedef struct _HlSampleBlocks
{
  GArray *blocks;

  /* The block being filled. */
  Block open;
  HlPackBuffer buffer;
  guint64 next_time;
  guint64 weight;
} HlSampleBlocks;

/* Numbers are stored and loaded as whole words, of which only the low bytes are kept. */

static guint8 *
store_low_bytes (guint8 *out, guint64 number, guint length)
{
  number = GUINT64_TO_LE (number);
  memcpy (out, &number, sizeof number);
  return out + length;
}

static guint64
load_low_bytes (const guint8 **in, guint length)
{
  guint64 number;

  memcpy (&number, *in, sizeof number);
  *in += length;
  return GUINT64_FROM_LE (number) & byte_masks[length];
}

void
hl_sample_blocks_close (HlSampleBlocks *self)
{
  if (self->open.n_groups == 0)
    return;

  store_low_bytes (hl_pack_reserve (&self->buffer, sizeof (guint64)), 0, 0);
  self->open.bytes = g_memdup2 (self->buffer.data, self->buffer.length + sizeof (guint64));
  g_array_append_val (self->blocks, self->open);
  self->open = (Block){ .earliest = G_MAXUINT64 };
  self->buffer.length = 0;
  self->next_time = self->weight = 0;
}

void
hl_sample_blocks_free (HlSampleBlocks *self)
{
  for (guint i = 0; i < self->blocks->len; i++)
    g_free (g_array_index (self->blocks, Block, i).bytes);
  g_array_unref (self->blocks);
  g_free (self->buffer.data);
  g_free (self);
}

void
hl_builder_set_count_event (HlBuilder *self, guint32 event)
{
  self->profile->count_event = event;
  self->profile->features |= HL_HAS_SAMPLES;
}

G_GNUC_NO_INLINE static void
append_frame (HlBuilder *self, HlFrame frame)
{
  frame.owner = self->frames->len;
  if (frame.caller != HL_NONE && frame.is_inlined)
    frame.owner = g_array_index (self->frames, HlFrame, frame.caller).owner;
  if (frame.caller != HL_NONE
      && !(hl_profile_has (self->profile, HL_HAS_CALLS)
           && hl_profile_has_caveat (self->profile, HL_CAVEAT_SAMPLED_CALLS)))
    {
      self->profile->features |= HL_HAS_CALLS;
      self->profile->caveats |= HL_CAVEAT_SAMPLED_CALLS;
    }
  if (frame.line != 0 && !hl_profile_has (self->profile, HL_HAS_LINES))
    self->profile->features |= HL_HAS_LINES;
  hl_builder_get_draft (self, frame.function)->is_used = TRUE;
  *hl_array_push (self->frames, HlFrame) = frame;
}

static inline guint32
add_frame (HlBuilder *self, HlFrame frame)
{
  /* An address implies the file and the line. */
  gboolean has_address = frame.address != HL_NO_ADDRESS;
  guint32 kind = frame.function << 2 | has_address << 1 | (frame.is_inlined != FALSE);
  guint32 index
      = hl_tree_table_intern (&self->frame_index, frame.caller, kind,
                              has_address ? frame.address : hl_pair (frame.file, frame.line));

  if (index == self->frames->len)
    append_frame (self, frame);
  return index;
}

guint32
hl_builder_add_placed_frame (HlBuilder *self, const HlFrame *frame)
{
  return add_frame (self, *frame);
}

guint32
hl_builder_add_frame (HlBuilder *self,
                      guint32 caller,
                      guint32 function,
                      guint32 file,
                      guint32 line,
                      gboolean is_inlined)
{
  return add_frame (self,
                    (HlFrame){ caller, function, file, line, HL_NONE, is_inlined, HL_NO_ADDRESS });
}

guint32
hl_builder_add_track (HlBuilder *self, guint32 part, guint32 thread, guint32 event, guint64 period)
{
  HlTrack track = { part, thread, event, period, .blocks = g_new0 (HlSampleBlocks, 1) };

  track.blocks->blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  track.blocks->open.earliest = G_MAXUINT64;
  g_array_append_val (self->tracks, track);
  self->profile->features |= HL_HAS_SAMPLES | (period > 0 ? HL_HAS_TIME : 0);
  return self->tracks->len - 1;
}

void
hl_builder_set_track_uncounted (HlBuilder *self, guint32 track)
{
  g_array_index (self->tracks, HlTrack, track).is_uncounted = TRUE;
}

void
hl_builder_set_track_entries (HlBuilder *self, guint32 track)
{
  hl_builder_set_track_uncounted (self, track);
  g_array_index (self->tracks, HlTrack, track).has_entries = TRUE;
  self->profile->features |= HL_HAS_SPAN_CALLS;
}

void
hl_builder_set_track_timeless (HlBuilder *self, guint32 track)
{
  g_array_index (self->tracks, HlTrack, track).is_timeless = TRUE;
}

void
hl_builder_prefetch_frame (HlBuilder *self, guint32 frame)
{
  if (frame < self->anchors->len)
    __builtin_prefetch (&g_array_index (self->anchors, guint64, frame));
}

void
hl_builder_prefetch_callees (HlBuilder *self, guint32 frame)
{
  hl_tree_table_prefetch_children (&self->frame_index, frame);
}

static gboolean
add_to_totals (HlBuilder *self, const HlTrack *track, const HlSampleGroup *group)
{
  HlCost count, weight;

  if (!g_uint64_checked_add (&count, self->n_samples, track->is_uncounted ? 0 : group->count))
    return FALSE;
  if (track->event != HL_NONE)
    {
      if (!g_uint64_checked_mul (&weight, group->count, group->weight)
          || !g_uint64_checked_add (&weight, weight, self->totals[track->event]))
        return FALSE;
      self->totals[track->event] = weight;
    }
  if (!track->is_uncounted)
    self->n_samples = count;
  return TRUE;
}

static void
pack_group (const HlTrack *track, const HlSampleGroup *group, guint64 anchor)
{
  HlSampleBlocks *blocks = track->blocks;
  guint8 *start = hl_pack_reserve (&blocks->buffer, MAX_RUN_LENGTH);
  guint tag = (group->stack > 0xff) + (group->stack > 0xffff) + (group->stack > 0xffffff);
  guint8 *out = store_low_bytes (start + 1, group->stack, tag + 1);

  if (group->address != HL_NO_ADDRESS)
    {
      guint64 offset = hl_zigzag (group->address - anchor);
      guint size = 1 + (offset > 0xffff) + (offset > 0xffffffff);

      tag |= size << TAG_ADDRESS_SHIFT;
      out = store_low_bytes (out, offset, address_lengths[size]);
    }
  if (group->time != blocks->next_time)
    {
      guint64 gap = group->time - blocks->next_time;
      gboolean in_periods = track->period > 1 && gap % track->period == 0;

      tag |= TAG_GAP | (in_periods ? TAG_GAP_IN_PERIODS : 0);
      out = hl_pack_number (out, in_periods ? gap / track->period : gap);
    }
  if (group->count != 1)
    {
      tag |= TAG_COUNT;
      out = hl_pack_number (out, group->count);
    }
  if (group->weight != blocks->weight)
    {
      tag |= TAG_WEIGHT;
      out = hl_pack_number (out, group->weight);
      blocks->weight = group->weight;
    }
  *start = (guint8)tag;
  hl_pack_commit (&blocks->buffer, out);
}

/* The first address in its frame. Frames have none until a group has an address. */
static inline guint64
get_anchor (HlBuilder *self, const HlSampleGroup *group)
{
  guint64 *anchor;

  while (G_UNLIKELY (group->stack >= self->anchors->len))
    g_array_append_vals (self->anchors, &(guint64){ HL_NO_ADDRESS }, 1);
  anchor = &g_array_index (self->anchors, guint64, group->stack);
  if (G_UNLIKELY (*anchor == HL_NO_ADDRESS))
    {
      *anchor = group->address;
      self->profile->features |= HL_HAS_ADDRESSES;
    }
  return *anchor;
}

gboolean
hl_builder_add_samples (HlBuilder *self, guint32 track_index, const HlSampleGroup *group)
{
  const HlTrack *track = &g_array_index (self->tracks, HlTrack, track_index);
  HlSampleBlocks *blocks = track->blocks;
  HlProfile *profile = self->profile;
  guint64 end = hl_cost_add (group->time, hl_cost_multiply (group->count, track->period));

  if (group->count == 0)
    return TRUE;
  if (end >= G_MAXUINT64 - 1 || !add_to_totals (self, track, group))
    return FALSE;

  pack_group (track, group, group->address != HL_NO_ADDRESS ? get_anchor (self, group) : 0);

  blocks->next_time = end;
  blocks->open.earliest = MIN (blocks->open.earliest, group->time);
  blocks->open.latest = MAX (blocks->open.latest, end - track->period);
  if (++blocks->open.n_groups == RUNS_PER_BLOCK)
    hl_sample_blocks_close (blocks);

  /* Writing what has not changed would slow a thread that adds frames. */
  if (end + (track->period == 0) > profile->duration)
    profile->duration = end + (track->period == 0);
  if (group->time > 0)
    profile->features |= HL_HAS_TIME;
  return TRUE;
}

guint64
hl_track_get_gap (const HlTrack *track)
{
  guint64 gap = G_MAXUINT64;

  for (guint i = 0; i < track->blocks->blocks->len; i++)
    {
      const Block *block = &g_array_index (track->blocks->blocks, Block, i);

      if (block->n_groups >= FEWEST_GROUPS_FOR_A_GAP)
        gap = MIN (gap, (block->latest - block->earliest) / (block->n_groups - 1));
    }
  return gap;
}

guint64
hl_profile_count_groups (const HlProfile *self)
{
  guint64 n_groups = 0;

  for (guint32 i = 0; i < self->n_tracks; i++)
    {
      const GArray *blocks = self->tracks[i].blocks->blocks;

      if (blocks->len > 0)
        n_groups += (guint64)(blocks->len - 1) * RUNS_PER_BLOCK
                    + g_array_index (blocks, Block, blocks->len - 1).n_groups;
    }
  return n_groups;
}

GArray *
hl_track_list_cuts (const HlTrack *track, guint64 n_groups)
{
  const Block *blocks = (const Block *)(gpointer)track->blocks->blocks->data;
  GArray *cuts = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint64 step = MAX (n_groups / RUNS_PER_BLOCK, 1), last = 0, latest = 0;

  /* The peaks of two ranges do not add up, and a span that is cut would be two. */
  for (guint i = 1; i < track->blocks->blocks->len && track->history == NULL; i++)
    {
      latest = MAX (latest, blocks[i - 1].latest);
      if (i - last >= step && blocks[i].earliest > latest)
        {
          g_array_append_val (cuts, blocks[i].earliest);
          last = i;
        }
    }
  return cuts;
}

/* Without ANCHORS, the groups get no addresses. */
static void
unpack_block (const guint64 *anchors,
              const HlTrack *track,
              const Block *block,
              HlSampleGroup *groups)
{
  const guint8 *in = block->bytes;
  guint64 time = 0, weight = 0;

  for (HlSampleGroup *group = groups; group < groups + block->n_groups; group++)
    {
      guint tag = *in++;
      guint address_length = address_lengths[(tag >> TAG_ADDRESS_SHIFT) & 3];
      guint32 stack = (guint32)load_low_bytes (&in, (tag & TAG_STACK_MASK) + 1);
      guint64 offset = hl_unzigzag (load_low_bytes (&in, address_length));
      guint64 count = 1;

      if (tag & TAG_GAP)
        time += hl_unpack_number (&in) * (tag & TAG_GAP_IN_PERIODS ? track->period : 1);
      if (tag & TAG_COUNT)
        count = hl_unpack_number (&in);
      if (tag & TAG_WEIGHT)
        weight = hl_unpack_number (&in);

      *group = (HlSampleGroup){ time, count, weight, HL_NO_ADDRESS, stack };
      if (anchors != NULL && address_length > 0)
        group->address = anchors[stack] + offset;
      time += count * track->period;
    }
}

/* How many of a group's samples come before LIMIT. */
static guint64
count_before (const HlSampleGroup *group, guint64 period, guint64 limit)
{
  if (limit <= group->time)
    return 0;
  return period == 0 ? group->count : MIN (group->count, (limit - group->time - 1) / period + 1);
}

static gsize
cut_groups (HlSampleGroup *groups, gsize n_groups, guint64 period, guint64 from, guint64 to)
{
  gsize n_kept = 0;

  for (gsize i = 0; i < n_groups; i++)
    {
      guint64 first = count_before (&groups[i], period, from);
      guint64 end = count_before (&groups[i], period, to);

      if (first >= end)
        continue;
      groups[n_kept] = groups[i];
      groups[n_kept].time += first * period;
      groups[n_kept++].count = end - first;
    }
  return n_kept;
}

static void
foreach_group (const guint64 *anchors,
               const HlTrack *track,
               guint64 from,
               guint64 to,
               HlSampleGroupsFunc func,
               gpointer data)
{
  GArray *blocks = track->blocks->blocks;
  HlSampleGroup groups[RUNS_PER_BLOCK];

  if (track->history != NULL && !track->is_timeless && (from > 0 || to < G_MAXUINT64))
    {
      hl_heap_history_foreach_at_peak (track->history, track, from, to, func, data);
      return;
    }
  for (guint i = 0; i < blocks->len; i++)
    {
      const Block *block = &g_array_index (blocks, Block, i);
      gsize n_groups = block->n_groups;

      if (block->latest < from || block->earliest >= to)
        continue;
      unpack_block (anchors, track, block, groups);
      if (block->earliest < from || block->latest >= to)
        n_groups = cut_groups (groups, n_groups, track->period, from, to);
      if (n_groups > 0)
        func (track, groups, n_groups, data);
    }
}

void
hl_profile_foreach_group (const HlProfile *self,
                          const HlTrack *track,
                          guint64 from,
                          guint64 to,
                          HlSampleGroupsFunc func,
                          gpointer data)
{
  foreach_group (self->anchors, track, from, to, func, data);
}

void
hl_track_foreach_group (
    const HlTrack *self, guint64 from, guint64 to, HlSampleGroupsFunc func, gpointer data)
{
  foreach_group (NULL, self, from, to, func, data);
}
