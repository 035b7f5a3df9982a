#include "model/hl-recipe.h"

#include "base/hl-strv.h"

HlRecipe *
hl_recipe_copy (const HlRecipe *self)
{
  HlRecipe *copy = g_new0 (HlRecipe, 1);

  copy->paths = g_strdupv (self->paths);
  copy->options.side_files = g_strdupv (self->options.side_files);
  copy->options.formulas = g_strdupv (self->options.formulas);
  copy->options.source_dirs = g_strdupv (self->options.source_dirs);
  copy->source_dirs = g_strdupv (self->source_dirs);
  copy->build_logs = g_strdupv (self->build_logs);
  copy->options.are_repeats = self->options.are_repeats;
  copy->takes_base = self->takes_base;
  copy->skips_stacks = self->skips_stacks;
  return copy;
}

void
hl_recipe_free (HlRecipe *self)
{
  g_strfreev (self->paths);
  g_strfreev (self->options.side_files);
  g_strfreev (self->options.formulas);
  g_strfreev (self->options.source_dirs);
  g_strfreev (self->source_dirs);
  g_strfreev (self->build_logs);
  g_free (self);
}

void
hl_recipe_add (HlRecipe *self, const HlRecipe *more)
{
  hl_strv_add (&self->paths, (const char *const *)more->paths);
  hl_strv_add (&self->options.side_files, (const char *const *)more->options.side_files);
  hl_strv_add (&self->source_dirs, (const char *const *)more->source_dirs);
  hl_strv_add (&self->build_logs, (const char *const *)more->build_logs);
}
