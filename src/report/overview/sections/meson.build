# In the order of the page.
foreach name : [
  'verdict',
  'changes',
  'facts',
  'findings',
  'origins',
  'memory',
  'functions',
  'objects',
  'threads',
]
  sections += name.underscorify()
  report_sources += files('hl-@0@-section.c'.format(name))
endforeach
