#include "model/pack/hl-pack-code.h"

#include "analysis/code/hl-disassembly.h"
#include "analysis/hl-inlining.h"
#include "base/hl-sort.h"
#include "binary/hl-jump-tables.h"
#include "profile/hl-function-names.h"
#include "profile/hl-samples.h"
#include "profile/hl-system-code.h"

/* How far a listing decodes where no symbol tells a function's extent: from its start, between two
 * of its addresses, and after the last. */
#define LONGEST_LEAD_IN 65536
#define LONGEST_GAP 2048
#define LONGEST_RUN_ON 256

typedef struct
{
  const HlProfile *profile;
  const guint8 *has_binary; /* by function */
  guint32 *twins;           /* likewise: the first that differs from it only in its context */
  guint64 *lowest;          /* likewise: of its addresses */
  HlIndexTable spots;       /* a twin, and an address that it has */
} Survey;

/* One object. */
typedef struct
{
  const HlProfile *profile;
  const HlIndexTable *firsts; /* the spots at which some context begins */
  HlBinary *binary;
  HlExcerpt *excerpt;
  gboolean is_known;  /* see HlObjectFile */
  GArray *by_start;   /* all its symbols */
  HlIndexTable whole; /* the starts and sizes of the functions that were kept whole */
  GHashTable *names;  /* of the profile's functions in it */
  GArray *frames;
  HlIndexTable names_seen;  /* a frame's function and file, by where they lie */
  HlIndexTable frames_seen; /* one of those, a line, and the place of its caller */
  GArray *places;           /* guint32: that of each in the excerpt */
} Cutter;

static void
add_spot (Survey *self, guint32 function, guint64 address)
{
  if (address == HL_NO_ADDRESS || function == HL_NONE || !self->has_binary[function])
    return;
  hl_index_table_intern (&self->spots, self->twins[function], address);
  self->lowest[function] = MIN (self->lowest[function], address);
}

static void
add_record (const HlDetail *detail, gpointer self)
{
  add_spot (self, detail->function, detail->place.address);
  add_spot (self, detail->target_function, detail->target.address);
}

static void
add_frame (Survey *self, guint32 frame, guint64 address)
{
  const HlFrame *frames = self->profile->frames;

  add_spot (self, frames[frame].function, address);
  if (frames[frame].is_inlined)
    add_spot (self, frames[frames[frame].owner].function, address);
}

static void
add_groups (const HlTrack *track, const HlSampleGroup *groups, gsize n_groups, gpointer self)
{
  for (gsize i = 0; i < n_groups; i++)
    add_frame (self, groups[i].stack, groups[i].address);
}

static HlSortKey
get_spot_key (gconstpointer item, gpointer ranks)
{
  const HlIndexKey *spot = item;

  return (HlSortKey){ hl_pair (((guint32 *)ranks)[spot->first], (guint32)spot->first),
                      spot->second };
}

/* Contexts have the same code, and a function may have thousands. */
static guint32 *
find_twins (const HlProfile *profile)
{
  guint32 *twins = g_new0 (guint32, (gsize)profile->n_functions + 1);
  g_autofree guint32 *firsts = g_new0 (guint32, (gsize)profile->n_functions + 1);
  g_auto (HlIndexTable) places = { 0 };
  g_auto (HlIndexTable) extents = { 0 };
  g_auto (HlIndexTable) codes = { 0 };

  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      const HlFunction *function = &profile->functions[i];
      guint32 n_known = codes.size;
      guint32 place
          = hl_index_table_intern (&places, (guintptr)function->object, (guintptr)function->home);
      guint32 extent = hl_index_table_intern (&extents, function->start, function->size);
      guint32 code = hl_index_table_intern (&codes, function->bare_name, hl_pair (place, extent));

      twins[i] = firsts[code] = code == n_known ? i : firsts[code];
    }
  return twins;
}

