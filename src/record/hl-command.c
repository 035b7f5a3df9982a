#include "record/hl-command.h"

#include "base/hl-strv.h"
#include "record/hl-profiler.h"

HlCommand *
hl_command_new (const HlRecordPlan *plan, const HlProgram *program, const char *folder)
{
  HlCommand *self = g_new (HlCommand, 1);

  *self = (HlCommand){ plan,
                       program,
                       folder,
                       g_ptr_array_new_with_free_func (g_free),
                       g_ptr_array_new_with_free_func (g_free),
                       hl_record_plan_list_environment (plan),
                       g_strdupv (plan->environment) };
  for (char **word = program->words; plan->pid == 0 && *word != NULL; word++)
    g_ptr_array_add (self->words, g_strdup (*word));
  plan->profiler->make_command (self);
  return self;
}

void
hl_command_free (HlCommand *self)
{
  g_ptr_array_unref (self->before);
  g_ptr_array_unref (self->words);
  g_strfreev (self->environment);
  g_strfreev (self->settings);
  g_free (self);
}

char **
hl_command_list_words (const HlCommand *self)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (guint i = 0; i < self->before->len; i++)
    g_strv_builder_add (words, self->before->pdata[i]);
  for (guint i = 0; i < self->words->len; i++)
    g_strv_builder_add (words, self->words->pdata[i]);
  return g_strv_builder_end (words);
}

void
hl_command_add (HlCommand *self, const char *const *words)
{
  for (; *words != NULL; words++)
    g_ptr_array_add (self->before, g_strdup (*words));
}

void
hl_command_add_printf (HlCommand *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->before, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
hl_command_add_to_interpreter (HlCommand *self, const char *interpreter, const char *const *options)
{
  int at = (int)self->program->first;

  if (self->program->kind == HL_PROGRAM_SCRIPT)
    {
      g_free (self->words->pdata[at]);
      self->words->pdata[at] = g_strdup (self->program->path);
      g_ptr_array_insert (self->words, at, g_strdup (interpreter));
    }
  else if (self->program->kind != HL_PROGRAM_INTERPRETER)
    return;
  for (; *options != NULL; options++)
    g_ptr_array_insert (self->words, ++at, g_strdup (*options));
}

void
hl_command_set (HlCommand *self, const char *name, const char *value, const char *separator)
{
  const char *old = separator != NULL ? g_environ_getenv (self->environment, name) : NULL;
  g_autofree char *whole
      = g_strconcat (value, old != NULL && *old != '\0' ? separator : NULL, old, NULL);

  self->environment = g_environ_setenv (self->environment, name, whole, TRUE);
  self->settings = g_environ_setenv (self->settings, name, whole, TRUE);
}

char *
hl_command_quote (const char *const *words)
{
  GString *text = g_string_new (NULL);

  for (; words != NULL && *words != NULL; words++)
    {
      const char *word = *words;
      gboolean is_plain
          = *word != '\0'
            && word[strspn (word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "%+,-./:=@_")] == '\0';
      g_autofree char *quoted = is_plain ? NULL : g_shell_quote (word);

      g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", quoted ?: word);
    }
  return g_string_free (text, FALSE);
}

static void
append_words (GString *text, const char *before, const char *const *words, const char *after)
{
  g_autofree char *quoted = hl_command_quote (words);

  if (*quoted != '\0')
    g_string_append_printf (text, "%s%s%s", before, quoted, after);
}

char *
hl_command_format (const HlRecordPlan *plan, const HlProgram *program)
{
  g_autoptr (HlCommand) command = hl_command_new (plan, program, NULL);
  g_auto (GStrv) words = hl_command_list_words (command);
  g_autoptr (GString) text = g_string_new (NULL);

  append_words (text, "cd ", HL_STRV (plan->pid == 0 ? plan->folder : NULL), " && ");
  if (plan->build != NULL)
    g_string_append_printf (text, "(%s) && ", plan->build);
  append_words (text, "env ", (const char *const *)command->settings, " ");
  append_words (text, "", (const char *const *)words, "");
  append_words (text, " < ", HL_STRV (plan->input), "");
  append_words (text, " > ", HL_STRV (plan->printed), "");
  return g_utf8_make_valid (text->str, -1);
}
