/* The binaries, generated code and kernel of a recording, and the files that name them. */

#pragma once

#include <gio/gio.h>

#include "binary/hl-debug-info.h"
#include "binary/hl-mapped-file.h"
#include "binary/hl-symbol-table.h"
#include "binary/hl-unwind.h"
#include "formats/perf/hl-perf-header.h"

typedef enum
{
  HL_PERF_UNMAPPED,
  HL_PERF_BINARY,
  HL_PERF_JIT,
  HL_PERF_KERNEL,
  HL_PERF_MODULE,
} HlPerfObjectKind;

/* Something that holds code. */
typedef struct
{
  guint32 index;
  HlPerfObjectKind kind;
  char *name;     /* as recorded; NULL if unmapped */
  char *build_id; /* likewise; may be NULL */
  char *anchor;   /* of the kernel: a symbol that was at `start` */
  guint64 start;  /* of the kernel or a module */

  /* From its first use */
  gboolean is_used;
  char *path; /* NULL if it was not found */
  char *debug_path;
  gboolean is_other_build; /* of one that was not found: a file is there, but does not fit */
  HlElf *elf;
  HlUnwindTable *unwind_table;

  /* After hl_perf_objects_end (); each may be NULL */
  HlSymbolTable *symbols;
  HlDebugInfo *debug_info;
  gboolean has_damaged_debug_info;

  /*< private >*/
  HlMappedFile mapped;
  guint64 mapped_time; /* by the recording's clock; 0 if unknown */
  gboolean has_mapped_id;
  HlElf *own_elf;
  HlElf *debug_elf;
} HlPerfObject;

/* The objects of one recording. The symbols of those in use are read on other threads. */
typedef struct _HlPerfObjects HlPerfObjects;

/* PATH, which may be NULL, is the recording's. PLACES are where the user says to look. */
HlPerfObjects *hl_perf_objects_new (const HlPerfFileHeader *header,
                                    const char *path,
                                    char *const *places,
                                    GCancellable *cancellable);
void hl_perf_objects_free (HlPerfObjects *self);

/* The one that a mapping of the process PID names at TIME, added if it is new. BUILD_ID may be
 * NULL. */
HlPerfObject *hl_perf_objects_add (HlPerfObjects *self,
                                   const char *name,
                                   const char *build_id,
                                   guint32 pid,
                                   const HlMappedFile *file,
                                   guint64 time);
/* The same for a mapping of the kernel, with its START and OFFSET. */
HlPerfObject *hl_perf_objects_add_kernel (
    HlPerfObjects *self, const char *name, const char *build_id, guint64 start, guint64 offset);
/* The same for the BPF program NAME, whose code lies from START to END. */
HlPerfObject *
hl_perf_objects_add_bpf (HlPerfObjects *self, const char *name, guint64 start, guint64 end);
/* For addresses that no mapping holds. */
HlPerfObject *hl_perf_objects_get_default (HlPerfObjects *self, gboolean is_kernel);
/* Looks for its file, and starts to read that. */
void hl_perf_objects_use (HlPerfObjects *self, HlPerfObject *object);
/* Waits until all symbols are read. TIME is that of the last record. */
void hl_perf_objects_end (HlPerfObjects *self, guint64 time);
const GPtrArray *hl_perf_objects_list (const HlPerfObjects *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HlPerfObjects, hl_perf_objects_free)
