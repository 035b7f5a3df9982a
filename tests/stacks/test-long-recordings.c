/* Recordings that are long enough to be summed in pieces and on several threads, held against the
 * list of calls that they were made from. */

#include "analysis/hl-address-sums.h"
#include "analysis/source/hl-listing.h"
#include "analysis/stacks/hl-time-order.h"
#include "profile/hl-elapsed.h"
#include "support/hl-test.h"

#define N_THREADS 3
#define N_CALLS 80000 /* of each thread */
#define N_PHASES 2
#define N_STEPS 5
#define WIDTH 900
#define N_BINS 50

/* Each thread runs phases, in which it calls steps. It pauses between phases. */
typedef struct
{
  HlSpan span;
  guint32 function;
  guint64 address;
} Call;

static GArray *calls[N_THREADS][2]; /* of phases, and of steps */
static HlProfile *profile;

static guint32
push (HlBuilder *builder, guint32 caller, guint32 function)
{
  return hl_builder_add_frame (builder, caller, function, HL_NONE, 0, FALSE);
}

static void
add_thread (HlBuilder *builder, guint32 part, guint32 event, guint index, GRand *random)
{
  g_autofree char *name = g_strdup_printf ("thread %u", index);
  guint32 track
      = hl_builder_add_track (builder, part, hl_builder_add_thread (builder, name), event, 1);
  guint64 now = 0;

  hl_builder_set_track_uncounted (builder, track);
  for (guint depth = 0; depth < 2; depth++)
    calls[index][depth] = g_array_new (FALSE, FALSE, sizeof (Call));
  while (calls[index][1]->len < N_CALLS)
    {
      Call phase = { { now += g_rand_int_range (random, 1, 300) },
                     g_rand_int_range (random, 0, N_PHASES) };
      guint n = g_rand_int_range (random, 0, 600) == 0 ? 9000 : g_rand_int_range (random, 1, 20);

      for (guint i = 0, step = 0; i < n; i++)
        {
          guint64 length = g_rand_int_range (random, 1, 40);
          Call call;

          step = (step + g_rand_int_range (random, 1, N_STEPS)) % N_STEPS;
          call = (Call){ { now, now + length }, N_PHASES + step, 4096 + length % 4 };
          hl_builder_add_samples (
              builder, track,
              &(HlSampleGroup){
                  now, length, 1, call.address,
                  push (builder, push (builder, HL_NONE, phase.function), call.function) });
          g_array_append_val (calls[index][1], call);
          now += length;
        }
      phase.span.end = now;
      g_array_append_val (calls[index][0], phase);
    }
}

static void
make_profile (void)
{
  g_autoptr (HlBuilder) builder = hl_builder_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint32 event = hl_builder_add_event (builder, "time");
  guint32 part = hl_builder_begin_part (builder, "test");

  hl_builder_add_features (builder, HL_HAS_SPANS | HL_HAS_FULL_STACKS);
  hl_builder_get_event (builder, event)->unit = HL_UNIT_TIME;
  hl_builder_get_event (builder, event)->unit_scale = 1;
  hl_builder_get_event (builder, event)->meaning = HL_MEANING_ELAPSED;
  for (char name[] = "a"; *name < 'a' + N_PHASES + N_STEPS; ++*name)
    hl_builder_add_function (builder, hl_builder_intern (builder, name, -1), HL_NONE, HL_NONE, 0);
  for (guint i = 0; i < N_THREADS; i++)
    add_thread (builder, part, event, i, random);
  profile = hl_builder_finish (builder);
}

static HlProjection *
project (guint32 event, HlSpan span)
{
  HlViewOptions options = { event, { .from = span.start, .to = span.end } };

  return hl_projection_new (profile, NULL, &options, NULL, NULL);
}

static HlSpan
get_thousandths (guint first, guint end)
{
  return (HlSpan){ profile->duration * first / 1000, profile->duration * end / 1000 };
}

static guint64
get_overlap (HlSpan a, HlSpan b)
{
  guint64 end = MIN (a.end, b.end);

  return end - MIN (MAX (a.start, b.start), end);
}

/* Of the steps within SPAN. FUNCTION and ADDRESS may be HL_NONE and HL_NO_ADDRESS for any. */
static guint64
sum_steps (HlSpan span, guint32 function, guint64 address)
{
  guint64 sum = 0;

  for (guint thread = 0; thread < N_THREADS; thread++)
    for (guint i = 0; i < calls[thread][1]->len; i++)
      {
        const Call *call = &g_array_index (calls[thread][1], Call, i);

        if ((function == HL_NONE || call->function == function)
            && (address == HL_NO_ADDRESS || call->address == address))
          sum += get_overlap (call->span, span);
      }
  return sum;
}

