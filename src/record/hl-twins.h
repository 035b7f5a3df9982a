/* Keeps each content once among the kept files of a folder's recordings, with hard links. So each
 * recording stays whole when another is moved or deleted. */

#pragma once

/* Makes each kept file of RECORDING a link to an equal one, if it or a recording beside it has any.
 * USUAL is the window's folder of recordings. It blocks. */
void hl_twins_link (const char *recording, const char *usual);
