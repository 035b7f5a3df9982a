#include "analysis/compare/hl-comparison-result.h"

static void
clear_comparison (gpointer data)
{
  HlComparison *self = data;

  g_free (self->before);
  g_free (self->after);
  g_free (self->is_news);
  g_free (self->presences);
}

HlComparison *
hl_comparison_ref (HlComparison *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
hl_comparison_unref (HlComparison *self)
{
  g_atomic_rc_box_release_full (self, clear_comparison);
}
