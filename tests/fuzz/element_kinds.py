"""The kinds whose elements are not what a kernel computes in: narrow numbers, bools and complex numbers."""

import random

from expressions import Expressions, Scope

# By annotation: the kind, and the type that a kernel reads.
NARROW = {
    "uint8": ("UInt8", "int32"),
    "int8": ("Int8", "int32"),
    "int16": ("Int16", "int32"),
    "uint16": ("UInt16", "int32"),
    "uint32": ("UInt32", "int64"),
    "float16": ("Float16", "float32"),
    "bfloat16": ("BFloat16", "float32"),
}
COMPLEX_PARTS = {"complex32": "float32", "complex64": "float64"}
SCALARS = NARROW | {"bool": ("Bool", "bool")}
# One of each, with an element for each thread.
VECTORS = {f"of_{type}": (type, "threads") for type in (*SCALARS, *COMPLEX_PARTS)}

# It follows the prelude of kernels.py. The floats go from float16's subnormals to past its greatest value.
PRELUDE = """\
let wide_ranging i = ldexp (real i) (i * 7 mod 41 - 28)
let complex i = { Complex.re = real i; im = real (i + 1000) /. 3.0 }
let make_bool n = Vector.init Bool n (fun i -> i / 19 mod 4 = 0 || scramble i land 48 = 0)
let make_complex32 n = Vector.init Complex32 n complex
let make_complex64 n = Vector.init Complex64 n complex
let key_bool = Bool.to_int
let key_complex32 z = key_float32 z.Complex.re + 31 * key_float32 z.Complex.im
let key_complex64 = key_complex32
""" + "".join(
    f"let make_{type} n = Vector.init {kind} n {'wide_ranging' if read == 'float32' else 'scramble'}\n"
    f"let key_{type} = {'key_float32' if read == 'float32' else 'Fun.id'}\n"
    for type, (kind, read) in NARROW.items()
)


def read_as(type: str) -> str:
    return NARROW[type][1] if type in NARROW else type


def narrow_types(numbers: tuple[str, ...]) -> list[str]:
    """Those that are read as one of the numbers."""
    return [type for type in NARROW if read_as(type) in numbers]


def complex_statement(chance: random.Random, e: Expressions, scope: Scope, type: str) -> str:
    own, part = f"of_{type}.(g)", COMPLEX_PARTS[type]
    other = f"{{ Complex.re = {e.of(scope, part, 2)}; im = {e.of(scope, part, 1)} }}"
    return chance.choice(
        (
            f"{own} <- Complex.{chance.choice(('add', 'sub', 'mul', 'div'))} {own} {other};",
            f"{own} <- Complex.{chance.choice(('neg', 'conj', 'inv'))} {chance.choice((own, other))};",
            f"{own}.Complex.im <- {e.of(scope, part, 2)};",
            f"h := !h + hash_{part} (Complex.norm2 {own});",
        )
    )


def statement(chance: random.Random, e: Expressions, scope: Scope, shared_length: int | None) -> str:
    """Uses the thread's own element of a vector, of a private array or, if it has a length, of a shared array."""
    complex_types = [type for type, part in COMPLEX_PARTS.items() if part in e.numbers]
    type = chance.choice((*narrow_types(e.numbers), "bool", *complex_types))
    if type in COMPLEX_PARTS:
        return complex_statement(chance, e, scope, type)
    (kind, read), own = SCALARS[type], f"of_{type}.(g)"
    value = e.of(scope, read, 2)
    forms = [
        f"{own} <- {value};",
        f"{own} <- ({own} {'<>' if read == 'bool' else chance.choice('+*')} {value}); h := !h + hash_{read} {own};",
        f"(let kept : {type} array = create_array 3 Local in kept.({e.below(scope, 3)}) <- {value};"
        f" kept.(2) <- {own}; h := !h + hash_{read} kept.(g land 1); {own} <- kept.({e.below(scope, 3)}));",
    ]
    if shared_length:
        forms.append(
            f"(let%shared kept = Array.create {kind} {shared_length} in kept.(t) <- {value};"
            f" h := !h + hash_{read} kept.(t));"
        )
    return chance.choice(forms)
