cli_sources += files(
  'hl-heat-command.c',
  'hl-heat-export.c',
  'hl-heat-options.c',
  'hl-print-activity.c',
  'hl-print-distribution.c',
  'hl-print-listing.c',
  'hl-print-sheet.c',
)

commands += 'heat'
exports += ['heat', 'timeline']
