cli_sources += files(
  'hl-cli-convert.c',
  'hl-folded-writer.c',
)
commands += 'convert'
