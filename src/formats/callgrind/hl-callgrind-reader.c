#include <glib/gi18n.h>

#include "formats/callgrind/hl-callgrind-parser.h"
#include "formats/hl-reader.h"

/* Callgrind's format, which Cachegrind, Xdebug and many converters write too. */
G_DECLARE_FINAL_TYPE (HlCallgrindReader, hl_callgrind_reader, HL, CALLGRIND_READER, HlReader)

struct _HlCallgrindReader
{
  HlReader parent_instance;
  HlCallgrindSession session;
};

G_DEFINE_FINAL_TYPE (HlCallgrindReader, hl_callgrind_reader, HL_TYPE_READER)

static const char *const usual_formulas[] = {
  "L1m = I1mr + D1mr + D1mw",
  "LLm = ILmr + DLmr + DLmw",
  "L2m = I2mr + D2mr + D2mw",
  "Bm = Bim + Bcm",
  "CEst = Ir + 10 Bm + 10 L1m + 20 Ge + 100 L2m + 100 LLm",
};

static gboolean
recognize (const char *head, gsize length)
{
  gboolean in_command = FALSE;

  for (const char *line = head; line != NULL; line = strchr (line, '\n'))
    {
      line += strspn (line, " \t\r\n");
      if (strncmp (line, "# callgrind format", 18) == 0 || strncmp (line, "events:", 7) == 0)
        return TRUE;
      if (in_command && !hl_callgrind_line_ends_command (line))
        continue;
      in_command = strncmp (line, "cmd:", 4) == 0;
      if (*line != '#' && strncmp (line, "====", 4) != 0 && hl_callgrind_find_colon (line) == NULL)
        return FALSE;
    }
  return FALSE;
}

static char *
peek_command (const char *head, gsize length)
{
  const char *line = strncmp (head, "cmd:", 4) == 0 ? head : strstr (head, "\ncmd:");
  const char *value = line != NULL ? strchr (line, ':') + 1 : NULL;

  return value != NULL ? g_strstrip (g_strndup (value, strcspn (value, "\n"))) : NULL;
}

/* The title says who wrote the profile, where the file does. */
static void
name_creator (HlCallgrindParser *parser)
{
  static const char *const known[][2]
      = { { "callgrind-", "Callgrind " }, { "xdebug ", "Xdebug " } };
  const char *creator = hl_builder_get_part (parser->builder, 0)->creator;
  g_autofree char *name = NULL;
  g_autofree char *title = NULL;

  if (creator == NULL && parser->is_like_cachegrind)
    creator = parser->is_difference ? "cg_diff" : "Cachegrind";
  for (gsize i = 0; i < G_N_ELEMENTS (known) && creator != NULL && name == NULL; i++)
    if (g_str_has_prefix (creator, known[i][0]))
      name = g_strconcat (known[i][1], creator + strlen (known[i][0]), NULL);
  if (creator == NULL || *creator == '\0')
    return;
  title = g_strdup_printf (_ ("Profile from %.80s"), name ?: creator);
  hl_builder_set_title (parser->builder, title);
}

static gboolean
read_file (HlReader *reader, HlInput *input, GError **error)
{
  HlCallgrindSession *session = &HL_CALLGRIND_READER (reader)->session;
  g_autofree HlCallgrindParser *parser = g_new0 (HlCallgrindParser, 1);

  session->builder = parser->builder = hl_reader_get_builder (reader);
  if (hl_builder_get_n_parts (session->builder) == 0
      && hl_reader_get_options (reader)->wants_stacks)
    session->paths = g_ptr_array_new_with_free_func ((GDestroyNotify)hl_call_paths_free);
  session->wants_only_totals
      = hl_reader_get_options (reader)->wants_only_totals && hl_input_get_path (input) != NULL;
  parser->session = session;
  parser->input = input;
  parser->n_positions = 1;
  parser->address_column = -1;

  hl_callgrind_begin_part (parser);
  hl_callgrind_ranges_read (parser);
  hl_callgrind_end_file (parser);
  hl_input_set_line_number (input, parser->line_number);
  name_creator (parser);

  if (parser->command != NULL)
    g_string_free (parser->command, TRUE);
  hl_callgrind_ids_clear (&parser->objects);
  hl_callgrind_ids_clear (&parser->files);
  hl_callgrind_ids_clear (&parser->functions);
  if (parser->error == NULL)
    return TRUE;
  g_propagate_error (error, parser->error);
  return FALSE;
}

