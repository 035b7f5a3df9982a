#include "cli/hl-nearest.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"

#define N_NEAREST 5
#define COMPARED_LENGTH 48

struct _HlNearest
{
  const char *wanted;
  const char *names[N_NEAREST + 1]; /* nearest first */
  gsize distances[N_NEAREST];
  guint n_names;
};

HlNearest *
hl_nearest_new (const char *wanted)
{
  HlNearest *self = g_new0 (HlNearest, 1);

  self->wanted = wanted;
  return self;
}

void
hl_nearest_free (HlNearest *self)
{
  g_free (self);
}

/* The edit distance of the names' starts, without case. */
static gsize
count_edits (const char *a, const char *b)
{
  gsize a_length = strnlen (a, COMPARED_LENGTH), b_length = strnlen (b, COMPARED_LENGTH);
  gsize row[COMPARED_LENGTH + 1];

  for (gsize j = 0; j <= COMPARED_LENGTH; j++)
    row[j] = j;
  for (gsize i = 0; i < a_length; i++)
    {
      gsize diagonal = row[0]++;

      for (gsize j = 0; j < b_length; j++)
        {
          gsize replaced
              = diagonal + (a[i] != b[j] && ((a[i] ^ b[j]) != 0x20 || !g_ascii_isalpha (a[i])));

          diagonal = row[j + 1];
          row[j + 1] = MIN (replaced, MIN (row[j], diagonal) + 1);
        }
    }
  return row[b_length];
}

void
hl_nearest_offer (HlNearest *self, const char *name)
{
  /* A name that holds the wanted one ranks just behind a slip of one letter. */
  gsize distance = 1000 * count_edits (self->wanted, name);
  guint at = self->n_names;

  if (strcasestr (name, self->wanted) != NULL)
    distance = MIN (distance, 1000 + strnlen (name, 999));
  if (g_strv_contains (self->names, name) || (at == N_NEAREST && distance >= self->distances[--at]))
    return;

  self->n_names = at + 1;
  for (; at > 0 && self->distances[at - 1] > distance; at--)
    {
      self->names[at] = self->names[at - 1];
      self->distances[at] = self->distances[at - 1];
    }
  self->names[at] = name;
  self->distances[at] = distance;
}

gboolean
hl_nearest_fail (HlNearest *self, const char *format, GError **error)
{
  g_autofree char *problem = g_strdup_printf (format, self->wanted);
  g_autofree char *names = g_strjoinv (", ", (char **)self->names);

  if (self->n_names == 0)
    g_set_error_literal (error, HL_ERROR, HL_ERROR_USAGE, problem);
  else
    /* Translators: "there is no event “X”", then a list of names */
    g_set_error (error, HL_ERROR, HL_ERROR_USAGE, _ ("%s; the nearest: %s"), problem, names);
  return FALSE;
}
