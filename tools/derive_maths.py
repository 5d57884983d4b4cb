#!/usr/bin/env python3
"""Derives the constants and polynomials of the maths functions, and writes them into core/library/maths.

Each polynomial is the best of its degree in the sense of the largest weighted error, found by Remez's exchange on a
grid. The weight turns the polynomial's error into the relative error of the function that uses it.
"""

import argparse
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mpmath import mp, mpf

Real = Any
Function = Callable[[Real], Real]

mp.prec = 192
GRID_POINTS = 400
PRECISION = {32: 24, 64: 53}
# The bits of 2/pi that reduce the largest float: its exponent, those lost at the float nearest to a multiple of pi/2,
# and those of the result.
TWO_OVER_PI_BITS = {32: 128 + 30 + 26, 64: 1024 + 62 + 55}


@dataclass
class Polynomial:
    name: str
    doc: str
    interval: tuple[Real, Real]
    target: Function
    weight: Function
    terms: dict[int, int]  # for each width


def odd_tail(name: str, limit: Real, function: Function, terms: dict[int, int]) -> Polynomial:
    """P such that function(x) = x + x^3 P(x^2) for |x| <= limit."""
    return Polynomial(
        f"{name}_tail",
        f"({name} x - x) / x^3, given z = x^2",
        (mpf(0), limit**2),
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
        terms,
    )


def scaled_erfc(x: Real) -> Real:
    return (1 + 2 * x) * mp.exp(x**2) * mp.erfc(x)


def polynomials() -> list[Polynomial]:
    # A reduced argument may pass its limit a little, since the quotient that chose it was rounded.
    half_ln2, quarter_pi = mp.ln2 / 2 * mpf("1.0001"), mp.pi / 4 * mpf("1.056")
    root2 = mp.sqrt(2)
    return [
        Polynomial(
            "exp_tail",
            "(exp z - 1 - z) / z^2",
            (-half_ln2, half_ln2),
            lambda z: (mp.expm1(z) - z) / z**2,
            lambda z: abs(z**2 / mp.expm1(z)),
            {32: 5, 64: 10},
        ),
        Polynomial(
            "log_tail",
            "(log (1 + z) - z) / z^2",
            (1 / root2 - 1, root2 - 1),
            lambda z: (mp.log1p(z) - z) / z**2,
            lambda z: abs(z**2 / mp.log1p(z)),
            {32: 8, 64: 20},
        ),
        Polynomial(
            "atanh_tail",
            "(2 atanh x - 2 x - 2/3 x^3) / x^5, given z = x^2",
            (mpf(0), (3 - 2 * root2) ** 2),
            lambda z: (2 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 2 - 2 * z / 3) / z**2,
            lambda z: z**2 / 2,
            {32: 3, 64: 7},
        ),
        odd_tail("sin", quarter_pi, mp.sin, {32: 3, 64: 6}),
        Polynomial(
            "cos_tail",
            "(cos x - 1) / x^2, given z = x^2",
            (mpf(0), quarter_pi**2),
            lambda z: (mp.cos(mp.sqrt(z)) - 1) / z,
            lambda z: z / mp.cos(mp.sqrt(z)),
            {32: 4, 64: 7},
        ),
        odd_tail("tan", quarter_pi, mp.tan, {32: 7, 64: 15}),
        odd_tail("asin", mpf(1) / 2, mp.asin, {32: 5, 64: 12}),
        odd_tail("atan", mpf(1), mp.atan, {32: 8, 64: 19}),
        odd_tail("sinh", mpf(1), mp.sinh, {32: 4, 64: 7}),
        Polynomial(
            "erf_near",
            "erf x / x - 1, given z = x^2",
            (mpf(0), mpf(1)),
            lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
            lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
            {32: 6, 64: 12},
        ),
        Polynomial(
            "erf_far",
            "log (1 - erf (1 + z))",
            (mpf(0), mpf(5)),
            lambda z: mp.log(mp.erfc(1 + z)),
            lambda z: mp.erfc(1 + z),
            {32: 7, 64: 17},
        ),
        Polynomial(
            "erfc_tail",
            "The p / t of erfc_with, given z = t - 1/2",
            (mpf(-1) / 2, mpf(28) / 31 - mpf(1) / 2),
            lambda z: (scaled_erfc((3 + 6 * z) / (1 - 2 * z)) - 1) / (z + mpf(1) / 2),
            lambda z: z + mpf(1) / 2,
            {32: 10, 64: 23},
        ),
        Polynomial(
            "inverse_cbrt",
            "A first guess at z^(-1/3)",
            (mpf(1) / 2, mpf(4)),
            lambda z: 1 / mp.cbrt(z),
            mp.cbrt,
            {32: 7, 64: 7},
        ),
    ]


def evaluate(coefficients: list[Real], x: Real) -> Real:
    result = mpf(0)
    for coefficient in reversed(coefficients):
        result = result * x + coefficient
    return result


def alternating_peaks(errors: list[Real], count: int) -> list[int]:
    """The places of `count` peaks whose signs alternate."""
    peaks = [0]
    for place, error in enumerate(errors):
        if (error > 0) != (errors[peaks[-1]] > 0):
            peaks.append(place)
        elif abs(error) > abs(errors[peaks[-1]]):
            peaks[-1] = place
    while len(peaks) > count:
        peaks.pop(0 if abs(errors[peaks[0]]) < abs(errors[peaks[-1]]) else -1)
    return peaks


