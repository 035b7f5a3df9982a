#include "charts/source/hl-syntax.h"

#include <gtksourceview/gtksource.h>

/* How far before a block highlighting may start, so as to start outside any comment or string. */
#define MAX_LEAD_IN 256

static GtkSourceLanguage *
guess_language (const char *path)
{
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();
  GtkSourceLanguage *language = gtk_source_language_manager_guess_language (languages, path, NULL);

  if (language == NULL && g_str_has_suffix (path, ".krk"))
    return gtk_source_language_manager_get_language (languages, "python3");
  if (language == NULL && (strstr (path, "/c++/") != NULL || g_str_has_suffix (path, ".tcc")))
    return gtk_source_language_manager_get_language (languages, "cpp");
  return language;
}

static const char *
get_text (const HlSourceText *source, guint32 row)
{
  const char *text = hl_source_text_get_line (source, row);

  return strnlen (text, HL_MAX_SHOWN_LINE_BYTES + 1) > HL_MAX_SHOWN_LINE_BYTES ? "" : text;
}

/* Code that starts after a blank line is most likely outside everything, the less indented the
 * more so. */
static guint32
find_lead_in (const HlSourceText *source, guint32 first)
{
  guint32 best = first;
  gsize least = G_MAXSIZE;

  if (first <= MAX_LEAD_IN)
    return 0;
  for (guint32 row = first; row > first - MAX_LEAD_IN && least > 0; row--)
    {
      const char *text = get_text (source, row);
      gsize indent = strspn (text, " \t");

      if (indent < least && g_ascii_isalpha (text[indent]) && get_text (source, row - 1)[0] == '\0')
        {
          best = row;
          least = indent;
        }
    }
  return best;
}

static void
read_style (const GtkTextIter *iter, HlSyntaxStyle *style)
{
  g_autoptr (GSList) tags = gtk_text_iter_get_tags (iter);

  for (const GSList *tag = tags; tag != NULL; tag = tag->next)
    {
      g_autoptr (GdkRGBA) color = NULL;
      gboolean has_color, has_weight, has_background;
      int weight;

      g_object_get (tag->data, "foreground-set", &has_color, "foreground-rgba", &color,
                    "weight-set", &has_weight, "weight", &weight, "background-set", &has_background,
                    NULL);
      if (has_color && color != NULL && !has_background)
        *style = (HlSyntaxStyle){ color->red, color->green, color->blue, TRUE, style->is_bold };
      if (has_weight)
        style->is_bold = weight > PANGO_WEIGHT_NORMAL;
    }
}

/* Reads ROW, which starts at ITER, and moves on to the next. A line feed is the only line end here,
 * so the buffer's own line numbers are of no use. */
static void
add_spans (
    const HlSourceText *source, guint32 row, GtkTextIter *iter, GArray *spans, GArray *starts)
{
  GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER (gtk_text_iter_get_buffer (iter));
  const char *text = get_text (source, row), *at = text;
  int end = gtk_text_iter_get_offset (iter) + (int)g_utf8_strlen (text, -1);
  guint first = spans->len;

  for (int offset = gtk_text_iter_get_offset (iter); offset < end;)
    {
      HlSyntaxSpan span = { .row = row, .start = at - text };
      int next;

      span.closes_as_comment = gtk_source_buffer_iter_has_context_class (buffer, iter, "comment");
      for (guint i = first; i < spans->len && !span.closes_as_comment; i++)
        g_array_index (spans, HlSyntaxSpan, i).closes_as_comment = FALSE;
      g_array_append_val (starts, offset);
      gtk_text_iter_forward_to_tag_toggle (iter, NULL);
      next = MIN (gtk_text_iter_get_offset (iter), end);
      at = g_utf8_offset_to_pointer (at, next - offset);
      span.end = at - text;
      g_array_append_val (spans, span);
      offset = next;
    }
  gtk_text_iter_set_offset (iter, end + 1);
}

static void
read_styles (GtkSourceBuffer *buffer, gboolean is_dark, GArray *spans, const GArray *starts)
{
  GtkSourceStyleSchemeManager *schemes = gtk_source_style_scheme_manager_get_default ();

  gtk_source_buffer_set_style_scheme (buffer, gtk_source_style_scheme_manager_get_scheme (
                                                  schemes, is_dark ? "Adwaita-dark" : "Adwaita"));
  for (guint i = 0; i < spans->len; i++)
    {
      GtkTextIter iter;

      gtk_text_buffer_get_iter_at_offset (GTK_TEXT_BUFFER (buffer), &iter,
                                          g_array_index (starts, int, i));
      read_style (&iter, &g_array_index (spans, HlSyntaxSpan, i).styles[is_dark]);
    }
}

static void
highlight (GtkSourceLanguage *language,
           const HlSourceText *source,
           guint32 first,
           guint32 end,
           GArray *spans)
{
  g_autoptr (GtkSourceBuffer) buffer = gtk_source_buffer_new_with_language (language);
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (int));
  g_autoptr (GString) text = g_string_new (NULL);
  guint32 lead_in = find_lead_in (source, first);
  GtkTextIter iter, last;
  int offset = 0;

  if (lead_in > 0 && g_str_equal (gtk_source_language_get_id (language), "php"))
    g_string_append (text, "<?php\n");
  for (guint32 row = lead_in; row < end; row++)
    {
      if (row == first)
        offset = (int)g_utf8_strlen (text->str, -1);
      g_string_append_c (g_string_append (text, get_text (source, row)), '\n');
    }

  gtk_source_buffer_set_highlight_matching_brackets (buffer, FALSE);
  gtk_text_buffer_set_enable_undo (GTK_TEXT_BUFFER (buffer), FALSE);
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (buffer), text->str, (int)text->len);
  gtk_text_buffer_get_iter_at_offset (GTK_TEXT_BUFFER (buffer), &iter, offset);
  gtk_text_buffer_get_end_iter (GTK_TEXT_BUFFER (buffer), &last);
  gtk_source_buffer_ensure_highlight (buffer, &iter, &last);

  for (guint32 row = first; row < end; row++)
    add_spans (source, row, &iter, spans, starts);
  read_styles (buffer, FALSE, spans, starts);
  read_styles (buffer, TRUE, spans, starts);
}

void
hl_syntax_highlight (const HlSourceText *source, guint32 first, guint32 end, GArray *spans)
{
  GtkSourceLanguage *language = guess_language (source->path);

  if (language != NULL)
    highlight (language, source, first, end, spans);
}
