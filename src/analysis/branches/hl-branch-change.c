#include "analysis/branches/hl-branch-change.h"

#include <math.h>

#define MIN_CHANGE_TO_FLIP 0.1
#define LONGEST_INSTRUCTION 15
/* A line with more branches takes too long to sort out, unless they are all in order. */
#define MOST_ON_A_LINE 512

/* A decision of either run. Its lines are those of the newer. */
typedef struct
{
  HlPlace line;
  const HlBranch *branch;
  gboolean is_new;
  gboolean is_paired;
  guint64 offset; /* from the first instruction of its function */
  guint64 reach;  /* from itself to its target */
  HlPlace target; /* the line that it jumps to; 0 if that is unknown */
  HlPlace next;   /* and the one that it falls through to */
} Entry;

typedef struct
{
  const HlFunctionCode *before;
  const HlFunctionCode *now;
  const HlLineAlignment *alignment;
  HlBranchPast *pasts;
  const HlBranch **partners; /* by branch of the newer run */
} Matcher;

typedef gboolean (*Likeness) (const Entry *before, const Entry *now);

static int
compare_groups (gconstpointer first, gconstpointer second)
{
  const Entry *a = first, *b = second;
  int order = hl_place_compare (&a->line, &b->line);

  return order != 0 ? order : HL_COMPARE (a->branch->kind, b->branch->kind);
}

static gboolean
is_same_line (const HlPlace *a, const HlPlace *b)
{
  return a->line != 0 && a->line == b->line && a->file == b->file;
}

static gboolean
leads_to (const Matcher *self, const HlPlace *old_target, const HlPlace *target)
{
  HlPlace mapped;

  return hl_line_alignment_map (self->alignment, old_target, &mapped) == HL_LINE_KEPT
         && is_same_line (&mapped, target);
}

static gboolean
has_address (const Entry *entry)
{
  return entry->branch->place.address != HL_NO_ADDRESS;
}

/* What tells that two branches of one line are the same, from the surest on. */

static gboolean
has_same_reach (const Entry *before, const Entry *now)
{
  return has_address (before) && has_address (now) && before->reach == now->reach;
}

static gboolean
is_unmoved (const Entry *before, const Entry *now)
{
  return has_same_reach (before, now) && before->offset == now->offset;
}

static gboolean
has_same_counts (const Entry *before, const Entry *now)
{
  return before->branch->executed == now->branch->executed
         && before->branch->taken.count == now->branch->taken.count;
}

/* A compiler may swap the two sides of a conditional from one build to the next. */
static gboolean
is_inverted (const Entry *before, const Entry *now)
{
  return now->target.line != 0 && !is_same_line (&before->target, &now->target)
         && is_same_line (&before->target, &now->next);
}

static gboolean
has_same_ways (const Entry *before, const Entry *now)
{
  if (is_inverted (before, now))
    return before->next.line == 0 || is_same_line (&before->next, &now->target);
  /* If both ways lead to one line, that does not tell which is which. */
  return is_same_line (&before->target, &now->target)
         && (has_same_reach (before, now) || !is_same_line (&now->target, &now->next));
}

static gboolean
has_same_ways_and_runs (const Entry *before, const Entry *now)
{
  return before->branch->executed == now->branch->executed && has_same_ways (before, now);
}

static gboolean
has_same_ways_and_reach (const Entry *before, const Entry *now)
{
  return has_same_reach (before, now) && has_same_ways (before, now);
}

static void
match_arms (const Matcher *self, const HlBranch *before, const HlBranch *now, HlBranchPast *past)
{
  guint hottest = 0, n_to_line = 0;

  for (guint i = 0; i < now->n_arms; i++)
    if (now->arms[i].count > now->arms[hottest].count)
      hottest = i;
  for (guint i = 0; i < before->n_arms; i++)
    if (leads_to (self, &before->arms[i].target, &now->taken.target))
      {
        past->taken = before->arms[i].count;
        n_to_line++;
      }

  if (n_to_line != 1 && before->n_arms == now->n_arms)
    past->taken = before->arms[hottest].count;
  else if (n_to_line > 1 || now->taken.target.line == 0)
    return;
  past->executed = before->executed;
  past->hottest = before->taken.count;
}

