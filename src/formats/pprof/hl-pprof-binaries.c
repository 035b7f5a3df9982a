#include "formats/pprof/hl-pprof-binaries.h"

#include <glib/gi18n.h>

#include "base/hl-index-table.h"
#include "binary/hl-elf-search.h"
#include "binary/hl-symbol-table.h"
#include "formats/common/hl-binaries.h"

#define MOST_NAMES_TOLD 5

typedef struct
{
  const char *name;
  HlElf *elf; /* NULL if it is not here */
  HlElf *debug_elf;
  HlSymbolTable *symbols;
  HlDebugInfo *debug_info;
} Binary;

struct _HlPprofBinaries
{
  HlElfSearch *search;
  gint64 end;
  HlIndexTable index; /* by the addresses of a name and a build id */
  GArray *binaries;
};

static void
clear_binary (gpointer data)
{
  Binary *binary = data;

  g_clear_pointer (&binary->debug_info, hl_debug_info_free);
  g_clear_pointer (&binary->symbols, hl_symbol_table_free);
  g_clear_pointer (&binary->debug_elf, hl_elf_free);
  g_clear_pointer (&binary->elf, hl_elf_free);
}

HlPprofBinaries *
hl_pprof_binaries_new (HlReader *reader, gint64 end)
{
  g_auto (GStrv) places = hl_reader_list_side_files (reader);
  HlPprofBinaries *self = g_new (HlPprofBinaries, 1);

  *self = (HlPprofBinaries){ hl_elf_search_new (places), end,
                             .binaries = g_array_new (FALSE, FALSE, sizeof (Binary)) };
  g_array_set_clear_func (self->binaries, clear_binary);
  return self;
}

void
hl_pprof_binaries_free (HlPprofBinaries *self)
{
  g_array_unref (self->binaries);
  hl_index_table_clear (&self->index);
  hl_elf_search_free (self->search);
  g_free (self);
}

static Binary
open_binary (HlPprofBinaries *self, const char *name, const char *build_id)
{
  gboolean has_id
      = strlen (build_id) > 2 && build_id[strspn (build_id, "0123456789abcdef")] == '\0';
  g_autofree char *path = has_id ? hl_elf_search_find_binary (self->search, name, build_id)
                                 : hl_elf_search_find_mapped (
                                     self->search, name, &(HlMappedFile){ .not_after = self->end });
  g_autofree char *debug_path = NULL;
  Binary binary = { name };

  if (path == NULL || (binary.elf = hl_elf_open (path)) == NULL)
    return binary;
  debug_path = hl_elf_search_find_debug_file (self->search, binary.elf, name, path);
  binary.debug_elf = debug_path != NULL ? hl_elf_open (debug_path) : NULL;
  binary.symbols = hl_symbol_table_new_for_elf (binary.elf, binary.debug_elf);
  hl_elf_search_add_supplement (self->search, binary.debug_elf ?: binary.elf);
  binary.debug_info = hl_debug_info_new (binary.debug_elf ?: binary.elf);
  return binary;
}

const char *
hl_pprof_binaries_find (HlPprofBinaries *self,
                        const HlPprofMapping *mapping,
                        guint64 address,
                        GArray *frames)
{
  guint32 index
      = hl_index_table_intern (&self->index, (guintptr)mapping->file, (guintptr)mapping->build_id);
  const Binary *binary;
  HlCodeSymbol symbol;

  if (index == self->binaries->len)
    {
      Binary opened = open_binary (self, mapping->file, mapping->build_id);

      g_array_append_val (self->binaries, opened);
    }
  binary = &g_array_index (self->binaries, Binary, index);
  if (binary->symbols == NULL)
    return NULL;
  /* A mapping of all memory says that the addresses are the binary's own already. */
  if (mapping->start != 0 || mapping->offset != 0
      || (mapping->limit != 0 && mapping->limit < G_MAXINT64))
    address = hl_elf_find_address (binary->elf, address - mapping->start + mapping->offset);
  if (!hl_symbol_table_find (binary->symbols, address, &symbol))
    return NULL;
  if (binary->debug_info != NULL)
    hl_debug_info_find (binary->debug_info, address, frames);
  return symbol.name;
}

void
hl_pprof_binaries_remark (HlPprofBinaries *self, HlInput *input, HlBuilder *builder)
{
  g_autoptr (GString) names = g_string_new (NULL);
  g_autofree char *advice = NULL;
  guint n_missing = 0;

  for (guint i = 0; i < self->binaries->len; i++)
    {
      const Binary *binary = &g_array_index (self->binaries, Binary, i);

      /* "[vdso]" and its like are no files. */
      if (binary->elf == NULL && *binary->name != '\0' && *binary->name != '['
          && n_missing++ <= MOST_NAMES_TOLD)
        g_string_append_printf (names, "%s%s", n_missing > 1 ? ", " : "",
                                n_missing <= MOST_NAMES_TOLD ? binary->name : "…");
    }
  if (n_missing == 0)
    return;
  advice = g_strdup_printf (_ ("Some code has no names, because the recorded build of these "
                               "binaries is not here: %s"),
                            names->str);
  hl_builder_set_side_files (builder, hl_binaries_side_kind.option, advice);
  hl_input_remark (
      input, builder,
      _ ("some code has no names. Give the recorded build of these with --binaries: %s"),
      names->str);
}
