#pragma once

#include <gio/gio.h>

/* perf prints C++ names without their parameters. This gets them from the binary, for the names
 * that it defines with several parameter lists. */
typedef struct _HlPerfOverloads HlPerfOverloads;

/* Code is mapped by pages, so these bits of an address are the same in every process. */
#define HL_PAGE_BITS 0xfff

/* It knows of none if OBJECT cannot be read. */
HlPerfOverloads *hl_perf_overloads_read (const char *object, GCancellable *cancellable);
void hl_perf_overloads_free (HlPerfOverloads *self);

/* Such as "(int) const", for the function NAME whose address has the page bits of ENTRY. NULL if
 * NAME is not overloaded, or if that does not tell which is meant. */
const char *hl_perf_overloads_find (const HlPerfOverloads *self, const char *name, guint64 entry);
