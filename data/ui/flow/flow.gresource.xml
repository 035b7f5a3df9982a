<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/flow">
    <file>hl-flow-view.ui</file>
  </gresource>
</gresources>
