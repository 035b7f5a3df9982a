#include "charts/flow/hl-flow-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/hl-index-table.h"
#include "base/hl-plain-text.h"
#include "report/branches/hl-branch-words.h"
#include "report/hl-format.h"

#define TEXT_SIZE 0.82
#define MAX_SOURCE_LINES 4
#define MAX_INSTRUCTIONS 8
#define MAX_CHARACTERS 44
#define MARGIN 6.0
#define MAX_WIDTH_TO_HEIGHT 3
#define NARROW_WIDTH 1000

typedef struct
{
  const HlStep *step; /* the first */
  double cost;
} Line;

static const HlBlockNode *
get_node (const HlFlowLayout *self, guint node)
{
  return &g_array_index (self->graph.nodes, HlBlockNode, node);
}

PangoLayout *
hl_flow_layout_new_text (const HlFlowLayout *self, gboolean is_code)
{
  PangoLayout *layout = hl_label_style_new_layout (&self->style, TEXT_SIZE, FALSE);
  g_autoptr (PangoFontDescription) font
      = pango_font_description_copy (pango_layout_get_font_description (layout));

  if (is_code)
    pango_font_description_set_family (font, "Monospace");
  pango_layout_set_font_description (layout, font);
  return layout;
}

static int
compare_costs (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Line *)b)->cost, ((const Line *)a)->cost);
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Line *)a)->step, ((const Line *)b)->step);
}

/* The block's source lines or instructions, the costliest first. */
static GArray *
list_lines (const HlBlocks *blocks, const HlBlock *block, gboolean by_address)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_auto (HlIndexTable) index = { 0 };

  for (guint32 i = block->first_step; i < block->first_step + block->n_steps; i++)
    {
      const HlStep *step = &g_array_index (blocks->steps, HlStep, i);
      guint32 at = by_address
                       ? lines->len
                       : hl_index_table_intern (
                           &index, step->place.file != NULL ? g_str_hash (step->place.file) : 0,
                           step->place.line);

      if (at == lines->len)
        g_array_append_vals (lines, &(Line){ step }, 1);
      g_array_index (lines, Line, at).cost += (double)step->self + (double)step->calls;
    }
  g_array_sort (lines, compare_costs);
  return lines;
}

static char *
write_line (const HlBlocks *blocks, HlSources *sources, const HlStep *step, gboolean by_address)
{
  const HlFunction *function = &blocks->projection->functions[blocks->code->function];
  const HlPlace *place = &step->place;
  const char *source = hl_sources_get_line (sources, place->file, place->line);
  g_autofree char *text = NULL;
  char *line;

  if (by_address || place->line == 0)
    text = step->instruction != NULL && step->instruction->text != NULL
               ? g_strdup (step->instruction->text)
               : hl_format_address (blocks->projection->profile, place->address);
  else if (source != NULL && g_strcmp0 (place->file, function->home ?: function->file) == 0)
    text = g_strdup_printf ("%u  %s", place->line, source + strspn (source, " \t"));
  else
    text = g_strdup_printf ("%s:%u  %s", hl_path_get_base (place->file ?: ""), place->line,
                            source != NULL ? source + strspn (source, " \t") : "");

  line = g_strchomp (hl_plain_line (g_strdelimit (text, "\t", ' ')));
  if (g_utf8_strlen (line, -1) > MAX_CHARACTERS + 2)
    memcpy (g_utf8_offset_to_pointer (line, MAX_CHARACTERS - 1), "…", sizeof "…");
  return line;
}

