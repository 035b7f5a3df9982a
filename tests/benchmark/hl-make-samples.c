/* Inputs of samples: a Symbian trace with its symbols, and the text of `perf script`. */

#include <inttypes.h>

#include "hl-make.h"
#include "hl-test-trace.h"

#define ROM_START 0x80000000
#define N_BINARIES 500
#define FUNCTIONS_PER_BINARY 200
#define N_ROM_FUNCTIONS (N_BINARIES * FUNCTIONS_PER_BINARY)
#define N_PHONE_THREADS 120
#define SAMPLES_PER_PHASE 1000000

#define N_PERF_FUNCTIONS 20000
#define N_PERF_THREADS 16
#define BYTES_PER_PERF_NODE 5000
#define PERF_PERIOD 250000

/* Gives the start of each function, and then the end of the last. */
static guint32 *
write_rom_symbols (HlMaker *self)
{
  guint32 *starts = g_new (guint32, N_ROM_FUNCTIONS + 1);

  starts[0] = ROM_START;
  for (guint i = 0; i < N_ROM_FUNCTIONS; i++)
    {
      guint binary = i / FUNCTIONS_PER_BINARY;
      guint size = 16 + 4 * hl_maker_pick (self, 120);

      if (i % FUNCTIONS_PER_BINARY == 0)
        fprintf (self->symbols, "\r\nFrom    \\epoc32\\release\\armv5\\urel\\part%u.dll\r\n\r\n",
                 binary);
      fprintf (self->symbols, "%08x    %04x    %-40s  part%u.in(.text)\r\n", starts[i] | 1, size,
               hl_make_name (i), binary);
      starts[i + 1] = starts[i] + size;
    }
  return starts;
}

/* Threads share the system's binaries and have favourites of their own. Thread 0 is idle. */
static guint32
pick_address (HlMaker *self, const guint32 *starts, guint thread)
{
  guint binary;
  guint function;

  if (thread == 0)
    return ROM_START + 8;
  if (hl_maker_pick (self, 50) == 0)
    return 0x70000000 + 2 * hl_maker_pick (self, 4096);

  binary = hl_maker_pick_hot (self, N_BINARIES) * 37 + hl_maker_pick (self, 2) * thread * 13;
  function
      = binary % N_BINARIES * FUNCTIONS_PER_BINARY + hl_maker_pick_hot (self, FUNCTIONS_PER_BINARY);
  return starts[function] + 2 * hl_maker_pick (self, (starts[function + 1] - starts[function]) / 2);
}

static void
switch_thread (HlTestTrace *trace, guint32 address, guint thread, guint8 *is_known)
{
  g_autofree char *process = NULL;

  if (is_known[thread])
    {
      hl_test_trace_switch (trace, address, thread);
      return;
    }
  process = g_strdup_printf ("server%u.exe[1000%04x]0001", thread, thread);
  hl_test_trace_start_thread (trace, address, thread, thread, process, thread ? "Main" : "Null");
  is_known[thread] = TRUE;
}

guint64
hl_make_symbian (HlMaker *self)
{
  g_autofree guint32 *starts = write_rom_symbols (self);
  g_autoptr (HlTestTrace) trace = hl_test_trace_new_profile (2);
  guint8 is_known[1 + N_PHONE_THREADS] = { 0 };
  guint64 total = 0;

  while (hl_maker_wants_more (self))
    {
      guint phase = total / SAMPLES_PER_PHASE;
      guint busy = 1 + (hl_maker_pick_hot (self, N_PHONE_THREADS) + phase * 7) % N_PHONE_THREADS;
      guint thread = hl_maker_pick (self, 7) == 0 ? 0 : busy;
      guint n_more = hl_maker_pick (self, 14);

      switch_thread (trace, pick_address (self, starts, thread), thread, is_known);
      if (thread == 0)
        hl_test_trace_repeat (trace, ++n_more);
      for (guint i = 0; thread != 0 && i < n_more; i++)
        hl_test_trace_sample (trace, pick_address (self, starts, thread));
      total += 1 + n_more;

      fwrite (trace->bytes->data, 1, trace->bytes->len, self->out);
      g_byte_array_set_size (trace->bytes, 0);
    }
  return total;
}

/* A call in the tree that the samples are drawn from. */
typedef struct
{
  guint caller;
  guint function;
  guint call_offset; /* in the caller */
} Node;

static void
write_perf_frame (HlMaker *self, guint function, guint offset)
{
  fprintf (self->out, "\t%16x %s+0x%x (/opt/demo/lib/libpart%u.so)\n",
           0x10000 + function * 0x200 + offset, hl_make_name (function), offset, function % 12);
}

guint64
hl_make_perf (HlMaker *self)
{
  guint n_nodes = self->size / BYTES_PER_PERF_NODE + 2;
  Node *nodes = g_new0 (Node, n_nodes);
  guint64 time = G_GUINT64_CONSTANT (1000000000);
  guint64 total = 0;

  /* A caller from the later half makes stacks about twenty frames deep. */
  for (guint i = 1; i < n_nodes; i++)
    nodes[i]
        = (Node){ i / 3 + hl_maker_pick (self, i - i / 3),
                  hl_maker_pick_hot (self, N_PERF_FUNCTIONS), 5 + 16 * hl_maker_pick (self, 8) };

  for (; hl_maker_wants_more (self); total += PERF_PERIOD)
    {
      guint thread = hl_maker_pick_hot (self, N_PERF_THREADS);
      guint node
          = n_nodes - 1 - hl_maker_pick_hot (self, n_nodes) * G_GUINT64_CONSTANT (7919) % n_nodes;
      guint offset = 3 * hl_maker_pick_hot (self, 100);

      time += 1 + hl_maker_pick (self, 60);
      fprintf (self->out, "worker %u %5u [%03u] %5" PRIu64 ".%06" PRIu64 ": %10u cpu-clock: \n",
               thread, 4000 + thread, thread % 8, time / 1000000, time % 1000000, PERF_PERIOD);
      for (; node != 0; offset = nodes[node].call_offset, node = nodes[node].caller)
        write_perf_frame (self, nodes[node].function, offset);
      fputs ("\t           27249 __libc_start_call_main+0x79 (/usr/lib/libc.so.6)\n\n", self->out);
    }
  g_free (nodes);
  return total;
}