static void
match (Matcher *self, Entry *old, Entry *new)
{
  const HlBranch *before = old->branch, *now = new->branch;
  gsize index = now - (const HlBranch *)self->now->branches->data;
  guint64 fell = before->executed - before->taken.count;

  old->is_paired = new->is_paired = TRUE;
  self->partners[index] = before;
  if (now->kind != HL_BRANCH_CONDITIONAL)
    match_arms (self, before, now, &self->pasts[index]);
  else
    self->pasts[index] = (HlBranchPast){
      before->executed,
      is_inverted (old, new) && !has_same_counts (old, new) ? fell : before->taken.count,
      MAX (fell, before->taken.count),
    };
}

/* The one of the N unpaired OTHERS that is like ENTRY; NULL if none is, or if several are and that
 * MATTERS. */
static Entry *
find_like (const Entry *entry, Entry *others, guint n, Likeness is_like, gboolean matters)
{
  Entry *found = NULL;

  for (Entry *other = others; other < others + n; other++)
    if (!other->is_paired && (entry->is_new ? is_like (other, entry) : is_like (entry, other)))
      {
        if (found != NULL)
          return matters ? NULL : found;
        found = other;
      }
  return found;
}

/* Whether the branches of a line stand in the same order in both runs, for all that can be seen. */
static gboolean
are_in_order (const Entry *olds, const Entry *news, guint n)
{
  for (guint i = 0; i < n; i++)
    if (news[i].branch->flags & HL_BRANCH_RECOVERED
            ? !has_same_reach (&olds[i], &news[i])
            : n > 1 && !has_same_reach (&olds[i], &news[i])
                  && (has_address (&news[i])
                      || (news[i].target.line != 0 && !has_same_ways (&olds[i], &news[i]))))
      return FALSE;
  return TRUE;
}

/* ENTRIES are the branches of one kind on one line, the old ones first. */
static void
match_group (Matcher *self, Entry *entries, guint n_entries)
{
  static const Likeness likenesses[] = {
    is_unmoved, has_same_counts, has_same_ways_and_runs, has_same_ways_and_reach, has_same_ways,
  };
  guint n_old = 0, n_new;
  Entry *news;

  while (n_old < n_entries && !entries[n_old].is_new)
    n_old++;
  news = entries + n_old;
  n_new = n_entries - n_old;
  if (n_old == n_new && are_in_order (entries, news, n_new))
    {
      for (guint i = 0; i < n_new; i++)
        match (self, &entries[i], &news[i]);
      return;
    }

  for (gsize k = 0; k < G_N_ELEMENTS (likenesses) && n_entries <= 2 * MOST_ON_A_LINE; k++)
    for (Entry *new = news; new < news + n_new; new ++)
      {
        /* Among equal counts, any choice gives the same figures. */
        gboolean matters = likenesses[k] != has_same_counts;
        Entry *old
            = new->is_paired ? NULL : find_like (new, entries, n_old, likenesses[k], matters);

        if (old != NULL && find_like (old, news, n_new, likenesses[k], matters) != NULL)
          match (self, old, new);
      }
}

static guint64
get_length (const GArray *spots, const HlSpot *spot)
{
  return spot + 1 < &g_array_index (spots, HlSpot, spots->len)
             ? spot[1].place.address - spot->place.address
             : 0;
}

/* A branch that never jumped has no record, but its instruction has. It is looked for as far from
 * the older self of the branch at NEIGHBOUR as it now is from that. */
