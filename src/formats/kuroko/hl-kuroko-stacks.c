/* Read backwards, a line is a call of one of the frames that are open. It is given to the innermost
 * that has its caller's name and enough time left, which closes those below.
 *
 * In any other tree, the first line that has another parent is some frame's first call. It goes to
 * an outer frame of the same function, past frames that have made no call yet. So the tree is the
 * only one unless such an outer frame has the time to spare. */

#include "formats/kuroko/hl-kuroko-stacks.h"

#include "base/hl-index-table.h"
#include "formats/kuroko/hl-kuroko-trace.h"

/* Far beyond Kuroko's limit. Each line of a lost frame is held against all that are open. */
#define DEEPEST_LOST_FRAME 4096
/* Lost frames are placed if no more than this part of the run could lie elsewhere. */
#define DOUBT_DIVISOR 100

typedef struct
{
  guint32 function;
  guint32 path;
  HlCost spare;           /* its time, less its calls so far */
  HlCost first_call;      /* the duration of the earliest so far; HL_COST_MAX for none */
  HlCost claim;           /* of the shortest call of an inner frame that could be its own */
  guint32 lost_caller;    /* the function of the lost frame that called it, or HL_NONE */
  gboolean first_is_lost; /* a lost frame made that first call */
  HlCost lost_claim;      /* the same for such calls, which a frame of any function could hold */
} Frame;

/* The shortest first call among a function's frames that one line closed. */
typedef struct
{
  guint64 line;
  HlCost duration;
} FirstCall;

typedef struct
{
  const HlKurokoFunction *functions;
  HlCallPaths *paths; /* NULL while lost frames are placed */
  GArray *frames;
  guint depth;
  FirstCall *first_calls; /* by function */
  guint64 line;

  FirstCall first_lost_call;
  HlIndexTable placings; /* by the enclosing function and the lost one */
  GArray *placed;        /* their sites */
  HlCost doubt;
} Replay;

static Frame *
get_top (Replay *self)
{
  return &g_array_index (self->frames, Frame, self->depth - 1);
}

static void
open_frame (Replay *self, guint32 function, guint32 path, HlCost duration)
{
  if (self->depth++ == self->frames->len)
    g_array_set_size (self->frames, self->depth);
  *get_top (self)
      = (Frame){ function, path, duration, HL_COST_MAX, HL_COST_MAX, HL_NONE, FALSE, HL_COST_MAX };
}

static void
offer (Replay *self, FirstCall *first, HlCost duration)
{
  if (first->line != self->line || duration < first->duration)
    *first = (FirstCall){ self->line, duration };
}

static void
claim (Replay *self, const FirstCall *first, HlCost *shortest)
{
  if (first->line == self->line)
    *shortest = MIN (*shortest, first->duration);
}

/* FALSE if paths are wanted, and it could have made a call that was given to another. */
static gboolean
close_frame (Replay *self)
{
  const Frame *frame = get_top (self);

  if (frame->first_is_lost)
    offer (self, &self->first_lost_call, frame->first_call);
  else
    offer (self, &self->first_calls[frame->function], frame->first_call);
  if (--self->depth > 0)
    {
      Frame *outer = get_top (self);

      claim (self, &self->first_calls[outer->function], &outer->claim);
      claim (self, &self->first_lost_call, &outer->lost_claim);
    }

  if (frame->lost_claim <= frame->spare)
    self->doubt += frame->spare;
  if (self->paths == NULL)
    return TRUE;
  *hl_call_paths_get_costs (self->paths, frame->path) += frame->spare;
  return frame->claim > frame->spare;
}

/* Of the innermost frame down to DEPTH that has DURATION to spare; 0 if there is none. FUNCTION may
 * be HL_NONE for any. */
static guint
find_frame (Replay *self, guint depth, guint32 function, HlCost duration)
{
  const Frame *frames = (const Frame *)(gpointer)self->frames->data;

  while (depth > 0
         && ((function != HL_NONE && frames[depth - 1].function != function)
             || frames[depth - 1].spare < duration))
    depth--;
  return depth;
}

/* A lost frame is taken not to run within a call that it made itself, or within its callee. */
static guint
find_deepest_host (Replay *self, const HlKurokoSite *site)
{
  for (guint depth = self->depth; depth > 0; depth--)
    {
      const Frame *frame = &g_array_index (self->frames, Frame, depth - 1);

      if (frame->lost_caller == site->caller
          || (frame->lost_caller != HL_NONE && frame->function == site->callee))
        return depth - 1;
    }
  return self->depth;
}

