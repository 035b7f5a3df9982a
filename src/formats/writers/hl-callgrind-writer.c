#include <string.h>

#include "base/hl-pipeline.h"
#include "formats/writers/hl-callgrind-body.h"
#include "formats/writers/hl-callgrind-header.h"
#include "formats/writers/hl-sample-records.h"
#include "formats/writers/hl-writers.h"
#include "profile/hl-samples.h"

#define FLUSH_SIZE 65536

/* A profile keeps records by function and a file by part. Each pass over the functions writes one
 * part and holds some more in memory, so that neither time nor memory grows with parts × size. */
#define MAX_PASSES 32

/* Samples are summed on other threads, a share at a time, while those before are written. */
#define N_SHARES_AT_ONCE 3
#define GROUPS_PER_SHARE (1 << 21)
#define MOST_SHARES_OF_SECTION 6

typedef struct
{
  const HlProfile *profile;
  const HlWriteFilter *filter;
  const HlCallgrindOptions *options;
  FILE *stream;
  HlRecords records;
  guint8 *has_addresses; /* by part */
  guint n_written;
} Writer;

/* One part of the output. */
typedef struct
{
  GString *text;
  HlCallgrindBody *body;
} Section;

static gboolean
is_kept (const guint8 *flags, guint32 index)
{
  return flags == NULL || flags[index];
}

static Section
open_section (Writer *self, HlPart part, gboolean has_addresses)
{
  GString *text = g_string_new ("\n");
  HlCallgrindBodyFlags flags
      = (has_addresses ? HL_BODY_ADDRESSES : 0) | (self->options->flat ? HL_BODY_COUNT_CALLS : 0);

  if (self->options->command != NULL)
    part.command = self->options->command;
  hl_callgrind_append_header (text, self->profile, &part, has_addresses);
  return (Section){ text, hl_callgrind_body_new (self->profile, flags, text) };
}

static void
flush_section (Writer *self, Section *section)
{
  fwrite (section->text->str, 1, section->text->len, self->stream);
  g_string_truncate (section->text, 0);
}

static void
close_section (Writer *self, Section *section)
{
  hl_callgrind_body_end (section->body);
  flush_section (self, section);
  hl_callgrind_body_free (section->body);
  g_string_free (g_steal_pointer (&section->text), TRUE);
  self->n_written++;
}

/* Writes the gathered records to the SECTIONS of their parts. DIRECT is the one whose turn in the
 * file has come. */
static void
write_records (Writer *self, Section *sections, Section *direct)
{
  hl_records_sum (&self->records);
  for (guint i = 0; i < self->records.n_records; i++)
    {
      const HlDetail *detail = hl_records_get (&self->records, i);

      hl_callgrind_body_add (sections[detail->part].body, detail,
                             hl_records_get_costs (&self->records, detail));
      if (direct->text->len >= FLUSH_SIZE)
        flush_section (self, direct);
    }
  hl_records_reset (&self->records);
}

static void
write_functions (Writer *self, const guint8 *parts, Section *sections, Section *direct)
{
  for (guint32 i = 0; i < self->profile->n_functions && !ferror (self->stream); i++)
    {
      hl_records_add_function (&self->records, self->profile, i, HL_DETAIL_ALL, parts,
                               self->options->flat);
      write_records (self, sections, direct);
    }
  for (guint32 i = 0; i < self->profile->n_stated; i++)
    {
      const HlStatedCosts *stated = &self->profile->stated[i];

      if (is_kept (parts, stated->part))
        hl_callgrind_body_state (sections[self->options->flat ? 0 : stated->part].body, stated);
    }
}

static void
note_address (const HlDetail *detail, gpointer has_addresses)
{
  ((guint8 *)has_addresses)[detail->part] |= detail->place.address != HL_NO_ADDRESS;
}

static void
find_addresses (Writer *self)
{
  if (self->profile->n_parts == 1)
    self->has_addresses[0] = hl_profile_has (self->profile, HL_HAS_ADDRESSES);
  else if (hl_profile_has (self->profile, HL_HAS_ADDRESSES))
    for (guint32 i = 0; i < self->profile->n_functions; i++)
      hl_profile_foreach_detail (self->profile, i, HL_DETAIL_ALL, self->filter->parts, note_address,
                                 self->has_addresses);
}

static gboolean
are_joined (const Writer *self, guint32 first, guint32 second)
{
  const HlPart *a = &self->profile->parts[first], *b = &self->profile->parts[second];

  return self->options->dumps != NULL && self->options->dumps[first] == self->options->dumps[second]
         && a->pid == b->pid && a->thread == b->thread && g_strcmp0 (a->command, b->command) == 0;
}

