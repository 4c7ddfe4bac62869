/* Step 3, best sinks, over only the subsets that may still lead to a better network. */
#pragma once

#include "search/order/moves.h"
#include "search/part.h"

/* Goes through the layers keeping about `width` nodes of each, and gives the part the network and
 * the bound that result. If no layer was wider, that is a proof. Adds to the count of `nodes`. */
pyeda_status order_best_sinks(search_part *part, const order_graph *graph, int64_t width,
                              int64_t *nodes);
