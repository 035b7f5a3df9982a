/* The quick tables, sorts and stacks must agree with the plain ways of doing the same. */

#include "base/hl-sort.h"
#include "base/hl-string-batch.h"
#include "base/hl-tree-table.h"
#include "formats/common/hl-number-stack.h"
#include "formats/common/hl-stack-queue.h"

#define SEED 31

static guint64
roll_number (GRand *dice)
{
  return hl_pair (g_rand_int (dice), g_rand_int (dice)) >> g_rand_int_range (dice, 0, 64);
}

static void
test_tree (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);
  g_auto (HlTreeTable) tree = { 0 };
  g_auto (HlIndexTable) plain = { 0 };

  for (guint i = 0; i < 20000; i++)
    for (guint32 node = HL_NONE, depth = 0; depth < 5; depth++)
      {
        guint32 first = g_rand_int_range (dice, 0, 3), parent = node;
        guint64 second = (guint64)g_rand_int_range (dice, 0, depth == 1 ? 200 : 2) << 40;

        node = hl_tree_table_intern (&tree, parent, first, second);
        g_assert_cmpuint (node, ==,
                          hl_index_table_intern (&plain, hl_pair (parent, first), second));
        g_assert_cmpuint (tree.keys[node].parent, ==, parent);
      }
}

static void
test_wide_tree (void)
{
  g_auto (HlTreeTable) tree = { 0 };

  for (guint round = 0; round < 2; round++)
    for (guint32 i = 0; i < 100000; i++)
      {
        g_assert_cmpuint (hl_tree_table_intern (&tree, HL_NONE, i, 0), ==, 2 * (guint64)i);
        g_assert_cmpuint (hl_tree_table_intern (&tree, 0, 0, i), ==, 2 * i + 1);
      }
}

/* Tables grow for as long as keys collide. */
static void
test_keys_that_differ_at_the_top (void)
{
  for (guint shift = 0; shift <= 56; shift += 8)
    {
      g_auto (HlTreeTable) tree = { 0 };

      for (guint64 i = 0; i < 256; i++)
        hl_tree_table_intern (&tree, HL_NONE, 0, i << shift);
      g_assert_cmpuint (tree.n_slots, <=, 8192);
    }
}

static void
test_stack_queue (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);
  g_autoptr (GArray) expected = g_array_new (FALSE, FALSE, sizeof (guint32));
  HlStackTable table = { 0 }, plain = { 0 };
  HlStackQueue *queue = hl_stack_queue_new (&table);

  for (guint i = 0; i < 50000; i++)
    {
      guint32 items[6], node = HL_NONE;
      guint n_items = g_rand_int_range (dice, 0, G_N_ELEMENTS (items) + 1);

      for (guint j = n_items; j-- > 0;)
        node = hl_stack_table_intern (&plain, node, items[j] = g_rand_int_range (dice, 0, 5));
      g_array_append_val (expected, node);
      g_assert_cmpuint (hl_stack_queue_add (queue, items, n_items), ==, i);
      if (i == 3 || i == 30000)
        g_assert_cmpuint (hl_stack_queue_settle (queue)[i], ==, node);
    }
  g_assert_cmpmem (hl_stack_queue_settle (queue), expected->len * sizeof (guint32), expected->data,
                   expected->len * sizeof (guint32));
  hl_stack_queue_free (queue);
  hl_stack_table_clear (&table);
  hl_stack_table_clear (&plain);
}

static void
test_string_batch (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);
  g_autoptr (HlStringTable) batched = hl_string_table_new ();
  g_autoptr (HlStringTable) plain = hl_string_table_new ();
  char text[200];

  for (gsize i = 0; i < sizeof text; i++)
    text[i] = (char)g_rand_int_range (dice, 'a', 'c');
  for (guint round = 0; round < 100; round++)
    {
      HlBatchedString strings[50];

      for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
        strings[i] = (HlBatchedString){ text + g_rand_int_range (dice, 0, 100),
                                        g_rand_int_range (dice, 0, 40) };
      hl_string_table_intern_all (batched, strings, G_N_ELEMENTS (strings));
      for (gsize i = 0; i < G_N_ELEMENTS (strings); i++)
        g_assert_cmpuint (strings[i].index, ==,
                          hl_string_table_intern (plain, strings[i].bytes, strings[i].length));
    }
}

typedef struct
{
  HlSortKey key;
  guint32 tie;
  guint32 position;
} Item;

static HlSortKey
get_key (gconstpointer item, gpointer data)
{
  return ((const Item *)item)->key;
}

