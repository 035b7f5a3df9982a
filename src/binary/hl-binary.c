#include "binary/hl-binary.h"

#include <capstone.h>
#include <gelf.h>
#include <glib/gi18n.h>
#include <unistd.h>
#include <sys/stat.h>
#include <elfutils/libdwelf.h>

#include "base/hl-error.h"
#include "base/hl-file.h"
#include "binary/hl-elf-search.h"
#include "binary/hl-loaded-data.h"

#define PAGE_MASK G_GUINT64_CONSTANT (0xfff)
#define WINDOW_SIZE 4096
#define LONGEST_INSTRUCTION 16
#define CHECK_INTERVAL 100 /* microseconds */
#define N_KNOWN (1 << 17)

typedef struct
{
  const char *name;
  guint64 start;
  guint64 size;
  guint32 namesake; /* the next symbol with the same name, or HL_NONE */
} Symbol;

struct _HlBinary
{
  char *path;
  char *name;
  int fd;
  struct stat opened;
  gint64 modified;
  Elf *elf;
  const HlExcerpt *excerpt; /* in place of the file */
  char *build_id;
  guint32 machine;
  gboolean is_movable;
  GArray *segments;   /* HlExcerptRange, of code */
  HlLoadedData *data; /* made on first use */

  GHashTable *names; /* to an index in `symbols`; both are made on first use */
  GArray *symbols;

  char *debug_path;
  gboolean has_sought_debug_info;
  gboolean has_changed;
  gint64 next_check;
  HlElf *debug_elf;
  HlDebugInfo *debug_info;

  cs_arch architecture;
  cs_mode mode;
  csh decoder;
  cs_insn *decoded;
  HlInstruction *known; /* by address: a function is decoded again for each of its contexts */

  /* Code is read, not mapped: a mapped file that a rebuild shortens would crash its reader. */
  guint8 window[WINDOW_SIZE];
  guint64 window_start;
  gsize window_length;
};

/* Capstone 6 took LLVM's names. Its first releases still give 5 as their major version. */
#if CS_NEXT_VERSION < 6
#define CS_ARCH_AARCH64 CS_ARCH_ARM64
#define cs_aarch64 cs_arm64
#define aarch64 arm64
#define AARCH64_INS_B ARM64_INS_B
#define AARCH64_INS_BL ARM64_INS_BL
#define AARCH64_INS_BLR ARM64_INS_BLR
#define AARCH64_INS_BR ARM64_INS_BR
#define AARCH64_INS_RET ARM64_INS_RET
#define AARCH64_OP_IMM ARM64_OP_IMM
#define AArch64CC_AL ARM64_CC_AL
#define AArch64CC_Invalid ARM64_CC_INVALID
#define ARMCC_AL ARM_CC_AL
#define ARMCC_UNDEF ARM_CC_INVALID
#endif

/* Capstone 4 sorts a table when it first decodes x86 code, without a lock. */
G_LOCK_DEFINE_STATIC (capstone);

static int
compare_to_instruction (const void *key, const void *element)
{
  guint64 address = *(const guint64 *)key;
  const HlInstruction *instruction = element;

  return address < instruction->address
             ? -1
             : address - instruction->address >= MAX (instruction->length, 1);
}

HlInstruction *
hl_instructions_find (const GArray *instructions, guint64 address)
{
  return instructions == NULL || instructions->len == 0
             ? NULL
             : bsearch (&address, instructions->data, instructions->len, sizeof (HlInstruction),
                        compare_to_instruction);
}

guint64
hl_instructions_find_start (const GArray *instructions, guint64 address)
{
  const HlInstruction *found = hl_instructions_find (instructions, address);

  return found != NULL ? found->address : address;
}

static void
close_decoder (HlBinary *self)
{
  if (self->decoded != NULL)
    cs_free (g_steal_pointer (&self->decoded), 1);
  if (self->decoder != 0)
    cs_close (&self->decoder);
}

