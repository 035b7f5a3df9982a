record_sources = files(
  'hl-command.c',
  'hl-folder.c',
  'hl-gather.c',
  'hl-keeper.c',
  'hl-plan-check.c',
  'hl-plan-store.c',
  'hl-processes.c',
  'hl-profiler-table.c',
  'hl-profiler.c',
  'hl-program.c',
  'hl-record-plan.c',
  'hl-recorder.c',
  'hl-recording-job.c',
  'hl-recordings.c',
  'hl-run.c',
  'hl-twins.c',
  'profilers/hl-callgrind-dumps.c',
  'profilers/hl-heaptrack-pipe.c',
)

# Each is profilers/hl-NAME-profiler.c, which defines `const HlProfiler hl_NAME_profiler`. Of those
# that suit a program equally well, the first is picked.
profilers = ['py_spy', 'python', 'node', 'java', 'php', 'callgrind', 'perf', 'memory']
foreach name : profilers
  record_sources += files('profilers/hl-@0@-profiler.c'.format(name.replace('_', '-')))
endforeach

record_sources += gnome.compile_resources('hl-hooks', 'hooks/hooks.gresource.xml',
  source_dir: 'hooks',
  c_name: 'hl_hooks',
)

record_dep = declare_dependency(
  link_with: static_library('hl-record', record_sources, dependencies: formats_dep),
  dependencies: formats_dep,
)
