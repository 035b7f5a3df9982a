#include "formats/jikes/hl-class-file.h"

#include <string.h>

#include "base/hl-types.h"

enum
{
  TAG_TEXT = 1,
  TAG_LONG = 5,
  TAG_DOUBLE = 6,
  TAG_CLASS = 7,
};

/* Reading past the end gives zeros and sets `failed`, which is checked once afterwards. */
typedef struct
{
  const guint8 *at;
  gsize left;
  gboolean failed;
} Cursor;

typedef struct
{
  guint8 tag;
  Cursor body;
} Constant;

typedef struct
{
  HlJavaText name;
  HlJavaText descriptor;
  Cursor code;
  Cursor code_attributes;
} Member;

typedef struct
{
  guint16 start;
  guint16 line;
} LineEntry;

struct _HlClassFile
{
  Constant *constants;
  guint n_constants;
  HlJavaText name;
  HlJavaText source;
  GArray *methods;
};

static Cursor
take_bytes (Cursor *cursor, gsize length)
{
  Cursor taken = { cursor->at, length, cursor->failed };

  if (length > cursor->left)
    {
      *cursor = (Cursor){ cursor->at, 0, TRUE };
      return *cursor;
    }
  cursor->at += length;
  cursor->left -= length;
  return taken;
}

static guint32
take_number (Cursor *cursor, gsize size)
{
  Cursor bytes = take_bytes (cursor, size);
  guint32 number = 0;

  for (gsize i = 0; i < bytes.left; i++)
    number = number << 8 | bytes.at[i];
  return number;
}

/* The body of the constant whose index comes next, which has to be a TAG. */
static Cursor
take_constant (const HlClassFile *self, Cursor *cursor, guint8 tag)
{
  guint32 index = take_number (cursor, 2);

  if (index < self->n_constants && self->constants[index].tag == tag)
    return self->constants[index].body;
  cursor->failed = TRUE;
  return take_bytes (cursor, 0);
}

static HlJavaText
take_text (const HlClassFile *self, Cursor *cursor)
{
  Cursor text = take_constant (self, cursor, TAG_TEXT);

  return (HlJavaText){ (const char *)text.at, text.left };
}

static HlJavaText
take_attribute (const HlClassFile *self, Cursor *cursor, Cursor *body)
{
  HlJavaText name = take_text (self, cursor);

  *body = take_bytes (cursor, take_number (cursor, 4));
  return name;
}

/* Takes a list of attributes, and tells whether one of them is NAME. */
static gboolean
take_attributes (const HlClassFile *self, Cursor *cursor, const char *name, Cursor *found)
{
  gboolean is_found = FALSE;
  Cursor body;

  for (guint32 n = take_number (cursor, 2); n > 0 && !cursor->failed; n--)
    if (hl_java_text_is (take_attribute (self, cursor, &body), name) && !is_found)
      {
        *found = body;
        is_found = TRUE;
      }
  return is_found;
}

static void
take_constants (HlClassFile *self, Cursor *cursor)
{
  static const guint8 sizes[] = {
    [3] = 4,  [4] = 4,  [5] = 8,  [6] = 8,  [7] = 2,  [8] = 2,  [9] = 4,  [10] = 4,
    [11] = 4, [12] = 4, [15] = 3, [16] = 2, [17] = 4, [18] = 4, [19] = 2, [20] = 2,
  };

  self->n_constants = take_number (cursor, 2);
  self->constants = g_new0 (Constant, self->n_constants + 1);

  for (guint i = 1; i < self->n_constants && !cursor->failed; i++)
    {
      guint8 tag = (guint8)take_number (cursor, 1);
      gsize size = tag < G_N_ELEMENTS (sizes) ? sizes[tag] : 0;

      if (tag == TAG_TEXT)
        size = take_number (cursor, 2);
      else if (size == 0)
        cursor->failed = TRUE;

      self->constants[i] = (Constant){ tag, take_bytes (cursor, size) };
      if (tag == TAG_LONG || tag == TAG_DOUBLE)
        i++;
    }
}

/* MEMBERS may be NULL. */
static void
take_members (const HlClassFile *self, Cursor *cursor, GArray *members)
{
  for (guint32 n = take_number (cursor, 2); n > 0 && !cursor->failed; n--)
    {
      Member member = { 0 };
      Cursor body;

      take_bytes (cursor, 2); /* flags */
      member.name = take_text (self, cursor);
      member.descriptor = take_text (self, cursor);
      if (take_attributes (self, cursor, "Code", &body))
        {
          take_bytes (&body, 4); /* the sizes of the stack and the locals */
          member.code = take_bytes (&body, take_number (&body, 4));
          take_bytes (&body, (gsize)8 * take_number (&body, 2)); /* exception handlers */
          member.code_attributes = body;
          cursor->failed |= body.failed;
        }
      if (members != NULL)
        g_array_append_val (members, member);
    }
}

