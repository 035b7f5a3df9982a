#include "cli/heat/hl-print.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-digits.h"
#include "base/hl-text.h"

#define VALUE_WIDTH 7

const char *
hl_print_get_thread_name (const HlProfile *profile, guint32 thread)
{
  return thread != HL_NONE ? profile->threads[thread].name : "all";
}

void
hl_sheet_init (HlSheet *self, const HlCli *cli, gboolean shows_zeros, HlCost largest)
{
  *self = (HlSheet){ cli->format == HL_REPORT_TSV ? hl_report_new (HL_REPORT_TSV) : NULL,
                     cli->absolute, shows_zeros, VALUE_WIDTH, g_string_new (NULL) };
  if (self->shows_counts)
    self->width = MAX (VALUE_WIDTH, snprintf (NULL, 0, "%" G_GUINT64_FORMAT, largest));
}

void
hl_sheet_clear (HlSheet *self)
{
  g_clear_pointer (&self->tsv, hl_report_free);
  if (self->line != NULL)
    g_string_free (g_steal_pointer (&self->line), TRUE);
}

static void
add_spaces (HlSheet *self, int count)
{
  char *out = hl_string_reserve (self->line, (gsize)MAX (count, 0));

  for (; count > 0; count--)
    *out++ = ' ';
  hl_string_commit (self->line, out);
}

/* As "%.*f" writes a small NUMBER, with as many decimals as SCALE has zeros. The product is exact
 * enough to round as it does. */
static char *
put_fixed (char *out, double number, guint64 scale)
{
  guint64 scaled = (guint64)llrintl ((long double)number * scale);

  out = mempcpy (hl_put_number (out, scaled / scale, 10), ".", 1);
  return hl_put_digits (out, scaled % scale, 10, hl_count_digits (scale, 10) - 1);
}

void
hl_sheet_add_value (HlSheet *self, HlCost cost, HlCost whole)
{
  char text[2 * HL_MAX_DIGITS], *end = text;

  if (cost > 0 || self->shows_zeros)
    end = self->shows_counts ? hl_put_number (text, cost, 10)
          : self->tsv        ? put_fixed (text, hl_share (cost, whole), 100000)
                      : mempcpy (put_fixed (text, 100 * hl_share (cost, whole), 100), "%", 1);
  *end = '\0';

  if (self->tsv)
    {
      hl_report_numeral (self->tsv, text);
      return;
    }
  add_spaces (self, self->width - (int)(end - text));
  if (end > text)
    hl_string_append (self->line, text, (gsize)(end - text));
}

void
hl_sheet_add_name (HlSheet *self, const char *name)
{
  if (self->tsv)
    hl_report_text (self->tsv, name);
  else
    hl_text_append_printable (self->line, name);
}

static int
add_letters (HlSheet *self, guint32 index)
{
  gssize start = (gssize)self->line->len;

  for (guint64 left = (guint64)index + 1; left > 0; left = (left - 1) / 26)
    g_string_insert_c (self->line, start, (char)('A' + (left - 1) % 26));
  return (int)(self->line->len - start);
}

void
hl_sheet_add_letters (HlSheet *self, guint32 index)
{
  int indent = self->width - 4;

  add_spaces (self, indent);
  add_spaces (self, self->width - indent - add_letters (self, index));
}

void
hl_sheet_add_gap (HlSheet *self, const char *gap)
{
  if (!self->tsv)
    for (; *gap != '\0'; gap++)
      g_string_append_c (self->line, *gap);
}

gboolean
hl_sheet_end_line (HlSheet *self)
{
  if (self->tsv)
    hl_report_end_row (self->tsv);
  else
    puts (self->line->str);
  g_string_truncate (self->line, 0);
  return !ferror (stdout);
}

void
hl_sheet_print_key (HlSheet *self, const char *title, const GPtrArray *names, int indent)
{
  /* Translators: heads a list of column letters; keep it within three characters. */
  printf ("%-3s %s\n", _ ("ID"), title);
  for (guint i = 0; i < names->len; i++)
    {
      add_spaces (self, indent - 1 - add_letters (self, i));
      add_spaces (self, 1);
      hl_sheet_add_name (self, names->pdata[i]);
      hl_sheet_end_line (self);
    }
  hl_sheet_end_line (self);
}
