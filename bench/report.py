"""Prints results as Markdown, ready for docs/maintainers/benchmarks.md."""

from collections.abc import Mapping
from typing import NamedTuple

from bench.measure import Cost


class Target(NamedTuple):
    wanted: str
    measured: str
    met: bool


def print_costs(costs: Mapping[str, Cost]) -> None:
    """Ratios are to the first."""
    first = next(iter(costs.values()))
    print(f"| {'':26} | Wall, s | Spread, s |  Ratio | CPU, s | Peak, MiB | Ratio |")
    print(f"|{'-' * 28}|--------:|----------:|-------:|-------:|----------:|------:|")
    for name, cost in costs.items():
        times = f"{cost.wall:7.2f} | {cost.wall_spread:9.2f} | {cost.wall / first.wall:6.2f} | {cost.cpu:6.2f}"
        print(f"| {name:26} | {times} | {cost.mebibytes:9.0f} | {cost.mebibytes / first.mebibytes:5.1f} |")
    print()


def speed_target(ours: Cost, peer_name: str, peer: Cost, times: float) -> Target:
    ratio = peer.wall / ours.wall
    wanted = f"at least {f'{times} times ' if times > 1 else ''}as fast as {peer_name}"
    return Target(wanted, f"{ratio:.2f} times", ratio >= times)


def memory_target(ours: Cost, mebibytes: int) -> Target:
    return Target(f"under {mebibytes} MiB", f"{ours.mebibytes:.0f} MiB", ours.mebibytes < mebibytes)


def print_targets(targets: Mapping[str, list[Target]]) -> None:
    print("\n### Targets\n\n| Workload | Target | Measured | |\n|---|---|---|---|")
    for workload, listed in targets.items():
        for target in listed:
            print(f"| {workload} | {target.wanted} | {target.measured} | {'met' if target.met else 'MISSED'} |")
