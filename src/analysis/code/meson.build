analysis_sources += files(
  'hl-branch-table.c',
  'hl-branch.c',
  'hl-disassembly.c',
  'hl-function-code.c',
  'hl-line-alignment.c',
  'hl-line-map.c',
  'hl-source-text.c',
  'hl-sources.c',
)