static void
test_ranges_keep_their_own_costs (void)
{
  const HlSpan spans[] = {
    get_thousandths (100, 990), { 0, G_MAXUINT64 },       get_thousandths (0, 400),
    get_thousandths (500, 501), get_thousandths (1, 999), get_thousandths (300, 1000),
    get_thousandths (100, 990),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (spans); i++)
    {
      g_autoptr (HlProjection) projection = project (0, spans[i]);
      g_autoptr (GArray) sums = hl_projection_sum_addresses (projection, N_PHASES, NULL);
      HlCost at_one_address = 0;

      for (guint32 f = N_PHASES; f < N_PHASES + N_STEPS; f++)
        g_assert_cmpuint (projection->self[f], ==, sum_steps (spans[i], f, HL_NO_ADDRESS));
      for (guint j = 0; j < sums->len; j++)
        if (g_array_index (sums, HlAddressSum, j).address == 4097)
          at_one_address += g_array_index (sums, HlAddressSum, j).cost;
      g_assert_cmpuint (at_one_address, ==, sum_steps (spans[i], N_PHASES, 4097));
    }
}

static void
test_a_cancelled_projection_leaves_no_sums (void)
{
  g_autoptr (HlProjection) whole = project (0, (HlSpan){ 0, G_MAXUINT64 });
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  HlSpan span = get_thousandths (222, 777);
  HlFilter filter = { .from = span.start, .to = span.end };
  g_autoptr (HlProjection) again = NULL;

  g_cancellable_cancel (cancellable);
  g_assert_null (hl_projection_derive (whole, 0, &filter, cancellable));
  again = hl_projection_derive (whole, 0, &filter, NULL);
  g_assert_cmpuint (again->total, ==, sum_steps (span, HL_NONE, HL_NO_ADDRESS));
}

static void
test_the_clock_counts_running_threads (void)
{
  g_autofree guint8 *n_running = g_new0 (guint8, profile->duration);
  HlSpan span = get_thousandths (123, 876);
  g_autoptr (HlProjection) elapsed = project (hl_profile_get_elapsed_event (profile), span);
  HlRunTimes times = hl_profile_sum_run_times (profile, elapsed->kept_parts, span.start, span.end);
  guint64 busy = 0, n_changes = 0;

  for (guint thread = 0; thread < N_THREADS; thread++)
    for (guint i = 0; i < calls[thread][0]->len; i++, n_changes += 2)
      for (HlSpan each = g_array_index (calls[thread][0], Call, i).span; each.start < each.end;)
        n_running[each.start++]++;
  for (guint64 time = span.start; time < span.end; time++)
    busy += n_running[time] > 0;

  g_assert_cmpuint (times.by_state[HL_STATE_RUNNING], ==, busy);
  g_assert_cmpfloat (times.of_threads[HL_STATE_RUNNING], ==,
                     (double)sum_steps (span, HL_NONE, HL_NO_ADDRESS));
  g_assert_cmpuint (times.most_running, ==, N_THREADS);
  /* Shares are rounded down to nanoseconds at each change. */
  g_assert_cmpuint (elapsed->total, <=, busy + N_THREADS);
  g_assert_cmpuint (elapsed->total, >=, busy - n_changes);
}

static void
test_the_timeline_has_each_bins_cost (void)
{
  g_autoptr (HlProjection) projection = project (0, (HlSpan){ 0, G_MAXUINT64 });
  HlTimelineQuery query = { 777, profile->duration / N_BINS, N_BINS, N_PHASES + 1 };
  g_autoptr (HlTimeline) timeline = hl_timeline_new (projection, &query, NULL);

  for (guint32 i = 0; i < N_BINS; i += 7)
    {
      HlSpan span = hl_timeline_get_bin_span (timeline, i);

      g_assert_cmpuint (timeline->all.bins[i].cost, ==, sum_steps (span, HL_NONE, HL_NO_ADDRESS));
      g_assert_cmpuint (timeline->all.bins[i].marked, ==,
                        sum_steps (span, query.function, HL_NO_ADDRESS));
    }
}

