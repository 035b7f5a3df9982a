#pragma once

#include "formats/hl-formats-private.h"
#include "formats/writers/hl-writers.h"
#include "support/hl-test.h"

static inline void
describe_projection (HlProfile *profile, FILE *stream)
{
  g_autoptr (HlProjection) projection = hl_test_project (profile, NULL);

  for (guint32 i = 0; i < projection->n_functions; i++)
    {
      const HlFunction *function = &projection->functions[i];

      fprintf (stream,
               "%s %u %d %s %s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
               " %d\n",
               function->name, function->base_length, function->is_deeper, function->home ?: "-",
               hl_profile_get_string (profile, function->bare_name), projection->self[i],
               projection->inclusive[i], projection->called[i], projection->flags[i]);
    }
}

/* The profile as a Callgrind file, with what that leaves out; or the error. */
static inline char *
describe_reading (const char *const *paths, HlSharing sharing)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (HlProfile) profile
      = hl_formats_read_shared (paths, NULL, sharing, NULL, NULL, NULL, &error);
  HlWriteFilter all = HL_WRITE_FILTER_INIT;
  char *text = NULL;
  gsize length;
  FILE *stream;

  if (profile == NULL)
    return g_strdup (error->message);

  stream = open_memstream (&text, &length);
  hl_write_callgrind (profile, &all, &(HlCallgrindOptions){ 0 }, stream);
  fprintf (stream, "features %d, caveats %d, duration %" G_GUINT64_FORMAT "\n", profile->features,
           profile->caveats, profile->duration);
  if (profile->n_events > 0)
    describe_projection (profile, stream);
  for (guint32 i = 0; i < profile->n_parts; i++)
    fprintf (stream, "source %s\n", profile->parts[i].source);
  for (char **path = profile->paths; *path != NULL; path++)
    fprintf (stream, "path %s\n", *path);
  for (char **warning = profile->warnings; *warning != NULL; warning++)
    fprintf (stream, "warning %s\n", *warning);
  fclose (stream);
  return text;
}

/* CANCEL is told of the progress, and given the GCancellable. */
static inline void
assert_reading_is_cancelled (const char *const *paths, HlSharing sharing, HlProgressFunc cancel)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (
      hl_formats_read_shared (paths, NULL, sharing, cancel, cancellable, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}
