ui_resources += gnome.compile_resources('branches-resources', 'branches.gresource.xml', c_name: 'hl_branches')
