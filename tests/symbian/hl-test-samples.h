#pragma once

#include "support/hl-test.h"

typedef enum
{
  HL_SHOW_TIME = 1 << 0,    /* "12.5ms " */
  HL_SHOW_THREAD = 1 << 1,  /* "name: " */
  HL_SHOW_OBJECT = 1 << 2,  /* "@object" after each function that has one */
  HL_SHOW_LINE = 1 << 3,    /* "[file:line]" after each function that has one */
  HL_SHOW_ADDRESS = 1 << 4, /* " 0x1f" */
  HL_SHOW_WEIGHT = 1 << 5,  /* " event=weight" */
} HlShow;

/* Every run by part and time, a line each: "outer;inner*", where * marks inlined code, with the
 * fields of SHOW and, for several samples, " x3". */
char *hl_test_list_groups (const HlProfile *profile, HlShow show);

#define hl_assert_groups(profile, show, expected)                                                  \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *runs_ = hl_test_list_groups (profile, show);                                  \
    g_assert_cmpstr (runs_, ==, expected);                                                         \
  }                                                                                                \
  G_STMT_END

/* That there is exactly one warning and it holds TEXT; for NULL, that there is none. */
void hl_assert_warning (const HlProfile *profile, const char *text);

/* Reads BYTES as a file, with SYMBOLS, which are pairs of a file's name and contents or NULL. */
HlProfile *
hl_test_read_bytes (const void *bytes, gsize length, const char *const *symbols, GError **error);
/* That BYTES are refused with a message that holds TEXT. */
void hl_assert_refused (const void *bytes, gsize length, const char *text);
/* Fails the test if BYTES are unreadable. */
HlProfile *hl_test_read_array (const GByteArray *bytes, const char *const *symbols);
