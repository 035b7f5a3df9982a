formats_sources += files(
  'hl-js-text.c',
  'hl-node-files.c',
  'hl-script-files.c',
  'hl-script.c',
  'hl-source-map.c',
  'hl-v8-code.c',
  'hl-v8-log.c',
  'hl-v8-profile.c',
  'hl-v8-reader.c',
)

readers += 'v8'
