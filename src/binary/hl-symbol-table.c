#include "binary/hl-symbol-table.h"

#include "base/hl-scan.h"
#include "base/hl-index-table.h"
#include "binary/hl-go-table.h"
#include "binary/hl-ranges.h"

#define RANK_SIZED (1U << 30)
#define RANK_NAMED (1U << 29)
#define RANK_PUBLIC (1U << 28)
#define RANK_CURRENT (1U << 27)
#define RANK_STRONG (1U << 16)
#define KERNEL_PAGE_SIZE 4096

struct _HlSymbolTable
{
  HlRanges ranges;
  GPtrArray *names;
  GStringChunk *texts;
  guint64 bias; /* of the addresses asked for, over those of the ranges */
  HlElf *binary;
  HlElf *embedded;
  HlRanges unnamed; /* read on first use */
};

static HlSymbolTable *
table_new (void)
{
  HlSymbolTable *self = g_new0 (HlSymbolTable, 1);

  self->names = g_ptr_array_new ();
  self->texts = g_string_chunk_new (4096);
  return self;
}

void
hl_symbol_table_free (HlSymbolTable *self)
{
  hl_ranges_clear (&self->ranges);
  hl_ranges_clear (&self->unnamed);
  g_clear_pointer (&self->embedded, hl_elf_free);
  g_ptr_array_unref (self->names);
  g_string_chunk_free (self->texts);
  g_free (self);
}

static void
add (HlSymbolTable *self, const char *name, HlRange range)
{
  range.value = self->names->len;
  hl_ranges_add (&self->ranges, range);
  g_ptr_array_add (self->names, (gpointer)name);
}

/* Of aliases, people call the public one with the fewest underscores in front, such as the weak
 * "write", and of those the shortest: "free", not "cfree". Of internal ones, the longest says most.
 * One '@' marks a version that is kept for old programs, and a dot a name of the compiler's. */
static guint32
rank_name (const char *name, gboolean is_public, gboolean is_weak)
{
  const char *version = strchr (name, '@');
  guint32 length = MIN (strcspn (name, "@"), 0xffff);

  return RANK_NAMED | (is_public ? RANK_PUBLIC : 0)
         | ((version == NULL || version[1] == '@') && memchr (name, '.', length) == NULL
                ? RANK_CURRENT
                : 0)
         | (0xff - MIN (strspn (name, "_"), 0xff)) << 17 | (is_weak ? 0 : RANK_STRONG)
         | (is_public && *name != '_' ? 0xffff - length : length);
}

static gboolean
add_elf_symbols (HlSymbolTable *self, HlElf *elf, const char *section_name)
{
  GElf_Shdr table, home;
  Elf_Data *data = elf_getdata (hl_elf_find_section (elf, section_name, &table), NULL);
  GElf_Sym symbol;

  for (int i = 0; data != NULL && gelf_getsym (data, i, &symbol) != NULL; i++)
    {
      int type = GELF_ST_TYPE (symbol.st_info), binding = GELF_ST_BIND (symbol.st_info);
      guint64 start = elf->header.e_machine == EM_ARM ? symbol.st_value & ~1ULL : symbol.st_value;
      const char *name;

      /* On ARM, labels such as "$x" only say what kind of code follows. */
      if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE)
          || gelf_getshdr (elf_getscn (elf->elf, symbol.st_shndx), &home) == NULL
          || !(home.sh_flags & SHF_EXECINSTR)
          || (name = elf_strptr (elf->elf, table.sh_link, symbol.st_name)) == NULL || *name == '\0'
          || (type == STT_NOTYPE && *name == '$'))
        continue;
      add (self, name,
           (HlRange){
               .start = start,
               .end = symbol.st_size > 0 ? start + symbol.st_size : home.sh_addr + home.sh_size,
               .rank = rank_name (name, binding != STB_LOCAL, binding == STB_WEAK)
                       | (symbol.st_size > 0 ? RANK_SIZED : 0),
               .is_open = symbol.st_size == 0,
           });
    }
  return data != NULL;
}

static void
add_go_symbols (HlSymbolTable *self)
{
  g_autoptr (HlGoTable) table = hl_go_table_new (self->binary);
  HlCodeSymbol symbol;

  for (guint32 i = 0; table != NULL && hl_go_table_get_symbol (table, i, &symbol); i++)
    if (symbol.name != NULL)
      add (self, symbol.name,
           (HlRange){ symbol.start, symbol.start + symbol.size, .rank = RANK_SIZED });
}

