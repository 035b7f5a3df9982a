/* What well-known library functions do, told by their names. */
#pragma once

#include "profile/hl-profile.h"

typedef enum
{
  HL_ROLE_NONE,

  HL_ROLE_LOCK,
  HL_ROLE_UNLOCK,
  HL_ROLE_JOIN,     /* waits for a thread or process to end */
  HL_ROLE_HANDOVER, /* waits for another thread: a condition, a channel or a queue */
  HL_ROLE_SLEEP,
  HL_ROLE_IO,

  HL_ROLE_ALLOCATE,
  HL_ROLE_COLLECT, /* garbage */
  HL_ROLE_COPY,
  HL_ROLE_SEARCH,  /* from one end to the other */
  HL_ROLE_LOOK_UP, /* in a hash table or a tree */
  HL_ROLE_SORT,
  HL_ROLE_FORMAT,
  HL_ROLE_COMPILE, /* a regular expression */
  HL_ROLE_MATH,
  HL_ROLE_COMPRESS,
  HL_ROLE_THROW,
  HL_ROLE_SCHEDULE, /* moves the program's tasks from thread to thread */
  HL_N_ROLES,
} HlRole;

/* HL_ROLE_NONE for the program's own functions. */
HlRole hl_function_get_role (const HlFunction *function);
HlRole hl_library_name_get_role (const char *name);

static inline gboolean
hl_role_waits (HlRole role)
{
  return role >= HL_ROLE_LOCK && role <= HL_ROLE_IO;
}
