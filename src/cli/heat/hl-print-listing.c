#include "cli/heat/hl-print.h"

#include <glib/gi18n.h>

#include "analysis/heat/hl-sample-listing.h"

typedef struct
{
  const HlProjection *projection;
  HlJson *json;
  HlSheet sheet;
  guint32 *ids; /* by thread, in the order of first appearance; the last is for none */
  GPtrArray *names;
  guint64 n_listed;
  guint64 limit;
} Listing;

static guint32
get_thread_id (Listing *self, guint32 thread)
{
  const HlProfile *profile = self->projection->profile;
  guint32 *id = &self->ids[MIN (thread, profile->n_threads)];

  if (*id == 0)
    {
      g_ptr_array_add (self->names, (gpointer)hl_print_get_thread_name (profile, thread));
      *id = self->names->len;
    }
  return *id - 1;
}

static gboolean
holds (const HlFunction *function, guint64 address)
{
  return address >= function->start && address - function->start < function->size;
}

static char *
name_place (const HlFunction *function, guint64 address)
{
  if (address == HL_NO_ADDRESS)
    return g_strdup (function->name);
  if (holds (function, address))
    return g_strdup_printf ("%s + %" G_GINT64_MODIFIER "x", function->name,
                            address - function->start);
  if (function->is_other)
    return g_strdup_printf ("%08" G_GINT64_MODIFIER "x", address);
  return g_strdup_printf ("%s @ %08" G_GINT64_MODIFIER "x", function->name, address);
}

static void
print_json_sample (
    Listing *self, const HlTrack *track, const HlSampleGroup *group, guint64 number, guint64 time)
{
  const HlProfile *profile = self->projection->profile;
  const HlFunction *function = &profile->functions[profile->frames[group->stack].function];
  HlJson *json = self->json;

  hl_json_begin_object (json, NULL);
  hl_json_number (json, "sample", number);
  hl_json_number (json, "part", track->part + 1);
  hl_json_number (json, "time_ns", time);
  hl_json_text (json, "thread", hl_print_get_thread_name (profile, track->thread));
  hl_json_text (json, "function", function->name);
  if (group->address != HL_NO_ADDRESS)
    hl_json_number (json, "address", group->address);
  else
    hl_json_text (json, "address", NULL);
  if (holds (function, group->address))
    hl_json_number (json, "offset", group->address - function->start);
  else
    hl_json_text (json, "offset", NULL);
  hl_json_end_object (json);
}

static gboolean
print_group (const HlTrack *track, const HlSampleGroup *group, gpointer data)
{
  Listing *self = data;
  const HlProfile *profile = self->projection->profile;
  g_autofree char *place
      = name_place (&profile->functions[profile->frames[group->stack].function], group->address);
  HlSheet *sheet = &self->sheet;

  for (guint64 i = 0; i < group->count; i++, self->n_listed++)
    {
      guint64 time = group->time + i * track->period;
      guint64 number = track->period > 0 ? time / track->period : self->n_listed;

      if (self->n_listed == self->limit || ferror (stdout))
        return FALSE;
      if (self->json != NULL)
        {
          print_json_sample (self, track, group, number, time);
          continue;
        }

      if (sheet->tsv)
        {
          hl_report_number (sheet->tsv, number);
          hl_sheet_add_name (sheet, hl_print_get_thread_name (profile, track->thread));
        }
      else
        g_string_append_printf (sheet->line, "%7" G_GUINT64_FORMAT " %3u   ", number,
                                get_thread_id (self, track->thread));
      hl_sheet_add_name (sheet, place);
      hl_sheet_end_line (sheet);
    }
  return TRUE;
}

static void
print_threads (Listing *self)
{
  printf ("\n\n%s\n", _ ("Threads:"));
  for (guint i = 0; i < self->names->len; i++)
    {
      g_string_append_printf (self->sheet.line, "%2u  ", i);
      hl_sheet_add_name (&self->sheet, self->names->pdata[i]);
      hl_sheet_end_line (&self->sheet);
    }
}

void
hl_print_listing (HlCli *cli, const HlProjection *projection)
{
  g_autoptr (HlReport) report = hl_report_new (cli->format);
  g_autofree guint32 *ids = g_new0 (guint32, projection->profile->n_threads + 1);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  Listing self = {
    .projection = projection,
    .json = hl_report_get_json (report),
    .ids = ids,
    .names = names,
    .limit = cli->has_limit ? cli->limit : G_MAXUINT64,
  };

  hl_sheet_init (&self.sheet, cli, FALSE, 0);
  if (self.json != NULL)
    hl_json_begin_array (self.json, "samples");
  else if (self.sheet.tsv)
    {
      hl_report_keys (self.sheet.tsv, "sample thread place");
      hl_sheet_end_line (&self.sheet);
    }
  else
    puts (" Sample  TID  PC");

  hl_projection_list_groups (projection, print_group, &self);

  if (self.json != NULL)
    hl_json_end_array (self.json);
  else if (!self.sheet.tsv)
    print_threads (&self);
  hl_sheet_clear (&self.sheet);
}
