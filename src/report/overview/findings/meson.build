# A kind sees the findings of those before it, which also come first among equals.
foreach name : [
  'few-samples',
  'superlinear',
  'hot-function',
  'hot-call',
  'hot-line',
  'unpredictable-branch',
  'unoptimized-build',
  'scalar-loop',
  'thread-imbalance',
  'thread-waiting',
  'serial-phase',
  'lock-contention',
  'mostly-waiting',
  'cpu-wait',
  'cache-misses',
  'peak',
  'leak',
  'churn',
]
  findings += name.underscorify()
  report_sources += files('hl-@0@.c'.format(name))
endforeach
