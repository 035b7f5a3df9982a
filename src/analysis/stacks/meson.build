analysis_sources += files(
  'hl-flame-split.c',
  'hl-flame.c',
  'hl-path-tree.c',
  'hl-time-order.c',
)
