formats_sources += files(
  'hl-binaries.c',
  'hl-frame-name.c',
  'hl-run-notes.c',
  'hl-json-files.c',
  'hl-side-files.c',
  'hl-stack-log.c',
  'hl-symbol-names.c',
)
