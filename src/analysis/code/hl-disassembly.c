#include "analysis/code/hl-disassembly.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "profile/hl-function-names.h"
#include "analysis/hl-function-map.h"
#include "analysis/hl-inlining.h"
#include "base/hl-text.h"
#include "base/hl-sort.h"
#include "binary/hl-jump-tables.h"
#include "binary/hl-ranges.h"

/* Longer stretches that never ran are left out. */
#define LONGEST_GAP 2048
/* Nor is a function decoded from its start to reach a first sample that is further in than this. */
#define LONGEST_LEAD_IN 65536

/* Of another function's code, before a sample of code that was inlined into it. */
#define LONGEST_FOREIGN_GAP 64
/* From a sample to the jump that ends its block. */
#define LONGEST_RUN_ON 256
#define LONGEST_FUNCTION (1 << 20)

typedef struct
{
  HlBinary *binary;
  GError *error;
  HlRanges extents; /* of its functions, once they are needed */
  gboolean has_extents;
} Entry;

struct _HlBinaries
{
  const HlProjection *projection;
  HlFiles *files;
  GHashTable *entries; /* by object */
  GMutex lock;         /* of hl_binaries_find_place () */
};

typedef struct
{
  HlBinary *binary;
  const HlFunctionCode *code;
  guint64 bias;
  gboolean with_text;
  gboolean with_gaps; /* the code between what was measured */
  gboolean is_sampled;
  GArray *instructions;
  Entry *entry; /* of the binary */
} Decoder;

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  g_clear_pointer (&entry->binary, hl_binary_free);
  g_clear_error (&entry->error);
  hl_ranges_clear (&entry->extents);
  g_free (entry);
}

HlBinaries *
hl_binaries_new (const HlProjection *projection, HlFiles *files)
{
  HlBinaries *self = g_new (HlBinaries, 1);

  *self = (HlBinaries){ projection, files, g_hash_table_new_full (NULL, NULL, NULL, entry_free) };
  g_mutex_init (&self->lock);
  return self;
}

