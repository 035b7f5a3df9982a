/* Random profiles under random filters, against sums made one sample at a time. */

#include "analysis/heat/hl-heat-grid.h"
#include "analysis/heat/hl-sample-listing.h"
#include "analysis/timeline/hl-timeline.h"
#include "profile/hl-builder.h"
#include "support/hl-test.h"

#define N_ROUNDS 300
#define N_THREADS 5
#define N_PARTS 6
#define N_FUNCTIONS 12
#define PERIOD 1000
#define SPACE 0x4000

typedef struct
{
  guint32 part;
  guint32 thread;
  guint32 function;
  guint64 address;
  guint64 time;
  HlCost cost;
} Fact;

typedef struct
{
  GRand *random;
  GArray *facts;
  HlProfile *profile;
  HlViewOptions view_options;
  HlProjection *projection;
} Round;

static guint32
pick (Round *self, guint32 n)
{
  return g_rand_int_range (self->random, 0, (gint32)n);
}

/* Each function gets a frame or a cost, so that the profile keeps its index. */
static void
add_functions (HlBuilder *builder, gboolean sampled)
{
  for (guint32 i = 0; i < N_FUNCTIONS; i++)
    {
      g_autofree char *name = g_strdup_printf ("f%u", i);
      g_autofree char *path = g_strdup_printf ("/lib/%u", i % 4);
      guint32 place = i % 4 == 0 ? HL_NONE : hl_builder_intern (builder, path, -1);

      hl_builder_add_function (builder, hl_builder_intern (builder, name, -1), place, place, 0);
      if (sampled)
        hl_builder_add_frame (builder, HL_NONE, i, HL_NONE, i % 3, FALSE);
    }
}

static void
add_samples (Round *self, HlBuilder *builder, guint32 part)
{
  guint32 tracks[N_THREADS];
  guint64 time = 0;

  for (guint32 i = 0; i < N_THREADS; i++)
    tracks[i] = hl_builder_add_track (builder, part, i, HL_NONE, PERIOD);
  for (guint32 left = 1 + pick (self, 60); left > 0; left--)
    {
      Fact fact = { part,
                    pick (self, N_THREADS),
                    pick (self, N_FUNCTIONS),
                    pick (self, 9) > 0 ? pick (self, SPACE) : HL_NO_ADDRESS,
                    time,
                    1 };
      HlSampleGroup group = { time, 1 + pick (self, 9), 0, fact.address, fact.function };

      g_assert_true (hl_builder_add_samples (builder, tracks[fact.thread], &group));
      for (guint64 i = 0; i < group.count; i++, fact.time += PERIOD)
        g_array_append_val (self->facts, fact);
      time = fact.time;
    }
}

static void
add_sums (Round *self, HlBuilder *builder, guint32 part, guint32 event)
{
  guint32 thread = hl_builder_get_part (builder, part)->thread = pick (self, N_THREADS);

  hl_builder_set_columns (builder, &event, 1);
  for (guint32 i = 0; i < 2 * N_FUNCTIONS; i++)
    {
      Fact fact = { part,  thread,
                    i / 2, pick (self, SPACE),
                    0,     (HlCost)pick (self, 4) << pick (self, 40) };
      HlPosition position = { fact.address, HL_NONE, pick (self, 5) };

      g_assert_true (hl_builder_add_cost (builder, fact.function, &position, &fact.cost));
      g_array_append_val (self->facts, fact);
    }
}

static void
make_profile (Round *self, gboolean sampled)
{
  g_autoptr (HlBuilder) builder = hl_builder_new ();
  guint32 event = hl_builder_add_event (builder, "samples");

  hl_builder_set_format (builder, "random", "Random");
  hl_builder_set_name (builder, "random");
  hl_builder_add_features (builder, HL_HAS_FLAT_ADDRESSES);
  if (sampled)
    hl_builder_set_count_event (builder, event);
  for (guint32 i = 0; i < N_THREADS; i++)
    {
      g_autofree char *name = g_strdup_printf ("t%u", i);
      guint32 thread = hl_builder_add_thread (builder, name);

      hl_builder_get_thread (builder, thread)->is_idle = i == 0;
    }
  add_functions (builder, sampled);
  for (guint32 i = 0; i < N_PARTS; i++)
    if (sampled)
      add_samples (self, builder, hl_builder_begin_part (builder, "random"));
    else
      add_sums (self, builder, hl_builder_begin_part (builder, "random"), event);
  self->profile = hl_builder_finish (builder);
}

