# In the order of the page.
foreach name : [
  'facts',
  'origins',
  'warnings',
  'changes',
  'findings',
  'functions',
  'objects',
  'threads',
]
  sections += name.underscorify()
  report_sources += files('hl-@0@-section.c'.format(name))
endforeach
