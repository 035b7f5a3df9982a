#include "formats/kuroko/hl-kuroko-costs.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"

#define MAX_NAMES_IN_WARNING 8

typedef struct
{
  HlCost in;
  HlCost out;
} Flow;

typedef struct
{
  HlBuilder *builder;
  const HlKurokoFunction *functions;
  guint32 event;
  Flow *overall;
  Flow *in_part;
  HlCost *unspent; /* the own time that is not in a part yet */
} Ledger;

/* FALSE if a sum reached the largest cost. */
static gboolean
add_flows (Flow *flows, const HlKurokoTrace *trace)
{
  for (guint i = 0; i < trace->sites->len; i++)
    {
      const HlKurokoSite *site = &g_array_index (trace->sites, HlKurokoSite, i);
      Flow *caller = &flows[site->caller], *callee = &flows[site->callee];

      if (site->caller != site->callee)
        {
          caller->out = hl_cost_add (caller->out, site->time);
          callee->in = hl_cost_add (callee->in, site->time);
        }
      if (site->time == HL_COST_MAX || caller->out == HL_COST_MAX || callee->in == HL_COST_MAX)
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_lost (const HlKurokoFunction *function, const Flow *flow)
{
  return !function->is_root && flow->out > flow->in;
}

gboolean
hl_kuroko_has_lost_frames (const HlKurokoTrace *trace, GArray *functions)
{
  g_autofree Flow *flows = g_new0 (Flow, functions->len);

  add_flows (flows, trace);
  for (guint i = 0; i < functions->len; i++)
    if (is_lost (&g_array_index (functions, HlKurokoFunction, i), &flows[i]))
      return TRUE;
  return FALSE;
}

static HlCost
get_own_time (const Flow *flow)
{
  return flow->in > flow->out ? flow->in - flow->out : 0;
}

static HlPosition
get_position (Ledger *self, guint32 function, guint32 line)
{
  HlPosition position = { HL_NO_ADDRESS, HL_NONE, self->functions[function].is_root ? 0 : line };
  guint32 name, object;

  hl_builder_get_function (self->builder, function, &name, &position.file, &object);
  return position;
}

/* Frames that were lost in one file can leave a function less time than another file gives it. */
static gboolean
add_own_time (Ledger *self, guint32 function)
{
  HlCost time = MIN (get_own_time (&self->in_part[function]), self->unspent[function]);
  HlPosition position = get_position (self, function, self->functions[function].start_line);

  self->in_part[function] = (Flow){ 0 };
  self->unspent[function] -= time;
  return time == 0 || hl_builder_add_cost (self->builder, function, &position, &time);
}

static gboolean
add_part (Ledger *self, const HlKurokoTrace *trace)
{
  hl_builder_begin_part (self->builder, trace->base_name);
  hl_builder_set_columns (self->builder, &self->event, 1);
  add_flows (self->in_part, trace);

  for (guint i = 0; i < trace->sites->len; i++)
    {
      const HlKurokoSite *site = &g_array_index (trace->sites, HlKurokoSite, i);
      HlPosition position = get_position (self, site->caller, site->line);

      if (!add_own_time (self, site->callee) || !add_own_time (self, site->caller))
        return FALSE;
      hl_builder_add_call (self->builder, site->caller, &position, site->callee, site->count,
                           &site->time);
    }
  return TRUE;
}

static void
warn_of_lost_frames (Ledger *self, guint32 n_functions)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_lost = 0;
  gboolean are_placed = TRUE;

  for (guint32 i = 0; i < n_functions; i++)
    {
      guint32 name, file, object;

      if (is_lost (&self->functions[i], &self->overall[i]))
        are_placed = FALSE;
      else if (!self->functions[i].is_placed)
        continue;
      hl_builder_get_function (self->builder, i, &name, &file, &object);
      if (n_lost <= MAX_NAMES_IN_WARNING)
        g_string_append_printf (
            names, "%s%s", n_lost > 0 ? ", " : "",
            n_lost < MAX_NAMES_IN_WARNING ? hl_builder_get_string (self->builder, name) : "…");
      n_lost++;
    }

  if (n_lost > 0 && are_placed)
    hl_builder_warn (
        self->builder,
        /* Translators: a number, and a list of functions. */
        ngettext ("Calls of %u function are missing, as happens with generators and exceptions: "
                  "%s. Its self time is part of its caller’s.",
                  "Calls of %u functions are missing, as happens with generators and exceptions: "
                  "%s. Their self time is part of their callers’.",
                  n_lost),
        n_lost, names->str);
  else if (n_lost > 0)
    hl_builder_warn (
        self->builder,
        /* Translators: a number, and a list of functions. */
        ngettext ("Calls of %u function are missing, as happens with generators, exceptions "
                  "and cut files: %s. The time of what it called may count twice.",
                  "Calls of %u functions are missing, as happens with generators, exceptions "
                  "and cut files: %s. The time of what they called may count twice.",
                  n_lost),
        n_lost, names->str);
}

static gboolean
fail_on_overflow (const HlKurokoTrace *trace, GError **error)
{
  g_set_error (error, HL_ERROR, HL_ERROR_LIMIT,
               _ ("%s: the durations add up to more than 64 bits can hold"), trace->name);
  return FALSE;
}

gboolean
hl_kuroko_add_costs (HlBuilder *builder, GPtrArray *traces, GArray *functions, GError **error)
{
  g_autofree Flow *overall = g_new0 (Flow, functions->len);
  g_autofree Flow *in_part = g_new0 (Flow, functions->len);
  g_autofree HlCost *unspent = g_new0 (HlCost, functions->len);
  Ledger ledger = {
    .builder = builder,
    .functions = (const HlKurokoFunction *)functions->data,
    .event = hl_builder_add_event (builder, HL_KUROKO_EVENT),
    .overall = overall,
    .in_part = in_part,
    .unspent = unspent,
  };

  for (guint i = 0; i < traces->len; i++)
    if (!add_flows (overall, traces->pdata[i]))
      return fail_on_overflow (traces->pdata[i], error);
  for (guint i = 0; i < functions->len; i++)
    unspent[i] = get_own_time (&overall[i]);

  for (guint i = 0; i < traces->len; i++)
    if (!add_part (&ledger, traces->pdata[i]))
      return fail_on_overflow (traces->pdata[i], error);

  warn_of_lost_frames (&ledger, functions->len);
  return TRUE;
}

static void
add_suffix (HlBuilder *builder, guint32 function, guint32 file, guint32 line)
{
  const char *path = hl_builder_get_string (builder, file);
  g_autofree char *suffix
      = line > 0 ? g_strdup_printf (" (%s:%u)", path, line) : g_strdup_printf (" (%s)", path);

  hl_builder_set_function_suffix (builder, function, suffix);
}

void
hl_kuroko_tell_namesakes_apart (HlBuilder *builder, GArray *functions)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) shared = g_hash_table_new (NULL, NULL);
  guint32 name, file, object;

  for (guint32 i = 0; i < functions->len; i++)
    {
      hl_builder_get_function (builder, i, &name, &file, &object);
      if (!g_hash_table_add (seen, GUINT_TO_POINTER (name)))
        g_hash_table_add (shared, GUINT_TO_POINTER (name));
    }

  for (guint32 i = 0; i < functions->len; i++)
    {
      hl_builder_get_function (builder, i, &name, &file, &object);
      if (file != HL_NONE && g_hash_table_contains (shared, GUINT_TO_POINTER (name)))
        add_suffix (builder, i, file, g_array_index (functions, HlKurokoFunction, i).start_line);
    }
}
