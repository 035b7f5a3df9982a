#include "analysis/hl-allocation-sites.h"

#include "base/hl-index-table.h"
#include "profile/hl-allocators.h"
#include "profile/hl-system-code.h"

/* A site gives way to one further in that is as good. */
static guint
rank (const HlProfile *profile, const HlAllocationSite *site)
{
  return (guint)site->is_own
         + (site->place.line != 0 && !hl_profile_has_caveat (profile, HL_CAVEAT_FIRST_LINES));
}

void
hl_allocation_sites_init (HlAllocationSites *self, const HlProjection *projection)
{
  const HlProfile *profile = projection->profile;
  g_autofree guint8 *is_own = g_new0 (guint8, (gsize)projection->n_functions + 1);
  g_auto (HlIndexTable) index = { 0 };

  self->sites = g_array_new (FALSE, FALSE, sizeof (HlAllocationSite));
  self->of_frame = g_new0 (guint32, (gsize)profile->n_frames + 1);
  for (guint32 i = 0; i < projection->n_functions; i++)
    is_own[i] = !projection->functions[i].is_other && !hl_projection_hides (projection, i)
                && !hl_function_is_allocator (&projection->functions[i])
                && !hl_function_is_system (&projection->functions[i])
                && !hl_function_is_start_up (&projection->functions[i]);

  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      guint32 caller = profile->frames[i].caller;
      HlAllocationSite site = { 0 }, *known;

      site.function = hl_projection_place_frame (projection, i, &site.place);
      site.is_own = is_own[site.function];
      site.place.address = HL_NO_ADDRESS;
      if (!site.is_own || site.place.line == 0
          || (site.place.file != projection->functions[site.function].home
              && hl_file_is_system (site.place.file)))
        site.place = (HlPlace){ projection->functions[site.function].home, 0, HL_NO_ADDRESS };
      if (caller != HL_NONE
          && rank (profile, &site) < rank (
                 profile, &g_array_index (self->sites, HlAllocationSite, self->of_frame[caller])))
        {
          self->of_frame[i] = self->of_frame[caller];
          continue;
        }
      /* A template's instances, and a line's lambdas, are one site. */
      self->of_frame[i] = hl_index_table_intern (
          &index, (guintptr)site.place.file,
          hl_pair (site.place.line != 0 && site.place.file != NULL ? HL_NONE : site.function,
                   site.place.line));
      if (self->of_frame[i] == self->sites->len)
        g_array_append_val (self->sites, site);
      known = &g_array_index (self->sites, HlAllocationSite, self->of_frame[i]);
      known->is_shared |= known->function != site.function;
    }
}

void
hl_allocation_sites_clear (HlAllocationSites *self)
{
  g_clear_pointer (&self->sites, g_array_unref);
  g_free (self->of_frame);
}
