#!/usr/bin/env python3
"""Applies random chains of views, writes, launches and device changes, and compares what they leave with NumPy.

    .venv/bin/python tests/fuzz/compare_views.py build/isarek native interpreter opencl --steps 10000

A seed gives one program, of one kind of element, and always the same one for the same devices. Each that disagrees is
saved as a program for `isarek run`. Some vectors are large, since only those move between devices a part at a time.
"""

import argparse
import itertools
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

STEPS_OF_A_PROGRAM = 500
SLOTS = 6
LARGE_BYTES = 3 << 20
MODULUS = 1_000_003

# The kind, its size, and how it holds a number n from 0 to 127 as x.
KINDS = [
    ("Int32", 4, "Int32.of_int n", "Int32.to_int x"),
    ("UInt8", 1, "n + 0", "x + 0"),
    ("Float64", 8, "Float64.of_int n", "int_of_float x"),
    ("triple_custom", 12, "{ first = n; second = 0; third = 2 * n }", "x.third - x.first + x.second"),
]

PRELUDE = """\
type triple = {{ first : int; second : int; third : int }} [@@sarek.type]
let encode n = {encode}
let decode x = {decode}
let plus k x = encode ((decode x + k) land 127)
let%kernel bump v (k : int32) = let i = global_idx_x in v.(i) <- plus k v.(i)
let%kernel bump2 v (k : int32) = let c = global_idx_x and r = global_idx_y in v.(r, c) <- plus k v.(r, c)
let%kernel move target source = let i = global_idx_x in target.(i) <- plus 1 source.(i)
let captured target source = [%kernel fun () -> let i = global_idx_x in target.(i) <- plus 2 source.(i)]
let numbered shape start =
  Vector.reshape (Vector.init {kind} (List.fold_left ( * ) 1 shape) (fun i -> encode ((start + 7 * i) land 127))) shape
let zeros shape = Vector.reshape (Vector.create {kind} (List.fold_left ( * ) 1 shape)) shape
let v = Array.make {slots} (zeros [1])
let peek step x = Printf.printf "%d: %d\\n" step (decode x)
let digest step v =
  Printf.printf "%d: %s %d\\n" step (String.concat "x" (List.map string_of_int (Vector.shape v)))
    (Vector.fold_left (fun sum x -> (3 * sum + decode x) mod {modulus}) 0 v)
let use name = Device.set_default (Device.get_device_by_backend name);;
"""


def ocaml_list(numbers):
    return f"[{'; '.join(map(str, numbers))}]"


def powers_of_three(count):
    """Modulo MODULUS, from the power 0 on."""
    powers = np.ones(1, np.int64)
    while powers.size < count:
        powers = np.concatenate([powers, powers * pow(3, powers.size, MODULUS) % MODULUS])
    return powers[:count]


