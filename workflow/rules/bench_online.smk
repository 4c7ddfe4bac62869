# Online learning, sampling and queries beside pyAgrum and pgmpy; the memory of a stream.

ONLINE_BENCH = config["bench_online"]


rule bench_online:
    output:
        "results/bench/online.csv",
    log:
        "logs/bench/online.log",
    threads: workflow.cores
    resources:
        mem_mb=megabytes(1500),
        runtime=minutes(len(ONLINE_BENCH["networks"])),
    params:
        call(
            "pyeda.study.bench.online:speed",
            data=str(PLAN.data),
            networks=ONLINE_BENCH["networks"],
            cases=ONLINE_BENCH["cases"],
            file_cases=ONLINE_BENCH["file_cases"],
        ),
    script:
        JOB


rule bench_online_memory:
    output:
        "results/bench/online_memory.csv",
    log:
        "logs/bench/online_memory.log",
    resources:
        mem_mb=megabytes(500),
        runtime=minutes(sum(ONLINE_BENCH["stream_cases"]) / 1e7),
    params:
        call(
            "pyeda.study.bench.online:stream_memory",
            data=str(PLAN.data),
            network=ONLINE_BENCH["networks"][0],
            cases=ONLINE_BENCH["stream_cases"],
        ),
    script:
        JOB
