type pair = { mutable left : int32; mutable right : int64 } [@@sarek.type]
type slot = Empty | Full of int32 [@@sarek.type]

let sum v = Vector.fold_left Int32.add 0l v

let check title launch =
  let v = Vector.create Int32 64 in
  launch v;
  Printf.printf "%s %ld\n" title (sum v)

let%kernel same_value (v : int32 vector) = v.(0) <- 5; v.(0) <- 5

let%kernel atomics_and_reads (v : int32 vector) =
  ignore (atomic_add v 0 1);
  if v.(0) < 0 then v.(1 + global_idx_x) <- 1

(* A barrier orders a block's accesses to vectors too. *)
let%kernel rotate_in_block (v : int32 vector) =
  let base = block_idx_x * block_dim_x in
  v.(global_idx_x) <- thread_idx_x;
  for _round = 1 to 3 do
    barrier ();
    let next = v.(base + (thread_idx_x + 1) mod block_dim_x) in
    barrier ();
    v.(global_idx_x) <- next + 1
  done

let%kernel tree_sum (v : int32 vector) =
  let%shared s = Array.create Int32 16 in
  let t = thread_idx_x in
  s.(t) <- t;
  let step = ref 8 in
  while !step > 0 do
    barrier ();
    if t < !step then s.(t) <- s.(t) + s.(t + !step);
    step := !step / 2
  done;
  if t = 0 then v.(block_idx_x) <- s.(0)

(* Only the elements that are read need a value, and a guard that is false reads nothing. *)
let%kernel partly_filled (v : int32 vector) =
  let%shared s = Array.create Int32 16 in
  let t = thread_idx_x in
  if t < 4 then s.(t) <- 1;
  barrier ();
  v.(t) <- (if t < 4 && s.(t) > 0 then s.(3 - t) else 0)

let%kernel shared_variants (v : int32 vector) =
  let%shared (s : slot) = 4l in
  let t = thread_idx_x in
  s.(t) <- (if t = 0 then Full 9 else Empty);
  barrier ();
  v.(t) <- (match s.(3 - t) with Empty -> 1 | Full x -> x)

let%kernel separate_fields (pairs : pair vector) =
  if thread_idx_x = 0 then pairs.(0).left <- pairs.(0).left + 1 else pairs.(0).right <- pairs.(0).right + 2L

let%kernel neighbouring_bytes (bytes : uint8 vector) = bytes.(global_idx_x) <- bytes.(global_idx_x) + global_idx_x
let%kernel same_low_byte (bytes : uint8 vector) = bytes.(0) <- 256 * global_idx_x + 3

let%kernel private_arrays (v : int32 vector) =
  let own = create_array 2 Local in
  own.(0) <- thread_idx_x;
  v.(global_idx_x) <- own.(0) + own.(1)

let%kernel write_from (v : int32 vector) (writer : int32) = if global_idx_x = writer then v.(0) <- v.(0) + 1

let () =
  check "same value" (fun v -> same_value ~grid:3 ~block:5 v);
  check "atomics" (fun v -> atomics_and_reads ~grid:3 ~block:5 v);
  check "vector" (fun v -> rotate_in_block ~grid:4 ~block:16 v);
  check "tree" (fun v -> tree_sum ~grid:3 ~block:16 v);
  check "partly filled" (fun v -> partly_filled ~grid:1 ~block:16 v);
  check "variants" (fun v -> shared_variants ~grid:1 ~block:4 v);
  check "private" (fun v -> private_arrays ~threads:4 v);
  check "two launches" (fun v -> write_from ~threads:2 v 0; write_from ~threads:2 v 1);
  let pairs = Vector.create pair_custom 1 and bytes = Vector.create UInt8 8 in
  separate_fields ~threads:2 pairs;
  neighbouring_bytes ~threads:8 bytes;
  same_low_byte ~threads:8 bytes;
  Printf.printf "%ld %Ld %d %d\n" pairs.(0).left pairs.(0).right bytes.(0) bytes.(7)

(* stdout {|
same value 5
atomics 15
vector 672
tree 360
partly filled 4
variants 12
private 6
two launches 2
1 2 3 7
|} *)