static int
compare_items (gconstpointer first, gconstpointer second, gpointer data)
{
  const Item *a = first, *b = second;

  return HL_COMPARE (a->key.high, b->key.high) ?: HL_COMPARE (a->key.low, b->key.low) ?: HL_COMPARE (a->tie, b->tie);
}

static void
test_sort (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);
  HlSortRoom room = { 0 };

  for (guint32 n = 1; n < 20000; n *= 5)
    {
      g_autofree Item *items = g_new (Item, n);
      g_autofree Item *expected = NULL;

      for (guint32 i = 0; i < n; i++)
        items[i] = (Item){ { roll_number (dice) >> 62 << 13, roll_number (dice) },
                           g_rand_int_range (dice, 0, 2),
                           i };
      expected = g_memdup2 (items, n * sizeof *items);
      g_qsort_with_data (expected, (int)n, sizeof *items, compare_items, NULL);
      hl_sort_by_key (items, n, sizeof *items, get_key, compare_items, NULL, &room);
      g_assert_cmpmem (items, n * sizeof *items, expected, n * sizeof *items);
    }
  g_free (room.bytes);
}

/* Both stacks spill into their files. */
static void
test_appended_triples (void)
{
  const guint n = 400000;
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);
  g_autofree HlStackedTriple *triples = g_new (HlStackedTriple, n);
  g_auto (HlNumberStack) stack = { 0 };
  g_auto (HlNumberStack) later = { 0 };

  for (guint i = 0; i < n; i++)
    {
      triples[i] = (HlStackedTriple){ (guint32)roll_number (dice), i, roll_number (dice) };
      hl_number_stack_push_triple (i < n / 4 ? &stack : &later, triples[i]);
    }
  g_assert_cmpuint (later.n_stored, >, 0);
  hl_number_stack_append (&stack, &later);
  for (guint i = n; i-- > 0;)
    {
      HlStackedTriple triple = hl_number_stack_pop_triple (&stack);

      g_assert_cmpmem (&triple, sizeof triple, &triples[i], sizeof triple);
    }
  g_assert_true (hl_number_stack_is_empty (&stack));
}

static void
test_stacks (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);
  HlStackTable table = { 0 };
  g_auto (HlIndexTable) plain = { 0 };

  for (guint round = 0; round < 200; round++)
    {
      guint32 items[150 * 12], stacks[150], expected[150], n_items = 0;
      gsize n_stacks = g_rand_int_range (dice, 0, G_N_ELEMENTS (stacks));

      for (gsize i = 0; i < n_stacks; stacks[i++] = n_items)
        {
          expected[i] = HL_NONE;
          for (int depth = g_rand_int_range (dice, 0, 12); depth > 0; depth--)
            {
              items[n_items]
                  = g_rand_int_range (dice, 0, 8) > 0 ? 0 : g_rand_int_range (dice, -1, 9);
              expected[i] = hl_index_table_intern (&plain, expected[i], items[n_items++]);
            }
        }
      hl_stack_table_intern_all (&table, items, stacks, n_stacks);
      g_assert_cmpmem (stacks, n_stacks * sizeof *stacks, expected, n_stacks * sizeof *stacks);
    }
  g_assert_cmpuint (table.size, ==, plain.size);
  hl_stack_table_clear (&table);
}

static int
compare_highs (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const HlSortKey *)a)->high, ((const HlSortKey *)b)->high);
}

/* It is stable, whether or not it gives up on moving each element to its place. */
static void
test_near_sort (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);

  for (int spread = 1; spread < 100000; spread *= 10)
    {
      g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (HlSortKey));
      g_autoptr (GArray) expected = NULL;

      for (guint64 i = 0; i < 5000; i++)
        g_array_append_vals (keys, &(HlSortKey){ i / 2 + g_rand_int_range (dice, 0, spread), i },
                             1);
      g_array_sort (expected = g_array_copy (keys), compare_highs);
      hl_array_sort (keys, HlSortKey, compare_highs);
      g_assert_cmpmem (keys->data, keys->len * sizeof (HlSortKey), expected->data,
                       expected->len * sizeof (HlSortKey));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/containers/tree", test_tree);
  g_test_add_func ("/containers/wide-tree", test_wide_tree);
  g_test_add_func ("/containers/keys-that-differ-at-the-top", test_keys_that_differ_at_the_top);
  g_test_add_func ("/containers/stack-queue", test_stack_queue);
  g_test_add_func ("/containers/string-batch", test_string_batch);
  g_test_add_func ("/containers/sort", test_sort);
  g_test_add_func ("/containers/appended-triples", test_appended_triples);
  g_test_add_func ("/containers/stacks", test_stacks);
  g_test_add_func ("/containers/near-sort", test_near_sort);
  return g_test_run ();
}
