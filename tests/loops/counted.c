/* clang-format off */
/* Loops of many shapes. Built with -DCOUNT, it prints how often each was entered and went round. */
#include <stdio.h>
#include <stdlib.h>

#ifdef COUNT
static long entered[200], iterations[200];
#define ENTER entered[__LINE__ + 1]++;
#define TRIP iterations[__LINE__ - 1]++;
#else
#define ENTER
#define TRIP
#endif
#define KEEP __attribute__ ((noinline))

typedef struct Node
{
  struct Node *next;
  long value;
} Node;

float from[4096], to[4096];
unsigned chain[4096];
Node nodes[100];
volatile int sink;

KEEP void
scale (float *restrict a, const float *restrict b, int n)
{
  ENTER
  for (int i = 0; i < n; i++) {
    TRIP
    a[i] = b[i] * 1.5f + 2;
  }
}

KEEP void
carry (unsigned *v, int n)
{
  ENTER
  for (int i = 1; i < n; i++) {
    TRIP
    v[i] = v[i - 1] * 31u + v[i];
  }
}

KEEP long
walk (const Node *node)
{
  long sum = 0;
  ENTER
  while (node != NULL) {
    TRIP
    sum += node->value;
    node = node->next;
  }
  return sum;
}

KEEP int
find (const unsigned *v, int n, unsigned wanted)
{
  ENTER
  for (int i = 0; i < n; i++) {
    TRIP
    if (v[i] % 1000 == wanted)
      return i;
  }
  return -1;
}

static inline int
shrink (long n)
{
  int steps = 0;
  ENTER
  while (n != 1) {
    TRIP
    n = n * 2 / 3;
    steps++;
  }
  return steps;
}

KEEP void
triangle (int n)
{
  ENTER
  for (int i = 2; i < n; i++) {
    TRIP
    ENTER
    for (int j = 0; j < i; j++) {
      TRIP
      sink = shrink (i + j);
    }
  }
}

KEEP int
digits (unsigned n)
{
  int count = 0;
  ENTER
  do {
    TRIP
    count += n % 10;
    n /= 10;
  } while (n > 0);
  return count;
}

KEEP void
drain (volatile int *left)
{
  ENTER
  do {
    TRIP
    *left = *left - 1;
  } while (*left > 0);
}

KEEP long
run (const unsigned *code, int n)
{
  long value = 1;
  ENTER
  for (int i = 0; i < n; i++) {
    TRIP
    switch (code[i] % 7) {
    case 0: value += 3; break;
    case 1: value ^= i; break;
    case 2: value *= 5; break;
    case 3: sink = 1; break;
    case 4: value >>= 1; break;
    case 5: value -= sink; break;
    }
  }
  return value;
}

int
main (int argc, char **argv)
{
  int rounds = atoi (argv[1]), n = 4096 / (argc - 1);

  chain[0] = argc;
  for (int i = 0; i < 99; i++)
    nodes[i].next = &nodes[i + 1];
  ENTER
  for (int round = 0; round < rounds; round++) {
    TRIP
    scale (to, from, n);
    carry (chain, n);
    sink = walk (&nodes[round % 50]);
    sink = find (chain, n, round % 1000 + 1);
    sink = digits (chain[round % 4096] % 100000 + 10);
    sink = run (chain, n / 8);
    triangle (20 + round % 3);
    sink = 9;
    drain (&sink);
  }
#ifdef COUNT
  for (int line = 0; line < 200; line++)
    if (entered[line] > 0)
      printf ("%d %ld %ld\n", line, entered[line], iterations[line]);
#endif
  return 0;
}
