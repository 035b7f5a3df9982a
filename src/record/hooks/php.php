<?php
// Xdebug ends its file only when PHP exits in order, so a signal has to become an exit.
if (function_exists('pcntl_async_signals')) {
    pcntl_async_signals(true);
    foreach ([SIGINT, SIGTERM] as $heatline_signal) {
        pcntl_signal($heatline_signal, function ($signal) { exit(128 + $signal); }, false);
    }
    unset($heatline_signal);
}
