#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "formats/writers/hl-records.h"
#include "formats/writers/hl-writers.h"

/* Jikes RVM reads each count as a Java int. */
#define MAX_COUNT G_MAXINT32

static guint64
get_not_taken (const HlDetail *branch)
{
  return branch->kind == HL_DETAIL_CONDITIONAL ? branch->executed - branch->count : 0;
}

/* A method's counts are all divided alike, which keeps the ratios that the compiler goes by. */
static guint64
find_divisor (const HlRecords *branches)
{
  guint64 largest = 0;

  for (guint i = 0; i < branches->n_records; i++)
    {
      const HlDetail *branch = hl_records_get (branches, i);

      largest = MAX (largest, MAX (branch->count, get_not_taken (branch)));
    }
  return largest <= MAX_COUNT ? 1 : (largest - 1) / MAX_COUNT + 1;
}

/* Rounds up, so that nothing that ran looks as if it never did. */
static guint32
divide (guint64 count, guint64 divisor)
{
  return (guint32)(count / divisor + (count % divisor != 0));
}

static void
write_conditional (FILE *stream, const HlDetail *branch, guint64 divisor)
{
  char percent[G_ASCII_DTOSTR_BUF_SIZE];

  fprintf (stream, "\t%u\t%s < %u, %u > ", (guint)branch->place.address,
           branch->direction == HL_DIRECTION_BACKWARD ? "backbranch" : "forwbranch",
           divide (branch->count, divisor), divide (get_not_taken (branch), divisor));

  if (branch->executed == 0)
    fputs ("Never Executed\n", stream);
  else
    fprintf (stream, "%s%% taken\n",
             g_ascii_formatd (percent, sizeof percent, "%.5f",
                              100 * hl_share (branch->count, branch->executed)));
}

/* Gives the index of the record after the switch. */
static guint
write_switch (FILE *stream, const HlRecords *branches, guint first, guint64 divisor)
{
  guint64 address = hl_records_get (branches, first)->place.address;
  guint i;

  fprintf (stream, "\t%u\tswitch     <", (guint)address);
  for (i = first; i < branches->n_records && hl_records_get (branches, i)->place.address == address;
       i++)
    fprintf (stream, "%s %u", i > first ? "," : "",
             divide (hl_records_get (branches, i)->count, divisor));
  fputs (" >\n", stream);
  return i;
}

static void
write_method (FILE *stream, const char *signature, const HlRecords *branches, guint64 divisor)
{
  guint n_counters = 0;

  for (guint i = 0; i < branches->n_records; i++)
    n_counters += hl_records_get (branches, i)->kind == HL_DETAIL_CONDITIONAL ? 2 : 1;
  fprintf (stream, "M %u %s\n", n_counters, signature);

  for (guint i = 0; i < branches->n_records;)
    if (hl_records_get (branches, i)->kind == HL_DETAIL_CONDITIONAL)
      write_conditional (stream, hl_records_get (branches, i++), divisor);
    else
      i = write_switch (stream, branches, i, divisor);
}

gboolean
hl_write_edge_counts (const HlProfile *profile,
                      const HlWriteFilter *filter,
                      FILE *stream,
                      guint *n_scaled,
                      GError **error)
{
  g_auto (HlRecords) branches = { 0 };
  guint n_written = 0;

  hl_records_init (&branches, profile);
  *n_scaled = 0;

  for (guint32 i = 0; hl_profile_has (profile, HL_HAS_BYTECODE) && i < profile->n_functions; i++)
    {
      guint64 divisor;

      hl_records_reset (&branches);
      hl_records_add_function (&branches, profile, i, HL_DETAIL_CONDITIONAL | HL_DETAIL_ARM,
                               filter->parts, TRUE);
      if (branches.n_records == 0 || profile->functions[i].signature == NULL)
        continue;

      hl_records_sum (&branches);
      divisor = find_divisor (&branches);
      write_method (stream, profile->functions[i].signature, &branches, divisor);
      *n_scaled += divisor > 1;
      n_written++;
    }

  if (n_written == 0)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA,
                         _ ("An .ec file can only be made from the edge counts of Jikes RVM."));
  return n_written > 0;
}
