#include "profile/hl-details-private.h"

typedef struct
{
  const HlProfile *profile;
  HlDetailKind kinds;
  HlDetailFunc func;
  gpointer data;
} Walk;

static const char *
unpack_file (const HlProfile *profile, const HlDetailBlock *block, const guint8 **in)
{
  guint32 file = (guint32)hl_unpack_number (in) - 1;

  return hl_profile_get_string (
      profile, file != HL_NONE && block->strings != NULL ? block->strings[file] : file);
}

static void
unpack_branch (const HlProfile *profile,
               const HlDetailBlock *block,
               const guint8 **in,
               HlDetail *detail)
{
  guint64 extra;
  guint32 target;

  detail->count = hl_unpack_number (in);
  extra = hl_unpack_number (in);
  detail->executed = detail->kind == HL_DETAIL_CONDITIONAL ? extra : 0;
  detail->arm = detail->kind == HL_DETAIL_ARM ? (guint32)extra : 0;
  detail->mispredicted = hl_unpack_number (in);
  target = (guint32)hl_unpack_number (in) - 1;
  detail->target_function = target == HL_NONE ? detail->function : block->functions[target];
  detail->target.file = unpack_file (profile, block, in);
  detail->target.line = detail->place.line + (guint32)hl_unzigzag (hl_unpack_number (in));
  detail->target.address = detail->place.address + hl_unzigzag (hl_unpack_number (in));
}

/* Moves DETAIL, the self record before IN, along the steps at IN. */
static void
unpack_steps (const Walk *walk, const guint8 **in, HlDetail *detail)
{
  for (guint n_steps = *(*in)++ - HL_TAG_STEPS; n_steps > 0; n_steps--)
    {
      detail->place.address += *(*in)++;
      walk->func (detail, walk->data);
    }
}

/* Passes the costs and steps of a self record that is not wanted, and gives how far they lead. */
static guint64
skip_self (const guint8 **in, const guint8 *end, guint32 n_columns)
{
  const guint8 *at = *in;
  guint64 distance = 0;

  for (guint32 column = 0; column < n_columns; column++)
    hl_unpack_number (&at);
  if (at < end && (*at & HL_TAG_STEPS))
    for (guint n_steps = *at++ - HL_TAG_STEPS; n_steps > 0; n_steps--)
      distance += *at++;
  *in = at;
  return distance;
}

static void
unpack_segment (const Walk *walk, const HlSegment *segment)
{
  static const HlCost no_costs[HL_MAX_EVENTS];
  const HlProfile *profile = walk->profile;
  const HlPart *part = &profile->parts[segment->part];
  const HlDetailBlock *block
      = &g_array_index (profile->details->blocks, HlDetailBlock, segment->block);
  const guint8 *in = block->bytes + segment->start;
  const guint8 *end = block->bytes + segment->end;
  HlPlace place = { .address = HL_NO_ADDRESS };
  HlCost costs[HL_MAX_EVENTS];

  while (in < end)
    {
      guint tag = *in++;
      HlDetail detail;

      place.address += hl_unzigzag (hl_unpack_number (&in));
      if (tag & HL_TAG_NEW_FILE)
        place.file = unpack_file (profile, block, &in);
      if (tag & HL_TAG_NEW_LINE)
        place.line += (guint32)hl_unzigzag (hl_unpack_number (&in));

      detail.kind = 1 << (tag & HL_TAG_KIND_MASK);
      if (detail.kind == HL_DETAIL_SELF && !(walk->kinds & HL_DETAIL_SELF))
        {
          place.address += skip_self (&in, end, part->n_columns);
          continue;
        }
      detail.function = segment->function;
      detail.part = segment->part;
      detail.thread = part->thread;
      detail.place = place;
      detail.costs = no_costs;
      detail.cost = detail.count = detail.executed = detail.mispredicted = 0;
      detail.target_function = HL_NONE;
      detail.target = (HlPlace){ .address = HL_NO_ADDRESS };
      detail.arm = 0;
      detail.direction = tag >> HL_TAG_DIRECTION_SHIFT;

      if (detail.kind & HL_DETAIL_BRANCHES)
        unpack_branch (profile, block, &in, &detail);
      else
        {
          if (detail.kind == HL_DETAIL_CALL)
            {
              detail.target_function = block->functions[hl_unpack_number (&in)];
              detail.count = hl_unpack_number (&in);
            }
          for (guint32 column = 0; column < part->n_columns; column++)
            costs[column] = hl_unpack_number (&in);
          detail.costs = costs;
        }

      if (detail.kind & walk->kinds)
        walk->func (&detail, walk->data);
      if (in < end && (*in & HL_TAG_STEPS))
        {
          unpack_steps (walk, &in, &detail);
          place.address = detail.place.address;
        }
    }
}

void
hl_profile_foreach_detail (const HlProfile *self,
                           guint32 function,
                           HlDetailKind kinds,
                           const guint8 *parts,
                           HlDetailFunc func,
                           gpointer data)
{
  const HlDetailStore *store = self->details;
  Walk walk = { self, kinds, func, data };

  for (guint32 i = store->first_segment[function]; i < store->first_segment[function + 1]; i++)
    {
      const HlSegment *segment = &store->segments[i];

      if ((segment->kinds & kinds) && (parts == NULL || parts[segment->part]))
        unpack_segment (&walk, segment);
    }
}

gboolean
hl_profile_has_lines_in (const HlProfile *self, guint32 function)
{
  const HlDetailStore *store = self->details;

  for (guint32 i = store->first_segment[function]; i < store->first_segment[function + 1]; i++)
    if (store->segments[i].has_lines)
      return TRUE;
  return FALSE;
}
