ui_resources += gnome.compile_resources('timeline-resources', 'timeline.gresource.xml', c_name: 'hl_timeline')
