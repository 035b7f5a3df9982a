cli_sources += files(
  'hl-cli-export-flame.c',
  'hl-cli-tree.c',
)
