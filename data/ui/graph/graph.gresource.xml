<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/graph">
    <file>hl-graph-view.ui</file>
  </gresource>
</gresources>
