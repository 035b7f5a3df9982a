/* Finds class files in folders and jars. */

#pragma once

#include <gio/gio.h>

#include "base/hl-string-table.h"
#include "formats/jikes/hl-class-file.h"

/* A search for some classes in class directories, jars and single class files. */
typedef struct
{
  const HlStringTable *wanted; /* names such as "demo/Parcels$1" */
  /* The first class file for the wanted name with that INDEX. It is good during the call only. */
  void (*found) (guint32 index, const HlClassFile *class_file, const char *origin, gpointer data);
  /* PATH is a file that is being read. */
  void (*opened) (const char *path, gpointer data);
  void (*failed) (const char *origin, const char *reason, gpointer data);
  gpointer data;
  GCancellable *cancellable;
} HlClassSearch;

/* Each of ENTRIES, which may be NULL, is a path or a list of them separated by ':'. */
void hl_classpath_search (char *const *entries, const HlClassSearch *search);

/* Whether a file that starts with HEAD is a jar or a class file. */
gboolean hl_classpath_recognize_file (const char *head, gsize length);
/* Whether a short look finds a class file in or below PATH. */
gboolean hl_classpath_recognize_directory (const char *path);
