/* Streamed JSON gives the same values wherever it is cut into pieces. */

#include "formats/input/hl-json-in.h"
#include "support/hl-test.h"

#define SEED 31
#define LONG_ENOUGH ((gsize)3 << 20)

/* Appends a string to JSON, and what it stands for to PLAIN. */
static void
write_string (GRand *dice, GString *json, GString *plain)
{
  static const char *const bits[][2] = {
    { "a", "a" },     { "word", "word" }, { ",", "," },         { "]}", "]}" },
    { "{[", "{[" },   { "\\\"", "\"" },   { "\\\\", "\\" },     { "\\u00e9", "é" },
    { "NaN", "NaN" }, { "\t", "\t" },     { "C:\\d", "C:\\d" },
  };
  /* The last two need repair, which most pieces are to do without. */
  int n_kinds = (int)G_N_ELEMENTS (bits) - (g_rand_int_range (dice, 0, 20000) > 0 ? 2 : 0);

  g_string_append_c (json, '"');
  for (int i = g_rand_int_range (dice, 0, g_rand_boolean (dice) ? 4 : 40); i > 0; i--)
    {
      int kind = g_rand_int_range (dice, 0, n_kinds);

      g_string_append (json, bits[kind][0]);
      g_string_append (plain, bits[kind][1]);
    }
  g_string_append_c (json, '"');
  g_string_append_c (plain, '|');
}

static void
write_value (GRand *dice, guint depth, GString *json, GString *plain)
{
  int kind = g_rand_int_range (dice, 0, depth < 12 ? 4 : 2);
  guint32 number = g_rand_int (dice) >> g_rand_int_range (dice, 0, 32);

  if (kind == 0)
    write_string (dice, json, plain);
  else if (kind == 1)
    {
      g_string_append_printf (json, "%u", number);
      g_string_append_printf (plain, "%u|", number);
    }
  else
    {
      g_string_append_c (json, kind == 2 ? '[' : '{');
      g_string_append_c (plain, kind == 2 ? '[' : '{');
      for (int i = g_rand_int_range (dice, 0, 5); i > 0; i--)
        {
          if (kind == 3)
            write_string (dice, json, plain);
          g_string_append (json, kind == 3 ? ": " : "");
          write_value (dice, depth + 1, json, plain);
          g_string_append (json, i > 1 ? "," : "\r\n");
        }
      g_string_append_c (json, kind == 2 ? ']' : '}');
      g_string_append_c (plain, ')');
    }
}

static void
read_value (HlJsonIn *json, GString *plain)
{
  if (hl_json_in_peek (json) <= HL_JSON_LONG_TEXT)
    {
      g_string_append_printf (plain, "%s|", hl_json_in_text (json));
      return;
    }
  g_string_append_c (plain, hl_json_in_has_array (json) ? '[' : '{');
  if (hl_json_in_has_array (json))
    {
      hl_json_in_foreach_item (json)
        read_value (json, plain);
    }
  else
    hl_json_in_foreach_key (json, key)
      read_value (json, g_string_append_c (g_string_append (plain, key), '|'));
  g_string_append_c (plain, ')');
}

static HlInput *
open_text (const GString *text)
{
  g_autofree char *path = hl_test_write_file ("text.json", text->str, (gssize)text->len);

  return hl_input_open (path, NULL, NULL);
}

static void
test_pieces (void)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (SEED);
  g_autoptr (GString) text = g_string_new ("\xef\xbb\xbf[");
  g_autoptr (GString) expected = g_string_new ("[");
  g_autoptr (GString) found = g_string_new (NULL);
  g_autoptr (HlInput) input = NULL;
  g_autoptr (HlJsonIn) json = NULL;

  for (; text->len < LONG_ENOUGH; g_string_append_c (text, ','))
    write_value (dice, 0, text, expected);
  g_string_append (text, "NaN, -Infinity, true, null]");
  g_string_append (expected, "0|-0|true||)");
  json = hl_json_in_new (input = open_text (text));
  read_value (json, found);
  g_assert_null (hl_json_in_find_damage (json, 0));
  g_assert_true (g_string_equal (found, expected));
}

