/* Inputs that count calls: Valgrind's, Xdebug's and Kuroko's. */

#include <inttypes.h>

#include "hl-make.h"

/* Valgrind: a block for each function in each context, of instructions with their lines. */
#define BYTES_PER_CONTEXT 1400
#define N_SOURCES 300
#define N_BASE_NAMES 20000

/* Interpreters: functions in layers, each calling into the next. */
#define N_LAYERS 8
#define LAYER_WIDTH 100
#define N_CALL_SITES 4

const char *
hl_make_name (guint number)
{
  static const char *const classes[]
      = { "Window", "Buffer", "Stream", "Codec", "Layout", "Cache", "Parser" };
  static const char *const verbs[] = { "run", "draw", "read", "find", "update" };
  static const char *const parameters[]
      = { "", "int", "std::vector<int, std::allocator<int> > const&", "Node*, bool" };
  static char name[128];

  g_snprintf (name, sizeof name, "%s%u::%s%u(%s)", classes[number % G_N_ELEMENTS (classes)],
              number / 200, verbs[number % G_N_ELEMENTS (verbs)], number % 200,
              parameters[number % G_N_ELEMENTS (parameters)]);
  return name;
}

/* Whether ID is used for the first time, so that its name must follow. */
static gboolean
write_id (HlMaker *self, const char *key, guint id, guint8 *is_named)
{
  gboolean is_new = !is_named[id];

  fprintf (self->out, "%s=(%u)%c", key, id + 1, is_new ? ' ' : '\n');
  is_named[id] = TRUE;
  return is_new;
}

static void
write_context (HlMaker *self, const char *key, guint context, guint8 *is_named)
{
  if (!write_id (self, key, context, is_named))
    return;
  fputs (hl_make_name (context % N_BASE_NAMES), self->out);
  for (guint level = 1; level <= 3; level++)
    fprintf (self->out, "'%s", hl_make_name (context / N_BASE_NAMES * 7 + context % 97 * level));
  fputc ('\n', self->out);
}

static void
write_source (HlMaker *self, const char *key, guint context, guint8 *is_named)
{
  if (write_id (self, key, context % N_SOURCES, is_named))
    fprintf (self->out, "/src/demo/unit%u.cpp\n", context % N_SOURCES);
}

guint64
hl_make_valgrind (HlMaker *self)
{
  guint n_contexts = self->size / BYTES_PER_CONTEXT + 2;
  guint8 *named_contexts = g_new0 (guint8, n_contexts);
  guint8 named_sources[N_SOURCES] = { 0 };
  guint64 total = 0;

  fputs ("# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\ncmd: ./demo\n"
         "positions: instr line\nevents: Ir\n\nob=(1) /opt/demo/demo\n",
         self->out);
  for (guint context = 0; context < n_contexts; context++)
    {
      guint count = 1 + hl_maker_pick_hot (self, 5000);

      write_source (self, "fl", context, named_sources);
      write_context (self, "fn", context, named_contexts);
      fprintf (self->out, "0x%x %u %u\n", 0x400000 + context % N_BASE_NAMES * 0x800,
               1 + context % 900, count);
      total += count;

      for (guint left = hl_maker_pick (self, 180); left > 0; left--)
        {
          guint kind = hl_maker_pick (self, 40);

          fprintf (self->out, "+%u %s %u\n", 1 + hl_maker_pick (self, 7), kind % 4 ? "*" : "+1",
                   count);
          total += count;
          if (kind < 3)
            {
              fprintf (self->out, "jcnd=%u/%u +%u +2\n* *\n", hl_maker_pick (self, count + 1),
                       count, 2 + hl_maker_pick (self, 60));
              count = 1 + hl_maker_pick (self, count);
            }
          else if (kind < 5 && context + 1 < n_contexts)
            {
              guint callee = context + 1 + hl_maker_pick_hot (self, n_contexts - context - 1);

              write_source (self, "cfi", callee, named_sources);
              write_context (self, "cfn", callee, named_contexts);
              fprintf (self->out, "calls=%u 0x%x %u\n* * %u\n", count,
                       0x400000 + callee % N_BASE_NAMES * 0x800, 1 + callee % 900, count * 20);
            }
        }
      fputc ('\n', self->out);
    }
  g_free (named_contexts);
  fprintf (self->out, "totals: %" PRIu64 "\n", total);
  return total;
}

