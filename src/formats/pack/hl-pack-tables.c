#include "formats/pack/hl-pack-tables.h"

static const HlPackWord features[] = {
  { "calls", HL_HAS_CALLS },
  { "threads", HL_HAS_THREADS },
  { "time", HL_HAS_TIME },
  { "lines", HL_HAS_LINES },
  { "addresses", HL_HAS_ADDRESSES },
  { "branches", HL_HAS_BRANCHES },
  { "samples", HL_HAS_SAMPLES },
  { "contexts", HL_HAS_CONTEXTS },
  { "inlined-frames", HL_HAS_INLINED_FRAMES },
  { "span-calls", HL_HAS_SPAN_CALLS },
  { "stated-calls", HL_HAS_STATED_CALLS },
  { "thread-states", HL_HAS_THREAD_STATES },
  { "full-stacks", HL_HAS_FULL_STACKS },
  { "flat-addresses", HL_HAS_FLAT_ADDRESSES },
  { "bytecode", HL_HAS_BYTECODE },
  { "thumb-addresses", HL_HAS_THUMB_ADDRESSES },
  { "untaken-branches", HL_HAS_UNTAKEN_BRANCHES },
  { "recursion-levels", HL_HAS_RECURSION_LEVELS },
  { "folded-names", HL_HAS_FOLDED_NAMES },
  { "spans", HL_HAS_SPANS },
  { "coverage", HL_HAS_COVERAGE },
  { "launcher", HL_HAS_LAUNCHER },
  { "allocations", HL_HAS_ALLOCATIONS },
  { NULL },
};

static const HlPackWord caveats[] = {
  { "missing-costs", HL_CAVEAT_MISSING_COSTS },
  { "sampled-calls", HL_CAVEAT_SAMPLED_CALLS },
  { "sampled-branches", HL_CAVEAT_SAMPLED_BRANCHES },
  { "uncounted-samples", HL_CAVEAT_UNCOUNTED_SAMPLES },
  { "shallow-calls", HL_CAVEAT_SHALLOW_CALLS },
  { "reused-threads", HL_CAVEAT_REUSED_THREADS },
  { "return-lines", HL_CAVEAT_RETURN_LINES },
  { "first-lines", HL_CAVEAT_FIRST_LINES },
  { "unnamed-code", HL_CAVEAT_UNNAMED_CODE },
  { "only-changes", HL_CAVEAT_ONLY_CHANGES },
  { "pruned-callers", HL_CAVEAT_PRUNED_CALLERS },
  { "cut-stacks", HL_CAVEAT_CUT_STACKS },
  { "lost-samples", HL_CAVEAT_LOST_SAMPLES },
  { NULL },
};

static const HlPackWord meanings[] = {
  { "work", HL_MEANING_WORK },
  { "instructions", HL_MEANING_INSTRUCTIONS },
  { "elapsed", HL_MEANING_ELAPSED },
  { "waiting", HL_MEANING_WAITING },
  { "data-reads", HL_MEANING_DATA_READS },
  { "data-writes", HL_MEANING_DATA_WRITES },
  { "read-misses", HL_MEANING_READ_MISSES },
  { "write-misses", HL_MEANING_WRITE_MISSES },
  { "last-read-misses", HL_MEANING_LAST_READ_MISSES },
  { "last-write-misses", HL_MEANING_LAST_WRITE_MISSES },
  { "cache-misses", HL_MEANING_CACHE_MISSES },
  { "conditional-branches", HL_MEANING_CONDITIONAL_BRANCHES },
  { "conditional-misses", HL_MEANING_CONDITIONAL_MISSES },
  { "indirect-branches", HL_MEANING_INDIRECT_BRANCHES },
  { "indirect-misses", HL_MEANING_INDIRECT_MISSES },
  { "branch-misses", HL_MEANING_BRANCH_MISSES },
  { "allocated", HL_MEANING_ALLOCATED },
  { "live", HL_MEANING_LIVE },
  { "allocated-by-class", HL_MEANING_ALLOCATED_BY_CLASS },
  { "peak", HL_MEANING_PEAK },
  { "leaked", HL_MEANING_LEAKED },
  { "allocations", HL_MEANING_ALLOCATIONS },
  { "temporary", HL_MEANING_TEMPORARY },
  { "heap-other", HL_MEANING_HEAP_OTHER },
  { "other", HL_MEANING_OTHER },
  { NULL },
};

static const HlPackWord units[] = {
  { "count", HL_UNIT_COUNT },
  { "nanoseconds", HL_UNIT_TIME },
  { "bytes", HL_UNIT_BYTES },
  { NULL },
};

