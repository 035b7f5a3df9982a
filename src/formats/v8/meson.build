formats_sources += files(
  'hl-v8-profile.c',
  'hl-v8-reader.c',
)

readers += 'v8'
