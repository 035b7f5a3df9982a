#include "formats/perf/hl-perf-call-sites.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "base/hl-index-table.h"
#include "formats/perf/hl-perf-syntax.h"
#include "formats/perf/hl-perf-tools.h"

typedef struct
{
  HlPerfTool *addr2line; /* NULL if it cannot be asked */
  GArray *segments;      /* GElf_Phdr, of code */
} Binary;

typedef struct
{
  HlPosition after;
  HlPosition call;
} Site;

struct _HlPerfCallSites
{
  HlBuilder *builder;
  GCancellable *cancellable;
  GHashTable *binaries;   /* by object */
  HlIndexTable addresses; /* (object, address) */
  GArray *sites;
};

static void
free_binary (gpointer data)
{
  Binary *self = data;

  g_clear_pointer (&self->addr2line, hl_perf_tool_free);
  g_array_unref (self->segments);
  g_free (self);
}

HlPerfCallSites *
hl_perf_call_sites_new (HlBuilder *builder, GCancellable *cancellable)
{
  HlPerfCallSites *self = g_new0 (HlPerfCallSites, 1);

  self->builder = builder;
  self->cancellable = cancellable;
  self->binaries = g_hash_table_new_full (NULL, NULL, NULL, free_binary);
  self->sites = g_array_new (FALSE, FALSE, sizeof (Site));
  return self;
}

void
hl_perf_call_sites_free (HlPerfCallSites *self)
{
  g_hash_table_unref (self->binaries);
  hl_index_table_clear (&self->addresses);
  g_array_unref (self->sites);
  g_free (self);
}

static void
read_segments (const char *path, GArray *segments)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  GElf_Phdr segment;
  Elf *elf;

  if (fd < 0)
    return;
  elf_version (EV_CURRENT);
  elf = elf_begin (fd, ELF_C_READ, NULL);
  for (int i = 0; gelf_getphdr (elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
      g_array_append_val (segments, segment);
  elf_end (elf);
  close (fd);
}

static Binary *
get_binary (HlPerfCallSites *self, guint32 object)
{
  static const char *const command[] = { "addr2line", "-e", NULL };
  const char *path = hl_builder_get_string (self->builder, object);
  Binary *binary = g_hash_table_lookup (self->binaries, GUINT_TO_POINTER (object));

  if (binary != NULL)
    return binary;

  binary = g_new (Binary, 1);
  *binary = (Binary){ hl_perf_tool_start (command, path, self->cancellable),
                      g_array_new (FALSE, FALSE, sizeof (GElf_Phdr)) };
  if (binary->addr2line != NULL)
    read_segments (path, binary->segments);
  g_hash_table_insert (self->binaries, GUINT_TO_POINTER (object), binary);
  return binary;
}

/* In a call chain, perf prints offsets into the file. */
static guint64
to_linked_address (const Binary *binary, guint64 offset)
{
  for (guint i = 0; i < binary->segments->len; i++)
    {
      const GElf_Phdr *segment = &g_array_index (binary->segments, GElf_Phdr, i);

      if (offset - segment->p_offset < segment->p_filesz)
        return offset - segment->p_offset + segment->p_vaddr;
    }
  return offset;
}

static HlPosition
look_up (HlPerfCallSites *self, const Binary *binary, guint64 offset)
{
  g_autofree char *question
      = g_strdup_printf ("%" G_GINT64_MODIFIER "x\n", to_linked_address (binary, offset));
  g_autofree char *answer = NULL;
  HlPerfSource source;

  if (binary->addr2line != NULL && hl_perf_tool_write (binary->addr2line, question))
    answer = hl_perf_tool_read_line (binary->addr2line);
  if (answer == NULL || !hl_perf_parse_source ((HlPerfText){ answer, strlen (answer) }, &source)
      || source.file.length == 0)
    return (HlPosition){ offset, HL_NONE, 0 };
  return (HlPosition){ offset,
                       hl_builder_intern (self->builder, source.file.start, source.file.length),
                       source.line };
}

gboolean
hl_perf_call_sites_correct (
    HlPerfCallSites *self, guint32 object, guint64 address, guint32 *file, guint32 *line)
{
  guint32 index = hl_index_table_intern (&self->addresses, object, address);
  const Site *site;

  if (index == self->sites->len)
    {
      const Binary *binary = get_binary (self, object);
      Site found;

      found.after = look_up (self, binary, address);
      found.call = look_up (self, binary, address - 1);
      g_array_append_val (self->sites, found);
    }

  site = &g_array_index (self->sites, Site, index);
  if (site->after.file != *file || site->after.line != *line)
    return FALSE;
  *file = site->call.file;
  *line = site->call.line;
  return TRUE;
}