/* One finished call. Functions are numbered by layer, and 0 is the script's top level. */
typedef struct
{
  guint function;
  guint line; /* in its caller */
  guint64 time;
} Call;

typedef struct _Interpreter Interpreter;

struct _Interpreter
{
  HlMaker *maker;
  void (*write) (Interpreter *self,
                 guint caller,
                 const Call *call,
                 guint own_time,
                 const Call *callees,
                 guint n_callees);
  guint8 is_named[1 + N_LAYERS * LAYER_WIDTH];
};

static guint
get_first_line (guint function)
{
  return 1 + function * 10;
}

static Call
interpret (Interpreter *self, guint caller, guint site)
{
  guint layer = (caller + LAYER_WIDTH - 1) / LAYER_WIDTH;
  guint own_time = 10 + hl_maker_pick_hot (self->maker, 400);
  Call call = { 1 + layer * LAYER_WIDTH + (caller * 31 + site * 17) % LAYER_WIDTH,
                get_first_line (caller) + site % 10, own_time };
  Call callees[N_CALL_SITES];
  guint n_callees = 0;

  for (guint i = 0; i < N_CALL_SITES && layer + 1 < N_LAYERS; i++)
    if (hl_maker_pick (self->maker, 2) == 0)
      {
        callees[n_callees] = interpret (self, call.function, i);
        call.time += callees[n_callees++].time;
      }
  self->write (self, caller, &call, own_time, callees, n_callees);
  return call;
}

static guint64
run_script (Interpreter *self)
{
  guint64 total = 0;

  while (hl_maker_wants_more (self->maker))
    total += interpret (self, 0, hl_maker_pick (self->maker, LAYER_WIDTH)).time;
  return total;
}

static void
write_xdebug_call (Interpreter *self,
                   guint caller,
                   const Call *call,
                   guint own_time,
                   const Call *callees,
                   guint n_callees)
{
  FILE *out = self->maker->out;

  fputs (!self->is_named[0] ? "fl=(1) /srv/demo/app.php\n" : "fl=(1)\n", out);
  self->is_named[0] = TRUE;
  if (write_id (self->maker, "fn", call->function, self->is_named))
    fprintf (out, "App\\Service%u->handle\n", call->function);
  fprintf (out, "%u %u %u\n", get_first_line (call->function), own_time, own_time % 8 ? 0 : 32);
  for (const Call *callee = callees; callee < callees + n_callees; callee++)
    fprintf (out, "cfl=(1)\ncfn=(%u)\ncalls=1 0 0\n%u %" PRIu64 " 0\n", callee->function + 1,
             callee->line, callee->time);
  fputc ('\n', out);
}

guint64
hl_make_xdebug (HlMaker *self)
{
  Interpreter interpreter = { self, write_xdebug_call };
  guint64 total;

  fputs ("version: 1\ncreator: xdebug 3.2.0 (PHP 8.2.0)\ncmd: /srv/demo/app.php\npart: 1\n"
         "positions: line\n\nevents: Time_(10ns) Memory_(bytes)\n\n",
         self->out);
  total = run_script (&interpreter);
  fprintf (self->out, "summary: %" PRIu64 " 2097152\n\n", total);
  return total;
}

static void
write_kuroko_function (FILE *out, guint function, guint line)
{
  if (function == 0)
    fprintf (out, "demo.krk <module>@0x562bd2b40000 %u ", line);
  else
    fprintf (out, "demo.krk step%u@0x562bd2b%05x %u ", function, 0x40000 + function * 0x160, line);
}

static void
write_kuroko_duration (FILE *out, guint64 time)
{
  fprintf (out, "%" PRIu64 ".%09" PRIu64 "\n", time / 1000000000, time % 1000000000);
}

static void
write_kuroko_call (Interpreter *self,
                   guint caller,
                   const Call *call,
                   guint own_time,
                   const Call *callees,
                   guint n_callees)
{
  write_kuroko_function (self->maker->out, caller, call->line);
  write_kuroko_function (self->maker->out, call->function, get_first_line (call->function));
  write_kuroko_duration (self->maker->out, call->time);
}

guint64
hl_make_kuroko (HlMaker *self)
{
  Interpreter interpreter = { self, write_kuroko_call };
  guint64 total = run_script (&interpreter);

  fputs ("stdin (root)@(nil) 1 ", self->out);
  write_kuroko_function (self->out, 0, 1);
  write_kuroko_duration (self->out, total);
  return total;
}
