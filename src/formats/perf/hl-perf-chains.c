#include "formats/perf/hl-perf-chains.h"

#define FIRST_MARKER ((guint64)-4095)
#define MARKER_KERNEL ((guint64)-128)
#define MARKER_USER ((guint64)-512)
#define MARKER_DEFERRED ((guint64)-640)
#define DEFAULT_MAX_STACK 127
#define ABI_64 2
/* perf asks for just this register with -g on AArch64. */
#define LINK_REGISTER (1 << 30)
/* No copied stack has room for more. */
#define MAX_FRAMES 8192
/* A record has no more words, and a chain may come in two. */
#define PATH_ROOM (3 * MAX_FRAMES)
#define RECENT_BITS 16

/* Most addresses of a chain were met a moment ago. */
typedef struct _HlPerfRecent
{
  guint64 address;
  guint32 version; /* of the mappings */
  guint32 place;
} Recent;

typedef struct
{
  HlPerfObject *object;
  const HlUnwindRule *rule;
  guint is_looked_up : 1;
  guint lacks_frame_pointer : 1;
} Rule;

HlPerfChains *
hl_perf_chains_new (const HlPerfFileHeader *header, HlPerfObjects *objects, HlPerfTasks *tasks)
{
  HlPerfChains *self = g_new0 (HlPerfChains, 1);

  self->header = header;
  self->objects = objects;
  self->tasks = tasks;
  self->rules = g_array_new (FALSE, FALSE, sizeof (Rule));
  self->path = g_new (guint32, PATH_ROOM);
  self->recent = g_new0 (Recent, 1 << RECENT_BITS);
  self->queue = hl_stack_queue_new (&self->stacks);
  return self;
}

void
hl_perf_chains_free (HlPerfChains *self)
{
  hl_index_table_clear (&self->places);
  hl_stack_queue_free (self->queue);
  hl_stack_table_clear (&self->stacks);
  g_array_unref (self->rules);
  g_free (self->path);
  g_free (self->recent);
  g_free (self);
}

guint32
hl_perf_chains_add_place (HlPerfChains *self, HlPerfObject *object, guint64 address)
{
  guint32 place = hl_index_table_intern (&self->places, object->index, address);

  if (place == self->rules->len)
    g_array_append_vals (self->rules, &(Rule){ object }, 1);
  return place;
}

static guint32
add_unmapped (HlPerfChains *self)
{
  return hl_perf_chains_add_place (self, hl_perf_objects_get_default (self->objects, FALSE),
                                   HL_NO_ADDRESS);
}

guint32
hl_perf_chains_locate (HlPerfChains *self, const HlPerfTask *task, guint64 address)
{
  const HlPerfMapping *mapping = hl_perf_tasks_find_mapping (self->tasks, task, address);
  HlPerfObject *object;

  if (mapping == NULL && task != NULL)
    return add_unmapped (self);
  object = mapping != NULL ? mapping->object : hl_perf_objects_get_default (self->objects, TRUE);
  if (!object->is_used)
    hl_perf_objects_use (self->objects, object);
  if (mapping != NULL && object->kind == HL_PERF_BINARY)
    {
      /* Whatever its offset says, the vDSO is mapped whole. */
      address += (*object->name == '[' ? 0 : mapping->offset) - mapping->start;
      if (object->elf != NULL)
        address = hl_elf_find_address (object->elf, address);
    }
  return hl_perf_chains_add_place (self, object, address);
}

static const Rule *
get_rule (HlPerfChains *self, guint32 place)
{
  Rule *rule = &g_array_index (self->rules, Rule, place);

  if (G_LIKELY (rule->is_looked_up))
    return rule;
  if (rule->object->unwind_table != NULL)
    rule->rule = hl_unwind_table_find (rule->object->unwind_table, self->places.keys[place].second);
  rule->lacks_frame_pointer = rule->rule != NULL && !hl_unwind_rule_has_frame_pointer (rule->rule);
  rule->is_looked_up = TRUE;
  return rule;
}

static inline guint32
push_place (HlPerfChains *self, guint32 place)
{
  if (G_LIKELY (self->depth < PATH_ROOM))
    self->path[self->depth++] = place;
  return place;
}

static inline guint32
push (HlPerfChains *self, const HlPerfTask *task, guint64 address)
{
  return push_place (self, hl_perf_chains_locate (self, task, address));
}

/* Like push (), given the VERSION of the task's mappings. */
static inline void
push_recent (HlPerfChains *self, const HlPerfTask *task, guint32 version, guint64 address)
{
  Recent *recent = &self->recent[hl_hash_mix (hl_pair (version, 0), address) >> (64 - RECENT_BITS)];

  if (G_UNLIKELY (recent->address != address || recent->version != version))
    *recent = (Recent){ address, version, hl_perf_chains_locate (self, task, address) };
  push_place (self, recent->place);
}

