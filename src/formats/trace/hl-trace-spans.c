#include "formats/trace/hl-trace-spans.h"

#include "base/hl-index-table.h"

#define OPEN G_MININT64

typedef struct
{
  gint64 start;
  gint64 end;
  guint32 name;
  guint32 rank; /* of equal spans, the lower is outside */
} Span;

typedef struct
{
  gint64 time;
  guint32 name;
  gboolean is_end;
} Mark;

/* What is known of one name while marks are paired. */
typedef struct
{
  guint32 open; /* its innermost span that may be open, plus 1 */
  guint32 n_early_ends;
  gint64 early_time;
} Name;

typedef struct
{
  HlTraceSpans *result;
  HlIndexTable index;
  GArray *names;
  GArray *outer; /* by rank: `open` of the span's name, and of any, before it began */
  guint first;   /* span */
} Pairing;

typedef struct
{
  gint64 end;
  guint32 frame;
  gboolean is_empty;
} Level;

/* The first few spans seen within a frame. They lie near it in memory, as no hash table's do. */
typedef struct
{
  guint32 names[4]; /* plus 1 */
  guint32 frames[4];
} Children;

void
hl_trace_spans_init (HlTraceSpans *self)
{
  *self = (HlTraceSpans){ g_array_new (FALSE, FALSE, sizeof (Span)),
                          g_array_new (FALSE, FALSE, sizeof (Mark)) };
}

void
hl_trace_spans_clear (HlTraceSpans *self)
{
  g_clear_pointer (&self->spans, g_array_unref);
  g_clear_pointer (&self->marks, g_array_unref);
}

void
hl_trace_spans_add (HlTraceSpans *self, guint32 name, gint64 start, gint64 end)
{
  g_array_append_vals (self->spans,
                       &(Span){ start, MAX (start, end), name, G_MAXUINT32 - self->spans->len }, 1);
}

void
hl_trace_spans_mark (HlTraceSpans *self, guint32 name, gint64 time, gboolean is_end)
{
  g_array_append_vals (self->marks, &(Mark){ time, name, is_end }, 1);
}

static Name *
get_name (Pairing *self, guint32 name)
{
  guint32 index = hl_index_table_intern (&self->index, name, 0);

  return &g_array_index (g_array_set_size (self->names, self->index.size), Name, index);
}

static Span *
get_span (const Pairing *self, guint32 rank)
{
  return &g_array_index (self->result->spans, Span, self->first + rank);
}

static void
end_span (Pairing *self, const Mark *mark)
{
  Name *name = get_name (self, mark->name);

  while (name->open != 0 && get_span (self, name->open - 1)->end != OPEN)
    name->open
        = g_array_index (self->outer, guint32, 2 * (name->open - 1) + (mark->name == HL_NONE));
  if (name->open != 0)
    {
      get_span (self, name->open - 1)->end = mark->time;
      return;
    }
  name->n_early_ends = name->early_time == mark->time ? name->n_early_ends + 1 : 1;
  name->early_time = mark->time;
  self->result->n_dropped++;
}

static void
begin_span (Pairing *self, const Mark *mark)
{
  Span span = { mark->time, OPEN, mark->name, self->result->spans->len - self->first };
  const guint32 keys[] = { mark->name, HL_NONE };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      Name *name = get_name (self, keys[i]);

      g_array_append_val (self->outer, name->open);
      name->open = span.rank + 1;
      if (span.end == OPEN && name->n_early_ends > 0 && name->early_time == mark->time)
        {
          name->n_early_ends--;
          self->result->n_dropped--;
          span.end = mark->time;
        }
    }
  g_array_append_val (self->result->spans, span);
}

static int
compare_marks (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Mark *)a)->time, ((const Mark *)b)->time);
}

static int
compare_spans (gconstpointer first, gconstpointer second)
{
  const Span *a = first, *b = second;

  return HL_COMPARE (a->start, b->start) ?: HL_COMPARE (b->end, a->end) ?: HL_COMPARE (a->rank, b->rank);
}

