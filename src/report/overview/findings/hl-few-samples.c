/* There are too few samples to trust the shares. */
#include <glib/gi18n.h>
#include <math.h>

#include "analysis/overview/hl-evidence.h"
#include "report/hl-format.h"
#include "report/overview/hl-findings.h"

static void
find (const HlProjection *projection, GArray *findings, GCancellable *cancellable)
{
  const HlFilter *filter = &projection->view_options.filter;
  HlFinding finding = hl_finding_make (projection, HL_NONE, 0);
  g_autofree char *margin = NULL;
  double n;

  if (!hl_projection_count_samples (projection, &n) || n >= HL_ENOUGH_SAMPLES)
    return;
  /* Wilson's interval of 95 %, where it is widest. */
  margin = g_strdup_printf ("%.0f", 98 / sqrt (n + 3.84));
  finding.count = MAX ((guint64)(n + 0.5), 1);
  finding.importance = G_MAXDOUBLE;
  finding.title = _ ("Too few samples");
  /* Translators: a number of samples, a number of percentage points */
  finding.message = g_strdup_printf (
      ngettext ("With only %u sample, a share may be off by %s percentage points or more.",
                "With only %u samples, a share may be off by %s percentage points.", finding.count),
      (guint)finding.count, margin);
  finding.advice = filter->threads != NULL || hl_filter_has_time_range (filter)
                           || hl_transforms_drops_samples (&projection->view_options.transforms)
                       ? _ ("Widen the filter, record a longer run, or sample more often.")
                       : _ ("Record a longer run or a larger input, or sample more often.");
  g_array_append_val (findings, finding);
}

const HlFindingKind hl_few_samples_finding = { "few-samples", NULL, .find = find };
