#include "robustness/hl-round-trip.h"

#include <string.h>

#include "analysis/code/hl-branch-table.h"
#include "analysis/source/hl-line-table.h"
#include "formats/hl-formats.h"
#include "formats/writers/hl-writers.h"

typedef enum
{
  FACT_CALLS = 1 << 0, /* and the inclusive costs that follow from them */
  FACT_CALL_COUNTS = 1 << 1,
  FACT_BRANCHES = 1 << 2,
} Facts;

/* What a projection says, as lines of text that do not depend on its indexes. */
typedef struct
{
  const HlProjection *projection;
  GPtrArray *lines;
} Listing;

#define NUMBER " %" G_GUINT64_FORMAT

static char *
identify (const HlFunction *function)
{
  return g_strdup_printf ("%s\n%s\n%s", function->name, function->file ? function->file : "???",
                          function->object ? function->object : "???");
}

static gboolean
can_spell (const char *text)
{
  return text == NULL
         || (*text != '\0' && strpbrk (text, "\r\n") == NULL && !g_ascii_isspace (*text)
             && !g_ascii_isspace (text[strlen (text) - 1]));
}

/* Only a hostile file has names that end a line, or differ in their invalid bytes alone. */
static gboolean
has_plain_names (const HlProfile *profile)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      const HlFunction *function = &profile->functions[i];

      if (!can_spell (function->name) || !can_spell (function->file)
          || !can_spell (function->object) || !g_hash_table_add (seen, identify (function)))
        return FALSE;
    }
  return TRUE;
}

static void
list_branch (const HlBranch *branch, gpointer data)
{
  Listing *self = data;
  g_autofree char *function = identify (&self->projection->functions[branch->function]);

  g_ptr_array_add (self->lines,
                   g_strdup_printf ("branch %s %u" NUMBER NUMBER, function, branch->place.line,
                                    branch->executed, branch->taken.count));
}

static void
list_functions (Listing *self, Facts facts)
{
  const HlProjection *projection = self->projection;

  for (guint32 i = 0; i < projection->n_functions; i++)
    {
      g_autofree char *function = identify (&projection->functions[i]);

      if (projection->self[i] > 0)
        g_ptr_array_add (self->lines,
                         g_strdup_printf ("self %s" NUMBER, function, projection->self[i]));
      if (facts & FACT_CALLS && projection->inclusive[i] > 0)
        g_ptr_array_add (self->lines, g_strdup_printf ("inclusive %s" NUMBER, function,
                                                       projection->inclusive[i]));
    }

  for (guint32 i = 0; facts & FACT_CALLS && i < projection->n_arcs; i++)
    {
      const HlArc *arc = &projection->arcs[i];
      g_autofree char *caller = identify (&projection->functions[arc->caller]);
      g_autofree char *callee = identify (&projection->functions[arc->callee]);

      g_ptr_array_add (self->lines,
                       g_strdup_printf ("call %s %s" NUMBER NUMBER, caller, callee, arc->cost,
                                        facts & FACT_CALL_COUNTS ? arc->count : 0));
    }
}

/* By number only, so that it does not matter how the files' names are spelled. */
static void
list_lines (Listing *self)
{
  g_autoptr (GArray) lines = hl_line_table_new (self->projection, HL_NONE, NULL);
  guint64 checksum = 0;

  for (guint i = 0; i < lines->len; i++)
    checksum
        += g_array_index (lines, HlLineCost, i).line * g_array_index (lines, HlLineCost, i).self;
  if (!self->projection->is_capped)
    g_ptr_array_add (self->lines, g_strdup_printf ("lines" NUMBER, checksum));
}

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *)a, *(char *const *)b);
}

static GPtrArray *
list_facts (HlProfile *profile, guint32 event, Facts facts)
{
  HlViewOptions view_options = { event, HL_FILTER_INIT, { .inlined = HL_INLINED_NONE } };
  g_autoptr (HlProjection) projection
      = hl_projection_new (profile, NULL, &view_options, NULL, NULL);
  Listing listing = { projection, g_ptr_array_new_with_free_func (g_free) };

  list_functions (&listing, facts);
  list_lines (&listing);
  if (facts & FACT_BRANCHES)
    hl_projection_foreach_branch (projection, HL_NONE, HL_BRANCH_CONDITIONAL, list_branch, &listing,
                                  NULL);
  g_ptr_array_sort (listing.lines, compare_lines);
  return listing.lines;
}

