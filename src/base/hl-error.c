#include "base/hl-error.h"

GQuark
hl_error_quark (void)
{
  return g_quark_from_static_string ("hl-error");
}