static GArray *
pick_some (Round *self, guint32 n)
{
  GArray *some = pick (self, 2) ? g_array_new (FALSE, FALSE, sizeof (guint32)) : NULL;

  for (guint32 i = 0; some != NULL && i < n; i++)
    if (pick (self, 3) > 0)
      g_array_append_val (some, i);
  return some;
}

static void
begin_round (Round *self, guint seed)
{
  HlFilter *filter = &self->view_options.filter;

  *self = (Round){ g_rand_new_with_seed (seed), g_array_new (FALSE, FALSE, sizeof (Fact)), NULL,
                   HL_VIEW_OPTIONS_INIT };
  make_profile (self, seed % 2);
  filter->threads = pick_some (self, N_THREADS);
  filter->parts = pick_some (self, N_PARTS);
  filter->skip_idle = pick (self, 2);
  if (seed % 2 && pick (self, 3) > 0)
    {
      filter->from = pick (self, 100 * PERIOD);
      filter->to = filter->from + pick (self, 200 * PERIOD);
    }
  self->projection = hl_projection_new (self->profile, NULL, &self->view_options, NULL, NULL);
}

static void
end_round (Round *self)
{
  hl_projection_unref (self->projection);
  hl_profile_unref (self->profile);
  hl_view_options_clear (&self->view_options);
  g_array_unref (self->facts);
  g_rand_free (self->random);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Round, end_round)

static gboolean
allows (const GArray *indexes, guint32 index)
{
  for (guint i = 0; indexes != NULL && i < indexes->len; i++)
    if (g_array_index (indexes, guint32, i) == index)
      return TRUE;
  return indexes == NULL;
}

typedef enum
{
  LEFT_OUT,
  SAMPLED,
  ACTIVE,
  COUNTED,
} Stage;

static Stage
get_stage (const HlFilter *filter, const Fact *fact)
{
  if (!allows (filter->parts, fact->part) || fact->time < filter->from || fact->time >= filter->to)
    return LEFT_OUT;
  if (filter->skip_idle && fact->thread == 0)
    return SAMPLED;
  return allows (filter->threads, fact->thread) ? COUNTED : ACTIVE;
}

static HlCost
sum_facts (Round *self, const HlFilter *filter, Stage least)
{
  HlCost sum = 0;

  for (guint i = 0; i < self->facts->len; i++)
    if (get_stage (filter, &g_array_index (self->facts, Fact, i)) >= least)
      sum += g_array_index (self->facts, Fact, i).cost;
  return sum;
}

static HlHeatQuery
pick_query (Round *self, guint32 n_kinds)
{
  HlHeatQuery query = HL_HEAT_QUERY_INIT;

  query.by = pick (self, n_kinds);
  query.per = pick (self, 3);
  query.has_range = pick (self, 3) == 0;
  query.low = query.has_range ? pick (self, SPACE / 2) : 0;
  query.high = query.low + 1 + pick (self, SPACE / 2);
  query.bucket_size = pick (self, 2000);
  return query;
}

static char *
name_bucket (const HlHeatQuery *query, const Fact *fact)
{
  guint64 size = hl_heat_query_get_slice_size (query);

  if (query->has_range && (fact->address < query->low || fact->address >= query->high))
    return g_strdup (HL_HEAT_OTHER);
  if (query->by == HL_HEAT_BY_FUNCTION)
    return g_strdup_printf ("f%u", fact->function);
  if (query->by == HL_HEAT_BY_ADDRESS && fact->address != HL_NO_ADDRESS)
    return g_strdup_printf ("%08x", (guint)(fact->address - (fact->address - query->low) % size));
  if (query->by != HL_HEAT_BY_ADDRESS && fact->function % 4 != 0)
    return g_strdup_printf ("/lib/%u", fact->function % 4);
  return g_strdup (HL_HEAT_OTHER);
}

static gboolean
is_in_column (const HlHeatTable *table, guint32 column, const Fact *fact)
{
  if (table->query.per == HL_HEAT_PER_THREAD)
    return (guint32)(table->columns[column].name[1] - '0') == fact->thread;
  return table->query.per == HL_HEAT_PER_PROCESS || table->columns[column].part == fact->part;
}