static void
copy_entry (gpointer key, gpointer value, gpointer table)
{
  g_hash_table_insert (table, g_strdup (key), g_strdup (value));
}

static void
absorb (HlReader *reader, HlReader *later)
{
  HlCallgrindSession *session = &HL_CALLGRIND_READER (reader)->session;
  HlCallgrindSession *other = &HL_CALLGRIND_READER (later)->session;
  g_autofree guint32 *threads = g_new (guint32, other->threads.size);
  const guint32 *functions;

  for (guint32 i = 0; i < other->threads.size; i++)
    threads[i] = hl_callgrind_add_thread (session, other->threads.keys[i].first);
  functions = hl_builder_absorb (session->builder, other->builder, threads);

  g_array_set_size (session->uses, hl_builder_get_n_functions (session->builder));
  for (guint i = 0; i < other->uses->len; i++)
    *hl_callgrind_get_use (session, functions[i]) |= *hl_callgrind_get_use (other, i);

  g_hash_table_foreach (other->long_names, copy_entry, session->long_names);
  g_hash_table_foreach (other->units, copy_entry, session->units);
  if (other->paths == NULL)
    g_clear_pointer (&session->paths, g_ptr_array_unref);
  for (guint i = 0; session->paths != NULL && i < other->paths->len; i++)
    hl_call_paths_renumber (other->paths->pdata[i], functions);
  if (session->paths != NULL)
    g_ptr_array_extend_and_steal (session->paths, g_steal_pointer (&other->paths));
  session->is_xdebug |= other->is_xdebug;
  session->is_xdebug_2 |= other->is_xdebug_2;
  session->has_other_creator |= other->has_other_creator;
}

static void
set_time_unit (HlEvent *event, guint64 nanoseconds)
{
  event->unit = HL_UNIT_TIME;
  event->unit_scale = nanoseconds;
}

static void
describe_event (HlCallgrindSession *session, HlEvent *event)
{
  const char *long_name = g_hash_table_lookup (session->long_names, event->name);
  const char *unit = g_hash_table_lookup (session->units, event->name);

  if (unit != NULL)
    {
      event->unit = g_str_has_suffix (unit, "ns") ? HL_UNIT_TIME : HL_UNIT_BYTES;
      event->unit_scale = g_ascii_strtoull (unit, NULL, 0);
    }
  if (session->is_xdebug_2 && g_str_equal (event->name, "Time"))
    set_time_unit (event, 1000);
  else if (session->is_xdebug_2 && g_str_equal (event->name, "Memory"))
    {
      event->unit = HL_UNIT_BYTES;
      long_name = _ ("Memory growth, summed");
    }

  if (long_name == NULL || *long_name == '\0')
    return;
  g_free (event->long_name);
  event->long_name = g_strdup (long_name);

  /* --collect-systime states its unit only here. */
  if (g_str_has_suffix (long_name, " ns)"))
    set_time_unit (event, 1);
  else if (g_str_has_suffix (long_name, " us)"))
    set_time_unit (event, 1000);
  else if (g_str_has_suffix (long_name, " ms)"))
    set_time_unit (event, 1000000);
}

/* Its options are no use to those who profile Python or Ruby. Cachegrind does not name itself. */
static gboolean
is_from_valgrind (HlBuilder *builder)
{
  const char *creator = hl_builder_get_part (builder, 0)->creator;

  if (creator != NULL)
    return g_str_has_prefix (creator, "callgrind-") || g_str_has_prefix (creator, "xtree-");
  return g_str_equal (hl_builder_get_event (builder, 0)->name, "Ir");
}