static const HlPackWord kinds[] = {
  { "self", HL_DETAIL_SELF }, { "call", HL_DETAIL_CALL },
  { "jump", HL_DETAIL_JUMP }, { "conditional", HL_DETAIL_CONDITIONAL },
  { "arm", HL_DETAIL_ARM },   { NULL },
};

static const HlPackWord directions[] = {
  { "by-target", HL_DIRECTION_BY_TARGET },
  { "forward", HL_DIRECTION_FORWARD },
  { "backward", HL_DIRECTION_BACKWARD },
  { NULL },
};

static const HlPackWord states[] = {
  { "running", HL_STATE_RUNNING },
  { "blocked", HL_STATE_BLOCKED },
  { "preempted", HL_STATE_PREEMPTED },
  { NULL },
};

static const HlPackWord clocks[] = {
  { "nanoseconds", HL_CLOCK_TIME },
  { "instructions", HL_CLOCK_INSTRUCTIONS },
  { "bytes", HL_CLOCK_BYTES },
  { NULL },
};

static const HlPackWord remark_kinds[] = {
  { "scalar-reason", HL_REMARK_SCALAR_REASON },
  { "vectorized", HL_REMARK_VECTORIZED },
  { "scalar", HL_REMARK_SCALAR },
  { "missed", HL_REMARK_MISSED },
  { "applied", HL_REMARK_APPLIED },
  { NULL },
};

static const HlPackWord compilers[] = {
  { "other", HL_COMPILER_OTHER }, { "gcc", HL_COMPILER_GCC }, { "clang", HL_COMPILER_CLANG },
  { "rustc", HL_COMPILER_RUSTC }, { "go", HL_COMPILER_GO },   { NULL },
};

#define DECLARE_ROW(name, Row) typedef Row name##_row;
HL_FOR_EACH_PROFILE_TABLE (DECLARE_ROW)
HL_FOR_EACH_FILE_TABLE (DECLARE_ROW)

