"""Writes graphs with NetworkX, SciPy and pandas, and checks that rockbluff reads the very same graphs.

A tournament's seed depends on every edge, so two files give the same tables only if they give one graph.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable

import networkx as nx
import numpy as np
import scipy.io

Writer = Callable[[nx.Graph, str], object]

SCENARIO = "replicates = 3\nrounds = 20\npopulation = { angel = 6, lucifer = 6 }\nspace.kind = 'graph'\n"

# These name only the nodes that have an edge.
EDGE_LISTS: dict[str, Writer] = {
    "attributes.edgelist": nx.write_edgelist,
    "bare.edgelist": lambda graph, path: nx.write_edgelist(graph, path, data=False),
    "weighted.edgelist": nx.write_weighted_edgelist,
    "tabs.tsv": lambda graph, path: nx.write_edgelist(graph, path, delimiter="\t"),
    "commas.csv": lambda graph, path: nx.write_edgelist(graph, path, delimiter=","),
    "pandas.csv": lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path),
}
NAMED: dict[str, Writer] = {
    "list.adjlist": nx.write_adjlist,
    "multiline.txt": nx.write_multiline_adjlist,
    "graph.graphml": nx.write_graphml,
    "graph.gexf": nx.write_gexf,
    "graph.gml": lambda graph, path: nx.write_gml(nx.relabel_nodes(graph, str), path),
    "graph.net": nx.write_pajek,
    "adjacency.csv": lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path),
}
NUMBERED: dict[str, Writer] = {
    "sparse.mtx": lambda graph, path: scipy.io.mmwrite(
        path, nx.to_scipy_sparse_array(graph, in_order(graph))
    ),
    "dense.mtx": lambda graph, path: scipy.io.mmwrite(path, nx.to_numpy_array(graph, in_order(graph))),
    "savetxt.txt": lambda graph, path: np.savetxt(path, nx.to_numpy_array(graph, in_order(graph))),
}
# With blanks in names, these files do not say where a name ends.
PARTED_BY_BLANKS = {"attributes.edgelist", "bare.edgelist", "weighted.edgelist", "list.adjlist"}
UNSUPPORTED: dict[str, Writer] = {
    "graph6": nx.write_graph6,
    "sparse6": nx.write_sparse6,
    "JSON": lambda graph, path: Path(path).write_text(json.dumps(nx.node_link_data(graph))),
}


def in_order(graph: nx.Graph) -> list[object]:
    """The order of the cells: by length and then by name, with a tuple's commas and blanks as underscores."""

    def key(node: object) -> tuple[int, bytes]:
        name = (str(node).replace(", ", "__") if isinstance(node, tuple) else str(node)).encode()
        return len(name), name

    return sorted(graph, key=key)


def graphs() -> dict[str, nx.Graph]:
    sparse = nx.gnm_random_graph(40, 30, seed=1)
    sparse.add_edges_from([(3, 3), (7, 7)])
    awkward = {node: f"{['Zoë', 'a&b', 'x<y>', 'node', '名'][node % 5]}{node}" for node in sparse}
    return {
        "karate": nx.karate_club_graph(),
        "les-miserables": nx.les_miserables_graph(),
        "grid": nx.grid_2d_graph(3, 12),
        "lone-nodes-and-loops": sparse,
        "awkward-names": nx.relabel_nodes(sparse, awkward),
        "directed": nx.gnp_random_graph(20, 0.2, seed=2, directed=True),
        "multigraph": nx.MultiGraph([*nx.cycle_graph(12).edges, (0, 1), (0, 1), (4, 5)]),
        "blanks-in-names": nx.Graph(nx.davis_southern_women_graph().edges),
    }


def play(program: str, path: Path) -> tuple[str, str | None]:
    """What the program says, and its tables unless it refuses the file."""
    scenario, out = path.with_name("s.toml"), path.with_name(path.name + ".out")
    scenario.write_text(SCENARIO)
    command = [program, "run", scenario, "--no-charts", "--out", out, "--set", f"space.edges={path.name}"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 2):
        sys.exit(f"{path.name}: status {done.returncode}: {done.stderr}")
    # nodes.csv has the nodes' names, which a numbered file lacks.
    tables = "".join(table.read_text() for table in sorted(out.glob("*.csv")) if table.name != "nodes.csv")
    return done.stderr, tables if done.returncode == 0 else None


def expect(program: str, graph: nx.Graph, path: Path) -> tuple[str, str | None]:
    """The size and the results of a graph, from its edges by number."""
    cells = {node: cell for cell, node in enumerate(in_order(graph), 1)}
    edges = {tuple(sorted((cells[a], cells[b]))) for a, b in graph.edges() if a != b}
    path.write_text(f"*Vertices {len(cells)}\n*Edges\n" + "".join(f"{a} {b}\n" for a, b in edges))
    return f"has {len(cells)} nodes and {len(edges)} edges", play(program, path)[1]


def misreadings(program: str, folder: Path) -> list[str]:
    found = []
    for name, graph in graphs().items():
        whole = expect(program, graph, folder / f"{name}.whole")
        joined = expect(
            program, graph.subgraph(n for n in graph if graph.degree(n)), folder / f"{name}.joined"
        )
        for ending, write in {**EDGE_LISTS, **NAMED, **NUMBERED}.items():
            path = folder / f"{name}-{ending}"
            write(graph, str(path))
            (size, results), (said, runs) = joined if ending in EDGE_LISTS else whole, play(program, path)
            if name == "blanks-in-names" and ending in PARTED_BY_BLANKS:
                is_right = runs is None and "blanks" in said
            else:
                is_right = size in said and runs is not None and runs == results
            found += [] if is_right else [f"{path.name}, which {size}: {said}"]
    for name, write in UNSUPPORTED.items():
        write(nx.cycle_graph(9), str(folder / "other.txt"))
        said, runs = play(program, folder / "other.txt")
        found += [] if runs is None and name in said else [f"{name}: {said}"]
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        failures = misreadings(sys.argv[1], Path(scratch))
    if failures:
        sys.exit("\n".join(failures))
    print("Every file from NetworkX was read rightly, or refused for its cause.")
