/* Passing messages through the cliques of a case.
 *
 * Every value is a probability, and so is whatever later multiplies it. An underflow therefore
 * changes a group's total by less than 1e-307, and nothing needs scaling while that total is far
 * larger. When it is not, the pass is repeated in logarithms. */
#include "online/tree.h"

#include <math.h>
#include <string.h>

static const double SAFE_TOTAL = 1e-200;

static int32_t index_in_clique(case_tree *tree, int32_t variable, const tree_factor *factor) {
    const tree_factor *message = &tree->messages[variable];
    if (message->width > 0)
        return tree_index(tree, message->axes, message->width + 1, factor);
    int32_t arity = tree->network->arities[variable]; /* the usual clique: one variable alone */
    for (int32_t state = 0; state < arity; state++)
        tree->index[state] = state * factor->axes[0].stride;
    return arity;
}

static void multiply_factors(case_tree *tree, int32_t variable) {
    const tree_clique *clique = &tree->cliques[variable];
    double *restrict table = tree->values + clique->start;
    const int32_t *index = tree->index;
    for (int32_t at = clique->first_factor; at != NO_VARIABLE; at = tree->families[at].next) {
        const tree_factor *factor = &tree->families[at];
        bool is_family = factor < tree->messages, first = at == clique->first_factor;
        const double *restrict source =
            (is_family ? tree->network->probabilities : tree->values) + factor->start;
        int32_t size = index_in_clique(tree, variable, factor);
        if (tree->logarithmic)
            for (int32_t cell = 0; cell < size; cell++)
                table[cell] = (first ? 0 : table[cell]) +
                              (is_family ? log(source[index[cell]]) : source[index[cell]]);
        else if (first)
            for (int32_t cell = 0; cell < size; cell++)
                table[cell] = source[index[cell]];
        else
            for (int32_t cell = 0; cell < size; cell++)
                table[cell] *= source[index[cell]];
    }
}

static void sum_out(const double *restrict table, int32_t arity, int32_t size,
                    double *restrict message) {
    for (int32_t cell = 0; cell < size; cell++)
        message[cell] = table[cell] + table[size + cell];
    for (int32_t state = 2; state < arity; state++)
        for (int32_t cell = 0; cell < size; cell++)
            message[cell] += table[state * size + cell];
}

/* Leaves the table as plain probabilities, already divided by the message. */
static void sum_out_logarithms(double *table, int32_t arity, int32_t size, double *message) {
    for (int32_t cell = 0; cell < size; cell++) {
        double largest = -INFINITY, sum = 0, *column = table + cell;
        for (int32_t state = 0; state < arity; state++)
            largest = fmax(largest, column[state * size]);
        for (int32_t state = 0; state < arity; state++)
            sum += column[state * size] = isinf(largest) ? 1 : exp(column[state * size] - largest);
        for (int32_t state = 0; state < arity; state++)
            column[state * size] /= sum;
        message[cell] = largest + log(sum);
    }
}

static bool collect_pass(case_tree *tree, bool logarithmic) {
    tree->logarithmic = logarithmic;
    for (int32_t at = 0; at < tree->hidden_count; at++) {
        int32_t variable = tree->hidden[at], arity = tree->network->arities[variable];
        const tree_clique *clique = &tree->cliques[variable];
        double *message = tree->values + tree->messages[variable].start;
        multiply_factors(tree, variable);
        if (logarithmic)
            sum_out_logarithms(tree->values + clique->start, arity, clique->message_size, message);
        else
            sum_out(tree->values + clique->start, arity, clique->message_size, message);
        if (tree->messages[variable].width == 0 &&
            (logarithmic ? isinf(*message) : *message < SAFE_TOTAL))
            return false;
    }
    return true;
}

bool tree_collect(case_tree *tree) {
    return collect_pass(tree, false) || collect_pass(tree, true);
}

/* A long product that takes few logarithms. */
typedef struct {
    double logarithm, rest;
} product;

static void multiply(product *total, double factor) {
    double rest = total->rest * factor;
    if (rest > SAFE_TOTAL)
        total->rest = rest;
    else
        *total = (product){total->logarithm + log(total->rest) + log(factor), 1};
}