/* Past the last frame pointer, the kernel takes any word for a return address. */
static guint
get_true_depth (const HlPerfChains *self)
{
  guint depth = self->depth;

  while (depth > 1
         && g_array_index (self->rules, Rule, self->path[depth - 1]).object->kind
                == HL_PERF_UNMAPPED)
    depth--;
  return depth;
}

static guint32
take_path (HlPerfChains *self)
{
  guint depth = get_true_depth (self);

  self->depth = 0;
  return hl_stack_queue_add (self->queue, self->path, depth);
}

/* Those of the kernel and of the user, without markers. */
typedef struct
{
  HlPerfCursor kernel;
  HlPerfCursor user;
  guint64 cookie;
} Contexts;

static Contexts
split_chain (HlPerfCursor chain, gboolean is_kernel)
{
  Contexts contexts = { 0 };
  HlPerfCursor other = { 0 }, *current = is_kernel ? &contexts.kernel : &contexts.user;

  while (chain.left > 0)
    {
      HlPerfCursor at = chain;
      guint64 entry = hl_perf_u64 (&chain);

      if (entry == MARKER_DEFERRED)
        contexts.cookie = hl_perf_u64 (&chain);
      if (entry >= FIRST_MARKER)
        current = entry == MARKER_KERNEL ? &contexts.kernel
                  : entry == MARKER_USER ? &contexts.user
                                         : &other;
      else if (current->left == 0)
        *current = hl_perf_take (&at, 1, 8);
      else if (current->at + current->left == at.at)
        current->left += 8;
    }
  return contexts;
}

/* ADDRESS, unless it is HL_NO_ADDRESS, replaces the first entry. The others are return addresses.
 */
static void
push_context (HlPerfChains *self, const HlPerfTask *task, HlPerfCursor entries, guint64 address)
{
  guint64 first = entries.left > 0 ? hl_perf_u64 (&entries) : HL_NO_ADDRESS;
  guint32 version = hl_perf_tasks_get_version (self->tasks, task);

  if (address != HL_NO_ADDRESS || first != HL_NO_ADDRESS)
    push_recent (self, task, version, address != HL_NO_ADDRESS ? address : first);
  while (entries.left > 0)
    push_recent (self, task, version, hl_perf_u64 (&entries) - 1);
}

static int
find_machine (const HlPerfChains *self, const HlPerfSample *sample, guint64 mask)
{
  const char *name = self->header->architecture;

  if (sample->register_abi != ABI_64 || sample->stack.is_swapped)
    return EM_NONE;
  /* A killed perf has not said, but each machine has its own set of registers. */
  if (name != NULL ? g_str_equal (name, "x86_64") : (mask & 0xffffffff) == 0xff0fff)
    return EM_X86_64;
  if (name != NULL ? g_str_equal (name, "aarch64") || g_str_equal (name, "arm64")
                   : (mask & 0x1ffffffff) == 0x1ffffffff)
    return EM_AARCH64;
  return EM_NONE;
}

/* FALSE unless the sample has what unwinding takes. */
static gboolean
read_registers (const HlPerfChains *self, const HlPerfSample *sample, HlUnwindState *state)
{
  /* DWARF's number for each of perf's */
  static const gint8 x86_64[]
      = { 0, 3, 2, 1, 4, 5, 6, 7, 16, -1, -1, -1, -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15 };
  guint64 mask = hl_perf_file_header_get_event (self->header, sample->event)->registers;
  HlPerfCursor values = sample->registers;
  int machine = find_machine (self, sample, mask);
  guint pc_bit = machine == EM_X86_64 ? 8 : 32;

  *state = (HlUnwindState){ machine, .stack = sample->stack.at, .stack_size = sample->stack.left };
  for (guint bit = 0; bit <= 32; bit++)
    if (mask >> bit & 1)
      {
        guint64 value = hl_perf_u64 (&values);

        if (bit == pc_bit)
          state->pc = value;
        else if (machine == EM_AARCH64)
          state->registers[bit] = value;
        else if (bit < G_N_ELEMENTS (x86_64) && x86_64[bit] >= 0)
          state->registers[x86_64[bit]] = value;
      }
  state->stack_start = state->registers[hl_unwind_get_stack_register (machine)];
  return machine != EM_NONE && (mask >> pc_bit & 1);
}

static HlPerfFlaw
unwind (HlPerfChains *self, const HlPerfTask *task, HlUnwindState *state, guint64 address)
{
  guint32 place = hl_perf_chains_locate (self, task, state->pc);
  HlUnwindResult result = HL_UNWIND_STEPPED;

  self->is_unwound = TRUE;
  push (self, task, address != HL_NO_ADDRESS ? address : state->pc);
  while (self->depth < MAX_FRAMES)
    {
      const Rule *rule = get_rule (self, place);

      /* During an exec, the registers are still those of the old program. */
      if (rule->object->kind == HL_PERF_UNMAPPED && address == HL_NO_ADDRESS && !state->is_return)
        break;
      /* Compiled code keeps frame pointers. Of a missing binary, nothing is known. */
      if (rule->object->elf == NULL && rule->object->kind != HL_PERF_JIT)
        return HL_PERF_CUT_BY_CODE;
      result = hl_unwind_step (state, rule->rule);
      if (result != HL_UNWIND_STEPPED)
        break;
      place = push (self, task, state->pc - state->is_return);
    }
  return result == HL_UNWIND_CUT      ? HL_PERF_CUT_BY_COPY
         : result == HL_UNWIND_FAILED ? HL_PERF_CUT_BY_CODE
                                      : HL_PERF_WHOLE;
}

