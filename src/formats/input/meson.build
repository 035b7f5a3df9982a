formats_sources += files(
  'hl-archive.c',
  'hl-decoder.c',
  'hl-file-ranges.c',
  'hl-input.c',
  'hl-json-in.c',
  'hl-json-repair.c',
  'hl-line-batch.c',
  'hl-read-ahead.c',
)
