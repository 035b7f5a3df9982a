/* The kinds of failure that Heatline tells apart. */

#pragma once

#include <glib.h>

#define HL_ERROR (hl_error_quark ())

typedef enum
{
  HL_ERROR_UNKNOWN_FORMAT,
  HL_ERROR_MIXED_FORMATS, /* files that cannot make one profile */
  HL_ERROR_DAMAGED,
  HL_ERROR_LIMIT,
  HL_ERROR_NO_DATA, /* the profile lacks what was asked for */
  HL_ERROR_TOOL,    /* a program that Heatline runs is missing, failed or was too slow */
  HL_ERROR_OUTPUT,
  HL_ERROR_USAGE, /* the command line is wrong: exit status 2 */
} HlError;

GQuark hl_error_quark (void);
