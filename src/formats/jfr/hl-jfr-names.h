/* Spells the JVM's classes and methods as their authors wrote them, and tells what they are. */

#pragma once

#include <glib.h>

/* Appends "(int[], Map$Entry)" for "([ILjava/util/Map$Entry;)V". */
void hl_jfr_append_parameters (GString *name, const char *descriptor);
/* Appends "java.lang.String[]" for "[Ljava/lang/String;", and "a.B" for "a/B". A class that was
 * made at run time loses its address, which differs in each run. */
void hl_jfr_append_class (GString *name, const char *type);

/* These take a class as hl_jfr_append_class () spells it. */

/* Whether the JVM made it to call a lambda or a method handle. */
gboolean hl_jfr_class_is_glue (const char *type);
/* Whether a thread in this native method is waiting rather than working. */
gboolean hl_jfr_method_blocks (const char *type, const char *method);
