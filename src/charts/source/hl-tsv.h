#pragma once

#include "base/hl-text.h"

/* The fields of a row, in turn. What is unknown or NULL is left blank. */

static inline void
hl_tsv_add_text (GString *out, const char *text)
{
  hl_text_append_tsv (out, text != NULL ? text : "");
  g_string_append_c (out, '\t');
}

static inline void
hl_tsv_add_number (GString *out, gboolean is_known, guint64 number)
{
  if (is_known)
    g_string_append_printf (out, "%" G_GUINT64_FORMAT, number);
  g_string_append_c (out, '\t');
}

static inline void
hl_tsv_end_row (GString *out)
{
  out->str[out->len - 1] = '\n';
}
