/* The junction tree, cut down to what one case leaves open.
 *
 * Each variable has a clique, which sums it out and sends the result to the clique of the next
 * variable that it holds. A case removes its observed variables from every clique, so the tree
 * falls apart into one small tree for each connected group of unobserved variables. */
#pragma once

#include "pyeda.h"

enum { NO_VARIABLE = -1 };
/* Every axis has two states or more, so a clique that int32 can index has fewer axes than this. */
enum { MAX_WIDTH = 32 };

typedef struct {
    int32_t variable, stride;
} tree_axis;

/* A variable's table with the observed values filled in, or a clique's message. */
typedef struct {
    tree_axis *axes; /* the unobserved variables, fastest first */
    int32_t width;
    int32_t clique; /* which multiplies it in; NO_VARIABLE if it has no axes */
    int32_t next;   /* the same clique's next factor */
    int64_t start;  /* in the network's probabilities, or in `values` */
} tree_factor;

/* Its axes are those of its message, then its own variable as the slowest. */
typedef struct {
    int32_t first_factor;
    int32_t message_size;
    int64_t start; /* in `values` */
} tree_clique;

typedef struct {
    const pyeda_network *network;
    size_t memory;
    int32_t *elimination, *rank;

    uint8_t *states;   /* the case */
    uint8_t *relevant; /* observed, asked for, or an ancestor of one that is */
    int32_t *hidden;   /* the relevant unobserved variables, in the order of elimination */
    int32_t hidden_count;
    tree_factor *families, *messages; /* one array: each variable's family, then each message */
    tree_clique *cliques;
    tree_axis *axes;
    int32_t *stride_of; /* zero between uses */

    double *values, *scratch;
    int32_t *index;
    size_t capacity; /* of the block that holds these three */
    bool logarithmic;
    int64_t work;
} case_tree;

/* The part of a table that agrees with a case. */
typedef struct {
    int32_t size;
    int64_t start;
    const int32_t *cells; /* counted from start; an unobserved child runs fastest */
    const double *posterior;
} family_slice;

/* Calls `visit` on a tree that holds each case in turn, until it fails or it is time to pause. */
typedef pyeda_case_status (*case_visitor)(case_tree *tree, int64_t row, void *context);
pyeda_case_status tree_visit_cases(const pyeda_model *model, const pyeda_table *cases, int64_t *row,
                                   int64_t end, case_visitor visit, void *context);

/* Fills the case into a variable's table. `axes` has room for the whole family. */
tree_factor tree_slice_family(const case_tree *tree, int32_t child, tree_axis *axes);
/* Where a factor holds each combination of the states of `axes`. Returns their number. */
int32_t tree_index(case_tree *tree, const tree_axis *axes, int32_t width,
                   const tree_factor *factor);
bool tree_reserve(case_tree *tree, int64_t values, int64_t largest);

/* Lays out the cliques. `target` is treated as unobserved and relevant; it may be NO_VARIABLE. */
bool tree_plan(case_tree *tree, int32_t target);
/* Passes messages to the roots. False if some group's evidence has probability zero. */
bool tree_collect(case_tree *tree);
/* After tree_collect: ln P(case). */
double tree_log_evidence(const case_tree *tree);
/* After tree_collect: the posterior of the target given to tree_plan. */
void tree_target_posterior(case_tree *tree, int32_t target, double *posterior);

/* Plans, collects and distributes, so that tree_family_posterior can be called. */
pyeda_case_status tree_calibrate(case_tree *tree);
/* For a relevant variable. The slice is valid until the next call. */
family_slice tree_family_posterior(case_tree *tree, int32_t child);
