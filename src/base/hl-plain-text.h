/* Text from a profile or a file name, made safe for a widget. Each is cut to a length that lays
 * out at once, and has its control characters spelled out. */

#pragma once

#include <glib.h>

char *hl_plain_line (const char *text);
/* Keeps the line breaks. */
char *hl_plain_lines (const char *text);
/* For widgets that take markup. */
char *hl_plain_markup (const char *text);
/* For menu items, in which an underscore marks the mnemonic. */
char *hl_plain_menu_label (const char *text);
/* One line, without the program's folders, which would push its name and arguments out of sight. */
char *hl_plain_command (const char *command);
