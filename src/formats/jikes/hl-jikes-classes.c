#include "formats/jikes/hl-jikes-classes.h"

#include <glib/gi18n.h>

#include "formats/jikes/hl-bytecode.h"
#include "formats/jikes/hl-classpath.h"

#define MAX_WARNINGS 10

typedef struct
{
  HlJikesCounts *counts;
  HlBuilder *builder;
  GArray *first_methods; /* by class */
  guint32 *next_methods; /* of the same class; HL_NONE ends the list */
  guint n_warnings;
  gboolean found_any;

  const HlMethodBody *body; /* the method being matched */
  guint32 method;
} Matcher;

/* Gives a site its targets if the instruction is the branch that was counted there. */
static void
match_branch (const HlBytecodeBranch *branch, gpointer data)
{
  Matcher *self = data;
  HlJikesSite *site = hl_jikes_counts_find_branch (self->counts, self->method, branch->bci);
  HlJikesSiteKind kind = branch->is_switch                  ? HL_JIKES_SWITCH
                         : branch->targets[0] < branch->bci ? HL_JIKES_BACKWARD
                                                            : HL_JIKES_FORWARD;

  if (site == NULL || site->kind != kind
      || (branch->is_switch && site->n_counters != branch->n_targets))
    return;

  site->first_target = self->counts->targets->len;
  for (guint32 i = 0; i < branch->n_targets; i++)
    {
      HlJikesTarget target
          = { branch->targets[i], hl_method_body_get_line (self->body, branch->targets[i]) };

      g_array_append_val (self->counts->targets, target);
    }
}

static void
add_step (guint32 bci, guint32 size, guint32 target, gboolean ends, gpointer data)
{
  Matcher *self = data;

  g_array_append_vals (self->counts->bytecode,
                       &(HlBytecode){ self->method, bci, size,
                                      hl_method_body_get_line (self->body, bci), target, ends },
                       1);
}

/* FALSE, with nothing filled in, if the counts are of other code. */
static gboolean
match_method (Matcher *self, guint32 index, const HlClassFile *class_file)
{
  HlJikesMethod *method = hl_jikes_counts_get_method (self->counts, index);
  g_autoptr (HlMethodBody) body = hl_class_file_read_method (class_file, &method->name);
  gboolean fits = TRUE;
  HlJikesSite *site;

  if (body == NULL)
    return FALSE;

  self->body = body;
  self->method = index;
  hl_bytecode_foreach_branch (body->code, body->length, match_branch, self);

  for (guint32 i = method->first_site; i != HL_NONE; i = site->next)
    {
      site = hl_jikes_counts_get_site (self->counts, i);
      fits &= site->kind == HL_JIKES_CALL || site->first_target != HL_NONE;
    }

  for (guint32 i = method->first_site; i != HL_NONE; i = site->next)
    {
      site = hl_jikes_counts_get_site (self->counts, i);
      if (fits)
        site->line = hl_method_body_get_line (body, site->bci);
      else
        site->first_target = HL_NONE;
    }
  if (fits)
    hl_bytecode_foreach_step (body->code, body->length, add_step, self);
  method->line = fits ? hl_method_body_get_line (body, 0) : 0;
  return fits;
}

static void
on_found (guint32 class_index, const HlClassFile *class_file, const char *origin, gpointer data)
{
  Matcher *self = data;
  g_autofree char *source = hl_class_file_get_source_path (class_file);
  guint32 file = source != NULL ? hl_builder_intern (self->builder, source, -1) : HL_NONE;

  self->found_any = TRUE;
  for (guint32 i = g_array_index (self->first_methods, guint32, class_index); i != HL_NONE;
       i = self->next_methods[i])
    {
      HlJikesMethod *method = hl_jikes_counts_get_method (self->counts, i);

      method->file = file;
      if (!match_method (self, i, class_file) && self->n_warnings++ < MAX_WARNINGS)
        {
          g_autofree char *name = hl_java_method_name_format (&method->name);

          hl_builder_warn (self->builder,
                           /* Translators: a class file and a method. */
                           _ ("%s: the counts of “%s” are of another version of this class, so the "
                              "method has no lines"),
                           origin, name);
        }
    }
}

static void
on_opened (const char *path, gpointer data)
{
  hl_builder_add_path (((Matcher *)data)->builder, path);
}

static void
on_failed (const char *origin, const char *reason, gpointer data)
{
  Matcher *self = data;

  if (self->n_warnings++ < MAX_WARNINGS)
    /* Translators: a file, and the reason. */
    hl_builder_warn (self->builder, _ ("%s: skipped on the classpath: %s"), origin, reason);
}

static HlStringTable *
group_by_class (Matcher *self)
{
  HlStringTable *classes = hl_string_table_new ();
  const guint32 none = HL_NONE;

  for (guint32 i = self->counts->methods->len; i-- > 0;)
    {
      const HlJikesMethod *method = hl_jikes_counts_get_method (self->counts, i);
      HlJavaText name = hl_java_method_name_get_class (&method->name);
      guint32 index;

      if (!method->is_counted || name.length == 0)
        continue;

      index = hl_string_table_intern (classes, name.start, name.length);
      if (index == self->first_methods->len)
        g_array_append_val (self->first_methods, none);
      self->next_methods[i] = g_array_index (self->first_methods, guint32, index);
      g_array_index (self->first_methods, guint32, index) = i;
    }
  return classes;
}

gboolean
hl_jikes_apply_classes (HlJikesCounts *counts, HlReader *reader)
{
  g_autoptr (GArray) first_methods = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint32 *next_methods = g_new (guint32, counts->methods->len);
  Matcher matcher = { counts, hl_reader_get_builder (reader), first_methods, next_methods };
  g_autoptr (HlStringTable) classes = group_by_class (&matcher);
  HlClassSearch search
      = { classes, on_found, on_opened, on_failed, &matcher, hl_reader_get_cancellable (reader) };
  g_auto (GStrv) classpath = hl_reader_list_side_files (reader);

  hl_classpath_search (classpath, &search);

  if (matcher.n_warnings > MAX_WARNINGS)
    hl_builder_warn (matcher.builder,
                     ngettext ("The classpath has %u more problem.",
                               "The classpath has %u more problems.",
                               matcher.n_warnings - MAX_WARNINGS),
                     matcher.n_warnings - MAX_WARNINGS);
  return matcher.found_any;
}
