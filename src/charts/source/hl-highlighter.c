#include "charts/source/hl-highlighter.h"

#include <gmodule.h>

#include "hl-config.h"

#define LEAST_DARK_BRIGHTNESS 0.68
#define BLOCK_ROWS 128

struct _HlHighlighter
{
  const HlListing *listing;
  GHashTable *blocks; /* an array of HlSyntaxSpan for each block's number */
};

/* The module is found from the program, so that it works in a build and under any prefix. */
static gpointer
load_module (gpointer unused)
{
  static const char *const folders[] = { "../../src", "../" HL_MODULE_FOLDER };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  gpointer function = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (folders) && program != NULL && function == NULL; i++)
    {
      g_autofree char *folder = g_canonicalize_filename (folders[i], program);
      g_autofree char *path = g_build_filename (folder, "libheatline-syntax.so", NULL);
      GModule *module = g_module_open (path, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);

      if (module != NULL)
        g_module_symbol (module, "hl_syntax_highlight", &function);
    }
  return function;
}

HlHighlighter *
hl_highlighter_new (const HlListing *listing)
{
  HlHighlighter *self = g_new0 (HlHighlighter, 1);

  self->listing = listing;
  self->blocks = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
  return self;
}

void
hl_highlighter_free (HlHighlighter *self)
{
  g_hash_table_unref (self->blocks);
  g_free (self);
}

void
hl_highlighter_prepare (HlHighlighter *self, guint32 first, guint32 last)
{
  static GOnce module = G_ONCE_INIT;
  guint32 n_rows = self->listing->path != NULL ? self->listing->n_source_rows : 0;

  for (guint32 block = first / BLOCK_ROWS;
       block <= last / BLOCK_ROWS && block * BLOCK_ROWS < n_rows; block++)
    if (!g_hash_table_contains (self->blocks, GUINT_TO_POINTER (block)))
      {
        typeof (hl_syntax_highlight) *highlight = g_once (&module, load_module, NULL);
        GArray *spans = g_array_new (FALSE, FALSE, sizeof (HlSyntaxSpan));

        if (highlight != NULL)
          highlight (self->listing->text, block * BLOCK_ROWS,
                     MIN ((block + 1) * BLOCK_ROWS, n_rows), spans);
        g_hash_table_insert (self->blocks, GUINT_TO_POINTER (block), spans);
      }
}

static void
insert_attribute (PangoAttrList *attributes, PangoAttribute *attribute, const HlSyntaxSpan *span)
{
  attribute->start_index = span->start;
  attribute->end_index = span->end;
  pango_attr_list_insert (attributes, attribute);
}

/* The dark scheme's grey for comments is lost on a hot line's tint. */
static PangoAttribute *
make_color (const HlSyntaxStyle *style, gboolean is_dark)
{
  double brightest = MAX (MAX (style->red, style->green), style->blue);
  double lift = is_dark ? MAX (LEAST_DARK_BRIGHTNESS - brightest, 0) : 0;

  return pango_attr_foreground_new ((style->red + lift) * G_MAXUINT16,
                                    (style->green + lift) * G_MAXUINT16,
                                    (style->blue + lift) * G_MAXUINT16);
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
      const HlSyntaxSpan *span = &g_array_index (spans, HlSyntaxSpan, i);
      const HlSyntaxStyle *style = &span->styles[is_dark != FALSE];

      if (span->row != row)
        continue;
      if (span->closes_as_comment && comment < 0)
        comment = (int)span->start;
      if (style->has_color)
        insert_attribute (attributes, make_color (style, is_dark), span);
      if (style->is_bold)
        insert_attribute (attributes, pango_attr_weight_new (PANGO_WEIGHT_BOLD), span);
    }
  return comment;
}