/* Appends to NAMES the function that each relocated word will point to, and its address to SLOTS.
 */
static void
read_relocations (HlSymbolTable *self, const char *section, HlIndexTable *slots, GPtrArray *names)
{
  HlElf *elf = self->binary;
  GElf_Shdr header, symbols_header;
  Elf_Data *data = elf_getdata (hl_elf_find_section (elf, section, &header), NULL);
  Elf_Data *symbols = elf_getdata (hl_elf_find_section (elf, ".dynsym", &symbols_header), NULL);
  GElf_Rela relocation;
  GElf_Sym symbol;

  for (int i = 0; data != NULL && gelf_getrela (data, i, &relocation) != NULL; i++)
    {
      const HlRange *resolver;
      const char *name = NULL;

      if (GELF_R_SYM (relocation.r_info) == 0)
        {
          if (!g_str_equal (section, ".rela.plt"))
            continue;
          resolver = hl_ranges_find (&self->ranges, relocation.r_addend);
          name = resolver != NULL ? g_ptr_array_index (self->names, resolver->value) : NULL;
        }
      else if (gelf_getsym (symbols, (int)GELF_R_SYM (relocation.r_info), &symbol) != NULL)
        name = elf_strptr (elf->elf, symbols_header.sh_link, symbol.st_name);
      if (hl_index_table_intern (slots, relocation.r_offset, 0) == names->len)
        g_ptr_array_add (names, (gpointer)name);
    }
}

/* The word that the stub at ADDRESS jumps through, or 0. */
static guint64
find_slot (int machine, const guint8 *stub, gsize size, guint64 address)
{
  const guint8 *jump = memmem (stub, size - 4, "\xff\x25", 2);
  guint32 page = hl_load_int32 (stub), load = hl_load_int32 (stub + 4);

  if (machine == EM_X86_64)
    return jump != NULL ? address + (jump + 6 - stub) + hl_load_int32 (jump + 2) : 0;
  /* adrp x16, PAGE; ldr x17, [x16, OFFSET] */
  if (machine != EM_AARCH64 || (page & 0x9f00001f) != 0x90000010)
    return 0;
  return (address & ~0xfffULL) + ((guint64)((page >> 3 & 0x1ffffc) | (page >> 29 & 3)) << 12)
         + (guint64)(load >> 10 & 0xfff) * 8;
}

static void
add_stubs (HlSymbolTable *self)
{
  static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got" };
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_auto (HlIndexTable) slots = { 0 };

  read_relocations (self, ".rela.plt", &slots, names);
  read_relocations (self, ".rela.dyn", &slots, names);
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      GElf_Shdr header = { 0 };
      Elf_Data *data = elf_getdata (hl_elf_find_section (self->binary, sections[i], &header), NULL);
      gsize size = header.sh_entsize == 8 ? 8 : 16;

      for (gsize at = 0; data != NULL && at + size <= data->d_size; at += size)
        {
          guint64 start = header.sh_addr + at;
          guint32 slot = hl_index_table_find (
              &slots,
              find_slot (self->binary->header.e_machine, (guint8 *)data->d_buf + at, size, start),
              0);
          g_autofree char *name = NULL;

          if (slot == HL_NONE || g_ptr_array_index (names, slot) == NULL)
            continue;
          name = g_strconcat (g_ptr_array_index (names, slot), "@plt", NULL);
          add (self, g_string_chunk_insert (self->texts, name),
               (HlRange){ start, start + size, .rank = RANK_SIZED });
        }
    }
}

HlSymbolTable *
hl_symbol_table_new_for_elf (HlElf *binary, HlElf *debug_file)
{
  HlSymbolTable *self = table_new ();

  self->binary = binary;
  if ((debug_file == NULL || !add_elf_symbols (self, debug_file, ".symtab"))
      && !add_elf_symbols (self, binary, ".symtab"))
    {
      add_elf_symbols (self, binary, ".dynsym");
      add_go_symbols (self);
      self->embedded = hl_elf_open_embedded (binary);
      if (self->embedded != NULL)
        add_elf_symbols (self, self->embedded, ".symtab");
    }
  add_stubs (self);
  return self;
}

/* Each entry of .eh_frame but the common ones has a function's relative start and its size, which
 * compilers write in 32 bits. */
