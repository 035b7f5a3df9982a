model_sources += files(
  'hl-editor.c',
  'hl-kept-files.c',
  'hl-resolver.c',
  'hl-source-file.c',
)
