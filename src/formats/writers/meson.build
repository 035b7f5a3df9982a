formats_sources += files(
  'hl-callgrind-body.c',
  'hl-callgrind-header.c',
  'hl-callgrind-writer.c',
  'hl-edge-count-writer.c',
  'hl-folded-writer.c',
  'hl-records.c',
  'hl-sample-records.c',
)
