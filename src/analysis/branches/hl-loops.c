#include "analysis/branches/hl-loops.h"

#include "analysis/code/hl-loop-nest.h"

static void
find_in_flow_graph (const HlFunctionCode *code, const HlProfile *profile, HlLoop *loops)
{
  g_autoptr (HlBlocks) blocks = hl_blocks_new_for_code (profile, code, NULL);
  g_autoptr (HlLoopNest) nest = blocks != NULL ? hl_loop_nest_new (blocks) : NULL;

  for (guint32 i = 0; nest != NULL && i < nest->loops->len; i++)
    {
      const HlNestedLoop *loop = hl_loop_nest_get (nest, i);
      const HlBranch *test
          = loop->test != HL_NONE ? hl_blocks_get (blocks, loop->test)->branch : NULL;

      /* A branch that ends several loops at once stands for the innermost, which comes last. */
      if (test != NULL)
        loops[test - (const HlBranch *)code->branches->data]
            = (HlLoop){ loop->iterations, loop->entered };
    }
}

static gboolean
line_matches (const HlSourceText *text, guint32 line, const char *pattern)
{
  return text != NULL && line > 0 && line <= hl_source_text_count_lines (text)
         && g_regex_match_simple (pattern, hl_source_text_get_line (text, line - 1), 0, 0);
}

/* The jump back of a loop that tests first is not counted, so only the source shows that it is one.
 * Nor are the jumps of break and return, so a loop that has one is left alone. */
static gboolean
starts_plain_loop (const HlBranch *branch, const HlSourceText *text)
{
  if (branch->taken.target.line <= branch->place.line
      || !line_matches (text, branch->place.line, "^\\s*(for|while)\\s*\\("))
    return FALSE;
  for (guint32 line = branch->place.line;
       line < branch->taken.target.line && line <= hl_source_text_count_lines (text); line++)
    if (line_matches (text, line, "\\b(break|return|throw)\\b"))
      return FALSE;
  return TRUE;
}

static void
estimate_from_branches (const HlFunctionCode *code, const HlSourceText *text, HlLoop *loops)
{
  const HlBranch *branches = (const HlBranch *)code->branches->data;

  for (guint i = 0; i < code->branches->len; i++)
    {
      const HlBranch *branch = &branches[i];
      guint64 end = branch->taken.target.address, exits = 0;

      if (branch->kind != HL_BRANCH_CONDITIONAL)
        continue;
      if (branch->taken.is_backward && branch->taken.count > 0)
        loops[i] = (HlLoop){ branch->executed, branch->executed - branch->taken.count, TRUE };
      if (branch->taken.is_backward || end == HL_NO_ADDRESS
          || (i > 0 && branch[-1].place.line == branch->place.line)
          || !starts_plain_loop (branch, text))
        continue;

      for (guint j = i; j < code->branches->len && branches[j].place.address < end; j++)
        if (branches[j].kind == HL_BRANCH_CONDITIONAL && branches[j].taken.target.address >= end)
          exits = hl_cost_add (exits, branches[j].taken.count);
      if (exits <= branch->executed)
        loops[i] = (HlLoop){ branch->executed - exits, exits, TRUE };
    }
}

HlLoop *
hl_loops_find (const HlFunctionCode *code, const HlProfile *profile, const HlSourceText *text)
{
  HlLoop *loops = g_new0 (HlLoop, code->branches->len + 1);

  if (code->branches->len == 0)
    return loops;
  if (hl_profile_find_execution_event (profile) != HL_NONE)
    find_in_flow_graph (code, profile, loops);
  else if (hl_profile_has (profile, HL_HAS_UNTAKEN_BRANCHES))
    estimate_from_branches (code, text, loops);
  return loops;
}
