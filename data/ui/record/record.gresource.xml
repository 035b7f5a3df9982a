<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/record">
    <file>process-chooser.ui</file>
    <file>record-dialog.ui</file>
    <file>recording-window.ui</file>
  </gresource>
</gresources>