void
hl_binaries_free (HlBinaries *self)
{
  g_hash_table_unref (self->entries);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* The runs of a comparison share their functions, but each has its own binaries and addresses. */
static const HlFunction *
get_recorded (const HlProjection *projection, guint32 function)
{
  const HlFunctionMap *map = projection->map;
  const HlFunction *shown = &projection->functions[function], *first = NULL;

  if (map->members == NULL)
    return shown;
  for (guint32 i = map->first_member[function]; i < map->first_member[function + 1]; i++)
    {
      const HlFunction *member = &projection->profile->functions[map->members[i]];

      if (member->object == shown->object)
        return shown;
      first = first ?: member;
    }
  return first ?: shown;
}

HlBinary *
hl_binaries_get (HlBinaries *self, guint32 function, GError **error)
{
  const char *object = get_recorded (self->projection, function)->object;
  Entry *entry = g_hash_table_lookup (self->entries, object);

  if (entry == NULL)
    {
      entry = g_new0 (Entry, 1);
      entry->binary
          = hl_files_open_object (self->files, self->projection->profile, object, &entry->error);
      g_hash_table_insert (self->entries, (gpointer)object, entry);
    }
  if (entry->binary == NULL)
    g_propagate_error (error, g_error_copy (entry->error));
  return entry->binary;
}

static void
instruction_clear (gpointer instruction)
{
  g_free (((HlInstruction *)instruction)->text);
  g_clear_pointer (&((HlInstruction *)instruction)->arms, g_array_unref);
}

/* Decodes from FROM up to TO, where nothing was measured. FALSE if TO is inside an instruction. */
static gboolean
cross_gap (Decoder *self, guint64 from, guint64 to, guint64 longest)
{
  guint kept = self->instructions->len;
  gboolean is_shown = self->with_gaps && to - from <= LONGEST_GAP;
  HlInstruction instruction;
  guint64 at = from;

  if (from >= to || to - from > longest || !(is_shown || self->is_sampled))
    return TRUE;
  for (; at < to; at += instruction.length)
    {
      if (!hl_binary_decode (self->binary, at, self->bias, is_shown && self->with_text,
                             &instruction)
          || instruction.length == 0)
        break;
      if (is_shown)
        g_array_append_val (self->instructions, instruction);
    }
  if (at != to)
    g_array_set_size (self->instructions, kept);

  /* Only samples need this check: where every instruction is counted, there are better ones. */
  return at <= to || !self->is_sampled || !hl_binary_has_pure_code (self->binary);
}

static gboolean
agrees_with_branches (const HlFunctionCode *code, const HlInstruction *instruction)
{
  const HlBranch *branch = hl_places_lookup (code->branches, instruction->address);

  if (branch == NULL || instruction->length == 0 || instruction->flow == HL_FLOW_CALL)
    return TRUE;
  if (instruction->target != HL_NO_ADDRESS)
    return branch->taken.target.address == instruction->target
           || branch->taken.target.address == instruction->address + instruction->length
           || branch->taken.function != code->function;

  /* Repeated and atomic instructions count as conditionals to themselves or to the next. */
  return branch->kind != HL_BRANCH_CONDITIONAL || instruction->flow != HL_FLOW_NEXT
         || branch->taken.target.address - instruction->address <= instruction->length;
}

/* Samples seldom fall on the jump that ends their block, which may be that of a hot loop. The flow
 * needs the jumps after that too. */
static void
finish_block (Decoder *self, HlInstruction last)
{
  guint64 first = last.address;

  while ((self->with_text ? last.flow == HL_FLOW_NEXT : last.flow != HL_FLOW_JUMP)
         && !last.is_return && last.length > 0 && last.address - first < LONGEST_RUN_ON
         && hl_binary_decode (self->binary, last.address + last.length, self->bias, self->with_text,
                              &last))
    g_array_append_val (self->instructions, last);
}

/* Gives the address at which the binary and the profile disagree, or HL_NO_ADDRESS. */
static guint64
decode_spots (Decoder *self, guint64 start)
{
  const GArray *spots = self->code->spots;
  HlInstruction last = { .address = HL_NO_ADDRESS };
  guint n_valid = 0, n_invalid = 0;

  for (guint i = 0; i < spots->len; i++)
    {
      guint64 address = g_array_index (spots, HlSpot, i).place.address;
      guint64 end = last.address + last.length;
      gboolean fits;

      if (address == HL_NO_ADDRESS || address == last.address)
        continue;
      if (last.address == HL_NO_ADDRESS)
        fits = cross_gap (self, start, address, LONGEST_LEAD_IN);
      else if (address < end)
        fits = last.is_locked && address == last.address + 1;
      else
        fits = last.length == 0 || cross_gap (self, end, address, LONGEST_GAP);

      if (!fits || !hl_binary_decode (self->binary, address, self->bias, self->with_text, &last))
        return address;
      g_array_append_val (self->instructions, last);
      if (!agrees_with_branches (self->code, &last))
        return address;
      n_valid += last.length > 0;
      n_invalid += last.length == 0;
    }

  if (self->is_sampled && self->with_gaps)
    finish_block (self, last);

  /* Capstone may not know the newest instructions, but it knows most. */
  return n_invalid > n_valid ? last.address : HL_NO_ADDRESS;
}

static GArray *
list_addresses (const HlFunctionCode *code)
{
  GArray *addresses = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint i = 0; i < hl_places_find (code->spots, HL_NO_ADDRESS); i++)
    g_array_append_val (addresses, g_array_index (code->spots, HlSpot, i).place.address);
  for (guint i = 0; i < hl_places_find (code->calls, HL_NO_ADDRESS); i++)
    g_array_append_val (addresses, g_array_index (code->calls, HlCallSite, i).place.address);
  g_array_sort (addresses, hl_compare_uint64);
  return addresses;
}

