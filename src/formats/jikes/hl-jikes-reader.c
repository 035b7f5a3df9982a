#include <glib/gi18n.h>
#include <string.h>

#include "base/hl-error.h"
#include "formats/jikes/hl-classpath.h"
#include "formats/jikes/hl-jikes-build.h"
#include "formats/jikes/hl-jikes-classes.h"
#include "formats/jikes/hl-jikes-files.h"

/* Reads Jikes RVM's edge counts (.ec), dynamic call graph (.dc) and compiler advice (.ca). */
G_DECLARE_FINAL_TYPE (HlJikesReader, hl_jikes_reader, HL, JIKES_READER, HlReader)

struct _HlJikesReader
{
  HlReader parent_instance;

  HlJikesCounts counts;
  char *first_name;
};

G_DEFINE_FINAL_TYPE (HlJikesReader, hl_jikes_reader, HL_TYPE_READER)

static gboolean
hl_jikes_reader_recognize (const char *head, gsize length)
{
  return hl_jikes_detect (head) != HL_JIKES_UNKNOWN;
}

static gboolean
hl_jikes_reader_read (HlReader *reader, HlInput *input, GError **error)
{
  HlJikesReader *self = HL_JIKES_READER (reader);

  if (self->first_name == NULL)
    self->first_name = g_strdup (hl_input_get_name (input));
  return hl_jikes_read_file (&self->counts, input, hl_reader_get_builder (reader), error);
}

static gboolean
recognize_classes (const char *path, const char *head, gsize length)
{
  return head == NULL ? hl_classpath_recognize_directory (path)
                      : hl_classpath_recognize_file (head, length);
}

static const HlSideKind classes = {
  .option = "classpath",
  .argument = N_ ("PATH"),
  .help = N_ ("Class directories, jars or class files; repeatable"),
  .is_list = TRUE,
  .not_a_profile
  = N_ ("this holds classes, not a profile; give it with --classpath beside the profile"),
  .choosers = { { "add-classes", N_ ("Add C_lasses…"), N_ ("Add Classes") },
                { "add-class-dir", N_ ("Add Class Folder…"), N_ ("Add Class Folder"), TRUE } },
  .recognize = recognize_classes,
};

static void
give_advice (HlBuilder *builder, gboolean has_classes)
{
  hl_builder_set_advice (builder, HL_HAS_CALLS,
                         _ ("Edge counts hold no calls. Record a call graph with "
                            "-X:aos:enable_advice_generation=true -X:aos:dcfo=NAME.dc, and open it "
                            "together with the .ec file."));
  hl_builder_set_advice (
      builder, HL_HAS_BRANCHES,
      _ ("A call graph holds no branches. Record edge counts with "
         "-X:base:profile_edge_counters=true "
         "-X:base:profile_edge_counter_file=NAME.ec, and open them together with "
         "the .dc file."));
  hl_builder_set_advice (
      builder, HL_HAS_LINES,
      has_classes ? _ ("The classes give no lines. Use those of the recorded run, compiled without "
                       "-g:none.")
                  : _ ("Jikes RVM records bytecode indexes, not lines. Add the program’s jars or "
                       "class folders (--classpath) to get lines."));
  hl_builder_set_advice (builder, HL_HAS_BYTECODE,
                         _ ("The flow of a method needs its edge counts and its class file."));
  hl_builder_set_advice (builder, HL_HAS_THREADS, _ ("Jikes RVM counts for all threads together."));
  hl_builder_set_advice (builder, HL_HAS_TIME,
                         _ ("Jikes RVM writes only the counts at the end of a run."));
}

