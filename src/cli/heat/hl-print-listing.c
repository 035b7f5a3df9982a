#include "cli/heat/hl-print.h"

#include <glib/gi18n.h>

#include "analysis/heat/hl-sample-listing.h"
#include "base/hl-digits.h"
#include "base/hl-text.h"

#define FLUSH_SIZE 65536
#define GROUPS_AHEAD 8
/* Of a line, without its function's name. */
#define LONGEST_LINE 80

/* What is printed of a frame. It is made on first use. */
typedef struct
{
  const HlFunction *function;
  const char *name; /* printable, unless it goes into TSV */
  gsize length;
  guint64 start;
  guint64 size;
} Frame;

typedef struct
{
  const HlProjection *projection;
  HlJson *json;
  HlSheet sheet;
  guint32 *ids; /* by thread, in the order of first appearance; the last is for none */
  GPtrArray *names;
  Frame *frames;
  GStringChunk *texts;
  GString *out; /* lines of text that wait to be written, or a place for TSV */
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

static const Frame *
get_frame (Listing *self, guint32 index)
{
  const HlProfile *profile = self->projection->profile;
  Frame *frame = &self->frames[index];

  if (G_UNLIKELY (frame->function == NULL))
    {
      const HlFunction *function = &profile->functions[profile->frames[index].function];
      g_autoptr (GString) printable = g_string_new (NULL);
      const char *name;

      hl_text_append_printable (printable, function->name);
      name = g_string_chunk_insert_const (self->texts,
                                          self->sheet.tsv ? function->name : printable->str);
      *frame = (Frame){ function, name, strlen (name), function->start, function->size };
    }
  return frame;
}

/* WIDTH is at most 8. */
G_ALWAYS_INLINE static inline char *
put_number (char *out, guint64 number, guint base, guint width, char filler)
{
  guint length = hl_count_digits (number, base);

  memset (out, filler, 8);
  return hl_put_digits (out + MAX (length, width) - length, number, base, length);
}

static char *
put_place (char *out, const Frame *frame, guint64 address)
{
  gboolean is_held = address >= frame->start && address - frame->start < frame->size;

  if (address != HL_NO_ADDRESS && !is_held && frame->function->is_other)
    return put_number (out, address, 16, 8, '0');
  out = mempcpy (out, frame->name, frame->length);
  if (address == HL_NO_ADDRESS)
    return out;
  return is_held ? put_number (mempcpy (out, " + ", 3), address - frame->start, 16, 1, '0')
                 : put_number (mempcpy (out, " @ ", 3), address, 16, 8, '0');
}

static gboolean
flush (Listing *self)
{
  fwrite (self->out->str, 1, self->out->len, stdout);
  g_string_truncate (self->out, 0);
  return !ferror (stdout);
}

static gboolean
print_sample (Listing *self, const HlTrack *track, const HlSampleGroup *group, guint64 number)
{
  const Frame *frame = get_frame (self, group->stack);
  char *out = hl_string_reserve (self->out, frame->length + LONGEST_LINE);

  if (self->sheet.tsv)
    {
      *put_place (out, frame, group->address) = '\0';
      self->out->len = 0;
      hl_report_number (self->sheet.tsv, number);
      hl_sheet_add_name (&self->sheet,
                         hl_print_get_thread_name (self->projection->profile, track->thread));
      hl_sheet_add_name (&self->sheet, out);
      return hl_sheet_end_line (&self->sheet);
    }
  out = mempcpy (put_number (out, number, 10, 7, ' '), " ", 1);
  out = mempcpy (put_number (out, get_thread_id (self, track->thread), 10, 3, ' '), "   ", 3);
  out = mempcpy (put_place (out, frame, group->address), "\n", 1);
  self->out->len = out - self->out->str;
  return self->out->len < FLUSH_SIZE || flush (self);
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
print_group (Listing *self, const HlTrack *track, const HlSampleGroup *group)
{
  /* A stretch of a span counts nanoseconds, and takes one line. */
  guint64 count = track->period == 1 ? 1 : group->count;

  for (guint64 i = 0; i < count; i++, self->n_listed++)
    {
      guint64 time = group->time + i * track->period;
      guint64 number = track->period > 1 ? time / track->period : self->n_listed;

      if (self->n_listed == self->limit || (self->json != NULL && ferror (stdout)))
        return FALSE;
      if (self->json != NULL)
        print_json_sample (self, track, group, number, time);
      else if (!print_sample (self, track, group, number))
        return FALSE;
    }
  return TRUE;
}

static gboolean
print_groups (const HlListedGroup *groups, guint n_groups, gpointer data)
{
  Listing *self = data;

  for (guint i = 0; i < n_groups; i++)
    {
      /* A large program's frames and names are more than the cache holds. */
      if (i + 2 * GROUPS_AHEAD < n_groups)
        {
          __builtin_prefetch (&self->frames[groups[i + 2 * GROUPS_AHEAD].group.stack]);
          __builtin_prefetch (self->frames[groups[i + GROUPS_AHEAD].group.stack].name);
        }
      if (!print_group (self, groups[i].track, &groups[i].group))
        return FALSE;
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
  g_autofree Frame *frames = g_new0 (Frame, (gsize)projection->profile->n_frames + 1);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (FLUSH_SIZE);
  g_autoptr (GString) out = g_string_new (NULL);
  Listing self = {
    .projection = projection,
    .json = hl_report_get_json (report),
    .ids = ids,
    .names = names,
    .frames = frames,
    .texts = texts,
    .out = out,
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

  hl_projection_list_groups (projection, print_groups, &self);
  flush (&self);

  if (self.json != NULL)
    hl_json_end_array (self.json);
  else if (!self.sheet.tsv)
    print_threads (&self);
  hl_sheet_clear (&self.sheet);
}