static char *
write_heading (const HlFlowLayout *self, const HlBlockNode *node)
{
  const HlBlocks *blocks = self->blocks;
  const HlBlock *block = hl_blocks_get (blocks, node->block);
  g_autofree char *cost = hl_format_value (
      blocks->projection, hl_cost_add (node->self, node->calls), self->style.percent);
  g_autofree char *runs = blocks->has_runs ? hl_format_runs (block->executed) : NULL;
  GString *text = g_string_new (NULL);

  if (node->is_cold)
    {
      g_string_printf (text, ngettext ("%u cold block", "%u cold blocks", node->n_blocks),
                       node->n_blocks);
      if (node->self > 0 || node->calls > 0)
        g_string_append_printf (text, " · %s", cost);
    }
  else
    {
      g_autofree char *address = hl_format_address (blocks->projection->profile, block->address);

      g_string_printf (text, "%s · ", cost);
      if (runs != NULL)
        g_string_append_printf (text, "%s× · ", runs);
      g_string_append (text, address);
    }
  return g_string_free (text, FALSE);
}

static void
fill_box (HlFlowLayout *self, guint index, HlSources *sources, gboolean machine_code)
{
  const HlBlockNode *node = get_node (self, index);
  const HlBlock *block = hl_blocks_get (self->blocks, node->block);
  gboolean by_address
      = machine_code
        || g_array_index (self->blocks->steps, HlStep, block->first_step).place.line == 0;
  g_autoptr (GArray) lines = list_lines (self->blocks, block, by_address);
  guint n_lines = lines->len;
  HlFlowBox *box = &self->boxes[index];

  box->heading = write_heading (self, node);
  box->lines = g_ptr_array_new_with_free_func (g_free);
  box->place = g_array_index (lines, Line, 0).step->place;
  if (node->is_cold)
    return;
  g_array_sort (
      g_array_set_size (lines, MIN (n_lines, by_address ? MAX_INSTRUCTIONS : MAX_SOURCE_LINES)),
      compare_steps);
  for (guint i = 0; i < lines->len; i++)
    g_ptr_array_add (box->lines, write_line (self->blocks, sources,
                                             g_array_index (lines, Line, i).step, by_address));
  if (lines->len < n_lines)
    g_ptr_array_add (box->lines, g_strdup_printf ("… +%u", n_lines - lines->len));
}

/* A decision's edges carry their shares, and the one that jumps the misses too. */
static char *
label_link (const HlFlowLayout *self, const HlBlockLink *link)
{
  const HlBlockNode *from = get_node (self, link->from);
  const HlBlock *block = hl_blocks_get (self->blocks, from->block);
  GString *text = g_string_new (link->closes_loop ? "↺ " : "");

  if (self->blocks->has_counts)
    {
      g_autofree char *count = hl_format_runs (link->count);
      g_autofree char *share = hl_format_share (hl_share (link->count, block->executed));
      const HlBranch *branch = from->is_cold ? NULL : block->branch;

      g_string_append_printf (text, "%s×", count);
      if (!from->is_cold && link->count < block->executed)
        g_string_append_printf (text, " · %s", share);
      if (branch != NULL && (branch->flags & HL_BRANCH_HAS_MISSES)
          && branch->mispredicted * 100 >= branch->executed && branch->executed > 0
          && branch->taken.target.address
                 == hl_blocks_get (self->blocks, get_node (self, link->to)->block)->address)
        {
          g_autofree char *misses
              = hl_format_share (hl_share (branch->mispredicted, branch->executed));

          /* Translators: the share of a branch's runs that were mispredicted. */
          g_string_append_printf (g_string_append_c (text, '\n'), _ ("%s missed"), misses);
        }
    }
  return g_strchomp (g_string_free (text, FALSE));
}

