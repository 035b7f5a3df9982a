/* The names of Java methods, from their descriptors. */

#pragma once

#include <glib.h>

/* Bytes that belong to a line or a class file. */
typedef struct
{
  const char *start;
  gsize length;
} HlJavaText;

/* A method as the class file spells it. */
typedef struct
{
  HlJavaText type;       /* Ldemo/Parcels; */
  HlJavaText name;       /* fee */
  HlJavaText descriptor; /* (Ljava/lang/String;Z)I */
} HlJavaMethodName;

gboolean hl_java_text_equal (HlJavaText a, HlJavaText b);
gboolean hl_java_text_is (HlJavaText text, const char *word);

gboolean hl_java_method_name_is_valid (const HlJavaMethodName *self);

/* These take a valid name. */

/* "demo.Parcels.fee(java.lang.String, boolean)" */
char *hl_java_method_name_format (const HlJavaMethodName *self);
/* "int" */
char *hl_java_method_name_format_result (const HlJavaMethodName *self);
/* "demo/Parcels"; empty for a method of an array. */
HlJavaText hl_java_method_name_get_class (const HlJavaMethodName *self);
