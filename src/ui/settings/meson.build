ui_sources += files(
  'hl-dialogs.c',
  'hl-preferences.c',
  'hl-setting-list.c',
)
