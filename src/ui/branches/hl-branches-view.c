#include "ui/branches/hl-branches-view.h"

#include <glib/gi18n.h>

#include "base/hl-error.h"
#include "report/branches/hl-branch-cells.h"
#include "charts/branches/hl-branch-chart.h"
#include "model/hl-job.h"
#include "report/hl-format.h"
#include "ui/branches/hl-branch-list.h"
#include "report/hl-search.h"

/* A survey's branches in one order. Until the work is done, what it starts from. */
typedef struct
{
  HlProjection *projection;
  gboolean is_thorough;
  HlBranchSurvey *survey; /* may be NULL before */
  HlBranchRank rank;
  gboolean reversed;
  char *search;
  gboolean short_names;
  GArray *indexes;
} Ranking;

struct _HlBranchesView
{
  HlView parent_instance;

  GtkStack *stack;
  AdwStatusPage *status;
  HlBranchList *list;
  GtkWidget *toolbar;
  GtkMenuButton *rank_button;
  GtkLabel *rank_label;
  GtkEditable *search_entry;
  GtkSpinner *spinner;
  GtkLabel *count_label;
  GtkLabel *footnote;

  HlJob job;
  Ranking *shown; /* may be NULL */
  HlBranchRank rank;
  gboolean reversed;
  gboolean is_stale;
  gboolean was_comparing;
};

enum
{
  PROP_RANK = 1,
};

G_DEFINE_FINAL_TYPE (HlBranchesView, hl_branches_view, HL_TYPE_VIEW)

static void
ranking_clear (gpointer data)
{
  Ranking *ranking = data;

  hl_projection_unref (ranking->projection);
  g_clear_pointer (&ranking->survey, hl_branch_survey_unref);
  g_clear_pointer (&ranking->indexes, g_array_unref);
  g_free (ranking->search);
}

static void
ranking_unref (gpointer ranking)
{
  g_atomic_rc_box_release_full (ranking, ranking_clear);
}

static void
drop_ranking (HlBranchesView *self)
{
  hl_job_discard (g_steal_pointer (&self->shown), ranking_unref);
}

static gpointer
make_ranking (gpointer input, GCancellable *cancellable, GError **error)
{
  Ranking *ranking = input;

  if (ranking->survey == NULL)
    ranking->survey = hl_branch_survey_new (
        ranking->projection, ranking->is_thorough ? ranking->projection->view_options.files : NULL,
        cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  ranking->indexes = hl_branch_survey_rank (ranking->survey, ranking->rank, ranking->reversed);
  if (ranking->search != NULL)
    hl_search_filter_branches (ranking->search, ranking->survey, ranking->short_names,
                               ranking->indexes);
  return g_atomic_rc_box_acquire (ranking);
}

static void
show_status (HlBranchesView *self, const char *title, const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  adw_status_page_set_title (self->status, title);
  adw_status_page_set_description (self->status, markup);
  gtk_stack_set_visible_child_name (self->stack, "empty");
}

static void
fill_list (HlBranchesView *self)
{
  hl_branch_list_set_rows (self->list, self->shown->survey, self->shown->indexes,
                           hl_selection_get_short_names (hl_view_get_selection (HL_VIEW (self))));
}

static void
show_ranking (gpointer owner, gpointer result, const GError *error)
{
  HlBranchesView *self = owner;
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

  n_rows = self->shown->indexes->len;
  number = hl_format_count (n_rows);
  count = g_strdup_printf (ngettext ("%s branch", "%s branches", n_rows), number);
  explanation = hl_branch_survey_explain (self->shown->survey);
  gtk_label_set_text (self->count_label, count);
  gtk_label_set_text (self->footnote, explanation);
  gtk_widget_set_visible (GTK_WIDGET (self->footnote), explanation != NULL);
  if (n_rows > 0)
    gtk_stack_set_visible_child_name (self->stack, "list");
  else
    show_status (self, _ ("No Such Branches"),
                 _ ("No branch fits the ranking, the search and the filters"));
}

static void
start_ranking (HlBranchesView *self, HlProjection *projection)
{
  static const HlJobKind kind = { make_ranking, show_ranking, ranking_unref, ranking_unref };
  const char *search = gtk_editable_get_text (self->search_entry);
  gboolean is_thorough = hl_branch_rank_is_thorough (self->rank);
  Ranking *ranking = g_atomic_rc_box_new0 (Ranking);

  ranking->projection = hl_projection_ref (projection);
  ranking->rank = self->rank;
  ranking->reversed = self->reversed;
  ranking->short_names = hl_selection_get_short_names (hl_view_get_selection (HL_VIEW (self)));
  ranking->search = *search != '\0' ? g_strdup (search) : NULL;
  if (self->shown != NULL && self->shown->projection == projection
      && (self->shown->survey->is_thorough || !is_thorough))
    ranking->survey = hl_branch_survey_ref (self->shown->survey);
  ranking->is_thorough = is_thorough;
  gtk_spinner_start (self->spinner);
  hl_job_start (&self->job, &kind, self, ranking);
}

static void
update_ranks (HlBranchesView *self, const HlProjection *projection)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  gboolean is_comparing = projection->base != NULL;

  if (is_comparing && !self->was_comparing)
    g_object_set (self, "rank", HL_RANK_CHANGE, NULL);
  else if (!hl_branch_rank_suits (self->rank, projection))
    g_object_set (self, "rank", HL_RANK_EXECUTED, NULL);
  self->was_comparing = is_comparing;

  for (HlBranchRank rank = 0; rank <= HL_RANK_PLACE; rank++)
    {
      g_autofree char *action = g_strdup_printf ("branches.rank(%d)", rank);

      if (hl_branch_rank_suits (rank, projection))
        g_menu_append (menu, hl_branch_rank_get_title (rank), action);
    }
  gtk_menu_button_set_menu_model (self->rank_button, G_MENU_MODEL (menu));
}

