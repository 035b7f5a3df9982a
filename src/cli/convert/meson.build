cli_sources += files(
  'hl-cli-convert.c',
)
