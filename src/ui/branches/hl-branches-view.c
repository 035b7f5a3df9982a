#include "ui/branches/hl-branches-view.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "report/branches/hl-branch-cells.h"
#include "charts/branches/hl-branch-chart.h"
#include "charts/branches/hl-loop-chart.h"
#include "model/hl-job.h"
#include "report/hl-format.h"
#include "ui/branches/hl-branch-list.h"
#include "ui/branches/hl-loop-list.h"
#include "ui/branches/hl-ranking.h"

struct _HlBranchesView
{
  HlView parent_instance;

  GtkStack *stack;
  AdwStatusPage *status;
  HlBranchList *list;
  HlLoopList *loop_list;
  GtkToggleButton *branches_button;
  GtkToggleButton *loops_button;
  GtkWidget *toolbar;
  GtkMenuButton *rank_button;
  GtkLabel *rank_label;
  GtkEditable *search_entry;
  GtkSpinner *spinner;
  GtkLabel *count_label;
  GtkLabel *footnote;

  HlJob job;
  HlRanking *shown; /* may be NULL */
  HlBranchRank rank;
  gboolean reversed;
  gboolean shows_loops;
  HlLoopRank loop_rank;
  gboolean are_loops_reversed;
  gboolean is_stale;
  gboolean was_comparing;
};

enum
{
  PROP_RANK = 1,
  PROP_LOOP_RANK,
  PROP_LOOPS,
};

G_DEFINE_FINAL_TYPE (HlBranchesView, hl_branches_view, HL_TYPE_VIEW)

static void
drop_ranking (HlBranchesView *self)
{
  hl_job_discard (g_steal_pointer (&self->shown), hl_ranking_unref);
}

static void
show_status (HlBranchesView *self, const char *title, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  adw_status_page_set_title (self->status, title);
  adw_status_page_set_description (self->status, markup);
  gtk_stack_set_visible_child_name (self->stack, "empty");
}

static HlLoopStyle
get_loop_style (HlBranchesView *self)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));

  return (HlLoopStyle){ self->shown->rank == HL_LOOP_RANK_NESTED,
                        hl_selection_get_percent (selection),
                        hl_selection_get_short_names (selection) };
}

static void
fill_list (HlBranchesView *self)
{
  HlLoopStyle style = get_loop_style (self);

  if (self->shown->of_loops)
    hl_loop_list_set_rows (self->loop_list, self->shown->loops, self->shown->indexes, &style);
  else
    hl_branch_list_set_rows (self->list, self->shown->branches, self->shown->indexes,
                             style.short_names);
}

static void
set_footnote (HlBranchesView *self, const char *text)
{
  gtk_label_set_text (self->footnote, text);
  gtk_widget_set_visible (GTK_WIDGET (self->footnote), text != NULL);
}

static void
show_ranking (gpointer owner, gpointer result, const GError *error)
{
  HlBranchesView *self = owner;
  const HlRanking *shown = result;
  g_autofree char *number = NULL;
  g_autofree char *count = NULL;
  g_autofree char *explanation = NULL;
  guint n_rows;

  gtk_spinner_stop (self->spinner);
  if (result == NULL)
    return;
  drop_ranking (self);
  self->shown = result;
  fill_list (self);

  n_rows = shown->indexes->len;
  number = hl_format_count (n_rows);
  count = g_strdup_printf (shown->of_loops ? ngettext ("%s loop", "%s loops", n_rows)
                                           : ngettext ("%s branch", "%s branches", n_rows),
                           number);
  explanation = shown->of_loops ? hl_loop_survey_explain (shown->loops)
                                : hl_branch_survey_explain (shown->branches);
  gtk_label_set_text (self->count_label, count);
  set_footnote (self, shown->of_loops && n_rows == 0 ? NULL : explanation);
  if (n_rows > 0)
    gtk_stack_set_visible_child_name (self->stack, shown->of_loops ? "loops" : "list");
  else if (!shown->of_loops)
    show_status (self, _ ("No Such Branches"),
                 _ ("No branch fits the ranking, the search and the filters"));
  else
    show_status (self, _ ("No Loops"),
                 shown->loops->loops->len == 0 && explanation != NULL
                     ? explanation
                     : _ ("No loop fits the search and the filters"));
}