static void
set_valgrind_advice (HlBuilder *builder)
{
  hl_builder_set_advice (builder, HL_HAS_CALLS,
                         _ ("This profile records no calls. Cachegrind never does: record with "
                            "“valgrind --tool=callgrind”."));
  hl_builder_set_advice (builder, HL_HAS_BRANCHES,
                         _ ("This profile records no jumps. Callgrind records them with "
                            "“--collect-jumps=yes --dump-instr=yes”."));
  hl_builder_set_advice (
      builder, HL_HAS_ADDRESSES,
      _ ("This profile records no addresses. Callgrind records them with “--dump-instr=yes”."));
  hl_builder_set_advice (builder, HL_HAS_LINES,
                         _ ("This profile records no source lines. Build the program with “-g”, "
                            "and leave “--dump-line” on."));
  hl_builder_set_advice (builder, HL_HAS_THREADS,
                         _ ("Callgrind keeps threads apart with “--separate-threads=yes”."));
  hl_builder_set_advice (builder, HL_HAS_TIME,
                         _ ("This profile has no clock. Callgrind writes a series of dumps with "
                            "“--dump-every-bb=COUNT”."));
}

static void
set_xdebug_advice (HlBuilder *builder)
{
  const char *only_calls = _ ("Xdebug records calls only, and nothing inside a function.");

  hl_builder_set_advice (builder, HL_HAS_BRANCHES, only_calls);
  hl_builder_set_advice (builder, HL_HAS_ADDRESSES, only_calls);
  hl_builder_set_advice (
      builder, HL_HAS_THREADS,
      _ ("Xdebug writes a file for each request. Open several to see them side by side."));
  hl_builder_set_advice (builder, HL_HAS_TIME,
                         _ ("Xdebug says how long each call took, but not when it began."));
  hl_builder_set_advice (builder, HL_HAS_FULL_STACKS,
                         _ ("Its calls do not fit its records, as happens with many like fibers "
                            "and with files that were damaged or rewritten."));
}

static gboolean
finish (HlReader *reader, GError **error)
{
  HlCallgrindSession *session = &HL_CALLGRIND_READER (reader)->session;
  HlBuilder *builder = session->builder;

  hl_callgrind_resolve_callees (session);
  if (!session->has_other_creator)
    hl_builder_add_features (builder, HL_HAS_RECURSION_LEVELS);
  for (guint32 event = 0; event < hl_builder_get_n_events (builder); event++)
    describe_event (session, hl_builder_get_event (builder, event));
  for (gsize i = 0; i < G_N_ELEMENTS (usual_formulas); i++)
    hl_builder_add_formula (builder, hl_formula_parse (usual_formulas[i], NULL),
                            HL_NEEDS_TWO_TERMS);
  if (session->is_xdebug)
    set_xdebug_advice (builder);
  else if (is_from_valgrind (builder))
    set_valgrind_advice (builder);
  if (session->is_xdebug && session->paths != NULL)
    hl_call_paths_add_all (session->paths, builder);
  else if (session->is_xdebug && !hl_reader_get_options (reader)->wants_stacks)
    hl_builder_add_features (builder, HL_HAS_UNREAD_STACKS);
  return TRUE;
}

static void
hl_callgrind_reader_finalize (GObject *object)
{
  HlCallgrindSession *session = &HL_CALLGRIND_READER (object)->session;

  g_array_unref (session->uses);
  g_clear_pointer (&session->paths, g_ptr_array_unref);
  hl_index_table_clear (&session->threads);
  g_hash_table_unref (session->long_names);
  g_hash_table_unref (session->units);

  G_OBJECT_CLASS (hl_callgrind_reader_parent_class)->finalize (object);
}

static void
hl_callgrind_reader_class_init (HlCallgrindReaderClass *klass)
{
  HlReaderClass *reader_class = HL_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = hl_callgrind_reader_finalize;
  reader_class->format = "callgrind";
  reader_class->title = N_ ("Callgrind, Cachegrind or Xdebug profile");
  reader_class->example
      = (HlRecordExample){ "PHP", "php -d xdebug.mode=profile -d xdebug.output_dir=. app.php" };
  reader_class->recognize = recognize;
  reader_class->peek_command = peek_command;
  reader_class->read = read_file;
  reader_class->absorb = absorb;
  reader_class->finish = finish;
  reader_class->find_siblings = hl_callgrind_find_siblings;
}

static void
hl_callgrind_reader_init (HlCallgrindReader *self)
{
  self->session.uses = g_array_new (FALSE, TRUE, sizeof (guint8));
  self->session.units = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->session.long_names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}
