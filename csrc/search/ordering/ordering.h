/* Local search over orders of the variables. It finds good networks early, and proves nothing. */
#pragma once

#include "search/part.h"

/* Starts from the part's best network, and offers the part every better one. The same work and seed
 * give the same result. */
pyeda_status ordering_improve(search_part *part, int64_t work, uint64_t seed);
