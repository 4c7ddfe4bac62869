#include "scoring/formulas.h"

#include "scoring/special.h"
#include <math.h>

static double penalty_per_parameter(pyeda_score score, double rows) {
    switch (score) {
    case PYEDA_BIC:
        return rows > 1 ? 0.5 * special_log(rows) : 0;
    case PYEDA_AIC:
        return 1;
    case PYEDA_HQC:
        return rows > 1 ? fmax(special_log(special_log(rows)), 0) : 0;
    default:
        return 0;
    }
}

void formula_prepare(pyeda_scorer *scorer) {
    pyeda_score score = scorer->score;
    double rows = (double)scorer->rows.total * scorer->rows.unit;
    /* More than any sum over a family's cells. */
    double largest = (rows + 1) * (special_log(rows + 1) + fabs(special_log(scorer->ess)) + 64);
    int shift = 59 - ilogb(largest * scorer->variables);
    scorer->shift = shift < 32 ? shift : 32;
    double one = ldexp(1, scorer->shift);
    scorer->scale = (curve_scale){scorer->rows.unit, one, scorer->rows.total};
    scorer->lowest = -((INT64_C(1) << 60) / scorer->variables);
    scorer->rounding = 4 * scorer->rows.count + 4 + (int64_t)(largest * one * 0x1p-44);
    scorer->penalised = score == PYEDA_BIC || score == PYEDA_AIC || score == PYEDA_HQC;
    scorer->penalty = rint(penalty_per_parameter(score, rows) * one) / one;
}

curve *formula_family_curve(workbench *bench, double configurations, int arity) {
    double ess = bench->scorer->ess;
    switch (bench->scorer->score) {
    case PYEDA_BDEU:
        return shelf_curve(&bench->shelf, CURVE_RISING, ess / (configurations * arity));
    case PYEDA_BDQ:
        return shelf_curve(&bench->shelf, CURVE_RISING, ess);
    case PYEDA_K2:
        return shelf_curve(&bench->shelf, CURVE_RISING, 1);
    case PYEDA_LOO:
        return shelf_curve(&bench->shelf, CURVE_LEAVE_ONE_OUT, ess / (configurations * arity));
    default:
        return shelf_curve(&bench->shelf, CURVE_N_LOG_N, 0);
    }
}

curve *formula_parent_curve(workbench *bench, double configurations, int arity) {
    switch (bench->scorer->score) {
    case PYEDA_K2:
        return shelf_curve(&bench->shelf, CURVE_RISING, arity);
    case PYEDA_FNML:
        return shelf_curve(&bench->shelf, CURVE_NORMALISED, arity);
    default:
        /* One function of a set serves it as family and as parents, so equivalent DAGs tie. */
        return formula_family_curve(bench, configurations, 1);
    }
}

/* What the quotient scores charge a table of this many cells. */
static int64_t table_cost(workbench *bench, double cells) {
    const pyeda_scorer *scorer = bench->scorer;
    curve *cost = scorer->score == PYEDA_BDQ
                      ? shelf_curve(&bench->shelf, CURVE_RISING, cells * scorer->ess)
                      : shelf_curve(&bench->shelf, CURVE_REGRET, cells);
    return curve_at(cost, scorer->rows.total);
}

int64_t formula_finish(workbench *bench, int64_t fit, double configurations, int arity) {
    const pyeda_scorer *scorer = bench->scorer;
    if (scorer->penalty > 0) {
        double parameters = configurations * (arity - 1),
               each = scorer->penalty * scorer->scale.one;
        if (parameters * each > (double)-scorer->lowest)
            return scorer->lowest;
        fit -= (int64_t)parameters * (int64_t)each;
    } else if (scorer->score == PYEDA_BDQ || scorer->score == PYEDA_QNML) {
        fit -= table_cost(bench, configurations * arity) - table_cost(bench, configurations);
    }
    return fit > scorer->lowest ? fit : scorer->lowest;
}

family_terms formula_terms(workbench *bench, const partition *parents, double configurations,
                           int arity) {
    family_terms terms = {.arity = arity};
    terms.parents_sum = cells_sum(parents, formula_parent_curve(bench, configurations, arity));
    terms.arities_term = formula_finish(bench, 0, configurations, arity);
    terms.family = formula_family_curve(bench, configurations, arity);
    return terms;
}

int64_t formula_complete(const pyeda_scorer *scorer, const partition *parents, family_terms terms,
                         int lane) {
    int64_t fit = cells_joint_sum(scorer, parents, lane, terms.family) - terms.parents_sum;
    int64_t score = fit + terms.arities_term;
    return terms.arities_term > scorer->lowest && score > scorer->lowest ? score : scorer->lowest;
}

int64_t formula_score(workbench *bench, const partition *parents, double configurations, int lane) {
    family_terms terms = formula_terms(bench, parents, configurations, bench->scorer->arity[lane]);
    return formula_complete(bench->scorer, parents, terms, lane);
}

bool formula_one_curve(pyeda_score score) {
    return score != PYEDA_K2 && score != PYEDA_FNML;
}

bool formula_below_likelihood(pyeda_score score) {
    return score != PYEDA_BDQ && score != PYEDA_LOO;
}

static int64_t real_ceiling(workbench *bench, const partition *parents, double configurations,
                            int lane, int64_t least_entropy) {
    const pyeda_scorer *scorer = bench->scorer;
    int arity = scorer->arity[lane];
    switch (scorer->score) {
    case PYEDA_BDEU:
    case PYEDA_K2: {
        /* A cell's first row is predicted with probability at most 1 / arity, and more parents
         * only add cells. A fraction of a row would cost less. */
        curve *occupied = shelf_curve(&bench->shelf, CURVE_OCCUPIED, arity);
        int64_t cost =
            scorer->rows.unit == 1 ? cells_joint_sum(scorer, parents, lane, occupied) : 0;
        return cost > least_entropy ? -cost : -least_entropy;
    }
    case PYEDA_LOO:
        /* Likewise for a row that is alone in its cell, and it stays alone. */
        return -cells_joint_sum(scorer, parents, lane,
                                shelf_curve(&bench->shelf, CURVE_SINGLE, arity));
    case PYEDA_FNML:
        /* Regret is subadditive, so splitting cells never lowers its sum. */
        return -least_entropy - cells_sum(parents, shelf_curve(&bench->shelf, CURVE_REGRET, arity));
    default:
        /* The last term only grows with the configurations: for the quotient scores, because a
         * table's cost is the logarithm of a polynomial in its cells with no negative coefficient.
         * BDq's sums alone are never positive. */
        return formula_finish(bench, scorer->score == PYEDA_BDQ ? 0 : -least_entropy,
                              configurations, arity);
    }
}

int64_t formula_ceiling(workbench *bench, const partition *parents, double configurations, int lane,
                        int64_t least_entropy) {
    return real_ceiling(bench, parents, configurations, lane, least_entropy) +
           3 * bench->scorer->rounding;
}
