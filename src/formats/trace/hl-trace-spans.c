#include "formats/trace/hl-trace-spans.h"

#include "base/hl-index-table.h"
#include "base/hl-memory.h"
#include "base/hl-sort.h"
#include "formats/common/hl-frame-name.h"

#define OPEN G_MININT64
/* Starts and lengths are often rounded apart, to microseconds. */
#define ROUNDING 1000
#define SPANS_PER_REPORT 65536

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
  const Span *span;
  gint64 now;     /* up to which its time is accounted for */
  gint64 overlap; /* what is still to be taken off its own time */
  guint32 frame;
} Level;

void
hl_trace_spans_init (HlTraceSpans *self)
{
  *self = (HlTraceSpans){ g_array_new (FALSE, FALSE, sizeof (Span)),
                          g_array_new (FALSE, FALSE, sizeof (Mark)), .latest = OPEN };
}

void
hl_trace_spans_clear (HlTraceSpans *self)
{
  g_clear_pointer (&self->spans, g_array_unref);
  g_clear_pointer (&self->marks, g_array_unref);
  g_clear_pointer (&self->overlaps, g_free);
}

static inline int
compare_spans (gconstpointer first, gconstpointer second)
{
  const Span *a = first, *b = second;

  return HL_COMPARE (a->start, b->start) ?: HL_COMPARE (b->end, a->end) ?: HL_COMPARE (a->rank, b->rank);
}

void
hl_trace_spans_add (HlTraceSpans *self, guint32 name, gint64 start, gint64 end)
{
  guint32 rank = G_MAXUINT32 - self->spans->len;

  *hl_array_push (self->spans, Span) = (Span){ start, MAX (start, end), name, rank };
}

void
hl_trace_spans_set_name (HlTraceSpans *self, guint index, guint32 name)
{
  g_array_index (self->spans, Span, index).name = name;
}

void
hl_trace_spans_mark (HlTraceSpans *self, guint32 name, gint64 time, gboolean is_end)
{
  *hl_array_push (self->marks, Mark) = (Mark){ time, name, is_end };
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
  *hl_array_push (self->result->spans, Span) = span;
}

static int
compare_marks (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const Mark *)a)->time, ((const Mark *)b)->time);
}

/* A span that outlasts the one it starts in is no child, unless by rounding alone. */
static inline gboolean
holds (const Span *outer, const Span *span)
{
  if (span->start >= outer->end)
    return outer->start == outer->end && span->end == outer->end;
  return span->end <= outer->end
         || span->end - outer->end <= MIN (ROUNDING, (span->end - span->start) / 100);
}

static inline Level *
get_top (const GArray *levels)
{
  return levels->len > 0 ? &g_array_index (levels, Level, levels->len - 1) : NULL;
}

/* Children keep their lengths, so where they overlap their parent has less time of its own. */
static void
find_overlaps (HlTraceSpans *self)
{
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));
  const Span *spans = (const Span *)(gpointer)self->spans->data;

  for (guint i = 0; i < self->spans->len; i++)
    {
      const Span *span = &spans[i];
      Level *outer;

      while ((outer = get_top (levels)) != NULL && !holds (outer->span, span))
        levels->len--;
      if (outer != NULL && (span->start < outer->now || span->end > outer->span->end))
        {
          gint64 covered
              = MAX (MIN (span->end, outer->span->end) - MAX (span->start, outer->now), 0);
          gint64 *overlap;

          self->overlaps = self->overlaps ?: g_new0 (gint64, self->spans->len);
          overlap = &self->overlaps[outer->span - spans];
          *overlap += MIN (span->end - span->start - covered, G_MAXINT64 - *overlap);
        }
      if (outer != NULL)
        outer->now = MAX (outer->now, span->end);
      *hl_array_push (levels, Level) = (Level){ span, span->start };
    }
}

