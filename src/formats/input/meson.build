formats_sources += files(
  'hl-archive.c',
  'hl-decoder.c',
  'hl-file-ranges.c',
  'hl-input.c',
  'hl-json-in.c',
  'hl-json-place.c',
  'hl-json-repair.c',
  'hl-json-tokens.c',
  'hl-line-batch.c',
  'hl-read-ahead.c',
)
