"""Random expressions of the kernel language that cannot fault, and whose bits the language fixes."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

INTEGERS = ("int32", "int64")
FLOATS = ("float32", "float64")
EDGES = (0, 1, -1, 2, 3, 7, 31, 32, 33, 63, 64, 255, 256, 65535, 65536, 2**31 - 1, -(2**31), 2**30, 0x55555555)
FLOAT_EDGES = ("0.0", "0.0", "1.0", "0.5", "0.1", "2.5", "3.0", "100.25", "1e-3", "1e10", "3e38", "1e-40", "16777217.0")
EXACT_FUNCTIONS = ("sqrt", "floor", "ceil", "abs_float")
LOGARITHMIC = ("exp", "expm1", "log", "log1p", "log2", "log10")
MATHS = (*LOGARITHMIC, "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "erf", "rsqrt")
MATHS += ("erfc", "asinh", "acosh", "atanh", "cbrt", "exp2", "fst @@ frexp", "fst @@ modf", "snd @@ modf")
CHARS = ("'a'", "'z'", "'0'", "'Q'", "'\\000'", "'\\255'")
FROM_INTEGER = {"int32": "Int64.to_int32", "int64": "Int64.of_int32"}
FROM_FLOAT = {
    "int32": "int_of_float",
    "int64": "Int64.of_float",
    "float32": "Float64.to_float32",
    "float64": "Float64.of_float32",
}
INPUT_LENGTH = 64
# An index below this fits a byte, which LLVM then computes it in.
RING_LENGTH = 256


@dataclass(frozen=True)
class Variable:
    text: str
    type: str
    is_uniform: bool = False
    is_mutable: bool = False


@dataclass(frozen=True)
class Scope:
    """What code at one place may use."""

    variables: tuple[Variable, ...] = ()
    # Arrays that nothing writes for now, each with the type of its elements and its length.
    tables: tuple[tuple[str, str, int], ...] = ()
    uniform_only: bool = False

    def adding(self, *variables: Variable) -> "Scope":
        return replace(self, variables=self.variables + variables)

    def uniform(self) -> "Scope":
        return replace(self, uniform_only=True)


def extreme(name: str, type: str) -> str:
    """`min` or `max` as a function, without the sign of a zero, which devices may differ on."""
    return f"(fun a b -> {name} a b +. 0.0)" if type in FLOATS else name


@dataclass
class Expressions:
    random: random.Random
    numbers: tuple[str, ...]
    maths_left: int = 3  # Each is inlined, so many would make a kernel slow to compile.

    def any_type(self) -> str:
        return self.random.choice((*self.numbers, "int32", "int32"))

    def literal(self, type: str) -> str:
        pick = self.random.choice
        if type == "bool":
            return pick(("true", "false"))
        if type in FLOATS and self.random.random() < 0.06:
            return f"({pick(('nan', 'infinity', 'neg_infinity'))} : {type})"
        if type in FLOATS:
            return f"({pick(('', '', '-'))}{pick(FLOAT_EDGES)}{'G' if type == 'float64' else ''} : {type})"
        value = pick(EDGES) if self.random.random() < 0.5 else self.random.randint(-9, 40)
        if type == "int64":
            return f"({pick((value, value, value << 32, 2**63 - 1, -(2**63), value * 0x1234567))}L)"
        return f"({value}l)"

    def leaf(self, scope: Scope, type: str) -> str:
        usable = [v.text for v in scope.variables if v.type == type and (v.is_uniform or not scope.uniform_only)]
        if usable and self.random.random() < 0.8:
            return self.random.choice(usable[-4:] if self.random.random() < 0.5 else usable)
        return self.literal(type)

    def of(self, scope: Scope, type: str, depth: int = 3) -> str:
        if self.random.random() < 0.08:
            scope = scope.uniform()
        if type == "bool":
            return self.condition(scope, depth)
        if depth <= 0 or self.random.random() < 0.12:
            return self.leaf(scope, type)
        own = self.integer if type in INTEGERS else self.real
        forms: tuple[Callable[[Scope, str, int], str], ...] = (own, self.conversion, self.choice, self.lookup)
        return self.random.choices(forms, (12, 3, 2, 2))[0](scope, type, depth - 1)

    def below(self, scope: Scope, limit: int, depth: int = 2) -> str:
        """An int32 from 0 to limit - 1."""
        value = self.of(scope, "int32", depth)
        return f"({value} land {limit - 1})" if limit & (limit - 1) == 0 else f"(({value} lsr 1) mod {limit})"

    def wrapping(self, limit: int, counters: tuple[str, ...] = ("thread_idx_x", "thread_idx_x", "t", "g")) -> str:
        """An int32 from 0 to limit - 1 that strides along and starts again, which a vectoriser may overlook."""
        pick = self.random.choice
        stride = f"({pick(counters)} * {pick((1, 2, 3, 3, 4, 5, 7))} + {pick((0, 0, 0, 1, 5, limit - 1))})"
        if limit & (limit - 1) == 0 and self.random.random() < 0.5:
            return f"({stride} land {limit - 1})"
        return f"({stride} mod {limit})"

    def condition(self, scope: Scope, depth: int = 2) -> str:
        roll = self.random.random()
        if depth > 0 and roll < 0.25:
            operator = self.random.choice(("&&", "||", "&&", "||", "=", "<>"))
            return f"({self.condition(scope, depth - 1)} {operator} {self.condition(scope, depth - 1)})"
        if depth > 0 and roll < 0.3:
            return f"(not {self.condition(scope, depth - 1)})"
        if roll < 0.35:
            return self.leaf(scope, "bool")
        if roll < 0.65:
            limit = self.random.choice((2, 3, 4, 7, 16, 61))
            return f"({self.below(scope, limit, depth - 1)} {self.random.choice(('=', '<>', '<'))} 1)"
        type = self.any_type()
        operator = self.random.choice(("<", "<=", ">", ">=", "=", "<>"))
        return f"({self.of(scope, type, depth - 1)} {operator} {self.of(scope, type, depth - 1)})"

    def integer(self, scope: Scope, type: str, depth: int) -> str:
        pick = self.random.choice
        a, b = self.of(scope, type, depth), self.of(scope, type, depth)
        one = "1L" if type == "int64" else "1l"
        roll = self.random.random()
        if roll < 0.02:
            return f"({type.title()}.mul_high {a} {b})"
        if roll < 0.05:
            return f"({type.title()}.rotate_{pick(('left', 'right'))} {a} {self.of(scope, 'int32', depth - 1)})"
        if roll < 0.07 and type == "int32":
            return f"(Char.code {self.character(scope, depth)})"
        if roll < 0.55:
            return f"({a} {pick(('+', '+', '-', '*', '*', 'land', 'lor', 'lxor', 'lxor'))} {b})"
        if roll < 0.67:
            return f"({a} {pick(('lsl', 'lsr', 'asr'))} {self.of(scope, 'int32', depth - 1)})"
        if roll < 0.79:
            return f"({a} {pick(('/', 'mod'))} ({b} lor {one}))"
        if roll < 0.88:
            return f"({pick(('min', 'max'))} {a} {b})"
        if roll < 0.94 or type == "int64":
            return f"({pick(('abs', 'lnot', '-', 'succ', 'pred'))} {a})"
        if roll < 0.97:
            return f"(count_bits {a} 0l)"
        return f"({pick(('popcount', 'clz'))} {self.of(scope, pick(INTEGERS), depth)})"

    def character(self, scope: Scope, depth: int) -> str:
        pick = self.random.choice
        char = f"(Char.unsafe_chr {self.of(scope, 'int32', depth)})"
        return pick(
            (
                f"(Char.uppercase_ascii {char})",
                f"({pick(('min', 'max'))} {char} {pick(CHARS)})",
                f"(if {char} {pick(('<', '=', '>='))} {pick(CHARS)} then {pick(CHARS)} else {pick(CHARS)})",
                f"(match {char} with {pick(CHARS)} .. {pick(CHARS)} as c -> c | _ -> {pick(CHARS)})",
            )
        )

    def real(self, scope: Scope, type: str, depth: int) -> str:
        pick = self.random.choice
        a, b = self.of(scope, type, depth), self.of(scope, type, depth)
        roll = self.random.random()
        if roll < 0.1 and self.maths_left > 0:
            self.maths_left -= 1
            if roll < 0.02:
                return f"({pick(('pow', 'atan2', 'hypot', 'mod_float'))} {a} {b})"
            if roll < 0.03:
                return f"(ldexp {a} {self.of(scope, 'int32', depth)})"
            return f"({pick(MATHS)} {a})"
        if roll < 0.7:
            return f"({a} {pick(('+.', '-.', '*.', '*.', '/.'))} {b})"
        if roll < 0.76:
            return f"(fma {a} {b} {self.leaf(scope, type)})"
        if roll < 0.84:
            # Adding zero hides the sign of a zero, which min and max leave open.
            return f"({pick(('min', 'max'))} {a} {b} +. 0.0)"
        if roll < 0.87:
            return f"(copysign {a} (without_nan {b}))"
        return f"({pick((*EXACT_FUNCTIONS, '-.'))} {a})"

    def conversion(self, scope: Scope, type: str, depth: int) -> str:
        source = self.random.choice([number for number in self.numbers if number != type])
        value = self.of(scope, source, depth)
        if source == "int32":  # A constant that wraps may be converted only when it says so.
            value = f"(Int32.of_int {value})"
        if self.maths_left > 0 and self.random.random() < 0.15:
            if type == "int32" and source in FLOATS:
                self.maths_left -= 1
                return f"(snd (frexp {value}))"
            if type == "float64" and source == "int32":
                self.maths_left -= 1
                return f"(Rand.{self.random.choice(('uniform64', 'normal64'))} 7 {value})"
        if type in FLOATS and source in INTEGERS:
            return f"(float {value} : {type})"
        return f"({(FROM_FLOAT if source in FLOATS else FROM_INTEGER)[type]} {value})"

    def choice(self, scope: Scope, type: str, depth: int) -> str:
        a, b = self.of(scope, type, depth), self.of(scope, type, depth)
        roll = self.random.random()
        if roll < 0.6:
            return f"(if {self.condition(scope, depth)} then {a} else {b})"
        if roll < 0.8:
            return f"({self.random.choice(('fst', 'snd'))} (swap_if {self.condition(scope, depth)} ({a}, {b})))"
        return f"(match {self.below(scope, 5, depth)} with 0 | 3 -> {a} | 1 -> {self.leaf(scope, type)} | _ -> {b})"

    def lookup(self, scope: Scope, type: str, depth: int) -> str:
        tables = [table for table in scope.tables if table[1] == type]
        if scope.uniform_only:
            tables = [table for table in tables if table[0].startswith("input")]
        if not tables:
            return self.leaf(scope, type)
        name, _, length = self.random.choice(tables[-2:])
        if not scope.uniform_only and self.random.random() < 0.3:
            return f"{name}.({self.wrapping(length)})"
        return f"{name}.({self.below(scope, length, depth)})"
