/* A list that edits a setting which is an array. */

#pragma once

#include <adwaita.h>

/* What the list shows of one item. Two items with the same name cannot both be in the list. */
typedef struct
{
  char *name;
  char *detail; /* may be NULL */
} HlSettingLabel;

typedef HlSettingLabel (*HlSettingLabelFunc) (GVariant *item);

/* The items of a setting that is an array, each with a Remove button, above the row in the property
 * "last-row", with which more are added. */
#define HL_TYPE_SETTING_LIST (hl_setting_list_get_type ())
G_DECLARE_FINAL_TYPE (HlSettingList, hl_setting_list, HL, SETTING_LIST, AdwBin)

/* KEY must outlive the list. */
void hl_setting_list_bind (HlSettingList *self,
                           GSettings *settings,
                           const char *key,
                           HlSettingLabelFunc label);
/* Appends ITEM, which is floating, or puts it in place of its namesake. */
void hl_setting_list_add (HlSettingList *self, GVariant *item);