/* A change of mode takes a new decoder: in Capstone 6, CS_OPT_MODE never leaves Thumb. */
static gboolean
open_decoder (HlBinary *self, cs_mode mode)
{
  static const guint8 x86_move[] = { 0x89, 0xd8 };
  const guint8 *code = x86_move;
  size_t length = sizeof x86_move;

  if (self->decoded != NULL && self->mode == mode)
    return TRUE;

  close_decoder (self);
  self->mode = mode;
  G_LOCK (capstone);
  if (cs_open (self->architecture, mode, &self->decoder) == CS_ERR_OK)
    {
      cs_option (self->decoder, CS_OPT_DETAIL, CS_OPT_ON);
      self->decoded = cs_malloc (self->decoder);
      cs_disasm_iter (self->decoder, &code, &length, &(uint64_t){ 0 }, self->decoded);
    }
  G_UNLOCK (capstone);
  return self->decoded != NULL;
}

static gboolean
choose_decoder (HlBinary *self, GError **error)
{
  static const struct
  {
    guint32 machine;
    cs_arch architecture;
    cs_mode mode;
  } machines[] = {
    { EM_X86_64, CS_ARCH_X86, CS_MODE_64 },
    { EM_386, CS_ARCH_X86, CS_MODE_32 },
    { EM_AARCH64, CS_ARCH_AARCH64, CS_MODE_ARM },
    { EM_ARM, CS_ARCH_ARM, CS_MODE_ARM },
  };

  for (guint i = 0; i < G_N_ELEMENTS (machines); i++)
    if (machines[i].machine == self->machine)
      {
        self->architecture = machines[i].architecture;
        if (open_decoder (self, machines[i].mode))
          return TRUE;
      }
  g_set_error (error, HL_ERROR, HL_ERROR_UNKNOWN_FORMAT,
               _ ("%s is not for x86, x86-64, ARM or AArch64"), self->name);
  return FALSE;
}

static void
read_segments (HlBinary *self)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
      g_array_append_vals (
          self->segments,
          &(HlExcerptRange){ NULL, segment.p_vaddr, segment.p_filesz, segment.p_offset }, 1);
}

HlBinary *
hl_binary_open (const char *path, GError **error)
{
  g_autoptr (HlBinary) self = g_new0 (HlBinary, 1);
  GElf_Ehdr header;
  const void *build_id;
  gssize length;
  guint64 size;

  self->name = g_filename_display_name (path);
  self->segments = g_array_new (FALSE, FALSE, sizeof (HlExcerptRange));
  self->fd = hl_file_open_regular (path, &size, &self->modified, error);
  if (self->fd < 0)
    return NULL;

  self->path = g_strdup (path);
  fstat (self->fd, &self->opened);
  elf_version (EV_CURRENT);
  self->elf = elf_begin (self->fd, ELF_C_READ, NULL);
  if (self->elf == NULL || gelf_getehdr (self->elf, &header) == NULL)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_UNKNOWN_FORMAT,
                   _ ("%s is not an ELF program or library"), self->name);
      return NULL;
    }
  length = dwelf_elf_gnu_build_id (self->elf, &build_id);
  self->build_id = length > 0 ? hl_build_id_format (build_id, length) : NULL;
  self->machine = header.e_machine;
  self->is_movable = header.e_type == ET_DYN;
  read_segments (self);
  return choose_decoder (self, error) ? g_steal_pointer (&self) : NULL;
}

HlBinary *
hl_binary_open_excerpt (const HlExcerpt *excerpt, GError **error)
{
  g_autoptr (HlBinary) self = g_new0 (HlBinary, 1);

  self->excerpt = excerpt;
  self->name = g_strdup (excerpt->name);
  self->fd = -1;
  self->modified = excerpt->modified;
  self->build_id = g_strdup (excerpt->build_id);
  self->machine = excerpt->machine;
  self->is_movable = excerpt->is_movable;
  self->segments = g_array_ref (excerpt->segments);
  return choose_decoder (self, error) ? g_steal_pointer (&self) : NULL;
}