static void
measure (HlFlowLayout *self, gboolean machine_code)
{
  const HlProjection *projection = self->blocks->projection;
  g_autoptr (HlSources) sources = hl_sources_new (projection, projection->view_options.files);
  g_autoptr (PangoLayout) code = hl_flow_layout_new_text (self, TRUE);
  g_autoptr (PangoLayout) figures = hl_flow_layout_new_text (self, FALSE);

  self->line_height = ceil (hl_draw_get_line_height (figures));
  for (guint i = 0; i < self->graph.nodes->len; i++)
    {
      HlFlowBox *box = &self->boxes[i];
      HlCost cost = hl_cost_add (get_node (self, i)->self, get_node (self, i)->calls);
      double width;

      fill_box (self, i, sources, machine_code);
      width = hl_draw_measure_text (figures, box->heading);
      for (guint j = 0; j < box->lines->len; j++)
        width = MAX (width, hl_draw_measure_text (code, box->lines->pdata[j]));
      box->box.width = ceil (width + 2 * HL_FLOW_PADDING + 1);
      box->box.height = (box->lines->len + 1) * self->line_height + (box->lines->len > 0 ? 6 : 2);
      if (cost > self->most && !get_node (self, i)->is_cold)
        {
          self->most = cost;
          self->hottest = i;
        }
    }
  for (guint i = 0; i < self->graph.links->len; i++)
    {
      HlEdgeShape *shape = &self->edges[i];
      g_autofree char *label
          = label_link (self, &g_array_index (self->graph.links, HlBlockLink, i));

      *shape = (HlEdgeShape){ g_array_new (FALSE, FALSE, sizeof (HlPoint)),
                              g_strsplit (label, "\n", -1),
                              { 0, 0, 2, 2 } };
      for (char **line = shape->label; *line != NULL; line++)
        {
          shape->label_box.width = MAX (
              shape->label_box.width, hl_draw_measure_text (figures, *line) + 3 * HL_FLOW_PADDING);
          shape->label_box.height += self->line_height;
        }
    }
}

static gboolean
place (HlFlowLayout *self, GCancellable *cancellable, GError **error)
{
  const GArray *links = self->graph.links;
  guint n_nodes = self->graph.nodes->len;
  g_autoptr (HlDot) dot = hl_dot_new ();
  cairo_rectangle_t no_groups;
  g_auto (HlPlacement) placement
      = { g_new0 (HlPlacedNode, n_nodes), g_new0 (HlPlacedEdge, links->len), &no_groups, n_nodes,
          links->len };

  for (guint i = 0; i < n_nodes; i++)
    placement.nodes[i] = (HlPlacedNode){ &self->boxes[i].box, HL_NONE };
  for (guint i = 0; i < links->len; i++)
    {
      const HlBlockLink *link = &g_array_index (links, HlBlockLink, i);
      double share = hl_share (link->count, g_array_index (links, HlBlockLink, 0).count);

      placement.edges[i]
          = (HlPlacedEdge){ link->from, link->to, link->closes_loop,
                            link->closes_loop ? 1 : 2 + (int)(12 * share), &self->edges[i] };
    }
  if (!hl_placement_run (&placement, dot, cancellable, error))
    return FALSE;
  self->size = hl_placement_crop (&placement, MARGIN);
  if (self->size.x < MAX_WIDTH_TO_HEIGHT * self->size.y || self->size.x < NARROW_WIDTH)
    return TRUE;

  /* The arms of a switch are better read as a column. */
  placement.is_sideways = TRUE;
  if (!hl_placement_run (&placement, dot, cancellable, error))
    return FALSE;
  self->size = hl_placement_crop (&placement, MARGIN);
  return TRUE;
}

HlFlowLayout *
hl_flow_layout_new (HlProjection *projection,
                    const HlFlowOptions *options,
                    const HlLabelStyle *style,
                    GCancellable *cancellable,
                    GError **error)
{
  HlBlocks *blocks = hl_blocks_new (projection, options->function, cancellable, error);
  g_autoptr (HlFlowLayout) self = NULL;

  if (blocks == NULL)
    return NULL;
  self = g_atomic_rc_box_new0 (HlFlowLayout);
  self->blocks = blocks;
  hl_label_style_copy (&self->style, style);
  hl_block_graph_init (&self->graph, blocks, MIN (options->n_blocks, HL_FLOW_MAX_BLOCKS));
  self->boxes = g_new0 (HlFlowBox, self->graph.nodes->len);
  self->edges = g_new0 (HlEdgeShape, self->graph.links->len + 1);
  measure (self, options->machine_code);
  return place (self, cancellable, error) ? g_steal_pointer (&self) : NULL;
}

