ui_resources += gnome.compile_resources('functions-resources', 'functions.gresource.xml',
  c_name: 'hl_functions',
)