/* A field whose type was changed must not be read as the old one. */
#define SIZE_TEXT sizeof (char *)
#define SIZE_FLAG sizeof (gboolean)
#define SIZE_SMALL sizeof (guint32)
#define SIZE_NUMBER sizeof (guint64)
#define SIZE_INDEX sizeof (guint32)
#define SIZE_ADDRESS sizeof (guint64)
#define SIZE_SIGNED sizeof (guint64)
#define SIZE_STEP sizeof (guint64)
#define SIZE_WORD sizeof (guint32)
#define SIZE_WORDS sizeof (guint32)
#define SIZE_LIST sizeof (HlPackList)
#define COLUMN(table, name, cell, field, ...)                                                      \
  {                                                                                                \
    name, HL_CELL_##cell,                                                                          \
        offsetof (table##_row, field)                                                              \
            + 0 * sizeof (char[G_SIZEOF_MEMBER (table##_row, field) == SIZE_##cell ? 1 : -1]),     \
        __VA_ARGS__                                                                                \
  }

static const HlPackColumn profile_columns[] = {
  COLUMN (profile, "format", TEXT, format),
  COLUMN (profile, "title", TEXT, title),
  COLUMN (profile, "modified", NUMBER, modified),
  COLUMN (profile, "duration", NUMBER, duration),
  COLUMN (profile, "features", WORDS, features, features),
  COLUMN (profile, "caveats", WORDS, caveats, caveats),
  COLUMN (profile, "lacks", TEXT, lacks),
  { NULL },
};

static const HlPackColumn advice_columns[] = {
  COLUMN (advice, "feature", WORD, feature, features),
  COLUMN (advice, "text", TEXT, text),
  { NULL },
};

static const HlPackColumn warnings_columns[] = {
  COLUMN (warnings, "text", TEXT, text),
  { NULL },
};

static const HlPackColumn events_columns[] = {
  COLUMN (events, "name", TEXT, event.name),
  COLUMN (events, "meaning", WORD, event.meaning, meanings),
  COLUMN (events, "unit", WORD, event.unit, units),
  COLUMN (events, "scale", NUMBER, event.unit_scale),
  COLUMN (events, "main", FLAG, is_main),
  COLUMN (events, "counts-samples", FLAG, counts_samples),
  COLUMN (events, "long-name", TEXT, event.long_name),
  COLUMN (events, "formula", TEXT, event.formula),
  { NULL },
};

static const HlPackColumn paths_columns[] = {
  COLUMN (paths, "path", TEXT, text),
  { NULL },
};

static const HlPackColumn functions_columns[] = {
  COLUMN (functions, "name", TEXT, name),
  COLUMN (functions, "file", INDEX, file),
  COLUMN (functions, "object", INDEX, object),
  COLUMN (functions, "line", SMALL, line),
  COLUMN (functions, "start", ADDRESS, start),
  COLUMN (functions, "size", NUMBER, size),
  COLUMN (functions, "base-length", SMALL, base_length),
  COLUMN (functions, "unnamed", FLAG, is_other),
  COLUMN (functions, "signature", TEXT, signature),
  COLUMN (functions, "compiler", TEXT, compiler),
  { NULL },
};

static const HlPackColumn threads_columns[] = {
  COLUMN (threads, "name", TEXT, name),
  COLUMN (threads, "process", TEXT, process),
  COLUMN (threads, "idle", FLAG, is_idle),
  COLUMN (threads, "executable", TEXT, executable),
  { NULL },
};

static const HlPackColumn parts_columns[] = {
  COLUMN (parts, "source", TEXT, part.source),
  COLUMN (parts, "command", TEXT, part.command),
  COLUMN (parts, "creator", TEXT, part.creator),
  COLUMN (parts, "events", LIST, events),
  COLUMN (parts, "thread", INDEX, part.thread),
  COLUMN (parts, "pid", NUMBER, part.pid),
  COLUMN (parts, "dump", NUMBER, part.dump),
  COLUMN (parts, "has-span", FLAG, part.has_span),
  COLUMN (parts, "span-start", NUMBER, part.span_start),
  COLUMN (parts, "span-end", NUMBER, part.span_end),
  COLUMN (parts, "repeat", SMALL, part.repeat),
  COLUMN (parts, "executable", TEXT, part.executable),
  COLUMN (parts, "run", SMALL, part.run),
  COLUMN (parts, "exit-status", SMALL, part.exit_status),
  COLUMN (parts, "runs-with", INDEX, runs_with),
  { NULL },
};

static const HlPackColumn descriptions_columns[] = {
  COLUMN (descriptions, "text", TEXT, text),
  { NULL },
};

static const HlPackColumn records_columns[] = {
  COLUMN (records, "function", INDEX, function),
  COLUMN (records, "file", INDEX, position.file),
  COLUMN (records, "line", SMALL, position.line),
  COLUMN (records, "address", STEP, position.address),
  COLUMN (records, "costs", LIST, costs),
  COLUMN (records, "kind", WORD, to.kind, kinds),
  COLUMN (records, "count", NUMBER, to.taken),
  COLUMN (records, "to-function", INDEX, to.target_function),
  COLUMN (records, "to-file", INDEX, to.target.file),
  COLUMN (records, "to-line", SMALL, to.target.line),
  COLUMN (records, "to-address", ADDRESS, to.target.address),
  COLUMN (records, "executed", NUMBER, to.executed),
  COLUMN (records, "mispredicted", NUMBER, to.mispredicted),
  COLUMN (records, "arm", SMALL, to.arm),
  COLUMN (records, "direction", WORD, to.direction, directions),
  { NULL },
};

static const HlPackColumn stated_columns[] = {
  COLUMN (stated, "function", INDEX, function),
  COLUMN (stated, "called", NUMBER, called),
  COLUMN (stated, "total", NUMBER, total),
  { NULL },
};

static const HlPackColumn bytecode_columns[] = {
  COLUMN (bytecode, "function", INDEX, function),
  COLUMN (bytecode, "address", SMALL, address),
  COLUMN (bytecode, "size", SMALL, size),
  COLUMN (bytecode, "line", SMALL, line),
  COLUMN (bytecode, "target", INDEX, target),
  COLUMN (bytecode, "ends", FLAG, ends),
  { NULL },
};

static const HlPackColumn objects_columns[] = {
  COLUMN (objects, "object", TEXT, object),
  COLUMN (objects, "build-id", TEXT, build_id),
  COLUMN (objects, "found", TEXT, path),
  { NULL },
};

static const HlPackColumn frames_columns[] = {
  COLUMN (frames, "caller", INDEX, caller),
  COLUMN (frames, "function", INDEX, function),
  COLUMN (frames, "file", INDEX, file),
  COLUMN (frames, "line", SMALL, line),
  COLUMN (frames, "address", ADDRESS, address),
  COLUMN (frames, "inlined", FLAG, is_inlined),
  { NULL },
};

static const HlPackColumn tracks_columns[] = {
  COLUMN (tracks, "part", INDEX, part),           COLUMN (tracks, "thread", INDEX, thread),
  COLUMN (tracks, "event", INDEX, event),         COLUMN (tracks, "period", NUMBER, period),
  COLUMN (tracks, "timeless", FLAG, is_timeless), COLUMN (tracks, "uncounted", FLAG, is_uncounted),
  COLUMN (tracks, "entries", FLAG, has_entries),  { NULL },
};

static const HlPackColumn samples_columns[] = {
  COLUMN (samples, "time", STEP, time),          COLUMN (samples, "frame", INDEX, stack),
  COLUMN (samples, "count", NUMBER, count),      COLUMN (samples, "weight", NUMBER, weight),
  COLUMN (samples, "address", ADDRESS, address), { NULL },
};

static const HlPackColumn heap_columns[] = {
  COLUMN (heap, "clock", WORD, clock, clocks),
  COLUMN (heap, "length", NUMBER, length),
  { NULL },
};

static const HlPackColumn heap_changes_columns[] = {
  COLUMN (heap_changes, "frame", INDEX, frame),
  COLUMN (heap_changes, "change", SIGNED, change),
  COLUMN (heap_changes, "after-peak", FLAG, is_after_peak),
  { NULL },
};

static const HlPackColumn heap_steps_columns[] = {
  COLUMN (heap_steps, "start", NUMBER, start),         COLUMN (heap_steps, "end", NUMBER, end),
  COLUMN (heap_steps, "peak", NUMBER, peak),           COLUMN (heap_steps, "last", NUMBER, last),
  COLUMN (heap_steps, "has-stacks", FLAG, has_stacks), { NULL },
};

static const HlPackColumn state_tracks_columns[] = {
  COLUMN (state_tracks, "part", INDEX, part),
  COLUMN (state_tracks, "thread", INDEX, thread),
  { NULL },
};

static const HlPackColumn states_columns[] = {
  COLUMN (states, "start", STEP, start),
  COLUMN (states, "length", NUMBER, length),
  COLUMN (states, "state", WORD, state, states),
  { NULL },
};

static const HlPackColumn sources_columns[] = {
  COLUMN (sources, "file", TEXT, file),
  COLUMN (sources, "sha256", TEXT, checksum),
  COLUMN (sources, "modified", NUMBER, modified),
  { NULL },
};

static const HlPackColumn text_columns[] = {
  COLUMN (text, "text", TEXT, text),
  { NULL },
};

static const HlPackColumn remarks_columns[] = {
  COLUMN (remarks, "line", SMALL, line),
  COLUMN (remarks, "kind", WORD, kind, remark_kinds),
  COLUMN (remarks, "text", TEXT, text),
  { NULL },
};

static const HlPackColumn unoptimized_columns[] = {
  COLUMN (unoptimized, "address", STEP, address),
  COLUMN (unoptimized, "compiler", WORD, compiler, compilers),
  COLUMN (unoptimized, "file", TEXT, file),
  { NULL },
};

static const HlPackColumn binaries_columns[] = {
  COLUMN (binaries, "object", TEXT, object),
  COLUMN (binaries, "name", TEXT, name),
  COLUMN (binaries, "build-id", TEXT, build_id),
  COLUMN (binaries, "modified", NUMBER, modified),
  COLUMN (binaries, "machine", SMALL, machine),
  COLUMN (binaries, "movable", FLAG, is_movable),
  { NULL },
};

static const HlPackColumn segments_columns[] = {
  COLUMN (segments, "start", ADDRESS, start),
  COLUMN (segments, "size", NUMBER, size),
  COLUMN (segments, "offset", NUMBER, offset),
  { NULL },
};

static const HlPackColumn symbols_columns[] = {
  COLUMN (symbols, "name", TEXT, name),
  COLUMN (symbols, "start", ADDRESS, start),
  COLUMN (symbols, "size", NUMBER, size),
  { NULL },
};

static const HlPackColumn code_columns[] = {
  COLUMN (code, "address", STEP, address),
  COLUMN (code, "bytes", TEXT, bytes),
  { NULL },
};

static const HlPackColumn places_columns[] = {
  COLUMN (places, "caller", INDEX, caller),
  COLUMN (places, "file", TEXT, file),
  COLUMN (places, "line", SMALL, line),
  COLUMN (places, "function", TEXT, function),
  COLUMN (places, "function-file", TEXT, function_file),
  { NULL },
};

static const HlPackColumn addresses_columns[] = {
  COLUMN (addresses, "address", STEP, address),
  COLUMN (addresses, "place", INDEX, place),
  { NULL },
};

#define DEFINE_TABLE(name, Row)                                                                    \
  G_STATIC_ASSERT (G_N_ELEMENTS (name##_columns) <= HL_PACK_MAX_COLUMNS);                          \
  const HlPackTable hl_pack_##name = { #name, name##_columns };
HL_FOR_EACH_PROFILE_TABLE (DEFINE_TABLE)
HL_FOR_EACH_FILE_TABLE (DEFINE_TABLE)
