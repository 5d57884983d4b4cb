"""The one place in a kernel that may fault, written to tempt a launch into proving that it cannot.

It uses the global id g, the scalars n and m, and the vector `edge`, all of which change from launch to launch.
"""

import random

LARGE = (2**31 - 1, -(2**31), 2**30, 65536, 2**31 - 100, -1)
PLAIN = ("g", "(g + m)", "(g + m)", "(g * m)", "(g - m)", "(m - g)", "(g * n + m)", "(abs (g + m))", "((g + m) mod 8)")
UNARY = (
    "(abs {a})",
    "(0 - {a})",
    "(lnot {a})",
    "({a} lsl {shift})",
    "({a} lsr {shift})",
    "({a} asr {shift})",
    "({a} / {divisor})",
    "({a} mod {divisor})",
    "({a} * {large})",
    "({a} + {large})",
    "({a} + {large} - {large})",
    "(Int64.to_int32 (Int64.of_int32 (Int32.of_int {a}) * 4294967297L))",
    "(Int64.to_int32 (Int64.of_int32 (Int32.of_int {a}) + 4294967295L))",
    "(clz {a})",
    "(popcount {a})",
    "input32.({a} land 63)",
)
BINARY = (
    "({a} + {b})",
    "({a} + {b})",
    "({a} - {b})",
    "({a} * {b})",
    "({a} land {b})",
    "({a} lor {b})",
    "({a} lxor {b})",
    "(min {a} {b})",
    "(max {a} {b})",
    "({a} mod ({b} lor 1))",
    "({a} / ({b} lor 1))",
    "({a} lsr {b})",
    "(if {a} < {b} then {a} else {b} - 1)",
    "(if {a} >= {b} then 0 else {a})",
)
GUARDS = (
    "i < n",
    "i <= n",
    "n > i",
    "i >= 0 && i < n",
    "i >= 0 && i < Vector.length edge",
    "i >= 0 && i <= Vector.length edge",
    "i >= 0 && i + m < n",
    "i >= 0 && i + 1 <= n",
    "i >= 0 && i * 2 < n",
    "i > m && i < n",
    "i - m < n",
    "i >= 0 || i < n",
    "not (i < 0 || i >= n)",
    "not (i < 0 && i >= n)",
    "i <> n",
    "i = m",
    "i <> 0",
    "g < n",
    "Int64.of_int32 (Int32.of_int i) < Int64.of_int32 n",
    "true",
)
PLACES = (
    "let i = {index} in if {guard} then {use}",
    "let i = {index} in if {guard} then {use}",
    "let i = {index} in if {guard} then () else {use}",
    "let i = {index} in (if {guard} then h := !h + 1); {use}",
    "let i = {index} in if {guard} then (let i = i + {step} in {use})",
    "let i = ref {index} in if {guard} then (i := !i + {step}; {use})",
    "let i = ref {index} in if {guard} then for _ = 0 to 2 do {use}; i := !i + {step} done",
    "let i = ref {index} in let k = ref 4 in while !k > 0 && ({guard}) do {use}; i := !i + {step}; decr k done",
    "let i = ref {index} in let k = ref 4 in while !k > 0 && ({guard}) do i := !i + {step}; {use}; decr k done",
    "let i = {index} in try if not ({guard}) then raise Exit; {use} with Exit -> ()",
    "let first = {index} in for i = first to first + 11 do if not ({guard}) then break (); {use} done",
    "for i = 0 to min n 20 do if i = m then break (); if not ({guard}) then continue (); {use} done",
    "let last = {index} in for i = last - 2 to last do if {guard} then {use} done",
    "for i = min n 3 downto (m land 3) - 1 do if {guard} then {use} done",
    "for k = 0 to 2 do let i = {index} + k * {step} in if {guard} then {use} done",
)
USES = (
    "h := !h + edge.(i)",
    "h := !h + edge.(i)",
    "h := !h + edge.(i)",
    "h := !h + edge.(n - 1 - i)",
    "h := !h + (-2147483648l) / i",
    "h := !h + g mod (n - i)",
    "h := !h + (let a = create_array 8 Local in a.(g land 7) <- g; a.(i))",
    "assert (i < n)",
    "if i >= n then raise Not_found",
    'if i >= n then failwith "too far"',
    "edge.(i) <- 77",
    "ignore (atomic_add edge i (g + 1))",
)


def index(chance: random.Random, depth: int) -> str:
    if depth == 0 or chance.random() < 0.3:
        return chance.choice(
            ("g", "g", "g", "g", "thread_idx_x", "global_idx_x", "n", "m", "1", "(Vector.length edge)")
        )
    return chance.choice(UNARY + BINARY + BINARY).format(
        a=index(chance, depth - 1),
        b=index(chance, depth - 1),
        shift=chance.choice((1, 2, 16, 30, 31, 32, 33)),
        divisor=chance.choice(("2", "7", "(-1)", "(-3)", "64")),
        large=f"({chance.choice(LARGE)}l)",
    )


def statement(chance: random.Random) -> str:
    text = chance.choice(PLACES).format(
        index=chance.choice(PLAIN) if chance.random() < 0.4 else index(chance, 2),
        guard=chance.choice(GUARDS[:5] if chance.random() < 0.4 else GUARDS),
        use=f"({chance.choice(USES)})",
        step=chance.choice(("1", "(-1)", "m", "n", "2147483647l")),
    )
    return f"({text});"


def arguments(chance: random.Random, threads: int, count: int) -> list[tuple[int, int, int]]:
    """The length of `edge`, n and m for each launch. The first is the likeliest to succeed."""
    launches = [(threads + 8, threads, chance.randint(0, 2))]
    while len(launches) < count:
        length = chance.choice((threads, threads, threads + 8, threads - 1, threads // 2, 1, 0))
        n = chance.choice((length, length, length, threads, length + 1, chance.choice(LARGE)))
        m = chance.choice((0, 1, -3, threads, 2**31 - 1 - threads // 2, *LARGE))
        launches.append((length, n, m))
    return launches
