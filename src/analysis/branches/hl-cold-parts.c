#include "analysis/branches/hl-cold-parts.h"

#include "analysis/code/hl-disassembly.h"
#include "base/hl-strv.h"

static gboolean
is_cold_part_of (const HlFunction *part, const HlFunction *whole)
{
  return part->object == whole->object && g_str_has_prefix (part->name, whole->name)
         && g_strv_contains (HL_STRV (".cold", " [clone .cold]"),
                             part->name + strlen (whole->name));
}

HlColdLink *
hl_cold_parts_find (const HlProjection *projection)
{
  HlColdLink *links = g_new (HlColdLink, (gsize)projection->n_functions + 1);
  guint32 n_arcs = hl_profile_counts_jumps (projection->profile) ? projection->n_arcs : 0;

  memset (links, 0xff, projection->n_functions * sizeof *links);
  for (guint32 i = 0; i < n_arcs; i++)
    {
      const HlArc *arc = &projection->arcs[i];

      if (is_cold_part_of (&projection->functions[arc->callee],
                           &projection->functions[arc->caller]))
        {
          links[arc->caller].cold = arc->callee;
          links[arc->callee].whole = arc->caller;
        }
    }
  return links;
}

static gboolean
is_jumped_to (const HlFunctionCode *code, guint64 address)
{
  for (guint i = 0; i < code->branches->len; i++)
    {
      const HlBranch *branch = &g_array_index (code->branches, HlBranch, i);

      for (guint j = 0; j < branch->n_arms; j++)
        if (hl_branch_get_arm (branch, j)->target.address == address)
          return TRUE;
    }
  return FALSE;
}

/* Calls are recorded without their targets. Most linkers put the COLD part before the function. If
 * it comes after, it starts with the last code that nothing leads to. */
static HlPlace
find_start (const HlFunctionCode *code, const HlFunctionCode *cold)
{
  const HlSpot *spots = (const HlSpot *)(gpointer)cold->spots->data;
  guint i = spots->place.address < g_array_index (code->spots, HlSpot, 0).place.address
                ? 0
                : cold->spots->len - 1;

  while (i > 0
         && (spots[i].place.address - spots[i - 1].place.address <= HL_LONGEST_INSTRUCTION
             || is_jumped_to (cold, spots[i].place.address)))
    i--;
  return spots[i].place;
}

static void
turn_calls_into_jumps (HlFunctionCode *code, guint32 callee, HlPlace target)
{
  guint n_kept = 0;

  for (guint i = 0; i < code->calls->len; i++)
    {
      HlCallSite call = g_array_index (code->calls, HlCallSite, i);
      HlBranch jump = {
        .place = call.place,
        .executed = call.count,
        .taken = { target, call.count, code->function },
        .function = code->function,
        .n_arms = 1,
        .kind = HL_BRANCH_JUMP,
      };

      if (call.callee == callee)
        g_array_append_val (code->branches, jump);
      else
        g_array_index (code->calls, HlCallSite, n_kept++) = call;
    }
  g_array_set_size (code->calls, n_kept);
}

void
hl_cold_parts_join (HlFunctionCode *code, const HlFunctionCode *cold)
{
  HlPlace start;

  if (code->spots->len == 0 || cold->spots->len == 0)
    return;
  start = find_start (code, cold);
  hl_function_code_join (code, cold);
  for (guint i = 0; i < cold->branches->len; i++)
    {
      HlBranch copy;

      hl_branch_copy (&copy, &g_array_index (cold->branches, HlBranch, i));
      g_array_append_val (code->branches, copy);
    }
  turn_calls_into_jumps (code, cold->function, start);
  g_array_sort (code->spots, (GCompareFunc)hl_place_compare);
  g_array_sort (code->calls, (GCompareFunc)hl_place_compare);
  g_array_sort (code->branches, (GCompareFunc)hl_place_compare);
}
