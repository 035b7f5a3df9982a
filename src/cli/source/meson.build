cli_sources += files(
  'hl-cli-branches.c',
  'hl-cli-lines.c',
)

commands += ['lines', 'branches']