static gboolean
hl_jikes_reader_finish (HlReader *reader, GError **error)
{
  HlJikesReader *self = HL_JIKES_READER (reader);
  HlBuilder *builder = hl_reader_get_builder (reader);
  gboolean has_classes;

  if (self->counts.parts->len == 0)
    {
      g_set_error (error, HL_ERROR, HL_ERROR_NO_DATA,
                   _ ("%s: compiler advice holds no costs. Open it together with the run’s .ec or "
                      ".dc file."),
                   self->first_name);
      return FALSE;
    }

  has_classes = hl_jikes_apply_classes (&self->counts, reader);
  if (g_cancellable_set_error_if_cancelled (hl_reader_get_cancellable (reader), error))
    return FALSE;

  hl_builder_add_features (builder, HL_HAS_BYTECODE);
  if (hl_jikes_counts_has_part (&self->counts, HL_JIKES_CALL_GRAPH))
    {
      hl_builder_set_format (builder, "jikes-call-graph", _ ("Jikes RVM call graph"));
      hl_builder_add_caveats (builder, HL_CAVEAT_SAMPLED_CALLS | HL_CAVEAT_SHALLOW_CALLS);
    }
  if (hl_jikes_counts_has_part (&self->counts, HL_JIKES_EDGE_COUNTS))
    {
      hl_builder_set_format (builder, "jikes-edge-counts", _ ("Jikes RVM edge counts"));
      hl_builder_add_features (builder, HL_HAS_UNTAKEN_BRANCHES);
    }
  hl_builder_set_side_files (builder, classes.option,
                             has_classes
                                 ? NULL
                                 : _ ("Without classes, branches have bytecode indexes but no "
                                      "lines. Jars and folders can also be dropped here."));
  give_advice (builder, has_classes);

  hl_jikes_build (&self->counts, builder);
  return TRUE;
}

/* Other programs use these extensions too, so the content decides. */
static void
add_sibling (GPtrArray *paths, const char *bare_name, const char *extension, HlJikesFileKind kind)
{
  static const char *const packings[] = { "", ".gz" };

  for (gsize i = 0; i < G_N_ELEMENTS (packings); i++)
    {
      g_autofree char *path = g_strconcat (bare_name, extension, packings[i], NULL);
      g_autoptr (HlInput) input
          = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? hl_input_open (path, NULL, NULL) : NULL;

      if (input != NULL && hl_jikes_peek (input) == kind)
        {
          g_ptr_array_add (paths, g_steal_pointer (&path));
          return;
        }
    }
}

static gboolean
remove_suffix (GString *text, const char *suffix)
{
  if (!g_str_has_suffix (text->str, suffix))
    return FALSE;
  g_string_truncate (text, text->len - strlen (suffix));
  return TRUE;
}

/* Whoever opens a call graph wants its event first, so that brings no edge counts. */
static void
hl_jikes_reader_find_siblings (const char *path, GPtrArray *paths)
{
  g_autoptr (GString) bare_name = g_string_new (path);

  remove_suffix (bare_name, ".gz");
  if (remove_suffix (bare_name, "EdgeCounters")) /* the names that Jikes uses by default */
    g_string_append (bare_name, "aosadvice.ec");

  if (remove_suffix (bare_name, ".ca"))
    {
      add_sibling (paths, bare_name->str, ".ec", HL_JIKES_EDGE_COUNTS);
      add_sibling (paths, bare_name->str, ".dc", HL_JIKES_CALL_GRAPH);
    }
  else if (remove_suffix (bare_name, ".ec"))
    {
      add_sibling (paths, bare_name->str, ".dc", HL_JIKES_CALL_GRAPH);
      add_sibling (paths, bare_name->str, ".ca", HL_JIKES_ADVICE);
    }
  else if (remove_suffix (bare_name, ".dc"))
    add_sibling (paths, bare_name->str, ".ca", HL_JIKES_ADVICE);
}

static void
hl_jikes_reader_finalize (GObject *object)
{
  HlJikesReader *self = HL_JIKES_READER (object);

  hl_jikes_counts_clear (&self->counts);
  g_free (self->first_name);

  G_OBJECT_CLASS (hl_jikes_reader_parent_class)->finalize (object);
}

static void
hl_jikes_reader_class_init (HlJikesReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_jikes_reader_finalize;

  reader_class->format = "jikes-edge-counts";
  reader_class->title = N_ ("Jikes RVM profile");
  reader_class->recognize = hl_jikes_reader_recognize;
  reader_class->read = hl_jikes_reader_read;
  reader_class->finish = hl_jikes_reader_finish;
  reader_class->side_kind = &classes;
  reader_class->find_siblings = hl_jikes_reader_find_siblings;
}

static void
hl_jikes_reader_init (HlJikesReader *self)
{
  hl_jikes_counts_init (&self->counts);
}
