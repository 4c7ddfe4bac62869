# One page that holds a chapter for each study.


rule report:
    input:
        lambda _: [chapter_of(study) for study in reported_studies()],
    output:
        "results/report.html",
    log:
        "logs/report.log",
    localrule: True
    params:
        call(
            "pyeda.study.report.page:write_report",
            config=lambda _: {key: config[key] for key in ["seed", *reported_studies()]},
        ),
    script:
        JOB
