#include "report/overview/hl-finding-advice.h"

#include <glib/gi18n.h>

#include "analysis/overview/hl-call-chain.h"
#include "binary/hl-source-frame.h"

#define DEEPEST_LOOK 4

const char *
hl_role_get_advice (HlRole role)
{
  switch (role)
    {
    case HL_ROLE_LOCK:
    case HL_ROLE_UNLOCK:
      return _ (
          "Do less while the lock is held, take it less often, or give each thread its own data.");
    case HL_ROLE_HANDOVER:
      return _ ("It waits for another thread, so speed that one up, or hand over more at a time.");
    case HL_ROLE_SLEEP:
      return _ ("Wait for the event itself instead of sleeping, or sleep less.");
    case HL_ROLE_IO:
      return _ ("Read or write more at a time, or do other work while it waits.");
    case HL_ROLE_ALLOCATE:
      return _ ("Allocate less often: reuse the memory, or reserve its size at once.");
    case HL_ROLE_COLLECT:
      return _ (
          "Allocate less, or give the collector a larger heap; a memory profile shows where.");
    case HL_ROLE_COPY:
      return _ ("Copy less: pass a reference, or build the result in place.");
    case HL_ROLE_SEARCH:
      return _ ("This searches item by item, so try a hash table or a sorted index.");
    case HL_ROLE_LOOK_UP:
      return _ ("Look up less often, or use a cheaper key such as a number.");
    case HL_ROLE_SORT:
      return _ ("Sort less often, keep the items in order, or make their comparison cheaper.");
    case HL_ROLE_FORMAT:
      return _ ("Format only what is needed, or write simple values directly.");
    case HL_ROLE_COMPILE:
      return _ ("Compile the regular expression once, and keep it.");
    case HL_ROLE_MATH:
      return _ ("Compute each value once and keep it, or use a table or an approximation.");
    case HL_ROLE_COMPRESS:
      return _ ("Try a lower level of compression, or a faster method.");
    case HL_ROLE_THROW:
      return _ ("Return a value instead of throwing, where that is the usual case.");
    default:
      return NULL;
    }
}

/* The callee with three quarters of FUNCTION's cost, or HL_NONE. */
static guint32
find_sole_callee (const HlProjection *projection, guint32 function)
{
  for (guint32 i = projection->first_callee[function]; i < projection->first_callee[function + 1];
       i++)
    if (hl_share (projection->arcs[i].cost, projection->inclusive[function]) >= 0.75)
      return projection->arcs[i].callee;
  return HL_NONE;
}

const char *
hl_finding_advise (const HlProjection *projection, const GArray *chain, const char *otherwise)
{
  HlMeaning meaning = projection->event->meaning;
  guint32 own = hl_call_chain_find_last_own (chain, projection), function = HL_NONE;
  const char *advice = NULL;

  if (meaning == HL_MEANING_ALLOCATED)
    return hl_role_get_advice (HL_ROLE_ALLOCATE);
  if (meaning == HL_MEANING_LIVE)
    return _ ("Free this memory sooner, or keep less of it.");

  for (guint i = own + 1; i < chain->len && advice == NULL; i++)
    {
      function = g_array_index (chain, guint32, i);
      advice = hl_role_get_advice (hl_function_get_role (&projection->functions[function]));
    }
  for (guint i = 0; i < DEEPEST_LOOK && advice == NULL && function != HL_NONE; i++)
    if ((function = find_sole_callee (projection, function)) != HL_NONE)
      advice = hl_role_get_advice (hl_function_get_role (&projection->functions[function]));

  if (advice == NULL && meaning == HL_MEANING_WAITING)
    return _ ("See what it waits for, and make that faster or do other work meanwhile.");
  return advice ?: otherwise;
}

typedef struct
{
  const HlProjection *projection;
  const HlPlace *place;
  GArray *folded;
  GHashTable *roles; /* by name */
  HlCost costs[HL_N_ROLES];
} InlinedCode;

static void
add_inlined (const HlDetail *detail, gpointer data)
{
  InlinedCode *self = data;
  gpointer role = NULL;

  if (detail->place.file != self->place->file || detail->place.line != self->place->line)
    return;
  hl_projection_list_folded (self->projection, detail, g_array_set_size (self->folded, 0));
  for (guint i = 0; i < self->folded->len && role == NULL; i++)
    {
      const HlSourceFunction *function = &g_array_index (self->folded, HlSourceFunction, i);

      if (function->name == NULL
          || g_hash_table_lookup_extended (self->roles, function->name, NULL, &role))
        continue;
      role = GUINT_TO_POINTER (hl_library_name_get_role (function->name));
      g_hash_table_insert (self->roles, (gpointer)function->name, role);
    }
  self->costs[GPOINTER_TO_UINT (role)]
      = hl_cost_add (self->costs[GPOINTER_TO_UINT (role)], detail->cost);
}

const char *
hl_finding_advise_on_inlined_code (const HlProjection *projection,
                                   HlFinding *finding,
                                   GCancellable *cancellable)
{
  g_autoptr (GArray) folded = g_array_new (FALSE, FALSE, sizeof (HlSourceFunction));
  g_autoptr (GHashTable) roles = g_hash_table_new (NULL, NULL);
  InlinedCode code = { projection, &finding->place, folded, roles };

  hl_projection_foreach_detail (projection, finding->function, HL_DETAIL_SELF, add_inlined, &code,
                                cancellable);
  for (HlRole role = HL_ROLE_NONE; role < HL_N_ROLES; role++)
    if (code.costs[role] > finding->cost / 2 && hl_role_get_advice (role) != NULL)
      {
        finding->is_library_work = TRUE;
        return hl_role_get_advice (role);
      }
  return NULL;
}

void
hl_finding_name_wait (HlFinding *finding, const HlWaits *waits, const HlWaitSite *site)
{
  finding->function = site->function;
  finding->place = site->place;
  finding->chain = hl_call_chain_new (waits->projection, site->function);
  finding->advice = hl_role_get_advice (site->role) ?: finding->advice;
  finding->link = hl_link_to_code (site->function, &site->place);
}
