<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/stacks">
    <file>hl-flame-view.ui</file>
    <file>hl-time-view.ui</file>
    <file>hl-tree-view.ui</file>
  </gresource>
</gresources>
