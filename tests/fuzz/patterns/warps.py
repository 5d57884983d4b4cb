"""Warp operations under conditions, and in loops, that whole warps share."""

from expressions import extreme
from kernels import indent

from patterns.case import Case
from patterns.indices import CLAMPS, within

# Each is one value throughout a warp. g and t count threads with x fastest.
WARP_VALUES = (
    "g / 32",
    "g / warp_size",
    "g lsr 5",
    "g asr 6",
    "g / 96",
    "t / 32",
    "(g - lane_id) / 8",
    "(g - g mod 32) / 8",
    "(g - g land 31) / 8",
    "(g land (-32)) lsr 4",
    "(g + 32 * n) asr 5",
    "input32.(g / 32 land 63) land 7",
    "popcount (warp_ballot (input32.(g land 63) > g))",
    "warp_shuffle g 3 land 7",
)
WARP_TESTS = ("g < 32 * n", "g >= n lsl 5", "g <= 64 * n - 1", "t < 32", "t land 32 = 0", "warp_vote_any (g = 37 * n)")


def operation(case: Case) -> list[str]:
    type = case.e.any_type()
    value = case.e.of(case.scope("!h", "row"), type, 1)
    distance = case.pick("1", "5", "16", "(row land 7)", "(g land 3)")
    least = extreme("min", type)
    halving = ["(let d = ref 16 in while !d > 0 do", "  h := !h + warp_shuffle_down !h !d;", "  d := !d / 2", "done);"]
    return case.pick(
        [case.mix(f"warp_shuffle{case.pick('', '_up', '_down', '_xor')} {value} {distance}", type)],
        [case.mix(f"warp_ballot {case.e.condition(case.scope('!h'), 1)}")],
        [case.mix("warp_shuffle_xor source.(row land 3 * 32 + lane_id) 1")],
        [case.mix(f"warp_{case.pick('reduce', 'scan')} {case.pick('( + )', least, '(fun _ b -> b)')} {value}", type)],
        [case.mix(f"snd (warp_{case.pick('reduce', 'scan')} compose (2 * g + 1, !h))")],
        halving,
    )


def edge(case: Case) -> list[str]:
    """A guard or a clamp on a position that starts again, or jumps, from one warp to the next."""
    place = case.pick("g", "t", "lane_id", "lane_id + n", "lane_id + 5 * row", "row * 32 + lane_id", "g - row")
    return case.pick(
        [],
        [case.mix(f"(g + {case.pick(32, 2**31 - 32, 2**31 - 64)}) {case.pick('/', 'mod')} 32")],
        [case.mix(f"source.({within(case, place, '128', CLAMPS)})")],
        case.guarded([case.compare(place, "<", "20 * n")], [case.mix("input32.(row land 63)")]),
    )


def controlled(case: Case, depth: int) -> list[str]:
    if depth == 0:
        return operation(case) + case.noise("row")
    inner, shared = controlled(case, depth - 1), case.pick("row", f"({case.pick(*WARP_VALUES)})")
    test = case.pick(
        case.compare(shared, case.pick("<", ">=", "<>"), "n"), f"{shared} land 1 = 0", case.pick(*WARP_TESTS)
    )
    name = case.name()
    return case.pick(
        case.guarded([test], inner),
        case.guarded([test, case.pick(*WARP_TESTS)], inner),
        [f"if {test} then begin", *indent(inner), "end else begin", *indent(operation(case)), "end;"],
        [f"(try if {test} then raise Exit;", *indent(inner), "with Exit -> ());"],
        [f"for {name} = 0 to 11 do if {name} > ({shared} land 3) then break ();", *indent(inner), "done;"],
        case.loop(name, "0", f"({shared} land 3)", inner),
        [f"(let {name} = ref {shared} in while !{name} < n do", *indent(inner), f"{name} := !{name} + 3 done);"],
        [f"(let {name} = ref 0 in if {test} then {name} := 1;", *case.guarded([f"!{name} = 1"], inner), ");"],
    )


def shared_condition(case: Case) -> list[str]:
    width, height = case.pick((32, 1), (64, 1), (96, 1), (128, 1), (256, 1), (32, 4), (64, 2), (16, 4))
    case.scalar("blocks", (1, 2, 3))
    case.scalar("n", (0, 1, 2, 3, 5, 9))
    case.input("source", "int32", "128")
    case.sizes = f"~grid:blocks ~block:({width}, {height})"
    rank, place = "thread_idx_x", case.global_id(0)
    if height > 1:
        rank, place = f"thread_idx_y * {width} + thread_idx_x", f"block_idx_x * {width * height} + t"
    row = case.pick(*WARP_VALUES, *("thread_idx_y",) * 6 * (width % 32 == 0 and height > 1))
    lines = [f"let row = {row} in", *edge(case), *controlled(case, case.pick(1, 1, 2)), case.mix("row")]
    return [f"let t = {rank} in", f"let g = {place} in", *case.hashing(f"blocks * {width * height}", lines)]
