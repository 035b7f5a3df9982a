model_sources += files(
  'hl-editor.c',
)
