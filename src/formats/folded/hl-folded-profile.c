#include "formats/folded/hl-folded-profile.h"

#include <math.h>
#include <string.h>

#include "base/hl-index-table.h"
#include "base/hl-memory.h"
#include "formats/common/hl-frame-name.h"

typedef struct
{
  guint64 whole;
  double fractions;
} Sum;

typedef struct
{
  guint32 first; /* of its frames, which are several for a chain of inlined ones */
  guint32 end;   /* 0 until it is read */
} Name;

struct _HlFoldedProfile
{
  HlStackLog *log;
  HlBuilder *builder;
  const HlStackTable *stacks;
  HlStackFrames stack_frames;
  const GPtrArray *texts;
  GArray *names;  /* of those */
  GArray *frames; /* HlNamedFrame */
  Name unknown;
  HlStringTable *owners; /* by the log's thread */
  HlIndexTable keys;     /* (thread and frame, part and event) */
  GArray *sums;
  guint64 total;
};

HlFoldedProfile *
hl_folded_profile_new (HlStackLog *log, const HlStackTable *stacks, const GPtrArray *names)
{
  HlFoldedProfile *self = g_new0 (HlFoldedProfile, 1);

  self->log = log;
  self->builder = hl_stack_log_get_builder (log);
  self->stacks = stacks;
  self->texts = names;
  self->names = g_array_new (FALSE, TRUE, sizeof (Name));
  self->frames = g_array_new (FALSE, FALSE, sizeof (HlNamedFrame));
  self->owners = hl_string_table_new ();
  self->sums = g_array_new (FALSE, FALSE, sizeof (Sum));
  return self;
}

void
hl_folded_profile_free (HlFoldedProfile *self)
{
  hl_stack_frames_clear (&self->stack_frames);
  g_array_unref (self->names);
  g_array_unref (self->frames);
  hl_string_table_free (self->owners);
  hl_index_table_clear (&self->keys);
  g_array_unref (self->sums);
  g_free (self);
}

static Name
read_name (HlFoldedProfile *self, const char *text)
{
  g_autofree char *chain = g_strdup (text);
  Name name = { self->frames->len };

  for (char *piece = chain, *arrow; piece != NULL; piece = arrow != NULL ? arrow + 2 : NULL)
    {
      HlNamedFrame frame;

      if ((arrow = hl_frame_name_find_arrow (piece)) != NULL)
        *arrow = '\0';
      frame = hl_frame_name_add (self->builder, piece, HL_NONE);
      frame.is_inlined |= piece > chain;
      name.end = g_array_append_val (self->frames, frame)->len;
    }
  return name;
}

static guint32
add_frames (HlFoldedProfile *self, Name name, guint32 caller)
{
  for (guint32 i = name.first; i < name.end; i++)
    {
      const HlNamedFrame *frame = &g_array_index (self->frames, HlNamedFrame, i);

      caller = hl_builder_add_frame (self->builder, caller, frame->function, HL_NONE, frame->line,
                                     frame->is_inlined && caller != HL_NONE);
    }
  return caller;
}

static guint32
add_node (gpointer data, guint32 node, guint32 caller)
{
  HlFoldedProfile *self = data;
  guint32 index = self->stacks->nodes[node].item;
  Name *name;

  if (index >= self->names->len)
    g_array_set_size (self->names, self->texts->len);
  name = &g_array_index (self->names, Name, index);
  if (name->end == 0)
    *name = read_name (self, self->texts->pdata[index]);
  return add_frames (self, *name, caller);
}

static guint32
add_stack (HlFoldedProfile *self, guint32 stack)
{
  if (stack != HL_NONE)
    return hl_stack_frames_get (&self->stack_frames, self->stacks, stack, add_node, self);
  /* py-spy writes an empty stack for samples outside Python code. */
  if (self->unknown.end == 0)
    self->unknown = read_name (self, "[unknown]");
  return add_frames (self, self->unknown, HL_NONE);
}

static guint32
add_thread (HlFoldedProfile *self, const char *owner, gsize process_length)
{
  guint32 n_threads = hl_string_table_get_size (self->owners);
  guint32 index = hl_string_table_intern (self->owners, owner, strlen (owner));

  if (index == n_threads)
    {
      g_autofree char *process = process_length > 0 ? g_strndup (owner, process_length) : NULL;
      g_autofree char *id = g_strdup_printf ("%u", index);

      hl_stack_log_add_thread (self->log, owner, id);
      hl_stack_log_describe_thread (self->log, index, process, FALSE);
    }
  return index;
}

gboolean
hl_folded_profile_add (HlFoldedProfile *self,
                       const HlFoldedRow *row,
                       guint32 stack,
                       guint32 event,
                       const HlFoldedValue *value)
{
  guint32 thread, index;
  Sum *sum;

  if (value->whole == 0 && value->fraction == 0 && !value->is_too_large)
    return TRUE;
  thread = row->owner != HL_NONE
               ? add_thread (self, self->texts->pdata[row->owner], row->process_length)
               : HL_NONE;
  index = hl_index_table_intern (&self->keys, hl_pair (thread, add_stack (self, stack)),
                                 hl_pair (hl_builder_get_n_parts (self->builder) - 1, event));
  if (index == self->sums->len)
    *hl_array_push (self->sums, Sum) = (Sum){ 0 };
  sum = &g_array_index (self->sums, Sum, index);
  sum->fractions += value->fraction;
  return !value->is_too_large && g_uint64_checked_add (&sum->whole, sum->whole, value->whole)
         && (event != HL_NONE || g_uint64_checked_add (&self->total, self->total, value->whole));
}

void
hl_folded_profile_measure (const HlFoldedProfile *self, double *least, double *sum)
{
  for (guint i = 0; i < self->sums->len; i++)
    {
      const Sum *each = &g_array_index (self->sums, Sum, i);

      if ((guint32)self->keys.keys[i].second != HL_NONE)
        continue;
      *sum += (double)each->whole + each->fractions;
      if (each->fractions > 0)
        *least = MIN (*least, (double)each->whole + each->fractions);
    }
}

/* Beside stacks that name a thread, the others need a column too. */
static guint32
get_thread (HlFoldedProfile *self, guint32 named)
{
  if (named != HL_NONE || hl_string_table_get_size (self->owners) == 0)
    return named;
  return add_thread (self, "[unknown]", 0);
}

void
hl_folded_profile_finish (HlFoldedProfile *self, const char *event, guint64 scale)
{
  if (event != NULL)
    hl_builder_set_count_event (self->builder, hl_builder_add_event (self->builder, event));
  for (guint i = 0; i < self->sums->len; i++)
    {
      const HlIndexKey *key = &self->keys.keys[i];
      const Sum *sum = &g_array_index (self->sums, Sum, i);
      guint32 thread = get_thread (self, key->first >> 32);
      gboolean is_count = (guint32)key->second == HL_NONE;
      guint64 unit = is_count ? scale : 1;
      HlCost cost = hl_cost_add (hl_cost_multiply (sum->whole, unit),
                                 (HlCost)llround (sum->fractions * (double)unit));

      cost = MAX (cost, 1);
      hl_stack_log_resume_part (self->log, key->second >> 32);
      hl_stack_log_add_group (self->log, HL_LOG_SAMPLES, (guint32)key->second, thread,
                              (HlSampleGroup){ .count = is_count ? cost : 1,
                                               .weight = is_count ? 0 : cost,
                                               .address = HL_NO_ADDRESS,
                                               .stack = (guint32)key->first });
    }
}
