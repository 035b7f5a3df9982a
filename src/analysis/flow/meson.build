analysis_sources += files(
  'hl-block-graph.c',
  'hl-blocks.c',
  'hl-bytecode-flow.c',
)