static void
start_ranking (HlBranchesView *self, HlProjection *projection)
{
  static const HlJobKind kind
      = { hl_ranking_complete, show_ranking, hl_ranking_unref, hl_ranking_unref };
  const char *search = gtk_editable_get_text (self->search_entry);
  HlRanking *ranking = hl_ranking_new (projection, self->shown);

  ranking->of_loops = self->shows_loops;
  ranking->rank = self->shows_loops ? self->loop_rank : self->rank;
  ranking->reversed = self->shows_loops ? self->are_loops_reversed : self->reversed;
  ranking->short_names = hl_selection_get_short_names (hl_view_get_selection (HL_VIEW (self)));
  ranking->search = *search != '\0' ? g_strdup (search) : NULL;
  gtk_spinner_start (self->spinner);
  hl_job_start (&self->job, &kind, self, ranking);
}

static gboolean
loop_rank_suits (HlLoopRank rank, const HlProjection *projection)
{
  if (rank >= HL_LOOP_RANK_ENTERED && rank <= HL_LOOP_RANK_EACH)
    return !hl_profile_has (projection->profile, HL_HAS_SAMPLES);
  return rank != HL_LOOP_RANK_CHANGE || projection->base != NULL;
}

static void
choose_ranks (HlBranchesView *self, const HlProjection *projection)
{
  gboolean is_comparing = projection->base != NULL;

  if (is_comparing && !self->was_comparing)
    g_object_set (self, "rank", HL_RANK_CHANGE, "loop-rank", HL_LOOP_RANK_CHANGE, NULL);
  if (!hl_branch_rank_suits (self->rank, projection))
    g_object_set (self, "rank", HL_RANK_EXECUTED, NULL);
  if (!loop_rank_suits (self->loop_rank, projection))
    g_object_set (self, "loop-rank", HL_LOOP_RANK_NESTED, NULL);
  self->was_comparing = is_comparing;
}

static void
update_rank_button (HlBranchesView *self, const HlProjection *projection)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint rank = 0; rank <= (self->shows_loops ? HL_LOOP_RANK_REMARK : HL_RANK_PLACE); rank++)
    {
      g_autofree char *action
          = g_strdup_printf ("branches.%s(%u)", self->shows_loops ? "loop-rank" : "rank", rank);

      if (self->shows_loops && loop_rank_suits (rank, projection))
        g_menu_append (menu, hl_loop_rank_get_title (rank), action);
      else if (!self->shows_loops && hl_branch_rank_suits (rank, projection))
        g_menu_append (menu, hl_branch_rank_get_title (rank), action);
    }
  gtk_menu_button_set_menu_model (self->rank_button, G_MENU_MODEL (menu));
  gtk_label_set_text (self->rank_label, self->shows_loops ? hl_loop_rank_get_title (self->loop_rank)
                                                          : hl_branch_rank_get_title (self->rank));
}

static void
hl_branches_view_clear (HlView *view)
{
  HlBranchesView *self = HL_BRANCHES_VIEW (view);

  hl_job_cancel (&self->job);
  gtk_spinner_stop (self->spinner);
  hl_branch_list_set_rows (self->list, NULL, NULL, FALSE);
  hl_loop_list_set_rows (self->loop_list, NULL, NULL, &(HlLoopStyle){ 0 });
  drop_ranking (self);
}

static gboolean
hl_branches_view_suits (const HlProfile *profile)
{
  return hl_profile_has (profile, HL_HAS_BRANCHES) || hl_profile_has_loops (profile);
}

