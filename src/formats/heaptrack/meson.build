formats_sources += files(
  'hl-heaptrack-heap.c',
  'hl-heaptrack-reader.c',
  'hl-heaptrack-stacks.c',
)

readers += 'heaptrack'
