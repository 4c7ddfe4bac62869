# EBNA at sizes and on problems that the paper could not reach.


include: "beyond_inputs.smk"


rule beyond_scaling:
    output:
        r"results/beyond/scaling/{case}/{learner,exact|local}-{n,\d+}.json",
    log:
        "logs/beyond/scaling/{case}/{learner}-{n}.log",
    priority: 1
    group:
        batches("beyond_scaling", 4)
    resources:
        mem_mb=megabytes(lambda wildcards: 100 + int(wildcards.n) ** 2 / 2),
        runtime=minutes(lambda wildcards: beyond_minutes("scaling", int(wildcards.n))),
    params:
        call(
            "pyeda.study.beyond.runs:scaling",
            runs=lambda wildcards: beyond_trials(int(wildcards.n)),
            **beyond_settings("scaling", "start", "max_evaluations"),
        ),
    script:
        JOB


rule beyond_models:
    output:
        "results/beyond/models/{case}/{learner}.json",
    log:
        "logs/beyond/models/{case}/{learner}.log",
    group:
        batches("beyond_models", 2)
    resources:
        mem_mb=megabytes(1000),
        runtime=minutes(
            lambda wildcards: beyond_minutes("models", BEYOND_CASES["models"][wildcards.case]["n"])
        ),
    params:
        call(
            "pyeda.study.beyond.runs:models",
            **beyond_settings("models", "runs", "max_generations"),
        ),
    script:
        JOB


rule beyond_fourpeaks:
    output:
        "results/beyond/fourpeaks/{case}/{learner}.json",
    log:
        "logs/beyond/fourpeaks/{case}/{learner}.log",
    group:
        batches("beyond_fourpeaks", 4)
    resources:
        mem_mb=megabytes(),
        runtime=minutes(BEYOND["fourpeaks"]["repeats"] / 50),
    params:
        call(
            "pyeda.study.beyond.runs:fourpeaks",
            **beyond_settings(
                "fourpeaks", "sizes", "repeats", "start", "successes", "max_evaluations"
            ),
        ),
    script:
        JOB


rule beyond_figure:
    input:
        lambda wildcards: beyond_runs_of(wildcards.part),
    output:
        **figure_files("results/beyond/{part}"),
    log:
        "logs/beyond/{part}.log",
    wildcard_constraints:
        part="|".join(BEYOND_CASES),
    group:
        batches("beyond_figures", 3)
    resources:
        mem_mb=megabytes(),
        runtime=minutes(),
    params:
        call("pyeda.study.beyond.figures:draw"),
    script:
        JOB


rule beyond_chapter:
    input:
        expand(rules.beyond_figure.output, part=BEYOND_CASES),
        **{part: beyond_runs_of(part) for part in BEYOND_CASES},
    output:
        "results/beyond/claims.csv",
        **table_files("results/beyond/readings"),
        chapter=chapter_of("beyond"),
    log:
        "logs/beyond/chapter.log",
    localrule: True
    resources:
        mem_mb=megabytes(),
        runtime=minutes(),
    params:
        call("pyeda.study.beyond.chapter:chapter", settings=BEYOND),
    script:
        JOB


rule beyond:
    input:
        rules.beyond_chapter.input,
        rules.beyond_chapter.output,
        "results/report.html",
