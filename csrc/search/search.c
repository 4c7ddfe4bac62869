/* The dispatcher: it splits the problem into parts, and lets them take turns until all are solved.
 */
#include "core/bits.h"
#include "search/lists.h"
#include "search/turns.h"

#include <string.h>

typedef struct {
    part_solver solver;
    const int32_t *members; /* NULL when the part is the whole problem, which needs no copy */
    projection projected;
} piece;

typedef struct {
    run_state run;
    const pyeda_lists *lists;
    int64_t *choice;
    int32_t *members; /* one block, with the starts of the parts and their choices */
    piece *pieces, whole;
    int count;
    int64_t score, bound; /* of all parts together */
} dispatcher;

static bool sets_are_sound(const pyeda_lists *lists) {
    int words = set_words(lists->variables);
    for (int variable = 0; variable < lists->variables; variable++) {
        uint64_t last_word = 0, own_word = 0;
        for (int64_t entry = lists->first[variable]; entry < lists->first[variable + 1]; entry++) {
            last_word |= lists->sets[entry * words + words - 1];
            own_word |= lists->sets[entry * words + variable / 64];
        }
        if (lists->first[variable] >= lists->first[variable + 1] || own_word >> variable % 64 & 1 ||
            last_word >> (lists->variables - 1) % 64 > 1)
            return false;
    }
    return true;
}

static bool start_part(dispatcher *self, piece *made, const pyeda_lists *lists, int64_t *choice) {
    made->solver = (part_solver){0};
    search_part *part = &made->solver.part;
    *part = (search_part){
        .run = &self->run, .lists = *lists, .words = set_words(lists->variables), .choice = choice};
    part->lists.unscored = NULL;
    if (!lists_first_network(lists, choice))
        return false;
    for (int variable = 0; variable < lists->variables; variable++) {
        part->score += lists->scores[choice[variable]];
        part->bound += lists_best_score(lists, variable);
    }
    self->score += part->score;
    self->bound += part->bound;
    return true;
}

static void free_pieces(dispatcher *self) {
    for (int place = 0; place < self->count; place++) {
        solver_free(&self->pieces[place].solver);
        projection_free(&self->run, &self->pieces[place].projected);
    }
    if (self->pieces != &self->whole)
        run_free(&self->run, self->pieces);
    run_free(&self->run, self->members);
    self->pieces = NULL;
    self->members = NULL;
    self->count = 0;
}

/* PYEDA_OVER_MEMORY means that the problem stays whole, as it does when it has only one part. */
static pyeda_status start_parts(dispatcher *self) {
    const pyeda_lists *lists = self->lists;
    int variables = lists->variables;
    self->members = run_alloc(&self->run, (size_t)variables + 1, 2 * sizeof(int64_t));
    if (!self->members)
        return PYEDA_OVER_MEMORY;
    int32_t *start = self->members + variables;
    int64_t *choices = (int64_t *)self->members + variables + 1;
    int parts = lists_split(&self->run, lists, self->members, start);
    if (parts <= 1 || !(self->pieces = run_alloc(&self->run, (size_t)variables / 2, sizeof(piece))))
        return PYEDA_OVER_MEMORY;
    for (int part = 0; part < parts; part++) {
        const int32_t *members = self->members + start[part];
        int size = start[part + 1] - start[part];
        if (size == 1) {
            self->choice[*members] = lists->first[*members];
            self->score += lists_best_score(lists, *members);
            self->bound += lists_best_score(lists, *members);
            continue;
        }
        piece *made = &self->pieces[self->count];
        made->members = members;
        if (!projection_make(&self->run, lists, members, size, &made->projected))
            return PYEDA_OVER_MEMORY;
        self->count++;
        if (!start_part(self, made, &made->projected.lists, choices + start[part]))
            return PYEDA_BAD_ARGUMENT;
    }
    return PYEDA_OK;
}

static pyeda_status start_whole(dispatcher *self) {
    free_pieces(self);
    self->pieces = &self->whole;
    self->count = 1;
    self->score = self->bound = 0;
    return start_part(self, &self->whole, self->lists, self->choice) ? PYEDA_OK
                                                                     : PYEDA_BAD_ARGUMENT;
}

/* Replacing an unscored set by the empty one leaves a DAG of the lists, and loses at most the
 * difference. Where a list has no empty set, only the sum of the variables' bests is left. */
static int64_t cover_unscored(const pyeda_lists *lists, int64_t bound) {
    int words = set_words(lists->variables);
    int64_t bests = 0;
    bool replaceable = true;
    for (int variable = 0; variable < lists->variables; variable++) {
        int64_t unscored = lists->unscored[variable], best = lists_best_score(lists, variable);
        int64_t last = lists->first[variable + 1] - 1;
        bests += unscored > best ? unscored : best;
        if (unscored != INT64_MIN && set_size(lists->sets + last * words, words) > 0)
            replaceable = false;
        else if (unscored > lists->scores[last] && bound < INT64_MAX / 2)
            bound += unscored - lists->scores[last];
    }
    return replaceable && bound < bests ? bound : bests;
}

static pyeda_status take_turn(dispatcher *self, part_solver *solver,
                              const pyeda_search_options *options) {
    search_part *part = &solver->part;
    part->others_score = self->score - part->score;
    part->others_bound = self->bound - part->bound;
    part->reports_bound = !self->lists->unscored;
    part_tighten(part, part->bound);
    pyeda_status status = solver_take_turn(solver, options);
    self->score = part->others_score + part->score;
    self->bound = part->others_bound + part->bound;
    return status;
}

static pyeda_status take_turns(dispatcher *self, const pyeda_search_options *options) {
    for (bool busy = true; busy;) {
        busy = false;
        for (int place = 0; place < self->count; place++) {
            part_solver *solver = &self->pieces[place].solver;
            if (solver->finished || (options->prune && part_solved(&solver->part)))
                continue;
            pyeda_status status = take_turn(self, solver, options);
            if (status != PYEDA_OK)
                return status;
            busy = true;
        }
    }
    return PYEDA_OK;
}

static void collect(const dispatcher *self, pyeda_solution *solution) {
    for (const piece *done = self->pieces; done < self->pieces + self->count; done++)
        for (int member = 0; done->members && member < done->projected.lists.variables; member++)
            solution->choice[done->members[member]] =
                done->projected.origin[done->solver.part.choice[member]];
    solution->score = self->score;
    solution->bound =
        self->lists->unscored ? cover_unscored(self->lists, self->bound) : self->bound;
}

pyeda_status pyeda_search(const pyeda_lists *lists, const pyeda_search_options *options,
                          const pyeda_control *control, pyeda_solution *solution) {
    if (lists->variables < 1 || lists->variables > PYEDA_MOST_VARIABLES || !sets_are_sound(lists))
        return PYEDA_BAD_ARGUMENT;
    dispatcher self = {.lists = lists, .choice = solution->choice};
    run_start(&self.run, control);
    pyeda_status status = options->prune ? start_parts(&self) : PYEDA_OVER_MEMORY;
    if (status == PYEDA_OVER_MEMORY)
        status = start_whole(&self);
    if (status == PYEDA_OK) {
        status = take_turns(&self, options);
        collect(&self, solution);
    }
    free_pieces(&self);
    return status;
}
