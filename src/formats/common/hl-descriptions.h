/* The "desc:" lines in which `convert` keeps what Callgrind's format has no place for. */

#pragma once

#define HL_DESCRIPTION_MAIN_EVENT "Main event:"
#define HL_DESCRIPTION_UNIT "Unit:"
#define HL_DESCRIPTION_SAMPLED_CALLS "Calls: counts are of samples"
