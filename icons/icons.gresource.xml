<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/heatline/Heatline/icons/scalable">
    <file>actions/heatline-branches-symbolic.svg</file>
    <file>actions/heatline-flame-symbolic.svg</file>
    <file>actions/heatline-graph-symbolic.svg</file>
    <file>actions/heatline-heat-symbolic.svg</file>
    <file>actions/heatline-overview-symbolic.svg</file>
    <file>actions/heatline-source-symbolic.svg</file>
    <file>actions/heatline-timeline-symbolic.svg</file>
    <file>apps/io.github.heatline.Heatline.svg</file>
    <file>apps/io.github.heatline.Heatline-symbolic.svg</file>
  </gresource>
</gresources>
