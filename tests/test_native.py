"""What is particular to the Native device: its settings, drafts, workers, and ways of moving memory."""

import platform

import pytest

OPTIMISED = {"ISAREK_DRAFTS": "0"}
x86_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="ISAREK_CPU names x86 processors")

LAUNCH = "let%kernel k v = v.(get_global_id 0) <- 1.0\nlet () = k ~threads:4 (Vector.create Float32 4)"

# Each kernel takes one of the code generator's special paths, at sizes that also leave it ragged edges.
PATHS = """
type pair = {a : float32; b : int32} [@@sarek.type]
type triple = {x : float64; y : float64; z : float64} [@@sarek.type]
let show name v =
  Printf.printf "%s %d\\n" name (Vector.fold_left (fun h x -> (h * 31 + Hashtbl.hash x) land 0xffffff) 0 v)
let w = 100 and h = 48
let n = w * h
let input = Vector.init Float32 n (fun i -> float (i * 7919 mod 1000) /. 999.)
let floats () = Vector.create Float32 n

let%kernel transpose out =
  let x = get_global_id 0 and y = get_global_id 1 in
  if x < w then out.(x * h + y) <- input.(y * w + x)
let%kernel transpose_in_tiles out =
  let%shared tile = Array.create Float32 272 in
  tile.(thread_idx_y * 17 + thread_idx_x) <- input.(global_idx_y * w + global_idx_x);
  barrier ();
  out.(global_idx_y * w + global_idx_x) <- tile.(thread_idx_x * 17 + thread_idx_y)
let%kernel blur out =
  let i = get_global_id 0 and sum = ref 0.0 in
  for d = -20 to 20 do sum := !sum +. 0.1 *. input.(i / w * w + max 0 (min (w - 1) (i mod w + d))) done;
  out.(i) <- sin !sum
let%kernel records pairs triples =
  let i = get_global_id 0 in
  let p = pairs.(i) and t = triples.(i) in
  pairs.(i) <- {a = p.a +. input.(i); b = p.b + i};
  triples.(i) <- {x = t.y +. 1.0; y = t.z +. float i; z = t.x -. 2.0}
let%kernel channels (bytes : uint8 vector) =
  let i = 3 * get_global_id 0 in
  bytes.(i) <- i; bytes.(i + 1) <- bytes.(i) + 100; bytes.(i + 2) <- bytes.(i + 1) * 3
let%kernel escape out =
  let i = get_global_id 0 in
  let x = ref input.(i) and k = ref 0 in
  while !k < 30 && !x < 4.0 do x := !x *. !x +. 0.26; incr k done;
  out.(i) <- float !k
let%kernel halve out =
  let%shared part = Array.create Float32 96 in
  let t = thread_idx_x and step = ref 48 in
  part.(t) <- input.(get_global_id 0);
  while !step > 0 do
    barrier ();
    if t < !step then part.(t) <- part.(t) +. part.(t + !step);
    step := !step / 2
  done;
  barrier ();
  if t = 0 then out.(block_idx_x) <- part.(0)

let run name launch = let out = floats () in launch out; show name out
let () =
  run "transpose" (fun out -> transpose ~grid:(7, 3) ~block:(16, 16) out);
  run "tiles" (fun out -> transpose_in_tiles ~grid:(6, 3) ~block:(16, 16) out);
  run "blur" (fun out -> blur ~threads:(n - 3) out);
  run "escape" (fun out -> escape ~threads:(n - 3) out);
  run "halve" (fun out -> halve ~grid:(n / 96) ~block:96 out);
  let pairs = Vector.create pair_custom 203 and triples = Vector.create triple_custom 203 in
  for _ = 1 to 3 do records ~threads:203 pairs triples done;
  show "pairs" pairs;
  show "triples" triples;
  let bytes = Vector.create UInt8 609 in
  channels ~threads:203 bytes;
  show "channels" bytes
"""


@pytest.mark.parametrize("cpu", ["", pytest.param("x86-64", marks=x86_only), pytest.param("haswell", marks=x86_only)])
def test_every_path_gives_the_interpreters_bits(isarek, cpu):
    result = isarek.run(PATHS, env=OPTIMISED | {"ISAREK_CPU": cpu})
    if "this processor lacks" in result.stderr:
        pytest.skip(f"this processor cannot run code for {cpu}")
    assert result.stdout == isarek.output(PATHS, "interpreter"), result.stderr


