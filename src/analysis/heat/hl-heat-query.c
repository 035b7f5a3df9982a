#include "analysis/heat/hl-heat-query.h"

#include <errno.h>

#define DEFAULT_SLICE_SIZE 4096
#define DEFAULT_SLICES_IN_RANGE 100
#define FUNCTION_SLICE_SIZE 4

void
hl_heat_query_copy (HlHeatQuery *copy, const HlHeatQuery *query)
{
  *copy = *query;
  copy->object = g_strdup (query->object);
  copy->file = g_strdup (query->file);
  copy->function_pattern = g_strdup (query->function_pattern);
  copy->object_pattern = g_strdup (query->object_pattern);
}

void
hl_heat_query_clear (HlHeatQuery *self)
{
  g_clear_pointer (&self->object, g_free);
  g_clear_pointer (&self->file, g_free);
  g_clear_pointer (&self->function_pattern, g_free);
  g_clear_pointer (&self->object_pattern, g_free);
}

gboolean
hl_heat_query_equal (const HlHeatQuery *a, const HlHeatQuery *b)
{
  return a->by == b->by && a->per == b->per && a->function == b->function
         && g_strcmp0 (a->object, b->object) == 0 && g_strcmp0 (a->file, b->file) == 0
         && g_strcmp0 (a->function_pattern, b->function_pattern) == 0
         && g_strcmp0 (a->object_pattern, b->object_pattern) == 0 && a->has_range == b->has_range
         && a->low == b->low && a->high == b->high && a->drops_outside == b->drops_outside
         && a->bucket_size == b->bucket_size && a->n_buckets == b->n_buckets;
}

guint64
hl_heat_query_get_slice_size (const HlHeatQuery *self)
{
  guint64 size = self->function != HL_NONE ? FUNCTION_SLICE_SIZE : DEFAULT_SLICE_SIZE;

  if (self->bucket_size > 0)
    size = self->bucket_size;
  else if (self->has_range)
    size = (self->high - self->low)
           / (self->n_buckets > 0 ? self->n_buckets : DEFAULT_SLICES_IN_RANGE);

  while ((size & (size - 1)) != 0)
    size &= size - 1;
  return MAX (size, 1);
}

/* Gives what follows the number, or NULL if there is no number. */
static const char *
parse_hex (const char *text, guint64 *number)
{
  char *end;

  if (!g_ascii_isxdigit (*text))
    return NULL;
  errno = 0;
  *number = g_ascii_strtoull (text, &end, 16);
  return errno == 0 ? end : NULL;
}

gboolean
hl_heat_query_parse_range (HlHeatQuery *self, const char *text)
{
  guint64 low, high;
  const char *sign = parse_hex (text, &low);
  const char *end;

  if (sign == NULL || (*sign != '-' && *sign != '+'))
    return FALSE;
  end = parse_hex (sign + 1, &high);
  if (end == NULL || *end != '\0')
    return FALSE;
  if (*sign == '+')
    high += low;
  if (high <= low)
    return FALSE;

  self->has_range = TRUE;
  self->low = low;
  self->high = high;
  return TRUE;
}

GPatternSpec *
hl_heat_pattern_new (const char *pattern)
{
  g_autofree char *folded = pattern != NULL ? g_utf8_casefold (pattern, -1) : NULL;

  return folded != NULL ? g_pattern_spec_new (folded) : NULL;
}

gboolean
hl_heat_pattern_matches (GPatternSpec *pattern, const char *text)
{
  g_autofree char *folded = NULL;

  if (pattern == NULL || text == NULL)
    return pattern == NULL;
  folded = g_utf8_casefold (text, -1);
  return g_pattern_spec_match_string (pattern, folded);
}