static void
read_unnamed (HlSymbolTable *self)
{
  GElf_Shdr header;
  Elf_Data *data = elf_getdata (hl_elf_find_section (self->binary, ".eh_frame", &header), NULL);

  for (gsize at = 0; data != NULL && at + 16 <= data->d_size;)
    {
      const guint8 *entry = (guint8 *)data->d_buf + at;
      guint64 start = header.sh_addr + at + 8 + hl_load_int32 (entry + 8);

      if (hl_load_int32 (entry + 4) != 0)
        hl_ranges_add (&self->unnamed,
                       (HlRange){ start, start + (guint32)hl_load_int32 (entry + 12) });
      at += 4 + (gsize)(guint32)hl_load_int32 (entry);
    }
  self->binary = NULL;
}

static const char *
next_line (const char *line)
{
  line += strcspn (line, "\n");
  return line + (*line == '\n');
}

HlSymbolTable *
hl_symbol_table_new_for_jit (const char *text)
{
  HlSymbolTable *self = table_new ();

  for (const char *line = text; *line != '\0'; line = next_line (line))
    {
      char *end;
      guint64 start = g_ascii_strtoull (line, &end, 16);
      guint64 size = *end == ' ' ? g_ascii_strtoull (end, &end, 16) : 0;

      if (*end == ' ' && size > 0)
        add (self,
             g_string_chunk_insert_len (self->texts, end + 1, (gssize)strcspn (end + 1, "\r\n")),
             (HlRange){ start, start + size, .rank = self->names->len });
    }
  return self;
}

HlSymbolTable *
hl_symbol_table_new_for_function (const char *name, guint64 start, guint64 end)
{
  HlSymbolTable *self = table_new ();

  add (self, g_string_chunk_insert (self->texts, name), (HlRange){ start, end });
  return self;
}

/* REST follows a symbol's name: nothing, or a tab and "[MODULE]". */
static gboolean
is_of_module (const char *rest, const char *module)
{
  if (module == NULL || !g_str_has_prefix (rest, "\t["))
    return module == NULL && *rest != '\t';
  return g_str_has_prefix (rest + 2, module) && rest[2 + strlen (module)] == ']';
}

HlSymbolTable *
hl_symbol_table_new_for_kernel (const char *text,
                                const char *module,
                                const char *anchor,
                                guint64 address)
{
  g_autoptr (HlSymbolTable) self = table_new ();
  guint64 lowest = G_MAXUINT64, highest = 0, anchored = 0;

  for (const char *line = text; *line != '\0'; line = next_line (line))
    {
      char *end;
      guint64 start = g_ascii_strtoull (line, &end, 16);
      const char *name;
      gsize length;

      if (end[0] != ' ' || end[1] == '\0' || end[2] != ' ' || start == 0)
        continue;
      length = strcspn (end + 3, "\t\r\n");
      if (!is_of_module (end + 3 + length, module))
        continue;
      name = g_string_chunk_insert_len (self->texts, end + 3, (gssize)length);
      if (g_strcmp0 (name, anchor) == 0)
        anchored = start;
      if (strchr ("tTwW", end[1]) == NULL || *name == '$')
        continue;
      add (self, name,
           (HlRange){ start, G_MAXUINT64, 0,
                      rank_name (name, g_ascii_isupper (end[1]), g_ascii_tolower (end[1]) == 'w'),
                      TRUE });
      lowest = MIN (lowest, start);
      highest = MAX (highest, start);
    }

  if (highest == 0 || (module != NULL ? lowest - address >= KERNEL_PAGE_SIZE : anchored == 0))
    return NULL;
  /* Ends the last symbol. */
  add (self, NULL, (HlRange){ (highest | (KERNEL_PAGE_SIZE - 1)) + 1, G_MAXUINT64 });
  self->bias = module != NULL ? 0 : address - anchored;
  return g_steal_pointer (&self);
}

gboolean
hl_symbol_table_find (HlSymbolTable *self, guint64 address, HlCodeSymbol *symbol)
{
  const HlRange *range = hl_ranges_find (&self->ranges, address - self->bias);
  const char *name = range != NULL ? g_ptr_array_index (self->names, range->value) : NULL;

  if (name == NULL)
    {
      if (self->binary != NULL)
        read_unnamed (self);
      range = hl_ranges_find (&self->unnamed, address);
    }
  if (range != NULL)
    *symbol = (HlCodeSymbol){ name, range->start + self->bias, range->end - range->start };
  return range != NULL;
}