static void
hl_branches_view_clear (HlView *view)
{
  HlBranchesView *self = HL_BRANCHES_VIEW (view);

  hl_job_cancel (&self->job);
  hl_branch_list_set_rows (self->list, NULL, NULL, FALSE);
  drop_ranking (self);
}

static void
hl_branches_view_update (HlView *view, HlChanges changes)
{
  HlBranchesView *self = HL_BRANCHES_VIEW (view);
  HlProjection *projection = hl_view_get_projection (view);
  gboolean has_branches = hl_profile_has (projection->profile, HL_HAS_BRANCHES);

  gtk_widget_set_visible (self->toolbar, has_branches);
  if (!has_branches)
    {
      hl_branches_view_clear (view);
      gtk_widget_set_visible (GTK_WIDGET (self->footnote), FALSE);
      show_status (self, _ ("No Branches Recorded"),
                   hl_profile_get_advice (projection->profile, HL_HAS_BRANCHES));
      return;
    }

  /* Two surveys of a large program at once would take twice the memory. */
  if (changes & HL_CHANGE_PROJECTION)
    {
      hl_branches_view_clear (view);
      update_ranks (self, projection);
    }
  if (self->is_stale || (changes & HL_CHANGE_PROJECTION))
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
  gtk_label_set_text (self->rank_label, hl_branch_rank_get_title (rank));
  g_object_notify (G_OBJECT (self), "rank");
  refresh (self);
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
  gtk_widget_grab_focus (GTK_WIDGET (self->list));
}

static void
list_ranks (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_menu_button_popup (HL_BRANCHES_VIEW (widget)->rank_button);
}

static gboolean
hl_branches_view_suits (const HlProfile *profile)
{
  return hl_profile_has (profile, HL_HAS_BRANCHES);
}

static HlChart *
hl_branches_view_create_chart (HlView *view, GError **error)
{
  const Ranking *shown = HL_BRANCHES_VIEW (view)->shown;
  g_autoptr (PangoFontDescription) font = hl_theme_copy_font (GTK_WIDGET (view));

  if (shown != NULL)
    return hl_branch_chart_new (shown->survey, shown->indexes, shown->rank, HL_BRANCH_CHART_ROWS,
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
hl_branches_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *view_options)
{
  g_value_set_int (value, HL_BRANCHES_VIEW (object)->rank);
}

static void
hl_branches_view_set_property (GObject *object,
                               guint id,
                               const GValue *value,
                               GParamSpec *view_options)
{
  HlBranchesView *self = HL_BRANCHES_VIEW (object);

  set_rank (self, g_value_get_int (value), FALSE);
  hl_branch_list_show_rank (self->list, self->rank, FALSE);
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
      g_param_spec_int ("rank", NULL, NULL, 0, HL_RANK_PLACE, HL_RANK_EXECUTED,
                        G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_install_property_action (widget_class, "branches.rank", "rank");
  gtk_widget_class_install_action (widget_class, "branches.list-ranks", NULL, list_ranks);

  g_type_ensure (HL_TYPE_BRANCH_LIST);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/io/github/heatline/Heatline/branches/hl-branches-view.ui");
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, stack);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, status);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, list);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, toolbar);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, rank_button);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, rank_label);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, search_entry);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, spinner);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, count_label);
  gtk_widget_class_bind_template_child (widget_class, HlBranchesView, footnote);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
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
