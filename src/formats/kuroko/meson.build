formats_sources += files(
  'hl-kuroko-costs.c',
  'hl-kuroko-line.c',
  'hl-kuroko-reader.c',
  'hl-kuroko-stacks.c',
  'hl-kuroko-trace.c',
)
readers += 'kuroko'