/* By the RANKS of the functions' objects, then by function and address. */
static GArray *
list_spots (const HlProfile *profile,
            const guint8 *has_binary,
            guint32 *ranks,
            HlIndexTable *firsts)
{
  GArray *spots = g_array_new (FALSE, FALSE, sizeof (HlIndexKey));
  g_autofree guint32 *twins = find_twins (profile);
  g_autofree guint64 *lowest = g_new (guint64, (gsize)profile->n_functions + 1);
  Survey survey = { profile, has_binary, twins, lowest };

  memset (lowest, 0xff, profile->n_functions * sizeof *lowest);
  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      const char *object = profile->functions[i].object;

      /* Even without addresses, a binary tells how it was compiled. */
      if (has_binary[i] && twins[i] == i && !hl_object_is_system (object))
        hl_index_table_intern (&survey.spots, i, HL_NO_ADDRESS);
      hl_profile_foreach_detail (profile, i, HL_DETAIL_ALL, NULL, add_record, &survey);
    }
  for (guint32 i = 0; i < profile->n_frames; i++)
    add_frame (&survey, i, profile->frames[i].address);
  for (guint32 i = 0; i < profile->n_tracks; i++)
    hl_profile_foreach_group (profile, &profile->tracks[i], 0, G_MAXUINT64, add_groups, &survey);
  for (guint32 i = 0; i < profile->n_functions; i++)
    hl_index_table_intern (firsts, twins[i], lowest[i]);
  g_array_append_vals (spots, survey.spots.keys, survey.spots.size);
  hl_index_table_clear (&survey.spots);
  hl_sort_by_key (spots->data, spots->len, sizeof (HlIndexKey), get_spot_key, NULL, ranks, NULL);
  return spots;
}

static void
keep_block (Cutter *self, guint64 start)
{
  guint8 *block = NULL;

  for (gsize at = 0, length; at < HL_EXCERPT_BLOCK; at += length)
    {
      const guint8 *code = hl_binary_read_code (self->binary, start + at, &length);

      length = code != NULL ? MIN (length, HL_EXCERPT_BLOCK - at) : 1;
      if (code != NULL)
        memcpy ((block = block ?: hl_excerpt_add_block (self->excerpt, start)) + at, code, length);
    }
}

/* As far as one segment has them. */
static void
keep_bytes (Cutter *self, guint64 from, guint64 length)
{
  gsize available;

  for (guint64 at = from; at - from < length + HL_LONGEST_INSTRUCTION
                          && hl_binary_read_code (self->binary, at, &available) != NULL;
       at += HL_EXCERPT_BLOCK - at % HL_EXCERPT_BLOCK)
    if (hl_index_table_find (&self->excerpt->blocks, at - at % HL_EXCERPT_BLOCK, 0) == HL_NONE)
      keep_block (self, at - at % HL_EXCERPT_BLOCK);
}

/* The excerpt goes by the text of names, which takes too long for every instruction. */
static guint32
keep_place (Cutter *self, guint32 caller, const HlSourceFrame *frame)
{
  guint32 names
      = hl_index_table_intern (&self->names_seen, (guintptr)frame->function, (guintptr)frame->file);
  guint32 seen = hl_index_table_intern (&self->frames_seen, hl_pair (names, frame->line), caller);

  if (seen == self->places->len)
    g_array_append_vals (self->places,
                         &(guint32){ hl_excerpt_add_place (self->excerpt, caller, frame) }, 1);
  return g_array_index (self->places, guint32, seen);
}

static void
keep_lines (Cutter *self, guint64 address)
{
  guint32 place = HL_NONE;

  if (hl_index_table_find (&self->excerpt->addresses, address, 0) != HL_NONE)
    return;
  hl_binary_find_frames (self->binary, address, g_array_set_size (self->frames, 0));
  for (guint i = 0; i < self->frames->len; i++)
    place = keep_place (self, place, &g_array_index (self->frames, HlSourceFrame, i));
  if (place != HL_NONE)
    hl_excerpt_set_place (self->excerpt, address, place);
}

