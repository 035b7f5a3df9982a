#include "report/hl-label.h"

void
hl_label_clear (HlLabel *self)
{
  g_free (self->lead);
  g_free (self->rest);
  for (guint i = 0; i < HL_LABEL_MAX_TAGS; i++)
    g_free (self->tags[i].text);
  *self = (HlLabel){ 0 };
}

void
hl_label_add_tag (HlLabel *self, char *text, gboolean is_loud)
{
  for (guint i = 0; i < HL_LABEL_MAX_TAGS; i++)
    if (self->tags[i].text == NULL)
      {
        self->tags[i] = (HlTag){ text, is_loud };
        return;
      }
  g_free (text);
}