void
hl_trace_spans_order (HlTraceSpans *self)
{
  g_autoptr (GArray) names = g_array_new (FALSE, TRUE, sizeof (Name));
  g_autoptr (GArray) outer = g_array_new (FALSE, FALSE, sizeof (guint32));
  Pairing pairing = { self, .names = names, .outer = outer, .first = self->spans->len };
  gint64 latest = OPEN;

  g_array_sort (self->marks, compare_marks);
  for (guint i = 0; i < self->marks->len; i++)
    {
      const Mark *mark = &g_array_index (self->marks, Mark, i);

      (mark->is_end ? end_span : begin_span) (&pairing, mark);
    }
  hl_index_table_clear (&pairing.index);
  g_clear_pointer (&self->marks, g_array_unref);

  for (guint i = 0; i < self->spans->len; i++)
    {
      const Span *span = &g_array_index (self->spans, Span, i);

      latest = MAX (latest, MAX (span->start, span->end));
    }
  for (guint i = pairing.first; i < self->spans->len; i++)
    if (g_array_index (self->spans, Span, i).end == OPEN)
      {
        g_array_index (self->spans, Span, i).end = latest;
        self->n_open++;
      }
  g_array_sort (self->spans, compare_spans);
}

gint64
hl_trace_spans_get_start (const HlTraceSpans *self)
{
  return self->spans->len > 0 ? g_array_index (self->spans, Span, 0).start : G_MAXINT64;
}

static guint32
find_frame (HlBuilder *builder, GArray *known, guint32 caller, guint32 name)
{
  guint32 index = caller + 1, frame;
  Children *children;
  gsize i = 0;

  if (index >= known->len)
    g_array_set_size (known, index + 1);
  children = &g_array_index (known, Children, index);
  for (; i < G_N_ELEMENTS (children->names) && children->names[i] != 0; i++)
    if (children->names[i] == name + 1)
      return children->frames[i];
  frame = hl_builder_add_frame (builder, caller,
                                hl_builder_add_function (builder, name, HL_NONE, HL_NONE, 0),
                                HL_NONE, 0, FALSE);
  if (i < G_N_ELEMENTS (children->names))
    {
      children->names[i] = name + 1;
      children->frames[i] = frame;
    }
  return frame;
}

GArray *
hl_trace_frames_new (void)
{
  return g_array_new (FALSE, TRUE, sizeof (Children));
}

void
hl_trace_spans_log (
    const HlTraceSpans *self, HlStackLog *log, GArray *frames, guint32 thread, gint64 origin)
{
  HlBuilder *builder = hl_stack_log_get_builder (log);
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  guint32 event = hl_stack_log_add_event (log, "time", HL_UNIT_TIME);
  gint64 now = 0;

  for (guint i = 0; i <= self->spans->len; i++)
    {
      const Span *span = i < self->spans->len ? &g_array_index (self->spans, Span, i) : NULL;
      Level outer = { G_MAXINT64, HL_NONE }, inner;

      for (; levels->len > 0; g_array_set_size (levels, levels->len - 1))
        {
          Level level = g_array_index (levels, Level, levels->len - 1);
          gint64 end = span != NULL ? MIN (level.end, span->start) : level.end;

          hl_stack_log_time (log, event, thread, level.frame, now - origin, end - now);
          now = end;
          if (span != NULL
              && (level.end > span->start || (level.is_empty && level.end == span->end)))
            {
              outer = level;
              break;
            }
        }
      if (span == NULL)
        break;
      now = span->start;
      inner = (Level){ MIN (span->end, outer.end),
                       find_frame (builder, frames, outer.frame, span->name),
                       span->start == span->end };
      hl_stack_log_enter (log, event, thread, inner.frame, now - origin);
      g_array_append_val (levels, inner);
    }
}