static const HlFunction *
find_host (Decoder *self, const HlProjection *projection, guint64 address)
{
  const HlProfile *profile = projection->profile;
  const char *object = get_recorded (projection, self->code->function)->object;
  Entry *entry = self->entry;
  const HlRange *range;

  for (guint32 i = 0; i < profile->n_functions && !entry->has_extents; i++)
    if (profile->functions[i].object == object)
      hl_ranges_add (&entry->extents,
                     (HlRange){ profile->functions[i].start,
                                profile->functions[i].start + profile->functions[i].size, i });
  entry->has_extents = TRUE;
  range = hl_ranges_find (&entry->extents, address);
  return range != NULL ? &profile->functions[range->value] : NULL;
}

static HlCodePlace
look_up_line (HlBinary *binary,
              const HlProjection *projection,
              GArray *frames,
              guint64 address,
              guint most_depth)
{
  const HlTransforms *transforms = &projection->view_options.transforms;
  HlCodePlace found = { { .address = address } };
  const HlSourceFrame *frame;
  g_autofree char *file = NULL;

  if (hl_binary_find_frames (binary, address, g_array_set_size (frames, 0)) == 0)
    return found;
  g_array_set_size (frames, MIN (frames->len - 1, most_depth) + 1);
  frame = &g_array_index (frames, HlSourceFrame,
                          transforms->inlined == HL_INLINED_OWN ? hl_source_frames_find_own_in (
                              frames, projection->profile, &transforms->ownership)
                                                                : frames->len - 1);
  file = frame->file != NULL ? hl_text_make_valid (frame->file, -1) : NULL;
  return (HlCodePlace){ { g_intern_string (file), frame->line, address },
                        frame->function,
                        frame - (HlSourceFrame *)frames->data };
}

/* Keeps all of HOST if IS_WHOLE, and otherwise what lies near the ADDRESSES from *NEXT on, with the
 * rest of their blocks. */
static void
decode_host (
    Decoder *self, const HlFunction *host, gboolean is_whole, const GArray *addresses, guint *next)
{
  guint64 end = host->start + host->size, last = HL_NO_ADDRESS;
  gboolean runs_on = FALSE;
  HlInstruction instruction;

  for (guint64 at = host->start; at < end;)
    {
      guint64 wanted
          = *next < addresses->len ? MIN (g_array_index (addresses, guint64, *next), end) : end;

      if (!hl_binary_decode (self->binary, at, 0, self->with_text, &instruction)
          || instruction.length == 0)
        {
          /* The decoder lacks the newest instructions, and the next sample is a safe place to go
           * on. */
          at = MAX (wanted, at + 1);
          *next += at > wanted && wanted < end;
          continue;
        }
      at += instruction.length;
      if (is_whole || runs_on || (wanted < end && wanted < at + LONGEST_FOREIGN_GAP))
        g_array_append_val (self->instructions, instruction);
      else
        g_free (instruction.text);
      for (; *next < addresses->len && g_array_index (addresses, guint64, *next) < at; ++*next)
        last = at;
      runs_on = (runs_on || last == at) && instruction.flow == HL_FLOW_NEXT
                && at - last < LONGEST_RUN_ON;
      if (!is_whole && !runs_on && wanted == end)
        break;
    }
}

/* For a binary that is known to be the recorded one. */
static void
decode_extents (Decoder *self, const HlProjection *projection)
{
  const HlFunction *function = get_recorded (projection, self->code->function);
  g_autoptr (GArray) addresses = list_addresses (self->code);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (HlSourceFrame));
  guint64 end = 0;

  for (guint next = 0; next < addresses->len;)
    {
      guint64 address = g_array_index (addresses, guint64, next);
      const HlFunction *host = find_host (self, projection, address);
      HlFunction copy = { 0 };

      /* A function with several copies has the extent of only one. */
      if (host == NULL && hl_binary_find_extent (self->binary, address, &copy.start, &copy.size))
        host = &copy;
      if (host == NULL || host->start < end)
        next++;
      else
        {
          end = host->start + host->size;
          decode_host (self, host,
                       (host->start == function->start || !self->with_text)
                           && host->size <= LONGEST_FUNCTION,
                       addresses, &next);
        }
    }
  for (guint i = 0; i < self->instructions->len && self->with_text; i++)
    {
      HlInstruction *instruction = &g_array_index (self->instructions, HlInstruction, i);
      HlPlace place
          = look_up_line (self->binary, projection, frames, instruction->address, G_MAXUINT).place;

      instruction->file = place.file;
      instruction->line = place.line;
    }
}

