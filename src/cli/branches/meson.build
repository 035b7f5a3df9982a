cli_sources += files(
  'hl-cli-branches.c',
  'hl-cli-export-branches.c',
  'hl-cli-loops.c',
)