void
hl_binary_free (HlBinary *self)
{
  close_decoder (self);
  g_clear_pointer (&self->names, g_hash_table_unref);
  g_clear_pointer (&self->symbols, g_array_unref);
  g_array_unref (self->segments);
  g_clear_pointer (&self->data, hl_loaded_data_free);
  elf_end (self->elf);
  if (self->fd >= 0)
    close (self->fd);
  g_clear_pointer (&self->debug_info, hl_debug_info_free);
  g_clear_pointer (&self->debug_elf, hl_elf_free);
  g_free (self->known);
  g_free (self->debug_path);
  g_free (self->build_id);
  g_free (self->path);
  g_free (self->name);
  g_free (self);
}

guint32
hl_binary_get_machine (const HlBinary *self)
{
  return self->machine;
}

gboolean
hl_binary_is_movable (const HlBinary *self)
{
  return self->is_movable;
}

const char *
hl_binary_get_name (const HlBinary *self)
{
  return self->name;
}

gint64
hl_binary_get_modified (const HlBinary *self)
{
  return self->modified;
}

gboolean
hl_binary_has_pure_code (const HlBinary *self)
{
  return self->architecture != CS_ARCH_ARM;
}

gboolean
hl_binary_has_build_id (const HlBinary *self, const char *build_id)
{
  const char *own = self->build_id;

  return own != NULL && strncmp (own, build_id, MIN (strlen (own), strlen (build_id))) == 0;
}

void
hl_binary_set_debug_file (HlBinary *self, const char *path)
{
  g_free (self->debug_path);
  self->debug_path = g_strdup (path);
}

static void
open_debug_info (HlBinary *self)
{
  g_autoptr (HlElfSearch) search = hl_elf_search_new (NULL);
  g_autoptr (HlElf) elf = hl_elf_open (self->path);

  self->has_sought_debug_info = TRUE;
  if (elf != NULL && self->debug_path == NULL)
    self->debug_path = hl_elf_search_find_debug_file (search, elf, self->path, self->path);
  self->debug_elf
      = self->debug_path != NULL ? hl_elf_open (self->debug_path) : g_steal_pointer (&elf);
  if (self->debug_elf != NULL)
    self->debug_info = hl_debug_info_new (self->debug_elf);
}

static HlDebugInfo *
get_debug_info (HlBinary *self)
{
  struct stat now;

  /* Debug information is mapped, and so must not be touched after it was overwritten. Asking takes
   * as long as a look-up. */
  if (g_get_monotonic_time () >= self->next_check)
    {
      self->next_check = g_get_monotonic_time () + CHECK_INTERVAL;
      self->has_changed = fstat (self->fd, &now) != 0 || now.st_size != self->opened.st_size
                          || now.st_mtime != self->opened.st_mtime
                          || (self->debug_info == NULL && now.st_nlink == 0);
    }
  if (self->has_changed)
    return NULL;
  if (!self->has_sought_debug_info)
    open_debug_info (self);
  return self->debug_info;
}

HlBuild
hl_binary_get_build (HlBinary *self, guint64 address, const char *file)
{
  HlDebugInfo *debug_info = get_debug_info (self);

  if (self->excerpt != NULL)
    return hl_excerpt_get_build (self->excerpt, address, file);
  return debug_info != NULL ? hl_debug_info_get_build (debug_info, address, file) : (HlBuild){ 0 };
}

guint
hl_binary_find_frames (HlBinary *self, guint64 address, GArray *frames)
{
  HlDebugInfo *debug_info = get_debug_info (self);

  if (self->excerpt != NULL)
    return hl_excerpt_find_frames (self->excerpt, address, frames);
  return debug_info != NULL ? hl_debug_info_find (debug_info, address, frames) : 0;
}

