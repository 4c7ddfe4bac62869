# Every experiment, for every problem and algorithm of the config: built-in ones and users' own.


include: "suite_inputs.smk"


rule suite_runs:
    output:
        "results/suite/runs/{problem}/{algorithm}.json",
    log:
        "logs/suite/runs/{problem}/{algorithm}.log",
    group:
        batches("suite_runs", 4)
    resources:
        mem_mb=megabytes(500),
        runtime=minutes(suite_minutes),
    params:
        call(
            "pyeda.study.suite.runs:run_all",
            seed=config["seed"],
            problem=lambda wildcards: SUITE_PROBLEMS[wildcards.problem],
            algorithm=lambda wildcards: SUITE_ALGORITHMS[wildcards.algorithm],
            design=SUITE_DESIGN,
        ),
    script:
        JOB


rule suite_figures:
    input:
        lambda wildcards: suite_runs_of(wildcards.problem),
    output:
        directory(r"results/suite/figures/{problem,[\w-]+}"),
    log:
        "logs/suite/figures/{problem}.log",
    group:
        batches("suite_figures", 4)
    resources:
        mem_mb=megabytes(),
        runtime=minutes(),
    params:
        call("pyeda.study.suite.figures:draw"),
    script:
        JOB


rule suite_chapter:
    input:
        expand("results/suite/figures/{problem}", problem=SUITE_PROBLEMS),
        **{f"runs_{name}": suite_runs_of(name) for name in SUITE_PROBLEMS},
    output:
        chapter_of("suite"),
    log:
        "logs/suite/chapter.log",
    localrule: True
    resources:
        mem_mb=megabytes(),
        runtime=minutes(),
    params:
        call(
            "pyeda.study.suite.chapter:chapter", design=SUITE_DESIGN, problems=list(SUITE_PROBLEMS)
        ),
    script:
        JOB


rule suite:
    input:
        rules.suite_chapter.input,
        rules.suite_chapter.output,
        "results/report.html",
