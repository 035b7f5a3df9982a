/* Finds the source of a Java class, whose profile has only a path made of its package and name. */

#pragma once

#include <glib.h>

/* The file that declares the class of PATH, such as "demo/Main.java", in the usual source roots of
 * the project FOLDER or of its modules. NULL if there is none, or PATH is not a class's. */
char *hl_java_source_find (const char *folder, const char *path);
