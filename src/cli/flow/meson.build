cli_sources += files(
  'hl-cli-blocks.c',
)
