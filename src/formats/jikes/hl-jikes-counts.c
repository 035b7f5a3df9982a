#include "formats/jikes/hl-jikes-counts.h"

static void
clear_part (gpointer part)
{
  g_free (((HlJikesPart *)part)->source);
}

void
hl_jikes_counts_init (HlJikesCounts *self)
{
  *self = (HlJikesCounts){
    .methods = g_array_new (FALSE, FALSE, sizeof (HlJikesMethod)),
    .sites = g_array_new (FALSE, FALSE, sizeof (HlJikesSite)),
    .targets = g_array_new (FALSE, FALSE, sizeof (HlJikesTarget)),
    .bytecode = g_array_new (FALSE, FALSE, sizeof (HlBytecode)),
    .parts = g_array_new (FALSE, FALSE, sizeof (HlJikesPart)),
    .tallies = g_array_new (FALSE, FALSE, sizeof (HlJikesTally)),
    .counters = g_array_new (FALSE, TRUE, sizeof (guint64)),
    .method_keys = hl_string_table_new (),
    .key = g_string_new (NULL),
  };
  g_array_set_clear_func (self->parts, clear_part);
}

void
hl_jikes_counts_clear (HlJikesCounts *self)
{
  g_array_unref (self->methods);
  g_array_unref (self->sites);
  g_array_unref (self->targets);
  g_array_unref (self->bytecode);
  g_array_unref (self->parts);
  g_array_unref (self->tallies);
  g_array_unref (self->counters);
  hl_string_table_free (self->method_keys);
  g_string_free (self->key, TRUE);
  hl_index_table_clear (&self->site_keys);
  hl_index_table_clear (&self->tally_keys);
}

void
hl_jikes_counts_begin_part (HlJikesCounts *self, const char *source, HlJikesFileKind kind)
{
  HlJikesPart part = { g_strdup (source), kind, self->tallies->len };

  g_array_append_val (self->parts, part);
}

gboolean
hl_jikes_counts_has_part (const HlJikesCounts *self, HlJikesFileKind kind)
{
  for (guint i = 0; i < self->parts->len; i++)
    if (g_array_index (self->parts, HlJikesPart, i).kind == kind)
      return TRUE;
  return FALSE;
}

guint32
hl_jikes_counts_add_method (HlJikesCounts *self, const HlJavaMethodName *name)
{
  HlJikesMethod method
      = { .name = *name, .loader = HL_NONE, .first_site = HL_NONE, .file = HL_NONE };
  HlJavaText *fields[] = { &method.name.type, &method.name.name, &method.name.descriptor };
  const char *kept;
  guint32 index;

  g_string_truncate (self->key, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      g_string_append_len (self->key, fields[i]->start, (gssize)fields[i]->length);
      g_string_append_c (self->key, ' ');
    }

  index = hl_string_table_intern (self->method_keys, self->key->str, self->key->len);
  if (index < self->methods->len)
    return index;

  kept = hl_string_table_get (self->method_keys, index, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++)
    {
      fields[i]->start = kept;
      kept += fields[i]->length + 1;
    }
  g_array_append_val (self->methods, method);
  return index;
}

guint32
hl_jikes_counts_add_site (
    HlJikesCounts *self, guint32 method, guint32 bci, HlJikesSiteKind kind, guint32 n_counters)
{
  guint32 index
      = hl_index_table_intern (&self->site_keys, hl_pair (method, bci), kind == HL_JIKES_CALL);
  const HlJikesSite *known;

  if (index == self->sites->len)
    {
      HlJikesMethod *owner = hl_jikes_counts_get_method (self, method);
      HlJikesSite site = { method, owner->first_site, bci, kind, n_counters, 0, HL_NONE };

      owner->first_site = index;
      g_array_append_val (self->sites, site);
    }

  known = hl_jikes_counts_get_site (self, index);
  return known->kind == kind && known->n_counters == n_counters ? index : HL_NONE;
}

HlJikesSite *
hl_jikes_counts_find_branch (const HlJikesCounts *self, guint32 method, guint32 bci)
{
  guint32 index = hl_index_table_find (&self->site_keys, hl_pair (method, bci), FALSE);

  return index != HL_NONE ? hl_jikes_counts_get_site (self, index) : NULL;
}

gboolean
hl_jikes_counts_add (HlJikesCounts *self, guint32 site, guint32 callee, const guint64 *counters)
{
  guint32 n_counters = hl_jikes_counts_get_site (self, site)->n_counters;
  guint32 index
      = hl_index_table_intern (&self->tally_keys, hl_pair (site, callee), self->parts->len);
  HlCost *total = callee == HL_NONE ? &self->branch_total : &self->call_total;
  guint32 first;

  if (index == self->tallies->len)
    {
      HlJikesTally tally = { site, callee, self->counters->len };

      g_array_append_val (self->tallies, tally);
      g_array_set_size (self->counters, self->counters->len + n_counters);
    }

  first = g_array_index (self->tallies, HlJikesTally, index).first_counter;
  for (guint32 i = 0; i < n_counters; i++)
    {
      if (!g_uint64_checked_add (total, *total, counters[i]))
        return FALSE;
      g_array_index (self->counters, guint64, first + i) += counters[i];
    }
  return TRUE;
}
