#include "formats/symbian/hl-symbian-threads.h"

#include <string.h>

#include "base/hl-index-table.h"

struct _HlSymbianThreads
{
  HlBuilder *builder;
  HlStringTable *names;
  HlIndexTable identities; /* (name, id) */
  GArray *threads;         /* the builder's thread, by identity */
  guint32 unknown;
};

HlSymbianThreads *
hl_symbian_threads_new (HlBuilder *builder)
{
  HlSymbianThreads *self = g_new0 (HlSymbianThreads, 1);

  self->builder = builder;
  self->names = hl_string_table_new ();
  self->threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->unknown = HL_NONE;
  return self;
}

void
hl_symbian_threads_free (HlSymbianThreads *self)
{
  hl_string_table_free (self->names);
  hl_index_table_clear (&self->identities);
  g_array_unref (self->threads);
  g_free (self);
}

/* The kernel has an idle thread for each CPU: Null, Null1 and so on. */
static gboolean
is_idle (const char *name)
{
  return g_ascii_strncasecmp (name, "null", 4) == 0
         && name[4 + strspn (name + 4, "0123456789")] == '\0';
}

guint32
hl_symbian_threads_get (HlSymbianThreads *self, guint32 id, const char *process, const char *name)
{
  g_autofree char *full_name = g_strconcat (process, "::", name, NULL);
  guint32 string = hl_string_table_intern (self->names, full_name, strlen (full_name));
  guint32 identity = hl_index_table_intern (&self->identities, string, id);

  if (identity == self->threads->len)
    {
      guint32 index = hl_builder_add_thread (self->builder, full_name);
      HlThread *thread = hl_builder_get_thread (self->builder, index);

      thread->process = hl_builder_keep (self->builder, process, -1);
      thread->is_idle = is_idle (name);
      g_array_append_val (self->threads, index);
    }
  return g_array_index (self->threads, guint32, identity);
}

guint32
hl_symbian_threads_get_unknown (HlSymbianThreads *self)
{
  if (self->unknown == HL_NONE)
    {
      self->unknown = hl_builder_add_thread (self->builder, "Unknown::Unknown");
      hl_builder_get_thread (self->builder, self->unknown)->process = "Unknown";
    }
  return self->unknown;
}

void
hl_symbian_threads_tell_apart (HlSymbianThreads *self)
{
  guint32 *uses = g_new0 (guint32, hl_string_table_get_size (self->names) + 1);
  const HlIndexKey *keys = self->identities.keys;

  for (guint32 i = 0; i < self->threads->len; i++)
    uses[keys[i].first]++;

  for (guint32 i = 0; i < self->threads->len; i++)
    if (uses[keys[i].first] > 1)
      {
        HlThread *thread
            = hl_builder_get_thread (self->builder, g_array_index (self->threads, guint32, i));
        g_autofree char *name = g_strdup_printf ("%s#%u", thread->name, (guint32)keys[i].second);

        thread->name = hl_builder_keep (self->builder, name, -1);
      }
  g_free (uses);
}
