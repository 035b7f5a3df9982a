#include "window/hl-stall-inputs.h"

#include <glib/gstdio.h>

#define N_FUNCTIONS 1000000
#define N_SAMPLES 1000000
#define DEPTH 100000
#define N_HEAP_STACKS 50000
#define N_ALLOCATIONS 3000000
#define N_LOOP_FUNCTIONS 50000

static void
make_functions (GString *text, guint seed)
{
  g_string_append (text, "# callgrind format\nevents: Ir Dr\n");
  for (guint i = 0; i < N_FUNCTIONS; i++)
    g_string_append_printf (text, "ob=lib%u.so\nfl=part%u.cc\nfn=Class%u::method%u()\n1 %u %u\n",
                            i % 7, i % 5000, i % 90000, i, (i + seed * (i % 3)) * 7919 % 100003,
                            i % 97);
}

/* As `perf script` prints them. Each stack has between DEPTH / 2 and DEPTH frames. */
static void
make_stacks (GString *text, guint seed, guint n_samples, guint depth)
{
  for (guint i = 0; i < n_samples; i++)
    {
      guint n_frames = depth - i * 7919 % (depth / 2);

      g_string_append_printf (text, "prog %u %u.%06u: 1000 cpu-clock:\n", 1 + i % 8, 1 + i / 10000,
                              i % 10000 * 100);
      for (guint level = n_frames; level-- > 0;)
        g_string_append_printf (text, "\t%x f%u_%u+0x4 (/bin/prog)\n", 4096 * level + 4, level,
                                level + 4 > n_frames ? i * 31 % 1009 % (level * 9 + 1 + seed) : 0);
      g_string_append_c (text, '\n');
    }
}

static void
make_samples (GString *text, guint seed)
{
  make_stacks (text, seed, N_SAMPLES, 12);
}

static void
make_deep (GString *text, guint seed)
{
  make_stacks (text, seed, 20, DEPTH);
}

/* As heaptrack writes it. Every fourth block is never freed. */
static void
make_heap (GString *text, guint seed)
{
  g_string_append (text, "v 10400 3\nX ./prog\nI 1000 5e2931\ns 9 /opt/prog\ns c /src/prog.cc\n");
  for (guint i = 0; i < N_HEAP_STACKS; i++)
    g_string_append_printf (text, "s a step_%05u\ni %x 1 %x 2 %x\nt %x %x\na %x %x\n", i,
                            4096 + 16 * i, i + 3, i + 1, i + 1, (i + 2) / 3, 16 + i % 500 * 8,
                            i + 1);
  for (guint i = 0; i < N_ALLOCATIONS; i++)
    {
      guint stack = (i * 7919 + seed) % (1 + i * 31 % N_HEAP_STACKS);

      g_string_append_printf (text, i % 4 == 0 ? "+ %x\n" : "+ %x\n- %x\n", stack, stack);
      if (i % 500 == 499)
        g_string_append_printf (text, "c %x\n", (i + 1) / 50);
    }
  g_string_append (text, "# strings: 1\n# ips: 1\n");
}

/* Each function has a loop around a branch, and calls one further on. */
static void
make_loops (GString *text, guint seed)
{
  g_string_append (text, "# callgrind format\npositions: instr line\nevents: Ir\nob=/opt/prog\n");
  for (guint i = 0; i < N_LOOP_FUNCTIONS; i++)
    {
      guint at = 4096 + 64 * i, line = 1 + i % 50 * 10, n = 4 + (i * 7919 + seed * (i % 3)) % 1000;

      g_string_append_printf (text,
                              "fl=part%u.c\nfn=step_%u\n%u %u 1\n+4 +1 %u\njcnd=%u/%u +8 +2\n* *\n"
                              "+4 +1 %u\n+4 +1 %u\njcnd=%u/%u -8 -2\n* *\n+4 +1 1\n",
                              i / 50, i, at, line, n, n / 3, n, n - n / 3, n, n - 1, n);
      if (2 * i + 1 < N_LOOP_FUNCTIONS)
        g_string_append_printf (text, "cfi=part%u.c\ncfn=step_%u\ncalls=1 0 1\n* * 9\n",
                                (2 * i + 1) / 50, 2 * i + 1);
    }
}

char *
hl_stall_input_write (const char *kind, guint seed)
{
  static const struct
  {
    const char *kind;
    void (*make) (GString *text, guint seed);
  } makers[] = {
    { "functions", make_functions }, { "samples", make_samples }, { "deep", make_deep },
    { "heap", make_heap },           { "loops", make_loops },
  };
  g_autoptr (GString) text = g_string_new (NULL);
  char *path = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (makers); i++)
    if (g_str_equal (kind, makers[i].kind))
      makers[i].make (text, seed);
  if (text->len == 0)
    return NULL;
  g_close (g_file_open_tmp ("heatline-XXXXXX", &path, NULL), NULL);
  g_assert_true (g_file_set_contents (path, text->str, (gssize)text->len, NULL));
  return path;
}
