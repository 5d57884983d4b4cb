"""From each worker's best figures to ratios, as text and as a chart. A ratio above 1 is in isarek's favour."""

from statistics import geometric_mean

from measure import HOST_PROGRAMS, RACE_SIZES, SCALING
from workloads import BARRIERS, COMPUTE, GPU_LIBRARY, GPU_SIZES, MEMORY, OTHERS

# Title, names, and the peer to compare with, or None for the best on each.
GROUPS = [
    ("Compute, against the best CPU peer", list(COMPUTE), None),
    ("Memory, against the best CPU peer", list(MEMORY), None),
    ("Other kinds, against the best CPU peer", list(OTHERS), None),
    ("Barriers, against PoCL", list(BARRIERS), "pocl"),
    ("Edit to result, against Numba", ["edit_pi", "edit_mandelbrot"], "numba"),
    ("One-thread launch, against Numba", ["launch"], "numba"),
    ("Speed-up on all cores, against OpenMP's", [f"scaling_{name}" for name in SCALING], "gcc"),
    ("Jupyter, against ipykernel", ["start", "round_trip", "memory_mib"], "ipykernel"),
    ("Host code, against OCaml's bytecode", [f"host_{program.stem}" for program in HOST_PROGRAMS], "ocaml"),
    ("Race detection, against Oclgrind", [f"races_{name}" for name in RACE_SIZES], "oclgrind"),
    ("GPU kernels, against CUDA C", [f"gpu_{name}" for name in GPU_SIZES if name not in GPU_LIBRARY], "cupy"),
    ("GPU edit to result, against CuPy", ["gpu_edit_pi", "gpu_edit_mandelbrot"], "cupy"),
    ("GPU launches, against CuPy", ["gpu_launch"], "cupy"),
    ("GPU library, against CuPy", [f"gpu_{name}" for name in GPU_LIBRARY], "cupy"),
    ("saxpy, against STREAM's triad", ["bandwidth"], "machine"),
]


def with_derived(best):
    """Adds the time on all cores as a share of that on one, and puts saxpy and the histogram beside their peers."""
    best = dict(best)
    for name in SCALING:
        alone, together = best.get(f"one_thread_{name}", {}), best.get(name, {})
        best[f"scaling_{name}"] = {
            who: together[who] / alone[f"{who}_one_thread"] for who in together if f"{who}_one_thread" in alone
        }
    if "histogram" in best and "isarek" in best.get("histogram_blocks", {}):
        best["histogram"] = best["histogram"] | {"isarek": best["histogram_blocks"]["isarek"]}
    if "triad" in best and "isarek" in best.get("saxpy", {}):
        best["bandwidth"] = best["triad"] | {"isarek": best["saxpy"]["isarek"]}
    return best


def comparisons(best):
    """Each group's title and its rows (name, ours, peer, theirs), as far as both sides were measured."""
    best = with_derived(best)
    for title, names, wanted in GROUPS:
        rows = []
        for name in names:
            figures = best.get(name, {})
            ours = [figure for who, figure in figures.items() if who.startswith("isarek")]
            theirs = {who: f for who, f in figures.items() if not who.startswith("isarek") and wanted in (None, who)}
            if ours and theirs:
                peer = min(theirs, key=theirs.get)
                rows.append((name, ours[0], peer, theirs[peer]))
        if rows:
            yield title, rows


def show(report):
    print("The best of the samples, in ms unless the name says otherwise.")
    for name, figures in report["best"].items():
        print(f"{name:26}" + "  ".join(f"{who} {figure:.4g}" for who, figure in figures.items()))
    for title, rows in comparisons(report["best"]):
        print(f"\n{title}: geometric mean {geometric_mean(theirs / ours for _, ours, _, theirs in rows):.2f}")
        for name, ours, peer, theirs in rows:
            print(f"  {name:24}{ours:10.4g}{theirs:10.4g}  {peer:10}{theirs / ours:7.2f}")
    print()
    for who, text in [*report["versions"].items(), *report["errors"].items()]:
        print(f"{who}: {text}")


def draw(best, path):
    from matplotlib.figure import Figure

    labels, ratios = [], []
    for title, rows in comparisons(best):
        labels += [title, *(f"{name} ({peer})" for name, _, peer, _ in rows)]
        ratios += [None, *(theirs / ours for _, ours, _, theirs in rows)]
    figure = Figure(figsize=(8, 0.8 + 0.18 * len(labels)), layout="constrained")
    axes = figure.subplots()
    for place, ratio in enumerate(ratios):
        if ratio:
            axes.barh(place, ratio - 1, left=1, color="#2a7ab0" if ratio >= 1 else "#d1652a")
            axes.text(max(ratio, 1) * 1.04, place, f"{ratio:.3g}", va="center", size=8)
    axes.set_yticks(range(len(labels)), labels, size=8)
    for label, ratio in zip(axes.get_yticklabels(), ratios, strict=True):
        label.set_weight("normal" if ratio else "bold")
    axes.set(xscale="log", ylim=(len(labels), -1), xlabel="the peer's figure over isarek's")
    axes.set_xlim(0.25, 2 * max(filter(None, ratios)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(left=False)
    axes.axvline(1, color="black", linewidth=0.8)
    figure.savefig(path, dpi=100)
