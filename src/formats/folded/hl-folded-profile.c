#include "formats/folded/hl-folded-profile.h"

#include <math.h>
#include <string.h>

#include "base/hl-index-table.h"
#include "base/hl-string-batch.h"
#include "formats/common/hl-frame-name.h"

typedef struct
{
  guint64 whole;
  double fractions;
} Sum;

#define NAMES_PER_BATCH 64

typedef struct
{
  HlNamedFrame frame;
  gboolean is_plain; /* it was read, and is no chain of inlined frames */
} Name;

struct _HlFoldedProfile
{
  HlStackLog *log;
  HlBuilder *builder;
  HlStringTable *names;
  GArray *frames;        /* Name */
  HlStringTable *owners; /* by the log's thread */
  HlIndexTable keys;     /* (thread and frame, part and event) */
  GArray *sums;
  guint64 total;
};

HlFoldedProfile *
hl_folded_profile_new (HlStackLog *log)
{
  HlFoldedProfile *self = g_new0 (HlFoldedProfile, 1);

  self->log = log;
  self->builder = hl_stack_log_get_builder (log);
  self->names = hl_string_table_new ();
  self->frames = g_array_new (FALSE, TRUE, sizeof (Name));
  self->owners = hl_string_table_new ();
  self->sums = g_array_new (FALSE, TRUE, sizeof (Sum));
  return self;
}

void
hl_folded_profile_free (HlFoldedProfile *self)
{
  hl_string_table_free (self->names);
  g_array_unref (self->frames);
  hl_string_table_free (self->owners);
  hl_index_table_clear (&self->keys);
  g_array_unref (self->sums);
  g_free (self);
}

static inline guint32
add_named_frame (HlFoldedProfile *self, guint32 caller, const HlNamedFrame *frame, gboolean inlined)
{
  return hl_builder_add_frame (self->builder, caller, frame->function, HL_NONE, frame->line,
                               (inlined || frame->is_inlined) && caller != HL_NONE);
}

static guint32
add_plain_frame (
    HlFoldedProfile *self, guint32 caller, const char *text, gsize length, gboolean inlined)
{
  guint32 index = hl_string_table_intern (self->names, text, length);
  Name *name = &g_array_index (
      g_array_set_size (self->frames, hl_string_table_get_size (self->names)), Name, index);

  if (!name->is_plain)
    {
      g_autofree char *copy = g_strndup (text, length);

      *name = (Name){ hl_frame_name_add (self->builder, copy, HL_NONE), TRUE };
    }
  return add_named_frame (self, caller, &name->frame, inlined);
}

static guint32
add_frame (HlFoldedProfile *self, guint32 caller, const char *name, gsize length)
{
  g_autofree char *chain = NULL;
  char *piece;

  piece = chain = g_strndup (name, length);
  for (char *arrow; (arrow = hl_frame_name_find_arrow (piece)) != NULL; piece = arrow + 2)
    caller = add_plain_frame (self, caller, piece, arrow - piece, piece > chain);
  return add_plain_frame (self, caller, piece, strlen (piece), piece > chain);
}

static guint32
add_frames (HlFoldedProfile *self, guint32 frame, HlBatchedString *names, gsize n_names)
{
  hl_string_table_intern_all (self->names, names, n_names);
  g_array_set_size (self->frames, hl_string_table_get_size (self->names));
  for (gsize i = 0; i < n_names; i++)
    __builtin_prefetch (&g_array_index (self->frames, Name, names[i].index));
  for (gsize i = 0; i < n_names; i++)
    {
      const Name *name = &g_array_index (self->frames, Name, names[i].index);

      frame = name->is_plain ? add_named_frame (self, frame, &name->frame, FALSE)
                             : add_frame (self, frame, names[i].bytes, names[i].length);
    }
  return frame;
}

/* The thread keeps the frames that name it, so that they can be written back. */
static guint32
add_thread (HlFoldedProfile *self, const char *process, const char *thread, const char *end)
{
  const char *start = process ?: thread;
  guint32 n_threads = hl_string_table_get_size (self->owners);
  guint32 index = hl_string_table_intern (self->owners, start, end - start);

  if (index == n_threads)
    {
      g_autofree char *name
          = process != NULL ? g_strndup (process, (thread != NULL ? thread - 1 : end) - process)
                            : NULL;
      g_autofree char *id = g_strdup_printf ("%u", index);

      hl_stack_log_add_thread (self->log, hl_string_table_get (self->owners, index, NULL), id);
      hl_stack_log_describe_thread (self->log, index, name, FALSE);
    }
  return index;
}

guint64
hl_folded_profile_add_stack (HlFoldedProfile *self, const HlFoldedLine *line)
{
  const char *process, *thread;
  const char *name = hl_folded_skip_owner (line->stack, line->stack_end, &process, &thread);
  guint32 owner
      = name > line->stack ? add_thread (self, process, thread, name - (name[-1] == ';')) : HL_NONE;
  guint32 frame = HL_NONE;
  HlBatchedString names[NAMES_PER_BATCH];
  gsize n_names = 0;

  while (name < line->stack_end)
    {
      const char *next = memchr (name, ';', line->stack_end - name) ?: line->stack_end;
      const char *end = hl_folded_trim (name, next);

      while (name < end && g_ascii_isspace (*name))
        name++;
      if (name < end)
        names[n_names++] = (HlBatchedString){ name, end - name };
      name = next + 1;
      if (n_names == NAMES_PER_BATCH || name >= line->stack_end)
        {
          frame = add_frames (self, frame, names, n_names);
          n_names = 0;
        }
    }

  /* py-spy writes an empty stack for samples outside Python code. */
  if (frame == HL_NONE)
    frame = add_frame (self, HL_NONE, "[unknown]", strlen ("[unknown]"));
  return hl_pair (owner, frame);
}

gboolean
hl_folded_profile_add (HlFoldedProfile *self,
                       guint64 stack,
                       guint32 event,
                       const HlFoldedValue *value)
{
  guint32 index = hl_index_table_intern (
      &self->keys, stack, hl_pair (hl_builder_get_n_parts (self->builder) - 1, event));
  Sum *sum = &g_array_index (g_array_set_size (self->sums, self->keys.size), Sum, index);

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
  static const char other[] = "[unknown]";

  if (named != HL_NONE || hl_string_table_get_size (self->owners) == 0)
    return named;
  return add_thread (self, NULL, other, other + strlen (other));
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
