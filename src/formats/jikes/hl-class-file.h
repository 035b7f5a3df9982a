/* Reads the methods and line tables of a Java class file. */

#pragma once

#include "formats/jikes/hl-java-names.h"

#define HL_MAX_CLASS_SIZE ((gsize)16 << 20)

/* What a Java class file says about where its code came from. */
typedef struct _HlClassFile HlClassFile;

/* The body of one method. */
typedef struct
{
  const guint8 *code;
  guint32 length; /* 0 for a native or abstract method */
  GArray *lines;
} HlMethodBody;

gboolean hl_class_file_has_magic (const void *bytes, gsize length);

/* BYTES must outlast the result. NULL if they are not a whole class file. */
HlClassFile *hl_class_file_parse (const guint8 *bytes, gsize length);
void hl_class_file_free (HlClassFile *self);

/* "demo/Parcels$1" */
HlJavaText hl_class_file_get_name (const HlClassFile *self);
/* "demo/Parcels.java"; NULL if the class does not name its source. */
char *hl_class_file_get_source_path (const HlClassFile *self);
/* NULL if the class has no such method. */
HlMethodBody *hl_class_file_read_method (const HlClassFile *self, const HlJavaMethodName *name);

void hl_method_body_free (HlMethodBody *self);
/* 0 if unknown. */
guint32 hl_method_body_get_line (const HlMethodBody *self, guint32 bci);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlClassFile, hl_class_file_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlMethodBody, hl_method_body_free)
