model_sources = files(
  'hl-build-logs.c',
  'hl-document.c',
  'hl-file-watch.c',
  'hl-history.c',
  'hl-java-sources.c',
  'hl-job.c',
  'hl-kept-files.c',
  'hl-loader.c',
  'hl-open-plan.c',
  'hl-recipe.c',
  'hl-recording-list.c',
  'hl-resolver.c',
  'hl-selection-moves.c',
  'hl-selection-options.c',
  'hl-selection-settings.c',
  'hl-selection.c',
  'hl-session.c',
  'hl-settings.c',
  'hl-source-file.c',
  'hl-source-match.c',
  'hl-view-request.c',
)

subdir('pack')
subdir('source')

model_needs = [record_dep, report_dep]
model_dep = declare_dependency(
  link_with: static_library('hl-model', model_sources, dependencies: model_needs),
  dependencies: model_needs,
)
