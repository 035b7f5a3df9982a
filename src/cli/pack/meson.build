cli_sources += files(
  'hl-cli-pack.c',
)