static void
hl_branches_view_update (HlView *view, HlChanges changes)
{
  HlBranchesView *self = HL_BRANCHES_VIEW (view);
  HlProjection *projection = hl_view_get_projection (view);
  gboolean has_branches = hl_profile_has (projection->profile, HL_HAS_BRANCHES);
  gboolean has_loops = hl_profile_has_loops (projection->profile);

  gtk_widget_set_visible (self->toolbar, has_branches || has_loops);
  if ((changes & HL_CHANGE_DOCUMENT) && !(has_branches && has_loops))
    g_object_set (self, "loops", has_loops, NULL);

  /* Two surveys of a large program at once would take twice the memory. */
  if (changes & HL_CHANGE_PROJECTION)
    {
      hl_branches_view_clear (view);
      choose_ranks (self, projection);
    }
  if (self->is_stale || (changes & HL_CHANGE_PROJECTION))
    update_rank_button (self, projection);
  if (!has_branches && !self->shows_loops)
    {
      hl_branches_view_clear (view);
      set_footnote (self, NULL);
      gtk_label_set_text (self->count_label, NULL);
      show_status (self, _ ("No Branches Recorded"),
                   hl_profile_get_advice (projection->profile, HL_HAS_BRANCHES));
    }
  else if (self->is_stale || (changes & HL_CHANGE_PROJECTION))
    start_ranking (self, projection);
  else if (self->shown != NULL && (changes & (HL_CHANGE_DISPLAY | HL_CHANGE_STYLE)))
    fill_list (self);
  self->is_stale = FALSE;
}

static void
refresh (HlBranchesView *self)
{
  self->is_stale = TRUE;
  hl_view_queue_update (HL_VIEW (self), 0);
}

static void
set_rank (HlBranchesView *self, HlBranchRank rank, gboolean reversed)
{
  self->rank = rank;
  self->reversed = reversed;
  g_object_notify (G_OBJECT (self), "rank");
  refresh (self);
}

static void
set_loop_rank (HlBranchesView *self, HlLoopRank rank, gboolean reversed)
{
  self->loop_rank = rank;
  self->are_loops_reversed = reversed;
  hl_loop_list_show_rank (self->loop_list, rank, reversed);
  g_object_notify (G_OBJECT (self), "loop-rank");
  refresh (self);
}

static void
on_loops_toggled (HlBranchesView *self, GtkToggleButton *button)
{
  g_object_set (self, "loops", gtk_toggle_button_get_active (button), NULL);
}

static void
on_loop_chosen (HlBranchesView *self, const HlProgramLoop *loop, gboolean in_flow_graph)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));

  if (self->shown->projection == hl_selection_get_projection (selection))
    (in_flow_graph ? hl_selection_reveal_flow : hl_selection_reveal) (selection, loop->function,
                                                                      &loop->place);
}

static void
on_chosen (HlBranchesView *self, const HlBranch *branch)
{
  HlSelection *selection = hl_view_get_selection (HL_VIEW (self));

  if (self->shown->projection == hl_selection_get_projection (selection))
    hl_selection_reveal (selection, branch->function, &branch->place);
}

static void
on_search_stopped (HlBranchesView *self)
{
  gtk_editable_set_text (self->search_entry, "");
  gtk_widget_grab_focus (self->shows_loops ? GTK_WIDGET (self->loop_list)
                                           : GTK_WIDGET (self->list));
}

static void
list_ranks (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_menu_button_popup (HL_BRANCHES_VIEW (widget)->rank_button);
}

static HlChart *
hl_branches_view_create_chart (HlView *view, GError **error)
{
  const HlRanking *shown = HL_BRANCHES_VIEW (view)->shown;
  g_autoptr (PangoFontDescription) font = hl_theme_copy_font (GTK_WIDGET (view));

  if (shown != NULL && shown->of_loops)
    {
      HlLoopStyle style = get_loop_style (HL_BRANCHES_VIEW (view));

      return hl_loop_chart_new (shown->loops, shown->indexes, HL_GRID_CHART_ROWS, &style, font,
                                error);
    }
  if (shown != NULL)
    return hl_branch_chart_new (shown->branches, shown->indexes, shown->rank, HL_GRID_CHART_ROWS,
                                hl_selection_get_short_names (hl_view_get_selection (view)), font,
                                error);
  g_set_error_literal (error, HL_ERROR, HL_ERROR_NO_DATA, _ ("No branches are shown"));
  return NULL;
}

