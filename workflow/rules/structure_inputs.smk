# What each case of the structure study reads, and what its jobs need.

from pyeda.study.structure import design as structure_design

STRUCTURE = config["structure"]
refuse_config(list(structure_design.mistakes_in(STRUCTURE)))
STRUCTURE_CASES = structure_design.cases(STRUCTURE)
STRUCTURE_SCORING = {key: STRUCTURE[key] for key in ("score", "ess", "max_parents")}


def structure_case(wildcards):
    return STRUCTURE_CASES[wildcards.case]


def structure_table(wildcards):
    """The settings of a user's table. A sampled one has none."""
    case = structure_case(wildcards)
    return STRUCTURE["tables"][case.source] if case.kind == "table" else {}


def structure_reading(wildcards):
    table = structure_table(wildcards)
    return {key: table[key] for key in ("missing", "bins", "ignore", "weights") if key in table}


def structure_shape(wildcards):
    if structure_case(wildcards).kind != "random":
        return None
    return {key: STRUCTURE["random"][key] for key in ("states", "mean_parents", "max_parents")}


def structure_given_network(wildcards):
    case = structure_case(wildcards)
    return [STRUCTURE["networks"][case.source]] if case.kind == "network" else []


def structure_data(wildcards):
    if table := structure_table(wildcards):
        return {"data": table["path"]}
    folder = f"results/structure/cases/{wildcards.case}"
    return {"data": f"{folder}/data.csv", "network": f"{folder}/network.json"}


def structure_scores(wildcards):
    """One job's file, or the one that merges the shards."""
    shards = structure_table(wildcards).get("shards", STRUCTURE["shards"])
    stem = f"results/structure/cases/{wildcards.case}/" + (
        f"merged-{shards}" if shards > 1 else "shard-1-of-1"
    )
    return {"scores": f"{stem}.scores", "seconds": f"{stem}.seconds"}


def structure_shards(suffix):
    return lambda wildcards: [
        f"results/structure/cases/{wildcards.case}/shard-{shard}-of-{wildcards.shards}.{suffix}"
        for shard in range(1, int(wildcards.shards) + 1)
    ]


def structure_cells(wildcards):
    """Rows times variables, taking a user's network to have 100 and a file two bytes a cell."""
    case = structure_case(wildcards)
    if case.kind == "table":
        return os.path.getsize(structure_table(wildcards)["path"]) / 2
    return case.rows * (case.variables or 100)


def structure_megabytes(wildcards):
    usual = 250 if (structure_case(wildcards).variables or 100) <= 25 else 1000
    return structure_table(wildcards).get("megabytes", usual + structure_cells(wildcards) / 1e5)


def structure_minutes(wildcards):
    return structure_table(wildcards).get("minutes", 1 + structure_cells(wildcards) / 1e6)
