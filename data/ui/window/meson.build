ui_resources += gnome.compile_resources('window-resources', 'window.gresource.xml',
  c_name: 'hl_window',
  source_dir: ['.', '../../example'],
)