/* And none of the data around them. */
static void
keep_tables (Cutter *self, guint64 start, guint64 size)
{
  g_autoptr (GArray) arms = hl_jump_tables_read (self->binary, start, size);
  guint64 at = 0;

  for (guint i = 0; i < arms->len; i++)
    {
      const HlJumpArm *arm = &g_array_index (arms, HlJumpArm, i);

      if (i == 0 || arm->table != arm[-1].table)
        at = arm->table;
      for (; at < arm->entry_end; at++)
        {
          guint64 block = at - at % HL_EXCERPT_BLOCK;

          if (hl_index_table_find (&self->excerpt->blocks, block, 0) == HL_NONE)
            keep_block (self, block);
          hl_binary_read_data (self->binary, at,
                               hl_excerpt_add_block (self->excerpt, block) + (at - block), 1);
        }
    }
}

/* Only a binary that is known to be the recorded one gives lines to code without samples. */
static void
keep_whole (Cutter *self, guint64 start, guint64 size)
{
  guint32 n_kept = self->whole.size;
  HlInstruction instruction;

  if (hl_index_table_intern (&self->whole, start, size) < n_kept)
    return;
  keep_bytes (self, start, size);
  if (!hl_profile_counts_jumps (self->profile))
    keep_tables (self, start, size);
  for (guint64 at = start; self->is_known && at - start < size
                           && hl_binary_decode (self->binary, at, 0, FALSE, &instruction);
       at += MAX (instruction.length, 1))
    keep_lines (self, at);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlExcerptRange *)a)->start, ((const HlExcerptRange *)b)->start);
}

static int
compare_to_symbol (const void *address, const void *element)
{
  const HlExcerptRange *symbol = element;

  return *(const guint64 *)address < symbol->start
             ? -1
             : *(const guint64 *)address - symbol->start >= symbol->size;
}

/* All that a listing may decode for a function with these SPOTS, whatever its filter. */
static void
keep_around (
    Cutter *self, const HlIndexKey *spots, const HlIndexKey *end, guint64 start, guint64 bias)
{
  guint64 led_in = start;

  for (const HlIndexKey *spot = spots; spot < end; spot++)
    {
      guint64 address = spot->second - bias,
              gap = spot > spots ? spot->second - spot[-1].second : 0;
      const HlExcerptRange *symbol
          = self->by_start->len > 0 ? bsearch (&address, self->by_start->data, self->by_start->len,
                                               sizeof *symbol, compare_to_symbol)
                                    : NULL;

      if (spot->second >= start && spot->second - start <= LONGEST_LEAD_IN)
        {
          keep_bytes (self, led_in - bias, spot->second - led_in);
          led_in = spot->second;
        }
      if (gap <= LONGEST_GAP + HL_LONGEST_INSTRUCTION)
        keep_bytes (self, address - gap, gap);
      keep_bytes (self, address, LONGEST_RUN_ON + HL_LONGEST_INSTRUCTION);
      if (symbol != NULL)
        keep_whole (self, symbol->start, symbol->size);
    }
}

static void
keep_build (Cutter *self, guint64 address, const char *file)
{
  HlBuild build = hl_binary_get_build (self->binary, address, file);

  if (build.is_unoptimized)
    hl_excerpt_add_unoptimized (self->excerpt,
                                &(HlUnoptimizedPlace){ address, file, build.compiler });
}

static void
keep_function (Cutter *self,
               const HlFunction *function,
               const HlIndexKey *spots,
               const HlIndexKey *end)
{
  char *name = g_strndup (function->name, hl_name_get_context_start (function->name));
  guint64 start, bias;

  g_hash_table_add (self->names, name);
  if (end[-1].second == HL_NO_ADDRESS)
    {
      keep_build (self, function->start, function->home);
      for (const HlIndexKey *spot = spots; spot < end && !self->is_known; spot++)
        keep_build (self, spot->second, function->home);
      if (--end == spots)
        return;
    }
  for (const HlIndexKey *spot = spots; spot < end; spot++)
    keep_lines (self, spot->second);
  if (self->is_known && function->start != HL_NO_ADDRESS)
    keep_whole (self, function->start, function->size);
  if (self->is_known)
    keep_around (self, spots, end, function->start, 0);
  else if (function->start != HL_NO_ADDRESS
           && hl_binary_place_entry (self->binary, name, function->start, &bias))
    keep_around (self, spots, end, function->start, bias);
  for (const HlIndexKey *spot = spots; spot < end; spot++)
    if (hl_index_table_find (self->firsts, spot->first, spot->second) != HL_NONE
        && hl_binary_place_function (self->binary, name, spot->second, &start, &bias))
      keep_around (self, spots, end, start, bias);
}

