analysis_sources += files(
  'hl-call-flow.c',
  'hl-call-graph.c',
  'hl-flame.c',
  'hl-flame-split.c',
  'hl-graph-edges.c',
  'hl-graph-hidden.c',
  'hl-graph-hot-path.c',
  'hl-graph-neighbours.c',
  'hl-graph-outline.c',
  'hl-graph-stacks.c',
  'hl-tree-walk.c',
  'hl-widest-paths.c',
)