/* The extent in the file of the function that holds the instruction at INDEX. Without symbols it is
 * what was decoded around that. */
static void
find_extent (
    Decoder *self, const HlProjection *projection, guint index, guint64 *start, guint64 *size)
{
  const HlInstruction *all = (HlInstruction *)self->instructions->data;
  const HlFunction *host = find_host (self, projection, all[index].address);
  guint first = index, last = index;

  if (host == NULL
      && hl_binary_find_extent (self->binary, all[index].address - self->bias, start, size))
    return;
  while (first > 0 && all[first].address - all[first - 1].address <= LONGEST_LEAD_IN)
    first--;
  while (last + 1 < self->instructions->len
         && all[last + 1].address - all[last].address <= LONGEST_LEAD_IN)
    last++;
  *start = (host != NULL ? host->start : all[first].address) - self->bias;
  *size = host != NULL ? host->size : all[last].address + all[last].length - all[first].address;
}

static void
add_arms (Decoder *self, const HlProjection *projection)
{
  guint64 start = 0, size = 0;

  for (guint i = 0; i < self->instructions->len; i++)
    {
      const HlInstruction *first = &g_array_index (self->instructions, HlInstruction, i);
      g_autoptr (GArray) arms = NULL;

      if (!hl_instruction_is_indirect_jump (first) || first->address - self->bias - start < size)
        continue;
      find_extent (self, projection, i, &start, &size);
      arms = hl_jump_tables_read (self->binary, start, size);
      for (guint j = 0; j < arms->len; j++)
        {
          const HlJumpArm *arm = &g_array_index (arms, HlJumpArm, j);
          HlInstruction *jump = hl_instructions_find (self->instructions, arm->jump + self->bias);

          if (jump == NULL)
            continue;
          jump->arms = jump->arms ?: g_array_new (FALSE, FALSE, sizeof (guint64));
          g_array_append_vals (jump->arms, &(guint64){ arm->target + self->bias }, 1);
        }
    }
}

static GArray *
decode (HlBinaries *self,
        const HlFunctionCode *code,
        gboolean with_text,
        gboolean for_flow,
        GError **error)
{
  const HlFunction *function = get_recorded (self->projection, code->function);
  g_autoptr (GArray) instructions = g_array_new (FALSE, FALSE, sizeof (HlInstruction));
  g_autofree char *name = g_strndup (function->name, hl_name_get_context_start (function->name));
  g_autofree char *place = NULL;
  Decoder decoder = {
    .binary = hl_binaries_get (self, code->function, error),
    .code = code,
    .with_text = with_text,
    .with_gaps = with_text || for_flow,
    .is_sampled = hl_profile_find_execution_event (self->projection->profile) == HL_NONE,
    .instructions = instructions,
  };
  guint64 start, wrong;

  g_array_set_clear_func (instructions, instruction_clear);
  if (decoder.binary == NULL)
    return NULL;
  decoder.entry = g_hash_table_lookup (self->entries, function->object);
  if (decoder.with_gaps && hl_binary_has_pure_code (decoder.binary)
      && hl_profile_find_object_file (self->projection->profile, function->object) != NULL)
    decode_extents (&decoder, self->projection);
  wrong = code->spots->len > 0 && instructions->len == 0
              ? g_array_index (code->spots, HlSpot, 0).place.address
              : HL_NO_ADDRESS;
  start = decoder.is_sampled ? function->start : HL_NO_ADDRESS;
  if (wrong != HL_NO_ADDRESS
      && (start != HL_NO_ADDRESS
              ? hl_binary_place_entry (decoder.binary, name, start, &decoder.bias)
              : hl_binary_place_function (decoder.binary, name, wrong, &start, &decoder.bias)))
    wrong = decode_spots (&decoder, start);
  if (wrong == HL_NO_ADDRESS && for_flow && !hl_profile_counts_jumps (self->projection->profile))
    add_arms (&decoder, self->projection);
  if (wrong == HL_NO_ADDRESS)
    return g_steal_pointer (&instructions);

  place = g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", wrong);
  g_set_error (error, HL_ERROR, HL_ERROR_DAMAGED,
               /* Translators: a file, then an address. */
               _ ("%s does not match the profile at %s. Was it rebuilt since?"),
               hl_binary_get_name (decoder.binary), place);
  return NULL;
}