HlFlowLayout *
hl_flow_layout_ref (HlFlowLayout *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_layout (gpointer data)
{
  HlFlowLayout *self = data;

  for (guint i = 0; i < self->graph.nodes->len; i++)
    {
      g_free (self->boxes[i].heading);
      g_ptr_array_unref (self->boxes[i].lines);
    }
  for (guint i = 0; i < self->graph.links->len; i++)
    {
      g_array_unref (self->edges[i].points);
      g_strfreev (self->edges[i].label);
    }
  g_free (self->boxes);
  g_free (self->edges);
  hl_block_graph_clear (&self->graph);
  hl_label_style_clear (&self->style);
  hl_blocks_free (self->blocks);
}

void
hl_flow_layout_unref (HlFlowLayout *self)
{
  g_atomic_rc_box_release_full (self, clear_layout);
}

char *
hl_flow_layout_describe (const HlFlowLayout *self, guint index)
{
  const HlBlockNode *node = get_node (self, index);
  const HlFlowBox *box = &self->boxes[index];
  const HlEvent *event = self->blocks->projection->event;
  g_autofree char *own = hl_format_cost_long (event, node->self);
  g_autofree char *calls = hl_format_cost_long (event, node->calls);
  GString *text = g_string_append_c (g_string_new (box->heading), '\n');

  /* Translators: what a block of instructions costs itself, and what its calls cost. */
  g_string_append_printf (text, _ ("Self: %s\nIn calls: %s"), own, calls);
  for (guint i = 0; i < box->lines->len; i++)
    g_string_append_printf (text, "\n%s", (char *)box->lines->pdata[i]);
  for (guint i = 0; i < self->graph.links->len; i++)
    {
      const HlBlockLink *link = &g_array_index (self->graph.links, HlBlockLink, i);
      g_autofree char *address = NULL;
      g_autofree char *label = NULL;

      if (link->from != index)
        continue;
      address = hl_format_address (
          self->blocks->projection->profile,
          hl_blocks_get (self->blocks, get_node (self, link->to)->block)->address);
      label = g_strjoinv (" · ", self->edges[i].label);
      g_string_append_printf (text, "\n→ %s  %s", address, label);
    }
  return g_string_free (text, FALSE);
}

char *
hl_flow_layout_get_note (const HlFlowLayout *self)
{
  const HlBlockGraph *graph = &self->graph;
  g_autofree char *cost
      = hl_format_value (self->blocks->projection, graph->cost_left_out, self->style.percent);
  GString *text = g_string_new (NULL);

  if (graph->n_blocks_left_out > 0)
    g_string_append_printf (text,
                            ngettext ("%u cold block with %s is left out.",
                                      "%u cold blocks with %s are left out.",
                                      graph->n_blocks_left_out),
                            graph->n_blocks_left_out, cost);
  g_string_append_printf (
      text, "%s%s", text->len > 0 ? "\n" : "",
      self->blocks->has_counts
          ? _ ("Edges are as wide as their counts, and ↺ closes a loop.")
          : _ ("Edges come from the machine code and have no counts; ↺ closes a loop."));
  if (self->blocks->has_nested_calls)
    g_string_append_printf (text, "\n%s", _ ("Blocks lack the cost of recursive calls."));
  if (graph->n_links_left_out > 0)
    g_string_append_printf (text, "\n%s", _ ("The rarest edges are left out."));
  if (self->blocks->projection->base != NULL)
    g_string_append_printf (text, "\n%s", _ ("Only the newer run is shown."));
  return g_string_free (text, FALSE);
}

void
hl_flow_layout_get_legend (const HlFlowLayout *self, HlLegend *legend)
{
  *legend
      = (HlLegend){ g_strdup (_ ("Cost with calls")), hl_format_count (0),
                    hl_format_value (self->blocks->projection, self->most, self->style.percent) };
}
