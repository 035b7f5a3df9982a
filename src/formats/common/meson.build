formats_sources += files(
  'hl-binaries.c',
  'hl-call-paths.c',
  'hl-frame-name.c',
  'hl-heap-log.c',
  'hl-run-notes.c',
  'hl-json-files.c',
  'hl-number-stack.c',
  'hl-side-files.c',
  'hl-stack-log.c',
  'hl-stack-table.c',
  'hl-symbol-names.c',
  'hl-valgrind-frames.c',
)