static const HlSpot *
find_untaken (const Matcher *self, const HlBranch *now, guint neighbour)
{
  const HlBranch *branches = (const HlBranch *)self->now->branches->data;
  const GArray *spots = self->before->spots;
  const HlSpot *spot = hl_places_lookup (self->now->spots, now->place.address), *old;
  guint64 address, length;

  if (spot == NULL)
    return NULL;
  if (neighbour != HL_NONE)
    address = self->partners[neighbour]->place.address - branches[neighbour].place.address;
  else
    address = g_array_index (spots, HlSpot, 0).place.address
              - g_array_index (self->now->spots, HlSpot, 0).place.address;
  address += now->place.address;
  old = hl_places_lookup (spots, address);
  if (old == NULL || hl_places_lookup (self->before->branches, address) != NULL)
    return NULL;
  length = get_length (spots, old);
  if (length == 0 || length > LONGEST_INSTRUCTION || old[1].runs < old->runs
      || (now->executed > now->taken.count && length != get_length (self->now->spots, spot)))
    return NULL;
  return now->place.line == 0 || leads_to (self, &old->place, &now->place) ? old : NULL;
}

static void
match_untaken (Matcher *self)
{
  const HlBranch *branches = (const HlBranch *)self->now->branches->data;
  guint n = self->now->branches->len, above = HL_NONE, below = 0;

  for (guint i = 0; i < n && self->before->spots->len > 0; i++)
    {
      const HlSpot *first, *second;

      if (self->partners[i] != NULL)
        above = i;
      if (self->partners[i] != NULL || branches[i].kind != HL_BRANCH_CONDITIONAL)
        continue;
      while (below < n && (below < i || self->partners[below] == NULL))
        below++;
      first = find_untaken (self, &branches[i], above);
      second = below < n ? find_untaken (self, &branches[i], below) : first;
      /* Where the code between two branches changed, only an equal count is evidence. */
      if (first != second || (branches[i].taken.count > 0 && below == n))
        first = branches[i].taken.count > 0                              ? NULL
                : first != NULL && first->runs == branches[i].executed   ? first
                : second != NULL && second->runs == branches[i].executed ? second
                                                                         : NULL;
      if (first != NULL)
        self->pasts[i] = (HlBranchPast){ first->runs, 0, first->runs };
    }
}

/* ALIGNMENT is NULL for the newer run. */
static HlPlace
get_line (const HlLineAlignment *alignment, const HlPlace *place)
{
  HlPlace line = { place->file, place->line, HL_NO_ADDRESS };

  if (alignment != NULL && hl_line_alignment_map (alignment, place, &line) != HL_LINE_KEPT)
    return (HlPlace){ 0 };
  return line;
}

static void
add_entries (GArray *entries, const HlFunctionCode *code, const HlLineAlignment *alignment)
{
  const HlSpot *spots = (const HlSpot *)code->spots->data;

  for (guint i = 0; i < code->branches->len; i++)
    {
      const HlBranch *branch = &g_array_index (code->branches, HlBranch, i);
      guint64 address = branch->place.address;
      Entry entry = { get_line (alignment, &branch->place), branch, alignment == NULL };
      guint next;

      if (branch->kind == HL_BRANCH_JUMP || entry.line.address != HL_NO_ADDRESS)
        continue;
      entry.offset = address - (code->spots->len > 0 ? spots[0].place.address : 0);
      entry.reach = branch->taken.target.address - address;
      entry.target = get_line (alignment, &branch->taken.target);
      next = hl_places_find (code->spots, address + 1);
      if (address != HL_NO_ADDRESS && next < code->spots->len && spots[next].runs > 0
          && branch->executed > branch->taken.count)
        entry.next = get_line (alignment, &spots[next].place);
      g_array_append_val (entries, entry);
    }
}

