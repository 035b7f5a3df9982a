# The pages list what the programs' --help does, so they cannot fall behind.
manual_pages = []
if meson.can_run_host_binaries()
  foreach name, program : {'heatline': heatline, 'heatline-cli': heatline_cli}
    manual_pages += custom_target(
      input: name + '.1.in',
      output: name + '.1',
      command: [find_program('../../build-aux/make-manual'), '@INPUT@', program, meson.project_version()],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endforeach
endif