static void
assert_same_facts (HlProfile *original, HlProfile *copy, guint32 event, Facts facts)
{
  g_autoptr (GPtrArray) expected = list_facts (original, event, facts);
  g_autoptr (GPtrArray) found = list_facts (copy, event, facts);

  for (guint i = 0; i < MIN (expected->len, found->len); i++)
    g_assert_cmpstr (found->pdata[i], ==, expected->pdata[i]);
  g_assert_cmpuint (found->len, ==, expected->len);
}

static gboolean
has_largest_number (HlProfile *profile)
{
  gboolean found = FALSE;

  for (guint32 event = 0; !found && event < profile->n_recorded; event++)
    {
      HlViewOptions view_options = { event, HL_FILTER_INIT, { .inlined = HL_INLINED_NONE } };
      g_autoptr (HlProjection) projection
          = hl_projection_new (profile, NULL, &view_options, NULL, NULL);

      for (guint32 i = 0; i < projection->n_functions; i++)
        found |= projection->self[i] == HL_COST_MAX;
      for (guint32 i = 0; i < projection->n_arcs; i++)
        found |= MAX (projection->arcs[i].cost, projection->arcs[i].count) == HL_COST_MAX;
    }
  return found;
}

static HlProfile *
close_and_read (FILE *stream, const char *path)
{
  g_autoptr (GError) error = NULL;
  HlProfile *profile;

  g_assert_no_errno (fclose (stream));
  profile = hl_formats_read ((const char *const[]){ path, NULL }, NULL, NULL, NULL, NULL, &error);
  g_assert_no_error (error);
  /* A call that costs the largest number is read as one that was stopped there. */
  for (guint i = 0; profile->warnings[i] != NULL; i++)
    if (strstr (profile->warnings[i], "shown as the largest number") == NULL
        || !has_largest_number (profile))
      g_assert_cmpstr (profile->warnings[i], ==, NULL);
  return profile;
}

/* Only an edited pack can say so of an event whose name, which is all that is written, does not. */
static gboolean
counts_runs_under_other_name (const HlProfile *profile)
{
  guint32 index = hl_profile_find_execution_event (profile);
  HlEvent named;
  gboolean differs;

  if (index == HL_NONE)
    return FALSE;
  hl_event_init (&named, profile->events[index].name, profile->events[index].kind);
  differs = named.meaning != profile->events[index].meaning;
  hl_event_clear (&named);
  return differs;
}

static void
check_callgrind (HlProfile *profile, const char *path, gboolean flat)
{
  HlWriteFilter all = HL_WRITE_FILTER_INIT;
  FILE *stream = fopen (path, "we");
  g_autoptr (HlProfile) copy = NULL;
  Facts facts = 0;

  hl_write_callgrind (profile, &all, &(HlCallgrindOptions){ .flat = flat }, stream);
  copy = close_and_read (stream, path);
  g_assert_cmpmem (copy->totals, copy->n_recorded * sizeof (HlCost), profile->totals,
                   profile->n_recorded * sizeof (HlCost));

  if (!hl_profile_has (profile, HL_HAS_SAMPLES))
    {
      g_assert_cmpuint (copy->n_parts, ==, flat ? 1 : profile->n_parts);
      facts = flat ? FACT_CALLS : FACT_CALLS | FACT_CALL_COUNTS | FACT_BRANCHES;
    }
  if (counts_runs_under_other_name (profile))
    facts &= ~FACT_BRANCHES;
  /* The format has no place for a total that is stated and not summed from calls. */
  if (hl_profile_has (profile, HL_HAS_STATED_CALLS))
    facts = 0;
  if (has_plain_names (profile))
    assert_same_facts (profile, copy, profile->n_recorded - 1, facts);
}

static void
check_edge_counts (HlProfile *profile, const char *path)
{
  HlWriteFilter all = HL_WRITE_FILTER_INIT;
  FILE *stream = fopen (path, "we");
  g_autoptr (HlProfile) copy = NULL;
  guint n_scaled;

  g_assert_true (hl_write_edge_counts (profile, &all, stream, &n_scaled, NULL));
  copy = close_and_read (stream, path);
  if (n_scaled == 0)
    g_assert_cmpuint (copy->totals[0], ==, profile->totals[0]);
}

void
hl_assert_round_trip (HlProfile *profile, const char *directory, gboolean flat)
{
  g_autofree char *path = g_build_filename (directory, "converted", NULL);

  check_callgrind (profile, path, flat);
  if (flat && hl_profile_has (profile, HL_HAS_BYTECODE | HL_HAS_BRANCHES)
      && has_plain_names (profile))
    check_edge_counts (profile, path);
}
