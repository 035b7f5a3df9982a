analysis_sources += files(
  'hl-block-graph.c',
)
