#include "formats/writers/hl-callgrind-header.h"

#include <string.h>

#include "formats/common/hl-descriptions.h"
#include "formats/writers/hl-callgrind-body.h"

#define THREAD_PREFIX "thread "

static void
append_text (GString *out, const char *key, const char *text)
{
  if (text == NULL)
    return;
  g_string_append (out, key);
  hl_callgrind_append_text (out, text);
  g_string_append_c (out, '\n');
}

static void
append_number (GString *out, const char *key, guint64 number)
{
  if (number > 0)
    g_string_append_printf (out, "%s%" G_GUINT64_FORMAT "\n", key, number);
}

/* The format only numbers threads, so any other name goes into a description. */
static void
append_thread (GString *out, const HlProfile *profile, guint32 thread)
{
  const char *name = profile->threads[thread].name;
  guint64 number;

  if (!hl_profile_has (profile, HL_HAS_SAMPLES) && g_str_has_prefix (name, THREAD_PREFIX)
      && g_ascii_string_to_unsigned (name + strlen (THREAD_PREFIX), 10, 0, G_MAXUINT64, &number,
                                     NULL))
    g_string_append_printf (out, "thread: %" G_GUINT64_FORMAT "\n", number);
  else
    {
      append_number (out, "thread: ", (guint64)thread + 1);
      append_text (out, "desc: Thread: ", name);
    }
}

static void
append_descriptions (GString *out, const HlPart *part)
{
  gboolean needs_span = part->has_span;

  for (guint i = 0; part->descriptions != NULL && i < part->descriptions->len; i++)
    {
      append_text (out, "desc: ", part->descriptions->pdata[i]);
      needs_span &= !g_str_has_prefix (part->descriptions->pdata[i], "Timerange");
    }

  if (needs_span)
    g_string_append_printf (
        out, "desc: Timerange: Basic block %" G_GUINT64_FORMAT " - %" G_GUINT64_FORMAT "\n",
        part->span_start, part->span_end);
}

static void
append_event_name (GString *out, const char *name)
{
  g_string_append_c (out, ' ');
  for (; *name != '\0'; name++)
    g_string_append_c (out, g_ascii_isspace (*name) ? '_' : *name);
}

/* Heatline's own long names are in the user's language, and a file is not. */
static gboolean
has_own_long_name (const HlEvent *event)
{
  HlEvent known;
  gboolean differs;

  hl_event_init (&known, event->name, event->kind);
  differs = event->long_name != NULL && g_strcmp0 (event->long_name, known.long_name) != 0;
  hl_event_clear (&known);
  return differs;
}

/* The format has no ratios, and no way to quote a name such as "cycles:u" or "cpu_core/cycles/" in
 * this line. */
static void
append_definition (GString *out, const HlEvent *event)
{
  gboolean has_long_name = has_own_long_name (event);

  if (event->kind == HL_EVENT_RATIO || event->shares_time || strpbrk (event->name, ":=") != NULL
      || (event->formula != NULL && strpbrk (event->formula, ":/") != NULL)
      || (event->formula == NULL && !has_long_name))
    return;

  g_string_append (out, "event:");
  append_event_name (out, event->name);
  if (event->formula != NULL)
    {
      g_string_append (out, " = ");
      hl_callgrind_append_text (out, event->formula);
    }
  append_text (out, has_long_name ? " : " : "", has_long_name ? event->long_name : "");
}

/* The format has no units and no main event, so they are described for Heatline to read back. */
static void
describe_events (GString *out, const HlProfile *profile)
{
  guint32 first = 0;

  for (const HlEvent *event = profile->events; event < profile->events + profile->n_recorded;
       event++)
    {
      HlEvent known;

      hl_event_init (&known, event->name, event->kind);
      if (event->unit != HL_UNIT_COUNT
          && (event->unit != known.unit || event->unit_scale != known.unit_scale))
        {
          g_string_append_printf (out, "desc: " HL_DESCRIPTION_UNIT " %" G_GUINT64_FORMAT " %s",
                                  event->unit_scale, event->unit == HL_UNIT_TIME ? "ns" : "bytes");
          append_event_name (out, event->name);
          g_string_append_c (out, '\n');
        }
      hl_event_clear (&known);
    }
  /* Of a sum over the kinds of core, one term stands for all. */
  while (first < profile->n_recorded && first != profile->main_event
         && profile->events[first].all_cores != profile->main_event)
    first++;
  if (first > 0 && first < profile->n_recorded)
    {
      g_string_append (out, "desc: " HL_DESCRIPTION_MAIN_EVENT);
      append_event_name (out, profile->events[first].name);
      g_string_append_c (out, '\n');
    }
}

/* `positions:` comes first because it starts a part for every reader, and `events:` last because
 * callgrind_annotate reads no further headers. */
void
hl_callgrind_append_header (GString *out,
                            const HlProfile *profile,
                            const HlPart *part,
                            gboolean has_addresses)
{
  append_text (out, "positions: ", has_addresses ? "instr line" : "line");
  append_text (out, "creator: ", part->creator != NULL ? part->creator : "heatline");
  append_number (out, "pid: ", part->pid);
  append_text (out, "cmd: ", part->command);
  append_number (out, "part: ", part->dump);
  if (part->thread != HL_NONE)
    append_thread (out, profile, part->thread);
  if (hl_profile_has (profile, HL_HAS_THUMB_ADDRESSES))
    append_text (out, "arch: ", "arm");

  append_descriptions (out, part);
  if (hl_profile_has_caveat (profile, HL_CAVEAT_SAMPLED_CALLS))
    append_text (out, "desc: ", HL_DESCRIPTION_SAMPLED_CALLS);

  describe_events (out, profile);
  for (guint32 i = 0; i < profile->n_events; i++)
    append_definition (out, &profile->events[i]);
  g_string_append (out, "events:");
  for (guint32 i = 0; i < profile->n_recorded; i++)
    append_event_name (out, profile->events[i].name);
  g_string_append_c (out, '\n');
}