GArray *
hl_binaries_disassemble (HlBinaries *self,
                         const HlFunctionCode *code,
                         gboolean with_text,
                         GError **error)
{
  return decode (self, code, with_text, FALSE, error);
}

GArray *
hl_binaries_decode_flow (HlBinaries *self,
                         const HlFunctionCode *code,
                         gboolean with_text,
                         GError **error)
{
  return decode (self, code, with_text, TRUE, error);
}

HlCodePlace
hl_binaries_find_place (HlBinaries *self, guint32 function, guint64 address, guint most_depth)
{
  const HlProjection *projection = self->projection;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  HlBinary *binary = hl_binaries_get (self, function, NULL);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (HlSourceFrame));

  if (binary == NULL
      || hl_profile_find_object_file (projection->profile,
                                      get_recorded (projection, function)->object)
             == NULL)
    return (HlCodePlace){ { .address = address } };
  return look_up_line (binary, projection, frames, address, most_depth);
}

gboolean
hl_profile_counts_jumps (const HlProfile *profile)
{
  return hl_profile_find_execution_event (profile) != HL_NONE
         && hl_profile_has (profile, HL_HAS_BRANCHES);
}

gboolean
hl_profile_can_recover_branches (const HlProfile *profile)
{
  return hl_profile_has (profile, HL_HAS_BRANCHES)
         && !hl_profile_has (profile, HL_HAS_UNTAKEN_BRANCHES)
         && hl_profile_find_execution_event (profile) != HL_NONE;
}

static HlPlace
find_place (const HlFunctionCode *code, guint64 address)
{
  const HlSpot *spot = hl_places_lookup (code->spots, address);

  return spot != NULL ? spot->place : (HlPlace){ NULL, 0, address };
}

void
hl_function_code_recover_branches (HlFunctionCode *code, const GArray *instructions)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (HlBranch));

  for (guint i = 0; i < instructions->len; i++)
    {
      const HlInstruction *instruction = &g_array_index (instructions, HlInstruction, i);
      guint64 address = instruction->address;
      const HlSpot *spot, *next;
      HlBranch branch;

      /* A conditional jump to another function is recorded as a call. */
      if (instruction->flow != HL_FLOW_CONDITIONAL
          || hl_places_lookup (code->branches, address) != NULL
          || hl_places_lookup (code->calls, address) != NULL)
        continue;
      spot = hl_places_lookup (code->spots, address);
      next = hl_places_lookup (code->spots, address + instruction->length);
      if (spot != NULL && (next == NULL || next->runs < spot->runs))
        continue;

      branch = (HlBranch){
        .place = find_place (code, address),
        .executed = spot != NULL ? spot->runs : 0,
        .taken = { find_place (code, instruction->target), 0, code->function, 0,
                   instruction->target <= address },
        .function = code->function,
        .n_arms = 1,
        .kind = HL_BRANCH_CONDITIONAL,
        .flags = HL_BRANCH_RECOVERED,
      };
      g_array_append_val (found, branch);
    }
  g_array_append_vals (code->branches, found->data, found->len);
  g_array_sort (code->branches, (GCompareFunc)hl_place_compare);
}