static void
check_row (Round *self, const HlHeatTable *table, guint32 row, char **buckets)
{
  g_autofree char *name = hl_heat_table_name_row (table, row);

  for (guint32 column = 0; column < table->n_columns; column++)
    {
      HlCost wanted = 0;

      for (guint i = 0; i < self->facts->len; i++)
        {
          const Fact *fact = &g_array_index (self->facts, Fact, i);

          if (g_str_equal (buckets[i], name) && is_in_column (table, column, fact)
              && get_stage (&self->view_options.filter, fact) == COUNTED)
            wanted += fact->cost;
        }
      g_assert_cmpuint (hl_heat_table_get_cell (table, row, column).cost, ==, wanted);
    }
}

static void
test_cells (void)
{
  for (guint seed = 0; seed < N_ROUNDS; seed++)
    {
      g_auto (Round) round = { 0 };
      g_autoptr (HlHeatTable) table = NULL;
      g_auto (GStrv) buckets = NULL;
      HlHeatQuery query;

      begin_round (&round, seed);
      query = pick_query (&round, HL_HEAT_BY_LINE);
      table = hl_heat_table_new (round.projection, &query, NULL);
      g_assert_cmpuint (table->samples, ==,
                        sum_facts (&round, &round.view_options.filter, SAMPLED));
      g_assert_cmpuint (table->active, ==, sum_facts (&round, &round.view_options.filter, ACTIVE));
      g_assert_cmpuint (table->counted, ==,
                        sum_facts (&round, &round.view_options.filter, COUNTED));
      g_assert_cmpuint (table->total.cost, ==, table->counted);

      buckets = g_new0 (char *, round.facts->len + 1);
      for (guint i = 0; i < round.facts->len; i++)
        buckets[i] = name_bucket (&query, &g_array_index (round.facts, Fact, i));
      for (guint32 row = 0; row < table->n_rows; row++)
        check_row (&round, table, row, buckets);
    }
}

static void
check_grid (const HlHeatGrid *grid)
{
  HlHeatValue values[N_PARTS + 1];
  HlCost columns[N_PARTS + 1] = { 0 }, total = 0;

  for (guint32 row = 0; row < hl_heat_grid_count_rows (grid); row++)
    {
      HlCost sum = 0;

      hl_heat_grid_get_row (grid, row, values);
      for (guint32 i = 0; i < hl_heat_grid_count_columns (grid); i++)
        {
          sum += values[i].cost;
          columns[i] += values[i].cost;
        }
      g_assert_cmpuint (sum, ==, hl_heat_grid_get_row_total (grid, row).cost);
      total += sum;
    }
  for (guint32 i = 0; i < hl_heat_grid_count_columns (grid); i++)
    g_assert_cmpuint (columns[i], ==, hl_heat_grid_get_column_total (grid, i).cost);
  g_assert_cmpuint (total, ==, grid->table->counted);
}

static void
test_grid (void)
{
  for (guint seed = 0; seed < N_ROUNDS; seed++)
    {
      g_auto (Round) round = { 0 };
      g_autoptr (HlHeatTable) table = NULL;
      g_autoptr (HlHeatGrid) grid = NULL;
      g_autoptr (HlHeatGrid) cut = NULL;
      HlHeatArrangement arrangement = { 0 };
      HlHeatQuery query;

      begin_round (&round, seed);
      query = pick_query (&round, HL_HEAT_BY_LINE + 1);
      arrangement.cutoff = pick (&round, 30);
      arrangement.hides_other = pick (&round, 2);
      arrangement.sort = pick (&round, HL_HEAT_SORT_COLUMN + 1);
      table = hl_heat_table_new (round.projection, &query, NULL);
      grid = hl_heat_grid_new (table, &arrangement, NULL);
      cut = hl_heat_grid_cut (grid, pick (&round, 4), 2);
      check_grid (grid);
      check_grid (cut);
    }
}

static void
test_drilling (void)
{
  for (guint seed = 0; seed < N_ROUNDS; seed++)
    {
      g_auto (Round) round = { 0 };
      g_autoptr (HlHeatTable) table = NULL;
      HlHeatQuery query;

      begin_round (&round, seed);
      query = pick_query (&round, HL_HEAT_BY_LINE);
      query.has_range &= query.by == HL_HEAT_BY_ADDRESS;
      table = hl_heat_table_new (round.projection, &query, NULL);
      for (guint32 row = 0; row < MIN (table->n_rows, 5); row++)
        {
          g_auto (HlHeatQuery) inside = HL_HEAT_QUERY_INIT;
          g_autoptr (HlHeatTable) inner = NULL;

          if (!hl_heat_table_drill (table, row, &inside))
            continue;
          inner = hl_heat_table_new (round.projection, &inside, NULL);
          g_assert_cmpuint (inner->total.cost, ==, table->rows[row].total.cost);
        }
    }
}