@x86_only
@pytest.mark.parametrize(("cpu", "register"), [("x86-64", "%xmm"), ("haswell", "%ymm"), ("x86-64-v4", "%zmm")])
def test_assembly_uses_the_named_processors_registers(isarek, cpu, register):
    code = "let%kernel k (v : float32 vector) = v.(global_idx_x) <- sqrt v.(global_idx_x)\n"
    code += 'let () = print_string (Kernel.source "asm" k)'
    roots = [line for line in isarek.output(code, env={"ISAREK_CPU": cpu}).splitlines() if "sqrtps" in line]
    assert roots
    assert all(register in line for line in roots)


@pytest.mark.parametrize(
    ("variable", "value", "advice"),
    [("ISAREK_THREADS", "0", "1 to 1024"), ("ISAREK_THREADS", "two", "1 to 1024"), ("ISAREK_CPU", "z80", "haswell")],
)
def test_a_bad_setting_is_named(isarek, variable, value, advice):
    errors = isarek.error(LAUNCH, env={variable: value})
    assert f'{variable} is "{value}"' in errors
    assert advice in errors


def test_the_name_gives_the_number_of_workers(isarek):
    assert "CPU Native (Parallel, 5 cores)" in isarek("devices", env={"ISAREK_THREADS": "5"}).stdout


def test_a_draft_that_runs_long_leaves_no_trace(isarek):
    code = """
    let%kernel count (turns : int32) (v : int32 vector) =
      Printf.printf "started\\n";
      for _ = 1 to turns do v.(0) <- v.(0) + 1 done
    let v = Vector.create Int32 1
    let () = List.iter (fun turns -> count ~threads:1 turns v; Printf.printf "%ld\\n" v.(0)) [5; 5_000_000; 5]
    """
    assert isarek.output(code).split() == ["started", "5", "started", "5000005", "started", "5000010"]


@pytest.mark.parametrize("threads", ["1", "7"])
def test_workers_merge_their_counts(isarek, threads):
    code = """
    let%kernel tally (counts : int32 vector) (least : int64 vector) (tickets : int32 vector) (total : float32 vector) =
      let i = get_global_id 0 in
      ignore (atomic_add counts (i mod 3) 1);
      ignore (atomic_min least 0 (Int64.of_int32 (5 - i)));
      if atomic_inc tickets 0 = 299_999 then tickets.(1) <- 1;
      if i land 1 = 0 then ignore (atomic_add total 0 0.5)
    let counts = Vector.of_list Int32 [1l; 2l; 3l] and least = Vector.of_list Int64 [0L; 7L]
    let tickets = Vector.create Int32 2 and total = Vector.create Float32 1
    let () =
      tally ~threads:300_000 counts least tickets total;
      Vector.iter (Printf.printf "%ld ") counts;
      Vector.iter (Printf.printf "%Ld ") least;
      Printf.printf "%ld %ld %g" tickets.(0) tickets.(1) total.(0)
    """
    assert isarek.output(code, env={"ISAREK_THREADS": threads}) == "100001 100002 100003 -299994 7 300000 1 75000"


def test_a_fault_stops_the_workers_that_would_never_end(isarek):
    code = """
    let%kernel k (v : int32 vector) = if block_idx_x = 0 then v.(5) <- 1 else while v.(0) = 0 do () done
    let () = k ~grid:1000 ~block:256 (Vector.create Int32 1)
    """
    assert "index 5 is out of bounds" in isarek.error(code, env={"ISAREK_THREADS": "4"})


@pytest.mark.parametrize(
    ("body", "sizes"),
    [
        ("while true do () done", "~threads:1"),
        ("while v.(global_idx_x land 1) = 0 do () done", "~threads:100_000"),
        ("while v.(0) = 0 do barrier () done", "~grid:8 ~block:64"),
        ("for _ = 0 to 0x7fffffff do for _ = 0 to 0x7fffffff do ignore (atomic_or v 0 0) done done", "~threads:64"),
        ("ignore (atomic_or v 0 0)", "~grid:(1_000_000, 1_000_000) ~block:256"),
    ],
)
def test_an_interrupt_stops_any_kernel(isarek, body, sizes):
    result = isarek.interrupt(
        "--native",
        prelude=f"let%kernel k (v : int32 vector) = {body}",
        endless=f"k {sizes} (Vector.create Int32 2)",
        afterwards="Parallel.sum (Vector.of_list Int32 [1l; 2l]);;",
    )
    assert "Interrupted" in result.stderr
    assert result.stdout == "- : int32 = 3l\n"
