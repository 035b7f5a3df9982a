analysis_sources += files(
  'hl-cycle-stacks.c',
  'hl-flame-split.c',
  'hl-flame.c',
  'hl-path-tree.c',
  'hl-time-order.c',
)