/* A bin holds what the filter that a drag over it makes would count. */
static void
test_timeline (void)
{
  for (guint seed = 0; seed < N_ROUNDS; seed++)
    {
      g_auto (Round) round = { 0 };
      g_autoptr (HlTimeline) timeline = NULL;
      HlTimelineQuery query;

      begin_round (&round, seed);
      query = hl_timeline_plan (round.projection, (HlSpan){ 0, round.profile->duration },
                                1 + pick (&round, 40));
      query.function = pick (&round, N_FUNCTIONS);
      timeline = hl_timeline_new (round.projection, &query, NULL);
      for (guint32 bin = 0; bin < timeline->n_bins; bin++)
        {
          g_autoptr (GArray) hottest
              = hl_timeline_list_hottest (timeline, HL_NONE, bin, N_FUNCTIONS);
          g_auto (HlFilter) filter = HL_FILTER_INIT;
          HlTimelineBin listed = { 0 };

          hl_filter_copy (&filter, &round.view_options.filter);
          g_clear_pointer (&filter.threads, g_array_unref);
          hl_timeline_filter_bins (timeline, bin, bin, &filter);
          g_assert_cmpuint (timeline->all.bins[bin].cost, ==, sum_facts (&round, &filter, COUNTED));

          for (guint i = 0; i < hottest->len; i++)
            {
              HlTimelineEntry entry = g_array_index (hottest, HlTimelineEntry, i);

              listed.cost += entry.cost;
              listed.marked += entry.function == query.function ? entry.cost : 0;
            }
          g_assert_cmpmem (&listed, sizeof listed, &timeline->all.bins[bin], sizeof listed);
        }
    }
}

static gboolean
list_groups (const HlListedGroup *groups, guint n_groups, gpointer data)
{
  for (const HlListedGroup *each = groups; each < groups + n_groups; each++)
    {
      Fact fact = { each->track->part,   each->track->thread, each->group.stack,
                    each->group.address, each->group.time,    1 };

      for (guint64 i = 0; i < each->group.count; i++, fact.time += PERIOD)
        g_array_append_val (data, fact);
    }
  return TRUE;
}

static void
test_listing (void)
{
  for (guint seed = 1; seed < N_ROUNDS; seed += 2)
    {
      g_autoptr (GArray) listed = g_array_new (FALSE, FALSE, sizeof (Fact));
      g_auto (Round) round = { 0 };
      guint next = 0;

      begin_round (&round, seed);
      hl_projection_list_groups (round.projection, list_groups, listed);
      g_assert_cmpuint (listed->len, ==, round.projection->total);
      for (guint i = 0; i < round.facts->len; i++)
        {
          const Fact *fact = &g_array_index (round.facts, Fact, i);

          if (get_stage (&round.view_options.filter, fact) != COUNTED)
            continue;
          g_assert_cmpuint (g_array_index (listed, Fact, next).time, ==, fact->time);
          g_assert_cmpuint (g_array_index (listed, Fact, next).thread, ==, fact->thread);
          next++;
        }
    }
}

static void
test_bins_of_a_short_recording (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (HlProfile) profile = NULL;
  g_autoptr (HlProjection) projection = NULL;

  for (guint i = 0; i < 300; i++)
    g_string_append_printf (text, "app 1 5.%06u: 1000000 cpu-clock:\n\t 1204 f+0x4 (/app)\n\n",
                            i * 1000);
  profile = hl_test_read_text (text->str);
  projection = hl_projection_new (profile, NULL, &(HlViewOptions)HL_VIEW_OPTIONS_INIT, NULL, NULL);

  g_assert_cmpuint (hl_timeline_plan (projection, (HlSpan){ 0, profile->duration }, 900).bin_width,
                    ==, 5000000);
  /* Zoomed in on ten samples, each stands alone. */
  g_assert_cmpuint (hl_timeline_plan (projection, (HlSpan){ 0, 10000000 }, 900).bin_width, ==,
                    20000);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/heat/sums/cells", test_cells);
  g_test_add_func ("/heat/sums/grid", test_grid);
  g_test_add_func ("/heat/sums/drilling", test_drilling);
  g_test_add_func ("/heat/sums/timeline", test_timeline);
  g_test_add_func ("/heat/sums/short-recording", test_bins_of_a_short_recording);
  g_test_add_func ("/heat/sums/listing", test_listing);
  return g_test_run ();
}
