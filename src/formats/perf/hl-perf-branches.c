#include "formats/perf/hl-perf-branches.h"

#include "binary/hl-binary.h"

#define LONGEST_STRETCH 16384

struct _HlPerfBranches
{
  HlPerfChains *chains;
  /* Code that ran straight through: its start and the branch that ended it, then where that led.
   * All are places. */
  HlIndexTable stretches;
  GArray *stretch_counts; /* HlBranchCounts */
  HlIndexTable sites;     /* a branch and its target */
  GArray *site_counts;
};

HlPerfBranches *
hl_perf_branches_new (HlPerfChains *chains)
{
  HlPerfBranches *self = g_new0 (HlPerfBranches, 1);

  self->chains = chains;
  self->stretch_counts = g_array_new (FALSE, TRUE, sizeof (HlBranchCounts));
  self->site_counts = g_array_new (FALSE, TRUE, sizeof (HlBranchCounts));
  return self;
}

void
hl_perf_branches_free (HlPerfBranches *self)
{
  hl_index_table_clear (&self->stretches);
  hl_index_table_clear (&self->sites);
  g_array_unref (self->stretch_counts);
  g_array_unref (self->site_counts);
  g_free (self);
}

static HlBranchCounts *
find_counts (HlIndexTable *table, GArray *counts, guint64 first, guint64 second)
{
  guint32 index = hl_index_table_intern (table, first, second);

  g_array_set_size (counts, table->size);
  return &g_array_index (counts, HlBranchCounts, index);
}

static guint32
locate (HlPerfBranches *self, const HlPerfTask *task, guint64 address)
{
  return hl_perf_chains_locate (self->chains, address > G_MAXINT64 ? NULL : task, address);
}

/* The oldest branch only starts a stretch. To count it too would favour taken branches. */
void
hl_perf_branches_add (HlPerfBranches *self, const HlPerfTask *task, HlPerfCursor branches)
{
  guint32 end = HL_NONE, target = HL_NONE;
  gboolean was_missed = FALSE;

  while (branches.left > 0)
    {
      guint32 from = locate (self, task, hl_perf_u64 (&branches));
      guint32 to = locate (self, task, hl_perf_u64 (&branches));
      guint64 flags = hl_perf_u64 (&branches);

      if (end != HL_NONE)
        {
          HlBranchCounts *counts
              = find_counts (&self->stretches, self->stretch_counts, hl_pair (to, end), target);

          counts->taken++;
          counts->mispredicted += was_missed;
        }
      end = from;
      target = to;
      was_missed = hl_perf_get_flag (&branches, flags, 0);
    }
}

/* Leaves in PASSED the conditionals from START up to and including END, and gives the instruction
 * there in LAST. FALSE if the code cannot have run straight through. */
static gboolean
decode_stretch (HlBinary *binary, guint64 start, guint64 end, GArray *passed, HlInstruction *last)
{
  g_array_set_size (passed, 0);
  for (guint64 at = start; at <= end && end - start < LONGEST_STRETCH; at += last->length)
    {
      if (!hl_binary_decode (binary, at, 0, FALSE, last) || last->length == 0)
        break;
      if (last->flow == HL_FLOW_CONDITIONAL)
        g_array_append_val (passed, *last);
      if (at == end)
        return TRUE;
      if (last->flow == HL_FLOW_JUMP || last->flow == HL_FLOW_CALL)
        break;
    }
  return FALSE;
}

static void
count_stretch (HlPerfBranches *self, guint32 index, HlPerfObject *object, HlBinary *binary)
{
  g_autoptr (GArray) passed = g_array_new (FALSE, FALSE, sizeof (HlInstruction));
  HlBranchCounts stretch = g_array_index (self->stretch_counts, HlBranchCounts, index);
  HlIndexKey key = self->stretches.keys[index];
  HlIndexKey start = self->chains->places.keys[key.first >> 32];
  HlIndexKey end = self->chains->places.keys[(guint32)key.first];
  HlBranchCounts *site = NULL;
  HlInstruction last;

  if (start.first != end.first || !decode_stretch (binary, start.second, end.second, passed, &last))
    return;
  for (guint i = 0; i < passed->len; i++)
    {
      const HlInstruction *branch = &g_array_index (passed, HlInstruction, i);

      site = find_counts (&self->sites, self->site_counts,
                          hl_perf_chains_add_place (self->chains, object, branch->address),
                          hl_perf_chains_add_place (self->chains, object, branch->target));
      site->kind = HL_DETAIL_CONDITIONAL;
      site->executed += stretch.taken;
    }

  if (last.flow == HL_FLOW_JUMP)
    {
      site = find_counts (&self->sites, self->site_counts, (guint32)key.first, key.second);
      site->kind = HL_DETAIL_JUMP;
    }
  else if (site == NULL || last.flow != HL_FLOW_CONDITIONAL
           || last.target != self->chains->places.keys[key.second].second)
    return;
  site->taken += stretch.taken;
  site->mispredicted += stretch.mispredicted;
}

void
hl_perf_branches_decode (HlPerfBranches *self, const GPtrArray *objects)
{
  for (guint i = 0; i < objects->len && self->stretches.size > 0; i++)
    {
      HlPerfObject *object = g_ptr_array_index (objects, i);
      g_autoptr (HlBinary) binary
          = object->elf != NULL ? hl_binary_open (object->path, NULL) : NULL;

      for (guint32 j = 0; binary != NULL && j < self->stretches.size; j++)
        if (self->chains->places.keys[(guint32)self->stretches.keys[j].first].first == i)
          count_stretch (self, j, object, binary);
    }
}

void
hl_perf_branches_build (const HlPerfBranches *self, HlPerfNames *names, HlBuilder *builder)
{
  if (self->sites.size == 0)
    return;
  hl_builder_set_columns (builder, NULL, 0);
  hl_builder_add_features (builder, HL_HAS_UNTAKEN_BRANCHES);
  hl_builder_add_caveats (builder, HL_CAVEAT_SAMPLED_BRANCHES);
  for (guint32 i = 0; i < self->sites.size; i++)
    {
      HlBranchCounts counts = g_array_index (self->site_counts, HlBranchCounts, i);
      HlPosition position;
      guint32 function = hl_perf_names_get_function (names, self->sites.keys[i].first, &position);

      counts.target_function
          = hl_perf_names_get_function (names, self->sites.keys[i].second, &counts.target);
      /* A jump into another function is a call. */
      if (counts.kind == HL_DETAIL_CONDITIONAL || counts.target_function == function)
        hl_builder_add_branch (builder, function, &position, &counts);
    }
}