static void
test_key_outlives_its_value (void)
{
  g_autoptr (GString) text = g_string_new ("{\"a rather long key\": [");
  g_autoptr (HlInput) input = NULL;
  g_autoptr (HlJsonIn) json = NULL;
  guint n_keys = 0;

  while (text->len < LONG_ENOUGH)
    g_string_append (text, text->len < LONG_ENOUGH / 2 ? "\"a long text\"," : "1,");
  json = hl_json_in_new (input = open_text (g_string_append (text, "1]}")));
  hl_json_in_foreach_key (json, key)
    {
      hl_json_in_skip (json);
      g_assert_true (hl_json_key_is (key, "a rather long key"));
      g_assert_false (hl_json_key_is (key, "a rather")
                      || hl_json_key_is (key, "a rather long keys"));
      n_keys++;
    }
  g_assert_cmpuint (n_keys, ==, 1);
}

/* Each fault lies in a late piece, after a million numbers that are all kept. */
static void
test_faults (void)
{
  static const struct
  {
    const char *start;
    char filling;
    gsize length;
    const char *message;
  } cases[] = {
    { "", ' ', 0, "the file ends early, at byte 2000001" },
    { "}", ' ', 0, "the JSON is damaged at byte 2000002" },
    { "", '[', 5000, "at byte 2004001, values are nested more than 4,000 deep" },
    { "\"", 'x', (gsize)20 << 20, "a text is longer than 16 MiB" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new ("[");
      g_autofree char *filling = g_strnfill (cases[i].length, cases[i].filling);
      g_autoptr (HlInput) input = NULL;
      g_autoptr (HlJsonIn) json = NULL;
      g_autofree char *damage = NULL;
      gint64 sum = 0;

      for (guint n = 0; n < 1000000; n++)
        g_string_append (text, "1,");
      g_string_append (g_string_append (text, cases[i].start), filling);
      json = hl_json_in_new (input = open_text (text));
      hl_json_in_foreach_item (json)
        sum += hl_json_in_scaled (json, 0);
      damage = hl_json_in_find_damage (json, 0);
      g_assert_cmpint (sum, ==, 1000000);
      g_assert_true (hl_json_in_is_cut (json));
      g_assert_nonnull (strstr (damage, cases[i].message));
    }
}

static void
test_numbers (void)
{
  const char text[]
      = "[0, 7, 12345678, 123456789, -5, 1.5, 2e3, \"09\", \"1:\", \"/\", null, [1], 99999999]"
        "[0.01, 123456.789012345, 0.1234567890123456789, 1e-3, -2.5]"
        "[3, 1234567, 12345678, -1, 4294967296, \"2\", 0]";
  const gint64 expected[]
      = { 0, 70, 123456780, 1234567890, -50, 15, 20000, 90, 10, 0, 0, 0, 999999990 };
  const double fractions[] = { 0.01, 123456.789012345, 0.1234567890123456789, 1e-3, -2.5 };
  const guint32 expected_indexes[] = { 3, 1234567, 12345678, HL_NONE, HL_NONE, 2, 0 };
  g_autoptr (HlJsonIn) json = hl_json_in_new_for_text (text, sizeof text - 1);
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (GArray) indexes = g_array_new (FALSE, FALSE, sizeof (guint32));
  gsize n = 0;

  hl_json_in_numbers (json, 1, numbers);
  g_assert_cmpmem (numbers->data, numbers->len * sizeof (gint64), expected, sizeof expected);
  hl_json_in_foreach_item (json)
    g_assert_cmpfloat (hl_json_in_double (json, 0), ==, fractions[n++]);
  g_assert_cmpuint (n, ==, G_N_ELEMENTS (fractions));
  hl_json_in_append_indexes (json, indexes);
  g_assert_cmpmem (indexes->data, indexes->len * sizeof (guint32), expected_indexes,
                   sizeof expected_indexes);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/json/pieces", test_pieces);
  g_test_add_func ("/json/key-outlives-its-value", test_key_outlives_its_value);
  g_test_add_func ("/json/faults", test_faults);
  g_test_add_func ("/json/numbers", test_numbers);
  return g_test_run ();
}
