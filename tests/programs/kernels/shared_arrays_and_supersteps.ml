(* Each way to declare a shared array, sized by the block or by a captured int, and two that swap roles. *)
type cell = { key : int32; is_odd : bool } [@@sarek.type]

let%kernel rotate (out : int32 vector) =
  let%shared a = Array.create Int32 8 in
  let%shared (b : int32) = 8l in
  let%shared (c : cell) = () in
  let d = create_array (2 * block_dim_x) Shared in
  let t = thread_idx_x and next = (thread_idx_x + 1) mod block_dim_x in
  a.(t) <- t + 10 * block_idx_x;
  barrier ();
  b.(t) <- a.(next);
  block_barrier ();
  let%superstep tag = c.(t) <- { key = b.(next); is_odd = t land 1 = 1 } in
  let%superstep[@divergent] spread = if c.(next).is_odd then d.(t) <- -c.(next).key else d.(t) <- c.(next).key in
  out.(global_idx_x) <- d.(next) + 100 * Array.length d

let prefix_sums width =
  [%kernel fun (v : int32 vector) ->
    let first = create_array width Shared and second = create_array width Shared in
    let src = ref first and dst = ref second and t = thread_idx_x in
    first.(t) <- v.(t);
    let gap = ref 1 in
    while !gap < width do
      barrier ();
      !dst.(t) <- !src.(t) + (if t >= !gap then !src.(t - !gap) else 0);
      let filled = !dst in
      dst := !src;
      src := filled;
      gap := 2 * !gap
    done;
    v.(t) <- !src.(t)]

let show v = print_endline (String.concat " " (List.map Int32.to_string (Vector.to_list v)))

let () =
  let out = Vector.create Int32 10 in
  rotate ~grid:2 ~block:5 out;
  show out;
  List.iter
    (fun width ->
      let v = Vector.init Int32 width Int32.of_int in
      Execute.run (prefix_sums width) ~grid:1 ~block:width [Vec v];
      show v)
    [4; 7]

(* stdout {|
1004 1000 1001 1002 997 1014 990 1011 1012 987
0 1 3 6
0 1 3 6 10 15 21
|} *)
