#include "formats/writers/hl-callgrind-body.h"

#include <string.h>

#include "base/hl-digits.h"
#include "base/hl-index-table.h"

/* Further than this, an absolute position is as short as a relative one. */
#define MAX_STEP 99999

typedef enum
{
  NAME_OBJECT,
  NAME_FILE,
  NAME_FUNCTION,
  /* KCachegrind ties an id to the file that is current where it is defined. That of a jump's target
   * may be an inlined one, so those ids are not shared. */
  NAME_JUMP_TARGET,
} NameKind;

struct _HlCallgrindBody
{
  const HlProfile *profile;
  HlCallgrindBodyFlags flags;
  GString *out;
  HlIndexTable ids;
  HlCost *totals;
  gboolean has_objects;

  guint32 function;
  const char *object;
  const char *file;
  gboolean has_position;
  guint64 address;
  guint64 line;
};

HlCallgrindBody *
hl_callgrind_body_new (const HlProfile *profile, HlCallgrindBodyFlags flags, GString *out)
{
  HlCallgrindBody *self = g_new (HlCallgrindBody, 1);

  *self = (HlCallgrindBody){ profile, flags, out, .totals = g_new0 (HlCost, profile->n_recorded),
                             .function = HL_NONE };
  for (guint32 i = 0; i < profile->n_functions && !self->has_objects; i++)
    self->has_objects = profile->functions[i].object != NULL;
  return self;
}

void
hl_callgrind_body_free (HlCallgrindBody *self)
{
  hl_index_table_clear (&self->ids);
  g_free (self->totals);
  g_free (self);
}

void
hl_callgrind_append_text (GString *out, const char *text)
{
  for (gsize length; *text != '\0'; text += length)
    {
      length = strcspn (text, "\n\r");
      hl_string_append (out, length > 0 ? text : " ", MAX (length, 1));
      length = MAX (length, 1);
    }
}

G_ALWAYS_INLINE static inline void
append_number (GString *out, const char *prefix, guint64 number)
{
  char *at = hl_string_reserve (out, strlen (prefix) + HL_MAX_DIGITS);

  hl_string_commit (out, hl_put_number (mempcpy (at, prefix, strlen (prefix)), number, 10));
}

/* IDENTITY is a pointer that equal things share. */
G_ALWAYS_INLINE static inline void
write_name (
    HlCallgrindBody *self, const char *key, NameKind kind, gconstpointer identity, const char *text)
{
  guint32 n_known = self->ids.size;
  guint32 index = hl_index_table_intern (&self->ids, kind, (guintptr)identity);

  hl_string_append (self->out, key, strlen (key));
  append_number (self->out, "=(", (guint64)index + 1);
  hl_string_append (self->out, index == n_known ? ") " : ")\n", 2);
  if (index < n_known)
    return;
  hl_callgrind_append_text (self->out,
                            text != NULL && text[strspn (text, " \t\r\n")] != '\0' ? text : "???");
  hl_string_append (self->out, "\n", 1);
}

G_ALWAYS_INLINE static inline void
write_path (HlCallgrindBody *self, const char *key, NameKind kind, const char *path)
{
  write_name (self, key, kind, path, path);
}

G_ALWAYS_INLINE static inline void
write_function (HlCallgrindBody *self, const char *key, NameKind kind, guint32 index)
{
  const HlFunction *function = &self->profile->functions[index];

  write_name (self, key, kind, function, function->name);
}

static inline char *
put_column (
    const HlCallgrindBody *self, char *out, guint64 value, guint64 base, gboolean is_address)
{
  guint64 step = MAX (value, base) - MIN (value, base);

  if (!self->has_position || step > MAX_STEP)
    return is_address ? hl_put_number (mempcpy (out, "0x", 2), value, 16)
                      : hl_put_number (out, value, 10);
  *out++ = value == base ? '*' : value > base ? '+' : '-';
  return step > 0 ? hl_put_number (out, step, 10) : out;
}

static guint64
get_address (const HlPlace *place)
{
  return place->address != HL_NO_ADDRESS ? place->address : 0;
}