static void
add_symbol (HlBinary *self, const char *name, guint64 start, guint64 size)
{
  Symbol symbol = { name, start, size, HL_NONE };
  gpointer namesake;

  if (g_hash_table_lookup_extended (self->names, name, NULL, &namesake))
    symbol.namesake = GPOINTER_TO_UINT (namesake);
  g_hash_table_insert (self->names, (gpointer)name, GUINT_TO_POINTER (self->symbols->len));
  g_array_append_val (self->symbols, symbol);
}

static void
read_symbol_table (HlBinary *self, Elf_Scn *section, const GElf_Shdr *header)
{
  Elf_Data *data = elf_getdata (section, NULL);
  GElf_Sym entry;

  for (int i = 0; data != NULL && gelf_getsym (data, i, &entry) != NULL; i++)
    {
      const char *name = elf_strptr (self->elf, header->sh_link, entry.st_name);

      if (name != NULL && GELF_ST_TYPE (entry.st_info) == STT_FUNC && entry.st_size > 0)
        add_symbol (self, name, entry.st_value, entry.st_size);
    }
}

static void
read_symbols (HlBinary *self)
{
  Elf_Scn *section = NULL;
  GElf_Shdr header;

  self->names = g_hash_table_new (g_str_hash, g_str_equal);
  self->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  for (guint i = 0; self->excerpt != NULL && i < self->excerpt->symbols->len; i++)
    {
      const HlExcerptRange *symbol = &g_array_index (self->excerpt->symbols, HlExcerptRange, i);

      add_symbol (self, symbol->name, symbol->start, symbol->size);
    }
  while ((section = elf_nextscn (self->elf, section)) != NULL)
    if (gelf_getshdr (section, &header) != NULL
        && (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
      read_symbol_table (self, section, &header);
}

HlExcerpt *
hl_binary_begin_excerpt (HlBinary *self)
{
  HlExcerpt *excerpt = hl_excerpt_new ();

  excerpt->name = hl_excerpt_keep (excerpt, self->name);
  excerpt->build_id = hl_excerpt_keep (excerpt, self->build_id);
  excerpt->modified = self->modified;
  excerpt->machine = self->machine;
  excerpt->is_movable = self->is_movable;
  g_array_append_vals (excerpt->segments, self->segments->data, self->segments->len);
  if (self->names == NULL)
    read_symbols (self);
  for (guint i = 0; i < self->symbols->len; i++)
    {
      const Symbol *symbol = &g_array_index (self->symbols, Symbol, i);

      g_array_append_vals (
          excerpt->symbols,
          &(HlExcerptRange){ hl_excerpt_keep (excerpt, symbol->name), symbol->start, symbol->size },
          1);
    }
  return excerpt;
}

static const HlExcerptRange *
find_segment (const HlBinary *self, guint64 address)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const HlExcerptRange *segment = &g_array_index (self->segments, HlExcerptRange, i);

      if (address - segment->start < segment->size)
        return segment;
    }
  return NULL;
}

gboolean
hl_binary_place_function (
    HlBinary *self, const char *name, guint64 address, guint64 *start, guint64 *bias)
{
  gboolean is_moved = self->is_movable && find_segment (self, address) == NULL;
  gpointer first;

  *start = HL_NO_ADDRESS;
  *bias = 0;
  if (self->names == NULL)
    read_symbols (self);
  if (!g_hash_table_lookup_extended (self->names, name, NULL, &first))
    return TRUE;

  for (guint32 i = GPOINTER_TO_UINT (first); i != HL_NONE;)
    {
      const Symbol *symbol = &g_array_index (self->symbols, Symbol, i);

      /* Files are loaded at page boundaries. */
      *bias = is_moved ? (address - symbol->start) & ~PAGE_MASK : 0;
      if (address - *bias - symbol->start < symbol->size)
        {
          *start = symbol->start + *bias;
          return TRUE;
        }
      i = symbol->namesake;
    }
  return FALSE;
}

/* Samplers may leave out what compilers append to a function's copies, such as ".part.0". */
static gboolean
is_name_or_copy (const char *symbol, const char *name)
{
  return g_str_has_prefix (symbol, name) && strchr (".", symbol[strlen (name)]) != NULL;
}

