cli_sources += files(
  'hl-cli-blocks.c',
  'hl-cli-branches.c',
  'hl-cli-export-branches.c',
  'hl-cli-export-source.c',
  'hl-cli-instructions.c',
  'hl-cli-lines.c',
  'hl-cli-listing.c',
)

commands += ['lines', 'branches', 'instructions', 'blocks']
exports += ['source', 'branches', 'flow']
