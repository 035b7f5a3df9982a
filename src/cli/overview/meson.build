cli_sources += files(
  'hl-cli-export-overview.c',
  'hl-cli-findings.c',
)