gboolean
hl_class_file_has_magic (const void *bytes, gsize length)
{
  return length >= 4 && memcmp (bytes, "\xca\xfe\xba\xbe", 4) == 0;
}

HlClassFile *
hl_class_file_parse (const guint8 *bytes, gsize length)
{
  g_autoptr (HlClassFile) self = g_new0 (HlClassFile, 1);
  Cursor cursor = { bytes, length }, this_class, source;

  self->methods = g_array_new (FALSE, FALSE, sizeof (Member));
  if (!hl_class_file_has_magic (bytes, length))
    return NULL;

  take_bytes (&cursor, 8); /* the magic and the version */
  take_constants (self, &cursor);
  take_bytes (&cursor, 2); /* flags */
  this_class = take_constant (self, &cursor, TAG_CLASS);
  self->name = take_text (self, &this_class);
  take_bytes (&cursor, 2);                                   /* the superclass */
  take_bytes (&cursor, (gsize)2 * take_number (&cursor, 2)); /* interfaces */
  take_members (self, &cursor, NULL);
  take_members (self, &cursor, self->methods);
  if (take_attributes (self, &cursor, "SourceFile", &source))
    self->source = take_text (self, &source);

  return cursor.failed || this_class.failed ? NULL : g_steal_pointer (&self);
}

void
hl_class_file_free (HlClassFile *self)
{
  g_free (self->constants);
  g_array_unref (self->methods);
  g_free (self);
}

HlJavaText
hl_class_file_get_name (const HlClassFile *self)
{
  return self->name;
}

char *
hl_class_file_get_source_path (const HlClassFile *self)
{
  const char *slash = memrchr (self->name.start, '/', self->name.length);

  if (self->source.length == 0)
    return NULL;
  return g_strdup_printf ("%.*s%.*s", slash != NULL ? (int)(slash + 1 - self->name.start) : 0,
                          self->name.start, (int)self->source.length, self->source.start);
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return HL_COMPARE (((const LineEntry *)a)->start, ((const LineEntry *)b)->start);
}

/* There may be several tables, in any order. Of entries with one start, the first counts. */
static GArray *
read_lines (const HlClassFile *self, Cursor attributes)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (LineEntry));
  guint n_kept = 0;
  Cursor table;

  for (guint32 n = take_number (&attributes, 2); n > 0 && !attributes.failed; n--)
    if (hl_java_text_is (take_attribute (self, &attributes, &table), "LineNumberTable"))
      for (guint32 n_entries = take_number (&table, 2); n_entries > 0 && table.left >= 4;
           n_entries--)
        {
          LineEntry entry;

          entry.start = (guint16)take_number (&table, 2);
          entry.line = (guint16)take_number (&table, 2);
          g_array_append_val (lines, entry);
        }

  g_array_sort (lines, compare_starts);
  for (guint i = 0; i < lines->len; i++)
    if (n_kept == 0
        || g_array_index (lines, LineEntry, i).start
               != g_array_index (lines, LineEntry, n_kept - 1).start)
      g_array_index (lines, LineEntry, n_kept++) = g_array_index (lines, LineEntry, i);
  return g_array_set_size (lines, n_kept);
}

HlMethodBody *
hl_class_file_read_method (const HlClassFile *self, const HlJavaMethodName *name)
{
  for (guint i = 0; i < self->methods->len; i++)
    {
      const Member *member = &g_array_index (self->methods, Member, i);

      if (hl_java_text_equal (member->name, name->name)
          && hl_java_text_equal (member->descriptor, name->descriptor))
        {
          HlMethodBody *body = g_new (HlMethodBody, 1);

          *body = (HlMethodBody){ member->code.at, (guint32)member->code.left,
                                  read_lines (self, member->code_attributes) };
          return body;
        }
    }
  return NULL;
}

void
hl_method_body_free (HlMethodBody *self)
{
  g_array_unref (self->lines);
  g_free (self);
}

guint32
hl_method_body_get_line (const HlMethodBody *self, guint32 bci)
{
  guint low = 0, high = bci < self->length ? self->lines->len : 0;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (self->lines, LineEntry, middle).start <= bci)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 ? g_array_index (self->lines, LineEntry, low - 1).line : 0;
}