/* For the parts from FIRST to LAST. */
static Section
open_dump_section (Writer *self, guint32 first, guint32 last)
{
  HlPart part = self->profile->parts[last];
  g_autoptr (GPtrArray) descriptions = g_ptr_array_new ();

  if (self->options->dumps != NULL)
    {
      for (guint i = 0; part.descriptions != NULL && i < part.descriptions->len; i++)
        if (!g_str_has_prefix (part.descriptions->pdata[i], "Timerange"))
          g_ptr_array_add (descriptions, part.descriptions->pdata[i]);
      part.descriptions = descriptions;
      part.span_start = MIN (part.span_start, self->profile->parts[first].span_start);
      part.dump = self->options->dumps[last];
    }
  return open_section (self, part,
                       memchr (self->has_addresses + first, TRUE, last - first + 1) != NULL);
}

static void
write_sums_by_part (Writer *self, const GArray *kept)
{
  g_autofree Section *sections = g_new0 (Section, self->profile->n_parts);
  g_autofree guint8 *in_pass = g_new0 (guint8, self->profile->n_parts);
  const guint32 *parts = (const guint32 *)kept->data;
  guint parts_per_pass = (kept->len + MAX_PASSES - 1) / MAX_PASSES;

  for (guint first = 0, end = 0; first < kept->len; first = end)
    {
      while (end < MIN (first + parts_per_pass, kept->len))
        {
          guint start = end++;

          while (end < kept->len && are_joined (self, parts[start], parts[end]))
            end++;
          sections[parts[start]] = open_dump_section (self, parts[start], parts[end - 1]);
          for (guint i = start; i < end; i++)
            {
              in_pass[parts[i]] = TRUE;
              sections[parts[i]] = sections[parts[start]];
            }
        }
      write_functions (self, in_pass, sections, &sections[parts[first]]);
      for (guint i = first; i < end; i++)
        {
          in_pass[parts[i]] = FALSE;
          if (i == first || !are_joined (self, parts[i - 1], parts[i]))
            close_section (self, &sections[parts[i]]);
        }
    }
}

static gboolean
is_described_as (const HlPart *part, const char *description)
{
  return part->descriptions != NULL
         && g_ptr_array_find_with_equal_func (part->descriptions, description, g_str_equal, NULL);
}

/* What holds of all KEPT parts. The caller frees its descriptions. */
static HlPart
join_parts (const HlProfile *profile, const GArray *kept)
{
  const HlPart none = { .command = profile->command, .thread = HL_NONE };
  const HlPart *first = kept->len > 0 ? &profile->parts[g_array_index (kept, guint32, 0)] : &none;
  HlPart joined = kept->len == 1 ? *first : none;

  joined.creator = first->creator;
  joined.pid = first->pid;
  joined.descriptions = first->descriptions != NULL ? g_ptr_array_new () : NULL;
  if (first->descriptions != NULL)
    g_ptr_array_extend (joined.descriptions, first->descriptions, NULL, NULL);
  if (first->command != NULL)
    joined.command = first->command;

  for (guint i = 1; i < kept->len; i++)
    {
      const HlPart *part = &profile->parts[g_array_index (kept, guint32, i)];

      if (part->pid != joined.pid)
        joined.pid = 0;
      for (guint d = joined.descriptions != NULL ? joined.descriptions->len : 0; d-- > 0;)
        if (!is_described_as (part, joined.descriptions->pdata[d]))
          g_ptr_array_remove_index (joined.descriptions, d);
    }
  return joined;
}

static Section
open_joined_section (Writer *self, const GArray *kept, gboolean has_addresses)
{
  HlPart joined = join_parts (self->profile, kept);
  Section section = open_section (self, joined, has_addresses);

  g_clear_pointer (&joined.descriptions, g_ptr_array_unref);
  return section;
}

static void
write_sums (Writer *self, const GArray *kept)
{
  gboolean has_addresses = FALSE;
  Section section;

  find_addresses (self);
  if (!self->options->flat)
    {
      write_sums_by_part (self, kept);
      return;
    }

  for (guint i = 0; i < kept->len; i++)
    has_addresses |= self->has_addresses[g_array_index (kept, guint32, i)];
  section = open_joined_section (self, kept, has_addresses);
  write_functions (self, self->filter->parts, &section, &section);
  close_section (self, &section);
}

static int
compare_tracks (gconstpointer first, gconstpointer second, gpointer profile)
{
  const HlTrack *a = &((const HlProfile *)profile)->tracks[*(const guint32 *)first];
  const HlTrack *b = &((const HlProfile *)profile)->tracks[*(const guint32 *)second];

  return a->part != b->part ? HL_COMPARE (a->part, b->part) : HL_COMPARE (a->thread, b->thread);
}

/* A section has the samples of one thread in one part, or all of them in a flat file. A large one
 * without calls is cut by function. */
