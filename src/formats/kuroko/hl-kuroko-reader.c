#include <glib/gi18n.h>
#include <string.h>

#include "formats/hl-reader.h"
#include "formats/kuroko/hl-kuroko-costs.h"
#include "formats/kuroko/hl-kuroko-line.h"

#define LINES_TO_RECOGNIZE 3

/* Reads the traces that `kuroko -T` writes, with a line for each call that returned. */
G_DECLARE_FINAL_TYPE (HlKurokoReader, hl_kuroko_reader, HL, KUROKO_READER, HlReader)

struct _HlKurokoReader
{
  HlReader parent_instance;

  GPtrArray *traces;
  GArray *functions;
};

G_DEFINE_FINAL_TYPE (HlKurokoReader, hl_kuroko_reader, HL_TYPE_READER)

/* The end of a long trace, as `tail -c` gives it, starts in the middle of a line. */
static gboolean
hl_kuroko_reader_recognize (const char *head, gsize length)
{
  for (int i = 0; i < LINES_TO_RECOGNIZE; i++)
    {
      const char *line = head + strspn (head, " \t\r\n");
      HlKurokoFrame caller, callee;
      gsize site_length;
      guint64 duration;

      head = line + strcspn (line, "\n");
      if (hl_kuroko_split_duration (line, hl_kuroko_trim (line, head - line), &site_length,
                                    &duration)
          && hl_kuroko_split_site (line, site_length, &caller, &callee))
        return TRUE;
    }
  return FALSE;
}

static gboolean
hl_kuroko_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlKurokoReader *self = HL_KUROKO_READER (reader);
  HlKurokoTrace *trace
      = hl_kuroko_trace_read (input, hl_reader_get_builder (reader), self->functions,
                              hl_reader_get_options (reader)->wants_stacks, error);

  if (trace == NULL)
    return FALSE;
  g_ptr_array_add (self->traces, trace);
  return TRUE;
}

static void
give_advice (HlBuilder *builder)
{
  const char *only_calls = _ ("A Kuroko trace records calls only, and nothing inside a function.");

  hl_builder_set_advice (builder, HL_HAS_BRANCHES, only_calls);
  hl_builder_set_advice (builder, HL_HAS_ADDRESSES, only_calls);
  hl_builder_set_advice (builder, HL_HAS_FULL_STACKS,
                         _ ("Threads, missing calls and some recursions leave it open which call "
                            "of a Kuroko trace made which."));
  hl_builder_set_advice (builder, HL_HAS_THREADS,
                         _ ("A Kuroko trace does not say which thread made a call."));
  hl_builder_set_advice (builder, HL_HAS_TIME,
                         _ ("A Kuroko trace says how long each call took, but not when it began."));
}

/* A profile has stacks only if all its parts do. */
static void
add_stacks (HlKurokoReader *self, HlBuilder *builder)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();

  for (guint i = 0; i < self->traces->len; i++)
    g_ptr_array_add (parts, ((HlKurokoTrace *)self->traces->pdata[i])->paths);
  if (!g_ptr_array_find (parts, NULL, NULL))
    hl_call_paths_add_all (parts, builder);
}

static gboolean
hl_kuroko_reader_finish (HlReader *reader, GError **error)
{
  HlKurokoReader *self = HL_KUROKO_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);

  give_advice (builder);
  hl_kuroko_tell_namesakes_apart (builder, self->functions);
  if (!hl_kuroko_add_costs (builder, self->traces, self->functions, error))
    return FALSE;
  if (hl_reader_get_options (reader)->wants_stacks)
    add_stacks (self, builder);
  else
    hl_builder_add_features (builder, HL_HAS_UNREAD_STACKS);
  return TRUE;
}

static void
hl_kuroko_reader_finalize (GObject *object)
{
  HlKurokoReader *self = HL_KUROKO_READER (object);

  g_ptr_array_unref (self->traces);
  g_array_unref (self->functions);

  G_OBJECT_CLASS (hl_kuroko_reader_parent_class)->finalize (object);
}

static void
hl_kuroko_reader_class_init (HlKurokoReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_kuroko_reader_finalize;

  reader_class->format = "kuroko-trace";
  reader_class->title = N_ ("Kuroko trace");
  reader_class->example = (HlRecordExample){ "Kuroko", "kuroko -T script.krk" };
  reader_class->recognize = hl_kuroko_reader_recognize;
  reader_class->read = hl_kuroko_reader_read;
  reader_class->finish = hl_kuroko_reader_finish;
}

static void
hl_kuroko_reader_init (HlKurokoReader *self)
{
  self->traces = g_ptr_array_new_with_free_func ((GDestroyNotify)hl_kuroko_trace_free);
  self->functions = g_array_new (FALSE, FALSE, sizeof (HlKurokoFunction));
}
