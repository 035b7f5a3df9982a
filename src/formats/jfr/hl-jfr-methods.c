#include "formats/jfr/hl-jfr-methods.h"

#include "base/hl-memory.h"
#include "formats/jfr/hl-jfr-names.h"

/* Functions are kept plus this, so that 0 is none of the values that one can have. */
#define FUNCTION_BIAS 3

struct _HlJfrMethods
{
  HlStringTable *texts; /* the listing thread's */
  HlBuilder *builder;
  GArray *functions; /* by text */
};

/* Its text is a letter that says whether it is hidden, and then the others here, each with a NUL.
 */
typedef struct
{
  gboolean is_hidden;
  const char *member;
  const char *descriptor;
  const char *type;
} Method;

HlJfrMethods *
hl_jfr_methods_new (HlBuilder *builder)
{
  HlJfrMethods *self = g_new (HlJfrMethods, 1);

  *self = (HlJfrMethods){ hl_string_table_new (), builder,
                          g_array_new (FALSE, TRUE, sizeof (guint32)) };
  return self;
}

void
hl_jfr_methods_free (HlJfrMethods *self)
{
  hl_string_table_free (self->texts);
  g_array_unref (self->functions);
  g_free (self);
}

static void
append_part (GString *text, const HlJfrChunk *chunk, const HlJfrObject *owner, HlJfrField field)
{
  gsize start = text->len;

  hl_jfr_chunk_append_text (chunk, owner, field, text);
  text->len = start + strlen (text->str + start);
  g_string_append_c (text, '\0');
}

void
hl_jfr_methods_list (HlJfrMethods *self, HlJfrChunk *chunk)
{
  g_autoptr (GString) text = g_string_new (NULL);
  HlJfrObject method, type;

  for (guint i = 0; i < chunk->types->len && chunk->method_type == NULL; i++)
    if (hl_jfr_type_has (chunk->types->pdata[i], HL_JFR_LINE_NUMBER))
      chunk->method_type = hl_jfr_type_get_field_type (chunk->types->pdata[i], HL_JFR_METHOD);
  chunk->methods = g_array_new (FALSE, FALSE, sizeof (HlJfrMethod));
  while (hl_jfr_chunk_read_constant (chunk, chunk->method_type, chunk->methods->len, &method))
    {
      guint32 index;

      g_string_truncate (text, 0);
      g_string_append_c (text, hl_jfr_get_number (&method, HL_JFR_HIDDEN) != 0 ? 'h' : 's');
      append_part (text, chunk, &method, HL_JFR_NAME);
      append_part (text, chunk, &method, HL_JFR_DESCRIPTOR);
      hl_jfr_chunk_resolve (chunk, &method, HL_JFR_TYPE, &type);
      append_part (text, chunk, &type, HL_JFR_NAME);
      index = hl_string_table_intern (self->texts, text->str, text->len);
      *hl_array_push (chunk->methods, HlJfrMethod)
          = (HlJfrMethod){ index, hl_string_table_get (self->texts, index, NULL) };
    }
}

/* NULL if the chunk lacks it. */
static inline const HlJfrMethod *
find (const HlJfrChunk *chunk, const HlJfrObject *frame)
{
  guint32 index
      = hl_jfr_type_find_constant (chunk->method_type, hl_jfr_get_number (frame, HL_JFR_METHOD));

  return index != HL_NONE ? &g_array_index (chunk->methods, HlJfrMethod, index) : NULL;
}

static Method
split (const char *text)
{
  Method method = { *text == 'h', text + 1 };

  method.descriptor = method.member + strlen (method.member) + 1;
  method.type = method.descriptor + strlen (method.descriptor) + 1;
  return method;
}

static guint32
intern (HlJfrMethods *self, const char *text)
{
  return *text != '\0' ? hl_builder_intern (self->builder, text, -1) : HL_NONE;
}

static guint32
add_function (HlJfrMethods *self, Method method)
{
  /* That is how async-profiler marks native code, whose class is its object. */
  gboolean is_native = *method.descriptor == '\0' || g_str_has_suffix (method.descriptor, ")L;");
  g_autoptr (GString) name = g_string_new (NULL);
  g_autofree char *stem = NULL;
  g_autofree char *file = NULL;

  if (*method.member == '\0' || method.is_hidden)
    return *method.member == '\0' ? HL_NONE : HL_JFR_HIDDEN_FUNCTION;
  if (is_native || *method.type == '\0')
    return hl_builder_add_function (self->builder, intern (self, method.member), HL_NONE,
                                    intern (self, method.type), 0);
  hl_jfr_append_class (name, method.type);
  /* async-profiler does not mark glue as hidden. */
  if (hl_jfr_class_is_glue (name->str))
    return HL_JFR_HIDDEN_FUNCTION;

  /* The file that it is likely in. */
  stem = g_strndup (name->str, strcspn (name->str, "$"));
  file = g_strconcat (g_strdelimit (stem, ".", '/'), ".java", NULL);
  g_string_append (g_string_append_c (name, '.'), method.member);
  hl_jfr_append_parameters (name, method.descriptor);
  return hl_builder_add_function (self->builder, intern (self, name->str), intern (self, file),
                                  HL_NONE, 0);
}

guint32
hl_jfr_methods_add_function (HlJfrMethods *self, const HlJfrChunk *chunk, const HlJfrObject *frame)
{
  const HlJfrMethod *method = find (chunk, frame);
  guint32 *function;

  if (method == NULL)
    return HL_NONE;
  if (G_UNLIKELY (method->index >= self->functions->len))
    g_array_set_size (self->functions, method->index + 1);
  function = &g_array_index (self->functions, guint32, method->index);
  if (G_UNLIKELY (*function == 0))
    *function = add_function (self, split (method->text)) + FUNCTION_BIAS;
  return *function - FUNCTION_BIAS;
}

gboolean
hl_jfr_methods_is_blocking (const HlJfrChunk *chunk, const HlJfrObject *frame)
{
  const HlJfrMethod *found = find (chunk, frame);
  g_autoptr (GString) type = g_string_new (NULL);
  Method method;

  if (found == NULL || *(method = split (found->text)).type == '\0')
    return FALSE;
  hl_jfr_append_class (type, method.type);
  return hl_jfr_method_blocks (type->str, method.member);
}
