/* Reads a document on another thread. Its property "fraction" runs from 0 to 1, is negative while
 * the size is unknown, and notifies on the thread that started the load. */

#pragma once

#include "model/hl-document.h"

#define HL_TYPE_LOADER (hl_loader_get_type ())
G_DECLARE_FINAL_TYPE (HlLoader, hl_loader, HL, LOADER, GObject)

/* Copies RECIPE. Exactly its paths are read; see hl_formats_add_siblings (). */
HlLoader *hl_loader_new (const HlRecipe *recipe);
double hl_loader_get_fraction (HlLoader *self);

/* Cancelling calls CALLBACK at once, without waiting for the thread. */
void hl_loader_load_async (HlLoader *self,
                           GCancellable *cancellable,
                           GAsyncReadyCallback callback,
                           gpointer data);
HlDocument *hl_loader_load_finish (HlLoader *self, GAsyncResult *result, GError **error);
