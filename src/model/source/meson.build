model_sources += files(
  'hl-editor.c',
  'hl-resolver.c',
  'hl-source-file.c',
)
