ui_sources += files(
  'hl-dialogs.c',
  'hl-preferences.c',
  'hl-settings.c',
)