/* Each box is one true call, or the sum of several. Together they have all calls within SPAN. */
static void
check_row (const GArray *row, const GArray *truth, HlSpan span)
{
  const Call *call = &g_array_index (truth, Call, 0), *end = call + truth->len;
  guint64 least = (span.end - span.start) * 3 / WIDTH + 1;

  for (guint i = 0; i < row->len; i++)
    {
      const HlTimeBox *box = &g_array_index (row, HlTimeBox, i);
      HlCost cost = 0;

      for (; call->span.start < box->span.start; call++)
        g_assert_cmpuint (get_overlap (call->span, span), ==, 0);
      g_assert_cmpuint (box->span.start, ==, call->span.start);
      for (guint n = 0; n < box->n_merged; n++, call++)
        cost += call->span.end - call->span.start;
      g_assert_cmpuint (box->span.end, ==, call[-1].span.end);
      g_assert_cmpuint (box->cost, ==, cost);
      if (box->n_merged == 1)
        g_assert_cmpuint (box->function, ==, call[-1].function);
      else
        g_assert_cmpuint (box->span.end - box->span.start, <=, least);
    }
  for (; call < end; call++)
    g_assert_true (get_overlap (call->span, span) == 0);
}

static void
test_every_zoom_shows_the_true_calls (void)
{
  g_autoptr (HlProjection) projection = project (0, (HlSpan){ 0, G_MAXUINT64 });
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (guint i = 0; i < 30; i++)
    {
      guint64 length = profile->duration >> (i / 2);
      guint64 start = hl_cost_scale (profile->duration - length, g_rand_double (random));
      HlSpan span = { start, start + length };
      g_autoptr (HlTimeOrder) order
          = hl_time_order_new (projection, &span, WIDTH, G_MAXUINT, FALSE, NULL, NULL);

      g_assert_cmpuint (order->lanes->len, ==, N_THREADS);
      for (guint j = 0; j < N_THREADS; j++)
        {
          const HlTimeLane *lane = &g_array_index (order->lanes, HlTimeLane, j);

          g_assert_cmpuint (lane->n_rows, ==, 3);
          for (guint depth = 0; depth < 2; depth++)
            check_row (order->rows->pdata[lane->first_row + 1 + depth], calls[lane->track][depth],
                       span);
        }
    }
}

static void
test_a_program_without_names_is_listed_on_demand (void)
{
  g_autoptr (HlBuilder) builder = hl_builder_new ();
  guint32 function = hl_builder_add_function (builder, hl_builder_intern (builder, "<other>", -1),
                                              HL_NONE, HL_NONE, 0);
  HlListingOptions options = { function, .extra_event = HL_NONE };
  g_autoptr (HlProfile) unnamed = NULL;
  g_autoptr (HlProjection) projection = NULL;

  hl_builder_add_caveats (builder, HL_CAVEAT_UNNAMED_CODE);
  hl_builder_set_count_event (builder, hl_builder_add_event (builder, "samples"));
  hl_builder_add_track (builder, hl_builder_begin_part (builder, "test"), HL_NONE, HL_NONE, 10);
  hl_builder_add_samples (
      builder, 0, &(HlSampleGroup){ 0, 1000000, 0, 4096, push (builder, HL_NONE, function) });
  unnamed = hl_builder_finish (builder);
  projection = hl_projection_new (unnamed, NULL, &(HlViewOptions)HL_VIEW_OPTIONS_INIT, NULL, NULL);

  for (; options.is_unlimited <= TRUE; options.is_unlimited++)
    {
      g_autoptr (HlListing) listing = hl_listing_new (projection, &options, NULL, NULL);

      g_assert_cmpuint (listing->rows->len, ==, options.is_unlimited);
      g_assert_true (options.is_unlimited || listing->notices->len == 1);
    }
}

int
main (int argc, char **argv)
{
  int status;

  g_test_init (&argc, &argv, NULL);
  make_profile ();
  g_test_add_func ("/long/ranges-keep-their-own-costs", test_ranges_keep_their_own_costs);
  g_test_add_func ("/long/a-cancelled-projection-leaves-no-sums",
                   test_a_cancelled_projection_leaves_no_sums);
  g_test_add_func ("/long/the-clock-counts-running-threads", test_the_clock_counts_running_threads);
  g_test_add_func ("/long/the-timeline-has-each-bins-cost", test_the_timeline_has_each_bins_cost);
  g_test_add_func ("/long/every-zoom-shows-the-true-calls", test_every_zoom_shows_the_true_calls);
  g_test_add_func ("/long/a-program-without-names-is-listed-on-demand",
                   test_a_program_without_names_is_listed_on_demand);
  status = g_test_run ();

  hl_profile_unref (profile);
  for (guint i = 0; i < N_THREADS * 2; i++)
    g_array_unref (calls[i / 2][i % 2]);
  return status;
}
