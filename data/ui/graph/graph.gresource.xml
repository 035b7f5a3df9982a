<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/graph">
    <file>hl-canvas-view.ui</file>
    <file>hl-flame-view.ui</file>
    <file>hl-graph-view.ui</file>
    <file>hl-time-view.ui</file>
    <file>hl-tree-view.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
