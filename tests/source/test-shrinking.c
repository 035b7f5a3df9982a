/* Mapped files that are shortened while they are in use. */

#include <unistd.h>

#include "base/hl-mapped-files.h"
#include "binary/hl-elf.h"
#include "support/hl-test.h"

#define SIZE (1 << 20)

static void
test_profile (void)
{
  g_autofree char *content = g_strnfill (SIZE, 'x');
  g_autofree char *path = hl_test_write_file ("profile", content, SIZE);
  g_autoptr (HlInput) input = hl_input_open (path, NULL, NULL);
  g_autoptr (GBytes) bytes = hl_input_map (input, NULL);
  const char *data = g_bytes_get_data (bytes, NULL);

  g_assert_null (hl_input_get_damage (input));
  g_assert_no_errno (truncate (path, SIZE / 2));
  g_assert_cmpuint (strnlen (data, SIZE), ==, SIZE / 2);
  g_assert_true (data[SIZE - 1] == '\0');
  g_assert_nonnull (strstr (hl_input_get_damage (input), "shrank"));
}

static void
test_binary (void)
{
  g_autofree char *content = NULL;
  g_autofree char *path = NULL;
  g_autoptr (HlElf) elf = NULL;
  guint n_losses = hl_mapped_files_count_losses ();
  gsize size;

  hl_mapped_files_guard ();
  g_assert_true (g_file_get_contents ("/proc/self/exe", &content, &size, NULL));
  path = hl_test_write_file ("program", content, (gssize)size);
  elf = hl_elf_open (path);
  g_assert_nonnull (hl_elf_find_section (elf, ".text", NULL));
  g_assert_no_errno (truncate (path, 0));
  g_assert_null (hl_elf_find_section (elf, ".text", NULL));
  g_assert_cmpuint (hl_mapped_files_count_losses (), >, n_losses);
}

int
main (int argc, char **argv)
{
  hl_test_init (&argc, &argv);
  g_test_add_func ("/shrinking/profile", test_profile);
  g_test_add_func ("/shrinking/binary", test_binary);
  return g_test_run ();
}
