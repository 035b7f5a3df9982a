formats_sources += files(
  'hl-pack-builder.c',
  'hl-pack-files-reader.c',
  'hl-pack-files-writer.c',
  'hl-pack-reader.c',
  'hl-pack-rows.c',
  'hl-pack-tables.c',
  'hl-pack-writer.c',
  'hl-packed-files.c',
)

readers += 'pack'
