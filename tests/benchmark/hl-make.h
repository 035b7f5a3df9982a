#pragma once

#include <glib.h>
#include <math.h>
#include <stdio.h>

/* Makes up one profile. The same seed and size give the same bytes. */
typedef struct
{
  FILE *out;
  FILE *symbols; /* for a format that has them */
  GRand *random;
  gint64 size; /* about how many bytes to write */
} HlMaker;

/* Each gives the total of the profile's first event. */
guint64 hl_make_valgrind (HlMaker *self);
guint64 hl_make_xdebug (HlMaker *self);
guint64 hl_make_kuroko (HlMaker *self);
guint64 hl_make_symbian (HlMaker *self);
guint64 hl_make_perf (HlMaker *self);

/* A C++ name, different for each NUMBER. Good until the next call. */
const char *hl_make_name (guint number);

static inline gboolean
hl_maker_wants_more (HlMaker *self)
{
  return ftello (self->out) < self->size;
}

static inline guint
hl_maker_pick (HlMaker *self, guint n_choices)
{
  return g_rand_int (self->random) % n_choices;
}

/* Low numbers are far likelier, as a few functions are in a real program. */
static inline guint
hl_maker_pick_hot (HlMaker *self, guint n_choices)
{
  guint choice = (guint)pow (n_choices + 1, g_rand_double (self->random)) - 1;

  return MIN (choice, n_choices - 1);
}
