"""A long session: cells that redefine everything, with errors and with interrupts at random moments.

Each launch is compared with a host function that was defined with its kernel, so that a stale vector or a stale
program shows. As a script it prints the memory at each tenth of the run.
"""

import argparse
import collections
import random
import re
import signal
import subprocess
import time
from pathlib import Path

PRELUDE = """
let devices = Array.map Device.get_device_by_backend [| DEVICES |];;
let verify (launch, twin) device v =
  let before = Vector.to_array v in
  launch devices.(device) v;
  print_endline (if Vector.to_array v = Array.map twin before then "fresh" else "STALE")
"""

# In each, A and B stand for random numbers, D for a random device, and F for one of a few names.
DEFINITIONS = (
    "let helper x = Int32.logxor x Al",
    "let v = Vector.init Int32 (1 + A) (fun i -> Int32.of_int (i * B))",
    "type point = { x : float32; F : int32 } [@@sarek.type] let points = Vector.create point_custom B",
    "type shape = Dot | Line of int * shape let rec size = function Dot -> A | Line (n, s) -> n + size s",
    "module M = struct exception Odd of int let half n = if n land 1 = 1 then raise (Odd n) else n / 2 end",
    """let%kernel k (v : int32 vector) = v.(global_idx_x) <- helper (v.(global_idx_x) * A) + B
       let step = (fun device v -> k ~device ~threads:(Vector.length v) v),
                  fun x -> Int32.add (helper (Int32.mul x Al)) Bl
       let () = verify step D v""",
)
USES = (
    "verify step D v",
    "for _ = 1 to 3 do fst step devices.(D) v done",
    "v.(A mod Vector.length v) <- Bl",
    "let w = Vector.create Float32 (1000 * A)",
    "let garbage = List.length (List.init (20 * A) (fun i -> (i, string_of_int i)))",
    "M.half A + size (Line (B, Dot))",
)
MISTAKES = (
    "let helper = A +",
    'let v = A + "B"',
    'let v = Vector.init Int32 A (fun i -> if i = A - 1 then failwith "B" else 0l)',
    "let%kernel k (v : int32 vector) = v.(0) <- 0.5",
    "fst step devices.(D) (Vector.create Int32 (-A))",
    "let%kernel stray (v : int32 vector) = v.(global_idx_x + 1) <- 1\n"
    "let () = stray ~device:devices.(D) ~threads:(Vector.length v) v",
)
# These end only by an interrupt, and the first spends most of its time in the collector.
ENDLESS = (
    "let kept = Array.make 20000 [] in while true do Array.iteri (fun i _ -> kept.(i) <- [i; A]) kept done",
    "while true do fst step devices.(D) v done",
)
INTERRUPTED_SHARE = 0.25
TITLE = re.compile(r"fresh|STALE|Interrupted|[A-Z][a-z_]+( error)?(?=:)|Kernel_fault")


class Session:
    """A piped REPL, and a count of how its cells have ended."""

    def __init__(self, binary, devices, seed):
        self.process = subprocess.Popen(
            [binary, "--native"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self.random = random.Random(seed)
        self.device_count = len(devices)
        self.outcomes = collections.Counter()
        self.seconds = {}
        self.send(PRELUDE.replace("DEVICES", "; ".join(f'"{name}"' for name in devices)))
        for template in DEFINITIONS:
            self.run(template)
        assert self.outcomes == {"fresh": 1}, self.outcomes

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def send(self, code):
        self.process.stdin.write(code + ";;\n")
        self.process.stdin.flush()

    def read_until(self, mark):
        while (line := self.process.stdout.readline()) != mark + "\n":
            assert line, f"the session ended with status {self.process.wait()}"
            if title := TITLE.match(line):
                self.outcomes[title[0]] += 1

    def fill(self, template):
        pick = self.random.randrange
        holes = {"A": pick(1, 1000), "B": pick(1, 1000), "D": pick(self.device_count), "F": f"y{pick(4)}"}
        return re.sub(r"\b[ABDF](?=l?\b)", lambda hole: str(holes[hole[0]]), template)

    def run(self, template, is_interrupted=False):
        """An interrupt falls anywhere within the time that the same template took before."""
        start = time.monotonic()
        if template in ENDLESS:
            self.send(f'let () = print_endline "started"; {self.fill(template)}')
            self.read_until("started")
        else:
            self.send(self.fill(template))
        if is_interrupted:
            time.sleep(self.random.uniform(0, self.seconds.get(template, 0.01)))
            self.process.send_signal(signal.SIGINT)
        self.send('print_endline "ready"')
        self.read_until("ready")
        if not is_interrupted:
            self.seconds[template] = time.monotonic() - start

    def run_random_cells(self, count):
        groups = self.random.choices((DEFINITIONS, USES, MISTAKES, ENDLESS), weights=(45, 40, 13, 2), k=count)
        for group in groups:
            self.run(self.random.choice(group), group is ENDLESS or self.random.random() < INTERRUPTED_SHARE)
        assert self.outcomes["STALE"] == 0

    def memory(self):
        """In KiB: all that is resident, and the code that has no file, which is the JIT's."""
        folder = Path(f"/proc/{self.process.pid}")
        resident = int(re.search(r"RssAnon:\s*(\d+)", (folder / "status").read_text())[1])
        code = re.findall(r"^(\w+)-(\w+) r.xp \w+ 00:00 0 *$", (folder / "maps").read_text(), re.MULTILINE)
        return resident, sum(int(end, 16) - int(start, 16) for start, end in code) // 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("devices", nargs="*", default=["native", "interpreter"])
    parser.add_argument("--cells", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with Session(options.binary, options.devices, options.seed) as session:
        print(f"{'cells':>8} {'memory, KiB':>12} {'JIT code, KiB':>14}")
        for tenth in range(1, 11):
            session.run_random_cells(options.cells // 10)
            print("{:8} {:12} {:14}".format(options.cells // 10 * tenth, *session.memory()), flush=True)
        print(", ".join(f"{title} {count}" for title, count in session.outcomes.most_common()))


if __name__ == "__main__":
    main()
