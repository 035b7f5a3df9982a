analysis_sources += files(
  'hl-call-graph.c',
  'hl-graph-draft.c',
  'hl-graph-edges.c',
  'hl-graph-hidden.c',
  'hl-graph-hot-path.c',
  'hl-graph-neighbours.c',
  'hl-graph-outline.c',
  'hl-graph-stacks.c',
  'hl-widest-paths.c',
)