class Program:
    """Each step is a method that changes the arrays and returns the same as code, or None if it does not apply."""

    def __init__(self, seed, devices):
        self.random, self.devices = random.Random(seed), devices
        self.kind, self.element_size, encode, decode = KINDS[seed % len(KINDS)]
        self.lines = [PRELUDE.format(kind=self.kind, encode=encode, decode=decode, slots=SLOTS, modulus=MODULUS)]
        self.arrays = [np.zeros(1, np.int64)] * SLOTS
        self.expected, self.step = [], 0

    def slot(self, wanted=lambda array: True):
        slots = [slot for slot, array in enumerate(self.arrays) if wanted(array)]
        return self.random.choice(slots) if slots else None

    def writable_slot(self):
        return self.slot(lambda array: array.flags.writeable and array.size)

    def keep(self, array, code):
        slot = self.random.randrange(SLOTS)
        self.arrays[slot] = array
        return f"v.({slot}) <- {code}"

    def random_slice(self, length, count=None):
        """The start, the count and the step, and the same for NumPy."""
        step = self.random.choice([1, 1, 1, -1, 2, -3, 5])
        if count is None:
            most = (length + abs(step) - 1) // abs(step)
            count = self.random.choice([most, self.random.randint(min(most, 1), most), self.random.randint(0, most)])
        elif (count - 1) * abs(step) >= length:
            step //= abs(step)
        reach = max(count - 1, 0) * abs(step)
        start = self.random.randint(0, max(length - 1 - reach, 0)) + (reach if step < 0 else 0)
        stop = start + count * step
        return f"~step:({step})", f"{start} {count}", slice(start, stop if stop >= 0 else None, step)

    def part_of(self, slot, shape):
        """A random view of that shape, which is nowhere longer than the slot's."""
        array, code = self.arrays[slot], f"v.({slot})"
        for axis, count in enumerate(shape):
            step, places, index = self.random_slice(array.shape[axis], count)
            array, code = array[(slice(None),) * axis + (index,)], f"(Vector.slice ~axis:{axis} {step} {code} {places})"
        return array, code

    def pair(self):
        """A target and a source of one shape, which often overlap."""
        target = self.writable_slot()
        if target is None:
            return None
        source = self.slot(lambda array: array.ndim == self.arrays[target].ndim and array.size)
        shape = np.minimum(self.arrays[target].shape, self.arrays[source].shape)
        shape = [self.random.choice([length, self.random.randint(1, length)]) for length in shape]
        return *self.part_of(target, shape), *self.part_of(source, shape)

    def create(self):
        rank = self.random.choice([1, 1, 2, 2, 2, 3, 3, 4, 5, 6])
        shape = [self.random.randint(1, 2 + 24 // rank**2) for _ in range(rank)]
        if self.random.random() < 0.2:
            shape[self.random.randrange(rank)] *= min(LARGE_BYTES // self.element_size, 1 << 19) // math.prod(shape)
        if self.random.random() < 0.3:
            return self.keep(np.zeros(shape, np.int64), f"zeros {ocaml_list(shape)}")
        array = ((self.step + 7 * np.arange(math.prod(shape))) & 127).reshape(shape)
        return self.keep(array, f"numbered {ocaml_list(shape)} {self.step}")

    def slice(self):
        slot = self.slot()
        axis = self.random.randrange(self.arrays[slot].ndim)
        step, places, index = self.random_slice(self.arrays[slot].shape[axis])
        array = self.arrays[slot][(slice(None),) * axis + (index,)]
        return self.keep(array, f"Vector.slice ~axis:{axis} {step} v.({slot}) {places}")

    def pick(self):
        if (slot := self.slot(np.size)) is None:
            return None
        array = self.arrays[slot]
        axis = self.random.randrange(array.ndim)
        index = self.random.randrange(array.shape[axis])
        picked = array[index : index + 1] if array.ndim == 1 else array[(slice(None),) * axis + (index,)]
        return self.keep(picked, f"Vector.pick ~axis:{axis} v.({slot}) {index}")

    def transpose(self):
        slot = self.slot()
        axes = self.random.sample(range(self.arrays[slot].ndim), self.arrays[slot].ndim)
        return self.keep(self.arrays[slot].transpose(axes), f"Vector.transpose ~axes:{ocaml_list(axes)} v.({slot})")

    def broadcast(self):
        if (slot := self.slot(lambda array: array.size < 1000 and array.ndim < 6)) is None:
            return None
        shape = [self.random.randint(1, 3) if length == 1 else length for length in (1, *self.arrays[slot].shape)]
        return self.keep(np.broadcast_to(self.arrays[slot], shape), f"Vector.broadcast v.({slot}) {ocaml_list(shape)}")

    def reshape(self):
        if (slot := self.slot(lambda array: array.flags.c_contiguous and array.size)) is None:
            return None
        size = self.arrays[slot].size
        rows = math.gcd(size, self.random.randint(1, 12))
        shape = self.random.choice([[size], [rows, size // rows], [size // rows, 1, rows]])
        return self.keep(self.arrays[slot].reshape(shape), f"Vector.reshape v.({slot}) {ocaml_list(shape)}")

    def copy(self):
        slot = self.slot()
        return self.keep(self.arrays[slot].copy(), f"Vector.copy v.({slot})")

    def sub(self):
        slot = self.slot()
        start = self.random.randint(0, self.arrays[slot].size)
        count = self.random.randint(0, self.arrays[slot].size - start)
        return self.keep(self.arrays[slot].flatten()[start : start + count], f"Vector.sub v.({slot}) {start} {count}")

    def concat(self):
        if not (pair := self.pair()) or pair[0].size > 1 << 18:
            return None
        axis = self.random.randrange(pair[0].ndim)
        joined = np.ascontiguousarray(np.concatenate(pair[::2], axis))
        return self.keep(joined, f"Vector.concat ~axis:{axis} [{pair[1]}; {pair[3]}]")

    def assign(self):
        if not (pair := self.pair()):
            return None
        pair[0][...] = pair[2].copy()
        return f"Vector.assign {pair[1]} {pair[3]}"

    def blit(self):
        if (target := self.writable_slot()) is None:
            return None
        source = self.slot()
        to, origin = self.arrays[target], self.arrays[source]
        count = self.random.randint(0, min(to.size, origin.size))
        start, to_start = (self.random.randint(0, array.size - count) for array in (origin, to))
        to.flat[to_start : to_start + count] = origin.flatten()[start : start + count]
        return f"Vector.blit v.({source}) {start} v.({target}) {to_start} {count}"

    def fill(self):
        if (slot := self.writable_slot()) is None:
            return None
        self.arrays[slot][...] = value = self.random.choice([0, self.random.randrange(128)])
        return f"Vector.fill v.({slot}) (encode {value})"

    def element(self, slot):
        """One of the slot's, for NumPy and as code."""
        shape = self.arrays[slot].shape
        index = tuple(self.random.randrange(length) for length in shape)
        written = self.random.choice([", ".join(map(str, index)), np.ravel_multi_index(index, shape)])
        return index, f"v.({slot}).({written})"

    def set(self):
        if (slot := self.writable_slot()) is None:
            return None
        index, code = self.element(slot)
        self.arrays[slot][index] = value = self.random.randrange(128)
        return f"{code} <- encode {value}"

    def sweep(self):
        """A host loop that updates a run of elements."""
        if (slot := self.writable_slot()) is None:
            return None
        array = self.arrays[slot]
        first = self.random.randrange(array.size)
        end = min(first + self.random.choice([3, 100, 3000]), array.size)
        array.flat[first:end] = (array.flat[first:end] + 5) & 127
        return f"for i = {first} to {end - 1} do v.({slot}).(i) <- plus 5 v.({slot}).(i) done"

    def peek(self):
        if (slot := self.slot(np.size)) is None:
            return None
        index, code = self.element(slot)
        self.expected.append(f"{self.step}: {self.arrays[slot][index]}")
        return f"peek {self.step} {code}"

    def digest(self, slot=None):
        slot = self.slot() if slot is None else slot
        array = self.arrays[slot]
        total = int(array.ravel()[::-1] @ powers_of_three(array.size)) % MODULUS
        self.expected.append(f"{self.step}: {'x'.join(map(str, array.shape))} {total}")
        return f"digest {self.step} v.({slot})"

    def bump(self):
        if (slot := self.writable_slot()) is None:
            return None
        array, amount = self.arrays[slot], self.random.randrange(128)
        array[...] = (array + amount) & 127
        if array.ndim == 2:
            return f"bump2 ~threads:({array.shape[1]}, {array.shape[0]}) ~block:(8, 4) v.({slot}) {amount}"
        return f"bump ~threads:{array.size} v.({slot}) {amount}"

    def move(self):
        """The two may be one view, or interleave, but no two threads may meet."""
        if not (pair := self.pair()):
            return None
        target, target_code, source, source_code = pair
        if np.shares_memory(target, source):
            source, source_code = target, target_code
        if self.random.random() < 0.5:
            target[...] = (source + 1) & 127
            return f"move ~threads:{target.size} {target_code} {source_code}"
        target[...] = (source + 2) & 127
        return f"Execute.run (captured {target_code} {source_code}) ~threads:{target.size} []"

    def change_device(self):
        return f'use "{self.random.choice(self.devices)}"'

    def write(self, steps):
        views = [self.slice, self.slice, self.slice, self.pick, self.transpose, self.transpose, self.broadcast]
        new = [self.create, self.create, self.create, self.reshape, self.copy, self.sub, self.concat]
        writes = [self.assign, self.assign, self.blit, self.fill, self.set, self.set, self.sweep]
        launches = [self.bump, self.bump, self.bump, self.move, self.change_device]
        actions = views + new + writes + launches + [self.peek] * 3 + [self.digest] * 2
        self.lines.append(self.change_device() + ";;")
        while self.step < steps:
            if code := self.random.choice(actions)():
                self.lines.append(f"(* {self.step} *) {code};;")
                self.step += 1
        self.lines += [self.digest(slot) + ";;" for slot in range(SLOTS)]
        return "\n".join(self.lines) + "\n"


def find_difference(isarek, text, expected):
    with tempfile.NamedTemporaryFile("w", suffix=".ml") as file:
        file.write(text)
        file.flush()
        result = subprocess.run([isarek, "--native", "run", file.name], capture_output=True, text=True, timeout=900)
    if result.returncode or result.stderr:
        return f"it ended with status {result.returncode}: {result.stderr[-1500:]}"
    for found, wanted in itertools.zip_longest(result.stdout.splitlines(), expected):
        if found != wanted:
            return f"step {found}, where NumPy has {wanted}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("isarek")
    parser.add_argument("devices", nargs="+", help="the back ends among which the programs change")
    parser.add_argument("--steps", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    options = parser.parse_args()
    failures = 0
    for seed, done in enumerate(range(0, options.steps, STEPS_OF_A_PROGRAM), options.seed):
        program = Program(seed, options.devices)
        text = program.write(min(STEPS_OF_A_PROGRAM, options.steps - done))
        if difference := find_difference(options.isarek, text, program.expected):
            failures += 1
            Path(f"views_{seed}.ml").write_text(text)
            print(f"views_{seed}.ml: {difference}", flush=True)
    print(f"{options.steps} steps, {failures} programs differ")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
