formats_sources += files(
  'hl-folded-batch.c',
  'hl-folded-line.c',
  'hl-folded-profile.c',
  'hl-folded-reader.c',
)

readers += 'folded'
