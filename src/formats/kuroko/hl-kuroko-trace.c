#include "formats/kuroko/hl-kuroko-trace.h"

#include <glib/gi18n.h>
#include <string.h>

#include "base/hl-error.h"
#include "base/hl-index-table.h"
#include "formats/kuroko/hl-kuroko-costs.h"
#include "formats/kuroko/hl-kuroko-line.h"
#include "formats/kuroko/hl-kuroko-stacks.h"

/* A function as one run knows it, by file, name and address. */
typedef struct
{
  guint32 name;
  guint32 file;
  guint32 function; /* the builder's, once the file is read */
  guint32 start_line;
  gboolean is_called;
  gboolean is_root;
  gboolean is_module;
} Code;

typedef struct
{
  HlInput *input;
  HlBuilder *builder;

  HlStringTable *code_names;
  GArray *codes;
  HlIndexTable site_keys;
  GArray *sites; /* their ends are codes until the file is read */
  guint32 last_site;
  HlNumberStack lines;

  /* Lines repeat up to their duration, so each such start is split once and then looked up. */
  HlStringTable *spellings;
  GArray *spelling_sites;
} Parser;

static void
parser_clear (Parser *self)
{
  hl_string_table_free (self->code_names);
  g_array_unref (self->codes);
  hl_index_table_clear (&self->site_keys);
  g_array_unref (self->sites);
  hl_number_stack_clear (&self->lines);
  hl_string_table_free (self->spellings);
  g_array_unref (self->spelling_sites);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parser, parser_clear)

static Code *
get_code (Parser *self, guint32 code)
{
  return &g_array_index (self->codes, Code, code);
}

static HlKurokoSite *
get_site (Parser *self, guint32 site)
{
  return &g_array_index (self->sites, HlKurokoSite, site);
}

static gboolean
is_named (const HlKurokoFrame *frame, const char *name)
{
  return frame->name_length == strlen (name)
         && memcmp (hl_kuroko_frame_get_name (frame), name, frame->name_length) == 0;
}

static guint32
add_code (Parser *self, const HlKurokoFrame *frame)
{
  guint32 index = hl_string_table_intern (self->code_names, frame->text, frame->length);

  if (index == self->codes->len)
    {
      Code code = {
        .name
        = hl_builder_intern (self->builder, hl_kuroko_frame_get_name (frame), frame->name_length),
        .is_root = is_named (frame, "(root)"),
        .is_module = is_named (frame, "<module>"),
      };

      code.file = code.is_root ? HL_NONE
                               : hl_builder_intern (self->builder, frame->text, frame->file_length);
      g_array_append_val (self->codes, code);
    }
  return index;
}

/* HL_NONE if TEXT is not a call site. */
static guint32
add_spelling (Parser *self, const char *text, gsize length)
{
  HlKurokoFrame caller, callee;
  HlKurokoSite site = { 0 };
  guint32 index;
  Code *code;

  if (!hl_kuroko_split_site (text, length, &caller, &callee))
    return HL_NONE;

  site.caller = add_code (self, &caller);
  site.callee = add_code (self, &callee);
  site.line = caller.line;

  code = get_code (self, site.callee);
  code->start_line = code->is_called ? MIN (code->start_line, callee.line) : callee.line;
  code->is_called = TRUE;

  index = hl_index_table_intern (&self->site_keys, hl_pair (site.caller, site.callee), site.line);
  if (index == self->sites->len)
    g_array_append_val (self->sites, site);

  hl_string_table_intern (self->spellings, text, length);
  g_array_append_val (self->spelling_sites, index);
  return index;
}

static inline gboolean
add_call (Parser *self, const char *line, gsize length)
{
  HlKurokoSite *site;
  guint32 spelling, index;
  guint64 duration;

  if (!hl_kuroko_split_duration (line, length, &length, &duration))
    return FALSE;

  spelling = hl_string_table_find (self->spellings, line, length);
  index = spelling != HL_NONE ? g_array_index (self->spelling_sites, guint32, spelling)
                              : add_spelling (self, line, length);
  if (index == HL_NONE)
    return FALSE;

  site = get_site (self, index);
  site->count++;
  site->time = hl_cost_add (site->time, duration);
  site->longest = MAX (site->longest, duration);
  self->last_site = index;
  hl_number_stack_push (&self->lines, duration);
  hl_number_stack_push (&self->lines, index);
  return TRUE;
}

static void
read_lines (Parser *self)
{
  char *line;
  gsize length;

  while (hl_input_next_line (self->input, &line, &length))
    {
      length = hl_kuroko_trim (line, length);
      if (length == 0 || add_call (self, line, length))
        continue;

      if (hl_input_ended_mid_line (self->input))
        hl_input_warn (self->input, self->builder, _ ("the trace ends in the middle of a call"));
      else
        hl_input_count_unread (self->input, "call", 1);
    }
}

