"""A kernel's first small launch is also run on the Interpreter, on copies, and a mistake there is a warning."""

import pytest

SCAN = """
let%kernel scan (v : int32 vector) =
  let%shared (s : int32) = () in
  let t = thread_idx_x and step = ref 1 in
  s.(t) <- v.(t);
  while !step < block_dim_x do
    barrier ();
    let before = if t >= !step then s.(t - !step) else 0 in
    if !step < block_dim_x / 2 then barrier ();
    s.(t) <- s.(t) + before;
    step := 2 * !step
  done;
  v.(t) <- s.(t)
let launch n = scan ~grid:1 ~block:n (Vector.create Int32 n);;
"""
COLLIDE = "let%kernel collide (v : int32 vector) = v.(0) <- global_idx_x\nlet v = Vector.create Int32 2;;\n"


def warnings(isarek, code, device="native"):
    result = isarek.run(code, device)
    assert result.returncode == 0, result.stderr
    return [line.removeprefix("Warning: ") for line in result.stderr.splitlines() if line[0] not in " 0123456789"]


def test_a_race_in_the_last_step_of_a_scan_of_1024_is_warned_of_once(isarek):
    assert warnings(isarek, SCAN + "launch 1024; launch 1024; launch 64") == ["data race on s.(0)"]


def test_it_stays_a_fault_on_the_interpreter(isarek):
    assert isarek.error(SCAN + "launch 8", "interpreter").startswith("Kernel_fault: data race")


def test_the_check_changes_and_prints_nothing(isarek, device):
    result = isarek.run(
        """
        let%kernel shift (v : int32 vector) (w : int32 vector) =
          let x = v.((thread_idx_x + 1) mod 4) in
          barrier ();
          w.(thread_idx_x) <- x + 1;
          if thread_idx_x = 0 then Printf.printf "once "
        let v = Vector.init Int32 6 Int32.of_int
        let () = shift ~grid:1 ~block:4 (Vector.slice v 1 4) (Vector.slice v 2 4); Vector.iter (Printf.printf "%ld") v
        """,
        device,
    )
    assert (result.stdout, result.stderr) == ("once 013452", "")


@pytest.mark.parametrize(
    ("code", "count"),
    [
        ("collide ~threads:100000 v", 0),
        ("collide ~threads:2 (Vector.create Int32 1000000)", 0),
        ("collide ~threads:100000 v; collide ~threads:1 v; collide ~threads:2 v", 1),
        ("(try collide ~threads:2 (Vector.create Int32 0) with Kernel_fault _ -> ()); collide ~threads:2 v", 1),
        ("#check off;;\ncollide ~threads:2 v", 0),
        ("#check off;;\ncollide ~threads:2 v;;\n#check on;;\ncollide ~threads:2 v", 1),
        ("collide ~threads:2 v;;\n" + COLLIDE + "collide ~threads:2 v", 2),
    ],
)
def test_which_launches_are_checked(isarek, code, count):
    assert warnings(isarek, COLLIDE + code) == ["data race on v.(0)"] * count


@pytest.mark.parametrize(
    ("body", "launch", "expected"),
    [
        ("v.(global_idx_x) <- w.(global_idx_x)", "~threads:8 (Vector.slice v 0 8) (Vector.slice v 1 8)", "data race"),
        ("v.(global_idx_y * 3 + global_idx_x) <- global_idx_y", "~threads:(4, 2) v v", "data race on v.(3)"),
        ("v.(global_idx_x) <- global_idx_y", "~threads:(4, 2) v v", "data race on v.(0)"),
        ("let%shared (s : int32) = 4 in v.(0) <- s.(1)", "~grid:1 ~block:1 v v", "read of uninitialised"),
        (
            "let%shared (s : int32) = 4 in s.(thread_idx_x) <- 1; memory_fence_block (); v.(0) <- s.(0)",
            "~grid:1 ~block:4 v v",
            "data race on s.(0)",
        ),
    ],
)
def test_mistakes_near_to_sound_kernels(isarek, body, launch, expected):
    code = f"let%kernel k (v : int32 vector) (w : int32 vector) = {body}\nlet v = Vector.create Int32 9;;\nk {launch}"
    [warning] = warnings(isarek, code)
    assert warning.startswith(expected)


def test_fences_and_atomics_order_accesses_and_a_long_kernel_is_given_up(isarek):
    code = """
        let%kernel last_block_adds (parts : int32 vector) (count : int32 vector) =
          parts.(block_idx_x) <- block_idx_x + 1;
          memory_fence_device ();
          if atomic_inc count 0 = grid_dim_x - 1 then begin
            memory_fence_device ();
            count.(0) <- parts.(0) + parts.(1) + parts.(2)
          end
        let%kernel late (v : int32 vector) =
          let x = ref global_idx_x in
          for _ = 1 to 1000000 do x := !x * 3 + 1 done;
          v.(0) <- !x
        let count = Vector.create Int32 1
        let () = last_block_adds ~grid:3 ~block:1 (Vector.create Int32 3) count; assert (count.(0) = 6l)
        let () = late ~threads:2 count
    """
    assert warnings(isarek, code) == []
