#include "charts/source/hl-highlighter.h"

#include <gtksourceview/gtksource.h>

#define BLOCK_ROWS 128
/* How far before a block highlighting may start, so as to start outside any comment or string. */
#define MAX_LEAD_IN 256

typedef struct
{
  GdkRGBA color;
  gboolean has_color;
  gboolean is_bold;
} Style;

typedef struct
{
  guint32 row;
  guint start; /* bytes */
  guint end;
  gboolean closes_as_comment;
  Style styles[2]; /* light, dark */
} Span;

struct _HlHighlighter
{
  const HlListing *listing;
  GtkSourceLanguage *language; /* may be NULL */
  GHashTable *blocks;          /* an array of Span for each block's number */
};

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

HlHighlighter *
hl_highlighter_new (const HlListing *listing)
{
  HlHighlighter *self = g_new0 (HlHighlighter, 1);

  self->listing = listing;
  self->blocks = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  if (listing->path != NULL)
    self->language = guess_language (listing->path);
  return self;
}

void
hl_highlighter_free (HlHighlighter *self)
{
  g_hash_table_unref (self->blocks);
  g_free (self);
}

static const char *
get_text (const HlHighlighter *self, guint32 row)
{
  const char *text = hl_source_text_get_line (self->listing->text, row);

  return strnlen (text, HL_MAX_SHOWN_LINE_BYTES + 1) > HL_MAX_SHOWN_LINE_BYTES ? "" : text;
}

/* Code that starts after a blank line is most likely outside everything, the less indented the
 * more so. */
static guint32
find_lead_in (const HlHighlighter *self, guint32 first)
{
  guint32 best = first;
  gsize least = G_MAXSIZE;

  if (first <= MAX_LEAD_IN)
    return 0;
  for (guint32 row = first; row > first - MAX_LEAD_IN && least > 0; row--)
    {
      const char *text = get_text (self, row);
      gsize indent = strspn (text, " \t");

      if (indent < least && g_ascii_isalpha (text[indent]) && get_text (self, row - 1)[0] == '\0')
        {
          best = row;
          least = indent;
        }
    }
  return best;
}

static void
read_style (const GtkTextIter *iter, Style *style)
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
        *style = (Style){ *color, TRUE, style->is_bold };
      if (has_weight)
        style->is_bold = weight > PANGO_WEIGHT_NORMAL;
    }
}

/* Reads ROW, which starts at ITER, and moves on to the next. A line feed is the only line end here,
 * so the buffer's own line numbers are of no use. */
static void
add_spans (HlHighlighter *self, guint32 row, GtkTextIter *iter, GArray *spans, GArray *starts)
{
  GtkSourceBuffer *buffer = GTK_SOURCE_BUFFER (gtk_text_iter_get_buffer (iter));
  const char *text = get_text (self, row), *at = text;
  int end = gtk_text_iter_get_offset (iter) + (int)g_utf8_strlen (text, -1);
  guint first = spans->len;

  for (int offset = gtk_text_iter_get_offset (iter); offset < end;)
    {
      Span span = { .row = row, .start = at - text };
      int next;

      span.closes_as_comment = gtk_source_buffer_iter_has_context_class (buffer, iter, "comment");
      for (guint i = first; i < spans->len && !span.closes_as_comment; i++)
        g_array_index (spans, Span, i).closes_as_comment = FALSE;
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
      read_style (&iter, &g_array_index (spans, Span, i).styles[is_dark]);
    }
}

static GArray *
highlight_block (HlHighlighter *self, guint32 first)
{
  g_autoptr (GtkSourceBuffer) buffer = gtk_source_buffer_new_with_language (self->language);
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (int));
  g_autoptr (GString) text = g_string_new (NULL);
  GArray *spans = g_array_new (FALSE, FALSE, sizeof (Span));
  guint32 lead_in = find_lead_in (self, first);
  guint32 end = MIN (first + BLOCK_ROWS, self->listing->n_source_rows);
  GtkTextIter iter, last;
  int offset = 0;

  if (lead_in > 0 && g_str_equal (gtk_source_language_get_id (self->language), "php"))
    g_string_append (text, "<?php\n");
  for (guint32 row = lead_in; row < end; row++)
    {
      if (row == first)
        offset = (int)g_utf8_strlen (text->str, -1);
      g_string_append_c (g_string_append (text, get_text (self, row)), '\n');
    }

  gtk_source_buffer_set_highlight_matching_brackets (buffer, FALSE);
  gtk_text_buffer_set_enable_undo (GTK_TEXT_BUFFER (buffer), FALSE);
  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (buffer), text->str, (int)text->len);
  gtk_text_buffer_get_iter_at_offset (GTK_TEXT_BUFFER (buffer), &iter, offset);
  gtk_text_buffer_get_end_iter (GTK_TEXT_BUFFER (buffer), &last);
  gtk_source_buffer_ensure_highlight (buffer, &iter, &last);

  for (guint32 row = first; row < end; row++)
    add_spans (self, row, &iter, spans, starts);
  read_styles (buffer, FALSE, spans, starts);
  read_styles (buffer, TRUE, spans, starts);
  return spans;
}

void
hl_highlighter_prepare (HlHighlighter *self, guint32 first, guint32 last)
{
  for (guint32 block = first / BLOCK_ROWS; self->language != NULL && block <= last / BLOCK_ROWS
                                           && block * BLOCK_ROWS < self->listing->n_source_rows;
       block++)
    if (!g_hash_table_contains (self->blocks, GUINT_TO_POINTER (block)))
      g_hash_table_insert (self->blocks, GUINT_TO_POINTER (block),
                           highlight_block (self, block * BLOCK_ROWS));
}

static void
insert_attribute (PangoAttrList *attributes, PangoAttribute *attribute, const Span *span)
{
  attribute->start_index = span->start;
  attribute->end_index = span->end;
  pango_attr_list_insert (attributes, attribute);
}

int
hl_highlighter_style_row (const HlHighlighter *self,
                          guint32 row,
                          gboolean is_dark,
                          PangoAttrList *attributes)
{
  const GArray *spans = g_hash_table_lookup (self->blocks, GUINT_TO_POINTER (row / BLOCK_ROWS));
  int comment = -1;

  for (guint i = 0; spans != NULL && i < spans->len; i++)
    {
      const Span *span = &g_array_index (spans, Span, i);
      const Style *style = &span->styles[is_dark != FALSE];

      if (span->row != row)
        continue;
      if (span->closes_as_comment && comment < 0)
        comment = (int)span->start;
      if (style->has_color)
        insert_attribute (attributes,
                          pango_attr_foreground_new (style->color.red * G_MAXUINT16,
                                                     style->color.green * G_MAXUINT16,
                                                     style->color.blue * G_MAXUINT16),
                          span);
      if (style->is_bold)
        insert_attribute (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD), span);
    }
  return comment;
}
