cli_sources += files(
  'hl-cli-diff.c',
)