def fit(polynomial: Polynomial, width: int) -> tuple[list[Real], Real]:
    """The coefficients, lowest first, and their worst error before they are rounded."""
    terms = polynomial.terms[width]
    low, high = polynomial.interval
    grid = [low + (high - low) * mp.sinpi(mpf(2 * i + 1) / (4 * GRID_POINTS)) ** 2 for i in range(GRID_POINTS)]
    targets, weights = [polynomial.target(x) for x in grid], [polynomial.weight(x) for x in grid]
    reference = [(2 * i + 1) * GRID_POINTS // (2 * terms + 2) for i in range(terms + 1)]
    while True:
        rows = [[grid[i] ** k for k in range(terms)] + [(-1) ** n / weights[i]] for n, i in enumerate(reference)]
        *coefficients, level = mp.lu_solve(rows, [targets[i] for i in reference])
        errors = [(evaluate(coefficients, x) - y) * w for x, y, w in zip(grid, targets, weights, strict=True)]
        worst = max(map(abs, errors))
        if worst < abs(level) * mpf("1.001"):
            return coefficients, worst
        reference = alternating_peaks(errors, terms + 1)


def rounded(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +value


def literal(value: Real, width: int) -> str:
    """The nearest float of the width, in hexadecimal, which OCaml and C both read exactly."""
    digits, exponent = float(rounded(value, PRECISION[width])).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{int(exponent)}"


def split(value: Real, width: int, bits: list[int]) -> str:
    """A tuple of floats with so many significant bits each, whose sum is the value."""
    parts = []
    for count in bits:
        parts.append(rounded(value, count))
        value -= parts[-1]
    return "(" + ", ".join(literal(part, width) for part in parts) + ")"


def definition(doc: str, head: str, pieces: list[str]) -> str:
    """Lines break only between pieces."""
    body = " ".join(piece.replace(" ", "\0") for piece in pieces)
    lines = textwrap.fill(body, 120, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    return f"(** {doc}. *)\nlet[@sarek.module] {head} =\n" + lines.replace("\0", " ") + "\n"


def constants(width: int) -> Iterator[str]:
    precision = PRECISION[width]
    # Any exponent, which has 8 or 11 bits, times the first part is exact.
    short = [precision - {32: 8, 64: 11}[width], precision]
    for name, doc, value, bits in [
        ("ln2", "log 2", mp.ln2, short),
        ("log10_2", "log10 2", mp.log10(2), short),
        ("half_pi", "pi / 2", mp.pi / 2, [precision] * 3),
    ]:
        head = f"{name}_parts{width} () : " + " * ".join([f"float{width}"] * len(bits))
        yield definition(f"Floats whose sum is {doc}", head, [split(value, width, bits)])

    size = precision - 2
    count = -(-TWO_OVER_PI_BITS[width] // size)
    with mp.workprec(size * count + 64):
        digits = int(mp.floor(mp.ldexp(2 / mp.pi, size * count)))
    pieces = [mp.ldexp((digits >> size * (count - 1 - i)) % 2**size, -size) for i in range(count)]
    cases = [f"| {i if i < count - 1 else '_'} -> {literal(piece, width)}" for i, piece in enumerate(pieces)]
    doc = f"Piece i of the binary digits of 2 / pi, which is the sum of each piece times 2^(-{size} i)"
    yield definition(doc, f"two_over_pi{width} (i : int32) : float{width}", ["match i with", *cases])
    doc = f"How many pieces two_over_pi{width} has, and the ratio of each one's weight to that of the one before"
    yield definition(doc, f"two_over_pi_layout{width} () : int32 * float{width}", [f"({count}, 0x1p-{size})"])


def horner(polynomial: Polynomial, width: int) -> str:
    coefficients, error = fit(polynomial, width)
    *first, last = (literal(coefficient, width) for coefficient in coefficients)
    pieces = [f"{'(' if i else ''}{coefficient} +. z *." for i, coefficient in enumerate(first)]
    pieces.append(f"({last}" + ")" * len(first))
    low, high = (f"{float(end):.3g}" for end in polynomial.interval)
    doc = f"{polynomial.doc}, for z in [{low}, {high}]. It adds an error of 2^{float(mp.log(error, 2)):.1f}"
    return definition(doc, f"{polynomial.name}{width} (z : float{width})", pieces)


def kernel_source() -> str:
    parts = ["(* The constants and polynomials of Maths. Written by tools/derive_maths.py: change that instead. *)\n"]
    for width in PRECISION:
        parts += constants(width)
        parts += (horner(polynomial, width) for polynomial in polynomials())
    return "\n".join(parts)


def host_header() -> str:
    text = "/* The polynomials of Rand, from the highest term down to a closing 0. Written by tools/derive_maths.py. */"
    text += "\n#pragma once\n\n/* clang-format off */"
    for width in PRECISION:
        for polynomial in polynomials():
            if polynomial.name in ("log_tail", "sin_tail", "cos_tail"):
                terms = ", ".join(literal(c, width) for c in reversed(fit(polynomial, width)[0]))
                lines = textwrap.fill(terms + ", 0,", 120, initial_indent="    ", subsequent_indent="    ")
                text += f"\nstatic const double {polynomial.name.upper()}{width}[] = {{\n{lines}\n}};\n"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent.parent / "core/library/maths")
    folder = parser.parse_args().folder
    (folder / "maths_constants.ml").write_text(kernel_source())
    (folder / "rand_constants.h").write_text(host_header())


if __name__ == "__main__":
    main()