static void
hl_branches_view_find (HlView *view)
{
  gtk_widget_grab_focus (GTK_WIDGET (HL_BRANCHES_VIEW (view)->search_entry));
}

static void
hl_branches_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  HlBranchesView *self = HL_BRANCHES_VIEW (object);

  if (id == PROP_LOOPS)
    g_value_set_boolean (value, self->shows_loops);
  else
    g_value_set_int (value, id == PROP_RANK ? self->rank : self->loop_rank);
}

static void
hl_branches_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  HlBranchesView *self = HL_BRANCHES_VIEW (object);

  if (id == PROP_RANK)
    {
      set_rank (self, g_value_get_int (value), FALSE);
      hl_branch_list_show_rank (self->list, self->rank, FALSE);
    }
  else if (id == PROP_LOOP_RANK)
    set_loop_rank (self, g_value_get_int (value), FALSE);
  else if (self->shows_loops != g_value_get_boolean (value))
    {
      self->shows_loops = !self->shows_loops;
      gtk_toggle_button_set_active (self->shows_loops ? self->loops_button : self->branches_button,
                                    TRUE);
      g_object_notify_by_pspec (object, pspec);
      refresh (self);
    }
}

static void
hl_branches_view_dispose (GObject *object)
{
  HlBranchesView *self = HL_BRANCHES_VIEW (object);

  hl_job_cancel (&self->job);
  drop_ranking (self);
  G_OBJECT_CLASS (hl_branches_view_parent_class)->dispose (object);
}

static void
hl_branches_view_class_init (HlBranchesViewClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  HlViewClass *view_class = HL_VIEW_CLASS (klass);

  object_class->get_property = hl_branches_view_get_property;
  object_class->set_property = hl_branches_view_set_property;
  object_class->dispose = hl_branches_view_dispose;

  view_class->name = "branches";
  view_class->title = N_ ("Branches");
  view_class->icon_name = "heatline-branches-symbolic";
  view_class->role = HL_VIEW_PAGE;
  view_class->position = 4;
  view_class->update = hl_branches_view_update;
  view_class->clear = hl_branches_view_clear;
  view_class->suits = hl_branches_view_suits;
  view_class->create_chart = hl_branches_view_create_chart;
  view_class->find = hl_branches_view_find;

  g_object_class_install_property (
      object_class, PROP_RANK,
      g_param_spec_int ("rank", NULL, NULL, 0, HL_RANK_PLACE, HL_RANK_EXECUTED, flags));
  g_object_class_install_property (object_class, PROP_LOOP_RANK,
                                   g_param_spec_int ("loop-rank", NULL, NULL, 0,
                                                     HL_LOOP_RANK_REMARK, HL_LOOP_RANK_NESTED,
                                                     flags));
  g_object_class_install_property (object_class, PROP_LOOPS,
                                   g_param_spec_boolean ("loops", NULL, NULL, FALSE, flags));
  gtk_widget_class_install_property_action (widget_class, "branches.loops", "loops");
  gtk_widget_class_install_property_action (widget_class, "branches.loop-rank", "loop-rank");
  gtk_widget_class_install_property_action (widget_class, "branches.rank", "rank");
  gtk_widget_class_install_action (widget_class, "branches.list-ranks", NULL, list_ranks);

  g_type_ensure (HL_TYPE_BRANCH_LIST);
  g_type_ensure (HL_TYPE_LOOP_LIST);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/branches/hl-branches-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, stack);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, status);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, list);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, loop_list);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, branches_button);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, loops_button);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, toolbar);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, rank_button);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, rank_label);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, search_entry);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, spinner);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, count_label);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, footnote);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_loop_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_loops_toggled);
  gtk_widget_class_bind_template_callback (widget_class, set_loop_rank);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
  gtk_widget_class_bind_template_callback (widget_class, refresh);
  gtk_widget_class_bind_template_callback (widget_class, set_rank);
}

static void
hl_branches_view_init (HlBranchesView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_object_set (self, "rank", HL_RANK_EXECUTED, NULL);
}
