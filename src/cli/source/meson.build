cli_sources += files(
  'hl-cli-export-source.c',
  'hl-cli-instructions.c',
  'hl-cli-lines.c',
  'hl-cli-listing.c',
)
