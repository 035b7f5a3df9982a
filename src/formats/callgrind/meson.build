readers += 'callgrind'
formats_sources += files(
  'hl-callgrind-body.c',
  'hl-callgrind-functions.c',
  'hl-callgrind-header.c',
  'hl-callgrind-ids.c',
  'hl-callgrind-ranges.c',
  'hl-callgrind-reader.c',
  'hl-callgrind-repeats.c',
  'hl-callgrind-scan.c',
  'hl-callgrind-siblings.c',
  'hl-callgrind-steps.c',
  'hl-xdebug-block.c',
  'hl-xdebug-stacks.c',
)
