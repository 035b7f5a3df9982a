cli_sources += files(
  'hl-cli-export-graph.c',
)
