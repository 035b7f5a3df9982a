drag_source = executable('drag-source', '../support/drag-source.c', dependencies: gtk_dep)
