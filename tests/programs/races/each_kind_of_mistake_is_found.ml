let check launch =
  match launch (Vector.create Int32 8) with
  | () -> print_endline "not found"
  | exception Kernel_fault report -> print_endline (List.hd (String.split_on_char '\n' report))

let%kernel different_values (a : int32 vector) = a.(0) <- global_idx_x
let%kernel read_then_write (b : int32 vector) = b.(global_idx_x) <- b.(global_idx_x + 1) + 1
let%kernel store_and_atomic (c : int32 vector) = if thread_idx_x = 0 then c.(2) <- 0 else ignore (atomic_add c 2 1)

(* The writer is the first reader, so only the second reader shows the race. *)
let%kernel first_reader_writes (d : int32 vector) =
  let x = d.(3) in
  if thread_idx_x = 0 then d.(3) <- x + 1

(* The last values agree, but thread 0's first one may land after thread 1's. *)
let%kernel passing_value (e : int32 vector) =
  if thread_idx_x = 0 then e.(4) <- 1;
  if thread_idx_x = 0 then e.(4) <- 2;
  if thread_idx_x = 1 then e.(4) <- 2

let%kernel barrier_between_blocks (f : int32 vector) =
  if block_idx_x = 0 then f.(5) <- 1;
  barrier ();
  if block_idx_x = 1 then f.(6) <- f.(5)

let%kernel earlier_phase_of_another_block (g : int32 vector) =
  if block_idx_x = 0 then g.(6) <- 1;
  barrier ();
  g.(6) <- 2

let%kernel shift (h : int32 vector) (source : int32 vector) = h.(global_idx_x) <- source.(global_idx_x + 1) + 1

let%kernel one_barrier_a_turn (out : int32 vector) =
  let%shared tile = Array.create Int32 2 in
  for turn = 1 to 2 do
    tile.(thread_idx_x) <- turn;
    barrier ();
    out.(thread_idx_x) <- out.(thread_idx_x) + tile.(1 - thread_idx_x)
  done

let%kernel uncleared_counter (out : int32 vector) =
  let%shared total = Array.create Int32 1 in
  out.(thread_idx_x) <- atomic_add total 0 1

let%kernel left_by_another_block (out : int32 vector) =
  let%shared note = Array.create Int32 2 in
  if block_idx_x = 0 then note.(1) <- 1;
  out.(block_idx_x) <- note.(1)

let () =
  check (fun v -> different_values ~threads:2 v);
  check (fun v -> different_values ~grid:2 ~block:1 v);
  check (fun v -> read_then_write ~threads:2 v);
  check (fun v -> store_and_atomic ~threads:2 v);
  check (fun v -> first_reader_writes ~threads:2 v);
  check (fun v -> passing_value ~threads:2 v);
  check (fun v -> barrier_between_blocks ~grid:2 ~block:1 v);
  check (fun v -> earlier_phase_of_another_block ~grid:2 ~block:1 v);
  check (fun v -> shift ~threads:2 v (Vector.copy v));
  check (fun v -> shift ~threads:2 v v);
  check (fun v -> one_barrier_a_turn ~grid:1 ~block:2 v);
  check (fun v -> uncleared_counter ~grid:1 ~block:2 v);
  check (fun v -> left_by_another_block ~grid:2 ~block:1 v)

(* stdout {|
Kernel_fault: data race on a.(0)
Kernel_fault: data race on a.(0)
Kernel_fault: data race on b.(1)
Kernel_fault: data race on c.(2)
Kernel_fault: data race on d.(3)
Kernel_fault: data race on e.(4)
Kernel_fault: data race on f.(5)
Kernel_fault: data race on g.(6)
not found
Kernel_fault: data race on h.(1)
Kernel_fault: data race on tile.(0)
Kernel_fault: read of uninitialised shared memory: total.(0)
Kernel_fault: read of uninitialised shared memory: note.(1)
|} *)
