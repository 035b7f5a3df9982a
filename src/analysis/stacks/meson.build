analysis_sources += files(
  'hl-cycle-rounds.c',
  'hl-cycle-stacks.c',
  'hl-flame-split.c',
  'hl-flame.c',
  'hl-lane-builder.c',
  'hl-path-tree.c',
  'hl-time-folding.c',
  'hl-time-order.c',
  'hl-time-outline.c',
  'hl-time-paths.c',
  'hl-time-rows.c',
)