void
hl_trace_spans_order (HlTraceSpans *self)
{
  g_autoptr (GArray) names = g_array_new (FALSE, TRUE, sizeof (Name));
  g_autoptr (GArray) outer = g_array_new (FALSE, FALSE, sizeof (guint32));
  Pairing pairing = { self, .names = names, .outer = outer, .first = self->spans->len };

  hl_array_sort (self->marks, Mark, compare_marks);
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

      self->latest = MAX (self->latest, MAX (span->start, span->end));
    }
  for (guint i = pairing.first; i < self->spans->len; i++)
    if (g_array_index (self->spans, Span, i).end == OPEN)
      {
        g_array_index (self->spans, Span, i).end = self->latest;
        self->n_open++;
      }
  hl_array_sort (self->spans, Span, compare_spans);
  find_overlaps (self);
}

gint64
hl_trace_spans_get_start (const HlTraceSpans *self)
{
  return self->spans->len > 0 ? g_array_index (self->spans, Span, 0).start : G_MAXINT64;
}

static inline void
log_own_time (const HlTraceOutput *output, guint32 thread, Level *level, gint64 end)
{
  gint64 length = MAX (end - level->now, 0), taken = MIN (length, level->overlap);

  level->overlap -= taken;
  hl_stack_log_time (output->log, output->event, thread, level->frame, level->now - output->origin,
                     length - taken);
}

static HlTraceFrame
name_frame (const HlTraceOutput *output, HlBuilder *builder, guint32 name)
{
  g_autofree char *text = g_strdup (hl_string_table_get (output->names, name, NULL));
  HlNamedFrame named
      = output->is_sampled
            ? hl_frame_name_add (builder, text, HL_NONE)
            : (HlNamedFrame){ hl_builder_add_function (
                builder, hl_builder_intern (builder, text, -1), HL_NONE, HL_NONE, 0) };

  return (HlTraceFrame){ named.function + 1, named.line };
}

static inline guint32
add_frame (const HlTraceOutput *output, HlBuilder *builder, guint32 caller, guint32 name)
{
  HlTraceFrame *frame = &output->frames[name];

  if (G_UNLIKELY (frame->function == 0))
    *frame = name_frame (output, builder, name);
  return hl_builder_add_frame (builder, caller, frame->function - 1, HL_NONE, frame->line, FALSE);
}

/* FALSE once reading is cancelled. */
static inline gboolean
report_span (HlTraceOutput *output)
{
  if (G_UNLIKELY (output->n_logged % SPANS_PER_REPORT == 0))
    {
      if (g_cancellable_is_cancelled (hl_input_get_cancellable (output->input)))
        return FALSE;
      hl_input_report_progress (
          output->input,
          1 - HL_TRACE_LOGGING_SHARE * (1 - hl_share (output->n_logged, output->n_spans)));
    }
  output->n_logged++;
  return TRUE;
}

void
hl_trace_spans_log (const HlTraceSpans *self, HlTraceOutput *output, guint32 thread)
{
  HlBuilder *builder = hl_stack_log_get_builder (output->log);
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (Level));

  /* They may not be in order then. */
  if (g_cancellable_is_cancelled (hl_input_get_cancellable (output->input)))
    return;
  for (guint i = 0; i <= self->spans->len; i++)
    {
      const Span *span = i < self->spans->len ? &g_array_index (self->spans, Span, i) : NULL;
      Level *outer, inner;

      for (; (outer = get_top (levels)) != NULL && (span == NULL || !holds (outer->span, span));
           levels->len--)
        log_own_time (output, thread, outer, outer->span->end);
      if (span == NULL || !report_span (output))
        break;
      if (outer != NULL)
        {
          log_own_time (output, thread, outer, span->start);
          outer->now = MAX (outer->now, span->end);
        }
      inner = (Level){ span, span->start, self->overlaps != NULL ? self->overlaps[i] : 0,
                       add_frame (output, builder, outer != NULL ? outer->frame : HL_NONE,
                                  span->name) };
      hl_builder_prefetch_callees (builder, inner.frame);
      if (!output->is_sampled)
        hl_stack_log_enter (output->log, output->event, thread, inner.frame,
                            span->start - output->origin);
      *hl_array_push (levels, Level) = inner;
    }
}
