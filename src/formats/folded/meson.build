formats_sources += files(
  'hl-folded-line.c',
  'hl-folded-profile.c',
  'hl-folded-reader.c',
)

readers += 'folded'
