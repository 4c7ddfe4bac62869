/* Branch and cut on the linear relaxation with cluster constraints, for any number of variables. */
#pragma once

#include "search/part.h"

typedef struct cluster_search cluster_search;

/* NULL if memory runs out. */
cluster_search *cluster_new(search_part *part);
/* Searches for about that much work, offering networks and tightening the bound. The part's best
 * network may improve between turns. After any status but PYEDA_OK the search can only be freed. */
pyeda_status cluster_advance(cluster_search *self, int64_t work);
void cluster_free(cluster_search *self);
