"""From a run's figures to ratios: as text, as a Markdown table and as a chart.

A run is what the driver saves as JSON. Each of its groups has rows, and each row has a figure for each peer, lower
being better. A ratio is the best peer's figure over isarek's. In a group without peers it is isarek's figure over that
of its base, so there the highest is the worst.
"""

from statistics import geometric_mean, median


def value(row, who):
    if who not in row["figures"]:
        return None
    if row["base"] is None:
        return row["figures"][who]
    return row["figures"][who] / row["base"][who] if who in row["base"] else None


def quotient(row, theirs):
    their_value, our_value = value(row, theirs), value(row, "isarek")
    return their_value / our_value if their_value and our_value else None


def best_peer(group, row):
    return min((who for who in group["peers"] if value(row, who)), key=lambda who: value(row, who), default="")


def ratio(group, row):
    return quotient(row, best_peer(group, row)) if group["peers"] else value(row, "isarek")


def summary(ratios, pick_worst):
    """Of a dictionary from a row's name to its ratio or None."""
    known = {name: figure for name, figure in ratios.items() if figure}
    if not known:
        return {}
    worst = pick_worst(known, key=known.get)
    lacking = f" ({len(known)} of {len(ratios)})" if len(known) < len(ratios) else ""
    return {
        "geometric mean": f"{geometric_mean(known.values()):.2f}{lacking}",
        "median": f"{median(known.values()):.2f}",
        "worst": f"{known[worst]:.2f} ({worst})",
    }


def group_summary(group):
    return summary({row["name"]: ratio(group, row) for row in group["rows"]}, min if group["peers"] else max)


def cell(figure, form):
    return f"{'-' if figure is None else format(figure, form):>11}"


def text_heading(run, group):
    titles = [*run["binaries"], *group["peers"], "ratio"] + ["to baseline"] * ("baseline" in run["binaries"])
    return f"\n{group['name']}: {group['title']}\n{'':24}" + " ".join(f"{title:>11}" for title in titles)


def text_row(run, group, row):
    columns = [*run["binaries"], *group["peers"]]
    cells = [*(cell(row["figures"].get(who), ".4g") for who in columns), cell(ratio(group, row), ".2f")]
    if "baseline" in columns:
        cells.append(cell(quotient(row, "baseline"), ".2f"))
    lines = [f"{row['name']:24}" + " ".join(cells)]
    if row["base"]:
        lines.append(f"{'  its base':24}" + " ".join(cell(row["base"].get(who), ".4g") for who in columns))
    return "\n".join(lines + [f"    FAILED {who}: {error}" for who, error in row["errors"].items()])


def text_summary(group):
    to_baseline = summary({row["name"]: quotient(row, "baseline") for row in group["rows"]}, min)
    return "".join(
        f"{group['name']}{label}: " + ", ".join(f"{key} {text}" for key, text in figures.items()) + "\n"
        for label, figures in [("", group_summary(group)), (", to the baseline", to_baseline)]
        if figures
    )


def text_ending(run):
    lines = [f"{who}: {version}" for who, version in run["versions"].items()]
    lines += [f"MISSING {who}: {reason}" for who, reason in run["missing"].items()]
    return "\n".join(["", run["machine"], *lines])


def text(run):
    parts = []
    for group in run["groups"]:
        parts += [text_heading(run, group), *(text_row(run, group, row) for row in group["rows"])]
        parts.append(text_summary(group).rstrip())
    return "\n".join([*parts, text_ending(run)])


def merge(runs):
    """For each machine, its groups by name. A later run's row replaces an earlier one's."""
    machines = {}
    for run in runs:
        groups = machines.setdefault(run["machine"], {})
        for group in run["groups"]:
            earlier = groups.get(group["name"], {"rows": [], "peers": []})
            rows = {row["name"]: row for row in earlier["rows"] + group["rows"]}
            peers = list(dict.fromkeys(earlier["peers"] + group["peers"]))
            groups[group["name"]] = group | {"rows": list(rows.values()), "peers": peers}
    return machines


def markdown_cell(group, name):
    row = next((row for row in group["rows"] if row["name"] == name), None)
    if row is None or ratio(group, row) is None:
        return "failed" if row and row["errors"] else ""
    return f"{ratio(group, row):.2f} {best_peer(group, row)}".rstrip()


def markdown(runs):
    """One table, with a column for each machine. A cell has the ratio and the best peer."""
    machines = merge(runs)
    table = [["", *machines], ["---"] * (1 + len(machines))]
    titles = {name: group["title"] for groups in machines.values() for name, group in groups.items()}
    for name, title in titles.items():
        columns = [groups.get(name, {"rows": [], "peers": []}) for groups in machines.values()]
        names = list(dict.fromkeys(row["name"] for group in columns for row in group["rows"]))
        table.append([f"**{title}**", *[""] * len(columns)])
        table += [[row, *(markdown_cell(group, row) for group in columns)] for row in names]
        for key in ["geometric mean", "median", "worst"] if len(names) > 1 else []:
            table.append([f"*{key}*", *(group_summary(group).get(key, "") for group in columns)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in table)


def draw(runs, path):
    """A panel for each machine, with a bar for each ratio to a peer."""
    from matplotlib.figure import Figure

    panels = {}
    for machine, groups in merge(runs).items():
        bars = panels[machine] = []
        for group in groups.values():
            rows = [row for row in group["rows"] if group["peers"] and ratio(group, row)]
            bars += [(group["title"], None)] if rows else []
            bars += [(f"{row['name']} ({best_peer(group, row)})", ratio(group, row)) for row in rows]
    height = max(map(len, panels.values()))
    figure = Figure(figsize=(7 * len(panels), 1 + 0.18 * height), layout="constrained")
    for axes, (machine, bars) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True):
        for place, (_, size) in enumerate(bars):
            if size:
                axes.barh(place, size - 1, left=1, color="#2a7ab0" if size >= 1 else "#d1652a")
                axes.text(max(size, 1) * 1.04, place, f"{size:.3g}", va="center", size=8)
        axes.set_yticks(range(len(bars)), [label for label, _ in bars], size=8)
        for label, (_, size) in zip(axes.get_yticklabels(), bars, strict=True):
            label.set_weight("normal" if size else "bold")
        sizes = [1, *(size for _, size in bars if size)]
        axes.set(xscale="log", ylim=(height, -1), xlabel="the peer's figure over isarek's")
        axes.set_xlim(min(0.25, 0.8 * min(sizes)), 2 * max(sizes))
        axes.set_title(machine, size=9)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
        axes.tick_params(left=False)
        axes.axvline(1, color="black", linewidth=0.8)
    figure.savefig(path, dpi=100)
