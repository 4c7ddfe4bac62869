/* The search for the best network over lists of parent sets. */
#pragma once
