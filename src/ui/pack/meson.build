ui_sources += files(
  'hl-share-dialog.c',
)
