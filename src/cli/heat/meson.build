cli_sources += files(
  'hl-cli-export-heat.c',
  'hl-heat-options.c',
  'hl-print-distribution.c',
  'hl-print-listing.c',
  'hl-print-sheet.c',
)
