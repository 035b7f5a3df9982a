#pragma once

#include "analysis/hl-projection.h"
#include "formats/hl-formats.h"

/* Starts GLib's test framework. */
void hl_test_init (int *argc, char ***argv);

/* The running test's own temporary directory, which is removed at exit. */
const char *hl_test_get_folder (void);
/* Writes NAME, which may have directories, into the test's temporary directory. */
char *hl_test_write_file (const char *name, const void *contents, gssize length);
/* The path of a file in the repository, given from its top. */
char *hl_test_get_source_path (const char *path);

/* These fail the test if the input is unreadable. OPTIONS may be NULL. */
HlProfile *hl_test_read_text (const char *text);
HlProfile *hl_test_read_files (const char *const *paths, const HlReadOptions *options);
/* The bundled example: four threads of crew.c, with instructions and jumps. */
HlProfile *hl_test_read_example (void);
char **hl_test_get_example_paths (void);

/* Unfiltered. EVENT is a name, or NULL for the first. */
HlProjection *hl_test_project (HlProfile *profile, const char *event);
/* Fails the test if there is no such function. */
guint32 hl_test_find_function (const HlProjection *projection, const char *name);

/* Runs heatline-cli and gives its exit status. OUT and ERR may be NULL. */
int hl_test_run_cli (const char *const *arguments, char **out, char **err);

#define HL_TEST_STRV(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Asserts the self and inclusive cost of the function called NAME. */
#define hl_assert_costs(projection, name, expected_self, expected_inclusive)                       \
  G_STMT_START                                                                                     \
  {                                                                                                \
    guint32 asserted = hl_test_find_function (projection, name);                                   \
    g_assert_cmpuint ((projection)->self[asserted], ==, expected_self);                            \
    g_assert_cmpuint ((projection)->inclusive[asserted], ==, expected_inclusive);                  \
  }                                                                                                \
  G_STMT_END

/* Fails the test if there is no such call. */
const HlArc *
hl_test_find_arc (const HlProjection *projection, const char *caller, const char *callee);