HlBranchPast *
hl_branches_find_past (const HlFunctionCode *before,
                       const HlFunctionCode *now,
                       const HlLineAlignment *alignment)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autofree const HlBranch **partners = g_new0 (const HlBranch *, now->branches->len + 1);
  Matcher matcher
      = { before, now, alignment, g_new0 (HlBranchPast, now->branches->len + 1), partners };
  Entry *entries;

  add_entries (list, before, alignment);
  add_entries (list, now, NULL);
  g_array_sort (list, compare_groups);
  entries = (Entry *)list->data;
  for (guint start = 0, end = 0; start < list->len; start = end)
    {
      while (end < list->len && compare_groups (&entries[start], &entries[end]) == 0)
        end++;
      match_group (&matcher, &entries[start], end - start);
    }
  match_untaken (&matcher);
  return matcher.pasts;
}

/* Moves *AT past the next decision in BRANCHES, and gives that; NULL if there is none. */
static const HlBranch *
take_decision (const GArray *branches, guint *at)
{
  while (*at < branches->len)
    if (g_array_index (branches, HlBranch, (*at)++).kind != HL_BRANCH_JUMP)
      return &g_array_index (branches, HlBranch, *at - 1);
  return NULL;
}

/* Whether NEW is OLD, moved as far as the FIRST of each run was. */
static gboolean
pair_shifted (const HlBranch *old,
              const HlBranch *new,
              const HlBranch *const *first,
              HlBranchPast *past)
{
  guint64 shift = first[1]->place.address - first[0]->place.address;
  guint32 line_shift = first[1]->place.line - first[0]->place.line;
  const HlBranchArm *arm = NULL;

  for (guint k = 0; k < old->n_arms && arm == NULL; k++)
    if (hl_branch_get_arm (old, k)->target.address + shift == new->taken.target.address)
      arm = hl_branch_get_arm (old, k);
  if (arm == NULL || old->kind != new->kind || new->kind == HL_BRANCH_SWITCH
      || new->place.address == HL_NO_ADDRESS || old->place.address + shift != new->place.address
      || (old->place.line != new->place.line && old->place.line + line_shift != new->place.line))
    return FALSE;
  *past = (HlBranchPast){ old->executed, arm->count, old->taken.count };
  if (new->kind == HL_BRANCH_CONDITIONAL)
    past->hottest = MAX (arm->count, old->executed - arm->count);
  return TRUE;
}

gboolean
hl_branches_pair_same_code (const GArray *before, const GArray *now, HlBranchPast *pasts)
{
  guint old_end = 0, end = 0, n = 0;
  const HlBranch *old = take_decision (before, &old_end), *new = take_decision (now, &end);
  const HlBranch *const first[] = { old, new };
  const HlBranchPast *past = new != NULL ? &pasts[end - 1] : NULL;

  for (; old != NULL && new != NULL; n++)
    {
      if (!pair_shifted (old, new, first, &pasts[end - 1]))
        return FALSE;
      old = take_decision (before, &old_end);
      new = take_decision (now, &end);
    }
  /* One branch's reach is too little to know code by, unless it also went as before. */
  return old == NULL && new == NULL
         && (n != 1
             || (past->executed == first[1]->executed && past->taken == first[1]->taken.count));
}

double
hl_branch_get_change (const HlBranch *branch, const HlBranchPast *past)
{
  if (branch->executed == 0 || past->executed == 0)
    return 0;
  return hl_branch_get_taken_share (branch) - hl_share (past->taken, past->executed);
}

gboolean
hl_branch_is_flipped (const HlBranch *branch, const HlBranchPast *past)
{
  gboolean is_usual = branch->kind != HL_BRANCH_CONDITIONAL
                      || branch->taken.count > branch->executed - branch->taken.count;

  return MIN (branch->executed, past->executed) >= HL_MIN_EXECUTIONS_FOR_BIAS
         && fabs (hl_branch_get_change (branch, past)) >= MIN_CHANGE_TO_FLIP
         && is_usual != (past->taken == past->hottest);
}
