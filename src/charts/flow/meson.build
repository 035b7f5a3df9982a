charts_sources += files(
  'hl-flow-layout.c',
  'hl-flow-paint.c',
)