gboolean
hl_binary_find_extent (HlBinary *self, guint64 address, guint64 *start, guint64 *size)
{
  if (self->names == NULL)
    read_symbols (self);
  for (guint i = 0; i < self->symbols->len; i++)
    {
      *start = g_array_index (self->symbols, Symbol, i).start;
      *size = g_array_index (self->symbols, Symbol, i).size;
      if (address - *start < *size)
        return TRUE;
    }
  return FALSE;
}

gboolean
hl_binary_place_entry (HlBinary *self, const char *name, guint64 entry, guint64 *bias)
{
  gboolean is_named = FALSE;
  gpointer symbol_name, first;
  GHashTableIter iter;

  if (self->names == NULL)
    read_symbols (self);
  g_hash_table_iter_init (&iter, self->names);
  while (g_hash_table_iter_next (&iter, &symbol_name, &first))
    for (guint32 i = GPOINTER_TO_UINT (first); i != HL_NONE && is_name_or_copy (symbol_name, name);
         i = g_array_index (self->symbols, Symbol, i).namesake)
      {
        is_named = TRUE;
        *bias = entry - g_array_index (self->symbols, Symbol, i).start;
        if ((*bias & PAGE_MASK) == 0)
          return TRUE;
      }

  /* Without a symbol, as for a demangled name, only a file offset or a fixed address tells. */
  *bias = 0;
  for (guint i = 0; i < self->segments->len; i++)
    {
      const HlExcerptRange *segment = &g_array_index (self->segments, HlExcerptRange, i);

      if (entry - segment->offset < segment->size)
        *bias = segment->offset - segment->start;
    }
  return !is_named;
}

const guint8 *
hl_binary_read_code (HlBinary *self, guint64 address, size_t *length)
{
  guint64 offset = address - self->window_start;

  if (offset >= self->window_length || self->window_length - offset < LONGEST_INSTRUCTION)
    {
      const HlExcerptRange *segment = find_segment (self, address);
      gssize n;

      if (segment == NULL)
        return NULL;
      offset = address - segment->start;
      *length = MIN (WINDOW_SIZE, segment->size - offset);
      n = self->excerpt != NULL
              ? (gssize)hl_excerpt_read (self->excerpt, address, self->window, *length)
              : pread (self->fd, self->window, *length, (off_t)(segment->offset + offset));
      self->window_start = address;
      self->window_length = MAX (n, 0);
      offset = 0;
    }
  *length = self->window_length - offset;
  return *length > 0 ? self->window + offset : NULL;
}

gsize
hl_binary_read_data (HlBinary *self, guint64 address, guint8 *bytes, gsize length)
{
  if (self->excerpt != NULL)
    return hl_excerpt_read (self->excerpt, address, bytes, length);
  if (self->data == NULL)
    self->data = hl_loaded_data_new (self->elf, self->fd);
  return hl_loaded_data_read (self->data, address, bytes, length);
}

static void
classify_x86 (const cs_insn *decoded, HlInstruction *instruction, gboolean *always)
{
  const cs_x86 *x86 = &decoded->detail->x86;

  *always = decoded->id == X86_INS_JMP || decoded->id == X86_INS_LJMP;
  instruction->is_locked = x86->prefix[0] == X86_PREFIX_LOCK;
  if (x86->op_count == 1 && x86->operands[0].type == X86_OP_IMM)
    instruction->target = x86->operands[0].imm;
}

static void
classify_aarch64 (const cs_insn *decoded, HlInstruction *instruction, gboolean *always)
{
  const cs_aarch64 *arm = &decoded->detail->aarch64;

  *always = decoded->id == AARCH64_INS_BR
            || (decoded->id == AARCH64_INS_B
                && (arm->cc == AArch64CC_Invalid || arm->cc == AArch64CC_AL));
  if (decoded->id == AARCH64_INS_BL || decoded->id == AARCH64_INS_BLR)
    instruction->flow = HL_FLOW_CALL;
  else if (decoded->id == AARCH64_INS_RET)
    instruction->flow = HL_FLOW_NEXT;
  instruction->is_return |= decoded->id == AARCH64_INS_RET;
  if (arm->op_count > 0 && arm->operands[arm->op_count - 1].type == AARCH64_OP_IMM)
    instruction->target = arm->operands[arm->op_count - 1].imm;
}

