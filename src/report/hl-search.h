/* The rule of every search box: a text matches if it has all the words of SEARCH, in any case. "*"
 * separates words too, and a search without words matches everything. */

#pragma once

#include "analysis/branches/hl-branch-survey.h"
#include "analysis/branches/hl-loop-survey.h"
#include "analysis/source/hl-listing.h"

gboolean hl_search_matches (const char *search, const char *text);
/* By its name as it is shown. */
gboolean
hl_search_matches_function (const char *search, const HlFunction *function, gboolean short_names);
/* The first of the words in TEXT, and its LENGTH there; NULL if there is none. */
const char *hl_search_find_word (const char *search, const char *text, gsize *length);

/* The nearest row that matches, going round the ends; HL_NONE if none does. With SKIP, FROM itself
 * comes last. */
guint32 hl_search_find_row (
    const char *search, const HlListing *listing, guint32 from, gboolean skip, gboolean backward);
/* Keeps those of INDEXES (guint32) whose branch's function or file matches. */
void hl_search_filter_branches (const char *search,
                                const HlBranchSurvey *survey,
                                gboolean short_names,
                                GArray *indexes);
void hl_search_filter_loops (const char *search,
                             const HlLoopSurvey *survey,
                             gboolean short_names,
                             GArray *indexes);
