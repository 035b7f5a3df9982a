#include "hl-test-samples.h"

#include <string.h>

typedef struct
{
  const HlTrack *track;
  HlSampleGroup group;
} Entry;

static void
collect (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer entries)
{
  for (gsize i = 0; i < n_groups; i++)
    {
      Entry entry = { track, groups[i] };

      g_array_append_val (entries, entry);
    }
}

static int
compare_entries (gconstpointer first, gconstpointer second)
{
  const Entry *a = first;
  const Entry *b = second;

  return a->track->part != b->track->part ? HL_COMPARE (a->track->part, b->track->part)
                                          : HL_COMPARE (a->group.time, b->group.time);
}

static void
append_stack (GString *out, const HlProfile *profile, guint32 stack, HlShow show)
{
  const HlFrame *frame = &profile->frames[stack];
  const HlFunction *function = &profile->functions[frame->function];
  const char *file
      = frame->file != HL_NONE ? hl_profile_get_string (profile, frame->file) : function->file;

  if (frame->caller != HL_NONE)
    {
      append_stack (out, profile, frame->caller, show);
      g_string_append_c (out, ';');
    }
  g_string_append_printf (out, "%s%s", function->name, frame->is_inlined ? "*" : "");
  if (show & HL_SHOW_OBJECT && function->object != NULL)
    g_string_append_printf (out, "@%s", function->object);
  if (show & HL_SHOW_LINE && frame->line > 0)
    g_string_append_printf (out, "[%s:%u]", file, frame->line);
}

char *
hl_test_list_groups (const HlProfile *profile, HlShow show)
{
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  GString *out = g_string_new (NULL);

  for (guint32 i = 0; i < profile->n_tracks; i++)
    hl_profile_foreach_group (profile, &profile->tracks[i], 0, G_MAXUINT64, collect, entries);
  g_array_sort (entries, compare_entries);

  for (guint i = 0; i < entries->len; i++)
    {
      const HlTrack *track = g_array_index (entries, Entry, i).track;
      const HlSampleGroup *group = &g_array_index (entries, Entry, i).group;

      if (show & HL_SHOW_TIME)
        g_string_append_printf (out, "%.12gms ", (double)group->time / 1e6);
      if (show & HL_SHOW_THREAD)
        g_string_append_printf (out, "%s: ", profile->threads[track->thread].name);
      append_stack (out, profile, group->stack, show);
      if (show & HL_SHOW_ADDRESS && group->address != HL_NO_ADDRESS)
        g_string_append_printf (out, " 0x%" G_GINT64_MODIFIER "x", group->address);
      if (show & HL_SHOW_WEIGHT)
        g_string_append_printf (out, " %s=%" G_GUINT64_FORMAT, profile->events[track->event].name,
                                group->weight);
      if (group->count > 1)
        g_string_append_printf (out, " x%" G_GUINT64_FORMAT, group->count);
      g_string_append_c (out, '\n');
    }
  return g_string_free (out, FALSE);
}

void
hl_assert_warning (const HlProfile *profile, const char *text)
{
  g_autofree char *all = g_strjoinv ("\n", profile->warnings);

  if (text == NULL ? *all != '\0' : g_strv_length (profile->warnings) != 1 || !strstr (all, text))
    g_error ("Expected the warning “%s”, got “%s”", text != NULL ? text : "", all);
}

HlProfile *
hl_test_read_bytes (const void *bytes, gsize length, const char *const *symbols, GError **error)
{
  g_autofree char *path = hl_test_write_file ("profile", bytes, length);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_auto (GStrv) side_files = NULL;

  for (; symbols != NULL && *symbols != NULL; symbols += 2)
    g_ptr_array_add (paths, hl_test_write_file (symbols[0], symbols[1], -1));
  hl_side_files_add (&side_files, "symbols", (const char *const *)paths->pdata);
  return hl_formats_read (HL_TEST_STRV (path), &(HlReadOptions){ .side_files = side_files }, NULL,
                          NULL, NULL, error);
}

void
hl_assert_refused (const void *bytes, gsize length, const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (HlProfile) profile = hl_test_read_bytes (bytes, length, NULL, &error);

  g_assert_null (profile);
  if (strstr (error->message, text) == NULL)
    g_error ("Expected the error “%s”, got “%s”", text, error->message);
}

HlProfile *
hl_test_read_array (const GByteArray *bytes, const char *const *symbols)
{
  g_autoptr (GError) error = NULL;
  HlProfile *profile = hl_test_read_bytes (bytes->data, bytes->len, symbols, &error);

  g_assert_no_error (error);
  return profile;
}
