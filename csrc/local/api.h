/* Local search over arcs: Algorithm B and tabu search. */
#pragma once