static GArray *
list_shares (const Writer *self, const GArray *kept)
{
  const HlProfile *profile = self->profile;
  const guint32 *tracks = (const guint32 *)kept->data;
  GArray *shares = g_array_new (FALSE, FALSE, sizeof (HlSampleShare));
  guint64 n_cuts
      = self->options->flat && !hl_profile_has (profile, HL_HAS_CALLS)
            ? MIN (hl_profile_count_groups (profile) / GROUPS_PER_SHARE + 1, MOST_SHARES_OF_SECTION)
            : 1;

  for (guint first = 0, end = 1; end <= kept->len; end++)
    if (end == kept->len
        || (!self->options->flat
            && compare_tracks (&tracks[first], &tracks[end], (gpointer)profile) != 0))
      {
        for (guint64 i = 0; i < n_cuts; i++)
          g_array_append_vals (
              shares,
              &(HlSampleShare){ &tracks[first], end - first,
                                (guint32)(profile->n_functions * i / n_cuts),
                                (guint32)(profile->n_functions * (i + 1) / n_cuts) },
              1);
        first = end;
      }
  return shares;
}

typedef struct
{
  HlSampleRecords *records;
  const HlSampleShare *share;
} Summing;

static void
sum_share (gpointer item, gpointer data)
{
  hl_sample_records_sum (((Summing *)item)->records, ((Summing *)item)->share);
}

/* Opens SECTION if it is not open and there is something to write. */
static void
write_share (Writer *self, const GArray *kept_parts, const Summing *summing, Section *section)
{
  gboolean has_addresses = hl_profile_has (self->profile, HL_HAS_ADDRESSES);
  const HlTrack *first = &self->profile->tracks[summing->share->tracks[0]];
  HlPart part = self->profile->parts[first->part];

  part.thread = first->thread;
  while (hl_sample_records_next (summing->records, &self->records))
    {
      if (section->text == NULL)
        *section = self->options->flat ? open_joined_section (self, kept_parts, has_addresses)
                                       : open_section (self, part, has_addresses);
      write_records (self, section, section);
    }
}

static void
write_shares (Writer *self, const GArray *kept_parts, const GArray *shares)
{
  HlPipeline *pipeline = hl_pipeline_new_parallel ("sum-samples", sum_share, NULL);
  const HlSampleShare *all = (const HlSampleShare *)(gpointer)shares->data;
  Summing summings[N_SHARES_AT_ONCE];
  Section section = { 0 };
  guint n_sent = 0;

  for (guint i = 0; i < N_SHARES_AT_ONCE; i++)
    {
      summings[i].records = hl_sample_records_new (self->profile, self->filter);
      if (n_sent == shares->len)
        continue;
      summings[i].share = &all[n_sent++];
      hl_pipeline_send (pipeline, &summings[i]);
    }
  for (Summing *each; (each = hl_pipeline_receive (pipeline, NULL)) != NULL;)
    {
      write_share (self, kept_parts, each, &section);
      if (section.text != NULL && !self->options->flat)
        close_section (self, &section);
      if (n_sent == shares->len || ferror (self->stream))
        continue;
      each->share = &all[n_sent++];
      hl_pipeline_send (pipeline, each);
    }
  if (section.text != NULL)
    close_section (self, &section);
  hl_pipeline_free (pipeline);
  for (guint i = 0; i < N_SHARES_AT_ONCE; i++)
    hl_sample_records_free (summings[i].records);
}

static void
write_samples (Writer *self, const GArray *kept_parts)
{
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) shares = NULL;

  for (guint32 i = 0; i < self->profile->n_tracks; i++)
    if (is_kept (self->filter->tracks, i)
        && is_kept (self->filter->parts, self->profile->tracks[i].part))
      g_array_append_val (kept, i);
  g_array_sort_with_data (kept, compare_tracks, (gpointer)self->profile);
  shares = list_shares (self, kept);
  write_shares (self, kept_parts, shares);
}

void
hl_write_callgrind (const HlProfile *profile,
                    const HlWriteFilter *filter,
                    const HlCallgrindOptions *options,
                    FILE *stream)
{
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint8 *has_addresses = g_new0 (guint8, profile->n_parts);
  Writer writer = { profile, filter, options, stream, .has_addresses = has_addresses };

  for (guint32 i = 0; i < profile->n_parts; i++)
    if (is_kept (filter->parts, i))
      g_array_append_val (kept, i);
  hl_records_init (&writer.records, profile);

  fputs ("# callgrind format\nversion: 1\n", stream);
  if (hl_profile_has (profile, HL_HAS_SAMPLES))
    write_samples (&writer, kept);
  else
    write_sums (&writer, kept);

  /* A file needs its events even if the filter left no costs. */
  if (writer.n_written == 0)
    {
      Section section = open_joined_section (&writer, kept, FALSE);

      close_section (&writer, &section);
    }
  hl_records_clear (&writer.records);
}