static void
classify_arm (const cs_insn *decoded, HlInstruction *instruction, gboolean *always)
{
  const cs_arm *arm = &decoded->detail->arm;

  *always = decoded->id != ARM_INS_CBZ && decoded->id != ARM_INS_CBNZ
            && (arm->cc == ARMCC_UNDEF || arm->cc == ARMCC_AL);
  if (decoded->id == ARM_INS_BL || decoded->id == ARM_INS_BLX)
    instruction->flow = HL_FLOW_CALL;
  if (arm->op_count > 0 && arm->operands[arm->op_count - 1].type == ARM_OP_IMM)
    instruction->target
        = (guint32)arm->operands[arm->op_count - 1].imm | (instruction->address & 1);
}

static void
classify (const HlBinary *self, HlInstruction *instruction)
{
  gboolean always;

  instruction->is_return = cs_insn_group (self->decoder, self->decoded, CS_GRP_RET);
  if (cs_insn_group (self->decoder, self->decoded, CS_GRP_CALL))
    instruction->flow = HL_FLOW_CALL;
  else if (cs_insn_group (self->decoder, self->decoded, CS_GRP_JUMP))
    instruction->flow = HL_FLOW_JUMP;

  if (self->architecture == CS_ARCH_X86)
    classify_x86 (self->decoded, instruction, &always);
  else if (self->architecture == CS_ARCH_AARCH64)
    classify_aarch64 (self->decoded, instruction, &always);
  else
    classify_arm (self->decoded, instruction, &always);

  if (instruction->flow == HL_FLOW_NEXT)
    instruction->target = HL_NO_ADDRESS;
  else if (instruction->flow == HL_FLOW_JUMP && !always && instruction->target != HL_NO_ADDRESS)
    instruction->flow = HL_FLOW_CONDITIONAL;
}

static gboolean
decode (
    HlBinary *self, guint64 address, guint64 bias, gboolean with_text, HlInstruction *instruction)
{
  gboolean is_thumb = self->architecture == CS_ARCH_ARM && (address & 1);
  uint64_t at = address - is_thumb;
  size_t length;
  const guint8 *code = hl_binary_read_code (self, at - bias, &length);

  *instruction = (HlInstruction){ .address = address, .target = HL_NO_ADDRESS };
  if (code == NULL)
    return FALSE;
  if (self->architecture == CS_ARCH_ARM
      && !open_decoder (self, is_thumb ? CS_MODE_THUMB : CS_MODE_ARM))
    return FALSE;

  if (!cs_disasm_iter (self->decoder, &code, &length, &at, self->decoded))
    return TRUE;

  instruction->length = self->decoded->size;
  classify (self, instruction);
  instruction->work
      = (self->architecture == CS_ARCH_X86 ? hl_x86_classify_work : hl_arm_classify_work) (
          self->decoded->mnemonic, self->decoded->op_str, &instruction->vector_bits);
  if (with_text)
    instruction->text
        = g_strchomp (g_strdup_printf ("%-6s %s", self->decoded->mnemonic, self->decoded->op_str));
  return TRUE;
}

gboolean
hl_binary_decode (
    HlBinary *self, guint64 address, guint64 bias, gboolean with_text, HlInstruction *instruction)
{
  HlInstruction *known;
  gboolean is_code;

  if (with_text || bias != 0)
    return decode (self, address, bias, with_text, instruction);
  self->known = self->known ?: g_new0 (HlInstruction, N_KNOWN);
  known = &self->known[address / 2 % N_KNOWN];
  is_code
      = (known->address == address && known->length > 0) || decode (self, address, 0, FALSE, known);
  *instruction = *known;
  return is_code;
}