/* On AArch64, a function that has not saved its return address is missing from the chain of frame
 * pointers. Adds its caller after FIRST, the innermost of ENTRIES. FALSE if that is unknown. */
static gboolean
insert_link (HlPerfChains *self,
             const HlPerfTask *task,
             const HlPerfSample *sample,
             HlPerfCursor entries,
             guint first)
{
  guint64 mask = hl_perf_file_header_get_event (self->header, sample->event)->registers, link;
  Rule rule = *get_rule (self, self->path[first]);
  HlPerfCursor registers = sample->registers;
  guint32 caller;

  if (!(mask & LINK_REGISTER) || rule.object->elf->header.e_machine != EM_AARCH64)
    return FALSE;
  hl_perf_take (&registers, __builtin_popcountll (mask & (LINK_REGISTER - 1)), 8);
  link = hl_unwind_rule_find_link (rule.rule, hl_perf_u64 (&registers));
  if (link == 0)
    return FALSE;
  hl_perf_u64 (&entries);
  if (link != hl_perf_u64 (&entries))
    {
      caller = push (self, task, link - 1);
      memmove (self->path + first + 2, self->path + first + 1,
               (self->depth - first - 2) * sizeof caller);
      self->path[first + 1] = caller;
    }
  return TRUE;
}

static HlPerfFlaw
push_user_part (HlPerfChains *self,
                const HlPerfTask *task,
                const HlPerfSample *sample,
                HlPerfCursor entries)
{
  guint64 address = sample->is_kernel ? HL_NO_ADDRESS : sample->address;
  guint first = self->depth;
  HlPerfCursor calls = sample->branches;
  HlUnwindState state;

  if (sample->register_abi != 0 && entries.left == 0)
    {
      if (read_registers (self, sample, &state))
        return unwind (self, task, &state, address);
      push_context (self, task, entries, address);
      return HL_PERF_CUT_BY_MACHINE;
    }
  if (sample->has_branch_calls)
    {
      entries.left = MIN (entries.left, 8);
      push_context (self, task, entries, address);
      for (; calls.left > 0; hl_perf_take (&calls, 2, 8))
        push (self, task, hl_perf_u64 (&calls));
      return HL_PERF_WHOLE;
    }

  push_context (self, task, entries, address);
  return entries.left == 0 || !get_rule (self, self->path[first])->lacks_frame_pointer
                 || insert_link (self, task, sample, entries, first)
             ? HL_PERF_WHOLE
             : HL_PERF_SKIPS_CALLER;
}

guint32
hl_perf_chains_add (HlPerfChains *self,
                    const HlPerfTask *task,
                    const HlPerfSample *sample,
                    HlPerfFlaw *flaw,
                    guint64 *cookie)
{
  const HlPerfEvent *event = hl_perf_file_header_get_event (self->header, sample->event);
  Contexts contexts = split_chain (sample->chain, sample->is_kernel);

  self->has_callers |= sample->chain.left > 0 || sample->register_abi != 0;
  *cookie = contexts.cookie;
  *flaw = HL_PERF_WHOLE;
  if (sample->is_kernel)
    push_context (self, NULL, contexts.kernel, sample->address);
  if (!sample->is_guest)
    *flaw = push_user_part (self, task, sample, contexts.user);
  if ((contexts.kernel.left + contexts.user.left) / 8 == (event->max_stack ?: DEFAULT_MAX_STACK)
      && get_true_depth (self) == self->depth)
    *flaw = HL_PERF_CUT_BY_LIMIT;
  if (self->depth == 0)
    push_place (self, add_unmapped (self));
  return take_path (self);
}

guint32
hl_perf_chains_complete (HlPerfChains *self,
                         const HlPerfTask *task,
                         guint32 ticket,
                         HlPerfCursor chain)
{
  HlPerfCursor entries = split_chain (chain, FALSE).user;
  guint32 place = HL_NONE;

  for (guint32 stack = hl_stack_queue_settle (self->queue)[ticket]; stack != HL_NONE;
       stack = self->stacks.nodes[stack].parent)
    place = push_place (self, self->stacks.nodes[stack].item);
  /* A sample in user code has its first user address already. */
  if (g_array_index (self->rules, Rule, place).object->kind >= HL_PERF_KERNEL)
    push_context (self, task, entries, HL_NO_ADDRESS);
  else
    for (hl_perf_u64 (&entries); entries.left > 0;)
      push (self, task, hl_perf_u64 (&entries) - 1);
  return take_path (self);
}
