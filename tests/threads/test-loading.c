#include "model/hl-job.h"
#include "model/hl-loader.h"
#include "profile/hl-short-names.h"
#include "support/hl-test.h"

/* Enough for renumbering and short names to get threads. */
#define N_FUNCTIONS 12000
#define TOTAL (N_FUNCTIONS * (N_FUNCTIONS + 1) / 2)

static HlLoader *
make_loader (void)
{
  g_autoptr (GString) text = g_string_new ("events: Ir\n");
  g_autofree char *path = NULL;

  for (guint i = 1; i <= N_FUNCTIONS; i++)
    g_string_append_printf (text, "fl=/src/%u/a.c\nfn=f%u(int)\n1 %u\n", i % 7, i, i);
  path = hl_test_write_file ("run.out", text->str, -1);
  return hl_loader_new (&(HlRecipe){ .paths = (char **)HL_TEST_STRV (path) });
}

static void
keep_result (GObject *loader, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **)kept = g_object_ref (result);
}

static HlDocument *
load (gboolean cancels, GError **error)
{
  g_autoptr (HlLoader) loader = make_loader ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GAsyncResult) result = NULL;

  hl_loader_load_async (loader, cancellable, keep_result, &result);
  if (cancels)
    g_cancellable_cancel (cancellable);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return hl_loader_load_finish (loader, result, error);
}

static void
test_loading_after_cancelling (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (HlDocument) document = NULL;

  g_assert_null (load (TRUE, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  document = load (FALSE, NULL);
  g_assert_cmpuint (hl_document_get_profile (document)->totals[0], ==, TOTAL);
}

static gpointer
project (gpointer profile, GCancellable *cancellable, GError **error)
{
  hl_profile_prepare_short_names (profile);
  return hl_test_project (profile, NULL);
}

static void
count_done (gpointer count, gpointer result, const GError *error)
{
  HlProjection *projection = result;

  g_assert_cmpuint (projection->total, ==, TOTAL);
  hl_assert_costs (projection, "f77(int)", 77, 77);
  ++*(guint *)count;
  hl_job_discard (projection, (GDestroyNotify)hl_projection_unref);
}

static void
test_jobs_share_a_profile (void)
{
  static const HlJobKind kind = { project, count_done, (GDestroyNotify)hl_profile_unref,
                                  (GDestroyNotify)hl_projection_unref };
  g_autoptr (HlDocument) document = load (FALSE, NULL);
  HlProfile *profile = hl_document_get_profile (document);
  HlJob slots[3] = { 0 };
  guint n_done[G_N_ELEMENTS (slots)] = { 0 };

  hl_profile_precompute_short_names (profile);
  for (guint i = 0; i < 4 * G_N_ELEMENTS (slots); i++)
    hl_job_start (&slots[i / 4], &kind, &n_done[i / 4], hl_profile_ref (profile));
  while (hl_job_count_running () > 0)
    g_main_context_iteration (NULL, TRUE);
  /* Only the newest request of a slot is answered. */
  for (guint i = 0; i < G_N_ELEMENTS (slots); i++)
    g_assert_cmpuint (n_done[i], ==, 1);
}

typedef struct
{
  GCancellable *cancellable;
  double fraction;
} Watch;

static void
cancel_near_the_end (double fraction, gpointer data)
{
  Watch *watch = data;

  g_assert_cmpfloat (fraction, >=, watch->fraction);
  /* The end of the file is reported in any case. */
  if (fraction < 1)
    watch->fraction = fraction;
  if (fraction > 0.8)
    g_cancellable_cancel (watch->cancellable);
}

/* Spans become stacks only after the last byte. */
static void
test_cancelling_a_trace_that_is_read (void)
{
  g_autoptr (GString) text = g_string_new ("[");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;
  Watch watch = { cancellable };

  for (guint i = 0; i < 200000; i++)
    g_string_append_printf (text, "{\"ph\":\"X\",\"ts\":%u,\"dur\":1},", i);
  path = hl_test_write_file ("trace.json", text->str, (gssize)text->len);
  g_assert_null (hl_formats_read (HL_TEST_STRV (path), NULL, cancel_near_the_end, &watch,
                                  cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_true (watch.fraction > 0.8 && watch.fraction < 0.9);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/threads/loading-after-cancelling", test_loading_after_cancelling);
  g_test_add_func ("/threads/jobs-share-a-profile", test_jobs_share_a_profile);
  g_test_add_func ("/threads/cancelling-a-trace-that-is-read",
                   test_cancelling_a_trace_that_is_read);
  return g_test_run ();
}