/* A function is looked for by its name, which its copies extend, as in "f.part.0". */
static gboolean
is_wanted (const Cutter *self, const HlExcerptRange *symbol)
{
  g_autofree char *name = g_strdup (symbol->name);
  char *dot;

  while (!g_hash_table_contains (self->names, name))
    if ((dot = strrchr (name, '.')) != NULL)
      *dot = '\0';
    else
      return hl_index_table_find (&self->whole, symbol->start, symbol->size) != HL_NONE;
  return TRUE;
}

static HlExcerpt *
cut_object (const HlProfile *profile,
            const HlIndexTable *firsts,
            HlBinary *binary,
            const HlIndexKey *spots,
            const HlIndexKey *end,
            GCancellable *cancellable)
{
  HlExcerpt *excerpt = hl_binary_begin_excerpt (binary);
  g_autoptr (GArray) symbols = g_steal_pointer (&excerpt->symbols);
  g_autoptr (GArray) by_start = g_array_copy (symbols);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (HlSourceFrame));
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (guint32));
  Cutter self
      = { profile,
          firsts,
          binary,
          excerpt,
          hl_profile_find_object_file (profile, profile->functions[spots->first].object) != NULL,
          by_start,
          .names = names,
          .frames = frames,
          .places = places };

  g_array_sort (by_start, compare_starts);
  for (const HlIndexKey *next = spots; spots < end && !g_cancellable_is_cancelled (cancellable);
       spots = next)
    {
      while (next < end && next->first == spots->first)
        next++;
      keep_function (&self, &profile->functions[spots->first], spots, next);
    }
  excerpt->symbols = g_array_new (FALSE, FALSE, sizeof (HlExcerptRange));
  for (guint i = 0; i < symbols->len; i++)
    if (is_wanted (&self, &g_array_index (symbols, HlExcerptRange, i)))
      g_array_append_vals (excerpt->symbols, &g_array_index (symbols, HlExcerptRange, i), 1);
  hl_index_table_clear (&self.whole);
  hl_index_table_clear (&self.names_seen);
  hl_index_table_clear (&self.frames_seen);
  return excerpt;
}

void
hl_pack_cut_code (const HlProfile *profile,
                  HlFiles *files,
                  GHashTable *excerpts,
                  GCancellable *cancellable)
{
  g_autofree guint8 *has_binary = g_new0 (guint8, (gsize)profile->n_functions + 1);
  g_autofree guint32 *ranks = g_new0 (guint32, (gsize)profile->n_functions + 1);
  g_autoptr (GByteArray) is_found = g_byte_array_new (); /* by rank */
  g_auto (HlIndexTable) objects = { 0 };
  g_auto (HlIndexTable) firsts = { 0 };
  g_autoptr (GArray) spots = NULL;

  for (guint32 i = 0; i < profile->n_functions; i++)
    {
      const char *object = profile->functions[i].object;

      ranks[i] = hl_index_table_intern (&objects, (guintptr)object, 0);
      if (ranks[i] == is_found->len)
        {
          g_autoptr (HlBinary) binary
              = object != NULL ? hl_files_open_object (files, profile, object, NULL) : NULL;

          g_byte_array_append (is_found, &(guint8){ binary != NULL }, 1);
        }
      has_binary[i] = is_found->data[ranks[i]];
    }
  spots = list_spots (profile, has_binary, ranks, &firsts);
  for (guint first = 0, next = 0; first < spots->len; first = next)
    {
      const HlIndexKey *all = &g_array_index (spots, HlIndexKey, 0);
      const char *object = profile->functions[all[first].first].object;
      g_autoptr (HlBinary) binary = hl_files_open_object (files, profile, object, NULL);

      while (next < spots->len && profile->functions[all[next].first].object == object)
        next++;
      if (binary != NULL)
        g_hash_table_insert (
            excerpts, g_strdup (object),
            cut_object (profile, &firsts, binary, all + first, all + next, cancellable));
    }
}