/* How long the longest thread ran; HL_COST_MAX unless the main script is known to have ended. */
static HlCost
find_longest_thread (Parser *self)
{
  gboolean script_ended = FALSE;
  HlCost longest = 0;

  if (!get_code (self, get_site (self, self->last_site)->caller)->is_root)
    return HL_COST_MAX;

  for (guint32 i = 0; i < self->sites->len; i++)
    {
      const HlKurokoSite *site = get_site (self, i);

      if (get_code (self, site->caller)->is_root)
        {
          longest = MAX (longest, site->longest);
          script_ended |= get_code (self, site->callee)->is_module;
        }
    }
  return script_ended ? longest : HL_COST_MAX;
}

/* Kuroko never sets the start time of a coroutine, so its duration is about the uptime. */
static void
drop_impossible_times (Parser *self)
{
  HlCost limit = find_longest_thread (self);
  const char *example = NULL;
  guint n_sites = 0;

  for (guint32 i = 0; i < self->sites->len; i++)
    {
      HlKurokoSite *site = get_site (self, i);

      if (site->longest <= limit)
        continue;
      site->time = 0;
      if (n_sites++ == 0)
        example = hl_builder_get_string (self->builder, get_code (self, site->callee)->name);
    }

  if (n_sites > 0)
    hl_builder_warn (
        self->builder,
        /* Translators: a file, a number, and a function. “async def” is code. */
        ngettext ("%s: %u call site, of “%s”, claims more time than the whole run, as calls of an "
                  "“async def” do. Its time counts as 0.",
                  "%s: %u call sites, the first of “%s”, claim more time than the whole run, as "
                  "calls of an “async def” do. Their time counts as 0.",
                  n_sites),
        hl_input_get_name (self->input), n_sites, example);
}

/* Addresses change from run to run, so the start line takes over telling namesakes apart. */
static void
replace_codes (Parser *self, GArray *functions)
{
  for (guint32 i = 0; i < self->codes->len; i++)
    {
      Code *code = get_code (self, i);
      HlKurokoFunction function = { code->start_line, code->is_root };

      code->function = hl_builder_add_function (self->builder, code->name, code->file, HL_NONE,
                                                code->start_line);
      if (code->function == functions->len)
        g_array_append_val (functions, function);
    }

  for (guint32 i = 0; i < self->sites->len; i++)
    {
      HlKurokoSite *site = get_site (self, i);

      site->caller = get_code (self, site->caller)->function;
      site->callee = get_code (self, site->callee)->function;
    }
}

HlKurokoTrace *
hl_kuroko_trace_read (
    HlInput *input, HlBuilder *builder, GArray *functions, gboolean wants_stacks, GError **error)
{
  g_auto (Parser) parser = {
    .input = input,
    .builder = builder,
    .code_names = hl_string_table_new (),
    .codes = g_array_new (FALSE, FALSE, sizeof (Code)),
    .sites = g_array_new (FALSE, FALSE, sizeof (HlKurokoSite)),
    .spellings = hl_string_table_new (),
    .spelling_sites = g_array_new (FALSE, FALSE, sizeof (guint32)),
  };
  HlKurokoTrace *self;

  read_lines (&parser);
  if (parser.sites->len == 0)
    {
      hl_input_fail (input, error, HL_ERROR_DAMAGED, _ ("the trace has no complete call"));
      return NULL;
    }
  drop_impossible_times (&parser);
  replace_codes (&parser, functions);

  self = g_new0 (HlKurokoTrace, 1);
  self->name = g_strdup (hl_input_get_name (input));
  self->base_name = g_strdup (hl_input_get_base_name (input));
  self->sites = g_array_ref (parser.sites);
  if (hl_kuroko_has_lost_frames (self, functions))
    hl_kuroko_place_lost_frames (&parser.lines, parser.sites, functions);
  else if (wants_stacks)
    self->paths = hl_kuroko_find_paths (&parser.lines, parser.sites, functions, builder,
                                        hl_builder_add_event (builder, HL_KUROKO_EVENT));
  if (wants_stacks && parser.lines.error != 0)
    hl_call_paths_warn_of_storage (input, builder, parser.lines.error);
  return self;
}

void
hl_kuroko_trace_free (HlKurokoTrace *self)
{
  g_free (self->name);
  g_free (self->base_name);
  g_clear_pointer (&self->paths, hl_call_paths_free);
  g_array_unref (self->sites);
  g_free (self);
}
