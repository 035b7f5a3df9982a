model_sources += files(
  'hl-pack-code.c',
  'hl-pack.c',
)
