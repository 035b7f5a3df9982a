#include "formats/remarks/hl-build-log.h"

#include "base/hl-index-table.h"
#include "base/hl-text.h"
#include "binary/hl-demangle.h"
#include "formats/input/hl-input.h"
#include "formats/remarks/hl-remark-line.h"

/* In bytes. */
#define LONGEST_TEXT 400
#define LONGEST_LINE 16384
#define SYMBOL_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$."

typedef struct
{
  HlBuildLog *log;
  GHashTable *files;  /* by the folder and the path as written */
  GPtrArray *folders; /* those that the build has entered and not left */
  GString *scratch;
  HlIndexTable seen;

  /* GCC gives the reason on the line after this loop's. */
  HlRemarkedFile *loop_file;
  guint32 loop_line;
  gboolean names_loops; /* so a reason without its loop is about straight code */
} Parser;

static void
file_free (gpointer data)
{
  HlRemarkedFile *file = data;

  g_free (file->path);
  g_free (file->guess);
  g_array_unref (file->remarks);
  g_free (file);
}

static void
strip_colors (char *line)
{
  char *to = strchr (line, '\033');

  if (to == NULL)
    return;
  for (const char *from = to; *from != '\0';)
    if (from[0] == '\033' && from[1] == '[')
      {
        from += 2 + strspn (from + 2, G_CSET_DIGITS ";");
        from += *from != '\0';
      }
    else
      *to++ = *from++;
  *to = '\0';
}

/* As make and ninja tell of them. */
static gboolean
follow_folder (Parser *self, const char *line)
{
  const char *start = strstr (line, ": Entering directory ");

  if (strstr (line, ": Leaving directory ") != NULL && self->folders->len > 0)
    g_ptr_array_remove_index (self->folders, self->folders->len - 1);
  if (start == NULL || strlen (start += strlen (": Entering directory ")) < 2)
    return FALSE;
  g_ptr_array_add (self->folders, g_strndup (start + 1, strlen (start) - 2));
  return TRUE;
}

static HlRemarkedFile *
get_file (Parser *self, const char *written)
{
  const char *folder = self->folders->len > 0 ? self->folders->pdata[self->folders->len - 1] : "";
  gboolean is_relative = *written != '/';
  g_autofree char *valid = NULL;
  g_autofree char *plain = NULL;
  HlRemarkedFile *file;

  g_string_append (g_string_append_c (g_string_assign (self->scratch, folder), '\n'), written);
  file = g_hash_table_lookup (self->files, self->scratch->str);
  if (file != NULL)
    return file;

  valid = hl_text_make_valid (written, -1);
  plain = g_canonicalize_filename (valid, "/");
  file = g_new (HlRemarkedFile, 1);
  *file = (HlRemarkedFile){
    g_strdup (plain + is_relative),
    is_relative && *folder == '/' ? g_canonicalize_filename (valid, folder) : NULL,
    g_array_new (FALSE, FALSE, sizeof (HlRemark)),
  };
  g_hash_table_insert (self->files, g_strdup (self->scratch->str), file);
  g_ptr_array_add (self->log->files, file);
  return file;
}

static void
append_demangled (GString *out, const char *text)
{
  while (*text != '\0' && out->len <= LONGEST_TEXT)
    {
      gsize length = MAX (strspn (text, SYMBOL_CHARACTERS), 1);
      g_autofree char *symbol
          = text[0] == '_' && (text[1] == 'Z' || text[1] == 'R') ? g_strndup (text, length) : NULL;
      g_autofree char *name = symbol != NULL ? hl_demangle (symbol) : NULL;

      g_string_append_len (out, name ?: text, name != NULL ? -1 : (gssize)length);
      text += length;
    }
}

static guint32
intern_text (Parser *self, const char *text)
{
  GString *out = g_string_truncate (self->scratch, 0);
  g_autofree char *valid = NULL;

  append_demangled (out, text);
  if (out->len > LONGEST_TEXT)
    {
      const char *last = g_utf8_find_prev_char (out->str, out->str + LONGEST_TEXT);

      g_string_append (g_string_truncate (out, last != NULL ? last - out->str : 0), "…");
    }
  valid = hl_text_make_valid (out->str, (gssize)out->len);
  hl_text_append_printable (g_string_truncate (out, 0), valid);
  return hl_string_table_intern (self->log->texts, out->str, out->len);
}

static void
add_line (Parser *self, char *line)
{
  HlRemarkedFile *loop_file = g_steal_pointer (&self->loop_file), *file;
  guint32 n_seen = self->seen.size, text;
  HlRemarkLine parsed;
  HlRemark *remark = &parsed.remark;

  strip_colors (line);
  if (follow_folder (self, line) || !hl_remark_line_parse (line, &parsed) || *remark->text == '\0')
    return;
  file = get_file (self, parsed.file);
  if (remark->kind == HL_REMARK_SCALAR && g_str_has_prefix (remark->text, "couldn't"))
    {
      self->loop_file = file;
      self->loop_line = remark->line;
      self->names_loops = TRUE;
    }
  else if (loop_file != NULL
           && (remark->kind == HL_REMARK_MISSED || remark->kind == HL_REMARK_SCALAR_REASON))
    {
      remark->kind = HL_REMARK_SCALAR_REASON;
      /* It may name a line of an inlined function, or the head of the loop's own. */
      if (file != loop_file || remark->line < self->loop_line)
        {
          file = loop_file;
          remark->line = self->loop_line;
        }
    }
  else if (parsed.is_idle
           || (self->names_loops && g_str_has_prefix (remark->text, "not vectorized")))
    return;

  text = intern_text (self, remark->text);
  remark->text = hl_string_table_get (self->log->texts, text, NULL);
  if (hl_index_table_intern (&self->seen, (guintptr)file, hl_pair (remark->line, text)) == n_seen)
    g_array_append_val (file->remarks, *remark);
}

HlBuildLog *
hl_build_log_read (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (HlInput) input = hl_input_open (path, cancellable, error);
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) scratch = g_string_new (NULL);
  Parser parser = { NULL, files, folders, scratch };
  HlBuildLog *log;
  gsize length;
  char *line;

  if (input == NULL)
    return NULL;
  parser.log = log = g_new (HlBuildLog, 1);
  *log = (HlBuildLog){ g_ptr_array_new_with_free_func (file_free), NULL, hl_string_table_new () };
  /* A NUL shows that it is no text, which may be huge. */
  while (hl_input_next_line (input, &line, &length) && strlen (line) == length)
    if (length <= LONGEST_LINE)
      add_line (&parser, line);
  hl_index_table_clear (&parser.seen);

  log->damage = g_strdup (hl_input_get_damage (input));
  for (guint i = 0; i < log->files->len; i++)
    g_array_sort (((HlRemarkedFile *)log->files->pdata[i])->remarks, hl_remark_compare);
  return log;
}

void
hl_build_log_free (HlBuildLog *self)
{
  g_ptr_array_unref (self->files);
  hl_string_table_free (self->texts);
  g_free (self->damage);
  g_free (self);
}
