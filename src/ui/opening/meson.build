ui_sources += files(
  'hl-example.c',
  'hl-open-dialogs.c',
  'hl-opener.c',
  'hl-recent.c',
  'hl-recordings-list.c',
  'hl-welcome.c',
)