static void
place (Replay *self, guint32 enclosing, guint32 lost, HlCost duration)
{
  guint32 index = hl_index_table_intern (&self->placings, enclosing, lost);

  if (index == self->placed->len)
    g_array_append_vals (self->placed, &(HlKurokoSite){ enclosing, lost }, 1);
  g_array_index (self->placed, HlKurokoSite, index).time += duration;
}

static guint32
enter (Replay *self, guint32 caller, guint32 line, guint32 function)
{
  const HlKurokoFunction *callee = &self->functions[function];

  return self->paths == NULL ? HL_NONE
                             : hl_call_paths_enter (self->paths, caller, line, function,
                                                    callee->is_root ? 0 : callee->start_line, 1);
}

static gboolean
take_line (Replay *self, const HlKurokoSite *site, HlCost duration)
{
  guint depth = find_frame (self, self->depth, site->caller, duration);
  gboolean is_lost = depth == 0;
  Frame *caller;

  if (is_lost && self->paths == NULL && self->depth <= DEEPEST_LOST_FRAME)
    depth = find_frame (self, find_deepest_host (self, site), HL_NONE, duration);
  if (depth == 0)
    return FALSE;
  for (self->line++; self->depth > depth;)
    if (!close_frame (self))
      return FALSE;

  caller = get_top (self);
  caller->spare -= duration;
  caller->first_call = duration;
  caller->first_is_lost = is_lost;
  if (is_lost)
    place (self, caller->function, site->caller, duration);
  open_frame (self, site->callee,
              enter (self, caller->path, depth > 1 ? site->line : 0, site->callee), duration);
  if (is_lost)
    get_top (self)->lost_caller = site->caller;
  return TRUE;
}

/* Gives the length of the run, or 0 if the lines do not fit. */
static HlCost
replay_lines (Replay *self, HlNumberStack *lines, GArray *sites, GArray *functions)
{
  g_autoptr (GArray) frames = self->frames = g_array_new (FALSE, FALSE, sizeof (Frame));
  g_autofree FirstCall *first_calls = self->first_calls = g_new0 (FirstCall, functions->len);
  HlCost length = 0;

  self->functions = (const HlKurokoFunction *)(gpointer)functions->data;
  while (!hl_number_stack_is_empty (lines))
    {
      const HlKurokoSite *site = &g_array_index (sites, HlKurokoSite, hl_number_stack_pop (lines));
      HlCost duration = hl_number_stack_pop (lines);

      /* Without its last line a trace is cut, and with more of the kind it has threads. */
      if (lines->error != 0 || self->functions[site->caller].is_root != (self->line == 0))
        return 0;
      if (self->line == 0)
        open_frame (self, site->caller, enter (self, HL_NONE, 0, site->caller), length = duration);
      if (!take_line (self, site, duration))
        return 0;
    }

  for (self->line++; self->depth > 0;)
    if (!close_frame (self))
      return 0;
  return length;
}

HlCallPaths *
hl_kuroko_find_paths (
    HlNumberStack *lines, GArray *sites, GArray *functions, HlBuilder *builder, guint32 event)
{
  g_autoptr (HlCallPaths) paths = hl_call_paths_new (builder, &event, 1);
  Replay replay = { .paths = paths };

  return replay_lines (&replay, lines, sites, functions) > 0 ? g_steal_pointer (&paths) : NULL;
}

void
hl_kuroko_place_lost_frames (HlNumberStack *lines, GArray *sites, GArray *functions)
{
  g_autoptr (GArray) placed = g_array_new (FALSE, FALSE, sizeof (HlKurokoSite));
  Replay replay = { .placed = placed };
  HlCost length = replay_lines (&replay, lines, sites, functions);

  hl_index_table_clear (&replay.placings);
  if (length == 0 || replay.doubt > length / DOUBT_DIVISOR)
    return;
  g_array_append_vals (sites, placed->data, placed->len);
  for (guint i = 0; i < placed->len; i++)
    g_array_index (functions, HlKurokoFunction, g_array_index (placed, HlKurokoSite, i).callee)
        .is_placed
        = TRUE;
}
