<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/timeline">
    <file>hl-timeline-view.ui</file>
    <file>style.css</file>
  </gresource>
</gresources>
