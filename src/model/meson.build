model_sources = files(
  'hl-document.c',
  'hl-history.c',
  'hl-job.c',
  'hl-loader.c',
  'hl-selection.c',
)

subdir('lists')
subdir('source')

model_needs = [formats_dep, analysis_dep]
model_dep = declare_dependency(
  link_with: static_library('hl-model', model_sources, dependencies: model_needs),
  dependencies: model_needs,
)
