#include "formats/writers/hl-writers.h"

#include "base/hl-digits.h"
#include "base/hl-memory.h"
#include "base/hl-tree-table.h"
#include "formats/common/hl-frame-name.h"
#include "profile/hl-samples.h"
#include "profile/hl-elapsed.h"

typedef struct
{
  guint32 thread; /* HL_NONE unless it is written */
  guint32 node;
  HlCost cost;
} Stack;

typedef struct
{
  const HlProfile *profile;
  gboolean keeps_details; /* what the reader took out of the names goes back in */
  HlStringTable *texts;
  HlIndexTable spellings; /* all that a text depends on */
  GArray *spelled;        /* the text of each of those */
  HlTreeTable nodes;      /* by their text */
  guint32 *node_of;       /* by frame */
  GArray *stacks;
  guint32 *stack_of;     /* by node, plus 1, if threads are summed */
  HlIndexTable threaded; /* or else by thread and node */
  HlSamplePrice price;
  GString *text;
} Writer;

static guint32
spell (Writer *self, const HlFrame *frame, const char *name)
{
  const HlFunction *function = &self->profile->functions[frame->function];
  GString *text = g_string_assign (self->text, name);

  if (self->keeps_details && function->file != NULL)
    g_string_append_printf (text, " (%s:%u)", function->file, frame->line);
  if (self->keeps_details && g_strcmp0 (function->object, HL_KERNEL_OBJECT) == 0)
    g_string_append (text, "_[k]");
  else if (self->keeps_details && frame->is_inlined)
    g_string_append (text, "_[i]");

  /* The format cannot quote its separators. */
  g_strdelimit (g_strdelimit (text->str, ";", ':'), "\n\r", ' ');
  return hl_string_table_intern (self->texts, text->str, text->len);
}

static guint32
add_node (Writer *self, guint32 parent, const HlFrame *frame, const char *name)
{
  guint32 index = hl_index_table_intern (
      &self->spellings, (guintptr)name,
      self->keeps_details
          ? hl_pair (frame->function, frame->line << 1 | (frame->is_inlined != FALSE))
          : 0);

  if (index == self->spelled->len)
    g_array_append_vals (self->spelled, &(guint32){ spell (self, frame, name) }, 1);
  return hl_tree_table_intern (&self->nodes, parent, g_array_index (self->spelled, guint32, index),
                               0);
}

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer data)
{
  Writer *self = data;

  for (const HlSampleGroup *group = groups; group < groups + n_groups; group++)
    {
      guint32 node = self->node_of[group->stack], index;
      HlCost *cost;

      if (self->keeps_details)
        index = hl_index_table_intern (&self->threaded, track->thread, node);
      else
        index = (self->stack_of[node] = self->stack_of[node] ?: self->stacks->len + 1) - 1;
      if (index == self->stacks->len)
        *hl_array_push (self->stacks, Stack)
            = (Stack){ self->keeps_details ? track->thread : HL_NONE, node };
      cost = &g_array_index (self->stacks, Stack, index).cost;
      *cost = hl_cost_add (*cost, hl_sample_group_get_cost (group, self->price));
    }
}

static void
write_stack (const Writer *self, const Stack *stack, GPtrArray *path, FILE *stream)
{
  g_ptr_array_set_size (path, 0);
  for (guint32 node = stack->node; node < self->nodes.size; node = self->nodes.keys[node].parent)
    g_ptr_array_add (
        path, (gpointer)hl_string_table_get (self->texts, self->nodes.keys[node].first, NULL));
  if (stack->thread != HL_NONE
      && !g_str_equal (self->profile->threads[stack->thread].name, "[unknown]"))
    g_ptr_array_add (path, (gpointer)self->profile->threads[stack->thread].name);

  g_string_truncate (self->text, 0);
  for (guint i = path->len; i-- > 0;)
    {
      hl_string_append (self->text, path->pdata[i], strlen (path->pdata[i]));
      hl_string_append (self->text, i > 0 ? ";" : " ", 1);
    }
  hl_string_append_number (self->text, stack->cost, 10);
  hl_string_append (self->text, "\n", 1);
  fwrite (self->text->str, 1, self->text->len, stream);
}

void
hl_write_folded (const HlProfile *profile,
                 const HlWriteFilter *filter,
                 const HlEvent *event,
                 const char *const *names,
                 FILE *stream)
{
  g_autoptr (HlStringTable) texts = hl_string_table_new ();
  g_autoptr (GArray) spelled = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) stacks = g_array_new (FALSE, FALSE, sizeof (Stack));
  g_autofree guint32 *stack_of = g_new0 (guint32, (gsize)profile->n_frames + 1);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GPtrArray) path = g_ptr_array_new ();
  g_autofree guint32 *node_of = g_new0 (guint32, (gsize)profile->n_frames + 1);
  g_autofree guint8 *is_shown = g_new0 (guint8, (gsize)profile->n_frames + 1);
  Writer self = { profile,
                  hl_profile_has (profile, HL_HAS_FOLDED_NAMES),
                  texts,
                  .node_of = node_of,
                  .spelled = spelled,
                  .stacks = stacks,
                  .stack_of = stack_of,
                  .text = text };

  /* A stack that is left out altogether goes by its root, so that no cost is lost. */
  for (guint32 i = 0; i < profile->n_frames; i++)
    {
      const HlFrame *frame = &profile->frames[i];
      gboolean has_parent = frame->caller != HL_NONE && is_shown[frame->caller];

      is_shown[i] = has_parent || names[i] != NULL;
      if (names[i] != NULL || frame->caller == HL_NONE)
        node_of[i] = add_node (&self, has_parent ? node_of[frame->caller] : HL_NONE, frame,
                               names[i] ?: profile->functions[frame->function].name);
      else
        node_of[i] = node_of[frame->caller];
    }

  for (guint32 i = 0; i < profile->n_tracks; i++)
    if (filter->tracks == NULL || filter->tracks[i])
      {
        self.price = hl_profile_get_sample_price (profile, &profile->tracks[i], event);
        hl_profile_foreach_priced_group (profile, event, &profile->tracks[i], filter->from,
                                         filter->to, FALSE, add_groups, &self);
      }
  for (guint i = 0; i < stacks->len && !ferror (stream); i++)
    if (g_array_index (stacks, Stack, i).cost > 0)
      write_stack (&self, &g_array_index (stacks, Stack, i), path, stream);

  hl_index_table_clear (&self.spellings);
  hl_tree_table_clear (&self.nodes);
  hl_index_table_clear (&self.threaded);
}
