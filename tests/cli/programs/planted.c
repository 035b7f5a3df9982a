/* A threaded program with three planted problems: a slow call, a coin-flip branch and an
 * overloaded thread. Tests profile it. With an argument, the threads get even work. */
#include <pthread.h>
#include <stdlib.h>

#define N_WORKERS 5
#define KEEP __attribute__ ((noinline))

static pthread_barrier_t all_started;
static void *volatile sink;
static volatile unsigned heads, tails, checksum;

KEEP static void
add_row (void)
{
  for (int column = 0; column < 40; column++)
    {
      void *cell = malloc (2000); /* the slow call */

      sink = cell;
      free (cell);
    }
}

KEEP static void
flip_coins (unsigned state)
{
  for (int i = 0; i < 20000; i++)
    {
      state = state * 1664525 + 1013904223;
      if (state & 0x1000000) /* the coin flip */
        heads++;
      else
        tails += 3;
    }
}

KEEP static void
resize (unsigned rounds)
{
  for (unsigned i = 0; i < rounds; i++)
    checksum = checksum * 31 + i; /* the overload */
}

static void *
work (void *rounds)
{
  pthread_barrier_wait (&all_started);
  for (int row = 0; row < 100; row++)
    add_row ();
  flip_coins (7);
  resize (*(unsigned *)rounds);
  return NULL;
}

int
main (int argc, char **argv)
{
  pthread_t workers[N_WORKERS];
  unsigned rounds[N_WORKERS];

  pthread_barrier_init (&all_started, NULL, N_WORKERS);
  for (int i = 0; i < N_WORKERS; i++)
    {
      rounds[i] = argc == 1 && i == 3 ? 300000 : 1000;
      pthread_create (&workers[i], NULL, work, &rounds[i]);
    }
  for (int i = 0; i < N_WORKERS; i++)
    pthread_join (workers[i], NULL);
  return 0;
}