/* COSTS may be NULL. Zeros at their end are left out, but for one. */
static void
write_position (HlCallgrindBody *self, guint64 address, guint32 line, const HlCost *costs)
{
  guint32 n_costs = self->profile->n_recorded;
  char *out = hl_string_reserve (self->out, (gsize)(n_costs + 2) * (HL_MAX_DIGITS + 1));

  if (self->flags & HL_BODY_ADDRESSES)
    {
      out = put_column (self, out, address, self->address, TRUE);
      *out++ = ' ';
    }
  out = put_column (self, out, line, self->line, FALSE);
  if (costs != NULL)
    {
      while (n_costs > 1 && costs[n_costs - 1] == 0)
        n_costs--;
      for (guint32 i = 0; i < n_costs; i++)
        out = hl_put_number (mempcpy (out, " ", 1), costs[i], 10);
    }
  hl_string_commit (self->out, mempcpy (out, "\n", 1));
}

static void
enter_function (HlCallgrindBody *self, guint32 index)
{
  const HlFunction *function = &self->profile->functions[index];

  g_string_append_c (self->out, '\n');
  if (function->object != self->object)
    write_path (self, "ob", NAME_OBJECT, function->object);
  write_path (self, "fl", NAME_FILE, function->file);
  write_function (self, "fn", NAME_FUNCTION, index);

  self->function = index;
  self->object = function->object;
  self->file = function->file;
  self->has_position = FALSE;
}

/* A callee is spelled out in full, or a reader might take it for a namesake. */
static void
write_call (HlCallgrindBody *self, const HlDetail *call)
{
  const HlFunction *callee = &self->profile->functions[call->target_function];

  if (self->has_objects)
    write_path (self, "cob", NAME_OBJECT, callee->object);
  write_path (self, "cfi", NAME_FILE, callee->file);
  write_function (self, "cfn", NAME_FUNCTION, call->target_function);

  append_number (self->out,
                 "calls=", self->flags & HL_BODY_COUNT_CALLS ? MAX (call->count, 1) : call->count);
  g_string_append (self->out, self->flags & HL_BODY_ADDRESSES ? " 0 0\n" : " 0\n");
}

/* The format has no way to leave a target out, so an unknown one shows just the direction. */
static guint64
get_target_address (const HlDetail *branch)
{
  if (branch->target.address != HL_NO_ADDRESS)
    return branch->target.address;
  return get_address (&branch->place) + (branch->direction != HL_DIRECTION_BACKWARD);
}

static void
write_branch (HlCallgrindBody *self, const HlDetail *branch)
{
  if (branch->target.file != self->file)
    write_path (self, "jfi", NAME_FILE, branch->target.file);
  if (branch->target_function != self->function && branch->target_function != HL_NONE)
    write_function (self, "jfn", NAME_JUMP_TARGET, branch->target_function);

  append_number (self->out,
                 branch->kind == HL_DETAIL_CONDITIONAL ? "jcnd=" : "jump=", branch->count);
  if (branch->kind == HL_DETAIL_CONDITIONAL)
    append_number (self->out, "/", branch->executed);
  g_string_append_c (self->out, ' ');
  write_position (self, get_target_address (branch), branch->target.line, NULL);
}

void
hl_callgrind_body_add (HlCallgrindBody *self, const HlDetail *detail, const HlCost *costs)
{
  if (detail->function != self->function)
    enter_function (self, detail->function);

  if (detail->place.file != self->file)
    {
      self->file = detail->place.file;
      write_path (self, self->file == self->profile->functions[self->function].file ? "fe" : "fi",
                  NAME_FILE, self->file);
    }

  if (detail->kind == HL_DETAIL_SELF)
    hl_costs_add (self->totals, costs, self->profile->n_recorded);
  else if (detail->kind == HL_DETAIL_CALL)
    write_call (self, detail);
  else
    write_branch (self, detail);

  write_position (self, get_address (&detail->place), detail->place.line,
                  detail->kind & HL_DETAIL_BRANCHES ? NULL : costs);

  self->has_position = TRUE;
  self->address = get_address (&detail->place);
  self->line = detail->place.line;
}

void
hl_callgrind_body_state (HlCallgrindBody *self, const HlStatedCosts *stated)
{
  enter_function (self, stated->function);
  append_number (self->out, "# stated: ", stated->called);
  append_number (self->out, " ", stated->total);
  g_string_append_c (self->out, '\n');
}

static void
write_totals (HlCallgrindBody *self, const char *key)
{
  g_string_append (self->out, key);
  for (guint32 i = 0; i < self->profile->n_recorded; i++)
    append_number (self->out, " ", self->totals[i]);
  g_string_append_c (self->out, '\n');
}

/* Readers take a part for cut if it lacks the line that its creator ends with. */
void
hl_callgrind_body_end (HlCallgrindBody *self)
{
  write_totals (self, "\nsummary:");
  write_totals (self, "totals:");
}
