/* What people call an event whose producer gives it a name for machines. */

#include "profile/hl-event.h"

#include <glib/gi18n.h>
#include <string.h>

#define LONGEST_ABBREVIATION 4

static const char *const labels[][2] = {
  { "cpu-clock", N_ ("CPU time") },
  { "task-clock", N_ ("CPU time") },
  { "cycles", N_ ("Cycles") },
  { "cpu-cycles", N_ ("Cycles") },
  { "ref-cycles", N_ ("Reference cycles") },
  { "instructions", N_ ("Instructions") },
  { "branches", N_ ("Branches executed") },
  { "branch-instructions", N_ ("Branches executed") },
  { "branch-misses", N_ ("Mispredicted branches") },
  { "cache-references", N_ ("Cache references") },
  { "cache-misses", N_ ("Cache misses") },
  { "L1-dcache-loads", N_ ("Data reads") },
  { "L1-dcache-load-misses", N_ ("L1 read misses") },
  { "L1-icache-load-misses", N_ ("L1 instruction misses") },
  { "LLC-load-misses", N_ ("Last-level read misses") },
  { "LLC-store-misses", N_ ("Last-level write misses") },
  { "page-faults", N_ ("Page faults") },
  { "faults", N_ ("Page faults") },
  { "minor-faults", N_ ("Minor page faults") },
  { "major-faults", N_ ("Major page faults") },
  { "context-switches", N_ ("Context switches") },
  { "cs", N_ ("Context switches") },
  { "sched:sched_switch", N_ ("Context switches") },
  { "cpu-migrations", N_ ("CPU migrations") },
  { "offcpu-time", N_ ("Time off the CPU") },
  { "curB", N_ ("Bytes still allocated") },
  { "curBk", N_ ("Blocks still allocated") },
  { "totB", N_ ("Bytes allocated") },
  { "totBk", N_ ("Blocks allocated") },
  { "totFdB", N_ ("Bytes freed") },
  { "totFdBk", N_ ("Blocks freed") },
  { "RB", N_ ("Bytes still reachable") },
  { "PB", N_ ("Bytes possibly lost") },
  { "IB", N_ ("Bytes indirectly lost") },
  { "DB", N_ ("Bytes definitely lost") },
  { "RBk", N_ ("Blocks still reachable") },
  { "PBk", N_ ("Blocks possibly lost") },
  { "IBk", N_ ("Blocks indirectly lost") },
  { "DBk", N_ ("Blocks definitely lost") },
  { "sysTime", N_ ("Time in system calls") },
  { "sysCpuTime", N_ ("CPU time in system calls") },
};

/* The label of the event that TEXT starts with, and what perf's modifiers follow in REST. */
static const char *
look_up (const char *text, const char **rest)
{
  for (gsize i = 0; i < G_N_ELEMENTS (labels); i++)
    if (g_str_has_prefix (text, labels[i][0])
        && strchr (":/,", *(*rest = text + strlen (labels[i][0]))) != NULL)
      return _ (labels[i][1]);
  return NULL;
}

static const char *
name_cores (const char *name)
{
  return g_str_has_prefix (name, "cpu_core/")   ? _ ("performance cores")
         : g_str_has_prefix (name, "cpu_atom/") ? _ ("efficiency cores")
                                                : NULL;
}

/* Of "cycles:uP" or "cpu/cycles/k". NULL if both count. */
static const char *
name_mode (const char *rest)
{
  const char *modifiers = strrchr (rest, ':') ?: strrchr (rest, '/') ?: "";
  gboolean user = strchr (modifiers, 'u') != NULL, kernel = strchr (modifiers, 'k') != NULL;

  return user == kernel ? NULL : user ? _ ("user space") : _ ("kernel");
}

/* Without the right to sample the kernel every event is ":u", so that is said only IN_FULL. */
static char *
make_label (const HlEvent *event, gboolean in_full)
{
  const char *rest, *slash = strchr (event->name, '/');
  const char *label = look_up (event->name, &rest)
                          ?: slash != NULL ? look_up (slash + 1, &rest)
                                           : NULL;
  const char *cores = name_cores (event->name), *mode;

  if (label == NULL)
    return g_strdup (event->long_name ?: event->name);
  /* Without periods, a clock only counts. */
  if (strstr (event->name, "-clock") != NULL && event->unit == HL_UNIT_COUNT)
    label = _ ("Samples");
  mode = in_full || strchr (rest, 'u') == NULL ? name_mode (rest) : NULL;
  if (cores != NULL && mode != NULL)
    return g_strdup_printf ("%s (%s, %s)", label, cores, mode);
  return cores != NULL || mode != NULL ? g_strdup_printf ("%s (%s)", label, cores ?: mode)
                                       : g_strdup (label);
}

static void
mark_namesakes (const HlEvent *events, guint32 n_events, gboolean *is_shared)
{
  for (guint32 i = 0; i < n_events; i++)
    {
      is_shared[i] = FALSE;
      for (guint32 j = 0; j < n_events; j++)
        is_shared[i] |= i != j && g_str_equal (events[i].label, events[j].label);
    }
}

void
hl_events_label (HlEvent *events, guint32 n_events)
{
  g_autofree gboolean *is_shared = g_new0 (gboolean, n_events + 1);

  for (guint32 i = 0; i < n_events; i++)
    events[i].label = make_label (&events[i], FALSE);
  for (guint round = 0; round < 2; round++)
    {
      mark_namesakes (events, n_events, is_shared);
      for (guint32 i = 0; i < n_events; i++)
        if (is_shared[i])
          {
            g_autofree char *label = events[i].label;

            events[i].label = round == 0 ? make_label (&events[i], TRUE)
                                         : g_strdup_printf ("%s (%s)", label, events[i].name);
          }
    }
}

const char *
hl_event_get_label (const HlEvent *self)
{
  return self->label;
}

gboolean
hl_event_has_familiar_name (const HlEvent *self)
{
  const char *rest;

  if (look_up (self->name, &rest) != NULL || self->long_name == NULL)
    return FALSE;
  return self->kind != HL_EVENT_RECORDED
         || (self->unit == HL_UNIT_COUNT && g_ascii_isupper (*self->name)
             && strlen (self->name) <= LONGEST_ABBREVIATION);
}

const char *
hl_event_get_brief_label (const HlEvent *self)
{
  return hl_event_has_familiar_name (self) ? self->name : self->label;
}