double tree_log_evidence(const case_tree *tree) {
    product total = {0, 1};
    for (int32_t child = 0; child < tree->network->variables; child++)
        if (tree->relevant[child] && tree->families[child].width == 0)
            multiply(&total, tree->network->probabilities[tree->families[child].start]);
    for (int32_t at = 0; at < tree->hidden_count; at++) {
        const tree_factor *message = &tree->messages[tree->hidden[at]];
        if (message->width == 0 && tree->logarithmic)
            total.logarithm += tree->values[message->start];
        else if (message->width == 0)
            multiply(&total, tree->values[message->start]);
    }
    return total.logarithm + log(total.rest);
}

/* Sums the posterior of a factor's clique down to the factor's variables, densely, in `scratch`. */
static int32_t marginalise(case_tree *tree, const tree_factor *factor) {
    tree_axis axes[MAX_WIDTH];
    int32_t size = 1;
    for (int32_t axis = 0; axis < factor->width; axis++) {
        axes[axis] = (tree_axis){factor->axes[axis].variable, size};
        size *= tree->network->arities[axes[axis].variable];
    }
    tree_factor dense = {.axes = axes, .width = factor->width};
    int32_t cells = index_in_clique(tree, factor->clique, &dense);
    const double *table = tree->values + tree->cliques[factor->clique].start;
    memset(tree->scratch, 0, (size_t)size * sizeof(double));
    for (int32_t cell = 0; cell < cells; cell++)
        tree->scratch[tree->index[cell]] += table[cell];
    return size;
}

/* Turns a clique's table into its posterior. The clique that took its message must have had its
 * turn. */
static void distribute(case_tree *tree, int32_t variable) {
    const tree_factor *message = &tree->messages[variable];
    int32_t size = tree->cliques[variable].message_size;
    double *restrict ratio = tree->scratch, *table = tree->values + tree->cliques[variable].start;
    const double *sent = tree->values + message->start;
    if (message->width == 0)
        ratio[0] = 1;
    else
        marginalise(tree, message);
    if (!tree->logarithmic)
        for (int32_t cell = 0; cell < size; cell++)
            ratio[cell] = sent[cell] > 0 ? ratio[cell] / sent[cell] : 0;
    for (int32_t state = 0; state < tree->network->arities[variable]; state++)
        for (int32_t cell = 0; cell < size; cell++)
            table[state * size + cell] *= ratio[cell];
}

void tree_target_posterior(case_tree *tree, int32_t target, double *posterior) {
    int32_t arity = tree->network->arities[target];
    if (arity == 1) {
        posterior[0] = 1;
        return;
    }
    int32_t length = 0, *path = tree->hidden; /* the list is no longer needed */
    for (int32_t at = target; at != NO_VARIABLE; at = tree->messages[at].clique)
        path[length++] = at;
    while (length > 0)
        distribute(tree, path[--length]);
    tree_axis axis = {target, 1};
    marginalise(tree, &(tree_factor){.axes = &axis, .width = 1, .clique = target});
    double sum = 0;
    for (int32_t state = 0; state < arity; state++)
        sum += tree->scratch[state];
    for (int32_t state = 0; state < arity; state++)
        posterior[state] = tree->scratch[state] / sum;
}

pyeda_case_status tree_calibrate(case_tree *tree) {
    if (!tree_plan(tree, NO_VARIABLE))
        return PYEDA_CASE_TOO_WIDE;
    if (!tree_collect(tree))
        return PYEDA_CASE_IMPOSSIBLE;
    for (int32_t at = tree->hidden_count - 1; at >= 0; at--)
        distribute(tree, tree->hidden[at]);
    return PYEDA_CASES_DONE;
}

family_slice tree_family_posterior(case_tree *tree, int32_t child) {
    static const int32_t ONLY_CELL[] = {0};
    static const double CERTAIN[] = {1};
    const tree_factor *family = &tree->families[child];
    if (family->width == 0)
        return (family_slice){1, family->start, ONLY_CELL, CERTAIN};
    if (tree->messages[family->clique].width == 0) { /* the clique's posterior is the family's */
        const double *posterior = tree->values + tree->cliques[family->clique].start;
        int32_t size = index_in_clique(tree, family->clique, family);
        return (family_slice){size, family->start, tree->index, posterior};
    }
    int32_t size = marginalise(tree, family);
    tree_index(tree, family->axes, family->width, family);
    return (family_slice){size, family->start, tree->index, tree->scratch};
}
