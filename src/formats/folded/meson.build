formats_sources += files(
  'hl-folded-line.c',
  'hl-folded-reader.c',
  'hl-folded-run.c',
)

readers += 'folded'
